"""Reading a column of times as seconds, whether they are written 1.5, 1,5, 1:02.5 or 800 ms."""

import math
import re
import unicodedata

import numpy as np

from ...common.arrays import Bools, Floats, Ints
from ...common.messages import InputError, Message
from .names import MILLISECONDS
from .table import Column, Table

_PER_SECOND = {"s": 1.0, "ms": 1000.0}
# The texts and the numbers that stand for a missing value.
MISSING = {"", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "-", "--", "—", ".", "?"}
_MISSING_CODES = (-99, -999, -9999)
UNITS = rf"(?:{MILLISECONDS}|s|secs?|seconds?|秒[钟鐘]?)"  # a pattern for every spelling of both units
_WITH_UNIT = re.compile(rf"(.*\d)({UNITS})\.?")  # 800ms
_BARE_NUMBER = re.compile(r"[-+]?[.,]?\d[\d.,\s'’]*([eE][-+]?\d+)?")
_CLOCK = re.compile(r"(?:(\d{1,4}):)?(\d{1,4}):(\d\d(?:[.,]\d+)?)")  # 1:02.5 or 10:15:02
_TIME_OF_DAY = re.compile(r"\d:\d\d:\d\d")  # inside a date
_TWO_NUMBERS = re.compile(r"\d\s+\d{1,2}\b")  # 1 5, where the space cannot be grouping thousands
_AMBIGUOUS_COMMA = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")  # 1,250: decimals, or thousands
_AMBIGUOUS_POINT = re.compile(r"[1-9]\d{0,2}\.\d{3}")  # 1.250
_COMMA_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")  # 1,234.5
_POINT_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}((\.\d{3})+,\d*|(\.\d{3}){2,})")  # 1.234,5


def read_seconds(
    table: Table, name: str, rows: Ints, unit: str, notes: list[Message], *, allow_dates: bool
) -> tuple[Floats, Bools]:
    """Read the times in some rows of a column.

    Args:
        table: The table.
        name: The time column.
        rows: The indices of the rows to read.
        unit: "s" or "ms", for the cells that do not state their own unit.
        notes: Remarks for the user are appended here.
        allow_dates: Whether to read a date with a time of day, as the seconds since the earliest such date.

    Returns:
        Each row's time in seconds, NaN if it has none, and whether its cell was unreadable.
    """
    column = table.column(name).take(rows)
    if unit not in _PER_SECOND:
        raise InputError("The unit must be 's' or 'ms', not {unit}.", unit=repr(unit))
    # Until the last line, arrays have one entry for each distinct text, and are indexed by its code.
    values, other_texts = _plain_numbers(column)
    decimal_comma, doubtful = _resolve_ambiguity(column, values, other_texts, unit)
    if doubtful:
        code, value = doubtful
        notes.append(
            Message(
                "In row {row}, {text} could have decimals or thousands. It was read as {value:g} {unit}.",
                row=table.cite_rows(rows[column.codes == code][:1]),
                text=repr(column.values[code]),
                value=value,
                unit=unit,
            )
        )
    values /= _PER_SECOND[unit]
    unreadable = np.zeros(len(values), dtype=bool)
    for code, text in other_texts.items():
        try:
            values[code] = _parse_seconds(text, unit, decimal_comma)
        except ValueError:
            unreadable[code] = True
    dates = [code for code in other_texts if unreadable[code] and _TIME_OF_DAY.search(column.values[code])]
    if allow_dates and dates:
        import pandas as pd

        texts = [column.values[code] for code in dates]
        moments = pd.to_datetime(texts, format="mixed", utc=True, errors="coerce")
        values[dates] = (moments - moments.min()).total_seconds()
        unreadable[dates] = moments.isna()
    unreadable |= np.abs(values) > 1e15
    values[unreadable] = np.nan
    if unreadable.any() and np.isnan(values).all():
        raise InputError(
            "The column {column} holds no times: row {row} has {text}.",
            column=repr(name),
            row=table.cite_rows(rows[unreadable[column.codes]][:1]),
            text=repr(column.take(unreadable[column.codes]).cells()[0][:60]),
        )
    return values[column.codes], unreadable[column.codes]


def needs_unit(column: Column) -> bool:
    """Whether some time in a column is a bare number, and not a clock time or a number with its unit."""
    return any(_BARE_NUMBER.fullmatch(text) for text in column.present())


def _plain_numbers(column: Column) -> tuple[Floats, dict[int, str]]:
    """Read the distinct texts that ``float`` understands.

    Returns:
        The number for each code, or NaN. Also, by their codes, the tidied texts that need more work.
    """
    values = np.full(len(column.values), np.nan)
    other_texts = {}
    for code in np.flatnonzero(np.bincount(column.codes)).tolist():
        try:
            values[code] = float(column.values[code])
        except ValueError:
            text = unicodedata.normalize("NFKC", column.values[code]).lower().replace("−", "-")
            if _TWO_NUMBERS.search(text):
                other_texts[code] = "?"  # it will be unreadable
            elif text not in MISSING:
                other_texts[code] = re.sub(r"[\s'’]", "", text)  # these may group thousands
    values[np.isin(values, _MISSING_CODES)] = np.nan
    return values, other_texts


def _resolve_ambiguity(
    column: Column, values: Floats, other_texts: dict[int, str], unit: str
) -> tuple[bool, tuple[int, float] | None]:
    """Decide whether "1,250" has decimals or thousands, from the rest of the column or else from the unit.

    Returns:
        Whether such a comma is a decimal comma. Also, if the user should check how a number was read, the
        code and the value of one example.
    """
    ambiguous = [code for code, text in other_texts.items() if _AMBIGUOUS_COMMA.fullmatch(text)]
    # A number such as "1,5" shows that the column has decimal commas.
    settled = any("," in text and not _COMMA_THOUSANDS.fullmatch(text) for text in other_texts.values())
    if ambiguous and not settled:
        has_points = any("." in text for text in column.present())
        decimal_comma = unit == "s" and not has_points
        return decimal_comma, (ambiguous[0], _parse_number(other_texts[ambiguous[0]], decimal_comma))
    if unit == "ms" and not (values >= 1000).any():  # "1.250" was read with decimals, but may mean 1250
        for code in np.flatnonzero(values >= 1).tolist():
            if _AMBIGUOUS_POINT.fullmatch(column.values[code]):
                return True, (code, values[code])
    return True, None


def _parse_seconds(text: str, unit: str, decimal_comma: bool) -> float:
    """Read a clock time, or a number with or without its unit. Raises ValueError for anything else."""
    if clock := _CLOCK.fullmatch(text):
        hours, minutes, seconds = clock.groups()
        return 3600 * int(hours or 0) + 60 * int(minutes) + float(seconds.replace(",", "."))
    if with_unit := _WITH_UNIT.fullmatch(text):
        text = with_unit[1]
        unit = "ms" if re.fullmatch(MILLISECONDS, with_unit[2]) else "s"
        decimal_comma = unit == "s"
    value = _parse_number(text, decimal_comma)
    return math.nan if value in _MISSING_CODES else value / _PER_SECOND[unit]


def _parse_number(text: str, decimal_comma: bool) -> float:
    """Read a number with any marks for thousands and decimals. ``decimal_comma`` decides only for "1,250"."""
    if _POINT_THOUSANDS.fullmatch(text):
        text = text.replace(".", "")
    elif _COMMA_THOUSANDS.fullmatch(text) and not (decimal_comma and _AMBIGUOUS_COMMA.fullmatch(text)):
        text = text.replace(",", "")
    return float(text.replace(",", "."))
