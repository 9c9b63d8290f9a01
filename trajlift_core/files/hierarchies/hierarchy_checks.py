"""Signs that a file was not meant to be read as a hierarchy with a row per word.

The reader would rather stop, and name the option that reads such a file, than guess again.
"""

from collections.abc import Iterator

import numpy as np

from ...common.arrays import Ints
from ...common.messages import InputError, Message
from ...common.words import fold
from ...hierarchy import Hierarchy
from ..tables.names import has_role, named
from ..tables.reshaping import stack
from ..tables.table import Table
from . import hierarchy_layouts
from .hierarchy_columns import all_numbers, holds_measurements
from .hierarchy_layouts import is_tick, share_of_lists

_SAMPLE = 1000  # the most distinct texts of a column that are searched for lists


def doubts(table: Table, kept: Ints, word: str, levels: tuple[str, ...]) -> Iterator[Message]:
    """What a table looks like, if not like a row per word. The most telling sign comes first.

    Args:
        table: The table.
        kept: The indices of the rows that passed the filters.
        word: The column that was chosen for the words.
        levels: The columns that were chosen for the groups, coarsest first.
    """
    name = table.name
    words = [text for text in table.column(word).take(kept).present() if text]
    is_pairs = _looks_like_pairs(table, word)
    if looks_like_matrix(table) or (is_pairs and _has_scores_for_pairs(table, word, levels)):
        yield Message(
            "{name} looks like a similarity matrix, or a list of similarities. Open it with --graph.",
            name=name,
        )
    if _looks_like_marks(table, word, levels):
        yield Message(
            "{name} seems to have a column of ticks for each category. Use --hierarchy-layout marks.",
            name=name,
        )
    if is_pairs:
        yield Message(
            "{name} seems to have a parent and its child in each row. Use --hierarchy-layout pairs.",
            name=name,
        )
    sizes = _category_sizes(table, kept, word, levels)
    if lists := _column_that_lists_words(table, word, words, sizes):
        column = table.column(lists)
        longest = int(np.argmax(np.array([len(text) for text in column.values])[column.codes]))
        yield Message(
            "Row {row} of {name} holds several words in one cell: {text}. Use --hierarchy-layout cell.",
            row=table.cite_rows([longest]),
            name=name,
            text=repr(column.take([longest]).cells()[0][:60]),
        )
    if _looks_like_lists(table):
        yield Message(
            "No column of {name} groups the others. If each column or row is a category, use "
            "--hierarchy-layout columns or rows.",
            name=name,
        )
    below_first = (
        words if table.header else words[1:]
    )  # the first row may be a header that was not recognised
    if len(table.columns) > 1 and not has_role(word, "word") and below_first and all_numbers(below_first):
        yield Message(
            "No column of {name} is named like words, and the likeliest, {column}, holds only numbers.",
            name=name,
            column=repr(word),
        )
    if len(sizes) >= 5 and np.mean(sizes == 1) >= 0.9:
        yield Message(
            "In {name}, nearly every category of {column} has just one word. Name the columns of groups "
            "with --levels.",
            name=name,
            column=repr(levels[-1]),
        )


def refuse_unsplit_lists(name: str, hierarchy: Hierarchy) -> None:
    """Refuse nested JSON or YAML in which each category's words were written as one text."""
    is_one_text_each = hierarchy.depth > 1 and np.mean(hierarchy.sizes(1) == 1) >= 0.9
    if is_one_text_each and share_of_lists(hierarchy.words[:_SAMPLE]) > 1 / 3:
        raise InputError(
            '{name} has several words in one text: {text}. Write them as a list, such as ["cat", "dog"].',
            name=name,
            text=repr(max(hierarchy.words, key=len)[:60]),
        )


def _category_sizes(table: Table, kept: Ints, word: str, levels: tuple[str, ...]) -> Ints:
    """The number of rows with a word in each category. A flat list has no categories."""
    if not levels:
        return np.zeros(0, np.intp)
    rows = kept[~table.column(word).blank()[kept]]
    paths = np.array([table.column(name).filled_down().folded()[rows] for name in levels])
    return np.unique(paths, axis=1, return_counts=True)[1]


def looks_like_matrix(table: Table) -> bool:
    """Whether most of the texts in one of the first columns also head a column of numbers."""
    square = table.with_header(True)
    for labels in square.columns[:2]:
        texts = {fold(text) for text in square.distinct(labels) if not all_numbers([text])}
        headed = [name for name in square.columns if fold(name) in texts and name != labels]
        if len(headed) > 1 and 2 * len(headed) > len(texts):
            return all(np.mean(square.column(name).where(_is_number_or_empty)) > 0.5 for name in headed[:20])
    return False


def _is_number_or_empty(text: str) -> bool:
    return all_numbers([text])  # it accepts an empty cell too


def _looks_like_marks(table: Table, word: str, levels: tuple[str, ...]) -> bool:
    """Whether only columns of ticks group the words, and they give nearly every word a category."""
    ticked = [name for name in hierarchy_layouts.tick_columns(table) if not has_role(name, "level", "list")]
    if len(ticked) < 2 or word in ticked or not set(levels) <= set(ticked):
        return False
    return bool(np.mean(np.any([table.column(name).where(is_tick) for name in ticked], axis=0)) >= 0.7)


def _looks_like_pairs(table: Table, word: str) -> bool:
    """Whether at least half of the groups in some column are themselves listed as members of other groups."""
    for parent in table.columns[:20]:
        if parent == word or (all_numbers(table.distinct(parent)) and not has_role(parent, "parent")):
            continue
        children = table.column(hierarchy_layouts.key_column(table, word, parent))
        both = stack([children, table.column(parent)])
        child_keys, parent_keys = np.split(both.folded(), 2)
        filled = ~children.blank() & ~table.column(parent).blank()
        groups = np.unique(parent_keys[filled])
        # A word may have the name of its own category, as "fish" does. And a second column of words, such as
        # their translations, has many of the same texts but groups nothing.
        members = child_keys[filled & (child_keys != parent_keys)]
        inner_groups = np.isin(groups, members).sum()
        if inner_groups > 1 and 2 * inner_groups >= len(groups) and 4 * len(groups) <= 3 * filled.sum():
            return True
    return False


def _has_scores_for_pairs(table: Table, word: str, levels: tuple[str, ...]) -> bool:
    """Whether words recur beside a column of measurements. In a tree, each child would have one row."""
    words_recur = 3 * len(table.distinct(word)) <= 2 * len(table)
    return words_recur and any(
        holds_measurements(table, name) for name in table.columns if name not in levels
    )


def _column_that_lists_words(table: Table, word: str, words: list[str], sizes: Ints) -> str | None:
    """The column whose cells seem to hold a category's words, if there is one."""
    if share_of_lists(words[:_SAMPLE]) > 1 / 3:
        return word
    if np.any(sizes > 1):
        return None
    if len(sizes) > 1 and all(len(text.split()) > 2 for text in words):
        return word
    if has_role(word, "word"):
        return None
    # Nothing groups the chosen "words", so they may be the categories of words in another column.
    other = hierarchy_layouts.column_of_lists(table, ())
    is_remark = has_role(other, "attribute")
    return other if not is_remark and share_of_lists(table.distinct(other)[:_SAMPLE]) > 1 / 2 else None


def _looks_like_lists(table: Table) -> bool:
    """Whether each column or row seems to be a category: no column has a usual name or repeats its texts."""
    text_columns = [column for column in table.grid if not all_numbers(column.take(slice(1, None)).present())]
    names = table.with_header(True).columns
    if len(text_columns) < 2 or named(names, "word") or named(names, "level"):
        return False
    filled = [column.folded()[~column.blank()] for column in text_columns]
    # Lists in columns are filled from the top without gaps. Lists in rows make a table wider than it is tall.
    filled_from_top = all(
        len(codes) > 2 and not column.blank()[: len(codes)].any()
        for column, codes in zip(text_columns[:2], filled, strict=False)
    )
    wider_than_tall = len(text_columns) > len(table.numbers) > 1
    hardly_repeat = all(10 * len(np.unique(codes)) >= 9 * len(codes) for codes in filled)
    return (filled_from_top or wider_than_tall) and hardly_repeat
