"""Figures 7 and 8, on what each diffusion time resolves.

Figure 7, "cosine-curves", shows the mean cosine against τ for words at each distance. Figure 8, "regions",
shows the *region* of τ in which each level is resolved, and the *range* over which pauses stretch each
scale's time.
"""

from functools import cache

import numpy as np
from bokeh import models as bk
from bokeh.transform import dodge

import trajlift_core as tl
from trajlift_core.common.defaults import CAP

from ...drawing.axes import UNIT_TICKS, tau_span
from ...drawing.figure_plots import FigurePlots
from ...drawing.scene import Scene
from ...drawing.spec import FigureSpec, Frame, OfflineRules, PlotBox, follows
from ...text import num

_MOST_BLOCKS_TO_SEARCH = 64
# By the result of `fits`: the text key of a scale's verdict, and the sign before it.
_VERDICT_KEYS = {True: "fig-regions.fits", False: "fig-regions.leaves", None: "fig-regions.no_level"}
_VERDICT_SIGNS = {True: "✓ ", False: "× ", None: ""}


def _distances(scene: Scene) -> list[int]:
    """The distances that some pair of words has. They are one more than the levels that have modes."""
    return [band.level + 1 for band in scene.diffusion.bands]


def _taus(scene: Scene) -> np.ndarray:
    """The values of τ at which the curves are computed."""
    return np.append(0, tau_span(scene).grid(16))


@follows()
def _curve_places(scene: Scene) -> Frame:
    taus = _taus(scene)
    places = {"x": tau_span(scene).place(taus), "tau": taus}
    return {
        f"curve:{d}": places | {"label": [scene.distance_label(d)] * len(taus)} for d in _distances(scene)
    }


@follows("rho")
def _curves(scene: Scene) -> Frame:
    """The curve for each distance, and a line at each scale's time."""
    means = scene.diffusion.mean_similarity(_taus(scene))
    scale_lines = {
        "x": tau_span(scene).place(scene.scale_times),
        "tau": scene.scale_times,
        "y": 1.06 + 0.075 * (np.arange(len(scene.scale_times)) % 2),  # names take two rows in turn
        "label": scene.scale_labels,
        "subject": scene.scale_subjects,
    }
    return {f"curve:{d}": {"cosine": means[:, d - 1]} for d in _distances(scene)} | {"scales": scale_lines}


@follows("rho", "tau")
def _current_tau(scene: Scene) -> Frame:
    """The line at the chosen τ, a dot where it crosses each curve, and an axis for it and the scales."""
    t = scene.t
    distances = _distances(scene)
    means = scene.diffusion.mean_similarity(scene.tau)[np.array(distances) - 1]
    span = tau_span(scene)
    slowest = scene.diffusion.slowest
    x = span.place([scene.tau])
    return {
        "now": {"x": x},
        "fit": span.fit(
            min(0.03, x[0] / 1.3, min(scene.scale_times) / 2),
            max(3 / slowest, 1.3 * x[0], 1.6 * max(scene.scale_times)),
        ),
        "points": {
            "x": x.repeat(len(means)),
            "tau": [scene.tau] * len(means),
            "cosine": means,
            "label": [scene.distance_label(d) for d in distances],
            "colour": [scene.distance_colour(d) for d in distances],
        },
        "caption": t.sentences(
            t(
                "fig-cosine-curves.caption",
                tau=num(scene.tau),
                means=t.listing(f"{mean:.2f}" for mean in means),
            ),
            scene.grouping_note(),
        ),
    }


@cache
def _big_list_fields() -> dict[str, str]:
    """The mean cosines at meso for 26 categories of 12 words, at the default ρ and at the suggested one."""
    big = tl.Hierarchy({str(g): [f"{g}-{k}" for k in range(12)] for g in range(26)})
    default = tl.Diffusion(big)
    better = tl.suggest(big)
    within, across = default.mean_similarity(default.scale_times[1])
    cosines = {"within": within, "across": across, "good_within": better.within, "good_across": better.across}
    return {name: f"{value:.3f}" for name, value in cosines.items()} | {"rho": num(better.rho)}


@follows()
def _big_list_bend(scene: Scene) -> Frame:
    """The note on how the default settings fare on a much longer list."""
    return {"bend": scene.t("fig-cosine-curves.bend", **_big_list_fields())}


def _view_curves(plots: FigurePlots) -> None:
    scene, palette = plots.scene, plots.palette
    span = tau_span(scene)
    tip = ["label", "tau", "cosine"]
    chart = plots.chart(span.range, (-0.03, 1.19), log="x")
    span.draw(chart, "below", plots.t("axis.tau"))
    chart.axis("left", plots.t("fig-cosine-curves.y"), UNIT_TICKS, bounds=(0, 1))
    chart.fit("x")
    scale_line = bk.Segment(
        x0="x", x1="x", y0=0, y1=1.02, line_color=palette.muted, line_dash=[4, 3], line_alpha=0.6
    )
    chart.draw("scales", scale_line, ["label", "tau"])
    chart.text("scales", text="label")
    chart.draw("now", bk.Segment(x0="x", x1="x", y0=0, y1=1.02, line_color=palette.ink, line_width=1.5))
    for d in _distances(scene):
        chart.line(f"curve:{d}", scene.distance_colour(d), tip, y="cosine")
    chart.dots("points", tip, 9, y="cosine")
    chart.knob("now", x="x", y=0.98)
    least = 10.0**span.low
    chart.draggable(
        "line", x=chart.track("tau", [span.zero, least, 10**span.high], [0, least, 10**span.high])
    )
    chart.key([(f"— {scene.distance_label(d)}", scene.distance_colour(d)) for d in _distances(scene)], top=62)


def _visible_times(scene: Scene) -> tuple[float, float]:
    """The times between which there is something to see, apart from the pauses' ranges."""
    return scene.scale_times.min() / 2, 3 * max(band.end for band in scene.diffusion.bands)


@follows("rho")
def _regions(scene: Scene) -> Frame:
    """The region of each level that has one, and a last region in which nothing is resolved."""
    span = tau_span(scene)
    bands = [band for band in scene.diffusion.bands if band.resolved]
    starts = [band.start for band in bands]
    ends = [band.end for band in bands]
    left = np.maximum([*starts, max(band.end for band in scene.diffusion.bands)], 10.0**span.low)
    right = np.array([*ends, 10**span.high])
    first, last = _visible_times(scene)
    return {
        "regions": {
            "left": left,
            "right": right,
            "start": [*starts, left[-1]],
            "end": [*ends, np.inf],
            "x": np.sqrt(left.clip(first) * right.clip(max=last)),
            "y": -0.95 - 0.32 * (np.arange(len(left)) % 2),  # names take two rows in turn
            "label": [*(scene.level_label(band.level) for band in bands), scene.t("fig-regions.nothing")],
            "colour": [*(scene.palette.level(band.level) for band in bands), scene.palette.muted],
            "subject": [*(scene.subjects.level(band.level) for band in bands), np.nan],
        }
    }


def fits(scene: Scene) -> list[bool | None]:
    """Whether each scale's range [τ, rτ] stays in its own level's region. None if it has no level."""
    bands = {band.level: band for band in scene.diffusion.bands}
    return [
        bool(bands[s].holds(tau, scene["r"] * tau)) if s in bands else None
        for s, tau in enumerate(scene.scale_times)
    ]


def _verdict_sentences(scene: Scene, verdicts: list[bool | None]) -> str:
    sentences = []
    for verdict, key in ((False, "fig-regions.some_leave"), (None, "fig-regions.some_lack")):
        if names := [name for name, own in zip(scene.scale_labels, verdicts, strict=True) if own is verdict]:
            sentences.append(scene.t(key, scales=scene.t.listing(names)))
    return scene.t.sentences(*sentences) or scene.t("fig-regions.all_fit")


@follows("rho", "r", "p90", "phi")
def _ranges(scene: Scene) -> Frame:
    """Each scale's range from τ to rτ, how far the longest pause goes beyond it, and whether it fits."""
    t, times = scene.t, scene.scale_times
    verdicts = fits(scene)
    outcomes = [t(_VERDICT_KEYS[fit]) for fit in verdicts]
    capped = scene.lift.times(scene.dataset.cap or CAP)
    unresolved = [scene.level_label(band.level) for band in scene.diffusion.bands if not band.resolved]
    caption = t(
        "fig-regions.caption" if scene["r"] > 1 else "fig-regions.unstretched",
        r=num(scene["r"]),
        stretch=num(capped[0] / times[0]),
        verdicts=_verdict_sentences(scene, verdicts),
    )
    first, last = _visible_times(scene)
    return {
        "fit": tau_span(scene).fit(
            max(first, 0.01), max(last, 1.3 * capped.max(), 1.3 * scene["r"] * times.max())
        ),
        "ranges": {
            "y": np.arange(len(times)),
            "start": times,
            "end": scene["r"] * times,
            "cap": capped,
            "label": scene.scale_labels,
            "colour": [scene.palette.pause] * len(times),
            "subject": scene.scale_subjects,
            "x": np.sqrt(times * capped),
            "text": [_VERDICT_SIGNS[fit] + outcome for fit, outcome in zip(verdicts, outcomes, strict=True)],
        },
        "caption": t.sentences(
            caption,
            t("fig-regions.unresolved", levels=t.listing(unresolved)) if unresolved else "",
            scene.gap_note(),
        ),
    }


def is_searched(scene: Scene) -> bool:
    """Whether the span of ρ in which all scales fit is quick to find."""
    return scene["scales"] == "paper" and scene.dataset.block_count <= _MOST_BLOCKS_TO_SEARCH


@follows("r")
def _fitting_rhos_bend(scene: Scene) -> Frame:
    """The note on the span of ρ in which all the scales fit."""
    t = scene.t
    r = num(scene["r"])
    if not is_searched(scene):
        return {"bend": t("fig-regions.bend_general")}
    if window := scene.dataset.fitting_range(scene["r"]):
        return {"bend": t("fig-regions.bend", r=r, low=f"{window[0]:.1f}", high=f"{window[1]:.1f}")}
    return {"bend": t("fig-regions.bend_never", r=r, most=num(scene.dataset.rho_max))}


def _view_regions(plots: FigurePlots) -> None:
    scene = plots.scene
    span = tau_span(scene)
    count = len(scene.scale_times)
    chart = plots.chart((10.0**span.low, 10**span.high), (count - 0.5, -1.5), log="x")
    span.draw(chart, "below", plots.t("axis.tau"), zero=False)
    chart.fit("x")
    chart.names("left", scene.scale_labels, size=12, subjects=scene.scale_subjects)
    wash = {"fill_color": "colour", "fill_alpha": 0.12, "line_color": plots.palette.paper}
    chart.draw(
        "regions",
        bk.Quad(left="left", right="right", top=-0.75, bottom=count - 0.5, **wash),
        ["label", "start", "end"],
    )
    chart.as_backdrop()
    chart.text("regions", 12, "colour", text="label")
    dashes = {"line_color": "colour", "line_dash": [3, 2], "line_width": 2}
    chart.draw("ranges", bk.Segment(x0="end", x1="cap", y0="y", y1="y", **dashes))
    chart.dots("ranges", x="cap", y="y", marker="dash", angle=1.5708, size=10, line_color="colour")
    bar = bk.HBar(y="y", left="start", right="end", height=0.26, fill_color="colour", line_color="colour")
    chart.draw("ranges", bar, ["label", "start", "end", "cap"])
    above = dodge("y", -bar.height / 2)  # however thick the frame makes the bar
    chart.text("ranges", colour=plots.palette.ink, y=above, text_baseline="bottom", y_offset=-2)


COSINE_CURVES = FigureSpec(
    "cosine-curves",
    [_curve_places, _curves, _current_tau, _big_list_bend],
    _view_curves,
    [PlotBox(370)],
    ghosts=("curve", "points", "fit"),
    width="half",
)
REGIONS = FigureSpec(
    "regions",
    [_regions, _ranges, _fitting_rhos_bend],
    _view_regions,
    lambda scene: [PlotBox(110 + 52 * len(scene.scale_times))],
    controls=("r", "p90"),
    offline=OfflineRules(also=("r",)),
    ghosts=("ranges", "fit"),
)
