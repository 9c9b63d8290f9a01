"""CSV output that a spreadsheet opens as it is meant: UTF-8 with a mark, and no cell run as a formula."""

import codecs
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from .atomic import Target, opened

Progress = Callable[[int, int], object] | None  # called with the work done and its total

_CHUNK = 20_000  # rows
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


def write_frame(target: Target, frame: Any, progress: Progress = None) -> None:
    """Write a DataFrame without its index, with every digit of its numbers."""

    def chunks() -> Iterator[Iterable[str]]:
        yield [line(frame.columns)]
        for start in range(0, len(frame), _CHUNK):
            # Each distinct value is spelled once. pandas' own writer would leave a ";" unquoted.
            columns = (values.factorize() for _, values in frame[start : start + _CHUNK].items())
            texts = [np.array([*map(cell, found.tolist()), ""], object)[codes] for codes, found in columns]
            yield map(",".join, zip(*texts, strict=True))
            if progress:
                progress(min(start + _CHUNK, len(frame)), len(frame))

    write_csv(target, chunks())
