"""A table of misspellings and the words they stand for."""

from collections.abc import Mapping
from typing import Any

from ...common.messages import InputError, Message
from ...common.words import fold
from ...hierarchy import Hierarchy
from ...recalls.matching import Matcher
from ..source import Limits
from ..tables.names import is_usual_column_name
from ..tables.parsing import is_frame, read_table
from ..tables.reshaping import group_numbered_columns
from ..tables.table import short_list
from ..tables.times import MISSING

_ALIAS_NAMES = ("alias", "misspelling", "variant", "from")

Aliases = dict[str, tuple[int, ...]]  # for each folded alias, the positions on the list of its words
_Row = tuple[Any, ...]  # an alias, and then the cells that hold its words
_Cells = list[str]  # a column, with its header if it has one


def read_aliases(source: Any, hierarchy: Hierarchy, limits: Limits, notes: list[Message]) -> Aliases:
    """Read aliases from one table or from a list of tables.

    Within a table, an alias given twice keeps its first words. A later table overrides an earlier one, so
    that it can correct a mistake. Both cases add a note.
    """
    found: Aliases = {}
    for table in source if isinstance(source, list) else [source]:
        added = _read_one_table(table, hierarchy, limits, notes)
        overridden = []
        for alias, positions in added.items():
            if alias in found and found[alias] != positions:
                words = " ".join(hierarchy.words[position] for position in positions)
                overridden.append(f"{alias} → {words}")
        if overridden:
            notes.append(
                Message(
                    "The alias tables disagree, so the later table is used for: {aliases}.",
                    aliases=short_list(overridden),
                )
            )
        found |= added
    return found


def _read_one_table(source: Any, hierarchy: Hierarchy, limits: Limits, notes: list[Message]) -> Aliases:
    matcher = Matcher(hierarchy)
    if isinstance(source, Mapping):
        rows = _rows_of_mapping(source)
    else:
        rows = _rows_of_table(source, hierarchy, matcher, limits, notes)

    found: Aliases = {}
    ignored = []
    for row in rows:
        alias, *cells = map(str, row)
        positions = _positions_of_words(cells, matcher)
        key = fold(alias)
        is_taken = key in found and found[key] != positions
        if key and positions and not is_taken:
            found[key] = positions
        else:
            ignored.append(f"{alias} → {' '.join(cells).strip()}")
    if ignored:
        notes.append(
            Message(
                "Aliases ignored because the word is not on the list or the alias is taken: {aliases}.",
                aliases=short_list(ignored),
            )
        )
    return found


def _positions_of_words(cells: list[str], matcher: Matcher) -> tuple[int, ...]:
    """The position on the list of each word in some cells. It is empty if any word is not on the list."""
    filled = [cell for cell in cells if cell in matcher or cell.lower() not in MISSING]
    positions = tuple(matcher.find(word) for cell in filled for word in matcher.split(cell))
    return () if -1 in positions else positions


def _rows_of_mapping(mapping: Mapping[Any, Any]) -> list[_Row]:
    return [
        (alias, *words) if isinstance(words, list | tuple) else (alias, words)
        for alias, words in mapping.items()
    ]


def _rows_of_table(
    source: Any, hierarchy: Hierarchy, matcher: Matcher, limits: Limits, notes: list[Message]
) -> list[_Row]:
    """The rows of a file or a DataFrame, without the header and without any columns of remarks."""
    table = read_table(source, limits=limits)
    notes += table.notes
    columns = [column.cells() for column in table.grid if any(column.values)]
    if len(columns) < 2:
        raise InputError("{name} needs two columns: the alias, then its word.", name=table.name)
    columns = _ordered_by_header(columns)

    # Of the first two columns, the one with fewer words of the list holds the aliases.
    aliases, words = sorted(columns[:2], key=lambda cells: sum(cell in hierarchy for cell in cells))
    further_words = [cells for cells in columns[2:] if _holds_mostly_words(cells, matcher)]
    rows = list(zip(aliases, words, *further_words, strict=True))

    has_header = is_frame(source) or (words[0] not in matcher and any(map(is_usual_column_name, rows[0])))
    return rows[1:] if has_header else rows


def _ordered_by_header(columns: list[_Cells]) -> list[_Cells]:
    """If a header names the column of aliases, put that column first, and sort numbered ones such as to_1."""
    aliases = next((cells for cells in columns if fold(cells[0]) in _ALIAS_NAMES), None)
    if aliases is None:
        return columns
    others = [cells for cells in columns if cells is not aliases]
    if len(group_numbered_columns([cells[0] for cells in others])) == 1:
        others.sort(key=lambda cells: cells[0])
    return [aliases, *others]


def _holds_mostly_words(cells: _Cells, matcher: Matcher) -> bool:
    """Whether at least half of a column's filled cells are words of the list, as opposed to remarks."""
    filled = sum(1 for cell in cells[1:] if cell)
    on_the_list = sum(cell in matcher for cell in cells)
    return filled > 0 and on_the_list >= filled / 2
