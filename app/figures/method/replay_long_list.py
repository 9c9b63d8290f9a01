"""Figure 24 on a long list: the categories that the recall touches are open, and said words stay marked."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...drawing import open_drawing as drawing
from ...drawing.figure_plots import FigurePlots
from ...drawing.open_map import OpenMap, map_of_recall
from ...drawing.scene import Scene
from ...drawing.spec import Frame, follows, follows_in_batches
from . import replay


def _layout(scene: Scene) -> OpenMap:
    return map_of_recall(scene.replace(pinned_sequence=None))


@follows()
def _places(scene: Scene) -> Frame:
    layout = _layout(scene)
    return {
        "open nodes": drawing.map_frame(scene, layout)["open nodes"],
        "halos": drawing.halo_places(layout),
        "nodes": {"label": scene.mark_labels},
    }


@follows_in_batches(*replay.KEYS, over="replay")
def _moments(scene: Scene, moments: Sequence[float]) -> Iterator[Frame]:
    layout = _layout(scene)
    said = layout.partition.of[scene.hierarchy.indices(scene.recalled)]
    for run in replay.runs(scene, moments, drawing.open_note(scene, "open.of_recall")):
        flows = drawing.edges_between(layout, *drawing.from_word(layout, run.word))
        places = {
            "chosen": drawing.chosen_place(layout, run.word),
            "said": {"x": layout.x[said[: run.position]], "y": layout.y[said[: run.position]]},
        }
        glows = drawing.glows(scene, layout, run.word, run.heats)
        for frame, glow, by_group in zip(run.frames, glows, scene.marks.sums(run.heats), strict=True):
            yield frame | glow | places | {"flows": flows | glow["flows"], "nodes": {"heat": by_group}}


def _view(plots: FigurePlots) -> None:
    fixed = drawing.map_frame(plots.scene, _layout(plots.scene))
    graph = drawing.open_chart(plots, fixed=fixed)
    graph.numbers("nodes", "label", "heat")
    drawing.draw_glow(graph, pick=False)
    graph.dots("said", size=5, y="y", fill_color=plots.palette.ink, line_color=None)
    drawing.draw_chosen(graph)
    drawing.draw_names(graph, fixed["names"], pick=False)
    replay.view_timeline(plots)


REPLAY = replace(
    replay.REPLAY,
    parts=[_places, replay.timeline, _moments],
    view=_view,
    boxes=lambda scene: [drawing.open_box(_layout(scene).height), replay.timeline_box(scene)],
)
