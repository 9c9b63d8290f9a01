"""What the components share: a state that they follow, and a layout that they fill."""

from typing import Any

import panel as pn
from panel.viewable import Viewer

from trajlift_core import InputError

from ..drawing.style import FONT, PALETTES
from ..state import State


def in_session() -> bool:
    return bool(pn.state.curdoc and pn.state.curdoc.session_context)


class Follower(Viewer):
    """A subclass calls `_start` when it is ready, and from then on `_refresh` runs after each change."""

    def __init__(self, state: State | None, layout: pn.layout.Panel) -> None:
        if not isinstance(state, State | None):
            raise InputError(
                "It must be a {expected}, not {kind}.", expected="State", kind=type(state).__name__
            )
        super().__init__()
        self._state, self._layout = state or State(), layout

    @property
    def state(self) -> State:
        return self._state

    def __panel__(self) -> pn.layout.Panel:
        return self._layout

    def _start(self) -> None:
        self._on_change()
        watcher = self._state.param.watch(self._on_change, [*self._state.declared()])
        if in_session():  # a state may outlive a visitor
            pn.state.on_session_destroyed(lambda context: watcher.inst.param.unwatch(watcher))

    def _on_change(self, *events: Any) -> None:
        palette = PALETTES[self._state.theme]
        styles = {
            "background": palette.paper,
            "color": palette.ink,
            "font-family": FONT,
            "--design-background-color": palette.paper,
            "--design-background-text-color": palette.ink,
        }
        if self._layout.styles != (styles := self._layout.styles | styles):
            self._layout.styles = styles
        self._refresh()

    def _refresh(self) -> None:
        raise NotImplementedError
