"""Tables with a list of words in each row, column or cell, as tables with a row per word."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..matching import Matcher
from ..messages import InputError, Message
from ..words import fold
from .table import Table, listed
from .times import MISSING

LAYOUTS = ("rows", "columns", "cell")


def families(columns: Sequence[str]) -> dict[str, dict[str, str]]:
    """Columns whose names differ only in their last number, by the rest of the name and that number.

    >>> families(["id", "vf_1", "vf_2"])
    {'id': {'': 'id'}, 'vf': {'1': 'vf_1', '2': 'vf_2'}}
    """
    found: dict[str, dict[str, str]] = {}
    for name in columns:
        parts = re.fullmatch(r"(.*?)[\W_]*(\d+)\)?(\D*)", name) if len(name) < 200 else None
        stem, number = (parts[1] + parts[3], parts[2]) if parts else (name, "")
        stem = name if number in found.get(stem, ()) else stem
        found.setdefault(stem, {})[number] = name
    return found


def _answers(cells: Sequence[str], known: Matcher) -> list[int]:
    """The places of the cells that hold one. A list with none keeps its first cell, as an empty sequence."""
    return [at for at, cell in enumerate(cells) if cell.lower() not in MISSING or cell in known]


def from_rows(table: Table, holding: Sequence[str], known: Matcher) -> Table:
    """Each numbered run of word columns is a list, and other runs, such as rt_1, rt_2, go with its words."""
    runs = families(table.columns)
    lists = {stem: run for stem, run in runs.items() if set(run.values()) & set(holding)}
    if "" in lists:  # columns without names: the words start at the first that holds some
        first = min(map(table.columns.index, holding))
        lists[""] = {k: name for k, name in lists[""].items() if table.columns.index(name) >= first}
    if any(len(run) == 1 for run in lists.values()):
        names = [name for name in table.columns if any(name in run.values() for run in lists.values())]
        lists = {"": {str(k): name for k, name in enumerate(names, start=1)}}
    as_saved = [[*run] for run in lists.values()]
    lists = {stem: {k: run[k] for k in sorted(run, key=lambda k: k.zfill(9))} for stem, run in lists.items()}
    if as_saved != [[*run] for run in lists.values()]:  # as after sorting by name: w1, w10, w2
        table = table.with_notes([Message("The columns of words were read in the order of their numbers.")])
    used = {name for run in lists.values() for name in run.values()}
    least = max(2, min(map(len, lists.values())) - 1)  # the first or the last word may have no time
    beside = {
        stem: run for stem, run in runs.items() if stem and len(run) >= least and not used & {*run.values()}
    }
    cells = {name: table.column(name).cells() for name in table.columns}
    found: list[tuple[int, str, str, str]] = []
    for row in range(len(table)):
        for stem, run in lists.items():
            said, numbers = [cells[name][row] for name in run.values()], list(run)
            found += [(row, stem, numbers[at], said[at]) for at in _answers(said, known)] or [
                (row, stem, "", "")
            ]
    added = {
        stem: [cells[run[k]][row] if k in run else "" for row, _, k, _ in found]
        for stem, run in beside.items()
    }
    used |= {name for run in beside.values() for name in run.values()}
    bounds = {"row": [str(table.rows[row]) for row, *_ in found]}
    bounds |= {"columns": [stem for _, stem, *_ in found]} if len(lists) > 1 else {}
    note = Message("Words come from the columns {columns}.", columns=_span([*lists.values()]))
    return _long(table, [row for row, *_ in found], used, [word for *_, word in found], added, bounds, note)


def _span(runs: list[dict[str, str]]) -> str:
    return listed(
        " … ".join(map(repr, dict.fromkeys([names[0], names[-1]])))
        for names in map(list, map(dict.values, runs))
    )


def from_columns(table: Table, columns: Sequence[str], known: Matcher) -> Table:
    """A column's name is its id."""
    if len(table.sources) > 1:
        raise InputError("--layout columns reads one file at a time.")
    found: list[tuple[int, str, str]] = []
    for name in columns:
        said = table.column(name).cells()
        found += [(at, name, said[at]) for at in _answers(said, known)] or [(0, name, "")]
    rows, ids, words = map(list, zip(*found, strict=True))
    note = Message("Words come from the columns {columns}.", columns=listed(map(repr, columns)))
    return _long(table, rows, set(table.columns), words, {}, {"column": ids}, note)


def from_cells(table: Table, word: str, known: Matcher) -> Table:
    """A column of times is split too, if each of its cells has a number for every word."""
    said = [known.split(text) if _answers([text], known) else [""] for text in table.column(word).cells()]
    said, added = [words or [""] for words in said], {}
    for name in [name for name in table.columns if name != word]:
        numbers = [re.split(r"[\s,;|]+", text.strip("[]() ")) for text in table.column(name).cells()]
        if [*map(len, numbers)] == [*map(len, said)] and max(map(len, said)) > 1:
            added[name] = [number for row in numbers for number in row]
    rows = np.repeat(np.arange(len(table)), [*map(len, said)]).tolist()
    note = Message("Words come from the columns {columns}.", columns=repr(word))
    bounds = {"row": [str(table.rows[row]) for row in rows]}
    return _long(table, rows, {word, *added}, [one for row in said for one in row], added, bounds, note)


def _long(
    table: Table,
    rows: list[int],
    used: set[str],
    words: list[str],
    added: dict[str, list[str]],
    bounds: dict[str, list[str]],
    note: Message,
) -> Table:
    """The words come first. The columns that were not ``used`` repeat their row's value."""
    carried = {name: table.column(name).take(rows).cells() for name in table.columns if name not in used}

    def free(name: str) -> str:
        return free(f"{name}_") if fold(name) in map(fold, (*carried, *added)) else name

    bounds = {free(name): cells for name, cells in bounds.items()}
    numbers = np.append(table.numbers[0], table.rows[rows])
    long = Table.of(table.name, {free("word"): words} | added | carried | bounds, numbers)
    return replace(
        long,
        notes=(*table.notes, note),
        sources=table.sources or (table,),
        origin=table.origins[rows],
        bounds=(*(name for name in table.bounds if name in carried), *bounds),
        repeated=tuple(carried),
    )
