"""From listed words to a `Hierarchy`, with an account of the entries that were not taken as they stand."""

import itertools
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from ..hierarchy import Hierarchy
from ..messages import InputError, Message
from ..words import fold
from .nested import Leaf
from .settings import Settings
from .source import Limits
from .table import Table, listed


@dataclass(frozen=True, eq=False)
class HierarchyReading:
    """A hierarchy and how it was read.

    Attributes:
        notes: The columns chosen, and every row that was not taken as it stands.
        several: For each word listed in several categories, its rows. It takes the first.
        repeated, incomplete: The rows that repeat a word in its category, and that lack a word or a group.
        table, word, levels: For a table, the parsed table and the columns used, coarsest level first.
        settings: For a settings file, its contents.
    """

    hierarchy: Hierarchy
    notes: tuple[Message, ...]
    several: dict[str, list[int]]
    repeated: list[int] = field(default_factory=list)
    incomplete: list[int] = field(default_factory=list)
    table: Table | None = None
    word: str | None = None
    levels: tuple[str, ...] = ()
    settings: Settings | None = None


def assemble(name: str, leaves: Iterable[Leaf], notes: list[Message], limits: Limits) -> HierarchyReading:
    """Group the words in order of first appearance. Names match whatever their case and spacing."""
    first: dict[str, Leaf] = {}
    spelled: dict[tuple[str, ...], str] = {}
    several: dict[str, list[int]] = {}
    also_in: dict[str, dict[tuple[str, ...], None]] = {}
    incomplete, repeated = [], []
    tree: dict[str, Any] = {}
    model = None
    for raw in leaves:
        leaf = Leaf(tuple(map(_tidy, raw.path)), _tidy(raw.word), raw.row)
        if not leaf.word or not all(leaf.path):
            incomplete.append(leaf.row)
            continue
        model = model or leaf
        if len(leaf.path) != len(model.path):
            raise InputError(
                "{name} has branches of unequal depth: {one} (row {first}) and {other} (row {last}).",
                name=name,
                one=repr(" / ".join((*model.path, model.word))),
                first=model.row,
                other=repr(" / ".join((*leaf.path, leaf.word))),
                last=leaf.row,
            )
        keys = tuple(map(fold, leaf.path))
        path = tuple(spelled.setdefault(keys[: at + 1], group) for at, group in enumerate(leaf.path))
        if (earlier := first.get(fold(leaf.word))) is None:
            first[fold(leaf.word)] = leaf._replace(path=path)
            node, parents = tree, ("", *path)
            for group in parents[:-1]:
                node = node.setdefault(group, {})
            node.setdefault(parents[-1], []).append(leaf.word)
        elif earlier.path == path:
            repeated.append(leaf.row)
        else:
            several.setdefault(earlier.word, [earlier.row]).append(leaf.row)
            also_in.setdefault(earlier.word, {})[path] = None
    try:
        hierarchy = Hierarchy(tree.get("", []), also_in=also_in)
    except InputError as error:
        raise InputError("{name}: {cause}", name=name, cause=error.message) from None
    limits.check_hierarchy(name, hierarchy)
    for what, rows in (
        (Message("Entries without a word or a group, left out"), incomplete),
        (Message("Words repeated in their category, counted once"), repeated),
    ):
        if rows:
            notes.append(
                Message("{what}: {count:,} (rows {rows}).", what=what, count=len(rows), rows=listed(rows))
            )
    if several:
        notes.append(
            Message(
                "Words in several categories take their first: {count:,}, with their rows: {words}.",
                count=len(several),
                words=listed(f"{word} ({listed(rows)})" for word, rows in several.items()),
            )
        )
    notes += itertools.islice(_look_alikes(spelled), 5)
    return HierarchyReading(hierarchy, tuple(notes), several, repeated, incomplete)


def _tidy(text: str) -> str:
    return " ".join(text.replace("\0", "").split())


def _look_alikes(spelled: dict[tuple[str, ...], str]) -> Iterator[Message]:
    """Sibling groups whose names differ only in punctuation, which is most often a slip."""
    seen: dict[tuple[str, ...], str] = {}
    for keys, group in spelled.items():
        if (other := seen.setdefault((*keys[:-1], re.sub(r"[.,;:!?。_]", "", keys[-1])), group)) != group:
            yield Message("{one} and {other} were kept as two groups.", one=repr(other), other=repr(group))
