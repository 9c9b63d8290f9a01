"""Figure 30, "stretch": the factor τ̃/τ by which a pause lengthens the diffusion time.

The *signal* is the number that stretches the time. It is each word's pause or, with the key ``by_position``,
the word's position in the recall.
"""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from bokeh import models as bk
from numpy.typing import ArrayLike

import trajlift_core as tl
from trajlift_core.common.arrays import Floats
from trajlift_core.common.defaults import CAP
from trajlift_core.lift import PAUSE_CURVES

from ...drawing.figure_plots import FigurePlots
from ...drawing.scene import Scene
from ...drawing.spec import FigureSpec, Frame, OfflineRules, PlotBox, follows, follows_in_batches
from ...text import clip, num
from .pauses import position_columns, sequence_note

_LONGEST_PAUSE_DRAWN = 1.25 * CAP
_CURVE_SHARES = np.linspace(0, 1, 61) ** 2  # of the axis. They crowd near 0, where the curves bend most.
_KEYS = ("r", "p90", "phi", "by_position")


def _axis_end(scene: Scene) -> float:
    return len(scene.recalled) + 0.5 if scene["by_position"] else _LONGEST_PAUSE_DRAWN


def _long_signal(scene: Scene) -> float:
    """The signal's 90th percentile, which stretches the time by r."""
    if scene["by_position"]:
        return float(np.percentile(np.arange(1, len(scene.recalled) + 1), 90))
    return scene["p90"]


def _stretches(scene: Scene, signals: ArrayLike, phi: str = "") -> Floats:
    """τ̃/τ for some values of the signal. It is the same on any graph, and at every scale."""
    lift = tl.TrajLift(
        scene.dataset.diffusion(scene.dataset.rho_max),
        r=scene["r"],
        p90=_long_signal(scene),
        cap=None if scene["by_position"] else scene.dataset.cap,
        phi=phi or scene["phi"],
        scale_times=[1],
    )
    return lift.times(signals)[..., 0]


@follows(*_KEYS)
def _curves(scene: Scene) -> Frame:
    """The chosen curve, the others for comparison, and the lines that mark δ90, r and the cap."""
    t, end, r = scene.t, _axis_end(scene), scene["r"]
    by_position = scene["by_position"]
    bend = min(scene.dataset.cap or end, end)  # the curve is flat beyond the cap
    signals = _CURVE_SHARES * end if by_position else np.append(_CURVE_SHARES * bend, end)
    chosen = _stretches(scene, signals)
    others = [
        np.append(_stretches(scene, signals, phi), np.nan) for phi in PAUSE_CURVES if phi != scene["phi"]
    ]
    top = 1.15 * max(chosen.max(), 2)
    long = _long_signal(scene) if by_position else min(_long_signal(scene), bend)

    guides = [(0, r, long, r), (long, 0, long, r)]
    notes: list[tuple[float, float, str, str]] = [(0, r, f"r = {num(r)}", "bottom_left")]
    long_name = t("fig-stretch.long_position" if by_position else "fig-stretch.long_pause")
    notes.append((long, 0.1 * top, long_name, "bottom_right" if long > 0.42 * end else "bottom_left"))
    notes.append((end, 0, t("fig-stretch.x_position" if by_position else "axis.pause"), "bottom_right"))
    if not by_position and bend < end:
        guides.append((bend, 0, bend, top))
        notes.append((bend, top, t("fig-stretch.cap"), "top_right"))
    return {
        "curve": {"signal": signals, "stretch": chosen},
        "others": {
            "signal": np.tile(np.append(signals, np.nan), len(others)),
            "stretch": np.concatenate(others),
        },
        "guides": _columns(("x0", "y0", "x1", "y1"), guides),
        "notes": _columns(("x", "y", "text", "anchor"), notes),
        "fit": {"ends": [0, top]},
        "fit_signal": {"ends": [-0.015 * end, end]},
    }


def _columns(names: Sequence[str], rows: Sequence[tuple[Any, ...]]) -> dict[str, list[Any]]:
    return {name: list(column) for name, column in zip(names, zip(*rows, strict=True), strict=True)}


@follows()
def _word_names(scene: Scene) -> Frame:
    return {"words": position_columns(scene)}


@follows(*_KEYS, "pauses")
def _words(scene: Scene) -> Frame:
    """A dot for each word of the recall whose signal is known."""
    signals = (
        np.array(scene.window) + 1.0 if scene["by_position"] else np.array(scene["pauses"])[scene.window]
    )
    return {
        "words": {
            "x": signals.clip(max=_axis_end(scene)),
            "signal": signals,
            "stretch": _stretches(scene, signals),
        }
    }


@follows_in_batches(*_KEYS, "position", "latency", over="latency")
def _chosen_word(scene: Scene, pauses: Sequence[float]) -> Iterator[Frame]:
    """The chosen word's name, a knob with which to drag its pause, and the caption."""
    t, by_position, word = scene.t, scene["by_position"], scene.translate(scene.current)
    signals = [scene["position"]] * len(pauses) if by_position else pauses
    for signal, stretch in zip(signals, _stretches(scene, signals).tolist(), strict=True):
        fields = {"word": word, "stretch": num(stretch), "r": num(scene["r"]), "p90": num(scene["p90"])}
        if by_position:
            caption = t("fig-stretch.by_position", position=signal, **fields)
        elif math.isnan(signal):
            caption = t("fig-stretch.unknown", **fields)
        else:
            caption = t("fig-stretch.caption", pause=scene.pause_text(signal), **fields)
        x = 0 if math.isnan(signal) else min(signal, _axis_end(scene))
        is_on_the_left = x < 0.6 * _axis_end(scene)
        yield {
            "chosen": {
                "x": [x],
                "y": [stretch],
                "text": [f"{clip(word)}: × {num(stretch)}"],
                "anchor": ["top_left" if is_on_the_left else "top_right"],
            },
            "knob": {"x": [] if by_position else [x], "y": [] if by_position else [stretch]},
            "caption": t.sentences(sequence_note(scene), caption),
        }


def _view(plots: FigurePlots) -> None:
    palette = plots.palette
    chart = plots.chart((0, _LONGEST_PAUSE_DRAWN), (0, 4))
    chart.axis("below", ticker=bk.AdaptiveTicker(min_interval=1, num_minor_ticks=0))
    chart.axis("left", plots.t("fig-stretch.y"))
    chart.fit("x", "fit_signal", timing="at once")
    chart.fit("y", timing="grow at once")
    ends = {name: name for name in ("x0", "y0", "x1", "y1")}
    chart.draw("guides", bk.Segment(**ends, line_color=palette.muted, line_dash=[4, 3]))
    chart.text("notes", 12, anchor={"field": "anchor"}, padding=4)
    key = [
        ("fig-stretch.key_chosen", palette.pause),
        ("fig-stretch.key_others", palette.muted),
        ("fig-stretch.key_words", palette.ink),
    ]
    chart.key([(plots.t(text), colour) for text, colour in key], on_page=False)
    chart.line("others", palette.rule, width=1.5, x="signal", y="stretch")
    chart.line("curve", palette.pause, ["signal", "stretch"], 3, x="signal", y="stretch")
    chart.dots("words", ["label", "signal", "stretch"], 9, pick=True, y="stretch", fill_color=palette.ink)
    chart.text("chosen", 12, palette.ink, bold=True, on_top=True, anchor={"field": "anchor"}, padding=8)
    chart.knob("knob", x="x", y="y")
    chart.draggable(x=chart.track("latency", [0, CAP], decimals=1))


STRETCH = FigureSpec(
    "stretch",
    [_curves, _word_names, _words, _chosen_word],
    _view,
    [PlotBox(300)],
    controls=("position", "phi", "r", "p90", "by_position"),
    drawn_for=("sequence", "window"),
    ghosts=("curve", "fit"),
    width="text",
    offline=OfflineRules(also=("r", "phi")),
)
