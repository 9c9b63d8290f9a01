"""Names beside the nodes of a network, as many as have room in the narrowest plot."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from trajlift_core.common.arrays import Floats

from ..text import clip
from .name_rows import width_in_pixels
from .network_map import HEIGHT, WIDTH, NetworkMap
from .scene import Scene

NAME_SIZE = 11
_HALF_HEIGHT = 7.5  # of a name, in pixels, with room for a plot that is a little lower than usual
# The ways from a node to its name, best first, and the point of the name that is nearest to the node.
_ANCHORS = {
    (1, 0): "center_left",
    (-1, 0): "center_right",
    (0, -1): "bottom_center",
    (0, 1): "top_center",
    (1, -1): "bottom_left",
    (-1, -1): "bottom_right",
    (1, 1): "top_left",
    (-1, 1): "top_right",
}
# A name that must be shown may also take each way to a place further off.
_WAYS = np.array([*_ANCHORS] * 2, float)
_GAPS = np.repeat([3, 16], len(_ANCHORS))[:, None]  # pixels between a dot and its name
_UNIT_WAYS = _WAYS / np.linalg.norm(_WAYS, axis=1, keepdims=True)


def node_labels(scene: Scene, layout: NetworkMap) -> list[str]:
    return [scene.translate(scene.hierarchy.words[word]) for word in layout.words]


def node_picks(scene: Scene, layout: NetworkMap) -> list[str]:
    return [f"word={scene.hierarchy.words[word]}" for word in layout.words]


def name_columns(
    scene: Scene,
    layout: NetworkMap,
    always: Sequence[int] = (),
    *,
    places: np.ndarray | None = None,
    texts: Mapping[int, str] | None = None,
    most: int | None = None,
) -> dict[str, Any]:
    """The columns for `draw_names`. The best-connected nodes are named first, and no name covers another.

    Args:
        scene: Gives the language and the size of the type.
        layout: The nodes.
        always: Nodes that go before all others, and whose names may cover dots.
        places: Where the nodes are, if not at their places in the layout.
        texts: The only nodes to name, with their texts.
        most: How many nodes to try, beyond those in ``always``.
    """
    places = layout.places if places is None else places
    texts = dict(enumerate(map(clip, node_labels(scene, layout)))) if texts is None else texts
    others = [node for node in np.argsort(-layout.strengths, kind="stable").tolist() if node in texts]
    nodes = [*dict.fromkeys([*always, *others[:most]])]
    radii = layout.node_sizes / 2
    radii[[*always[:1]]] = 0.7 * layout.node_size + 2  # that of the ring around the chosen word
    ways = _choose_ways(places, radii, nodes, [texts[node] for node in nodes], {*always})
    named, chosen = [*ways], [*ways.values()]
    offsets = _UNIT_WAYS[chosen] * (radii[named, None] + _GAPS[chosen]) * scene.zoom
    picks = node_picks(scene, layout)
    return {
        "x": places.real[named],
        "y": places.imag[named],
        "dx": offsets[:, 0].round(1),
        "dy": offsets[:, 1].round(1),
        "anchor": [_ANCHORS[x, y] for x, y in _WAYS[chosen].tolist()],
        "text": [texts[node] for node in named],
        "pick": [picks[node] for node in named],
        "subject": layout.words[named],
    }


def _choose_ways(
    places: np.ndarray, radii: Floats, nodes: list[int], texts: list[str], always: set[int]
) -> dict[int, int]:
    """For each node whose name has room, the index of its way in `_WAYS`."""
    dots = np.column_stack([places.real * WIDTH, places.imag * HEIGHT])
    # These have a row for each node and a column for each way. The last axis is x and y.
    halves = np.array([(width_in_pixels(text) / 2 + 2, _HALF_HEIGHT) for text in texts]).reshape(-1, 1, 2)
    centres = dots[nodes][:, None] + _UNIT_WAYS * (radii[nodes, None, None] + _GAPS) + _WAYS * halves
    is_inside = ((centres >= halves) & (centres <= np.array([WIDTH, HEIGHT]) - halves)).all(axis=-1)
    is_covered = abs(centres[..., 0, None] - dots[:, 0]) < halves[..., 0, None] + 0.7 * radii - 2
    is_covered &= abs(centres[..., 1, None] - dots[:, 1]) < _HALF_HEIGHT + 0.7 * radii - 2
    dots_covered = np.where(is_inside, is_covered.sum(axis=-1), np.inf)
    dots_covered[:, len(_ANCHORS) :] += len(dots)  # so that the far places are the last resort

    ways = {}
    for row, node in enumerate(nodes):
        way = int(dots_covered[row].argmin())
        if dots_covered[row, way] == 0 or (node in always and np.isfinite(dots_covered[row, way])):
            ways[node] = way
            dots_covered[(abs(centres - centres[row, way]) < halves + halves[row]).all(axis=-1)] = np.inf
    return ways
