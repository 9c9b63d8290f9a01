"""Which level each mode belongs to, and the diffusion times at which each level is resolved.

The vectors D^(1/2) · (group indicator) span nested subspaces, one per level. A mode belongs to the level
on which it projects most; in an uneven hierarchy bands may overlap or swap, so sorting would mislabel them.
"""

from dataclasses import dataclass

import numpy as np

from ._solver import GroupSpectrum
from .arrays import Floats, Ints
from .hierarchy import Hierarchy

_SAME = 1e-9  # relative gap under which two eigenvalues count as one


@dataclass(frozen=True, eq=False)
class Band:
    """The modes that tell the groups of one level from their siblings.

    Attributes:
        level: 0 for words, 1 for categories, and so on.
        eigenvalues: Ascending. A level with g groups under p parents has g − p.
        mode: One unit eigenvector of the band, over the N words.
        start, end: The level is resolved for τ between these, where the cutoff 1/τ lies in the gap above
            the band: from 1/(least λ of the next finer band) to 1/(greatest λ of this one).
    """

    level: int
    eigenvalues: Floats
    mode: Floats
    start: float
    end: float

    @property
    def resolved(self) -> bool:
        """Whether any τ resolves this level."""
        return self.end > self.start * (1 + _SAME)

    def holds(self, shortest: float, longest: float) -> bool:
        """Whether the level stays resolved for every τ in a range."""
        return self.resolved and self.start <= shortest and longest <= self.end


def energy(vectors: Floats, root_degrees: Floats, partitions: list[Ints]) -> Floats:
    """What each coarser partition's projection removes from ‖x‖², and then what the last one keeps."""
    parts, finer = [], vectors
    for ids in partitions:
        starts = np.flatnonzero(np.diff(ids, prepend=-1))
        mass = np.add.reduceat(root_degrees**2, starts)
        coarser = (np.add.reduceat(vectors * root_degrees, starts, axis=-1) / mass)[..., ids] * root_degrees
        parts.append(np.square(finer - coarser).sum(axis=-1))
        finer = coarser
    return np.stack([*parts, np.square(finer).sum(axis=-1)], axis=-1)


def find(hierarchy: Hierarchy, spectrum: GroupSpectrum) -> tuple[Band, ...]:
    """The bands of a solved hierarchy, finest first."""
    sizes, group, first = hierarchy.sizes(1), hierarchy.group_ids(1), hierarchy.starts(1)
    found: list[tuple[int, Floats, Floats]] = []
    if sizes.max() > 1:
        widest = group == sizes.argmax()
        mode = np.zeros(len(hierarchy))
        mode[widest] = np.linspace(1, -1, sizes.max())
        found.append((0, np.sort(np.repeat(spectrum.inner, sizes - 1)), mode / np.linalg.norm(mode)))
    if len(sizes) > 1:
        partitions = [hierarchy.group_ids(level)[first] for level in range(2, hierarchy.depth + 1)]
        root = np.sqrt(sizes * spectrum.degrees)
        values = spectrum.values[1:]
        modes = _aligned(values, spectrum.vectors.T[1:], root, partitions)
        quota = -np.diff([len(sizes), *(ids[-1] + 1 for ids in partitions)])
        levels = _assign(energy(modes, root, partitions)[:, :-1], quota)
        for level in np.unique(levels):
            mode = (modes[levels == level][0] / np.sqrt(sizes))[group]
            sign = np.sign(mode[np.argmax(abs(mode) > 1e-3 * abs(mode).max())])
            found.append((int(level) + 1, values[levels == level], sign * mode))
    starts = [0.0, *(1 / float(values[0]) for _, values, _ in found)]
    return tuple(
        Band(level, values, mode, start, 1 / float(values[-1]))
        for (level, values, mode), start in zip(found, starts, strict=False)
    )


def _aligned(values: Floats, modes: Floats, root: Floats, partitions: list[Ints]) -> Floats:
    """Rotate each repeated eigenvalue's modes, an arbitrary basis, towards single levels.

    The small pull towards earlier groups breaks the remaining ties, so a drawn mode holds still as ρ moves.
    """
    aligned = modes.copy()
    for run in np.split(np.arange(len(values)), 1 + np.flatnonzero(np.diff(values) > _SAME * values[1:])):
        if len(run) == 1:
            continue
        block = modes[run]
        coarseness = (block * np.linspace(0, 1e-6, len(root))) @ block.T
        for ids in partitions:
            starts = np.flatnonzero(np.diff(ids, prepend=-1))
            along = np.add.reduceat(block * root, starts, axis=1) / np.sqrt(np.add.reduceat(root**2, starts))
            coarseness += along @ along.T
        aligned[run] = np.linalg.eigh(coarseness)[1].T @ block
    return aligned


def _assign(shares: Floats, quota: Ints) -> Ints:
    """Each mode's strongest level or, if that miscounts a band, the best choice with the right counts."""
    levels = shares.argmax(axis=1)
    if np.array_equal(np.bincount(levels, minlength=len(quota)), quota):
        return levels
    from scipy.optimize import linear_sum_assignment

    slots = np.repeat(np.arange(len(quota)), quota)
    return slots[linear_sum_assignment(shares[:, slots], maximize=True)[1]]
