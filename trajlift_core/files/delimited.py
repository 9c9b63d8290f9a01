"""Delimited text as one list of cells per spreadsheet row."""

import contextlib
import csv
import itertools
import re
from collections.abc import Iterable, Iterator
from typing import Any

from ..messages import Message
from .layout import is_comment
from .names import familiar

_BATCH = 256
_LONGEST_ROW = 500  # lines
_SEPARATORS = "\t;|,，"


def records(text: str, notes: list[Message]) -> Iterator[list[str]]:
    """Every row of the text, empty ones too. Remarks are added to ``notes``."""
    lines = text.split("\n")
    if not lines[-1]:
        lines.pop()
    if stated := re.fullmatch(r'"?sep=([^\w"])"?\W*', lines[0] if lines else "", re.IGNORECASE):
        separator, lines[0] = stated[1], "#"
    else:
        filled = (line[:1000].strip(" ") for line in lines if line.strip() and not is_comment(line))
        separator = _separator("\n".join(itertools.islice(filled, 50)))
    return itertools.chain.from_iterable(_batches(lines, separator, notes))


def _separator(sample: str) -> str:
    import clevercsv

    # Spaces separate only under a header of usual names: a list of words may hold "sea lion".
    spaced = sum(map(familiar, (first := sample.partition("\n")[0]).split())) > 1 and not set(first) & set(
        _SEPARATORS
    )
    dialect = clevercsv.Detector().detect(sample, delimiters=" " if spaced else _SEPARATORS)
    return (dialect and dialect.delimiter) or "\t"


def _alone(line: str, separator: str) -> list[str]:
    """The cells of one line, whatever is wrong with its quotes."""
    if line.count('"') % 2 == 0 and len(line) < csv.field_size_limit():
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return [cell.strip().strip('"') for cell in line.split(separator)]


def _batches(lines: list[str], separator: str, notes: list[Message]) -> Iterator[list[list[str]]]:
    """Rows whose cells may be quoted. A quote that never closes spoils no row but its own."""
    at = row = failures = 0
    noted = False

    def reader(source: Iterable[str]) -> Any:
        return csv.reader(source, delimiter=separator, skipinitialspace=True, strict=True)

    while batch := lines[at : at + _BATCH]:
        stop, rows = at + len(batch), []
        with contextlib.suppress(csv.Error):
            rows = list(reader(batch))
        if len(rows) == len(batch):
            at = stop
        else:  # some cell runs over a line end, or some quote is wrong: take one row at a time
            rows = []
        while at < stop:
            # Seeking a closing quote far ahead, again and again, would take quadratic time.
            longest = _LONGEST_ROW if failures < 1000 else 1
            rest = reader(lines[k] + "\n" for k in range(at, min(at + longest, len(lines))))
            try:
                cells, span = next(rest), rest.line_num
            except csv.Error:
                cells, span = _alone(lines[at], separator), 1
                failures += 1
            rows.append(cells)
            at += span
            if not noted and any("\n" in cell and separator in cell for cell in cells):
                noted = True
                notes.append(
                    Message(
                        "Row {row} has a quoted cell that runs over {count} lines. Check its quotes.",
                        row=row + len(rows),
                        count=span,
                    )
                )
        row += len(rows)
        yield rows
