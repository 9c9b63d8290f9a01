"""Figure 1 on a network: its words, laid out by their edges and coloured by their groups."""

from dataclasses import replace
from typing import Any

import numpy as np
from bokeh import models as bk

from trajlift_core.common.arrays import Floats

from ...drawing import network_drawing as drawing
from ...drawing.figure_plots import FigurePlots
from ...drawing.graph_drawing import EXTENT
from ...drawing.network_map import HEIGHT, NetworkMap, map_of_word
from ...drawing.network_names import name_columns, node_labels
from ...drawing.open_drawing import SEGMENT
from ...drawing.scene import Scene
from ...drawing.spec import Frame, follows
from ...text import Count, clip, num
from . import graph

_KEY_COLUMNS, _KEY_ROWS, _KEY_ROW_HEIGHT = 3, 3, 15  # of the groups' names under the network; in pixels
_KEY_HEIGHT = _KEY_ROWS * _KEY_ROW_HEIGHT + 4


def _key(scene: Scene, layout: NetworkMap) -> dict[str, Any]:
    """The name and the colour of the groups that have most nodes, in the order of the list."""
    counts = np.bincount(scene.hierarchy.group_ids(1)[layout.words])
    largest = np.argsort(-counts, kind="stable")[: len(scene.palette.categories)]
    groups = sorted(largest[counts[largest] > 0].tolist()) if scene.hierarchy.depth > 1 else []
    rows, columns = np.divmod(np.arange(len(groups)), _KEY_COLUMNS)
    names = [scene.translate(scene.dataset.names(1)[group]) for group in groups]
    if scene.dataset.has_found_groups:
        names = [scene.t("network.group_of", word=clip(name, 11)) for name in names]
    return {
        "x": 0.02 + columns / _KEY_COLUMNS,
        "y": 1 + (rows + 0.7) * _KEY_ROW_HEIGHT / HEIGHT,
        "text": [clip(name, 20) for name in names],
        "colour": [*map(scene.palette.category, groups)],
        "subject": scene.subjects.groups(1, groups),
    }


@follows()
def _places(scene: Scene) -> Frame:
    layout = map_of_word(scene)
    labels = node_labels(scene, layout)
    pairs = [f"{labels[i]} – {labels[j]}" for i, j in zip(layout.first, layout.second, strict=True)]
    return {
        "nodes": drawing.node_columns(scene, layout),
        "edges": drawing.edge_ends(layout) | {"label": pairs},
        "key": _key(scene, layout),
    }


def _widths(scene: Scene, weights: Floats) -> Floats:
    """Where nearly all edges are strong, as when they have no weights, none is drawn thick."""
    total = drawing.edge_weights(scene, map_of_word(scene)).sum()
    return (0.6 + 2.4 * min(1, 35 / max(total, 1)) * weights) * scene.zoom


@follows("rho")
def _strengths(scene: Scene) -> Frame:
    weight = drawing.edge_weights(scene, map_of_word(scene))
    faintness = min(1, 20 / np.sqrt(len(weight) + 1))  # many edges together would make a dark patch
    alpha = faintness * (0.2 + 0.35 * np.sqrt(weight))
    return {"edges": {"weight": weight, "alpha": alpha, "width": _widths(scene, weight)}}


def _own_edges(scene: Scene, layout: NetworkMap) -> np.ndarray:
    node = layout.node_of[scene.word_index]
    return (layout.first == node) | (layout.second == node)


@follows("word")
def _chosen_word(scene: Scene) -> Frame:
    layout = map_of_word(scene)
    return {
        "chosen": drawing.chosen_place(layout, scene.word_index),
        "own": drawing.edge_ends(layout, _own_edges(scene, layout)),
        "names": name_columns(scene, layout, [int(layout.node_of[scene.word_index])]),
    }


@follows("rho", "word")
def _chosen_strengths(scene: Scene) -> Frame:
    layout = map_of_word(scene)
    weight = drawing.edge_weights(scene, layout)[_own_edges(scene, layout)]
    caption = scene.t.sentences(
        scene.t("fig-graph.network"),
        _edges_of_word(scene),
        drawing.map_note(scene, layout),
        scene.t("network.found_groups") if scene.dataset.has_found_groups else "",
    )
    return {
        "own": {"alpha": 0.35 + 0.5 * np.sqrt(weight), "width": 0.2 + _widths(scene, weight)},
        "caption": caption,
    }


def _edges_of_word(scene: Scene) -> str:
    assert scene.dataset.graph
    distances = scene.dataset.graph.distances_from(scene.word_index)
    distances[scene.word_index] = np.inf
    word, count, nearest = (
        scene.translate(scene["word"]),
        int(np.isfinite(distances).sum()),
        distances.argmin(),
    )
    if not count:
        return scene.t("fig-graph.lone_word", word=word)
    return scene.t(
        "fig-graph.network_word",
        word=word,
        count=Count(count),
        rho=num(scene["rho"]),
        most=num(scene["rho"] ** (1 - distances[nearest])),
        nearest=scene.translate(scene.hierarchy.words[nearest]),
    )


def _view(plots: FigurePlots) -> None:
    palette = plots.palette
    chart = plots.chart(EXTENT, (1 + _KEY_HEIGHT / HEIGHT, EXTENT[0]))
    style = SEGMENT | {"line_alpha": "alpha", "line_width": "width"}
    chart.draw("edges", bk.Segment(**style, line_color=palette.muted), ["label", "weight"])
    chart.draw("own", bk.Segment(**style, line_color=palette.ink))
    chart.dots("nodes", ["label"], "size", pick=True, y="y")
    drawing.draw_chosen(chart, map_of_word(plots.scene))
    drawing.draw_names(chart)
    chart.dots("key", y="y", marker="square", size=9)
    chart.text("key", 10.5, text_align="left", x_offset=8 * plots.zoom)


GRAPH = replace(
    graph.GRAPH,
    parts=[_places, _strengths, _chosen_word, _chosen_strengths],
    view=_view,
    boxes=[drawing.network_box(_KEY_HEIGHT)],
)
