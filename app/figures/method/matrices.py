"""Figures 2 and 4: matrices with a row and a column for each mark, in the order of the hierarchy.

Figure 2, "weights", shows the weights of the edges. Figure 4, "cosines", shows how alike the embeddings are
at τ.
"""

import math
from collections.abc import Mapping

import numpy as np
from bokeh import models as bk

from ...drawing.axes import UNIT_TICKS
from ...drawing.chart import Chart, mapped
from ...drawing.figure_plots import FigurePlots
from ...drawing.graph_layout import graph_height
from ...drawing.scene import Scene
from ...drawing.spec import FigureSpec, Frame, PlotBox, follows
from ...text import num, power


@follows()
def cells(scene: Scene) -> Frame:
    """The place and the name of each cell, row by row."""
    labels = scene.mark_labels
    count = len(scene.marks)
    y, x = np.divmod(np.arange(count * count), count)
    names = [f"{row} – {column}" for row in labels for column in labels]
    return {"cells": {"x": x, "y": y, "label": names, "pick": np.repeat(scene.mark_picks, count).tolist()}}


@follows("word")
def _chosen_row(scene: Scene) -> Frame:
    return {"row": {"y": [scene.marks.of[scene.word_index]]}}


def _least_weight_power(scene: Scene) -> int:
    """The power of ten of the least weight at the greatest ρ, at which the colour scale starts."""
    return -max(1, round((scene.dataset.greatest_distance - 1) * math.log10(scene.dataset.rho_max)))


@follows("rho")
def _weights(scene: Scene) -> Frame:
    t, graph = scene.t, scene.dataset.graph
    weights = scene.marks.pair_means(scene.diffusion.block_weights(), 0.0).ravel()
    least = weights[weights > 0].min()
    if scene["rho"] == 1 or least == weights.max():
        caption = t("fig-weights.flat")
    elif graph and graph.source == "similarities":
        caption = t("fig-weights.similarities", rho=num(scene["rho"]), least=num(least))
    else:
        caption = t("fig-weights.caption", rho=num(scene["rho"]), least=num(least))
        caption = t.sentences(caption, t("fig-weights.categories") if graph else "")
    return {
        "cells": {"weight": weights, "shade": np.where(weights > 0, weights, np.nan)},
        "caption": t.sentences(caption, scene.collapse_note("fig-weights.collapsed"), scene.ticks_note()),
    }


def cosines_caption(scene: Scene) -> str:
    t, diffusion = scene.t, scene.diffusion
    means = [
        t("fig-cosines.mean", value=f"{mean:.2f}", where=scene.distance_label(distance))
        for distance, mean in enumerate(diffusion.mean_similarity(scene.tau), 1)
        if not math.isnan(mean)
    ]
    return t.sentences(
        t("fig-cosines.caption", tau=num(scene.tau), means=t.listing(means)), scene.grouping_note()
    )


@follows("rho", "tau")
def _cosines(scene: Scene) -> Frame:
    cosines = scene.marks.pair_means(scene.diffusion.block_similarity(scene.tau), 1.0)
    return {"cells": {"cosine": cosines.ravel()}, "caption": cosines_caption(scene)}


def colour_strips(chart: Chart, strip_width: float) -> None:
    """Each mark's colour along the left and bottom edges of a matrix."""
    colours = chart.plots.scene.mark_colours
    strip = {"at": list(range(len(colours))), "colour": colours}
    paint = {"fill_color": "colour", "line_color": None}
    chart.draw(strip, bk.Rect(x=-0.5 - strip_width, y="at", width=strip_width, height=1, **paint))
    chart.draw(
        strip, bk.Rect(x="at", y=len(colours) - 0.5 + strip_width, width=1, height=strip_width, **paint)
    )


def _matrix(plots: FigurePlots, column: str, fill: object, ticks: Mapping[float, str]) -> None:
    """Draw the cells in the colour ``fill``, with ``column`` in the tooltip and ``ticks`` on the bar."""
    scene = plots.scene
    count = len(scene.marks)
    edge, strip_width = count - 0.5, count / 60
    chart = plots.chart(
        (-0.5 - 1.5 * strip_width, edge + 4 * strip_width), (edge + 1.5 * strip_width, -0.5 - strip_width)
    )
    chart.keep_cells_square()
    for side in ("left", "below"):
        chart.names(side, scene.mark_labels, picks=scene.mark_picks)
    colour_strips(chart, strip_width)
    chart.colour_bar(plots.palette.ramp, ticks, (edge + 2 * strip_width, edge + 4 * strip_width, edge, -0.5))
    cell = bk.Rect(x="x", y="y", width=0.95, height=0.95, fill_color=fill, line_color=None)
    chart.draw("cells", cell, ["label", column], pick=True)
    outline = {"fill_color": None, "line_color": plots.palette.ink, "line_width": 1.5}
    chart.draw("row", bk.Rect(x=(count - 1) / 2, y="y", width=count, height=1, **outline))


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


WEIGHTS = FigureSpec("weights", [cells, _chosen_row, _weights], _view_weights, _boxes, width="half")
COSINES = FigureSpec(
    "cosines",
    [cells, _chosen_row, _cosines],
    _view_cosines,
    lambda scene: [PlotBox(graph_height(scene))],
    width="square",
)
