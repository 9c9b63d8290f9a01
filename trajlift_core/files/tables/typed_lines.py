"""The lines of text that a person has typed, and the "label: a, b" form that outlines and recalls share."""

import csv
import re
from collections.abc import Iterator

from ...common.messages import InputError
from ..source import Limits
from .layout import is_comment

# Chinese punctuation, semicolons and unusual spaces become plain commas, colons and spaces.
_PUNCTUATION = str.maketrans("，、；;：\u3000\xa0", ",,,,:  ")
QUOTED = re.compile(r'("(?:[^"]|"")*")')
LABEL = re.compile(r'("(?:[^"]|"")*"|[^:,"]+?)\s*:(.*)')  # "pets: cat, dog" as its label and the rest


def content_lines(name: str, text: str, limits: Limits) -> Iterator[tuple[int, str]]:
    """Numbered lines that hold something, with plain punctuation outside quotes."""
    limits.check_size(name, len(text))
    lines = text.lstrip("\ufeff").splitlines()
    limits.check_table(name, len(lines))
    for number, line in enumerate(lines, start=1):
        if len(line) >= csv.field_size_limit():
            raise InputError("Line {line} of {name} is too long.", line=number, name=name)
        if line.strip() and not is_comment(line):
            parts = QUOTED.split(line)  # every second part is inside quotes
            parts[::2] = [part.translate(_PUNCTUATION) for part in parts[::2]]
            yield number, "".join(parts).expandtabs(4)
