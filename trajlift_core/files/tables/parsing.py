"""From delimited text, a workbook or a DataFrame to a `Table`."""

import array
import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from ...common.arrays import Bools, Ints
from ...common.messages import InputError, Message
from ...recalls.matching import Matcher
from ..source import LIMITS, Limits, Upload, decode, load
from . import delimited, layout, nested, transcripts, workbook
from .names import is_usual_column_name
from .records import records_table
from .table import Column, Table, numbering, short_list

_CHUNK = 256  # rows at a time: few enough to stay in the cache and out of the garbage collector's way
_MOST_COLUMNS = 16_384
_OPENING_ROWS = 200  # the rows with content that are looked at to find the header
_ESCAPED_FORMULA = re.compile(r"'[=+\-@]")
_OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"  # the first bytes of an xls file, and of an encrypted xlsx file


def read_table(
    source: Any,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    limits: Limits = LIMITS,
    known: Matcher | None = None,
    header: bool | Callable[[list[list[str]]], bool] | None = None,
    mentioned: Sequence[str] = (),
    tier: str | None = None,
    separator: str | None = None,
    has_several_columns: bool = False,
) -> Table:
    """Parse delimited text, a workbook, a transcript or a DataFrame. A `Table` is returned as it is.

    Without ``known`` the file is not taken for recalls, and may also be a JSON or YAML list of records.

    Args:
        source: A path, a ``(name, bytes)`` pair, a DataFrame or a `Table`.
        sheet, encoding, limits, tier, separator: As for `read_recalls`.
        known: The words of the list, which help to tell a header from data.
        header: Whether the first row names the columns, or a function that tells from the table's opening
            rows. By default it is worked out if ``known`` is given, and is true if not.
        mentioned: The columns that the user's options name. A first row that holds one is a header.
        has_several_columns: Whether that is certain, so that text with no other separator is split at spaces.

    Returns:
        The table.
    """
    if isinstance(source, Table):
        return source
    if is_frame(source):
        return _from_frame(source, limits)
    file: Upload = load(source, limits)
    notes: list[Message] = []
    if file.data.startswith(_OLD_WORKBOOK):
        raise InputError(
            "{name} is an old or password-protected workbook. Save it as xlsx or CSV.", name=file.name
        )
    is_text = not file.is_zip
    if is_text:
        text, notes = decode(file, encoding)
        limits.check_table(file.name, text.count("\n"))
        if (table := _read_unless_delimited(file, text, known, tier, limits)) is not None:
            return table.with_notes(notes)
        records = delimited.records(file.name, text, notes, separator, or_spaces=has_several_columns)
    else:
        records = workbook.records(file, sheet, limits, notes)
    head, start = _read_opening_rows(file.name, records, is_text=is_text)
    if is_text:  # short rows will be as wide as the first
        limits.check_table(file.name, text.count("\n"), layout.filled_width(head[start]))
    if callable(header):
        header = header(head[start:])
    elif header is None:
        header = known is None or _guess_header(head[start:], known, mentioned, notes)
    if known is not None and not header:
        start = _first_row_with_words(head, start, known)
    return _from_records(file.name, head, start, records, limits, notes, header=header, is_text=is_text)


def is_frame(source: Any) -> bool:
    """Whether something is a DataFrame. This does not import pandas, which is slow to load."""
    return hasattr(source, "iloc") and hasattr(source, "columns")


def _read_unless_delimited(
    file: Upload, text: str, known: Matcher | None, tier: str | None, limits: Limits
) -> Table | None:
    """Read a transcript or a list of records. Gives None for text that should be split into cells."""
    is_json = transcripts.looks_like_json(file, text)
    format = "JSON" if is_json and known else transcripts.format_of(file, text)
    if format:
        return transcripts.read_transcript(file.name, text, format, tier, known or ())
    if known or not (is_json or file.suffix in nested.YAML_SUFFIXES):
        return None
    table = records_table(file.name, nested.parse_tree(file, text, limits), limits)
    if table is None:
        raise InputError("{name} is not a table, so it has no columns to choose or filter.", name=file.name)
    return table


def _guess_header(
    rows: list[list[str]], known: Matcher, mentioned: Sequence[str], notes: list[Message]
) -> bool:
    """Whether the first row of recalls is a header. Unless that is obvious, a note says what was decided."""
    header = not layout.first_row_is_data(rows[0], rows[1:], known, mentioned)
    obvious = header and (mentioned or any(map(is_usual_column_name, rows[0])))
    words = [cell for cell in map(str.strip, rows[0]) if cell in known and any(map(str.isalpha, cell))]
    if header and words:
        notes.append(
            Message(
                "The first row was read as the header, though {word} is a word of the list. "
                "If that row is data, use --header no.",
                word=repr(words[0]),
            )
        )
    elif not obvious:
        what = Message("the header") if header else Message("data, not as a header")
        notes.append(Message("The first row was read as {what}. To change that, use --header.", what=what))
    return header


def _first_row_with_words(head: list[list[str]], start: int, known: Matcher) -> int:
    """Where a table with no header starts. A short row above ``start`` may be a short list, not a title."""
    for at, cells in enumerate(head[:start]):
        if any(cell in known for cell in cells[:3]) and not layout.is_comment(cells[0]):
            return at
    return start


def _clean_column(values: list[str], codes: Ints, *, distinct: bool = False) -> Column:
    """Trim the texts, and remove the apostrophe that keeps a spreadsheet from running a cell as a formula.

    If the ``values`` are known to be ``distinct`` and none changes, the codes are kept as they are.
    """
    cleaned = [value.strip().strip("\u200b") for value in values]
    cleaned = [
        value[1:] if value[:1] == "'" and _ESCAPED_FORMULA.match(value) else value for value in cleaned
    ]
    return Column(values, codes) if distinct and cleaned == values else Column.of(cleaned).take(codes)


def _from_frame(frame: Any, limits: Limits) -> Table:
    """A DataFrame as a table. Its rows are numbered as they would be in its CSV file, from 2."""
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
        # Text 0 is the header. Text 1 is the empty cell, for which pandas gives the code -1.
        texts = [str(name), "", *map(workbook.cell_text, values.tolist())]
        grid.append(_clean_column(texts, np.concatenate([[0], codes + 2])))
    if not grid:
        raise InputError("{name} is empty.", name="DataFrame")
    keep = ~np.all([column.blank() for column in grid], axis=0)
    keep[0] = True
    return Table("DataFrame", tuple(column.take(keep) for column in grid), np.flatnonzero(keep) + 1)


def _read_opening_rows(
    name: str, records: Iterator[list[str]], *, is_text: bool
) -> tuple[list[list[str]], int]:
    """Take the opening rows from ``records``. Gives them, and the index of the row that starts the table."""
    head: list[list[str]] = []
    with_content = 0
    for cells in records:
        head.append(cells)
        if any(cells) and not layout.is_comment(cells[0]):
            with_content += 1
        if with_content == _OPENING_ROWS or len(cells) > _MOST_COLUMNS:
            break
    if is_text and head and layout.has_unnamed_row_numbers(head[0], head[1:]):
        head[0].insert(0, "")
    if (square := layout.find_header_without_corner(head)) is not None:
        head[square].insert(0, "")
    start = layout.find_table_start(head)
    if start is None:
        raise InputError("{name} is empty.", name=name)
    return head, start


def _from_records(
    name: str,
    head: list[list[str]],
    start: int,
    records: Iterator[list[str]],
    limits: Limits,
    notes: list[Message],
    *,
    header: bool,
    is_text: bool,
) -> Table:
    """Build the table that begins at ``head[start]`` and goes on through the remaining ``records``."""
    skipped_numbers = [at + 1 for at in range(start) if layout.filled_width(head[at])]
    if titles := [number for number in skipped_numbers if not layout.is_comment(head[number - 1][0])]:
        notes.append(Message("Skipped as titles above the table: rows {rows}.", rows=short_list(titles)))
    first_row = head[start]
    first_row[0] = first_row[0].lstrip().removeprefix("#") or first_row[0]  # a header written as a comment
    grid = _to_columns(name, itertools.chain(head[start:], records), limits)
    numbers = np.arange(len(grid[0].codes)) + start + 1
    filled = np.array([~column.blank() for column in grid])  # (columns, rows)
    # In text, a cell beyond the header may come from a stray separator. In a workbook nothing shifts.
    width = len(first_row) if is_text else len(grid)
    overlong: Any = filled[width:].any(axis=0)
    skipped = _rows_to_skip(grid, filled.sum(axis=0), numbers, notes, header)
    skipped_numbers += numbers[skipped].tolist()
    keep = filled.any(axis=0) & ~skipped
    return Table(
        name,
        grid=tuple(column.take(keep) for column in grid),
        numbers=numbers[keep],
        header=header,
        comments=tuple(skipped_numbers),
        title=" ".join(cell for cells in head[:start] for cell in cells if cell),
        overlong=overlong[keep],
        notes=tuple(notes),
    )


def _rows_to_skip(
    grid: list[Column], filled: Ints, numbers: Ints, notes: list[Message], header: bool
) -> Bools:
    """Which rows are comments, repeats of the header, units, totals, footnotes or closing lines.

    ``filled`` is the number of filled cells in each row. A note lists the skipped rows that might be data.
    """

    def cells(at: int) -> list[str]:
        return [column.values[column.codes[at]] for column in grid]

    comments = np.array([layout.is_comment(value) for value in grid[0].values])[grid[0].codes]
    skipped = comments.copy()
    if header:
        skipped |= np.all([column.codes == column.codes[0] for column in grid], axis=0)
    # Doubtful rows are skipped too, but with a note. The first kind is a comment that fills every column.
    doubtful = comments & (filled == len(grid)) & (filled > 1)
    last = np.flatnonzero((filled > 0) & ~skipped).max(initial=0)
    if len(numbers) > 2:
        if header:
            doubtful[1] |= layout.is_units(cells(1))
            for at in (1, 2):
                doubtful[1 : at + 1] |= layout.is_survey_header(cells(0), cells(at))
        doubtful[last] |= layout.is_total(cells(last))
    # A closing line is the last row or, where several files were pasted together, is alone in its row.
    alone = np.flatnonzero(filled == 1)
    for column in grid if alone.size else ():
        doubtful[alone] |= column.take(alone).where(layout.is_closing_line)
    doubtful[last] |= layout.is_closing_line(next(filter(None, cells(last)), ""))
    # Footnotes have one cell each, and an empty row parts them from the last row that has several.
    with_several_cells = np.flatnonzero((filled > 1) & ~skipped)
    if with_several_cells.size:
        end = with_several_cells[-1]
        empty_rows = end + np.flatnonzero(filled[end:] == 0)
        if empty_rows.size:
            below = slice(empty_rows[0], None)
            doubtful[below] |= (filled[below] > 0) & ~skipped[below]
    skipped[0] = doubtful[0] = False
    if doubtful.any():
        notes.append(
            Message(
                "Skipped as comments, units, totals, footnotes or more headers: rows {rows}.",
                rows=short_list(numbers[doubtful]),
            )
        )
    return skipped | doubtful


def _to_columns(name: str, records: Iterator[list[str]], limits: Limits) -> list[Column]:
    """Turn rows into as many columns as the longest row fills. This is the hot loop of reading a file."""
    numberings: list[dict[str, int]] = []  # for each column, the code of each text
    codes: list[array.array[int]] = []  # for each column, the code in each row
    rows_done = 0
    while chunk := list(itertools.islice(records, _CHUNK)):
        width = len(numberings)
        ragged = set(map(len, chunk)) != {width}
        if ragged:
            width = max(width, *map(layout.filled_width, chunk))
        if width > _MOST_COLUMNS:
            raise InputError("{name} is over the limit of {limit:,} columns.", name=name, limit=_MOST_COLUMNS)
        limits.check_table(name, rows_done + len(chunk), width)
        while len(numberings) < width:  # a new column is empty in all the earlier rows
            code_of = numbering()
            numberings.append(code_of)
            codes.append(array.array("q", [code_of[""]] * rows_done if rows_done else []))
        if ragged:
            chunk = [cells[:width] + [""] * (width - len(cells)) for cells in chunk]
        for code_of, column_codes, cells in zip(numberings, codes, zip(*chunk, strict=True), strict=True):
            column_codes.extend(map(code_of.__getitem__, cells))
        rows_done += len(chunk)
    return [
        _clean_column(list(code_of), np.asarray(column_codes, dtype=np.intp), distinct=True)
        for code_of, column_codes in zip(numberings, codes, strict=True)
    ]
