"""Checks the edges of a network, and turns their weights into distances.

An edge of weight w gets the distance d = 1 − log₁₀(w / w_max), and a pair with no edge gets ∞. The weight
ρ^(1 − d) is then (w / w_max)^(log₁₀ ρ), so at ρ = 10 the network is as it was given.
"""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from .common.arrays import Floats, Ints
from .common.messages import InputError
from .common.words import fold
from .hierarchy import Hierarchy
from .similarities import number_or_nan


class Pairs(NamedTuple):
    """Pairs of words, each with a value. ``first`` and ``second`` hold positions in ``words``."""

    words: Sequence[str]
    first: Ints
    second: Ints
    values: Floats

    def keys(self) -> Ints:
        """A number for each pair, which is the same in either direction."""
        return np.minimum(self.first, self.second) * len(self.words) + np.maximum(self.first, self.second)

    def averaged(self) -> "Pairs":
        """Each pair of different words once, with the mean of its values in either direction."""
        differs = self.first != self.second
        distinct, which, counts = np.unique(self.keys()[differs], return_inverse=True, return_counts=True)
        means = np.bincount(which, self.values[differs] / counts[which])
        first, second = np.divmod(distinct, len(self.words))
        return Pairs(self.words, first, second, means.astype(float))

    def among(self, hierarchy: Hierarchy) -> "Pairs":
        """The pairs whose two words are on a list, by their positions in that list."""
        places = np.array([hierarchy.index(word) if word in hierarchy else -1 for word in self.words], int)
        first, second = places[self.first], places[self.second]
        kept = (first >= 0) & (second >= 0)
        return Pairs(hierarchy.words, first[kept], second[kept], self.values[kept])

    def table(self, elsewhere: float) -> Floats:
        """A symmetric matrix of `averaged` pairs."""
        table = np.full((len(self.words), len(self.words)), elsewhere)
        table[self.first, self.second] = table[self.second, self.first] = self.values
        return table


def distances(edges: Pairs) -> Floats:
    """The N × N distances, from edges that have been checked and `averaged`."""
    if not edges.values.any():
        raise InputError("The network has no edge between two different words of the list.")
    with np.errstate(divide="ignore"):
        return edges._replace(values=1 - np.log10(edges.values / edges.values.max())).table(np.inf)


def listed_edges(edges: Any) -> Pairs:
    """The edges of a NetworkX graph, of a DataFrame, or of some tuples."""
    nodes: Iterable[Any] = ()
    if hasattr(edges, "nodes") and hasattr(edges, "edges"):
        nodes, edges = edges.nodes, edges.edges(data="weight", default=1)
    elif hasattr(edges, "itertuples"):
        edges = _edge_columns(edges).itertuples(index=False)
    elif isinstance(edges, str | bytes) or not isinstance(edges, Iterable):
        raise InputError(
            "Expected edges as tuples, a DataFrame or a NetworkX graph, not {kind}.",
            kind=type(edges).__name__,
        )
    words: list[str] = []
    positions: dict[str, int] = {}

    def position_of(node: Any) -> int:
        word = str(node).strip()
        if node is None or node != node or not word:  # NaN differs from itself
            raise InputError("Every edge needs two words, but one has {value}.", value=repr(node))
        if positions.setdefault(fold(word), len(words)) == len(words):
            words.append(word)
        return positions[fold(word)]

    for at, node in enumerate(nodes):
        if position_of(node) != at:
            raise InputError("The network has two nodes for the word {word}.", word=repr(str(node)[:60]))
    ends: list[int] = []
    weights = []
    for edge in map(_checked_edge, edges):
        ends += map(position_of, edge[:2])
        weights.append(number_or_nan(edge[2]) if len(edge) == 3 else 1.0)
    first, second = np.array(ends, np.intp).reshape(-1, 2).T
    return _checked_weights(Pairs(words, first, second, np.array(weights, float)))


def _checked_edge(edge: Any) -> tuple[Any, ...]:
    parts = tuple(edge) if isinstance(edge, Iterable) and not isinstance(edge, str | bytes) else ()
    if len(parts) not in (2, 3):
        raise InputError("An edge must be (a, b) or (a, b, weight), not {value}.", value=repr(edge)[:60])
    if len(parts) == 3 and isinstance(parts[2], dict):  # as NetworkX lists its edges with data=True
        return *parts[:2], parts[2].get("weight", 1)
    return parts


def _edge_columns(frame: Any) -> Any:
    """The columns source, target and weight if the frame has them, or else all its two or three columns."""
    by_name = {fold(str(name)): name for name in frame.columns}
    if "source" in by_name and "target" in by_name and ("weight" in by_name or len(by_name) == 2):
        return frame[[by_name[name] for name in ("source", "target", "weight") if name in by_name]]
    if len(frame.columns) not in (2, 3):
        raise InputError(
            "A DataFrame of edges needs the columns source, target and weight, or just two or three columns "
            "in that order. This one has {count}.",
            count=len(frame.columns),
        )
    return frame


def matrix_edges(matrix: Any, words: Sequence[str]) -> Pairs:
    """The edges of a dense or sparse adjacency matrix. Each has the mean of its two entries."""
    from scipy import sparse

    try:
        entries = sparse.coo_array(
            matrix if sparse.issparse(matrix) else np.asarray(matrix, float), dtype=float
        )
    except (TypeError, ValueError):
        raise InputError("The adjacency matrix must be a square array of numbers.") from None
    if entries.shape != (len(words), len(words)):
        raise InputError(
            "The adjacency matrix must have a row and a column for each of the {count} words, but its shape "
            "is {shape}.",
            count=len(words),
            shape=entries.shape,
        )
    _checked_weights(Pairs(words, entries.row, entries.col, entries.data))
    upper = sparse.triu(entries / 2 + entries.T / 2, 1, format="coo")
    return Pairs(words, upper.row, upper.col, upper.data)


def _checked_weights(edges: Pairs) -> Pairs:
    bad = ~(np.isfinite(edges.values) & (edges.values >= 0)) & (edges.first != edges.second)
    if bad.any():
        at = bad.argmax()
        raise InputError(
            "The edge between {first} and {second} has the weight {value:g}. A weight must be a finite "
            "number, and cannot be negative.",
            first=repr(edges.words[edges.first[at]][:60]),
            second=repr(edges.words[edges.second[at]][:60]),
            value=edges.values[at],
        )
    return edges
