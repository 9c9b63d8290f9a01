"""A column of times, however its numbers are spelled, as seconds."""

import math
import re
import unicodedata
from typing import Any

import numpy as np

from ..arrays import Floats
from ..messages import InputError, Message
from .table import Column

_PER_SECOND = {"s": 1.0, "ms": 1000.0}
_MISSING = {"", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "-", "--", "—", ".", "?"}
_MISSING_CODES = (-99, -999, -9999)
_UNIT = re.compile(r"(.*\d)(ms|msec|毫秒|s|secs?|seconds?|秒)")
_CLOCK = re.compile(r"(?:(\d{1,4}):)?(\d{1,4}):(\d\d(?:[.,]\d+)?)")
_EITHER = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")  # a decimal comma, or thousands
_COMMA_GROUPS = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")
_POINT_GROUPS = re.compile(r"[-+]?[1-9]\d{0,2}((\.\d{3})+,\d*|(\.\d{3}){2,})")


def seconds(column: Column, rows: Any, unit: str, notes: list[Message]) -> tuple[Floats, Any]:
    """Each row's time, NaN if it has none, and whether its cell was unreadable."""
    if unit not in _PER_SECOND:
        raise InputError("The unit must be 's' or 'ms', not {unit}.", unit=repr(unit))
    values, unreadable = np.full(len(column.values), np.nan), np.zeros(len(column.values), dtype=bool)
    spelled = {}
    for code in np.flatnonzero(np.bincount(column.codes)).tolist():
        try:
            values[code] = float(column.values[code])
        except ValueError:
            text = unicodedata.normalize("NFKC", column.values[code]).lower().replace("−", "-")
            if text not in _MISSING:
                spelled[code] = (
                    re.sub(r"[\s'’]", "", text) if re.search(r"\d\s+\d{1,2}\b", text) is None else "?"
                )
    values[np.isin(values, _MISSING_CODES)] = np.nan
    either = [code for code, text in spelled.items() if _EITHER.fullmatch(text)]
    decimal = True
    if either and not any("," in text and not _COMMA_GROUPS.fullmatch(text) for text in spelled.values()):
        pointed = any("." in text for text in column.present())
        decimal = unit == "s" and not pointed
        notes.append(
            Message(
                "In row {row}, {text} could have decimals or thousands. It was read as {value:g} {unit}.",
                row=int(rows[np.argmax(column.codes == either[0])]),
                text=repr(column.values[either[0]]),
                value=_number(spelled[either[0]], decimal),
                unit=unit,
            )
        )
    values /= _PER_SECOND[unit]
    for code, text in spelled.items():
        try:
            values[code] = _spelled(text, unit, decimal)
        except ValueError:
            unreadable[code] = True
    unreadable |= np.abs(values) > 1e15
    values[unreadable] = np.nan
    return values[column.codes], unreadable[column.codes]


def _spelled(text: str, unit: str, decimal: bool) -> float:
    if clock := _CLOCK.fullmatch(text):
        return 3600 * int(clock[1] or 0) + 60 * int(clock[2]) + float(clock[3].replace(",", "."))
    if stated := _UNIT.fullmatch(text):
        text, unit = stated[1], "ms" if stated[2] in ("ms", "msec", "毫秒") else "s"
        decimal = unit == "s"
    value = _number(text, decimal)
    return math.nan if value in _MISSING_CODES else value / _PER_SECOND[unit]


def _number(text: str, decimal: bool) -> float:
    if _POINT_GROUPS.fullmatch(text):
        text = text.replace(".", "")
    elif _COMMA_GROUPS.fullmatch(text) and not (decimal and _EITHER.fullmatch(text)):
        text = text.replace(",", "")
    return float(text.replace(",", "."))
