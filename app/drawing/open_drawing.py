"""Draws an `OpenMap`: its boxes, nodes and names, and the glow of one word's heat on it."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from bokeh import models as bk

from trajlift_core.common.arrays import Floats

from .chart import Chart
from .figure_plots import FigurePlots
from .glow import draw_halos, for_each_disc, halo_disc_sizes, heat_colour, to_shades
from .graph_drawing import EXTENT
from .open_map import OpenMap, short_name
from .scene import Scene
from .spec import PHONE_WIDTH, Frame, PlotBox

OPEN_SIZE, CLOSED_SIZE = 11, 6  # diameters of the nodes, in pixels
NAME_SIZE, NAME_GAP = 10.5, 9
SEGMENT = {name: name for name in ("x0", "y0", "x1", "y1")}
_WIDEST_HALO = 52  # pixels
_LEAST_WARMTH, _LEAST_SHINE = 0.2, 0.12  # below these, a node has no halo and an edge is not drawn


def open_note(scene: Scene, key: str) -> str:
    """The sentence that says what is open, and what the small dots stand for."""
    return scene.t.sentences(scene.t(key), scene.collapse_note("open.closed"))


def map_frame(scene: Scene, layout: OpenMap) -> Frame:
    """The sources "boxes", "vacated", "open nodes" and "names", as far as no slider changes them."""
    palette, nodes, boxes = scene.palette, layout.nodes, layout.boxes
    names = scene.dataset.names(1)
    picks = [f"word={scene.hierarchy.words[node.words[0]]}" for node in nodes]
    box_colours = [palette.category(box.category) for box in boxes]
    heading_letters = 40 if boxes[0].right - boxes[0].left > 0.9 else 0
    headings = [scene.translate(names[box.category]) for box in boxes]
    vacated_labels, vacated_x, vacated_y = (
        zip(*layout.vacated, strict=True) if layout.vacated else ((), (), ())
    )
    return {
        "boxes": {
            "x": [box.left for box in boxes],
            "right": [box.right for box in boxes],
            "y": [box.top for box in boxes],
            "bottom": [box.bottom for box in boxes],
            "text": [name[:heading_letters] or short_name(name) for name in headings],
            "colour": box_colours,
            "subject": scene.subjects.groups(1, [box.category for box in boxes]),
        },
        "vacated": {"x": list(vacated_x), "y": list(vacated_y), "text": [*map(short_name, vacated_labels)]},
        "open nodes": {
            "x": layout.x,
            "y": layout.y,
            "size": np.where(layout.is_open, OPEN_SIZE, CLOSED_SIZE) * scene.zoom,
            "label": [node.label for node in nodes],
            "words": layout.partition.sizes,
            "colour": [box_colours[node.box] if node.box >= 0 else palette.rule for node in nodes],
            "pick": picks,
            "subject": layout.subjects,
        },
        "names": {
            "x": layout.x,
            "y": layout.y,
            "text": [short_name(node.label) for node in nodes],
            "anchor": ["center_left" if node.side == "right" else "center_right" for node in nodes],
            "dx": np.array([NAME_GAP if node.side == "right" else -NAME_GAP for node in nodes]) * scene.zoom,
            "ink": [
                palette.ink if node.box >= 0 and len(node.words) == 1 else palette.muted for node in nodes
            ],
            "pick": picks,
            "subject": layout.subjects,
        },
    }


def open_box(height: int, share: float = 1) -> PlotBox:
    """The place for a plot of a map."""
    return PlotBox(height, share=share, least_width=PHONE_WIDTH, has_rows=True, compact="adapts")


def open_chart(
    plots: FigurePlots, name: str = "", fixed: Frame | None = None, *, plain: bool = True
) -> Chart:
    """A plot with the boxes. They are those of a `map_frame` that is ``fixed``, or else frames fill them."""
    chart = plots.chart(EXTENT, EXTENT[::-1], name=name)
    boxes, vacated = (fixed[source] if fixed else source for source in ("boxes", "vacated"))
    colour = plots.palette.muted if plain else "colour"
    wash = {"fill_color": colour, "fill_alpha": 0.03 if plain else 0.07, "line_color": colour}
    sides = {"left": "x", "right": "right", "top": "y", "bottom": "bottom"}
    chart.draw(boxes, bk.Quad(**sides, **wash, line_alpha=0.3, border_radius=7))
    chart.as_backdrop()
    chart.text(boxes, NAME_SIZE, bold=True, text_align="left", text_baseline="top", x_offset=6, y_offset=4)
    chart.dots(vacated, size=7, y="y", marker="triangle", fill_color=plots.palette.ink, line_color=None)
    chart.text(vacated, NAME_SIZE, plots.palette.ink, text_align="left", x_offset=NAME_GAP * plots.zoom)
    return chart


def draw_names(chart: Chart, source: Any = "names", *, pick: bool = True, **style: Any) -> None:
    place: dict[str, Any] = {"anchor": {"field": "anchor"}, "x_offset": "dx"}
    chart.text(source, NAME_SIZE, "ink", on_top=True, pick=pick, **place | style)
    chart.thin_when_compact()
    chart.when_compact(
        chart.plot.renderers[-1].glyph, background_fill_alpha=0
    )  # it would cover the next name


def draw_chosen(chart: Chart) -> None:
    """Draw a ring around the node whose place is in the source "chosen"."""
    chart.dots(
        "chosen", size=OPEN_SIZE + 5, y="y", fill_color=None, line_color=chart.palette.ink, line_width=2
    )


def edges_between(layout: OpenMap, first: np.ndarray, second: np.ndarray) -> dict[str, Any]:
    x, y = layout.x, layout.y
    pairs = {"subject": layout.subjects[first], "partner": layout.subjects[second]}
    return {"x0": x[first], "y0": y[first], "x1": x[second], "y1": y[second], **pairs}


def from_word(layout: OpenMap, word: int) -> tuple[np.ndarray, np.ndarray]:
    """The edges from a word's node to every other node, as their starts and their ends."""
    node, count = layout.partition.of[word], len(layout.nodes)
    return np.full(count - 1, node), np.delete(np.arange(count), node)


def chosen_place(layout: OpenMap, word: int) -> dict[str, Any]:
    node = layout.nodes[layout.partition.of[word]]
    return {"x": [node.x], "y": [node.y]}


def halo_places(layout: OpenMap) -> dict[str, Any]:
    """The centre of each disc of each open node's halo."""
    is_open = layout.is_open
    return for_each_disc(x=layout.x[is_open], y=layout.y[is_open], subject=layout.subjects[is_open])


def glows(scene: Scene, layout: OpenMap, word: int, heats: Floats) -> Iterator[Frame]:
    """A frame for `draw_glow` for each row of ``heats``, which are embeddings of one word.

    A node glows with the mean heat of its words, and an edge with the mean flow to them from that word. So a
    large group looks no hotter than a single word that has as much heat as each of its members.
    """
    diffusion, nodes, blocks = scene.diffusion, layout.partition, scene.dataset.blocks
    weights = scene.dataset.cached(
        glows, (scene["rho"], word), lambda: diffusion.block_weights()[blocks[word]][blocks]
    )
    root_degrees = np.sqrt(diffusion.degrees)
    potentials = heats / root_degrees
    flows = weights * abs(potentials[:, [word]] - potentials) / root_degrees[word]
    shines = to_shades(np.cbrt(20 * nodes.sums(flows) / nodes.sizes))[:, from_word(layout, word)[1]]
    shines = np.where(shines > _LEAST_SHINE, shines, 0)

    node_heats = nodes.sums(heats)
    warmths = to_shades(np.cbrt(node_heats.clip(0) / nodes.sizes))
    diameters = _WIDEST_HALO * scene.zoom * np.where(warmths > _LEAST_WARMTH, warmths, 0)[:, layout.is_open]
    disc_sizes = halo_disc_sizes(diameters)
    for k in range(len(heats)):
        yield {
            "open nodes": {"heat": node_heats[k], "warmth": warmths[k]},
            "halos": {"size": disc_sizes[k]},
            "flows": {"shine": shines[k], "width": 0.4 + 2.5 * shines[k] ** 2},
        }


def draw_glow(chart: Chart, *, pick: bool) -> None:
    """Draw the sources "flows", "halos" and "open nodes". With ``pick``, a click on a node chooses a word."""
    palette = chart.palette
    glow = palette.heat[3 if chart.plots.scene["theme"] == "dark" else 2]
    chart.draw("flows", bk.Segment(**SEGMENT, line_color=glow, line_alpha="shine", line_width="width"))
    draw_halos(chart)
    style = {"fill_color": heat_colour(chart), "line_color": palette.muted, "line_alpha": 0.5}
    chart.dots("open nodes", ["label", "words", "heat"], "size", pick, y="y", **style)
