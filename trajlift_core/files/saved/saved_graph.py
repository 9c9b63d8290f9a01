"""A `WordGraph` or a tree as the JSON that a settings file or a model holds under "graph"."""

import base64
import zlib
from typing import Any

import numpy as np

from ...common.messages import InputError
from ...graph import WordGraph, check_size, of_distances
from ...hierarchy import Hierarchy
from ..source import Limits


def to_json(graph: WordGraph | Hierarchy) -> dict[str, Any]:
    """The further categories, or else the distances above the diagonal, row by row, packed as text."""
    if isinstance(graph, Hierarchy):
        return {"source": "tree"}
    if graph.source == "categories":
        return {"source": graph.source, "also_in": graph.hierarchy.also_in}
    numbers = graph.block_distances[np.triu_indices(len(graph), 1)].astype("<f8")
    return {"source": graph.source, "distances": base64.b64encode(zlib.compress(numbers.tobytes())).decode()}


def from_json(saved: Any, hierarchy: Hierarchy, limits: Limits) -> WordGraph | Hierarchy:
    """The graph that `to_json` described, on the words of ``hierarchy``."""
    damaged = InputError("The saved graph is damaged, or does not belong to these words.")
    source = saved.get("source") if isinstance(saved, dict) else None
    if source == "tree":
        return hierarchy.first_categories()
    if source == "categories":
        return WordGraph.overlapping(Hierarchy(hierarchy.to_tree(), also_in=saved.get("also_in")))
    if source not in ("similarities", "network"):
        raise damaged
    count = len(hierarchy)
    check_size(count, limits.graph_words)  # before anything is unpacked
    size = 8 * count * (count - 1) // 2
    try:
        unpacker = zlib.decompressobj()
        data = unpacker.decompress(base64.b64decode(saved["distances"]), size + 1)
    except (KeyError, TypeError, ValueError, zlib.error):
        raise damaged from None
    if len(data) != size or not unpacker.eof:
        raise damaged
    numbers = np.frombuffer(data, "<f8")
    most = 3 if source == "similarities" else np.inf
    if not ((numbers >= 1) & (numbers <= most)).all() or np.isinf(numbers).all():
        raise damaged
    distances = np.zeros((count, count))
    distances[np.triu_indices(count, 1)] = numbers
    return of_distances(hierarchy, distances + distances.T, source)
