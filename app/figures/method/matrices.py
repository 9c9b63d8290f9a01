"""Figures 2 and 4: matrices with a row and a column for each mark, in the order of the hierarchy.

Figure 2, "weights", shows the weights of the edges. Figure 4, "cosines", shows how alike the embeddings are
at τ.
"""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from bokeh import models as bk

from trajlift_core.common.arrays import Floats

from ...drawing.axes import UNIT_TICKS
from ...drawing.chart import Chart, mapped
from ...drawing.figure_plots import FigurePlots
from ...drawing.graph_layout import graph_height
from ...drawing.marks import Marks, matrix_marks_of
from ...drawing.raster import draw_raster, raster_columns
from ...drawing.scene import Scene
from ...drawing.spec import FigureSpec, Frame, PlotBox, follows
from ...text import num, power

_TILE = 300, 240


def _marks(scene: Scene) -> Marks:
    return matrix_marks_of(scene.dataset)


def _is_large(scene: Scene) -> bool:
    """Whether there are too many rows to name, so that the axes name their groups."""
    return len(_marks(scene)) > len(scene.marks)


def _raster(scene: Scene, shades: Floats) -> Frame:
    return {"raster": raster_columns(shades)} if _is_large(scene) else {}


def cell_columns(scene: Scene, marks: Marks) -> dict[str, Any]:
    """The place and the name of each cell, row by row."""
    labels, count = marks.labels(scene.translate), len(marks)
    y, x = np.divmod(np.arange(count * count), count)
    names = [f"{row} – {column}" for row in labels for column in labels]
    picks = [f"word={scene.hierarchy.words[at]}" for at in marks.starts]
    subjects = marks.subjects(scene.subjects)
    pairs = {"subject": subjects[y], "partner": subjects[x]}
    return {"x": x, "y": y, "label": names, "pick": np.repeat(picks, count).tolist(), **pairs}


@follows()
def _cells(scene: Scene) -> Frame:
    return {"cells": cell_columns(scene, _marks(scene))}


@follows("word")
def _chosen_row(scene: Scene) -> Frame:
    return {"row": {"y": [_marks(scene).of[scene.word_index]]}}


def _least_weight_power(scene: Scene) -> int:
    """The power of ten of the least weight at the greatest ρ, at which the colour scale starts."""
    is_sparse = scene.dataset.is_network and _marks(scene).collapsed  # its means count pairs with no edge
    return -max(
        4 if is_sparse else 1,
        round((scene.dataset.greatest_distance - 1) * math.log10(scene.dataset.rho_max)),
    )


@follows("rho")
def _weights(scene: Scene) -> Frame:
    t, graph = scene.t, scene.dataset.graph
    weights = _marks(scene).pair_means(scene.diffusion.block_weights(), 0.0).ravel()
    least = weights[weights > 0].min()
    if scene.dataset.is_network:
        caption = t("fig-weights.network", rho=num(scene["rho"]), least=num(least))
    elif scene["rho"] == 1 or least == weights.max():
        caption = t("fig-weights.flat")
    elif graph and graph.source == "similarities":
        caption = t("fig-weights.similarities", rho=num(scene["rho"]), least=num(least))
    else:
        caption = t("fig-weights.caption", rho=num(scene["rho"]), least=num(least))
        caption = t.sentences(caption, t("fig-weights.categories") if graph else "")
    collapsed = scene.collapse_note("fig-weights.collapsed") if _marks(scene).collapsed else ""
    shades = np.where(weights > 0, weights, np.nan)
    return _raster(scene, 1 - np.log10(shades) / _least_weight_power(scene)) | {
        "cells": {"weight": weights, "shade": shades},
        "caption": t.sentences(caption, collapsed, scene.ticks_note()),
    }


def cosines_caption(scene: Scene) -> str:
    t, diffusion = scene.t, scene.diffusion
    means = [
        t("fig-cosines.mean", value=f"{mean:.2f}", where=scene.distance_label(distance))
        for distance, mean in enumerate(diffusion.mean_similarity(scene.tau), 1)
        if not math.isnan(mean)
    ]
    return t.sentences(
        t("fig-cosines.caption", tau=num(scene.tau), means=t.listing(means)),
        scene.grouping_note(),
        t("network.our_groups") if scene.dataset.has_found_groups else "",
    )


@follows("rho", "tau")
def _cosines(scene: Scene) -> Frame:
    cosines = _marks(scene).pair_means(scene.diffusion.block_similarity(scene.tau), 1.0).ravel()
    return _raster(scene, cosines) | {"cells": {"cosine": cosines}, "caption": cosines_caption(scene)}


def colour_strips(chart: Chart, strip_width: float, marks: Marks) -> None:
    """Each row's colour along the left and bottom edges of a matrix."""
    colours = [*map(chart.palette.category, marks.colours())]
    subjects = chart.plots.scene.subjects
    groups = marks.subjects(subjects) if marks.collapsed else subjects.groups(1, marks.colours())
    strip = {"at": list(range(len(colours))), "colour": colours, "subject": groups}
    paint = {"fill_color": "colour", "line_color": None}
    chart.draw(strip, bk.Rect(x=-0.5 - strip_width, y="at", width=strip_width, height=1, **paint))
    chart.draw(
        strip, bk.Rect(x="at", y=len(colours) - 0.5 + strip_width, width=1, height=strip_width, **paint)
    )


def _name_categories_when_compact(chart: Chart, of_words: bk.Axis) -> None:
    """A tile has no room for the name of every word."""
    scene = chart.plots.scene
    starts, sizes = scene.hierarchy.starts(1), scene.hierarchy.sizes(1)
    subjects = scene.subjects.groups(1, range(len(sizes)))
    names = [*map(scene.translate, scene.dataset.names(1))]
    of_categories = chart.names("left", names, (starts + (sizes - 1) / 2).tolist(), subjects=subjects)
    chart.swap_when_compact(of_words, of_categories)


def _matrix(plots: FigurePlots, column: str, fill: object, ticks: Mapping[float, str]) -> None:
    """Draw the cells in the colour ``fill``, with ``column`` in the tooltip and ``ticks`` on the bar."""
    scene = plots.scene
    marks = _marks(scene)
    count = len(marks)
    edge, strip_width = count - 0.5, count / 60
    chart = plots.chart(
        (-0.5 - 1.5 * strip_width, edge + 4 * strip_width), (edge + 1.5 * strip_width, -0.5 - strip_width)
    )
    chart.keep_cells_square()
    middles = (scene.marks.starts + (scene.marks.sizes - 1) / 2).tolist() if _is_large(scene) else None
    left, below = (
        chart.names(side, scene.mark_labels, middles, picks=scene.mark_picks, subjects=scene.mark_subjects)
        for side in ("left", "below")
    )
    chart.when_compact(below, visible=False)
    if not scene.marks.collapsed and scene.hierarchy.depth > 1:
        _name_categories_when_compact(chart, left)
    colour_strips(chart, strip_width, marks)
    chart.colour_bar(plots.palette.ramp, ticks, (edge + 2 * strip_width, edge + 4 * strip_width, edge, -0.5))
    cell = bk.Rect(x="x", y="y", width=0.95, height=0.95, fill_color=fill, line_color=None)
    if _is_large(scene):  # tiny cells overlap, so that no seams show between them
        draw_raster(chart, count, cell.clone(width=1.08, height=1.08), ["label", column])
    else:
        chart.draw("cells", cell, ["label", column], pick=True)
    outline = bk.Rect(x=(count - 1) / 2, y="y", width=count, height=1, fill_color=None)
    width = 0.7 if _is_large(scene) else 1.5
    # The pale line under the dark one sets it off from dark cells.
    chart.draw("row", outline.clone(line_color=plots.palette.paper, line_width=1.8 * width))
    chart.draw("row", outline.clone(line_color=plots.palette.ink, line_width=width))


def _view_weights(plots: FigurePlots) -> None:
    least = _least_weight_power(plots.scene)
    step = math.ceil(-least / 6)  # so that there are at most seven ticks
    ticks = {1 - k / least: power(k) for k in range(0, least - 1, -step)}
    mapper = plots.mapper(plots.palette.ramp, 10.0**least, 1, log=True)
    _matrix(plots, "weight", mapped("shade", mapper), ticks)


def _view_cosines(plots: FigurePlots) -> None:
    _matrix(plots, "cosine", mapped("cosine", plots.mapper(plots.palette.ramp, 0, 1)), UNIT_TICKS)


def _boxes(scene: Scene) -> list[PlotBox]:
    return [PlotBox(graph_height(scene) + 40)]


WEIGHTS = FigureSpec(
    "weights", [_cells, _chosen_row, _weights], _view_weights, _boxes, width="half", tile=_TILE
)
COSINES = FigureSpec(
    "cosines",
    [_cells, _chosen_row, _cosines],
    _view_cosines,
    lambda scene: [PlotBox(graph_height(scene))],
    width="square",
    tile=_TILE,
)
