"""One figure as a Panel component."""

import os
import threading
import warnings
from collections import defaultdict
from collections.abc import Hashable
from html import escape
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
import panel as pn
from bokeh import models as bk
from bokeh.models.dom import HTML

from trajlift_core import InputError
from trajlift_core.messages import Message

from ..article.short_cuts import uses_short_cut
from ..drawing.chart import Board
from ..drawing.numbers import series_of
from ..drawing.scene import Scene
from ..drawing.spec import Frame, merged
from ..drawing.updates import Updates
from ..figures import FIGURES
from ..pictures import Output, save
from ..state import State, link
from ..state.keys import whole
from ..state.store import refusal
from ..text import read, text_for
from ..workbench.lab import Lab
from .follower import Follower, in_session
from .painting import paint_in_turn

# The time makes a second click on the same mark a change too.
_PICK = (
    "clicks.tags = [Date.now(), cb_data.source.get_column('pick')[cb_data.source.inspected.indices[0]] ?? '']"
)
_WATCH = 250  # milliseconds between looks at training
_LABS: WeakKeyDictionary[State, Lab] = WeakKeyDictionary()  # figures on one state share their training


class Figure(Follower):
    """A figure of the article, with its title and caption. It follows a state, and a click in it sets that.

    Args:
        number: As in the article. docs/links.md lists them.
        state: By default a new one.
        layout: For the Column that holds it, such as ``height`` or ``width``.
    """

    def __init__(self, number: int, state: State | None = None, **layout: Any) -> None:
        try:
            self._spec = FIGURES[whole(number, 1, max(FIGURES))]
        except InputError as error:
            raise refusal("figure", number, error.message) from None
        sizing = "stretch_width" if "width" not in layout else None
        widest = 640 if self._spec.width == "square" and sizing else None
        super().__init__(
            state, pn.Column(**{"sizing_mode": sizing, "min_width": 280, "max_width": widest} | layout)
        )
        self._text: HTML  # new text in a Div, or in a pane, would lay out every plot on the page again
        self._board: Board | None = None
        self._drawn_for: Hashable = None
        self._frame: Frame = {}
        self._unpainted: Frame = {}
        self._problem: Message | None = None
        self._watching = False
        self._lock = threading.RLock()
        self._start()

    @property
    def plots(self) -> list[bk.Plot]:
        """The Bokeh plots. They are made anew for another list, theme, language or set of scales."""
        return list(self._board.plots) if self._board else []

    @property
    def caption(self) -> str:
        return text_for(self.state.lang).message(self._problem) if self._problem else self._frame["caption"]

    @property
    def data(self) -> dict[str, pd.DataFrame]:
        """The numbers on screen, as a table for each series."""
        tables = defaultdict(list)
        for name, columns, _ in series_of(self._board, self._frame) if self._board else ():
            tables[name].append(pd.DataFrame(dict(columns)).drop(columns="pick", errors="ignore"))
        return {name: pd.concat(parts, ignore_index=True) for name, parts in tables.items()}

    def save(
        self,
        path: str | os.PathLike[str],
        *,
        width: float | str | None = None,
        dpi: float | None = None,
        sweep: str | None = None,
        frames: int | None = None,
    ) -> None:
        """Write it as it stands, in the format that the suffix names, as ``trajlift export`` does."""
        output, state = Output.of(path, width=width, dpi=dpi, sweep=sweep, frames=frames), self.state.copy()
        state.figure = self._spec.number
        if output.warning:
            warnings.warn(output.warning, stacklevel=2)
        save(state, output, lab=_LABS.get(self.state))

    def _refresh(self) -> None:
        with self._lock:
            scene = self._scene()
            if (key := (scene.dataset, self._spec.view_key(scene))) != self._drawn_for:
                self._draw(scene)
                self._drawn_for = key
            elif self._board and (changes := merged(self._updates.due(scene))):
                self._frame, self._unpainted = (
                    merged([self._frame, changes]),
                    merged([self._unpainted, changes]),
                )
                self._paint_soon(self._board.plots[0].document)

    def _scene(self) -> Scene:
        """The second page's figures train: on a server in the background, and elsewhere at once."""
        if "vectors" not in self._spec.pages:
            return Scene.of(self.state)
        lab = _LABS.setdefault(self.state, Lab())
        lab.train_for(self.state)
        if lab.job and not in_session():
            lab.job.wait()
        if lab.busy and not self._watching:
            self._watching = True
            pn.state.curdoc.add_timeout_callback(self._look_at_training, _WATCH)
        self._problem = lab.error
        return Scene.of(self.state, lab.results())

    def _look_at_training(self) -> None:
        self._watching = False
        self._refresh()

    def _draw(self, scene: Scene) -> None:
        spec, t = self._spec, scene.t
        self._board, self._frame, rows = None, {"caption": t("ui.needs_classifier")}, []
        self._text = HTML("")
        caption = bk.Column(
            elements=[self._text], sizing_mode="stretch_width", styles=_type(scene, 13, scene.palette.muted)
        )
        if spec.shown(scene):
            clicks = bk.PlainText("")
            clicks.on_change("tags", lambda attr, old, new: self._on_pick(new[1:]))
            self._board = Board(spec, scene, bk.CustomJS(code=_PICK, args={"clicks": clicks}), synced=True)
            off_screen = bk.CustomJS(code=read("js/off-screen.js"), args={"plots": self._board.plots})
            for source in self._board.sources.values():
                source.js_on_change("data", off_screen)
            self._updates = Updates(spec)
            self._frame = self._unpainted = merged(self._updates.due(scene))
            self._add_handles(self._board, clicks)
            rows = self._rows(scene, self._board)
        title = f"<b>{t('ui.figure', number=spec.number)}</b> {t(f'fig{spec.number}.title')}"
        self._paint()
        self._layout.objects = [
            pn.pane.HTML(title, styles=_type(scene, 14, scene.palette.ink)),
            *rows,
            pn.pane.Bokeh(caption, sizing_mode="stretch_width"),
        ]

    def _add_handles(self, board: Board, clicks: bk.Model) -> None:
        """The browser eases the axes from now on, but they start out fitted."""
        scripts = (
            "js/handles.js",
            "js/fit.js",
            "js/component.js",
            *["js/repaint.js"] * uses_short_cut("repaint"),
        )
        code = bk.CustomJS(code=read(*scripts), args={"clicks": clicks})
        for plot in board.plots:
            plot.js_on_change("inner_width", code)
            for fit in (tag for tag in plot.tags if tag["kind"] == "fit"):
                columns = self._frame[fit["sources"][0].name]
                start, end = (
                    (-1, 1.4 * max(8, sum(columns[fit["total"]]))) if fit["total"] else columns["ends"]
                )
                getattr(plot, f"{fit['axis']}_range").update(start=start, end=end)

    def _rows(self, scene: Scene, board: Board) -> list[pn.Row]:
        """Rows keep their own heights, or share what the layout's leaves."""
        plots, rows = iter(board.plots), []
        for boxes in self._spec.rows(scene):
            panes = [
                pn.pane.Bokeh(next(plots), styles={"flex": f"{box.share} 1 0", "min-width": "0"})
                for box in boxes
            ]
            height = round(boxes[0].height * board.zoom)
            if self._layout.height:
                rows.append(pn.Row(*panes, sizing_mode="stretch_both", styles={"flex": f"{height} 1 0"}))
            else:
                rows.append(pn.Row(*panes, sizing_mode="stretch_width", height=height))
        return rows

    def _words(self) -> str:
        t = text_for(self.state.lang)
        html = f"<p style='margin: 0 10px; min-height: 3em'>{escape(self.caption)}</p>"
        if table := self._frame.get("table"):
            headed = {t(f"fig{self._spec.number}.{name}"): column for name, column in table.items()}
            return pd.DataFrame(headed).to_html(index=False, border=0, justify="left") + html
        return html

    def _on_pick(self, settings: list[str]) -> None:
        link.apply(
            self.state,
            [setting.partition("=")[::2] for pick in settings for setting in pick.split("\n") if setting],
        )

    def _paint_soon(self, document: Any) -> None:
        if document and document.session_context:
            paint_in_turn(document, self._paint)
        else:
            self._paint()
            pn.io.push_notebook(self._layout)

    def _paint(self) -> None:
        with self._lock:
            changes, self._unpainted = self._unpainted, {}
            self._text.html = self._words()
            for name, source in self._board.sources.items() if self._board else ():
                columns = {key: _column(values) for key, values in changes.get(name, {}).items()}
                old = source.data
                if fresh := {
                    k: new for k, new in columns.items() if k not in old or not np.array_equal(old[k], new)
                }:
                    old.update(fresh)


def _column(values: Any) -> Any:
    return list(values) if len(values) and isinstance(values[0], str) else np.array(values, dtype=float)


def _type(scene: Scene, size: int, colour: str) -> dict[str, str]:
    return {"font-size": f"{size * scene.zoom:g}px", "color": colour}
