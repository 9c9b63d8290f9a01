"""Trains word vectors for one visitor, or for one state in a notebook."""

from functools import partial
from itertools import islice
from typing import Any, NamedTuple, Protocol

import numpy as np

import trajlift_core as tl
from trajlift_core.common.messages import Message

from ...drawing.scene import TrainedVectors
from ...jobs.queue import JOB_QUEUE, Job
from ...state import UPLOAD, Dataset, State
from .training import SEEDS, UNTRAINED_METHODS, Trained, train, untrained

_SETTINGS = ("corpus", "misfiled", "start", "context", "negatives", "subsample")
_MOST_WORDS = 1000
_SHARED_STARTS = 6
_SENTENCES_SHOWN, _WORDS_SHOWN = 3, 30


class PastedText(Protocol):
    """Anything that holds a visitor's own corpus."""

    @property
    def text(self) -> str: ...


class TablesVersion(NamedTuple):
    """Changes whenever the tables of vectors do. Figures follow it as "tables"."""

    runs: int  # how often training was started
    uploads: int  # how often the uploaded vectors were replaced
    tables: int  # how many tables are ready
    maps: int  # how many of their 2D maps are ready


class VectorTrainer:
    """Keeps the vectors that suit a state's settings, and trains those that are missing in a job.

    Attributes:
        pasted: The visitor's own text, if any. It is used when the state's corpus is "text".
        corpus: What is trained on, or None if it could not be made.
        source: Where that corpus is from: "invented", "recalls" or "text".
        job: The latest training, or None if it was stopped or could not start.
    """

    def __init__(self) -> None:
        self.pasted: PastedText | None = None
        self.corpus: Any = None
        self.source = "invented"
        self.job: Job | None = None
        self._inputs: object = None  # all that the results depend on, except for the choice of learners
        self._learners: tuple[str, ...] = ()
        self._about: dict[str, Any] = {}
        self._results_without_job = Trained()
        self._progress_without_job = 0.0
        self._error_without_job: Message | None = None
        self._uploaded = Trained()
        self._runs = 0
        self._uploads = 0

    @property
    def status(self) -> str:
        return self.job.status if self.job else "stopped"

    @property
    def busy(self) -> bool:
        return self.job is not None and self.job.running

    @property
    def progress(self) -> float:
        return self.job.progress if self.job else self._progress_without_job

    @property
    def error(self) -> Message | None:
        return self.job.error if self.job else self._error_without_job

    def first_sentences(self) -> list[list[str]]:
        """The start of the corpus, to show as an example. A long sentence is cut short."""
        return [sentence[:_WORDS_SHOWN] for sentence in islice(self.corpus or (), _SENTENCES_SHOWN)]

    def train_for(self, state: State) -> bool:
        """Start training, unless the settings are those of the last call.

        Returns:
            Whether it started over with a new corpus. If only the learners differ, finished work is kept.
        """
        dataset = state.dataset
        settings = {name: getattr(state, name) for name in _SETTINGS}
        inputs = (dataset, self.pasted, *settings.values())
        learners = tuple(state.learners)
        if inputs == self._inputs and learners == self._learners:
            return False

        self.stop()
        starts_over = inputs != self._inputs or not self._about
        self._inputs = inputs
        self._learners = learners
        self._runs += 1
        self._progress_without_job = 0.0
        self._error_without_job = None
        second_scale = dataset.suggestion.scale_times[:2][-1]  # or the first, if there is only one
        settings |= {"learners": learners, "rho": dataset.suggestion.rho, "tau": second_scale}
        try:
            if starts_over:
                self._start_over(dataset, settings)
            self.job = self._submit(dataset, settings)
        except tl.InputError as error:
            self._error_without_job = error.message
        return starts_over

    def forget_settings(self) -> None:
        """Make the next `train_for` start over, even with the same settings."""
        self._inputs = None

    def stop(self) -> None:
        """Stop training, and keep the results so far."""
        if job := self.job:
            self._results_without_job = self._latest()
            self._progress_without_job = job.progress
            self.job = None
            job.release()

    def show_uploaded(self, uploaded: Trained) -> None:
        """Put vectors that were made elsewhere beside the trained ones, in place of any earlier such."""
        self._uploaded = uploaded
        self._uploads += 1

    def results(self) -> TrainedVectors:
        status = self.status  # read first, so that "finished" never comes with earlier results
        trained = self._latest()
        tables = {**trained.tables, **self._uploaded.tables}
        maps = {**trained.maps, **self._uploaded.maps}
        methods = (*UNTRAINED_METHODS, *self._learners, *self._uploaded.tables)
        # Count the scores, because ``curves.done`` is 1 both before any learner has run and after the last.
        scores = trained.curves.scores.values() if trained.curves else ()
        scored = sum(int(np.isfinite(curve).sum()) for curve in scores)
        versions = {
            "methods": methods,
            "tables": TablesVersion(self._runs, self._uploads, len(tables), len(maps)),
            "curves": (self._runs, scored),
        }
        return TrainedVectors(versions, methods, tables, maps, trained.curves, self._about, status)

    def _latest(self) -> Trained:
        known, new = self._results_without_job, self.job and self.job.result
        return new._replace(tables={**known.tables, **new.tables}) if new else known

    def _start_over(self, dataset: Dataset, settings: dict[str, Any]) -> None:
        self.corpus = None
        self._about = {}
        self._results_without_job = Trained()
        if len(dataset.hierarchy) > _MOST_WORDS:
            raise tl.InputError("This page takes lists of up to {most:,} words.", most=_MOST_WORDS)
        self.source, self.corpus = _choose_corpus(dataset, self.pasted, settings["corpus"])
        score = partial(untrained, dataset, self.corpus, settings)
        if self.source == "invented":  # a class shares this result, but never a visitor's own text
            self._results_without_job = dataset.cached(
                untrained, settings["misfiled"], score, size=_SHARED_STARTS
            )
        else:
            self._results_without_job = score()
        self._about = {
            "corpus": self.source,
            "size": self.corpus.size,
            "seeds": SEEDS,
            "rho": settings["rho"],
            "tau": settings["tau"],
        }

    def _submit(self, dataset: Dataset, settings: dict[str, Any]) -> Job:
        known = self._results_without_job
        work = partial(train, dataset=dataset, corpus=self.corpus, settings=settings, known=known)
        is_built_in = dataset.key != UPLOAD and dataset is dataset.origin and self.source == "invented"
        shared_as = ("train", dataset.key, *settings.values()) if is_built_in else None
        return JOB_QUEUE.submit("training", work, shared_as, keep=shared_as is not None)


def _choose_corpus(dataset: Dataset, pasted: PastedText | None, wanted: str) -> tuple[str, Any]:
    """The wanted corpus with its name, or the invented one if the visitor has not supplied the wanted one."""
    if wanted == "text" and pasted:
        return wanted, tl.vectors.text_corpus(pasted.text, dataset.hierarchy)
    if wanted == "recalls" and not dataset.has_invented_recalls:
        return wanted, tl.vectors.Corpus(dataset.recalls, dataset.hierarchy)
    invent = partial(tl.vectors.invented_corpus, dataset.hierarchy)
    return "invented", dataset.cached("invented corpus", None, invent)
