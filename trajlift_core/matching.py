"""Matching what a transcript says to the words of a list, despite punctuation, accents and misspellings."""

import bisect
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

from .hierarchy import Hierarchy
from .words import fold

# A word of the list, such as "great white shark", may be written in at most this many separate parts.
MOST_PARTS = 8
# Punctuation at the start, at the end, or inside a word. The range keeps a final combining vowel sign.
_PUNCTUATION = re.compile(r"^[\W_]+|[^\w\u0300-\u1cff]+$|[-‐–'’_.]")
_ACCENTS = re.compile("[\u0300-\u036f]")
_ANSWER_SEPARATOR = re.compile(r"[,;|/\n\t，、；。]|\.\s")


def _unpunctuated(text: str) -> str:
    """The folded text without its punctuation. A number keeps its sign and its decimal point."""
    if any(map(str.isalpha, text)):
        return _PUNCTUATION.sub("", fold(text))
    return fold(text).rstrip(".,!?")


def _unaccented(text: str) -> str:
    """The folded text without its punctuation or its accents."""
    return _ACCENTS.sub("", unicodedata.normalize("NFD", _unpunctuated(text)))


def _positions_by_spelling(spellings: Iterable[str]) -> dict[str, int]:
    """The position of each spelling, or -1 for a spelling that is empty or that two words share."""
    positions: dict[str, int] = {}
    for position, spelling in enumerate(spellings):
        positions[spelling] = -1 if spelling in positions or not spelling else position
    return positions


class Matcher:
    """Finds the word of a hierarchy that a text stands for.

    It tries the text as it is (apart from case and spacing), then without punctuation, and then without
    accents too. The first match wins, so words that differ only by an accent stay apart.

    Args:
        hierarchy: The words to match.
        aliases: For each folded misspelling, the positions of the words that it stands for.

    Examples:
        >>> matcher = Matcher(Hierarchy(["côte", "côté", "Käse", "sea lion"]))
        >>> [matcher.find(text) for text in ("Côté,", "kase", "cote", "Sea-lion.")]
        [1, 2, -1, 3]
        >>> matcher.split("käse sea lion; table lamp")
        ['käse', 'sea lion', 'table lamp']
    """

    def __init__(self, hierarchy: Hierarchy, aliases: Mapping[str, tuple[int, ...]] | None = None) -> None:
        self.hierarchy = hierarchy
        self.aliases = aliases or {}
        self._cache: dict[str, int] = {}

    def __contains__(self, text: object) -> bool:
        return isinstance(text, str) and bool(self.positions(text))

    def positions(self, text: str) -> tuple[int, ...]:
        """The positions of the words that a text stands for: none, one or, for an alias, perhaps several."""
        if aliased := self.alias_positions(text):
            return aliased
        position = self.find(text)
        return (position,) if position >= 0 else ()

    def alias_positions(self, text: str) -> tuple[int, ...]:
        """The positions of the words that an alias stands for. There are none if the text is no alias."""
        if not self.aliases:
            return ()
        return self.aliases.get(fold(text)) or self.aliases.get(_unpunctuated(text), ())

    def find(self, text: str) -> int:
        """The position of the word that a text spells, or -1. Aliases are not used."""
        if text not in self._cache:
            self._cache[text] = self._look_up(text)
        return self._cache[text]

    def find_joined(self, parts: list[str]) -> int:
        """The position of the word that the parts spell together, or -1."""
        return self.find(" ".join(map(_unpunctuated, parts)))

    def is_prefix(self, text: str) -> bool:
        """Whether some longer word of the list starts with this text, as "sea lion" starts with "sea"."""
        prefix = _unaccented(text)
        spellings = self._sorted_spellings
        following = bisect.bisect_right(spellings, prefix)
        return bool(prefix) and following < len(spellings) and spellings[following].startswith(prefix)

    def split(self, text: str) -> list[str]:
        """Split a text into its answers.

        A text with no separators, such as commas, is split at its spaces. Between separators, "table lamp"
        stays one answer, unless "table" and "lamp" are both on the list.
        """
        items = [item.strip() for item in _ANSWER_SEPARATOR.split(text) if item.strip()]
        has_separators = len(items) != 1
        if text in self:
            items = [text]
        answers: list[str] = []
        for item in items:
            words = list(self.join_parts(item.split()))
            if has_separators and not all(word in self for word in words):
                answers.append(item)
            else:
                answers += words
        return answers

    def join_parts(self, parts: list[str]) -> Iterator[str]:
        """The parts one by one, but joined where several spell one word of the list. The longest wins."""
        start = 0
        while start < len(parts):
            longest_first = range(min(len(parts), start + MOST_PARTS), start + 1, -1)
            end = next((end for end in longest_first if " ".join(parts[start:end]) in self), start + 1)
            yield " ".join(parts[start:end])
            start = end

    def _look_up(self, text: str) -> int:
        if text in self.hierarchy:
            return self.hierarchy.index(text)
        unpunctuated = _unpunctuated(text)
        if unpunctuated in self._without_punctuation:
            return self._without_punctuation[unpunctuated]
        return self._without_accents.get(_unaccented(unpunctuated), -1)

    @cached_property
    def _without_punctuation(self) -> dict[str, int]:
        return _positions_by_spelling(map(_unpunctuated, self.hierarchy.words))

    @cached_property
    def _without_accents(self) -> dict[str, int]:
        return _positions_by_spelling(map(_unaccented, self.hierarchy.words))

    @cached_property
    def _sorted_spellings(self) -> list[str]:
        return sorted(self._without_accents)
