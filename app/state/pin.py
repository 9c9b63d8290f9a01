"""The pin: settings whose curves stay drawn as ghosts."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import parse_qsl

from trajlift_core import InputError

from . import link
from .keys import Key
from .store import in_order


class Pinned(dict[str, Any]):
    """The values of the pinned keys, and in ``query`` their link form."""

    query = ""


class Pin(Key):
    """Reads "now" or True, a query or mapping whose other keys are at their defaults, or nothing."""

    def read(self, value: Any, state: Any) -> Pinned | None:
        if value is None or value is False or (isinstance(value, str) and not value):
            return None
        names = [name for name, key in state.declared().items() if key.pinned]
        if not (value is True or (isinstance(value, str) and value == "now")):
            value = value.query if isinstance(value, Pinned) else value
            given = dict(parse_qsl(value)) if isinstance(value, str) else value
            if not (
                isinstance(given, Mapping) and (wanted := {k: v for k, v in given.items() if k in names})
            ):
                raise InputError("It holds no settings.")
            state = state.at_defaults()
            for name, setting in in_order(wanted):
                setattr(state, name, setting)
        pinned = Pinned({name: getattr(state, name) for name in names})
        pinned.query = link.to_query(state, private=True, only=names)
        return pinned

    def text(self, value: Pinned | None, state: Any) -> str:
        return value.query if value else ""
