"""Recalls from tables and annotation files."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ..arrays import Ints
from ..defaults import CAP
from ..findings import FINDINGS, Flags
from ..hierarchy import Hierarchy
from ..matching import Matcher
from ..messages import InputError, Message
from ..recalls import Entries, Recalls
from ..speech import interpret
from . import folders, recall_warnings, sequences
from .aliases import read_aliases
from .filters import Where, conditions, select
from .parsing import read_table
from .recall_columns import KINDS, one_word_per_row
from .report import Report
from .source import LIMITS, Limits
from .table import Column, Table, listed
from .times import seconds
from .typed import lines_table


def read_recalls(
    source: Any,
    hierarchy: Hierarchy,
    *,
    id: str | Iterable[str] | None = None,
    word: str | None = None,
    onset: str | None = None,
    pause_after: str | None = None,
    pause_before: str | None = None,
    unit: str = "s",
    where: Where = None,
    aliases: Any = None,
    cap: float | None = CAP,
    several: Iterable[str] = (),
    sheet: str | None = None,
    encoding: str | None = None,
    limits: Limits = LIMITS,
    layout: str | None = None,
    header: bool | None = None,
    ignore: str | Iterable[str] | None = None,
    tier: str | None = None,
    switch: str = "first",
) -> Recalls:
    r"""Read recalled words and their times, and match the words to a hierarchy.

    A table (CSV, TSV or xlsx) has a row per word, in the order spoken, unless ``layout`` says otherwise.
    Give a column by its name, or by its number from 1. The kind of time is never guessed: name the time
    column with one of ``onset``, ``pause_after`` and ``pause_before``, or else every pause is unknown.
    Transcripts (Praat TextGrid, Penn TotalRecall, and Whisper JSON) need no column or unit options.

    Letter case, spacing, punctuation and accents are ignored when words are matched. A word that is not on
    the list is left out of its sequence, but it still ends the pause before it. A zero, negative or
    unreadable pause is unknown.

    Args:
        source: A path, a DataFrame, a ``(name, bytes)`` pair, a folder, or a list of files.
        hierarchy: The list of words to match.
        id: The columns that tell sequences apart, as a list or in one string with commas. By default those
            with usual names, such as "subject", "session" and "list".
        word: The column of recalled words. By default the one that holds words of the hierarchy.
        onset: The column with the time at which each word began.
        pause_after: The column with the pause after each word.
        pause_before: The column with the pause before each word, as inter-response times usually are.
        unit: The unit of the times, "s" or "ms". A cell such as "800 ms" may state its own.
        where: The rows to keep: ``"type=recall"``, ``"list!=-1"``, a list of such filters that must all
            hold, or a dict of columns and values.
        aliases: Misspellings, each with the word or words that it stands for, as a dict or a table.
        cap: Pauses of more than this many seconds are reported, and kept as they are. None reports none.
        several: Words to report as being in several categories, beside those in ``hierarchy.also_in``.
        sheet: The name of a workbook's sheet. By default the first that looks like a table.
        encoding: The encoding of a text file. By default it is detected.
        limits: The largest input to accept.
        layout: "rows", "columns" or "cell", if each of those holds a whole sequence. With "rows", give the
            stem of numbered time columns, such as ``onset="rt"`` for rt_1, rt_2 and so on.
        header: Whether the first row names the columns. By default it is worked out.
        ignore: One mark or a list of marks, such as "um", that are not words and do not end a pause.
        tier: The TextGrid tier to read. By default the one named like "words", or else the one that holds
            words of the hierarchy.
        switch: For words in several categories. With "first", a step is a switch if its words' first
            categories differ. With "shared", it is a switch only if they have no category in common.

    Returns:
        The `Recalls`. Check ``preview()`` and ``report.warnings`` to see that the file was read as you meant.
        ``report.write_csv(path)`` tells what became of every row.

    Raises:
        InputError: If the source cannot be read as recalls. The message names the cause and the place.

    Examples:
        >>> from trajlift_core import hkllt
        >>> data = b"id;word;t\nA;Desk;1,5\nA;sofa;2,5\nA;lamp;6"
        >>> read_recalls(("a.csv", data), hkllt(), onset="t").preview()
        'desk, 1.0 s, [sofa], 3.5 s, lamp'
    """
    if not isinstance(hierarchy, Hierarchy):
        raise InputError("Expected a Hierarchy, not {kind}.", kind=type(hierarchy).__name__)
    given: list[Any] = [*zip(KINDS, (onset, pause_after, pause_before), strict=True)]
    (kind, time), *others = [pair for pair in given if pair[1] is not None] or [(None, None)]
    if others:
        raise InputError("Choose only one kind of time: onsets, pauses after or pauses before.")
    notes: list[Message] = []
    known = Matcher(hierarchy, None if aliases is None else read_aliases(aliases, hierarchy, limits, notes))
    id, filters = id if id is None or isinstance(id, str) else list(id), conditions(where)
    names = [word, time, *(id.split(",") if isinstance(id, str) else id or ()), *(one[0] for one in filters)]
    options: dict[str, Any] = {"header": header, "sheet": sheet, "encoding": encoding, "tier": tier}
    opened = open_recalls(source, known, limits=limits, mentioned=[str(n) for n in names if n], **options)
    table, word = one_word_per_row(opened, known, word, layout, () if layout else opened.find_all(id or ()))
    limits.check_table(table.name, len(table), len(table.grid))
    kind, time = ("onset", "onset") if table.timed and not kind else (kind, time)
    time, notes = time and table.find(time), [*table.notes, *notes]
    if time in table.repeated:
        raise InputError("The column {column} has a time per list, not per word.", column=repr(time))
    folders.require_columns(table, [time] if time and not layout else [])

    chosen = None if id is None else table.find_all(id)
    kept = select(table, filters, notes, filled=sequences.usual_ids(table) if chosen is None else chosen)
    ids = sequences.choose_ids(table, kept, chosen, notes)
    table.require_values([word, *ids, *filter(None, [time])])
    findings, rows = _in_sequence(table, kept, ids, word)
    free = [name for name in table.columns if name not in (word, time, *ids)]
    filtered = {table.find(column) for column, equal, _ in filters if equal}
    sequences.refuse_study_rows(table, rows, (name for name in free if name not in filtered))
    if time:
        times, unreadable = seconds(table, time, rows.places, unit, notes, clocks=kind == "onset")
        rows.pauses[:] = np.where(table.spills[rows.places], np.nan, times)  # extra cells shift the others
        rows.findings[unreadable] |= FINDINGS["unreadable_time"]
    # A row without an id may be the next word of the sequence above it.
    cut = np.isin(rows.places, kept[:-1][findings[kept[1:]] == FINDINGS["no_id"]]) & (kind != "pause_after")
    ignored = [ignore] if isinstance(ignore, str) else list(ignore or ())
    said, findings[rows.places] = interpret(rows, known, kind=kind, cut=cut, ignore=ignored, cap=cap)
    overlapping = np.isin(said.words, hierarchy.indices([*several, *hierarchy.also_in]))
    findings[said.places[overlapping]] |= FINDINGS["several_categories"]

    firsts = said.places[np.diff(said.sequence, prepend=-1) > 0]
    labels = tuple(zip(*(column.take(firsts).cells() for column in ids.values()), strict=True)) or ((),)
    entries = said._replace(pauses=np.where(said.pauses > 0, said.pauses, np.nan))
    recalls = Recalls(hierarchy, tuple(ids), labels, entries, switch=switch)
    notes += recall_warnings.on_rows(table, table.column(word), findings, recalls)
    notes += sequences.doubts(table, said, ids, free, kind)
    notes += recall_warnings.on_times(said, kind, time)
    choice = recall_warnings.choice(tuple(ids), word, kind, time, "s" if table.timed else unit)
    report = Report(choice, tuple(notes), table, hierarchy, ids, word, time, said, findings)
    return replace(recalls, report=report)


def _in_sequence(table: Table, kept: Ints, ids: dict[str, Column], word: str) -> tuple[Flags, Entries]:
    """What is known so far of every row, and those with an id: grouped by it, otherwise in file order."""
    nameless = np.all([column.blank()[kept] for column in ids.values()] or [kept < 0], axis=0)
    if nameless.all():
        raise InputError("The id columns {columns} are empty in every row.", columns=listed(ids))
    findings, named = np.full(len(table), FINDINGS["filtered"], dtype=np.uint32), kept[~nameless]
    findings[kept] = np.where(nameless, FINDINGS["no_id"], FINDINGS["extra_cells"] * table.spills[kept])
    sequence = sequences.numbered([column.codes[named] for column in ids.values()] or [0 * named])
    at, written = named[order := np.argsort(sequence, kind="stable")], table.column(word)
    texts, times = np.array(written.values, object)[written.codes[at]], np.full(len(at), np.nan)
    return findings, Entries(
        sequence[order], -np.ones_like(at), texts, times, table.rows[at], findings[at], at
    )


def open_recalls(source: Any, known: Matcher, *, limits: Limits = LIMITS, **options: Any) -> Table:
    """Every file parsed, with the options of `read_table`, and joined."""
    table = folders.read_all(
        source, partial(read_table, known=known, limits=limits, **options), known.hierarchy.words, limits
    )
    table.require_rows()
    return table


def read_lines(text: str, hierarchy: Hierarchy, *, limits: Limits = LIMITS, **options: Any) -> Recalls:
    """Read typed recalls: a sequence per line, with an optional id and each pause after its word.

    >>> from trajlift_core import hkllt
    >>> read_lines("P01: desk 1.5 mustard greens, 800 ms, onion", hkllt()).preview()
    'desk, 1.5 s, mustard greens, 0.8 s, onion'
    """
    table = lines_table(Message("The typed text"), text, Matcher(hierarchy), limits)
    return read_recalls(table, hierarchy, id="id,line", word="word", pause_after="pause_after", **options)
