"""Which columns of a table hold the words, and which their groups."""

import itertools
import re

import numpy as np

from ..arrays import Ints
from ..words import fold
from .names import familiar, named, rank
from .table import Table

_NUMBER = re.compile(r"[-+]?[\d.,]+(e[-+]?\d+)?", re.IGNORECASE)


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


def word_column(table: Table, kept: Ints, taken: tuple[str, ...]) -> str:
    """The column with a usual name, or else the one with the most distinct texts."""
    free = tuple(name for name in table.columns if name not in taken) or table.columns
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
