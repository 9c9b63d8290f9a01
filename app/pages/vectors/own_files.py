"""A visitor's files for the page "Seeded or learned?": a text, and a file of word vectors."""

import io
from collections.abc import Mapping
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

import trajlift_core as tl
from trajlift_core.common.messages import Message

from ...state import State
from ...uploads.inbox import File
from .trainer import VectorTrainer
from .training import Trained

_CACHED_LOOKUPS = 2  # the chosen word, and the word in the lookup box


class UploadedVectors:
    """The vectors that a file has for the words of the list. Its other vectors are read only when needed."""

    def __init__(self, file: File, word_counts: Mapping[str, int]) -> None:
        self.table, self.coverage, self.notes = tl.vectors.read_vectors(io.BytesIO(file.data), word_counts)
        self._table_with = lru_cache(_CACHED_LOOKUPS)(partial(_table_with, self.table, file))

    def table_for(self, word: str) -> Any:
        """The table, with the word's vector added if the word is off the list but in the file."""
        if word in self.table or word in self.coverage.missing:
            return self.table
        return self._table_with(word)


class _UndoStep(NamedTuple):
    """The files, and the state's choice of corpus, before the latest upload."""

    files: dict[str, File]
    corpus: str


class VectorFiles:
    """Holds the text and the vector file, with one step of Undo, and gives the trainer the vectors.

    Attributes:
        in_use: The files, under the names "text" and "vectors". Either may be absent.
        error: Why the latest file was refused.
        version: It changes whenever anything here does.
    """

    def __init__(self, trainer: VectorTrainer) -> None:
        self.in_use: dict[str, File] = {}
        self.undo_step: _UndoStep | None = None
        self.uploaded: UploadedVectors | None = None
        self.error: Message | None = None
        self.version = 0
        self._trainer = trainer

    def use_text(self, file: File, state: State) -> None:
        tl.vectors.text_corpus(file.text, state.hierarchy)  # refuse bad text before it replaces anything
        self._replace("text", file, state)
        state.corpus = "text"
        self.set_error(None)

    def use_vectors(self, file: File, state: State) -> None:
        self._read(file, state.hierarchy)
        self._replace("vectors", file, state)
        self.set_error(None)

    def set_error(self, error: Message | None) -> None:
        self.error = error
        self.version += 1

    def undo(self, state: State) -> None:
        if step := self.undo_step:
            self.in_use = step.files
            state.corpus = step.corpus
            self.undo_step = None
            self.read_again(state.hierarchy)

    def read_again(self, hierarchy: tl.Hierarchy) -> None:
        """Read the vector file for another list of words or another corpus."""
        self.uploaded = None
        self._trainer.show_uploaded(Trained())
        self.set_error(None)
        if "vectors" in self.in_use:
            try:
                self._read(self.in_use["vectors"], hierarchy)
            except tl.InputError as error:
                self.set_error(error.message)

    def table_for(self, word: str) -> Any:
        return self.uploaded.table_for(word) if self.uploaded else None

    def close(self) -> None:
        """Drop every reference to a file, because files count against the server's budget."""
        self.in_use = {}
        self.undo_step = None
        self.uploaded = None

    def _replace(self, name: str, file: File, state: State) -> None:
        self.undo_step = _UndoStep(self.in_use, state.corpus)
        self.in_use = self.in_use | {name: file}
        self.version += 1

    def _read(self, file: File, hierarchy: tl.Hierarchy) -> None:
        counts = self._trainer.corpus.counts if self._trainer.corpus else {}
        uploaded = UploadedVectors(file, {word: counts.get(word, 0) for word in hierarchy.words})
        self._trainer.show_uploaded(Trained().with_table("uploaded", uploaded.table, hierarchy))
        self.uploaded = uploaded


def _table_with(table: Any, file: File, word: str) -> Any:
    """The table and one more word's vector from the file. If the file has none, the table as it is."""
    try:
        found = tl.vectors.read_vectors(io.BytesIO(file.data), [word]).table
    except tl.InputError:
        return table
    return tl.vectors.WordVectors([*table, word], np.vstack([table.vectors, found.vectors]))
