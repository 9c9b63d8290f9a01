"""Figure 24: a recall, replayed on the graph. At t seconds into a pause, the heat is that of a pause of t."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np
from bokeh import models as bk

from ..drawing.chart import Board
from ..drawing.glow import draw_glow, glow_places, glows, halo_places
from ..drawing.graph_layout import (
    draw_edges,
    draw_labels,
    draw_ring,
    edge_columns,
    graph_chart,
    graph_height,
    node_columns,
)
from ..drawing.scene import Scene
from ..drawing.spec import FigureSpec, Frame, PlotBox, follows, follows_in_batches
from ..state.replay import onsets
from ..text import clip, num
from .pauses import sequence_note

_MOST_NAMED = 200


def _pauses(scene: Scene) -> tuple[float, ...]:
    """As they were recalled, whatever has been tried in figure 9."""
    return scene.dataset.sequence(scene["sequence"])[1]


@follows()
def _places(scene: Scene) -> Frame:
    return {"nodes": node_columns(scene), "halos": halo_places(scene)}


@follows_in_batches("rho", "r", "p90", "scale", "replay", over="replay")
def _moments(scene: Scene, moments: Sequence[float]) -> Iterator[Frame]:
    t, pauses, s = scene.t, _pauses(scene), scene.scale_names.index(scene["scale"])
    starts, origin = onsets(pauses), sequence_note(scene, whole=True)
    for position, run in groupby(moments, lambda at: np.searchsorted(starts[:-1], at, "right") - 1):
        word, pause, times = scene.recalled[position], pauses[position], np.array([*run])
        waited, index = np.minimum(times - starts[position], pause), scene.hierarchy.index(word)
        *taus, last = scene.lift.times([*waited, pause])[:, s]
        told = {"word": scene.say(word), "tau": num(scene.scale_times[s]), "stretched": num(last)}
        caption = t(
            "fig24.unknown" if math.isnan(pause) else "fig24.caption", pause=scene.pause_text(pause), **told
        )
        fixed = glow_places(scene, index)
        heats = scene.diffusion.heat([word] * len(taus), taus)
        for at, tau, glow in zip(times.tolist(), taus, glows(scene, index, heats, 1.5), strict=True):
            yield glow | {
                "flows": fixed["flows"] | glow["flows"],
                "chosen": fixed["chosen"] | {"text": [clip(scene.say(word), 24)]},
                "now": {
                    "time": [at],
                    "start": starts[[position]],
                    "stretched": [tau],
                    "label": [told["word"]],
                },
                "caption": t.sentences(origin, caption),
            }


def _view(board: Board) -> None:
    scene, palette = board.scene, board.palette
    graph, layout = graph_chart(board, plain=True)
    first, second = np.triu_indices(len(scene.marks), 1)
    weights = scene.marks.pair_means(scene.dataset.diffusion(10.0).category_weights(), 0.0)[first, second]
    edges = edge_columns(layout, first, second) | {
        "alpha": 0.3 * np.sqrt(weights) * min(1, 300 / len(layout.x) ** 2)
    }
    draw_edges(graph, layout, edges, [], line_color=palette.muted, line_alpha="alpha")
    draw_glow(graph, layout, pick=False)
    draw_ring(graph, layout)
    draw_labels(graph, layout, size=12, pick=False)
    if scene.marks.collapsed:
        graph.text("chosen", 20, palette.ink, True, on_top=True, x=0.5, y=0.5, padding=6)

    starts, words = onsets(_pauses(scene)), [*map(scene.say, scene.recalled)]
    end = float(starts[-1])
    line = board.chart((-0.025 * end, 1.025 * end), (-1, 1), name="timeline")
    named = np.arange(len(words))[:: 1 + len(words) // _MOST_NAMED]
    for side, own in (("above", named[::2]), ("below", named[1::2])):
        axis = line.names(side, [words[k] for k in own], starts[own].tolist(), 11)
        axis.update(
            major_label_orientation="horizontal",
            major_label_standoff=0,
            major_label_policy=bk.NoOverlap(min_distance=2),
        )
    line.plot.update(min_border_left=round(18 * board.zoom), min_border_top=0, min_border_bottom=0)
    rail = {"y0": 0, "y1": 0, "line_width": 5 * board.zoom}
    line.draw({"x": [end]}, bk.Segment(x0=0, x1="x", line_color=palette.rule, **rail))
    steps = {
        "time": starts[:-1],
        "y": 0.9 - 1.8 * (np.arange(len(words)) % 2),
        "label": words,
        "pause": _pauses(scene),
    }
    line.draw(steps, bk.Segment(x0="time", x1="time", y0=0, y1="y", line_color=palette.muted))
    line.dots(steps, ["label", "time", "pause"], 8, x="time", y=0, fill_color=palette.ink)
    line.draw("now", bk.Segment(x0="start", x1="time", line_color=palette.heat[3], **rail))
    line.dots("now", ["label", "time", "stretched"], x="time", y=0, fill_color=None)
    line.knob("now", x="time", y=0)
    line.draggable("scrubber", x=line.track("replay", [0, end], decimals=1))


REPLAY = FigureSpec(
    24,
    [_places, _moments],
    _view,
    lambda scene: [PlotBox(graph_height(scene) - 10), PlotBox(66, 1)],
    controls=("replay", "scale", "sequence"),
    drawn_for=("sequence",),
    width="text",
    pages=("explainer", "data"),
)
