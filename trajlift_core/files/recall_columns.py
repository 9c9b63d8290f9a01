"""Which columns of a recall table hold the words and the times, and how its words are laid out."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..matching import Matcher
from ..messages import InputError, Message
from . import reshaping
from .folders import require_columns
from .names import named, rank
from .table import Column, Table, listed

KINDS = ("onset", "pause_after", "pause_before")
_NEVER_WORDS = ("participant", "list", "position", "time", *KINDS)
_SAMPLE = 20_000  # rows


class Time(NamedTuple):
    """A proposal. ``kind`` is given only where the column's name states it."""

    column: str | None
    kind: str | None


def propose_time(table: Table) -> Time:
    times = [Time(name, kind) for kind in KINDS for name in named(table.columns, kind)]
    return next(iter(times + [Time(name, None) for name in named(table.columns, "time")]), Time(None, None))


def one_word_per_row(
    table: Table, known: Matcher, word: str | None, layout: str | None, ids: Iterable[str]
) -> tuple[Table, str]:
    """The table in its long form, and its column of words. A layout is never guessed."""
    if layout not in (None, *reshaping.LAYOUTS):
        raise InputError("The layout must be rows, columns or cell, not {layout}.", layout=repr(layout))
    free = [name for name in table.columns if name not in (*ids, *table.bounds)]
    if layout in ("rows", "columns"):
        run = reshaping.families(free).get(word or "-", {})
        chosen = [*run.values()] or (table.find_all(word) if word else _holding(table, free, known, layout))
        table = (reshaping.from_rows if layout == "rows" else reshaping.from_columns)(table, chosen, known)
        return table, table.columns[0]
    notes: list[Message] = []
    if word is None:
        word = "word" if table.timed else _word_column(table, _holding(table, free, known), notes)
    require_columns(table, [word := table.find(word)])
    if layout == "cell":
        table = reshaping.from_cells(table, word, known)
        return table, table.columns[0]
    cells = _sample(table, word)
    crowded = cells.where(lambda text: text not in known and _count(text, known) > 1)
    if 50 * crowded.sum() > len(crowded) and not table.timed:
        at = int(table.column(word).codes.tolist().index(cells.codes[crowded][0]))
        told = Message(
            "Row {row} holds several words in one cell: {text}. If cells hold lists, use --layout cell.",
            row=table.places([at]),
            text=repr(cells.take(crowded).cells()[0][:60]),
        )
        if 3 * crowded.sum() > np.sum(~cells.blank()):
            raise InputError(told)
        notes.append(told)
    return table.with_notes(notes), word


def _sample(table: Table, name: str) -> Column:
    return table.column(name).take(slice(None, None, len(table) // _SAMPLE + 1))


def _count(text: str, known: Matcher) -> int:
    """The words of the list in a cell."""
    return (
        1 if text in known else 0 if text.isalnum() else sum(one in known for one in known.split(text[:500]))
    )


def _holding(table: Table, free: list[str], known: Matcher, layout: str | None = None) -> list[str]:
    """The columns that hold words of the list, the fullest first unless a ``layout`` is given."""
    numbers = any(not any(map(str.isalpha, word)) for word in known.hierarchy.words[:_SAMPLE])

    def has_word(text: str) -> bool:
        return (numbers or any(map(str.isalpha, text))) and _count(text, known) > 0

    if layout == "columns":  # their names are ids, and a person may have said nothing that is on the list
        found = [
            name
            for name in free
            if not all(text.replace(".", "").isdigit() for text in table.distinct(name) if text)
        ]
        return found or free
    free = [name for name in free if all(rank(name, role) is None for role in _NEVER_WORDS)]
    hits = {name: int(_sample(table, name).where(has_word).sum()) for name in free}
    most, usual = max(hits.values(), default=0), named(tuple(free), "word")
    holding = [
        name
        for name, count in hits.items()
        if count and (layout or 4 * count >= most)
        if count == most or 3 * count >= np.sum(~_sample(table, name).blank())
    ]
    if not (found := (holding if layout else sorted(holding, key=lambda name: -hits[name])) or usual[:1]):
        table.require_values(table.columns)
        raise InputError(
            "No column of {name} holds words of the hierarchy. Choose the word column from {columns}.",
            name=table.name,
            columns=listed(map(repr, table.columns), 30),
        )
    return found


def _word_column(table: Table, holding: list[str], notes: list[Message]) -> str:
    """Of several, the one named as the response, or the best of some that spell the same answers."""
    answers = named(tuple(holding), "response")
    first = next(
        iter(answers or [name for name in holding if name in named(table.columns, "word")]), holding[0]
    )
    if not (others := [name for name in holding if name != first]):
        return first
    said = np.char.lower(_sample(table, first).cells())
    copies = [
        name
        for name in others
        if 2 * np.sum((np.char.lower(_sample(table, name).cells()) == said) & (said != ""))
        > np.sum(said != "")
    ]
    runs = len(reshaping.families(holding)) < len(holding)
    if copies != others and (runs or len(answers) != 1):
        raise InputError(
            "Several columns of {name} hold words of the list: {columns}. Name one with --word, or use "
            "--layout rows if each row is a list, or --layout columns if each column is one.",
            name=table.name,
            columns=listed(repr(name) for name in table.columns if name in holding),
        )
    if copies == others:  # the column with the fewest misspellings
        first = next((name for name in holding if name in named(table.columns, "word")), holding[0])
    names = listed(repr(name) for name in holding if name != first)
    notes.append(Message("Words of the list are in {columns} too. To read those, use --word.", columns=names))
    return first
