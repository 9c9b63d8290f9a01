"""A ρ and one τ per level that suit a hierarchy."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from .common.arrays import Floats
from .common.checks import number
from .common.defaults import RHO, R
from .diffusion import Diffusion
from .graph import WordGraph, graph_of, hierarchy_of, is_network
from .hierarchy import Hierarchy, is_built_in

# It starts at 2, because at ρ = 1 all edges are equal, and nothing is left of the graph.
RHO_GRID = tuple(step * 10.0**power for power in range(6) for step in (2, 3, 5, 10))
_LARGE_GRAPH = 600  # with more blocks than this, only the powers of ten are tried
_LEAST_WITHIN, _MOST_ACROSS = 0.5, 0.1
_TIMES_TRIED, _LEAST_LEAD = 64, 0.05
_MOST_KINDS_FOR_QUICK_SEARCH = 300


@dataclass(frozen=True)
class Suggestion:
    """Settings for a hierarchy, and how well they do, from `suggest`.

    Attributes:
        rho: The suggested ρ.
        scale_times: One τ per level, finest first, as `TrajLift` takes them.
        resolved: For each level, whether every time from its τ to rτ resolves it (see `Band`).
        within: The mean cosine between words that share a category, at the categories' τ. None if all
            words share one, or if no two do.
        across: The same for words that share no category.
    """

    rho: float
    scale_times: tuple[float, ...]
    resolved: tuple[bool, ...]
    within: float | None
    across: float | None

    @property
    def separated(self) -> bool:
        """Whether the mean cosine is at least 0.5 within categories and at most 0.1 across."""
        close = self.within is None or self.within >= _LEAST_WITHIN
        return close and (self.across is None or self.across <= _MOST_ACROSS)


def reach(rho: float) -> float:
    """The upper end of a slider or a search around a ρ: a power of ten, at least 2ρ and at least 100."""
    return max(100.0, 10.0 ** float(np.ceil(np.log10(2 * rho))))


def starts_from_suggestion(graph: Hierarchy | WordGraph) -> bool:
    """Whether a list gets its suggested ρ and scales when neither is given.

    The built-in lists keep the paper's settings. So does a list without categories, which has no levels to
    fit.
    """
    hierarchy = hierarchy_of(graph)
    return hierarchy.depth > 1 and not is_built_in(hierarchy)


def rho_and_scales(
    graph: Hierarchy | WordGraph,
    rho: float | None,
    scale_times: Any,
    suggested: Callable[[], Suggestion] | None = None,
) -> tuple[float, Any]:
    """The ρ and the scales' times to use, where None means not given. Times of None are the paper's.

    ``suggested`` stands in for `suggest`, if the caller keeps its result.
    """
    if rho is None and scale_times is None and starts_from_suggestion(graph):
        best = suggested() if suggested else suggest(graph)
        return best.rho, best.scale_times
    return RHO if rho is None else rho, scale_times


def is_quick_to_suggest(hierarchy: Hierarchy | WordGraph) -> bool:
    """Whether `suggest` takes at most a few seconds.

    Its time is cubic in the number of kinds of category, where sibling categories of one size are one kind.
    In a `WordGraph`, each block is a kind.
    """
    hierarchy = graph_of(hierarchy)
    if isinstance(hierarchy, WordGraph):
        return len(hierarchy.block_distances) <= _MOST_KINDS_FOR_QUICK_SEARCH
    parents = hierarchy.group_ids(min(2, hierarchy.depth))[hierarchy.starts(1)]
    kinds = set(zip(parents.tolist(), hierarchy.sizes(1).tolist(), strict=True))
    return len(kinds) <= _MOST_KINDS_FOR_QUICK_SEARCH


def level_times(diffusion: Diffusion, *, r: float = R) -> Floats:
    """Choose a diffusion time for each level of a hierarchy.

    A level's region is the range of times that resolve it (see `Band`). Its τ is chosen so that [τ, rτ] is
    centred in that region on a log scale. There are three exceptions:

    - The finest region starts at 0 and has no centre, so it takes the micro scale, shortened if need be.
    - A level without modes repeats the τ of the level below.
    - If a region is too narrow, often because of one stray group, the median eigenvalues of the bands stand
      in for their edges. That serves most groups. On a `WordGraph`, whose bands are wide, it is instead the
      τ whose range best tells the level's groups apart by their mean cosines, if any does.

    A word with several categories counts here in the largest of them, so their order changes nothing.

    Args:
        diffusion: The diffusion on the hierarchy, at the chosen ρ.
        r: The factor by which a long pause stretches τ.

    Returns:
        One τ per level, finest first.
    """
    r = number("r", r, least=1)
    if diffusion.graph and diffusion.hierarchy.also_in:
        diffusion = Diffusion(diffusion.graph.in_standard_order, rho=diffusion.rho)
    return _level_times(diffusion, r)


def _level_times(diffusion: Diffusion, r: float) -> Floats:
    times = np.full(diffusion.hierarchy.depth, diffusion.scale_times[0])
    times[:] = min(times[0], diffusion.bands[0].end / (2 * r))
    for finer, band in pairwise(diffusion.bands):
        start, end = band.start, band.end
        if end < r * start:
            if diffusion.graph and (clearest := _clearest_time(diffusion, finer.level, band.level, r)):
                times[band.level :] = clearest
                continue
            start, end = 1 / np.median(finer.eigenvalues), 1 / np.median(band.eigenvalues)
        times[band.level :] = np.sqrt(start) * np.sqrt(end / r)
    return np.maximum.accumulate(times)


def _clearest_time(diffusion: Diffusion, finer: int, level: int, r: float) -> float | None:
    """The τ that keeps a level's groups most distinct at both τ and rτ, or None if they never stand out.

    The measure is the lead of the mean cosine inside those groups over that between sibling groups.
    """
    taus = np.geomspace(diffusion.scale_times[0], 1 / diffusion.slowest, _TIMES_TRIED)
    means = diffusion.mean_similarity([taus, r * taus])
    leads = (means[..., finer] - means[..., level]).min(axis=0)
    return float(taus[leads.argmax()]) if leads.max() >= _LEAST_LEAD else None


def _assess(diffusion: Diffusion, r: float) -> Suggestion:
    """How well `level_times` does at this diffusion's ρ."""
    times = _level_times(diffusion, r)
    fits = {band.level for band in diffusion.bands if band.holds(times[band.level], r * times[band.level])}
    resolved = tuple(level in fits for level in range(len(times)))
    return Suggestion(diffusion.rho, tuple(times.tolist()), resolved, *_mean_cosines(diffusion, times))


def _mean_cosines(diffusion: Diffusion, times: Floats) -> tuple[float, float] | tuple[None, None]:
    """At the categories' time, the mean cosine of the pairs that share a category, and of the other pairs."""
    h = diffusion.hierarchy
    if h.also_in:
        _, members, sizes = np.unique(diffusion.blocks, return_index=True, return_counts=True)
        pairs = np.outer(sizes, sizes) - np.diag(sizes)
        categories = WordGraph.overlapping(h)
        blocks = categories.blocks[members]
        shares = categories.block_distances[np.ix_(blocks, blocks)] == 1
        if not (pairs[shares].any() and pairs[~shares].any()):
            return None, None
        cosines = diffusion.block_similarity(times[1])
        within, across = (float(np.average(cosines[kind], weights=pairs[kind])) for kind in (shares, ~shares))
        return within, across
    if not 1 < len(h.sizes(1)) < len(h):
        return None, None
    means = diffusion.mean_similarity(times[1])
    pairs = np.diff([np.square(h.sizes(level)).sum() for level in range(1, h.depth + 1)])
    return float(means[0]), float(np.nansum(means[1:] * pairs) / pairs.sum())


def suggest(
    hierarchy: Hierarchy | WordGraph, *, r: float = R, progress: Callable[[int, int], None] | None = None
) -> Suggestion:
    """Find a ρ and diffusion times that suit a hierarchy. The paper's suit only a list like HKLLT.

    It takes the smallest ρ of 2, 3, 5, 10, 20, … 10⁶ at which all levels are resolved and the categories
    are separated. If no ρ does all that, it takes the smallest that does the most.

    The categories of a `WordGraph` may be separated at no ρ. It then takes the smallest ρ at which ``within``
    leads ``across`` by at least half as much as at any ρ. If no ρ gives a lead of 0.05, the graph
    cuts across the categories, and keeps ρ = 10. So does a list without categories. Similarities never get
    a ρ below 10, and on a graph of over 600 blocks, only the powers of ten are tried. A network always
    keeps ρ = 10, at which its weights are those that were given.

    Args:
        hierarchy: The words and their groups, or a `WordGraph`.
        r: The factor by which a long pause stretches τ.
        progress: Called with the number of values of ρ tried so far, and the most that may be tried.

    Returns:
        A `Suggestion`. Its ``resolved`` and ``separated`` say what was achieved.

    Examples:
        >>> from trajlift_core import hkllt
        >>> suggest(hkllt()).rho
        10.0
    """
    r = number("r", r, least=1)
    graph = graph_of(hierarchy)
    if isinstance(graph, WordGraph) and graph.hierarchy.also_in:
        graph = graph.in_standard_order
    h = hierarchy_of(graph)
    has_no_categories = len(h.sizes(1)) in (1, len(h)) and not h.also_in
    if has_no_categories and (isinstance(graph, WordGraph) or h.depth <= 2):
        return _assess(Diffusion(graph, rho=RHO), r)

    grid = _rhos_to_try(graph)
    tried = []
    for rho in grid:
        diffusion = Diffusion(graph, rho=rho)
        tried.append(_assess(diffusion, r))
        if tried[-1].separated and sum(tried[-1].resolved) == len(diffusion.bands):
            break
        if progress:
            progress(len(tried), len(grid))
    if isinstance(graph, WordGraph) and not any(one.separated for one in tried):
        leads = np.array([(one.within or 0) - (one.across or 0) for one in tried])
        is_cut_across = leads.max() < _LEAST_LEAD
        return tried[grid.index(RHO) if is_cut_across else int(np.argmax(leads >= leads.max() / 2))]
    return max(tried, key=lambda one: (sum(one.resolved) + one.separated, -one.rho))


def _rhos_to_try(graph: Hierarchy | WordGraph) -> tuple[float, ...]:
    if not isinstance(graph, WordGraph):
        return RHO_GRID
    if is_network(graph):
        return (RHO,)
    from_ten = RHO_GRID[RHO_GRID.index(RHO) :]
    if len(graph.block_distances) > _LARGE_GRAPH:
        return from_ten[::4]
    return from_ten if graph.source == "similarities" else RHO_GRID


def fitting_range(
    hierarchy: Hierarchy | WordGraph, *, r: float = R, most: float = 100.0
) -> tuple[float, float] | None:
    """The ρ, up to ``most``, at which micro, meso and macro each keep [τ, rτ] in their own level's region.

    >>> from trajlift_core import hkllt
    >>> [round(rho, 1) for rho in fitting_range(hkllt())]
    [8.1, 12.3]
    """
    from scipy.optimize import brentq, minimize_scalar

    graph = graph_of(hierarchy)

    def overshoot(log_rho: float) -> float:
        """The log of the factor by which the worst scale leaves its region. At most 0 if they all fit."""
        diffusion = Diffusion(graph, rho=np.exp(log_rho))
        times = diffusion.scale_times
        pairs = [(band, times[band.level]) for band in diffusion.bands if band.level < len(times)]
        return float(np.log(max((max(band.start / t, r * t / band.end) for band, t in pairs), default=2)))

    top = np.log(most)
    best = minimize_scalar(overshoot, bounds=(0, top), options={"xatol": 1e-3})
    if best.fun > 0:
        return None
    low, high = (
        end if overshoot(end) <= 0 else brentq(overshoot, best.x, end, xtol=1e-5) for end in (0, top)
    )
    return float(np.exp(low)), float(np.exp(high))
