"""Figure 31, "trajectory": a recall as a path through the plane of figure 25, without and with its pauses.

Each word is drawn at the centre of its heat. A place is held as the complex number x + iy.
"""

import math
from collections.abc import Callable, Iterator, Sequence

import numpy as np
from bokeh import models as bk

from ...drawing import network_map
from ...drawing.arrows import SEGMENT_ENDS, arrow_columns
from ...drawing.chart import Chart
from ...drawing.figure_plots import FigurePlots
from ...drawing.graph_drawing import LABEL_STYLE, graph_chart, label_places
from ...drawing.graph_layout import arrange, graph_height
from ...drawing.open_map import map_of_window
from ...drawing.scene import Scene
from ...drawing.spec import FigureSpec, Frame, OfflineRules, PlotBox, follows, follows_in_batches
from ...text import clip, num
from .convergence import centres_of_heat
from .pauses import pinned_note, position_columns, position_labels, sequence_note

_KEYS = ("rho", "r", "p90", "phi", "scale")


def _homes(scene: Scene) -> np.ndarray:
    """The place of every word of the list."""
    if scene.dataset.is_network:
        return network_map.map_of_window(scene).homes
    if scene.marks.collapsed:
        return map_of_window(scene).homes
    layout = arrange(scene)
    return layout.x + 1j * layout.y


def _centres(scene: Scene, words: Sequence[str], times: np.ndarray) -> np.ndarray:
    return centres_of_heat(scene, _homes(scene), words, times)


def _scale(scene: Scene) -> int:
    return scene.scale_names.index(scene["scale"])


def _drawn_words(scene: Scene) -> list[str]:
    return [scene.recalled[k] for k in scene.window]


def _without_pauses(scene: Scene) -> np.ndarray:
    return _centres(scene, _drawn_words(scene), scene.scale_times[_scale(scene)])


@follows()
def _names(scene: Scene) -> Frame:
    names = position_columns(scene)
    homes = _homes(scene)[scene.hierarchy.indices(_drawn_words(scene))]
    return {"plain": names | {"home_x": homes.real, "home_y": homes.imag}, "lifted": names}


@follows("rho", "scale")
def _plain_path(scene: Scene) -> Frame:
    places = _without_pauses(scene)
    return {"plain": {"x": places.real, "y": places.imag}}


@follows(*_KEYS, "pauses")
def _lifted_path(scene: Scene) -> Frame:
    """Where the words are once their pauses have stretched their times, and an arrow to each such place."""
    pauses = np.array(scene["pauses"])[scene.window]
    places = _centres(scene, _drawn_words(scene), scene.lift.times(pauses)[:, _scale(scene)])
    return {
        "lifted": {"x": places.real, "y": places.imag, "pause": pauses},
        "arrows": arrow_columns(_without_pauses(scene), places, 0.02),
    }


@follows(*_KEYS)
def _pinned_paths(scene: Scene) -> Frame:
    """The same two paths for the pinned sequence, from its start."""
    if not (pinned := scene.pinned):
        return {}
    words, pauses = _drawn_words(pinned), np.array(pinned["pauses"])[pinned.window]
    plain = _centres(scene, words, scene.scale_times[_scale(scene)])
    lifted = _centres(scene, words, scene.lift.times(pauses)[:, _scale(scene)])
    names = {"label": position_labels(pinned)}
    return {
        "pinned plain": names | {"x": plain.real, "y": plain.imag},
        "pinned lifted": names | {"x": lifted.real, "y": lifted.imag, "pause": pauses},
    }


def _note_on_other_words(scene: Scene) -> str:
    """What becomes of the heat on words that have no place of their own."""
    if not scene.dataset.is_network:
        return scene.t("open.middle") if scene.marks.collapsed else ""
    return "" if network_map.map_of_window(scene).is_whole else scene.t("network.drawn_only")


@follows_in_batches(*_KEYS, "position", "latency", over="latency")
def _chosen_word(scene: Scene, pauses: Sequence[float]) -> Iterator[Frame]:
    """A ring around the chosen word, and the caption."""
    t, scale = scene.t, _scale(scene)
    times = scene.lift.times(pauses)[:, scale]
    places = _centres(scene, [scene.current] * len(pauses), times)
    fields = {"word": scene.translate(scene.current), "tau": num(scene.scale_times[scale])}
    origin = t.sentences(sequence_note(scene), pinned_note(scene))
    general = t("fig-trajectory.caption", scale=scene.scale_label(scale))
    general = t.sentences(general, _note_on_other_words(scene))
    for pause, time, place in zip(pauses, times, places, strict=True):
        kind = "fig-trajectory.unknown" if math.isnan(pause) else "fig-trajectory.chosen"
        chosen = t(kind, pause=scene.pause_text(pause), stretched=num(time), **fields)
        yield {
            "chosen": {"x": [place.real], "y": [place.imag]},
            "caption": t.sentences(origin, general, chosen),
        }


def position_numbers(scene: Scene, node_of: np.ndarray) -> dict[int, str]:
    """For each node that has a drawn word of the recall, the positions at which it was said, as in "2,5"."""
    positions: dict[int, list[str]] = {}
    for k in scene.window:
        positions.setdefault(int(node_of[scene.hierarchy.index(scene.recalled[k])]), []).append(str(k + 1))
    return {node: ",".join(numbers) for node, numbers in positions.items()}


def _plane(plots: FigurePlots, name: str) -> Chart:
    """A plot with every word's place in figure 1. Only recalled words are named, each after its positions."""
    scene, palette = plots.scene, plots.palette
    chart, layout = graph_chart(plots, name, plain=True)
    homes = {"x": layout.x, "y": layout.y}
    chart.dots(homes, size=5, y="y", fill_color=None, line_color=palette.muted, line_alpha=0.5)
    numbers = position_numbers(scene, scene.marks.of)
    pinned = position_numbers(scene.pinned, scene.marks.of) if scene.pinned else {}
    named = list(numbers | pinned)
    names = {key: [column[word] for word in named] for key, column in (homes | label_places(scene)).items()}
    names["text"] = [clip(f"{numbers.get(word, '')} {scene.mark_labels[word]}".strip(), 20) for word in named]
    names["ink"] = [palette.ink if word in numbers else palette.pinned for word in named]
    names["subject"] = named
    chart.text(names, 11, "ink", bold=True, **LABEL_STYLE)
    return chart


def _draw_background(chart: Chart, heading: str, pinned_source: str) -> None:
    """The heading, a dotted line from each word's place to its heat, and the pinned sequence's path."""
    palette = chart.palette
    chart.heading(chart.plots.t(heading))
    tether = bk.Segment(x0="home_x", y0="home_y", x1="x", y1="y", line_color=palette.muted, line_dash=[1, 3])
    chart.draw("plain", tether)
    if chart.plots.scene.pinned:
        chart.line(pinned_source, palette.pinned, width=1.5, y="y", line_dash=[5, 3])
        chart.dots(pinned_source, ["label", "x", "y"], 7, y="y", marker="square", fill_color=palette.pinned)


def view_paths(plots: FigurePlots, plane: Callable[[FigurePlots, str], Chart] = _plane) -> None:
    """``plane`` adds a plot of the words' places, under a name."""
    palette = plots.palette
    plain = plane(plots, "plain")
    _draw_background(plain, "fig-trajectory.without", "pinned plain")
    plain.line("plain", palette.ink, width=1.2, y="y")
    plain.dots("plain", ["label", "x", "y"], 8, pick=True, y="y", fill_color=palette.ink)

    lifted = plane(plots, "")
    _draw_background(lifted, "fig-trajectory.with", "pinned lifted")
    lifted.dots("plain", size=5, y="y", fill_color=palette.muted, line_color=None)
    lifted.line("lifted", palette.ink, width=1.2, y="y")
    lifted.dots("lifted", ["label", "pause", "x", "y"], 6, pick=True, y="y", fill_color=palette.ink)
    arrows = bk.Segment(**SEGMENT_ENDS, line_color=palette.pause, line_width=2 * plots.zoom, line_cap="round")
    lifted.draw("arrows", arrows)
    lifted.dots("chosen", size=22, y="y", fill_color=None, line_color=palette.muted)


TRAJECTORY = FigureSpec(
    "trajectory",
    [_names, _plain_path, _lifted_path, _pinned_paths, _chosen_word],
    view_paths,
    lambda scene: [PlotBox(graph_height(scene) + 70)] * 2,
    controls=("sequence", "pinned_sequence", "position", "latency", "scale"),
    drawn_for=("sequence", "pinned_sequence", "window"),
    pages=("explainer", "data"),
    offline=OfflineRules(also=("phi",)),
)
