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
from .values import (
    Rank,
    are_numbers,
    data_of,
    first_row_of,
    is_number,
    label_of,
    not_a_number,
    rank_of,
    read_numbers,
)

_COLUMNS_LOOKED_AT = 12


class Square(NamedTuple):
    """Where a square table has its parts, as indices of columns.

    Attributes:
        row_names: The column that names the rows. None if only the header has the words.
        values: The columns of numbers.
    """

    row_names: int | None
    values: list[int]


def find_square(table: Table) -> Square | None:
    """The parts of a table whose first row names the words of its other rows. None for any other table."""
    table = table.with_header(True)
    header = first_row_of(table)
    if not 1 < len(table) <= 2 * len(header):
        return None
    names = {*map(fold, header)} - {""}
    for at in (at for at, name in enumerate(header) if not is_number(name)):
        rows = {*map(fold, sample_of(table, at))}
        shared = (rows & names) - {fold(header[at])}
        if len(shared) > 1 and 2 * len(shared) > min(len(rows), len(names)):
            words = {*map(fold, data_of(table, at).cells())}
            values = [
                other
                for other, name in enumerate(header)
                if other != at
                and name
                and (fold(name) in words or (other > at and _holds_numbers(table, [other])))
            ]
            return Square(at, values) if _holds_numbers(table, values) else None
    every_column = [*range(len(header))]
    has_only_column_names = len(table) == len(header) and not any(map(is_number, header))
    is_square = has_only_column_names and not has_named_ends(table) and _holds_numbers(table, [0])
    return Square(None, every_column) if is_square and _holds_numbers(table, every_column) else None


def _holds_numbers(table: Table, columns: list[int]) -> bool:
    """Dashes do not count, because a triangular table may have them on its diagonal."""
    cells = (cell for at in columns[:_COLUMNS_LOOKED_AT] for cell in sample_of(table, at))
    return are_numbers([cell for cell in cells if cell.strip("-–—.")])


def read_square(table: Table, square: Square, notes: list[Message], *, gaps_are_zero: bool) -> FilePairs:
    """Every cell of a square table as a pair. A gap takes the value of its mirror image."""
    table = table.with_header(True)
    header, columns = first_row_of(table), square.values
    column_words = [header[at] for at in columns]
    words = column_words if square.row_names is None else data_of(table, square.row_names).cells()
    if table.spills.any():
        raise InputError("Row {row} has more cells than the first row.", row=int(table.rows[table.spills][0]))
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
    is_blank = np.column_stack([data_of(table, at).blank() for at in columns])
    is_bad = ~is_known & ~(is_blank & (is_known.T | gaps_are_zero))
    np.fill_diagonal(is_bad, False)
    if is_bad.any():
        row, column = divmod(int(is_bad.argmax()), len(words))
        raise not_a_number(table, row, columns[column])
    notes.append(Message("The graph was read as a square table."))
    first, second = np.nonzero(is_known)
    corner = "" if square.row_names is None else header[square.row_names]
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
    names_a_value = len(columns) == 3 and max(map(rank_of, table.columns)) > Rank.UNKNOWN
    is_pairs = has_named_ends(table) or names_a_value
    return texts[0] if len(texts) == 1 and len(columns) > 2 and not is_pairs else None


def read_vector_rows(table: Table, word_column: int, kept: Ints) -> dict[str, Floats]:
    """Each word's vector. A column that has no name, before the words, only numbers the rows."""
    header = first_row_of(table)
    columns = [
        at
        for at in filled_columns(table)
        if at > word_column or (at < word_column and (not table.header or header[at]))
    ]
    values = read_numbers(table, columns)[kept]
    if (bad := np.argwhere(~np.isfinite(values))).size:
        raise not_a_number(table, kept[bad[0, 0]], columns[bad[0, 1]])
    words = data_of(table, word_column).take(kept).cells()
    if "" in words:
        raise InputError("Row {row} has no word.", row=int(table.rows[kept[words.index("")]]))
    _positions(words)
    return dict(zip(words, values, strict=True))


def surely_holds_vectors(table: Table) -> bool:
    """Whether a table has one column of words, and a header that only numbers the others."""
    names = first_row_of(table)[1:]
    counted = ["".join(filter(str.isdecimal, name)) for name in names]
    is_counted = any(counted == [str(start + at) for at in range(len(names))] for start in (0, 1))
    return is_counted and find_vector_words(table) == 0 and any("." in cell for cell in sample_of(table, 1))
