"""Says what a file looks like, so that it is not opened as the wrong thing.

A *slot* is what a file is read as: "hierarchy", "recalls", "aliases", "graph" or "model".
"""

import contextlib
from typing import NamedTuple

from trajlift_core import InputError
from trajlift_core.files.hierarchy_checks import looks_like_matrix
from trajlift_core.files.hierarchy_columns import all_numbers
from trajlift_core.files.names import named
from trajlift_core.files.recall_columns import KINDS
from trajlift_core.files.source import decode
from trajlift_core.files.table import Table
from trajlift_core.files.transcripts import format_of
from trajlift_core.words import fold

from .inbox import File

_SLOT_BY_SUFFIX = {".safetensors": "model", ".json": "hierarchy", ".yaml": "hierarchy", ".yml": "hierarchy"}
_TRANSCRIPT_SUFFIXES = (".json", ".textgrid", ".ann", ".par")


class Misplaced(NamedTuple):
    """A file that was opened in one slot but seems to belong in another. The visitor is asked which."""

    file: File
    opened_as: str
    looks_like: str


def card_of(slot: str) -> str:
    """The box among the reading options in which a slot's file is shown."""
    return slot.replace("aliases", "recalls")


def slot_by_type(file: File) -> str | None:
    """The slot that the file's type implies, or None. Several files at once, or a transcript, are recalls."""
    with contextlib.suppress(InputError):
        if file.parts or (
            file.upload.suffix in _TRANSCRIPT_SUFFIXES and format_of(file.upload, decode(file.upload)[0])
        ):
            return "recalls"
    return _SLOT_BY_SUFFIX.get(file.upload.suffix)


def slot_by_columns(table: Table) -> str | None:
    """The slot that a table's columns imply, or None if the table could belong in more than one."""
    columns = table.columns
    if not len(table):
        return None
    has_times = any(named(columns, role) for role in (*KINDS, "time"))
    id_columns = named(columns, "participant") + named(columns, "list")
    level_columns = named(columns, "level")
    distinct = {name: table.distinct(name) for name in columns}
    text_columns = [name for name, cells in distinct.items() if any(map(str.isalpha, "".join(cells[:50])))]
    number_columns = [name for name in columns if name not in text_columns and len(distinct[name]) > 2]
    word_count = max((len(distinct[name]) for name in named(columns, "word") or text_columns), default=0)
    # A hierarchy names each word about once, whereas recalls name the same words again and again.
    words_repeat = word_count > 0 and len(table) >= 2 * word_count
    if has_times and (id_columns or not level_columns):
        return "recalls"
    if words_repeat and (id_columns or number_columns):
        return "recalls"
    has_aliases = not {"alias", "misspelling"}.isdisjoint(map(fold, columns))
    if has_aliases and (len(columns) == 2 or not (level_columns or id_columns)):
        return "aliases"
    return "hierarchy" if level_columns and not (has_times or id_columns or words_repeat) else None


def holds_similarities(table: Table) -> bool:
    """Whether a table is a square of numbers, or has two columns of the same words and one of numbers."""
    if len(table.columns) != 3:
        return looks_like_matrix(table)
    first, second, third = (column.cells() for column in table.grid)
    left, right = set(map(fold, first)), set(map(fold, second))
    words_repeat = max(len(left), len(right)) < len(first)
    share_words = 2 * len(left & right) >= min(len(left), len(right))
    return words_repeat and share_words and all_numbers(third[1:]) and not all_numbers(first[1:])
