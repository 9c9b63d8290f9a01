"""Draws a `NetworkMap`: its edges, nodes and names, and the glow of one word's heat on it."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from bokeh import models as bk

from trajlift_core.common.arrays import Floats

from .chart import Chart
from .figure_plots import FigurePlots
from .glow import draw_halos, for_each_disc, halo_disc_sizes, heat_colour, to_shades
from .graph_drawing import EXTENT, LABEL_STYLE
from .network_map import HEIGHT, WIDTH, NetworkMap, map_of_word
from .network_names import NAME_SIZE, name_columns, node_labels, node_picks
from .open_drawing import SEGMENT
from .scene import Scene
from .spec import Frame, PlotBox, follows

_HOTTEST_NAMED = 5
_MOST_GLOWING = 300  # edges
_LEAST_WARMTH, _LEAST_SHINE = 0.2, 0.12  # below these, a node has no halo and an edge does not glow


def network_box(extra_height: int = 0, share: float = 1, compact: str = "adapts") -> PlotBox:
    return PlotBox(HEIGHT + extra_height, share=share, least_width=WIDTH, has_rows=True, compact=compact)


def network_chart(plots: FigurePlots, name: str = "") -> Chart:
    return plots.chart(EXTENT, EXTENT[::-1], name=name)


def map_note(scene: Scene, layout: NetworkMap, key: str = "network.around_word") -> str:
    """The sentence that says which part of a large network is drawn. It is empty if all of it is."""
    return "" if layout.is_whole else scene.t(key, shown=len(layout.words), count=f"{len(layout.node_of):,}")


def node_columns(scene: Scene, layout: NetworkMap) -> dict[str, Any]:
    """The columns of the source "nodes" that no slider changes."""
    groups = scene.hierarchy.group_ids(1)[layout.words]
    return {
        "x": layout.places.real,
        "y": layout.places.imag,
        "size": (layout.node_sizes * scene.zoom).round(1),
        "label": node_labels(scene, layout),
        "colour": [*map(scene.palette.category, groups.tolist())],
        "pick": node_picks(scene, layout),
        "subject": layout.words,
    }


def edge_ends(
    layout: NetworkMap, edges: Any = slice(None), places: np.ndarray | None = None
) -> dict[str, Any]:
    """The ends of some edges, by default of all of them, and between the nodes' places in the layout."""
    places = layout.places if places is None else places
    first, second = layout.first[edges], layout.second[edges]
    starts, ends = places[first], places[second]
    pairs = {"subject": layout.words[first], "partner": layout.words[second]}
    return {"x0": starts.real, "y0": starts.imag, "x1": ends.real, "y1": ends.imag, **pairs}


@follows()
def edge_places(scene: Scene) -> Frame:
    """The source "edges", for a figure that draws the `map_of_word`."""
    return {"edges": edge_ends(map_of_word(scene))}


def edge_weights(scene: Scene, layout: NetworkMap) -> Floats:
    """The weight of each edge at the scene's ρ."""
    graph = scene.dataset.graph
    assert graph
    return scene["rho"] ** (
        1 - graph.block_distances[layout.words[layout.first], layout.words[layout.second]]
    )


def chosen_place(layout: NetworkMap, word: int) -> dict[str, Any]:
    place = layout.places[layout.words == word]  # empty if the word is not drawn
    return {"x": place.real, "y": place.imag}


def halo_places(layout: NetworkMap) -> dict[str, Any]:
    return for_each_disc(x=layout.places.real, y=layout.places.imag, subject=layout.words)


def draw_faint_edges(chart: Chart, source: Any = "edges") -> None:
    alpha = 0.45 if len(chart.plots.scene.hierarchy) <= 40 else 0.25
    chart.draw(source, bk.Segment(**SEGMENT, line_color=chart.palette.muted, line_alpha=alpha))


def draw_chosen(chart: Chart, layout: NetworkMap) -> None:
    """Draw a ring around the node whose place is in the source "chosen"."""
    ring: dict[str, Any] = {"fill_color": None, "line_color": chart.palette.ink, "line_width": 1.5}
    chart.dots("chosen", size=1.35 * layout.node_size + 3, y="y", **ring)


def draw_names(chart: Chart, source: Any = "names", *, pick: bool = True, **style: Any) -> None:
    """Draw a source that has the `name_columns`."""
    style = {"colour": chart.palette.ink, "background_fill_alpha": 0.75} | LABEL_STYLE | style
    chart.text(source, NAME_SIZE, on_top=True, pick=pick, **style)
    chart.thin_when_compact()


def glows(scene: Scene, layout: NetworkMap, word: int, heats: Floats) -> Iterator[Frame]:
    """A frame for `draw_glow` for each row of ``heats``, which are embeddings z of the word v.

    The flow along an edge is W_ij (z_i/√d_i − z_j/√d_j) / √d_v. A frame holds only the edges that glow.
    """
    degrees = scene.diffusion.degrees
    root_degrees = np.sqrt(np.where(degrees > 0, degrees, 1))
    heats = heats[:, layout.words]
    potentials = heats / root_degrees[layout.words]
    differences = abs(potentials[:, layout.first] - potentials[:, layout.second])
    shines = to_shades(np.cbrt(9 * edge_weights(scene, layout) * differences / root_degrees[word]))
    warmths = to_shades(np.cbrt(heats.clip(0)))
    widest_halo = 6 * layout.node_size * scene.zoom
    disc_sizes = halo_disc_sizes(widest_halo * np.where(warmths > _LEAST_WARMTH, warmths, 0))
    for k, shine in enumerate(shines):
        brightest = np.sort(np.argsort(-shine, kind="stable")[:_MOST_GLOWING])
        glowing = brightest[shine[brightest] > _LEAST_SHINE]
        flows = {"shine": shine[glowing], "width": 0.4 + 3 * shine[glowing] ** 2}
        yield {
            "nodes": {"heat": heats[k], "warmth": warmths[k]},
            "halos": {"size": disc_sizes[k]},
            "flows": edge_ends(layout, glowing) | flows,
            "names": _names_with_hottest(scene, layout, word, heats[k]),
        }


def _names_with_hottest(scene: Scene, layout: NetworkMap, word: int, heats: Floats) -> dict[str, Any]:
    hottest = np.argsort(-heats.round(12), kind="stable")[:_HOTTEST_NAMED].tolist()
    always = tuple(node for node in (int(layout.node_of[word]), *hottest) if node >= 0)
    key = layout.words.tobytes(), always, scene["lang"], scene["large"]
    return scene.dataset.cached(name_columns, key, lambda: name_columns(scene, layout, always), size=256)


def draw_glow(chart: Chart, layout: NetworkMap, *, pick: bool) -> None:
    """Draw what `glows` gives, and the ring. With ``pick``, a click on a node or a name chooses its word."""
    palette = chart.palette
    glow = palette.heat[3 if chart.plots.scene["theme"] == "dark" else 2]
    chart.draw("flows", bk.Segment(**SEGMENT, line_color=glow, line_alpha="shine", line_width="width"))
    draw_halos(chart)
    style = {"fill_color": heat_colour(chart), "line_color": palette.muted, "line_alpha": 0.6}
    chart.dots("nodes", ["label", "heat"], "size", pick, y="y", **style)
    draw_chosen(chart, layout)
    draw_names(chart, pick=pick)
