"""Wherever the words of a built-in list are moved, the graph keeps its nested boxes."""

import itertools
import random

import pytest
from trajlift_app import State
from trajlift_app.drawing.graph_layout import arrange, graph_height
from trajlift_app.drawing.scene import Scene
from trajlift_app.state.dataset import Edits
from trajlift_app.state.edits import edited_dataset

from trajlift_core import examples

pytestmark = pytest.mark.slow


def moves_to_try(hierarchy):
    """No moves, every word into one or two categories, and random moves."""
    words, categories = hierarchy.words, [path[-1] for path in hierarchy.groups(1)]
    yield {}
    for first, second in itertools.combinations_with_replacement(categories, 2):
        yield {word: (first, second)[at % 2] for at, word in enumerate(words)}
        yield dict.fromkeys(words, first) | {words[0]: second}
    # The tallest column: every category keeps one word, and the first takes all the others.
    yield dict.fromkeys(words, categories[0]) | dict(zip(words, categories, strict=False))
    chance = random.Random(0)
    for count in [1, 2, 3, 5, 8, len(words)] * 8:
        yield {word: chance.choice(categories) for word in chance.sample(words, count)}


@pytest.mark.parametrize("key", examples.HIERARCHIES)
def test_every_group_has_a_box_that_holds_just_its_own_words(key):
    state = State(list=key)
    origin, values = state.dataset, state.values()
    categories = {path[-1]: path for path in origin.hierarchy.groups(1)}
    for moves in moves_to_try(origin.hierarchy):
        moved = tuple((word, categories[name]) for word, name in moves.items())
        dataset = edited_dataset(origin, Edits(moved=moved))
        scene = Scene(dataset, values)
        h, layout = scene.hierarchy, arrange(scene)
        boxes = {name: sides for *sides, name, _ in layout.boxes}
        paths = [path for level in range(1, h.depth) for path in h.groups(level)]
        assert sorted(path[-1] for path in paths) == sorted(box[4] for box in layout.boxes), moves
        assert len(layout.zones) == len(h.groups(1))
        for path in paths:
            left, right, top, bottom = boxes[path[-1]]
            inside = (left < layout.x) & (layout.x < right) & (top < layout.y) & (layout.y < bottom)
            assert inside.tolist() == [own[: len(path)] == path for own in h.paths], moves
            if len(path) > 1:
                outer = boxes[path[-2]]
                assert outer[0] < left < right < outer[1] and outer[2] < top < bottom < outer[3], moves
        for side in ("left", "right") if layout.ring else ():
            rows = sorted(y for y, own in zip(layout.y, layout.sides, strict=True) if own == side)
            assert all((b - a) * graph_height(scene) >= 14 for a, b in itertools.pairwise(rows)), moves


def test_clusters_stay_until_their_names_would_collide():
    def is_ring(**values):
        return arrange(Scene.of(State(**values))).ring

    assert not any(is_ring(list=key) for key in ("hkllt", "two-level", "four-level"))
    assert not is_ring(moved="desk:relatives") and not is_ring(moved="desk:vegetables")
    assert is_ring(moved="desk:relatives,lamp:relatives,mirror:relatives")
