"""Delimited text as one list of cells per spreadsheet row."""

import contextlib
import csv
import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from ..messages import Message
from .names import familiar
from .source import Limits

_BATCH = 256
_LONGEST_ROW = 500  # lines
_SEPARATORS = "\t;|,，"  # at a tie the earlier wins: commas also occur inside cells


def records(name: str, text: str, limits: Limits, notes: list[Message]) -> Iterator[list[str]]:
    """Every row of the text, empty ones too. Remarks are added to ``notes``."""
    limits.check_table(name, text.count("\n"))
    lines = text.split("\n")
    if not lines[-1]:
        lines.pop()
    if stated := re.fullmatch(r'"?sep=([^\w"])"?\W*', lines[0] if lines else "", re.IGNORECASE):
        separator, lines[0] = stated[1], "#"
    else:
        separator = _separator(lines)
    return itertools.chain.from_iterable(_batches(lines, separator, notes))


def _separator(lines: list[str]) -> str:
    """The separator that cuts the most lines into the same number of cells."""
    filled = (line[:5000] for line in lines if line.strip() and not line.lstrip().startswith("#"))
    sample = list(itertools.islice(filled, 200))

    def agreeing(separator: str) -> int:
        widths = Counter(len(_alone(line.strip(" "), separator)) for line in sample)
        return max((count for width, count in widths.items() if width > 1), default=0)

    best = max(_SEPARATORS, key=agreeing)
    if sample and not any(mark in sample[0] for mark in _SEPARATORS):
        spaced = sum(map(familiar, sample[0].split())) > 1
        if spaced and agreeing(" ") > agreeing(best):
            return " "
    return best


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
