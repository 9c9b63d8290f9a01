"""One run of training: each learner's table of vectors, and then the curves of the figure "recovery"."""

import contextlib
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

import trajlift_core as tl

from ...state import Dataset
from ...state.slow_work import Advance

UNTRAINED_METHODS = ("one-hot", "heat")
SEEDS = 3
_SUBSAMPLE = 1e-3
_TABLES_SHARE = 0.2  # of the progress bar; the rest is the experiment
_CACHED_HEAT_TABLES = 6
_QUICK_MAP = 400  # words. A longer list's maps take seconds, and so are left to the job.


class Trained(NamedTuple):
    """The results so far. A job only ever replaces them whole, so the page can read them at any moment."""

    tables: Mapping[str, Any] = {}
    maps: Mapping[str, Any] = {}
    curves: Any = None

    def with_table(self, name: str, table: Any, hierarchy: tl.Hierarchy, *, mapped: bool = True) -> "Trained":
        drawn = {name: tl.vectors.word_map(table, hierarchy.words)} if mapped else {}
        return self._replace(tables={**self.tables, name: table}, maps={**self.maps, **drawn})

    def has_curves(self, learner: str) -> bool:
        last = self.curves and self.curves.scores.get(f"{learner} seeded")
        return last is not None and bool(np.isfinite(last).all())


def untrained(dataset: Dataset, corpus: Any, settings: Mapping[str, Any]) -> Trained:
    """The one-hot and heat vectors with their scores, which need no job. ``settings`` are as for `train`."""
    hierarchy, graph = dataset.hierarchy, dataset.graph
    mapped = len(hierarchy) <= _QUICK_MAP

    def one_hot() -> Trained:
        return Trained().with_table("one-hot", tl.vectors.one_hot(hierarchy.words), hierarchy, mapped=mapped)

    def one_hot_and_heat() -> Trained:
        given = tl.vectors.misfile(hierarchy, settings["misfiled"])
        diffusion = tl.Diffusion(
            graph.regrouped(given) if graph else given.first_categories(), rho=settings["rho"]
        )
        heat = tl.vectors.heat_vectors(diffusion, tau=settings["tau"])
        return dataset.cached("one-hot vectors", None, one_hot).with_table(
            "heat", heat, hierarchy, mapped=mapped
        )

    fixed = dataset.cached("heat vectors", settings["misfiled"], one_hot_and_heat, size=_CACHED_HEAT_TABLES)
    with contextlib.suppress(tl.InputError):  # a list that cannot be scored: the job says so
        fixed = fixed._replace(curves=next(_curves(corpus, dataset, settings, learners=())))
    return fixed


def _curves(corpus: Any, dataset: Dataset, settings: Mapping[str, Any], **more: Any) -> Any:
    heat = {name: settings[name] for name in ("misfiled", "rho", "tau")}
    return tl.vectors.recovery_curves(
        corpus, dataset.hierarchy, graph=dataset.graph_or_tree, seeds=SEEDS, **heat, **more
    )


def train(
    advance: Advance, dataset: Dataset, corpus: Any, settings: Mapping[str, Any], known: Trained
) -> Trained:
    """Add what ``known`` lacks. ``settings`` are the state's, with heat's "rho" and "tau".

    The result leaves out the tables of ``known``. They are large, and the visitor has them already.
    """
    from trajlift_core.vectors.recovery import learn

    hierarchy = dataset.hierarchy
    maps = dict(known.maps)
    for name in known.tables.keys() - maps.keys():
        advance()
        maps[name] = tl.vectors.word_map(known.tables[name], hierarchy.words)
    result = Trained({}, maps, known.curves)
    advance(so_far=result)
    options = {"window": settings["context"], "stop": advance, "negatives": settings["negatives"]}
    options["subsample"] = _SUBSAMPLE if settings["subsample"] else 0.0
    start = known.tables["heat"] if settings["start"] == "heat" else None
    wanted = [name for name in settings["learners"] if name not in known.tables]
    for at, name in enumerate(wanted):

        def advance_in_table(share: float, at: int = at) -> None:
            advance(_TABLES_SHARE * (at + share) / len(wanted))

        table = learn(name, corpus, start=start, progress=advance_in_table, **options)
        result = result.with_table(name, table, hierarchy)
        advance(so_far=result)
    unscored = [name for name in settings["learners"] if not known.has_curves(name)]
    for curves in _curves(corpus, dataset, settings, learners=unscored, **options):
        result = result._replace(curves=replace(curves, scores=known.curves.scores | curves.scores))
        advance(_TABLES_SHARE + (1 - _TABLES_SHARE) * curves.done, so_far=result)
    return result
