"""A table of misspellings and the words they stand for."""

from collections.abc import Mapping
from typing import Any

from ..hierarchy import Hierarchy
from ..matching import Matcher
from ..messages import InputError, Message
from ..words import fold
from .names import familiar
from .parsing import is_frame, read_table
from .reshaping import families
from .source import Limits
from .table import listed
from .times import MISSING

_ALIAS_NAMES = ("alias", "misspelling", "variant", "from")


def read_aliases(
    source: Any, hierarchy: Hierarchy, limits: Limits, notes: list[Message]
) -> dict[str, tuple[int, ...]]:
    """The positions of the words for each folded alias, from one table or from a list of tables.

    Within a table, an alias given twice keeps its first words. A later table overrides an earlier one, so
    that it can correct a mistake. Both cases add a note.
    """
    found: dict[str, tuple[int, ...]] = {}

    def spelled(positions: tuple[int, ...]) -> str:
        return " ".join(hierarchy.words[at] for at in positions)

    for table in source if isinstance(source, list) else [source]:
        added = _read_one_table(table, hierarchy, limits, notes)
        changed = [f"{alias} → {spelled(at)}" for alias, at in added.items() if found.get(alias, at) != at]
        if changed:
            notes.append(
                Message(
                    "The alias tables disagree, so the later table is used for: {aliases}.",
                    aliases=listed(changed),
                )
            )
        found |= added
    return found


def _read_one_table(
    source: Any, hierarchy: Hierarchy, limits: Limits, notes: list[Message]
) -> dict[str, tuple[int, ...]]:
    known = Matcher(hierarchy)
    if isinstance(source, Mapping):
        rows = [
            (alias, *(words if isinstance(words, list | tuple) else [words]))
            for alias, words in source.items()
        ]
    else:
        table = read_table(source, limits=limits)
        notes += table.notes
        columns = [column.cells() for column in table.grid if any(column.values)]
        if len(columns) < 2:
            raise InputError("{name} needs two columns: the alias, then its word.", name=table.name)
        if headed := [cells for cells in columns if fold(cells[0]) in _ALIAS_NAMES]:
            rest = [cells for cells in columns if cells is not headed[0]]
            numbered = len(families([cells[0] for cells in rest])) == 1  # such as to_1, to_2
            columns = [headed[0], *(sorted(rest, key=lambda cells: cells[0]) if numbered else rest)]
        # Further columns count if they hold words of the list, and not if they hold remarks.
        more = [
            cells
            for cells in columns[2:]
            if 2 * sum(cell in known for cell in cells) >= sum(map(bool, cells[1:])) > 0
        ]
        rows = list(
            zip(
                *sorted(columns[:2], key=lambda cells: sum(cell in hierarchy for cell in cells)),
                *more,
                strict=True,
            )
        )
        if is_frame(source) or (rows[0][1] not in known and any(map(familiar, rows[0]))):
            del rows[0]
    found: dict[str, tuple[int, ...]] = {}
    unused = []
    for alias, *cells in ([*map(str, row)] for row in rows):
        words = [
            word
            for cell in cells
            if cell in known or cell.lower() not in MISSING
            for word in known.split(cell)
        ]
        at = tuple(map(known.find, words))
        if not at or -1 in at or not fold(alias) or found.setdefault(fold(alias), at) != at:
            unused.append(f"{alias} → {' '.join(cells).strip()}")
    if unused:
        notes.append(
            Message(
                "Aliases ignored because the word is not on the list or the alias is taken: {aliases}.",
                aliases=listed(unused),
            )
        )
    return found
