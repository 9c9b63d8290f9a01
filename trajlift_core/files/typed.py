"""Hierarchies and recalls as people type them: an indented outline, and a sequence on each line."""

import csv
import itertools
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ..hierarchy import Hierarchy, add_word
from ..matching import Matcher
from ..messages import InputError
from .inline_pauses import Tokenizer, comma_separated
from .layout import is_comment
from .nested import Leaf
from .source import Limits
from .table import Column, Table

# Chinese punctuation, semicolons and unusual spaces become plain commas, colons and spaces.
_PUNCTUATION = str.maketrans("，、；;：\u3000\xa0", ",,,,:  ")
_QUOTED = re.compile(r'("(?:[^"]|"")*")')
_LABEL = re.compile(r'("(?:[^"]|"")*"|[^:,"]+?)\s*:(.*)')  # "pets: cat, dog" as its label and the rest


def _content_lines(name: str, text: str, limits: Limits) -> Iterator[tuple[int, str]]:
    """Numbered lines that hold something, with plain punctuation outside quotes."""
    limits.check_size(name, len(text))
    lines = text.lstrip("\ufeff").splitlines()
    limits.check_table(name, len(lines))
    for number, line in enumerate(lines, start=1):
        if len(line) >= csv.field_size_limit():
            raise InputError("Line {line} of {name} is too long.", line=number, name=name)
        if line.strip() and not is_comment(line):
            parts = _QUOTED.split(line)  # every second part is inside quotes
            parts[::2] = [part.translate(_PUNCTUATION) for part in parts[::2]]
            yield number, "".join(parts).expandtabs(4)


class _OutlineLine(NamedTuple):
    number: int
    indent: int
    text: str  # without its indent or bullet


class _OpenGroup(NamedTuple):
    """A group of an outline that later lines may still belong to."""

    name: str
    indent: int
    # Whether its words have its own indent, as under an unindented "pets:". It then ends at the next label.
    flush: bool

    def contains(self, indent: int) -> bool:
        return indent > self.indent or (self.flush and indent == self.indent)


def outline_leaves(name: str, text: str, limits: Limits) -> list[Leaf]:
    """Read the words of an outline.

    A line names a group if it has a colon or if the next line is indented further. Other lines list words.
    """
    lines = [
        _OutlineLine(number, len(line) - len(line.lstrip()), re.sub(r"^[-*•]\s+", "", line.strip()))
        for number, line in _content_lines(name, text, limits)
    ]
    end = _OutlineLine(0, -1, "")
    leaves: list[Leaf] = []
    groups: list[_OpenGroup] = []  # those around the present line, outermost first
    for line, following in itertools.pairwise([*lines, end]):
        while groups and not groups[-1].contains(line.indent):
            groups.pop()
        label = _LABEL.fullmatch(line.text)
        word_text = line.text
        if label or following.indent > line.indent:
            group, word_text = (label[1], label[2].strip()) if label else (line.text, "")
            if _QUOTED.fullmatch(group):
                group = group[1:-1].replace('""', '"')
            if label and groups and groups[-1].flush and groups[-1].indent == line.indent:
                groups.pop()
            flush = not word_text and following.indent == line.indent and not _LABEL.fullmatch(following.text)
            groups.append(_OpenGroup(group, line.indent, flush))
            limits.check_levels(name, len(groups) + 1)
        words = comma_separated(word_text)
        if label and not words and not groups[-1].contains(following.indent):
            words = [""]  # an empty group, which `assemble` reports as an entry without a word
        path = tuple(group.name for group in groups)
        leaves += [Leaf(path, word, line.number) for word in words]
        limits.check_words(name, len(leaves) // 2)  # some may be repeats; the exact check comes later
    return leaves


def to_outline(hierarchy: Hierarchy) -> str:
    """The outline that reads back as this hierarchy. Further categories follow after an empty line.

    >>> print(to_outline(Hierarchy({"pets": ["cat", "dog"], "farm": ["cow"]}, also_in={"dog": [("farm",)]})))
    pets: cat, dog
    farm: cow
    <BLANKLINE>
    farm: dog
    """

    def quoted(text: str) -> str:
        text = " ".join(text.splitlines())
        special = re.search(r'[,:;"，、；：]|^[-*•#]', text)
        return '"' + text.replace('"', '""') + '"' if special else text

    def lines(node: Any, indent: str) -> Iterator[str]:
        for name, child in node.items():
            if isinstance(child, dict):
                yield indent + quoted(name)
                yield from lines(child, indent + "  ")
            else:
                yield f"{indent}{quoted(name)}: {', '.join(map(quoted, child))}"

    tree = hierarchy.to_tree()
    if isinstance(tree, list):
        return "\n".join(map(quoted, tree))
    further: dict[str, Any] = {}
    for word, paths in hierarchy.also_in.items():
        for path in paths:
            add_word(further, path, word)
    return "\n\n".join("\n".join(lines(part, "")) for part in (tree, further) if part)


def lines_table(name: str, text: str, known: Matcher, limits: Limits) -> Table:
    """Read typed recalls as a table with the columns id, line, word and pause_after.

    Each line is a sequence, such as "P01: horse, 1.0 s, pig". Without a label, its id is its line number.
    """
    rows = [["id", "line", "word", "pause_after"]]
    numbers = [0]
    tokenizer = Tokenizer(known)
    for number, line in _content_lines(name, text, limits):
        label = _LABEL.fullmatch(line.strip())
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
