"""Figure 5, "spectrum": the eigenvalues, which fall into a band for each level, and one mode of each band."""

import itertools

import numpy as np
from bokeh import models as bk

from ...drawing.axes import lambda_span
from ...drawing.figure_plots import FigurePlots
from ...drawing.scene import Scene
from ...drawing.spec import FigureSpec, Frame, PlotBox, follows
from ...text import num

_MOST_DOTS = 40  # for one band
_MOST_BARS = 200  # for one mode


def _column_edges(scene: Scene) -> np.ndarray:
    """The edges of the columns on the x axis: one for λ = 0, and then one for each band, coarsest first."""
    widths = [1.6 if len(band.eigenvalues) > 6 else 1 for band in scene.diffusion.bands[::-1]]
    return np.cumsum([0, 0.7, *widths])


def _dots(scene: Scene) -> dict[str, object]:
    """A dot for λ = 0, and then for each eigenvalue. Those of a large band are sampled evenly."""
    edges = _column_edges(scene)
    x = [edges[1] / 2]
    values = [0.0]
    labels = [scene.t("fig-spectrum.constant")]
    colours = [scene.palette.muted]
    subjects = [np.nan]
    for band, left, right in zip(scene.diffusion.bands[::-1], edges[1:], edges[2:], strict=False):
        count = min(len(band.eigenvalues), _MOST_DOTS)
        sample = np.linspace(0, len(band.eigenvalues) - 1, count).round().astype(int)
        x += list(left + (right - left) * (np.arange(count) + 1) / (count + 1))
        values += list(band.eigenvalues[sample])
        labels += [scene.level_label(band.level)] * count
        colours += [scene.palette.level(band.level)] * count
        subjects += [scene.subjects.level(band.level)] * count
    y = [np.nan, *values[1:]]  # the view draws λ = 0 itself
    return {"x": x, "eigenvalue": values, "y": y, "label": labels, "colour": colours, "subject": subjects}


@follows("rho")
def eigenvalues(scene: Scene) -> Frame:
    """The eigenvalues, and the gap from the top of each band to the bottom of the next."""
    t = scene.t
    bands = scene.diffusion.bands[::-1]  # coarsest first, so that the eigenvalues rise
    low = np.array([band.eigenvalues[-1] for band in bands[:-1]])
    high = np.array([band.eigenvalues[0] for band in bands[1:]])
    ratios = high / low
    least, greatest = scene.diffusion.slowest, scene.diffusion.eigenvalues[-1]
    bottom = least / (6 * greatest / least) ** 0.17  # leaves a share of the axis free for λ = 0
    return {
        "dots": _dots(scene),
        "fit": lambda_span(scene).fit(bottom, 1.3 * greatest),
        "gaps": {
            "x": _column_edges(scene)[2:-1],
            "low": low,
            "high": high,
            "y": np.sqrt(low * high),
            "text": [f"×{num(ratio)}" if ratio > 1 + 1e-9 else t("fig-spectrum.no_gap") for ratio in ratios],
            "ratio": ratios,
        },
        "bend": _bend(scene, low, high),
    }


def bands_caption(scene: Scene, key: str) -> str:
    """The sentence with this text key on the bands' sizes and eigenvalues, and the notes on them."""
    t, bands = scene.t, scene.diffusion.bands
    band_texts = [
        t(
            "fig-spectrum.band",
            level=scene.level_label(band.level),
            count=len(band.eigenvalues),
            at=_interval(band.eigenvalues),
        )
        for band in bands
    ]
    thinned = any(len(band.eigenvalues) > _MOST_DOTS for band in bands)
    return t.sentences(
        t(key, count=len(scene.hierarchy), parts=_steady_modes(scene), bands=t.listing(band_texts)),
        t("fig-spectrum.thinned", most=_MOST_DOTS) if thinned else "",
        scene.gap_note(),
    )


def _steady_modes(scene: Scene) -> int:
    return int(scene.diffusion.parts.max()) + 1


def _bend(scene: Scene, low: np.ndarray, high: np.ndarray) -> str:
    """The note that gives each gap both as a ratio and as a difference."""
    t = scene.t
    if scene.dataset.is_network:
        return t("fig-spectrum.bend_network")
    if scene["rho"] == 1 or not len(low):
        return t("fig-spectrum.bend_flat")
    gaps = [
        t("fig-spectrum.gap", ratio=num(above / below), difference=num(above - below))
        if above > below
        else t("fig-spectrum.no_gap")
        for below, above in zip(low[::-1], high[::-1], strict=True)
    ]
    return t("fig-spectrum.bend", rho=num(scene["rho"]), gaps=t.listing(gaps))


def _interval(values: np.ndarray) -> str:
    """The first and the last value as "1–2", or one number if they read the same."""
    return "–".join(dict.fromkeys((num(values[0]), num(values[-1]))))


@follows("rho")
def _modes(scene: Scene) -> Frame:
    """One mode of each band, as a row of bars.

    In a long list, the words of a category share a bar where the mode is equal on them, and zeros are
    left out.
    """
    h = scene.hierarchy
    rows = []
    for row, band in enumerate(scene.diffusion.bands):
        mode = band.mode
        level = 1 if scene.marks.collapsed and band.level and not scene.dataset.graph else 0
        starts = h.starts(level)
        sizes = h.sizes(level)
        names = scene.dataset.names(level)
        keep = np.flatnonzero(abs(mode[starts]) > 1e-9) if scene.marks.collapsed else np.arange(len(starts))
        if scene.dataset.graph:  # its modes may sit on a few words, which even sampling would miss
            keep = np.sort(keep[np.argsort(-abs(mode[keep]).round(12), kind="stable")[:_MOST_BARS]])
        else:
            keep = keep[:: 1 + len(keep) // _MOST_BARS]
        entries = mode[starts[keep]]
        rows.append(
            {
                "left": starts[keep] + 0.1,
                "right": starts[keep] + sizes[keep] - 0.1,
                "base": np.full(len(keep), row),
                "tip": row + 0.36 * entries / abs(mode).max(),
                "entry": entries,
                "label": [f"{scene.level_label(band.level)}: {scene.translate(names[k])}" for k in keep],
                "colour": [scene.palette.level(band.level)] * len(keep),
                "subject": [scene.subjects.level(band.level)] * len(keep),
                "partner": scene.subjects.groups(level, keep),
            }
        )
    return {
        "modes": {name: list(itertools.chain(*(row[name] for row in rows))) for name in rows[0]},
        "caption": scene.t.sentences(
            bands_caption(scene, "fig-spectrum.caption"), scene.ticks_note(uneven=True)
        ),
    }


def _view(plots: FigurePlots) -> None:
    view_eigenvalues(plots)
    _view_modes(plots)


def view_eigenvalues(plots: FigurePlots) -> None:
    scene, t, bands = plots.scene, plots.t, plots.scene.diffusion.bands
    span = lambda_span(scene)
    edges = _column_edges(scene)
    chart = plots.chart((0, float(edges[-1])), span.range, log="y")
    span.draw(chart, "left", t("axis.lambda"), zero=False)
    chart.when_compact(chart.plot.left[0], axis_label=None)
    chart.fit("y")
    # A log axis has no place for 0, so the steady mode sits on its floor, wherever that is.
    chart.plot.extra_y_ranges = {"floor": bk.Range1d(0, 1)}
    chart.plot.extra_y_scales = {"floor": bk.LinearScale()}
    steady = {"x": [edges[1] / 2], "y": [0.025], "text": ["λ = 0"]}
    chart.dots(steady, y="y", fill_color=plots.palette.muted)
    chart.text(steady, text_baseline="bottom", y_offset=-7)
    for renderer in chart.plot.renderers:
        renderer.y_range_name = "floor"
    names = [
        f"{t('fig-spectrum.constant')}\n{_steady_modes(scene)}",
        *(f"{scene.level_label(b.level)}\n{len(b.eigenvalues)}" for b in bands[::-1]),
    ]
    ticks = dict(zip((edges[:-1] + edges[1:]) / 2, names, strict=True))
    axis = chart.axis(
        "below", t("fig-spectrum.x"), ticks, major_tick_line_color=None, major_label_text_align="center"
    )
    subjects = [np.nan, *(scene.subjects.level(band.level) for band in bands[::-1])]
    chart.point_at_ticks(axis, "below", ticks, subjects)
    # In a tile the names take two rows in turn, and have no counts.
    in_turn = {at: "\n" * (k % 2) + name.split("\n")[0] for k, (at, name) in enumerate(ticks.items())}
    brief = chart.axis("below", "", in_turn, major_tick_line_color=None, major_label_policy=bk.AllLabels())
    chart.point_at_ticks(brief, "below", ticks, subjects)
    chart.swap_when_compact(axis, brief)
    chart.draw("gaps", bk.Segment(x0="x", x1="x", y0="low", y1="high", line_color=plots.palette.ink))
    chart.numbers("gaps", "ratio", "low", "high")
    for end in ("low", "high"):
        chart.dots("gaps", y=end, marker="dash", fill_color=None, line_color=plots.palette.ink)
    chart.text(
        "gaps", colour=plots.palette.ink, text_align="left", text_baseline="top", x_offset=5, y_offset=3
    )
    chart.dots("dots", ["label", "eigenvalue"], 8, y="y")


def _view_modes(plots: FigurePlots) -> None:
    scene, t, bands = plots.scene, plots.t, plots.scene.diffusion.bands
    modes = plots.chart((0, len(scene.hierarchy)), (-0.45, len(bands) - 0.35), name="modes")
    modes.names(
        "below",
        scene.mark_labels,
        list(scene.marks.starts + scene.marks.sizes / 2),
        picks=scene.mark_picks,
        subjects=scene.mark_subjects,
    )
    rows = list(range(len(bands)))
    modes.draw({"y": rows}, bk.HSpan(y="y", line_color=plots.palette.rule))
    titles = {
        "y": [row + 0.47 for row in rows],
        "text": [t("fig-spectrum.mode", level=scene.level_label(band.level)) for band in bands],
        "colour": [plots.palette.level(band.level) for band in bands],
        "subject": [scene.subjects.level(band.level) for band in bands],
    }
    modes.text(titles, colour="colour", x=0, text_align="left")
    bar = bk.Quad(
        left="left", right="right", bottom="base", top="tip", fill_color="colour", line_color="colour"
    )
    modes.draw("modes", bar, ["label", "entry"])


SPECTRUM = FigureSpec(
    "spectrum",
    [eigenvalues, _modes],
    _view,
    [PlotBox(340), PlotBox(340, compact="left out")],
    ghosts=("dots", "fit"),
    tile=(300, 230),
)
