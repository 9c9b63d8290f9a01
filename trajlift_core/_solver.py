"""The spectrum of the normalised Laplacian, from a problem with one row per kind of category.

Sibling categories of one size are interchangeable, and make one *kind*. Two families of modes are known:
a zero-sum vector inside a category, and one that is constant on categories and sums to zero inside a kind.
The others are constant on kinds. They are the modes of a small graph, whose Laplacian is factored as

    M = A Aᵀ

by eliminating one kind at a time. Each pivot is a sum of positive links, never a difference, so the singular
values of A keep the small eigenvalues that forming M would round away. They leave out λ = 0, which is known.
"""

from typing import NamedTuple

import numpy as np

from ._jacobi import jacobi_svd
from .arrays import Floats, Ints
from .hierarchy import Hierarchy
from .messages import InputError

_SMALLEST_WEIGHT_LOG10 = -250
# A plain SVD loses a factor σ_max/σ_min of relative precision. Past this, the slower Jacobi SVD takes over.
_PLAIN_SVD_SPREAD = 1e4
_LIGHT = 1e-9  # of the heaviest kind's sum of degrees
_MOST_ROUNDS = 40
_MOST_OVERLAP = 1e-11  # of a mode with that of λ = 0


class Spectrum(NamedTuple):
    """For G categories of K kinds, which are in the order of their parents."""

    kind_of: Ints  # (G,)
    groups: list[Ints]  # for each level from 2 up, (K,) the group that a kind is in
    copies: Ints  # (K,) categories of each kind
    sizes: Ints  # (K,) words in each such category
    degrees: Floats  # (K,) of any of its words
    inner: Floats  # (K,) the eigenvalue inside a category; 0 for a singleton, which has no such mode
    between: Floats  # (K,) the eigenvalue between the copies; 0 if there is just one
    values: Floats  # (K,) ascending from exactly 0
    vectors: Floats  # (K, K) orthonormal columns; a word's entry is its kind's over √(copies · size)

    def category_modes(self) -> tuple[Floats, Floats]:
        """All G modes that are constant on categories: their eigenvalues, and a word's entry in each."""
        count, done = len(self.kind_of), len(self.values)
        modes = np.zeros((count, count))
        modes[:, :done] = (self.vectors / np.sqrt(self.copies * self.sizes)[:, None])[self.kind_of]
        for kind in np.flatnonzero(self.copies > 1):
            # Each copy against those before it.
            rows, columns = np.arange(self.copies[kind])[:, None], np.arange(1, self.copies[kind])
            contrasts = (rows < columns) - columns * (rows == columns)
            lengths = np.sqrt(columns * (columns + 1.0) * self.sizes[kind])
            modes[self.kind_of == kind, done : done + len(columns)] = contrasts / lengths
            done += len(columns)
        return np.concatenate([self.values, np.repeat(self.between, self.copies - 1)]), modes


def solve(hierarchy: Hierarchy, rho: float) -> Spectrum:
    depth = hierarchy.depth
    too_large = InputError(
        "rho = {rho:g} is too large for {depth} levels: weights vanish.", rho=rho, depth=depth
    )
    if (1 - depth) * np.log10(rho) < _SMALLEST_WEIGHT_LOG10:
        raise too_large
    starts = hierarchy.starts(1)
    keys = hierarchy.group_ids(min(2, depth))[starts] * (len(hierarchy) + 1) + hierarchy.sizes(1)
    _, first, kind_of, copies = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
    ids = [hierarchy.group_ids(level)[starts[first]] for level in range(depth + 1)]
    # counts[l, k]: the words in the level-l group around kind k. weights[l]: an edge of distance l + 1.
    counts = np.array([hierarchy.sizes(level)[ids[level]] for level in range(depth + 1)])
    weights = rho ** -np.arange(depth, dtype=float)
    shells = np.diff(counts, axis=0) * weights[:, None]
    degrees, sizes = shells.sum(axis=0), counts[1]

    words, links = copies * sizes, weights[np.sum([group[:, None] != group for group in ids[1:]], axis=0)]
    links = links * words * words[:, None]
    np.fill_diagonal(links, words * (sizes - 1 + (words - sizes) / rho))
    mass = words * degrees
    root = np.sqrt(mass)[:, None]
    factor, pivots = _eliminate(links, mass)
    left, singular = _svd(factor.T / root)

    # A light kind's entry in a slower mode is tiny, but its cosines hang on it, so such entries are rebuilt
    # from the large ones. For a lone word, one step of u = (I − M) u / (1 − λ) does that.
    if mass.min() < _LIGHT * mass.max():
        left = root * _rebuilt(left / root, singular**2, factor, pivots, mass)
    if (sizes == 1).any():
        slow = singular**2 < 0.5
        left[:, slow] = links @ (left[:, slow] / root) / root / (1 - singular[slow] ** 2)

    stationary = np.sqrt(mass / mass.sum())
    if not (abs(stationary @ left) <= _MOST_OVERLAP).all():
        raise too_large
    return Spectrum(
        kind_of=kind_of,
        groups=ids[2:],
        copies=copies,
        sizes=sizes,
        degrees=degrees,
        inner=np.where(sizes > 1, 1 + 1 / degrees, 0.0),
        between=np.where(copies > 1, (sizes / rho + shells[1:].sum(axis=0)) / degrees, 0.0),
        values=np.concatenate([[0.0], singular[::-1] ** 2]),
        vectors=np.column_stack([stationary, left[:, ::-1]]),
    )


def _eliminate(links: Floats, mass: Floats) -> tuple[Floats, list[int]]:
    """F, shaped (K − 1, K), whose FᵀF is the Laplacian of the links off the diagonal, and each row's pivot.

    The kind with the most link for its mass goes first, which keeps A's columns far from parallel.
    """
    count = len(mass)
    factor, remaining, pivots = np.zeros((count - 1, count)), np.ones(count, bool), []

    def links_of(kind: int, step: int) -> Floats:
        row = (links[kind] + factor[:step, kind] @ factor[:step]) * remaining
        row[kind] = 0
        return row

    totals, last_summed = np.zeros(count), np.ones(count)  # running totals only choose the pivot
    for step in range(count - 1):
        for kind in np.flatnonzero(remaining & (totals <= 1e-8 * last_summed)).tolist():
            totals[kind] = last_summed[kind] = links_of(kind, step).sum()
        pivot = int(np.argmax(np.where(remaining, totals / mass, -1)))
        row, remaining[pivot] = links_of(pivot, step), False
        factor[step] = row / (root := np.sqrt(row.sum()))
        factor[step, pivot] = -root
        totals -= factor[step] ** 2
        pivots.append(pivot)
    return factor, pivots


def _rebuilt(modes: Floats, values: Floats, factor: Floats, pivots: list[int], mass: Floats) -> Floats:
    """Inverse iteration on FᵀF x = λ · mass · x, for just the kinds that settle much faster than λ."""
    roots = -factor[np.arange(len(pivots)), pivots]
    links, rates = factor.clip(min=0), np.minimum.accumulate(roots**2 / mass[pivots])
    fast = rates[:, None] > 10 * len(mass) * values
    steps = range(int(fast.any(axis=1).sum()))
    for _ in range(_MOST_ROUNDS):
        before, sources = modes.copy(), values * mass[:, None] * modes
        for step in steps:
            sources[pivots[step]] += (links[:step, pivots[step]] / roots[:step]) @ sources[pivots[:step]]
        for step in reversed(steps):
            solved = (links[step] @ modes + sources[pivots[step]] / roots[step]) / roots[step]
            np.copyto(modes[pivots[step]], solved, where=fast[step])
        if (abs(modes - before) <= 1e-13 * (abs(modes) + mass.sum() ** -0.5)).all():
            break
    return modes


def _svd(factor: Floats) -> tuple[Floats, Floats]:
    """Left singular vectors and descending singular values, each to high relative accuracy."""
    left, singular, _ = np.linalg.svd(factor, full_matrices=False)
    if not singular.size or singular[0] <= _PLAIN_SVD_SPREAD * singular[-1]:
        return left, singular
    return jacobi_svd(factor)
