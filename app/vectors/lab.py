"""One visitor's corpus, uploaded vectors and training."""

import io
from collections.abc import Hashable, Mapping
from typing import Any, NamedTuple

import trajlift_core as tl
from trajlift_core import vectors as tv
from trajlift_core.files.source import Upload
from trajlift_core.messages import Message

from ..outcome import Outcome
from ..state import State
from ..workbench.transfer import Receiver
from .run import Run

_SETTINGS = ("corpus", "misfiled", "start", "context", "negatives", "subsample")
_MOST_WORDS, _NEIGHBOURS = 1000, 5


class Uploaded(NamedTuple):
    table: tv.WordVectors
    map: Any
    coverage: Any
    notes: list[Message]


class Lab:
    def __init__(self, state: State) -> None:
        self.state, self.text = state, ""
        self.run: Run | None = None
        self.uploaded: Uploaded | None = None
        self.error: Message | None = None
        self.upload_error: Message | None = None
        self.analogy: tuple[str, str, str, bool] | None = None
        self.running, self.source = False, "invented"
        self._file: Upload | None = None
        self._started_for: Hashable = None
        self._runs = self._uploads = 0
        self._receiver = Receiver()

    @property
    def methods(self) -> list[str]:
        return ["one-hot", "heat", "skip-gram", "glove", *["uploaded"] * bool(self.uploaded)]

    @property
    def tables(self) -> dict[str, tv.WordVectors]:
        return (self.run.tables if self.run else {}) | (
            {"uploaded": self.uploaded.table} if self.uploaded else {}
        )

    @property
    def maps(self) -> dict[str, Any]:
        return (self.run.maps if self.run else {}) | (
            {"uploaded": self.uploaded.map} if self.uploaded else {}
        )

    def versions(self) -> dict[str, Hashable]:
        """Train if the settings have changed, and give the values that the figures follow."""
        key = (self.state.subject, self.text, *(getattr(self.state, name) for name in _SETTINGS))
        if key != self._started_for:
            self._started_for = key
            self._start()
        # Read this first: if the run ends just after, the page asks once more and misses nothing.
        self.running = bool(self.run and self.run.running)
        return {
            "tables": (self._runs, self._uploads, len(self.tables)),
            "curves": (self._runs, self.run and self.run.curves and self.run.curves.done),
            "lab_layout": bool(self.uploaded),
        }

    def fragments(self, *, embedded: bool = False) -> dict[str, Hashable]:
        status: dict[str, Hashable] = {
            "lab-status": (self._runs, self.running, self.run and round(self.run.progress, 2))
        }
        words = (
            self._runs,
            self._uploads,
            len(self.tables),
            self.state.word,
            self.state.metric,
            self.analogy,
        )
        return (
            status if embedded else {**status, "lab-words": words, "lab-upload": (self._runs, self._uploads)}
        )

    def stop(self) -> None:
        if self.run:
            self.run.stop()

    def act(self, name: str, form: Mapping[str, Any]) -> Outcome | None:
        if name == "stop":
            self.stop()
        elif name == "train":
            self._started_for = None
        elif name == "text":
            tv.text_corpus(
                form["text"], self.state.subject.hierarchy
            )  # refuse it before it replaces anything
            self.text, self.state.corpus = form["text"], "text"
        elif name == "analogy":
            self.analogy = (form["a"].strip(), form["b"].strip(), form["c"].strip(), "normalize" in form)
        elif name == "vectors":
            self._receive(form)
        elif name == "download":
            if form["value"] not in self.tables:
                raise tl.InputError("Those vectors are not trained yet.")
            tv.write_word2vec(self.tables[form["value"]], stream := io.BytesIO())
            return Outcome(file=(f"trajlift-{form['value']}.vec", stream.getvalue()))
        return None

    def neighbours(self, method: str) -> list[tuple[str, float]]:
        try:
            return list(
                self.tables[method].most_similar(self.state.word, topn=_NEIGHBOURS, metric=self.state.metric)
            )
        except (tl.InputError, KeyError):
            return []

    def solve_analogy(self, method: str) -> list[tuple[str, float]]:
        if not self.analogy:
            return []
        a, b, c, normalize = self.analogy
        try:
            return list(
                self.tables[method]
                .analogy(a, b, c, topn=2, metric=self.state.metric, normalize=normalize)
                .matches
            )
        except (tl.InputError, KeyError):
            return []

    def _start(self) -> None:
        self.stop()
        subject, self._runs, self.run, self.error = self.state.subject, self._runs + 1, None, None
        try:
            if len(subject.hierarchy) > _MOST_WORDS:
                raise tl.InputError("This page takes lists of up to {most:,} words.", most=_MOST_WORDS)
            self.run = Run(subject, self._corpus(), {name: getattr(self.state, name) for name in _SETTINGS})
        except tl.InputError as error:
            self.error = error.message
        if self._file:
            self.uploaded = None
            self._read(self._file)

    def _corpus(self) -> tv.Corpus:
        """The chosen corpus, or the invented one if the visitor has not given that."""
        subject, wanted = self.state.subject, self.state.corpus
        if wanted == "text" and self.text:
            self.source = "text"
            return tv.text_corpus(self.text, subject.hierarchy)
        if wanted == "recalls" and subject.own_recalls is not None:
            self.source = "recalls"
            return tv.Corpus(subject.own_recalls, subject.hierarchy)
        self.source = "invented"
        return tv.invented_corpus(subject.hierarchy)

    def _receive(self, piece: Mapping[str, Any]) -> None:
        if file := self._receiver.add(piece):
            self._read(file)

    def _read(self, file: Upload) -> None:
        words, self._uploads = self.state.subject.hierarchy.words, self._uploads + 1
        counts = dict.fromkeys(words, 0) | (self.run.corpus.counts if self.run else {})
        try:
            table, coverage, notes = tv.read_vectors(
                io.BytesIO(file.data), {word: counts[word] for word in words}
            )
            self.uploaded = Uploaded(table, tv.word_map(table, words), coverage, list(notes))
            self._file, self.upload_error = file, None
        except tl.InputError as error:
            self.upload_error = error.message
