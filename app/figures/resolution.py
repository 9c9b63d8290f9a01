"""Figure 16: whether the method fits a list, which is what each scale really resolves."""

import numpy as np
from bokeh import models as bk

from ..drawing.axes import UNIT_TICKS
from ..drawing.chart import solid
from ..drawing.figure_plots import FigurePlots
from ..drawing.scene import Scene
from ..drawing.spec import FigureSpec, Frame, PlotBox, follows
from ..text import num


@follows("rho")
def _fit(scene: Scene) -> Frame:
    t, bands, times = scene.t, scene.diffusion.bands, scene.scale_times
    levels = [band.level for band in bands]
    means = scene.diffusion.mean_similarity(times)[:, levels]
    offsets = 0.8 * (np.arange(len(levels)) + 0.5) / len(levels) - 0.4
    inside = [
        [name for name, tau in zip(scene.scale_labels, times, strict=True) if b.holds(tau, tau)]
        for b in bands
    ]
    resolves = [
        t("fig8.verdict", scale=name, verdict=t.listing(found) or t("fig16.no_level"))
        for name in scene.scale_labels
        for found in [
            [scene.level_label(b.level) for b, names in zip(bands, inside, strict=True) if name in names]
        ]
    ]
    return {
        "bars": {
            "x": (np.arange(len(times))[:, None] + offsets).ravel(),
            "cosine": means.ravel(),
            "text": [f"{mean:.2f}" if means.size <= 9 else "" for mean in means.ravel()],
            "label": [
                f"{name}: {scene.distance_label(k + 1)}" for name in scene.scale_labels for k in levels
            ],
            "colour": [scene.palette.distance(k + 1) for k in levels] * len(times),
        },
        "table": {
            "level": [scene.level_label(level) for level in levels],
            "gap": [f"×{num(b.end / b.start)}" if b.start and b.resolved else "–" for b in bands],
            "region": [
                f"{num(b.start)} – {num(b.end)}" if b.resolved else t("fig16.unresolved") for b in bands
            ],
            "scales": [t.listing(names) or "–" for names in inside],
        },
        "caption": t("fig16.caption", rho=num(scene["rho"]), resolves=t.listing(resolves)),
    }


def _view(plots: FigurePlots) -> None:
    scene, levels = plots.scene, [band.level for band in plots.scene.diffusion.bands]
    chart = plots.chart((-0.55, len(scene.scale_times) - 0.45), (0, 1.12))
    chart.axis("below", ticks=dict(enumerate(scene.scale_labels)), major_tick_out=0)
    chart.axis("left", plots.t("fig7.y"), UNIT_TICKS, bounds=(0, 1))
    chart.draw(
        "bars", bk.VBar(x="x", top="cosine", width=0.7 / len(levels), **solid("colour")), ["label", "cosine"]
    )
    chart.text("bars", 10, y="cosine", text_baseline="bottom", y_offset=-2)
    chart.key([(f"■ {scene.distance_label(k + 1)}", plots.palette.distance(k + 1)) for k in levels])


FIT = FigureSpec(
    "resolution",
    [_fit],
    _view,
    [PlotBox(260)],
    controls=("rho",),
    width="text",
    template="figures/resolution.html",
    pages=("data",),
)
