"""Finds groups in a graph that came without any, so that figures can colour and order its words."""

import numpy as np

from .common.defaults import RHO
from .graph import WordGraph
from .hierarchy import Hierarchy

_MOST_EDGES = 20_000  # a graph with more is thinned first, because NetworkX would be slow on it
_KEPT_PER_WORD = 10


def find_groups(graph: WordGraph) -> Hierarchy:
    """The words of a network or a graph of similarities, in the communities that seeded Louvain finds.

    Each group is named after its best-connected word, whose edges have the greatest sum of weights at ρ = 10.
    The largest group comes first, and in each group the best-connected word. If all the words make one
    community, the result is the graph's own hierarchy.
    """
    import networkx as nx

    words = sorted(graph.hierarchy.words)  # so that the order of a file's rows changes nothing
    order = graph.hierarchy.indices(words)
    weights = RHO ** (1 - graph.block_distances[np.ix_(order, order)])
    np.fill_diagonal(weights, 0)
    weights = weights.round(12)  # so that rounding errors break no ties
    strengths = weights.sum(axis=1).round(9)
    if np.count_nonzero(weights) > 2 * _MOST_EDGES:
        is_kept = np.zeros(weights.shape, bool)
        np.put_along_axis(
            is_kept, np.argpartition(-weights, _KEPT_PER_WORD)[:, :_KEPT_PER_WORD], True, axis=1
        )
        weights *= is_kept | is_kept.T
    communities = nx.community.louvain_communities(nx.from_numpy_array(weights), seed=0)
    if len(communities) == 1:
        return graph.hierarchy
    groups = [sorted(members, key=lambda at: (-strengths[at], at)) for members in communities]
    groups.sort(key=lambda members: (-len(members), members[0]))
    return Hierarchy({words[members[0]]: [words[at] for at in members] for members in groups})
