"""A tree of groups with words at its leaves."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .common.arrays import Ints
from .common.messages import InputError
from .common.word_lists import TREES
from .common.words import fold, unknown_word

Path = tuple[str, ...]


class Hierarchy:
    """A list of words, sorted into nested groups.

    Levels count from the leaves. Level 0 is the words, level 1 their categories, and level ``depth``
    the whole list. The distance between two words is the first level at which they share a group.
    ``len(h)`` is the number of words, N. ``word in h`` ignores letter case and spacing.

    Args:
        tree: Mappings of any depth that end in lists of words, or one flat list of words.
        also_in: For each word that belongs to several categories, the paths of its further categories.

    Attributes:
        words: Every word, in the order of the tree. A word's "position" is its index in this tuple.
        paths: For each word, the names of its groups, coarsest first.
        depth: The number of levels, counting the words: 1 for a flat list, 2 for words in categories.
        also_in: The further categories, as given. They count for heat and for switches, but `paths`, `groups`
            and `distances` describe the tree of first categories. Two hierarchies that differ only in
            further categories are equal.

    Raises:
        InputError: If there are fewer than two words, a word is repeated, a group is empty, or the
            branches differ in depth.

    Examples:
        >>> h = Hierarchy({"animals": {"pets": ["cat", "dog"]}, "food": {"fruit": ["fig"]}})
        >>> h.words, h.depth, h.groups(1)
        (('cat', 'dog', 'fig'), 3, (('animals', 'pets'), ('food', 'fruit')))
        >>> h.distances().tolist()
        [[0, 1, 3], [1, 0, 3], [3, 3, 0]]
    """

    def __init__(
        self, tree: Mapping[str, Any] | Iterable[str], *, also_in: Mapping[str, Iterable[Path]] | None = None
    ) -> None:
        categories = list(_categories(tree, ()))
        self.words = tuple(word for _, words in categories for word in words)
        self.paths = tuple(path for path, words in categories for _ in words)
        if not self.words:
            raise InputError("The hierarchy is empty. It needs at least two words.")
        if len(self.words) == 1:
            raise InputError(
                "The hierarchy has only one word, {word}. It needs two.", word=repr(self.words[0][:60])
            )
        self.depth = len(categories[0][0]) + 1
        for path, _ in categories:
            if len(path) + 1 != self.depth:
                raise InputError(
                    "Branches have unequal depth: {first} has {expected} levels, but {other} has {found}.",
                    first=_quoted_path(categories[0][0]),
                    expected=self.depth,
                    other=_quoted_path(path),
                    found=len(path) + 1,
                )
        self._exact = {word: at for at, word in enumerate(self.words)}
        self._folded: dict[str, int] = {}
        for at, word in enumerate(self.words):
            first = self._folded.setdefault(fold(word), at)
            if first != at:
                raise InputError(
                    "The word {word} is repeated: it is in {first} and again in {second}.",
                    word=repr(word),
                    first=_quoted_path(self.paths[first]),
                    second=_quoted_path(self.paths[at]),
                )
        self._group_ids = [np.arange(len(self))]
        for level in range(1, self.depth + 1):
            seen: dict[Path, int] = {}
            ids = [seen.setdefault(path[: self.depth - level], len(seen)) for path, _ in categories]
            self._group_ids.append(np.repeat(ids, [len(words) for _, words in categories]))
        for array in self._group_ids:
            array.flags.writeable = False
        try:
            self.also_in = {
                self.words[self.index(word)]: tuple(tuple(map(str, path)) for path in paths)
                for word, paths in (also_in or {}).items()
            }
        except (AttributeError, TypeError):
            raise InputError("also_in must give a list of paths for each word.") from None

    def __len__(self) -> int:
        return len(self.words)

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and fold(word) in self._folded

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Hierarchy) and (self.words, self.paths) == (other.words, other.paths)

    def __hash__(self) -> int:
        return hash(self.words)

    def __repr__(self) -> str:
        return f"<Hierarchy of {len(self)} words, {len(self.sizes(1))} categories, {self.depth} levels>"

    def index(self, word: str) -> int:
        """Find a word, whatever its letter case and spacing.

        Args:
            word: The word to find.

        Returns:
            Its position in `words`.

        Raises:
            UnknownWordError: If the word is not in the hierarchy.
        """
        if word not in self:
            raise unknown_word(word, self.words)
        return self._folded[fold(word)]

    def indices(self, words: Iterable[str]) -> Ints:
        """Find several words, as `index` finds one.

        Args:
            words: The words to find.

        Returns:
            An array with the position of each word.
        """
        if isinstance(words, str):
            raise InputError("Give a list of words, such as [{word}], not one string.", word=repr(words))
        exact = self._exact
        return np.array([exact[word] if word in exact else self.index(word) for word in words], dtype=np.intp)

    def group_ids(self, level: int = 1) -> Ints:
        """Tell which group of a level each word is in.

        Args:
            level: From 0 (the words) to ``depth`` (the whole list). Level 1 is the categories.

        Returns:
            A read-only array of N group numbers. Groups are numbered from 0, in the order of the tree.
        """
        if not 0 <= level <= self.depth:
            raise InputError("level must be from 0 to {depth}, not {level}.", depth=self.depth, level=level)
        return self._group_ids[level]

    def sizes(self, level: int = 1) -> Ints:
        """Count the words in each group of a level.

        Args:
            level: As for `group_ids`.

        Returns:
            An array with one count per group.
        """
        return np.bincount(self.group_ids(level))

    def starts(self, level: int = 1) -> Ints:
        """Find where each group of a level begins. The words of a group are next to each other.

        Args:
            level: As for `group_ids`.

        Returns:
            An array with the position of each group's first word.
        """
        sizes = self.sizes(level)
        return np.cumsum(sizes) - sizes

    def groups(self, level: int = 1) -> tuple[Path, ...]:
        """Name the groups of a level.

        Args:
            level: As for `group_ids`.

        Returns:
            The path of each group, coarsest name first. At level 0 a path ends with the word.
        """
        return tuple((*self.paths[at], self.words[at])[: self.depth - level] for at in self.starts(level))

    def distances(self) -> Ints:
        """Measure how far apart all words are.

        Returns:
            The N × N matrix of the levels climbed before two words share a group.
        """
        return np.sum([ids[:, None] != ids for ids in self._group_ids[:-1]], axis=0)

    def shares_category(self, first: Ints, second: Ints) -> NDArray[np.bool_]:
        """Tell whether pairs of words have any category in common, counting those in ``also_in``.

        Args:
            first: An array with the position of the first word of each pair.
            second: An array with the position of the second word of each pair.

        Returns:
            A boolean array with one entry per pair.
        """
        if not self.also_in:
            return self.group_ids(1)[first] == self.group_ids(1)[second]
        # Each distinct pair is looked at once, as the one number first · N + second.
        pairs, which = np.unique(first * len(self) + second, return_inverse=True)

        found = (
            self.categories(pair // len(self)) & self.categories(pair % len(self)) for pair in pairs.tolist()
        )
        return np.fromiter(map(bool, found), bool)[which]

    def categories(self, at: int) -> frozenset[Path]:
        """Name all the categories of a word.

        Args:
            at: The word's position.

        Returns:
            The paths of its first category, and of those in ``also_in``.
        """
        return frozenset([self.paths[at], *self.also_in.get(self.words[at], ())])

    def first_categories(self) -> "Hierarchy":
        """Leave each word in its first category only, so that heat flows on a tree.

        Returns:
            The same words and groups, without ``also_in``.
        """
        return Hierarchy(self.to_tree()) if self.also_in else self

    def to_tree(self) -> dict[str, Any] | list[str]:
        """Turn the hierarchy back into plain data.

        Returns:
            The nested dicts and lists from which an equal hierarchy can be built, without ``also_in``.
        """
        if self.depth == 1:
            return list(self.words)
        tree: dict[str, Any] = {}
        for word, path in zip(self.words, self.paths, strict=True):
            add_word(tree, path, word)
        return tree


def add_word(tree: dict[str, Any], path: Path, word: str) -> None:
    """Append a word to the list at a path in nested dicts, and make any groups that are missing."""
    node = tree
    for name in path[:-1]:
        node = node.setdefault(name, {})
    node.setdefault(path[-1], []).append(word)


def _quoted_path(path: Path) -> str:
    """A group's path, quoted for a message."""
    return repr(" / ".join(path) or "/")


def _categories(node: Any, path: Path) -> Iterator[tuple[Path, list[str]]]:
    """Each lowest group's path and words, in order."""
    if isinstance(node, str | bytes | set | frozenset) or not isinstance(node, Iterable):
        raise InputError(
            "{place} must hold groups or a list of words, not {value}.",
            place=_quoted_path(path),
            value=repr(node)[:60],
        )
    items = list(node)
    if path and not items:
        raise InputError("The group {place} is empty.", place=_quoted_path(path))
    if isinstance(node, Mapping):
        names = [str(name) for name in items]
        if len(set(names)) < len(names):
            raise InputError("Two groups in {place} have the same name.", place=_quoted_path(path))
        for name, child in zip(names, node.values(), strict=True):
            yield from _categories(child, (*path, name))
        return
    for word in items:
        if isinstance(word, Mapping | list | tuple):
            raise InputError(
                "Branches have unequal depth: {place} has a group in its words.", place=_quoted_path(path)
            )
        if not isinstance(word, str) or not word.strip():
            raise InputError(
                "Words must be text, but {place} holds {value}.", place=_quoted_path(path), value=repr(word)
            )
    yield path, [str(word) for word in items]


def hkllt() -> Hierarchy:
    """Build the default hierarchy, that of the Hong Kong List Learning Test.

    Returns:
        Its 16 words, in four categories and two domains.
    """
    return Hierarchy(TREES["hkllt"])


def is_built_in(hierarchy: Hierarchy) -> bool:
    """Whether a list has the words and groups of a built-in one, in any order."""
    return any(
        len(hierarchy) == len(places) and _places(hierarchy) == places for places in _built_in_places()
    )


def _places(hierarchy: Hierarchy) -> set[tuple[str, Path]]:
    return set(zip(hierarchy.words, hierarchy.paths, strict=True))


@cache
def _built_in_places() -> list[set[tuple[str, Path]]]:
    return [_places(Hierarchy(tree)) for tree in TREES.values()]
