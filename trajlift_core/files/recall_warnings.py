"""What to tell the user about how a recall table was read."""

import shlex
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..findings import FINDINGS, Flags
from ..messages import Message
from ..recalls import Entries, Recalls
from ..speech import is_vocalisation
from .names import has_role
from .table import Column, Table, short_list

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


def about_rows(table: Table, written: Column, findings: Flags, recalls: Recalls) -> Iterator[Message]:
    """A warning for each finding that loses or changes a word or a pause. ``written`` is the word column."""
    losses = {
        "no_id": Message("Rows without an id, left out"),
        "no_word": Message("Rows without a word"),
        "silence": Message("Silence marks, which cut no pause"),
        "ignored": Message("Ignored words, which cut no pause"),
        "joined": Message("Rows joined to the one before, as parts of one name"),
        "respelled": Message("Words matched without their punctuation or accents"),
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
        if at.size:
            yield Message(
                "{what}: {count:,} (rows {rows}).", what=what, count=len(at), rows=table.cite_rows(at)
            )
    off_list = written.take(findings & FINDINGS["off_list"] > 0)
    if noises := [text for text in off_list.present() if is_vocalisation(text)]:
        yield Message(
            "Marks such as {marks} look like vocalisations. Each ends the pause before it. "
            "To let pauses run across them, use --ignore {first}.",
            marks=short_list(map(repr, noises)),
            first=shlex.quote(noises[0][:40]),
        )
    if 2 * len(off_list.codes) > len(recalls.entries.rows):
        yield Message("Most words are not on the list. Check the hierarchy, the word column and the filters.")
    if count := _steps_that_depend_on_switch_rule(recalls):
        yield Message(
            "Steps between words that share a category, but not their first: {count:,}. They are switches "
            "with --switch first, and stay within with --switch shared. This reading uses {rule}.",
            count=count,
            rule=recalls.switch,
        )


def _steps_that_depend_on_switch_rule(recalls: Recalls) -> int:
    """How many steps are switches by the rule "first", but not by the rule "shared"."""
    if not recalls.hierarchy.also_in:
        return 0
    steps = recalls.steps(timed=recalls.known_pauses.size > 0)
    stays_by_first = replace(recalls, switch="first").stays(steps, steps + 1)
    stays_by_shared = replace(recalls, switch="shared").stays(steps, steps + 1)
    return int(np.sum(stays_by_shared & ~stays_by_first))


def about_times(said: Entries, kind: str | None, time: str | None) -> Iterator[Message]:
    """Signs of the wrong unit, or the wrong kind of time."""
    pauses = said.pauses
    is_last = np.diff(said.sequence, append=-1) != 0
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
    median = float(np.median(known))
    if not _PLAUSIBLE_MEDIAN[0] <= median <= _PLAUSIBLE_MEDIAN[1]:
        yield Message(
            "The median pause is {median:.4g} s, which is implausible. Check the unit and the kind of time.",
            median=median,
        )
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
