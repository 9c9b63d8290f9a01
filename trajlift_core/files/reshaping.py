"""Reshaping a wide table, with a whole list in each row, column or cell, to one with a row per word."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..matching import Matcher
from ..messages import InputError, Message
from ..words import fold
from .table import Table, short_list
from .times import MISSING

LAYOUTS = ("rows", "columns", "cell")

# Numbered columns that belong together, by their numbers: {"1": "vf_1", "2": "vf_2"}.
Family = dict[str, str]


class _Answer(NamedTuple):
    """One answer in a table with a list in each row."""

    row: int  # the index of its row
    stem: str  # the stem of its column's name, which tells its list from others in that row
    number: str  # the number in its column's name
    word: str


def group_numbered_columns(columns: Sequence[str]) -> dict[str, Family]:
    """Group columns whose names differ only in their last number. The key is the rest of the name, its stem.

    >>> group_numbered_columns(["id", "vf_1", "vf_2"])
    {'id': {'': 'id'}, 'vf': {'1': 'vf_1', '2': 'vf_2'}}
    """
    found: dict[str, Family] = {}
    for name in columns:
        parts = re.fullmatch(r"(.*?)[\W_]*(\d+)\)?(\D*)", name) if len(name) < 200 else None
        stem, number = (parts[1] + parts[3], parts[2]) if parts else (name, "")
        if number in found.get(stem, ()):  # as for "vf-1" after "vf_1"
            stem = name
        found.setdefault(stem, {})[number] = name
    return found


def _is_answer(cell: str, known: Matcher) -> bool:
    """Whether a cell holds an answer. A mark such as "NA" does not, unless it is a word of the list."""
    return cell.lower() not in MISSING or cell in known


def from_rows(table: Table, word_columns: Sequence[str], known: Matcher) -> Table:
    """Reshape a table with a list in each row.

    Each family of word columns, such as w1, w2, is a list. Another family of about the same length, such as
    rt_1, rt_2, becomes one column beside the words.
    """
    all_families = group_numbered_columns(table.columns)
    in_file_order = _word_families(table, all_families, word_columns)
    lists = {stem: _in_number_order(family) for stem, family in in_file_order.items()}
    if any(list(lists[stem]) != list(in_file_order[stem]) for stem in lists):  # such as w1, w10, w2
        table = table.with_notes([Message("The columns of words were read in the order of their numbers.")])
    used = {name for family in lists.values() for name in family.values()}
    least_length = max(2, min(map(len, lists.values())) - 1)  # the first or the last word may have no time
    companions = {
        stem: family
        for stem, family in all_families.items()
        if stem and len(family) >= least_length and used.isdisjoint(family.values())
    }
    used |= {name for family in companions.values() for name in family.values()}

    cells = {name: table.column(name).cells() for name in table.columns}
    answers: list[_Answer] = []
    for row in range(len(table)):
        for stem, family in lists.items():
            in_list = [
                _Answer(row, stem, number, cells[name][row])
                for number, name in family.items()
                if _is_answer(cells[name][row], known)
            ]
            answers += in_list or [_Answer(row, stem, "", "")]  # an empty list is a sequence too
    per_word = {
        stem: [cells[family[one.number]][one.row] if one.number in family else "" for one in answers]
        for stem, family in companions.items()
    }
    rows = [answer.row for answer in answers]
    bounds = {"row": [str(table.rows[row]) for row in rows]}
    if len(lists) > 1:
        bounds["columns"] = [answer.stem for answer in answers]
    note = Message("Words come from the columns {columns}.", columns=short_list(map(_span, lists.values())))
    return _long_table(table, rows, used, [answer.word for answer in answers], per_word, bounds, note)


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


def from_columns(table: Table, word_columns: Sequence[str], known: Matcher) -> Table:
    """Reshape a table with a list in each column. The column's name becomes the list's id."""
    if len(table.sources) > 1:
        raise InputError("--layout columns reads one file at a time.")
    answers: list[tuple[int, str, str]] = []
    for name in word_columns:
        cells = table.column(name).cells()
        in_list = [(row, name, cell) for row, cell in enumerate(cells) if _is_answer(cell, known)]
        answers += in_list or [(0, name, "")]  # an empty list is a sequence too
    rows, ids, words = map(list, zip(*answers, strict=True))
    note = Message("Words come from the columns {columns}.", columns=short_list(map(repr, word_columns)))
    return _long_table(table, rows, set(table.columns), words, {}, {"column": ids}, note)


def from_cells(table: Table, word: str, known: Matcher) -> Table:
    """Reshape a table with a list in each cell of the column ``word``.

    Another column, such as that of the times, is split too if each of its cells has a value for every word.
    """
    lists = []
    for text in table.column(word).cells():
        answers = known.split(text) if _is_answer(text, known) else []
        lists.append(answers or [""])  # an empty list is a sequence too
    lengths = [len(answers) for answers in lists]
    per_word = {}
    for name in table.columns:
        if name == word:
            continue
        values = [re.split(r"[\s,;|]+", text.strip("[]() ")) for text in table.column(name).cells()]
        if [len(in_cell) for in_cell in values] == lengths and max(lengths) > 1:
            per_word[name] = [value for in_cell in values for value in in_cell]
    rows = np.repeat(np.arange(len(table)), lengths).tolist()
    words = [answer for answers in lists for answer in answers]
    bounds = {"row": [str(table.rows[row]) for row in rows]}
    note = Message("Words come from the columns {columns}.", columns=repr(word))
    return _long_table(table, rows, {word, *per_word}, words, per_word, bounds, note)


def _long_table(
    wide: Table,
    rows: list[int],
    used: set[str],
    words: list[str],
    per_word: dict[str, list[str]],
    bounds: dict[str, list[str]],
    note: Message,
) -> Table:
    """Build the long table. Its first column holds the words.

    Args:
        wide: The table that is reshaped.
        rows: For each word, the index of its row in the wide table.
        used: The wide table's columns that were reshaped. The others repeat their value beside each word.
        words: The words.
        per_word: Further columns with a value for each word, such as its time.
        bounds: New columns that tell the lists apart.
        note: A remark for the user on where the words came from.
    """
    per_list = {name: wide.column(name).take(rows).cells() for name in wide.columns if name not in used}
    taken = {fold(name) for name in (*per_list, *per_word)}

    def unused_name(name: str) -> str:
        while fold(name) in taken:
            name += "_"
        return name

    bounds = {unused_name(name): cells for name, cells in bounds.items()}
    numbers = np.append(wide.numbers[0], wide.rows[rows])
    long = Table.of(wide.name, {unused_name("word"): words} | per_word | per_list | bounds, numbers)
    return replace(
        long,
        notes=(*wide.notes, note),
        sources=wide.sources or (wide,),
        origin=wide.origins[rows],
        bounds=(*(name for name in wide.bounds if name in per_list), *bounds),
        per_list=tuple(per_list),
    )
