"""A parsed table: text cells by column, with the row numbers that a spreadsheet shows."""

import itertools
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from ...common.arrays import Bools, Ints
from ...common.caching import cached_property
from ...common.messages import InputError, Message
from ...common.words import fold

UNSAVED = "(formula)"  # the text given to a workbook's cell whose formula has no saved value


def numbering() -> dict[str, int]:
    """A dict that gives each new key the next number, from 0, when that key is first looked up."""
    return defaultdict(itertools.count().__next__)


class Column(NamedTuple):
    """A column of text that stores each distinct text once, so that work on a text is done once.

    It is like a pandas Categorical, but reading a file must not have to import pandas.

    Attributes:
        values: The distinct texts. After `take`, some may no longer be in any row.
        codes: For each row, the index of its text in ``values``.
    """

    values: list[str]
    codes: Ints

    @classmethod
    def of(cls, cells: Iterable[str]) -> "Column":
        """Build a column from the text of each row."""
        code_of = numbering()
        codes = np.fromiter(map(code_of.__getitem__, cells), dtype=np.intp)
        return cls(list(code_of), codes)

    def take(self, at: Any) -> "Column":
        """The rows that indices, a mask or a slice pick."""
        return Column(self.values, self.codes[at])

    def cells(self) -> list[str]:
        """The text of each row."""
        return list(map(self.values.__getitem__, self.codes.tolist()))

    def present(self) -> list[str]:
        """The distinct texts that some row holds."""
        return [self.values[code] for code in np.flatnonzero(np.bincount(self.codes))]

    def blank(self) -> Bools:
        """Which rows are empty."""
        return np.array([not value for value in self.values], dtype=bool)[self.codes]

    def where(self, test: Callable[[str], object]) -> Bools:
        """Which rows pass a test. The test is called once for each distinct text."""
        present = np.flatnonzero(np.bincount(self.codes))
        passed = np.zeros(len(self.values), bool)
        passed[present] = [bool(test(self.values[code])) for code in present.tolist()]
        return passed[self.codes]

    def folded(self) -> Ints:
        """Codes that are equal wherever cells differ only in letter case or white space."""
        return Column.of(map(fold, self.values)).codes[self.codes]

    def filled_down(self) -> "Column":
        """Fill each blank with the value above it, if the column looks like a spreadsheet's merged cells.

        It looks so if its first row is filled, at least a quarter of its rows are blank, and no value is
        written in two neighbouring rows. Any other column is returned as the same object.
        """
        blank = self.blank()
        repeats = (self.codes[1:] == self.codes[:-1]) & ~blank[1:]
        if not blank.any() or blank[0] or repeats.any() or blank.mean() < 0.25:
            return self
        return self.take(np.maximum.accumulate(np.where(blank, 0, np.arange(len(blank)))))


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """A parsed file. The readers accept it in place of the file, so options can change without parsing again.

    Attributes:
        name: What messages call the file.
        grid: The columns, including the first row, which may be a header.
        numbers: The row number of each row of the grid, as a spreadsheet shows it.
        header: Whether the first row of the grid names the columns. The other rows are the "data rows".
        comments: The numbers of the rows that were skipped as titles, comments or repeated headers.
        title: The text of the rows above the table.
        overlong: Which rows of the grid have more cells than the first, or None if none can.
        notes: Remarks for the user about how the file was parsed.
        timed: Whether it comes from transcripts, such as TextGrids. Its column ``onset`` then holds onsets.
        sources: The tables that it was made from, by joining files or by reshaping a wide table.
        origin: For each data row, the index of its table in ``sources``.
        bounds: The columns that were added to tell lists apart, such as ``file`` and ``row``.
        per_list: After reshaping, the columns whose one value for a list was copied beside each of its words.
        pause_column: After reshaping, the column of the pauses that were written between the words, if any.
        has_field_names: Whether it was a list of records, so that its first row is surely the header.
    """

    name: str
    grid: tuple[Column, ...]
    numbers: Ints
    header: bool = True
    comments: tuple[int, ...] = ()
    title: str = ""
    overlong: Any = None
    notes: tuple[Message, ...] = ()
    timed: bool = False
    sources: tuple["Table", ...] = ()
    origin: Ints | None = None
    bounds: tuple[str, ...] = ()
    per_list: tuple[str, ...] = ()
    pause_column: str | None = None
    has_field_names: bool = False

    @classmethod
    def of(cls, name: str, columns: Mapping[str, Iterable[str]], numbers: Any, **rest: Any) -> "Table":
        """Build a table from cells by column name. ``numbers`` are the row numbers, the header's first."""
        grid = tuple(Column.of([column, *cells]) for column, cells in columns.items())
        return cls(name, grid, np.asarray(numbers), **rest)

    def __len__(self) -> int:
        return len(self.rows)

    def __repr__(self) -> str:
        return f"<Table {self.name!r} of {len(self)} rows: {', '.join(self.columns)}>"

    @property
    def rows(self) -> Ints:
        """The row number of each data row."""
        return self.numbers[int(self.header) :]

    @property
    def spills(self) -> Bools:
        """Which data rows have more cells than the header."""
        return np.zeros(len(self), bool) if self.overlong is None else self.overlong[int(self.header) :]

    @property
    def origins(self) -> Ints:
        """For each data row, the index of its table in ``sources``, or 0 if there are no sources."""
        return np.zeros(len(self), np.intp) if self.origin is None else self.origin

    def cite_rows(self, at: Any) -> str:
        """Name the first few of some data rows for a message: "3, 7", or "a.csv:3" among several files."""
        rows = self.rows[at][:6]
        if len(self.sources) < 2:
            return short_list(rows)
        files = self.origins[at][:6]
        return short_list(
            f"{self.sources[file].name[-60:]}:{row}" for file, row in zip(files, rows, strict=True)
        )

    @cached_property
    def columns(self) -> tuple[str, ...]:
        """Distinct column names. A column without a name goes by its number, from 1."""
        names: dict[str, str] = {}
        for at, column in enumerate(self.grid, start=1):
            name = (" ".join(column.values[column.codes[0]].split()) if self.header else "") or str(at)
            while fold(name) in names:
                name = f"{name} ({at})"
            names[fold(name)] = name
        return tuple(names.values())

    def require_rows(self) -> None:
        """Refuse a table that has no data rows."""
        if not len(self):
            raise InputError("{name} has a header but no rows below it.", name=self.name)

    def require_values(self, columns: Iterable[str]) -> None:
        """Refuse the table if one of these columns has a formula with no saved value."""
        for name in columns:
            column = self.column(name)
            if UNSAVED in column.values:
                raise InputError(
                    "Row {row} of the column {column} is a formula with no saved value. "
                    "Open {name} in a spreadsheet program, and save it.",
                    row=self.cite_rows(column.codes == column.values.index(UNSAVED)).partition(",")[0],
                    column=repr(name),
                    name=self.name,
                )

    def with_notes(self, notes: Iterable[Message]) -> "Table":
        return replace(self, notes=(*self.notes, *notes))

    def with_header(self, header: bool) -> "Table":
        return self if header == self.header else replace(self, header=header)

    def find(self, column: str | int) -> str:
        """A column's exact name, given its name in any case, spacing or punctuation, or its number from 1."""
        wanted = fold(str(column))
        for spelling in (fold,) if wanted.isdecimal() else (fold, _letters_and_digits):
            found = [name for name in self.columns if spelling(name) == spelling(wanted)]
            if len(found) == 1 and not wanted.startswith("-"):
                return found[0]
        numbered = self.sources[0].columns if self.sources else self.columns  # as the file has them
        at = int(wanted) if re.fullmatch(r"[0-9]{1,5}", wanted) else 0
        if 1 <= at <= len(numbered) and numbered[at - 1] in self.columns:
            return numbered[at - 1]
        raise InputError(
            "{name} has no column {column}. The columns, from row {row}, are {columns}.",
            name=self.name,
            column=repr(column),
            row=int(self.numbers[0]),
            columns=short_list(map(repr, self.columns), 30),
        )

    def find_all(self, names: str | Iterable[str]) -> tuple[str, ...]:
        """The exact names of several columns, given as a list or in one string with commas between them."""
        if isinstance(names, str):
            whole = fold(names) in map(fold, self.columns)
            names = [names] if whole else [name for name in names.split(",") if name.strip()]
        return tuple(dict.fromkeys(map(self.find, names)))

    def column(self, column: str | int) -> Column:
        """The data rows of a column."""
        at = self.columns.index(column if column in self.columns else self.find(column))
        return self.grid[at].take(slice(int(self.header), None))

    def distinct(self, column: str | int) -> list[str]:
        """The values that a column holds, in order of appearance."""
        return self.column(column).present()


def _letters_and_digits(name: str) -> str:
    return re.sub(r"[\W_]", "", fold(name))


def short_list(items: Iterable[object], most: int = 5) -> str:
    """The first few items with commas between them, for a message, and "…" if there are more."""
    shown = [str(item)[:80] for item in itertools.islice(items, most + 1)]
    if len(shown) > most:
        shown[most] = "…"
    return ", ".join(shown)
