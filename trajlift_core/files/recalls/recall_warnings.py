"""What to tell the user about how a recall table was read."""

import shlex
from collections.abc import Iterator

import numpy as np

from ...common.messages import InputError, Message
from ...recalls import Entries
from ...recalls.findings import FINDINGS, Flags
from ..tables.names import has_role
from ..tables.table import Column, Table, short_list

_PLAUSIBLE_MEDIAN = (0.1, 30.0)  # the least and the greatest, in seconds


def describe_choice(
    ids: tuple[str, ...], word: str, kind: str | None, time: str | None, unit: str
) -> Message:
    """A sentence that says which columns were read, and as what."""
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


def about_rows(table: Table, written: Column, findings: Flags, said: Entries) -> Iterator[Message]:
    """A warning for each finding that loses or changes a word or a pause. ``written`` is the word column."""
    losses = {
        "no_id": Message("Rows without an id, left out"),
        "copy": Message("Rows that repeat a recall of an earlier file, left out"),
        "no_word": Message("Rows without a word"),
        "silence": Message("Silence marks, which cut no pause"),
        "filler": Message("Fillers, noises and punctuation, which cut no pause"),
        "ignored": Message("Ignored words, which cut no pause"),
        "joined": Message("Rows joined to the one before, as parts of one name"),
        "respelled": Message("Words matched without their punctuation or accents"),
        "plural": Message("Plurals matched to their singular"),
        "other_script": Message("Words matched across Traditional and Simplified Chinese"),
        "off_list": Message("Words that are not on the list, left out"),
        "extra_cells": Message("Rows with more cells than the header, whose times count as unknown"),
        "unreadable_time": Message("Times that are not numbers, counted as unknown"),
        "zero_pause": Message("Zero pauses, counted as unknown"),
        "negative_pause": Message("Negative pauses, counted as unknown"),
    }
    if table.timed:  # every recording has silences
        del losses["silence"]
    for name, what in losses.items():
        at = np.flatnonzero(findings & FINDINGS[name])
        if not at.size:
            continue
        warning = Message(
            "{what}: {count:,} (rows {rows}).", what=what, count=len(at), rows=table.cite_rows(at)
        )
        if name == "off_list":
            warning = Message(
                "{warning} The commonest: {words}.", warning=warning, words=_commonest(written.take(at))
            )
        yield warning
    if 2 * np.count_nonzero(findings & FINDINGS["off_list"]) > len(said.rows):
        yield Message("Most words are not on the list. Check the hierarchy, the word column and the filters.")


def _commonest(written: Column) -> str:
    """The few commonest texts of some rows, each with its count, whatever its letter case."""
    _, first_rows, counts = np.unique(written.folded(), return_index=True, return_counts=True)
    order = np.lexsort((first_rows, -counts))[:6]
    texts = written.take(first_rows[order]).cells()
    return short_list(f"{text[:40]!r} ({count:,})" for text, count in zip(texts, counts[order], strict=True))


def ask_about_times(column: str) -> Message:
    return Message(
        "The column {column} seems to hold times. Say what they are, with --onset {name}, --pause-after "
        "{name} or --pause-before {name}. To do without them, use --no-times.",
        column=repr(column),
        name=shlex.quote(column),
    )


def check_unit(said: Entries, *, is_stated: bool) -> Iterator[Message]:
    """Refuse pauses that are far too long or too short, unless the user or the cells have stated the unit."""
    known = said.pauses[said.pauses > 0]
    if not known.size or _PLAUSIBLE_MEDIAN[0] <= (median := float(np.median(known))) <= _PLAUSIBLE_MEDIAN[1]:
        return
    if not is_stated:
        raise InputError(
            "The median pause would be {median:.4g} s, which is implausible. Give the unit of the times, "
            "with --unit ms or --unit s.",
            median=median,
        )
    yield Message(
        "The median pause is {median:.4g} s, which is implausible. Check the unit and the kind of time.",
        median=median,
    )


def about_times(said: Entries, kind: str, time: str) -> Iterator[Message]:
    """Signs of the wrong kind of time."""
    pauses = said.pauses
    is_last = np.diff(said.sequence, append=-1) != 0
    if not np.any(pauses > 0):
        yield Message("The column {column} gives no known pause.", column=repr(time))
        return
    changes = np.diff(pauses)[~is_last[:-1]]
    if kind != "onset" and np.sum(changes > 0) >= max(10, 0.95 * np.sum(~np.isnan(changes))):
        yield Message(
            "The column {column} keeps rising, as onsets do, but was read as pauses.", column=repr(time)
        )
    elif any(other != kind and has_role(time, other) for other in ("onset", "pause_after", "pause_before")):
        yield Message("The name of the column {column} suggests another kind of time.", column=repr(time))
    elif kind == "pause_after" and is_last.sum() > 1 and np.mean(pauses[is_last] > 0) > 0.9:
        yield Message(
            "Last words have a pause too. Check that {column} is not the pause before each word.",
            column=repr(time),
        )
