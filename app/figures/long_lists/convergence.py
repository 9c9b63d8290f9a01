"""Figure 25 on a long list: the words of three open categories draw together as τ grows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from bokeh import models as bk

from ...drawing import open_drawing as drawing
from ...drawing.figure_plots import FigurePlots
from ...drawing.open_map import map_of_nearby
from ...drawing.scene import Scene, cached_by
from ...drawing.spec import Frame, PlotBox, follows, follows_in_batches
from ...text import num, width_in_letters
from .. import convergence

_PHONE_WIDTH, _LETTER_WIDTH, _LINE_HEIGHT = 335, 6, 12  # pixels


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
        "words": {name: words[name] for name in ("label", "size", "colour", "pick")},
        "tethers": {"x0": words["x"], "y0": words["y"]},
    }


def _names_with_room(scene: Scene, places: np.ndarray) -> list[int]:
    """The open nodes whose names can be drawn on a phone with no overlap. The chosen word's goes first."""
    layout, frame = map_of_nearby(scene), _at_home(scene)
    names, fixed = frame["names"], [frame[source] for source in ("boxes", "vacated", "group names")]
    texts = [text for source in (names, *fixed) for text in source["text"]]
    half_widths = np.array([*map(width_in_letters, texts)]) * _LETTER_WIDTH / 2
    sides = np.append(np.sign(names["dx"]), np.ones(len(texts) - len(places)))
    x = np.concatenate([places.real, *(source["x"] for source in fixed)]) * _PHONE_WIDTH
    x += sides * (drawing.NAME_GAP + half_widths)
    y = np.concatenate([places.imag, *(source["y"] for source in fixed)]) * layout.height
    y[len(places) :][: len(layout.boxes)] += _LINE_HEIGHT  # a heading hangs under the top of its box
    overlaps = (abs(x[:, None] - x) < half_widths[:, None] + half_widths) & (
        abs(y[:, None] - y) < _LINE_HEIGHT
    )
    is_covered = overlaps[len(places) :].any(axis=0)
    shown = []
    for node in (layout.partition.of[scene.word_index], *range(len(places))):
        if not is_covered[node]:
            shown.append(node)
            is_covered |= overlaps[node]
    return shown


@follows_in_batches("rho", "tau", "word", over="tau")
def _drift(scene: Scene, taus: Sequence[float]) -> Iterator[Frame]:
    t, layout, names = scene.t, map_of_nearby(scene), _at_home(scene)["names"]
    words = [scene.hierarchy.words[node.words[0]] for node in layout.nodes if node.box >= 0]
    homes = layout.homes
    note = drawing.open_note(scene, "open.nearby")
    for tau in taus:
        places = convergence.centres_of_heat(scene, homes, words, tau)
        shown = _names_with_room(scene, places)
        yield {
            "words": {"x": places.real, "y": places.imag},
            "tethers": {"x1": places.real, "y1": places.imag},
            "names": {name: [column[node] for node in shown] for name, column in names.items()}
            | {"x": places.real[shown], "y": places.imag[shown]},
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
    boxes=lambda scene: [PlotBox(map_of_nearby(scene).height)],
)
