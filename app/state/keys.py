"""The kinds of key that the state has. A key checks a value, and writes it as a link holds it.

Each reads its Python value and its link text alike, and a refusal says what would do.
"""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, fields
from numbers import Real
from typing import Any, ClassVar

import numpy as np
import param

from trajlift_core import InputError

from ..text import tidy

_LONGEST_TEXT = 60


@dataclass(frozen=True)
class Key:
    """A default, a bound or a list of options may be a function of the state.

    Attributes:
        then: Brings the keys that hang on this one into line, after it is assigned.
        always_linked: Whether a link names it even at its default.
        private: Whether it says something of uploaded data, which links leave out.
        pinned: Whether a pin holds it.
        presentation: Whether it holds for every list, and a reset leaves it alone.
        work: Whether it is the reader's own work, which no link holds and a reset leaves alone.
    """

    default: Any
    _: KW_ONLY
    then: Callable[[Any], None] | None = None
    always_linked: bool = False
    private: bool = False
    pinned: bool = False
    presentation: bool = False
    work: bool = False

    kind: ClassVar[Callable[..., param.Parameter]] = param.Parameter

    def read(self, value: Any, state: Any) -> Any:
        """The value as the state holds it, or an `InputError`."""
        raise NotImplementedError

    def text(self, value: Any, state: Any) -> str:
        return to_text(value)

    def differs(self, value: Any, state: Any) -> bool:
        """Whether a link must name this value."""
        return value != at(self.default, state)

    def limits(self, state: Any) -> dict[str, Any]:
        """The Parameter's bounds or objects, for widgets that are made from it."""
        return {}

    def declare(self) -> param.Parameter:
        rules = [getattr(self, field.name) for field in fields(self) if field.name != "then"]
        fixed = {} if any(map(callable, rules)) else self.limits(None)
        default = None if callable(self.default) else self.default
        return type(self).kind(default=default, allow_refs=True, metadata={"key": self}, **fixed)


@dataclass(frozen=True)
class Number(Key):
    least: float
    most: Any
    kind = param.Number

    def read(self, value: Any, state: Any) -> Any:
        return number(value, self.least, at(self.most, state))

    def limits(self, state: Any) -> dict[str, Any]:
        return {"bounds": (self.least, at(self.most, state))}


class Whole(Number):
    kind = param.Integer

    def read(self, value: Any, state: Any) -> int:
        return whole(value, int(self.least), at(self.most, state))


class Switch(Key):
    kind = param.Boolean

    def read(self, value: Any, state: Any) -> bool:
        return choice(to_text(value).lower(), ("0", "1", "false", "true")) in ("1", "true")


class Text(Key):
    def read(self, value: Any, state: Any) -> str:
        if len(text := " ".join(to_text(value).split())) > _LONGEST_TEXT:
            raise InputError("It must have at most {most} characters.", most=_LONGEST_TEXT)
        return text


@dataclass(frozen=True)
class Choice(Key):
    options: Any
    kind = param.Selector

    def read(self, value: Any, state: Any) -> Any:
        return choice(value, at(self.options, state))

    def limits(self, state: Any) -> dict[str, Any]:
        return {"objects": list(at(self.options, state))}


class Choices(Choice):
    kind = param.ListSelector

    def read(self, value: Any, state: Any) -> list[str]:
        if not (chosen := {choice(part, self.options) for part in parts(value)}):
            raise InputError("Choose at least one.")
        return [name for name in self.options if name in chosen]


def at(rule: Any, state: Any) -> Any:
    return rule(state) if callable(rule) else rule


def to_text(value: Any) -> str:
    if isinstance(value, tuple | list | np.ndarray):
        return ",".join(map(to_text, value))
    if isinstance(value, bool | np.bool_):
        return str(int(value))
    if isinstance(value, float | np.floating):
        return "" if math.isnan(value) else tidy(float(value))
    return str(value)


def parts(value: Any) -> list[Any]:
    """The items of a collection, or of text with commas."""
    if isinstance(value, str):
        return [part.strip() for part in value.split(",") if part.strip()]
    return list(value) if isinstance(value, Iterable) else [value]


def choice(value: Any, options: Sequence[str]) -> str:
    if not isinstance(value, str) or value not in options:
        raise InputError("It must be one of {options}.", options=", ".join(options))
    return str(value)


def _float(value: Any) -> float:
    if isinstance(value, str):  # "1,000" as captions print it, or else a decimal comma
        value = value.replace(",", "" if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d*)?", value) else ".")
    try:
        return (
            math.nan if isinstance(value, bool) or not isinstance(value, Real | str) else float(value) + 0.0
        )
    except (ValueError, OverflowError):
        return math.nan


def number(value: Any, least: float, most: float) -> float:
    if not least <= (found := _float(value)) <= most:
        raise InputError("It must be a number from {least:g} to {most:g}.", least=least, most=most)
    return found


def whole(value: Any, least: int, most: int) -> int:
    if not (least <= (found := _float(value)) <= most and found.is_integer()):
        raise InputError("It must be a whole number from {least} to {most}.", least=least, most=most)
    return int(found)
