"""Recalls from a table with one row per recalled word."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from ..arrays import Floats, Ints
from ..defaults import CAP
from ..findings import FINDINGS, examine
from ..hierarchy import Hierarchy
from ..messages import InputError, Message
from ..recalls import Entries, Recalls
from ..words import fold
from . import recall_warnings
from .aliases import read_aliases
from .filters import Where, select
from .parsing import is_frame, read_table
from .recall_columns import KINDS, choose_columns, starts_with_data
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
) -> Recalls:
    """Read recalls from a path, a DataFrame, a ``(name, bytes)`` pair or a parsed table.

    Args:
        id: The columns that together name a sequence. By default those with the usual names.
        word: The column of recalled words. By default the one with the most words of the list.
        onset, pause_after, pause_before: At most one names the time column, and so says what it holds.
            This is never guessed: with none, every pause is unknown.
        unit: "s" or "ms".
        where: Filters such as ``["trial_type=REC_WORD", "list!=-1"]``, which must all hold.
        aliases: Misspellings and the words they stand for, as a mapping or a two-column table.
        cap: Longer pauses are reported as capped. They are kept as they are.
        several: Words to report as listed in several categories.

    >>> from trajlift_core import hkllt
    >>> data = b"id;word;t\\nA;Desk;1,5\\nA;sofa;2,5\\nA;lamp;6"
    >>> read_recalls(("a.csv", data), hkllt(), onset="t").preview()
    'desk, 1.0 s, [sofa], 3.5 s, lamp'
    """
    if not isinstance(hierarchy, Hierarchy):
        raise InputError("Expected a Hierarchy, not {kind}.", kind=type(hierarchy).__name__)
    given = [
        pair for pair in zip(KINDS, (onset, pause_after, pause_before), strict=True) if pair[1] is not None
    ]
    if len(given) > 1:
        raise InputError("Choose only one kind of time: onsets, pauses after or pauses before.")
    table = read_table(source, sheet=sheet, encoding=encoding, limits=limits)
    notes = list(table.notes)
    if not is_frame(source) and not isinstance(source, Table) and starts_with_data(table, hierarchy):
        table = table.with_header(False)
        notes.append(Message("Row {row} was read as data, not as a header.", row=int(table.rows[0])))
    table.require_rows()
    id_columns, word = choose_columns(table, hierarchy, id, word)
    kept = select(table, where, notes, filled=id_columns)
    kind, time = (given[0][0], table.find(str(given[0][1]))) if given else (None, None)

    findings = np.full(len(table), FINDINGS["filtered"], dtype=np.uint16)
    findings[kept] = 0

    def mark(finding: str, at: Any) -> None:
        findings[at] |= FINDINGS[finding]

    ids = tuple(_id_column(table, name, notes) for name in id_columns)
    nameless = np.all([column.blank()[kept] for column in ids], axis=0) if ids else np.zeros(len(kept), bool)
    if nameless.all():
        raise InputError("The id columns {columns} are empty in every row.", columns=listed(id_columns))
    mark("no_id", kept[nameless])
    entries, sequence = _sequences(ids, kept[~nameless])
    last = np.append(np.diff(sequence) > 0, True)

    written = table.column(word)
    words = np.full(len(table), -1)
    known = {} if aliases is None else read_aliases(aliases, hierarchy, limits, notes)
    words[entries], aliased = _match(written.take(entries), hierarchy, known)
    mark("alias", entries[aliased])
    mark("several_categories", entries[np.isin(words[entries], hierarchy.indices(several))])
    overlong = np.isin(table.rows[entries], table.overlong)
    mark("extra_cells", entries[overlong])

    pauses = np.full(len(table), np.nan)
    if kind and time:
        cells = table.column(time).take(entries)
        times, unreadable = seconds(cells, table.rows[entries], unit, notes)
        if unreadable.any() and np.isnan(times).all():
            raise InputError(
                "The column {column} holds no times: row {row} has {text}.",
                column=repr(time),
                row=int(table.rows[entries[unreadable][0]]),
                text=repr(cells.take(unreadable).cells()[0][:60]),
            )
        times[overlong] = np.nan  # its cells may have shifted
        mark("unreadable_time", entries[unreadable])
        pauses[entries] = _pauses(kind, times, last)
        if kind != "pause_after":  # a row without an id may be the next word of the sequence above it
            pauses[kept[:-1][nameless[1:]]] = np.nan
    findings[entries] |= examine(sequence, words[entries], written.blank()[entries], pauses[entries], cap)

    choice = recall_warnings.choice(id_columns, word, kind, time, unit)
    notes += recall_warnings.on_rows(table, findings)
    notes += recall_warnings.on_order(table, entries, last, pauses[entries], kind)
    notes += recall_warnings.on_times(pauses[entries], last, kind, time)
    named = dict(zip(id_columns, ids, strict=True))
    report = Report(choice, tuple(notes), table, hierarchy, named, written, words, pauses, findings)
    names = tuple(zip(*(column.take(entries[last]).cells() for column in ids), strict=True)) or ((),)
    spellings = np.array(written.values, object)[written.codes[entries]]
    known_pauses = np.where(pauses > 0, pauses, np.nan)[entries]
    said = Entries(sequence, words[entries], spellings, known_pauses, table.rows[entries], findings[entries])
    return Recalls(hierarchy, id_columns, names, said, report)


def read_lines(
    text: str, hierarchy: Hierarchy, *, unit: str = "s", aliases: Any = None, limits: Limits = LIMITS
) -> Recalls:
    """Read typed recalls: a sequence per line, with an optional id and each pause after its word.

    >>> from trajlift_core import hkllt
    >>> read_lines("P01: desk 1.5 mustard greens, 800 ms, onion", hkllt()).preview()
    'desk, 1.5 s, mustard greens, 0.8 s, onion'
    """
    table = lines_table(Message("The typed text"), text, hierarchy, limits)
    return read_recalls(
        table,
        hierarchy,
        id=["id", "line"],
        word="word",
        pause_after="pause_after",
        unit=unit,
        aliases=aliases,
    )


def _id_column(table: Table, name: str, notes: list[Message]) -> Column:
    column = table.column(name)
    if (filled := column.filled_down()) is not column:
        notes.append(Message("Empty cells in {column} take the value above them.", column=repr(name)))
    keys = Column.of(map(fold, filled.values)).codes
    first = np.unique(keys, return_index=True)[1][keys]
    # The header is among the values, and must not lend its spelling to an id.
    first = np.where(first == 0, np.arange(len(first)), first)
    if (merged := np.flatnonzero(first != np.arange(len(first)))).size:
        notes.append(
            Message(
                "In {column}, ids such as {one} and {other} count as the same.",
                column=repr(name),
                one=repr(filled.values[first[merged[0]]]),
                other=repr(filled.values[merged[0]]),
            )
        )
    return Column(filled.values, first[filled.codes])


def _sequences(ids: tuple[Column, ...], kept: Ints) -> tuple[Ints, Ints]:
    """The rows grouped by id, otherwise in file order, and the number of each one's sequence."""
    # Only the first row of each run of equal ids needs sorting.
    starts = np.zeros(len(kept), dtype=bool)
    starts[0] = True
    for column in ids:
        starts[1:] |= np.diff(column.codes[kept]) != 0
    key = first = np.zeros(starts.sum(), dtype=np.intp)
    for column in ids:
        combined = key * len(column.values) + column.codes[kept[starts]]
        _, first, key = np.unique(combined, return_index=True, return_inverse=True)
    sequence = np.argsort(np.argsort(first))[key][np.cumsum(starts) - 1]
    order = np.argsort(sequence, kind="stable")
    return kept[order], sequence[order]


def _match(written: Column, hierarchy: Hierarchy, aliases: Mapping[str, int]) -> tuple[Ints, Any]:
    """Each row's position in the hierarchy, or -1, and whether an alias gave it."""
    direct = np.array([hierarchy.index(text) if text in hierarchy else -1 for text in written.values])
    if not aliases:
        return direct[written.codes], np.zeros(len(written.codes), dtype=bool)
    final = np.array([aliases.get(fold(text), at) for text, at in zip(written.values, direct, strict=True)])
    return final[written.codes], (final != direct)[written.codes]


def _pauses(kind: str, times: Floats, last: Any) -> Floats:
    """The pause after each row."""
    if kind == "pause_after":
        return times
    following = np.where(last, np.nan, np.roll(times, -1))
    return following - times if kind == "onset" else following
