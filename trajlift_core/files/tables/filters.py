"""Row filters, such as ``list!=-1`` and ``group=MCI,AD``."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from ...common.arrays import Ints
from ...common.messages import InputError, Message
from ...common.words import fold
from .inline_pauses import comma_separated
from .table import Table, short_list
from .workbook import cell_text

Where = str | Iterable[str] | Mapping[str, object] | None


class Filter(NamedTuple):
    """Keeps the rows that have one of some values in a column, or those that have none of them.

    Attributes:
        column: The column's name or number.
        equal: Whether to keep the rows that have one of the values.
        values: The values.
        whole: The text that the values were split from. It is the one value if some cell holds it.
    """

    column: str
    equal: bool
    values: tuple[str, ...]
    whole: str | None = None

    def __str__(self) -> str:
        return f"{self.column}{'=' if self.equal else '!='}{self.whole or ','.join(self.values)}"


Filters = list[Filter]


def parse_filters(where: Where) -> Filters:
    """Parse a reader's ``where`` option."""
    if isinstance(where, Mapping):
        return [Filter(column, True, _texts(value)) for column, value in where.items()]
    texts = [where] if isinstance(where, str) else where or ()
    filters = []
    for text in texts:
        parts = re.fullmatch(r"(.+?)(!=|==?)(.*)", str(text), re.DOTALL)
        if not parts:
            raise InputError("Write a filter as COLUMN=VALUE or COLUMN!=VALUE, not {text}.", text=repr(text))
        column, operator, value = parts.groups()
        value = value.strip()
        several = comma_separated(" ".join(value.replace("，", ",").splitlines()))
        filters.append(Filter(column.strip(), operator != "!=", tuple(several) or (value,), value))
    return filters


def _texts(value: object) -> tuple[str, ...]:
    """A value, or each of a collection of values, as a cell would hold it."""
    if isinstance(value, Iterable) and not isinstance(value, str | bytes):
        return tuple(map(cell_text, value))
    return (cell_text(value),)


def mentioned_columns(
    singles: Iterable[str | None], several: str | Iterable[str] | None, filters: Filters
) -> list[str]:
    """Every column that a reader's options name. A first row that holds one of these names is a header.

    Args:
        singles: The options that each name one column, or are None.
        several: The option that names several, as a list or in one string with commas.
        filters: The row filters.
    """
    if isinstance(several, str):
        several = several.split(",")
    names = [*singles, *(several or ()), *(one.column for one in filters)]
    return [str(name) for name in names if name]


def select_rows(table: Table, filters: Filters, notes: list[Message], filled: tuple[str, ...] = ()) -> Ints:
    """The indices of the rows that pass every filter. The ``filled`` columns may hold merged cells."""
    table.require_rows()
    keep = np.ones(len(table), dtype=bool)
    for one in filters:
        column = table.column(one.column)
        if table.find(one.column) in filled:
            column = column.filled_down()
        spellings = [_comparable(text) for text in column.values]
        present = {spellings[code] for code in np.flatnonzero(np.bincount(column.codes))}
        wanted = _wanted_values(one, present, notes)
        same = np.array([text in wanted for text in spellings])[column.codes]
        shown = str(one)
        passed = keep & (same == one.equal)
        if not passed.any():
            raise InputError(
                "No row of {name} is left by the filter {filter}. Before it, that column holds {values}.",
                name=table.name,
                filter=shown,
                values=short_list(map(repr, column.take(keep).present()), 20),
            )
        if not same.any():
            notes.append(Message("The filter {filter} removes no row.", filter=shown))
        keep = passed
    return np.flatnonzero(keep)


def _wanted_values(one: Filter, present: set[str], notes: list[Message]) -> set[str]:
    """The values that a filter looks for, given those that are ``present`` in its column."""
    absent = [value for value in one.values if _comparable(value) not in present]
    if one.whole is not None and _comparable(one.whole) in present:
        if len(one.values) > 1 and not absent:  # "1,0" may be the number 1, or 1 and 0
            notes.append(
                Message(
                    "The filter {filter} was read as one value. To give several, end it with a comma.",
                    filter=str(one),
                )
            )
        return {_comparable(one.whole)}
    if 0 < len(absent) < len(one.values):
        notes.append(
            Message(
                "No row has {values}, which the filter {filter} names.",
                values=short_list(map(repr, absent)),
                filter=str(one),
            )
        )
    return set(map(_comparable, one.values))


def _comparable(text: str) -> str:
    """The spelling under which values are compared. It ignores case and spacing, and "-1.0" equals "-1"."""
    return re.sub(r"^([-+]?\d+)[.,]0{1,2}$", r"\1", fold(text).replace("−", "-"))
