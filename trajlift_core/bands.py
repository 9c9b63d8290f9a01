"""Which level each mode belongs to, and the diffusion times at which each level is resolved.

The vectors D^(1/2) · (group indicator) span nested subspaces, one per level. A mode belongs to the level
on which it projects most; in an uneven hierarchy bands may overlap or swap, so sorting would mislabel them.
On a graph that is not a tree, the levels are still those of its hierarchy, and the bands may have no gaps.
The modes at λ = 0, of which a network has one for each connected part, never fade and have no level.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._solver.spectrum import Spectrum
from .common.arrays import Floats, Ints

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


class KindModes(NamedTuple):
    """The modes that tell kinds of blocks apart and fade. Only they need their level found by projection."""

    levels: Ints
    eigenvalues: Floats
    entries: Floats  # a row for each mode, with the entry of any word of each kind


def kind_modes(s: Spectrum) -> KindModes:
    words, values = s.copies * s.sizes, s.values[s.parts :]
    if not len(values):
        return KindModes(np.zeros(0, int), values, np.zeros((0, 1)))
    root_degrees = np.sqrt(words * s.degrees)
    modes = _aligned(values, s.vectors.T[s.parts :], root_degrees, s.groups)
    modes_per_level = -np.diff([len(words), *(_count_patterns(ids, s.part_of) for ids in s.groups)])
    levels = _assign(energy(modes, root_degrees, s.groups)[:, :-1], modes_per_level)
    return KindModes(levels + s.first_level - 1, values, modes / np.sqrt(words))


def _count_patterns(group_of: Ints, part_of: Ints) -> int:
    """The rank of the indicators of some groups and of the connected parts, taken together."""
    groups, parts = group_of[-1] + 1, part_of.max() + 1
    if parts == 1:
        return groups
    from scipy.sparse import coo_array, csgraph

    # Where some groups cover exactly the same words as some parts, one of those indicators is spare.
    overlaps = coo_array((np.ones(len(part_of)), (group_of, groups + part_of)), (groups + parts,) * 2)
    return groups + parts - csgraph.connected_components(overlaps, directed=False)[0]


def split(s: Spectrum, modes: KindModes, word: int, depth: int, gain: Callable[[Floats], Floats]) -> Floats:
    """What each band's modes, and last the modes at λ = 0, add to one word's row of gain(L).

    ``gain`` maps M eigenvalues to factors (T, M). The result is (T, depth + 1, N).
    """
    kinds, words = s.kind_of[s.block_of], s.copies * s.sizes
    kind = kinds[word]
    in_kind = (kinds == kind) / words[kind]
    in_block = (s.block_of == s.block_of[word]) / s.sizes[kind]
    inner, between, constant = gain(np.array([s.inner[kind], s.between[kind], 0.0])).T[..., None]
    parts = np.zeros((len(inner), depth + 1, len(kinds)))
    parts[:, 0] += inner * ((np.arange(len(kinds)) == word) - in_block)
    parts[:, 1] += between * (in_block - in_kind)
    weighted = gain(modes.eigenvalues) * modes.entries[:, kind]
    for level in np.unique(modes.levels).tolist():
        own = modes.levels == level
        parts[:, level] += (weighted[:, own] @ modes.entries[own])[:, kinds]
    steady = s.vectors[:, s.part_of[kind]] / np.sqrt(words)
    parts[:, depth] += constant * steady[kind] * steady[kinds]
    return parts


def find(spectrum: Spectrum, modes: KindModes) -> tuple[Band, ...]:
    """The bands of a solved graph, finest first."""
    families = list(_families(spectrum, modes))
    bands = []
    start = 0.0
    for level in sorted({family.level for family in families}):
        own = [family for family in families if family.level == level]
        values = np.sort(np.concatenate([family.eigenvalues for family in own]))
        mode = next(one.slowest_mode for one in own if one.eigenvalues.min() <= values[0] * (1 + _SAME))
        bands.append(Band(level, values, mode / np.linalg.norm(mode), start, 1 / float(values[-1])))
        start = 1 / float(values[0])
    return tuple(bands)


def _families(s: Spectrum, modes: KindModes) -> Iterator[_Family]:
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
    # Modes that tell kinds apart.
    for level in np.unique(modes.levels).tolist():
        own = modes.levels == level
        mode = modes.entries[own][0][s.kind_of[s.block_of]]
        # An eigenvector's sign is arbitrary. Make its first clear entry positive.
        sign = np.sign(mode[np.argmax(abs(mode) > 1e-3 * abs(mode).max())])
        yield _Family(level, modes.eigenvalues[own], sign * mode)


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
