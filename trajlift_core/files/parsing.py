"""From delimited text, a workbook or a DataFrame to a `Table`."""

import array
import itertools
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ..arrays import Ints
from ..matching import Matcher
from ..messages import InputError, Message
from . import delimited, layout, transcripts, workbook
from .names import familiar
from .source import LIMITS, Limits, Upload, decode, load
from .table import Column, Table, listed

_CHUNK = 256  # rows at a time: few enough to stay in the cache and out of the garbage collector's way
_MOST_COLUMNS = 16_384
_GUARDED = re.compile(r"'[=+\-@]")


def read_table(
    source: Any,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    limits: Limits = LIMITS,
    known: Matcher | None = None,
    header: bool | None = None,
    mentioned: Sequence[str] = (),
    tier: str | None = None,
) -> Table:
    """Parse delimited text, a workbook, an annotation file or a DataFrame. A `Table` is returned as it is.

    Given the ``known`` words, it tells a header from data, unless ``header`` says which the first row is.
    A row that holds one of the ``mentioned`` column names is a header.
    """
    if isinstance(source, Table):
        return source
    if is_frame(source):
        return _from_frame(source, limits)
    file: Upload = load(source, limits)
    notes: list[Message] = []
    if file.data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(
            "{name} is an old or password-protected workbook. Save it as xlsx or CSV.", name=file.name
        )
    if is_workbook := file.data.startswith(b"PK\x03\x04"):
        records = workbook.records(file, sheet, limits, notes)
    else:
        text, notes = decode(file, encoding)
        limits.check_table(file.name, text.count("\n"))
        is_json = file.suffix == ".json" and re.search(r"^\s*[{\[]", text[:2000], re.MULTILINE)
        if format := transcripts.format_of(file, text) or ("Whisper" if is_json else None):
            return transcripts.read_transcript(file.name, text, format, tier, known).with_notes(notes)
        records = delimited.records(text, notes)
    head, first = _head(file.name, records, text=not is_workbook)
    if header is None:
        header = known is None or not layout.is_data(head[first], head[first + 1 :], known, mentioned)
        if (
            known is not None
            and not (header and any(map(familiar, head[first])))
            and not (header and mentioned)
        ):
            taken = Message("the header") if header else Message("data, not as a header")
            notes.append(
                Message("The first row was read as {what}. To change that, use --header.", what=taken)
            )
    if known is not None and not header:  # a short list above longer ones is no title
        listing = (at for at, cells in enumerate(head[:first]) if any(cell in known for cell in cells[:3]))
        first = next((at for at in listing if not layout.is_comment(head[at][0])), first)
    return _from_records(file.name, head, first, records, limits, notes, header=header, text=not is_workbook)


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


def _head(name: str, records: Iterator[list[str]], *, text: bool) -> tuple[list[list[str]], int]:
    """The opening rows, and the position among them at which the table starts."""
    head: list[list[str]] = []
    wanted = 200
    for cells in records:
        head.append(cells)
        if len(cells) > _MOST_COLUMNS or not (
            wanted := wanted - (any(cells) and not layout.is_comment(cells[0]))
        ):
            break
    if text and head and layout.lacks_corner(head[0], head[1:]):
        head[0].insert(0, "")
    if (first := layout.first_row(head)) is None:
        raise InputError("{name} is empty.", name=name)
    return head, first


def _from_records(
    name: str,
    head: list[list[str]],
    first: int,
    records: Iterator[list[str]],
    limits: Limits,
    notes: list[Message],
    *,
    header: bool,
    text: bool,
) -> Table:
    comments = [at + 1 for at in range(first) if layout.extent(head[at])]
    if titles := [row for row in comments if not layout.is_comment(head[row - 1][0])]:
        notes.append(Message("Skipped as titles above the table: rows {rows}.", rows=listed(titles)))
    head[first][0] = head[first][0].lstrip().removeprefix("#") or head[first][0]
    grid = _columns(name, itertools.chain(head[first:], records), limits)
    numbers, filled = (
        np.arange(len(grid[0].codes)) + first + 1,
        np.array([~column.blank() for column in grid]),
    )
    # In text, a cell beyond the header may come from a stray separator. In a workbook nothing shifts.
    overlong: Any = filled[len(head[first]) if text else len(grid) :].any(axis=0)
    skipped = _not_data(grid, filled.sum(axis=0), numbers, notes, header)
    keep = filled.any(axis=0) & ~skipped
    comments += numbers[skipped].tolist()
    grid = [column.take(keep) for column in grid]
    return Table(name, tuple(grid), numbers[keep], header, tuple(comments), overlong[keep], tuple(notes))


def _not_data(grid: list[Column], filled: Ints, numbers: Ints, notes: list[Message], header: bool) -> Any:
    """Which rows are comments, repeats of the header, units, totals or footnotes."""

    def cells(at: int) -> list[str]:
        return [column.values[column.codes[at]] for column in grid]

    comments = np.array([layout.is_comment(value) for value in grid[0].values])[grid[0].codes]
    skipped = comments | (np.all([column.codes == column.codes[0] for column in grid], axis=0) & header)
    doubtful = comments & (filled == len(grid)) & (filled > 1)
    if len(numbers) > 2:
        doubtful[1] |= header and layout.is_units(cells(1))
        for at in (1, 2):
            doubtful[1 : at + 1] |= header and layout.is_survey_header(cells(0), cells(at))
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
                "Skipped as comments, units, totals, footnotes or more headers: rows {rows}.",
                rows=listed(numbers[doubtful]),
            )
        )
    return skipped | doubtful


def _columns(name: str, records: Iterator[list[str]], limits: Limits) -> list[Column]:
    """As many columns as the longest row fills."""
    seen: list[dict[str, int]] = []
    codes: list[array.array[int]] = []
    count = 0
    while chunk := list(itertools.islice(records, _CHUNK)):
        even = set(map(len, chunk)) == {len(seen)}
        width = len(seen) if even else max(len(seen), *map(layout.extent, chunk))
        if width > _MOST_COLUMNS:
            raise InputError("{name} is over the limit of {limit:,} columns.", name=name, limit=_MOST_COLUMNS)
        limits.check_table(name, count + len(chunk), width)
        while len(seen) < width:
            seen.append(defaultdict(itertools.count().__next__))
            codes.append(array.array("q", [seen[-1][""]] * count if count else []))
        if not even:
            chunk = [[*cells[:width], *[""] * (width - len(cells))] for cells in chunk]
        for known, found, cells in zip(seen, codes, zip(*chunk, strict=True), strict=True):
            found.extend(map(known.__getitem__, cells))
        count += len(chunk)
    pairs = zip(seen, codes, strict=True)
    return [_tidy(list(known), np.asarray(found, dtype=np.intp), distinct=True) for known, found in pairs]
