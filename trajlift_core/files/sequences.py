"""Which rows of a recall table make one sequence, and the signs that the ids have that wrong."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from ..arrays import Ints
from ..findings import FINDINGS
from ..messages import InputError, Message
from ..recalls import Entries
from ..words import fold
from .names import named, rank
from .table import Column, Table

_STUDY = re.compile(r"stud(y|ied)|encod(e|ing)|present(ed|ation)?|learn(ing)?|word|学习")
_RECALL = re.compile(r"(free|immediate|delayed)?_?recall(ed)?|rec_?word|test|retriev(al|e)|回忆")


def numbered(codes: list[Ints]) -> Ints:
    """Each row's combination of codes, numbered in order of appearance."""
    starts = np.any([np.diff(one, prepend=-1) != 0 for one in codes], axis=0)
    key = first = np.zeros(starts.sum(), dtype=np.intp)  # only the first row of each run needs sorting
    for one in codes:
        _, first, key = np.unique(key * (one.max() + 1) + one[starts], return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first))[key][np.cumsum(starts) - 1]


def usual_ids(table: Table) -> tuple[str, ...]:
    return (*named(table.columns, "participant")[:1], *named(table.columns, "list"))


def choose_ids(
    table: Table, kept: Ints, given: tuple[str, ...] | None, notes: list[Message]
) -> dict[str, Column]:
    """The id columns, and any of the table's bounds that they would run across."""
    ids = {name: _id_column(table, name, notes) for name in (usual_ids(table) if given is None else given)}

    def groups(names: Iterable[str]) -> Ints:
        return numbered([0 * kept, *(ids.get(name, table.column(name)).codes[kept] for name in names)])

    for name in reversed(list(ids)) if given is None else ():
        others = [other for other in (*ids, *table.bounds) if other != name]
        counts = np.array([int(t) if t.isdecimal() and len(t) < 10 else -9 for t in ids[name].values])
        steps = np.diff(counts[ids[name].codes[kept]])[np.diff(groups(others)) == 0]
        if len(steps) > 1 and np.all(steps != 0) and 2 * np.sum(steps == 1) > len(steps):
            del ids[name]
            notes.append(
                Message("{column} counts words, so it is not an id. If it is, use --id.", column=repr(name))
            )
            if np.any(steps < 0):
                notes.append(
                    Message(
                        "{column} starts again inside a sequence. An id may be missing.", column=repr(name)
                    )
                )
    for name in table.bounds:
        is_file = name.endswith("file")
        if name in ids or (given and name.startswith("row")):
            continue
        if is_file and not given and not named(tuple(ids), "participant"):
            ids = {name: table.column(name)} | ids
        elif not ids or groups([*ids, name]).max() > groups(ids).max():
            ids[name] = table.column(name)
    return ids


def _id_column(table: Table, name: str, notes: list[Message]) -> Column:
    column = table.column(name)
    if (filled := column.filled_down()) is not column:
        notes.append(Message("Empty cells in {column} take the value above them.", column=repr(name)))
    keys = Column.of(map(fold, filled.values)).codes
    first = np.unique(keys, return_index=True)[1][keys]
    # The header is among the values, and must not lend its spelling to an id.
    first = np.where((first == 0) & table.header, np.arange(len(first)), first)
    if (merged := np.flatnonzero(first != np.arange(len(first)))).size:
        one, other = (repr(filled.values[at]) for at in (first[merged[0]], merged[0]))
        notes.append(
            Message(
                "In {column}, ids such as {one} and {other} count as the same.",
                column=repr(name),
                one=one,
                other=other,
            )
        )
    return Column(filled.values, first[filled.codes])


def refuse_study_rows(table: Table, said: Entries, free: Iterable[str]) -> None:
    """An event file lists the words that were shown too. They are on the list, and nobody recalled them."""
    rows, sequence = said.places, said.sequence
    for name in free:
        if len((column := table.column(name).take(rows)).values) > 100:
            continue
        study = column.where(lambda text: _STUDY.fullmatch(fold(text)))
        recall = column.where(lambda text: _RECALL.fullmatch(fold(text)))
        mixed = np.intersect1d(sequence[study], sequence[recall]).size
        if study.any() and recall.any() and (mixed or rank(name, "phase") is not None):
            raise InputError(
                "Row {row} is a study row: {column} is {value}. Keep the recalls with --where {filter}.",
                row=table.places(rows[study][:1]),
                column=repr(name),
                value=repr(column.take(study).cells()[0]),
                filter=f"{name}={column.take(recall).cells()[0]}",
            )


def doubts(
    table: Table, said: Entries, ids: Iterable[str], free: list[str], kind: str | None
) -> Iterator[Message]:
    """``free`` are the columns that play no part yet."""
    inside, steps = np.diff(said.sequence) == 0, np.diff(said.places)
    if (steps < 0).any():
        resumed = said.places[1:][inside & (np.diff(np.unique(said.places, return_inverse=True)[1]) > 1)]
        yield Message(
            "In row {row} an id comes back after other ids. Its rows were joined. "
            "If they are different lists, add an id column.",
            row=table.places([resumed.min() if resumed.size else said.places[np.argmax(steps < 0)]]),
        )
    if kind == "onset" and np.sum(said.pauses < 0) > 0.05 * np.sum(~np.isnan(said.pauses)):
        yield Message(
            "Onsets often go backwards. An id column may be missing, the rows may be out of order, "
            "or the column may hold pauses."
        )
    if len(inside) > 1 and not inside.any():
        yield Message("Every sequence has just one word. Check the id columns, and the layout.")
    known = said.take(said.words >= 0)
    repeats = np.count_nonzero(known.findings & FINDINGS["repeat"])
    many = repeats > 1 and 10 * repeats > len(known.words)

    def repeats_with(name: str) -> Any:
        column = table.column(name).take(known.places)
        if 2 * np.count_nonzero(np.diff(column.codes)) > len(column.codes):
            return np.inf  # it changes too often to name lists
        parts = numbered([known.sequence, column.codes])
        return len(parts) - len(np.unique(parts * (known.words.max() + 1) + known.words))

    if many and free and 3 * repeats_with(best := min(free, key=repeats_with)) <= 2 * repeats:
        yield Message(
            "{count:,} words repeat inside their sequence. {column} would split them: use --id {ids}.",
            count=repeats,
            column=repr(best),
            ids=",".join([*ids, best]),
        )
    elif many and 4 * repeats > len(known.words):
        yield Message(
            "{count:,} words repeat inside their sequence. An id column may be missing.", count=repeats
        )
    elif (
        not ids
        and known.words.size
        and table.columns[0] in free
        and len(table.distinct(first := table.columns[0])) > 1
        and repeats_with(first) < np.inf
    ):
        yield Message(
            "All rows were read as one sequence. If {column} names people or lists, use --id.",
            column=repr(first),
        )
