"""The spectrum of the normalised Laplacian, from a problem with one row per kind of block.

A *block* is a set of interchangeable words: in a tree, a category. Sibling categories of one size are
interchangeable too, and make one *kind*. In a `WordGraph` each block is a kind of its own.

Two families of modes are known: a zero-sum vector inside a block, and one that is constant on blocks and sums
to zero inside a kind. The others are constant on kinds, and are the modes of a smaller graph.

For a `WordGraph`, a dense symmetric eigendecomposition finds them. For a tree, and for a graph whose slowest
modes that would blur, the smaller graph's Laplacian is factored as

    M = A Aᵀ

by eliminating one kind at a time. Each pivot is a sum of positive links, never a difference, so the singular
values of A keep the small eigenvalues that forming M would round away. They leave out λ = 0, which is known.

Each connected part of a network is solved by itself, and has its own mode at λ = 0. A word with no edge is
solved as if it had an edge to itself, so that it keeps its heat.
"""

from typing import NamedTuple

import numpy as np

from ..common.arrays import Floats, Ints
from ..common.messages import InputError
from ..graph import WordGraph, is_network
from ..hierarchy import Hierarchy

_SMALLEST_WEIGHT_LOG10 = -250
# A plain SVD loses a factor σ_max/σ_min of relative precision. Past this, the slower Jacobi SVD takes over.
_PLAIN_SVD_SPREAD = 1e4
_LIGHT = 1e-9  # of the heaviest kind's sum of degrees
_MOST_ROUNDS = 40
_MOST_OVERLAP = 1e-11  # of a mode with that of λ = 0
# `eigh` finds each eigenvalue to about 1e-15. Below these λ, a small or a large graph is factored instead.
_SLOW_FOR_SMALL, _SLOW_FOR_LARGE = 1e-5, 1e-13
_SMALL_GRAPH = 400  # kinds
_ABOVE_SPECTRUM = 3.0  # no eigenvalue of L exceeds 2


class Spectrum(NamedTuple):
    """For G blocks of K kinds, which are in the order of their parents."""

    block_of: Ints  # (N,) for each word
    kind_of: Ints  # (G,)
    first_level: int  # the finest level whose groups hold whole kinds: 2 in a tree, and otherwise 1
    groups: list[Ints]  # for each level from that one up, (K,) the group that a kind is in
    copies: Ints  # (K,) blocks of each kind
    sizes: Ints  # (K,) words in each such block
    weights: Floats  # (K, K) of an edge between words of two different blocks. Inside a block it is 1.
    degrees: Floats  # (K,) of any of its words; 1 for a word with no edge
    inner: Floats  # (K,) the eigenvalue inside a block; 0 for a singleton, which has no such mode
    between: Floats  # (K,) the eigenvalue between the copies; 0 if there is just one
    values: Floats  # (K,) ascending, from one that is exactly 0 for each part
    vectors: Floats  # (K, K) orthonormal columns; a word's entry is its kind's over √(copies · size)
    exact: bool  # whether even the smallest eigenvalues have all their digits
    part_of: Ints  # (K,) the connected part that a kind is in

    @property
    def parts(self) -> int:
        return int(self.part_of.max()) + 1

    @property
    def slowest(self) -> float:
        """The least eigenvalue above 0."""
        known = np.concatenate([self.values[self.parts :], self.inner, self.between])
        return float(known[known > 0].min())

    def block_modes(self) -> tuple[Floats, Floats]:
        """All G modes that are constant on blocks: their eigenvalues, and a word's entry in each."""
        count, done = len(self.kind_of), len(self.values)
        if count == len(self.block_of) and (self.kind_of == np.arange(count)).all():  # each word is a kind
            return self.values, self.vectors
        modes = np.zeros((count, count))
        modes[:, :done] = (self.vectors / np.sqrt(self.copies * self.sizes)[:, None])[self.kind_of]
        for kind in np.flatnonzero(self.copies > 1):
            between = _contrasts(self.copies[kind], np.arange(1, self.copies[kind]))
            modes[self.kind_of == kind, done : done + between.shape[1]] = between / np.sqrt(self.sizes[kind])
            done += between.shape[1]
        return np.concatenate([self.values, np.repeat(self.between, self.copies - 1)]), modes

    def slowest_modes(self, count: int) -> tuple[Floats, Floats]:
        """The least eigenvalues, and their modes over all N words, one in each column."""
        shared_values, shared_modes = self.block_modes()
        sizes = self.sizes[self.kind_of]
        block_of_inner = np.repeat(np.arange(len(sizes)), sizes - 1)  # for each mode inside a block
        values = np.concatenate([shared_values, self.inner[self.kind_of][block_of_inner]])
        chosen = np.argsort(values, kind="stable")[:count]
        modes = np.zeros((len(self.block_of), count))
        is_shared = chosen < len(sizes)
        modes[:, is_shared] = shared_modes[:, chosen[is_shared]][self.block_of]
        columns, blocks = np.flatnonzero(~is_shared), block_of_inner[chosen[~is_shared] - len(sizes)]
        for block in np.unique(blocks):
            own = columns[blocks == block]
            modes[np.ix_(self.block_of == block, own)] = _contrasts(sizes[block], 1 + np.arange(len(own)))
        return values[chosen], modes


def _contrasts(count: int, members: Ints) -> Floats:
    """Orthonormal columns over ``count`` things. Each sets one of ``members`` against those before it."""
    rows = np.arange(count)[:, None]
    return ((rows < members) - members * (rows == members)) / np.sqrt(members * (members + 1.0))


class _VanishingWeightsError(Exception):
    """The weakest edges are too weak to be told from none."""


def solve(graph: Hierarchy | WordGraph, rho: float) -> Spectrum:
    """The spectrum of a tree or of another graph, at one ρ."""
    depth = graph.depth if isinstance(graph, Hierarchy) else graph.greatest_distance
    try:
        if (1 - depth) * np.log10(rho) < _SMALLEST_WEIGHT_LOG10:
            raise _VanishingWeightsError
        return _solve_tree(graph, rho) if isinstance(graph, Hierarchy) else _solve_graph(graph, rho)
    except _VanishingWeightsError:
        if is_network(graph):
            raise InputError(
                "At rho = {rho:g}, the network's weakest edges are too weak beside its strongest. Use a "
                "smaller rho, or leave those edges out.",
                rho=rho,
            ) from None
        raise InputError(
            "rho = {rho:g} is too large for {depth} levels: weights vanish.", rho=rho, depth=round(depth)
        ) from None


def _solve_tree(hierarchy: Hierarchy, rho: float) -> Spectrum:
    depth = hierarchy.depth
    starts = hierarchy.starts(1)
    keys = hierarchy.group_ids(min(2, depth))[starts] * (len(hierarchy) + 1) + hierarchy.sizes(1)
    _, first, kind_of, copies = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
    ids = [hierarchy.group_ids(level)[starts[first]] for level in range(depth + 1)]
    # counts[l, k]: the words in the level-l group around kind k. weights[l]: an edge of distance l + 1.
    counts = np.array([hierarchy.sizes(level)[ids[level]] for level in range(depth + 1)])
    weights = rho ** -np.arange(depth, dtype=float)
    shells = np.diff(counts, axis=0) * weights[:, None]
    degrees, sizes = shells.sum(axis=0), counts[1]

    words = copies * sizes
    kind_weights = weights[np.sum([group[:, None] != group for group in ids[1:]], axis=0)]
    np.fill_diagonal(kind_weights, 1 / rho)
    links = kind_weights * words * words[:, None]
    np.fill_diagonal(links, words * (sizes - 1 + (words - sizes) / rho))
    values, vectors = _factored_modes(links, words * degrees, lone_words=bool((sizes == 1).any()))
    return Spectrum(
        block_of=hierarchy.group_ids(1),
        kind_of=kind_of,
        first_level=2,
        groups=ids[2:],
        copies=copies,
        sizes=sizes,
        weights=kind_weights,
        degrees=degrees,
        inner=np.where(sizes > 1, 1 + 1 / degrees, 0.0),
        between=np.where(copies > 1, (sizes / rho + shells[1:].sum(axis=0)) / degrees, 0.0),
        values=values,
        vectors=vectors,
        exact=True,
        part_of=np.zeros(len(values), int),
    )


def _solve_graph(graph: WordGraph, rho: float) -> Spectrum:
    _, first_words, sizes = np.unique(graph.blocks, return_index=True, return_counts=True)
    has_edge = np.isfinite(graph.block_distances)
    weights = np.power(rho, 1 - graph.block_distances, out=np.zeros(has_edge.shape), where=has_edge)
    links: Floats = weights * sizes
    links *= sizes[:, None]
    np.fill_diagonal(links, sizes * (sizes - 1))
    without_edges = np.flatnonzero(~links.any(axis=1))
    links[without_edges, without_edges] = 1
    mass = links.sum(axis=1)
    values, vectors, exact = _modes_by_part(links, mass, sizes, graph.parts)
    h = graph.hierarchy
    return Spectrum(
        block_of=graph.blocks,
        kind_of=np.arange(len(sizes)),
        first_level=1,
        groups=[h.group_ids(level)[first_words] for level in range(1, h.depth + 1)],
        copies=np.ones_like(sizes),
        sizes=sizes,
        weights=weights,
        degrees=mass / sizes,
        inner=np.where(sizes > 1, 1 + sizes / mass, 0.0),
        between=np.zeros(len(sizes)),
        values=values,
        vectors=vectors,
        exact=exact,
        part_of=graph.parts,
    )


def _modes_by_part(links: Floats, mass: Floats, sizes: Ints, part_of: Ints) -> tuple[Floats, Floats, bool]:
    """The eigenvalues and modes of all the connected parts, and whether all the eigenvalues are exact."""
    if not part_of.any():
        return _connected_modes(links, mass, sizes)
    values, vectors, exact = np.zeros(len(mass)), np.zeros(links.shape), True
    done = 0
    for part in range(part_of.max() + 1):
        rows = np.flatnonzero(part_of == part)
        columns = slice(done, done + len(rows))
        solved = _connected_modes(links[np.ix_(rows, rows)], mass[rows], sizes[rows])
        values[columns], vectors[rows, columns], is_exact = solved
        exact &= is_exact
        done += len(rows)
    ascending = np.argsort(values, kind="stable")
    return values[ascending], vectors[:, ascending], exact


def _connected_modes(links: Floats, mass: Floats, sizes: Ints) -> tuple[Floats, Floats, bool]:
    values, vectors = _dense_modes(links, mass)
    if len(sizes) > 1 and values[1] < (_SLOW_FOR_SMALL if len(sizes) <= _SMALL_GRAPH else _SLOW_FOR_LARGE):
        return *_factored_modes(links, mass, lone_words=bool((sizes == 1).any())), True
    return values, vectors, len(sizes) == 1


def _dense_modes(links: Floats, mass: Floats) -> tuple[Floats, Floats]:
    """The eigenvalues and modes of the graph of kinds, from one symmetric eigendecomposition."""
    root = np.sqrt(mass)
    stationary = np.sqrt(mass / mass.sum())
    # The mode of λ = 0 is known. Moving it above the spectrum keeps it from mixing with the slowest modes.
    shifted = np.outer(_ABOVE_SPECTRUM * stationary, stationary)
    shifted -= links / root / root[:, None]
    shifted[np.diag_indices(len(mass))] += 1
    values, vectors = np.linalg.eigh(shifted)
    values, vectors = np.concatenate([[0.0], values[:-1]]), np.column_stack([stationary, vectors[:, :-1]])
    # A light kind's entry in a slow mode is tiny, and is rebuilt as `_factored_modes` does for a lone word.
    light = np.flatnonzero(mass < _LIGHT * mass.max())
    if light.size:
        slow = np.flatnonzero(values < 0.5)[1:]
        arriving = links[light] @ (vectors[:, slow] / root[:, None])
        vectors[np.ix_(light, slow)] = arriving / root[light, None] / (1 - values[slow])
    return values, vectors


def _factored_modes(links: Floats, mass: Floats, *, lone_words: bool) -> tuple[Floats, Floats]:
    """As `_dense_modes`, but even the smallest eigenvalues keep all their digits."""
    root = np.sqrt(mass)[:, None]
    factor, pivots = _eliminate(links, mass)
    left, singular = _svd(factor.T / root)

    # A light kind's entry in a slower mode is tiny, but its cosines hang on it, so such entries are rebuilt
    # from the large ones. For a lone word, one step of u = (I − M) u / (1 − λ) does that.
    if mass.min() < _LIGHT * mass.max():
        left = root * _rebuilt(left / root, singular**2, factor, pivots, mass)
    if lone_words:
        slow = singular**2 < 0.5
        left[:, slow] = links @ (left[:, slow] / root) / root / (1 - singular[slow] ** 2)

    stationary = np.sqrt(mass / mass.sum())
    if not (abs(stationary @ left) <= _MOST_OVERLAP).all():
        raise _VanishingWeightsError
    return np.concatenate([[0.0], singular[::-1] ** 2]), np.column_stack([stationary, left[:, ::-1]])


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
    from scipy.linalg.lapack import dgejsv

    # joba=2 is accurate under any row and column scaling, jobv=3 leaves out the right vectors, and jobr=0
    # keeps the full range of values.
    singular, left, _, scaling, _, failed = dgejsv(factor, joba=2, jobv=3, jobr=0)
    if failed:
        raise np.linalg.LinAlgError("The Jacobi SVD did not converge.")
    return left, singular * (scaling[0] / scaling[1])
