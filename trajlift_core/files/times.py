"""A column of times, however its numbers are spelled, as seconds."""

import math
import re
import unicodedata
from typing import Any

import numpy as np

from ..arrays import Floats, Ints
from ..messages import InputError, Message
from .table import Table

_PER_SECOND = {"s": 1.0, "ms": 1000.0}
MISSING = {"", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "-", "--", "—", ".", "?"}
_MISSING_CODES = (-99, -999, -9999)
_UNIT = re.compile(r"(.*\d)(ms|msec|毫秒|s|secs?|seconds?|秒)")
_CLOCK = re.compile(r"(?:(\d{1,4}):)?(\d{1,4}):(\d\d(?:[.,]\d+)?)")
_DATED = re.compile(r"\d:\d\d:\d\d")
_EITHER = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")  # a decimal comma, or thousands
_POINTED = re.compile(r"[1-9]\d{0,2}\.\d{3}")
_COMMA_GROUPS = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")
_POINT_GROUPS = re.compile(r"[-+]?[1-9]\d{0,2}((\.\d{3})+,\d*|(\.\d{3}){2,})")


def seconds(
    table: Table, name: str, rows: Ints, unit: str, notes: list[Message], *, clocks: bool
) -> tuple[Floats, Any]:
    """The time in some rows of a column, NaN if there is none, and whether its cell was unreadable.

    With ``clocks``, a date with a time of day counts from the earliest.
    """
    column = table.column(name).take(rows)
    if unit not in _PER_SECOND:
        raise InputError("The unit must be 's' or 'ms', not {unit}.", unit=repr(unit))
    values, unreadable = np.full(len(column.values), np.nan), np.zeros(len(column.values), dtype=bool)
    spelled = {}
    for code in np.flatnonzero(np.bincount(column.codes)).tolist():
        try:
            values[code] = float(column.values[code])
        except ValueError:
            text = unicodedata.normalize("NFKC", column.values[code]).lower().replace("−", "-")
            if text not in MISSING:
                spelled[code] = (
                    re.sub(r"[\s'’]", "", text) if re.search(r"\d\s+\d{1,2}\b", text) is None else "?"
                )
    values[np.isin(values, _MISSING_CODES)] = np.nan
    either = [code for code, text in spelled.items() if _EITHER.fullmatch(text)]
    decimal, doubt = True, None
    if either and not any("," in text and not _COMMA_GROUPS.fullmatch(text) for text in spelled.values()):
        pointed = any("." in text for text in column.present())
        decimal = unit == "s" and not pointed
        doubt = either[0], _number(spelled[either[0]], decimal)
    elif unit == "ms" and not (values >= 1000).any():
        grouped = (
            code for code in np.flatnonzero(values >= 1).tolist() if _POINTED.fullmatch(column.values[code])
        )
        doubt = next(((code, values[code]) for code in grouped), None)
    if doubt:
        notes.append(
            Message(
                "In row {row}, {text} could have decimals or thousands. It was read as {value:g} {unit}.",
                row=table.places(rows[column.codes == doubt[0]][:1]),
                text=repr(column.values[doubt[0]]),
                value=doubt[1],
                unit=unit,
            )
        )
    values /= _PER_SECOND[unit]
    for code, text in spelled.items():
        try:
            values[code] = _spelled(text, unit, decimal)
        except ValueError:
            unreadable[code] = True
    if clocks and (
        dated := [code for code in spelled if unreadable[code] and _DATED.search(column.values[code])]
    ):
        import pandas as pd

        moments = pd.to_datetime(
            [column.values[code] for code in dated], format="mixed", utc=True, errors="coerce"
        )
        values[dated], unreadable[dated] = (moments - moments.min()).total_seconds(), moments.isna()
    unreadable |= np.abs(values) > 1e15
    values[unreadable] = np.nan
    if unreadable.any() and np.isnan(values).all():
        raise InputError(
            "The column {column} holds no times: row {row} has {text}.",
            column=repr(name),
            row=table.places(rows[unreadable[column.codes]][:1]),
            text=repr(column.take(unreadable[column.codes]).cells()[0][:60]),
        )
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
