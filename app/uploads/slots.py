"""Guesses what one file is, from its type or else from its columns.

A *slot* is what a file is read as: "hierarchy", "recalls", "aliases", "graph" or "model".
"""

import contextlib
from typing import NamedTuple

from trajlift_core import InputError
from trajlift_core.common.words import fold
from trajlift_core.files.graphs.reading import DETECTED, is_graph_by_cells, is_graph_by_type, parse_table
from trajlift_core.files.recalls.recall_columns import KINDS as KINDS_OF_TIME
from trajlift_core.files.source import decode
from trajlift_core.files.tables.names import named
from trajlift_core.files.tables.table import Table
from trajlift_core.files.tables.transcripts import format_of

from .drafts import Draft, is_about_opening
from .inbox import File
from .limits import APP_LIMITS

_NESTED_SUFFIXES = (".json", ".yaml", ".yml")
_TRANSCRIPT_SUFFIXES = (".json", ".textgrid", ".ann", ".par")


class Guess(NamedTuple):
    """A file's slot, or None if it could have several. ``table`` is the parsed file, if it is a table."""

    slot: str | None
    table: Table | None = None


def card_of(slot: str) -> str:
    """The section of the page "Your data" that shows a slot's file and its options."""
    return "recalls" if slot == "aliases" else slot


def guess(file: File) -> Guess:
    """Guess what a file is. It raises `InputError` if the file cannot be anything that we read."""
    suffix = file.upload.suffix
    if file.is_model:
        return Guess("model")
    if is_graph_by_type(file.upload):
        return Guess("graph")
    if _is_transcript(file):
        return Guess("recalls")
    # JSON and YAML hold a hierarchy or settings, unless they are records whose columns say otherwise.
    usual_slot = "hierarchy" if suffix in _NESTED_SUFFIXES else None
    try:
        table = Draft(file).parse()
    except InputError as error:
        if usual_slot or is_about_opening(error):
            return Guess(usual_slot)
        raise
    is_one_column = len(table.columns) == 1 and not table.has_field_names  # a graph's may be split by spaces
    if is_graph_by_cells(_split_at_spaces(file) or table if is_one_column else table):
        return Guess("graph")
    return Guess(_slot_of_table(table) or usual_slot, table)


def _split_at_spaces(file: File) -> Table | None:
    with contextlib.suppress(InputError):
        return parse_table(file.upload, DETECTED, APP_LIMITS)
    return None


def _is_transcript(file: File) -> bool:
    with contextlib.suppress(InputError):  # that it is not text is found again when it is parsed
        if file.upload.suffix in _TRANSCRIPT_SUFFIXES:
            return bool(format_of(file.upload, decode(file.upload)[0]))
    return False


def _slot_of_table(table: Table) -> str | None:
    """The first of these rules that holds decides."""
    if not len(table):
        return None
    columns = table.columns
    has_times = any(named(columns, role) for role in (*KINDS_OF_TIME, "time"))
    has_ids = bool(named(columns, "participant") or named(columns, "list"))
    has_levels = bool(named(columns, "level"))
    has_aliases = any(fold(name) in ("alias", "misspelling") for name in columns)
    repeats_words = _repeats_words(table)

    if has_times and (has_ids or not has_levels):
        return "recalls"
    if repeats_words and (has_ids or _has_measurements(table)):
        return "recalls"
    if has_aliases and (len(columns) == 2 or not (has_levels or has_ids)):
        return "aliases"
    if has_levels and not (has_times or has_ids or repeats_words):
        return "hierarchy"
    return None


def _repeats_words(table: Table) -> bool:
    """Recalls name the same words again and again, whereas a hierarchy names each about once."""
    word_columns = named(table.columns, "word") or [name for name in table.columns if _is_text(table, name)]
    distinct_words = max((len(table.distinct(name)) for name in word_columns), default=0)
    return 0 < 2 * distinct_words <= len(table)


def _has_measurements(table: Table) -> bool:
    """Whether some column has numbers, and more of them than the 0 and 1 of a column of ticks."""
    return any(not _is_text(table, name) and len(table.distinct(name)) > 2 for name in table.columns)


def _is_text(table: Table, column: str) -> bool:
    return any(map(str.isalpha, "".join(table.distinct(column)[:50])))
