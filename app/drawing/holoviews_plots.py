"""Puts a HoloViews element or overlay on a plots, in the article's style."""

from collections.abc import Sequence
from typing import Any

from bokeh import models as bk
from bokeh.document import Document

from .chart import Chart, FigurePlots, hover


def holoviews() -> Any:
    """Imported on first use, because it takes a second."""
    import holoviews as hv
    import holoviews.plotting.bokeh

    return hv


def plot(
    plots: FigurePlots, drawn: Any, tip: Sequence[str], *, series: str = "", name: str = "", **options: Any
) -> Chart:
    """Render with HoloViews' own ranges and axes.

    Layers that have all the dimensions in ``tip`` get a tooltip, and are the figure's numbers. They are named
    ``series``, or else by their label.
    """
    hv = holoviews()
    for layer in drawn.traverse(specs=hv.Element):
        tools = [hover(plots, "auto", tip)] * all(map(layer.get_dimension, tip[1:]))
        layer.opts(tools=tools, default_tools=[], active_tools=[], backend="bokeh")
    drawn.opts(
        default_tools=[], active_tools=[], responsive=True, show_legend=False, **options, backend="bokeh"
    )
    # A document of its own keeps the plot apart from whichever session happens to be current.
    rendered = hv.plotting.bokeh.BokehRenderer.instance(webgl=False).get_plot(drawn, doc=Document()).state
    for axis in rendered.axis:
        axis.update(**plots.axis_style())
    rendered.min_border_right = round(16 * plots.zoom)
    for source in rendered.select({"type": bk.ColumnDataSource}):
        if source.data.keys() >= {*tip}:
            source.update(tags=list(tip), name=series or source.data["label"][0])
    return Chart(plots, plots.add(rendered, name))
