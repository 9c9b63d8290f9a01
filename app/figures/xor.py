"""Figure 14: ST-XOR walks, their matching marginals, and what the probe can tell from them."""

from functools import lru_cache
from typing import Any

import numpy as np
from bokeh import models as bk

from trajlift_core.classifier import probe

from ..drawing.chart import solid
from ..drawing.figure_plots import FigurePlots
from ..drawing.scene import Scene
from ..drawing.spec import FigureSpec, Frame, OfflineRules, PlotBox, follows
from ..text import num, percent

_FEATURES = ("structure", "timing", "added", "product")
_EDGES = np.geomspace(0.05, 30, 49)
_probe = lru_cache(maxsize=16)(probe)


def _walk(scene: Scene, label: int, groups: np.ndarray, pauses: np.ndarray, heading: str) -> Frame:
    """Time runs across, and each group that the walk visits has a lane. A step is as long as its pause."""
    t, lanes, stays = scene.t, [*dict.fromkeys(groups.tolist())], np.diff(groups) == 0
    heights = (np.arange(len(lanes)) + 0.5) / max(len(lanes), 4)
    x, y = np.append(0, pauses.cumsum()), heights[[lanes.index(group) for group in groups]]
    names = [t("fig14.group", number=group + 1) for group in lanes]
    return {
        f"walk:{label}": {
            **{"x0": x[:-1], "x1": x[1:], "y0": y[:-1], "y1": y[1:], "pause": pauses},
            "colour": [scene.palette.category(0 if stay else 3) for stay in stays],
            "label": [t("fig14.stay" if stay else "fig14.leave") for stay in stays],
        },
        f"words:{label}": {"time": x, "y": y, "label": [names[[*heights].index(lane)] for lane in y]},
        f"lanes:{label}": {"y": heights, "text": names},
        f"heading:{label}": {"text": [heading]},
    }


@follows("rho", "variant", "probe_scales", "noise", "shuffle", slow=True)
def _results(scene: Scene) -> Frame:
    t, scales = scene.t, tuple(scene["probe_scales"])
    result = _probe(
        scene["variant"],
        rho=scene["rho"],
        scales=scales,
        noise=scene["noise"],
        shuffle_pauses=scene["shuffle"],
    )
    frame: Frame = {}
    walks, staying = result.walks, []
    for label in (0, 1):
        chosen, name = walks.labels == label, t(f"fig14.class{label}")
        pauses, stays = walks.pauses[chosen, :-1], walks.stays[chosen]
        groups = walks.hierarchy.group_ids(walks.hierarchy.depth - 1)[walks.words[chosen]]
        rule = t("fig14.shuffled" if scene["shuffle"] else f"fig14.rule{label}")
        frame |= _walk(scene, label, groups[0], pauses[0], t("fig8.verdict", scale=name, verdict=rule))
        counts = np.histogram(pauses.clip(_EDGES[0], _EDGES[-1]), _EDGES)[0]
        centres = np.sqrt(_EDGES[1:] * _EDGES[:-1])
        frame[f"marginal:{label}"] = {
            "pause": centres,
            "share": counts / pauses.size,
            "label": [name] * len(counts),
        }
        staying.append(percent(stays.mean()))
    accuracy = [getattr(result, name) for name in _FEATURES]
    told = dict(zip(_FEATURES, map(percent, accuracy), strict=True))
    return frame | {
        "accuracy": {
            "y": np.arange(len(accuracy)),
            "accuracy": accuracy,
            "text": list(told.values()),
            "label": [t(f"fig14.{name}") for name in _FEATURES],
            "colour": [scene.palette.muted] * 3 + [scene.palette.scale(1)],
        },
        "caption": t(
            "fig14.caption",
            variant=scene["variant"],
            rho=num(scene["rho"]),
            staying=t.listing(staying),
            **told,
        ),
    }


def _view(plots: FigurePlots) -> None:
    t, palette = plots.t, plots.palette
    for label in (0, 1):
        walk = plots.chart(bk.DataRange1d(start=0, range_padding=0.06), (1, -0.16), name=f"walk-{label}")
        walk.plot.update(min_border_left=round(62 * plots.zoom), min_border_top=round(22 * plots.zoom))
        walk.axis("below", t("fig14.time"))
        walk.draw(f"lanes:{label}", bk.HSpan(y="y", line_color=palette.ink, line_alpha=0.07, line_width=9))
        walk.text(f"lanes:{label}", 10.5, x=0, text_align="right", x_offset=-8)
        step = bk.Segment(
            x0="x0", x1="x1", y0="y0", y1="y1", line_color="colour", line_width=2.5 * plots.zoom
        )
        walk.draw(f"walk:{label}", step, ["label", "pause"])
        walk.dots(f"words:{label}", size=7, x="time", y="y", fill_color=palette.ink)
        walk.numbers(f"words:{label}", "label", "time")
        above: dict[str, Any] = {
            "x": 0,
            "y": -0.16,
            "x_offset": -56 * plots.zoom,
            "text_align": "left",
            "text_baseline": "bottom",
        }
        walk.text(f"heading:{label}", 12, palette.ink, **above)
        key = ("stay", 0), ("leave", 3)
        walk.key([(f"— {t(f'fig14.{name}')}", palette.category(k)) for name, k in key], "top_right")

    marginals = plots.chart(
        (_EDGES[0], _EDGES[-1]), bk.DataRange1d(start=0, range_padding=0.9), name="pauses", log="x"
    )
    marginals.heading(t("fig14.marginals"))
    marginals.axis("below", t("axis.pause"), {0.1: "0.1", 0.5: "0.5", 3: "3", 10: "10"})
    marginals.axis("left", t("fig14.share"))
    marginals.dots({"x": [1], "value": [0.15]}, fill_color=None, line_color=None)
    tip = ["label", "pause", "share"]
    marginals.line("marginal:0", palette.category(4), tip, 5, x="pause", y="share")
    marginals.line("marginal:1", palette.ink, tip, 1.5, x="pause", y="share", line_dash=[4, 3])
    marginals.key([(f"▬ {t('fig14.class0')}", palette.category(4)), (f"╌ {t('fig14.class1')}", palette.ink)])

    scores = plots.chart((0, 1.17), (3.6, -0.9))
    scores.heading(t("fig14.probe"))
    scores.names("left", [t(f"fig14.{name}") for name in _FEATURES], size=12)
    scores.axis("below", t("fig14.x"), {0: "0%", 0.5: "50%", 1: "100%"}, bounds=(0, 1))
    scores.draw(
        "accuracy", bk.HBar(y="y", right="accuracy", height=0.6, **solid("colour")), ["label", "accuracy"]
    )
    scores.draw(
        {"x": [0.5]}, bk.Segment(x0="x", x1="x", y0=-0.5, y1=3.6, line_color=palette.ink, line_dash="dotted")
    )
    scores.text({"text": [t("fig14.chance")]}, x=0.5, y=-0.7)
    scores.text("accuracy", 12, palette.ink, x="accuracy", text_align="left", x_offset=5)


XOR = FigureSpec(
    "st-xor",
    [_results],
    _view,
    [PlotBox(240), PlotBox(240), PlotBox(240, 1), PlotBox(240, 1)],
    draws="walks",
    controls=("variant", "probe_scales", "noise", "shuffle"),
    offline=OfflineRules(fixed=("rho",), note="offline.probe"),
)
