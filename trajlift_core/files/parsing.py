"""From delimited text, a workbook or a DataFrame to a `Table`."""

import array
import itertools
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ..arrays import Ints
from ..messages import InputError, Message
from . import delimited, layout, workbook
from .source import LIMITS, Limits, Upload, decode, load
from .table import Column, Table, listed

_CHUNK = 256  # rows at a time: few enough to stay in the cache and out of the garbage collector's way
_MOST_COLUMNS = 16_384
_GUARDED = re.compile(r"'[=+\-@]")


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
        return _from_records(
            file.name, workbook.records(file, sheet, limits, notes), limits, notes, text=False
        )
    if file.data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(
            "{name} is an old or password-protected workbook. Save it as xlsx or CSV.", name=file.name
        )
    text, notes = decode(file, encoding)
    return _from_records(
        file.name, delimited.records(file.name, text, limits, notes), limits, notes, text=True
    )


def is_frame(source: Any) -> bool:
    return hasattr(source, "iloc") and hasattr(source, "columns")


def _tidy(values: list[str], codes: Ints, *, distinct: bool = False) -> Column:
    """Trim the cells, and undo the apostrophe that keeps a cell from being read as a formula."""
    trimmed = [value.strip().strip("\u200b") for value in values]
    trimmed = [value[1:] if value[:1] == "'" and _GUARDED.match(value) else value for value in trimmed]
    return Column(values, codes) if distinct and trimmed == values else Column.of(trimmed).take(codes)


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


def _from_records(
    name: str, records: Iterator[list[str]], limits: Limits, notes: list[Message], *, text: bool
) -> Table:
    head: list[list[str]] = []
    wanted = 200
    for cells in records:
        if len(cells) > _MOST_COLUMNS:
            raise InputError("{name} is over the limit of {limit:,} columns.", name=name, limit=_MOST_COLUMNS)
        head.append(cells)
        if not (wanted := wanted - (any(cells) and not layout.is_comment(cells[0]))):
            break
    if text and head and layout.lacks_corner(head[0], head[1:]):
        head[0].insert(0, "")
    if (first := layout.first_row(head)) is None:
        raise InputError("{name} is empty.", name=name)
    comments = [at + 1 for at in range(first) if layout.extent(head[at])]
    if titles := [row for row in comments if not layout.is_comment(head[row - 1][0])]:
        notes.append(Message("Skipped as titles above the table: rows {rows}.", rows=listed(titles)))
    head[first][0] = head[first][0].lstrip().removeprefix("#") or head[first][0]
    widest = max(map(layout.extent, head[first:]))
    # In text, a cell beyond the header may come from a stray separator. In a workbook nothing shifts.
    width = min(widest, len(head[first])) if text else widest
    limits.check_table(name, len(head), width)
    rows = itertools.chain(head[first:], records)
    grid, overlong = _columns(name, rows, width, len(head[first]) if text else _MOST_COLUMNS, limits)
    numbers = np.arange(len(grid[0].codes)) + first + 1
    filled = np.sum([~column.blank() for column in grid], axis=0)
    skipped = _not_data(grid, filled, numbers, notes)
    keep = (filled > 0) & ~skipped
    return Table(
        name,
        tuple(column.take(keep) for column in grid),
        numbers[keep],
        comments=(*comments, *numbers[skipped].tolist()),
        overlong=tuple(numbers[[at for at in overlong if keep[at]]].tolist()),
        notes=tuple(notes),
    )


def _not_data(grid: list[Column], filled: Ints, numbers: Ints, notes: list[Message]) -> Any:
    """Which rows are comments, repeats of the header, units, totals or footnotes."""

    def cells(at: int) -> list[str]:
        return [column.values[column.codes[at]] for column in grid]

    comments = np.array([layout.is_comment(value) for value in grid[0].values])[grid[0].codes]
    skipped = comments | np.all([column.codes == column.codes[0] for column in grid], axis=0)
    doubtful = comments & (filled == len(grid)) & (filled > 1)
    if len(numbers) > 2:
        doubtful[1] |= layout.is_units(cells(1))
        last = np.flatnonzero((filled > 0) & ~skipped).max(initial=0)
        doubtful[last] |= layout.is_total(cells(last))
    full = np.flatnonzero((filled > 1) & ~skipped)
    if len(full) and (gaps := np.flatnonzero(filled[full[-1] :] == 0)).size:
        below = full[-1] + gaps[0]
        doubtful[below:] |= (filled[below:] > 0) & ~skipped[below:]
    skipped[0] = doubtful[0] = False
    if doubtful.any():
        notes.append(
            Message(
                "Skipped as comments, units, totals or footnotes: rows {rows}.",
                rows=listed(numbers[doubtful]),
            )
        )
    return skipped | doubtful


def _columns(
    name: str, records: Iterator[Sequence[str]], width: int, spill: int, limits: Limits
) -> tuple[list[Column], list[int]]:
    """The first ``width`` columns, and the positions of the rows with text from ``spill`` on."""
    seen: list[dict[str, int]] = [defaultdict(itertools.count().__next__) for _ in range(width)]
    codes = [array.array("q") for _ in range(width)]
    overlong: list[int] = []
    count = 0
    while chunk := list(itertools.islice(records, _CHUNK)):
        limits.check_table(name, count + len(chunk), width)
        if set(map(len, chunk)) != {width}:
            overlong += [count + at for at, cells in enumerate(chunk) if "".join(cells[spill:]).strip()]
            chunk = [[*cells[:width], *[""] * (width - len(cells))] for cells in chunk]
        for known, found, cells in zip(seen, codes, zip(*chunk, strict=True), strict=True):
            found.extend(map(known.__getitem__, cells))
        count += len(chunk)
    return [
        _tidy(list(known), np.asarray(found, dtype=np.intp), distinct=True)
        for known, found in zip(seen, codes, strict=True)
    ], overlong
