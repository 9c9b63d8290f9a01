"""The pin: settings whose curves stay drawn, as ghosts, while the reader tries others."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any
from urllib.parse import parse_qsl

import param

from trajlift_core import InputError

from . import link
from .dependencies import in_order
from .history import ListSettings, Snapshot
from .key import Key

if TYPE_CHECKING:
    from .state import State


class Pinned(dict[str, Any]):
    """The values of the pinned keys. ``query`` has the same as a link writes them."""

    query = ""
    sequence = 0  # that was on show when the settings were pinned


class Pin(Key, param.Parameter):
    """Reads "now" or True for the present settings, and nothing for no pin.

    It also reads a query or a mapping of some pinned keys. The other pinned keys are then at their defaults.
    """

    def read(self, value: Any, state: "State") -> Pinned | None:
        if value is None or value is False or (isinstance(value, str) and not value):
            return None
        names = [name for name, key in state.declared().items() if key.declaration.kept_by_pin]
        is_now = value is True or (isinstance(value, str) and value == "now")
        source = state if is_now else _state_at(value, names, state)
        pinned = Pinned({name: getattr(source, name) for name in names})
        pinned.query = link.to_query(source, private=True, only=names)
        pinned.sequence = state.sequence
        return pinned

    def write(self, value: Pinned | None, state: "State") -> str:
        return value.query if value else ""


def _state_at(value: Any, names: list[str], state: "State") -> Any:
    """A new state on the same data, scales and sequence, with only the given settings."""
    if isinstance(value, Pinned):
        value = value.query
    given = dict(parse_qsl(value)) if isinstance(value, str) else value
    settings = {name: given[name] for name in given if name in names} if isinstance(given, Mapping) else {}
    if not settings:
        raise InputError("It holds no settings.")
    other = type(state)()
    other.history.recordings = dict(state.history.recordings)
    unpinned = ("graph", "moved", "also", "scales", "sequence")
    shared = ListSettings({name: getattr(state, name) for name in unpinned})
    other.history.restore(Snapshot(state.dataset.origin, shared, state.upload, {}))
    for name, setting in in_order(other, settings):
        setattr(other, name, setting)
    return other
