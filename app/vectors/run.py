"""One run of training, in the background."""

import logging
import threading
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import trajlift_core as tl
from trajlift_core import vectors as tv
from trajlift_core.messages import Message

from ..subject import Subject

SEEDS = 3
_SUBSAMPLE = 1e-3
_TABLES_SHARE = 0.2  # of the progress bar; the rest is the experiment
_WORKERS = ThreadPoolExecutor(2, "trajlift-training")


class Run:
    """The worker only ever replaces whole attributes, so the page can read them at any moment."""

    def __init__(self, subject: Subject, corpus: tv.Corpus, settings: Mapping[str, Any]) -> None:
        self.subject, self.corpus, self.settings = subject, corpus, settings
        self.rho, self.tau = subject.suggestion.rho, subject.suggestion.scale_times[:2][-1]
        self.tables: dict[str, tv.WordVectors] = {}
        self.maps: dict[str, Any] = {}
        self.curves: Any = None
        self.progress = 0.0
        self.error: Message | None = None
        self.stopping = threading.Event()
        self._future = _WORKERS.submit(self._work)

    @property
    def running(self) -> bool:
        return not self._future.done()

    def stop(self) -> None:
        self.stopping.set()
        self._future.cancel()

    def _work(self) -> None:
        try:
            self._train()
        except (tl.InputError, tl.UnknownWordError) as error:
            self.error = error.message
        except Exception:
            logging.getLogger(__name__).exception("Training failed")
            self.error = Message("Training failed. The server's log has the cause.")

    def _train(self) -> None:
        h, settings, stop = self.subject.hierarchy, self.settings, self.stopping.is_set
        prior = tv.misfile(h, settings["misfiled"])
        self._add("one-hot", tv.one_hot(h.words))
        self._add("heat", tv.heat_vectors(tl.Diffusion(prior, rho=self.rho), tau=self.tau))
        window = {"window": int(settings["context"])}
        sampling = {"negatives": int(settings["negatives"]), "subsample": _SUBSAMPLE * settings["subsample"]}
        start = self.tables["heat"] if settings["start"] == "heat" else None
        learners: Any = (("skip-gram", tv.skip_gram, window | sampling), ("glove", tv.glove, window))
        for at, (name, learn, options) in enumerate(learners):

            def advance(share: float, at: int = at) -> None:
                self.progress = _TABLES_SHARE * (at + share) / 2

            table = learn(self.corpus, start=start, progress=advance, stop=stop, **options)
            if stop():
                return
            self._add(name, table)
        options = {"misfiled": settings["misfiled"], "rho": self.rho, "tau": self.tau, **window, **sampling}
        for curves in tv.recovery_curves(self.corpus, h, seeds=SEEDS, stop=stop, **options):
            self.curves = curves
            self.progress = _TABLES_SHARE + (1 - _TABLES_SHARE) * curves.done

    def _add(self, name: str, table: tv.WordVectors) -> None:
        self.maps = self.maps | {name: tv.word_map(table, self.subject.hierarchy.words)}
        self.tables = self.tables | {name: table}
