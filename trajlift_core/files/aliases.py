"""A table of misspellings and the words they stand for."""

from collections.abc import Mapping
from typing import Any

from ..hierarchy import Hierarchy
from ..messages import InputError, Message
from ..words import fold
from .names import familiar
from .parsing import is_frame, read_table
from .source import Limits
from .table import listed


def read_aliases(source: Any, hierarchy: Hierarchy, limits: Limits, notes: list[Message]) -> dict[str, int]:
    """The position in the hierarchy for each folded alias. An alias given twice keeps its first word."""
    if isinstance(source, Mapping):
        pairs = [(str(alias), str(word)) for alias, word in source.items()]
    else:
        table = read_table(source, limits=limits)
        notes += table.notes
        columns = [column.cells() for column in table.grid if any(column.values)][:2]
        if len(columns) < 2:
            raise InputError("{name} needs two columns: the alias, then its word.", name=table.name)
        aliases, words = sorted(columns, key=lambda cells: sum(cell in hierarchy for cell in cells))
        pairs = list(zip(aliases, words, strict=True))
        if is_frame(source) or (words[0] not in hierarchy and any(map(familiar, pairs[0]))):
            del pairs[0]
    found: dict[str, int] = {}
    unused = []
    for alias, word in pairs:
        at = hierarchy.index(word) if word in hierarchy and fold(alias) else None
        if at is None or found.setdefault(fold(alias), at) != at:
            unused.append(f"{alias} → {word}")
    if unused:
        notes.append(
            Message(
                "Aliases ignored because the word is not on the list or the alias is taken: {aliases}.",
                aliases=listed(unused),
            )
        )
    return found
