"""Figure 3 on a network: heat spreads along the real edges."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from trajlift_core.common.arrays import Ints
from trajlift_core.common.defaults import RHO

from ...drawing import network_drawing as drawing
from ...drawing.figure_plots import FigurePlots
from ...drawing.network_map import HEIGHT, map_of_word
from ...drawing.scene import Scene, cached_by
from ...drawing.spec import Frame, PlotBox, follows, follows_in_batches
from ...text import clip
from . import heat

_MOST_BARS = 20
_BARS_WIDTH, _NAME_ROOM = 180, 1.1  # in pixels, and in units of heat


@follows()
def _places(scene: Scene) -> Frame:
    layout = map_of_word(scene)
    return {"nodes": drawing.node_columns(scene, layout), "halos": drawing.halo_places(layout)}


@cached_by("word")
def _words_with_bars(scene: Scene) -> Ints:
    """The chosen word, and then the others by their heat at τ = 1 on the network as it was given."""
    heats = scene.dataset.diffusion(RHO).heat([scene["word"]], 1)[0].round(12)
    heats[scene.word_index] = np.inf
    return np.argsort(-heats, kind="stable")[:_MOST_BARS]


@follows("word")
def _chosen_word(scene: Scene) -> Frame:
    words = [scene.hierarchy.words[word] for word in _words_with_bars(scene)]
    labels = [*map(scene.translate, words)]
    rows = {"y": np.arange(len(words)), "pick": [f"word={word}" for word in words]}
    rows["subject"] = _words_with_bars(scene)
    return {
        "chosen": drawing.chosen_place(map_of_word(scene), scene.word_index),
        "bars": rows | {"label": labels},
        "bar names": rows | {"text": [clip(label, 12) for label in labels]},
    }


@follows_in_batches("rho", "tau", "word", over="tau")
def _heat(scene: Scene, taus: Sequence[float]) -> Iterator[Frame]:
    layout = map_of_word(scene)
    heats = scene.diffusion.heat([scene["word"]] * len(taus), taus)
    glows = drawing.glows(scene, layout, scene.word_index, heats)
    words = _words_with_bars(scene)
    on_bars = (
        scene.t("fig-heat.network_bars", count=len(words) - 1) if len(words) < len(scene.hierarchy) else ""
    )
    note = scene.t.sentences(drawing.map_note(scene, layout), on_bars)
    for glow, frame in zip(glows, heat.bars_and_caption(scene, taus, heats, note, words), strict=True):
        yield glow | frame


def _view(plots: FigurePlots) -> None:
    chart = drawing.network_chart(plots, "graph")
    drawing.draw_faint_edges(chart)
    drawing.draw_glow(chart, map_of_word(plots.scene), pick=True)
    _view_bars(plots)
    heat.view_gauge(plots)


def _view_bars(plots: FigurePlots) -> None:
    """The names are drawn as marks beside the bars, because they change with the word."""
    bars = plots.chart((-_NAME_ROOM, 1.03), (len(_words_with_bars(plots.scene)) - 0.5, -0.5))
    bars.axis("below", plots.t("column.heat"), {0: "0", 0.5: "0.5", 1: "1"}, bounds=(0, 1))
    bars.text("bar names", 10.5, plots.palette.ink, pick=True, x=0, x_offset=-5, text_align="right")
    heat.draw_bars(bars)


HEAT = replace(
    heat.HEAT,
    parts=[_places, drawing.edge_places, _chosen_word, heat.gauge_stops, _heat],
    view=_view,
    boxes=[
        drawing.network_box(share=2.2),
        PlotBox(HEIGHT, least_width=_BARS_WIDTH, compact="left out"),
        heat.GAUGE_BOX,
    ],
)
