"""Delimited text as one list of cells per spreadsheet row."""

import csv
import io
import itertools
import re
from collections.abc import Iterator
from functools import partial

from ...common.messages import InputError, Message
from .layout import is_comment
from .names import is_usual_column_name

_SEPARATORS = "\t;|,，"
_SEPARATOR_BY_NAME = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";", "bar": "|"}


def records(
    name: str, text: str, notes: list[Message], separator: str | None = None, *, or_spaces: bool = False
) -> Iterator[list[str]]:
    """Every row of the text, empty ones too. Remarks go to ``notes``.

    A ``separator`` of None is detected. With ``or_spaces``, it is a space if most lines have no other.
    """
    if separator is not None:
        separator = _named_separator(separator)
    lines = io.StringIO(text).readlines()
    # Excel lets the first line state the separator, as "sep=;".
    if stated := re.fullmatch(r'"?sep=([^\w"])"?\W*', lines[0] if lines else "", re.IGNORECASE):
        separator = separator or stated[1]
        lines[0] = "#\n"  # as a comment it is skipped, and the row numbers stay right
    elif separator is None:
        filled = (line[:1000].strip(" \n") for line in lines if line.strip() and not is_comment(line))
        opening = list(itertools.islice(filled, 50))
        lack_marks = 2 * sum(set(line).isdisjoint(_SEPARATORS) for line in opening) > len(opening)
        separator = " " if or_spaces and lack_marks else _detect_separator(opening)
    return _rows(name, lines, separator, notes)


def _named_separator(name: str) -> str:
    """The character that the user's option stands for."""
    separator = _SEPARATOR_BY_NAME.get(name.lower(), name)
    if len(separator) != 1 or separator.isalnum() or separator in '"\r\n':
        raise InputError(
            "The separator must be one punctuation mark, or the word tab or space, not {separator}.",
            separator=repr(name),
        )
    return separator


def _detect_separator(lines: list[str]) -> str:
    """The separator of some opening lines. It is a tab if they have just one column."""
    import clevercsv

    header = lines[0] if lines else ""
    # A header settles it. The cells below a header may hold lists, and so have more of another mark.
    for mark in _SEPARATORS:
        if _usual_names(header, mark) and all(mark in line for line in lines):
            return mark
    # Spaces separate only under a header: a list of words may hold "sea lion".
    has_only_spaces = _usual_names(header, " ") > 1 and set(header).isdisjoint(_SEPARATORS)
    dialect = clevercsv.Detector().detect(
        "\n".join(lines), delimiters=" " if has_only_spaces else _SEPARATORS
    )
    return (dialect and dialect.delimiter) or "\t"


def _usual_names(line: str, mark: str) -> int:
    """How many usual column names a line has, if this mark separates its cells."""
    return sum(is_usual_column_name(name.strip('" ')) for name in line.split(mark))


def _rows(name: str, lines: list[str], separator: str, notes: list[Message]) -> Iterator[list[str]]:
    """The cells of each row. A quote that swallows the rows below it is refused."""
    read = partial(csv.reader, delimiter=separator, skipinitialspace=True)
    reader = read(lines)
    row = start = 0
    has_warned = False
    try:
        for cells in reader:
            if reader.line_num > start + 1:
                next(read(lines[start : reader.line_num], strict=True))
                if not has_warned and any("\n" in cell and separator in cell for cell in cells):
                    has_warned = True
                    note = Message(
                        "Row {row} has a quoted cell that runs over {count} lines. Check its quotes.",
                        row=row + 1,
                        count=reader.line_num - start,
                    )
                    notes.append(note)
            row += 1
            start = reader.line_num
            yield cells
    except csv.Error:
        raise InputError(
            "Row {row} of {name} has a quote that is not closed, or a cell that is too long.",
            row=row + 1,
            name=name,
        ) from None
