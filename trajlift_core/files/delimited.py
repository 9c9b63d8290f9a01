"""Delimited text as one list of cells per spreadsheet row."""

import csv
import itertools
import re
from collections import Counter
from collections.abc import Iterator

from ..messages import Message
from .names import familiar
from .source import Limits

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
    if '"' not in text and separator != " ":
        return (line.split(separator) for line in lines)
    return _quoted(lines, separator, notes)


def _separator(lines: list[str]) -> str:
    """The separator that cuts the most lines into the same number of cells."""
    filled = (line[:5000] for line in lines if line.strip() and not line.lstrip().startswith("#"))
    sample = list(itertools.islice(filled, 200))

    def agreeing(separator: str) -> int:
        widths = Counter(len(_alone(line.strip(" "), separator)) for line in sample)
        # A header with more names than most rows have cells still speaks for its separator.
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


def _quoted(lines: list[str], separator: str, notes: list[Message]) -> Iterator[list[str]]:
    """Rows whose cells may be quoted. A quote that never closes spoils no row but its own."""
    at = row = 0
    noted = False
    while at < len(lines):
        start = at
        rest = (lines[k] + "\n" for k in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            for cells in reader:
                span, at, row = start + reader.line_num - at, start + reader.line_num, row + 1
                if span > 1 and not noted and any("\n" in cell and separator in cell for cell in cells):
                    noted = True
                    notes.append(
                        Message(
                            "Row {row} has a quoted cell that runs over {count} lines. Check its quotes.",
                            row=row,
                            count=span,
                        )
                    )
                yield cells
        except csv.Error:
            yield _alone(lines[at], separator)
            at, row = at + 1, row + 1
