"""Adds a HoloViews element or overlay to a figure's plots, in the article's style."""

import threading
from collections.abc import Sequence
from typing import Any

from bokeh import models as bk
from bokeh.document import Document

from .chart import Chart, hover
from .figure_plots import FigurePlots

_RENDERING = threading.Lock()  # HoloViews keeps global state, from the first option to the finished plot


def holoviews() -> Any:
    """The holoviews module. It is imported on first use, because that takes a second."""
    import holoviews as hv
    import holoviews.plotting.bokeh

    return hv


def plot(
    plots: FigurePlots, element: Any, tip: Sequence[str], *, series: str = "", name: str = "", **options: Any
) -> Chart:
    """Render a HoloViews object, with its own ranges and axes, as the figure's next plot.

    Args:
        plots: The figure's plots.
        element: A HoloViews element or overlay.
        tip: "label", and then the dimensions that the tooltip shows. Only the layers that have them all get
            a tooltip and go in the CSV.
        series: The name of those layers in the CSV. By default each is named by its label.
        name: The name of the plot, as in `FigurePlots.chart`.
        **options: HoloViews options for the whole plot.
    """
    hv = holoviews()
    with _RENDERING:
        for layer in element.traverse(specs=hv.Element):
            has_numbers = all(layer.get_dimension(dimension) for dimension in tip[1:])
            tools = [hover(plots, "auto", tip)] if has_numbers else []
            layer.opts(tools=tools, default_tools=[], active_tools=[], backend="bokeh")
        if isinstance(
            element, hv.NdOverlay
        ):  # batched curves would share one source, with an array in each cell
            options["batched"] = False
        element.opts(
            default_tools=[], active_tools=[], responsive=True, show_legend=False, **options, backend="bokeh"
        )
        # A document of its own keeps the plot apart from whichever session happens to be current.
        rendered = (
            hv.plotting.bokeh.BokehRenderer.instance(webgl=False).get_plot(element, doc=Document()).state
        )
    for axis in rendered.axis:
        axis.update(**plots.axis_style())
    rendered.min_border_right = round(16 * plots.zoom)
    for source in rendered.select({"type": bk.ColumnDataSource}):
        if source.data.keys() >= {*tip}:
            source.update(tags=list(tip), name=series or source.data["label"][0])
    return Chart(plots, plots.add(rendered, name))
