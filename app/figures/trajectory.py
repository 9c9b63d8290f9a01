"""Figure 31, "trajectory": a recall as a path through the plane of figure 25, without and with its pauses.

Each word is drawn at the centre of its heat. A place is held as the complex number x + iy.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from bokeh import models as bk

from ..drawing.arrows import SEGMENT_ENDS, arrow_columns
from ..drawing.chart import Chart
from ..drawing.figure_plots import FigurePlots
from ..drawing.graph_drawing import LABEL_STYLE, graph_chart, label_places
from ..drawing.graph_layout import arrange, graph_height
from ..drawing.scene import Scene
from ..drawing.spec import FigureSpec, Frame, OfflineRules, PlotBox, follows, follows_in_batches
from ..text import clip, num
from .pauses import position_labels, sequence_note

_KEYS = ("rho", "r", "p90", "phi", "scale")


def _centres(scene: Scene, words: Sequence[str], times: np.ndarray) -> np.ndarray:
    """The centre of each word's heat at that word's own time."""
    layout, heats = arrange(scene), scene.diffusion.heat(words, times)
    return scene.marks.sums(heats) @ (layout.x + 1j * layout.y) / heats.sum(axis=1)


def _scale(scene: Scene) -> int:
    return scene.scale_names.index(scene["scale"])


def _drawn_words(scene: Scene) -> list[str]:
    return [scene.recalled[k] for k in scene.window]


def _without_pauses(scene: Scene) -> np.ndarray:
    return _centres(scene, _drawn_words(scene), scene.scale_times[_scale(scene)])


@follows()
def _names(scene: Scene) -> Frame:
    names = {"label": position_labels(scene), "pick": [f"position={k + 1}" for k in scene.window]}
    layout, marks = arrange(scene), scene.marks.of[scene.hierarchy.indices(_drawn_words(scene))]
    return {"plain": names | {"home_x": layout.x[marks], "home_y": layout.y[marks]}, "lifted": names}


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


@follows_in_batches(*_KEYS, "position", "latency", over="latency")
def _chosen_word(scene: Scene, pauses: Sequence[float]) -> Iterator[Frame]:
    """A ring around the chosen word, and the caption."""
    t, scale = scene.t, _scale(scene)
    times = scene.lift.times(pauses)[:, scale]
    places = _centres(scene, [scene.current] * len(pauses), times)
    fields = {"word": scene.translate(scene.current), "tau": num(scene.scale_times[scale])}
    origin = sequence_note(scene)
    general = t("fig31.caption", scale=scene.scale_label(scale))
    for pause, time, place in zip(pauses, times, places, strict=True):
        kind = "fig31.unknown" if math.isnan(pause) else "fig31.chosen"
        chosen = t(kind, pause=scene.pause_text(pause), stretched=num(time), **fields)
        yield {
            "chosen": {"x": [place.real], "y": [place.imag]},
            "caption": t.sentences(origin, general, chosen),
        }


def _plane(plots: FigurePlots, heading: str, name: str = "") -> Chart:
    """A plot with every word's place in figure 1. Only recalled words are named, each after its positions."""
    scene, palette = plots.scene, plots.palette
    chart, layout = graph_chart(plots, name, plain=True)
    chart.heading(heading)
    positions: list[list[str]] = [[] for _ in scene.mark_labels]
    for k in scene.window:
        positions[scene.marks.of[scene.hierarchy.index(scene.recalled[k])]].append(str(k + 1))
    recalled = [mark for mark, numbers in enumerate(positions) if numbers]
    homes = {"x": layout.x, "y": layout.y}
    chart.dots(homes, size=5, y="y", fill_color=None, line_color=palette.muted, line_alpha=0.5)
    names = {
        name: [column[mark] for mark in recalled] for name, column in (homes | label_places(scene)).items()
    }
    names["text"] = [clip(f"{','.join(positions[mark])} {scene.mark_labels[mark]}", 20) for mark in recalled]
    chart.text(names, 11, palette.ink, bold=True, **LABEL_STYLE)
    tether = bk.Segment(x0="home_x", y0="home_y", x1="x", y1="y", line_color=palette.muted, line_dash=[1, 3])
    chart.draw("plain", tether)
    return chart


def _view(plots: FigurePlots) -> None:
    t, palette = plots.t, plots.palette
    plain = _plane(plots, t("fig31.without"), "plain")
    plain.line("plain", palette.ink, width=1.2, y="y")
    plain.dots("plain", ["label", "x", "y"], 8, pick=True, y="y", fill_color=palette.ink)

    lifted = _plane(plots, t("fig31.with"))
    lifted.dots("plain", size=5, y="y", fill_color=palette.muted, line_color=None)
    lifted.line("lifted", palette.ink, width=1.2, y="y")
    lifted.dots("lifted", ["label", "pause", "x", "y"], 6, pick=True, y="y", fill_color=palette.ink)
    arrows = bk.Segment(
        **SEGMENT_ENDS, line_color=palette.heat[3], line_width=2 * plots.zoom, line_cap="round"
    )
    lifted.draw("arrows", arrows)
    lifted.dots("chosen", size=22, y="y", fill_color=None, line_color=palette.muted)


TRAJECTORY = FigureSpec(
    "trajectory",
    [_names, _plain_path, _lifted_path, _chosen_word],
    _view,
    lambda scene: [PlotBox(graph_height(scene) + 70)] * 2,
    controls=("sequence", "position", "latency", "scale"),
    drawn_for=("sequence", "window"),
    offline=OfflineRules(also=("phi",)),
)
