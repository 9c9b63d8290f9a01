"""Figure 9: a recall as a timeline, and what one pause does to one word's embedding."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from bokeh import models as bk
from bokeh.core.properties import expr, field

from trajlift_core.defaults import CAP

from ..drawing.chart import Board, solid
from ..drawing.graph_layout import graph_height
from ..drawing.scene import Scene
from ..drawing.spec import FigureSpec, Frame, PlotBox, follows, follows_in_batches
from ..text import num

# The three columns of bars share one x axis: where each one's zero is, and how Δz is magnified and cut.
_BASE, _MODULATED, _RESIDUAL = 0.0, 1.2, 3.2
_MAGNIFY, _REACH = 2.0, 0.4


def position_labels(scene: Scene) -> list[str]:
    return [f"{k + 1} {scene.say(scene.recalled[k])}" for k in scene.window]


def sequence_note(scene: Scene, *, whole: bool = False) -> str:
    """Where the sequence comes from, and how much of it is drawn."""
    t, window, count = scene.t, scene.window, len(scene.recalled)
    kind = "example" if not scene["sequence"] else "cohort" if scene.dataset.own_recalls is None else "own"
    part = t("sequence.window", first=window[0] + 1, last=window[-1] + 1, count=count)
    return t.sentences(
        t(f"sequence.{kind}", number=scene["sequence"]), part * (len(window) < count and not whole)
    )


@follows()
def _places(scene: Scene) -> Frame:
    h = scene.hierarchy
    at = h.indices(scene.recalled[k] for k in scene.window)
    steps = {
        "y": np.arange(len(at)),
        "label": position_labels(scene),
        "colour": [scene.mark_colours[mark] for mark in scene.marks.of[at]],
        "pick": [f"position={k + 1}" for k in scene.window],
    }
    bars = {"y": np.arange(len(scene.slot_labels)), "label": scene.slot_labels, "colour": scene.slot_colours}
    return {
        "steps": steps,
        "bars": bars,
        "heads": {"x": [_BASE, _MODULATED, _RESIDUAL], "name": ["z", "z_mod", "Δz"]},
    }


@follows("pauses")
def _timeline(scene: Scene) -> Frame:
    pauses = np.array(scene["pauses"])[scene.window]
    texts = ["?" if math.isnan(pause) else scene.t("ui.seconds", value=f"{pause:.3g}") for pause in pauses]
    return {"steps": {"pause": pauses, "length": np.nan_to_num(pauses), "text": texts}}


@follows("position")
def _cursor(scene: Scene) -> Frame:
    return {"cursor": {"y": [scene["position"] - 1 - scene.window[0]]}}


@follows_in_batches("rho", "r", "p90", "position", "latency", "scale", over="latency")
def _embeddings(scene: Scene, pauses: Sequence[float]) -> Iterator[Frame]:
    t, s, word = scene.t, scene.scale_names.index(scene["scale"]), scene.hierarchy.index(scene.current)
    tau, times, words = scene.scale_times[s], scene.lift.times(pauses)[:, s], [scene.current] * len(pauses)
    heats = scene.marks.slots(scene.diffusion.heat([scene.current, *words], [tau, *times]), word)
    changes = scene.diffusion.change(words, tau, times)
    sizes, residuals = np.linalg.norm(changes, axis=1).tolist(), scene.marks.slots(changes, word)
    ends, cut = _RESIDUAL + _MAGNIFY * residuals.clip(-_REACH, _REACH), abs(residuals) > _REACH
    fixed = {"word": scene.say(scene.current), "scale": scene.scale_label(s), "tau": num(tau)}
    before, after = sequence_note(scene), scene.collapse_note("fig3.collapsed")
    for k, (pause, stretched) in enumerate(zip(pauses, map(num, times.tolist()), strict=True)):
        told = {"pause": scene.pause_text(pause), "stretched": stretched, "size": num(sizes[k])}
        caption = t("fig9.unknown" if math.isnan(pause) else "fig9.caption", **told, **fixed)
        yield {
            "bars": {
                "z": heats[0],
                "z_mod": heats[1 + k],
                "dz": residuals[k],
                "z_mod_end": _MODULATED + heats[1 + k],
                "dz_end": ends[k],
            },
            "cut": {"x": ends[k][cut[k]], "y": cut[k].nonzero()[0]},
            "heads": {"text": [f"τ = {fixed['tau']}", f"τ̃ = {stretched}", ""]},
            "caption": t.sentences(before, caption, after),
        }


def _view(board: Board) -> None:
    scene, t, palette = board.scene, board.t, board.palette
    labels = position_labels(scene)
    # The axis holds still, unless edits push the recall past its end.
    seconds = bk.DataRange1d(range_padding=0.2, start=-1)
    line = board.chart(seconds, (max(len(labels), 7) - 0.5, -0.5), name="timeline")
    line.names("left", labels, size=12)
    line.axis("below", t("fig9.x"))
    line.heading(
        t("fig9.invented" if scene.dataset.own_recalls is None or not scene["sequence"] else "fig9.own")
    )
    room = np.nansum(np.array(scene.dataset.sequence(scene["sequence"])[1])[scene.window]) + CAP
    line.dots({"x": [0, room]}, y=0, fill_color=None, line_color=None)
    line.draw(
        "cursor",
        bk.HStrip(y0=field("y", bk.Dodge(value=-0.5)), y1=field("y", bk.Dodge(value=0.5)), **_wash(board)),
    )
    start, end = (expr(bk.CumSum(field="length", include_zero=zero)) for zero in (True, False))
    rows = bk.HStrip(y0=field("y", bk.Dodge(value=-0.5)), y1=field("y", bk.Dodge(value=0.5)), **solid(None))
    line.draw("steps", rows, ["label", "pause"], pick=True)
    line.draw(
        "steps",
        bk.HBar(
            y="y", left=start, right=end, height=0.3, fill_color="colour", fill_alpha=0.5, line_color=None
        ),
    )
    line.dots("steps", size=11, x=start, y="y")
    line.text("steps", x=end, text_align="left", x_offset=9)

    count = len(scene.slot_labels)
    bars = board.chart((-0.05, _RESIDUAL + _MAGNIFY * _REACH + 0.1), (count - 0.5, -0.5))
    bars.plot.min_border_top = round(38 * board.zoom)
    bars.names("left", scene.slot_labels)
    ticks = {origin + at: f"{at:g}" for origin in (_BASE, _MODULATED) for at in (0, 0.5)}
    bars.axis(
        "below", t("column.heat"), ticks | {_RESIDUAL + _MAGNIFY * at: f"{at:g}" for at in (-0.3, 0, 0.3)}
    )
    origins = {"x": [_BASE, _MODULATED, _RESIDUAL]}
    bars.draw(origins, bk.Segment(x0="x", x1="x", y0=-0.5, y1=count, line_color=palette.rule))
    bars.text(
        "heads", 12, palette.ink, True, text="name", y=-0.5, y_offset=-27 * board.zoom, text_align="left"
    )
    bars.text("heads", y=-0.5, y_offset=-11 * board.zoom, text_align="left")
    for origin, column in ((_BASE, "z"), (_MODULATED, "z_mod_end"), (_RESIDUAL, "dz_end")):
        bar = bk.HBar(y="y", left=origin, right=column, height=0.7, **solid("colour"))
        bars.draw("bars", bar, ["label", "z", "z_mod", "dz"])
    bars.dots("cut", y="y", marker="diamond", size=11, fill_color=palette.ink)


def _wash(board: Board) -> dict[str, object]:
    return {"fill_color": board.palette.ink, "fill_alpha": 0.07, "line_color": None}


PAUSE = FigureSpec(
    9,
    [_places, _timeline, _cursor, _embeddings],
    _view,
    lambda scene: [PlotBox(graph_height(scene) - 20), PlotBox(graph_height(scene) - 20, 0, 1.3)],
    controls=("sequence", "position", "latency", "scale"),
    drawn_for=("sequence", "window"),
    ghosts=("bars",),
)
