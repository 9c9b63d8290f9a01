"""Hierarchies from tables, nested files and outlines, with an account of how they were read."""

import itertools
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from ...common.arrays import Ints
from ...common.messages import InputError, Message
from ...common.words import fold
from ...hierarchy import Hierarchy
from ..saved.settings import parse_settings
from ..source import LIMITS, Limits, Upload, decode, load
from ..tables.filters import Where, mentioned_columns, parse_filters, select_rows
from ..tables.nested import YAML_SUFFIXES, Leaf, parse_tree, tree_leaves
from ..tables.parsing import is_frame, read_table
from ..tables.records import records_table
from ..tables.table import Table, short_list
from ..tables.transcripts import format_of
from . import hierarchy_checks, hierarchy_columns, hierarchy_layouts
from .assembly import HierarchyReading, assemble
from .outline import outline_leaves

_Levels = tuple[str, ...] | None
_BETWEEN_CATEGORIES = re.compile(r"[,;|/\n、，；]")


def read_hierarchy(
    source: Any,
    *,
    word: str | None = None,
    levels: str | Iterable[str] | None = None,
    where: Where = None,
    header: bool | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    limits: Limits = LIMITS,
    layout: str | None = None,
    separator: str | None = None,
) -> Hierarchy:
    r"""Read a hierarchy from a table, nested JSON or YAML, an indented outline, or a settings file.

    A table (CSV, TSV, xlsx, or a JSON list of records) has a row per word, with a column of words and a
    column for each level of groups. Those columns are worked out from the data unless you name them, and
    `inspect_hierarchy` tells what was chosen. Give a column by its name, or by its number from 1.

    A table that seems to have another ``layout`` is refused, with advice. Naming its ``word`` or its
    ``levels`` overrides that check.

    Args:
        source: A path, a DataFrame, or a ``(name, bytes)`` pair.
        word: The column of words.
        levels: The columns of groups, coarsest first, as a list or in one string with commas. An empty
            list gives a flat hierarchy.
        where: The rows to keep, to take one list from a pool: ``"GROUP=3"``, ``"GROUP!=3"``, ``"GROUP=3,4"``
            for either value, a list of such filters, or a dict that gives each column one or more values.
        header: Whether the first row names the columns. By default it is worked out.
        sheet: The name of a workbook's sheet. By default the first that looks like a table.
        encoding: The encoding of a text file. By default it is detected.
        limits: The largest file and hierarchy to accept.
        layout: "rows" or "columns", if each of those is a category: its name, and then its words. "cell", if
            one cell lists a category's words. "marks", if each category has a column of ticks. "pairs", if
            each row has a parent and its child, whose columns ``levels`` and ``word`` may name.
        separator: The character between the cells of a text file, or "tab" or "space". By default it is
            detected.

    Returns:
        The hierarchy. A word that is listed in several categories is in the first, and the others are in
        its ``also_in``.

    Raises:
        InputError: If the source holds no valid hierarchy. The message names the cause and the place.

    Examples:
        >>> read_hierarchy(("a.csv", b"pets;cat\nfruit;fig\npets;dog")).to_tree()
        {'pets': ['cat', 'dog'], 'fruit': ['fig']}
    """
    return inspect_hierarchy(
        source,
        word=word,
        levels=levels,
        where=where,
        header=header,
        sheet=sheet,
        encoding=encoding,
        limits=limits,
        layout=layout,
        separator=separator,
    ).hierarchy


def inspect_hierarchy(
    source: Any,
    *,
    word: str | None = None,
    levels: str | Iterable[str] | None = None,
    where: Where = None,
    header: bool | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    limits: Limits = LIMITS,
    layout: str | None = None,
    separator: str | None = None,
) -> HierarchyReading:
    r"""Read a hierarchy as `read_hierarchy` does, and also tell how it was read.

    Args:
        source, word, levels, where, header, sheet, encoding: As for `read_hierarchy`.
        limits, layout, separator: As for `read_hierarchy`.

    Returns:
        An object with the ``hierarchy``, the columns chosen as ``word`` and ``levels``, and ``notes`` to
        show to the user. It also has the numbers of the rows that were left out: ``several`` (by word, the
        rows of a word in several categories), ``repeated`` and ``incomplete``.

    Examples:
        >>> reading = inspect_hierarchy(("a.csv", b"word,category\ncat,pets\nfig,fruit\ncat,pets"))
        >>> reading.word, reading.levels, reading.repeated
        ('word', ('category',), [4])
    """
    if layout and layout not in hierarchy_layouts.LAYOUTS:
        raise InputError(
            "A hierarchy's layout must be rows, columns, cell, marks or pairs, not {layout}.",
            layout=repr(layout),
        )
    if isinstance(source, str | os.PathLike) and os.path.isdir(source):
        raise InputError("{name} is a folder, but a hierarchy is one file.", name=os.fspath(source))
    if not isinstance(source, Table) and not is_frame(source):
        source = load(source, limits)
        found = None if separator else _read_unless_delimited(source, encoding, limits)
        if isinstance(found, HierarchyReading):
            if word is not None or levels is not None or where or layout:
                raise InputError(
                    "{name} is not a table, so it has no columns to choose or filter.", name=source.name
                )
            return found
        source = source if found is None else found
    table = read_table(
        source,
        sheet=sheet,
        encoding=encoding,
        limits=limits,
        separator=separator,
        has_several_columns=layout == "pairs",
    )
    if table.timed:
        raise InputError("{name} is a transcript, which holds recalls and no hierarchy.", name=table.name)
    if layout in ("rows", "columns"):
        table.require_values(table.columns)
        leaves = hierarchy_layouts.leaves_of_lists(table, layout, bool(header))
        return replace(
            _naming_categories(assemble(table.name, leaves, list(table.notes), limits)), table=table
        )

    if levels is not None and not isinstance(levels, str):
        levels = list(levels)
    filters = parse_filters(where)
    if header is None:
        mentioned = mentioned_columns([word], levels, filters)
        header = is_frame(source) or layout == "marks" or hierarchy_columns.has_header(table, mentioned)
    table = table.with_header(header)
    notes = list(table.notes)
    kept = select_rows(table, filters, notes)
    word_column = None if word is None else table.find(word)
    level_columns = None if levels is None else table.find_all(levels)
    read = {"cell": _from_cells, "marks": _from_marks, "pairs": _from_pairs}.get(layout or "", _from_table)
    return replace(read(table, kept, word_column, level_columns, notes, limits), table=table)


def read_outline(text: str, *, limits: Limits = LIMITS) -> HierarchyReading:
    """Read a typed outline.

    >>> read_outline("animals\\n  pets: cat, dog\\n  wild: fox").hierarchy.to_tree()
    {'animals': {'pets': ['cat', 'dog'], 'wild': ['fox']}}
    """
    name = Message("The outline")
    return assemble(name, outline_leaves(name, text, limits), [], limits)


def _read_unless_delimited(
    file: Upload, encoding: str | None, limits: Limits
) -> HierarchyReading | Table | None:
    """Read settings, JSON, YAML or an outline. A list of records gives a table, and any other file None."""
    if file.suffix in (".csv", ".tsv", ".xlsx", ".xls") or file.is_zip:
        return None
    text, notes = decode(file, encoding)
    if format_of(file, text):  # a transcript, which the caller refuses
        return None
    is_yaml = file.suffix in YAML_SUFFIXES
    is_json = file.suffix == ".json" or (not is_yaml and re.match(r'\s*(\{|\[\s*["{])', text))
    if is_json and (settings := parse_settings(file.name, text, limits)):
        return HierarchyReading(settings.hierarchy, tuple(notes), {}, settings=settings)
    if is_json or is_yaml:
        tree = parse_tree(file, text, limits)
        if (table := records_table(file.name, tree, limits)) is not None:
            return table.with_notes(notes)
        reading = assemble(file.name, tree_leaves(file.name, tree, limits), notes, limits)
        hierarchy_checks.refuse_unsplit_lists(file.name, reading.hierarchy)
        return reading
    if _looks_like_outline(text):
        return assemble(file.name, outline_leaves(file.name, text, limits), notes, limits)
    return None


def _looks_like_outline(text: str) -> bool:
    """Whether lines are indented under a heading, or several have a label such as "pets:"."""
    lines = [line for line in text[:20_000].splitlines() if line.strip() and line.lstrip()[0] != "#"]
    if any("\t" in line.strip() for line in lines):  # a tab inside a line separates the cells of a table
        return False
    has_heading = any(
        _indent(below) > _indent(line) and not re.search("[,;|]", line)
        for line, below in itertools.pairwise(lines)
    )
    labelled = sum(bool(re.match(r"[^,;\t]+[:：]", line)) for line in lines)
    return has_heading or labelled > 1


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _naming_categories(reading: HierarchyReading) -> HierarchyReading:
    """Add a first note that names the categories, for a layout in which no one column holds them."""
    names = short_list((repr(path[-1]) for path in reading.hierarchy.groups(1) if path), 12)
    return replace(
        reading, notes=(Message("Hierarchy: the categories are {names}.", names=names), *reading.notes)
    )


# Each of the next four functions reads the ``kept`` rows of a table in one layout. ``word`` and ``levels``
# are the columns that the user named, and are worked out if they are None.


def _from_table(
    table: Table, kept: Ints, word: str | None, levels: _Levels, notes: list[Message], limits: Limits
) -> HierarchyReading:
    """Read a table with a row per word, unless the columns were guessed and it looks like something else."""
    chosen_word = word or hierarchy_columns.word_column(table, kept, levels or ())
    _check_words(table, kept, chosen_word, limits)
    chosen_levels = (
        hierarchy_columns.level_columns(table, kept, chosen_word, notes) if levels is None else levels
    )
    if word is None and (
        doubt := next(hierarchy_checks.doubts(table, kept, chosen_word, chosen_levels), None)
    ):
        if levels is None:
            raise InputError(
                "{doubt} To read a word from each row all the same, name their column with --hierarchy-word.",
                doubt=doubt,
            )
        notes.append(doubt)
    return _from_columns(table, kept, chosen_word, chosen_levels, notes, limits)


def _from_cells(
    table: Table, kept: Ints, word: str | None, levels: _Levels, notes: list[Message], limits: Limits
) -> HierarchyReading:
    word = word or hierarchy_layouts.column_of_lists(table, levels or ())
    table.require_values([word])
    long = hierarchy_layouts.from_cells(table, word, limits, notes)
    kept = np.flatnonzero(np.isin(long.rows, table.rows[kept]))
    _check_words(long, kept, word, limits)
    if levels is None:
        levels = hierarchy_columns.level_columns(long, kept, word, notes)
    return _from_columns(long, kept, word, levels, notes, limits)


def _from_marks(
    table: Table, kept: Ints, word: str | None, levels: _Levels, notes: list[Message], limits: Limits
) -> HierarchyReading:
    """The ticks give the categories. Any ``levels`` are coarser groups above those."""
    levels = levels or ()
    categories = [name for name in hierarchy_layouts.tick_columns(table) if name not in (word, *levels)]
    word = word or hierarchy_columns.word_column(table, kept, (*levels, *categories))
    _check_words(table, kept, word, limits)
    long = hierarchy_layouts.from_marks(table, [name for name in categories if name != word], limits)
    kept = np.flatnonzero(np.isin(long.rows, table.rows[kept]))
    reading = _from_columns(long, kept, word, (*levels, long.columns[0]), notes, limits)
    return replace(_naming_categories(replace(reading, notes=reading.notes[1:])), levels=levels)


def _from_pairs(
    table: Table, kept: Ints, word: str | None, levels: _Levels, notes: list[Message], limits: Limits
) -> HierarchyReading:
    """``word`` is the column of the children, and the last of the ``levels`` that of their parents."""
    child, parent = hierarchy_layouts.pair_columns(table, word, levels[-1] if levels else None)
    if child == parent:
        raise InputError("The column {column} cannot hold both the words and a level.", column=repr(child))
    table.require_values([child, parent])
    limits.check_words(table.name, len(table.column(child).take(kept).present()) // 2)  # some are groups
    choice = Message(
        "Hierarchy: parents from {parent}; children from {child}.", parent=repr(parent), child=repr(child)
    )
    notes.insert(0, choice)
    leaves = hierarchy_layouts.leaves_of_pairs(table, kept, child, parent, limits, notes)
    return replace(assemble(table.name, leaves, notes, limits), word=child, levels=(parent,))


def _check_words(table: Table, kept: Ints, word: str, limits: Limits) -> None:
    """Refuse a column with no words, or with too many."""
    words = table.column(word).take(kept)
    limits.check_words(table.name, len({fold(text) for text in words.present() if text}))
    if words.blank().all():
        raise InputError("The column {column} holds no words.", column=repr(word))


def _from_columns(
    table: Table, kept: Ints, word: str, level_columns: tuple[str, ...], notes: list[Message], limits: Limits
) -> HierarchyReading:
    """Build the hierarchy from the chosen columns of a table with a row per word."""
    if word in level_columns:
        raise InputError("The column {column} cannot hold both the words and a level.", column=repr(word))
    limits.check_levels(table.name, len(level_columns) + 1)
    table.require_values([word, *level_columns])

    shown = " > ".join(map(repr, level_columns)) or Message("none, so the list is flat")
    notes.insert(
        0,
        Message(
            "Hierarchy: words from {word}; levels, coarsest first: {levels}.", word=repr(word), levels=shown
        ),
    )
    if not table.header:
        notes.append(
            Message(
                "The first row was read as data, not as a header: its word is {word}.",
                word=repr(table.column(word).take([0]).cells()[0][:60]),
            )
        )
    unused = [
        name for name in table.columns if name not in (word, *level_columns) and any(table.distinct(name))
    ]
    if unused:
        notes.append(Message("Columns not used: {columns}.", columns=short_list(map(repr, unused), 10)))
    if table.spills.any():
        notes.append(
            Message(
                "Cells beyond the last column were ignored: rows {rows}.", rows=table.cite_rows(table.spills)
            )
        )
    groups = []
    for name in level_columns:
        column = table.column(name)
        filled = column.filled_down()
        if filled is not column:
            notes.append(Message("Empty cells in {column} take the value above them.", column=repr(name)))
        groups.append(filled.take(kept).cells())
    rows = zip(table.column(word).take(kept).cells(), table.rows[kept].tolist(), *groups, strict=True)
    leaves = [Leaf(tuple(path), text, row) for text, row, *path in rows]
    if level_columns:
        leaves = list(_in_each_named_category(leaves))
    return replace(assemble(table.name, leaves, notes, limits), word=word, levels=level_columns)


def _in_each_named_category(leaves: list[Leaf]) -> Iterator[Leaf]:
    """Put a word whose cell names several categories, as "water, farm" does, into each of them.

    A cell is split only if each part is the category of some other word. "salt, pepper" may be one name.
    """
    paths_by_name: dict[str, list[tuple[str, ...]]] = {}
    distinct_paths = dict.fromkeys(leaf.path for leaf in leaves)
    for path in distinct_paths:
        paths_by_name.setdefault(fold(path[-1]), []).append(path)

    def paths_named_by(path: tuple[str, ...]) -> list[tuple[str, ...]]:
        names = [fold(part) for part in _BETWEEN_CATEGORIES.split(path[-1]) if part.strip()]
        if len(names) < 2 or not all(name in paths_by_name for name in names):
            return [path]
        # If several categories have one name, take that which is in the word's own coarser groups.
        return [max(paths_by_name[name], key=lambda other: other[:-1] == path[:-1]) for name in names]

    named_paths = {path: paths_named_by(path) for path in distinct_paths}
    return (leaf._replace(path=path) for leaf in leaves for path in named_paths[leaf.path])
