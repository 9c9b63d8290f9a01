"""A `WordGraph` from a file: a square table, a list of pairs and similarities, or word vectors."""

import io
import os
import re
from typing import Any, NamedTuple

from ...common.encodings import encoding_of
from ...common.messages import InputError, Message
from ...graph import WordGraph, check_size
from ...hierarchy import Hierarchy
from ..source import LIMITS, Limits, Upload, load
from .similarity_tables import read_similarities

VECTOR_SUFFIXES = (".vec", ".w2v", ".emb", ".glove")
_OPENING = 2**17  # bytes, which hold two lines of even the widest vectors
_VECTOR_HEADER = re.compile(r"\d+[ \t]+\d+")
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")


class GraphReading(NamedTuple):
    graph: WordGraph
    notes: tuple[Message, ...]  # on how the file was understood


def read_graph(
    source: Any,
    hierarchy: Hierarchy,
    *,
    or_own_words: bool = False,
    limits: Limits = LIMITS,
) -> GraphReading:
    """Read the graph of a list's words.

    Args:
        source: A path, or a ``(name, bytes)`` pair.
        hierarchy: The words and their groups.
        or_own_words: Whether a file that has none of those words gives its own words, without groups.
        limits: The largest file, table and graph to accept. A vector file on disk may be of any size.

    Returns:
        The graph, and notes for the user.

    Raises:
        InputError: If the file is not a graph of all those words. The message starts with the file's name.
    """
    name = source[0] if isinstance(source, tuple) else os.path.basename(source)
    try:
        check_size(len(hierarchy), limits.graph_words)
        try:
            return _read(source, name, hierarchy, limits)
        except InputError as error:
            if not (or_own_words and _has_none_of_the_words(error)):
                raise
        graph, notes = _read(source, name, None, limits)
        note = Message("The graph has none of the list's words, so its own words are used, without groups.")
        return GraphReading(graph, (*notes, note))
    except InputError as error:
        if "name" in error.message.values:
            raise
        raise InputError("{name}: {cause}", name=name, cause=error.message) from None


def _has_none_of_the_words(error: InputError) -> bool:
    values = error.message.values
    return "last" in values or ("total" in values and values["count"] == values["total"])


def _read(source: Any, name: str, hierarchy: Hierarchy | None, limits: Limits) -> GraphReading:
    notes: list[Message] = []
    is_on_disk = not isinstance(source, tuple) and os.path.isfile(source)
    if is_on_disk:
        with open(source, "rb") as stream:
            opening = stream.read(_OPENING)
    else:
        source = load(source, limits)
        opening = source.data[:_OPENING]
    if not _holds_vectors(name, opening):
        frame = read_similarities(load(source, limits), hierarchy, limits, notes)
        check_size(len(frame) if hierarchy is None else 0, limits.graph_words)
        return GraphReading(WordGraph.from_similarity(frame, hierarchy), tuple(notes))
    from ...vectors.reading import read_vectors  # the package of vectors is loaded on first use

    wanted = hierarchy.words if hierarchy else None
    found = read_vectors(source if is_on_disk else io.BytesIO(source.data), wanted)
    check_size(len(found.table), limits.graph_words)
    graph = WordGraph.from_vectors(found.table, hierarchy or Hierarchy(found.table.index_to_key))
    return GraphReading(graph, (Message("The graph was read as word vectors."), *found.notes))


def _holds_vectors(name: str, opening: bytes) -> bool:
    """Whether a file is named as vectors are, or starts with a word and its numbers on each line."""
    if name.lower().endswith(VECTOR_SUFFIXES):
        return True
    if Upload(name, opening).is_zip:  # a workbook
        return False
    text = opening.decode(encoding_of(name, opening), "replace")
    lines = [line.strip() for line in text.splitlines() if line.strip()][:2]

    def is_vector(line: str) -> bool:
        fields = line.split()
        is_word_first = len(fields) > 2 and not _NUMBER.fullmatch(fields[0])
        return is_word_first and all(_NUMBER.fullmatch(field) for field in fields[-2:])

    return len(lines) == 2 and (bool(_VECTOR_HEADER.fullmatch(lines[0])) or all(map(is_vector, lines)))
