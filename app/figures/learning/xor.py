"""Figure 14, "st-xor": two classes of invented walks that only structure and timing together can tell apart.

It shows a walk of each class, the classes' matching distributions of pauses (their marginals), and the
accuracy of a linear probe on each kind of feature.
"""

from typing import Any

import numpy as np
from bokeh import models as bk

from trajlift_core.classifier import probe

from ...drawing.chart import solid
from ...drawing.figure_plots import FigurePlots
from ...drawing.scene import Scene
from ...drawing.spec import FigureSpec, Frame, OfflineRules, PlotBox, follows
from ...state import BUILT_IN, built_in
from ...text import num, percent

_FEATURES = ("structure", "timing", "added", "product")
_BIN_EDGES = np.geomspace(0.05, 30, 49)
_CLASSES = (0, 1)


def _probe(variant: str, **settings: Any) -> Any:
    """It does not depend on the list, so every list uses the default one's cache."""
    key = variant, *settings.values()
    return built_in(BUILT_IN[0]).slowly(probe, key, lambda advance: probe(variant, **settings))


def _walk(scene: Scene, label: int, groups: np.ndarray, pauses: np.ndarray, heading: str) -> Frame:
    """Time runs across, and each group that the walk visits has a lane. A step is as long as its pause."""
    t = scene.t
    lanes = list(dict.fromkeys(groups.tolist()))  # the groups, in the order of their first visit
    lane_of_word = [lanes.index(group) for group in groups]
    stays = np.diff(groups) == 0
    heights = (np.arange(len(lanes)) + 0.5) / max(len(lanes), 4)
    x = np.append(0, pauses.cumsum())
    y = heights[lane_of_word]
    names = [t("fig-st-xor.group", number=group + 1) for group in lanes]
    return {
        f"walk:{label}": {
            "x0": x[:-1],
            "x1": x[1:],
            "y0": y[:-1],
            "y1": y[1:],
            "pause": pauses,
            "colour": [scene.palette.level(1) if stay else scene.palette.muted for stay in stays],
            "label": [t("fig-st-xor.stay" if stay else "fig-st-xor.leave") for stay in stays],
        },
        f"words:{label}": {"time": x, "y": y, "label": [names[lane] for lane in lane_of_word]},
        f"lanes:{label}": {"y": heights, "text": names},
        f"heading:{label}": {"text": [heading]},
    }


@follows("rho", "variant", "probe_scales", "noise", "shuffle", slow=True)
def _results(scene: Scene) -> Frame:
    """Fit the probe, and give the first walk and the marginal of each class, and the accuracies."""
    t = scene.t
    scales = tuple(scene["probe_scales"])
    result = _probe(
        scene["variant"],
        rho=scene["rho"],
        scales=scales,
        noise=scene["noise"],
        shuffle_pauses=scene["shuffle"],
    )
    frame: Frame = {}
    walks = result.walks
    staying = []
    for label in _CLASSES:
        chosen = walks.labels == label
        name = t(f"fig-st-xor.class{label}")
        pauses, stays = walks.pauses[chosen, :-1], walks.stays[chosen]
        groups = walks.hierarchy.group_ids(walks.hierarchy.depth - 1)[walks.words[chosen]]
        rule = t("fig-st-xor.shuffled" if scene["shuffle"] else f"fig-st-xor.rule{label}")
        frame |= _walk(scene, label, groups[0], pauses[0], t("fig-regions.verdict", scale=name, verdict=rule))
        counts = np.histogram(pauses.clip(_BIN_EDGES[0], _BIN_EDGES[-1]), _BIN_EDGES)[0]
        centres = np.sqrt(_BIN_EDGES[1:] * _BIN_EDGES[:-1])
        frame[f"marginal:{label}"] = {
            "pause": centres,
            "share": counts / pauses.size,
            "label": [name] * len(counts),
        }
        staying.append(percent(stays.mean()))
    accuracy = [getattr(result, name) for name in _FEATURES]
    percentages = dict(zip(_FEATURES, map(percent, accuracy), strict=True))
    return frame | {
        "accuracy": {
            "y": np.arange(len(accuracy)),
            "accuracy": accuracy,
            "text": list(percentages.values()),
            "label": [t(f"fig-st-xor.{name}") for name in _FEATURES],
            "colour": [scene.palette.muted] * 3 + [scene.palette.ink],
        },
        "caption": t(
            "fig-st-xor.caption",
            variant=scene["variant"],
            rho=num(scene["rho"]),
            staying=t.listing(staying),
            **percentages,
        ),
    }


def _view(plots: FigurePlots) -> None:
    for label in _CLASSES:
        _view_walk(plots, label)
    _view_marginals(plots)
    _view_scores(plots)


def _view_walk(plots: FigurePlots, label: int) -> None:
    t, palette = plots.t, plots.palette
    top = -0.16  # y runs downwards, and the legend takes the room above 0
    walk = plots.chart(bk.DataRange1d(start=0, range_padding=0.06), (1, top), name=f"walk-{label}")
    walk.plot.update(min_border_left=round(62 * plots.zoom), min_border_top=round(22 * plots.zoom))
    walk.axis("below", t("fig-st-xor.time"))
    walk.draw(f"lanes:{label}", bk.HSpan(y="y", line_color=palette.ink, line_alpha=0.07, line_width=9))
    walk.text(f"lanes:{label}", 10.5, x=0, text_align="right", x_offset=-8)
    step = bk.Segment(x0="x0", x1="x1", y0="y0", y1="y1", line_color="colour", line_width=2.5 * plots.zoom)
    walk.draw(f"walk:{label}", step, ["label", "pause"])
    walk.dots(f"words:{label}", size=7, x="time", y="y", fill_color=palette.ink)
    walk.numbers(f"words:{label}", "label", "time")
    corner: dict[str, Any] = {"x": 0, "y": top, "x_offset": -56 * plots.zoom}
    walk.text(f"heading:{label}", 12, palette.ink, text_align="left", text_baseline="bottom", **corner)
    legend = [
        (f"— {t('fig-st-xor.stay')}", palette.level(1)),
        (f"— {t('fig-st-xor.leave')}", palette.muted),
    ]
    walk.key(legend, "top_right")


def _view_marginals(plots: FigurePlots) -> None:
    t, palette = plots.t, plots.palette
    marginals = plots.chart(
        (_BIN_EDGES[0], _BIN_EDGES[-1]), bk.DataRange1d(start=0, range_padding=0.9), name="pauses", log="x"
    )
    marginals.heading(t("fig-st-xor.marginals"))
    marginals.axis("below", t("axis.pause"), {0.1: "0.1", 0.5: "0.5", 3: "3", 10: "10"})
    marginals.axis("left", t("fig-st-xor.share"))
    # An invisible dot gives the y axis a range before the results arrive.
    marginals.dots({"x": [1], "value": [0.15]}, fill_color=None, line_color=None)
    tip = ["label", "pause", "share"]
    marginals.line("marginal:0", palette.category(0), tip, 5, x="pause", y="share")
    marginals.line("marginal:1", palette.ink, tip, 1.5, x="pause", y="share", line_dash=[4, 3])
    marginals.key(
        [(f"▬ {t('fig-st-xor.class0')}", palette.category(0)), (f"– – {t('fig-st-xor.class1')}", palette.ink)]
    )


def _view_scores(plots: FigurePlots) -> None:
    t, palette = plots.t, plots.palette
    scores = plots.chart((0, 1.17), (3.6, -0.9))
    scores.heading(t("fig-st-xor.probe"))
    scores.names("left", [t(f"fig-st-xor.{name}") for name in _FEATURES], size=12)
    scores.axis("below", t("fig-st-xor.x"), {0: "0%", 0.5: "50%", 1: "100%"}, bounds=(0, 1))
    scores.draw(
        "accuracy", bk.HBar(y="y", right="accuracy", height=0.6, **solid("colour")), ["label", "accuracy"]
    )
    scores.draw(
        {"x": [0.5]}, bk.Segment(x0="x", x1="x", y0=-0.5, y1=3.6, line_color=palette.ink, line_dash="dotted")
    )
    scores.text({"text": [t("fig-st-xor.chance")]}, x=0.5, y=-0.7)
    scores.text("accuracy", 12, palette.ink, x="accuracy", text_align="left", x_offset=5)


ST_XOR = FigureSpec(
    "st-xor",
    [_results],
    _view,
    [PlotBox(240), PlotBox(240), PlotBox(240, row=1), PlotBox(240, row=1)],
    draws="walks",
    controls=("variant", "probe_scales", "noise", "shuffle"),
    offline=OfflineRules(fixed=("rho",), note="offline.probe"),
)
