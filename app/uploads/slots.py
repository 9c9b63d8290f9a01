"""Notices a file that was opened as the wrong thing.

A *slot* is what a file is read as: "hierarchy", "recalls", "aliases" or "model".
"""

import contextlib
from typing import NamedTuple

from trajlift_core import InputError
from trajlift_core.files.names import named
from trajlift_core.files.recall_columns import KINDS
from trajlift_core.files.source import decode
from trajlift_core.files.table import Table
from trajlift_core.files.transcripts import format_of
from trajlift_core.words import fold

from .inbox import File

_BY_SUFFIX = {".safetensors": "model", ".json": "hierarchy", ".yaml": "hierarchy", ".yml": "hierarchy"}
_TRANSCRIPTS = (".json", ".textgrid", ".ann")


class Misplaced(NamedTuple):
    """A file that waits for the visitor to say what it is."""

    file: File
    opened_as: str
    looks_like: str


def slot_by_name(file: File) -> str | None:
    with contextlib.suppress(InputError):
        if file.parts or (
            file.upload.suffix in _TRANSCRIPTS and format_of(file.upload, decode(file.upload)[0])
        ):
            return "recalls"
    return _BY_SUFFIX.get(file.upload.suffix)


def slot_by_columns(table: Table) -> str | None:
    """ "hierarchy", "recalls" or "aliases", or None if the table could be more than one."""
    columns = table.columns
    if not len(table):
        return None
    timed = any(named(columns, role) for role in (*KINDS, "time"))
    ids, levels = named(columns, "participant") + named(columns, "list"), named(columns, "level")
    distinct = {name: table.distinct(name) for name in columns}
    texts = [name for name, cells in distinct.items() if any(map(str.isalpha, "".join(cells[:50])))]
    numbers = [name for name in columns if name not in texts and len(distinct[name]) > 2]
    words = max((len(distinct[name]) for name in named(columns, "word") or texts), default=0)
    repeated = len(table) >= 2 * words > 0
    if (timed and (ids or not levels)) or (repeated and (ids or numbers)):
        return "recalls"
    if len(columns) == 2 and {"alias", "misspelling"} & set(map(fold, columns)):
        return "aliases"
    return "hierarchy" if levels and not (timed or ids or repeated) else None
