"""One run of the second page's training."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import trajlift_core as tl

from .jobs import Job

SEEDS = 3
_SUBSAMPLE = 1e-3
_TABLES_SHARE = 0.2  # of the progress bar; the rest is the experiment


class Trained(NamedTuple):
    """The results so far. A job only ever replaces them whole, so the page can read them at any moment."""

    tables: Mapping[str, Any] = {}
    maps: Mapping[str, Any] = {}
    curves: Any = None


def train(job: Job, hierarchy: tl.Hierarchy, corpus: Any, settings: Mapping[str, Any]) -> Trained:
    """``settings`` are the state's, with heat's "rho" and "tau"."""
    tv, job.result = tl.vectors, Trained()

    def add(name: str, table: Any) -> None:
        tables, maps, _ = job.result
        job.result = Trained(tables | {name: table}, maps | {name: tv.word_map(table, hierarchy.words)})

    prior = tv.misfile(hierarchy, settings["misfiled"])
    add("one-hot", tv.one_hot(hierarchy.words))
    add("heat", tv.heat_vectors(tl.Diffusion(prior, rho=settings["rho"]), tau=settings["tau"]))
    shared = {"window": settings["context"], "stop": job.advance}
    sampling = {"negatives": settings["negatives"], "subsample": _SUBSAMPLE * settings["subsample"]}
    start = job.result.tables["heat"] if settings["start"] == "heat" else None
    for at, (name, learn, own) in enumerate((("skip-gram", tv.skip_gram, sampling), ("glove", tv.glove, {}))):

        def advance(share: float, at: int = at) -> None:
            job.advance(_TABLES_SHARE * (at + share) / 2)

        add(name, learn(corpus, start=start, progress=advance, **shared, **own))
    heat = {name: settings[name] for name in ("misfiled", "rho", "tau")}
    for curves in tv.recovery_curves(corpus, hierarchy, seeds=SEEDS, **heat, **shared, **sampling):
        job.result = job.result._replace(curves=curves)
        job.advance(_TABLES_SHARE + (1 - _TABLES_SHARE) * curves.done)
    return job.result
