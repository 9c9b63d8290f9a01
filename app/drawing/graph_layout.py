"""Where the nodes of the graph go, in a unit square whose y runs downwards, and the boxes behind them."""

import itertools
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from bokeh import models as bk

from trajlift_core.arrays import Floats

from ..text import clip
from .chart import Chart, FigurePlots
from .scene import Scene, cached_by

EXTENT = (-0.003, 1.003)
LABEL_STYLE: dict[str, Any] = {"anchor": {"field": "anchor"}, "x_offset": "dx", "y_offset": "dy"}
# In pixels, for telling whether names would collide on a phone.
_PHONE_WIDTH, _LETTER_WIDTH, _LINE_HEIGHT = 350, 6.2, 12
_SHORTEST_NAME = 5  # letters; a short English word may be this wide in Chinese
# In the nested ring, a box's heading and its gaps are measured in rows. A word takes one row.
_HEADING_ROWS, _GAP_ROWS = 1.1, 0.15
_LEAST_ROW_HEIGHT = 14  # pixels

Box = tuple[float, float, float, float]  # left, right, top, bottom


@dataclass
class Layout:
    x: Floats
    y: Floats
    sides: list[str]  # where each label sits beside its node
    boxes: list[tuple[float, float, float, float, str, str]] = field(
        default_factory=list
    )  # l, r, t, b, name, colour
    ring: bool = False
    zones: list[tuple[float, float, float, float, int]] = field(default_factory=list)  # l, r, t, b, category
    headings: list[tuple[float, float, str]] = field(default_factory=list)  # l, t, untranslated name

    @property
    def node(self) -> float:
        """The diameter of a node in pixels."""
        return 13 if not self.ring else 10 if len(self.x) <= 40 else 7


@cached_by("lang", "theme")
def arrange(scene: Scene) -> Layout:
    """The first of three layouts that has room for the list.

    Few, small groups are drawn as clusters in nested boxes. Larger groups get a row for each word, still in
    nested boxes. A list that is too long for that is a plain ring, with at most one level of boxes.
    """
    marks, unmoved = scene.marks, scene.dataset.origin.hierarchy
    # A level keeps its boxes even if the reader has moved every word into one of its groups.
    levels = [k for k in range(marks.level + 1, unmoved.depth) if len(unmoved.sizes(k)) > 1]
    if marks.merged or not levels:
        return _ring(scene, [])
    return _clusters(scene, levels) or _nested_ring(scene, levels) or _ring(scene, levels[:1])


def _clusters(scene: Scene, levels: list[int]) -> Layout | None:
    """Two columns of nested boxes, with a cluster of words in each innermost box. None if it is too full."""
    h, marks = scene.hierarchy, scene.marks
    lowest, top = (h.group_ids(k)[marks.starts] for k in (levels[0], levels[-1]))
    splits = np.flatnonzero(np.diff(top)) + 1
    if not len(splits):
        return None
    split = splits[np.argmin(abs(lowest[splits] - (lowest[-1] + 1) / 2))]
    tallest = max(lowest[split], lowest[-1] + 1 - lowest[split])
    if np.bincount(lowest).max() > 6 or tallest > 4 or len(levels) > 3:
        return None
    layout = Layout(np.zeros(len(marks)), np.zeros(len(marks)), [""] * len(marks))
    _nest(scene, layout, np.arange(split), levels, (0, 0.49, 0, 1))
    _nest(scene, layout, np.arange(split, len(marks)), levels, (0.51, 1, 0, 1))
    if scene.dataset.words_key and h != scene.dataset.origin.hierarchy:  # a built-in list, with words moved
        margins = np.array([_half_width(word) for word in h.words]) / _PHONE_WIDTH
        layout.x = layout.x.clip(margins, 1 - margins)  # so that a long name stays on the plot
        if _names_collide(scene, layout):
            return None
    return layout


def _half_width(name: str) -> float:
    """In pixels. It is estimated from the English name, so that nodes stay put when the language changes."""
    return max(len(name), _SHORTEST_NAME) * _LETTER_WIDTH / 2


def _names_collide(scene: Scene, layout: Layout) -> bool:
    """Whether any two names of clustered words, or of their boxes, would overlap on a phone."""
    width, height = _PHONE_WIDTH, graph_height(scene) + 40
    reach = layout.node / 2 + 3 + _LINE_HEIGHT / 2  # from a node to the middle of its name
    names = []  # the x and y of each name's centre, and half its width, in pixels
    for word, x, y, side in zip(scene.hierarchy.words, layout.x, layout.y, layout.sides, strict=True):
        names.append((x * width, y * height + (reach if side == "below" else -reach), _half_width(word)))
    for left, top, name in layout.headings:
        half = _half_width(name)
        names.append((left * width + 6 + half, top * height + 3 + _LINE_HEIGHT / 2, half))
    return any(
        abs(x - other_x) < half + other_half and abs(y - other_y) < _LINE_HEIGHT
        for (x, y, half), (other_x, other_y, other_half) in itertools.combinations(names, 2)
    )


def _add_box(scene: Scene, layout: Layout, level: int, group: int, box: Box) -> None:
    """A group's box, which for a category is also the zone that a word can be dropped in."""
    name = scene.hierarchy.groups(level)[group][-1]
    colour = scene.palette.category(group) if level == 1 else scene.palette.muted
    layout.boxes.append((*box, scene.translate(name), colour))
    layout.headings.append((box[0], box[2], name))
    if level == 1:
        layout.zones.append((*box, int(group)))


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
    groups = np.unique(ids)
    weights = np.array([len(np.unique(lowest[ids == group])) for group in groups])
    edges = top + (bottom - top + 0.015) * np.cumsum([0, *weights]) / weights.sum()
    for group, upper, lower in zip(groups, edges, edges[1:] - 0.015, strict=False):
        _add_box(scene, layout, levels[-1], group, (left, right, upper, lower))
        inner = (
            left + 0.012,
            right - 0.012,
            upper + (0.045 if levels[1:] else 0.035),
            lower - 0.012 * len(levels[1:2]),
        )
        _nest(scene, layout, members[ids == group], levels[:-1], inner)


def _nested_ring(scene: Scene, levels: list[int]) -> Layout | None:
    """Two arcs with a row for each word, inside the boxes of every level. None if the rows do not fit.

    No group is split between the arcs, unless it holds every word. Then its box goes round both.
    """
    h, count = scene.hierarchy, len(scene.marks)
    whole = [level for level in levels if len(h.sizes(level)) == 1]
    divided = [level for level in levels if level not in whole]
    cuts = np.arange(1, count)
    if divided:
        cuts = np.flatnonzero(np.diff(h.group_ids(divided[-1])[scene.marks.starts])) + 1

    def rows_of_taller_arc(cut: int) -> float:
        return max(_rows_needed(scene, arc, divided) for arc in np.split(np.arange(count), [cut]))

    cut = min(cuts.tolist(), key=rows_of_taller_arc)
    rows = rows_of_taller_arc(cut) + len(whole) * (_HEADING_ROWS + _GAP_ROWS)
    if rows * _LEAST_ROW_HEIGHT > graph_height(scene):
        return None
    row = 1 / max(rows, 18)  # with few rows, the words get the spare room, and the headings do not
    layout = Layout(np.zeros(count), np.zeros(count), ["left"] * cut + ["right"] * (count - cut), ring=True)
    box: Box = (0, 1, 0, 1)
    for level in reversed(whole):
        _add_box(scene, layout, level, 0, box)
        box = _inside(box, row)
    left, right, top, bottom = box
    arcs = ((np.arange(cut), -1, (left, 0.495)), (np.arange(cut, count), 1, (0.505, right)))
    for members, sign, sides in arcs:
        _stack(scene, layout, members, divided, (*sides, top, bottom), row)
        layout.x[members] = 0.5 + sign * 0.2 * np.sqrt(1 - (1.8 * (layout.y[members] - 0.5)) ** 2)
    return layout


def _rows_needed(scene: Scene, members: np.ndarray, levels: list[int]) -> float:
    """A row for each mark, and room for the heading and the gaps of each of their boxes."""
    words = scene.marks.starts[members]
    boxes = sum(len(np.unique(scene.hierarchy.group_ids(level)[words])) for level in levels)
    return len(members) + boxes * (_HEADING_ROWS + 2 * _GAP_ROWS)


def _inside(box: Box, row: float) -> Box:
    """The room that a box has for its contents, under its heading."""
    left, right, top, bottom = box
    return left + 0.01, right - 0.01, top + _HEADING_ROWS * row, bottom - _GAP_ROWS * row


def _stack(
    scene: Scene, layout: Layout, members: np.ndarray, levels: list[int], box: Box, row: float
) -> None:
    """Fill a box from top to bottom with the boxes of the coarsest level, or else with the marks."""
    left, right, top, bottom = box
    if not levels:
        layout.y[members] = top + (bottom - top) * (np.arange(len(members)) + 0.5) / len(members)
        return
    gap = _GAP_ROWS * row
    spare_per_mark = (bottom - top + gap - _rows_needed(scene, members, levels) * row) / len(members)
    ids = scene.hierarchy.group_ids(levels[-1])[scene.marks.starts[members]]
    for group in np.unique(ids):
        own = members[ids == group]
        height = _rows_needed(scene, own, levels) * row + spare_per_mark * len(own)
        own_box = (left, right, top, top + height - gap)
        _add_box(scene, layout, levels[-1], group, own_box)
        _stack(scene, layout, own, levels[:-1], _inside(own_box, row), row)
        top += height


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
        for group in np.unique(own) if levels else ():
            top, bottom = y[own == group][[0, -1]] + np.array([-1.6 if headed else -0.5, 0.47]) * step
            box = (0.0, 0.495, top, bottom) if sign < 0 else (0.505, 1.0, top, bottom)
            colour = scene.palette.category(group) if levels[0] == 1 else scene.palette.muted
            layout.boxes += [(*box, scene.translate(h.groups(levels[0])[group][-1]), colour)] * int(headed)
            layout.zones += [(*box, int(group))] * (levels[0] == 1)
    return layout


def graph_height(scene: Scene) -> int:
    return 380 if len(scene.marks) <= 20 else 480


def graph_chart(plots: FigurePlots, name: str = "", *, plain: bool = False) -> tuple[Chart, Layout]:
    """A plot with the groups' boxes and names. ``plain`` boxes leave colour to mean something else."""
    layout, chart = arrange(plots.scene), plots.chart(EXTENT, EXTENT[::-1], name=name)
    if layout.boxes:
        boxes = dict(
            zip(("x", "right", "y", "bottom", "text", "colour"), zip(*layout.boxes, strict=True), strict=True)
        )
        boxes["text"] = tuple(clip(text, 24) for text in boxes["text"])
        colour = plots.palette.muted if plain else "colour"
        wash = {"fill_color": colour, "fill_alpha": 0.03 if plain else 0.07, "line_color": colour}
        sides = {"left": "x", "right": "right", "top": "y", "bottom": "bottom"}
        chart.draw(boxes, bk.Quad(**sides, **wash, line_alpha=0.22 if plain else 0.3, border_radius=7))
        chart.text(boxes, 10.5, bold=True, text_align="left", text_baseline="top", x_offset=6, y_offset=3)
    return chart, layout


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
    """The nodes' names, over all that was drawn before. A click on one chooses it."""
    scene = chart.plots.scene
    labels = {"x": layout.x, "y": layout.y, "text": [*map(clip, scene.mark_labels)], "pick": scene.mark_picks}
    paper = {"background_fill_alpha": patch} if patch else {"background_fill_color": None}
    size -= len(layout.x) > 20
    chart.text(
        labels | label_places(scene), size, chart.palette.ink, on_top=True, pick=pick, **LABEL_STYLE | paper
    )


def draw_ring(chart: Chart, layout: Layout) -> None:
    """Around the node in the source "chosen"."""
    ring: dict[str, Any] = {"fill_color": None, "line_color": chart.palette.ink, "line_width": 2}
    chart.dots("chosen", size=layout.node + 5, y="y", **ring)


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


def draw_edges(chart: Chart, layout: Layout, source: Any, tip: list[str], **style: object) -> None:
    ends = {name: name for name in ("x0", "y0", "x1", "y1")}
    if not layout.ring:
        chart.draw(source, bk.Segment(**ends, **style), tip)
        return
    chart.draw(source, bk.Quadratic(**ends, cx="cx", cy="cy", **style))
    if tip:  # Bokeh cannot hit-test a curve, so an invisible chord carries the tooltip
        chart.draw(source, bk.Segment(**ends, line_color=None), tip)
