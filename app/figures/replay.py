"""Figure 24: a recall, replayed on the graph. At t seconds into a pause, the heat is that of a pause of t."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np
from bokeh import models as bk

from ..drawing.figure_plots import FigurePlots
from ..drawing.glow import draw_glow, glow_places, glows, halo_places
from ..drawing.graph_drawing import (
    draw_edges,
    draw_labels,
    draw_ring,
    edge_columns,
    graph_chart,
    node_columns,
)
from ..drawing.graph_layout import graph_height
from ..drawing.scene import Scene
from ..drawing.spec import FigureSpec, Frame, OfflineRules, PlotBox, follows, follows_in_batches
from ..state.pauses import onsets
from ..text import clip, num
from .pauses import sequence_note

_MOST_NAMED = 200
_STEPS = "data"  # the source of the words on the timeline. This is also its series' name in a CSV.
# Bokeh's axes cannot read a data source, except through these two callbacks.
_TICKS = 'return [...steps.get_column("time")].filter((_, row) => row % stride === first)'
_TICK_NAME = 'return steps.get_column("name")[steps.get_column("time").indexOf(tick)]'


@follows()
def _places(scene: Scene) -> Frame:
    return {"nodes": node_columns(scene), "halos": halo_places(scene)}


@follows("pauses")
def _timeline(scene: Scene) -> Frame:
    starts = onsets(scene["pauses"])
    end, count = float(starts[-1]), len(scene.recalled)
    return {
        _STEPS: {
            "time": starts[:-1],
            "y": np.where(np.arange(count) % 2, -0.9, 0.9),  # names go above and below the line in turn
            "label": [scene.translate(word) for word in scene.recalled],
            "name": [clip(scene.translate(word)) for word in scene.recalled],
            "pause": scene["pauses"],
        },
        "rail": {"end": [end]},
        "track": {"at": [0, end], "value": [0, end]},
        "fit": {"ends": [-0.025 * end, 1.025 * end]},
    }


@follows_in_batches("rho", "r", "p90", "phi", "scale", "pauses", "replay", over="replay")
def _moments(scene: Scene, moments: Sequence[float]) -> Iterator[Frame]:
    t, pauses, s = scene.t, scene["pauses"], scene.scale_names.index(scene["scale"])
    starts, origin = onsets(pauses), sequence_note(scene, whole=True)
    moments = np.minimum(moments, starts[-1]).tolist()  # an edit may have made the replay shorter
    for position, run in groupby(moments, lambda at: np.searchsorted(starts[:-1], at, "right") - 1):
        word, pause, times = scene.recalled[position], pauses[position], np.array([*run])
        waited, index = np.minimum(times - starts[position], pause), scene.hierarchy.index(word)
        *taus, last = scene.lift.times([*waited, pause])[:, s]
        told = {"word": scene.translate(word), "tau": num(scene.scale_times[s]), "stretched": num(last)}
        caption = t(
            "fig24.unknown" if math.isnan(pause) else "fig24.caption", pause=scene.pause_text(pause), **told
        )
        fixed = glow_places(scene, index)
        heats = scene.diffusion.heat([word] * len(taus), taus)
        for at, tau, glow in zip(times.tolist(), taus, glows(scene, index, heats, 1.5), strict=True):
            yield glow | {
                "flows": fixed["flows"] | glow["flows"],
                "chosen": fixed["chosen"] | {"text": [clip(scene.translate(word), 24)]},
                "now": {
                    "time": [at],
                    "start": starts[[position]],
                    "stretched": [tau],
                    "label": [told["word"]],
                },
                "caption": t.sentences(origin, caption),
            }


def _view(plots: FigurePlots) -> None:
    _view_graph(plots)
    _view_timeline(plots)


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
    if scene.marks.collapsed:
        graph.text("chosen", 20, palette.ink, True, on_top=True, x=0.5, y=0.5, padding=6)


def _view_timeline(plots: FigurePlots) -> None:
    palette, line = plots.palette, plots.chart((0, 1), (-1, 1), name="timeline")
    line.fit("x", timing="at once")
    # The names are ticks of two axes, so that Bokeh leaves out any that would overlap.
    stride = 1 + len(plots.scene.recalled) // _MOST_NAMED
    for first, side in enumerate(("above", "below")):
        arguments = {"steps": plots.source(_STEPS), "first": first * stride, "stride": 2 * stride}
        line.names(side, [], size=11).update(
            ticker=bk.CustomJSTicker(args=arguments, major_code=_TICKS),
            formatter=bk.CustomJSTickFormatter(args=arguments, code=_TICK_NAME),
            major_label_orientation="horizontal",
            major_label_standoff=0,
            major_label_policy=bk.NoOverlap(min_distance=2),
        )
    line.plot.update(min_border_left=round(18 * plots.zoom), min_border_top=0, min_border_bottom=0)
    rail = {"y0": 0, "y1": 0, "line_width": 5 * plots.zoom}
    line.draw("rail", bk.Segment(x0=0, x1="end", line_color=palette.rule, **rail))
    line.draw(_STEPS, bk.Segment(x0="time", x1="time", y0=0, y1="y", line_color=palette.muted))
    line.dots(_STEPS, ["label", "time", "pause"], 8, x="time", y=0, fill_color=palette.ink)
    line.draw("now", bk.Segment(x0="start", x1="time", line_color=palette.heat[3], **rail))
    line.dots("now", ["label", "time", "stretched"], x="time", y=0, fill_color=None)
    line.knob("now", x="time", y=0)
    line.draggable("scrubber", x=line.track("replay", "track", decimals=1))


REPLAY = FigureSpec(
    "replay",
    [_places, _timeline, _moments],
    _view,
    lambda scene: [PlotBox(graph_height(scene) - 10), PlotBox(66, 1)],
    controls=("replay", "scale", "sequence", "record"),
    drawn_for=("sequence",),
    width="text",
    pages=("explainer", "data"),
    opening=True,
    # Each mix of pauses would need frames of its own for every moment.
    offline=OfflineRules(fixed=("latency", "pauses"), note="offline.replay"),
)
