"""Figure 31 on a network: the trajectory runs over the network's own edges."""

from dataclasses import replace

from ...drawing import network_drawing as drawing
from ...drawing.chart import Chart
from ...drawing.figure_plots import FigurePlots
from ...drawing.network_map import map_of_window
from ...drawing.network_names import name_columns, node_labels
from ...text import clip
from . import trajectory

_HEADING_HEIGHT = 30  # pixels


def _plane(plots: FigurePlots, name: str) -> Chart:
    """The network. Only the recalled words are named, each after its positions."""
    scene, palette = plots.scene, plots.palette
    layout, chart = map_of_window(scene), drawing.network_chart(plots, name)
    drawing.draw_faint_edges(chart, drawing.edge_ends(layout))
    homes = {"x": layout.places.real, "y": layout.places.imag}
    chart.dots(homes, size=5, y="y", fill_color=palette.paper, line_color=palette.muted, line_alpha=0.5)
    numbers = trajectory.position_numbers(scene, layout.node_of)
    pinned = trajectory.position_numbers(scene.pinned, layout.node_of) if scene.pinned else {}
    labels = node_labels(scene, layout)
    texts = {node: clip(f"{numbers.get(node, '')} {labels[node]}".strip(), 20) for node in numbers | pinned}
    names = name_columns(scene, layout, [*texts], texts=texts)
    own_texts = {texts[node] for node in numbers}
    names["ink"] = [palette.ink if text in own_texts else palette.pinned for text in names["text"]]
    drawing.draw_names(chart, names, pick=False, colour="ink")
    return chart


TRAJECTORY = replace(
    trajectory.TRAJECTORY,
    view=lambda plots: trajectory.view_paths(plots, _plane),
    boxes=[drawing.network_box(_HEADING_HEIGHT)] * 2,
)
