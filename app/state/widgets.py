"""Shows a key's value in a widget that drives the key, if that widget can show it."""

import contextlib
from numbers import Real
from typing import Any

import param


def show_in_widget(widget: Any, value: Any) -> None:
    """Give a widget a value, or leave the widget as it is.

    Many widgets raise nothing for a value that they cannot show. One with options jumps to its first
    option, and a slider takes a number beyond its ends. So those cases are checked here.
    """
    declared = widget.param.value
    if isinstance(declared, param.Integer) and isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(declared, param.List) and isinstance(value, tuple):
        value = list(value)
    if _has_fixed_options(widget):
        options = list(widget.options.values() if isinstance(widget.options, dict) else widget.options)
        if value in options:
            value = options[options.index(value)]  # the option itself: 30, where the key has 30.0
        elif not (isinstance(declared, param.List) and _are_all_in(value, options)):
            return
    elif not _is_within_ends(widget, value):
        return
    with contextlib.suppress(ValueError):  # a value of the wrong type, such as "meso" for a slider
        widget.value = value


def _has_fixed_options(widget: Any) -> bool:
    """An AutocompleteInput with ``restrict=False`` has options, but they are only suggestions."""
    return "options" in widget.param and getattr(widget, "restrict", True)


def _are_all_in(values: Any, options: list[Any]) -> bool:
    return isinstance(values, list) and all(value in options for value in values)


def _is_within_ends(widget: Any, value: Any) -> bool:
    """An editable slider stretches to take in a value, as far as its fixed ends."""
    if not isinstance(value, Real):
        return True
    names = ("fixed_start", "fixed_end") if "fixed_start" in widget.param else ("start", "end")
    start, end = (getattr(widget, name, None) for name in names)
    above_start = not isinstance(start, Real) or start <= value
    below_end = not isinstance(end, Real) or value <= end
    return above_start and below_end
