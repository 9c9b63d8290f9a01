"""From listed words to a `Hierarchy`, with an account of the entries that were not taken as they stand."""

import itertools
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from ...common.messages import InputError, Message
from ...common.words import fold
from ...hierarchy import Hierarchy, add_word
from ..saved.settings import Settings
from ..source import Limits
from ..tables.nested import Leaf
from ..tables.table import Table, short_list


@dataclass(frozen=True, eq=False)
class HierarchyReading:
    """A hierarchy and how it was read, from `inspect_hierarchy`.

    Attributes:
        hierarchy: The hierarchy.
        notes: Remarks for the user: the columns chosen, and every row that was not taken as it stands.
        several: For each word that is listed in several categories, its row numbers.
        repeated: The numbers of the rows that repeat a word in its category.
        incomplete: The numbers of the rows that lack a word or a group.
        table: The parsed table, if the source was one.
        word: The table's column of words.
        levels: The table's columns of groups, coarsest first.
        settings: The contents of a settings file, if the source was one.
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
    """Build a hierarchy from the words that a source lists, in their order of first appearance.

    Words and group names match whatever their case and spacing. ``name`` is what errors call the source.
    """
    first_mentions: dict[str, Leaf] = {}  # by folded word
    group_spellings: dict[
        tuple[str, ...], str
    ] = {}  # the first spelling of each group's name, by folded path
    several: dict[str, list[int]] = {}
    also_in: dict[str, dict[tuple[str, ...], None]] = {}  # the inner dicts are ordered sets
    incomplete = []
    repeated = []
    tree: dict[str, Any] = {}  # all under the key "", so that a flat list needs no case of its own
    first_leaf = None
    for raw in leaves:
        leaf = Leaf(tuple(map(_normalise_spaces, raw.path)), _normalise_spaces(raw.word), raw.row)
        if not leaf.word or not all(leaf.path):
            incomplete.append(leaf.row)
            continue
        first_leaf = first_leaf or leaf
        if len(leaf.path) != len(first_leaf.path):
            raise InputError(
                "{name} has branches of unequal depth: {one} (row {first}) and {other} (row {last}).",
                name=name,
                one=repr(" / ".join((*first_leaf.path, first_leaf.word))),
                first=first_leaf.row,
                other=repr(" / ".join((*leaf.path, leaf.word))),
                last=leaf.row,
            )
        keys = tuple(map(fold, leaf.path))
        path = tuple(group_spellings.setdefault(keys[: at + 1], group) for at, group in enumerate(leaf.path))
        earlier = first_mentions.get(fold(leaf.word))
        if earlier is None:
            first_mentions[fold(leaf.word)] = leaf._replace(path=path)
            add_word(tree, ("", *path), leaf.word)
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
                Message("{what}: {count:,} (rows {rows}).", what=what, count=len(rows), rows=short_list(rows))
            )
    if several:
        notes.append(
            Message(
                "Words in several categories: {count:,}, with their rows: {words}.",
                count=len(several),
                words=short_list(
                    f"{word} ({short_list(dict.fromkeys(rows))})" for word, rows in several.items()
                ),
            )
        )
    notes += itertools.islice(_similar_group_names(group_spellings), 5)
    return HierarchyReading(hierarchy, tuple(notes), several, repeated, incomplete)


def _normalise_spaces(text: str) -> str:
    return " ".join(text.replace("\0", "").split())


def _similar_group_names(group_spellings: dict[tuple[str, ...], str]) -> Iterator[Message]:
    """A note for sibling groups whose names differ only in punctuation, most often by a typing error."""
    seen: dict[tuple[str, ...], str] = {}
    for (*parents, folded_name), group in group_spellings.items():
        unpunctuated = re.sub(r"[.,;:!?。_]", "", folded_name)
        other = seen.setdefault((*parents, unpunctuated), group)
        if other != group:
            yield Message("{one} and {other} were kept as two groups.", one=repr(other), other=repr(group))
