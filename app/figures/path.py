"""Figure 20: a recall as a path through the graph."""

from itertools import pairwise
from typing import Any

import numpy as np

from trajlift_core.defaults import CAP

from ..drawing.chart import Board
from ..drawing.graph_layout import EXTENT, arrange, draw_boxes, draw_labels, graph_height, node_columns
from ..drawing.holoviews_plots import holoviews, plot
from ..drawing.scene import Scene
from ..drawing.spec import FigureSpec, Frame, PlotBox, follows
from .pauses import sequence_note

_LONGEST_PATH = 60


@follows()
def _path(scene: Scene) -> Frame:
    t, groups = scene.t, scene.hierarchy.group_ids(1)[scene.hierarchy.indices(scene.recalled)]
    caption = t("fig20.caption", words=len(groups), switches=np.count_nonzero(np.diff(groups)))
    cut = t("fig20.cut", most=_LONGEST_PATH) * (len(groups) > _LONGEST_PATH)
    return {"caption": t.sentences(sequence_note(scene, whole=True), caption, cut)}


def _view_path(board: Board) -> None:
    scene, palette, layout = board.scene, board.palette, arrange(board.scene)
    words, pauses = (
        scene.recalled[:_LONGEST_PATH],
        scene.dataset.sequence(scene["sequence"])[1][:_LONGEST_PATH],
    )
    at = scene.marks.of[scene.hierarchy.indices(words)]
    # Each step bows to one side, so as not to hide a step back, or seem to visit the nodes in between.
    points, along = (layout.x + 1j * layout.y)[at], np.linspace(0, 1, 16)
    arcs = [a + (b - a) * (along + 0.3j * along * (1 - along)) for a, b in pairwise(points)]
    steps = [
        {
            "x": arc.real,
            "y": arc.imag,
            "label": f"{k} {scene.say(a)} → {scene.say(b)}",
            "pause": pause,
            "width": 1 + 1.6 * np.log1p(min(np.nan_to_num(pause), CAP)),
        }
        for k, (arc, (a, b), pause) in enumerate(zip(arcs, pairwise(words), pauses, strict=False), 1)
    ]
    path = holoviews().Contours(steps, vdims=["label", "pause", "width"])
    path.opts(color=palette.ink, line_alpha=0.45, line_width="width", backend="bokeh")
    frame: dict[str, Any] = {
        "xlim": EXTENT,
        "ylim": EXTENT,
        "invert_yaxis": True,
        "xaxis": None,
        "yaxis": None,
    }
    chart = plot(board, path, ["label", "pause"], series="steps", show_legend=False, **frame)
    chart.plot.renderers[0].level = "underlay"
    draw_boxes(chart, layout)
    chart.dots(node_columns(scene), ["label"], layout.node, y="y")
    draw_labels(chart, layout, over_edges=True)
    visited, first = np.unique(at, return_index=True)
    order = {"x": layout.x[visited], "y": layout.y[visited], "text": [str(k + 1) for k in first]}
    chart.dots(order, size=layout.node + 4, y="y", fill_color=palette.ink, line_color=None)
    chart.text(order, 10 if layout.node > 7 else 8, palette.paper, bold=True)


PATH = FigureSpec(
    20,
    [_path],
    _view_path,
    lambda scene: [PlotBox(graph_height(scene))],
    controls=("sequence",),
    drawn_for=("sequence",),
    width="half",
    eager=False,
    offline=False,
)
