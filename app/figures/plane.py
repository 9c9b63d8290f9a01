"""Figure 26: which level is resolved at every ρ and τ, with the scales running across."""

from typing import NamedTuple

import numpy as np
from bokeh import models as bk

import trajlift_core as tl
from trajlift_core.arrays import Floats

from ..drawing.axes import LogSpan, tau_span
from ..drawing.figure_plots import FigurePlots
from ..drawing.scene import Scene, cached_by
from ..drawing.spec import FigureSpec, Frame, OfflineRules, PlotBox, follows
from ..text import num
from .times import is_searched


class _Plane(NamedTuple):
    """A row for each ρ of a grid."""

    rhos: Floats
    starts: Floats  # of each band's region
    ends: Floats
    times: dict[str, Floats]  # for "paper" and "levels"


@cached_by()
def _plane(scene: Scene) -> _Plane:
    dataset = scene.dataset
    rhos, rows = np.geomspace(1, dataset.rho_max, 41 if len(dataset.names(1)) <= 100 else 11), []
    for rho in rhos:
        diffusion = tl.Diffusion(dataset.hierarchy, rho=rho)
        edges = zip(*((band.start, band.end) for band in diffusion.bands), strict=True)
        rows.append((*edges, diffusion.scale_times, tl.level_times(diffusion)))
    starts, ends, paper, levels = map(np.array, zip(*rows, strict=True))
    return _Plane(rhos, starts, ends, {"paper": paper, "levels": levels})


def _times(scene: Scene) -> Floats:
    plane = _plane(scene)
    return plane.times.get(scene["scales"], np.tile(scene.scale_times, (len(plane.rhos), 1)))


def _span(scene: Scene) -> LogSpan:
    """As far as the last region reaches."""
    widest = np.log10(3 * max(_plane(scene).ends.max(), 10 * _times(scene).max()))
    return LogSpan(-2, min(widest, tau_span(scene).high))


def _outline(rhos: Floats, left: Floats, right: Floats, label: str) -> dict[str, object]:
    """Up the left side, and down the right."""
    taus = np.append(left, right[::-1])
    return {"tau": taus, "rho": np.append(rhos, rhos[::-1]), "label": [label] * len(taus)}


def _window(scene: Scene) -> tuple[float, float] | None:
    """The span of ρ in which every scale fits: searched for if that is quick, or else read off the grid."""
    if is_searched(scene):
        return scene.dataset.fitting_range(scene["r"])
    plane, times, bands = _plane(scene), _times(scene), scene.diffusion.bands
    own = [(k, times[:, band.level]) for k, band in enumerate(bands) if band.level < times.shape[1]]
    fit = np.all(
        [(plane.starts[:, k] <= tau) & (scene["r"] * tau <= plane.ends[:, k]) for k, tau in own], axis=0
    )
    return tuple(plane.rhos[fit][[0, -1]]) if own and fit.any() else None


@follows("r")
def _ribbons(scene: Scene) -> Frame:
    rhos, times, window = _plane(scene).rhos, _times(scene), _window(scene)
    frame = {
        f"ribbon:{s}": _outline(rhos, times[:, s], scene["r"] * times[:, s], name)
        for s, name in enumerate(scene.scale_labels)
    }
    low, high = ([end] for end in window) if window else ([], [])
    told = [scene.t("fig26.window", low=num(window[0]), high=num(window[1]))] if window else []
    return frame | {
        "ribbons": {
            "x": times[-1] * np.sqrt(scene["r"]),
            "text": scene.scale_labels,
            "lift": -scene.zoom * (3 + 13 * (np.arange(times.shape[1]) % 2)),
        },
        "window": {"least": low, "greatest": high, "label": told},
    }


@follows("rho", "tau")
def _dot(scene: Scene) -> Frame:
    t, tau, span = scene.t, scene.tau, _span(scene)
    levels = [scene.level_label(band.level) for band in scene.diffusion.bands if band.holds(tau, tau)]
    told = {"rho": num(scene["rho"]), "tau": num(tau), "levels": t.listing(levels) or t("fig16.no_level")}
    x = np.clip([tau], 10.0**span.low, 10**span.high)
    return {
        "dot": {"x": x, "tau": [tau], "rho": [scene["rho"]], "label": [t("fig26.dot")]},
        "caption": t("fig26.caption", **told),
    }


def _view(plots: FigurePlots) -> None:
    scene, t, palette = plots.scene, plots.t, plots.palette
    plane, span, most = _plane(scene), _span(scene), scene.dataset.rho_max
    least, longest, tip = 10.0**span.low, 10**span.high, ["label", "tau", "rho"]
    chart = plots.chart((least, longest), (1, most), log="xy")
    chart.plot.min_border_top = round(34 * plots.zoom)
    span.draw(chart, "below", t("axis.tau"), zero=False)
    LogSpan(0, np.log10(most)).draw(chart, "left", t("axis.rho"), zero=False)
    row = round(0.82 * (len(plane.rhos) - 1))
    for k, band in enumerate(scene.diffusion.bands):
        left = plane.starts[:, k].clip(least)
        right, colour, name = (
            plane.ends[:, k].clip(left),
            palette.scale(band.level),
            scene.level_label(band.level),
        )
        region = _outline(plane.rhos, left, right, name)
        chart.draw(region, bk.Patch(x="tau", y="rho", fill_color=colour, fill_alpha=0.2, line_color=None))
        chart.dots(region, tip, 10, x="tau", y="rho", fill_color=None, line_color=None)
        if right[row] > 2 * left[row]:
            place = {
                "x": [right[row] / 1.25 if k else 1.3 * least],
                "y": [plane.rhos[row + k % 2 * len(plane.rhos) // 11]],
            }
            chart.text(
                place | {"text": [name]}, 12, colour, True, on_top=True, text_align="right" if k else "left"
            )
    regions = chart.plot.renderers[:]
    chart.text({"x": [longest / 1.3], "y": [most**0.12], "text": [t("fig8.nothing")]}, 12, text_align="right")
    strip = {"fill_color": palette.ink, "fill_alpha": 0.08, "line_color": palette.ink, "line_alpha": 0.3}
    chart.draw(
        "window",
        bk.Quad(left=least, right=longest, bottom="least", top="greatest", line_dash=[4, 3], **strip),
        ["label", "least", "greatest"],
    )
    chart.text(
        "window",
        11,
        palette.ink,
        text="label",
        x=longest / 1.1,
        y="least",
        text_align="right",
        text_baseline="top",
        y_offset=4,
    )
    for s in range(len(scene.scale_times)):
        chart.draw(
            f"ribbon:{s}", bk.Patch(x="tau", y="rho", **strip | {"fill_alpha": 0.16, "line_alpha": 0.55})
        )
        chart.dots(f"ribbon:{s}", tip, 10, x="tau", y="rho", fill_color=None, line_color=None)
    chart.text("ribbons", 11, palette.ink, y=most, text_baseline="bottom", y_offset="lift")
    chart.plot.renderers.sort(key=lambda one: one in regions and one.level == "overlay")  # names over ribbons
    chart.dots("dot", tip, 12, y="rho", fill_color=palette.ink)
    chart.knob("dot", x="x", y="rho", fill_color=palette.ink, line_color=palette.paper, size=17 * plots.zoom)
    chart.draggable(x=chart.track("tau", [least, longest]), y=chart.track("rho", [1, most]))


PLANE = FigureSpec(
    "plane",
    [_ribbons, _dot],
    _view,
    [PlotBox(380)],
    controls=("r",),
    ghosts=("dot",),
    width="text",
    offline=OfflineRules(also=("r",)),
)
