"""Recalled sequences, held by column."""

import operator
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from ._checks import Floats, Ints
from .hierarchy import Hierarchy
from .messages import InputError

if TYPE_CHECKING:
    from .files.report import Report


@dataclass(frozen=True, eq=False)
class Recall:
    """One sequence, without its off-list words.

    Attributes:
        id: Its value in each id column.
        words: In the hierarchy's spelling.
        pauses: Seconds from each word to the next source row, on the list or not. NaN if unknown.
        rows: Each word's row number in the source.
    """

    id: tuple[str, ...]
    words: tuple[str, ...]
    pauses: Floats
    rows: tuple[int, ...]

    def __len__(self) -> int:
        return len(self.words)


@dataclass(frozen=True, eq=False, repr=False)
class Recalls:
    """The sequences of a file in order of first appearance, as `read_recalls` gives them.

    Indexing and iteration give `Recall`. A sequence with no word on the list is there too, empty.

    Attributes:
        report: What became of every row of the file. A subset keeps the whole file's report.
    """

    hierarchy: Hierarchy
    id_columns: tuple[str, ...]
    report: "Report"
    # An entry is a source row of some sequence, on the list or not. Sequence k has entries _bounds[k:k + 2].
    _entries: Ints  # positions in the report's table
    _bounds: Ints

    def __len__(self) -> int:
        return len(self._bounds) - 1

    def __iter__(self) -> Iterator[Recall]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, index: int) -> Recall:
        at = range(len(self))[operator.index(index)]
        start, stop = self._bounds[at : at + 2]
        kept = start + np.flatnonzero(self._words[start:stop] >= 0)
        words = tuple(self.hierarchy.words[word] for word in self._words[kept].tolist())
        return Recall(self.ids[at], words, self._pauses[kept], tuple(self._rows[kept].tolist()))

    def __repr__(self) -> str:
        return f"<Recalls: {len(self)} sequences, {len(self._entries)} rows>"

    @cached_property
    def ids(self) -> tuple[tuple[str, ...], ...]:
        """The id of each sequence."""
        parts = [self._id_cells(at) for at in range(len(self.id_columns))]
        return tuple(zip(*parts, strict=True)) if parts else ((),) * len(self)

    @property
    def lengths(self) -> Ints:
        """The number of on-list words in each sequence."""
        return np.bincount(self._sequence[self._words >= 0], minlength=len(self))

    @property
    def known_pauses(self) -> Floats:
        """Every known pause in seconds, also those next to off-list words."""
        return self._pauses[~np.isnan(self._pauses)]

    def subset(self, indices: ArrayLike) -> "Recalls":
        """The sequences at these positions, in this order, or those where a mask is true."""
        wanted = np.asarray(indices)
        chosen = np.arange(len(self))[wanted if wanted.size else []].reshape(-1)
        sizes = np.diff(self._bounds)[chosen]
        bounds = np.concatenate([[0], np.cumsum(sizes)])
        at = np.arange(bounds[-1]) + np.repeat(self._bounds[chosen] - bounds[:-1], sizes)
        return replace(self, _entries=self._entries[at], _bounds=bounds)

    def per_sequence(self, column: str) -> list[str]:
        """Each sequence's value in a source column, such as a label. It may be written just once."""
        table = self.report._table
        name = table.find(column)
        ids = dict(zip(self.id_columns, self.report._ids, strict=True))
        cells = ids.get(name, table.column(name)).take(self._entries)
        filled = np.flatnonzero(~cells.blank())
        found, first = np.unique(self._sequence[filled], return_index=True)
        if len(found) < len(self):
            at = int(np.setdiff1d(np.arange(len(self)), found)[0])
            raise InputError(
                "The column {column} is empty for sequence {sequence}, in rows {first} to {last}.",
                column=repr(name),
                sequence=repr(" / ".join(self.ids[at])),
                first=int(self._rows[self._bounds[at]]),
                last=int(self._rows[self._bounds[at + 1] - 1]),
            )
        first, keys = filled[first], cells.folded()
        if (changed := filled[keys[filled] != keys[first][self._sequence[filled]]]).size:
            at = int(self._sequence[changed[0]])
            one, other = cells.take([first[at], changed[0]]).cells()
            raise InputError(
                "The column {column} changes inside sequence {sequence}: "
                "{one} in row {first}, but {other} in row {last}.",
                column=repr(name),
                sequence=repr(" / ".join(self.ids[at])),
                one=repr(one),
                first=int(self._rows[first[at]]),
                other=repr(other),
                last=int(self._rows[changed[0]]),
            )
        spelled: dict[int, str] = {}  # "MCI" and "mci" are one label
        pairs = zip(keys[first].tolist(), cells.take(first).cells(), strict=True)
        return [spelled.setdefault(key, text) for key, text in pairs]

    def preview(self, index: int | None = None, *, words: int = 6) -> str:
        """How a sequence was read, as "horse, 1.0 s, pig". Off-list words are in brackets.

        By default it is the first sequence with a known pause.
        """
        if not len(self):
            return ""
        index = int(self._sequence[np.argmax(self._pauses > 0)]) if index is None else range(len(self))[index]
        start, stop = self._bounds[index : index + 2]
        parts = []
        for at in range(start, min(stop, start + words)):
            written = self.report._written.take([self._entries[at]]).cells()[0]
            parts.append(
                self.hierarchy.words[self._words[at]] if self._words[at] >= 0 else f"[{written[:40]}]"
            )
            if (pause := float(self._pauses[at])) > 0:
                parts.append(f"{round(pause, 3) or float(f'{pause:.2g}')} s")
        return ", ".join(parts + ["…"] * int(stop > start + words))

    def _id_cells(self, column: int) -> list[str]:
        return self.report._ids[column].take(self._entries[self._bounds[:-1]]).cells()

    @cached_property
    def _sequence(self) -> Ints:
        return np.repeat(np.arange(len(self)), np.diff(self._bounds))

    @cached_property
    def _words(self) -> Ints:
        return self.report._words[self._entries]

    @cached_property
    def _rows(self) -> Ints:
        return self.report._table.rows[self._entries]

    @cached_property
    def _pauses(self) -> Floats:
        found = self.report._pauses[self._entries]
        return np.where(found > 0, found, np.nan)
