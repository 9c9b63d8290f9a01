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
from .values import (
    Rank,
    are_numbers,
    data_of,
    first_row_of,
    is_number,
    label_of,
    meaning_in,
    not_a_number,
    rank_of,
    read_numbers,
)

# The usual names of the two columns of words. Two names that differ only in a last 1 and 2 count too.
_END_NAMES = (
    *(("source", "target"), ("src", "dst"), ("from", "to"), ("first", "second"), ("a", "b"), ("u", "v")),
    *(("cue", "target"), ("cue", "response"), ("node", "neighbor"), ("node", "neighbour")),
    ("ego", "alter"),
)
_ENDINGS = (("1", "2", "3"), ("a", "b", "c"))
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
    columns = [[cells[at] for cells in below if at < len(cells)] for at in range(len(first))]
    numeric = [at for at, cells in enumerate(columns) if are_numbers(cells)]
    textual = [at for at, cells in enumerate(columns) if any(cells) and at not in numeric]

    words_below = {fold(cell) for at in textual for cell in columns[at] if cell}
    has_word_again = any(fold(first[at]) in words_below for at in textual)
    is_written_twice = any([*map(fold, cells)] == [*map(fold, first)] for cells in below)
    if has_word_again and not is_written_twice:  # as in "dog,wolf,high" above "dog,cat,3"
        return False
    return (
        not first[0]  # as above the numbers of the rows
        or any(first[at] and not is_number(first[at]) for at in numeric)  # "rating" above 3
        or any(is_number(first[at]) for at in textual)  # "0" above "dog"
        or any(has_role(cell, *_OTHER_FILES_ROLES) for cell in first)
        or _named_ends(first) is not None
    )


def _named_ends(names: Sequence[str]) -> tuple[int, int] | None:
    """The indices of the two columns whose names are usual for the two ends of an edge."""
    keys = [re.sub(r"[\W_]", "", fold(name)) for name in names]
    candidates = [*_END_NAMES]
    for stem in filter(None, (key[:-1] for key in keys)):  # "word1" and "word2", unless there is a "word3"
        for one, two, three in _ENDINGS:
            if stem + three not in keys:
                candidates.append((stem + one, stem + two))
    found = next((ends for ends in candidates if set(ends) <= set(keys)), None)
    return (keys.index(found[0]), keys.index(found[1])) if found else None


def sample_of(table: Table, column: int) -> list[str]:
    return data_of(table, column).take(slice(_SAMPLE)).cells()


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
    first_row = first_row_of(table)
    if len(first_row) > 2 and all(map(is_number, first_row)) and first_row == table.grid[0].cells():
        raise InputError("It looks like a square table with no words. Put the words in a row above it.")
    texts = [at for at in columns if not are_numbers(sample_of(table, at))]
    ends = _named_ends(names) if table.header else None
    # Where the words are themselves numbers, only an empty name tells them from the numbers of the rows.
    has_other_words = ends or len(texts) > 1 or not first_row_of(table)[0]
    if (
        len(columns) > 2
        and has_other_words
        and columns[0] not in (ends or ())
        and _counts_rows(table, columns[0])
    ):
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
    value = _value_column(table, others, texts)
    if value is None and others and not table.header:
        raise InputError(
            "It has more than two columns of words, and no header. Name the two ends of each edge with "
            "--graph-columns. If it is an adjacency list, end its name with .adjlist."
        )
    return PairColumns(*ends, value)


def _value_column(table: Table, others: list[int], texts: list[int]) -> int | None:
    ranks = {at: rank_of(table.columns[at]) for at in others}
    ranks = {at: rank for at, rank in ranks.items() if rank > (Rank.LIKELY if at in texts else Rank.NEVER)}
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
    if unused := [repr(table.columns[at]) for at in filled_columns(table) if at not in columns]:
        notes.append(Message("Columns that were not used: {columns}.", columns=short_list(unused)))
    stands_alone = np.isin([first, second], [first[:1], second[:1]]).sum() == 2
    if stands_alone and not table.header and columns.value is None:
        notes.append(Message("The first row was read as an edge. If it is a header, use --graph-header yes."))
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
