"""What became of every row of a recall file."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..findings import FINDINGS, LEFT_OUT, Flags
from ..hierarchy import Hierarchy
from ..messages import InputError, Message
from ..recalls import Entries, Recalls
from ..words import close_matches
from .atomic import Target
from .cells import Progress, write_frame
from .table import Column, Table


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
    _word: str
    _time: str | None
    _said: Entries  # with signed pauses, as they were found
    _findings: Flags  # per table row

    def __repr__(self) -> str:
        return f"<Report on {self._table.name!r}: {self.counts}>"

    @property
    def counts(self) -> dict[str, int]:
        """The number of rows that are ``used``, and the number with each finding."""
        found = {name: int(np.count_nonzero(self._findings & flag)) for name, flag in FINDINGS.items()}
        return {"used": len(self._table) - sum(found[name] for name in LEFT_OUT), **found}

    def rows(self, finding: str) -> list[int]:
        """The row numbers with a finding, such as "off_list" or "negative_pause"."""
        return self._table.rows[self._having(finding)].tolist()

    def places(self, finding: str) -> str:
        """The first of those rows as text, each with its file if there are several."""
        return self._table.places(self._having(finding))

    def off_list(self) -> dict[str, list[int]]:
        """The row numbers of each off-list word, the most frequent first."""
        written = self._table.column(self._word).take(at := self._having("off_list"))
        found: dict[int, tuple[str, list[int]]] = {}
        for key, word, row in zip(
            written.folded(), written.cells(), self._table.rows[at].tolist(), strict=True
        ):
            found.setdefault(key, (word, []))[1].append(row)
        return dict(sorted(found.values(), key=lambda item: -len(item[1])))

    def close_matches(self, word: str) -> list[str]:
        """The words of the list that are spelled most like this one. Each call searches the whole list."""
        return close_matches(word, self._hierarchy.words, cutoff=0.7)

    def other_columns(self) -> list[str]:
        """Those that are not the ids, the word or the time."""
        used = (
            self._word,
            self._time,
            *self._ids,
            *(name for name in self._table.bounds if name.startswith("row")),
        )
        return [name for name in self._table.columns if name not in used]

    def per_sequence(self, recalls: Recalls, column: str, *, empty: bool) -> list[str]:
        """What `Recalls.per_sequence` gives, for these recalls or a subset of them."""
        name, sequence, places = self._table.find(column), recalls.entries.sequence, recalls.entries.places
        cells = self._ids.get(name, self._table.column(name)).take(places)
        filled, keys = np.flatnonzero(~cells.blank()), cells.folded()
        first = np.searchsorted(sequence, np.arange(len(recalls)))
        first[sequence[filled[::-1]]] = filled[::-1]
        if not empty and (lacking := np.flatnonzero(cells.blank()[first])).size:
            raise InputError(
                "The column {column} is empty for sequence {sequence}, in rows {first} to {last}.",
                column=repr(name),
                sequence=repr(" / ".join(recalls.ids[lacking[0]])),
                first=self._table.places(places[sequence == lacking[0]][:1]),
                last=self._table.places(places[sequence == lacking[0]][-1:]),
            )
        if (changed := filled[keys[filled] != keys[first][sequence[filled]]]).size:
            at = int(sequence[changed[0]])
            one, other = cells.take([first[at], changed[0]]).cells()
            raise InputError(
                "The column {column} changes inside sequence {sequence}: "
                "{one} in row {first}, but {other} in row {last}.",
                column=repr(name),
                sequence=repr(" / ".join(recalls.ids[at])),
                one=repr(one),
                first=self._table.places(places[[first[at]]]),
                other=repr(other),
                last=self._table.places(places[changed[:1]]),
            )
        spelled: dict[int, str] = {}  # "MCI" and "mci" are one label
        return list(map(spelled.setdefault, keys[first].tolist(), cells.take(first).cells()))

    def write_csv(self, target: Target, *, matches: bool = False, progress: Progress = None) -> None:
        """Write a line for every source row, with close matches for off-list words if ``matches``."""
        import pandas as pd

        table, said, close = self._table, self._said, {}
        flags, kinds = np.unique(self._findings, return_inverse=True)
        status, findings = np.array([*map(_describe, flags.tolist())], object)[kinds].T
        written = pd.Series(table.column(self._word).cells())
        wanted = written[status == "off_list"].unique() if matches else []
        for text in wanted:
            close[text] = " | ".join(self.close_matches(text))
            if progress:
                progress(len(close), len(wanted) + len(table))
        words, pauses = np.full(len(table), "", object), np.full(len(table), np.nan)
        spelled = np.array([*self._hierarchy.words, ""], object)[said.words]
        np.add.at(words, said.places, np.where(np.diff(said.places, prepend=-1), "", " + ") + spelled)
        pauses[said.places] = said.pauses.round(9)
        ids = [*map(" / ".join, zip(*(column.cells() for column in self._ids.values()), strict=True))] or ""
        columns = {"row": table.rows, "status": status, "id": ids, "written": written, "word": words}
        columns |= {"pause_after_s": pauses, "findings": findings, "close_matches": written.map(close)}
        sources = table.sources or (table,)
        others = pd.DataFrame(
            [(*line, at) for at, one in enumerate(sources) for line in _other_rows(one)],
            columns=["row", "status", "file"],
        )
        frame = pd.concat([pd.DataFrame(columns | {"file": table.origins}), others]).sort_values(
            ["file", "row"]
        )
        frame["file"] = np.array([one.name for one in sources], object)[frame["file"].astype(int)]
        write_frame(target, frame if len(sources) > 1 else frame.drop(columns="file"), progress)

    def _having(self, finding: str) -> Any:
        if finding not in FINDINGS:
            known = ", ".join(FINDINGS)
            raise InputError(
                "There is no finding {finding}. Choose from {known}.", finding=repr(finding), known=known
            )
        return np.flatnonzero(self._findings & FINDINGS[finding])


def _other_rows(table: Table) -> Iterator[tuple[int, str]]:
    known = dict.fromkeys(table.comments, "comment") | {int(table.numbers[0]): "header"}
    rows = np.setdiff1d(np.arange(1, max(*known, table.numbers.max()) + 1), table.rows)
    return ((row, known.get(row, "empty")) for row in rows.tolist())


def _describe(flags: int) -> tuple[str, str]:
    names = [name for name, flag in FINDINGS.items() if flags & flag]
    status = next((name for name in names if name in LEFT_OUT), "used")
    return status, " ".join(name for name in names if name != status)
