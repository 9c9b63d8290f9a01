"""Which columns of a table hold the words, and which their groups."""

import itertools
import re

import numpy as np

from ...common.arrays import Ints
from ...common.messages import InputError, Message
from ...common.words import fold
from ..tables.names import has_role, is_usual_column_name, named
from ..tables.table import Column, Table, short_list

_NUMBER = re.compile(r"[-+]?[\d.,]+(e[-+]?\d+)?", re.IGNORECASE)
_FRACTION = re.compile(r"\d+[.,:][\d.,:]*[1-9]\d*")
_MEASUREMENT_ROLES = ("position", "onset", "time", "pause_after", "pause_before")


def has_header(table: Table, mentioned: list[str]) -> bool:
    """Whether the first row names the columns. ``mentioned`` are the columns that the user's options name.

    The main sign is that a group's name recurs further down its column, while a column's name does not.
    """
    if table.has_field_names:
        return True
    first_row = [column.values[column.codes[0]] for column in table.grid]
    if {fold(name) for name in mentioned if not name.isdigit()} & set(map(fold, first_row)):
        return True
    columns = [column.folded() for column in table.grid]
    recurs = [bool(cell) and codes[0] in codes[1:] for cell, codes in zip(first_row, columns, strict=True)]
    usual_names = sum(
        is_usual_column_name(cell) and not again for cell, again in zip(first_row, recurs, strict=True)
    )
    if usual_names > 1:
        return True
    if any(recurs):
        return False
    if usual_names:
        return True
    # The first row could still be a group of one word. Assume not, if some column has no other such group.
    return any(len(codes) > 2 and 1 not in np.bincount(codes[1:]) for codes in columns)


def holds_measurements(table: Table, name: str) -> bool:
    """Whether a column holds times or positions, by its name or its fractions."""
    values = [text for text in table.distinct(name) if text]
    mostly_numbers = 2 * sum(text[0].isdigit() for text in values) > len(values)
    if has_role(name, "word") or not mostly_numbers:
        return False
    return has_role(name, *_MEASUREMENT_ROLES) or any(map(_FRACTION.fullmatch, values))


def _is_counter(cells: list[str]) -> bool:
    """Whether the cells count rows: each is one more than the one above, or goes back to the first number."""
    numbers = np.array([int(cell) if cell.isdecimal() and len(cell) < 10 else np.nan for cell in cells])
    increases = np.diff(numbers)
    restarts = (numbers[1:] == numbers[0]) & (increases < 0)
    return bool(np.all((increases == 1) | restarts))


def _is_nearly_unique(column: Column) -> bool:
    """Whether a column has over two values for every three filled rows. A few rows are too few to tell."""
    filled = column.folded()[~column.blank()]
    value_count = len(np.unique(filled))
    return value_count > 5 and 3 * value_count > 2 * len(filled)


def word_column(table: Table, kept: Ints, levels: tuple[str, ...]) -> str:
    """Choose the column of words: one with a usual name, or else the one with the most distinct texts.

    Only the ``kept`` rows count. The ``levels`` that the user named are chosen only if nothing else is left.
    """
    possible = tuple(name for name in table.columns if not holds_measurements(table, name))
    if not possible:
        raise InputError("{name} holds times or positions, but no column of words.", name=table.name)
    candidates = tuple(name for name in possible if name not in levels) or possible
    texts = {name: [text for text in table.column(name).take(kept).present() if text] for name in candidates}
    most = max(map(len, texts.values()))
    varied = {name for name in candidates if 2 * len(texts[name]) > most}
    if usual := [name for name in named(candidates, "word") if name in varied]:
        return min(usual, key=lambda name: all_numbers(texts[name]))  # the first that is not all numbers

    def preference(name: str) -> tuple[bool, bool, int]:
        has_other_role = has_role(name, "level", "attribute", "participant")
        return not has_other_role, name in varied and not all_numbers(texts[name]), len(texts[name])

    return max(candidates, key=preference)


def level_columns(table: Table, kept: Ints, word: str, notes: list[Message]) -> tuple[str, ...]:
    """The columns that group the words and nest in one another, coarsest first.

    A column named like a level is always one. Any other must group the words, and nest with those chosen.
    If it is nearly unique to each word it is an id, and a note says so.
    """
    words = table.column(word).take(kept)
    rows = kept[np.sort(np.unique(words.folded(), return_index=True)[1])]  # each word's first row
    rows = rows[~table.column(word).blank()[rows]]
    columns = {name: table.column(name).filled_down().take(rows) for name in table.columns if name != word}
    # For each column that is mostly filled, the group of each word and the number of groups.
    groups = {
        name: column.folded() for name, column in columns.items() if 2 * column.blank().sum() < len(rows)
    }
    group_counts = {name: len(np.unique(codes)) for name, codes in groups.items()}

    def nests_in(fine: str, coarse: str) -> bool:
        """Whether nearly every group of one column lies in a single group of the other."""
        pairs = np.unique(groups[fine] * (groups[coarse].max() + 1) + groups[coarse])
        exceptions = len(pairs) - group_counts[fine]
        return group_counts[fine] > group_counts[coarse] and exceptions <= group_counts[fine] // 6

    named_levels = named(tuple(groups), "level")
    others = [
        name
        for name in groups
        if name not in named_levels
        and not has_role(name, "attribute")
        and 1 < group_counts[name] < len(rows)
        and not holds_measurements(table, name)
        and not _is_counter(columns[name].cells())
    ]
    if ids := [name for name in others if _is_nearly_unique(columns[name])]:
        others = [name for name in others if name not in ids]
        notes.append(
            Message(
                "Taken for ids and not for levels, because few words share a value: {columns}.",
                columns=short_list(map(repr, ids)),
            )
        )
    numeric = {name for name in others if all_numbers(columns[name].present())}
    chosen = list(named_levels)
    # Try text before numbers, and fine groups before coarse ones.
    for name in sorted(others, key=lambda name: (name in numeric, -group_counts[name]))[:100]:
        if name in numeric and chosen and not numeric.issuperset(chosen):
            continue  # beside groups that have names, numbers are more likely list numbers or counts
        if all(nests_in(name, other) or nests_in(other, name) for other in chosen):
            chosen.append(name)

    coarsest_first = sorted(chosen, key=group_counts.__getitem__)
    nested = all(nests_in(fine, coarse) for coarse, fine in itertools.pairwise(coarsest_first))
    if not nested and chosen == named_levels:
        # As when "other" recurs under each domain. The columns' names then give the order.
        return tuple(named_levels)
    return tuple(coarsest_first)


def all_numbers(values: list[str]) -> bool:
    return all(_NUMBER.fullmatch(value) for value in values if value)
