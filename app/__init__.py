"""The TrajLift explainer as Panel components. Each name loads on first use, so the commands start quickly."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .components import Controls, Figure, show
    from .server.session import explainer
    from .state import State

__all__ = ["Controls", "Figure", "State", "explainer", "show"]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    home = {"State": "state", "explainer": "server.session"}.get(name, "components")
    return getattr(importlib.import_module(f"{__name__}.{home}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
