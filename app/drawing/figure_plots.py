"""`FigurePlots`, the Bokeh plots of one figure, on which its view draws. Start here to add a figure."""

from typing import Any

from bokeh import models as bk

from .chart import Chart
from .scene import Scene
from .spec import FigureSpec
from .style import FONT, gradient


class FigurePlots:
    """The Bokeh plots and data sources of one figure. A figure's view is given one of these to draw on.

    A view adds plots with `chart`, and draws glyphs that read data sources by name. Those sources stay empty
    until a frame with the same names fills them. For example, this view draws the frame
    ``{"curve": {"x": [0, 1], "value": [1, 0]}}``::

        def _view(plots):
            chart = plots.chart(x=(0, 1), y=(0, 1))
            chart.axis("below", plots.t("axis.tau"))
            chart.line("curve", plots.palette.ink)

    Args:
        figure: The figure, whose view runs at once.
        scene: Gives the view its list, language and colours. The view must not read a slider's value.
        on_pick: Runs in the browser when a glyph is clicked. ``cb_data.source`` is the glyph's source.
        synced: Whether the plots will be in a live document, whose sources Python fills.

    Attributes:
        all: The plots, in the order of the figure's boxes.
        sources: The data sources that frames fill, by name.
        suffix: While one of several copies is drawn, what follows the names of its sources. See copies.py.
        t: Gives the text for a key in the reader's language.
        palette: The colours of the theme.
        zoom: The factor on all sizes in pixels. It is above 1 when the type is large.
    """

    def __init__(
        self, figure: FigureSpec, scene: Scene, on_pick: bk.CustomJS, *, synced: bool = False
    ) -> None:
        self.figure = figure
        self.scene = scene
        self.on_pick = on_pick
        self.synced = synced
        self.t = scene.t
        self.palette = scene.palette
        self.zoom = scene.zoom
        self.suffix = ""
        self.all: list[bk.Plot] = []
        self.sources: dict[str, bk.ColumnDataSource] = {}
        figure.view(self)

    def chart(self, x: Any, y: Any, *, name: str = "", log: str = "") -> Chart:
        """Add an empty plot in the figure's next box.

        Args:
            x: The values at the left and the right edge, as a tuple, or else a Bokeh range.
            y: The values at the bottom and the top edge, or a Bokeh range.
            name: Tells the plot from the figure's others. The main plot, and no other, has no name.
            log: Which axes are logarithmic: "x", "y" or "xy".
        """
        ranges = [bk.Range1d(*span) if isinstance(span, tuple) else span for span in (x, y)]
        scales = [bk.LogScale() if axis in log else bk.LinearScale() for axis in "xy"]
        plot = bk.Plot(x_range=ranges[0], y_range=ranges[1], x_scale=scales[0], y_scale=scales[1])
        return Chart(self, self.add(plot, name))

    def add(self, plot: bk.Plot, name: str = "") -> bk.Plot:
        """Style a Bokeh plot that was made elsewhere, and put it in the figure's next box."""
        plot.update(
            name=f"figure-{self.figure.number}" + (f"-{name}" if name else ""),
            sizing_mode="stretch_both",
            toolbar_location=None,
            context_menu=None,
            title=None,
            outline_line_color=None,
            background_fill_color=self.palette.paper,
            border_fill_color=self.palette.paper,
            min_border=6,
            lod_threshold=None,
        )
        self.all.append(plot)
        return plot

    def source(self, name: str) -> bk.ColumnDataSource:
        """The data source that frames fill under this name. It is made on first use."""
        name += self.suffix
        if name not in self.sources:
            self.sources[name] = bk.ColumnDataSource(name=name, syncable=self.synced)
        return self.sources[name]

    def font(self, size: float = 12, prefix: str = "", colour: Any = None) -> dict[str, Any]:
        """Bokeh's text properties for a size in pixels, named with a prefix such as "major_label_"."""
        return {
            f"{prefix}text_font": FONT,
            f"{prefix}text_font_size": f"{size * self.zoom:.1f}px",
            f"{prefix}text_color": colour or self.palette.muted,
            f"{prefix}text_font_style": "normal",
        }

    def axis_style(self) -> dict[str, Any]:
        """The Bokeh properties that all axes share."""
        return {
            "axis_line_color": self.palette.rule,
            "major_tick_line_color": self.palette.rule,
            "major_tick_in": 0,
            "major_tick_out": 4,
            "minor_tick_line_color": None,
            "major_label_policy": bk.NoOverlap(min_distance=3),
            **self.font(11, "major_label_"),
            **self.font(12, "axis_label_"),
        }

    def mapper(self, stops: tuple[str, ...], low: float, high: float, *, log: bool = False) -> bk.ColorMapper:
        """A colour scale that runs through the colours ``stops`` from low to high. See `mapped`."""
        kind = bk.LogColorMapper if log else bk.LinearColorMapper
        return kind(palette=gradient(stops), low=low, high=high, nan_color=self.palette.paper)
