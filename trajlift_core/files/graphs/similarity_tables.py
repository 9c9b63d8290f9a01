"""Similarities from a table: a square one, or a list of pairs in three columns.

The readers of other tables look for a header of column names. A square table has words there, so this module
finds its own way through the rows.
"""

import csv
import itertools
import math
import re
import statistics
import unicodedata
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ...common.messages import InputError, Message
from ...common.words import fold
from ...graph import check_size
from ...hierarchy import Hierarchy
from ...similarities import number_or_nan, refuse_missing
from ..source import Limits, Upload, decode
from ..tables import delimited, layout, workbook
from ..tables.table import short_list

if TYPE_CHECKING:
    from pandas import DataFrame

_OPENING_ROWS = 50  # that are looked at to find the layout
_PAIR_COLUMNS = 3
_MAY_BE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


class _Row(NamedTuple):
    number: int  # as a spreadsheet shows it
    cells: list[str]


class _Numbers:
    """Reads the numbers of one file, which may have decimal commas or percent signs."""

    def __init__(self) -> None:
        self._has_decimal_comma = False
        self._doubtful: tuple[int, str] | None = None  # the first cell such as "1,234", with its row

    def read(self, cells: Sequence[str], row: int) -> Any:
        """The cells as floats. If some are not numbers, an array of objects in which those stay text."""
        try:
            return np.array(cells, dtype=float)
        except ValueError:
            values = [self.read_one(cell, row) for cell in cells]
            return np.array(values, dtype=object if str in map(type, values) else float)

    def read_one(self, cell: str, row: int) -> float | str:
        value = _number(cell)
        if "," in cell and not np.isnan(value):
            if _MAY_BE_THOUSANDS.fullmatch(cell):
                self._doubtful = self._doubtful or (row, cell)
            else:
                self._has_decimal_comma = True
        return cell if cell and np.isnan(value) else value

    def refuse_doubtful_commas(self) -> None:
        if self._doubtful and not self._has_decimal_comma:
            raise InputError(
                "Row {row} has {value}, whose comma may mark decimals or thousands. Write the numbers with a "
                "decimal point, and with no mark for thousands.",
                row=self._doubtful[0],
                value=repr(self._doubtful[1]),
            )


def _number(cell: str) -> float:
    """NaN if the cell is not a number."""
    text = unicodedata.normalize("NFKC", cell).replace("−", "-").replace(",", ".")
    return number_or_nan(text[:-1]) / 100 if text.endswith("%") else number_or_nan(text)


def _is_number(cell: str) -> bool:
    return not np.isnan(_number(cell))


def read_similarities(
    file: Upload, hierarchy: Hierarchy | None, limits: Limits, notes: list[Message]
) -> "DataFrame":
    """A file's similarities as a table with words for its index and columns, not yet checked.

    Args:
        file: Delimited text or a workbook.
        hierarchy: The words that are wanted, or None for all those of the file.
        limits: The largest file, table and graph to accept.
        notes: Remarks for the user are appended to it.
    """
    rows = _rows(file, limits, notes)
    opening = list(itertools.islice(rows, _OPENING_ROWS))
    wide = [row for row in opening if layout.filled_width(row.cells) >= _PAIR_COLUMNS]
    if not wide:
        raise InputError(
            "It has no row of three or more cells. A graph is a square table of similarities, a list with "
            "two words and their similarity in each row, or a file of word vectors."
        )
    margin = min(next(at for at, cell in enumerate(row.cells) if cell) for row in wide)  # of empty columns
    if all(row.cells[margin].isdecimal() and _is_pair(row.cells[margin + 1 :]) for row in wide[1:] or wide):
        margin += 1  # the rows are numbered
    every_row = (_Row(row.number, row.cells[margin:]) for row in itertools.chain(opening, rows))
    below_first = [row.cells[margin:] for row in wide[1:] or wide]
    if statistics.median_low(map(layout.filled_width, below_first)) <= _PAIR_COLUMNS and not any(
        _names_rows(row.cells[margin:], below_first) for row in wide
    ):
        notes.append(Message("The graph was read as a list of pairs."))
        return _from_pairs(every_row, below_first, hierarchy, limits.graph_words, notes)
    notes.append(Message("The graph was read as a square table."))
    header = next((row for row in wide if _names_rows(row.cells[margin:], below_first)), None)
    if header is None and all(
        len(cells) > 1 and cells[1] and not _is_number(cells[1]) for cells in below_first
    ):
        raise InputError(
            "It looks like a list of pairs, but row {row} has {count} cells. Keep only three columns: the "
            "two words and their similarity.",
            row=wide[-1].number,
            count=len(below_first[-1]),
        )
    header = header or max(wide, key=lambda row: sum(map(bool, row.cells)) >= len(wide[-1].cells) / 2)
    _note_skipped([row.number for row in opening if row.number < header.number], notes)
    from_header = (row for row in every_row if row.number >= header.number)
    return _from_square(file.name, from_header, hierarchy, limits, notes)


def _rows(file: Upload, limits: Limits, notes: list[Message]) -> Iterator[_Row]:
    """The rows that are neither empty nor comments, with their cells trimmed."""
    records: Iterator[list[str]]
    if file.is_zip:
        records = workbook.records(file, None, limits, notes)
    else:
        text, encoding_notes = decode(file)
        notes += encoding_notes
        limits.check_table(file.name, text.count("\n"))
        if re.search(r"[\t,;|，]", text):
            records = delimited.records(file.name, text, notes)
        else:  # as R's write.table gives it
            records = (_split_at_spaces(line) for line in text.split("\n"))
    for number, record in enumerate(records, start=1):
        cells = [cell.strip() for cell in record[: layout.filled_width(record)]]
        limits.check_table(file.name, number, len(cells))
        if cells and not layout.is_comment(cells[0]):
            yield _Row(number, cells)


def _split_at_spaces(line: str) -> list[str]:
    try:
        return next(csv.reader([line.strip()], delimiter=" ", skipinitialspace=True))
    except csv.Error:
        return line.split()


def _is_pair(cells: Sequence[str]) -> bool:
    return len(cells) == _PAIR_COLUMNS and sum(map(_is_number, cells)) == 1


def _names_rows(cells: Sequence[str], rows: Sequence[Sequence[str]]) -> bool:
    """Whether a row is the header of a square table: at least three of its cells also name rows."""
    if all(map(_is_number, cells)):  # in a table without names, a row repeats the first column
        return False
    return len({fold(cell) for cell in cells if cell} & {fold(row[0]) for row in rows if row}) >= 3


def _note_skipped(numbers: Sequence[int], notes: list[Message]) -> None:
    if numbers:
        notes.append(
            Message("Skipped as titles, headers or footnotes: rows {rows}.", rows=short_list(numbers))
        )


def _from_square(
    name: str, rows: Iterator[_Row], hierarchy: Hierarchy | None, limits: Limits, notes: list[Message]
) -> "DataFrame":
    """The first of ``rows`` is the header. Its corner may be empty, hold a label, or be left out."""
    from pandas import DataFrame

    header = next(rows).cells
    names = {fold(cell) for cell in header}
    if hierarchy is None:
        check_size(len(header) - 1, limits.graph_words)
    elif len(header) - 1 > limits.graph_words:  # so large a table is read only if it can serve the list
        refuse_missing([word for word in hierarchy.words if fold(word) not in names], len(hierarchy))
    numbers = _Numbers()
    words, values, skipped = [], [], []
    for row in rows:
        if row.cells == header or (len(row.cells) <= 1 and fold("".join(row.cells)) not in names):
            skipped.append(row.number)
        else:
            words.append(_Row(row.number, row.cells[:1]))
            limits.check_table(name, len(words), len(header))  # a short row will be as wide as the header
            values.append(numbers.read(row.cells[1:], row.number))
    numbers.refuse_doubtful_commas()
    _note_skipped(skipped, notes)

    index = [row.cells[0] for row in words]
    has_corner = not header[0] or fold(header[0]) not in map(fold, index)
    columns = header[1:] if has_corner else header
    if len(index) == len(header) and all(_is_number(word) and fold(word) not in names for word in index):
        # The rows have no names, and so are in the order of the columns.
        values = [np.append(_number(first), rest) for first, rest in zip(index, values, strict=True)]
        index = columns = header
    table = np.full((len(index), len(columns)), np.nan, np.result_type(float, *{row.dtype for row in values}))
    for at, (row, found) in enumerate(zip(words, values, strict=True)):
        if len(found) > len(columns):
            raise InputError(
                "The similarities are not square: row {row} has {found} values, but the header names {count} "
                "columns.",
                row=row.number,
                found=len(found),
                count=len(columns),
            )
        table[at, : len(found)] = found
    return DataFrame(table, index, columns)


def _from_pairs(
    rows: Iterator[_Row],
    sample: Sequence[Sequence[str]],
    hierarchy: Hierarchy | None,
    most_words: int,
    notes: list[Message],
) -> "DataFrame":
    """A square table from pairs. Those that are left out get the least similarity of the file."""
    from pandas import DataFrame

    def count_numbers(column: int) -> int:
        return sum(_is_number(cells[column]) for cells in sample if len(cells) > column)

    value_column = max(reversed(range(_PAIR_COLUMNS)), key=count_numbers)
    spellings, pairs = _read_pairs(rows, value_column, hierarchy, notes)
    if not pairs:
        raise InputError("No row has two different words and then a number.")
    if hierarchy is None:
        check_size(len(spellings), most_words)
    words = hierarchy.words if hierarchy else list(spellings.values())
    refuse_missing([word for word in words if fold(word) not in spellings], len(words))
    position = {fold(word): at for at, word in enumerate(words)}
    _note_unused_and_omitted(spellings, pairs, position, notes)
    table = np.full((len(words), len(words)), min(value for value, _ in pairs.values()))
    for (first, second), (value, _) in pairs.items():
        if first in position and second in position:
            table[position[first], position[second]] = table[position[second], position[first]] = value
    return DataFrame(table, words, words)


def _note_unused_and_omitted(
    spellings: Mapping[str, str],
    pairs: Collection[tuple[str, str]],
    wanted: Collection[str],
    notes: list[Message],
) -> None:
    """A misspelt word would otherwise lose its pair unnoticed."""
    if others := [word for key, word in spellings.items() if key not in wanted]:
        notes.append(
            Message(
                "Words that are not on the list, whose pairs are not used: {count:,}, such as {word}.",
                count=len(others),
                word=repr(others[0][:60]),
            )
        )
    given = sum(first in wanted and second in wanted for first, second in pairs)
    if omitted := math.comb(len(wanted), 2) - given:
        notes.append(
            Message("Pairs that are not given, and so get the least similarity: {count:,}.", count=omitted)
        )


def _read_pairs(
    rows: Iterator[_Row], value_column: int, hierarchy: Hierarchy | None, notes: list[Message]
) -> tuple[dict[str, str], dict[tuple[str, str], tuple[float, int]]]:
    """Each word's spelling, and each pair's similarity and row number. Both are by the words' `fold`."""
    numbers = _Numbers()
    keys: dict[str, str] = {}  # so that each spelling is folded once
    pairs: dict[tuple[str, str], tuple[float, int]] = {}
    headers: list[list[str]] = []
    skipped = []
    for row in rows:
        cells = row.cells + [""] * (_PAIR_COLUMNS - len(row.cells))
        value = numbers.read_one(cell := cells.pop(value_column), row.number)
        is_known = (
            hierarchy is not None and all(word in hierarchy for word in cells[:2]) if not keys else True
        )
        is_header = not is_known and (isinstance(value, str) or not cell or not all(cells))
        if is_header or row.cells in headers or (len(row.cells) == 1 and cells[0] not in keys):
            headers += [row.cells] * is_header
            skipped.append(row.number)
            continue
        if len(cells) > 2 or not all(cells):
            raise InputError(
                "Row {row} must have three cells, with two words and their similarity.", row=row.number
            )
        for word in cells:
            if word not in keys:
                keys[word] = fold(word)
        first, second = sorted(keys[word] for word in cells)
        if first == second:
            continue
        if isinstance(value, str) or not np.isfinite(value):
            raise InputError(
                "The similarity in row {row}, column {column} is {value}, which is not a finite number.",
                row=row.number,
                column=value_column + 1,
                value=repr(cell[:60]),
            )
        earlier, earlier_row = pairs.setdefault((first, second), (value, row.number))
        if not np.isclose(earlier, value, rtol=1e-6, atol=0):
            raise InputError(
                "Rows {first} and {second} give the pair {pair} two similarities, {earlier} and {value}.",
                first=earlier_row,
                second=row.number,
                pair=repr(" – ".join(cells)[:120]),
                earlier=earlier,
                value=value,
            )
    numbers.refuse_doubtful_commas()
    _note_skipped(skipped, notes)
    spellings: dict[str, str] = {}
    for word, key in keys.items():
        spellings.setdefault(key, word)
    return spellings, pairs
