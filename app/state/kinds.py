"""The general kinds of key: numbers, switches, choices and text."""

from typing import TYPE_CHECKING, Any

import param

from trajlift_core import InputError

from .key import Declaration, Key, evaluate
from .values import read_choice, read_items, read_number, read_whole, to_text

if TYPE_CHECKING:
    from .state import State

_LONGEST_TEXT = 60


class _Bounded(Key):
    __slots__ = ()

    @staticmethod
    def limits(declaration: Declaration, state: "State | None") -> dict[str, Any]:
        return {"bounds": tuple(evaluate(bound, state) for bound in declaration.bounds)}


class _WithOptions(Key):
    __slots__ = ()

    @staticmethod
    def limits(declaration: Declaration, state: "State | None") -> dict[str, Any]:
        return {"objects": list(evaluate(declaration.options, state))}


class Number(_Bounded, param.Number):
    """A number within ``bounds``."""

    def read(self, value: Any, state: "State") -> float:
        return read_number(value, *self.limits(self.declaration, state)["bounds"])


class Whole(_Bounded, param.Integer):
    """A whole number within ``bounds``."""

    def read(self, value: Any, state: "State") -> int:
        return read_whole(value, *self.limits(self.declaration, state)["bounds"])


class Switch(Key, param.Boolean):
    """On or off. A link writes 1 or 0."""

    def read(self, value: Any, state: "State") -> bool:
        return read_choice(to_text(value).lower(), ("0", "1", "false", "true")) in ("1", "true")


class Choice(_WithOptions, param.Selector):
    """One of ``options``."""

    def read(self, value: Any, state: "State") -> str:
        return read_choice(value, evaluate(self.declaration.options, state))


class Choices(_WithOptions, param.ListSelector):
    """One or more of ``options``, kept in the order of the options."""

    def read(self, value: Any, state: "State") -> list[str]:
        options = self.declaration.options
        if not (chosen := {read_choice(item, options) for item in read_items(value)}):
            raise InputError("Choose at least one.")
        return [option for option in options if option in chosen]


class Text(Key, param.Parameter):
    """A short text."""

    def read(self, value: Any, state: "State") -> str:
        if len(text := " ".join(to_text(value).split())) > _LONGEST_TEXT:
            raise InputError("It must have at most {most} characters.", most=_LONGEST_TEXT)
        return text


class Instance(Key, param.Parameter):
    """An instance of one of the classes in ``options``, or None."""

    def read(self, value: Any, state: "State") -> Any:
        if value is None:
            return None
        classes = evaluate(self.declaration.options, state)
        if not isinstance(value, classes):
            raise InputError(
                "It must be a {expected}, not {kind}.",
                expected=classes[0].__name__,
                kind=type(value).__name__,
            )
        return value
