"""The controls that keys declare, as they stand in one scene."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

from ..state import State
from ..state.controls import Control, Counter, Options, Select, Slider
from ..state.key import Key
from .scene import Scene
from .spec import FigureSpec


@dataclass(frozen=True)
class ShownControl:
    """
    Attributes:
        key: The key or the command that it sets.
        declared: Its kind and its rules.
        stops: A slider's or a counter's values, in order.
        options: A list's choices.
        fixed: Whether it is disabled, as in an offline file that has only one value of its key.
    """

    key: str
    declared: Control
    stops: Sequence[float] = ()
    options: Sequence[tuple[str, str]] = ()
    fixed: bool = False


@cache
def keys_with_controls() -> dict[str, Key]:
    """The keys that have a control, in the controls' order, by the name that each control sets."""
    keys = sorted(State.declared().values(), key=lambda key: key.precedence or float("inf"))
    return {control.name or key.name: key for key in keys if (control := key.declaration.control)}


def bar_keys() -> list[str]:
    """The controls of the article's bar."""
    return [name for name in keys_with_controls() if declared_control(name).in_bar]


def keys_for(figures: Iterable[FigureSpec]) -> list[str]:
    """The controls that matter to some figures."""
    wanted = {key for figure in figures for key in (*figure.follows, *figure.controls)}
    return [name for name in keys_with_controls() if name in wanted]


def declared_control(name: str) -> Control:
    control = keys_with_controls()[name].declaration.control
    assert control
    return control


def describe(name: str, scene: Scene) -> ShownControl:
    control = declared_control(name)
    if isinstance(control, Slider):
        return ShownControl(name, control, stops=control.stops(scene))
    if isinstance(control, Counter):
        least, most = keys_with_controls()[name].declaration.bounds
        return ShownControl(name, control, stops=range(least, most + 1))
    if isinstance(control, Select):
        options = (
            control.options(scene) if control.options else _own_options(keys_with_controls()[name], scene)
        )
        return ShownControl(name, control, options=options)
    return ShownControl(name, control)


def _own_options(key: Key, scene: Scene) -> Options:
    least, most = key.declaration.bounds
    texts = key.declaration.options or map(str, range(least, most + 1))
    return [(text, scene.t.strings.get(f"{key.name}.{text}", text)) for text in texts]
