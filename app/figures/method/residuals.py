"""Figures 10 and 12, on the residual Δz, which is the change that a pause makes to a word's embedding.

Figure 10, "residual-size", shows ‖Δz‖ against the pause. Figure 12, "energy", shows each band's share of
‖Δz‖².
"""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from bokeh import models as bk

from trajlift_core.common.defaults import CAP
from trajlift_core.fusion import layer_norm

from ...drawing.figure_plots import FigurePlots
from ...drawing.scene import Scene
from ...drawing.spec import FigureSpec, Frame, OfflineRules, PlotBox, follows, follows_in_batches
from ...drawing.style import scale_dash, scale_legend
from ...text import num, percent

_AXIS_STEP = 1.25  # the y axis ends at a power of this, so that a small change leaves it alone
_LEAST_NUMBERED_SHARE = 0.11  # a narrower bar has no room for its number
# The pauses at which the curves are computed. They are closer where the curves bend most.
_PAUSES = np.concatenate([np.arange(0, 2, 0.125), np.arange(2, CAP + 0.1, 0.5)])


def residuals(scene: Scene, pauses: object) -> np.ndarray:
    """Δz of the current word for some pauses, shaped (pauses, scales, words)."""
    times = scene.lift.times(np.atleast_1d(np.asarray(pauses, dtype=float)))
    starts = np.tile(scene.scale_times, len(times))
    changes = scene.diffusion.change([scene.current] * times.size, starts, times.ravel())
    return changes.reshape(*times.shape, -1)


def _rates(scene: Scene) -> np.ndarray:
    """dz/dτ of the current word at each scale's time."""
    return scene.diffusion.rate([scene.current] * len(scene.scale_times), scene.scale_times)


def first_order_errors(scene: Scene) -> np.ndarray:
    """How far the first-order residual is from the exact one at τ̃ = rτ, relative to its length."""
    exact = residuals(scene, scene["p90"])[0]
    estimate = (scene["r"] - 1) * scene.scale_times[:, None] * _rates(scene)
    return _ratio(np.linalg.norm(estimate - exact, axis=-1), np.linalg.norm(exact, axis=-1))


def pause_ratios(scene: Scene) -> tuple[np.ndarray, np.ndarray]:
    """‖Δz‖ after 10 s over ‖Δz‖ after 1 s, for each scale, before and after LayerNorm."""
    changes = residuals(scene, [10, 1])
    return _ratio(*np.linalg.norm(changes, axis=-1)), _ratio(*np.linalg.norm(layer_norm(changes), axis=-1))


def _ratio(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    """The quotient, with NaN where ``bottom`` is 0."""
    return top / np.where(bottom > 0, bottom, np.nan)


@follows()
def _size_places(scene: Scene) -> Frame:
    names = enumerate(scene.scale_labels)
    return {f"size:{s}": {"pause": _PAUSES, "label": [name] * len(_PAUSES)} for s, name in names}


@follows("rho", "r", "p90", "phi", "position")
def _sizes(scene: Scene) -> Frame:
    """Each scale's curve of ‖Δz‖, the line at δ90, and the note on the error of the first-order estimate."""
    t = scene.t
    sizes = np.linalg.norm(residuals(scene, _PAUSES), axis=-1)
    errors = [
        f"{name} {percent(error)}"
        for name, error in zip(scene.scale_labels, first_order_errors(scene), strict=True)
        if not math.isnan(error)
    ]
    if scene["r"] > 1 and errors:
        bend = t("fig-residual-size.bend", r=num(scene["r"]), errors=t.listing(errors))
    else:
        bend = t("fig-residual-size.bend_none")
    return {f"size:{s}": {"norm": curve} for s, curve in enumerate(sizes.T)} | {
        "p90": {"x": [min(scene["p90"], CAP)], "text": ["δ₉₀"]},
        "bend": bend,
    }


@follows("rho", "r", "p90", "phi", "position", "first_order")
def _estimates(scene: Scene) -> Frame:
    """The first-order estimates, which are empty unless asked for, and a y axis that fits all the curves."""
    pauses = _PAUSES if scene["first_order"] else _PAUSES[:0]
    sizes = (scene.lift.times(pauses) - scene.scale_times) * np.linalg.norm(_rates(scene), axis=-1)
    labels = [scene.t("fig-residual-size.estimate", scale=name) for name in scene.scale_labels]
    tallest = max(np.linalg.norm(residuals(scene, _PAUSES[::8]), axis=-1).max(), sizes.max(initial=0.05))
    top = _AXIS_STEP ** math.ceil(math.log(1.2 * tallest, _AXIS_STEP))
    return {"fit": {"ends": [-0.02 * top, top]}} | {
        f"estimate:{s}": {"pause": pauses, "norm": sizes[:, s], "label": [label] * len(pauses)}
        for s, label in enumerate(labels)
    }


@follows_in_batches("rho", "r", "p90", "phi", "position", "latency", over="latency")
def _current_size(scene: Scene, pauses: Sequence[float]) -> Iterator[Frame]:
    """The line at the chosen pause, and a dot where it crosses each curve."""
    t = scene.t
    word = scene.translate(scene.current)
    labels = scene.scale_labels
    fixed = {"label": labels, "subject": scene.scale_subjects}
    for pause, sizes in zip(pauses, np.linalg.norm(residuals(scene, pauses), axis=-1).tolist(), strict=True):
        x = CAP if pause > CAP else pause
        listed = t.listing(f"{name} {size:.3f}" for name, size in zip(labels, sizes, strict=True))
        yield {
            "now": {"x": [0 if math.isnan(x) else x]},
            "points": {"x": [x] * len(sizes), "pause": [pause] * len(sizes), "norm": sizes, **fixed},
            "caption": t(
                "fig-residual-size.caption" if scene["r"] > 1 else "fig-residual-size.none",
                word=word,
                pause=scene.pause_text(pause),
                sizes=listed,
            ),
        }


def _view_sizes(plots: FigurePlots) -> None:
    scene, t = plots.scene, plots.t
    tip = ["label", "pause", "norm"]
    chart = plots.chart((-0.7, CAP + 0.7), (0, 0.3))
    chart.axis("below", t("axis.pause"))
    chart.axis("left", "‖Δz‖")
    chart.fit("y", timing="grow at once")
    # The label and the knob are placed by their share of the plot's height, whatever the y axis does.
    chart.plot.extra_y_ranges = {"height": bk.Range1d(0, 1)}
    chart.draw("p90", bk.VSpan(x="x", line_color=plots.palette.muted, line_dash="dotted"))
    chart.text("p90", 12, y=0.07, text_align="left", x_offset=4)
    chart.plot.renderers[-1].y_range_name = "height"
    chart.draw("now", bk.VSpan(x="x", line_color=plots.palette.ink, line_width=1.5))
    colour = plots.palette.pause
    for s, subject in enumerate(scene.scale_subjects):
        curve: dict[str, Any] = {"x": "pause", "y": "norm", "line_dash": scale_dash(s), "subject": subject}
        chart.line(f"estimate:{s}", plots.palette.muted, tip, 1.5, **curve)
        chart.line(f"size:{s}", colour, tip, **curve)
    chart.dots("points", tip, 9, y="norm", fill_color=colour)
    chart.knob("now", x="x", y=0.96)
    chart.plot.renderers[-1].y_range_name = "height"
    chart.draggable("line", x=chart.track("latency", [0, CAP], decimals=1))
    chart.key(scale_legend(scene.scale_labels, colour), "bottom_right")


def energy_shares(scene: Scene, pauses: Sequence[float]) -> np.ndarray:
    """The share of ‖Δz‖² in each level, shaped (pauses, scales, levels). A residual of zero has zeros."""
    energy = scene.diffusion.band_energy(residuals(scene, pauses))[..., :-1]
    return np.nan_to_num(_ratio(energy, energy.sum(axis=-1, keepdims=True)))


@follows_in_batches("rho", "r", "p90", "phi", "position", "latency", over="latency")
def _shares(scene: Scene, pauses: Sequence[float]) -> Iterator[Frame]:
    """A stacked bar for each scale, with a segment for each level."""
    t, scales = scene.t, scene.scale_labels
    word = scene.translate(scene.current)
    levels = [band.level for band in scene.diffusion.bands]
    names = [scene.level_label(level) for level in levels]
    all_shares = energy_shares(scene, pauses)[..., levels]
    widths = all_shares.reshape(len(pauses), -1)
    rights = all_shares.cumsum(axis=-1).reshape(len(pauses), -1)
    lefts = rights - widths
    middles = rights - widths / 2
    notes = t("fig-energy.flat") if scene["rho"] == 1 else scene.gap_note()
    fixed: dict[str, Any] = {
        "y": np.repeat(np.arange(len(scales)), len(levels)),
        "label": [f"{scale}: {name}" for scale in scales for name in names],
        "colour": [scene.palette.level(level) for level in levels] * len(scales),
        "subject": [*map(scene.subjects.level, levels)] * len(scales),
        "partner": np.repeat(scene.scale_subjects, len(levels)),
    }
    for k, (pause, shares) in enumerate(zip(pauses, all_shares.tolist(), strict=True)):
        largest = [
            t("fig-energy.largest", scale=scale, share=percent(max(row)), level=names[row.index(max(row))])
            for scale, row in zip(scales, shares, strict=True)
            if any(row)
        ]
        caption = t(
            "fig-energy.caption", word=word, pause=scene.pause_text(pause), largest=t.listing(largest)
        )
        texts = [percent(share) if share > _LEAST_NUMBERED_SHARE else "" for row in shares for share in row]
        moving = {"left": lefts[k], "right": rights[k], "x": middles[k], "share": widths[k], "text": texts}
        top = all_shares[k].argmax(axis=-1) + len(levels) * np.arange(len(scales))
        yield {
            "shares": fixed | moving,
            "largest": {"y": fixed["y"][top], "left": lefts[k][top], "right": rights[k][top]},
            "empty": {"text": [] if largest else [t("fig-energy.empty")]},
            "caption": t.sentences(caption if largest else t("fig-energy.zero"), notes),
        }


def _view_shares(plots: FigurePlots) -> None:
    scene = plots.scene
    count = len(scene.scale_times)
    chart = plots.chart((0, 1), (count - 0.5, -1.2))
    chart.names("left", scene.scale_labels, size=12, subjects=scene.scale_subjects)
    chart.axis("below", plots.t("fig-energy.x"), {k / 4: f"{25 * k}%" for k in range(5)})
    bar = bk.HBar(
        y="y", left="left", right="right", height=0.7, fill_color="colour", line_color=plots.palette.paper
    )
    chart.draw("shares", bar, ["label", "share"])
    outline = {"fill_color": None, "line_color": plots.palette.ink, "line_width": 2}
    chart.draw("largest", bar.clone(height=0.82, **outline))
    chart.text("shares", 12, plots.palette.paper, bold=True)
    chart.text("empty", 13, x=0.5, y=(count - 1) / 2)
    levels = [band.level for band in scene.diffusion.bands]
    legend = {
        "x": [k / len(levels) for k in range(len(levels))],
        "text": [f"■ {scene.level_label(level)}" for level in levels],
        "colour": [plots.palette.level(level) for level in levels],
        "subject": [*map(scene.subjects.level, levels)],
    }
    chart.text(legend, 12, "colour", y=-0.85, text_align="left")


RESIDUAL_SIZE = FigureSpec(
    "residual-size",
    [_size_places, _sizes, _estimates, _current_size],
    _view_sizes,
    [PlotBox(330)],
    controls=("latency", "first_order"),
    offline=OfflineRules(also=("r",)),
    ghosts=("size", "points", "fit"),
    width="half",
)
ENERGY = FigureSpec(
    "energy",
    [_shares],
    _view_shares,
    lambda scene: [PlotBox(90 + 42 * len(scene.scale_times))],
    controls=("latency",),
    width="text",
)
