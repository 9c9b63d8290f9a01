"""Which words of a network are drawn, and where. NetworkX lays them out by their edges.

A place is the complex number x + iy, in a unit square whose y runs downwards.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from trajlift_core.common.arrays import Floats, Ints

from .marks import MOST_NETWORK_WORDS
from .scene import Scene

# The narrowest plot in which nodes and names keep their full size, and its height, in pixels.
WIDTH, HEIGHT = 400, 440
_NEIGHBOURHOOD = 60  # words
_BETWEEN_GROUPS = 1.7  # the length of such an edge, where one inside a group is 1
_MARGIN = 22  # pixels
_WIDEST_SPACING, _SPREADING_ROUNDS = 44, 120


@dataclass(frozen=True)
class NetworkMap:
    """The nodes and the edges that are drawn.

    Attributes:
        words: For each node, the index of its word.
        places: For each node, its place.
        first, second: For each edge, the nodes at its ends.
        node_of: For each word of the list, its node, or −1 if it is not drawn.
        strengths: For each node, the sum of its edges' given weights, as a share of the greatest such sum.
    """

    words: Ints
    places: np.ndarray
    first: Ints
    second: Ints
    node_of: Ints
    strengths: Floats

    @property
    def is_whole(self) -> bool:
        return len(self.words) == len(self.node_of)

    @property
    def node_size(self) -> float:
        """The usual diameter of a node, in pixels."""
        return 13 if len(self.words) <= 40 else 10 if len(self.words) <= 100 else 8

    @property
    def node_sizes(self) -> Floats:
        """A better-connected word has a larger dot."""
        return self.node_size * (0.75 + 0.6 * np.sqrt(self.strengths))

    @property
    def homes(self) -> np.ndarray:
        """The place of each word of the list, or NaN if it is not drawn."""
        return np.where(self.node_of >= 0, self.places[self.node_of], np.nan)


def map_of_word(scene: Scene) -> NetworkMap:
    """The whole network or, if that is too large, the neighbourhood of the chosen word."""
    return _map_around(scene, [scene["word"]])


def map_of_recall(scene: Scene) -> NetworkMap:
    """As `map_of_word`, around the words of the sequence on show."""
    return _map_around(scene, scene.recalled)


def map_of_window(scene: Scene) -> NetworkMap:
    """As `map_of_word`, around the drawn stretches of the sequence on show and of the pinned one."""
    drawn = [scene, scene.pinned] if scene.pinned else [scene]
    return _map_around(scene, [one.recalled[k] for one in drawn for k in one.window])


def _map_around(scene: Scene, words: Sequence[str]) -> NetworkMap:
    graph = scene.dataset.graph
    assert graph
    is_whole = len(graph) <= MOST_NETWORK_WORDS
    centres = () if is_whole else tuple(dict.fromkeys(scene.hierarchy.indices(words).tolist()))

    def compute() -> NetworkMap:
        distances = graph.block_distances
        drawn = np.arange(len(graph)) if is_whole else _neighbourhood(distances, centres)
        among = distances[np.ix_(drawn, drawn)]
        first, second = np.nonzero(np.triu(np.isfinite(among), 1))
        node_of = np.full(len(graph), -1)
        node_of[drawn] = np.arange(len(drawn))
        groups = scene.hierarchy.group_ids(1)[drawn]
        lengths = np.where(groups[first] == groups[second], 1, _BETWEEN_GROUPS)
        strengths = (10 ** (1 - distances[drawn])).sum(axis=1) - 1  # less the unused diagonal
        places = _spread_out(_lay_out(len(drawn), first, second, lengths))
        return NetworkMap(drawn, places, first, second, node_of, strengths.clip(0) / (strengths.max() or 1))

    return scene.dataset.cached(NetworkMap, centres, compute)


def _neighbourhood(distances: Floats, centres: Sequence[int]) -> Ints:
    """Some words, and those that the shortest paths from them reach first. A strong edge is a short one."""
    from scipy.sparse import csgraph

    centres = centres[:MOST_NETWORK_WORDS]
    reached = csgraph.dijkstra(distances, indices=centres, min_only=True)
    nearest = np.argsort(reached, kind="stable")[: max(_NEIGHBOURHOOD, len(centres))]
    return np.sort(nearest[np.isfinite(reached[nearest])])


def _lay_out(count: int, first: Ints, second: Ints, lengths: Floats) -> np.ndarray:
    """Kamada and Kawai's layout, turned so that its long axis is level. It needs no random numbers."""
    import networkx as nx
    from scipy.sparse import coo_array, csgraph

    paths = csgraph.shortest_path(
        coo_array((lengths, (first, second)), (count, count)).tocsr(), directed=False
    )
    is_joined = np.isfinite(paths)
    paths[~is_joined] = 0.7 * paths[is_joined].max() + 1.5  # separate parts stand a little way apart
    # Classical scaling gives a start from which long chains and rings unfold without a twist.
    centred = np.square(paths) - np.square(paths).mean(axis=0)
    values, vectors = np.linalg.eigh(-(centred - centred.mean(axis=1, keepdims=True)) / 2)
    turns = np.exp(2j * np.pi * np.arange(count) / count)  # so that no two nodes start in one place
    start = vectors[:, [-1, -min(2, count)]] * np.sqrt(abs(values[[-1, -min(2, count)]]))
    start = start * np.where(start[0] > 0, -1, 1) + 0.3 * np.column_stack([turns.real, turns.imag])
    distances = {node: dict(enumerate(row)) for node, row in enumerate(paths.tolist())}
    found = nx.kamada_kawai_layout(nx.empty_graph(count), distances, dict(enumerate(start)))
    places = np.array([complex(*found[node]) for node in range(count)])
    return places * np.exp(-0.5j * np.angle(np.square(places).sum()))


def _spread_out(places: np.ndarray) -> np.ndarray:
    """Fill the plot, and push apart the nodes that are too close to be told apart or named."""
    spacing = min(_WIDEST_SPACING, 0.62 * np.sqrt(WIDTH * HEIGHT / len(places)))
    span = max(np.ptp(places.real), 1e-9)

    def filling(values: Floats, length: float) -> Floats:
        middle = (values.min() + values.max()) / 2
        return length / 2 + (length - 2 * _MARGIN) * (values - middle) / max(np.ptp(values), span / 3)

    pixels = filling(places.real, WIDTH) + 1j * filling(places.imag, HEIGHT)
    for _ in range(_SPREADING_ROUNDS):
        apart = pixels[:, None] - pixels
        gaps = abs(apart).clip(1e-9)
        pixels = pixels + 0.2 * (apart / gaps * (spacing - gaps).clip(0)).sum(axis=1)
        pixels = pixels.real.clip(_MARGIN, WIDTH - _MARGIN) + 1j * pixels.imag.clip(_MARGIN, HEIGHT - _MARGIN)
    return (pixels.real / WIDTH + 1j * pixels.imag / HEIGHT).round(4)
