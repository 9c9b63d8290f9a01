"""Hierarchy tables that do not have a row per word.

In the layouts "rows" and "columns", each of those holds a category's name and then its words. In "cell", one
cell holds a category's words. In "marks", each category has a column of ticks. In "pairs", each row names a
parent and one of its children.
"""

import re
from collections.abc import Iterable

import numpy as np

from ...common.arrays import Ints
from ...common.messages import InputError, Message
from ...common.words import fold
from ..source import Limits
from ..tables.names import has_role, named
from ..tables.nested import Leaf
from ..tables.reshaping import long_table, pick_cells, split_cells, stack, unused_name
from ..tables.table import Column, Table, short_list
from ..tables.times import MISSING

LAYOUTS = ("rows", "columns", "cell", "marks", "pairs")

# A comma between two digits belongs to a number, and one inside brackets to a remark.
_LIST_SEPARATOR = re.compile(r"(?:[;|\n、，；]|(?<!\d),|,(?!\d))(?![^(]{0,80}\))")
_TICK = re.compile(r"1([.,]0+)?(e\+?0+)?|[x×*+✓✔√☑✅•●]\ufe0f?|y|yes|t|true|wahr|vrai|ja|oui|是")
_NO_TICK = re.compile(r"0([.,]0+)?(e\+?0+)?|n|no|f|false|falsch|faux|nein|non|否|☐")


def leaves_of_lists(table: Table, layout: str, header: bool) -> list[Leaf]:
    """The words of a table whose columns or rows each start with a category's name."""
    if layout == "columns":
        table = table.with_header(True)
        cells = pick_cells([table.column(name) for name in table.columns], bool)
        categories = stack(column.take([0]) for column in table.grid).take(cells.columns)
    else:
        table = table.with_header(header)
        first, *others = map(table.column, table.columns)
        if not others:
            return []
        cells = pick_cells(others, bool).by_row()
        categories = first.take(cells.rows)
    found = zip(categories.cells(), cells.texts.cells(), table.rows[cells.rows].tolist(), strict=True)
    return [Leaf((category,), word, row) for category, word, row in found]


def listed_items(cell: str) -> list[str]:
    """The items that a cell lists. It may also be written as a list in Python or JSON.

    >>> listed_items("otter; sea lion"), listed_items("['hen', 'bat (flying, small)']")
    (['otter', 'sea lion'], ['hen', 'bat (flying, small)'])
    """
    is_code = cell.startswith("[") and cell.endswith("]")
    items = (item.strip() for item in _LIST_SEPARATOR.split(cell[1:-1] if is_code else cell))
    return [item.strip("'\"") if is_code else item for item in items if item]


def share_of_lists(texts: Iterable[str]) -> float:
    """The share of the filled texts that list several short items, as opposed to one item or a sentence."""
    lists = [listed_items(text[:500]) for text in texts if text]
    are_lists = [len(items) > 1 and len(" ".join(items).split()) <= 3 * len(items) for items in lists]
    return sum(are_lists) / max(len(lists), 1)


def column_of_lists(table: Table, levels: tuple[str, ...]) -> str:
    """Choose the column whose cells list the words: by its name, or else by its separators or its spaces."""
    candidates = tuple(name for name in table.columns if name not in levels) or table.columns

    def preference(name: str) -> tuple[bool, bool, float, int]:
        texts = table.distinct(name)[:1000]
        share = share_of_lists(texts)
        is_named_list = has_role(name, "word") and share > 0
        return is_named_list, not has_role(name, "level", "attribute"), share, len(" ".join(texts).split())

    return max(candidates, key=preference)


def from_cells(table: Table, word: str, limits: Limits, notes: list[Message]) -> Table:
    """Give each word in the cells of a column its own row. Spaces separate them only if nothing else does."""
    has_separators = any(len(listed_items(text)) > 1 for text in table.distinct(word))
    split = listed_items if has_separators else str.split
    rows, words = split_cells(table, word, lambda text: split(text) or [""], limits)
    # Merged cells can be recognised only before their values are repeated for each word.
    per_word = {word: words}
    for name in table.columns:
        column = table.column(name)
        if has_role(name, "level") and name != word and (filled := column.filled_down()) is not column:
            notes.append(Message("Empty cells in {column} take the value above them.", column=repr(name)))
            per_word[name] = filled.take(rows)
    return long_table(table, rows, per_word, per_word, limits)


def is_tick(cell: str) -> bool:
    return _TICK.fullmatch(fold(cell)) is not None


def _is_tick_or_none(cell: str) -> bool:
    return is_tick(cell) or fold(cell) in MISSING or _NO_TICK.fullmatch(fold(cell)) is not None


def tick_columns(table: Table) -> list[str]:
    """The columns that have a tick, and in which nearly every filled cell is a tick or its opposite."""

    def has_ticks(column: Column) -> bool:
        texts = column.present()
        if len(texts) > 12 or not any(map(is_tick, texts)):
            return False
        strays, filled = int(np.sum(~column.where(_is_tick_or_none))), int(np.sum(~column.blank()))
        return strays <= max(1, filled // 5)

    return [name for name in table.columns if has_ticks(table.column(name))]


def from_marks(table: Table, categories: list[str], limits: Limits) -> Table:
    """Give each tick its own row. The first column of the result names the tick's category.

    A row without a tick is kept with an empty category, so that it is reported.
    """
    if not categories:
        raise InputError("{name} has no column of ticks, such as 1, x or yes.", name=table.name)
    columns = [table.column(name) for name in categories]
    unclear = pick_cells(columns, lambda cell: not _is_tick_or_none(cell))
    if unclear.rows.size:
        raise InputError(
            "Row {row} has {text} in the column {column}. Write a tick as 1, x or yes, or leave it empty.",
            row=table.cite_rows(unclear.rows[:1]),
            text=repr(unclear.texts.cells()[0][:60]),
            column=repr(categories[unclear.columns[0]]),
        )
    has_none = ~np.any([column.where(is_tick) for column in columns], axis=0)
    ticks = pick_cells([*columns, Column(["", "1"], has_none.astype(np.intp))], is_tick).by_row()
    per_word = {unused_name("category", table.columns): Column([*categories, ""], ticks.columns)}
    return long_table(table, ticks.rows, per_word, set(categories), limits)


def _keys(table: Table, name: str) -> set[str]:
    return {fold(text) for text in table.distinct(name) if text}


def pair_columns(table: Table, child: str | None, parent: str | None) -> tuple[str, str]:
    """Choose the columns of the children and of their parents, where they are not given."""
    if len(table.columns) < 2:
        raise InputError("{name} needs two columns: a parent, and its child.", name=table.name)
    parent = parent or next((name for name in named(table.columns, "parent") if name != child), None)
    if child is None:
        others = tuple(name for name in table.columns if name != parent)
        texts = tuple(name for name in others if any(map(str.isalpha, "".join(table.distinct(name)[1:50]))))
        by_name = named(texts, "child") + named(texts, "word") + named(texts, "label")
        child = by_name[0] if by_name else max(texts or others, key=lambda name: len(_keys(table, name)))
    if parent is None:
        children = _keys(table, child)
        others = tuple(name for name in table.columns if name != child)
        parent = max(others, key=lambda name: (len(_keys(table, name) & children), has_role(name, "level")))
    return child, parent


def key_column(table: Table, child: str, parent: str) -> str:
    """The column by which parents refer to other rows: that of the children, or one of their ids."""
    parents = _keys(table, parent)
    ids = named(table.columns, "participant") if has_role(parent, "parent") else []
    return max([child, *ids], key=lambda name: len(_keys(table, name) & parents))


def leaves_of_pairs(
    table: Table, kept: Ints, child: str, parent: str, limits: Limits, notes: list[Message]
) -> list[Leaf]:
    """The words of a table of parents and children. They are the children that have none of their own."""
    names, keys, parents = (
        table.column(name).take(kept).cells() for name in (child, key_column(table, child, parent), parent)
    )
    # A top group may have a row of its own, in which its parent is missing or is the group itself.
    parents = [
        "" if above.lower() in MISSING or fold(above) == fold(key) else above
        for key, above in zip(keys, parents, strict=True)
    ]
    pairs = list(zip(names, map(fold, keys), parents, table.rows[kept].tolist(), strict=True))
    groups = set(map(fold, parents)) - {""}
    name_and_parent: dict[str, tuple[str, str]] = {}  # of each group, from its first row
    further_parents = []
    for name, key, above, row in pairs:
        if key in groups and fold(name_and_parent.setdefault(key, (name, above))[1]) != fold(above):
            further_parents.append(row)
    if further_parents:
        notes.append(
            Message(
                "A group with several parents takes its first. Not used: rows {rows}.",
                rows=short_list(further_parents),
            )
        )

    def path_to(group: str) -> tuple[str, ...]:
        names_upwards: dict[str, str] = {}
        while group:
            if fold(group) in names_upwards:
                raise InputError(
                    "In {name}, {group} is its own ancestor.", name=table.name, group=repr(group)
                )
            limits.check_levels(table.name, len(names_upwards) + 1)
            key = fold(group)
            names_upwards[key], group = name_and_parent.get(key, (group, ""))
        return tuple(reversed(names_upwards.values()))

    paths = {group: path_to(group) for group in dict.fromkeys(parents)}
    leaves = [Leaf(paths[above] or ("",), name, row) for name, key, above, row in pairs if key not in groups]
    # One group at the top holds the whole list, so it is no level of its own.
    placed = [leaf.path for leaf in leaves if all(leaf.path)]
    if len({fold(path[0]) for path in placed}) == 1 and min(map(len, placed)) > 1:
        return [leaf._replace(path=leaf.path[1:] or ("",)) for leaf in leaves]
    return leaves
