"""What became of every row of a recall file."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...common.arrays import Floats, Ints
from ...common.atomic import Target
from ...common.messages import InputError, Message
from ...common.words import close_matches
from ...hierarchy import Hierarchy
from ...recalls import Entries, Recalls
from ...recalls.findings import FINDINGS, LEFT_OUT, Flags
from ..saved.csv_writing import Progress, write_frame
from ..tables.table import Column, Table
from .folders import has_unexplained_folders


@dataclass(frozen=True, eq=False, repr=False)
class Report:
    """What became of every row of a recall file. `read_recalls` leaves it in `Recalls.report`.

    A "finding" is something worth reporting about a row, such as "off_list" or "negative_pause". The keys of
    `counts` name them all.

    Attributes:
        choice: A sentence that says which columns were read.
        warnings: What deserves a look before the results are trusted.
        unexplained_times: If the file has a column of times that was not read, a sentence that asks for its
            meaning. Otherwise None.
    """

    choice: Message
    warnings: tuple[Message, ...]
    unexplained_times: Message | None
    _table: Table
    _hierarchy: Hierarchy
    _ids: dict[str, Column]
    _word: str
    _time: str | None
    _said: Entries  # unlike those of the Recalls, its pauses may be zero or negative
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
        return self._table.rows[self._rows_with(finding)].tolist()

    def places(self, finding: str) -> str:
        """The first few rows with a finding, as text for a message, with their files if there are several."""
        return self._table.cite_rows(self._rows_with(finding))

    def off_list(self) -> dict[str, list[int]]:
        """The row numbers of each off-list word, the most frequent first."""
        at = self._rows_with("off_list")
        written = self._table.column(self._word).take(at)
        rows = self._table.rows[at].tolist()
        # Spellings that differ only in case or spacing go under the first of them.
        found: dict[int, tuple[str, list[int]]] = {}
        for key, word, row in zip(written.folded(), written.cells(), rows, strict=True):
            found.setdefault(key, (word, []))[1].append(row)
        return dict(sorted(found.values(), key=lambda item: -len(item[1])))

    def close_matches(self, word: str) -> list[str]:
        """The words of the list that are spelled most like this one. Each call searches the whole list."""
        return close_matches(word, self._hierarchy.words, cutoff=0.7)

    @property
    def has_unexplained_folders(self) -> bool:
        """Whether the files were in folders that could be either people or groups."""
        return has_unexplained_folders(self._table)

    def find_columns(self, names: str) -> tuple[str, ...]:
        """The exact names of some columns, given with commas between them."""
        return self._table.find_all(names)

    def other_columns(self) -> list[str]:
        """The columns other than the ids, the word, the time, and the row number that reshaping adds."""
        added_row = [name for name in self._table.bounds if name.startswith("row")]
        used = (self._word, self._time, *self._ids, *added_row)
        return [name for name in self._table.columns if name not in used]

    def per_sequence(self, recalls: Recalls, column: str, *, empty: bool) -> list[str]:
        """What `Recalls.per_sequence` gives, for these recalls or a subset of them."""
        name = self._table.find(column)
        sequence, places = recalls.entries.sequence, recalls.entries.places
        cells = self._ids.get(name, self._table.column(name)).take(places)
        filled = np.flatnonzero(~cells.blank())
        keys = cells.folded()
        # Each sequence takes the value of its first filled entry, or of its first entry if none is filled.
        # Where an index repeats, numpy keeps the last assignment, so the entries are assigned in reverse.
        first = np.searchsorted(sequence, np.arange(len(recalls)))
        first[sequence[filled[::-1]]] = filled[::-1]
        lacking = np.flatnonzero(cells.blank()[first])
        if lacking.size and not empty:
            rows = places[sequence == lacking[0]]
            raise InputError(
                "The column {column} is empty for sequence {sequence}, in rows {first} to {last}.",
                column=repr(name),
                sequence=repr(" / ".join(recalls.ids[lacking[0]])),
                first=self._table.cite_rows(rows[:1]),
                last=self._table.cite_rows(rows[-1:]),
            )
        changed = filled[keys[filled] != keys[first][sequence[filled]]]
        if changed.size:
            at = int(sequence[changed[0]])
            one, other = cells.take([first[at], changed[0]]).cells()
            raise InputError(
                "The column {column} changes inside sequence {sequence}: "
                "{one} in row {first}, but {other} in row {last}.",
                column=repr(name),
                sequence=repr(" / ".join(recalls.ids[at])),
                one=repr(one),
                first=self._table.cite_rows(places[[first[at]]]),
                other=repr(other),
                last=self._table.cite_rows(places[changed[:1]]),
            )
        spellings: dict[int, str] = {}  # "MCI" and "mci" are one label, spelled as it first appears
        labels = zip(keys[first].tolist(), cells.take(first).cells(), strict=True)
        return [spellings.setdefault(key, text) for key, text in labels]

    def write_csv(self, target: Target, *, matches: bool = False, progress: Progress = None) -> None:
        """Write a line for every row of the source, with its status, its word, its pause and its findings.

        Args:
            target: A path or a binary stream.
            matches: Whether to suggest close matches for the words that are not on the list. This is slow.
            progress: Called with the work done and its total.
        """
        import pandas as pd

        table = self._table
        distinct_flags, flags_of_row = np.unique(self._findings, return_inverse=True)
        status, findings = np.array([*map(_describe, distinct_flags.tolist())], object)[flags_of_row].T
        written = pd.Series(table.column(self._word).cells())
        suggestions = {}
        if matches:
            off_list = written[status == "off_list"].unique()
            for text in off_list:
                suggestions[text] = " | ".join(self.close_matches(text))
                if progress:
                    progress(len(suggestions), len(off_list) + len(table))
        id_cells = [column.cells() for column in self._ids.values()]
        data_rows = pd.DataFrame(
            {
                "row": table.rows,
                "status": status,
                "id": [" / ".join(parts) for parts in zip(*id_cells, strict=True)] if id_cells else "",
                "written": written,
                "word": self._word_of_each_row(),
                "pause_after_s": self._pause_of_each_row(),
                "findings": findings,
                "close_matches": written.map(suggestions),
                "file": table.origins,
            }
        )
        sources = table.sources or (table,)
        other_rows = pd.DataFrame(
            [(*line, file) for file, source in enumerate(sources) for line in _other_rows(source)],
            columns=["row", "status", "file"],
        )
        frame = pd.concat([data_rows, other_rows]).sort_values(["file", "row"])
        frame["file"] = np.array([source.name for source in sources], object)[frame["file"].astype(int)]
        write_frame(target, frame if len(sources) > 1 else frame.drop(columns="file"), progress)

    def _word_of_each_row(self) -> NDArray[np.object_]:
        """The word of the list in each row, or "". An alias for several words gives "cat + dog"."""
        said = self._said
        spelled = np.array([*self._hierarchy.words, ""], object)[said.words]  # -1 picks the final ""
        joiners = np.where(np.diff(said.places, prepend=-1), "", " + ")
        words = np.full(len(self._table), "", object)
        np.add.at(words, said.places, joiners + spelled)
        return words

    def _pause_of_each_row(self) -> Floats:
        pauses = np.full(len(self._table), np.nan)
        pauses[self._said.places] = self._said.pauses.round(9)
        return pauses

    def _rows_with(self, finding: str) -> Ints:
        """The indices of the rows that have a finding."""
        if finding not in FINDINGS:
            known = ", ".join(FINDINGS)
            raise InputError(
                "There is no finding {finding}. Choose from {known}.", finding=repr(finding), known=known
            )
        return np.flatnonzero(self._findings & FINDINGS[finding])


def _other_rows(table: Table) -> Iterator[tuple[int, str]]:
    """The number and the status of each row that holds no data: the header, comments and empty rows."""
    known = dict.fromkeys(table.comments, "comment") | {int(table.numbers[0]): "header"}
    rows = np.setdiff1d(np.arange(1, max(*known, table.numbers.max()) + 1), table.rows)
    return ((row, known.get(row, "empty")) for row in rows.tolist())


def _describe(flags: int) -> tuple[str, str]:
    """A row's status, which is "used" or the reason why it was left out, and its other findings."""
    names = [name for name, flag in FINDINGS.items() if flags & flag]
    status = next((name for name in names if name in LEFT_OUT), "used")
    return status, " ".join(name for name in names if name != status)
