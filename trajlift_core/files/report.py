"""What became of every row of a recall file."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..findings import FINDINGS, Flags
from ..hierarchy import Hierarchy
from ..messages import InputError, Message
from ..recalls import Recalls
from ..words import close_matches
from .atomic import Target
from .cells import Progress, line, write_csv
from .table import Column, Table

_CHUNK = 20_000
_LEFT_OUT = ("filtered", "no_id", "no_word", "off_list")


@dataclass(frozen=True, eq=False, repr=False)
class Report:
    """The fate of every source row.

    Attributes:
        choice: The columns that were read, as a sentence.
        warnings: What deserves a look before the results are trusted.
    """

    choice: Message
    warnings: tuple[Message, ...]
    _table: Table
    _hierarchy: Hierarchy
    _ids: dict[str, Column]
    _written: Column
    _words: Ints  # per table row, as are the next two; -1 off the list
    _pauses: Floats  # signed, as they were found
    _findings: Flags

    def __repr__(self) -> str:
        return f"<Report on {self._table.name!r}: {self.counts}>"

    @property
    def counts(self) -> dict[str, int]:
        """The number of rows that are ``used``, and the number with each finding."""
        found = {name: int(np.count_nonzero(self._findings & flag)) for name, flag in FINDINGS.items()}
        return {"used": len(self._table) - sum(found[name] for name in _LEFT_OUT), **found}

    def rows(self, finding: str) -> list[int]:
        """The row numbers with a finding, such as "off_list" or "negative_pause"."""
        if finding not in FINDINGS:
            raise InputError(
                "There is no finding {finding}. Choose from {known}.",
                finding=repr(finding),
                known=", ".join(FINDINGS),
            )
        return self._table.rows[self._findings & FINDINGS[finding] > 0].tolist()

    def off_list(self) -> dict[str, list[int]]:
        """The row numbers of each off-list word, the most frequent first."""
        at = np.flatnonzero(self._findings & FINDINGS["off_list"])
        keys, words = self._written.folded()[at].tolist(), self._written.take(at).cells()
        found: dict[int, tuple[str, list[int]]] = {}
        for key, word, row in zip(keys, words, self._table.rows[at].tolist(), strict=True):
            found.setdefault(key, (word, []))[1].append(row)
        return dict(sorted(found.values(), key=lambda item: -len(item[1])))

    def close_matches(self, word: str) -> list[str]:
        """The words of the list that are spelled most like this one. Each call searches the whole list."""
        return close_matches(word, self._hierarchy.words, cutoff=0.7)

    def per_sequence(self, recalls: Recalls, column: str) -> list[str]:
        """What `Recalls.per_sequence` gives, for these recalls or a subset of them."""
        name, sequence, rows = self._table.find(column), recalls.entries.sequence, recalls.entries.rows
        cells = self._ids.get(name, self._table.column(name)).take(np.searchsorted(self._table.rows, rows))
        filled = np.flatnonzero(~cells.blank())
        found, first = np.unique(sequence[filled], return_index=True)
        if len(found) < len(recalls):
            at = int(np.setdiff1d(np.arange(len(recalls)), found)[0])
            raise InputError(
                "The column {column} is empty for sequence {sequence}, in rows {first} to {last}.",
                column=repr(name),
                sequence=repr(" / ".join(recalls.ids[at])),
                first=int(rows[sequence == at][0]),
                last=int(rows[sequence == at][-1]),
            )
        first, keys = filled[first], cells.folded()
        if (changed := filled[keys[filled] != keys[first][sequence[filled]]]).size:
            at = int(sequence[changed[0]])
            one, other = cells.take([first[at], changed[0]]).cells()
            raise InputError(
                "The column {column} changes inside sequence {sequence}: "
                "{one} in row {first}, but {other} in row {last}.",
                column=repr(name),
                sequence=repr(" / ".join(recalls.ids[at])),
                one=repr(one),
                first=int(rows[first[at]]),
                other=repr(other),
                last=int(rows[changed[0]]),
            )
        spelled: dict[int, str] = {}  # "MCI" and "mci" are one label
        pairs = zip(keys[first].tolist(), cells.take(first).cells(), strict=True)
        return [spelled.setdefault(key, text) for key, text in pairs]

    def write_csv(self, target: Target, *, matches: bool = False, progress: Progress = None) -> None:
        """Write a line for every source row, with close matches for off-list words if ``matches``."""
        write_csv(target, self._lines(matches, progress))

    def _lines(self, matches: bool, progress: Progress) -> Iterator[list[str]]:
        table, spellings = self._table, (*self._hierarchy.words, "")
        yield ["row,status,id,written,word,pause_after_s,findings,close_matches"]
        others = dict.fromkeys(table.comments, "comment")
        others[int(table.numbers[0])] = "header"
        described = {flags: _describe(flags) for flags in np.unique(self._findings).tolist()}
        close: dict[str, str] = {}
        previous = 0

        def between(stop: int) -> list[str]:
            return [f"{row},{others.get(row, 'empty')},,,,,," for row in range(previous + 1, stop)]

        for start in range(0, len(table), _CHUNK):
            part, lines = slice(start, start + _CHUNK), []
            numbers = (array[part].tolist() for array in (table.rows, self._findings, self._words))
            texts = (column.take(part).cells() for column in (self._written, *self._ids.values()))
            for pause, row, flags, word, written, *ids in zip(
                self._pauses[part].round(9).tolist(), *numbers, *texts, strict=True
            ):
                status, findings = described[flags]
                if matches and status == "off_list" and written not in close:
                    close[written] = " | ".join(self.close_matches(written))
                    if progress:
                        progress(start, len(table))
                near = close.get(written) if status == "off_list" else None
                lines += between(row)
                lines.append(
                    line((row, status, " / ".join(ids), written, spellings[word], pause, findings, near))
                )
                previous = row
            yield lines
            if progress:
                progress(min(part.stop, len(table)), len(table))
        yield between(max(others) + 1)


def _describe(flags: int) -> tuple[str, str]:
    names = [name for name, flag in FINDINGS.items() if flags & flag]
    status = next((name for name in names if name in _LEFT_OUT), "used")
    return status, " ".join(name for name in names if name != status)
