"""Where the words of a short list go, in a unit square whose y runs downwards, and the boxes behind them."""

import itertools
from dataclasses import dataclass, field

import numpy as np

from trajlift_core.common.arrays import Floats

from .scene import Scene, cached_by

# In pixels, for telling whether names would collide on a phone.
_PHONE_WIDTH, _LETTER_WIDTH, _LINE_HEIGHT = 350, 6.2, 12
_SHORTEST_NAME = 5  # letters; a short English word may be this wide in Chinese
# In the nested ring, a box's heading and its gaps are measured in rows. A word takes one row.
_HEADING_ROWS, _GAP_ROWS = 1.1, 0.15
_LEAST_ROW_HEIGHT = 14  # pixels

# The clusters are used only up to these sizes.
_MOST_IN_CLUSTER, _MOST_CLUSTERS_IN_COLUMN, _MOST_CLUSTER_LEVELS = 6, 4, 3
_CLUSTER_GAP, _CLUSTER_PADDING = 0.015, 0.012  # between two boxes, and inside one
_MOST_RING_HEADINGS = 12

Box = tuple[float, float, float, float]  # left, right, top, bottom


@dataclass
class Layout:
    """The places of the nodes, of which there is one for each word, and of the groups' boxes.

    Attributes:
        x: Each node's distance from the left, from 0 to 1.
        y: Each node's distance from the top, from 0 to 1.
        sides: Where each node's name sits: "above", "below", "left" or "right".
        boxes: For each group that is drawn, its `Box`, its translated name and its colour.
        box_groups: The level and the index of each of those groups.
        ring: Whether the nodes lie on two arcs, and not in clusters.
        zones: For each category that a word can be dropped in, its `Box` and its index.
        headings: For each nested box, its left, its top and its untranslated name.
    """

    x: Floats
    y: Floats
    sides: list[str]
    boxes: list[tuple[float, float, float, float, str, str]] = field(default_factory=list)
    box_groups: list[tuple[int, int]] = field(default_factory=list)
    ring: bool = False
    zones: list[tuple[float, float, float, float, int]] = field(default_factory=list)
    headings: list[tuple[float, float, str]] = field(default_factory=list)

    @property
    def node(self) -> float:
        """The diameter of a node in pixels."""
        return 10 if self.ring else 13


@cached_by("lang", "theme")
def arrange(scene: Scene) -> Layout:
    """The first of three layouts that has room for the list.

    Few, small groups are drawn as clusters in nested boxes. Larger groups get a row for each word, still in
    nested boxes. A list that is too long for that is a plain ring, with at most one level of boxes.
    """
    unmoved = scene.dataset.origin.hierarchy
    # A level keeps its boxes even if the reader has moved every word into one of its groups.
    levels = [k for k in range(1, unmoved.depth) if len(unmoved.sizes(k)) > 1]
    if not levels:
        return _ring(scene, [])
    return _clusters(scene, levels) or _nested_ring(scene, levels) or _ring(scene, levels[:1])


def _clusters(scene: Scene, levels: list[int]) -> Layout | None:
    """Two columns of nested boxes, with a cluster of words in each innermost box. None if it is too full."""
    h = scene.hierarchy
    innermost, outermost = h.group_ids(levels[0]), h.group_ids(levels[-1])
    # The columns part between two outermost groups, where they have most nearly the same number of clusters.
    splits = np.flatnonzero(np.diff(outermost)) + 1
    if not len(splits):
        return None
    cluster_count = innermost[-1] + 1
    split = splits[np.argmin(abs(innermost[splits] - cluster_count / 2))]
    tallest = max(innermost[split], cluster_count - innermost[split])
    if (
        np.bincount(innermost).max() > _MOST_IN_CLUSTER
        or tallest > _MOST_CLUSTERS_IN_COLUMN
        or len(levels) > _MOST_CLUSTER_LEVELS
    ):
        return None
    layout = Layout(np.zeros(len(h)), np.zeros(len(h)), [""] * len(h))
    _nest(scene, layout, np.arange(split), levels, (0, 0.49, 0, 1))
    _nest(scene, layout, np.arange(split, len(h)), levels, (0.51, 1, 0, 1))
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
    width = _PHONE_WIDTH
    height = graph_height(scene) + 40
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


def _add_drawn_box(scene: Scene, layout: Layout, level: int, group: int, box: Box) -> None:
    colour = scene.palette.category(group) if level == 1 else scene.palette.muted
    layout.boxes.append((*box, scene.translate(scene.hierarchy.groups(level)[group][-1]), colour))
    layout.box_groups.append((level, int(group)))


def _add_box(scene: Scene, layout: Layout, level: int, group: int, box: Box) -> None:
    """A group's box, which for a category is also the zone that a word can be dropped in."""
    _add_drawn_box(scene, layout, level, group, box)
    layout.headings.append((box[0], box[2], scene.hierarchy.groups(level)[group][-1]))
    if level == 1:
        layout.zones.append((*box, int(group)))


def _nest(
    scene: Scene, layout: Layout, members: np.ndarray, levels: list[int], box: tuple[float, ...]
) -> None:
    """Fill a box with the boxes of the coarsest level, or with one cluster if no level is left."""
    if not levels:
        _place_cluster(layout, members, box)
        return
    left, right, top, bottom = box
    ids = scene.hierarchy.group_ids(levels[-1])[members]
    innermost = scene.hierarchy.group_ids(levels[0])[members]
    groups = np.unique(ids)
    # A group's share of the height is its share of the clusters.
    cluster_counts = np.array([len(np.unique(innermost[ids == group])) for group in groups])
    edges = top + (bottom - top + _CLUSTER_GAP) * np.cumsum([0, *cluster_counts]) / cluster_counts.sum()
    holds_boxes = len(levels) > 1
    heading_height = 0.045 if holds_boxes else 0.035
    bottom_padding = _CLUSTER_PADDING if holds_boxes else 0
    for group, upper, lower in zip(groups, edges, edges[1:] - _CLUSTER_GAP, strict=False):
        _add_box(scene, layout, levels[-1], group, (left, right, upper, lower))
        inner = (
            left + _CLUSTER_PADDING,
            right - _CLUSTER_PADDING,
            upper + heading_height,
            lower - bottom_padding,
        )
        _nest(scene, layout, members[ids == group], levels[:-1], inner)


def _place_cluster(layout: Layout, members: np.ndarray, box: tuple[float, ...]) -> None:
    """Put words in a box as two rows that bow away from each other. A single word goes in the middle."""
    left, right, top, bottom = box
    if len(members) > 1:
        rows = np.array_split(members, 2)
        half_height = max((bottom - top) / 2 - 0.065, 0.02)  # the rest is for the names
    else:
        rows = [members]
        half_height = 0
    for row, side, sign in zip(rows, ("above", "below"), (-1, 1), strict=False):
        across = (np.arange(len(row)) + 0.5) / len(row)
        bow = half_height * (1 - 1.2 * abs(across - 0.5))
        tilt = 0.3 * bow * (0.5 - across)  # keeps edges from running through other nodes
        layout.x[row] = left + (right - left) * across
        layout.y[row] = (top + bottom) / 2 + sign * bow + tilt
        for word in row:
            layout.sides[word] = side


def _nested_ring(scene: Scene, levels: list[int]) -> Layout | None:
    """Two arcs with a row for each word, inside the boxes of every level. None if the rows do not fit.

    No group is split between the arcs, unless it holds every word. Then its box goes round both.
    """
    h = scene.hierarchy
    count = len(h)
    undivided = [level for level in levels if len(h.sizes(level)) == 1]
    divided = [level for level in levels if level not in undivided]
    cuts = np.arange(1, count)
    if divided:
        cuts = np.flatnonzero(np.diff(h.group_ids(divided[-1]))) + 1

    def rows_of_taller_arc(cut: int) -> float:
        return max(_rows_needed(scene, arc, divided) for arc in np.split(np.arange(count), [cut]))

    cut = min(cuts.tolist(), key=rows_of_taller_arc)
    rows = rows_of_taller_arc(cut) + len(undivided) * (_HEADING_ROWS + _GAP_ROWS)
    if rows * _LEAST_ROW_HEIGHT > graph_height(scene):
        return None
    # With few rows, the words get the spare room, and the headings do not.
    row_height = 1 / max(rows, 18)
    layout = Layout(np.zeros(count), np.zeros(count), ["left"] * cut + ["right"] * (count - cut), ring=True)
    box: Box = (0, 1, 0, 1)
    for level in reversed(undivided):
        _add_box(scene, layout, level, 0, box)
        box = _inside(box, row_height)
    left, right, top, bottom = box
    arcs = ((np.arange(cut), -1, (left, 0.495)), (np.arange(cut, count), 1, (0.505, right)))
    for members, sign, sides in arcs:
        _stack(scene, layout, members, divided, (*sides, top, bottom), row_height)
        layout.x[members] = 0.5 + sign * 0.2 * np.sqrt(1 - (1.8 * (layout.y[members] - 0.5)) ** 2)
    return layout


def _rows_needed(scene: Scene, members: np.ndarray, levels: list[int]) -> float:
    """A row for each word, and room for the heading and the gaps of each of their boxes."""
    boxes = sum(len(np.unique(scene.hierarchy.group_ids(level)[members])) for level in levels)
    return len(members) + boxes * (_HEADING_ROWS + 2 * _GAP_ROWS)


def _inside(box: Box, row_height: float) -> Box:
    """The room that a box has for its contents, under its heading."""
    left, right, top, bottom = box
    return left + 0.01, right - 0.01, top + _HEADING_ROWS * row_height, bottom - _GAP_ROWS * row_height


def _stack(
    scene: Scene, layout: Layout, members: np.ndarray, levels: list[int], box: Box, row_height: float
) -> None:
    """Fill a box from top to bottom with the boxes of the coarsest level, or else with the words."""
    left, right, top, bottom = box
    if not levels:
        layout.y[members] = top + (bottom - top) * (np.arange(len(members)) + 0.5) / len(members)
        return
    gap = _GAP_ROWS * row_height
    spare_per_word = (bottom - top + gap - _rows_needed(scene, members, levels) * row_height) / len(members)
    ids = scene.hierarchy.group_ids(levels[-1])[members]
    for group in np.unique(ids):
        in_group = members[ids == group]
        height = _rows_needed(scene, in_group, levels) * row_height + spare_per_word * len(in_group)
        group_box = (left, right, top, top + height - gap)
        _add_box(scene, layout, levels[-1], group, group_box)
        _stack(scene, layout, in_group, levels[:-1], _inside(group_box, row_height), row_height)
        top += height


def _ring(scene: Scene, levels: list[int]) -> Layout:
    """Two arcs with rows evenly spaced in y, so that horizontal labels never collide."""
    h = scene.hierarchy
    count = len(h)
    ids = h.group_ids(levels[0]) if levels else np.zeros(count, dtype=int)
    has_headings = bool(levels) and ids[-1] < _MOST_RING_HEADINGS
    # The arcs part between two groups if that is near the middle, and otherwise at the middle.
    cuts = np.flatnonzero(np.diff(ids)) + 1
    half = next((int(cut) for cut in cuts if abs(cut - count / 2) <= count / 10), (count + 1) // 2)
    layout = Layout(np.zeros(count), np.zeros(count), ["left"] * half + ["right"] * (count - half), ring=True)
    for members, sign in ((np.arange(half), -1), (np.arange(half, count), 1)):
        arc_ids = ids[members]
        rows = np.arange(len(members)) + (arc_ids - arc_ids[0] + 1) * (1.3 if has_headings else 0)
        step = 1 / (rows[-1] + 1)
        y = 0.03 + 0.94 * (rows + 0.5) * step
        layout.y[members] = y
        layout.x[members] = 0.5 + sign * 0.25 * np.sqrt(1 - (1.9 * (y - 0.5)) ** 2)
        for group in np.unique(arc_ids) if levels else ():
            top, bottom = (
                y[arc_ids == group][[0, -1]] + np.array([-1.6 if has_headings else -0.5, 0.47]) * step
            )
            box = (0.0, 0.495, top, bottom) if sign < 0 else (0.505, 1.0, top, bottom)
            if has_headings:
                _add_drawn_box(scene, layout, levels[0], group, box)
            if levels[0] == 1:
                layout.zones.append((*box, int(group)))
    return layout


def graph_height(scene: Scene) -> int:
    """The height in pixels that the graph needs. Figures that stand beside it use this too."""
    if scene.dataset.is_network:
        return 440
    return 380 if len(scene.marks) <= 20 else 480
