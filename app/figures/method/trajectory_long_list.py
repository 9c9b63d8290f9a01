"""Figure 31 on a long list: the trajectory runs through the categories that the recall touches, opened."""

from dataclasses import replace

from ...drawing import open_drawing as drawing
from ...drawing.chart import Chart
from ...drawing.figure_plots import FigurePlots
from ...drawing.open_map import map_of_window, short_name
from . import trajectory

_HEADING_HEIGHT = 30  # pixels


def _plane(plots: FigurePlots, name: str) -> Chart:
    """The map. In an open category only the recalled words are named, each after its positions."""
    scene, palette = plots.scene, plots.palette
    layout = map_of_window(scene)
    fixed = drawing.map_frame(scene, layout)
    chart = drawing.open_chart(plots, name, fixed)
    chart.dots(fixed["open nodes"], size=5, y="y", fill_color=None, line_color=palette.muted, line_alpha=0.5)
    numbers = trajectory.position_numbers(scene, layout.partition.of)
    pinned = trajectory.position_numbers(scene.pinned, layout.partition.of) if scene.pinned else {}
    texts, inks = [], []
    for index, node in enumerate(layout.nodes):
        is_named = index in numbers or index in pinned or len(node.words) > 1 or node.box < 0
        texts.append(short_name(f"{numbers.get(index, '')} {node.label}".strip()) if is_named else "")
        inks.append(palette.ink if index in numbers else palette.pinned if index in pinned else palette.muted)
    names = fixed["names"] | {"text": texts, "ink": inks}
    drawing.draw_names(chart, names, pick=False, background_fill_color=None)
    return chart


TRAJECTORY = replace(
    trajectory.TRAJECTORY,
    view=lambda plots: trajectory.view_paths(plots, _plane),
    boxes=lambda scene: [drawing.open_box(map_of_window(scene).height + _HEADING_HEIGHT)] * 2,
)
