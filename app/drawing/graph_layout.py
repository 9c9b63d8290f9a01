"""Where the nodes of the graph go, in a unit square whose y runs downwards, and the boxes behind them."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from bokeh import models as bk

from trajlift_core.arrays import Floats

from ..text import clip
from .chart import Board, Chart
from .scene import Scene

EXTENT = (-0.003, 1.003)


@dataclass
class Layout:
    x: Floats
    y: Floats
    sides: list[str]  # where each label sits beside its node
    boxes: list[tuple[float, float, float, float, str, str]] = field(
        default_factory=list
    )  # l, r, t, b, name, colour
    ring: bool = False

    @property
    def node(self) -> float:
        """The diameter of a node in pixels."""
        return 13 if not self.ring else 10 if len(self.x) <= 40 else 7


def arrange(scene: Scene) -> Layout:
    """Clusters in nested boxes where they are few and small, and otherwise a ring."""
    h, marks = scene.hierarchy, scene.marks
    levels = [k for k in range(marks.level + 1, h.depth) if len(h.sizes(k)) > 1 and not marks.merged]
    if levels:
        lowest, top = (h.group_ids(k)[marks.starts] for k in (levels[0], levels[-1]))
        splits = np.flatnonzero(np.diff(top)) + 1
        split = splits[np.argmin(abs(lowest[splits] - (lowest[-1] + 1) / 2))]
        tallest = max(lowest[split], lowest[-1] + 1 - lowest[split])
        if np.bincount(lowest).max() <= 6 and tallest <= 4 and len(levels) <= 3:
            layout = Layout(np.zeros(len(marks)), np.zeros(len(marks)), [""] * len(marks))
            _nest(scene, layout, np.arange(split), levels, (0, 0.49, 0, 1))
            _nest(scene, layout, np.arange(split, len(marks)), levels, (0.51, 1, 0, 1))
            return layout
    return _ring(scene, levels[:1])


def _nest(
    scene: Scene, layout: Layout, members: np.ndarray, levels: list[int], box: tuple[float, ...]
) -> None:
    left, right, top, bottom = box
    if not levels:
        rows = np.array_split(members, 2 if len(members) > 1 else 1)
        for row, side, sign in zip(rows, ("above", "below"), (-1, 1), strict=False):
            spread = (np.arange(len(row)) + 0.5) / len(row)
            reach = max((bottom - top) / 2 - 0.065, 0.02) * (1 - 1.2 * abs(spread - 0.5)) * (len(members) > 1)
            layout.x[row], layout.y[row] = left + (right - left) * spread, (top + bottom) / 2 + sign * reach
            layout.y[row] += (
                0.3 * reach * (0.5 - spread)
            )  # a tilt keeps edges from running through other nodes
            for mark in row:
                layout.sides[mark] = side
        return
    h, starts = scene.hierarchy, scene.marks.starts
    ids, lowest = (h.group_ids(k)[starts[members]] for k in (levels[-1], levels[0]))
    groups, names = np.unique(ids), h.groups(levels[-1])
    weights = np.array([len(np.unique(lowest[ids == group])) for group in groups])
    edges = top + (bottom - top + 0.015) * np.cumsum([0, *weights]) / weights.sum()
    for group, upper, lower in zip(groups, edges, edges[1:] - 0.015, strict=False):
        colour = scene.palette.category(group) if levels[-1] == 1 else scene.palette.muted
        layout.boxes.append((left, right, upper, lower, scene.say(names[group][-1]), colour))
        inner = (
            left + 0.012,
            right - 0.012,
            upper + (0.045 if levels[1:] else 0.035),
            lower - 0.012 * len(levels[1:2]),
        )
        _nest(scene, layout, members[ids == group], levels[:-1], inner)


def _ring(scene: Scene, levels: list[int]) -> Layout:
    """Two arcs with rows evenly spaced in y, so that horizontal labels never collide."""
    h, count = scene.hierarchy, len(scene.marks)
    ids = h.group_ids(levels[0])[scene.marks.starts] if levels else np.zeros(count, dtype=int)
    headed = bool(levels) and ids[-1] < 12
    cuts = np.flatnonzero(np.diff(ids)) + 1
    half = next((int(cut) for cut in cuts if abs(cut - count / 2) <= count / 10), (count + 1) // 2)
    layout = Layout(np.zeros(count), np.zeros(count), ["left"] * half + ["right"] * (count - half), ring=True)
    for members, sign in ((np.arange(half), -1), (np.arange(half, count), 1)):
        own = ids[members]
        rows = np.arange(len(members)) + (own - own[0] + 1) * (1.3 if headed else 0)
        step = 1 / (rows[-1] + 1)
        layout.y[members] = y = 0.03 + 0.94 * (rows + 0.5) * step
        layout.x[members] = 0.5 + sign * 0.25 * np.sqrt(1 - (1.9 * (y - 0.5)) ** 2)
        for group in np.unique(own) if headed else ():
            top, bottom = y[own == group][[0, -1]] + np.array([-1.6, 0.47]) * step
            colour = scene.palette.category(group) if levels[0] == 1 else scene.palette.muted
            left = 0.0 if sign < 0 else 0.505
            layout.boxes.append(
                (left, left + 0.495, top, bottom, scene.say(h.groups(levels[0])[group][-1]), colour)
            )
    return layout


def graph_height(scene: Scene) -> int:
    return 380 if len(scene.marks) <= 20 else 480


def graph_chart(board: Board, name: str = "") -> tuple[Chart, Layout]:
    """A plot with the groups' boxes and names."""
    layout, chart = arrange(board.scene), board.chart(EXTENT, EXTENT[::-1], name=name)
    draw_boxes(chart, layout)
    return chart, layout


def draw_boxes(chart: Chart, layout: Layout) -> None:
    if layout.boxes:
        boxes = dict(
            zip(("x", "right", "y", "bottom", "text", "colour"), zip(*layout.boxes, strict=True), strict=True)
        )
        boxes["text"] = tuple(clip(text, 24) for text in boxes["text"])
        wash = {"fill_color": "colour", "fill_alpha": 0.07, "line_color": "colour", "line_alpha": 0.3}
        chart.draw(boxes, bk.Quad(left="x", right="right", top="y", bottom="bottom", border_radius=7, **wash))
        chart.text(boxes, 10.5, bold=True, text_align="left", text_baseline="top", x_offset=6, y_offset=3)


def draw_labels(chart: Chart, layout: Layout, *, over_edges: bool = False) -> None:
    board = chart.board
    gap = (layout.node / 2 + 4) * board.zoom
    styles: dict[str, dict[str, Any]] = {
        "above": {"text_baseline": "bottom", "y_offset": -gap + 2},
        "below": {"text_baseline": "top", "y_offset": gap - 1},
        "left": {"text_align": "right", "x_offset": -gap},
        "right": {"text_align": "left", "x_offset": gap},
    }
    for side in sorted(set(layout.sides)):
        at = [mark for mark, own in enumerate(layout.sides) if own == side]
        labels = {
            "x": layout.x[at],
            "y": layout.y[at],
            "text": [clip(board.scene.mark_labels[k]) for k in at],
        }
        chart.text(
            labels,
            11 if len(layout.x) <= 20 else 10,
            board.palette.ink,
            on_top=over_edges and not layout.ring,
            **styles[side],
        )


def node_columns(scene: Scene) -> dict[str, object]:
    layout = arrange(scene)
    where = {"x": layout.x, "y": layout.y, "words": scene.marks.sizes}
    return where | {"label": scene.mark_labels, "colour": scene.mark_colours, "pick": scene.mark_picks}


def edge_columns(layout: Layout, first: np.ndarray, second: np.ndarray) -> dict[str, object]:
    """Curves between nodes. On a ring they bow to the centre, or neighbours' edges would hide one another."""
    ends = {"x0": layout.x[first], "y0": layout.y[first], "x1": layout.x[second], "y1": layout.y[second]}
    x, y = (ends["x0"] + ends["x1"]) / 2, (ends["y0"] + ends["y1"]) / 2
    length = np.hypot(ends["x0"] - ends["x1"], ends["y0"] - ends["y1"])
    pull = np.minimum(0.25 + 1.5 * length, 0.8) if layout.ring else 0
    return ends | {"cx": x + pull * (0.5 - x), "cy": y + pull * (0.5 - y) * 0.5, "x": x, "y": y}


def draw_edges(chart: Chart, layout: Layout, source: str, tip: list[str], **style: object) -> None:
    ends = {name: name for name in ("x0", "y0", "x1", "y1")}
    if not layout.ring:
        chart.draw(source, bk.Segment(**ends, **style), tip)
        return
    chart.draw(source, bk.Quadratic(**ends, cx="cx", cy="cy", **style))
    if tip:  # Bokeh cannot hit-test a curve, so an invisible chord carries the tooltip
        chart.draw(source, bk.Segment(**ends, line_color=None), tip)
