"""Figure 26, "plane": which level is resolved at each ρ and τ.

Each level has a coloured *region*. Each scale is a *ribbon* from its time τ to the stretched time rτ, and the
*window* is the range of ρ in which every ribbon lies inside its own level's region.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from bokeh import models as bk

import trajlift_core as tl
from trajlift_core.common.arrays import Floats

from ...drawing.axes import LogSpan, tau_span
from ...drawing.chart import Chart
from ...drawing.figure_plots import FigurePlots
from ...drawing.scene import Scene
from ...drawing.spec import FigureSpec, Frame, OfflineRules, PlotBox, follows
from ...text import num
from .times import is_searched

_TIP = ["label", "tau", "rho"]


class _Plane(NamedTuple):
    """The regions and the scales' times, with a row for each ρ of a grid."""

    rhos: Floats
    starts: Floats  # of each band's region
    ends: Floats
    times: dict[str, Floats]  # for "paper" and "levels"


def _plane(scene: Scene) -> _Plane:
    dataset = scene.dataset
    count = 41 if dataset.block_count <= 100 else 11  # each ρ is slow to solve if there are many blocks
    work = partial(_solve_plane, dataset.graph_or_tree, np.geomspace(1, dataset.rho_max, count))
    if dataset.is_quick_to_solve:
        return dataset.cached(_plane, None, lambda: work(lambda share: None))
    return dataset.slowly(_plane, None, work)


def _solve_plane(
    graph: tl.WordGraph | tl.Hierarchy, rhos: Floats, advance: Callable[[float], None]
) -> _Plane:
    starts: list[list[float]] = []
    ends = []
    paper_times = []
    level_times = []
    for rho in rhos:
        advance(len(starts) / len(rhos))
        diffusion = tl.Diffusion(graph, rho=rho)
        starts.append([band.start for band in diffusion.bands])
        ends.append([band.end for band in diffusion.bands])
        paper_times.append(diffusion.scale_times)
        level_times.append(tl.level_times(diffusion))
    times = {"paper": np.array(paper_times), "levels": np.array(level_times)}
    return _Plane(rhos, np.array(starts), np.array(ends), times)


def _times(scene: Scene) -> Floats:
    """The scales' times, shaped (ρ, scales). Times that the user has listed are the same at every ρ."""
    plane = _plane(scene)
    return plane.times.get(scene["scales"], np.tile(scene.scale_times, (len(plane.rhos), 1)))


def _span(scene: Scene) -> LogSpan:
    """The τ axis, which runs a little beyond the last region and the last scale."""
    widest = np.log10(3 * max(_plane(scene).ends.max(), 10 * _times(scene).max()))
    return LogSpan(-2, min(widest, tau_span(scene).high))


def _outline(rhos: Floats, left: Floats, right: Floats, label: str) -> dict[str, object]:
    """The corners of the area between two curves of τ: up the left curve, and down the right one."""
    taus = np.append(left, right[::-1])
    return {"tau": taus, "rho": np.append(rhos, rhos[::-1]), "label": [label] * len(taus)}


def _window(scene: Scene) -> tuple[float, float] | None:
    """The span of ρ in which every scale fits: searched for if that is quick, or else read off the grid."""
    if is_searched(scene):
        return scene.dataset.fitting_range(scene["r"])
    plane = _plane(scene)
    times = _times(scene)
    fit_by_scale = []
    for k, band in enumerate(scene.diffusion.bands):
        if band.level < times.shape[1]:  # the level has a scale
            taus = times[:, band.level]
            fit_by_scale.append((plane.starts[:, k] <= taus) & (scene["r"] * taus <= plane.ends[:, k]))
    if not fit_by_scale:
        return None
    fitting = plane.rhos[np.all(fit_by_scale, axis=0)]
    return (fitting[0], fitting[-1]) if len(fitting) else None


@follows("r")
def _ribbons(scene: Scene) -> Frame:
    """Each scale's ribbon with its name, and the window."""
    rhos = _plane(scene).rhos
    times = _times(scene)
    window = _window(scene)
    frame = {
        f"ribbon:{s}": _outline(rhos, times[:, s], scene["r"] * times[:, s], name)
        for s, name in enumerate(scene.scale_labels)
    }
    window_columns: dict[str, list[object]] = {"least": [], "greatest": [], "label": []}
    if window:
        low, high = window
        label = scene.t("fig-plane.window", low=num(low), high=num(high))
        window_columns = {"least": [low], "greatest": [high], "label": [label]}
    return frame | {
        "ribbons": {
            "x": times[-1] * np.sqrt(scene["r"]),
            "text": scene.scale_labels,
            "subject": scene.scale_subjects,
            "lift": -scene.zoom * (3 + 13 * (np.arange(times.shape[1]) % 2)),  # names take two rows in turn
        },
        "window": window_columns,
    }


@follows("rho", "tau")
def _current_setting(scene: Scene) -> Frame:
    """The dot at the reader's ρ and τ, and a caption that names the levels resolved there."""
    t, tau = scene.t, scene.tau
    span = _span(scene)
    levels = [scene.level_label(band.level) for band in scene.diffusion.bands if band.holds(tau, tau)]
    fields = {
        "rho": num(scene["rho"]),
        "tau": num(tau),
        "levels": t.listing(levels) or t("fig-resolution.no_level"),
    }
    x = np.clip([tau], 10.0**span.low, 10**span.high)
    return {
        "dot": {"x": x, "tau": [tau], "rho": [scene["rho"]], "label": [t("fig-plane.dot")]},
        "caption": t.sentences(t("fig-plane.caption", **fields), scene.gap_note()),
    }


def _draw_regions(chart: Chart, least_tau: float) -> None:
    scene = chart.plots.scene
    plane = _plane(scene)
    name_row = round(0.82 * (len(plane.rhos) - 1))  # near the top, where the regions are wide
    for k, band in enumerate(scene.diffusion.bands):
        left = plane.starts[:, k].clip(least_tau)
        right = plane.ends[:, k].clip(left)
        colour = chart.palette.level(band.level)
        name = scene.level_label(band.level)
        region = _outline(plane.rhos, left, right, name)
        subject = scene.subjects.level(band.level)
        wash = bk.Patch(x="tau", y="rho", fill_color=colour, fill_alpha=0.2, line_color=None)
        chart.draw(region, wash, subject=subject)
        chart.as_backdrop()
        _add_tooltips(chart, region)
        if right[name_row] > 2 * left[name_row]:  # there is room for the name
            x, align = (1.3 * least_tau, "left") if k == 0 else (right[name_row] / 1.25, "right")
            stagger = len(plane.rhos) // 11 if k % 2 else 0
            label = {"x": [x], "y": [plane.rhos[name_row + stagger]], "text": [name], "subject": [subject]}
            chart.text(label, 12, colour, bold=True, on_top=True, text_align=align)


def _add_tooltips(chart: Chart, outline: object) -> None:
    """Invisible dots at the corners of an outline show its numbers."""
    chart.dots(outline, _TIP, 10, x="tau", y="rho", fill_color=None, line_color=None)


def _draw_window(chart: Chart, least_tau: float, most_tau: float) -> None:
    ink = chart.palette.ink
    paint = {"fill_color": ink, "fill_alpha": 0.08, "line_color": ink, "line_alpha": 0.3}
    strip = bk.Quad(left=least_tau, right=most_tau, bottom="least", top="greatest", line_dash=[4, 3], **paint)
    chart.draw("window", strip, ["label", "least", "greatest"])
    place: dict[str, Any] = {"x": most_tau / 1.1, "y": "least", "y_offset": 4}
    chart.text("window", 11, ink, text="label", text_align="right", text_baseline="top", **place)


def _draw_ribbons(chart: Chart) -> None:
    scene, ink = chart.plots.scene, chart.palette.ink
    paint = {"fill_color": ink, "fill_alpha": 0.16, "line_color": ink, "line_alpha": 0.55}
    for s in range(len(scene.scale_times)):
        chart.draw(f"ribbon:{s}", bk.Patch(x="tau", y="rho", **paint), subject=scene.subjects.scale(s))
        _add_tooltips(chart, f"ribbon:{s}")
    chart.text("ribbons", 11, ink, y=scene.dataset.rho_max, text_baseline="bottom", y_offset="lift")


def _view(plots: FigurePlots) -> None:
    t, palette = plots.t, plots.palette
    span = _span(plots.scene)
    least_tau, most_tau = 10.0**span.low, 10**span.high
    most_rho = plots.scene.dataset.rho_max
    chart = plots.chart((least_tau, most_tau), (1, most_rho), log="xy")
    chart.plot.min_border_top = round(34 * plots.zoom)  # room for the ribbons' names
    span.draw(chart, "below", t("axis.tau"), zero=False)
    LogSpan(0, np.log10(most_rho)).draw(chart, "left", t("axis.rho"), zero=False)

    _draw_regions(chart, least_tau)
    region_names = [renderer for renderer in chart.plot.renderers if renderer.level == "overlay"]
    nothing = {"x": [most_tau / 1.3], "y": [most_rho**0.12], "text": [t("fig-regions.nothing")]}
    chart.text(nothing, 12, text_align="right")
    _draw_window(chart, least_tau, most_tau)
    _draw_ribbons(chart)
    chart.plot.renderers.sort(key=lambda renderer: renderer in region_names)  # so that they cover the ribbons

    chart.dots("dot", _TIP, 12, y="rho", fill_color=palette.ink)
    chart.knob("dot", x="x", y="rho", fill_color=palette.ink, line_color=palette.paper, size=17 * plots.zoom)
    chart.draggable(x=chart.track("tau", [least_tau, most_tau]), y=chart.track("rho", [1, most_rho]))


PLANE = FigureSpec(
    "plane",
    [_ribbons, _current_setting],
    _view,
    [PlotBox(380)],
    controls=("r",),
    ghosts=("dot",),
    width="text",
    offline=OfflineRules(also=("r",)),
)
