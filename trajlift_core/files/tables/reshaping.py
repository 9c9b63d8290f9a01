"""Reshaping a wide table to one with a row per word. Hierarchies and recalls both use these steps.

`pick_cells` and `split_cells` find the words, and the row of the wide table that each came from.
`long_table` then puts the other cells of that row beside each word.
"""

import array
import re
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...common.arrays import Ints
from ...common.words import fold
from ..source import Limits
from .names import QUALTRICS_LOOP
from .table import Column, Table, numbering

# Numbered columns that belong together, by their numbers: {"1": "vf_1", "2": "vf_2"}.
Family = dict[str, str]

_LAST_NUMBER = re.compile(r"(.*?)[\W_]*(\d+)\)?(\D*)")


class Cells(NamedTuple):
    """Some cells of a table, column by column.

    Attributes:
        rows: The index of each cell's row.
        columns: The index of each cell's column, among the columns that were searched.
        texts: The text of each cell.
    """

    rows: Ints
    columns: Ints
    texts: Column

    def by_row(self) -> "Cells":
        """The same cells, row by row."""
        order = np.argsort(self.rows, kind="stable")
        return Cells(self.rows[order], self.columns[order], self.texts.take(order))


def group_numbered_columns(columns: Sequence[str]) -> dict[str, Family]:
    """Group columns whose names differ only in their number. The key is the rest of the name, its stem.

    >>> group_numbered_columns(["id", "vf_1", "vf_2", "1_Q7", "2_Q7"])
    {'id': {'': 'id'}, 'vf': {'1': 'vf_1', '2': 'vf_2'}, 'Q7': {'1': '1_Q7', '2': '2_Q7'}}
    """
    found: dict[str, Family] = {}
    for name in columns:
        stem, number = name, ""
        if loop := QUALTRICS_LOOP.fullmatch(name):
            number, stem = loop.groups()
        elif len(name) < 200 and (parts := _LAST_NUMBER.fullmatch(name)):
            stem, number = parts[1] + parts[3], parts[2]
        if number in found.get(stem, ()):  # as for "vf-1" after "vf_1"
            stem = name
        found.setdefault(stem, {})[number] = name
    return found


def stack(columns: Iterable[Column]) -> Column:
    """Put columns end to end."""
    code_of = numbering()
    codes = [np.array([code_of[text] for text in one.values], np.intp)[one.codes] for one in columns]
    return Column(list(code_of), np.concatenate(codes))


def pick_cells(columns: Sequence[Column], test: Callable[[str], object]) -> Cells:
    """The cells of some columns whose text passes a test."""
    rows = [np.flatnonzero(column.where(test)) for column in columns]
    return Cells(
        np.concatenate(rows),
        np.repeat(np.arange(len(columns)), [len(picked) for picked in rows]),
        stack(column.take(picked) for column, picked in zip(columns, rows, strict=True)),
    )


def split_cells(
    table: Table, name: str, split: Callable[[str], Sequence[str]], limits: Limits
) -> tuple[Ints, Column]:
    """Split each cell of a column into its items. Gives the index of each item's row, and the items.

    Each distinct text is split once. The items are counted meanwhile, so that a table which would be over
    the ``limits`` is refused before it is built.
    """
    column = table.column(name)
    uses = np.bincount(column.codes, minlength=len(column.values))
    lengths = np.zeros(len(column.values), np.intp)
    code_of = numbering()
    item_codes = array.array("q")  # the items of all the distinct texts, end to end
    total = 0
    for code in np.flatnonzero(uses).tolist():
        items = split(column.values[code])
        total += len(items) * int(uses[code])
        limits.check_table(table.name, total + 1, len(table.grid))
        lengths[code] = len(items)
        item_codes.extend(map(code_of.__getitem__, items))
    per_row = lengths[column.codes]
    rows = np.repeat(np.arange(len(table)), per_row)
    # A row's items begin at one place among those of the distinct texts, and at another in the result.
    shifts = (np.cumsum(lengths) - lengths)[column.codes] - (np.cumsum(per_row) - per_row)
    return rows, Column(list(code_of), np.asarray(item_codes, np.intp)[np.arange(total) + shifts[rows]])


def unused_name(name: str, taken: Iterable[str]) -> str:
    """A name for a new column, with underscores added until it differs from the names that are taken."""
    folded = set(map(fold, taken))
    while fold(name) in folded:
        name += "_"
    return name


def long_table(
    wide: Table, rows: Ints, per_word: Mapping[str, Column], used: Container[str], limits: Limits
) -> Table:
    """Build the table with a row per word.

    Args:
        wide: The table that is reshaped.
        rows: For each word, the index of its row in the wide table.
        per_word: The first columns of the new table, each with a value for each word.
        used: The wide table's columns that were reshaped. The others repeat their value beside each word.
        limits: The largest table to build.
    """
    per_list = tuple(name for name in wide.columns if name not in used)
    limits.check_table(wide.name, len(rows) + 1, len(per_word) + len(per_list))
    columns = {**per_word, **{name: wide.column(name).take(rows) for name in per_list}}
    long = Table(
        wide.name,
        grid=tuple(stack([Column.of([name]), column]) for name, column in columns.items()),
        numbers=np.append(wide.numbers[0], wide.rows[rows]),
    )
    return replace(
        long,
        notes=wide.notes,
        sources=wide.sources or (wide,),
        origin=wide.origins[rows],
        bounds=tuple(name for name in wide.bounds if name in per_list),
        per_list=per_list,
    )
