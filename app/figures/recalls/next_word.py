"""Figure 27, "next-word": how well a word's heat predicts the next word of a recall.

The first plot shows the score at each ρ and τ. The others are about held-out participants. They show what
the pauses add to each model, how far heat is ahead of a rival that uses no heat, and how far both are ahead
of the words' frequencies alone.
"""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
from bokeh import models as bk

import trajlift_core as tl
from trajlift_core.analysis.bootstrap import Estimate
from trajlift_core.analysis.grid_search import search_grid
from trajlift_core.common.defaults import PHI, R
from trajlift_core.common.messages import Message
from trajlift_core.suggestion import reach

from ...drawing.axes import LogSpan
from ...drawing.chart import Chart, mapped, solid
from ...drawing.figure_plots import FigurePlots
from ...drawing.scene import Scene
from ...drawing.spec import FigureSpec, Frame, PlotBox, follows
from ...drawing.style import gradient
from ...state.slow_work import Advance
from ...text import Count, num

_TAU_STRIDE = 2  # every other τ of the search is drawn
_CELL_TIP = ("rho", "tau", "next_word")
_GAIN_TIP = ("label", "gain", "low", "high")
# The key stands above the plane. These heights are in units of the plane's own height.
_MARKS_HEIGHT, _BAR_BOTTOM, _BAR_TOP, _BAR_TEXT_HEIGHT, _KEY_TOP = 1.08, 1.16, 1.21, 1.26, 1.31
_BAR_STEPS = 48


def _most_rho(scene: Scene) -> float:
    """The end of the search, as in Python and the commands. A settings file may take the slider further."""
    return reach(scene.dataset.suggestion.rho)


def _pause_test(scene: Scene) -> tl.PauseTest | Message:
    """The result, or why there is none."""
    dataset = scene.dataset
    settings = {key: scene[key] for key in ("r", "p90", "phi", "search")}
    of_data: dict[str, Any] = {
        "graph": dataset.graph_or_tree,
        "cap": dataset.cap,
        "participant": dataset.participant,
    }
    test = partial(tl.pause_test, dataset.recalls, most_rho=_most_rho(scene), **settings, **of_data)

    def work(advance: Advance) -> tl.PauseTest | Message:
        try:
            return test(progress=lambda done, total: advance(done / total))
        except tl.InputError as error:
            return error.message

    return dataset.slowly(tl.pause_test, tuple(settings.values()), work)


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


def _on_log_axis(values: np.ndarray, shares: Any) -> np.ndarray:
    """The places on a log axis that lie these shares of the way from the first value to the last."""
    return values[0] * (values[-1] / values[0]) ** np.asarray(shares, float)


def _score(value: float) -> str:
    return f"{value:.3f}".replace("-", "−")


def _interval(scene: Scene, gain: Estimate) -> str:
    value, low, high = (f"{x or 0:+.4f}".replace("-", "−") for x in (gain.value, gain.low, gain.high))
    return scene.t("fig-next-word.interval", value=value, low=low, high=high)


def _verdict(scene: Scene, test: tl.PauseTest) -> str:
    """The sentence that says whether pauses help heat."""
    if scene["r"] == 1 and not scene["search"]:
        return scene.t("fig-next-word.unstretched")
    if test.verdict == "none" and (test.gain.low or 0) > 0:
        return scene.t("fig-next-word.confounded")
    return scene.t(f"fig-next-word.{test.verdict}")


def _winner(scene: Scene, test: tl.PauseTest) -> str:
    """The sentence that says whether heat or the rival predicts better."""
    return "" if test.held_out is None else scene.t(f"fig-next-word.winner_{test.winner}")


def _held_out_sentences(scene: Scene, test: tl.PauseTest) -> str:
    """Which model wins, and the numbers behind both verdicts."""
    if test.held_out is None or test.rival_held_out is None or test.frequency_held_out is None:
        return ""
    t = scene.t
    unit = "sequences" if test.by_sequence else "participants"
    return t.sentences(
        _winner(scene, test),
        t(
            f"fig-next-word.scores_{unit}",
            count=f"{test.participants:,}",
            heat=_score(test.held_out + (test.gain.value or 0)),
            rival=_score(test.rival_held_out + (test.rival_gain.value or 0)),
            lead=_interval(scene, test.over_rival),
        ),
        t(
            "fig-next-word.baseline",
            score=_score(test.frequency_held_out),
            lead=_interval(scene, test.over_frequency),
        ),
        t(
            "fig-next-word.gains",
            real=_interval(scene, test.gain),
            shuffled=_interval(scene, test.shuffled_gain),
        ),
        t("fig-next-word.intervals"),
    )


def _caption(scene: Scene, test: tl.PauseTest) -> str:
    t = scene.t
    return t.sentences(
        t("origin.invented") if scene.dataset.has_invented_recalls else "",
        _verdict(scene, test),
        _held_out_sentences(scene, test),
        t("fig-next-word.searched", r=num(test.r), phi=t(f"phi.{test.phi}")) if scene["search"] else "",
        t("fig-next-word.best", rho=num(test.best.rho), tau=num(test.best.tau), steps=Count(test.steps)),
        t("fig-next-word.recommended", rho=num(scene.dataset.suggestion.rho)),
    )


def _intervals(scene: Scene, estimates: Mapping[str, tuple[Estimate, str]], start: int = 0) -> dict[str, Any]:
    """The columns for dots with whiskers, from the place ``start`` on.

    ``estimates`` has an estimate and a colour for each label's text key. Those with no interval are left out.
    """
    known = {key: pair for key, pair in estimates.items() if pair[0].low is not None}
    return {
        "x": start + np.arange(len(known)),
        "gain": np.array([estimate.value for estimate, _ in known.values()], float),
        "low": np.array([estimate.low for estimate, _ in known.values()], float),
        "high": np.array([estimate.high for estimate, _ in known.values()], float),
        "label": [scene.t(key) for key in known],
        "colour": [colour for _, colour in known.values()],
    }


def _held_out_frame(scene: Scene, test: tl.PauseTest) -> Frame:
    """The three plots of intervals, with the ends of their axes."""
    palette = scene.palette
    heat_colour, rival_colour = palette.heat[3], palette.category(1)
    gains = _intervals(
        scene,
        {
            "fig-next-word.real": (test.gain, heat_colour),
            "fig-next-word.shuffled": (test.shuffled_gain, palette.muted),
        },
    )
    rival = _intervals(scene, {"fig-next-word.rival": (test.rival_gain, rival_colour)}, start=2)
    leads = _intervals(
        scene,
        {
            "fig-next-word.lead_with": (test.over_rival, palette.ink),
            "fig-next-word.lead_without": (test.over_rival_without, palette.muted),
        },
    )
    baseline = _intervals(
        scene,
        {
            "fig-next-word.heat_over_frequency": (test.over_frequency, heat_colour),
            "fig-next-word.rival_over_frequency": (test.rival_over_frequency, rival_colour),
        },
    )
    lowest, highest = min([0, *baseline["low"]]), max([0.01, *baseline["high"]])
    least = min([0, *gains["low"], *rival["low"]])
    most = max([0.001, *gains["high"], *rival["high"]])
    widest = max([0.001, *abs(leads["low"]), *abs(leads["high"])])
    return {
        "gains": gains,
        "rival": rival,
        "leads": leads,
        "baseline": baseline,
        "fit baseline": {"ends": [lowest - 0.15 * (highest - lowest), highest + 0.12 * (highest - lowest)]},
        "fit": {"ends": [least - 0.12 * (most - least), most + 0.12 * (most - least)]},
        "fit leads": {"ends": [-1.3 * widest, 1.3 * widest]},
    }


@follows("r", "p90", "phi", "search", slow=True)
def _result(scene: Scene) -> Frame:
    """The scores and the gains. "apply" is the query with which the figure's button goes to the star."""
    t = scene.t
    # A search ignores the reader's r and φ, so one result serves for all of them.
    test = _pause_test(scene.replace(r=R, phi=PHI) if scene["search"] else scene)
    if isinstance(test, Message):
        no_data = {"ends": [-0.01, 0.01]}
        return {
            "caption": t.message(test),
            "finding": t.message(test),
            "apply": "",
            "fit": no_data,
            "fit leads": no_data,
            "fit baseline": no_data,
        }
    rho = test.best.rho
    tau = min(float(f"{test.best.tau:.3g}"), scene.dataset.tau_max)
    settings = [f"rho={rho:g}", f"tau={tau:g}"]
    if scene["search"]:
        settings += [f"r={test.r:g}", f"phi={test.phi}"]
    return _held_out_frame(scene, test) | {
        "cells": _cells(test),
        "best": {
            "rho": [rho],
            "tau": [test.best.tau],
            "next_word": [test.best.score],
            "label": [t("fig-next-word.star")],
            "pick": ["\n".join(settings)],
        },
        "bar ends": {
            "chance": [t("fig-next-word.bar_chance", score=_score(test.chance))],
            "best": [_score(test.best.score)],
        },
        "caption": _caption(scene, test),
        "finding": t.sentences(_verdict(scene, test), _winner(scene, test), t("fig-next-word.intervals")),
        "apply": "&".join(settings),
    }


@follows("rho", "tau")
def _current_setting(scene: Scene) -> Frame:
    """The dot at the reader's ρ and τ. It stays on the plot even if they are beyond it."""
    rhos, taus = search_grid(_most_rho(scene))
    x, y = np.clip([scene.tau], taus[0], taus[-1]), [min(scene["rho"], rhos[-1])]
    return {
        "dot": {
            "x": x,
            "y": y,
            "tau": [scene.tau],
            "rho": [scene["rho"]],
            "label": [scene.t("fig-plane.dot")],
        }
    }


def _view(plots: FigurePlots) -> None:
    _view_scores(plots)
    _view_gains(plots)
    _view_leads(plots)
    _view_baseline(plots)


def _view_scores(plots: FigurePlots) -> None:
    t, palette = plots.t, plots.palette
    all_rhos, all_taus = search_grid(_most_rho(plots.scene))
    rhos, taus = ([float(values[0]), float(values[-1])] for values in (all_rhos, all_taus))
    chart = plots.chart(tuple(taus), (rhos[0], float(_on_log_axis(all_rhos, _KEY_TOP))), log="xy")
    chart.heading(t("fig-next-word.plane"))
    LogSpan(round(np.log10(taus[0])), np.log10(taus[1])).draw(chart, "below", t("axis.tau"), zero=False)
    LogSpan(0, np.log10(rhos[1])).draw(chart, "left", t("axis.rho"), zero=False)
    chart.plot.left[0].bounds = tuple(rhos)  # the axis stops below the key
    colour = solid(mapped("shade", plots.mapper(palette.ramp, 0, 1)))
    chart.draw("cells", bk.Quad(left="left", right="right", bottom="bottom", top="top", **colour), _CELL_TIP)
    _draw_key(chart, all_rhos, all_taus)
    chart.dots("dot", ["label", "tau", "rho"], 12, y="y", fill_color=palette.ink)
    chart.knob("dot", x="x", y="y", fill_color=palette.ink, line_color=palette.paper, size=17 * plots.zoom)
    chart.draggable(x=chart.track("tau", taus), y=chart.track("rho", rhos))
    star = {"marker": "star", "fill_color": palette.category(2)}
    chart.dots("best", ["label", *_CELL_TIP], 19, pick=True, x="tau", y="rho", **star)


def _draw_key(chart: Chart, rhos: np.ndarray, taus: np.ndarray) -> None:
    """Draw the colour bar above the plane, and under the bar what the star and the dot stand for."""
    t, palette, zoom = chart.plots.t, chart.palette, chart.plots.zoom
    heights = _on_log_axis(rhos, [_MARKS_HEIGHT, _BAR_BOTTOM, _BAR_TOP, _BAR_TEXT_HEIGHT])
    marks_y, bottom, top, text_y = heights.tolist()
    edges = _on_log_axis(taus, np.linspace(0, 1, _BAR_STEPS + 1)).tolist()
    bar = {"left": edges[:-1], "right": edges[1:], "colour": gradient(palette.ramp, _BAR_STEPS)}
    chart.draw(bar, bk.Quad(left="left", right="right", bottom=bottom, top=top, **solid("colour")))
    chart.text("bar ends", x=edges[0], y=text_y, text="chance", text_align="left", x_offset=4)
    chart.text("bar ends", x=edges[-1], y=text_y, text="best", text_align="right", x_offset=-1)
    marks = {
        "x": _on_log_axis(taus, [0.04, 0.48]).tolist(),
        "y": [marks_y, marks_y],
        "marker": ["star", "circle"],
        "size": [17 * zoom, 12 * zoom],
        "colour": [palette.category(2), palette.ink],
        "text": [t("fig-next-word.key_star"), t("fig-next-word.key_dot")],
    }
    chart.dots(marks, size="size", y="y", marker="marker")
    chart.text(marks, text_align="left", x_offset=11 * zoom)


def _interval_chart(plots: FigurePlots, name: str, ticks: list[str], sources: list[str]) -> Chart:
    """Add a plot of dots with whiskers around a dashed line at 0, with a tick for each dot."""
    sides = (-0.6, len(ticks) - 0.4)
    chart = plots.chart(sides, (-0.01, 0.01), name=name)
    chart.axis("below", ticks=dict(enumerate(ticks)), major_label_policy=bk.AllLabels())
    chart.axis("left", plots.t("fig-next-word.axis"), formatter=bk.BasicTickFormatter(use_scientific=False))
    chart.line({"x": [*sides], "value": [0, 0]}, plots.palette.muted, width=1, line_dash="dashed")
    for source in sources:
        style = {"line_color": "colour", "line_width": 3 * plots.zoom}
        chart.draw(source, bk.Segment(x0="x", x1="x", y0="low", y1="high", **style))
        chart.dots(source, _GAIN_TIP, 11, y="gain")
    return chart


def _view_gains(plots: FigurePlots) -> None:
    t = plots.t
    ticks = [t("fig-next-word.tick_heat"), t("fig-next-word.tick_shuffled"), t("fig-next-word.tick_rival")]
    chart = _interval_chart(plots, "gains", ticks, ["gains", "rival"])
    chart.heading(t("fig-next-word.held_out"))
    chart.fit("y")


def _view_leads(plots: FigurePlots) -> None:
    t, palette = plots.t, plots.palette
    chart = _interval_chart(
        plots, "leads", [t("fig-next-word.tick_with"), t("fig-next-word.tick_without")], ["leads"]
    )
    chart.heading(t("fig-next-word.leads"))
    chart.key([(t("fig-next-word.heat_ahead"), palette.heat[3])])
    chart.key([(t("fig-next-word.rival_ahead"), palette.category(1))], "bottom_left")
    chart.fit("y", "fit leads")


def _view_baseline(plots: FigurePlots) -> None:
    t = plots.t
    chart = _interval_chart(
        plots, "baseline", [t("fig-next-word.tick_heat"), t("fig-next-word.tick_rival")], ["baseline"]
    )
    chart.heading(t("fig-next-word.over_frequency"))
    chart.fit("y", "fit baseline")


NEXT_WORD = FigureSpec(
    "next-word",
    [_result, _current_setting],
    _view,
    [PlotBox(360, share=width, least_width=width) for width in (260, 200, 185, 185)],
    controls=("r", "p90", "phi", "search"),
    eager=False,
    template="figures/next-word.html",
    draws="recalls",
    pages=("data",),
)
