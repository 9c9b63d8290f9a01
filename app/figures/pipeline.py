"""Figure 13: a sequence through normalisation, the gates and fusion."""

import numpy as np
from bokeh import models as bk

import trajlift_core as tl

from ..drawing.chart import Board, mapped
from ..drawing.scene import Scene
from ..drawing.spec import FigureSpec, Frame, PlotBox, follows
from ..text import num
from .pauses import position_labels, sequence_note
from .residuals import pause_ratios

_REACH = 4.0  # the colour scale of the normalised entries runs from minus this to this


def _count(scene: Scene) -> int:
    return len(scene.dataset.classifier.scale_times if scene.dataset.classifier else scene.scale_times)


def _sources(scene: Scene) -> list[str]:
    count = _count(scene)
    return [*(f"block:{s}" for s in range(count)), *(f"gate:{s}" for s in range(1, count)), "fused"]


def _fusion(scene: Scene) -> tl.Fusion:
    if scene.dataset.classifier:
        fusion = scene.dataset.classifier.fuse(scene.recalled, scene["pauses"])
        return tl.Fusion(*(array[scene.window] for array in fusion))
    return scene.lift.lift(
        [scene.recalled[k] for k in scene.window], np.array(scene["pauses"])[scene.window]
    ).fuse()


@follows()
def _places(scene: Scene) -> Frame:
    rows, slots = position_labels(scene), scene.slot_labels
    y, x = np.divmod(np.arange(len(rows) * 2 * len(slots)), 2 * len(slots))
    cells = {
        "x": x + (x >= len(slots)),
        "y": y,
        "label": [f"{row} · {half} · {slot}" for row in rows for half in ("z_mod", "Δz") for slot in slots],
        "pick": [f"position={scene.window[row] + 1}" for row in y],
    }
    return dict.fromkeys(_sources(scene), cells)


@follows("rho", "r", "p90", "pauses")
def _entries(scene: Scene) -> Frame:
    fusion = _fusion(scene)
    stacked = np.concatenate([fusion.blocks, fusion.gates, fusion.fused[:, None]], axis=1)
    halves = stacked.reshape(*stacked.shape[:2], 2, -1)
    words = scene.hierarchy.indices(scene.recalled[k] for k in scene.window)
    slots = np.stack(
        [scene.marks.slots(row, word, mean=True) for row, word in zip(halves, words, strict=True)], axis=1
    )
    return {name: {"entry": entries.ravel()} for name, entries in zip(_sources(scene), slots, strict=True)}


@follows("position")
def _cursor(scene: Scene) -> Frame:
    return {"cursor": {"y": [scene["position"] - 1 - scene.window[0]]}}


@follows("rho", "r", "p90", "position")
def _words(scene: Scene) -> Frame:
    t, classifier = scene.t, scene.dataset.classifier
    before, after = (
        t.listing("–" if np.isnan(x) else f"{x:.2f}" for x in ratios) for ratios in pause_ratios(scene)
    )
    gates = t("fig13.untrained")
    if classifier:
        times, gammas = (
            t.listing(map(num, values)) for values in (classifier.scale_times, classifier.gammas)
        )
        gates = t("fig13.trained", rho=num(classifier.rho), times=times, gammas=gammas)
    caption = t("fig13.caption", width=2 * len(scene.hierarchy))
    return {
        "caption": t.sentences(caption, gates, sequence_note(scene), scene.collapse_note("fig13.collapsed")),
        "bend": t("fig13.bend", before=before, after=after),
    }


def _boxes(scene: Scene) -> list[PlotBox]:
    count = _count(scene)
    across = count if count <= 3 else 2 if count == 4 else 3
    return [PlotBox(62 + 15 * max(len(scene.window), 5), k // across) for k in range(2 * count)]


def _view(board: Board) -> None:
    scene, t, palette = board.scene, board.t, board.palette
    rows, half = position_labels(scene), len(scene.slot_labels)
    for source in _sources(scene):
        kind, _, s = source.partition(":")
        chart = board.chart(
            (-0.7, 2.12 * half + 0.5), (len(rows) - 0.4, -0.6), name=source.replace(":", "-") if s else ""
        )
        trained = "gate_trained" if kind == "gate" and scene.dataset.classifier else kind
        title = t(f"fig13.{trained}", scale=scene.scale_label(int(s or 0)))
        chart.heading(title, palette.scale(int(s)) if s else "")
        chart.names("left", rows, size=10)
        chart.axis(
            "below",
            ticks={(half - 1) / 2: "z_mod", (3 * half + 1) / 2: "Δz"},
            major_tick_out=0,
            axis_line_color=None,
        )
        stops, low, high = (
            (palette.ramp, 0.0, 1.0) if kind == "gate" else (palette.diverging, -_REACH, _REACH)
        )
        ticks = {0: f"{low:g}", 0.5: f"{(low + high) / 2:g}", 1: f"{high:g}"}
        chart.colour_bar(stops, ticks, (2.06 * half + 0.5, 2.12 * half + 0.5, len(rows) - 0.5, -0.5))
        fill = mapped("entry", board.mapper(stops, low, high))
        cell = bk.Rect(x="x", y="y", width=1, height=0.92, dilate=True, fill_color=fill, line_color=None)
        chart.draw(source, cell, ["label", "entry"], pick=True)
        chart.draw(
            "cursor",
            bk.Rect(x=half, y="y", width=2 * half + 1, height=1, fill_color=None, line_color=palette.ink),
        )


PIPELINE = FigureSpec(
    13,
    [_places, _entries, _cursor, _words],
    _view,
    _boxes,
    controls=("position", "latency"),
    drawn_for=("sequence", "window"),
    bend=True,
)
