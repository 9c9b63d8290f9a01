"""Heat on the graph of a short list: nodes that glow with their heat, and edges that glow with its flow."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from trajlift_core.common.arrays import Floats

from .chart import Chart, mapped
from .graph_drawing import draw_edges, edge_columns
from .graph_layout import Layout, arrange
from .scene import Scene
from .spec import Frame

# A node's halo is several faint discs, which add up towards its centre. These are their relative sizes.
HALO_DISCS = np.array([1, 0.78, 0.57, 0.38])
_MOST_SOURCES = 6  # words whose outgoing edges glow
_SHADES = 64
_LEAST_WARMTH = 0.1  # a node that is colder has no halo
_LEAST_SHINE = 0.06  # an edge that is fainter is not drawn


def glowing_pairs(scene: Scene, word: int) -> tuple[np.ndarray, np.ndarray]:
    """The edges that may glow while a word's heat spreads, as the words at their starts and at their ends.

    They are the edges out of the word itself. In a small graph where the word's category is small too, the
    edges that leave that category from its other words are added.
    """
    return scene.dataset.cached(
        glowing_pairs, word, lambda: _pairs_around(scene.hierarchy.group_ids(1), word)
    )


def _pairs_around(category: np.ndarray, word: int) -> tuple[np.ndarray, np.ndarray]:
    sources = np.flatnonzero(category == category[word])
    if len(sources) > _MOST_SOURCES or len(category) > 20:
        sources = np.array([word])
    rest = np.delete(np.arange(len(category)), sources)
    first = np.concatenate([np.repeat(sources, len(rest)), np.full(len(sources) - 1, word)])
    return first, np.concatenate([np.tile(rest, len(sources)), sources[sources != word]])


def glow_places(scene: Scene, word: int) -> Frame:
    """The columns that depend on the word but not on its heat: the glowing edges, and the ring around it."""
    layout = arrange(scene)
    edges = edge_columns(layout, *glowing_pairs(scene, word))
    names = ["x0", "y0", "x1", "y1", "subject", "partner"]
    if layout.ring:
        names += ["cx", "cy"]
    return {
        "flows": {name: edges[name] for name in names},
        "chosen": {"x": layout.x[[word]], "y": layout.y[[word]]},
    }


def halo_places(scene: Scene) -> dict[str, Any]:
    """The centre of each disc of each node's halo, as columns of the source "halos"."""
    layout = arrange(scene)
    return for_each_disc(x=layout.x, y=layout.y, subject=scene.mark_subjects)


def for_each_disc(**columns: Any) -> dict[str, Any]:
    """Columns of the source "halos", from columns that have a row for each halo."""
    return {name: np.tile(column, len(HALO_DISCS)) for name, column in columns.items()}


def draw_halos(chart: Chart) -> None:
    chart.dots(
        "halos", size="size", y="y", fill_color=chart.palette.heat[2], fill_alpha=0.13, line_color=None
    )
    chart.as_backdrop()


def to_shades(values: Floats) -> Floats:
    """Round values from 0 to 1 that only set a colour or a size, so that an offline file can pack them."""
    return np.round(values.clip(0, 1) * _SHADES) / _SHADES


def glows(scene: Scene, word: int, heats: Floats, scale: float = 1) -> Iterator[Frame]:
    """A frame for `draw_glow` for each row of ``heats``, which are embeddings z of the word v.

    The flow along an edge is W_ij (z_i/√d_i − z_j/√d_j) / √d_v. A node's "warmth" and an edge's "shine" are
    its heat and its flow on a scale from 0 to 1 that makes small values visible. ``scale`` enlarges the
    halos.
    """
    blocks, diffusion = scene.dataset.blocks, scene.diffusion
    first, second = glowing_pairs(scene, word)
    root_degrees = np.sqrt(diffusion.degrees)
    potentials = heats / root_degrees
    weights = diffusion.block_weights()[blocks[first], blocks[second]]
    flows = weights * abs(potentials[:, first] - potentials[:, second]) / root_degrees[word]
    shines = to_shades(np.cbrt(9 * flows))
    shines = np.where(shines > _LEAST_SHINE, shines, 0)

    warmths = to_shades(np.sqrt(heats.clip(0)))
    widest_halo = (64 if len(blocks) > 24 else 110) * scale * scene.zoom  # in pixels
    diameters = widest_halo * np.where(warmths > _LEAST_WARMTH, warmths, 0)
    disc_sizes = halo_disc_sizes(diameters)
    for k in range(len(heats)):
        yield {
            "nodes": {"heat": heats[k], "warmth": warmths[k]},
            "halos": {"size": disc_sizes[k]},
            "flows": {"shine": shines[k], "width": 0.4 + 4 * shines[k] ** 2},
        }


def heat_colour(chart: Chart, column: str = "warmth") -> Any:
    """A colour that runs from cold to hot as a column runs from 0 to 1."""
    return mapped(column, chart.plots.mapper(chart.palette.heat, 0, 1))


def draw_glow(chart: Chart, layout: Layout, *, pick: bool) -> None:
    """Draw the sources "flows", "halos" and "nodes". With ``pick``, a click on a node chooses its word."""
    palette = chart.palette
    glow = palette.heat[3 if chart.plots.scene["theme"] == "dark" else 2]
    draw_edges(chart, layout, "flows", [], line_color=glow, line_alpha="shine", line_width="width")
    draw_halos(chart)
    outline = {"line_color": palette.muted, "line_alpha": 0.5}
    chart.dots("nodes", ["label", "heat"], layout.node, pick, y="y", fill_color=heat_colour(chart), **outline)


def halo_disc_sizes(diameters: Floats) -> Floats:
    """The size of every disc of the halos. ``diameters`` has a row for each frame, and so has the result."""
    return (diameters[:, None] * HALO_DISCS[:, None]).reshape(len(diameters), -1).round()
