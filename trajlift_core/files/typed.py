"""Hierarchies and recalls as people type them."""

import csv
import itertools
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from ..hierarchy import Hierarchy
from ..matching import Matcher
from ..messages import InputError
from .layout import is_comment
from .nested import Leaf
from .source import Limits
from .table import Column, Table

_PUNCTUATION = str.maketrans("，、；;：\u3000\xa0", ",,,,:  ")
_QUOTED = re.compile(r'("(?:[^"]|"")*")')
_LABEL = re.compile(r'("(?:[^"]|"")*"|[^:,"]+?)\s*:(.*)')
_PAUSE = re.compile(r"[-+]?(\d+([.,]\d+)?|\.\d+)(ms|s|秒|毫秒)?|\?")


def _lines(name: str, text: str, limits: Limits) -> Iterator[tuple[int, str]]:
    """Numbered lines that hold something, with plain punctuation outside quotes."""
    limits.check_size(name, len(text))
    lines = text.lstrip("\ufeff").splitlines()
    limits.check_table(name, len(lines))
    for number, line in enumerate(lines, start=1):
        if len(line) >= csv.field_size_limit():
            raise InputError("Line {line} of {name} is too long.", line=number, name=name)
        if line.strip() and not is_comment(line):
            parts = _QUOTED.split(line)
            parts[::2] = [part.translate(_PUNCTUATION) for part in parts[::2]]
            yield number, "".join(parts).expandtabs(4)


def _items(text: str) -> list[str]:
    return [item.strip() for item in next(csv.reader([text.strip()], skipinitialspace=True)) if item.strip()]


def outline_leaves(name: str, text: str, limits: Limits) -> list[Leaf]:
    """Indented lines. A line with deeper lines below it, or with a colon, is a group; others list words."""
    lines = [
        (number, len(line) - len(line.lstrip()), re.sub(r"^[-*•]\s+", "", line.strip()))
        for number, line in _lines(name, text, limits)
    ]
    leaves: list[Leaf] = []
    above: list[tuple[float, str]] = []
    for at, (number, indent, line) in enumerate(lines):
        while above and above[-1][0] >= indent:
            above.pop()
        following = lines[at + 1] if at + 1 < len(lines) else (0, -1, "")
        label = _LABEL.fullmatch(line)
        if label or following[1] > indent:
            group, line = (label[1], label[2].strip()) if label else (line, "")
            group = group[1:-1].replace('""', '"') if _QUOTED.fullmatch(group) else group
            # "pets:" also owns the unindented words below it, up to the next group.
            owns = not line and following[1] == indent and not _LABEL.fullmatch(following[2])
            if label and above and above[-1][0] == indent - 0.5:
                above.pop()
            above.append((indent - 0.5 * owns, group))
            limits.check_levels(name, len(above) + 1)
        words = _items(line) or ([""] if label and following[1] <= above[-1][0] else [])
        leaves += [Leaf(tuple(group for _, group in above), word, number) for word in words]
        limits.check_words(name, len(leaves) // 2)
    return leaves


def to_outline(hierarchy: Hierarchy) -> str:
    """The outline that reads back as this hierarchy.

    >>> print(to_outline(Hierarchy({"animals": {"pets": ["cat", "dog"]}})))
    animals
      pets: cat, dog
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
    return "\n".join(map(quoted, tree) if isinstance(tree, list) else lines(tree, ""))


def lines_table(name: str, text: str, known: Matcher, limits: Limits) -> Table:
    """One sequence per line, as "P01: horse, 1.0 s, pig", in the columns id, line, word and pause_after."""
    rows, numbers = [["id", "line", "word", "pause_after"]], [0]
    for number, line in _lines(name, text, limits):
        label = _LABEL.fullmatch(line.strip())
        who, line = (label[1].strip('"'), label[2]) if label else (str(number), line)
        start = len(rows)
        for token, is_pause in _tokens(line, known):
            if not is_pause:
                rows.append([who, str(number), token, ""])
            elif len(rows) == start or rows[-1][3]:
                raise InputError(
                    "Line {line}: the pause {pause} does not follow a word. Write each pause after its word.",
                    line=number,
                    pause=repr(token),
                )
            else:
                rows[-1][3] = token
        if len(rows) == start:
            rows.append([who, str(number), "", ""])
        numbers += [number] * (len(rows) - start)
        limits.check_table(name, len(rows))
    if len(rows) == 1:
        raise InputError("{name} is empty.", name=name)
    comments = tuple(at for at, line in enumerate(text.splitlines(), start=1) if is_comment(line))
    return Table(name, tuple(map(Column.of, zip(*rows, strict=True))), np.array(numbers), comments=comments)


def _tokens(line: str, known: Matcher) -> Iterator[tuple[str, bool]]:
    """Each word or pause, and whether it is a pause."""
    hierarchy = known.hierarchy

    def decimal(match: re.Match[str]) -> str:  # "1,5" is one pause, unless a side of it is a word
        return match[0] if match[1] in hierarchy or match[2] in hierarchy else f"{match[1]}.{match[2]}"

    def is_pause(part: str) -> bool:
        return part not in hierarchy and _PAUSE.fullmatch(part.strip("()")) is not None

    line = re.sub(r"(?<![\w.])(\d+),(\d+)(?![\d.])", decimal, line)
    items = _items(re.sub(r"(?<=\d)\s+(?=(ms|s|秒|毫秒)(?![\w']))", "", line))
    for item in items:
        if item in hierarchy:
            yield item, False
            continue
        runs = [(pause, list(parts)) for pause, parts in itertools.groupby(item.split(), is_pause)]
        for pause, parts in runs:
            if pause:
                yield from ((part.strip("()"), True) for part in parts)
                continue
            words = list(known.names(parts))
            # Between commas or pauses, "table lamp" is one off-list answer, not "table" and then "lamp".
            if (len(items) > 1 or len(runs) > 1) and not all(word in known for word in words):
                words = [" ".join(parts)]
            yield from ((word, False) for word in words)
