"""How well vectors recover a hierarchy's categories, and how that changes with the size of the corpus."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from ..common.arrays import Floats, Ints
from ..common.checks import whole
from ..common.messages import InputError
from ..diffusion import Diffusion
from ..graph import WordGraph, graph_of
from ..hierarchy import Hierarchy, add_word
from ..suggestion import level_times, suggest
from ._limits import generator, table_fits
from ._training import Stop, project
from .corpus import Corpus, share_of
from .fixed import heat_vectors, one_hot
from .least_squares import glove
from .negative_sampling import cbow, skip_gram, subwords
from .table import WordVectors, rows_or_zeros, unit

LEARNERS: dict[str, Callable[..., WordVectors]] = {
    "skip-gram": skip_gram,
    "cbow": cbow,
    "subwords": subwords,
    "glove": glove,
}
_TIE = 1e-9
_BLOCK = 256


@dataclass(frozen=True, eq=False)
class Curves:
    """Category recovery against corpus size, as far as it is known."""

    sizes: tuple[int, ...]  # in words, ascending
    scores: dict[str, Floats]  # (seeds, sizes) for each method; NaN until it has run
    chance: float
    done: float  # the share of the work, from 0 to 1

    def summary(self, method: str) -> tuple[Floats, Floats, Floats]:
        """The mean, least and greatest score at each size, over the seeds that have run."""
        scores = self.scores[method]
        runs = np.isfinite(scores).sum(axis=0)
        mean = np.nansum(scores, axis=0) / np.where(runs > 0, runs, np.nan)
        return mean, np.fmin.reduce(scores), np.fmax.reduce(scores)


def learn(name: str, corpus: Corpus, *, negatives: int, subsample: float, **settings: Any) -> WordVectors:
    """Train one of the `LEARNERS`. GloVe samples nothing, so it does without those two settings."""
    sampling = {} if name == "glove" else {"negatives": negatives, "subsample": subsample}
    return LEARNERS[name](corpus, **sampling, **settings)


def category_recovery(table: WordVectors, hierarchy: Hierarchy) -> float:
    """Score how well vectors recover the categories of a hierarchy.

    Tied neighbours share the credit. A word without a vector has cosine 0 with every word, so it scores
    chance, as one-hot words do. A word that is alone in its category is not scored.

    Args:
        table: The vectors to score.
        hierarchy: The true categories. There must be at least two, and one must have two words.

    Returns:
        The share of the hierarchy's words whose nearest neighbour among them, by cosine, is in the
        same category.

    Examples:
        >>> from trajlift_core import hkllt
        >>> round(category_recovery(one_hot(hkllt().words), hkllt()), 9)
        0.2
    """
    group, scored = hierarchy.group_ids(1), _scored(hierarchy)
    table_fits(len(hierarchy), table.vector_size)
    rows = unit(rows_or_zeros(table, hierarchy.words))
    total = 0.0
    for block in np.split(scored, range(_BLOCK, len(scored), _BLOCK)):
        cosines = rows[block] @ rows.T
        cosines[np.arange(len(block)), block] = -np.inf
        nearest = cosines >= cosines.max(axis=1, keepdims=True) - _TIE
        total += ((nearest & (group[block, None] == group)).sum(axis=1) / nearest.sum(axis=1)).sum()
    return float(total / len(scored))


def misfile(hierarchy: Hierarchy, share: float, *, seed: int = 0) -> Hierarchy:
    """Put some words into wrong categories, to see what a faulty hierarchy costs.

    Args:
        hierarchy: The true hierarchy.
        share: The share of the words to move, from 0 to 1. Each goes to a random other category.
        seed: The seed of the random numbers. With one seed, a larger share makes the same mistakes and more.

    Returns:
        A hierarchy of the same words. A category that is left empty is dropped.
    """
    count = int(share_of("share", share) * len(hierarchy) + 0.5)
    if not count:
        return hierarchy
    rng = generator(seed, "misfile")
    paths, group = hierarchy.groups(1), hierarchy.group_ids(1)
    if len(paths) < 2:
        raise InputError("Words cannot be misfiled in a hierarchy with one category.")
    moved = rng.permutation(len(group)) < count
    group = (group + moved * rng.integers(1, len(paths), len(group))) % len(paths)
    tree: dict[str, Any] = {}
    for at in np.argsort(group, kind="stable"):
        add_word(tree, paths[group[at]], hierarchy.words[at])
    return Hierarchy(tree)


def recovery_curves(
    corpus: Corpus,
    hierarchy: Hierarchy,
    *,
    misfiled: float = 0.0,
    sizes: Iterable[int] | None = None,
    seeds: int = 3,
    rho: float | None = None,
    tau: float | None = None,
    dimensions: int = 32,
    window: int = 2,
    negatives: int = 5,
    subsample: float = 0.0,
    stop: Stop | None = None,
    learners: Iterable[str] = ("skip-gram", "glove"),
    graph: WordGraph | Hierarchy | None = None,
) -> Iterator[Curves]:
    """Score one-hot, heat and learned vectors with `category_recovery`, on growing samples of a corpus.

    Each learner is trained twice: from random vectors, and "seeded", from heat vectors.

    Args:
        corpus: The sequences to sample from.
        hierarchy: The true categories, which all scores use.
        misfiled: The share of words that are in wrong categories in the hierarchy that heat is given.
        sizes: Sample sizes in words. By default six, evenly spaced in log, up to the whole corpus.
        seeds: The number of repeats. Each draws its own mistakes, samples and starts.
        rho: ρ of the heat vectors. By default the suggested ρ.
        tau: τ of the heat vectors. By default that of `level_times` for the categories.
        dimensions, window, negatives, subsample: As for `skip_gram`. GloVe uses only the first two.
        stop: Called before each minibatch. If it gives true, that run is dropped and the iterator ends.
        learners: Any of "skip-gram", "cbow", "subwords" and "glove".
        graph: The graph that heat is given, if not all the hierarchy's categories. Misfiling changes only
            first categories, and so does nothing to a graph of similarities.

    Yields:
        All scores so far, before the first training run and after each. The result has ``sizes``,
        ``chance``, the share of the work that is ``done``, and ``scores``. That is an array (seeds, sizes)
        for each method, such as "heat" or "glove seeded", with NaN for the runs still to come.
    """
    names = list(dict.fromkeys([learners] if isinstance(learners, str) else learners))
    if unknown := [name for name in names if name not in LEARNERS]:
        known = ", ".join(LEARNERS)
        raise InputError(
            "There is no learner {name}. Choose from {known}.", name=repr(unknown[0]), known=known
        )
    trained = [method for name in names for method in (name, f"{name} seeded")]
    chance = float(np.mean(hierarchy.sizes(1)[hierarchy.group_ids(1)[_scored(hierarchy)]] - 1))
    chance /= len(hierarchy) - 1
    if sizes is None:
        sizes = np.geomspace(min(len(hierarchy), corpus.size / 8 + 1), corpus.size, 6).round().astype(int)
    steps = tuple(sorted({whole("size", size, 1, corpus.size) for size in sizes}))
    shape = whole("seeds", seeds, 1, 100), whole("len(sizes)", len(steps), 1, 100)
    scores = {method: np.full(shape, np.nan) for method in ("one-hot", "heat", *trained)}
    scores["one-hot"][:] = category_recovery(one_hot(hierarchy.words), hierarchy)
    graph = graph_of(graph or hierarchy)
    rho = suggest(graph).rho if rho is None else rho
    tau = level_times(Diffusion(graph, rho=rho))[1] if tau is None else tau
    priors = []
    for seed in range(seeds):
        if stop and stop():
            return
        given = misfile(hierarchy, misfiled, seed=seed)
        heat = heat_vectors(
            Diffusion(
                graph.regrouped(given) if isinstance(graph, WordGraph) else given.first_categories(), rho=rho
            ),
            tau=tau,
        )
        scores["heat"][seed] = category_recovery(heat, hierarchy)
        priors.append(project(heat, dimensions, seed))

    def so_far(done: float) -> Curves:
        return Curves(steps, {method: scores[method].copy() for method in scores}, chance, done)

    yield so_far(0.0 if trained else 1.0)
    settings: dict[str, Any] = {"dimensions": dimensions, "window": window, "negatives": negatives}
    work = 0
    for (column, size), seed in product(enumerate(steps), range(seeds)):
        sample = corpus.sample(size, seed=seed)
        for method in trained:
            name, _, seeded = method.partition(" ")
            start = priors[seed] if seeded else None
            table = learn(name, sample, start=start, subsample=subsample, seed=seed, stop=stop, **settings)
            if stop and stop():
                return
            scores[method][seed, column] = category_recovery(table, hierarchy)
            work += size
            yield so_far(work / (sum(steps) * seeds * len(trained)))


def _scored(hierarchy: Hierarchy) -> Ints:
    """The positions of the words that can be scored: those that are not alone in their category."""
    sizes = hierarchy.sizes(1)
    if len(sizes) < 2 or sizes.max() < 2:
        raise InputError("Recovery needs at least two categories, and one that has two words.")
    return np.flatnonzero(sizes[hierarchy.group_ids(1)] > 1)
