"""Figure 1, "graph": the words as a weighted graph.

A word can be dragged into another category. With Shift held, it is added there and stays in its own too.

The chosen word's edges are drawn a second time, in ink, from the source "own".
"""

import numpy as np

from trajlift_core import WordGraph

from ...drawing.chart import Chart
from ...drawing.figure_plots import FigurePlots
from ...drawing.graph_drawing import (
    draw_edges,
    draw_labels,
    draw_ring,
    edge_columns,
    graph_chart,
    node_columns,
)
from ...drawing.graph_layout import Layout, arrange, graph_height
from ...drawing.scene import Scene
from ...drawing.spec import FigureSpec, Frame, PlotBox, follows
from ...state.edits import category_texts
from ...text import num


def mark_weights(scene: Scene) -> np.ndarray:
    """The mean weight of the edges between each two marks."""
    return scene.marks.pair_means(scene.diffusion.block_weights(), 0.0)


def pair_labels(scene: Scene, first: np.ndarray, second: np.ndarray) -> list[str]:
    labels = scene.mark_labels
    return [f"{labels[i]} – {labels[j]}" for i, j in zip(first, second, strict=True)]


def _edges(scene: Scene, first: np.ndarray, second: np.ndarray) -> dict[str, object]:
    return edge_columns(arrange(scene), first, second) | {"label": pair_labels(scene, first, second)}


def _chosen_pairs(scene: Scene) -> tuple[np.ndarray, np.ndarray]:
    """The edges from the chosen word's mark to every other mark, as their starts and their ends."""
    mark = scene.marks.of[scene.word_index]
    return np.full(len(scene.marks) - 1, mark), np.delete(np.arange(len(scene.marks)), mark)


@follows()
def _places(scene: Scene) -> Frame:
    return {"nodes": node_columns(scene), "edges": _edges(scene, *np.triu_indices(len(scene.marks), 1))}


@follows("rho")
def _strengths(scene: Scene) -> Frame:
    """Each edge's weight, and the opacity and width that show it."""
    weight = mark_weights(scene)[np.triu_indices(len(scene.marks), 1)]
    return {"edges": {"weight": weight, "alpha": 0.35 * weight**0.5, "width": 0.6 + 1.2 * weight}}


@follows("word")
def _chosen_node(scene: Scene) -> Frame:
    layout = arrange(scene)
    mark = scene.marks.of[scene.word_index]
    return {"chosen": {"x": layout.x[[mark]], "y": layout.y[[mark]]}}


@follows("word")
def _chosen_edges(scene: Scene) -> Frame:
    return {"own": _edges(scene, *_chosen_pairs(scene))}


def _edges_by_distance(scene: Scene) -> str:
    """The caption that counts the chosen word's edges at each distance."""
    t, h, graph, word = scene.t, scene.hierarchy, scene.dataset.graph, scene.word_index
    if graph:
        counts = np.bincount(np.delete(graph.distances_from(word), word).astype(int))[1:]
    else:
        counts = np.diff([h.sizes(level)[h.group_ids(level)[word]] for level in range(h.depth + 1)])
    shells = [
        t("fig-graph.shell", count=count, weight=num(scene["rho"] ** -k), where=scene.distance_label(k + 1))
        for k, count in enumerate(counts)
        if count
    ]
    name = scene.translate(scene["word"])
    return t("fig-graph.caption", rho=num(scene["rho"]), word=name, shells=t.listing(shells))


def _strongest_and_weakest(scene: Scene, graph: WordGraph) -> str:
    """The caption for a graph of similarities, whose edges may all differ."""
    distances = graph.distances_from(scene.word_index)
    distances[scene.word_index] = np.nan
    ends = [np.nanargmin(distances), np.nanargmax(distances)]
    most, least = map(num, scene["rho"] ** (1 - distances[ends]))
    nearest, furthest = (scene.translate(scene.hierarchy.words[end]) for end in ends)
    fields = {"most": most, "least": least, "nearest": nearest, "furthest": furthest}
    return scene.t(
        "fig-graph.similarities", rho=num(scene["rho"]), word=scene.translate(scene["word"]), **fields
    )


def edges_caption(scene: Scene) -> str:
    graph = scene.dataset.graph
    if graph and graph.source == "similarities":
        return _strongest_and_weakest(scene, graph)
    return _edges_by_distance(scene)


@follows("rho", "word")
def _chosen_strengths(scene: Scene) -> Frame:
    """The weights of the chosen word's edges, and a caption about them."""
    t = scene.t
    weight = mark_weights(scene)[_chosen_pairs(scene)]
    rings = t("fig-graph.bridges") if _bridges(scene) else ""
    return {
        "own": {"weight": weight, "alpha": 0.17 + 0.75 * weight**0.4, "width": 0.6 + 2 * weight**0.6},
        "caption": t.sentences(edges_caption(scene), rings),
    }


def _bridges(scene: Scene) -> list[tuple[int, int]]:
    """The index of each word that has a further category, with that category's index."""
    h, graph = scene.hierarchy, scene.dataset.graph
    if not graph or graph.source != "categories":
        return []
    numbers = {path: number for number, path in enumerate(h.groups(1))}
    further = graph.hierarchy.also_in.items()
    return [(h.index(word), numbers[path]) for word, paths in further for path in paths if path in numbers]


def _draw_bridges(chart: Chart, layout: Layout) -> None:
    """Draw a ring around a word for each further category that it is in, in that category's colour."""
    if not (bridges := _bridges(chart.plots.scene)):
        return
    words = [word for word, _ in bridges]
    rings_inside = np.array([words[:at].count(word) for at, word in enumerate(words)])
    rings = {
        "x": layout.x[words],
        "y": layout.y[words],
        "size": (layout.node + 11 + 6 * rings_inside) * chart.plots.zoom,
        "colour": [chart.palette.category(category) for _, category in bridges],
        "subject": words,
    }
    chart.dots(rings, size="size", y="y", fill_color=None, line_color="colour", line_width=2.5)


def _let_words_move(chart: Chart, layout: Layout, dots: object) -> None:
    """Let a word be dragged by its dot or its name. The names must be drawn last."""
    scene = chart.plots.scene
    if layout.zones:
        texts = category_texts(scene.dataset)
        paths = scene.hierarchy.groups(1)
        zones = [[*map(float, box), texts[paths[group]]] for *box, group in layout.zones]
        chart.describe_for_browser("carry", marks=dots, names=chart.plot.renderers[-1], zones=zones)


def _view(plots: FigurePlots) -> None:
    chart, layout = graph_chart(plots)
    style = {"line_alpha": "alpha", "line_width": "width"}
    draw_edges(chart, layout, "edges", ["label", "weight"], line_color=plots.palette.muted, **style)
    draw_edges(chart, layout, "own", [], line_color=plots.palette.ink, **style)
    chart.dots("nodes", ["label"], layout.node, pick=True, y="y")
    dots = chart.plot.renderers[-1]
    _draw_bridges(chart, layout)
    draw_ring(chart, layout)
    draw_labels(chart, layout, patch=0.7)
    _let_words_move(chart, layout, dots)


GRAPH = FigureSpec(
    "graph",
    [_places, _strengths, _chosen_node, _chosen_edges, _chosen_strengths],
    _view,
    lambda scene: [PlotBox(graph_height(scene) + 40)],
    controls=("category", "second_category"),
    width="half",
)
