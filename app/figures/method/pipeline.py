"""Figure 13, "fusion": from words and pauses, through normalisation, the gates and fusion, to a class.

Each matrix has a row for each recalled word, with z_mod in its left half and Δz in its right half. There is a
*block* for each scale, a *gate* for each later scale if a model is loaded, and one *fused* matrix.
"""

from typing import Any, NamedTuple

import numpy as np
from bokeh import models as bk
from bokeh.core.properties import field

import trajlift_core as tl

from ...drawing.chart import Chart, mapped, solid
from ...drawing.figure_plots import FigurePlots
from ...drawing.scene import Scene
from ...drawing.spec import FigureSpec, Frame, PlotBox, follows
from ...text import num
from .pauses import position_labels, sequence_note
from .residuals import pause_ratios

_COLOUR_LIMIT = 4.0  # the colour scale of the normalised entries runs from minus this to this


def _scale_count(scene: Scene) -> int:
    return len(scene.dataset.classifier.scale_times if scene.dataset.classifier else scene.scale_times)


class _Matrix(NamedTuple):
    """Where a matrix is drawn."""

    left: float
    width: float
    top: float  # the y of its first row


class _Plan(NamedTuple):
    """The layout of the diagram. x runs from 0 to 1. y runs downwards, in units of one word's row."""

    matrices: dict[str, _Matrix]  # by the name of the data source
    sum_y: float  # where the scales are added
    height: float


def _plan(scene: Scene) -> _Plan:
    count = _scale_count(scene)
    rows = len(scene.window)
    pitch = 0.86 / count  # from one block's left side to the next's
    matrices = {f"block:{s}": _Matrix(0.165 + s * pitch, pitch - 0.025, 0.0) for s in range(count)}
    sum_y = rows + 3.8
    if scene.dataset.classifier and count > 1:
        for s in range(1, count):
            matrices[f"gate:{s}"] = matrices[f"block:{s}"]._replace(top=rows + 3.5)
        sum_y = 2 * rows + 5.5
    matrices["fused"] = _Matrix(0.0, 0.5, sum_y + 2.7)
    return _Plan(matrices, sum_y, height=sum_y + rows + 4)


def _fusion(scene: Scene) -> tl.Fusion:
    """The blocks, gates and fused vectors of the drawn positions, from the model if there is one."""
    if scene.dataset.classifier:
        fusion = scene.dataset.classifier.fuse(scene.recalled, scene["pauses"])
        return tl.Fusion(*(array[scene.window] for array in fusion))
    words = [scene.recalled[k] for k in scene.window]
    return scene.lift.lift(words, np.array(scene["pauses"])[scene.window]).fuse()


@follows()
def _places(scene: Scene) -> Frame:
    """The place and the name of every cell of every matrix."""
    slots = scene.slot_labels
    rows = position_labels(scene)
    y, x = np.divmod(np.arange(len(rows) * 2 * len(slots)), 2 * len(slots))
    gap = np.where(x >= len(slots), 1, 0)  # one empty column parts the two halves
    across = (x + 0.5 + gap) / (2 * len(slots) + 1)
    halves = (scene.t("fig-fusion.embedding"), "Δz")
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


@follows("rho", "r", "p90", "phi", "pauses")
def _entries(scene: Scene) -> Frame:
    """The value of every cell of every matrix."""
    fusion = _fusion(scene)
    gates = [fusion.gates] if scene.dataset.classifier else []
    # Shaped (positions, matrices, entries), with the matrices in the order of the plan.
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
    """The row of the chosen position."""
    return {"cursor": {"y": [scene["position"] - 1 - scene.window[0]]}}


@follows("rho", "r", "p90", "phi", "position")
def _sentences(scene: Scene) -> Frame:
    """The caption, and the note on how much of a pause's effect is left after normalisation."""
    t, classifier = scene.t, scene.dataset.classifier
    ratios = np.array(pause_ratios(scene))
    ratios = ratios[:, ~np.isnan(ratios).any(axis=0)]  # only the scales that a pause changes
    before = t.listing(f"{ratio:.2f}" for ratio in ratios[0])
    after = t.listing(f"{ratio:.2f}" for ratio in ratios[1])
    gates = t("fig-fusion.untrained")
    if classifier:
        times = t.listing(map(num, classifier.scale_times))
        gammas = t.listing(map(num, classifier.gammas))
        gates = t("fig-fusion.trained", rho=num(classifier.rho), times=times, gammas=gammas)
    caption = t("fig-fusion.caption", width=2 * len(scene.hierarchy))
    return {
        "caption": t.sentences(
            caption, gates, sequence_note(scene), scene.collapse_note("fig-fusion.collapsed")
        ),
        "bend": t("fig-fusion.bend", before=before, after=after) if before else t("fig-fusion.bend_none"),
    }


def _arrows(chart: Chart, paths: list[list[tuple[float, float]]]) -> None:
    """Draw an arrow along each list of (x, y) corners. Its last stretch must be horizontal or vertical."""
    colour = chart.palette.muted
    ends = np.array([path[-2:] for path in paths])
    lines = {"xs": [[x for x, _ in path] for path in paths], "ys": [[y for _, y in path] for path in paths]}
    chart.draw(lines, bk.MultiLine(xs="xs", ys="ys", line_color=colour, line_width=1.3))
    across, down = np.sign(ends[:, 1] - ends[:, 0]).T
    heads = {"x": ends[:, 1, 0], "y": ends[:, 1, 1], "angle": np.arctan2(-across, -down)}
    chart.dots(heads, size=7, y="y", marker="triangle", angle="angle", **solid(colour))


def _draw_flow(chart: Chart, plan: _Plan) -> None:
    """Draw all but the matrices: the arrows, and the names of the stages."""
    scene, t, palette = chart.plots.scene, chart.plots.t, chart.palette
    rows = len(scene.window)
    sum_y = plan.sum_y
    fused_top = plan.matrices["fused"].top
    fused_middle = fused_top + (rows - 1) / 2
    middles = [left + width / 2 for name, (left, width, _) in plan.matrices.items() if "block" in name]
    trained = "gate:1" in plan.matrices

    into_blocks = [[(0.07, -1.9), (0.07, -3.4), (x, -3.4), (x, -2.2)] for x in middles]
    into_sum = [[(x, rows + 0.7), (x, sum_y), (middles[0] + 0.035, sum_y)] for x in middles[1:]]
    into_fused = [(middles[0], rows + 0.7), (middles[0], fused_top - 1)]
    into_lstm = [(0.51, fused_middle), (0.585, fused_middle)]
    into_class = [(0.62, fused_middle), (0.825, fused_middle)]
    _arrows(chart, [*into_blocks, *into_sum, into_fused, into_lstm, into_class])

    framed: dict[str, Any] = {"on_top": True, "padding": (5, 3), "border_line_color": palette.muted}
    framed |= {"background_fill_color": palette.wash, "background_fill_alpha": 1}
    names = {
        "x": middles,
        "text": [t("fig-fusion.block", scale=scene.scale_label(s)) for s in range(len(middles))],
    }
    chart.text(names, 11.5, palette.ink, bold=True, y=-1.2)
    chart.text({"text": [t("fig-fusion.pause")]}, 11, x=0.07, y=-1.2)
    chart.text({"text": [t("fig-fusion.lift")]}, 11, x=0.06, y=-4.2, text_align="left")
    if len(middles) > 1:
        gates = {"text": [t("fig-fusion.gate_trained" if trained else "fig-fusion.gate")]}
        chart.text(gates, 10.5, x=middles[-1], y=sum_y + 0.8, text_align="right")
        chart.text(
            {"text": ["+"]}, 12, palette.ink, bold=True, x=middles[0], y=sum_y, border_radius=9, **framed
        )
    chart.text(
        {"text": [t("fig-fusion.fused")]},
        11.5,
        palette.ink,
        bold=True,
        x=0,
        y=fused_top - 1.2,
        text_align="left",
    )
    ends = {"x": [0.6, 0.84], "text": ["LSTM", t("fig-fusion.class")]}
    chart.text(ends, 12, palette.ink, bold=True, y=fused_middle, text_align="left", **framed)
    chart.plot.renderers[-1].glyph.padding = (6, 9)


def _draw_matrix(chart: Chart, name: str, matrix: _Matrix) -> None:
    """Draw the cells, an outline around the chosen position's row, and the names of the two halves."""
    scene, palette = chart.plots.scene, chart.palette
    left, width, top = matrix
    is_gate = "gate" in name
    if is_gate:
        mapper = chart.plots.mapper(palette.ramp, 0.0, 1.0)
    else:
        mapper = chart.plots.mapper(palette.diverging, -_COLOUR_LIMIT, _COLOUR_LIMIT)
    columns = 2 * len(scene.slot_labels) + 1
    paint = {"fill_color": mapped("entry", mapper), "line_color": None}
    cell = bk.Rect(x="x", y="y", width=width / columns, height=0.92, dilate=True, **paint)
    chart.draw(name, cell, ["label", "entry"], pick=True)
    row = field("y", bk.Dodge(value=top))
    outline = bk.Rect(
        x=left + width / 2, y=row, width=width, height=1, fill_color=None, line_color=palette.ink
    )
    chart.draw("cursor", outline)
    if not is_gate:
        below = top + len(scene.window)
        chart.symbol(left + 0.25 * width, below, "z_mod", palette.muted, 11, x_offset=-4)
        chart.symbol(left + 0.75 * width, below, "Δz", palette.muted, 11, x_offset=7)


def _view(plots: FigurePlots) -> None:
    scene = plots.scene
    plan = _plan(scene)
    chart = plots.chart((0, 1.005), (plan.height, -5))
    # The words are listed twice: beside the blocks, and beside the fused matrix.
    rows = np.arange(len(scene.window))
    places = np.append(rows, rows + plan.matrices["fused"].top).tolist()
    picks = [f"position={k + 1}" for k in scene.window]
    chart.names("left", position_labels(scene) * 2, at=places, size=10.5, picks=picks * 2)
    _draw_flow(chart, plan)
    chart.text("pauses", 10.5, x=0.07)
    chart.numbers("pauses", "label", "pause")
    for name, matrix in plan.matrices.items():
        _draw_matrix(chart, name, matrix)


FUSION = FigureSpec(
    "fusion",
    [_places, _pauses, _entries, _cursor, _sentences],
    _view,
    lambda scene: [PlotBox(round(14.5 * (_plan(scene).height + 5)))],
    controls=("position", "latency"),
    drawn_for=("sequence", "window"),
    draws="model",
)
