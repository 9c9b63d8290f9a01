"""A parsed table: text cells by column, with the row numbers that a spreadsheet shows."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from .._checks import Ints
from ..messages import InputError, Message
from ..words import fold
from . import delimited, layout, workbook
from .source import LIMITS, Limits, Upload, decode, load

_CHUNK = 512  # rows at a time: few enough to stay in the cache and out of the garbage collector's way
_MOST_COLUMNS = 16_384
_GUARDED = re.compile(r"'[=+\-@]")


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

    def folded(self) -> Ints:
        """Codes that are equal wherever cells differ only in letter case or white space."""
        return Column.of(map(fold, self.values)).codes[self.codes]

    def filled_down(self) -> "Column":
        """Blanks take the value above if the column is laid out like merged cells, each value written once."""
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
        overlong: The numbers of the rows with more cells than the header.
    """

    name: str
    grid: tuple[Column, ...]
    numbers: Ints
    header: bool = True
    comments: tuple[int, ...] = ()
    overlong: tuple[int, ...] = ()
    notes: tuple[Message, ...] = ()

    def __len__(self) -> int:
        return len(self.rows)

    def __repr__(self) -> str:
        return f"<Table {self.name!r} of {len(self)} rows: {', '.join(self.columns)}>"

    @property
    def rows(self) -> Ints:
        """The row number of each data row."""
        return self.numbers[int(self.header) :]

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

    def with_header(self, header: bool) -> "Table":
        return self if header == self.header else replace(self, header=header)

    def find(self, column: str | int) -> str:
        """A column's own name, given that name in any case or spacing, or its number."""
        wanted = fold(str(column))
        for spelling in (fold, lambda name: re.sub(r"[\W_]", "", fold(name))):
            found = [name for name in self.columns if spelling(name) == spelling(wanted)]
            if len(found) == 1 and not wanted.startswith("-"):
                return found[0]
        if re.fullmatch(r"[0-9]{1,5}", wanted) and 1 <= int(wanted) <= len(self.grid):
            return self.columns[int(wanted) - 1]
        raise InputError(
            "{name} has no column {column}. The columns, from row {row}, are {columns}.",
            name=self.name,
            column=repr(column),
            row=int(self.numbers[0]),
            columns=listed(map(repr, self.columns), 30),
        )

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


def read_table(
    source: Any, *, sheet: str | None = None, encoding: str | None = None, limits: Limits = LIMITS
) -> Table:
    """Parse delimited text, an xlsx workbook or a DataFrame. A `Table` is returned as it is."""
    if isinstance(source, Table):
        return source
    if is_frame(source):
        return _from_frame(source, limits)
    file: Upload = load(source, limits)
    notes: list[Message] = []
    if file.data.startswith(b"PK\x03\x04"):
        return _from_records(file.name, workbook.records(file, sheet, limits, notes), limits, notes)
    if file.data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(
            "{name} is an old or password-protected workbook. Save it as xlsx or CSV.", name=file.name
        )
    text, notes = decode(file, encoding)
    return _from_records(file.name, delimited.records(file.name, text, limits, notes), limits, notes)


def is_frame(source: Any) -> bool:
    return hasattr(source, "iloc") and hasattr(source, "columns")


def _tidy(values: Iterable[str], codes: Ints) -> Column:
    """Trim the cells, and undo the apostrophe that keeps a cell from being read as a formula."""
    trimmed = Column.of(
        value[1:] if value[:1] == "'" and _GUARDED.match(value) else value
        for value in (value.strip().strip("\u200b") for value in values)
    )
    return trimmed.take(codes)


def _from_frame(frame: Any, limits: Limits) -> Table:
    """Rows are numbered as in the frame's CSV file, from 2."""
    limits.check_table("DataFrame", *frame.shape)
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    grid = []
    for at, name in enumerate(frame.columns):
        cells = frame.iloc[:, at]
        try:
            codes, values = cells.factorize()
        except TypeError:  # a column of lists
            codes, values = cells.map(str).factorize()
        texts = [str(name), "", *map(workbook.cell_text, values.tolist())]
        grid.append(_tidy(texts, np.concatenate([[0], codes + 2])))
    if not grid:
        raise InputError("{name} is empty.", name="DataFrame")
    keep = ~np.all([column.blank() for column in grid], axis=0)
    keep[0] = True
    return Table("DataFrame", tuple(column.take(keep) for column in grid), np.flatnonzero(keep) + 1)


def _from_records(name: str, records: Iterator[list[str]], limits: Limits, notes: list[Message]) -> Table:
    head: list[list[str]] = []
    wanted = 200
    for cells in records:
        if len(cells) > _MOST_COLUMNS:
            raise InputError("{name} is over the limit of {limit:,} columns.", name=name, limit=_MOST_COLUMNS)
        head.append(cells)
        if not (wanted := wanted - (any(cells) and not layout.is_comment(cells[0]))):
            break
    if (first := layout.first_row(head)) is None:
        raise InputError("{name} is empty.", name=name)
    comments = [at + 1 for at in range(first) if layout.extent(head[at])]
    if titles := [row for row in comments if not layout.is_comment(head[row - 1][0])]:
        notes.append(Message("Skipped as titles above the table: rows {rows}.", rows=listed(titles)))
    head[first][0] = head[first][0].lstrip().removeprefix("#") or head[first][0]
    grid, overlong = _columns(
        name, itertools.chain(head[first:], records), layout.extent(head[first]), limits
    )
    numbers = np.arange(len(grid[0].codes)) + first + 1

    filled = np.sum([~column.blank() for column in grid], axis=0)
    skipped = np.array([layout.is_comment(value) for value in grid[0].values])[grid[0].codes]
    skipped |= np.all([column.codes == column.codes[0] for column in grid], axis=0)
    skipped[0] = False
    full = np.flatnonzero((filled > 1) & ~skipped)
    if len(full) > 1 and (gaps := np.flatnonzero(filled[full[-1] :] == 0)).size:
        below = full[-1] + gaps[0]
        if footnotes := numbers[below:][(filled[below:] > 0) & ~skipped[below:]].tolist():
            notes.append(Message("Skipped as notes below the table: rows {rows}.", rows=listed(footnotes)))
        skipped[below:] |= filled[below:] > 0
    keep = (filled > 0) & ~skipped
    return Table(
        name,
        tuple(column.take(keep) for column in grid),
        numbers[keep],
        comments=(*comments, *numbers[skipped].tolist()),
        overlong=tuple(numbers[[at for at in overlong if keep[at]]].tolist()),
        notes=tuple(notes),
    )


def _columns(
    name: str, records: Iterator[Sequence[str]], width: int, limits: Limits
) -> tuple[list[Column], list[int]]:
    """The first ``width`` columns, and the positions of the rows that spill over them."""
    seen: list[dict[str, int]] = [defaultdict(itertools.count().__next__) for _ in range(width)]
    codes: list[list[int]] = [[] for _ in range(width)]
    overlong: list[int] = []
    count = 0
    while chunk := list(itertools.islice(records, _CHUNK)):
        limits.check_table(name, count + len(chunk), width)
        if set(map(len, chunk)) != {width}:
            overlong += [count + at for at, cells in enumerate(chunk) if "".join(cells[width:]).strip()]
            chunk = [[*cells[:width], *[""] * (width - len(cells))] for cells in chunk]
        for known, found, cells in zip(seen, codes, zip(*chunk, strict=True), strict=True):
            found.extend(map(known.__getitem__, cells))
        count += len(chunk)
    return [_tidy(known, np.array(found)) for known, found in zip(seen, codes, strict=True)], overlong
