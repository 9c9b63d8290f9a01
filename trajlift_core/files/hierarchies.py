"""Hierarchies from tables, nested files and outlines, with an account of how they were read."""

import itertools
import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from ..hierarchy import Hierarchy
from ..messages import InputError, Message
from ..words import fold
from . import hierarchy_columns
from .assembly import HierarchyReading, assemble
from .filters import Filters, Where, mentioned_columns, parse_filters, select_rows
from .nested import Leaf, json_leaves, yaml_leaves
from .parsing import is_frame, read_table
from .settings import parse_settings
from .source import LIMITS, Limits, Upload, decode, load
from .table import Table, short_list
from .transcripts import format_of
from .typed import outline_leaves

_YAML = (".yaml", ".yml")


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
) -> Hierarchy:
    r"""Read a hierarchy from a table, nested JSON or YAML, an indented outline, or a settings file.

    A table (CSV, TSV or xlsx) has a row per word, with a column of words and a column for each level of
    groups. Those columns are worked out from the data unless you name them, and `inspect_hierarchy` tells
    what was chosen. Give a column by its name, or by its number from 1.

    Args:
        source: A path, a DataFrame, or a ``(name, bytes)`` pair.
        word: The column of words.
        levels: The columns of groups, coarsest first, as a list or in one string with commas. An empty
            list gives a flat hierarchy.
        where: The rows to keep, to take one list from a pool: ``"GROUP=3"``, ``"GROUP!=3"``, a list of such
            filters, or a dict of columns and values.
        header: Whether the first row names the columns. By default it is worked out.
        sheet: The name of a workbook's sheet. By default the first that looks like a table.
        encoding: The encoding of a text file. By default it is detected.
        limits: The largest file and hierarchy to accept.
        layout: "rows" or "columns", if each of those is a category: its name, and then its words.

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
) -> HierarchyReading:
    r"""Read a hierarchy as `read_hierarchy` does, and also tell how it was read.

    Args:
        source, word, levels, where, header, sheet, encoding, limits, layout: As for `read_hierarchy`.

    Returns:
        An object with the ``hierarchy``, the columns chosen as ``word`` and ``levels``, and ``notes`` to
        show to the user. It also has the numbers of the rows that were left out: ``several`` (by word, the
        rows of a word in several categories), ``repeated`` and ``incomplete``.

    Examples:
        >>> reading = inspect_hierarchy(("a.csv", b"word,category\ncat,pets\nfig,fruit\ncat,pets"))
        >>> reading.word, reading.levels, reading.repeated
        ('word', ('category',), [4])
    """
    if not isinstance(source, Table) and not is_frame(source):
        source = load(source, limits)
        if reading := _read_unless_table(source, encoding, limits):
            if word is not None or levels is not None or where or layout:
                raise InputError(
                    "{name} is not a table, so it has no columns to choose or filter.", name=source.name
                )
            return reading
    table = read_table(source, sheet=sheet, encoding=encoding, limits=limits)
    if table.timed:
        raise InputError("{name} is a transcript, which holds recalls and no hierarchy.", name=table.name)
    if layout:
        table.require_values(table.columns)
        reading = assemble(
            table.name, _leaves_of_lists(table, layout, bool(header)), list(table.notes), limits
        )
        names = short_list((repr(path[0]) for path in reading.hierarchy.groups(1)), 12)
        note = Message("Hierarchy: the categories are {names}.", names=names)
        return replace(reading, table=table, notes=(note, *reading.notes))
    if levels is not None and not isinstance(levels, str):
        levels = list(levels)
    filters = parse_filters(where)
    if header is None:
        mentioned = mentioned_columns([word], levels, filters)
        header = is_frame(source) or hierarchy_columns.has_header(table, mentioned)
    if word is None and levels is None and hierarchy_columns.looks_like_lists(table):
        raise InputError(
            "No column of {name} groups the others. If each column or row is a category, use "
            "--hierarchy-layout columns or rows. Otherwise name the column of words with --hierarchy-word.",
            name=table.name,
        )
    return _from_table(table.with_header(header), word, levels, filters, limits)


def _leaves_of_lists(table: Table, layout: str, header: bool) -> list[Leaf]:
    """The words of a table whose columns or rows each start with a category's name."""
    if layout not in ("rows", "columns"):
        raise InputError("A hierarchy's layout must be rows or columns, not {layout}.", layout=repr(layout))
    # Each list is a sequence of (text, row number).
    lists = [tuple(zip(column.cells(), table.numbers.tolist(), strict=True)) for column in table.grid]
    if layout == "rows":
        lists = list(zip(*lists, strict=True))
        if header:
            del lists[0]
    leaves = []
    for (category, _), *words in lists:
        leaves += [Leaf((category,), word, row) for word, row in words if word]
    return leaves


def read_outline(text: str, *, limits: Limits = LIMITS) -> HierarchyReading:
    """Read a typed outline.

    >>> read_outline("animals\\n  pets: cat, dog\\n  wild: fox").hierarchy.to_tree()
    {'animals': {'pets': ['cat', 'dog'], 'wild': ['fox']}}
    """
    name = Message("The outline")
    return assemble(name, outline_leaves(name, text, limits), [], limits)


def _read_unless_table(file: Upload, encoding: str | None, limits: Limits) -> HierarchyReading | None:
    """Read settings, JSON, YAML or an outline. Gives None for a file that should be parsed as a table."""
    if file.suffix in (".csv", ".tsv", ".xlsx", ".xls") or file.is_zip:
        return None
    text, notes = decode(file, encoding)
    if format_of(file, text):  # a transcript, which the caller refuses
        return None
    if file.suffix == ".json" or (file.suffix not in _YAML and re.match(r'\s*(\{|\[\s*["{])', text)):
        if settings := parse_settings(file.name, text, limits):
            return HierarchyReading(settings.hierarchy, tuple(notes), {}, settings=settings)
        leaves = json_leaves(file.name, text, limits)
    elif file.suffix in _YAML:
        leaves = yaml_leaves(file.name, text, limits)
    elif _looks_like_outline(text):
        leaves = outline_leaves(file.name, text, limits)
    else:
        return None
    return assemble(file.name, leaves, notes, limits)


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


def _from_table(
    table: Table, word: str | None, levels: str | Iterable[str] | None, where: Filters, limits: Limits
) -> HierarchyReading:
    """Read a table with a row per word. ``word`` and ``levels`` are worked out if they are None."""
    notes = list(table.notes)
    kept = select_rows(table, where, notes)
    level_columns = None if levels is None else table.find_all(levels)
    word = (
        hierarchy_columns.word_column(table, kept, level_columns or ()) if word is None else table.find(word)
    )
    words = table.column(word).take(kept)
    limits.check_words(table.name, len({fold(text) for text in words.present() if text}))
    if words.blank().all():
        raise InputError("The column {column} holds no words.", column=repr(word))
    if level_columns is None:
        level_columns = hierarchy_columns.level_columns(table, kept, word)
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
    rows = zip(words.cells(), table.rows[kept].tolist(), *groups, strict=True)
    reading = assemble(table.name, (Leaf(tuple(path), text, row) for text, row, *path in rows), notes, limits)
    return replace(reading, table=table, word=word, levels=level_columns)
