"""Row filters, such as ``list!=-1``."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from ..arrays import Ints
from ..messages import InputError, Message
from ..words import fold
from .table import Table, short_list
from .workbook import cell_text

Where = str | Iterable[str] | Mapping[str, object] | None


class Filter(NamedTuple):
    column: str
    equal: bool  # whether to keep the rows that have the value, or those that do not
    value: str


Filters = list[Filter]


def parse_filters(where: Where) -> Filters:
    """Parse a reader's ``where`` option."""
    if isinstance(where, Mapping):
        return [Filter(column, True, cell_text(value)) for column, value in where.items()]
    texts = [where] if isinstance(where, str) else where or ()
    filters = []
    for text in texts:
        parts = re.fullmatch(r"(.+?)(!=|==?)(.*)", str(text), re.DOTALL)
        if not parts:
            raise InputError("Write a filter as COLUMN=VALUE or COLUMN!=VALUE, not {text}.", text=repr(text))
        column, operator, value = parts.groups()
        filters.append(Filter(column.strip(), operator != "!=", value.strip()))
    return filters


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
    for name, equal, value in filters:
        column = table.column(name)
        wanted = _comparable(value)
        if table.find(name) in filled:
            column = column.filled_down()
        same = np.array([_comparable(text) == wanted for text in column.values])[column.codes]
        shown = f"{name}{'=' if equal else '!='}{value}"
        passed = keep & (same == equal)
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


def _comparable(text: str) -> str:
    """The spelling under which values are compared. It ignores case and spacing, and "-1.0" equals "-1"."""
    return re.sub(r"^([-+]?\d+)[.,]0{1,2}$", r"\1", fold(text).replace("−", "-"))
