"""Figure 1 on a long list: the chosen word's category as a graph of words, above the closed groups."""

from dataclasses import replace

import numpy as np
from bokeh import models as bk

from ...drawing import open_drawing as drawing
from ...drawing.figure_plots import FigurePlots
from ...drawing.open_map import map_of_word
from ...drawing.scene import Scene
from ...drawing.spec import Frame, follows
from . import graph


def _open_pairs(scene: Scene) -> tuple[np.ndarray, ...]:
    return np.triu_indices(int(map_of_word(scene).is_open.sum()), 1)


@follows()
def _groups(scene: Scene) -> Frame:
    return {
        "nodes": {"label": scene.mark_labels, "words": scene.marks.sizes},
        "edges": {"label": graph.pair_labels(scene, *np.triu_indices(len(scene.marks), 1))},
    }


@follows("rho")
def _group_weights(scene: Scene) -> Frame:
    return {"edges": {"weight": graph.mark_weights(scene)[np.triu_indices(len(scene.marks), 1)]}}


@follows("word")
def _places(scene: Scene) -> Frame:
    layout, word = map_of_word(scene), scene.word_index
    first, second = drawing.from_word(layout, word)
    labels = [
        f"{layout.nodes[start].label} – {layout.nodes[end].label}"
        for start, end in zip(first, second, strict=True)
    ]
    return drawing.map_frame(scene, layout) | {
        "open edges": drawing.edges_between(layout, *_open_pairs(scene)),
        "own": drawing.edges_between(layout, first, second) | {"label": labels},
        "chosen": drawing.chosen_place(layout, word),
    }


@follows("rho", "word")
def _strengths(scene: Scene) -> Frame:
    layout = map_of_word(scene)
    weights = layout.partition.pair_means(scene.diffusion.block_weights(), 0.0)
    inside, own = weights[_open_pairs(scene)], weights[drawing.from_word(layout, scene.word_index)]
    faintness = min(1, 8 / np.sqrt(len(inside) + 1))  # many edges together would make a dark patch
    return {
        "open edges": {"alpha": 0.25 * faintness * inside**0.5},
        "own": {"weight": own, "alpha": 0.04 + 0.7 * own**0.5, "width": 0.6 + own**0.6},
        "caption": scene.t.sentences(graph.edges_caption(scene), drawing.open_note(scene, "open.of_word")),
    }


def _view(plots: FigurePlots) -> None:
    palette = plots.palette
    chart = drawing.open_chart(plots, plain=False)
    chart.numbers("nodes", "label", "words")
    chart.numbers("edges", "label", "weight")
    chart.draw("open edges", bk.Segment(**drawing.SEGMENT, line_color=palette.muted, line_alpha="alpha"))
    own = bk.Segment(**drawing.SEGMENT, line_color=palette.ink, line_alpha="alpha", line_width="width")
    chart.draw("own", own, ["label", "weight"])
    chart.dots("open nodes", ["label", "words"], "size", pick=True, y="y")
    drawing.draw_chosen(chart)
    drawing.draw_names(chart)


GRAPH = replace(
    graph.GRAPH,
    parts=[_groups, _group_weights, _places, _strengths],
    view=_view,
    boxes=lambda scene: [drawing.open_box(max(map_of_word(scene).height, 420))],
)
