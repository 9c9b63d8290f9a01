"""Delimited text as one list of cells per spreadsheet row."""

import contextlib
import csv
import itertools
import re
from collections.abc import Iterable, Iterator
from typing import Any

from ..messages import InputError, Message
from .layout import is_comment
from .names import is_usual_column_name

_BATCH = 256  # lines that are parsed at a time
_MOST_LINES_IN_ROW = 500  # a quoted cell may hold line ends
_MOST_BAD_QUOTES = 1000  # after so many, no row may run over several lines
_SEPARATORS = "\t;|,，"
_SEPARATOR_BY_NAME = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";", "bar": "|"}


def records(text: str, notes: list[Message], separator: str | None = None) -> Iterator[list[str]]:
    """Every row of the text, empty ones too. A ``separator`` of None is detected. Remarks go to ``notes``."""
    if separator is not None:
        separator = _named_separator(separator)
    lines = text.split("\n")
    if not lines[-1]:
        lines.pop()
    # Excel lets the first line state the separator, as "sep=;".
    if stated := re.fullmatch(r'"?sep=([^\w"])"?\W*', lines[0] if lines else "", re.IGNORECASE):
        separator = separator or stated[1]
        lines[0] = "#"  # as a comment it is skipped, and the row numbers stay right
    elif separator is None:
        filled = (line[:1000].strip(" ") for line in lines if line.strip() and not is_comment(line))
        separator = _detect_separator("\n".join(itertools.islice(filled, 50)))
    return itertools.chain.from_iterable(_batches(lines, separator, notes))


def _named_separator(name: str) -> str:
    """The character that the user's option stands for."""
    separator = _SEPARATOR_BY_NAME.get(name.lower(), name)
    if len(separator) != 1 or separator.isalnum() or separator in '"\r\n':
        raise InputError(
            "The separator must be one punctuation mark, or the word tab or space, not {separator}.",
            separator=repr(name),
        )
    return separator


def _detect_separator(sample: str) -> str:
    """The separator of some opening lines. It is a tab if they have just one column."""
    import clevercsv

    lines = sample.split("\n")
    first_line = lines[0]
    # A header shows the separator even if the cells below it hold lists, and so have more of another mark.
    for mark in _SEPARATORS:
        names = [name.strip('" ') for name in first_line.split(mark)]
        is_header = all(name.replace(" ", "_").isidentifier() for name in names)
        if is_header and any(map(is_usual_column_name, names)) and all(mark in line for line in lines):
            return mark
    # Spaces separate only under a header of usual names: a list of words may hold "sea lion".
    has_usual_names = sum(map(is_usual_column_name, first_line.split())) > 1
    space_separated = has_usual_names and set(first_line).isdisjoint(_SEPARATORS)
    dialect = clevercsv.Detector().detect(sample, delimiters=" " if space_separated else _SEPARATORS)
    return (dialect and dialect.delimiter) or "\t"


def _split_leniently(line: str, separator: str) -> list[str]:
    """The cells of one line, whatever is wrong with its quotes."""
    if line.count('"') % 2 == 0 and len(line) < csv.field_size_limit():
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return [cell.strip().strip('"') for cell in line.split(separator)]


def _batches(lines: list[str], separator: str, notes: list[Message]) -> Iterator[list[list[str]]]:
    """Parse lines into rows, a batch at a time. A quote that never closes spoils no row but its own."""
    next_line = rows_done = bad_quotes = 0
    warned = False

    def reader(source: Iterable[str]) -> Any:
        return csv.reader(source, delimiter=separator, skipinitialspace=True, strict=True)

    while batch := lines[next_line : next_line + _BATCH]:
        batch_end = next_line + len(batch)
        rows = []
        with contextlib.suppress(csv.Error):
            rows = list(reader(batch))
        if len(rows) == len(batch):
            next_line = batch_end
        else:  # some cell runs over a line end, or some quote is wrong: take one row at a time
            rows = []
        while next_line < batch_end:
            # Seeking a closing quote far ahead, again and again, would take quadratic time.
            most_lines = _MOST_LINES_IN_ROW if bad_quotes < _MOST_BAD_QUOTES else 1
            ahead = reader(lines[k] + "\n" for k in range(next_line, min(next_line + most_lines, len(lines))))
            try:
                cells = next(ahead)
                lines_used = ahead.line_num
            except csv.Error:
                cells = _split_leniently(lines[next_line], separator)
                lines_used = 1
                bad_quotes += 1
            rows.append(cells)
            next_line += lines_used
            if not warned and any("\n" in cell and separator in cell for cell in cells):
                warned = True
                notes.append(
                    Message(
                        "Row {row} has a quoted cell that runs over {count} lines. Check its quotes.",
                        row=rows_done + len(rows),
                        count=lines_used,
                    )
                )
        rows_done += len(rows)
        yield rows
