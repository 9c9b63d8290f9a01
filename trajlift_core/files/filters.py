"""Row filters, such as ``list!=-1``."""

import re
from collections.abc import Iterable, Mapping

import numpy as np

from ..arrays import Ints
from ..messages import InputError, Message
from ..words import fold
from .table import Table, listed
from .workbook import cell_text

Where = str | Iterable[str] | Mapping[str, object] | None
Filters = list[tuple[str, bool, str]]


def conditions(where: Where) -> Filters:
    """Each filter's column, whether it must be equal, and its value."""
    if isinstance(where, Mapping):
        return [(column, True, cell_text(value)) for column, value in where.items()]
    found = []
    for text in [where] if isinstance(where, str) else where or ():
        if not (parts := re.fullmatch(r"(.+?)(!=|==?)(.*)", str(text), re.DOTALL)):
            raise InputError("Write a filter as COLUMN=VALUE or COLUMN!=VALUE, not {text}.", text=repr(text))
        found.append((parts[1].strip(), parts[2] != "!=", parts[3].strip()))
    return found


def select(table: Table, filters: Filters, notes: list[Message], filled: tuple[str, ...] = ()) -> Ints:
    """The positions of the rows that pass every filter. The ``filled`` columns may hold merged cells."""
    table.require_rows()
    keep = np.ones(len(table), dtype=bool)
    for name, equal, value in filters:
        column, wanted = table.column(name), _key(value)
        if table.find(name) in filled:
            column = column.filled_down()
        same = np.array([_key(text) == wanted for text in column.values])[column.codes]
        shown = f"{name}{'=' if equal else '!='}{value}"
        passed = keep & (same == equal)
        if not passed.any():
            raise InputError(
                "No row of {name} is left by the filter {filter}. Before it, that column holds {values}.",
                name=table.name,
                filter=shown,
                values=listed(map(repr, column.take(keep).present()), 20),
            )
        if not same.any():
            notes.append(Message("The filter {filter} removes no row.", filter=shown))
        keep = passed
    return np.flatnonzero(keep)


def _key(text: str) -> str:
    """Equal for texts that differ in case or spacing, or as "-1" and "-1.0" do."""
    return re.sub(r"^([-+]?\d+)[.,]0{1,2}$", r"\1", fold(text).replace("−", "-"))
