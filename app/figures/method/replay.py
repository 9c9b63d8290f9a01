"""Figure 24: a recall, replayed on the graph. At t seconds into a pause, the heat is that of a pause of t."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
from bokeh import models as bk

from trajlift_core.common.arrays import Floats

from ...drawing import name_rows
from ...drawing.figure_plots import FigurePlots
from ...drawing.glow import draw_glow, glow_places, glows, halo_places
from ...drawing.graph_drawing import (
    draw_edges,
    draw_labels,
    draw_ring,
    edge_columns,
    graph_chart,
    node_columns,
)
from ...drawing.graph_layout import graph_height
from ...drawing.scene import Scene
from ...drawing.spec import PHONE_WIDTH, FigureSpec, Frame, OfflineRules, PlotBox, follows, follows_in_batches
from ...state.pauses import onsets
from ...text import clip
from .pauses import sequence_note

KEYS = ("rho", "r", "p90", "phi", "scale", "pauses", "replay")
_MOST_NAMED = 60
_STEPS = "data"  # the source of the words on the timeline. This is also its series' name in a CSV.
_FIRST_ROW = 20  # pixels from the timeline to the middle of the nearest row of names
_MARGIN = 0.025  # at each end of the timeline, as a share of its length


class Run(NamedTuple):
    """Some moments that all fall in one word's pause.

    Attributes:
        position: That word's place in the recall, from 0.
        word: Its index in the list.
        heats: Its embedding at each moment.
        frames: The timeline's knob and the caption, at each moment.
    """

    position: int
    word: int
    heats: Floats
    frames: list[Frame]


@follows()
def _places(scene: Scene) -> Frame:
    return {"nodes": node_columns(scene), "halos": halo_places(scene)}


def _stride(scene: Scene) -> int:
    """1 if every word on the timeline is named, 2 if every second word is, and so on."""
    return math.ceil(len(scene.recalled) / _MOST_NAMED)


def _names(scene: Scene) -> list[str]:
    return [clip(scene.translate(word)) for word in scene.recalled[:: _stride(scene)]]


def _name_heights(scene: Scene) -> np.ndarray:
    """How many pixels above the timeline each name stands. Rows go above and below the line in turn."""
    rows = name_rows.rows_of(_names(scene), least=2)
    return np.where(rows % 2, -1, 1) * (_FIRST_ROW + rows // 2 * name_rows.ROW_HEIGHT)


@follows("pauses")
def timeline(scene: Scene) -> Frame:
    starts = onsets(scene["pauses"])
    end = float(starts[-1])
    left, length = -_MARGIN * end, (1 + 2 * _MARGIN) * end
    names, heights, times = _names(scene), _name_heights(scene), starts[: -1 : _stride(scene)]
    said = scene.hierarchy.indices(scene.recalled)
    places = left + length * name_rows.spread(names, (times - left) / length, heights)
    return {
        _STEPS: {
            "time": starts[:-1],
            "label": [scene.translate(word) for word in scene.recalled],
            "pause": scene["pauses"],
            "subject": said,
        },
        "said names": {
            "time": times,
            "x": places,
            "y": heights,
            "edge": heights - 7 * np.sign(heights),
            "text": names,
            "subject": said[:: _stride(scene)],
        },
        "rail": {"end": [end]},
        "track": {"at": [0, end], "value": [0, end]},
        "fit": {"ends": [left, left + length]},
    }


def runs(scene: Scene, moments: Sequence[float], note: str = "") -> Iterator[Run]:
    t, pauses, scale = scene.t, scene["pauses"], scene.scale_names.index(scene["scale"])
    starts, origin = onsets(pauses), sequence_note(scene, whole=True)
    thinned = t("fig-replay.thinned", stride=_stride(scene)) if _stride(scene) > 1 else ""
    moments = np.minimum(moments, starts[-1]).tolist()  # an edit may have made the replay shorter
    for position, run in groupby(moments, lambda at: int(np.searchsorted(starts[:-1], at, "right")) - 1):
        word, pause, times = scene.recalled[position], pauses[position], np.array([*run])
        name = scene.translate(word)
        taus = scene.lift.times(np.minimum(times - starts[position], pause))[:, scale]
        kind = "fig-replay.unknown" if math.isnan(pause) else "fig-replay.caption"
        caption = t.sentences(origin, t(kind, pause=scene.pause_text(pause), word=name), note, thinned)
        frames: list[Frame] = [
            {
                "now": {"time": [at], "start": starts[[position]], "stretched": [tau], "label": [name]},
                "caption": caption,
            }
            for at, tau in zip(times.tolist(), taus, strict=True)
        ]
        yield Run(
            position, scene.hierarchy.index(word), scene.diffusion.heat([word] * len(taus), taus), frames
        )


@follows_in_batches(*KEYS, over="replay")
def _moments(scene: Scene, moments: Sequence[float]) -> Iterator[Frame]:
    for run in runs(scene, moments):
        places = glow_places(scene, run.word)
        for frame, glow in zip(run.frames, glows(scene, run.word, run.heats, 1.5), strict=True):
            yield frame | glow | places | {"flows": places["flows"] | glow["flows"]}


def _view(plots: FigurePlots) -> None:
    _view_graph(plots)
    view_timeline(plots)


def _view_graph(plots: FigurePlots) -> None:
    scene, palette = plots.scene, plots.palette
    graph, layout = graph_chart(plots, plain=True)
    first, second = np.triu_indices(len(scene.marks), 1)
    weights = scene.marks.pair_means(scene.dataset.diffusion(10.0).block_weights(), 0.0)[first, second]
    edges = edge_columns(layout, first, second) | {
        "alpha": 0.3 * np.sqrt(weights) * min(1, 300 / len(layout.x) ** 2)
    }
    draw_edges(graph, layout, edges, [], line_color=palette.muted, line_alpha="alpha")
    draw_glow(graph, layout, pick=False)
    draw_ring(graph, layout)
    draw_labels(graph, layout, size=12, pick=False)


def _timeline_span(scene: Scene) -> tuple[int, int]:
    """The bottom and the top of the timeline's plot, in pixels from the line."""
    heights = np.append(_name_heights(scene), -_FIRST_ROW)
    return int(heights.min()) - 12, int(heights.max()) + 12


def timeline_box(scene: Scene) -> PlotBox:
    bottom, top = _timeline_span(scene)
    return PlotBox(top - bottom, row=1, least_width=PHONE_WIDTH, has_rows=True)


def view_timeline(plots: FigurePlots) -> None:
    palette = plots.palette
    line = plots.chart((0, 1), _timeline_span(plots.scene), name="timeline")
    line.fit("x", timing="at once")
    line.plot.update(min_border=0)
    rail = {"y0": 0, "y1": 0, "line_width": 5 * plots.zoom}
    line.draw("rail", bk.Segment(x0=0, x1="end", line_color=palette.rule, **rail))
    leader = bk.Segment(x0="time", x1="x", y0=0, y1="edge", line_color=palette.muted, line_alpha=0.5)
    line.draw("said names", leader)
    line.text("said names", 11, palette.ink, on_top=True, background_fill_alpha=0.9)
    line.dots(_STEPS, ["label", "time", "pause"], 8, x="time", y=0, fill_color=palette.ink)
    line.draw("now", bk.Segment(x0="start", x1="time", line_color=palette.pause, **rail))
    line.dots("now", ["label", "time", "stretched"], x="time", y=0, fill_color=None)
    line.knob("now", x="time", y=0)
    line.draggable("scrubber", x=line.track("replay", "track", decimals=1))


REPLAY = FigureSpec(
    "replay",
    [_places, timeline, _moments],
    _view,
    lambda scene: [PlotBox(graph_height(scene) - 10), timeline_box(scene)],
    controls=("replay", "scale", "sequence", "record"),
    drawn_for=("sequence",),
    width="text",
    pages=("explainer", "data"),
    opening=True,
    # Each mix of pauses would need frames of its own for every moment.
    offline=OfflineRules(fixed=("latency", "pauses"), note="offline.replay"),
)
