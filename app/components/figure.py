"""One figure as a Panel component."""

import contextlib
import json
import os
import threading
import warnings
from collections import defaultdict
from collections.abc import Hashable, Sequence
from html import escape
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
import panel as pn
import param
from bokeh import models as bk
from bokeh.models.dom import HTML

from trajlift_core import InputError
from trajlift_core.common.messages import Message

from ..drawing.copies import repeated
from ..drawing.figure_plots import FigurePlots
from ..drawing.highlight import kept_highlight
from ..drawing.numbers import series_of
from ..drawing.scene import Scene
from ..drawing.spec import Frame, merged
from ..drawing.updates import Updates
from ..export import Output, save
from ..figures import figures_for
from ..jobs.waiting import NotReady, Waiting
from ..pages.bokeh_short_cuts import uses_short_cut
from ..pages.vectors.trainer import VectorTrainer
from ..state import State, link
from ..state.figure_names import read_figure
from ..state.values import refusal
from ..text import text_for
from ..text.scripts import bundle
from .painting import paint_in_turn
from .viewer import StateViewer, checked_state, in_session

# Python watches the tags of `messages`. The time makes a second click on the same mark a change too.
_ON_PICK = """
const { source } = cb_data;
messages.tags = [Date.now(), source.get_column("pick")[source.inspected.indices[0]] ?? ""];
"""
_MILLISECONDS_BETWEEN_LOOKS = 250  # at a job
_TRAINERS: WeakKeyDictionary[State, VectorTrainer] = WeakKeyDictionary()  # figures on one state train once


class Figure(StateViewer):
    """A figure of the article, with its title and caption. It follows a state, and clicks in it set that.

    Args:
        number: The figure's name, such as "cosines", or its number. docs/links.md lists them.
        state: The state that it follows. By default it is a new one.
        **layout: For the Column that holds it, such as ``height`` or ``width``.

    Examples:
        >>> figure = Figure("cosines", State(rho=10, tau="meso"))
        >>> figure.data["cells"][["label", "cosine"]].round(3).iloc[1].tolist()
        ['grandmother – aunt', np.float64(0.738)]
    """

    number = param.Integer(constant=True, doc="The figure's number, even if it was given by name.")

    def __init__(self, number: int | str, state: State | None = None, **layout: Any) -> None:
        state = checked_state(state)
        try:
            self._spec = figures_for(state.dataset)[read_figure(number)]
        except InputError as error:
            raise refusal("figure", number, error.message) from None
        stretches = "width" not in layout
        usual_layout = {
            "sizing_mode": "stretch_width" if stretches else None,
            "min_width": 280,
            "max_width": 640 if stretches and self._spec.width == "square" else None,
        }
        super().__init__(state, pn.Column(**usual_layout | layout), number=self._spec.number)
        self._caption_element: (
            HTML  # new text in a Div, or in a pane, would lay out every plot on the page again
        )
        self._plots: FigurePlots | None = None
        self._highlight = bk.PlainText("")  # the browser watches its text
        self._drawn_for: Hashable = None
        self._frame: Frame = {"caption": ""}
        self._unpainted: Frame = {}
        self._training_error: Message | None = None
        self._will_look_again = False
        self._waiting = waiting = Waiting()
        if in_session():
            pn.state.on_session_destroyed(lambda context: waiting.close())
        self._lock = threading.RLock()
        self._start()

    @property
    def plots(self) -> list[bk.Plot]:
        """The Bokeh plots. They are made anew for another list, theme, language or set of scales."""
        return list(self._plots.all) if self._plots else []

    @property
    def caption(self) -> str:
        """The caption as it stands, as plain text."""
        if self._training_error:
            return text_for(self.state.lang).message(self._training_error)
        return self._frame["caption"]

    @property
    def data(self) -> dict[str, pd.DataFrame]:
        """The numbers on screen, as a table for each series."""
        tables = defaultdict(list)
        for name, columns, _ in series_of(self._plots, self._frame) if self._plots else ():
            tables[name].append(
                pd.DataFrame(dict(columns)).drop(columns=["pick", "subject", "partner"], errors="ignore")
            )
        return {name: pd.concat(parts, ignore_index=True) for name, parts in tables.items()}

    def save(
        self,
        path: str | os.PathLike[str],
        *,
        width: float | str | None = None,
        dpi: float | None = None,
        sweep: str | None = None,
        frames: int | None = None,
        height: float | str | None = None,
        font_size: float | None = None,
        title: str | None = None,
        bare: bool = False,
        plot: int | None = None,
        others: Sequence[int | str] = (),
        columns: int | None = None,
    ) -> None:
        """Write the figure as it stands, as ``trajlift export`` does.

        Args:
            path: Its suffix names the format: .svg, .png, .pdf, .gif, .mp4, .csv or .html.
            width: Of a picture or a film, in pixels or as a length such as "120mm".
            dpi: Pixels to the inch. For a width that is a length, the default is 300.
            sweep: The key that moves in a film: "tau", "rho", "latency" or "replay".
            frames: How many frames a film has, at 15 a second.
            height: Like ``width``. The figure is laid out to fill that box. A film is 16:9 by default.
            font_size: Of the smallest type as printed, in points. For a width that is a length, the default
                is 7, or less with a warning if that does not fit.
            title: In place of the figure's own title.
            bare: Whether to leave out the title and the line of settings. The file's metadata keep them.
            plot: The one plot to take from a figure that has several, counting from 1.
            others: The names or numbers of more figures, which follow this one on a lettered sheet.
            columns: How many figures of that sheet stand side by side. The default is 2.

        Raises:
            ValueError: If the options do not suit the format, if the figure does not fit at the given
                ``font_size``, or if no browser is found to draw a picture.
        """
        output = Output.of(
            path,
            width=width,
            height=height,
            dpi=dpi,
            font_size=font_size,
            title=title,
            bare=bare,
            plot=plot,
            columns=2 if others and columns is None else columns,
            sweep=sweep,
            frames=frames,
        )
        state = self.state.copy()
        state.figure = [self.number, *([others] if isinstance(others, str | int) else others)]
        shortfalls: list[Message] = []
        save(state, output, trainer=_TRAINERS.get(self.state), warn=shortfalls.append)
        for shortfall in shortfalls:
            warnings.warn(shortfall, stacklevel=2)

    def _refresh(self) -> None:
        """On a server, slow work is left to a worker, and the figure shows a spinner until it is done."""
        try:
            with self._waiting.figure(self.number) if in_session() else contextlib.nullcontext():
                self._update()
        except NotReady as unready:
            job = unready.job
            self._layout.loading = bool(job and not job.error)
            if job and job.error:
                self._layout.objects = [pn.pane.HTML(escape(text_for(self.state.lang).message(job.error)))]
                self._drawn_for = None
            elif job:
                self._look_again_soon()
        else:
            self._layout.loading = False

    def _update(self) -> None:
        with self._lock:
            scene = self._scene()
            self._spec = repeated(figures_for(scene.dataset)[self._spec.number], scene)
            if (needed := (scene.dataset, self._spec.view_key(scene))) != self._drawn_for:
                self._draw(scene)
                self._drawn_for = needed
                return
            self._highlight.text = json.dumps(kept_highlight(scene))
            if self._plots and (changes := merged(self._updates.due(scene))):
                self._frame = merged([self._frame, changes])
                self._unpainted = merged([self._unpainted, changes])
                self._paint_soon(self._plots.all[0].document)

    def _scene(self) -> Scene:
        """A figure that needs training has it done in the background on a server, and at once elsewhere."""
        if not self._spec.needs_training:
            return Scene.of(self.state)
        trainer = _TRAINERS.setdefault(self.state, VectorTrainer())
        trainer.train_for(self.state)
        if trainer.job and not in_session():
            trainer.job.wait()
        results = trainer.results()
        if results.is_under_way:
            self._look_again_soon()
        self._training_error = trainer.error
        return Scene.of(self.state, results)

    def _look_again_soon(self) -> None:
        if not self._will_look_again:
            self._will_look_again = True
            pn.state.curdoc.add_timeout_callback(self._look_again, _MILLISECONDS_BETWEEN_LOOKS)

    def _look_again(self) -> None:
        self._will_look_again = False
        self._refresh()

    def _draw(self, scene: Scene) -> None:
        spec, t, palette = self._spec, scene.t, scene.palette
        self._drawn_for = None
        self._plots, self._frame, rows = None, {"caption": t("ui.needs_classifier")}, []
        if spec.shown(scene):
            messages = bk.PlainText("")
            messages.on_change("tags", lambda attr, old, new: self._apply_from_marks(new[1:]))
            on_pick = bk.CustomJS(code=_ON_PICK, args={"messages": messages})
            self._plots = FigurePlots(spec, scene, on_pick, synced=True)
            self._updates = Updates(spec)
            self._frame = self._unpainted = merged(self._updates.due(scene))
            self._highlight = bk.PlainText(json.dumps(kept_highlight(scene)))
            self._add_scripts(self._plots, messages)
            self._fit_axes(self._plots)
            rows = self._rows(scene, self._plots)
        self._caption_element = HTML("")
        self._paint()
        title = t(f"fig-{spec.name}.title")
        if spec.shows_number:
            title = f"<b>{t('ui.figure', number=spec.number)}</b> {title}"
        caption = bk.Column(
            elements=[self._caption_element],
            sizing_mode="stretch_width",
            styles=_font(scene, 13, palette.muted),
        )
        self._layout.objects = [
            pn.pane.HTML(title, styles=_font(scene, 14, palette.ink)),
            *rows,
            pn.pane.Bokeh(caption, sizing_mode="stretch_width"),
        ]

    def _add_scripts(self, plots: FigurePlots, messages: bk.Model) -> None:
        on_layout = bk.CustomJS(
            code=f"export default {bundle('component-figure')}.onLayout",
            args={"messages": messages, "highlight": self._highlight, "short_cut": uses_short_cut("repaint")},
        )
        for plot in plots.all:
            plot.js_on_change("inner_width", on_layout)
        on_data = bk.CustomJS(
            code=f"export default {bundle('component-data')}.holdPlotsOffScreen", args={"plots": plots.all}
        )
        for source in plots.sources.values():
            source.js_on_change("data", on_data)

    def _fit_axes(self, plots: FigurePlots) -> None:
        """The browser keeps the axes fitted, but `plots` must be right before any browser has seen them."""
        for plot in plots.all:
            for fit in (tag for tag in plot.tags if tag["kind"] == "fit"):
                filled = [self._frame[one.name] for one in fit["sources"] if one.name in self._frame]
                if fit["total"]:
                    ends = [-1, 1.55 * max(8, *(sum(columns[fit["total"]]) for columns in filled))]
                else:
                    ends = [end for columns in filled for end in columns["ends"]]
                getattr(plot, f"{fit['axis']}_range").update(start=min(ends), end=max(ends))

    def _rows(self, scene: Scene, plots: FigurePlots) -> list[pn.Row]:
        """If the layout has a height, the rows share it. Otherwise each has its own."""
        remaining, rows = iter(plots.all), []
        for boxes in self._spec.rows(scene):
            panes = [
                pn.pane.Bokeh(next(remaining), styles={"flex": f"{box.share} 1 0", "min-width": "0"})
                for box in boxes
            ]
            height = round(boxes[0].height * plots.zoom)
            if self._layout.height:
                rows.append(pn.Row(*panes, sizing_mode="stretch_both", styles={"flex": f"{height} 1 0"}))
            else:
                rows.append(pn.Row(*panes, sizing_mode="stretch_width", height=height))
        return rows

    def _caption_html(self) -> str:
        t = text_for(self.state.lang)
        html = f"<p style='margin: 0 10px; min-height: 3em'>{escape(self.caption)}</p>"
        if table := self._frame.get("table"):
            columns = {t(f"fig-{self._spec.name}.{name}"): column for name, column in table.items()}
            return pd.DataFrame(columns).to_html(index=False, border=0, justify="left") + html
        return html

    def _apply_from_marks(self, picks: list[str]) -> None:
        """Each pick has one or more lines of "key=value"."""
        settings = [line.partition("=") for pick in picks for line in pick.split("\n") if line]
        link.apply(self.state, [(key, text) for key, _, text in settings])

    def _paint_soon(self, document: Any) -> None:
        if document and document.session_context:
            paint_in_turn(document, self._paint)
        else:
            self._paint()
            pn.io.push_notebook(self._layout)

    def _paint(self) -> None:
        """Give Bokeh the columns that have changed. It would send an unchanged column too."""
        with self._lock:
            changes, self._unpainted = self._unpainted, {}
            self._caption_element.html = self._caption_html()
            for name, source in self._plots.sources.items() if self._plots else ():
                old = source.data
                new = {key: _as_column(values) for key, values in changes.get(name, {}).items()}
                changed = {
                    key: new[key] for key in new if key not in old or not np.array_equal(old[key], new[key])
                }
                if changed:
                    old.update(changed)


def _as_column(values: Any) -> Any:
    return list(values) if len(values) and isinstance(values[0], str) else np.array(values, dtype=float)


def _font(scene: Scene, size: int, colour: str) -> dict[str, str]:
    return {"font-size": f"{size * scene.zoom:g}px", "color": colour}
