"""A small kit for building quiet Bokeh plots whose data arrive later."""

import threading
from collections.abc import Mapping, Sequence
from typing import Any

from bokeh import models as bk
from bokeh.core.properties import field, value

from ..text import clip
from .scene import Scene
from .spec import FigureSpec
from .style import FONT, gradient

_BUILDING = threading.Lock()  # HoloViews keeps global state while it renders


class FigurePlots:
    """The plots and data sources of one figure. Its named sources are empty until frames fill them.

    Args:
        on_pick: Runs in the browser when a mark is clicked. ``cb_data.source`` is the mark's source.
        synced: Whether the plots will be in a live document, whose sources Python fills.
    """

    def __init__(
        self, figure: FigureSpec, scene: Scene, on_pick: bk.CustomJS, *, synced: bool = False
    ) -> None:
        self.figure, self.scene, self.t, self.palette = figure, scene, scene.t, scene.palette
        self.on_pick, self.synced = on_pick, synced
        self.zoom = scene.zoom
        self.all: list[bk.Plot] = []
        self.sources: dict[str, bk.ColumnDataSource] = {}
        with _BUILDING:
            figure.view(self)

    def chart(self, x: Any, y: Any, *, name: str = "", log: str = "") -> "Chart":
        """Add a plot with fixed ranges. The one without a name is the figure's main plot."""
        ranges = [bk.Range1d(*span) if isinstance(span, tuple) else span for span in (x, y)]
        scales = [bk.LogScale() if axis in log else bk.LinearScale() for axis in "xy"]
        plot = bk.Plot(x_range=ranges[0], y_range=ranges[1], x_scale=scales[0], y_scale=scales[1])
        return Chart(self, self.add(plot, name))

    def add(self, plot: bk.Plot, name: str = "") -> bk.Plot:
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
        if name not in self.sources:
            self.sources[name] = bk.ColumnDataSource(name=name, syncable=self.synced)
        return self.sources[name]

    def font(self, size: float = 12, prefix: str = "", colour: Any = None) -> dict[str, Any]:
        """Bokeh's text properties."""
        return {
            f"{prefix}text_font": FONT,
            f"{prefix}text_font_size": f"{size * self.zoom:.1f}px",
            f"{prefix}text_color": colour or self.palette.muted,
            f"{prefix}text_font_style": "normal",
        }

    def axis_style(self) -> dict[str, Any]:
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
        kind = bk.LogColorMapper if log else bk.LinearColorMapper
        return kind(palette=gradient(stops), low=low, high=high, nan_color=self.palette.paper)


class Chart:
    """One plot."""

    def __init__(self, plots: FigurePlots, plot: bk.Plot) -> None:
        self.plots, self.plot, self.palette = plots, plot, plots.palette

    def axis(
        self, side: str, label: str = "", ticks: Mapping[float, str] | None = None, **style: Any
    ) -> bk.Axis:
        """An axis. Its labels are plain text, so a user's "$$x$$" is never taken for TeX."""
        scale = self.plot.x_scale if side in ("below", "above") else self.plot.y_scale
        axis = (bk.LogAxis if isinstance(scale, bk.LogScale) else bk.LinearAxis)(
            axis_label=bk.PlainText(label) if label else None, **self.plots.axis_style()
        )
        if ticks is not None:
            axis.ticker = bk.FixedTicker(ticks=sorted(map(float, ticks)))
            axis.major_label_overrides = {float(at): bk.PlainText(text) for at, text in ticks.items()}
        axis.update(**style)
        if side == "below":
            self.plot.min_border_right = round(16 * self.plots.zoom)  # room for the last tick's label
        self.plot.add_layout(axis, side)
        return axis

    def names(
        self,
        side: str,
        labels: Sequence[str],
        at: Sequence[float] | None = None,
        size: float = 0,
        picks: Sequence[str] = (),
    ) -> bk.Axis:
        """An axis of words. Where they would collide, some are left out. A click on one applies its pick."""
        places = range(len(labels)) if at is None else at
        if picks:
            self.describe_for_browser("names", side=side, at=[*map(float, places)], picks=list(picks))
        return self.axis(
            side,
            ticks={place: clip(label) for place, label in zip(places, labels, strict=True)},
            axis_line_color=None,
            major_tick_line_color=None,
            major_tick_out=0,
            major_label_policy=bk.NoOverlap(min_distance=-2 if len(labels) <= 32 else 1),
            major_label_orientation="horizontal" if side == "left" else 1.5707,
            **self.plots.font(size or (11 if len(labels) <= 20 else 10), "major_label_", self.palette.ink),
        )

    def describe_for_browser(self, kind: str, **described: Any) -> None:
        """Describe something for assets/js/plot/handles.js or fit.js to add to the plot. They list the kinds."""
        self.plot.tags = [*self.plot.tags, {"kind": kind, **described}]

    def draggable(self, kind: str = "knob", **tracks: Any) -> None:
        """Make the marks drawn last into controls. ``x`` and ``y`` are each a `track`."""
        self.describe_for_browser(kind, marks=self.plot.renderers[-1], **tracks)

    def track(self, key: str, places: Any, values: Any = None, **options: Any) -> dict[str, Any]:
        """The key that a drag along an axis sets, and its values at some places, by default those places.

        ``places`` may instead name a source whose columns "at" and "value" frames will fill.
        """
        if isinstance(places, str):
            source = self.plots.source(places)
        else:
            source = bk.ColumnDataSource({"at": places, "value": places if values is None else values})
        return {"key": key, "source": source, **options}

    def fit(self, axis: str, source: str = "fit", *, timing: str = "ease", total: str = "") -> None:
        """Make an axis follow the ends in a source's column "ends". Marks are clipped to the axes.

        Args:
            axis: "x" or "y".
            source: The name of a source that frames fill.
            timing: "ease" waits until the reader lets go. "grow at once" waits only to shrink, and "at once"
                never waits.
            total: In place of "ends", a column of lengths that are laid end to end along the axis.
        """
        names = [source, f"ghost {source}"] if self.plots.figure.has_ghost(source) else [source]
        sources = [self.plots.source(name) for name in names]
        self.describe_for_browser("fit", axis=axis, sources=sources, timing=timing, total=total)

    def draw(
        self, source: Any, glyph: bk.Glyph, tip: Sequence[str] = (), *, pick: bool = False, ghost: bool = True
    ) -> None:
        """Draw a named source that frames will fill, or fixed columns.

        ``tip`` names the columns of the tooltip and of the CSV. With ``pick``, a click applies the
        "key=value" in the column "pick", which may have a line for each of several.
        """
        live = isinstance(source, str)
        data = self.plots.source(source) if live else bk.ColumnDataSource(source)
        if live and ghost and self.plots.figure.has_ghost(source) and (faint := self._ghost(glyph)):
            self._add(self.plots.source(f"ghost {source}"), faint, live)
        renderer = self._add(data, glyph, live)
        if tip:
            data.tags = list(dict.fromkeys([*data.tags, *tip]))
            self.plot.add_tools(hover(self.plots, [renderer], tip))
        if pick:
            tap = bk.TapTool(renderers=[renderer], behavior="inspect", callback=self.plots.on_pick)
            if found := self.plot.select_one({"type": bk.TapTool}):
                found.renderers = [*found.renderers, renderer]
            else:
                self.plot.add_tools(tap)

    def numbers(self, source: str, *columns: str) -> None:
        """Put columns in the CSV that have no tooltip."""
        self.plots.source(source).tags = list(columns)

    def line(self, source: Any, colour: str, tip: Sequence[str] = (), width: float = 2, **style: Any) -> None:
        style = {"x": "x", "y": "value"} | style
        self.draw(source, bk.Line(line_color=colour, line_width=width * self.plots.zoom, **style), tip)

    def dots(
        self, source: Any, tip: Sequence[str] = (), size: Any = 8, pick: bool = False, **style: Any
    ) -> None:
        style = {"x": "x", "y": "value", "fill_color": "colour", "line_color": self.palette.paper} | style
        size = size if isinstance(size, str) else size * self.plots.zoom
        self.draw(source, bk.Scatter(size=size, **style), tip, pick=pick)

    def text(
        self,
        source: Any,
        size: float = 11,
        colour: Any = None,
        bold: bool = False,
        *,
        on_top: bool = False,
        pick: bool = False,
        **style: Any,
    ) -> None:
        """Labels. Those ``on_top`` cover what was drawn before them, on a patch of paper."""
        if on_top:
            paper = {"background_fill_color": self.palette.paper, "background_fill_alpha": 0.7}
            style = paper | {"border_radius": 3} | style
        font = self.plots.font(size, colour=colour) | {"text_font": value(FONT)}
        font["text_font_style"] = "bold" if bold else "normal"
        font["text_font_size"] = value(font["text_font_size"])
        style = {
            "x": "x",
            "y": "y",
            "text": "text",
            "text_align": "center",
            "text_baseline": "middle",
        } | style
        self.draw(source, bk.Text(**font | style), pick=pick)
        if on_top:
            self.plot.renderers[-1].level = "overlay"

    def knob(self, source: str, **place: Any) -> None:
        """The mark that says "drag me"."""
        style = {"fill_color": self.palette.paper, "line_color": self.palette.ink, "line_width": 2.5}
        self.draw(source, bk.Scatter(**{"size": 14 * self.plots.zoom} | style | place), ghost=False)

    def symbol(self, x: float, y: float, text: str, colour: str, size: float = 12, **shift: float) -> None:
        """Text that ends at a point, where what follows "_" is a subscript."""
        main, _, low = text.partition("_")
        x_offset, y_offset = (shift.get(name, 0) * self.plots.zoom for name in ("x_offset", "y_offset"))
        at = {"x": [x], "y": [y]}
        self.text(
            at | {"text": [main]}, size, colour, text_align="right", x_offset=x_offset, y_offset=y_offset
        )
        if low:
            lower: dict[str, Any] = {
                "x_offset": x_offset + 0.5,
                "y_offset": y_offset + 0.3 * size * self.plots.zoom,
            }
            self.text(at | {"text": [low]}, max(9, 0.75 * size), colour, text_align="left", **lower)

    def key(self, entries: Sequence[tuple[str, str]], corner: str = "top_left", top: float = 2) -> None:
        """A legend of coloured (text, colour) lines in a corner, painted on the canvas so that it exports."""
        right, low = corner.endswith("right"), corner.startswith("bottom")
        top = -16 * len(entries) - 12 if low else top
        for row, (text, colour) in enumerate(entries):
            label = bk.Label(
                x=bk.Node.frame.right if right else bk.Node.frame.left,
                y=bk.Node.frame.bottom if low else bk.Node.frame.top,
                x_offset=-6 if right else 8,
                y_offset=-(top + 16 * row) * self.plots.zoom,
                text=bk.PlainText(text),
                text_align="right" if right else "left",
                text_baseline="top",
                **self.plots.font(11.5, colour=colour),
            )
            self.plot.add_layout(label)

    def heading(self, text: str, colour: str = "") -> None:
        title = bk.Title(
            text=bk.PlainText(text), standoff=4, **self.plots.font(12, colour=colour or self.palette.ink)
        )
        self.plot.add_layout(title, "above")

    def colour_bar(self, stops: tuple[str, ...], ticks: Mapping[float, str], box: Sequence[float]) -> None:
        """A vertical colour scale in the box (left, right, low end, high end), with ticks from 0 to 1."""
        left, right, low, high = box
        edges = [low + (high - low) * k / 48 for k in range(49)]
        steps = {"low": edges[:-1], "high": edges[1:], "colour": gradient(stops, 48)}
        self.draw(steps, bk.Quad(left=left, right=right, bottom="low", top="high", **solid("colour")))
        places = {low + (high - low) * at: text for at, text in ticks.items()}
        self.axis("right", ticks=places, axis_line_color=None, major_tick_out=0, major_label_standoff=3)

    def _add(self, data: bk.ColumnDataSource, glyph: bk.Glyph, live: bool) -> bk.GlyphRenderer:
        if live:
            for name in glyph.dataspecs():
                spec = glyph.lookup(name).get_value(glyph)
                column = getattr(getattr(spec, "expr", spec), "field", None)
                if column and column not in data.data:
                    data.data[column] = []
        # Overlay glyphs have a canvas of their own, so an update does not repaint the axes.
        level = "overlay" if live else "underlay"
        renderer = bk.GlyphRenderer(data_source=data, glyph=glyph, level=level)
        renderer.update(selection_glyph=None, nonselection_glyph=None, muted_glyph=None)
        self.plot.renderers.append(renderer)
        return renderer

    def _ghost(self, glyph: bk.Glyph) -> bk.Glyph | None:
        if isinstance(glyph, bk.Line):
            return glyph.clone(line_alpha=0.3, line_width=glyph.line_width + 1.5)
        if isinstance(glyph, bk.HBar):
            return glyph.clone(
                fill_color=self.palette.muted, fill_alpha=0.3, line_color=None, height=1.4 * glyph.height
            )
        if isinstance(glyph, bk.Scatter):
            return glyph.clone(fill_alpha=0.3, line_alpha=0.3)
        return None


def solid(colour: Any) -> dict[str, Any]:
    return {"fill_color": colour, "line_color": colour}


def mapped(column: str, mapper: bk.ColorMapper) -> Any:
    return field(column, mapper)


def hover(plots: FigurePlots, renderers: Any, columns: Sequence[str]) -> bk.HoverTool:
    """A tooltip: the column "label" as text, and the others as named numbers. Bokeh escapes the values."""
    rows = [
        "<b>@label</b>" if name == "label" else f"{plots.t(f'column.{name}')} @{{{name}}}{{%.4g}}"
        for name in columns
    ]
    return bk.HoverTool(
        renderers=renderers,
        tooltips=f'<div style="font: 12px/1.4 {FONT}; color: #1f2328">{"<br>".join(rows)}</div>',
        formatters={f"@{{{name}}}": "printf" for name in columns if name != "label"},
        line_policy="nearest",
        limit=1,
    )
