"""The formats that NetworkX reads for us. Each gives a table of edges, which is then read as any other."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from ...common.messages import InputError, Message
from ...common.words import fold
from ..source import Limits, Upload, decode
from ..tables.layout import is_comment
from ..tables.table import Table, short_list

_FORMAT_BY_SUFFIX = {".graphml": "GraphML", ".gexf": "GEXF", ".gml": "GML", ".adjlist": "adjlist"}
_FORMAT_BY_OPENING = {
    rb"<graphml[\s>]": "GraphML",
    rb"<gexf[\s>]": "GEXF",
    rb"(?mi)^\*vertices\s": "Pajek",
    rb"(?m)^\s*graph\s*\[": "GML",
    rb"(?m)^[^{}\"\n]+[ \t,;]\{(\}|'\w+': .*\})\s*$": "edge list",  # with each edge's data as a dict
}
_OPENING = 4096  # bytes


class Network(NamedTuple):
    edges: Table  # with the columns source and target, and one for each attribute of the edges
    words: list[str]  # of all the nodes, even those that have no edge


def format_of(file: Upload) -> str | None:
    opening = file.data[:_OPENING].replace(b"\0", b"")  # so that UTF-16 matches too
    by_opening = (name for pattern, name in _FORMAT_BY_OPENING.items() if re.search(pattern, opening))
    return _FORMAT_BY_SUFFIX.get(file.suffix) or (None if file.is_zip else next(by_opening, None))


def read_network(file: Upload, format: str, encoding: str | None, limits: Limits) -> Network:
    notes: list[Message] = []
    try:
        graph = _parse(file, format, encoding, notes)
    except InputError:
        raise
    except Exception as error:  # a damaged file fails with whatever its parser raises
        raise InputError(
            "It cannot be read as {format} ({cause}).", format=format, cause=str(error)[:200]
        ) from None
    word_of = _words_of(graph)
    edges = list(graph.edges(data=True))
    if not edges:
        raise InputError("The network has no edge between two different words of the list.")
    attributes = dict.fromkeys(
        name for *_, data in edges for name in data if name not in ("source", "target")
    )
    limits.check_table(file.name, len(edges), 2 + len(attributes))
    columns = {
        "source": [word_of[first] for first, _, _ in edges],
        "target": [word_of[second] for _, second, _ in edges],
    }
    for name in attributes:
        default = graph.graph.get("edge_default", {}).get(name, 1 if name == "weight" else "")
        columns[str(name)] = [str(data.get(name, default)) for *_, data in edges]
    table = Table.of(file.name, columns, range(len(edges) + 1))  # a message's "row 3" is the third edge
    return Network(replace(table, notes=tuple(notes)), list(word_of.values()))


def _parse(file: Upload, format: str, encoding: str | None, notes: list[Message]) -> Any:
    import networkx as nx

    if format in ("GraphML", "GEXF"):  # XML states its own encoding
        return (nx.read_graphml if format == "GraphML" else nx.read_gexf)(io.BytesIO(file.data))
    text, encoding_notes = decode(file, encoding)
    notes += encoding_notes
    if format == "GML":
        return nx.parse_gml(text, label=None)
    lines = text.splitlines()
    if format == "Pajek":
        return nx.parse_pajek(lines)
    if format == "adjlist":
        return nx.parse_adjlist(line for line in lines if line.strip())
    return _parse_edge_list(lines, notes)


def _parse_edge_list(lines: list[str], notes: list[Message]) -> Any:
    import networkx as nx

    with_data = [at for at, line in enumerate(lines) if "{" in line]
    start, end = with_data[0], with_data[-1] + 1
    outside = (*range(start), *range(end, len(lines)))
    if skipped := [at + 1 for at in outside if lines[at].strip() and not is_comment(lines[at])]:
        notes.append(
            Message("Skipped as titles, headers or footnotes: rows {rows}.", rows=short_list(skipped))
        )
    row = start

    def counted_lines() -> Iterator[str]:
        nonlocal row
        for row in range(start + 1, end + 1):
            yield lines[row - 1].strip()

    separator = lines[start].partition("{")[0][-1]
    try:
        return nx.parse_edgelist(
            counted_lines(), delimiter=None if separator == " " else separator, create_using=nx.MultiGraph
        )
    except TypeError:
        raise InputError(
            "Row {row} is not two words and then the edge's data. A word with a space in it needs another "
            "separator, such as a tab.",
            row=row,
        ) from None


def _words_of(graph: Any) -> dict[Any, str]:
    """Each node's label or name if every node has one, and otherwise its id."""
    candidates = [dict(graph.nodes(data=attribute)) for attribute in ("label", "name")]
    for texts in (*candidates, {node: node for node in graph}):
        words = {node: "" if text is None else str(text).strip() for node, text in texts.items()}
        if all(words.values()):
            break
    seen: set[str] = set()
    for word in words.values():
        if fold(word) in seen:
            raise InputError("The network has two nodes for the word {word}.", word=repr(word[:60]))
        seen.add(fold(word))
    return words
