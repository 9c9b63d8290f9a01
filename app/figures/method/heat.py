"""Figure 3, "heat": how one word's heat spreads with τ, on the graph and as bars.

A gauge under them shows the entropy of the heat. Dragging it sets τ.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from bokeh import models as bk

import trajlift_core as tl
from trajlift_core.common.arrays import Floats, Ints

from ...drawing.axes import tau_span
from ...drawing.chart import Chart
from ...drawing.figure_plots import FigurePlots
from ...drawing.glow import draw_glow, glow_places, glows, halo_places, heat_colour, to_shades
from ...drawing.graph_drawing import draw_labels, draw_ring, graph_chart, node_columns
from ...drawing.graph_layout import graph_height
from ...drawing.scene import Scene
from ...drawing.spec import FigureSpec, Frame, PlotBox, follows, follows_in_batches
from ...text import num, percent

GAUGE_BOX = PlotBox(50, row=1, compact="left out")


def _bar_picks(scene: Scene) -> list[str]:
    """What a click on each bar sets. Where marks are groups, the first bar is the chosen word itself."""
    if scene.marks.collapsed:
        return ["", *scene.mark_picks]
    return scene.mark_picks


@follows()
def _node_places(scene: Scene) -> Frame:
    return {"nodes": node_columns(scene), "halos": halo_places(scene)}


@follows()
def bar_places(scene: Scene) -> Frame:
    return {
        "bars": {
            "y": np.arange(len(scene.slot_labels)),
            "label": scene.slot_labels,
            "pick": _bar_picks(scene),
        }
    }


@follows("word")
def _chosen_word(scene: Scene) -> Frame:
    return glow_places(scene, scene.word_index) | {"bars": {"subject": scene.mark_subjects}}


@follows("rho", "word")
def gauge_stops(scene: Scene) -> Frame:
    """The τ at each entropy, for dragging the gauge. It ends where the entropy stops rising."""
    taus = np.append(0, tau_span(scene).grid(16 if len(scene.hierarchy) <= 100 else 5))
    bits = tl.entropy(scene.diffusion.heat([scene["word"]] * len(taus), taus))
    count = 1 + np.argmax(bits >= bits.max() - 1e-3)
    return {
        "stops": {"at": bits[:count].round(4), "value": taus[:count]},
        "gauge": {"label": [scene.t("fig-heat.entropy")]},
    }


@follows_in_batches("rho", "tau", "word", over="tau")
def _heat(scene: Scene, taus: Sequence[float]) -> Iterator[Frame]:
    heats = scene.diffusion.heat([scene["word"]] * len(taus), taus)
    for glow, frame in zip(
        glows(scene, scene.word_index, heats), bars_and_caption(scene, taus, heats), strict=True
    ):
        yield glow | frame


def bars_and_caption(
    scene: Scene, taus: Sequence[float], heats: Floats, note: str = "", words: Ints | None = None
) -> Iterator[Frame]:
    """The bars, the entropy and the caption at each τ. ``heats`` has the chosen word's embedding at each.

    The bars are for the slots of the scene's marks, or else for some ``words``, given by their indices.
    """
    t, word = scene.t, scene.word_index
    bars = scene.marks.slots(heats, word) if words is None else heats[:, words]
    warmths = to_shades(np.sqrt(bars.clip(0)))
    entropies = tl.entropy(heats)[:, None]
    totals = heats.sum(axis=1)
    graph, categories = scene.dataset.graph, scene.hierarchy.group_ids(1)
    is_network = graph is not None and scene.dataset.is_network
    is_near = (
        np.isfinite(graph.distances_from(word)) if graph and is_network else categories == categories[word]
    )
    word_shares = heats[:, word].tolist()
    neighbour_shares = (heats[:, is_near].sum(axis=1) - heats[:, word]).tolist()
    written = "{:.2f}".format if is_network else percent  # a hub's neighbours may hold more than 100%
    fixed_fields = {"word": scene.translate(scene["word"]), "most": f"{math.log2(len(scene.hierarchy)):.2f}"}
    for k, tau in enumerate(taus):
        fields = {
            "own": written(word_shares[k]),
            "near": written(neighbour_shares[k]),
            "entropy": f"{entropies[k, 0]:.2f}",
        }
        caption = t(
            "fig-heat.network" if is_network else "fig-heat.caption", tau=num(tau), **fields, **fixed_fields
        )
        total = f"{totals[k]:.2f}"
        yield {
            "bars": {"heat": bars[k], "warmth": warmths[k]},
            "gauge": {"entropy": entropies[k]},
            "caption": t.sentences(
                caption, "" if total == "1.00" else t("fig-heat.total", total=total), note
            ),
        }


def _view(plots: FigurePlots) -> None:
    _view_graph(plots)
    view_bars(plots)
    view_gauge(plots)


def _view_graph(plots: FigurePlots) -> None:
    graph, layout = graph_chart(plots, "graph", plain=True)
    draw_glow(graph, layout, pick=True)
    draw_ring(graph, layout)
    draw_labels(graph, layout)
    graph.numbers("nodes")  # none go in the CSV, because the bars have the same numbers


def view_bars(plots: FigurePlots) -> None:
    scene = plots.scene
    bars = plots.chart((0, 1.03), (len(scene.slot_labels) - 0.5, -0.5))
    bars.names("left", scene.slot_labels, size=10, picks=_bar_picks(scene), subjects=scene.slot_subjects())
    bars.axis("below", plots.t("column.heat"), {0: "0", 0.5: "0.5", 1: "1"})
    draw_bars(bars)


def draw_bars(bars: Chart) -> None:
    colours = {"fill_color": heat_colour(bars), "line_color": bars.palette.heat[2]}
    bar = bk.HBar(y="y", left=0, right="heat", height=0.7, **colours)
    bars.draw("bars", bar, ["label", "heat"], pick=True)


def view_gauge(plots: FigurePlots) -> None:
    t, palette = plots.t, plots.palette
    most = math.log2(len(plots.scene.hierarchy))  # the entropy, in bits, of evenly spread heat
    gauge = plots.chart((-0.02 * most, 1.02 * most), (-1.2, 3), name="entropy")
    rail = {"x0": 0, "y0": 0, "y1": 0, "line_width": 5, "line_cap": "round"}
    gauge.draw({"end": [most]}, bk.Segment(x1="end", line_color=palette.rule, **rail))
    gauge.draw("gauge", bk.Segment(x1="entropy", line_color=palette.ink, **rail))
    gauge.dots("gauge", ["label", "entropy"], 12, x="entropy", y=0, fill_color=palette.ink)
    gauge.knob("gauge", x="entropy", y=0)
    gauge.draggable(x=gauge.track("tau", "stops"))
    ends = {"x": [0, most / 2, most], "align": ["left", "center", "right"]}
    names = [t("fig-heat.one_hot"), t("fig-heat.entropy"), t("fig-heat.uniform", bits=f"{most:.3g}")]
    gauge.text(ends | {"text": names}, y=2, text_align={"field": "align"})


def _boxes(scene: Scene) -> list[PlotBox]:
    height = graph_height(scene) - 50
    return [PlotBox(height, share=2), PlotBox(height, compact="left out"), GAUGE_BOX]


HEAT = FigureSpec(
    "heat",
    [_node_places, bar_places, _chosen_word, gauge_stops, _heat],
    _view,
    _boxes,
    ghosts=("bars", "gauge"),
    tile=(370, 250),
)
