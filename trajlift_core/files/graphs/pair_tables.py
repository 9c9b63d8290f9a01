"""A table with a pair of words in each row, and perhaps a value for the pair."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...common.arrays import Ints
from ...common.messages import InputError, Message
from ...common.words import fold
from ...network import Pairs
from ..tables.names import has_role
from ..tables.table import Table, short_list
from .meaning import FilePairs
from .values import are_numbers, is_number, label_of, meaning_in, not_a_number, rank_of, read_numbers

# The usual names of the two columns of words. Two names that differ only in a last 1 and 2 count too.
_END_NAMES = (
    *(("source", "target"), ("src", "dst"), ("from", "to"), ("first", "second"), ("a", "b"), ("u", "v")),
    *(("cue", "target"), ("cue", "response"), ("node", "neighbor"), ("node", "neighbour")),
)
_OTHER_FILES_ROLES = (
    "level",
    "parent",
    "participant",
    "list",
    "onset",
    "pause_after",
    "pause_before",
    "time",
)
_SAMPLE = 200  # the rows that tell a column of words from one of numbers


class PairColumns(NamedTuple):
    """The indices of the columns. A file of bare edges has no ``value``."""

    first: int
    second: int
    value: int | None = None


def first_row_is_header(rows: list[list[str]]) -> bool:
    """Whether the first of a graph table's opening rows names its columns."""
    first, *below = ([cell.strip() for cell in cells] for cells in rows if any(cells))
    if not below:
        return False
    columns = [[cells[at] for cells in below if at < len(cells)] for at in range(len(first))]
    is_numeric = [*map(are_numbers, columns)]
    words_below = {
        fold(cell) for own, numeric in zip(columns, is_numeric, strict=True) if not numeric for cell in own
    }
    repeats_first = any([*map(fold, cells)] == [*map(fold, first)] for cells in below)
    own_words = {fold(cell) for cell, numeric in zip(first, is_numeric, strict=True) if not numeric}
    if (own_words & words_below) - {""} and not repeats_first:
        return False
    is_unlike_its_column = any(
        is_number(cell) != numeric if cell else at == 0
        for at, (cell, numeric) in enumerate(zip(first, is_numeric, strict=True))
    )
    names_other_file = any(has_role(cell, *_OTHER_FILES_ROLES) for cell in first)
    return is_unlike_its_column or names_other_file or _named_ends(first) is not None


def _named_ends(names: Sequence[str]) -> tuple[int, int] | None:
    keys = [re.sub(r"[\W_]", "", fold(name)) for name in names]
    numbered = [
        (key, key[:-1] + second)
        for key in keys
        for first, second, third in ("123", "abc")
        if key[1:] and key.endswith(first) and key[:-1] + third not in keys
    ]
    found = next((ends for ends in (*_END_NAMES, *numbered) if set(ends) <= set(keys)), None)
    return (keys.index(found[0]), keys.index(found[1])) if found else None


def sample_of(table: Table, column: int) -> list[str]:
    start = int(table.header)
    return table.grid[column].take(slice(start, start + _SAMPLE)).cells()


def filled_columns(table: Table) -> list[int]:
    return [at for at, column in enumerate(table.grid) if not column.blank()[int(table.header) :].all()]


def has_named_ends(table: Table) -> bool:
    return table.header and _named_ends(table.columns) is not None


def _counts_rows(table: Table, column: int) -> bool:
    """Whether a column numbers the rows, as pandas and R do."""
    cells = sample_of(table, column)
    is_unnamed = table.header and table.columns[column] == str(column + 1)
    counts = any(cells == [str(start + at) for at in range(len(cells))] for start in (0, 1))
    return all(map(str.isdecimal, cells)) and (is_unnamed or counts)


def find_columns(table: Table) -> PairColumns:
    """The columns of the words and of the value, by their names or else by what they hold."""
    names, columns = table.columns, filled_columns(table)
    texts = [at for at in columns if not are_numbers(sample_of(table, at))]
    ends = _named_ends(names) if table.header else None
    may_count_rows = len(columns) > 2 and (ends or len(texts) > 1 or not table.grid[0].cells()[0])
    if may_count_rows and columns[0] not in (ends or ()) and _counts_rows(table, columns[0]):
        columns = columns[1:]
    if not ends:
        if len(columns) < 2:
            raise InputError(
                "It has only one column. A graph is a list of pairs of words, a square table, a network "
                "file, or a file of word vectors."
            )
        if table.header and (other := [name for name in names if has_role(name, *_OTHER_FILES_ROLES)]):
            raise InputError(
                "The column {column} suggests a hierarchy or recalls, and not a graph. If each row is an "
                "edge, name its columns with --graph-columns.",
                column=repr(other[0]),
            )
        most_varied = sorted(texts, key=lambda at: -len(set(sample_of(table, at))))
        first, second = sorted(most_varied[:2]) if len(texts) > 1 else columns[:2]
        ends = first, second
    others = [at for at in columns if at not in ends]
    return PairColumns(*ends, _value_column(table, others, texts))


def _value_column(table: Table, others: list[int], texts: list[int]) -> int | None:
    ranks = {at: rank_of(table.columns[at]) for at in others}
    ranks = {at: rank for at, rank in ranks.items() if rank == 2 or (rank >= 0 and at not in texts)}
    best = [at for at, rank in ranks.items() if rank == max(ranks.values())]
    if len(best) > 1:
        raise InputError(
            "Several columns could hold the pairs' values: {columns}. Name the two columns of words and the "
            "column of values with --graph-columns.",
            columns=short_list(repr(table.columns[at]) for at in best),
        )
    return best[0] if best else None


def chosen_columns(table: Table, chosen: str | Sequence[str]) -> PairColumns:
    names = table.find_all(chosen)
    if len(names) not in (2, 3):
        raise InputError(
            "--graph-columns needs two different columns of words, and may add a column of values after them."
        )
    return PairColumns(*map(table.columns.index, names))


def read_pairs(table: Table, columns: PairColumns, kept: Ints, notes: list[Message]) -> FilePairs:
    """The pairs in the data rows that passed the filters."""
    names = [table.columns[at] for at in columns if at is not None]
    table.require_values(names)
    is_blank = np.array([table.column(name).blank()[kept] for name in names])
    kept, is_blank = kept[~is_blank.all(axis=0)], is_blank[:, ~is_blank.all(axis=0)]
    if (spilt := kept[table.spills[kept]]).size:
        raise InputError("Row {row} has more cells than the first row.", row=int(table.rows[spilt[0]]))
    if (lacking := kept[is_blank[:2].any(axis=0)]).size:
        raise InputError("Row {row} lacks one of its two words.", row=int(table.rows[lacking[0]]))

    words, first, second = _numbered_words(table, names[:2], kept)
    values = np.ones(len(kept))
    if columns.value is None:
        notes.append(
            Message(
                "Each row was read as an edge, with no weight. Columns: {columns}.",
                columns=short_list(map(repr, names)),
            )
        )
    else:
        notes.append(
            Message(
                "Each row was read as two words and a value. Columns: {columns}.",
                columns=short_list(map(repr, names)),
            )
        )
        values = read_numbers(table, [columns.value])[kept, 0]
        if (bad := kept[~np.isfinite(values) & (first != second)]).size:
            raise not_a_number(table, bad[0], columns.value)
    if (first == second).all():
        raise InputError("No row has two different words.")
    label = "" if columns.value is None else label_of(table, names[2])
    known = np.isfinite(values)
    pairs = Pairs(words, first[known], second[known], values[known])
    return FilePairs(pairs, table.rows[kept[known]], label, is_network=columns.value is None)


def _numbered_words(table: Table, names: list[str], kept: Ints) -> tuple[list[str], Ints, Ints]:
    """The words as they first appear, and the numbers of each row's two words. Letter case is ignored."""
    first, second = (table.column(name).take(kept) for name in names)
    texts = first.values + second.values
    codes = np.column_stack([first.codes, second.codes + len(first.values)]).ravel()
    words: list[str] = []
    numbers: dict[str, int] = {}
    number_of_code = np.zeros(len(texts), int)
    for code in dict.fromkeys(codes.tolist()):
        number_of_code[code] = numbers.setdefault(fold(texts[code]), len(words))
        if number_of_code[code] == len(words):
            words.append(texts[code])
    return words, number_of_code[codes[::2]], number_of_code[codes[1::2]]


def surely_holds_pairs(table: Table) -> bool:
    """Whether a table can hardly be a hierarchy, recalls or aliases."""
    head = [[column.values[code] for code in column.codes[:_SAMPLE]] for column in table.grid]
    table = table.with_header(first_row_is_header([*map(list, zip(*head, strict=True))]))
    names = table.columns if table.header else ()
    ends = _named_ends(names)
    if ends and (fold(names[ends[0]]) == "source" or any(map(meaning_in, names))):
        return True
    texts = [at for at in filled_columns(table) if not are_numbers(sample_of(table, at))]
    if any(has_role(name, *_OTHER_FILES_ROLES) for name in names) or len(table.columns) < 2:
        return False
    if not ends and len(texts) not in (0, 2):
        return False
    first, second = (set(map(fold, table.distinct(at + 1))) for at in ends or texts or (0, 1))
    share_words = 2 * len(first & second) >= min(len(first), len(second))
    words_repeat = max(len(first), len(second)) < len(table)
    has_values = len(table.columns) > max(2, len(texts))
    return share_words and words_repeat and (has_values or len(table) >= len(first | second))
