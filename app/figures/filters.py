"""Figures 6 and 11: diffusion as a low-pass filter, and the residual as a band-pass one."""

import numpy as np
from bokeh import models as bk

from ..drawing.axes import UNIT_TICKS, band_columns, draw_bands, lambda_span, tau_span
from ..drawing.chart import Chart
from ..drawing.figure_plots import FigurePlots
from ..drawing.scene import Scene
from ..drawing.spec import FigureSpec, Frame, PlotBox, follows
from ..text import num, percent

_TOP, _ROW = 1.09, 0.075
_END = 2.2  # the power of ten at which the λ axis ends


def _chart(plots: FigurePlots, label: str) -> Chart:
    span = lambda_span(plots.scene, _END)
    chart = plots.chart(span.range, (-0.03, _TOP + _ROW * (len(plots.scene.diffusion.bands) - 0.4)), log="x")
    span.draw(chart, "below", plots.t("axis.lambda"))
    chart.axis("left", label, UNIT_TICKS, bounds=(0, 1))
    chart.fit("x")
    return chart


def _curve(scene: Scene, label: str) -> dict[str, object]:
    span = lambda_span(scene, _END)
    grid = np.append(0, span.grid())
    return {"x": span.place(grid), "lambda": grid, "label": [label] * len(grid)}


def _grid(scene: Scene) -> np.ndarray:
    return np.append(0, lambda_span(scene, _END).grid())


@follows()
def _low_pass_places(scene: Scene) -> Frame:
    curves = {f"scale:{s}": _curve(scene, name) for s, name in enumerate(scene.scale_labels)}
    return curves | {"response": _curve(scene, scene.t("fig6.current"))}


@follows("rho")
def _references(scene: Scene) -> Frame:
    grid = _grid(scene)
    curves = {f"scale:{s}": {"gain": np.exp(-tau * grid)} for s, tau in enumerate(scene.scale_times)}
    return curves | {"bands": band_columns(scene, _TOP, _ROW)}


@follows("rho", "tau")
def _low_pass(scene: Scene) -> Frame:
    t, tau, bands = scene.t, scene.tau, scene.diffusion.bands
    shares = [np.exp(-tau * band.eigenvalues).mean() for band in bands]
    named = [
        f"{scene.level_label(band.level)} {percent(share)}" for band, share in zip(bands, shares, strict=True)
    ]
    cutoff = [1 / tau] if tau else []
    span, (least, greatest) = lambda_span(scene, _END), scene.diffusion.eigenvalues[[1, -1]]
    wanted = 1 / tau if tau else np.inf
    place = np.clip([wanted], 10.0**span.low, 10**span.high / 1.2)
    beyond = " →" if wanted > place[0] else " ←" if wanted < place[0] else ""
    where = t("fig6.cutoff_at", value=num(cutoff[0])) if cutoff else t("fig6.no_cutoff")
    return {
        "response": {"gain": np.exp(-tau * _grid(scene))},
        "bands": {"share": shares, "text": named},
        "cutoff": {"x": place, "lambda": cutoff or [np.inf], "label": [t("fig6.cutoff") + beyond]},
        "fit": span.fit(min(least / 3, place[0] / 1.5), max(8 * greatest, 1.5 * place[0])),
        "caption": t.sentences(t("fig6.caption", tau=num(tau), shares=t.listing(named)), where),
    }


def _view_low_pass(plots: FigurePlots) -> None:
    scene, ink, tip = plots.scene, plots.palette.ink, ["label", "lambda", "gain"]
    chart = _chart(plots, plots.t("fig6.y"))
    draw_bands(chart, "text")
    for s, colour in enumerate(scene.scale_colours):
        chart.line(f"scale:{s}", colour, tip, 1, y="gain", line_dash=[4, 3])
    chart.draw("cutoff", bk.Segment(x0="x", x1="x", y0=0, y1=1, line_color=ink, line_dash="dotted"), tip[:2])
    chart.text(
        "cutoff",
        colour=ink,
        y=0.03,
        on_top=True,
        text="label",
        text_align="right",
        text_baseline="bottom",
        x_offset=-4,
    )
    chart.line("response", ink, tip, 2.5, y="gain")
    chart.dots("bands", ["label", "share"], 9, y="share")
    chart.knob("cutoff", x="x", y=1 / np.e)
    taus = tau_span(scene).grid(40)[::-1]
    chart.draggable("line", x=chart.track("tau", 1 / taus, taus))
    keys = [
        (f"╌ {name}", colour) for name, colour in zip(scene.scale_labels, scene.scale_colours, strict=True)
    ]
    chart.key([(f"— {plots.t('fig6.current')}", ink), *keys], "bottom_left")


@follows()
def _band_pass_places(scene: Scene) -> Frame:
    return {f"response:{s}": _curve(scene, name) for s, name in enumerate(scene.scale_labels)}


@follows("rho")
def _band_pass(scene: Scene) -> Frame:
    t, grid, times = scene.t, _grid(scene), scene.scale_times
    frame: Frame = {}
    for s, tau in enumerate(times):
        response = grid * np.exp(-tau * grid)
        frame[f"response:{s}"] = {"response": response, "relative": response * tau * np.e}
    peaks = [f"{name} {num(1 / tau)}" for name, tau in zip(scene.scale_labels, times, strict=True)]
    slowest, fastest = scene.diffusion.eigenvalues[[1, -1]]
    bend = "fig11.bend" if 1 / times[0] > fastest else "fig11.bend_inside"
    return frame | {
        "bands": band_columns(scene, _TOP, _ROW),
        "fit": lambda_span(scene, _END).fit(
            min(slowest / 2.5, 0.1 / times.max()), max(2 * fastest, 6 / times.min())
        ),
        "peaks": {
            "x": lambda_span(scene, _END).place(1 / times),
            "lambda": 1 / times,
            "response": 1 / (np.e * times),
            "relative": np.ones(len(times)),
            "label": scene.scale_labels,
            "colour": scene.scale_colours,
        },
        "caption": t("fig11.caption", peaks=t.listing(peaks)),
        "bend": t(bend, peak=num(1 / times[0]), fastest=num(fastest)),
    }


def _view_band_pass(plots: FigurePlots) -> None:
    scene, tip = plots.scene, ["label", "lambda", "response", "relative"]
    chart = _chart(plots, plots.t("fig11.y"))
    draw_bands(chart)
    for s, colour in enumerate(scene.scale_colours):
        chart.line(f"response:{s}", colour, tip, y="relative")
    chart.dots("peaks", tip, 9, y=1)
    chart.text("peaks", 11, "colour", True, on_top=True, text="label", y=1, text_baseline="top", y_offset=14)


LOW_PASS = FigureSpec(
    "low-pass",
    [_low_pass_places, _references, _low_pass],
    _view_low_pass,
    [PlotBox(370)],
    ghosts=("response", "fit"),
    width="half",
)
BAND_PASS = FigureSpec(
    "band-pass",
    [_band_pass_places, _band_pass],
    _view_band_pass,
    [PlotBox(330)],
    ghosts=("response", "fit"),
    width="half",
    bend=True,
)
