"""Figure 3 on a long list: heat spreads to the words of the chosen word's category, and on to the others."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...drawing import open_drawing as drawing
from ...drawing.figure_plots import FigurePlots
from ...drawing.open_map import map_of_word
from ...drawing.scene import Scene
from ...drawing.spec import Frame, PlotBox, follows, follows_in_batches
from . import heat

_BAR_HEIGHT, _AXIS_HEIGHT = 12, 50  # pixels


@follows("word")
def _places(scene: Scene) -> Frame:
    layout, word = map_of_word(scene), scene.word_index
    return drawing.map_frame(scene, layout) | {
        "halos": drawing.halo_places(layout),
        "flows": drawing.edges_between(layout, *drawing.from_word(layout, word)),
        "chosen": drawing.chosen_place(layout, word),
        "bars": {"subject": scene.slot_subjects(word)},
    }


@follows_in_batches("rho", "tau", "word", over="tau")
def _heat(scene: Scene, taus: Sequence[float]) -> Iterator[Frame]:
    heats = scene.diffusion.heat([scene["word"]] * len(taus), taus)
    glows = drawing.glows(scene, map_of_word(scene), scene.word_index, heats)
    note = scene.t.sentences(drawing.open_note(scene, "open.of_word"), scene.t("open.bars"))
    for glow, frame in zip(glows, heat.bars_and_caption(scene, taus, heats, note), strict=True):
        yield glow | frame


def _view(plots: FigurePlots) -> None:
    graph = drawing.open_chart(plots, "graph")
    drawing.draw_glow(graph, pick=True)
    drawing.draw_chosen(graph)
    drawing.draw_names(graph)
    heat.view_bars(plots)
    heat.view_gauge(plots)


def _boxes(scene: Scene) -> list[PlotBox]:
    height = max(map_of_word(scene).height, _AXIS_HEIGHT + _BAR_HEIGHT * len(scene.slot_labels))
    return [drawing.open_box(height, share=2), PlotBox(height, compact="left out"), heat.GAUGE_BOX]


HEAT = replace(heat.HEAT, parts=[heat.bar_places, _places, heat.gauge_stops, _heat], view=_view, boxes=_boxes)
