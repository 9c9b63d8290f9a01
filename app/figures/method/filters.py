"""Figures 6 and 11, which show what happens to a mode of each eigenvalue λ.

Figure 6, "low-pass", shows the gain exp(−τλ) of diffusion. Figure 11, "band-pass", shows the response
λ exp(−τλ) of the residual, which peaks at λ = 1/τ.
"""

import numpy as np
from bokeh import models as bk

from trajlift_core import kernel

from ...drawing.axes import UNIT_TICKS, band_columns, draw_bands, lambda_span, tau_span
from ...drawing.chart import Chart
from ...drawing.figure_plots import FigurePlots
from ...drawing.scene import Scene
from ...drawing.spec import FigureSpec, Frame, PlotBox, follows
from ...drawing.style import scale_dash, scale_legend
from ...text import num, percent

_NAMES_Y = 1.09  # the height of the first band's name
_NAMES_STEP = 0.075  # from one band's name up to the next
_LAST_POWER = 2.2  # the power of ten at which the λ axis ends


def _chart(plots: FigurePlots, figure: str) -> Chart:
    """A plot with λ across, and values from 0 to 1 under the bands' names."""
    span = lambda_span(plots.scene, _LAST_POWER)
    chart = plots.chart(
        span.range, (-0.03, _NAMES_Y + _NAMES_STEP * (len(plots.scene.diffusion.bands) - 0.4)), log="x"
    )
    span.draw(chart, "below", plots.t("axis.lambda"))
    chart.axis(
        "left", plots.t(f"fig-{figure}.y"), UNIT_TICKS, plots.t(f"fig-{figure}.y_short"), bounds=(0, 1)
    )
    chart.fit("x")
    return chart


def _curve_places(scene: Scene, label: str) -> dict[str, object]:
    """The columns of a curve that no slider changes."""
    span = lambda_span(scene, _LAST_POWER)
    grid = np.append(0, span.grid())
    return {"x": span.place(grid), "lambda": grid, "label": [label] * len(grid)}


def _lambdas(scene: Scene) -> np.ndarray:
    """The values of λ at which the curves are computed."""
    return np.append(0, lambda_span(scene, _LAST_POWER).grid())


@follows()
def _low_pass_places(scene: Scene) -> Frame:
    curves = {f"scale:{s}": _curve_places(scene, name) for s, name in enumerate(scene.scale_labels)}
    return curves | {"response": _curve_places(scene, scene.t("fig-low-pass.current"))}


@follows("rho")
def _scale_gains(scene: Scene) -> Frame:
    """The gain at each scale's own time, for comparison, and the bands."""
    grid = _lambdas(scene)
    curves = {f"scale:{s}": {"gain": kernel.heat(tau, grid)} for s, tau in enumerate(scene.scale_times)}
    return curves | {"bands": band_columns(scene, _NAMES_Y, _NAMES_STEP)}


def _spread_note(scene: Scene) -> str:
    """The sentence on bands whose modes fade at different rates. Figure 29's shares lie in these ranges."""
    t, ranges = scene.t, []
    for band in scene.diffusion.bands:
        most, least = map(percent, kernel.heat(scene.tau, band.eigenvalues[[0, -1]]))
        if least != most:
            ranges.append(
                t("fig-low-pass.range", level=scene.level_label(band.level), least=least, most=most)
            )
    return t("fig-low-pass.spread", ranges=t.listing(ranges)) if ranges else ""


@follows("rho", "tau")
def _low_pass(scene: Scene) -> Frame:
    """The gain at the chosen τ, the share of each band that survives, and the cutoff at λ = 1/τ."""
    t, tau, bands = scene.t, scene.tau, scene.diffusion.bands
    shares = [kernel.heat(tau, band.eigenvalues).mean() for band in bands]
    share_texts = [
        f"{scene.level_label(band.level)} {percent(share)}" for band, share in zip(bands, shares, strict=True)
    ]
    span = lambda_span(scene, _LAST_POWER)
    cutoff = 1 / tau if tau else np.inf
    x = np.clip([cutoff], 10.0**span.low, 10**span.high / 1.2)
    label = t("fig-low-pass.cutoff")
    if cutoff > x[0]:  # it is off the axis
        label += " →"
    elif cutoff < x[0]:
        label += " ←"
    cutoff_note = t("fig-low-pass.cutoff_at", value=num(cutoff)) if tau else t("fig-low-pass.no_cutoff")
    least, greatest = scene.diffusion.slowest, scene.diffusion.eigenvalues[-1]
    return {
        "response": {"gain": kernel.heat(tau, _lambdas(scene))},
        "bands": {"share": shares, "text": share_texts},
        "cutoff": {"x": x, "lambda": [cutoff], "label": [label]},
        "fit": span.fit(min(least / 3, x[0] / 1.5), max(8 * greatest, 1.5 * x[0])),
        "caption": t.sentences(
            t("fig-low-pass.caption", tau=num(tau), shares=t.listing(share_texts)),
            _spread_note(scene),
            cutoff_note,
            scene.gap_note(),
        ),
    }


def _view_low_pass(plots: FigurePlots) -> None:
    scene, ink, muted = plots.scene, plots.palette.ink, plots.palette.muted
    tip = ["label", "lambda", "gain"]
    chart = _chart(plots, "low-pass")
    draw_bands(chart, "text")
    for s, subject in enumerate(scene.scale_subjects):
        chart.line(f"scale:{s}", muted, tip, 1, y="gain", line_dash=scale_dash(s), subject=subject)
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
    legend = scale_legend(scene.scale_labels, muted)
    chart.key([(f"▬ {plots.t('fig-low-pass.current')}", ink), *legend], "bottom_left")


@follows()
def _band_pass_places(scene: Scene) -> Frame:
    return {f"response:{s}": _curve_places(scene, name) for s, name in enumerate(scene.scale_labels)}


@follows("rho")
def _band_pass(scene: Scene) -> Frame:
    """Each scale's response, also relative to its peak, which is what is drawn."""
    t, times = scene.t, scene.scale_times
    grid = _lambdas(scene)
    frame: Frame = {}
    for s, tau in enumerate(times):
        response = -kernel.rate(tau, grid)
        frame[f"response:{s}"] = {"response": response, "relative": response * tau * np.e}
    peaks = [f"{name} {num(1 / tau)}" for name, tau in zip(scene.scale_labels, times, strict=True)]
    slowest, fastest = scene.diffusion.slowest, scene.diffusion.eigenvalues[-1]
    bend = "fig-band-pass.bend" if 1 / times[0] > fastest else "fig-band-pass.bend_inside"
    return frame | {
        "bands": band_columns(scene, _NAMES_Y, _NAMES_STEP),
        "fit": lambda_span(scene, _LAST_POWER).fit(
            min(slowest / 2.5, 0.1 / times.max()), max(2 * fastest, 6 / times.min())
        ),
        "peaks": {
            "x": lambda_span(scene, _LAST_POWER).place(1 / times),
            "lambda": 1 / times,
            "response": 1 / (np.e * times),
            "relative": np.ones(len(times)),
            "label": scene.scale_labels,
            "subject": scene.scale_subjects,
        },
        "caption": t.sentences(t("fig-band-pass.caption", peaks=t.listing(peaks)), scene.gap_note()),
        "bend": t(bend, peak=num(1 / times[0]), fastest=num(fastest)),
    }


def _view_band_pass(plots: FigurePlots) -> None:
    scene, colour = plots.scene, plots.palette.pause
    tip = ["label", "lambda", "response", "relative"]
    chart = _chart(plots, "band-pass")
    draw_bands(chart)
    for s, subject in enumerate(scene.scale_subjects):
        chart.line(f"response:{s}", colour, tip, y="relative", line_dash=scale_dash(s), subject=subject)
    chart.dots("peaks", tip, 9, y=1, fill_color=colour)
    chart.text(
        "peaks",
        11,
        plots.palette.ink,
        bold=True,
        on_top=True,
        text="label",
        y=1,
        text_baseline="top",
        y_offset=14,
    )


LOW_PASS = FigureSpec(
    "low-pass",
    [_low_pass_places, _scale_gains, _low_pass],
    _view_low_pass,
    [PlotBox(370)],
    ghosts=("response", "fit"),
    width="half",
    tile=(340, 270),
)
BAND_PASS = FigureSpec(
    "band-pass",
    [_band_pass_places, _band_pass],
    _view_band_pass,
    [PlotBox(330)],
    ghosts=("response", "fit"),
    width="half",
    tile=(340, 270),
)
