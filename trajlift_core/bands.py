"""Which level each mode belongs to, and the diffusion times at which each level is resolved.

The vectors D^(1/2) · (group indicator) span nested subspaces, one per level. A mode belongs to the level
on which it projects most; in an uneven hierarchy bands may overlap or swap, so sorting would mislabel them.
On a graph that is not a tree, the levels are still those of its hierarchy, and the bands may have no gaps.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._solver import Spectrum
from .arrays import Floats, Ints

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


def parts(vectors: Floats, root_degrees: Floats, partitions: list[Ints]) -> Iterator[Floats]:
    """Split vectors into orthogonal parts, one for each nested partition of their entries, finest first.

    Each partition's part is what projecting onto its groups removes. The last part is what is left.
    """
    finer = vectors
    for ids in partitions:
        starts = np.flatnonzero(np.diff(ids, prepend=-1))
        mass = np.add.reduceat(root_degrees**2, starts)
        coarser = (np.add.reduceat(vectors * root_degrees, starts, axis=-1) / mass)[..., ids] * root_degrees
        yield finer - coarser
        finer = coarser
    yield finer


def energy(vectors: Floats, root_degrees: Floats, partitions: list[Ints]) -> Floats:
    """The squared length of each of the `parts`, along a new last axis."""
    return np.stack([np.square(part).sum(axis=-1) for part in parts(vectors, root_degrees, partitions)], -1)


class _Family(NamedTuple):
    """Some of the modes of one level."""

    level: int
    eigenvalues: Floats
    slowest_mode: Floats  # over the N words, and not yet of unit length


def find(spectrum: Spectrum) -> tuple[Band, ...]:
    """The bands of a solved graph, finest first."""
    families = list(_families(spectrum))
    bands = []
    start = 0.0
    for level in sorted({family.level for family in families}):
        own = [family for family in families if family.level == level]
        values = np.sort(np.concatenate([family.eigenvalues for family in own]))
        mode = next(one.slowest_mode for one in own if one.eigenvalues.min() <= values[0] * (1 + _SAME))
        bands.append(Band(level, values, mode / np.linalg.norm(mode), start, 1 / float(values[-1])))
        start = 1 / float(values[0])
    return tuple(bands)


def _families(s: Spectrum) -> Iterator[_Family]:
    """The solver's three sorts of mode, each with its level. The λ = 0 mode has no level."""
    words = s.copies * s.sizes  # in each kind of block
    # Modes that tell apart the words of one block.
    if s.sizes.max() > 1:
        widest = s.block_of == s.sizes[s.kind_of].argmax()
        yield _Family(0, np.repeat(s.inner, words - s.copies), _slope(widest))
    # Modes that tell apart the categories of one kind.
    if s.copies.max() > 1:
        slowest = np.where(s.copies > 1, s.between, np.inf).argmin()
        yield _Family(1, np.repeat(s.between, s.copies - 1), _slope(s.kind_of == slowest)[s.block_of])
    # Modes that tell kinds apart. Only these need their level found by projection.
    if len(words) > 1:
        root_degrees = np.sqrt(words * s.degrees)
        values = s.values[1:]
        modes = _aligned(values, s.vectors.T[1:], root_degrees, s.groups)
        modes_per_level = -np.diff([len(words), *(ids[-1] + 1 for ids in s.groups)])
        levels = _assign(energy(modes, root_degrees, s.groups)[:, :-1], modes_per_level)
        for level in np.unique(levels).tolist():
            mode = (modes[levels == level][0] / np.sqrt(words))[s.kind_of[s.block_of]]
            # An eigenvector's sign is arbitrary. Make its first clear entry positive.
            sign = np.sign(mode[np.argmax(abs(mode) > 1e-3 * abs(mode).max())])
            yield _Family(level + s.first_level - 1, values[levels == level], sign * mode)


def _slope(members: NDArray[np.bool_]) -> Floats:
    """From 1 down to −1 over the members, and 0 elsewhere."""
    slope = np.zeros(len(members))
    slope[members] = np.linspace(1, -1, members.sum())
    return slope


def _aligned(values: Floats, modes: Floats, root: Floats, partitions: list[Ints]) -> Floats:
    """Rotate the modes of each repeated eigenvalue so that each lies as nearly as it can in one level.

    Any basis of such modes is valid, and the solver's is arbitrary. A small preference for earlier groups
    breaks the ties that remain, so that a drawn mode does not jump as ρ changes.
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

    # Fill the places of the other levels. The level with the most modes takes those that are left.
    largest = quota.argmax()
    slots = np.repeat(np.arange(len(quota)), quota)
    slots = slots[slots != largest]
    modes, taken = linear_sum_assignment(shares[:, slots] - shares[:, [largest]], maximize=True)
    levels[:] = largest
    levels[modes] = slots[taken]
    return levels
