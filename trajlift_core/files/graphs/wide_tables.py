"""Tables with a row of numbers for each word: a square table, or a table of vectors."""

from typing import NamedTuple

import numpy as np

from ...common.arrays import Floats, Ints
from ...common.messages import InputError, Message
from ...common.words import fold
from ...network import Pairs
from ..tables.table import Table
from .meaning import FilePairs
from .pair_tables import filled_columns, has_named_ends, sample_of
from .values import are_numbers, cell_at, is_number, label_of, not_a_number, read_numbers

_COLUMNS_LOOKED_AT = 12


class Square(NamedTuple):
    """The index of the column that names the rows, or None if only the header has names."""

    row_names: int | None


def find_square(table: Table) -> Square | None:
    """How a table is square, if its first row names the words whose rows follow."""
    table = table.with_header(True)
    header = [column.values[column.codes[0]] for column in table.grid]
    if not 1 < len(table) <= 2 * len(header):
        return None
    for at in range(min(3, len(header) - 1)):
        rows, columns = (
            {fold(cell) for cell in table.column(at + 1).cells()},
            set(map(fold, header[at + 1 :])),
        )
        shared = (rows & columns) - {""}
        if len(shared) > 1 and 2 * len(shared) > min(len(rows), len(columns)) and not is_number(header[at]):
            return Square(at) if _mostly_numbers(table, at + 1) else None
    has_only_column_names = len(table) == len(header) and not any(map(is_number, header))
    is_square = has_only_column_names and not has_named_ends(table) and are_numbers(sample_of(table, 0))
    return Square(None) if is_square and _mostly_numbers(table, 0) else None


def _mostly_numbers(table: Table, start: int) -> bool:
    """Whether the columns from ``start`` hold numbers. A triangular table's diagonal may hold dashes."""
    columns = range(start, min(start + _COLUMNS_LOOKED_AT, len(table.grid)))
    return are_numbers([cell for at in columns for cell in sample_of(table, at) if cell.strip("-–—.")])


def read_square(table: Table, square: Square, notes: list[Message], *, gaps_are_zero: bool) -> FilePairs:
    """Every cell of a square table as a pair. A gap takes the value of its mirror image."""
    table = table.with_header(True)
    start = 0 if square.row_names is None else square.row_names + 1
    columns = [at for at in range(start, len(table.grid)) if cell_at(table, -1, at)]
    column_words = [cell_at(table, -1, at) for at in columns]
    words = column_words if square.row_names is None else table.column(start).cells()
    beyond = [table.grid[at].blank()[1:] for at in range(start, len(table.grid)) if at not in columns]
    if beyond and not np.all(beyond):
        raise InputError(
            "The table is not square: row {row} has a value in a column that the header does not name.",
            row=int(table.rows[np.argmin(np.all(beyond, axis=0))]),
        )
    row_of, column_of = _positions(words), _positions(column_words)
    if extra := [column_words[at] for key, at in column_of.items() if key not in row_of]:
        raise InputError(
            "The table is not square: there is a column {word}, but no such row.", word=repr(extra[0][:60])
        )
    if extra := [words[at] for key, at in row_of.items() if key not in column_of]:
        raise InputError(
            "The table is not square: there is a row {word}, but no such column.", word=repr(extra[0][:60])
        )

    columns = [columns[column_of[key]] for key in row_of]
    values = read_numbers(table, columns)
    is_known = np.isfinite(values)
    is_blank = np.column_stack([table.grid[at].blank()[1:] for at in columns])
    is_bad = ~is_known & ~(is_blank & (is_known.T | gaps_are_zero))
    np.fill_diagonal(is_bad, False)
    if is_bad.any():
        row, column = divmod(int(is_bad.argmax()), len(words))
        raise not_a_number(table, row, columns[column])
    notes.append(Message("The graph was read as a square table."))
    first, second = np.nonzero(is_known)
    corner = "" if square.row_names is None else cell_at(table, -1, square.row_names)
    return FilePairs(
        Pairs(words, first, second, values[first, second]), table.rows[first], label_of(table, corner)
    )


def _positions(words: list[str]) -> dict[str, int]:
    positions: dict[str, int] = {}
    for at, word in enumerate(words):
        if positions.setdefault(fold(word), at) != at:
            raise InputError("The table has two rows or two columns for {word}.", word=repr(word[:60]))
    return positions


def find_vector_words(table: Table) -> int | None:
    """The index of the column of words, if it is the only one with text, beside several with numbers."""
    columns = filled_columns(table)
    texts = [at for at in columns if not are_numbers(sample_of(table, at))]
    return texts[0] if len(texts) == 1 and len(columns) > 2 and not has_named_ends(table) else None


def read_vector_rows(table: Table, word_column: int, kept: Ints) -> dict[str, Floats]:
    """Each word's vector. A column that has no name, before the words, only numbers the rows."""
    columns = [
        at
        for at in filled_columns(table)
        if at > word_column or (at < word_column and (not table.header or cell_at(table, -1, at)))
    ]
    values = read_numbers(table, columns)[kept]
    if (bad := np.argwhere(~np.isfinite(values))).size:
        raise not_a_number(table, kept[bad[0, 0]], columns[bad[0, 1]])
    words = table.column(word_column + 1).take(kept).cells()
    if "" in words:
        raise InputError("Row {row} has no word.", row=int(table.rows[kept[words.index("")]]))
    _positions(words)
    return dict(zip(words, values, strict=True))


def surely_holds_vectors(table: Table) -> bool:
    """Whether a table has one column of words, and a header that only numbers the others."""
    names = [column.values[column.codes[0]] for column in table.grid[1:]]
    counted = ["".join(filter(str.isdecimal, name)) for name in names]
    is_counted = any(counted == [str(start + at) for at in range(len(names))] for start in (0, 1))
    return is_counted and find_vector_words(table) == 0 and any("." in cell for cell in sample_of(table, 1))
