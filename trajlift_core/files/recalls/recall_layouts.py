"""Recalls with a whole list in each row, column or cell, as a table with a row per word."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from ...common.arrays import Ints
from ...common.messages import InputError, Message
from ...recalls.matching import Matcher
from ..source import Limits
from ..tables import inline_pauses
from ..tables.reshaping import (
    Cells,
    Family,
    group_numbered_columns,
    long_table,
    pick_cells,
    split_cells,
    stack,
    unused_name,
)
from ..tables.table import Column, Table, short_list
from ..tables.times import MISSING

LAYOUTS = ("rows", "columns", "cell")

_TO_COMMAS = str.maketrans(dict.fromkeys(";|/\n\t，、；。", ","))
_PAUSE_MARK = "\0"  # it stands between a word and its pause. The readers remove it from every file's text.


def _is_answer(cell: str, known: Matcher) -> bool:
    """Whether a cell holds an answer. A mark such as "NA" does not, unless it is a word of the list."""
    return cell.lower() not in MISSING or cell in known


def _answers(table: Table, names: Sequence[str], known: Matcher) -> Cells:
    return pick_cells([table.column(name) for name in names], lambda cell: _is_answer(cell, known))


def _in_order_with_empty_lists(
    list_of_answer: Ints, list_count: int, answers: Column
) -> tuple[Ints, Ints, Column]:
    """Sort answers by their list, and give each list without any one empty answer, so that it is a sequence.

    Returns:
        For each resulting answer its list, its index among the given answers or -1, and its text.
    """
    empty_lists = np.flatnonzero(np.bincount(list_of_answer, minlength=list_count) == 0)
    lists = np.append(list_of_answer, empty_lists)
    order = np.argsort(lists, kind="stable")
    indices = np.where(order < len(list_of_answer), order, -1)
    return lists[order], indices, stack([answers, Column.of([""])]).take(indices)


def from_rows(table: Table, word_columns: Sequence[str], known: Matcher, limits: Limits) -> Table:
    """Reshape a table with a list in each row.

    Each family of word columns, such as w1, w2, is a list. Another family of about the same length, such as
    rt_1, rt_2, becomes one column beside the words.
    """
    all_families = group_numbered_columns(table.columns)
    in_file_order = _word_families(table, all_families, word_columns)
    lists = {stem: _in_number_order(family) for stem, family in in_file_order.items()}
    if any(list(lists[stem]) != list(in_file_order[stem]) for stem in lists):  # such as w1, w10, w2
        table = table.with_notes([Message("The columns of words were read in the order of their numbers.")])
    names = [name for family in lists.values() for name in family.values()]
    numbers = [number for family in lists.values() for number in family]
    least_length = max(2, min(map(len, lists.values())) - 1)  # the first or the last word may have no time
    companions = {
        stem: family
        for stem, family in all_families.items()
        if stem and len(family) >= least_length and set(names).isdisjoint(family.values())
    }

    answers = _answers(table, names, known)
    family_of_column = np.repeat(np.arange(len(lists)), [len(family) for family in lists.values()])
    list_numbers, indices, words = _in_order_with_empty_lists(
        answers.rows * len(lists) + family_of_column[answers.columns], len(table) * len(lists), answers.texts
    )
    rows, families = np.divmod(list_numbers, len(lists))
    limits.check_table(table.name, len(rows) + 1, len(companions) + 1)

    # Each word takes the cell that has its own number in the other family, or else the final empty cell.
    per_word = {}
    for stem, family in companions.items():
        place = {number: at for at, number in enumerate(family)}
        places = np.append(np.array([place.get(number, -1) for number in numbers])[answers.columns], -1)
        cells = stack([*map(table.column, family.values()), Column.of([""])])
        per_word[stem] = cells.take(np.where(places[indices] < 0, -1, places[indices] * len(table) + rows))
    bounds = {"row": _row_numbers(table, rows)}
    if len(lists) > 1:
        bounds["columns"] = Column(list(lists), families)
    used = {*names, *(name for family in companions.values() for name in family.values())}
    table = _with_source_note(table, short_list(map(_span, lists.values())))
    return _recall_table(table, rows, used, words, per_word, bounds, limits)


def _word_families(
    table: Table, all_families: dict[str, Family], word_columns: Sequence[str]
) -> dict[str, Family]:
    """The families that have a column of words. Each is one list."""
    lists = {
        stem: family for stem, family in all_families.items() if set(family.values()) & set(word_columns)
    }
    if "" in lists:  # columns without names: the words start at the first that holds some
        first = min(map(table.columns.index, word_columns))
        lists[""] = {number: name for number, name in lists[""].items() if table.columns.index(name) >= first}
    if any(len(family) == 1 for family in lists.values()):
        # The names are not numbered, as with "first", "second". Read all the columns as one list.
        names = [name for name in table.columns if any(name in family.values() for family in lists.values())]
        return {"": {str(number): name for number, name in enumerate(names, start=1)}}
    return lists


def _in_number_order(family: Family) -> Family:
    return {number: family[number] for number in sorted(family, key=lambda number: number.zfill(9))}


def _span(family: Family) -> str:
    """A family's first and last column, for a message."""
    names = list(family.values())
    return repr(names[0]) if len(names) == 1 else f"{names[0]!r} … {names[-1]!r}"


def from_columns(table: Table, word_columns: Sequence[str], known: Matcher, limits: Limits) -> Table:
    """Reshape a table with a list in each column. The column's name becomes the list's id."""
    if len(table.sources) > 1:
        raise InputError("--layout columns reads one file at a time.")
    answers = _answers(table, word_columns, known)
    lists, indices, words = _in_order_with_empty_lists(answers.columns, len(word_columns), answers.texts)
    rows = np.append(answers.rows, 0)[indices]  # an empty list is reported at the first row
    table = _with_source_note(table, short_list(map(repr, word_columns)))
    bounds = {"column": Column(list(word_columns), lists)}
    return _recall_table(table, rows, set(table.columns), words, {}, bounds, limits)


def from_cells(table: Table, word: str, known: Matcher, limits: Limits) -> Table:
    """Reshape a table with a list in each cell of the column ``word``.

    Pauses that are written between the words go into a new column. Another column, such as that of the
    times, is split too if each of its cells has a value for every word.
    """
    has_pauses = inline_pauses.have_pauses(table.distinct(word), known)
    _refuse_too_many(table, word, inline_pauses.count_numbers if has_pauses else _count_items, limits)
    tokenizer = inline_pauses.Tokenizer(known)

    def split(text: str) -> list[str]:
        answers = []
        if _is_answer(text, known):
            answers = _words_with_pauses(text, tokenizer) if has_pauses else known.split(text)
        return answers or [""]  # an empty list is a sequence too

    rows, words = split_cells(table, word, split, limits)
    lengths = np.bincount(rows)
    per_word = {
        name: split_cells(table, name, _values_in, limits)[1]
        for name in table.columns
        if name != word and _has_value_per_word(table.column(name), lengths)
    }
    used = {word, *per_word}
    table = _with_source_note(table, repr(word))
    pause_column = None
    if has_pauses:
        pause_column = unused_name("pause_after", table.columns)
        texts, _, pauses = zip(*(text.partition(_PAUSE_MARK) for text in words.values), strict=True)
        per_word[pause_column] = Column.of(pauses).take(words.codes)
        words = Column.of(texts).take(words.codes)
        note = Message(
            "The numbers between the words of {column} were read as pauses, into the column {pauses}.",
            column=repr(word),
            pauses=repr(pause_column),
        )
        table = table.with_notes([note])
    long = _recall_table(table, rows, used, words, per_word, {"row": _row_numbers(table, rows)}, limits)
    return replace(long, pause_column=pause_column)


def _count_items(text: str) -> int:
    """The number of items between a cell's separators, or between its spaces if it has no separators."""
    items = text.translate(_TO_COMMAS).split(",")
    return len(text.split()) if len(items) == 1 else len(items) - items.count("") - items.count(" ")


def _refuse_too_many(table: Table, word: str, count: Callable[[str], int], limits: Limits) -> None:
    """Refuse cells that would give too many rows, by a count that is far quicker than matching the words."""
    column = table.column(word)
    counts = np.array([count(text) for text in column.values])
    limits.check_table(table.name, int(counts[column.codes].sum()) + 1, len(table.grid))


def _words_with_pauses(text: str, tokenizer: inline_pauses.Tokenizer) -> list[str]:
    """The words of a cell, each followed by `_PAUSE_MARK` and its pause if it has one.

    A pause before the first word lies between no two words, and is dropped. Two pauses in a row are kept
    together, so that the report shows them as a time that cannot be read.
    """
    words: list[str] = []
    for token, is_pause in tokenizer.tokens(text.translate(_TO_COMMAS)):
        if not is_pause:
            words.append(token)
        elif words:
            words[-1] += f" and {token}" if _PAUSE_MARK in words[-1] else _PAUSE_MARK + token
    return words


def _values_in(cell: str) -> list[str]:
    return re.split(r"[\s,;|]+", cell.strip("[]() "))


def _has_value_per_word(column: Column, lengths: Ints) -> bool:
    """Whether each cell of a column lists as many values as its row has words."""
    pairs = zip(column.codes, lengths, strict=True)
    return lengths.max() > 1 and all(len(_values_in(column.values[code])) == length for code, length in pairs)


def _row_numbers(table: Table, rows: Ints) -> Column:
    return Column.of(map(str, table.rows.tolist())).take(rows)


def _with_source_note(table: Table, columns: str) -> Table:
    return table.with_notes([Message("Words come from the columns {columns}.", columns=columns)])


def _recall_table(
    wide: Table,
    rows: Ints,
    used: set[str],
    words: Column,
    per_word: dict[str, Column],
    bounds: dict[str, Column],
    limits: Limits,
) -> Table:
    """The `long_table` with the words first, and last the new ``bounds`` that tell the lists apart."""
    taken = [*(name for name in wide.columns if name not in used), *per_word]
    long = long_table(wide, rows, {unused_name("word", taken): words} | per_word, used, limits)
    bounds = {unused_name(name, taken): column for name, column in bounds.items()}
    added = (stack([Column.of([name]), column]) for name, column in bounds.items())
    return replace(long, grid=(*long.grid, *added), bounds=(*long.bounds, *bounds))
