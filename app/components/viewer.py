"""What the components share: a state that they follow, and a layout that they fill."""

from typing import Any

import panel as pn
import param
from panel.viewable import Viewer

from trajlift_core import InputError

from ..drawing.style import FONT, PALETTES
from ..state import State


def in_session() -> bool:
    """Whether this code is running for a visitor of a Panel server."""
    return bool(pn.state.curdoc and pn.state.curdoc.session_context)


def checked_state(state: State | None) -> State:
    """The given state, or a new one."""
    if not isinstance(state, State | None):
        raise InputError("It must be a {expected}, not {kind}.", expected="State", kind=type(state).__name__)
    return state or State()


class StateViewer(Viewer):
    """A subclass calls `_start` when it is ready. From then on its `_refresh` runs after each change."""

    state = param.ClassSelector(class_=State, constant=True, doc="The state that it follows and sets.")

    def __init__(self, state: State | None, layout: pn.layout.Panel, **parameters: Any) -> None:
        super().__init__(state=checked_state(state), **parameters)
        self._layout = layout

    def __panel__(self) -> pn.layout.Panel:
        return self._layout

    def _start(self) -> None:
        self._on_change()
        watcher = self.state.param.watch(self._on_change, [*self.state.declared()])
        if in_session():  # a state may outlive a visitor
            pn.state.on_session_destroyed(lambda context: watcher.inst.param.unwatch(watcher))

    def _on_change(self, *events: Any) -> None:
        palette = PALETTES[self.state.theme]
        styles = self._layout.styles | {
            "background": palette.paper,
            "color": palette.ink,
            "font-family": FONT,
            "--design-background-color": palette.paper,
            "--design-background-text-color": palette.ink,
        }
        if styles != self._layout.styles:
            self._layout.styles = styles
        self._refresh()

    def _refresh(self) -> None:
        raise NotImplementedError
