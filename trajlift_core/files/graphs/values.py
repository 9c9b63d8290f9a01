"""The numbers in a graph file's cells, and what their column's name says they are."""

import re
import unicodedata
from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from ...common.arrays import Floats
from ...common.messages import InputError
from ...similarities import number_or_nan
from ..tables.table import Column, Table

MEANINGS = ("similarities", "distances", "weights")
_NAMES_BY_MEANING = {
    "distances": r"dist(ance)?s?|dissim(ilarity|ilarities)?|costs?|km|miles|距离|距離",
    "weights": r"weights?|权重|權重",
    "similarities": r"sim(ilarity|ilarities|lex)?|relatedness|cos(ine)?|ratings?|相似度",
}
_VAGUE_NAMES = r"mean|average|avg|score|values?|strength|fsg|count|freq(uency)?"
_NOT_VALUES = r"sd|std|stdev|se|sem|var|variance|rank|id|key|index|year|date|time|timestamp"
_MAY_BE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


def _mentions(name: str, pattern: str) -> bool:
    """Whether one of the words in a name, such as "Human (mean)" or "meanDistance", matches a pattern."""
    words = re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z][a-z]{3})", " ", name).casefold())
    return any(re.fullmatch(pattern, word) for word in words)


def meaning_in(name: str) -> str | None:
    """Which of the `MEANINGS` a column's name states."""
    return next((meaning for meaning, pattern in _NAMES_BY_MEANING.items() if _mentions(name, pattern)), None)


def label_of(table: Table, name: str) -> str:
    """What a table calls its values: the ``name`` above them, unless its title or file says "distances".

    NetworkX and igraph keep even distances under the name "weight", so that name settles nothing.
    """
    titles = (title for title in (table.title, table.name) if meaning_in(title) == "distances")
    return name if meaning_in(name) in ("similarities", "distances") else next(titles, name)


class Rank(IntEnum):
    """How surely a column holds the pairs' values, to judge by its name."""

    NEVER = 0  # such as "SD"
    UNKNOWN = 1
    LIKELY = 2  # such as "mean"
    SURE = 3  # such as "similarity"


def rank_of(name: str) -> Rank:
    if _mentions(name, _NOT_VALUES):
        return Rank.NEVER
    if meaning_in(name):
        return Rank.SURE
    return Rank.LIKELY if _mentions(name, _VAGUE_NAMES) else Rank.UNKNOWN


def number_in(cell: str) -> float:
    """A number that may have a decimal comma or a percent sign. NaN if the cell holds none."""
    text = unicodedata.normalize("NFKC", cell).replace("−", "-").replace(",", ".").replace("_", "?")
    return number_or_nan(text[:-1]) / 100 if text.endswith("%") else number_or_nan(text)


def is_number(cell: str) -> bool:
    return bool(np.isfinite(number_in(cell)))


def are_numbers(cells: Sequence[str]) -> bool:
    """Whether at least half of the filled cells are numbers, so that the others are likely to be mistakes."""
    filled = [cell for cell in cells if cell.strip()]
    return bool(filled) and 2 * sum(map(is_number, filled)) >= len(filled)


def data_of(table: Table, column: int) -> Column:
    """The data rows of a column, by its index from 0."""
    return table.grid[column].take(slice(int(table.header), None))


def read_numbers(table: Table, columns: Sequence[int]) -> Floats:
    """The data rows of some columns, given by their indices. A cell that is not a number gives NaN."""
    numbers = np.empty((len(table), len(columns)), order="F")
    with_comma: dict[str, int] = {}  # each such text, and a row that has it
    for k, at in enumerate(columns):
        texts, codes = data_of(table, at)
        values = np.zeros(len(texts))
        present, first_rows = np.unique(codes, return_index=True)
        cells = [texts[code] for code in present.tolist()]
        try:
            values[present] = np.array(cells, float)
        except ValueError:
            values[present] = [*map(number_in, cells)]
            rows = zip(cells, table.rows[first_rows].tolist(), strict=True)
            with_comma |= {cell: row for cell, row in rows if "," in cell and is_number(cell)}
        numbers[:, k] = values[codes]
    if with_comma and all(map(_MAY_BE_THOUSANDS.fullmatch, with_comma)):
        cell, row = next(iter(with_comma.items()))
        raise InputError(
            "Row {row} has {value}, whose comma may mark decimals or thousands. Write the numbers with a "
            "decimal point, and with no mark for thousands.",
            row=row,
            value=repr(cell),
        )
    return numbers


def first_row_of(table: Table) -> list[str]:
    """The cells as they are written. `Table.columns` has a number in place of an empty name."""
    return [texts[codes[0]] for texts, codes in table.grid]


def not_a_number(table: Table, row: int, column: int) -> InputError:
    """The error for a cell, given the indices of its data row and its column."""
    place = {"row": int(table.rows[row]), "column": repr(table.columns[column][:60])}
    if cell := data_of(table, column).take([row]).cells()[0]:
        return InputError(
            "Row {row}, column {column} has {value}, which is not a finite number.",
            value=repr(cell[:60]),
            **place,
        )
    return InputError("The table has a gap in row {row}, column {column}.", **place)
