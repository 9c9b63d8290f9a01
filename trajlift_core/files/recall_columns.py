"""Which columns of a recall table hold the ids, the words and the times."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..hierarchy import Hierarchy
from ..messages import InputError
from .names import familiar, named
from .table import Table, listed

KINDS = ("onset", "pause_after", "pause_before")


class RecallColumns(NamedTuple):
    """A proposal for reading a table. ``kind`` is given only where the name of ``time`` states it."""

    id: tuple[str, ...]
    word: str | None
    time: str | None
    kind: str | None


def propose_columns(table: Table, hierarchy: Hierarchy) -> RecallColumns:
    """Id columns by their names, and as the word column the one with the most words of the list."""
    usual = named(table.columns, "word")

    def on_list(name: str) -> int:
        column = table.column(name).take(slice(None, None, len(table) // 20_000 + 1))
        counts = np.bincount(column.codes)
        return sum(int(counts[code]) for code in np.flatnonzero(counts) if column.values[code] in hierarchy)

    hits = {name: on_list(name) for name in table.columns}
    # A usual name wins unless it is far behind: a column of studied words is always wholly on the list.
    likely = [name for name in usual if 2 * hits[name] >= max(hits.values())]
    word = max(likely or hits, key=hits.__getitem__)
    ids = _usual_ids(table)
    times = [(name, kind) for kind in (*KINDS, "time") for name in named(table.columns, kind)]
    time, kind = times[0] if times else (None, None)
    return RecallColumns(
        tuple(ids), word if likely or hits[word] else None, time, kind if kind in KINDS else None
    )


def starts_with_data(table: Table, hierarchy: Hierarchy) -> bool:
    first = [column.values[column.codes[0]] for column in table.grid]
    timed = any(cell[:1].isdigit() for cell in first) or len(first) == 1
    return timed and any(cell in hierarchy for cell in first) and not any(map(familiar, first))


def choose_columns(
    table: Table, hierarchy: Hierarchy, ids: str | Iterable[str] | None, word: str | None
) -> tuple[tuple[str, ...], str]:
    if word is None and (word := propose_columns(table, hierarchy).word) is None:
        raise InputError(
            "No column of {name} holds words of the hierarchy. Choose the word column from {columns}.",
            name=table.name,
            columns=listed(map(repr, table.columns), 30),
        )
    if ids is None:
        ids = _usual_ids(table)
    return table.find_all(ids), table.find(word)


def _usual_ids(table: Table) -> list[str]:
    return named(table.columns, "participant")[:1] + named(table.columns, "list")
