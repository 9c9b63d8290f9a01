"""Figure 14: ST-XOR walks, their matching marginals, and what the probe can tell from them."""

from functools import lru_cache
from itertools import pairwise

import numpy as np
from bokeh import models as bk

from trajlift_core.classifier import probe

from ..drawing.chart import Board, solid
from ..drawing.scene import Scene
from ..drawing.spec import FigureSpec, Frame, PlotBox, follows
from ..text import num, percent

_FEATURES = ("structure", "timing", "added", "product")
_EDGES = np.geomspace(0.05, 30, 49)
_TALLEST = 5.5
_probe = lru_cache(maxsize=16)(probe)


@follows("rho", "variant", "probe_scales", "noise", "shuffle")
def _results(scene: Scene) -> Frame:
    t, scales = scene.t, tuple(scene["probe_scales"])
    result = _probe(
        scene["variant"],
        rho=scene["rho"],
        scales=scales,
        noise=scene["noise"],
        shuffle_pauses=scene["shuffle"],
    )
    walks, frame, staying = result.walks, {}, []
    for label in (0, 1):
        chosen, name = walks.labels == label, t(f"fig14.class{label}")
        words = [walks.hierarchy.words[at] for at in walks.words[chosen][0]]
        pauses, stays = walks.pauses[chosen, :-1], walks.stays[chosen]
        frame[f"walk:{label}"] = {
            "x": np.arange(len(words) - 1) + 0.5,
            "pause": pauses[0],
            "top": np.minimum(pauses[0], 0.8 * _TALLEST),
            "colour": [scene.palette.category(0 if stay else 2) for stay in stays[0]],
            "label": [f"{name}: {a} → {b}" for a, b in pairwise(words)],
        }
        frame[f"words:{label}"] = {
            "x": np.arange(len(words)),
            "y": -0.4 - 0.6 * (np.arange(len(words)) % 2),
            "text": words,
        }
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


def _view(board: Board) -> None:
    t, palette = board.t, board.palette
    for label in (0, 1):
        walk = board.chart((-0.7, 11.7), (-1.4, _TALLEST), name=f"walk-{label}")
        walk.heading(t(f"fig14.class{label}"))
        walk.axis("left", t("axis.pause"), {0: "0", 2: "2", 4: "4"}, bounds=(0, 4))
        walk.draw(
            f"walk:{label}", bk.VBar(x="x", top="top", width=0.6, **solid("colour")), ["label", "pause"]
        )
        walk.text(f"words:{label}", 10)
        key = {"x": [0, 5.5], "text": [f"■ {t('fig14.stay')}", f"■ {t('fig14.leave')}"]}
        walk.text(
            key | {"colour": [palette.category(0), palette.category(2)]},
            12,
            "colour",
            y=5.05,
            text_align="left",
        )

    marginals = board.chart(
        (_EDGES[0], _EDGES[-1]), bk.DataRange1d(start=0, range_padding=0.9), name="pauses", log="x"
    )
    marginals.heading(t("fig14.marginals"))
    marginals.axis("below", t("axis.pause"), {0.1: "0.1", 0.5: "0.5", 3: "3", 10: "10"})
    marginals.axis("left", t("fig14.share"))
    marginals.dots({"x": [1], "value": [0.15]}, fill_color=None, line_color=None)
    tip = ["label", "pause", "share"]
    marginals.line("marginal:0", palette.category(1), tip, 5, x="pause", y="share")
    marginals.line("marginal:1", palette.ink, tip, 1.5, x="pause", y="share", line_dash=[4, 3])
    marginals.key([(f"▬ {t('fig14.class0')}", palette.category(0)), (f"╌ {t('fig14.class1')}", palette.ink)])

    scores = board.chart((0, 1.17), (3.6, -0.9))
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
    14,
    [_results],
    _view,
    [PlotBox(180), PlotBox(180), PlotBox(240, 1), PlotBox(240, 1)],
    controls=("variant", "probe_scales", "noise", "shuffle"),
    slow=True,
)
