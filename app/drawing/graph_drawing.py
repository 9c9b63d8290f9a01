"""Draws the word graph's boxes, nodes, edges and names, at the places that graph_layout.py gives."""

from typing import Any

import numpy as np
from bokeh import models as bk
from bokeh.core.properties import field

from ..text import clip
from .chart import Chart
from .figure_plots import FigurePlots
from .graph_layout import Layout, arrange
from .scene import Scene, cached_by

EXTENT = (-0.003, 1.003)  # of both axes: the unit square, and room for the boxes' outlines
LABEL_STYLE: dict[str, Any] = {"anchor": {"field": "anchor"}, "x_offset": "dx", "y_offset": "dy"}


def graph_chart(plots: FigurePlots, name: str = "", *, plain: bool = False) -> tuple[Chart, Layout]:
    """A plot with the groups' boxes and names. ``plain`` boxes leave colour to mean something else."""
    layout = arrange(plots.scene)
    chart = plots.chart(EXTENT, EXTENT[::-1], name=name)
    if layout.boxes:
        columns = zip(*layout.boxes, strict=True)
        boxes = dict(zip(("x", "right", "y", "bottom", "text", "colour"), columns, strict=True))
        boxes["text"] = tuple(clip(text, 24) for text in boxes["text"])
        boxes["subject"] = tuple(float(plots.scene.subjects.groups(*group)) for group in layout.box_groups)
        colour = plots.palette.muted if plain else "colour"
        wash = {"fill_color": colour, "fill_alpha": 0.03 if plain else 0.07, "line_color": colour}
        sides = {"left": "x", "right": "right", "top": "y", "bottom": "bottom"}
        chart.draw(boxes, bk.Quad(**sides, **wash, line_alpha=0.22 if plain else 0.3, border_radius=7))
        chart.as_backdrop()
        _draw_headings(chart, layout, boxes)
    return chart, layout


def _draw_headings(chart: Chart, layout: Layout, boxes: dict[str, Any]) -> None:
    """In a tile, nested boxes are too close for a heading under a heading. So those of domains go right."""
    is_right = np.array([level % 2 == 0 for level, _ in layout.box_groups])
    in_tile = {
        "tile_x": np.where(is_right, np.subtract(boxes["right"], 0.035), boxes["x"]),
        "tile_align": np.where(is_right, "right", "left").tolist(),
    }
    chart.text(
        boxes | in_tile, 10.5, bold=True, text_align="left", text_baseline="top", x_offset=6, y_offset=3
    )
    chart.when_compact(chart.plot.renderers[-1].glyph, x=field("tile_x"), text_align=field("tile_align"))


@cached_by("large")
def label_places(scene: Scene) -> dict[str, Any]:
    """How each node's name sits beside it, as the columns that `LABEL_STYLE` reads."""
    layout = arrange(scene)
    gap = (layout.node / 2 + 4) * scene.zoom
    styles = {
        "above": ("bottom_center", 0, 2 - gap),
        "below": ("top_center", 0, gap - 1),
        "left": ("center_right", -gap, 0),
        "right": ("center_left", gap, 0),
    }
    anchors, across, down = zip(*(styles[side] for side in layout.sides), strict=True)
    return {"anchor": list(anchors), "dx": np.array(across, float), "dy": np.array(down, float)}


def draw_labels(
    chart: Chart, layout: Layout, *, size: float = 11, patch: float = 0.0, pick: bool = True
) -> None:
    """Draw the nodes' names, over all that was drawn before.

    ``patch`` is the opacity of their background. With ``pick``, a click on a name chooses its word.
    """
    scene = chart.plots.scene
    labels = {"x": layout.x, "y": layout.y, "text": [*map(clip, scene.mark_labels)], "pick": scene.mark_picks}
    labels["subject"] = scene.mark_subjects
    paper = {"background_fill_alpha": patch} if patch else {"background_fill_color": None}
    if len(layout.x) > 20:
        size -= 1
    chart.text(
        labels | label_places(scene), size, chart.palette.ink, on_top=True, pick=pick, **LABEL_STYLE | paper
    )


def draw_ring(chart: Chart, layout: Layout) -> None:
    """Draw a ring around the node whose place is in the source "chosen"."""
    ring: dict[str, Any] = {"fill_color": None, "line_color": chart.palette.ink, "line_width": 2}
    chart.dots("chosen", size=layout.node + 5, y="y", **ring)


def node_columns(scene: Scene) -> dict[str, object]:
    """The columns of the source "nodes" that no slider changes."""
    layout = arrange(scene)
    where = {"x": layout.x, "y": layout.y, "words": scene.marks.sizes, "subject": scene.mark_subjects}
    return where | {"label": scene.mark_labels, "colour": scene.mark_colours, "pick": scene.mark_picks}


def edge_columns(layout: Layout, first: np.ndarray, second: np.ndarray) -> dict[str, object]:
    """The places of the edges from the marks ``first`` to the marks ``second``.

    On a ring the edges bow towards the centre, or else those between neighbours would hide one another. The
    columns "cx" and "cy" hold the control point of that curve.
    """
    ends = {"x0": layout.x[first], "y0": layout.y[first], "x1": layout.x[second], "y1": layout.y[second]}
    x, y = (ends["x0"] + ends["x1"]) / 2, (ends["y0"] + ends["y1"]) / 2
    length = np.hypot(ends["x0"] - ends["x1"], ends["y0"] - ends["y1"])
    pull = np.minimum(0.25 + 1.5 * length, 0.8) if layout.ring else 0
    pairs = {"subject": first, "partner": second}
    return ends | pairs | {"cx": x + pull * (0.5 - x), "cy": y + pull * (0.5 - y) * 0.5, "x": x, "y": y}


def draw_edges(chart: Chart, layout: Layout, source: Any, tip: list[str], **style: object) -> None:
    """Draw a source that has the `edge_columns`: as curves on a ring, and otherwise as straight lines."""
    ends = {name: name for name in ("x0", "y0", "x1", "y1")}
    if not layout.ring:
        chart.draw(source, bk.Segment(**ends, **style), tip)
        return
    chart.draw(source, bk.Quadratic(**ends, cx="cx", cy="cy", **style))
    if tip:  # Bokeh cannot hit-test a curve, so an invisible chord carries the tooltip
        chart.draw(source, bk.Segment(**ends, line_color=None), tip)
