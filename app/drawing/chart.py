"""`Chart`, one plot of a figure, with methods that add axes, glyphs and handles in the article's style."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from bokeh import models as bk
from bokeh.core.properties import field, value

from ..text import clip
from .marks import MOST_NAMES_WITH_ROOM
from .style import FONT, gradient

# A `FigurePlots`. That class makes charts, so importing it here would be a cycle.
Owner = Any

UPRIGHT = 1.5707  # the angle, in radians, of a label that reads upwards
_LEGEND_LINE_HEIGHT = 16  # pixels
_COLOUR_BAR_STEPS = 48


class Chart:
    """One plot of a figure. `FigurePlots.chart` makes it, and its methods draw on it, from back to front.

    The drawing methods share these arguments:

    - ``source`` is the name of a data source that frames will fill, or a dict of columns that never change.
    - ``tip`` names the columns that the tooltip shows, which also go in the figure's CSV. The column "label"
      is text. Any other is a number, and needs the text key "column.NAME".
    - ``pick`` makes a glyph clickable. A click applies the setting in the column "pick", such as "word=lamp".
      Several settings take a line each. Bokeh keeps one hit for each source, so two clickable glyphs need two
      sources.
    - ``subject`` is the one thing that the whole glyph stands for, as `Subjects` numbers it. If each row
      stands for something else, give the source a column "subject" instead, and for a pair a column "partner"
      too. Those marks can then be pointed at, and they fade while something else is highlighted.
    - ``style`` is any further Bokeh properties. As in Bokeh, a string such as ``y="gain"`` names a column.

    Sizes are in pixels, and the methods multiply their own size arguments by `FigurePlots.zoom`.

    Attributes:
        plot: The Bokeh plot, for anything that no method here does.
        plots: All the plots of the figure.
        palette: The colours of the theme.
    """

    def __init__(self, plots: Owner, plot: bk.Plot) -> None:
        self.plots = plots
        self.plot = plot
        self.palette = plots.palette

    def axis(
        self,
        side: str,
        label: str = "",
        ticks: Mapping[float, str] | None = None,
        short: str = "",
        **style: Any,
    ) -> bk.Axis:
        """Add an axis. Its labels are plain text, so a user's "$$x$$" is never taken for TeX.

        Args:
            side: "left", "right", "above" or "below".
            label: The title of the axis.
            ticks: The text at each tick's value. By default Bokeh chooses the ticks.
            short: The title in a small tile, if the other is too long for that.
            **style: Properties of the Bokeh axis.
        """
        scale = self.plot.x_scale if side in ("below", "above") else self.plot.y_scale
        axis = (bk.LogAxis if isinstance(scale, bk.LogScale) else bk.LinearAxis)(
            axis_label=bk.PlainText(label) if label else None, **self.plots.axis_style()
        )
        if ticks is not None:
            axis.ticker = bk.FixedTicker(ticks=sorted(map(float, ticks)))
            axis.major_label_overrides = {float(at): bk.PlainText(text) for at, text in ticks.items()}
        axis.update(**style)
        if short:
            self.when_compact(axis.axis_label, text=short)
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
        subjects: Any = (),
    ) -> bk.Axis:
        """Add an axis whose ticks are words. Where many words would collide, some keep only their tick.

        Args:
            side: "left", "above" or "below". Words that are not on the left are turned upright.
            labels: The words. Long ones are cut short.
            at: The place of each word on the axis, by default 0, 1, 2 and so on.
            size: The font size. By default it depends on the number of words.
            picks: The setting that a click on each word applies.
            subjects: What each word stands for, so that it can be pointed at.
        """
        places = range(len(labels)) if at is None else at
        is_uneven = len(set(np.diff(places).round(6))) > 2
        has_ticks = is_uneven or len(labels) > MOST_NAMES_WITH_ROOM
        axis = self.axis(
            side,
            ticks={place: clip(label) for place, label in zip(places, labels, strict=True)},
            axis_line_color=None,
            major_tick_line_color=self.palette.muted if has_ticks else None,
            major_tick_in=0,
            major_tick_out=3 if has_ticks else 0,
            tags=["names"],  # a picture is made tall enough to name every word
            # The boxes that Bokeh measures are a little taller than their letters.
            major_label_policy=bk.NoOverlap(min_distance=1 if is_uneven else -1),
            major_label_orientation="horizontal" if side == "left" else UPRIGHT,
            **self.plots.font(size or (11 if len(labels) <= 20 else 10), "major_label_", self.palette.ink),
        )
        if picks:
            self.describe_for_browser(
                "names", side=side, at=[*map(float, places)], picks=list(picks), axis=axis
            )
        if len(subjects):
            self.point_at_ticks(axis, side, places, subjects)
        return axis

    def point_at_ticks(self, axis: bk.Axis, side: str, at: Any, subjects: Any) -> None:
        """Let the reader point at the labels of an axis, each of which stands for a subject."""
        places, numbers = [*map(float, at)], [*map(float, subjects)]
        self.describe_for_browser("subject ticks", axis=axis, side=side, at=places, subjects=numbers)

    def describe_for_browser(self, kind: str, **described: Any) -> None:
        """Ask the browser to add a behaviour. assets/js/plot/handles.js and fit.js list most kinds."""
        self.plot.tags = [*self.plot.tags, {"kind": kind, **described}]

    def keep_cells_square(self) -> None:
        """In a picture or a tile, give one unit the same length on both axes, as a matrix needs."""
        self.describe_for_browser("square")

    def as_backdrop(self) -> None:
        """The glyphs that were drawn last are too large to point at. They still fade with their subjects."""
        self.plot.renderers[-1].tags = ["backdrop"]

    def when_compact(self, model: bk.Model, **properties: Any) -> None:
        """Give a Bokeh model other properties while the figure is in a small tile."""
        self.describe_for_browser("compact", model=model, properties=properties)

    def swap_when_compact(self, usual: bk.Axis, compact: bk.Axis) -> None:
        """In a small tile, show one axis in place of another."""
        compact.visible = False
        self.when_compact(compact, visible=True)
        self.when_compact(usual, visible=False)

    def thin_when_compact(self) -> None:
        """In a small tile, leave out any of the labels drawn last that would cover an earlier one of them."""
        self.describe_for_browser("thin", marks=self.plot.renderers[-1])

    def draggable(self, kind: str = "knob", **tracks: Any) -> None:
        """Let the reader drag the glyphs that were drawn last.

        Args:
            kind: The shape of the handle: "knob", "line" or "scrubber".
            **tracks: ``x``, ``y`` or both. Each is a `track`, which says what a drag along that axis sets.
        """
        self.describe_for_browser(kind, marks=self.plot.renderers[-1], **tracks)

    def track(self, key: str, places: Any, values: Any = None, **options: Any) -> dict[str, Any]:
        """Describe, for `draggable`, how a place on an axis becomes the value of a key.

        Args:
            key: The key of the state that the drag sets.
            places: Some places on the axis, between which the browser interpolates. It may instead be the
                name of a source whose columns "at" (the places) and "value" frames will fill.
            values: The key's value at each place. By default it is the place itself.
            **options: ``decimals`` rounds the value. ``length`` names a column of lengths that are laid end
                to end, of which the drag changes one.
        """
        if isinstance(places, str):
            source = self.plots.source(places)
        else:
            source = bk.ColumnDataSource({"at": places, "value": places if values is None else values})
        return {"key": key, "source": source, **options}

    def fit(self, axis: str, source: str = "fit", *, timing: str = "ease", total: str = "") -> None:
        """Let frames set the range of an axis, by giving its two ends in a source's column "ends".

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
        self,
        source: Any,
        glyph: bk.Glyph,
        tip: Sequence[str] = (),
        *,
        pick: bool = False,
        ghost: bool = True,
        subject: int | None = None,
    ) -> None:
        """Draw any Bokeh glyph. The class's docstring explains ``source``, ``tip``, ``pick`` and ``subject``.

        If the figure lists the source in its ``ghosts``, a faint copy of the glyph shows the pinned values.
        ``ghost=False`` leaves that copy out.
        """
        live = isinstance(source, str)  # whether frames fill it
        data = self.plots.source(source) if live else bk.ColumnDataSource(source)
        first = len(self.plot.renderers)
        if live and ghost and self.plots.figure.has_ghost(source):
            faint = self._ghost_glyph(glyph)
            if faint:
                self._add_renderer(self.plots.source(f"ghost {source}"), faint, live)
        renderer = self._add_renderer(data, glyph, live)
        if subject is not None:
            self.describe_for_browser("subject", marks=self.plot.renderers[first:], subject=subject)
        if tip:
            data.tags = list(dict.fromkeys([*data.tags, *tip]))  # a source's tags are its columns in the CSV
            self.plot.add_tools(hover(self.plots, [renderer], tip))
        if pick:
            self.make_clickable(renderer)

    def make_clickable(self, renderer: bk.GlyphRenderer) -> None:
        """All the clickable glyphs of a plot share one tap tool."""
        if tap := next((tool for tool in self.plot.tools if isinstance(tool, bk.TapTool)), None):
            tap.renderers = [*tap.renderers, renderer]
        else:
            tap = bk.TapTool(renderers=[renderer], behavior="inspect", callback=self.plots.on_pick)
            self.plot.add_tools(tap)

    def numbers(self, source: str, *columns: str) -> None:
        """Set which columns of a source go in the CSV, where they are not just those of its tooltip.

        A source that nothing draws is given an invisible glyph, which takes it into the browser.
        """
        data = self.plots.source(source)
        data.tags = list(columns)
        if not any(renderer.data_source is data for plot in self.plots.all for renderer in plot.renderers):
            self._add_renderer(data, bk.Scatter(x=0, y=0), live=True).visible = False

    def line(
        self,
        source: Any,
        colour: str,
        tip: Sequence[str] = (),
        width: float = 2,
        subject: int | None = None,
        **style: Any,
    ) -> None:
        """Draw a line. By default it runs through the columns "x" and "value"."""
        style = {"x": "x", "y": "value"} | style
        self.draw(
            source,
            bk.Line(line_color=colour, line_width=width * self.plots.zoom, **style),
            tip,
            subject=subject,
        )

    def dots(
        self, source: Any, tip: Sequence[str] = (), size: Any = 8, pick: bool = False, **style: Any
    ) -> None:
        """Draw dots, by default from the columns "x", "value" and "colour". ``size`` may name a column."""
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
        """Draw labels, by default centred and from the columns "x", "y" and "text".

        Labels that are ``on_top`` have a translucent background, and cover all that was drawn before them.
        """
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
        """Draw the ring that invites a drag, at the ``x`` and ``y`` in ``place``. Call `draggable` next.

        A picture has no knobs. If ``x`` and ``y`` both name columns, the knob also marks a point of the data,
        so a picture has a plain dot in its place.
        """
        if isinstance(place["x"], str) and isinstance(place["y"], str):
            dot = {"fill_color": self.palette.ink, "line_color": self.palette.paper, "line_width": 1.5}
            self.draw(
                source, bk.Scatter(x=place["x"], y=place["y"], size=11 * self.plots.zoom, **dot), ghost=False
            )
            self.plot.renderers[-1].update(visible=False, tags=["picture only"])
        style = {"fill_color": self.palette.paper, "line_color": self.palette.ink, "line_width": 2.5}
        self.draw(source, bk.Scatter(**{"size": 14 * self.plots.zoom} | style | place), ghost=False)
        self.plot.renderers[-1].tags = ["handle"]

    def symbol(self, x: float, y: float, text: str, colour: str, size: float = 12, **shift: float) -> None:
        """Draw a symbol such as "z_mod", in which what follows "_" is a subscript.

        The part before the subscript ends at (x, y). ``shift`` may hold an ``x_offset`` and a ``y_offset``.
        """
        main, _, subscript = text.partition("_")
        x_offset, y_offset = (shift.get(name, 0) * self.plots.zoom for name in ("x_offset", "y_offset"))
        at = {"x": [x], "y": [y]}
        self.text(
            at | {"text": [main]}, size, colour, text_align="right", x_offset=x_offset, y_offset=y_offset
        )
        if subscript:
            lowered: dict[str, Any] = {
                "x_offset": x_offset + 0.5,
                "y_offset": y_offset + 0.3 * size * self.plots.zoom,
            }
            self.text(at | {"text": [subscript]}, max(9, 0.75 * size), colour, text_align="left", **lowered)

    def key(
        self,
        entries: Sequence[tuple[str, str]],
        corner: str = "top_left",
        top: float = 2,
        *,
        on_page: bool = True,
    ) -> None:
        """Add a legend. A picture sets it above the plot, whatever its corner on the page.

        Args:
            entries: The text and the colour of each line.
            corner: "top_left", "top_right", "bottom_left" or "bottom_right".
            top: For a top corner, the pixels above the first line.
            on_page: False if the page's caption says the same, so that only a picture needs it.
        """
        right = corner.endswith("right")
        bottom = corner.startswith("bottom")
        if bottom:
            top = -_LEGEND_LINE_HEIGHT * len(entries) - 12
        for row, (text, colour) in enumerate(entries):
            label = bk.Label(
                x=bk.Node.frame.right if right else bk.Node.frame.left,
                y=bk.Node.frame.bottom if bottom else bk.Node.frame.top,
                x_offset=-6 if right else 8,
                y_offset=-(top + _LEGEND_LINE_HEIGHT * row) * self.plots.zoom,
                text=bk.PlainText(text),
                text_align="right" if right else "left",
                text_baseline="top",
                tags=["legend"],
                visible=on_page,
                **self.plots.font(11.5, colour=colour),
            )
            self.plot.add_layout(label)

    def heading(self, text: str, colour: str = "", *, bold: bool = False) -> None:
        """Put a title above the plot, and above any title that it has."""
        font = self.plots.font(12, colour=colour or self.palette.ink)
        title = bk.Title(text=bk.PlainText(text), standoff=4, **font)
        if bold:
            title.text_font_style = "bold"
        self.plot.add_layout(title, "above")

    def colour_bar(self, stops: tuple[str, ...], ticks: Mapping[float, str], box: Sequence[float]) -> None:
        """Draw a vertical colour scale, with its ticks on the right of the plot.

        Args:
            stops: The colours that it runs through.
            ticks: The text at some places along it, from 0 at its low end to 1 at its high end.
            box: The x of its left and right sides, and the y of its low and high ends.
        """
        left, right, low, high = box
        edges = [low + (high - low) * k / _COLOUR_BAR_STEPS for k in range(_COLOUR_BAR_STEPS + 1)]
        steps = {"low": edges[:-1], "high": edges[1:], "colour": gradient(stops, _COLOUR_BAR_STEPS)}
        self.draw(steps, bk.Quad(left=left, right=right, bottom="low", top="high", **solid("colour")))
        places = {low + (high - low) * at: text for at, text in ticks.items()}
        self.axis("right", ticks=places, axis_line_color=None, major_tick_out=0, major_label_standoff=3)

    def _add_renderer(self, data: bk.ColumnDataSource, glyph: bk.Glyph, live: bool) -> bk.GlyphRenderer:
        if live:  # until the first frame arrives, each column that the glyph reads must exist and be empty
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

    def _ghost_glyph(self, glyph: bk.Glyph) -> bk.Glyph | None:
        """A faint copy of a line, a bar or a dot. Other glyphs have no ghost."""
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
    """The style of a glyph whose fill and outline have the same colour."""
    return {"fill_color": colour, "line_color": colour}


def mapped(column: str, mapper: bk.ColorMapper) -> Any:
    """A colour property that passes a column's numbers through a `FigurePlots.mapper`."""
    return field(column, mapper)


def hover(plots: Owner, renderers: Any, columns: Sequence[str]) -> bk.HoverTool:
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
