"""Guesses what one file is, from its type or else from its columns.

A *slot* is what a file is read as: "hierarchy", "recalls", "aliases", "graph" or "model".
"""

import contextlib
from typing import NamedTuple

from trajlift_core import InputError
from trajlift_core.common.words import fold
from trajlift_core.files.graphs.reading import VECTOR_SUFFIXES
from trajlift_core.files.hierarchies.hierarchy_checks import looks_like_matrix
from trajlift_core.files.hierarchies.hierarchy_columns import all_numbers
from trajlift_core.files.recalls.recall_columns import KINDS as KINDS_OF_TIME
from trajlift_core.files.source import decode
from trajlift_core.files.tables.names import named
from trajlift_core.files.tables.table import Table
from trajlift_core.files.tables.transcripts import format_of

from .drafts import Draft, is_about_opening
from .inbox import File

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
    if suffix in VECTOR_SUFFIXES:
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
    return Guess(_slot_of_table(table) or usual_slot, table)


def _is_transcript(file: File) -> bool:
    with contextlib.suppress(InputError):  # that it is not text is found again when it is parsed
        if file.upload.suffix in _TRANSCRIPT_SUFFIXES:
            return bool(format_of(file.upload, decode(file.upload)[0]))
    return False


def _slot_of_table(table: Table) -> str | None:
    """The first of these rules that holds decides."""
    if _holds_similarities(table):
        return "graph"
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


def _holds_similarities(table: Table) -> bool:
    """Whether a table is a square of numbers, or has two columns of the same words and one of numbers."""
    if len(table.columns) != 3:
        return looks_like_matrix(table)
    first, second, third = (column.cells() for column in table.grid)
    left, right = set(map(fold, first)), set(map(fold, second))
    words_repeat = max(len(left), len(right)) < len(first)
    share_words = 2 * len(left & right) >= min(len(left), len(right))
    # The first cell of a column may be a header.
    return words_repeat and share_words and all_numbers(third[1:]) and not all_numbers(first[1:])
