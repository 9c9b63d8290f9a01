"""Figure 4 on a long list: the cosines between some words of the chosen word's category and of two others.

The matrix fills the unit square. Its names are drawn beside it as marks, because they change with the word.
"""

from dataclasses import replace
from typing import Any

import numpy as np
from bokeh import models as bk

from ...drawing.axes import UNIT_TICKS
from ...drawing.chart import UPRIGHT, mapped
from ...drawing.figure_plots import FigurePlots
from ...drawing.open_map import category_of, nearby_categories, page_of_words
from ...drawing.scene import Scene, cached_by
from ...drawing.spec import Frame, PlotBox, follows
from ...text import clip
from . import matrices

_MOST_WORDS = 7  # of each category
_NAME_ROOM, _HEADING_ROOM, _STRIP = 0.4, 0.07, 0.018  # as shares of the matrix's side


@cached_by("word")
def _words(scene: Scene) -> list[int]:
    return [
        word for category in nearby_categories(scene) for word in page_of_words(scene, category, _MOST_WORDS)
    ]


@follows()
def _group_names(scene: Scene) -> Frame:
    return {"cells": {"label": matrices.cell_columns(scene, scene.marks)["label"]}}


@follows("word")
def _places(scene: Scene) -> Frame:
    words, h = _words(scene), scene.hierarchy
    count = len(words)
    centres, sizes = (np.arange(count) + 0.5) / count, np.full(count, 1 / count)
    labels, picks = (
        [scene.translate(h.words[word]) for word in words],
        [f"word={h.words[word]}" for word in words],
    )
    categories = np.array([category_of(scene, word) for word in words])
    shown = nearby_categories(scene)
    names = {"at": centres, "text": [clip(label, 13) for label in labels], "pick": picks, "subject": words}
    return {
        "open cells": {
            "x": np.tile(centres, count),
            "y": np.repeat(centres, count),
            "side": np.full(count**2, 0.95 / count),
            "label": [f"{row} – {column}" for row in labels for column in labels],
            "pick": np.repeat(picks, count).tolist(),
            "subject": np.repeat(words, count),
            "partner": np.tile(words, count),
        },
        "row names": names,
        "column names": names,
        "strips": {
            "at": centres,
            "side": sizes,
            "colour": [*map(scene.palette.category, categories)],
            "subject": scene.subjects.groups(1, categories),
        },
        "headings": {
            "subject": scene.subjects.groups(1, shown),
            "x": [centres[categories == category].mean() for category in shown],
            "text": [
                clip(
                    scene.translate(scene.dataset.names(1)[category]),
                    round(34 * np.mean(categories == category)),
                )
                for category in shown
            ],
        },
        "row": {"y": [centres[words.index(scene.word_index)]], "side": sizes[:1]},
    }


@follows("rho", "tau", "word")
def _cosines(scene: Scene) -> Frame:
    t, blocks = scene.t, scene.dataset.blocks[_words(scene)]
    between_blocks = scene.diffusion.block_similarity(scene.tau)
    cosines = between_blocks[np.ix_(blocks, blocks)]
    np.fill_diagonal(cosines, 1)
    note = t("open.cosines", shown=len(blocks), count=f"{len(scene.hierarchy):,}")
    return {
        "open cells": {"cosine": cosines.ravel()},
        "cells": {"cosine": scene.marks.pair_means(between_blocks, 1.0).ravel()},
        "caption": t.sentences(matrices.cosines_caption(scene), note),
    }


def _view(plots: FigurePlots) -> None:
    palette = plots.palette
    chart = plots.chart((-_NAME_ROOM, 1.07), (1 + _NAME_ROOM, -_HEADING_ROOM))
    chart.keep_cells_square()
    chart.numbers("cells", "label", "cosine")
    chart.colour_bar(palette.ramp, UNIT_TICKS, (1.035, 1.07, 1, 0))
    fill = mapped("cosine", plots.mapper(palette.ramp, 0, 1))
    cell = bk.Rect(x="x", y="y", width="side", height="side", fill_color=fill, line_color=None)
    chart.draw("open cells", cell, ["label", "cosine"], pick=True)
    paint = {"fill_color": "colour", "line_color": None}
    chart.draw("strips", bk.Rect(x=-_STRIP, y="at", width=_STRIP, height="side", **paint))
    chart.draw("strips", bk.Rect(x="at", y=1 + _STRIP, width="side", height=_STRIP, **paint))
    chart.text("headings", 10, bold=True, y=-_HEADING_ROOM / 2)
    chart.thin_when_compact()
    chart.text("row names", 10, palette.ink, pick=True, x=-2.2 * _STRIP, y="at", text_align="right")
    chart.thin_when_compact()
    below: dict[str, Any] = {"x": "at", "y": 1 + 2.2 * _STRIP, "angle": UPRIGHT, "text_align": "right"}
    chart.text("column names", 10, palette.ink, pick=True, **below)
    chart.when_compact(chart.plot.renderers[-1], visible=False)
    chart.when_compact(chart.plot.y_range, start=1 + 2 * _STRIP)
    chart.when_compact(chart.plot.x_range, start=-1.35 * _NAME_ROOM)
    outline = {"fill_color": None, "line_color": palette.ink, "line_width": 1.5}
    chart.draw("row", bk.Rect(x=0.5, y="y", width=1, height="side", **outline))


COSINES = replace(
    matrices.COSINES,
    parts=[_group_names, _places, _cosines],
    view=_view,
    boxes=[PlotBox(400, least_width=400, has_rows=True, compact="adapts")],
)
