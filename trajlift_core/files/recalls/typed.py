"""Recalls as people type them: a sequence on each line."""

import numpy as np

from ...common.messages import InputError
from ...recalls.matching import Matcher
from ..source import Limits
from ..tables.inline_pauses import Tokenizer
from ..tables.layout import is_comment
from ..tables.table import Column, Table
from ..tables.typed_lines import LABEL, content_lines


def lines_table(name: str, text: str, known: Matcher, limits: Limits) -> Table:
    """Read typed recalls as a table with the columns id, line, word and pause_after.

    Each line is a sequence, such as "P01: horse, 1.0 s, pig". Without a label, its id is its line number.
    """
    rows = [["id", "line", "word", "pause_after"]]
    numbers = [0]
    tokenizer = Tokenizer(known)
    for number, line in content_lines(name, text, limits):
        label = LABEL.fullmatch(line.strip())
        sequence_id, line = (label[1].strip('"'), label[2]) if label else (str(number), line)
        start = len(rows)
        for token, is_pause in tokenizer.tokens(line):
            if not is_pause:
                rows.append([sequence_id, str(number), token, ""])
            elif len(rows) == start or rows[-1][3]:  # there is no word yet, or it has a pause already
                raise InputError(
                    "Line {line}: the pause {pause} does not follow a word. Write each pause after its word.",
                    line=number,
                    pause=repr(token),
                )
            else:
                rows[-1][3] = token
        if len(rows) == start:
            rows.append([sequence_id, str(number), "", ""])
        numbers += [number] * (len(rows) - start)
        limits.check_table(name, len(rows))
    if len(rows) == 1:
        raise InputError("{name} is empty.", name=name)
    comments = tuple(at for at, line in enumerate(text.splitlines(), start=1) if is_comment(line))
    return Table(name, tuple(map(Column.of, zip(*rows, strict=True))), np.array(numbers), comments=comments)
