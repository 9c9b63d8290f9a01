"""Reading a plain value from Python or from the text of a link, and writing it back as text.

Each reader raises an `InputError` that says what would be accepted.
"""

import math
import re
from collections.abc import Iterable, Sequence
from numbers import Real
from typing import Any

import numpy as np

from trajlift_core import InputError

from ..text import format_float

_ESCAPES = str.maketrans({mark: f"%{ord(mark):02X}" for mark in "%,:/"})


def escaped(name: str) -> str:
    """A name that can stand among others in one value. `urllib.parse.unquote` gives it back."""
    return name.translate(_ESCAPES)


def to_text(value: Any) -> str:
    """A value as a link holds it. An unknown number is empty."""
    if isinstance(value, str):
        return str(value)
    if isinstance(value, tuple | list | np.ndarray):
        return ",".join(map(to_text, value))
    if isinstance(value, bool | np.bool_):
        return str(int(value))
    if isinstance(value, float | np.floating):
        return "" if math.isnan(value) else format_float(float(value))
    return str(value)


def read_items(value: Any) -> list[Any]:
    """The items of a collection, or of text with commas. Any other value is a single item."""
    if isinstance(value, str):
        return [item.strip() for item in value.split(",") if item.strip()]
    return list(value) if isinstance(value, Iterable) else [value]


def read_choice(value: Any, options: Sequence[str]) -> str:
    if not isinstance(value, str) or value not in options:
        raise InputError("It must be one of {options}.", options=", ".join(options))
    return str(value)


def read_number(value: Any, least: float, most: float) -> float:
    if not least <= (number := _to_float(value)) <= most:
        raise InputError("It must be a number from {least:g} to {most:g}.", least=least, most=most)
    return number


def read_whole(value: Any, least: int, most: int) -> int:
    if not (least <= (number := _to_float(value)) <= most and number.is_integer()):
        raise InputError("It must be a whole number from {least} to {most}.", least=least, most=most)
    return int(number)


def refusal(name: str, value: Any, why: str) -> InputError:
    """The error for a value that a key or an option does not take."""
    return InputError("{key}={text} was not used. {why}", key=name[:40], text=to_text(value)[:40], why=why)


def _to_float(value: Any) -> float:
    """NaN if it is no number. "1,000" is a thousand, as in captions. Any other comma is a decimal one."""
    if isinstance(value, bool) or not isinstance(value, Real | str):
        return math.nan
    if isinstance(value, str):
        has_thousands = re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d*)?", value)
        value = value.replace(",", "" if has_thousands else ".")
    try:
        return float(value) + 0.0  # the sum turns −0 into 0
    except (ValueError, OverflowError):
        return math.nan
