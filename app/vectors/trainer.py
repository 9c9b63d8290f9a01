"""One visitor's corpus, uploaded vectors and training. The learners load when it is first used."""

import contextlib
import io
from collections.abc import Callable, Hashable, Iterator, Mapping
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

import trajlift_core as tl
from trajlift_core.messages import Message

from ..drawing.scene import TrainedVectors
from ..jobs import JOB_QUEUE, Job
from ..state import UPLOAD, Dataset, State
from ..uploads.inbox import File, Inbox
from ..uploads.outcome import Outcome
from .training import SEEDS, Trained, train, untrained

_SETTINGS = ("corpus", "misfiled", "start", "context", "negatives", "subsample")
_FIXED = ("one-hot", "heat")
_MOST_WORDS, _NEIGHBOURS = 1000, 5
_CACHED_LOOKUPS = 2  # the chosen word, and the word in the lookup box


class Uploaded(NamedTuple):
    """
    Attributes:
        table: The vectors of the list's words. The file's other vectors are not kept in memory.
        table_with: Gives that table with one more word, if the file has a vector for it.
    """

    table: Any
    map: Any
    coverage: Any
    notes: list[Message]
    table_with: Callable[[str], Any]


class VectorTrainer:
    """It trains only when told to: `train_for` does so if the settings differ from the last time."""

    def __init__(self, inbox: Inbox | None = None) -> None:
        self.source, self._inbox = "invented", inbox or Inbox()
        self.files: dict[str, File] = {}  # the pasted "text", and the uploaded "vectors"
        self.before: tuple[dict[str, File], str] | None = None  # the files and corpus that Undo brings back
        self.corpus: Any = None
        self.job: Job | None = None
        self.uploaded: Uploaded | None = None
        self.upload_error: Message | None = None
        self.analogy: tuple[str, str, str, bool] | None = None
        self._error: Message | None = None
        self._known, self._stopped_at = Trained(), 0.0  # what there is without the job, and its progress
        self._learners: tuple[str, ...] = ()
        self._about: dict[str, Any] = {}
        self._trained_for: Hashable = None
        self._runs = self._uploads = 0

    @property
    def status(self) -> str:
        if not self.job:
            return "stopped"
        return "waiting" if self.job.waiting else "running" if self.job.running else "finished"

    @property
    def busy(self) -> bool:
        return bool(self.job and self.job.running)

    @property
    def progress(self) -> float:
        return self._stopped_at if not self.job else self.job.progress if self.busy else 1

    @property
    def error(self) -> Message | None:
        return self.job.error if self.job else self._error

    def train_for(self, state: State) -> None:
        dataset, settings = state.dataset, {name: getattr(state, name) for name in _SETTINGS}
        wanted, learners = (dataset, self.files.get("text"), *settings.values()), tuple(state.learners)
        if (wanted, learners) == (self._trained_for, self._learners):
            return
        self.stop()
        fresh = wanted != self._trained_for or not self._about  # other learners alone cost no finished work
        self._trained_for, self._learners, self._runs = wanted, learners, self._runs + 1
        self._stopped_at, self._error = 0.0, None
        heat = {"rho": dataset.suggestion.rho, "tau": dataset.suggestion.scale_times[:2][-1]}
        settings |= {"learners": learners, **heat}
        try:
            if fresh:
                self.corpus, self._about, self._known = None, {}, Trained()
                if len(dataset.hierarchy) > _MOST_WORDS:
                    raise tl.InputError("This page takes lists of up to {most:,} words.", most=_MOST_WORDS)
                self.source, self.corpus = self._corpus(dataset, state.corpus)
                self._known = untrained(dataset, self.corpus, settings)
                self._about = {"corpus": self.source, "size": self.corpus.size, "seeds": SEEDS, **heat}
            given = {"hierarchy": dataset.hierarchy, "corpus": self.corpus, "known": self._known}
            built_in = dataset.key != UPLOAD and not dataset.moves and self.source == "invented"
            shared_as = ("train", dataset.key, *settings.values()) if built_in else None
            self.job = JOB_QUEUE.submit("training", partial(train, settings=settings, **given), shared_as)
        except tl.InputError as error:
            self._error = error.message
        if self.analogy and not {*self.analogy[:3]} <= {*dataset.hierarchy.words}:
            self.analogy = None
        if fresh:
            self._read_again(dataset.hierarchy)

    def stop(self) -> None:
        if job := self.job:
            self._known, self._stopped_at, self.job = job.result or self._known, self.progress, None
            job.release()

    def results(self) -> TrainedVectors:
        tables, maps, curves = (self.job and self.job.result) or self._known
        if own := self.uploaded:
            tables, maps = {**tables, "uploaded": own.table}, {**maps, "uploaded": own.map}
        methods = (*_FIXED, *self._learners, *["uploaded"] * bool(own))
        # Not ``curves.done``, which is 1 both before any learner has run and after the last has.
        scored = sum(np.isfinite(scores).sum() for scores in curves.scores.values()) if curves else 0
        versions = {
            "methods": methods,
            "tables": (self._runs, self._uploads, len(tables), len(maps)),
            "curves": (self._runs, int(scored)),
        }
        return TrainedVectors(versions, methods, tables, maps, curves, self._about)

    def act(self, name: str, form: Mapping[str, Any], state: State) -> Outcome | None:
        if name == "stop" and self.busy:
            self.stop()
        elif name == "train":
            self._trained_for = None
        elif name == "text":
            file = self._inbox.claim(form["upload"])
            tl.vectors.text_corpus(file.text, state.hierarchy)  # refuse it before it replaces anything
            self._keep("text", file, state)
            state.corpus = "text"
        elif name == "undo" and self.before:
            (self.files, state.corpus), self.before = self.before, None
            self._read_again(state.hierarchy)
        elif name == "analogy":
            self.analogy = (form["a"].strip(), form["b"].strip(), form["c"].strip(), "normalize" in form)
        elif name == "vectors":
            with self._showing_errors():
                self._read(file := self._inbox.claim(form["upload"]), state.hierarchy)
                self._keep("vectors", file, state)
        elif name == "download":
            if (table := self.results().tables.get(form["value"])) is None:
                raise tl.InputError("Those vectors are not trained yet.")
            tl.vectors.write_word2vec(table, stream := io.BytesIO())
            # The format has no place for a note, so the name says it.
            invented = self.source == "invented" and form["value"] not in (*_FIXED, "uploaded")
            return Outcome(file=(f"trajlift-{form['value']}{'-invented' * invented}.vec", stream.getvalue()))
        return None

    def recipe(self) -> dict[str, Any]:
        return {
            "files": {slot: {"upload": file.id} for slot, file in self.files.items()},
            "analogy": self.analogy,
        }

    def restore(self, recipe: Mapping[str, Any], claim: Callable[[str], File]) -> None:
        self.files = {slot: claim(file["upload"]) for slot, file in recipe["files"].items()}
        self.analogy, self._trained_for = recipe["analogy"] and tuple(recipe["analogy"]), None

    def close(self) -> None:
        self.stop()
        self.files, self.before, self._trained_for = {}, None, None
        self.uploaded = None  # it holds the vector file, which counts against the server's budget

    def neighbours(self, method: str, word: str, metric: str) -> list[tuple[str, float]]:
        if (table := self._table_for(method, word)) is None:
            return []
        try:
            return list(table.most_similar(word, topn=_NEIGHBOURS, metric=metric))
        except (tl.InputError, KeyError):
            return []

    def lacks(self, method: str, word: str) -> bool:
        """Whether a method is ready, and has no vector for a word."""
        return (table := self._table_for(method, word)) is not None and word not in table

    def spelled_from(self, word: str) -> list[str]:
        """The n-grams that make the vector of a word that the subword learner never saw."""
        table = self.results().tables.get("subwords")
        return table.made_of(word) if table else []

    def solve_analogy(self, method: str, metric: str) -> list[tuple[str, float]]:
        if not self.analogy:
            return []
        *words, normalize = self.analogy
        try:
            table = self.results().tables[method]
            return list(table.analogy(*words, topn=2, metric=metric, normalize=normalize).matches)
        except (tl.InputError, KeyError):
            return []

    def _table_for(self, method: str, word: str) -> Any:
        """The table in which to look a word up, or None if the method is not ready."""
        own = self.uploaded
        if method == "uploaded" and own and word not in own.table and word not in own.coverage.missing:
            return own.table_with(word)
        return self.results().tables.get(method)

    def _corpus(self, dataset: Dataset, wanted: str) -> tuple[str, Any]:
        """The chosen corpus, or the invented one if the visitor has not given that."""
        if wanted == "text" and "text" in self.files:
            return wanted, tl.vectors.text_corpus(self.files["text"].text, dataset.hierarchy)
        if wanted == "recalls" and dataset.own_recalls is not None:
            return wanted, tl.vectors.Corpus(dataset.own_recalls, dataset.hierarchy)
        return "invented", tl.vectors.invented_corpus(dataset.hierarchy)

    def _keep(self, slot: str, file: File, state: State) -> None:
        self.before, self.files = (self.files, state.corpus), self.files | {slot: file}
        self._uploads += 1

    @contextlib.contextmanager
    def _showing_errors(self) -> Iterator[None]:
        self._uploads, self.upload_error = self._uploads + 1, None
        try:
            yield
        except tl.InputError as error:
            self.upload_error = error.message

    def _read_again(self, hierarchy: tl.Hierarchy) -> None:
        with self._showing_errors():
            self.uploaded = None
            if "vectors" in self.files:
                self._read(self.files["vectors"], hierarchy)

    def _read(self, file: File, hierarchy: tl.Hierarchy) -> None:
        counts = {word: self.corpus.counts.get(word, 0) if self.corpus else 0 for word in hierarchy.words}
        table, coverage, notes = tl.vectors.read_vectors(io.BytesIO(file.data), counts)
        word_map = tl.vectors.word_map(table, hierarchy.words)
        table_with = lru_cache(_CACHED_LOOKUPS)(partial(_table_with, table, file))
        self.uploaded = Uploaded(table, word_map, coverage, list(notes), table_with)


def _table_with(table: Any, file: File, word: str) -> Any:
    """The table and one more word's vector from the file. If the file has none, the table as it is."""
    try:
        found = tl.vectors.read_vectors(io.BytesIO(file.data), [word]).table
    except tl.InputError:
        return table
    return tl.vectors.WordVectors([*table, word], np.vstack([table.vectors, found.vectors]))
