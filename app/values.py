"""The state's values as text, and back. Text that cannot be read raises an error that says what would do."""

import math
from collections.abc import Iterable
from typing import Any

import param

from trajlift_core import InputError

from .text import tidy


def to_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, tuple | list):
        return ",".join(map(to_text, value))
    return "" if math.isnan(value) else tidy(value)


def parse(parameter: param.Parameter, text: str) -> Any:
    if isinstance(parameter, param.Boolean):
        return choice(text.lower(), ("0", "1", "false", "true")) in ("1", "true")
    if isinstance(parameter, param.ListSelector):
        if not text:
            raise InputError("Choose at least one.")
        chosen = {choice(part, parameter.objects) for part in text.split(",")}
        return [name for name in parameter.objects if name in chosen]
    if isinstance(parameter, param.Selector):
        return choice(text, parameter.objects)
    return (whole if isinstance(parameter, param.Integer) else number)(text, *parameter.bounds)


def choice(text: str, options: Iterable[str]) -> str:
    if text not in options:
        raise InputError("It must be one of {options}.", options=", ".join(options))
    return text


def number(text: str, least: float, most: float) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not least <= value <= most:
        raise InputError("It must be a number from {least:g} to {most:g}.", least=least, most=most)
    return value + 0.0


def whole(text: str, least: int, most: int) -> int:
    text = text.strip()
    if not (text.isdecimal() and len(text) < 10 and least <= int(text) <= most):
        raise InputError("It must be a whole number from {least} to {most}.", least=least, most=most)
    return int(text)
