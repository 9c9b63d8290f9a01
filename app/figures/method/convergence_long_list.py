"""Figure 25 on a long list: the words of three open categories draw together as τ grows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from bokeh import models as bk

from ...drawing import open_drawing as drawing
from ...drawing.figure_plots import FigurePlots
from ...drawing.name_rows import width_in_pixels
from ...drawing.open_map import map_of_nearby
from ...drawing.scene import Scene, cached_by
from ...drawing.spec import PHONE_WIDTH, Frame, follows, follows_in_batches
from ...text import num
from . import convergence

_LINE_HEIGHT, _DOT_RADIUS = 13, drawing.OPEN_SIZE / 2  # pixels


@cached_by("word", "lang", "theme", "large")
def _at_home(scene: Scene) -> Frame:
    """The map, with its nodes and names split into the open ones, which move, and the closed ones."""
    layout = map_of_nearby(scene)
    frame, count = drawing.map_frame(scene, layout), int(layout.is_open.sum())  # the open nodes come first
    nodes, names = frame.pop("open nodes"), frame.pop("names")
    return frame | {
        "words": {name: column[:count] for name, column in nodes.items()},
        "names": {name: column[:count] for name, column in names.items()},
        "groups": {name: column[count:] for name, column in nodes.items()},
        "group names": {name: column[count:] for name, column in names.items()},
    }


@follows("word")
def _places(scene: Scene) -> Frame:
    frame = dict(_at_home(scene))
    words = frame.pop("words")
    del frame["names"]
    return frame | {
        "words": {name: words[name] for name in ("label", "size", "colour", "pick", "subject")},
        "tethers": {"x0": words["x"], "y0": words["y"]},
    }


def _name_sides(scene: Scene, places: np.ndarray) -> dict[int, int]:
    """For each open node whose name has room on a phone, its side: 1 for the right, and -1 for the left.

    A name stays on its own side if it can. It may cover no other name and no dot, except that the chosen
    word's is always drawn.
    """
    layout, frame = map_of_nearby(scene), _at_home(scene)
    x, y = places.real * PHONE_WIDTH, places.imag * layout.height
    # What is drawn already, each as its left end, its right end and its height.
    taken = [(at - _DOT_RADIUS, at + _DOT_RADIUS, height) for at, height in zip(x, y, strict=True)]
    for left, top, text in zip(*(frame["boxes"][name] for name in ("x", "y", "text")), strict=True):
        start = left * PHONE_WIDTH + drawing.NAME_GAP
        taken.append((start, start + width_in_pixels(text), top * layout.height + _LINE_HEIGHT))

    chosen, sides = int(layout.partition.of[scene.word_index]), {}
    for node in dict.fromkeys((chosen, *range(len(places)))):
        own_side = int(np.sign(frame["names"]["dx"][node]))
        width = width_in_pixels(frame["names"]["text"][node])
        lefts, rights, heights = np.array(taken).T
        is_level = abs(heights - y[node]) < _LINE_HEIGHT
        ends = {side: sorted(x[node] + side * (drawing.NAME_GAP + np.array([0, width]))) for side in (1, -1)}
        inside = [side for side in (own_side, -own_side) if 0 <= ends[side][0] < PHONE_WIDTH - width]
        free = [
            side
            for side in inside
            if not (is_level & (lefts < ends[side][1]) & (rights > ends[side][0])).any()
        ]
        if free or node == chosen:
            sides[node] = side = (free or inside or [own_side])[0]
            taken.append((*ends[side], y[node]))
    return sides


@follows_in_batches("rho", "tau", "word", over="tau")
def _drift(scene: Scene, taus: Sequence[float]) -> Iterator[Frame]:
    t, layout, names = scene.t, map_of_nearby(scene), _at_home(scene)["names"]
    words = [scene.hierarchy.words[node.words[0]] for node in layout.nodes if node.box >= 0]
    homes = layout.homes
    note = drawing.open_note(scene, "open.nearby")
    for tau in taus:
        places = convergence.centres_of_heat(scene, homes, words, tau)
        sides = _name_sides(scene, places)
        shown = list(sides)
        name_places = {
            "x": places.real[shown],
            "y": places.imag[shown],
            "anchor": ["center_left" if side > 0 else "center_right" for side in sides.values()],
            "dx": [side * drawing.NAME_GAP * scene.zoom for side in sides.values()],
        }
        yield {
            "words": {"x": places.real, "y": places.imag},
            "tethers": {"x1": places.real, "y1": places.imag},
            "names": {name: [column[node] for node in shown] for name, column in names.items()} | name_places,
            "caption": t.sentences(t("open.convergence", tau=num(tau)), note, t("open.middle")),
        }


def _view(plots: FigurePlots) -> None:
    chart = drawing.open_chart(plots)
    chart.dots("groups", size="size", pick=True, y="y")
    drawing.draw_names(chart, "group names", background_fill_color=None)
    chart.draw("tethers", bk.Segment(**drawing.SEGMENT, line_color=plots.palette.muted, line_alpha=0.3))
    chart.dots("words", ["label", "x", "y"], "size", pick=True, y="y")
    drawing.draw_names(chart)


CONVERGENCE = replace(
    convergence.CONVERGENCE,
    parts=[_places, _drift],
    view=_view,
    boxes=lambda scene: [drawing.open_box(map_of_nearby(scene).height)],
)
