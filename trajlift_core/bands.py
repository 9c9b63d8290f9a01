"""Which level each mode belongs to, and the diffusion times at which each level is resolved.

The vectors D^(1/2) · (group indicator) span nested subspaces, one per level. A mode belongs to the level
on which it projects most; in an uneven hierarchy bands may overlap or swap, so sorting would mislabel them.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ._solver import Spectrum
from .arrays import Floats, Ints
from .hierarchy import Hierarchy

_SAME = 1e-9  # relative gap under which two eigenvalues count as one


@dataclass(frozen=True, eq=False)
class Band:
    """The modes (eigenvectors of L) that tell the groups of one level from their siblings.

    Get these from `Diffusion.bands`. A level is resolved at a diffusion time τ when the cutoff 1/τ lies in
    the gap above its band: the finer modes have faded, and its own have not.

    Attributes:
        level: 0 for words, 1 for categories, and so on.
        eigenvalues: The band's eigenvalues, ascending. A level with g groups under p parents has g − p.
        mode: One unit eigenvector of the band, over the N words.
        start: The least τ that resolves the level: 1/(least λ of the next finer band), or 0 for the finest.
        end: The greatest τ that resolves the level: 1/(greatest λ of this band).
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
        """Check a range of diffusion times against this band.

        Args:
            shortest: The least τ of the range.
            longest: The greatest τ of the range.

        Returns:
            Whether the level is resolved at every τ in the range.
        """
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


def find(hierarchy: Hierarchy, spectrum: Spectrum) -> tuple[Band, ...]:
    """The bands of a solved hierarchy, finest first."""
    s, category = spectrum, hierarchy.group_ids(1)
    kind, words = s.kind_of[category], s.copies * s.sizes
    families: list[
        tuple[int, Floats, Floats]
    ] = []  # a level, some of its eigenvalues, and the least one's mode
    if s.sizes.max() > 1:
        widest = category == hierarchy.sizes(1).argmax()
        families.append((0, np.repeat(s.inner, words - s.copies), _slope(widest)))
    if s.copies.max() > 1:
        slowest = np.where(s.copies > 1, s.between, np.inf).argmin()
        families.append((1, np.repeat(s.between, s.copies - 1), _slope(s.kind_of == slowest)[category]))
    if len(words) > 1:
        root, values = np.sqrt(words * s.degrees), s.values[1:]
        modes = _aligned(values, s.vectors.T[1:], root, s.groups)
        quota = -np.diff([len(words), *(ids[-1] + 1 for ids in s.groups)])
        levels = _assign(energy(modes, root, s.groups)[:, :-1], quota)
        for level in np.unique(levels).tolist():
            mode = (modes[levels == level][0] / np.sqrt(words))[kind]
            sign = np.sign(mode[np.argmax(abs(mode) > 1e-3 * abs(mode).max())])
            families.append((level + 1, values[levels == level], sign * mode))
    found = []
    for level in sorted({family[0] for family in families}):
        own = [family for family in families if family[0] == level]
        least = min(family[1].min() for family in own)
        mode = next(family[2] for family in own if family[1].min() <= least * (1 + _SAME))
        found.append((level, np.sort(np.concatenate([one[1] for one in own])), mode / np.linalg.norm(mode)))
    starts = [0.0, *(1 / float(values[0]) for _, values, _ in found)]
    return tuple(
        Band(level, values, mode, start, 1 / float(values[-1]))
        for (level, values, mode), start in zip(found, starts, strict=False)
    )


def _slope(members: NDArray[np.bool_]) -> Floats:
    """From 1 down to −1 over the members, and 0 elsewhere."""
    slope = np.zeros(len(members))
    slope[members] = np.linspace(1, -1, members.sum())
    return slope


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
