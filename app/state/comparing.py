"""The key ``each``, which repeats figures for several values of another key."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

import param

from trajlift_core import InputError

from .key import Key
from .values import escaped, read_items, to_text

if TYPE_CHECKING:
    from .state import State

COMPARABLE = ("rho", "tau", "latency", "r", "phi", "word", "scale")
_NAMES_ON_PAGE = {"ρ": "rho", "τ": "tau", "φ": "phi", "pause": "latency"}
_FEWEST, _MOST = 2, 6


class Compared(str):
    """A text such as "rho:2,10,100", with its ``key`` and that key's ``values``. It may be empty."""

    key = ""
    values: tuple[Any, ...] = ()

    @classmethod
    def of(cls, key: str, values: tuple[Any, ...]) -> "Compared":
        compared = cls(f"{key}:{','.join(escaped(to_text(value)) for value in values)}")
        compared.key, compared.values = key, values
        return compared


class Each(Key, param.Parameter):
    """Reads "rho:2,10,100", or ``{"rho": [2, 10, 100]}``, or nothing."""

    def read(self, value: Any, state: "State") -> Compared:
        if value is None or (isinstance(value, str) and not value):
            return Compared()
        name, items = _name_and_items(value)
        name = _NAMES_ON_PAGE.get(name, name)
        if name not in COMPARABLE:
            raise InputError(
                "Write a key and its values, as in rho:2,10,100. The key must be one of {options}.",
                options=", ".join(COMPARABLE),
            )
        if not _FEWEST <= len(items) <= _MOST:
            raise InputError("Give from {least} to {most} values, with commas.", least=_FEWEST, most=_MOST)
        values = tuple(state.param[name].read(item, state) for item in items)
        if len(set(values)) < len(values):
            raise InputError("Give each value only once.")
        return Compared.of(name, values)

    def is_private(self, value: Compared, state: "State") -> bool:
        return value.key == "word"


def _name_and_items(value: Any) -> tuple[str, list[Any]]:
    if isinstance(value, Mapping) and len(value) == 1:
        ((name, items),) = value.items()
        return str(name), read_items(items)
    name, *rest = re.split("[:=：]", to_text(value), maxsplit=1)
    return name.strip().lower(), [*map(unquote, read_items("".join(rest).replace("，", ",")))]
