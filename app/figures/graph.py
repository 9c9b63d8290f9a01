"""Figures 1 and 3: the graph, and one word's heat on it."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from bokeh import models as bk

import trajlift_core as tl

from ..drawing.axes import UNIT_TICKS
from ..drawing.chart import Board, Chart
from ..drawing.graph_layout import (
    Layout,
    arrange,
    draw_edges,
    draw_labels,
    edge_columns,
    graph_chart,
    graph_height,
    node_columns,
)
from ..drawing.scene import Scene
from ..drawing.spec import FigureSpec, Frame, PlotBox, follows, follows_in_batches
from ..text import num, percent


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
        "fig1.caption", rho=num(scene["rho"]), word=scene.say(scene["word"]), shells=t.listing(shells)
    )
    return {
        "own": {"weight": weight, "alpha": 0.17 + 0.75 * weight**0.4, "width": 0.6 + 2 * weight**0.6},
        "caption": t.sentences(caption, scene.collapse_note("fig1.collapsed")),
    }


def _draw_ring(chart: Chart, layout: Layout) -> None:
    chart.dots(
        "chosen", size=layout.node + 5, y="y", fill_color=None, line_color=chart.palette.ink, line_width=2
    )


def _view_graph(board: Board) -> None:
    chart, layout = graph_chart(board)
    style = {"line_alpha": "alpha", "line_width": "width"}
    draw_edges(chart, layout, "edges", ["label", "weight"], line_color=board.palette.muted, **style)
    draw_edges(chart, layout, "own", [], line_color=board.palette.ink, **style)
    chart.dots(
        "nodes", ["label", "words"] if board.scene.marks.collapsed else ["label"], layout.node, True, y="y"
    )
    _draw_ring(chart, layout)
    draw_labels(chart, layout, over_edges=True)


@follows()
def _heat_places(scene: Scene) -> Frame:
    picks = [""] * scene.marks.collapsed + scene.mark_picks
    bars = {
        "y": np.arange(len(picks)),
        "label": scene.slot_labels,
        "colour": scene.slot_colours,
        "pick": picks,
    }
    return {"nodes": node_columns(scene), "bars": bars, "gauge": {"label": [scene.t("fig3.entropy")]}}


@follows_in_batches("rho", "tau", "word", over="tau")
def _heat(scene: Scene, taus: Sequence[float]) -> Iterator[Frame]:
    t, word, categories = scene.t, scene.word_index, scene.hierarchy.group_ids(1)
    heats = scene.diffusion.heat([scene["word"]] * len(taus), taus)
    sums, bars, totals = scene.marks.sums(heats), scene.marks.slots(heats, word), heats.sum(axis=1)
    sizes, entropies = (56 if len(scene.marks) > 24 else 84) * np.sqrt(sums), tl.entropy(heats)[:, None]
    own = (heats[:, word] / totals).tolist()
    near = ((heats[:, categories == categories[word]].sum(axis=1) - heats[:, word]) / totals).tolist()
    fixed = {"word": scene.say(scene["word"]), "most": f"{math.log2(len(scene.hierarchy)):.2f}"}
    note = scene.collapse_note("fig3.collapsed")
    for k, tau in enumerate(taus):
        shares = {"own": percent(own[k]), "near": percent(near[k]), "entropy": f"{entropies[k, 0]:.2f}"}
        yield {
            "nodes": {"heat": sums[k], "size": sizes[k]},
            "bars": {"heat": bars[k]},
            "gauge": {"entropy": entropies[k]},
            "caption": t.sentences(t("fig3.caption", tau=num(tau), **shares, **fixed), note),
        }


def _view_heat(board: Board) -> None:
    scene, t = board.scene, board.t
    graph, layout = graph_chart(board, "graph")
    graph.dots("nodes", size="size", y="y", fill_alpha=0.3, line_color="colour", line_alpha=0.7)
    graph.dots("nodes", ["label", "heat"], layout.node - 3, True, y="y")
    _draw_ring(graph, layout)
    draw_labels(graph, layout)
    board.source("nodes").tags = []  # the bars carry the same numbers

    bars = board.chart((0, 1.03), (len(scene.slot_labels) - 0.5, -0.5))
    bars.names("left", scene.slot_labels)
    bars.axis("below", t("column.heat"), UNIT_TICKS)
    bar = bk.HBar(y="y", left=0, right="heat", height=0.7, fill_color="colour", line_color="colour")
    bars.draw("bars", bar, ["label", "heat"], pick=True)

    most = math.log2(len(scene.hierarchy))
    gauge = board.chart((-0.01 * most, 1.01 * most), (-1, 3), name="entropy")
    rail = {"x0": 0, "y0": 0, "y1": 0, "line_width": 5, "line_cap": "round"}
    gauge.draw({"end": [most]}, bk.Segment(x1="end", line_color=board.palette.rule, **rail))
    gauge.draw("gauge", bk.Segment(x1="entropy", line_color=board.palette.ink, **rail))
    gauge.dots("gauge", ["label", "entropy"], 12, x="entropy", y=0, fill_color=board.palette.ink)
    ends = {"x": [0, most / 2, most], "align": ["left", "center", "right"]}
    names = [t("fig3.one_hot"), t("fig3.entropy"), t("fig3.uniform", bits=f"{most:.3g}")]
    gauge.text(ends | {"text": names}, y=1.9, text_align={"field": "align"})


GRAPH = FigureSpec(
    1,
    [_graph, _strengths, _ring, _own_ends, _own_strengths],
    _view_graph,
    lambda scene: [PlotBox(graph_height(scene) + 40)],
    width="half",
)
HEAT = FigureSpec(
    3,
    [_heat_places, _ring, _heat],
    _view_heat,
    lambda scene: [
        PlotBox(graph_height(scene) - 40, 0, 1.2),
        PlotBox(graph_height(scene) - 40),
        PlotBox(50, 1),
    ],
    ghosts=("bars", "gauge"),
)
