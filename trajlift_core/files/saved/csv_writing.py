"""Writing CSV for spreadsheets: UTF-8 with a byte-order mark, and no cell that would run as a formula."""

import codecs
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from ...common.atomic import Target, open_target

Progress = Callable[[int, int], object] | None  # called with the work done and its total

_CHUNK = 20_000  # rows
# Text that a spreadsheet would run as a formula. A plain negative number is safe.
_FORMULA = re.compile(r"(?!-\d+(\.\d+)?\Z)(\s*[=+\-@＝＋－＠]|[\t\r])")
_NEEDS_QUOTES = re.compile(r'[",;\t\r\n]')


def cell(value: object) -> str:
    """One CSV cell. An unknown number is left empty.

    >>> cell("=1+1"), cell("a,b"), cell(-0.5), cell(float("nan"))
    ("'=1+1", '"a,b"', '-0.5', '')
    """
    if not isinstance(value, str):
        return "" if value is None or value != value else str(value)
    text = "'" + value if _FORMULA.match(value) else value
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def csv_line(values: Iterable[object]) -> str:
    """One line of CSV, without its line end."""
    return ",".join(map(cell, values))


def write_csv(target: Target, chunks: Iterable[Iterable[str]]) -> None:
    """Write a CSV file from chunks of lines, which `csv_line` has made. Only one chunk is held at a time."""
    with open_target(target) as stream:
        stream.write(codecs.BOM_UTF8)
        for lines in chunks:
            stream.write("".join(text + "\n" for text in lines).encode(errors="replace"))


def _column_cells(series: Any) -> Any:
    """The CSV cell of each value of a pandas Series. Each distinct value is formatted once."""
    codes, distinct = series.factorize()
    # A missing value has the code -1, and so picks the final empty cell.
    return np.array([*map(cell, distinct.tolist()), ""], object)[codes]


def write_frame(target: Target, frame: Any, progress: Progress = None) -> None:
    """Write a DataFrame without its index, with every digit of its numbers."""

    def chunks() -> Iterator[Iterable[str]]:
        yield [csv_line(frame.columns)]
        for start in range(0, len(frame), _CHUNK):
            # pandas' own writer would leave a ";" unquoted.
            texts = [_column_cells(values) for _, values in frame[start : start + _CHUNK].items()]
            yield map(",".join, zip(*texts, strict=True))
            if progress:
                progress(min(start + _CHUNK, len(frame)), len(frame))

    write_csv(target, chunks())
