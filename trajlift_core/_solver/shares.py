"""Of the heat that has left a word, the share that is on another word, to full relative precision.

A sum over the modes is fast, but its terms have both signs, so it cannot resolve a heat far below 10⁻¹⁶.
Such a heat still matters: all that a lone word passes to a distant group may be smaller than that. So
wherever the sum is in doubt, the heat is computed again from the random walk P = D⁻¹W, with

    exp(−τL) = D^(1/2) exp(τ(P − I)) D^(−1/2),    exp(τ(P − I)) = e^(−τ) Σ (τP)^k / k!

in which nothing is ever subtracted.
"""

import numpy as np

from .. import kernel
from ..common.arrays import Bools, Floats, Ints
from .spectrum import Spectrum

_BATCH = 200_000  # about how many numbers are worked on at a time
_WALK_BATCH = 10_000_000
_DOUBTFUL = 1e-8  # a sum below this part of its terms has lost half of its digits
_TERMS = 21  # of the series for τ ≤ 1, counted from the last term that reaches a new word
_SHORTEST, _LONGEST = 1e-40, 1e300  # times beyond these would underflow or overflow
_TINY = 1e-300  # the least share, so that one which rounds to 0 still has a logarithm
# The cells into which the walk sorts the words of a kind.
_FIRST_WORD, _SAME_BLOCK, _OTHER_BLOCKS = range(3)


def shares(s: Spectrum, sources: Ints, targets: Ints, times: Floats) -> Floats:
    """The shares for pairs of different words, which are given by their blocks. See `Diffusion.shares`."""
    times = np.clip(times, _SHORTEST, _LONGEST)
    first, second, together = s.kind_of[sources], s.kind_of[targets], sources == targets
    arrived, left = _from_modes(s, first, second, together, times)

    # The rounding error of a sum grows with τ until the modes that carry the error have faded.
    words = s.copies * s.sizes
    terms = np.minimum(times, 1.0 if s.exact else 1 / s.slowest)
    doubtful = ~(arrived * np.sqrt(words[first] * words[second])[:, None] > _DOUBTFUL * terms)
    found = arrived / np.where(doubtful, 1.0, left)
    if doubtful.any():
        pairs = np.nonzero(doubtful)[0]
        own_times = np.broadcast_to(times, found.shape)[doubtful]
        found[doubtful] = _from_walk(s, first[pairs], second[pairs], together[pairs], own_times)
    return found.clip(_TINY, 1.0)


def mean_around(
    s: Spectrum, block_modes: tuple[Floats, Floats], sources: Ints, values: Floats, times: Floats
) -> Floats:
    """The means of values around source words, weighted by heat. See `Diffusion.mean_around`."""
    times = np.clip(times, _SHORTEST, _LONGEST)
    eigenvalues, modes = block_modes
    # The heat that has left a source is one more such sum, with a value of 1 for every word.
    values = np.vstack([values, np.ones(len(s.block_of))])
    by_block = np.array([np.bincount(s.block_of, row) for row in values])
    by_mode = by_block @ modes
    block = s.block_of[sources]
    sizes, inner = s.sizes[s.kind_of[block]], s.inner[s.kind_of[block]]
    at_mates = by_block[:, block] - values[:, sources]

    sums = np.empty((len(values), len(sources), times.shape[1]))
    size = max(1, _BATCH // len(modes))
    for start in range(0, len(sources), size):
        part = slice(start, start + size)
        own, entries = times[part] if len(times) > 1 else times, modes[block[part]]
        weights = entries * (by_mode[:, None] - values[:, sources[part], None] * entries)
        gains = kernel.change_from_start(own[..., None], eigenvalues)
        sums[:, part] = np.einsum("vpm,ptm->vpt", weights, gains) if len(times) > 1 else weights @ gains[0].T
        inner_gains = kernel.change_from_start(own, inner[part, None])
        sums[:, part] -= (at_mates[:, part] / sizes[part])[..., None] * inner_gains

    doubtful = ~(sums[-1] > _DOUBTFUL * np.minimum(times, 1.0 if s.exact else 1 / s.slowest))
    means = sums[:-1] / np.where(doubtful, 1.0, sums[-1])
    for k in np.flatnonzero(doubtful.any(axis=1)):  # a lone word, from which almost no heat has left
        around = by_block[:-1] - np.outer(values[:-1, sources[k]], np.arange(len(modes)) == block[k])
        targets = np.flatnonzero((np.arange(len(modes)) != block[k]) | (sizes[k] > 1))
        own = times[[k]] if len(times) > 1 else times
        means[:, k] = around[:, targets] @ shares(s, np.full(len(targets), block[k]), targets, own)
    return means


def _from_modes(s: Spectrum, first: Ints, second: Ints, together: Bools, times: Floats) -> Floats:
    """The heat on each target, and on all words but the source, stacked. The pairs are given by kinds."""
    words = s.copies * s.sizes
    modes = s.vectors / np.sqrt(words)[:, None]  # a word's entry in each mode
    totals = words @ modes
    heat = np.empty((2, len(first), times.shape[1]))
    size = max(1, _BATCH // len(s.values)) if len(times) > 1 else max(1, 10 * _BATCH // len(s.values))
    for start in range(0, len(first), size):
        part = slice(start, start + size)
        a, b = first[part], second[part]
        own = times[part] if len(times) > 1 else times
        # exp(−τL) − I has the same entries off the diagonal, and keeps their digits when τ is small.
        gains = kernel.change_from_start(own[..., None], s.values)
        weights = np.stack([modes[a] * modes[b], modes[a] * (totals - modes[a])])
        if len(times) > 1:
            heat[:, part] = np.einsum("hpm,ptm->hpt", weights, gains)
        else:
            heat[:, part] = weights @ gains[0].T

        # The modes between the blocks of a kind, and inside a block, matter only if the source has any.
        in_block = together[part] / s.sizes[a]
        for values, at_target, at_source in (
            (s.between, in_block - (a == b) / words[a], 1 / s.sizes[a] - 1 / words[a]),
            (s.inner, -in_block, 1 - 1 / s.sizes[a]),
        ):
            if values.any():
                gain = kernel.change_from_start(own, values[a, None])
                heat[0, part] += at_target[:, None] * gain
                heat[1, part] -= at_source[:, None] * gain
    return heat


def _from_walk(s: Spectrum, first: Ints, second: Ints, together: Bools, times: Floats) -> Floats:
    """The shares from the random walk. Each pair has its own time, and is given by kinds."""
    cell_of, counts, degrees, walk = _walk_on_cells(s)
    role = np.where(together, _SAME_BLOCK, np.where(first == second, _OTHER_BLOCKS, _FIRST_WORD))
    targets = cell_of[second, role]
    # Pairs with one source and one time share a walk.
    distinct_times, time_of = np.unique(times, return_inverse=True)
    keys, walk_of = np.unique(time_of * len(walk) + cell_of[first, _FIRST_WORD], return_inverse=True)
    found = np.empty(len(first))
    size = max(1, _WALK_BATCH // len(walk))
    for start in range(0, len(keys), size):
        at_time, sources = np.divmod(keys[start : start + size], len(walk))
        heat = _spread(walk, sources, distinct_times[at_time]) / np.sqrt(degrees / degrees.min())
        heat[np.arange(len(sources)), sources] = 0
        pairs = np.flatnonzero((start <= walk_of) & (walk_of < start + size))
        rows = walk_of[pairs] - start
        left = heat.sum(axis=1)[rows]  # none leaves a word that has no edge
        found[pairs] = heat[rows, targets[pairs]] / np.where(left > 0, left, 1) / counts[targets[pairs]]
    return found


def _walk_on_cells(s: Spectrum) -> tuple[Ints, Ints, Floats, Floats]:
    """The random walk on cells of words which look alike from the first word of any kind.

    Returns:
        The number of the cell for each kind and role, then each cell's count of words and their degree, and
        last the probability of a step from each cell to each other.
    """
    by_role = np.column_stack([np.ones_like(s.sizes), s.sizes - 1, (s.copies - 1) * s.sizes])
    kind, role = np.nonzero(by_role)
    cell_of = np.cumsum(by_role > 0).reshape(by_role.shape) - 1
    counts, sizes = by_role[kind, role], s.sizes[kind]
    in_first_block = role != _OTHER_BLOCKS
    one_block = (kind[:, None] == kind) & in_first_block[:, None] & in_first_block
    links = np.where(one_block, 1.0, s.weights[np.ix_(kind, kind)]) * counts
    among_copies = sizes - 1 + (counts - sizes) * s.weights[kind, kind]
    np.fill_diagonal(links, np.where(in_first_block, counts - 1, among_copies))
    links[np.diag_indices(len(links))] += ~links.any(axis=1)  # the walk stays on a word that has no edge
    return cell_of, counts, s.degrees[kind], links / s.degrees[kind, None]


def _spread(walk: Floats, sources: Ints, times: Floats) -> Floats:
    """The row of exp(τ(P − I)) for each source, at its own τ."""
    fractions, wholes = np.modf(times)
    rows = _series(walk, sources, fractions)
    if not wholes.any():
        return rows
    # Cover the whole part of τ with steps of 1, 2, 4, … as its binary digits say.
    step = _series(walk, np.arange(len(walk)), np.ones(len(walk)))
    while wholes.any():
        wholes, digits = np.divmod(wholes, 2)
        rows[digits > 0] = rows[digits > 0] @ step
        step = step @ step
        step /= step.sum(axis=1, keepdims=True)  # or each squaring would double the error of these sums
    return rows


def _series(walk: Floats, sources: Ints, times: Floats) -> Floats:
    """As `_spread`, for times of at most 1."""
    distinct, which = np.unique(sources, return_inverse=True)
    power = (distinct[:, None] == np.arange(len(walk))).astype(float)
    factors = np.exp(-times)[:, None]
    rows = factors * power[which]
    reached = power > 0
    k = last_arrival = 0
    while (k := k + 1) <= last_arrival + _TERMS and factors.max() > _TINY:
        power = power @ walk
        if power[~reached].any():
            reached |= power > 0
            last_arrival = k
        factors = factors * times[:, None] / k
        rows += factors * power[which]
    return rows
