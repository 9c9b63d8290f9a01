"""Figure 27, "next-word": how well a word's heat predicts the next word of a recall.

One plot shows the score at each ρ and τ. The other shows what the pauses add to it on held-out participants,
beside what shuffled pauses add.
"""

import numpy as np
from bokeh import models as bk

import trajlift_core as tl
from trajlift_core.analysis.bootstrap import Estimate
from trajlift_core.analysis.next_word import search_grid
from trajlift_core.messages import Message

from ..drawing.axes import LogSpan
from ..drawing.chart import mapped, solid
from ..drawing.figure_plots import FigurePlots
from ..drawing.scene import Scene, cached_by
from ..drawing.spec import FigureSpec, Frame, PlotBox, follows
from ..text import Count, num

_TAU_STRIDE = 2  # every other τ of the search is drawn
_CELL_TIP = ("rho", "tau", "next_word")
_GAIN_TIP = ("label", "gain", "low", "high")


@cached_by("r", "p90")
def _pause_test(scene: Scene) -> tl.PauseTest | Message:
    """The result, or why there is none."""
    dataset = scene.dataset
    try:
        return tl.pause_test(
            dataset.recalls,
            r=scene["r"],
            p90=scene["p90"],
            participant=dataset.participant,
            most_rho=dataset.rho_max,
        )
    except tl.InputError as error:
        return error.message


def _cell_edges(centres: np.ndarray) -> np.ndarray:
    """The edges of cells on a log axis, halfway between their centres. The two outer cells are halved."""
    logs = np.log(centres)
    return np.exp(np.concatenate([logs[:1], (logs[1:] + logs[:-1]) / 2, logs[-1:]]))


def _cells(test: tl.PauseTest) -> dict[str, np.ndarray]:
    """A rectangle for each ρ and τ. Its shade runs from 0 at chance to 1 at the best score."""
    taus, scores = test.taus[::_TAU_STRIDE], test.scores[:, ::_TAU_STRIDE]
    row, column = np.indices(scores.shape).reshape(2, -1)
    across = _cell_edges(taus)
    up = _cell_edges(test.rhos)
    shade = (scores.ravel() - test.chance) / max(test.best.score - test.chance, 1e-6)
    sides = {"left": across[column], "right": across[column + 1], "bottom": up[row], "top": up[row + 1]}
    return sides | {
        "rho": test.rhos[row],
        "tau": taus[column],
        "next_word": scores.ravel(),
        "shade": shade.clip(0, 1),
    }


def _interval(scene: Scene, gain: Estimate) -> str:
    value, low, high = (f"{x or 0:+.4f}".replace("-", "−") for x in (gain.value, gain.low, gain.high))
    return scene.t("fig27.interval", value=value, low=low, high=high)


def _caption(scene: Scene, test: tl.PauseTest) -> str:
    t = scene.t
    unit = "sequences" if test.by_sequence else "participants"
    best = {"rho": num(test.best.rho), "tau": num(test.best.tau), "steps": Count(test.steps)}
    scores = {
        name: f"{x:.3f}".replace("-", "−")
        for name, x in (("score", test.best.score), ("chance", test.chance))
    }
    gains = t(
        f"fig27.gains_{unit}",
        count=f"{test.participants:,}",
        real=_interval(scene, test.gain),
        shuffled=_interval(scene, test.shuffled_gain),
    )
    return t.sentences(
        t("origin.invented") if scene.dataset.has_invented_recalls else "",
        t("fig27.unstretched" if scene["r"] == 1 else f"fig27.{test.verdict}"),
        gains if test.verdict != "untested" else "",
        t("fig27.best", **best, **scores),
    )


@follows("r", "p90", slow=True)
def _result(scene: Scene) -> Frame:
    """The scores and the gains. "apply" is the query with which the figure's button sets the best ρ and τ."""
    t = scene.t
    test = _pause_test(scene)
    if isinstance(test, Message):
        return {"caption": t.message(test), "apply": "", "fit": {"ends": [-0.01, 0.01]}}
    gains = [gain for gain in (test.gain, test.shuffled_gain) if gain.low is not None]
    value = np.array([gain.value for gain in gains], float)
    low = np.array([gain.low for gain in gains], float)
    high = np.array([gain.high for gain in gains], float)
    least = min([0, *low])
    most = max([0.001, *high])
    rho = test.best.rho
    tau = min(float(f"{test.best.tau:.3g}"), scene.dataset.tau_max)
    settings = [f"rho={rho:g}", f"tau={tau:g}"]
    return {
        "cells": _cells(test),
        "best": {
            "rho": [rho],
            "tau": [test.best.tau],
            "next_word": [test.best.score],
            "label": [t("fig27.star")],
            "pick": ["\n".join(settings)],
        },
        "gains": {
            "x": np.arange(len(gains)),
            "gain": value,
            "low": low,
            "high": high,
            "label": [t("fig27.real"), t("fig27.shuffled")][: len(gains)],
            "colour": [scene.palette.category(3), scene.palette.muted][: len(gains)],
        },
        "fit": {"ends": [least - 0.12 * (most - least), most + 0.12 * (most - least)]},
        "caption": _caption(scene, test),
        "apply": "&".join(settings),
    }


@follows("rho", "tau")
def _current_setting(scene: Scene) -> Frame:
    """The dot at the reader's ρ and τ. It stays on the plot even if τ is beyond it."""
    _, taus = search_grid(scene.dataset.rho_max)
    x = np.clip([scene.tau], taus[0], taus[-1])
    return {"dot": {"x": x, "tau": [scene.tau], "rho": [scene["rho"]], "label": [scene.t("fig26.dot")]}}


def _view(plots: FigurePlots) -> None:
    _view_scores(plots)
    _view_gains(plots)


def _view_scores(plots: FigurePlots) -> None:
    t, palette = plots.t, plots.palette
    rhos, taus = ([float(ends[0]), float(ends[-1])] for ends in search_grid(plots.scene.dataset.rho_max))
    chart = plots.chart(tuple(taus), (rhos[0], rhos[1]), log="xy")
    chart.heading(t("fig27.plane"))
    LogSpan(round(np.log10(taus[0])), np.log10(taus[1])).draw(chart, "below", t("axis.tau"), zero=False)
    LogSpan(0, np.log10(rhos[1])).draw(chart, "left", t("axis.rho"), zero=False)
    colour = solid(mapped("shade", plots.mapper(palette.ramp, 0, 1)))
    chart.draw("cells", bk.Quad(left="left", right="right", bottom="bottom", top="top", **colour), _CELL_TIP)
    place = {"x": "tau", "y": "rho", "line_color": palette.paper}
    chart.dots("dot", ["label", "tau", "rho"], 12, y="rho", fill_color=palette.ink)
    chart.knob("dot", x="x", y="rho", fill_color=palette.ink, line_color=palette.paper, size=17 * plots.zoom)
    chart.draggable(x=chart.track("tau", taus), y=chart.track("rho", rhos))
    chart.dots(
        "best", ["label", *_CELL_TIP], 19, pick=True, marker="star", fill_color=palette.category(2), **place
    )


def _view_gains(plots: FigurePlots) -> None:
    t, palette = plots.t, plots.palette
    chart = plots.chart((-0.6, 1.6), (-0.01, 0.01), name="gains")
    chart.heading(t("fig27.held_out"))
    chart.axis("below", ticks={0: t("fig27.real"), 1: t("fig27.shuffled")})
    chart.axis("left", t("fig27.axis"), formatter=bk.BasicTickFormatter(use_scientific=False))
    chart.line({"x": [-0.6, 1.6], "value": [0, 0]}, palette.muted, width=1, line_dash="dashed")
    whisker = bk.Segment(x0="x", x1="x", y0="low", y1="high", line_color="colour", line_width=3 * plots.zoom)
    chart.draw("gains", whisker)
    chart.dots("gains", _GAIN_TIP, 11, y="gain")
    chart.fit("y")


NEXT_WORD = FigureSpec(
    "next-word",
    [_result, _current_setting],
    _view,
    [PlotBox(340, share=5), PlotBox(340, share=3)],
    controls=("r", "p90"),
    eager=False,
    template="figures/next-word.html",
    draws="recalls",
    pages=("data",),
)
