"""A `WordGraph` from a file: a list of pairs, a square table, a network's own format, or word vectors."""

import io
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ...common.arrays import Floats
from ...common.encodings import encoding_of
from ...common.messages import InputError, Message
from ...common.words import fold
from ...graph import WordGraph, check_size
from ...hierarchy import Hierarchy, hkllt
from ..source import LIMITS, Limits, Upload, load
from ..tables.filters import Where, mentioned_columns, parse_filters, select_rows
from ..tables.parsing import read_table
from ..tables.table import Table
from . import network_formats, pair_tables, wide_tables
from .meaning import FilePairs, graph_of_pairs

VECTOR_SUFFIXES = (".vec", ".w2v", ".emb", ".glove")
_EDGE_SUFFIXES = (".edgelist", ".edges")
_OPENING = 2**17  # bytes, which hold two lines of even the widest vectors
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")


@dataclass(frozen=True)
class GraphOptions:
    """How to read a graph file. Each choice that is None is detected.

    Attributes:
        values: What the numbers are: "similarities", "distances" or "weights".
        columns: In a list of pairs, the two columns of words and perhaps one of values, by name or number.
        where, header, sheet, encoding, separator: As for `read_hierarchy`.
    """

    values: str | None = None
    columns: str | Sequence[str] | None = None
    where: Where = None
    header: bool | None = None
    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None


DETECTED = GraphOptions()


class GraphReading(NamedTuple):
    graph: WordGraph
    notes: tuple[Message, ...]  # on how the file was understood


def read_graph(source: Any, hierarchy: Hierarchy | None = None, **options: Any) -> WordGraph:
    """Read a network, similarities, distances or word vectors from a file, as ``--graph FILE`` does.

    Args:
        source: A path, or a ``(name, bytes)`` pair.
        hierarchy: The words and their groups. By default the file's own words are the list.
        **options: ``values`` says what the numbers are: "similarities", "distances" or "weights". ``columns``
            names the two columns of words, and perhaps one of values. ``where``, ``header``, ``sheet``,
            ``encoding`` and ``separator`` are as for `read_hierarchy`. Each is detected by default.

    Returns:
        The graph.

    Raises:
        InputError: If the file is not a graph of those words.

    Examples:
        >>> read_graph(("edges.csv", b"source,target\\nsea,fish\\nfish,soup")).hierarchy.words
        ('sea', 'fish', 'soup')
    """
    words = hkllt() if hierarchy is None else hierarchy
    return inspect_graph(source, words, GraphOptions(**options), own_words=hierarchy is None).graph


def inspect_graph(
    source: Any,
    hierarchy: Hierarchy,
    options: GraphOptions = DETECTED,
    *,
    own_words: bool = False,
    limits: Limits = LIMITS,
) -> GraphReading:
    """Read the graph of a list's words, with notes on how the file was understood.

    Args:
        source: A path, or a ``(name, bytes)`` pair.
        hierarchy: The words and their groups.
        options: How to read the file.
        own_words: Whether the file's own words are the list. They then have no groups, unless they are
            exactly the words of ``hierarchy``.
        limits: The largest file, table and graph to accept. A vector file on disk may be of any size.

    Returns:
        The graph, and notes for the user.

    Raises:
        InputError: If the file is not a graph of those words. The message starts with the file's name.
    """
    name = source[0] if isinstance(source, tuple) else os.path.basename(source)
    notes: list[Message] = []
    try:
        if not own_words:
            check_size(len(hierarchy), limits.graph_words)
        found = _read(source, name, None if own_words else hierarchy.words, options, limits, notes)
        words = found.pairs.words if isinstance(found, FilePairs) else list(found)
        if own_words and set(map(fold, words)) != set(map(fold, hierarchy.words)):
            hierarchy = _own_list(words, limits, notes)
        if isinstance(found, FilePairs):
            return GraphReading(graph_of_pairs(found, hierarchy, options.values, notes), tuple(notes))
        notes.append(Message("The graph was read as word vectors."))
        return GraphReading(WordGraph.from_vectors(found, hierarchy), tuple(notes))
    except InputError as error:
        if "name" in error.message.values:
            raise
        raise InputError("{name}: {cause}", name=name, cause=error.message) from None


def _own_list(words: Sequence[str], limits: Limits, notes: list[Message]) -> Hierarchy:
    try:
        check_size(len(words), limits.graph_words)
    except InputError as error:
        raise InputError(
            "{cause} Give a hierarchy with the words that you need.", cause=error.message
        ) from None
    notes.append(Message("No hierarchy was given, so the file's own words are the list."))
    return Hierarchy(words)


def _read(
    source: Any,
    name: str,
    wanted: Sequence[str] | None,
    options: GraphOptions,
    limits: Limits,
    notes: list[Message],
) -> FilePairs | Mapping[str, Floats]:
    """The file's pairs, or its vectors by word."""
    is_on_disk = not isinstance(source, tuple) and os.path.isfile(source)
    if is_on_disk:
        with open(source, "rb") as stream:
            opening = Upload(name, stream.read(_OPENING))
    else:
        source = opening = load(source, limits)
    if not (options.columns or options.separator or options.where) and _is_vector_text(opening):
        from ...vectors.reading import read_vectors  # the package of vectors is loaded on first use

        _refuse_values_for_vectors(options)
        table, _, remarks = read_vectors(source if is_on_disk else io.BytesIO(source.data), wanted)
        notes += remarks
        return {word: table[word] for word in table.index_to_key}
    file = load(source, limits)
    if not (format := network_formats.format_of(file)):
        return _read_table(parse_table(file, options, limits), options, notes)
    edges, words = network_formats.read_network(file, format, options.encoding, limits)
    return _with_words(_read_pairs(edges, options, notes), words)._replace(is_network=True)


def parse_table(file: Upload, options: GraphOptions, limits: Limits) -> Table:
    mentioned = {fold(name) for name in mentioned_columns([], options.columns, parse_filters(options.where))}

    def has_header(rows: list[list[str]]) -> bool:
        names_a_column = any(fold(cell) in mentioned for cell in rows[0] if not cell.isdecimal())
        return names_a_column or pair_tables.first_row_is_header(rows)

    return read_table(
        file,
        header=has_header if options.header is None else options.header,
        sheet=options.sheet,
        encoding=options.encoding,
        separator=options.separator,
        limits=limits,
        has_several_columns=True,
    )


def _read_table(
    table: Table, options: GraphOptions, notes: list[Message]
) -> FilePairs | Mapping[str, Floats]:
    if options.columns:
        return _read_pairs(table, options, notes)
    if options.header is not False and (square := wide_tables.find_square(table)):
        if options.where:
            raise InputError("A square table has no rows to filter. Give a hierarchy to choose its words.")
        notes += table.notes
        return wide_tables.read_square(table, square, notes, gaps_are_zero=options.values == "weights")
    if (word_column := wide_tables.find_vector_words(table)) is not None:
        _refuse_values_for_vectors(options)
        notes += table.notes
        return wide_tables.read_vector_rows(
            table, word_column, select_rows(table, parse_filters(options.where), notes)
        )
    return _read_pairs(table, options, notes)


def _read_pairs(table: Table, options: GraphOptions, notes: list[Message]) -> FilePairs:
    notes += table.notes
    kept = select_rows(table, parse_filters(options.where), notes)
    chosen = options.columns
    columns = pair_tables.chosen_columns(table, chosen) if chosen else pair_tables.find_columns(table)
    return pair_tables.read_pairs(table, columns, kept, notes)


def _with_words(found: FilePairs, words: list[str]) -> FilePairs:
    """The same pairs among more words, in another order."""
    place_of = {fold(word): at for at, word in enumerate(words)}
    pairs = found.pairs
    if not all(fold(word) in place_of for word in pairs.words):  # the user chose other columns of words
        return found
    places = np.array([place_of[fold(word)] for word in pairs.words])
    return found._replace(
        pairs=pairs._replace(words=words, first=places[pairs.first], second=places[pairs.second])
    )


def _refuse_values_for_vectors(options: GraphOptions) -> None:
    if options.values:
        raise InputError(
            "It has a vector for each word, so --graph-values does not apply. If it is meant as a square "
            "table, the same words must name its rows and its columns."
        )


def _is_vector_text(file: Upload) -> bool:
    """Whether a file is named as vectors are, or starts as word2vec's or GloVe's text does."""
    if file.suffix in VECTOR_SUFFIXES:
        return True
    if file.is_zip:  # a workbook
        return False
    opening = file.data[:_OPENING]
    text = opening.decode(encoding_of(file.name, opening), "replace")
    lines = [fields for line in text.splitlines()[:50] if (fields := line.split())][:2]
    if len(lines) < 2:
        return False

    def is_vector(fields: list[str]) -> bool:
        return (
            len(fields) > 2 and not _NUMBER.fullmatch(fields[0]) and all(map(_NUMBER.fullmatch, fields[1:]))
        )

    first, second = lines
    is_size = len(first) == 2 and first[0].isdecimal() and first[1] == str(len(second) - 1)
    is_header = first[1:3] in (["0", "1"], ["1", "2"]) and "." in "".join(second)
    return (is_size and len(second) > 2) or (is_vector(first) and is_vector(second) and not is_header)


def is_graph_by_type(file: Upload) -> bool:
    """Whether a file's suffix or opening is that of vectors or of a network."""
    return file.suffix in (*VECTOR_SUFFIXES, *_EDGE_SUFFIXES) or network_formats.format_of(file) is not None


def is_graph_by_cells(table: Table) -> bool:
    """Whether a table can hardly be anything but a graph."""
    square = wide_tables.find_square(table)
    is_named_square = square is not None and square.row_names is not None
    return is_named_square or wide_tables.surely_holds_vectors(table) or pair_tables.surely_holds_pairs(table)
