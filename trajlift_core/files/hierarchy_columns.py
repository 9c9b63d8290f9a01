"""Which columns of a table hold the words, and which their groups."""

import itertools
import re

import numpy as np

from ..arrays import Ints
from ..messages import InputError
from ..words import fold
from .names import familiar, named, rank
from .table import Table

_NUMBER = re.compile(r"[-+]?[\d.,]+(e[-+]?\d+)?", re.IGNORECASE)
_FRACTION = re.compile(r"\d+[.,:][\d.,:]*[1-9]\d*")
_MEASURES = ("position", "onset", "time", "pause_after", "pause_before")


def has_header(table: Table, mentioned: list[str]) -> bool:
    """Whether the first row names the columns. A group's name comes back below; a column's does not."""
    first = [column.values[column.codes[0]] for column in table.grid]
    if {fold(name) for name in mentioned if not name.isdigit()} & set(map(fold, first)):
        return True
    keys = [column.folded() for column in table.grid]
    unique = [not cell or key[0] not in key[1:] for cell, key in zip(first, keys, strict=True)]
    known = sum(familiar(cell) and alone for cell, alone in zip(first, unique, strict=True))
    if known > 1 or not all(unique):
        return known > 1
    if known:
        return True
    # Nothing is familiar and nothing comes back: it is a header unless groups of one word are usual here.
    return any(len(key) > 2 and 1 not in np.bincount(key[1:]) for key in keys)


def are_lists(table: Table) -> bool:
    """Whether the table looks like lists side by side: no column has a usual name or repeats a text."""
    texts = [column for column in table.grid if not _numeric(column.take(slice(1, None)).present())]
    if len(texts) < 2 or any(named(table.with_header(True).columns, role) for role in ("word", "level")):
        return False
    filled = [column.folded()[~column.blank()] for column in texts]
    unbroken = all(
        len(keys) > 2 and not column.blank()[: len(keys)].any()
        for column, keys in zip(texts[:2], filled, strict=False)
    )
    return (unbroken or len(texts) > len(table.numbers) > 1) and all(
        10 * len(np.unique(keys)) >= 9 * len(keys) for keys in filled
    )


def _measures(table: Table, name: str) -> bool:
    """Whether a column holds times or positions, by its name or its fractions."""
    values = [text for text in table.distinct(name) if text]
    if named((name,), "word") or 2 * sum(text[0].isdigit() for text in values) <= len(values):
        return False
    return any(named((name,), role) for role in _MEASURES) or any(map(_FRACTION.fullmatch, values))


def _counts(cells: list[str]) -> bool:
    """Whether every number is one more than the last, or starts again."""
    numbers = np.array([int(cell) if cell.isdecimal() and len(cell) < 10 else np.nan for cell in cells])
    return bool(np.all((np.diff(numbers) == 1) | ((numbers[1:] == numbers[0]) & (np.diff(numbers) < 0))))


def word_column(table: Table, kept: Ints, taken: tuple[str, ...]) -> str:
    """The column with a usual name, or else the one with the most distinct texts."""
    possible = tuple(name for name in table.columns if not _measures(table, name))
    if not possible:
        raise InputError("{name} holds times or positions, but no column of words.", name=table.name)
    free = tuple(name for name in possible if name not in taken) or possible
    values = {name: [text for text in table.column(name).take(kept).present() if text] for name in free}
    most = max(map(len, values.values()))
    if usual := [name for name in named(free, "word") if 2 * len(values[name]) > most]:
        return min(usual, key=lambda name: _numeric(values[name]))

    def fitness(name: str) -> tuple[bool, bool, int]:
        other = any(rank(name, role) is not None for role in ("level", "attribute", "participant"))
        return not other, 2 * len(values[name]) > most and not _numeric(values[name]), len(values[name])

    return max(free, key=fitness)


def level_columns(table: Table, kept: Ints, word: str) -> tuple[str, ...]:
    """The columns that group the words and nest in one another, coarsest first.

    A column named like a level is always one. Any other must group the words, and nest with those chosen.
    """
    words = table.column(word).take(kept)
    rows = kept[np.sort(np.unique(words.folded(), return_index=True)[1])]  # each word's first row
    rows = rows[~table.column(word).blank()[rows]]
    columns = {name: table.column(name).filled_down().take(rows) for name in table.columns if name != word}
    keys = {name: column.folded() for name, column in columns.items() if 2 * column.blank().sum() < len(rows)}
    counts = {name: len(np.unique(key)) for name, key in keys.items()}

    def inside(fine: str, coarse: str) -> bool:
        """Whether nearly every group of one column lies in a single group of the other."""
        pairs = np.unique(keys[fine] * (keys[coarse].max() + 1) + keys[coarse])
        return counts[fine] > counts[coarse] and len(pairs) - counts[fine] <= counts[fine] // 6

    chosen = named(tuple(keys), "level")
    others = [
        name
        for name in keys
        if name not in chosen and rank(name, "attribute") is None and 1 < counts[name] < len(rows)
        if not _measures(table, name) and not _counts(columns[name].cells())
    ]
    numeric = {name for name in others if _numeric(columns[name].present())}
    for name in sorted(others, key=lambda name: (name in numeric, -counts[name]))[:100]:
        if name in numeric and chosen and not numeric.issuperset(chosen):
            continue  # list numbers and counts, beside named groups
        if all(inside(name, other) or inside(other, name) for other in chosen):
            chosen.append(name)

    # Where groups do not nest, as when "other" recurs under each domain, the columns' names give the order.
    ordered = sorted(chosen, key=counts.__getitem__)
    nested = all(inside(fine, coarse) for coarse, fine in itertools.pairwise(ordered))
    return tuple(ordered if nested or len(chosen) > len(named(tuple(keys), "level")) else chosen)


def _numeric(values: list[str]) -> bool:
    return all(_NUMBER.fullmatch(value) for value in values if value)
