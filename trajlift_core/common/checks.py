"""Argument checks shared by the core."""

import math
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats
from .messages import InputError


def number(name: str, value: float, *, least: float, exclusive: bool = False) -> float:
    """One finite number that is at least (or, if exclusive, above) ``least``."""
    try:
        result = float(value)
    except (TypeError, ValueError, OverflowError):
        result = math.nan
    if not math.isfinite(result):
        raise InputError("{name} must be a finite number, not {value}.", name=name, value=repr(value))
    if exclusive and result <= least:
        raise InputError("{name} must be above {least:g}, not {value}.", name=name, least=least, value=result)
    if result < least:
        raise InputError(
            "{name} must be at least {least:g}, not {value}.", name=name, least=least, value=result
        )
    return result


def whole(name: str, value: int, least: int, most: float = math.inf) -> int:
    """One whole number in a closed range."""
    if isinstance(value, Integral) and not isinstance(value, bool) and least <= value <= most:
        return int(value)
    fields = {"name": name, "least": least, "value": repr(value)}
    if most == math.inf:
        raise InputError("{name} must be a whole number from {least} up, not {value}.", **fields)
    raise InputError(
        "{name} must be a whole number from {least} to {most}, not {value}.", most=most, **fields
    )


def floats(name: str, values: ArrayLike) -> Floats:
    """A float array."""
    try:
        return np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError, OverflowError):
        raise InputError("{name} must hold numbers only.", name=name) from None


def durations(name: str, values: ArrayLike, *, unknown: bool = False, signed: bool = False) -> Floats:
    """Finite numbers, none negative unless ``signed``, and none NaN unless they may be ``unknown``."""
    array = floats(name, values)
    bad = np.isinf(array) if unknown else ~np.isfinite(array)
    if not signed:
        bad = bad | (array < 0)
    if bad.any():
        at = int(np.flatnonzero(bad)[0])
        raise InputError(
            "{name} cannot be negative, infinite or undefined, but it is {value}.",
            name=f"{name}[{at}]" if array.ndim else name,
            value=float(array.flat[at]),
        )
    return array


def one_per_word(name: str, values: Floats, count: int) -> None:
    """Refuse an array that does not have exactly ``count`` entries."""
    if values.shape != (count,):
        raise InputError(
            "Mismatched lengths: {count} words, but {name} has shape {shape}. Give one value per word.",
            count=count,
            name=name,
            shape=values.shape,
        )
