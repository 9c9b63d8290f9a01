"""A parsed table: text cells by column, with the row numbers that a spreadsheet shows."""

import itertools
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Ints
from ..messages import InputError, Message
from ..words import fold

UNSAVED = "(formula)"  # stands in a workbook's cell that was never calculated


class Column(NamedTuple):
    """Each distinct text once, and for each row its position among them."""

    values: list[str]
    codes: Ints

    @classmethod
    def of(cls, cells: Iterable[str]) -> "Column":
        seen: dict[str, int] = defaultdict(itertools.count().__next__)
        codes = np.fromiter(map(seen.__getitem__, cells), dtype=np.intp)
        return cls(list(seen), codes)

    def take(self, at: Any) -> "Column":
        return Column(self.values, self.codes[at])

    def cells(self) -> list[str]:
        return list(map(self.values.__getitem__, self.codes.tolist()))

    def present(self) -> list[str]:
        """The distinct texts that some row holds."""
        return [self.values[code] for code in np.flatnonzero(np.bincount(self.codes))]

    def blank(self) -> Any:
        return np.array([not value for value in self.values], dtype=bool)[self.codes]

    def where(self, test: Callable[[str], object]) -> Any:
        """Which rows pass a test, which sees each of their texts once."""
        passed, present = np.zeros(len(self.values), bool), np.flatnonzero(np.bincount(self.codes))
        passed[present] = [bool(test(self.values[code])) for code in present.tolist()]
        return passed[self.codes]

    def folded(self) -> Ints:
        """Codes that are equal wherever cells differ only in letter case or white space."""
        return Column.of(map(fold, self.values)).codes[self.codes]

    def filled_down(self) -> "Column":
        """Blanks take the value above if the column looks like merged cells, each value written once."""
        blank = self.blank()
        repeats = (self.codes[1:] == self.codes[:-1]) & ~blank[1:]
        if not blank.any() or blank[0] or repeats.any() or blank.mean() < 0.25:
            return self
        return self.take(np.maximum.accumulate(np.where(blank, 0, np.arange(len(blank)))))


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """A file parsed once. The readers take it in place of the file, with any options.

    Attributes:
        grid, numbers: The cells and row numbers, including the first row, which may be a header.
        comments: The numbers of the rows skipped as titles, comments or repeated headers.
        overlong: Which rows of the grid have more cells than the first.
        timed: Whether it comes from annotation files, whose column ``onset`` holds onsets.
        sources, origin: The tables that it was made from, and for each data row its position among them.
        bounds: The columns that were added to tell lists apart, such as ``file``.
        repeated: The columns whose one value stands beside every word of a list.
    """

    name: str
    grid: tuple[Column, ...]
    numbers: Ints
    header: bool = True
    comments: tuple[int, ...] = ()
    overlong: Any = None
    notes: tuple[Message, ...] = ()
    timed: bool = False
    sources: tuple["Table", ...] = ()
    origin: Ints | None = None
    bounds: tuple[str, ...] = ()
    repeated: tuple[str, ...] = ()

    @classmethod
    def of(cls, name: str, columns: Mapping[str, Iterable[str]], numbers: Any, **rest: Any) -> "Table":
        """``numbers`` starts with the header's."""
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
    def spills(self) -> Any:
        """Which data rows are overlong."""
        return np.zeros(len(self), bool) if self.overlong is None else self.overlong[int(self.header) :]

    @property
    def origins(self) -> Ints:
        return np.zeros(len(self), np.intp) if self.origin is None else self.origin

    def places(self, at: Any) -> str:
        """The first few of some data rows, for a message, each with its file if there are several."""
        rows, files = self.rows[at][:6], self.origins[at][:6]
        if len(self.sources) < 2:
            return listed(rows)
        return listed(f"{self.sources[file].name[-60:]}:{row}" for file, row in zip(files, rows, strict=True))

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
        if not len(self):
            raise InputError("{name} has a header but no rows below it.", name=self.name)

    def require_values(self, columns: Iterable[str]) -> None:
        for name in columns:
            if UNSAVED in (column := self.column(name)).values:
                raise InputError(
                    "Row {row} of the column {column} is a formula with no saved value. "
                    "Open {name} in a spreadsheet program, and save it.",
                    row=self.places(column.codes == column.values.index(UNSAVED)).partition(",")[0],
                    column=repr(name),
                    name=self.name,
                )

    def with_notes(self, notes: Iterable[Message]) -> "Table":
        return replace(self, notes=(*self.notes, *notes))

    def with_header(self, header: bool) -> "Table":
        return self if header == self.header else replace(self, header=header)

    def find(self, column: str | int) -> str:
        """A column's own name, given that name in any case or spacing, or its number."""
        wanted = fold(str(column))
        spellings = (fold, lambda name: re.sub(r"[\W_]", "", fold(name)))
        for spelling in spellings[: 1 if wanted.isdecimal() else 2]:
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
            columns=listed(map(repr, self.columns), 30),
        )

    def find_all(self, names: str | Iterable[str]) -> tuple[str, ...]:
        """Columns given as a list, or in one string with commas between them."""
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


def listed(items: Iterable[object], most: int = 5) -> str:
    """The first few items, for a message."""
    shown = [str(item)[:80] for item in itertools.islice(items, most + 1)]
    return ", ".join(shown[:most] + ["…"] * (len(shown) > most))
