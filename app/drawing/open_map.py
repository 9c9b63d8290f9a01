"""Where the nodes of a long list go: a few *open* categories in boxes, above a list of the closed groups.

An open category has a node for each of its words. If it has too many, one last node stands for the rest. A
closed group is one small node. Places are worked out in pixels for a phone, so that names never overlap, and
are then scaled to a unit square whose y runs downwards.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from trajlift_core.common.arrays import Floats, Ints

from ..text import clip
from .marks import Partition
from .scene import Scene, cached_by

_COLUMNS = 3
_HEADING, _ROW, _WIDE_ROW, _CLOSED_ROW, _GAP = 20, 16, 19, 15, 8  # heights, in pixels
_MOST_IN_COLUMN, _MOST_IN_WIDE_BOX = 12, 24  # nodes
_MOST_RECALL_ROWS = 26  # in one column of boxes
_STAGGER = 0.7  # as a share of a box's height
_NAME_LETTERS = 14
_BOX_MARGIN = 0.005


class Node(NamedTuple):
    """
    Attributes:
        words: The indices of the words that it stands for.
        label: Its name in the reader's language.
        side: "left" or "right", for where its name stands.
        box: The index of its box, or -1 if it is a closed group.
    """

    words: Sequence[int]
    label: str
    x: float
    y: float
    side: str
    box: int


class Box(NamedTuple):
    category: int
    left: float
    right: float
    top: float
    bottom: float


@dataclass(frozen=True)
class OpenMap:
    """
    Attributes:
        nodes: Every word of the list is in exactly one.
        boxes: One for each open category.
        partition: Adds up values by node.
        subjects: For each node, the smallest word or group that has all its words.
        height: In pixels.
        vacated: The name and the place, in the list of closed groups, of each group that is wholly open.
    """

    nodes: Sequence[Node]
    boxes: Sequence[Box]
    partition: Partition
    subjects: Floats
    height: int
    vacated: Sequence[tuple[str, float, float]]

    @property
    def x(self) -> Floats:
        return np.array([node.x for node in self.nodes])

    @property
    def y(self) -> Floats:
        return np.array([node.y for node in self.nodes])

    @property
    def homes(self) -> np.ndarray:
        """Each word's place as x + iy, for the centre of a word's heat.

        The words of closed groups count as lying in the middle of the boxes. Their places in the list below
        would drag every centre down over that list's names.
        """
        middle = 0.5 + 0.5j * max(box.bottom for box in self.boxes)
        return np.where(self.is_open, self.x + 1j * self.y, middle)[self.partition.of]

    @property
    def is_open(self) -> np.ndarray:
        return np.array([node.box >= 0 for node in self.nodes])


def words_of(scene: Scene, category: int) -> range:
    start = int(scene.hierarchy.starts(1)[category])
    return range(start, start + int(scene.hierarchy.sizes(1)[category]))


def category_of(scene: Scene, word: int) -> int:
    return int(scene.hierarchy.group_ids(1)[word])


def page_of_words(scene: Scene, category: int, most: int) -> range:
    """Up to ``most`` neighbouring words of a category. They include the chosen word, if the category does."""
    words = words_of(scene, category)
    page = words.index(scene.word_index) // most if scene.word_index in words else 0
    start = max(min(page * most, len(words) - most), 0)
    return words[start : start + most]


@cached_by("word")
def nearby_categories(scene: Scene) -> list[int]:
    """The chosen word's category and the two that are nearest to that word, in the order of the list."""
    h, graph, word = scene.hierarchy, scene.dataset.graph, scene.word_index
    if graph and scene.dataset.is_network:  # a pair with no edge is a step further than the weakest edge
        distances = graph.distances_from(word).clip(max=graph.greatest_distance + 1)
    elif graph:
        distances = graph.distances_from(word)
    else:
        distances = np.sum(
            [h.group_ids(level) != h.group_ids(level)[word] for level in range(h.depth)], axis=0
        )
    own, numbers = category_of(scene, word), np.arange(len(h.sizes(1)))
    means = (np.add.reduceat(distances, h.starts(1)) / h.sizes(1)).round(9)
    means[own] = -1
    # Among equals, neighbours in the list go in threes. So a click on any of the three keeps all three open.
    in_order = np.lexsort([numbers, abs(numbers // _COLUMNS - own // _COLUMNS), means])
    return sorted(in_order[:_COLUMNS].tolist())


@cached_by("word", "lang")
def map_of_word(scene: Scene) -> OpenMap:
    """The chosen word's category, as two arcs in one wide box."""
    category = category_of(scene, scene.word_index)
    members = _members(scene, category, _named_words(scene, category, _MOST_IN_WIDE_BOX))
    most_rows = math.ceil(min(scene.hierarchy.sizes(1).max(), _MOST_IN_WIDE_BOX) / 2)
    box = Box(category, 0, 1, 0, _HEADING + _GAP + max(most_rows, 9) * _WIDE_ROW)
    half = math.ceil(len(members) / 2)
    nodes = []
    for arc, side, sign in ((members[:half], "left", -1), (members[half:], "right", 1)):
        for row, (words, label) in enumerate(arc):
            share = (row + 0.5) / len(arc)
            x = 0.5 + sign * 0.21 * math.sqrt(1 - (1.8 * (share - 0.5)) ** 2)
            nodes.append(Node(words, label, x, _HEADING + share * (box.bottom - _HEADING - _GAP), side, 0))
    return _with_closed_groups(scene, nodes, [box])


@cached_by("word", "lang")
def map_of_nearby(scene: Scene) -> OpenMap:
    """The `nearby_categories`, side by side."""
    categories = nearby_categories(scene)
    named = {category: _named_words(scene, category, _MOST_IN_COLUMN) for category in categories}
    return _in_columns(scene, named, least_rows=_MOST_IN_COLUMN + 3)


@cached_by("sequence", "pinned_sequence", "lang")
def map_of_recall(scene: Scene) -> OpenMap:
    """The categories that the sequence on show and the pinned one touch."""
    return _map_of_said(scene, [word for one in _drawn_scenes(scene) for word in one.recalled])


@cached_by("sequence", "pinned_sequence", "window", "lang")
def map_of_window(scene: Scene) -> OpenMap:
    """As `map_of_recall`, for only the stretch of each sequence that is drawn at a time.

    A path runs between the boxes. If they stood in one row its steps would all lie on one line, so the
    second is set lower.
    """
    words = [one.recalled[k] for one in _drawn_scenes(scene) for k in one.window]
    return _map_of_said(scene, words, is_staggered=True)


def _drawn_scenes(scene: Scene) -> list[Scene]:
    return [scene, scene.pinned] if scene.pinned else [scene]


def _map_of_said(scene: Scene, words: Sequence[str], *, is_staggered: bool = False) -> OpenMap:
    """The categories of some words, for as long as there is room.

    Those words always have nodes. The other words of their categories do too if the categories are few.
    """
    said: dict[int, list[int]] = {}
    for word in dict.fromkeys(scene.hierarchy.indices(words).tolist()):
        said.setdefault(category_of(scene, word), []).append(word)
    room = _MOST_IN_COLUMN if len(said) <= _COLUMNS else 0
    named = {}
    for category, own in said.items():
        own = own[: _MOST_RECALL_ROWS - 1]
        others = [word for word in words_of(scene, category) if word not in own]
        fits_whole = len(own) + len(others) <= max(room, len(own) + 1)
        named[category] = sorted(own + others[: None if fits_whole else max(room - 1 - len(own), 0)])
    is_one_row = 1 < len(named) <= _COLUMNS
    drop = _STAGGER * _ROW * max(map(len, named.values())) if is_staggered and is_one_row else 0
    return _in_columns(scene, named, second_column_top=drop)


def _named_words(scene: Scene, category: int, most_nodes: int) -> range:
    fits_whole = len(words_of(scene, category)) <= most_nodes
    return page_of_words(scene, category, most_nodes if fits_whole else most_nodes - 1)


def _members(scene: Scene, category: int, named: Sequence[int]) -> list[tuple[Sequence[int], str]]:
    """The words and the label of each node of an open category."""
    members: list[tuple[Sequence[int], str]] = [
        ([word], scene.translate(scene.hierarchy.words[word])) for word in named
    ]
    # The rest start after the last named word, so that a click on them turns to the next few words.
    rest = sorted(set(words_of(scene, category)) - set(named), key=lambda word: (word < named[-1], word))
    if rest:
        members.append((rest, scene.t("open.more", count=len(rest))))
    return members


def _in_columns(
    scene: Scene, named: Mapping[int, Sequence[int]], *, least_rows: int = 0, second_column_top: float = 0
) -> OpenMap:
    """Each box goes into the shortest column. Its nodes stand left and right in turn, with names between."""
    bottoms = [0.0] * min(_COLUMNS, len(named))
    nodes: list[Node] = []
    boxes: list[Box] = []
    for category, words in named.items():
        members = _members(scene, category, words)
        column = bottoms.index(min(bottoms))
        top = max(bottoms[column], second_column_top if column == 1 else 0)
        inner_height = max(len(members), least_rows) * _ROW
        if top + inner_height > _MOST_RECALL_ROWS * _ROW:
            continue
        left, right = column / len(bottoms) + _BOX_MARGIN, (column + 1) / len(bottoms) - _BOX_MARGIN
        for row, (own, label) in enumerate(members):
            share = (row + 0.5) / len(members)
            inset = 0.03 + 0.03 * (2 * share - 1) ** 2
            x, side = (right - inset, "left") if row % 2 else (left + inset, "right")
            nodes.append(Node(own, label, x, top + _HEADING + share * inner_height, side, len(boxes)))
        boxes.append(Box(category, left, right, top, top + _HEADING + inner_height + _GAP / 2))
        bottoms[column] = boxes[-1].bottom + _GAP / 2
    return _with_closed_groups(scene, nodes, boxes)


def _with_closed_groups(scene: Scene, nodes: list[Node], boxes: list[Box]) -> OpenMap:
    """Add a node for the closed words of each group in ``scene.marks``.

    A group that is wholly open leaves its place empty, so that the others do not move.
    """
    marks, top = scene.marks, max(box.bottom for box in boxes) + _GAP
    rows = math.ceil(len(marks) / _COLUMNS)
    is_closed = np.ones(len(scene.hierarchy), bool)
    for box in boxes:
        is_closed[words_of(scene, box.category)] = False
    vacated = []
    for mark, label in enumerate(scene.mark_labels):
        x, y = mark // rows / _COLUMNS + 0.02, top + (mark % rows + 0.5) * _CLOSED_ROW
        start = marks.starts[mark]
        words = start + np.flatnonzero(is_closed[start : start + marks.sizes[mark]])
        if len(words):
            nodes.append(Node(words.tolist(), label, x, y, "right", -1))
        else:
            vacated.append((label, x, y))

    height = top + rows * _CLOSED_ROW
    node_of: Ints = np.zeros(len(scene.hierarchy), np.intp)
    for index, node in enumerate(nodes):
        node_of[node.words] = index
    return OpenMap(
        [node._replace(y=node.y / height) for node in nodes],
        [box._replace(top=box.top / height, bottom=box.bottom / height) for box in boxes],
        Partition(node_of, scene.dataset.blocks),
        np.array([scene.subjects.covering(node.words) for node in nodes]),
        round(height),
        [(label, x, y / height) for label, x, y in vacated],
    )


def short_name(label: str) -> str:
    """A node's name, cut to the width of a column."""
    return clip(label, _NAME_LETTERS)
