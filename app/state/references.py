"""Keys that follow a widget, a Parameter or a reactive expression.

param has references of its own, but it drops one at the next plain assignment. A click in a figure would then
cut the user's widget loose. These last until another reference is given.
"""

from typing import TYPE_CHECKING, Any

import param
from param.parameterized import resolve_ref, resolve_value

from .widgets import show_in_widget

if TYPE_CHECKING:
    from .state import State


class References:
    """The references of one state, by key."""

    def __init__(self, state: "State") -> None:
        self._state = state
        self._references: dict[str, Any] = {}
        self._watchers: dict[str, list[Any]] = {}
        self._being_shown: list[str] = []  # keys whose value is being written to their widget

    def names(self) -> list[str]:
        return list(self._references)

    def follow(self, name: str, reference: Any) -> None:
        """Take a key's value from a reference from now on. A widget also shows the key, where it can."""
        for watcher in self._watchers.get(name, ()):
            watcher.inst.param.unwatch(watcher)
        self._references[name] = reference
        self._watchers[name] = [
            source.owner.param.watch(lambda event: self.read(name), source.name)
            for source in resolve_ref(reference)
        ]
        if isinstance(reference, param.Parameterized):
            self._watchers[name].append(self._state.param.watch(lambda event: self._show(name), name))

    def read(self, name: str) -> None:
        """Assign a key the present value of its reference."""
        if name in self._being_shown:  # whatever a widget makes of the key's value, the key keeps it
            return
        if (value := resolve_value(self._references[name])) is not getattr(self._state, name):
            setattr(self._state, name, value)

    def _show(self, name: str) -> None:
        self._being_shown.append(name)
        try:
            show_in_widget(self._references[name], getattr(self._state, name))
        finally:
            self._being_shown.remove(name)
