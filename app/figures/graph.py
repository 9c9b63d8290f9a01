"""Figure 1: the graph, whose words can be dragged into other categories."""

import numpy as np

from ..drawing.chart import Chart
from ..drawing.figure_plots import FigurePlots
from ..drawing.graph_drawing import (
    draw_edges,
    draw_labels,
    draw_ring,
    edge_columns,
    graph_chart,
    node_columns,
)
from ..drawing.graph_layout import Layout, arrange, graph_height
from ..drawing.scene import Scene
from ..drawing.spec import FigureSpec, Frame, PlotBox, follows
from ..state.edits import category_texts
from ..text import num


def _weights(scene: Scene) -> np.ndarray:
    return scene.marks.pair_means(scene.diffusion.category_weights(), 0.0)


def _edges(scene: Scene, first: np.ndarray, second: np.ndarray) -> dict[str, object]:
    labels = scene.mark_labels
    names = [f"{labels[i]} – {labels[j]}" for i, j in zip(first, second, strict=True)]
    return edge_columns(arrange(scene), first, second) | {"label": names}


def _others(scene: Scene) -> tuple[np.ndarray, np.ndarray]:
    mark = scene.marks.of[scene.word_index]
    return np.full(len(scene.marks) - 1, mark), np.delete(np.arange(len(scene.marks)), mark)


@follows()
def _graph(scene: Scene) -> Frame:
    return {"nodes": node_columns(scene), "edges": _edges(scene, *np.triu_indices(len(scene.marks), 1))}


@follows("rho")
def _strengths(scene: Scene) -> Frame:
    weight = _weights(scene)[np.triu_indices(len(scene.marks), 1)]
    return {"edges": {"weight": weight, "alpha": 0.35 * weight**0.5, "width": 0.6 + 1.2 * weight}}


@follows("word")
def _ring(scene: Scene) -> Frame:
    layout, mark = arrange(scene), scene.marks.of[scene.word_index]
    return {"chosen": {"x": layout.x[[mark]], "y": layout.y[[mark]]}}


@follows("word")
def _own_ends(scene: Scene) -> Frame:
    return {"own": _edges(scene, *_others(scene))}


@follows("rho", "word")
def _own_strengths(scene: Scene) -> Frame:
    t, h, weight = scene.t, scene.hierarchy, _weights(scene)[_others(scene)]
    counts = np.diff([h.sizes(k)[h.group_ids(k)[scene.word_index]] for k in range(h.depth + 1)])
    shells = [
        t("fig1.shell", count=count, weight=num(scene["rho"] ** -k), where=scene.distance_label(k + 1))
        for k, count in enumerate(counts)
        if count
    ]
    caption = t(
        "fig1.caption", rho=num(scene["rho"]), word=scene.translate(scene["word"]), shells=t.listing(shells)
    )
    return {
        "own": {"weight": weight, "alpha": 0.17 + 0.75 * weight**0.4, "width": 0.6 + 2 * weight**0.6},
        "caption": t.sentences(caption, scene.collapse_note("fig1.collapsed")),
    }


def _let_words_move(chart: Chart, layout: Layout, dots: object) -> None:
    scene = chart.plots.scene
    if scene.marks.level == 0 and not scene.marks.collapsed and layout.zones:
        texts, paths = category_texts(scene.dataset), scene.hierarchy.groups(1)
        zones = [[*map(float, box), f"category={texts[paths[group]]}"] for *box, group in layout.zones]
        chart.describe_for_browser("carry", marks=dots, names=chart.plot.renderers[-1], zones=zones)


def _view(plots: FigurePlots) -> None:
    chart, layout = graph_chart(plots)
    style = {"line_alpha": "alpha", "line_width": "width"}
    draw_edges(chart, layout, "edges", ["label", "weight"], line_color=plots.palette.muted, **style)
    draw_edges(chart, layout, "own", [], line_color=plots.palette.ink, **style)
    tip = ["label", "words"] if plots.scene.marks.collapsed else ["label"]
    chart.dots("nodes", tip, layout.node, True, y="y")
    dots = chart.plot.renderers[-1]
    draw_ring(chart, layout)
    draw_labels(chart, layout, patch=0.7)
    _let_words_move(chart, layout, dots)


GRAPH = FigureSpec(
    "graph",
    [_graph, _strengths, _ring, _own_ends, _own_strengths],
    _view,
    lambda scene: [PlotBox(graph_height(scene) + 40)],
    controls=("category",),
    width="half",
)
