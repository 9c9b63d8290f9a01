"""Recalls from tables and annotation files."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ...common.arrays import Ints
from ...common.defaults import CAP
from ...common.messages import InputError, Message
from ...hierarchy import Hierarchy
from ...recalls import Entries, Recalls
from ...recalls.findings import FINDINGS, Flags
from ...recalls.matching import Matcher
from ...recalls.speech import interpret
from ..source import LIMITS, Limits
from ..tables.filters import Where, mentioned_columns, parse_filters, select_rows
from ..tables.names import unit_in_name
from ..tables.parsing import read_table
from ..tables.table import Column, Table, short_list
from ..tables.times import needs_unit, read_seconds
from . import folders, recall_warnings, sequences
from .aliases import read_aliases
from .copies import copied_rows
from .id_checks import check_ids
from .recall_columns import KINDS, one_word_per_row, propose_time
from .report import Report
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
    unit: str | None = None,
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
    switch: str = "shared",
    separator: str | None = None,
    times: bool = True,
) -> Recalls:
    r"""Read recalled words and their times, and match the words to a hierarchy.

    A table (CSV, TSV or xlsx) has a row per word, in the order spoken, unless ``layout`` says otherwise.
    Give a column by its name, or by its number from 1. A column whose name says what its times are,
    such as "onset_ms", is found by itself. Name any other with one of ``onset``, ``pause_after`` and
    ``pause_before``. Until then every pause is unknown, and the recalls cannot be lifted or tabulated.
    Transcripts (Praat TextGrid, Penn TotalRecall, and the JSON of Whisper and other recognisers) need no
    column options.

    Letter case, spacing, punctuation and accents are ignored when words are matched, and so is the
    difference between Traditional and Simplified Chinese. A plain English plural matches its singular. A
    pause runs across fillers, noises and punctuation. A word that is not on the list is left out of its
    sequence, but it still ends the pause before it. A zero, negative or unreadable pause is unknown.

    Args:
        source: A path, a DataFrame, a ``(name, bytes)`` pair, a folder, or a list of files.
        hierarchy: The list of words to match.
        id: The columns that tell sequences apart, as a list or in one string with commas. By default those
            with usual names, such as "subject", "session" and "list".
        word: The column of recalled words. By default the one that holds words of the hierarchy.
        onset: The column with the time at which each word began.
        pause_after: The column with the pause after each word.
        pause_before: The column with the pause before each word, as inter-response times usually are.
        unit: The unit of the times, "s" or "ms". By default the one in the column's name, or else seconds,
            as long as the pauses are then plausible. A cell such as "800 ms" may state its own.
        where: The rows to keep: ``"type=recall"``, ``"list!=-1"``, ``"group=MCI,AD"`` for either value, a
            list of such filters that must all hold, or a dict that gives columns a value or a list of values.
        aliases: Misspellings, each with the word or words that it stands for, as a dict, a table, or a
            list of tables. Where two tables disagree, the later table is used.
        cap: Pauses of more than this many seconds are reported, and kept as they are. None reports none.
        several: Words to report as being in several categories, beside those in ``hierarchy.also_in``.
        sheet: The name of a workbook's sheet. By default the first that looks like a table.
        encoding: The encoding of a text file. By default it is detected.
        limits: The largest input to accept.
        layout: By default each row holds one word. With "rows" each row holds a whole sequence, with
            "columns" each column does, and with "cell" one cell does. With "rows", give the stem of numbered
            time columns, such as ``onset="rt"`` for rt_1, rt_2 and so on. With "cell", pauses may be
            written between the words.
        header: Whether the first row names the columns. By default it is worked out.
        ignore: One or more further marks, such as "and", that are not words and do not end a pause.
        tier: The tier to read from a TextGrid or an aligner's JSON. By default the one named like "words", or
            else the one that holds words of the hierarchy.
        switch: For words in several categories. With "shared", a step is a switch only if its words have no
            category in common. With "first", it is one whenever their first categories differ.
        separator: The character between the cells of a text file, or "tab" or "space". By default it is
            detected.
        times: False reads no times, whatever columns there are.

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
    kind, time = _time_option(onset, pause_after, pause_before, times=times)
    notes: list[Message] = []
    matcher = Matcher(hierarchy, None if aliases is None else read_aliases(aliases, hierarchy, limits, notes))
    if id is not None and not isinstance(id, str):
        id = list(id)  # it is read more than once
    filters = parse_filters(where)

    # Parse the source into a table with a row per word.
    mentioned = mentioned_columns([word, time], id, filters)
    parsed = open_recalls(
        source,
        matcher,
        limits=limits,
        mentioned=mentioned,
        header=header,
        sheet=sheet,
        encoding=encoding,
        tier=tier,
        separator=separator,
    )
    named_ids = () if layout else parsed.find_all(id or ())
    table, word = one_word_per_row(parsed, matcher, word, layout, named_ids, limits)
    limits.check_table(table.name, len(table), len(table.grid))
    notes = [*table.notes, *notes]

    # Find the time column.
    unexplained_times = None
    if times and not kind:
        time, kind = propose_time(table)
        if time and not kind:
            unexplained_times, time = recall_warnings.ask_about_times(time), None
    if time:
        time = table.find(time)
    if time in table.per_list:
        raise InputError("The column {column} has a time per list, not per word.", column=repr(time))
    if time and not layout:
        folders.require_columns(table, [time])

    # Filter the rows, and group them into sequences.
    given_ids = None if id is None else table.find_all(id)
    likely_ids = sequences.usual_ids(table) if given_ids is None else given_ids
    kept = select_rows(table, filters, notes, filled=likely_ids)
    is_copy = copied_rows(table, kept, likely_ids, word, time)
    copies, kept = kept[is_copy], kept[~is_copy]
    ids = sequences.choose_ids(table, kept, given_ids, notes)
    table.require_values([word, *ids, time] if time else [word, *ids])
    findings, rows = _group_rows(table, kept, ids, word)
    findings[copies] = FINDINGS["copy"]
    unused = [name for name in table.columns if name not in (word, time, *ids)]
    fixed_by_filter = {table.find(one.column) for one in filters if one.equal}
    sequences.refuse_other_rows(table, rows, (name for name in unused if name not in fixed_by_filter))

    # Read the times, and work out the words and the pauses.
    unit_read = unit or unit_in_name(time or "")
    if time:
        seconds, unreadable = read_seconds(
            table, time, rows.places, unit_read, notes, allow_dates=kind == "onset"
        )
        # In a row with extra cells, the time may have been shifted out of its column.
        rows.pauses[:] = np.where(table.spills[rows.places], np.nan, seconds)
        rows.findings[unreadable] |= FINDINGS["unreadable_time"]
    # A row without an id may be the next word of the sequence above it, which would end that row's pause.
    above_row_without_id = kept[:-1][findings[kept[1:]] == FINDINGS["no_id"]]
    unknown_after = np.isin(rows.places, above_row_without_id) & (kind != "pause_after")
    ignored = [ignore] if isinstance(ignore, str) else list(ignore or ())
    said, row_findings = interpret(
        rows,
        matcher,
        kind=kind,
        unknown_after=unknown_after,
        ignore=ignored,
        cap=cap,
        is_transcript=table.timed,
    )
    findings[rows.places] = row_findings
    in_several_categories = np.isin(said.words, hierarchy.indices([*several, *hierarchy.also_in]))
    findings[said.places[in_several_categories]] |= FINDINGS["several_categories"]
    entries = said._replace(pauses=np.where(said.pauses > 0, said.pauses, np.nan))
    recalls = Recalls(
        hierarchy,
        tuple(ids),
        _sequence_ids(said, ids),
        entries,
        switch=switch,
        participant_columns=sequences.participant_columns(table, [*ids]),
    )

    # Tell the user what was done, and what looks wrong.
    notes += recall_warnings.about_rows(table, table.column(word), findings, said)
    notes += check_ids(
        table, hierarchy, said, [*ids], unused, are_given=id is not None, has_onsets=kind == "onset"
    )
    if folders.has_unexplained_folders(table):
        notes.append(folders.FOLDER_QUESTION)
    if kind and time:
        has_bare_numbers = needs_unit(table.column(time).take(rows.places))
        notes += recall_warnings.check_unit(said, is_stated=unit is not None or not has_bare_numbers)
        notes += recall_warnings.about_times(said, kind, time)
        unit_read = unit_read if has_bare_numbers else "s"
    elif times:
        notes.append(unexplained_times or Message("No column of times was found, so every pause is unknown."))
    choice = recall_warnings.describe_choice(tuple(ids), word, kind, time, unit_read)
    report = Report(
        choice, tuple(notes), unexplained_times, table, hierarchy, ids, word, time, said, findings
    )
    return replace(recalls, report=report)


def _time_option(*columns: str | None, times: bool) -> tuple[str | None, str | None]:
    """The kind of time and its column, given the option for each of `KINDS`. Both are None without times."""
    given = [(kind, column) for kind, column in zip(KINDS, columns, strict=True) if column is not None]
    if len(given) > int(times):
        raise InputError("Choose only one kind of time: onsets, pauses after or pauses before.")
    return given[0] if given else (None, None)


def _group_rows(table: Table, kept: Ints, ids: dict[str, Column], word: str) -> tuple[Flags, Entries]:
    """Group the rows that passed the filters by their ids. Inside a sequence they keep the file's order.

    Returns:
        The findings so far for every row of the table, and an entry for each kept row that has an id.
        The entries' words and pauses are not yet known.
    """
    if ids:
        lacks_id = np.all([column.blank()[kept] for column in ids.values()], axis=0)
    else:
        lacks_id = np.zeros(len(kept), bool)
    if lacks_id.all():
        raise InputError("The id columns {columns} are empty in every row.", columns=short_list(ids))
    findings = np.full(len(table), FINDINGS["filtered"], dtype=np.uint32)
    findings[kept] = np.where(table.spills[kept], FINDINGS["extra_cells"], 0)
    findings[kept[lacks_id]] = FINDINGS["no_id"]

    with_id = kept[~lacks_id]
    id_codes = [column.codes[with_id] for column in ids.values()]
    sequence = sequences.number_groups(id_codes) if ids else np.zeros_like(with_id)
    order = np.argsort(sequence, kind="stable")
    places = with_id[order]
    written = table.column(word)
    return findings, Entries(
        sequence=sequence[order],
        words=np.full_like(places, -1),
        written=np.array(written.values, object)[written.codes[places]],
        pauses=np.full(len(places), np.nan),
        rows=table.rows[places],
        findings=findings[places],
        places=places,
    )


def _sequence_ids(said: Entries, ids: dict[str, Column]) -> tuple[tuple[str, ...], ...]:
    """Each sequence's value in each id column."""
    if not ids:
        return ((),)  # all rows are one sequence
    first_rows = said.places[np.diff(said.sequence, prepend=-1) > 0]
    return tuple(zip(*(column.take(first_rows).cells() for column in ids.values()), strict=True))


def open_recalls(source: Any, known: Matcher, *, limits: Limits = LIMITS, **options: Any) -> Table:
    """Parse a file, or parse and join several. The ``options`` are those of `read_table`."""
    read_one = partial(read_table, known=known, limits=limits, **options)
    table = folders.read_all(source, read_one, known, limits)
    table.require_rows()
    return table


def read_lines(text: str, hierarchy: Hierarchy, *, limits: Limits = LIMITS, **options: Any) -> Recalls:
    """Read typed recalls: a sequence per line, with an optional id and each pause after its word.

    Args:
        text: The lines, as the page's box "Or type recalls" takes them.
        hierarchy: The list of words to match.
        limits: The largest input to accept.
        **options: Those of `read_recalls` that are not about a file's columns, such as ``aliases``.

    Returns:
        The `Recalls`.

    Raises:
        InputError: If a line cannot be read.

    Examples:
        >>> from trajlift_core import hkllt
        >>> read_lines("P01: desk 1.5 mustard greens, 800 ms, onion", hkllt()).preview()
        'desk, 1.5 s, mustard greens, 0.8 s, onion'
    """
    table = lines_table(Message("The typed text"), text, Matcher(hierarchy), limits)
    return read_recalls(
        table, hierarchy, id="id,line", word="word", pause_after="pause_after", unit="s", **options
    )
