"""Figure 13: from words and pauses, through normalisation, the gates and fusion, to a class."""

from typing import Any, NamedTuple

import numpy as np
from bokeh import models as bk
from bokeh.core.properties import field

import trajlift_core as tl

from ..drawing.chart import Chart, mapped, solid
from ..drawing.figure_plots import FigurePlots
from ..drawing.scene import Scene
from ..drawing.spec import FigureSpec, Frame, PlotBox, follows
from ..text import num
from .pauses import position_labels, sequence_note
from .residuals import pause_ratios

_REACH = 4.0  # the colour scale of the normalised entries runs from minus this to this


def _count(scene: Scene) -> int:
    return len(scene.dataset.classifier.scale_times if scene.dataset.classifier else scene.scale_times)


class _Plan(NamedTuple):
    """Across, the diagram runs from 0 to 1. Down, its unit is one recalled word's row."""

    matrices: dict[str, tuple[float, float, float]]  # by source: its left, its width and its first row
    sums: float  # the row on which the scales are added
    height: float


def _plan(scene: Scene) -> _Plan:
    count, rows = _count(scene), len(scene.window)
    pitch = 0.86 / count
    matrices = {f"block:{s}": (0.165 + s * pitch, pitch - 0.025, 0.0) for s in range(count)}
    sums = rows + 3.8
    if scene.dataset.classifier and count > 1:
        matrices |= {f"gate:{s}": (*matrices[f"block:{s}"][:2], rows + 3.5) for s in range(1, count)}
        sums = 2 * rows + 5.5
    return _Plan(matrices | {"fused": (0.0, 0.5, sums + 2.7)}, sums, sums + rows + 4)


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
    across = (x + 0.5 + (x >= len(slots))) / (2 * len(slots) + 1)
    halves = (scene.t("fig13.embedding"), "Δz")
    labels = [f"{row} · {half} · {slot}" for row in rows for half in halves for slot in slots]
    picks = [f"position={scene.window[row] + 1}" for row in y]
    return {"pauses": {"y": np.arange(len(rows)), "label": rows}} | {
        name: {"x": left + width * across, "y": y + top, "label": labels, "pick": picks}
        for name, (left, width, top) in _plan(scene).matrices.items()
    }


@follows("pauses")
def _pauses(scene: Scene) -> Frame:
    pauses = np.array(scene["pauses"])[scene.window]
    texts = ["?" if np.isnan(pause) else scene.pause_text(pause) for pause in pauses]
    return {"pauses": {"pause": pauses, "text": texts}}


@follows("rho", "r", "p90", "pauses")
def _entries(scene: Scene) -> Frame:
    fusion = _fusion(scene)
    gates = [fusion.gates] if scene.dataset.classifier else []
    stacked = np.concatenate([fusion.blocks, *gates, fusion.fused[:, None]], axis=1)
    halves = stacked.reshape(*stacked.shape[:2], 2, -1)
    words = scene.hierarchy.indices(scene.recalled[k] for k in scene.window)
    slots = np.stack(
        [scene.marks.slots(row, word, mean=True) for row, word in zip(halves, words, strict=True)], axis=1
    )
    return {
        name: {"entry": entries.ravel()} for name, entries in zip(_plan(scene).matrices, slots, strict=True)
    }


@follows("position")
def _cursor(scene: Scene) -> Frame:
    return {"cursor": {"y": [scene["position"] - 1 - scene.window[0]]}}


@follows("rho", "r", "p90", "position")
def _words(scene: Scene) -> Frame:
    t, classifier = scene.t, scene.dataset.classifier
    ratios = np.array(pause_ratios(scene))
    before, after = (t.listing(f"{x:.2f}" for x in row) for row in ratios[:, ~np.isnan(ratios).any(axis=0)])
    gates = t("fig13.untrained")
    if classifier:
        times, gammas = (
            t.listing(map(num, values)) for values in (classifier.scale_times, classifier.gammas)
        )
        gates = t("fig13.trained", rho=num(classifier.rho), times=times, gammas=gammas)
    caption = t("fig13.caption", width=2 * len(scene.hierarchy))
    return {
        "caption": t.sentences(caption, gates, sequence_note(scene), scene.collapse_note("fig13.collapsed")),
        "bend": t("fig13.bend", before=before, after=after) if before else t("fig13.bend_none"),
    }


def _arrows(chart: Chart, paths: list[list[tuple[float, float]]]) -> None:
    """Each ends in a head, and its last leg is level or upright."""
    colour, ends = chart.palette.muted, np.array([path[-2:] for path in paths])
    lines = {"xs": [[x for x, _ in path] for path in paths], "ys": [[y for _, y in path] for path in paths]}
    chart.draw(lines, bk.MultiLine(xs="xs", ys="ys", line_color=colour, line_width=1.3))
    across, down = np.sign(ends[:, 1] - ends[:, 0]).T
    heads = {"x": ends[:, 1, 0], "y": ends[:, 1, 1], "angle": np.arctan2(-across, -down)}
    chart.dots(heads, size=7, y="y", marker="triangle", angle="angle", **solid(colour))


def _draw_flow(chart: Chart, plan: _Plan) -> None:
    scene, t, palette = chart.plots.scene, chart.plots.t, chart.palette
    rows, sums, fused = len(scene.window), plan.sums, plan.matrices["fused"][2]
    middles = [left + width / 2 for name, (left, width, _) in plan.matrices.items() if "block" in name]
    centre, trained = fused + (rows - 1) / 2, "gate:1" in plan.matrices
    paths = [[(0.07, -1.9), (0.07, -3.4), (x, -3.4), (x, -2.2)] for x in middles]
    paths += [[(x, rows + 0.7), (x, sums), (middles[0] + 0.035, sums)] for x in middles[1:]]
    paths += [[(middles[0], rows + 0.7), (middles[0], fused - 1)]]
    _arrows(chart, [*paths, [(0.51, centre), (0.585, centre)], [(0.62, centre), (0.825, centre)]])
    framed: dict[str, Any] = {"on_top": True, "padding": (5, 3), "border_line_color": palette.muted}
    framed |= {"background_fill_color": palette.wash, "background_fill_alpha": 1}
    names = {
        "x": middles,
        "text": [t("fig13.block", scale=scene.scale_label(s)) for s in range(len(middles))],
    }
    chart.text(names, 11.5, palette.ink, True, y=-1.2)
    chart.text({"text": [t("fig13.pause")]}, 11, x=0.07, y=-1.2)
    chart.text({"text": [t("fig13.lift")]}, 11, x=0.06, y=-4.2, text_align="left")
    if middles[1:]:
        gates = {"text": [t("fig13.gate_trained" if trained else "fig13.gate")]}
        chart.text(gates, 10.5, x=middles[-1], y=sums + 0.8, text_align="right")
        chart.text({"text": ["+"]}, 12, palette.ink, True, x=middles[0], y=sums, border_radius=9, **framed)
    chart.text({"text": [t("fig13.fused")]}, 11.5, palette.ink, True, x=0, y=fused - 1.2, text_align="left")
    ends = {"x": [0.6, 0.84], "text": ["LSTM", t("fig13.class")]}
    chart.text(ends, 12, palette.ink, True, y=centre, text_align="left", **framed)
    chart.plot.renderers[-1].glyph.padding = (6, 9)


def _view(plots: FigurePlots) -> None:
    scene, palette, plan = plots.scene, plots.palette, _plan(plots.scene)
    labels, columns = position_labels(scene), 2 * len(scene.slot_labels) + 1
    chart, rows = plots.chart((0, 1.005), (plan.height, -5)), np.arange(len(labels))
    places = np.append(rows, rows + plan.matrices["fused"][2]).tolist()
    chart.names("left", labels * 2, places, 10.5, [f"position={k + 1}" for k in scene.window] * 2)
    _draw_flow(chart, plan)
    chart.text("pauses", 10.5, x=0.07)
    chart.numbers("pauses", "label", "pause")
    for name, (left, width, top) in plan.matrices.items():
        stops, low, high = (
            (palette.ramp, 0.0, 1.0) if "gate" in name else (palette.diverging, -_REACH, _REACH)
        )
        fill = mapped("entry", plots.mapper(stops, low, high))
        cell = bk.Rect(
            x="x", y="y", width=width / columns, height=0.92, dilate=True, fill_color=fill, line_color=None
        )
        chart.draw(name, cell, ["label", "entry"], pick=True)
        row = field("y", bk.Dodge(value=top))
        chart.draw(
            "cursor",
            bk.Rect(
                x=left + width / 2, y=row, width=width, height=1, fill_color=None, line_color=palette.ink
            ),
        )
        for share, text in ((0.25, "z_mod"), (0.75, "Δz")) if "gate" not in name else ():
            chart.symbol(
                left + share * width,
                top + len(labels),
                text,
                palette.muted,
                11,
                x_offset=-4 if "_" in text else 7,
            )


PIPELINE = FigureSpec(
    "fusion",
    [_places, _pauses, _entries, _cursor, _words],
    _view,
    lambda scene: [PlotBox(round(14.5 * (_plan(scene).height + 5)))],
    controls=("position", "latency"),
    drawn_for=("sequence", "window"),
    draws="model",
    bend=True,
)
