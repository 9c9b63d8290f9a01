"""What to tell the user about how a recall table was read."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..arrays import Floats, Ints
from ..findings import FINDINGS
from ..messages import Message
from .names import named
from .table import Table, listed

_PLAUSIBLE = (0.1, 30.0)  # seconds, for the median pause


def choice(ids: tuple[str, ...], word: str, kind: str | None, time: str | None, unit: str) -> Message:
    times = {
        None: Message("no times"),
        "onset": Message("onsets from {column}, in {unit}", column=repr(time), unit=unit),
        "pause_after": Message(
            "pauses after each word from {column}, in {unit}", column=repr(time), unit=unit
        ),
        "pause_before": Message(
            "pauses before each word from {column}, in {unit}", column=repr(time), unit=unit
        ),
    }[kind]
    if not ids:
        return Message(
            "Recalls: all rows as one sequence; words from {word}; {times}.", word=repr(word), times=times
        )
    return Message(
        "Recalls: one sequence per {ids}; words from {word}; {times}.",
        ids=" + ".join(map(repr, ids)),
        word=repr(word),
        times=times,
    )


def on_rows(table: Table, findings: Any) -> Iterator[Message]:
    """One line for each finding that loses a word or a pause."""
    losses = {
        "no_id": Message("Rows without an id, left out"),
        "no_word": Message("Rows without a word"),
        "off_list": Message("Words that are not on the list, left out"),
        "extra_cells": Message("Rows with more cells than the header, whose times count as unknown"),
        "unreadable_time": Message("Times that are not numbers, counted as unknown"),
        "zero_pause": Message("Zero pauses, counted as unknown"),
        "negative_pause": Message("Negative pauses, counted as unknown"),
    }
    for name, what in losses.items():
        if (rows := table.rows[findings & FINDINGS[name] > 0]).size:
            yield Message("{what}: {count:,} (rows {rows}).", what=what, count=len(rows), rows=listed(rows))
    if 2 * np.count_nonzero(findings & FINDINGS["off_list"]) > np.sum(findings & FINDINGS["filtered"] == 0):
        yield Message("Most words are not on the list. Check the hierarchy, the word column and the filters.")


def on_order(table: Table, entries: Ints, last: Any, pauses: Floats, kind: str | None) -> Iterator[Message]:
    """Signs that the id columns do not tell the sequences apart."""
    if (back := np.flatnonzero(np.diff(entries) < 0)).size:
        resumed = entries[1:][~last[:-1] & (np.diff(np.argsort(np.argsort(entries))) > 1)]
        yield Message(
            "In row {row} an id comes back after other ids. Its rows were joined. "
            "If they are different lists, add an id column.",
            row=int(table.rows[resumed.min() if resumed.size else entries[back[0]]]),
        )
    if kind == "onset" and np.sum(pauses < 0) > 0.05 * np.sum(~np.isnan(pauses)):
        yield Message(
            "Onsets often go backwards. An id column may be missing, the rows may be out of order, "
            "or the column may hold pauses."
        )


def on_times(pauses: Floats, last: Any, kind: str | None, time: str | None) -> Iterator[Message]:
    """Signs of the wrong unit, or the wrong kind of time."""
    known = pauses[pauses > 0]
    if time is None:
        yield Message(
            "No time column was chosen, so every pause is unknown. "
            "Say which column holds onsets, pauses after or pauses before."
        )
        return
    if not known.size:
        yield Message("The column {column} gives no known pause.", column=repr(time))
        return
    if not _PLAUSIBLE[0] <= (median := float(np.median(known))) <= _PLAUSIBLE[1]:
        yield Message(
            "The median pause is {median:.4g} s, which is implausible. Check the unit and the kind of time.",
            median=median,
        )
    steps = np.diff(pauses)[~last[:-1]]
    if kind != "onset" and np.sum(steps > 0) >= max(10, 0.95 * np.sum(~np.isnan(steps))):
        yield Message(
            "The column {column} keeps rising, as onsets do, but was read as pauses.", column=repr(time)
        )
    elif any(other != kind and named((time,), other) for other in ("onset", "pause_after", "pause_before")):
        yield Message("The name of the column {column} suggests another kind of time.", column=repr(time))
    elif kind == "pause_after" and last.sum() > 1 and np.mean(pauses[last] > 0) > 0.9:
        yield Message(
            "Last words have a pause too. Check that {column} is not the pause before each word.",
            column=repr(time),
        )
