"""A hierarchy as people type it: an indented outline."""

import itertools
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from ...hierarchy import Hierarchy, add_word
from ..source import Limits
from ..tables.inline_pauses import comma_separated
from ..tables.nested import Leaf
from ..tables.typed_lines import LABEL, QUOTED, content_lines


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
        for number, line in content_lines(name, text, limits)
    ]
    end = _OutlineLine(0, -1, "")
    leaves: list[Leaf] = []
    groups: list[_OpenGroup] = []  # those around the present line, outermost first
    for line, following in itertools.pairwise([*lines, end]):
        while groups and not groups[-1].contains(line.indent):
            groups.pop()
        label = LABEL.fullmatch(line.text)
        word_text = line.text
        if label or following.indent > line.indent:
            group, word_text = (label[1], label[2].strip()) if label else (line.text, "")
            if QUOTED.fullmatch(group):
                group = group[1:-1].replace('""', '"')
            if label and groups and groups[-1].flush and groups[-1].indent == line.indent:
                groups.pop()
            flush = not word_text and following.indent == line.indent and not LABEL.fullmatch(following.text)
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
