"""CSV output that a spreadsheet opens as it is meant: UTF-8 with a mark, and no cell run as a formula."""

import codecs
import re
from collections.abc import Callable, Iterable

from .atomic import Target, opened

Progress = Callable[[int, int], object] | None  # called with the work done and its total

_FORMULA = re.compile(r"(?!-\d+(\.\d+)?\Z)(\s*[=+\-@＝＋－＠]|[\t\r])")
_SPECIAL = re.compile(r'[",;\t\r\n]')


def cell(value: object) -> str:
    """One CSV cell. An unknown number is left empty.

    >>> cell("=1+1"), cell("a,b"), cell(-0.5), cell(float("nan"))
    ("'=1+1", '"a,b"', '-0.5', '')
    """
    if not isinstance(value, str):
        return "" if value is None or value != value else str(value)
    text = "'" + value if _FORMULA.match(value) else value
    return '"' + text.replace('"', '""') + '"' if _SPECIAL.search(text) else text


def line(values: Iterable[object]) -> str:
    return ",".join(map(cell, values))


def write_csv(target: Target, chunks: Iterable[Iterable[str]]) -> None:
    """Write lines that come in chunks."""
    with opened(target) as stream:
        stream.write(codecs.BOM_UTF8)
        for lines in chunks:
            stream.write("".join(text + "\n" for text in lines).encode(errors="replace"))
