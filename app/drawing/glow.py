"""Heat on the graph: nodes that glow with their heat, and edges that glow with its flow."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from trajlift_core.arrays import Floats

from .chart import Chart, mapped
from .graph_layout import Layout, arrange, draw_edges, edge_columns
from .scene import Scene
from .spec import Frame

_RINGS = np.array([1, 0.78, 0.57, 0.38])  # a halo is this many faint discs, which add up towards its centre
_MOST_SOURCES = 6
_SHADES = 64  # what only sets a colour or a size is rounded, so that an offline file can pack it


def glowing_pairs(scene: Scene, word: int) -> tuple[np.ndarray, np.ndarray]:
    """The edges out of a word's mark and, if its category is small, out of the rest of that."""
    marks, category = scene.marks, scene.hierarchy.group_ids(1)
    own, sources = marks.of[word], np.unique(marks.of[category == category[word]])
    sources = sources if len(sources) <= _MOST_SOURCES and len(marks) <= 20 else np.array([own])
    rest = np.delete(np.arange(len(marks)), sources)
    first = np.concatenate([np.repeat(sources, len(rest)), np.full(len(sources) - 1, own)])
    return first, np.concatenate([np.tile(rest, len(sources)), sources[sources != own]])


def glow_places(scene: Scene, word: int) -> Frame:
    layout, mark = arrange(scene), scene.marks.of[word]
    edges = edge_columns(layout, *glowing_pairs(scene, word))
    return {
        "flows": {name: edges[name] for name in ("x0", "y0", "x1", "y1", *("cx", "cy") * layout.ring)},
        "chosen": {"x": layout.x[[mark]], "y": layout.y[[mark]]},
    }


def halo_places(scene: Scene) -> dict[str, Any]:
    layout = arrange(scene)
    return {"x": np.tile(layout.x, len(_RINGS)), "y": np.tile(layout.y, len(_RINGS))}


def glows(scene: Scene, word: int, heats: Floats, scale: float = 1) -> Iterator[Frame]:
    """A frame for each embedding of one word. The flow along an edge is W_ij (z_i/√d_i − z_j/√d_j) / √d_v."""
    marks, diffusion, (first, second) = scene.marks, scene.diffusion, glowing_pairs(scene, word)
    roots, sums = np.sqrt(diffusion.degrees), marks.sums(heats)
    levels = marks.sums(heats / roots) / marks.sizes
    weights = marks.pair_means(diffusion.category_weights(), 0.0) * np.outer(marks.sizes, marks.sizes)
    flows = weights[first, second] * abs(levels[:, first] - levels[:, second]) / roots[word]
    shines, warmths = (
        np.round(x.clip(0, 1) * _SHADES) / _SHADES for x in (np.cbrt(9 * flows), np.sqrt(sums.clip(0)))
    )
    reach = (64 if len(marks) > 24 else 110) * scale * scene.zoom * np.where(warmths > 0.1, warmths, 0)
    sizes = (reach[:, None] * _RINGS[:, None]).reshape(len(heats), -1).round()
    shines = np.where(shines > 0.06, shines, 0)
    for k in range(len(heats)):
        yield {
            "nodes": {"heat": sums[k], "warmth": warmths[k]},
            "halos": {"size": sizes[k]},
            "flows": {"shine": shines[k], "width": 0.4 + 4 * shines[k] ** 2},
        }


def warm(chart: Chart, column: str = "warmth") -> Any:
    return mapped(column, chart.plots.mapper(chart.palette.heat, 0, 1))


def draw_glow(chart: Chart, layout: Layout, *, pick: bool) -> None:
    palette = chart.palette
    glow = palette.heat[2 + (chart.plots.scene["theme"] == "dark")]
    draw_edges(chart, layout, "flows", [], line_color=glow, line_alpha="shine", line_width="width")
    chart.dots("halos", size="size", y="y", fill_color=palette.heat[2], fill_alpha=0.13, line_color=None)
    outline = {"line_color": palette.muted, "line_alpha": 0.5}
    chart.dots("nodes", ["label", "heat"], layout.node, pick, y="y", fill_color=warm(chart), **outline)
