"""Figure 24 on a network: the heat of each recalled word spreads along the real edges."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...drawing import network_drawing as drawing
from ...drawing.figure_plots import FigurePlots
from ...drawing.network_map import map_of_recall
from ...drawing.scene import Scene
from ...drawing.spec import Frame, follows, follows_in_batches
from . import replay


@follows()
def _places(scene: Scene) -> Frame:
    layout = map_of_recall(scene)
    return {"nodes": drawing.node_columns(scene, layout), "halos": drawing.halo_places(layout)}


@follows_in_batches(*replay.KEYS, over="replay")
def _moments(scene: Scene, moments: Sequence[float]) -> Iterator[Frame]:
    layout = map_of_recall(scene)
    for run in replay.runs(scene, moments, drawing.map_note(scene, layout, "network.around_recall")):
        chosen = {"chosen": drawing.chosen_place(layout, run.word)}
        for frame, glow in zip(run.frames, drawing.glows(scene, layout, run.word, run.heats), strict=True):
            yield frame | glow | chosen


def _view(plots: FigurePlots) -> None:
    layout, chart = map_of_recall(plots.scene), drawing.network_chart(plots)
    drawing.draw_faint_edges(chart, drawing.edge_ends(layout))
    drawing.draw_glow(chart, layout, pick=False)
    replay.view_timeline(plots)


REPLAY = replace(
    replay.REPLAY,
    parts=[_places, replay.timeline, _moments],
    view=_view,
    boxes=lambda scene: [drawing.network_box(), replay.timeline_box(scene)],
)
