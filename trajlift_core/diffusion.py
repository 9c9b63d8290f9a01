"""Heat diffusion on a graph of words.

W_ij = ρ^(1 − d(i, j)),    L = I − D^(−1/2) W D^(−1/2),    z(τ) = exp(−τL) e_v
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from . import bands as _bands
from . import kernel
from ._solver import shares as _shares
from ._solver.spectrum import solve
from .common.arrays import Floats, Ints
from .common.caching import cached_property
from .common.checks import durations, floats, number, one_per_word, whole
from .common.defaults import RHO
from .common.messages import InputError
from .graph import WordGraph, graph_of, hierarchy_of
from .hierarchy import Hierarchy

# α: the share of the fastest mode that is left at the micro, meso and macro times.
_SURVIVING = (0.85, 0.25, 0.002)
_CHEAP = 2_000_000  # up to this many multiplications, a product is taken one row at a time
_BATCH = 200_000  # about how many numbers are worked on at a time


class Diffusion:
    """Heat diffusion on a graph of words, solved exactly for one ρ.

    A word's embedding is the heat on each of the N words, a time τ after one unit was put on that word.
    Below, K is the number of words asked for, G is the number of categories, and B is the number of
    `blocks`. The time to set up is cubic in the number of `kinds`.

    Args:
        hierarchy: The words and their groups, or a `WordGraph`. All of a word's categories count. For the
            tree, give ``hierarchy.first_categories()``.
        rho: ρ ≥ 1, the factor by which an edge gets weaker with each level climbed.

    Examples:
        >>> from trajlift_core import hkllt
        >>> d = Diffusion(hkllt(), rho=10)
        >>> d.scale_times.round(6).tolist()
        [0.126242, 1.076854, 4.827419]
        >>> float(d.heat(["grandmother"], tau=d.scale_times[1])[0, 0].round(6))
        0.404683
    """

    def __init__(self, hierarchy: Hierarchy | WordGraph, *, rho: float = RHO) -> None:
        graph = graph_of(hierarchy)
        self._graph = graph if isinstance(graph, WordGraph) else None
        self._hierarchy = hierarchy_of(graph)
        self._rho = number("rho", rho, least=1)
        self._spectrum = s = solve(graph, self._rho)
        self._block_of = s.block_of
        self._sizes = s.sizes[s.kind_of]  # of each block
        self._inner = s.inner[s.kind_of]  # the eigenvalue of the modes inside each block
        self._fastest = float(max(s.inner.max(), s.between.max(), s.values[-1]))  # λ_max

    @cached_property
    def _kind_modes(self) -> _bands.KindModes:
        return _bands.kind_modes(self._spectrum)

    @cached_property
    def _block_modes(self) -> tuple[Floats, Floats]:
        return self._spectrum.block_modes()

    @cached_property
    def _kinds_by_group(self) -> list[list[slice]]:
        """For each level whose groups hold whole kinds, the kinds in each group."""
        edges = (
            [*np.flatnonzero(np.diff(ids, prepend=-1)).tolist(), len(ids)] for ids in self._spectrum.groups
        )
        return [[slice(*ends) for ends in pairwise(own)] for own in edges]

    @cached_property
    def _pairs_by_distance(self) -> Floats:
        """How many ordered pairs of words are at each distance from 1 up, or NaN if none is."""
        h = self._hierarchy
        pairs = np.diff([np.square(h.sizes(level)).sum() for level in range(h.depth + 1)])
        return np.where(pairs > 0, pairs, np.nan)

    @property
    def hierarchy(self) -> Hierarchy:
        """The hierarchy whose words are the nodes of the graph."""
        return self._hierarchy

    @property
    def graph(self) -> WordGraph | None:
        """The `WordGraph` on which the heat flows, or None if it flows on the tree of `hierarchy`."""
        return self._graph

    @property
    def rho(self) -> float:
        """ρ, the factor by which an edge gets weaker with each level climbed."""
        return self._rho

    @property
    def eigenvalues(self) -> Floats:
        """All N eigenvalues of L, ascending."""
        s = self._spectrum
        known = np.repeat(self._inner, self._sizes - 1), np.repeat(s.between, s.copies - 1)
        return np.sort(np.concatenate([s.values, *known]))

    @property
    def slowest(self) -> float:
        """The least eigenvalue above 0. A network has one eigenvalue of 0 for each of its `parts`."""
        return self._spectrum.slowest

    @property
    def parts(self) -> Ints:
        """For each word, the number of its connected part. No heat passes between two parts."""
        return self._spectrum.part_of[self.kinds]

    @property
    def degrees(self) -> Floats:
        """The sum of each word's edge weights."""
        has_edge = np.bincount(self.parts)[self.parts] > 1
        return self._spectrum.degrees[self.kinds] * has_edge

    @property
    def blocks(self) -> Ints:
        """For each word, the number of its block of interchangeable words. In a tree that is its category."""
        return self._block_of

    @property
    def kinds(self) -> Ints:
        """For each word, the number of its block's kind. A tree's sibling categories of a size share one."""
        return self._spectrum.kind_of[self._block_of]

    @property
    def scale_times(self) -> Floats:
        """τ of the micro, meso and macro scales: −ln(α)/λ_max for α = 0.85, 0.25 and 0.002."""
        return -np.log(_SURVIVING) / self._fastest

    @cached_property
    def bands(self) -> tuple[_bands.Band, ...]:
        """One band for each level that has modes, finest first."""
        return _bands.find(self._spectrum, self._kind_modes)

    def modes(self, count: int) -> tuple[Floats, Floats]:
        """Find the slowest modes, which are the eigenvectors of L with the least eigenvalues.

        Args:
            count: How many to find, from 1 to N.

        Returns:
            Their eigenvalues, ascending, and an array (N, count) with a unit vector in each column. The
            first clear entry of each is positive.
        """
        count = whole("count", count, 1, len(self._hierarchy))
        values, modes = self._spectrum.slowest_modes(count)
        first_clear = np.argmax(abs(modes) > 1e-3 * abs(modes).max(axis=0), axis=0)
        return values, modes * np.sign(modes[first_clear, np.arange(count)]) + 0.0

    def weights(self) -> Floats:
        """Build the graph's edge weights.

        Returns:
            The dense N × N matrix W, with zeros on its diagonal.
        """
        weights = self.block_weights()[np.ix_(self._block_of, self._block_of)]
        np.fill_diagonal(weights, 0.0)
        return weights

    def block_weights(self) -> Floats:
        """Give the edge weights by block, which is usually much smaller than `weights`.

        Returns:
            A B × B matrix. Entry (a, b) is the weight between two different words of blocks a and b.
        """
        s = self._spectrum
        weights = s.weights[np.ix_(s.kind_of, s.kind_of)]
        np.fill_diagonal(weights, 1.0)
        return weights

    def category_weights(self) -> Floats:
        """Give the edge weights by category, which is much smaller than `weights` for a long list.

        Returns:
            A G × G matrix. Entry (g, h) is the weight between two different words of categories g and h.
            On a `WordGraph` it is the mean over all such pairs.
        """
        return self._by_category(self.block_weights())

    def filter(self, words: Iterable[str], gain: Callable[[Floats], ArrayLike]) -> Floats:
        """Put one unit on each of some words, and multiply every mode of the graph by a function of its λ.

        Args:
            words: K words of the hierarchy.
            gain: It is given an array of eigenvalues, and returns a factor for each. The gain of `heat` is
                ``lambda values: np.exp(-tau * values)``.

        Returns:
            gain(L) e_v for each word, shaped (K, N).

        Raises:
            InputError: If ``gain`` does not return one finite number for each eigenvalue.

        Examples:
            >>> from trajlift_core import hkllt
            >>> Diffusion(hkllt()).filter(["desk"], lambda values: 1 / (1 + values)).max().round(6).item()
            0.549913
        """
        return self._filter(self._hierarchy.indices(words), partial(_checked_gain, gain))

    def heat(self, words: Iterable[str], tau: ArrayLike) -> Floats:
        """Compute the embeddings z(τ) = exp(−τL) e_v of some words.

        Args:
            words: K words of the hierarchy.
            tau: The diffusion time τ ≥ 0: one number, or one per word.

        Returns:
            An array (K, N), with a row per word.
        """
        at = self._hierarchy.indices(words)
        times = _times("tau", tau, len(at))
        # Early on, add the small change to e_v, so that τ = 0 is exact. Later, sum what each mode has left.
        early = times <= 1 / self._fastest
        return self._filter(
            at,
            lambda values: np.where(
                early, kernel.change_from_start(times, values), kernel.heat(times, values)
            ),
            early[:, 0],
        )

    def change(self, words: Iterable[str], tau: ArrayLike, to: ArrayLike) -> Floats:
        """Compute how the embeddings of some words change between two diffusion times.

        Args:
            words: K words of the hierarchy.
            tau: The time to start from: one number, or one per word.
            to: The time to end at: one number, or one per word.

        Returns:
            ``heat(words, to) − heat(words, tau)``, shaped (K, N), without the rounding of a subtraction.
        """
        at = self._hierarchy.indices(words)
        start, end = _times("tau", tau, len(at)), _times("to", to, len(at))
        return self._filter(at, partial(kernel.change, start, end))

    def change_lengths(self, at: Ints, tau: float, to: Floats) -> Floats:
        """Compute the lengths of the vectors that `change` gives, without building the vectors.

        Args:
            at: An array with the positions of K words in the hierarchy.
            tau: The one time to start from.
            to: An array with the time to end at for each word.

        Returns:
            The K Euclidean lengths.
        """
        lengths = []
        for part in self._batches(len(at)):
            values, weights = self._modes_between(at[part], at[part])
            lengths.append((weights * np.square(kernel.change(tau, to[part, None], values))).sum(axis=1))
        return np.sqrt(np.concatenate([[], *lengths]))

    def shares(self, sources: Ints, targets: Ints, times: Floats) -> Floats:
        """Compute, of the heat that has left a source word, the share that is on a target word.

        Args:
            sources: An array with the positions of K source words in the hierarchy.
            targets: An array with the position of each source's target, which is a different word.
            times: Diffusion times above 0: (K, 1) for a time per pair, or (1, T) for T times for every pair.

        Returns:
            The shares, shaped (K, 1) or (K, T). None is exactly 0, so each has a logarithm.
        """
        return _shares.shares(self._spectrum, self._block_of[sources], self._block_of[targets], times)

    def mean_around(self, sources: Ints, values: Floats, times: Floats) -> Floats:
        """Average a value over the words other than a source word, each weighted by the heat on it.

        Args:
            sources: An array with the positions of K source words in the hierarchy.
            values: (V, N). V sets of a positive value for each word.
            times: Diffusion times above 0, shaped as for `shares`.

        Returns:
            The means, shaped (V, K, 1) or (V, K, T).
        """
        return _shares.mean_around(self._spectrum, self._block_modes, sources, values, times)

    def rate(self, words: Iterable[str], tau: ArrayLike) -> Floats:
        """Compute how fast the embeddings change. Multiplied by τ̃ − τ, this is the first-order residual.

        Args:
            words: K words of the hierarchy.
            tau: The diffusion time: one number, or one per word.

        Returns:
            dz/dτ = −L z(τ), shaped (K, N).
        """
        at = self._hierarchy.indices(words)
        times = _times("tau", tau, len(at))
        return self._filter(at, partial(kernel.rate, times))

    def similarity(self, tau: float) -> Floats:
        """Compare the embeddings of all words.

        Args:
            tau: The diffusion time.

        Returns:
            The N × N matrix of cosines.
        """
        cosines = self.block_similarity(tau)[np.ix_(self._block_of, self._block_of)]
        np.fill_diagonal(cosines, 1.0)
        return cosines

    def category_similarity(self, tau: float) -> Floats:
        """Give the cosines by category, which is much smaller than `similarity` for a long list.

        Args:
            tau: The diffusion time.

        Returns:
            A G × G matrix. Entry (g, h) is the cosine between two different words of categories g and h.
            On a `WordGraph` it is the mean over all such pairs. A category of one word has 1 on the diagonal.
        """
        return self._by_category(self.block_similarity(tau))

    def block_similarity(self, tau: float) -> Floats:
        """Give the cosines by block, which is usually much smaller than `similarity`.

        Args:
            tau: The diffusion time.

        Returns:
            A B × B matrix. Entry (a, b) is the cosine between two different words of blocks a and b.
            A block of one word has 1 on the diagonal.
        """
        tau = number("tau", tau, least=0)
        values, modes = self._block_modes
        with np.errstate(over="ignore"):
            shared = modes * kernel.heat(tau, values)
            inner = kernel.heat(tau, self._inner) ** 2
        dots = shared @ shared.T
        lengths = np.sqrt(np.diag(dots) + inner * (1 - 1 / self._sizes))
        cosines = (dots - np.diag(inner / self._sizes)) / lengths / lengths[:, None] * (tau > 0)
        np.fill_diagonal(cosines, np.where(self._sizes > 1, np.diag(cosines), 1.0))
        return cosines.clip(0.0, 1.0)

    def mean_similarity(self, tau: ArrayLike) -> Floats:
        """Average the cosines over all pairs of words at each distance in the hierarchy.

        Args:
            tau: A diffusion time, or an array of them of any shape.

        Returns:
            An array (…, depth) for the distances 1, 2, … depth. It is NaN where no pair has that distance.
        """
        h, s = self._hierarchy, self._spectrum
        times = durations("tau", tau)
        with np.errstate(over="ignore"):
            gains, between, inner = (
                kernel.heat(times[..., None], x) ** 2 for x in (s.values, s.between, s.inner)
            )
        words = s.copies * s.sizes
        modes = s.vectors / np.sqrt(words)[:, None]
        shared = gains @ np.square(modes).T + between * (s.copies - 1) / words
        scaled = words / np.sqrt(shared + inner * (1 - 1 / s.sizes))
        # All the cosines inside a group add up to the squared length of the sum of its unit vectors.
        totals: list[ArrayLike] = [np.full(times.shape, float(len(h)))]
        if self._graph is None:  # each category is one block
            totals.append((scaled**2 * shared / s.copies).sum(-1))
        for groups in self._kinds_by_group:
            sums = (scaled[..., kinds] @ modes[kinds] for kinds in groups)
            totals.append(sum((np.square(part) * gains).sum(-1) for part in sums))
        means = np.diff(np.stack(totals, axis=-1)) / self._pairs_by_distance
        return means.clip(0.0, 1.0) * (times[..., None] > 0)

    def band_energy(self, vectors: ArrayLike) -> Floats:
        """Split the squared length of vectors among the levels of the hierarchy.

        Args:
            vectors: An array (…, N), such as embeddings or residuals.

        Returns:
            An array (…, depth + 1) that sums to ‖x‖²: each level, finest first, and then the λ = 0 mode.
        """
        return _bands.energy(*self._projection(vectors))

    def band_parts(self, vectors: ArrayLike) -> Floats:
        """Split vectors into one part for each level of the hierarchy.

        Args:
            vectors: An array (…, N), such as embeddings or residuals.

        Returns:
            An array (…, depth + 1, N) of orthogonal parts that add up to each vector. They are in the order
            of `band_energy`, which gives their squared lengths.
        """
        return np.stack([*_bands.parts(*self._projection(vectors))], axis=-2)

    def band_heat(self, word: str, tau: ArrayLike) -> Floats:
        """Split a word's embedding into what the modes of each band contribute.

        Each part only fades as τ grows. On a tree whose groups are of equal size, these are the `band_parts`
        of the embedding. On other graphs heat passes between those parts, but never between these.

        Args:
            word: A word of the hierarchy.
            tau: T diffusion times.

        Returns:
            An array (T, depth + 1, N), with a part for each level, finest first, and last the part that never
            fades. The parts add up to the embedding.
        """
        times = durations("tau", tau).reshape(-1, 1)
        return self._split(word, partial(kernel.heat, times))

    def band_rates(self, word: str) -> Floats:
        """Find the rate λ at which each part of `band_heat` begins to fade.

        Args:
            word: A word of the hierarchy.

        Returns:
            An array (depth + 1,). It is 0 for a part that the word lacks.
        """
        parts = self._split(word, lambda values: np.array([np.ones_like(values), values]))
        weights, weighted_rates = parts[..., self._hierarchy.index(word)]
        return np.divide(weighted_rates, weights, out=np.zeros_like(weights), where=weights > 0)

    def _split(self, word: str, gain: Callable[[Floats], Floats]) -> Floats:
        h = self._hierarchy
        return _bands.split(self._spectrum, self._kind_modes, h.index(word), h.depth, gain)

    def _projection(self, vectors: ArrayLike) -> tuple[Floats, Floats, list[Ints]]:
        """What projecting onto the levels takes: the checked vectors, √D, and each level's groups."""
        array = floats("vectors", vectors)
        if array.shape[-1:] != (len(self._hierarchy),):
            raise InputError(
                "Mismatched lengths: vectors need {count} entries, but have shape {shape}.",
                count=len(self._hierarchy),
                shape=array.shape,
            )
        h = self._hierarchy
        return (
            array,
            np.sqrt(self._spectrum.degrees[self.kinds]),
            [h.group_ids(k) for k in range(1, h.depth + 1)],
        )

    def _by_category(self, by_block: Floats) -> Floats:
        """Average a value for pairs of words, given by their blocks, over each pair of categories."""
        if self._graph is None:
            return by_block
        starts = np.flatnonzero(np.diff(self._spectrum.groups[0], prepend=-1))
        pairs = np.outer(self._sizes, self._sizes) - np.diag(self._sizes)
        totals, counts = (
            np.add.reduceat(np.add.reduceat(matrix, starts, axis=0), starts, axis=1)
            for matrix in (by_block * pairs, pairs)
        )
        return np.where(counts > 0, totals / np.maximum(counts, 1), 1.0)

    def _modes_between(self, first: Ints, second: Ints) -> tuple[Floats, Floats]:
        """The eigenvalues λ and weights with which a pair of words' entry of any f(L) is Σ weight · f(λ).

        There is a row per pair. Its last two columns are the modes between the blocks of one kind,
        and the modes inside a block.
        """
        s = self._spectrum
        a, b = self.kinds[first], self.kinds[second]
        words = s.copies * s.sizes
        together = (self._block_of[first] == self._block_of[second]) / s.sizes[a]
        coarse = s.vectors[a] * s.vectors[b] / np.sqrt(words[a] * words[b])[:, None]
        values = np.column_stack([np.broadcast_to(s.values, coarse.shape), s.between[a], s.inner[a]])
        return values, np.column_stack([coarse, together - (a == b) / words[a], (first == second) - together])

    def _batches(self, count: int) -> Iterator[slice]:
        size = max(1, _BATCH // (len(self._spectrum.values) + 2))
        return (slice(start, start + size) for start in range(0, count, size))

    def _filter(
        self, at: Ints, gain: Callable[[Floats], Floats], identity: ArrayLike | None = None
    ) -> Floats:
        """The rows ``at`` of gain(L), where ``gain`` maps eigenvalues to factors and may differ by row.

        Only `heat` gives ``identity``. It marks the rows to which e_v is added. With it, entries that
        rounding has made negative are also set to 0.
        """
        rows = np.arange(len(at))
        block = self._block_of[at]
        values, modes = self._block_modes
        with np.errstate(over="ignore"):
            shared = gain(values)
            inner = gain(self._inner[block, None])[:, 0] * (self._sizes[block] > 1)
        weighted = modes[block] * shared
        # Where it is cheap, multiply row by row. A word's rounding then does not depend on the other words.
        by_row = weighted.size * len(modes) <= _CHEAP
        by_block = (weighted[:, None] @ modes.T)[:, 0] if by_row else weighted @ modes.T
        by_block[rows, block] -= inner / self._sizes[block]
        own = by_block[rows, block] + inner
        if identity is not None:
            own = (own + np.asarray(identity)).clip(min=0.0)
            by_block.clip(min=0.0, out=by_block)
        out = by_block.take(self._block_of, axis=1)
        out[rows, at] = own
        return out


def _checked_gain(gain: Callable[[Floats], ArrayLike], eigenvalues: Floats) -> Floats:
    """The factors that a user's function gives. It always sees a flat array of its own."""
    factors = np.asarray(gain(eigenvalues.flatten()))
    if factors.shape not in ((), (eigenvalues.size,)) or factors.dtype.kind not in "biuf":
        raise InputError(
            "gain must return one real number for each eigenvalue in the array that it is given."
        )
    factors = np.broadcast_to(factors.astype(float), eigenvalues.size)
    if not np.isfinite(factors).all():
        value = eigenvalues.flat[np.argmin(np.isfinite(factors))]
        raise InputError("gain is not a finite number at λ = {value:g}.", value=value)
    return factors.reshape(eigenvalues.shape)


def _times(name: str, tau: ArrayLike, count: int) -> Floats:
    """Diffusion times as a column that broadcasts over ``count`` words."""
    times = durations(name, tau)
    if times.ndim:
        one_per_word(name, times, count)
    return times.reshape(-1, 1)


def entropy(heat: ArrayLike) -> Floats:
    """Measure how widely heat is spread.

    Args:
        heat: Embeddings (…, N), with no negative entry. Each is first scaled to sum to 1.

    Returns:
        The entropy of each embedding in bits, from 0 (all on one word) to log₂ N (spread evenly).

    Examples:
        >>> entropy([[1, 0], [3, 3]]).tolist()
        [0.0, 1.0]
    """
    array = durations("heat", heat)
    total = array.sum(axis=-1, keepdims=True)
    if not total.all():
        raise InputError("A vector of zeros has no entropy.")
    shares = array / total
    return 0.0 - (shares * np.log2(np.where(shares > 0, shares, 1.0))).sum(axis=-1)
