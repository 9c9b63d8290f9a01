"""Figure 16, "resolution": whether the method fits a list, judged by which levels each scale resolves.

Bars show the mean cosine at each scale for words at each distance, and a table gives each level's range of τ.
"""

import numpy as np
from bokeh import models as bk

from ...drawing.axes import UNIT_TICKS
from ...drawing.chart import solid
from ...drawing.figure_plots import FigurePlots
from ...drawing.scene import Scene
from ...drawing.spec import FigureSpec, Frame, PlotBox, follows
from ...text import num

_MOST_NUMBERED_BARS, _MOST_FINDINGS = 9, 4


def _bars(scene: Scene) -> dict[str, object]:
    """A cluster of bars for each scale, with a bar for each distance between two words."""
    times = scene.scale_times
    levels = [band.level for band in scene.diffusion.bands]
    means = scene.diffusion.mean_similarity(times)[:, levels].ravel()
    offsets = 0.8 * (np.arange(len(levels)) + 0.5) / len(levels) - 0.4
    return {
        "x": (np.arange(len(times))[:, None] + offsets).ravel(),
        "cosine": means,
        "text": [f"{mean:.2f}" if len(means) <= _MOST_NUMBERED_BARS else "" for mean in means],
        "label": [f"{name}: {scene.distance_label(k + 1)}" for name in scene.scale_labels for k in levels],
        "colour": [scene.distance_colour(k + 1) for k in levels] * len(times),
        "subject": np.repeat(scene.scale_subjects, len(levels)),
    }


@follows("rho")
def _resolution(scene: Scene) -> Frame:
    """The bars, the table of levels, and a caption that says what each scale resolves."""
    t, bands = scene.t, scene.diffusion.bands
    scales = list(zip(scene.scale_labels, scene.scale_times, strict=True))
    resolved = [
        t.listing(scene.level_label(band.level) for band in bands if band.holds(tau, tau))
        or t("fig-resolution.no_level")
        for _, tau in scales
    ]
    verdicts = [
        t("fig-regions.verdict", scale=name, verdict=levels)
        for name, levels in zip(scene.scale_labels, resolved, strict=True)
    ]
    findings = [
        t("fig-resolution.shows", levels=levels) if len(scales) <= _MOST_FINDINGS else ""
        for levels in resolved
    ]
    scales_by_band = [[name for name, tau in scales if band.holds(tau, tau)] for band in bands]
    return {
        "bars": _bars(scene),
        "findings": {"x": np.arange(len(scales)), "text": [text.replace(" ", "\n", 1) for text in findings]},
        "table": {
            "level": [scene.level_label(band.level) for band in bands],
            "gap": [
                f"×{num(band.end / band.start)}" if band.start and band.resolved else "–" for band in bands
            ],
            "region": [
                f"{num(band.start)} – {num(band.end)}" if band.resolved else t("fig-resolution.unresolved")
                for band in bands
            ],
            "scales": [t.listing(names) or "–" for names in scales_by_band],
        },
        "caption": t.sentences(
            t("fig-resolution.caption", rho=num(scene["rho"]), resolves=t.listing(verdicts)), scene.gap_note()
        ),
    }


def _view(plots: FigurePlots) -> None:
    scene = plots.scene
    levels = [band.level for band in scene.diffusion.bands]
    chart = plots.chart((-0.55, len(scene.scale_times) - 0.45), (0, 1.35))
    chart.axis("below", ticks=dict(enumerate(scene.scale_labels)), major_tick_out=0)
    chart.axis("left", plots.t("fig-cosine-curves.y"), UNIT_TICKS, bounds=(0, 1))
    chart.draw(
        "bars", bk.VBar(x="x", top="cosine", width=0.7 / len(levels), **solid("colour")), ["label", "cosine"]
    )
    chart.text("bars", 10, y="cosine", text_baseline="bottom", y_offset=-2)
    chart.text("findings", 11.5, plots.palette.ink, bold=True, y=1.24)
    entries = [(f"■ {scene.distance_label(k + 1)}", scene.distance_colour(k + 1)) for k in levels]
    chart.key(entries, top=48)


RESOLUTION = FigureSpec(
    "resolution",
    [_resolution],
    _view,
    [PlotBox(290)],
    controls=("rho",),
    width="text",
    template="figures/resolution.html",
    pages=("data",),
)
