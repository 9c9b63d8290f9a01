"""Which word of a list a transcript means, through its punctuation, accents and known misspellings."""

import bisect
import re
import unicodedata
from collections.abc import Iterator, Mapping
from functools import cached_property

from .hierarchy import Hierarchy
from .words import fold

LONGEST_NAME = 8  # parts of one name
_AROUND = re.compile(r"^[\W_]+|[^\w\u0300-\u1cff]+$|[-‐–'’_.]")  # combining vowel signs are not punctuation
_ACCENTS = re.compile("[\u0300-\u036f]")
_BETWEEN = re.compile(r"[,;|/\n\t，、；。]|\.\s")


def _unpunctuated(text: str) -> str:
    """A number keeps its sign and its point."""
    return _AROUND.sub("", fold(text)) if any(map(str.isalpha, text)) else fold(text).rstrip(".,!?")


def _unaccented(text: str) -> str:
    return _ACCENTS.sub("", unicodedata.normalize("NFD", _unpunctuated(text)))


class Matcher:
    """The closest spelling wins, so words that differ only by an accent stay apart.

    ``aliases`` gives the positions of the words that each folded misspelling stands for.

    >>> matcher = Matcher(Hierarchy(["côte", "côté", "Käse", "sea lion"]))
    >>> [matcher.find(text) for text in ("Côté,", "kase", "cote", "Sea-lion.")]
    [1, 2, -1, 3]
    >>> matcher.split("käse sea lion; table lamp")
    ['käse', 'sea lion', 'table lamp']
    """

    def __init__(self, hierarchy: Hierarchy, aliases: Mapping[str, tuple[int, ...]] | None = None) -> None:
        self.hierarchy, self.aliases = hierarchy, aliases or {}
        self._found: dict[str, int] = {}

    def __contains__(self, text: object) -> bool:
        return isinstance(text, str) and bool(self.words(text))

    def words(self, text: str) -> tuple[int, ...]:
        """The positions of the words that a text stands for. An alias may stand for several."""
        return self.alias(text) or ((at,) if (at := self.find(text)) >= 0 else ())

    def alias(self, text: str) -> tuple[int, ...]:
        if not self.aliases:
            return ()
        return self.aliases.get(fold(text)) or self.aliases.get(_unpunctuated(text), ())

    def find(self, text: str) -> int:
        """A word's position, or -1. Aliases play no part."""
        if text not in self._found:
            if text in self.hierarchy:
                self._found[text] = self.hierarchy.index(text)
            else:
                bare, plain = self._loose
                self._found[text] = bare.get(key := _unpunctuated(text), plain.get(_unaccented(key), -1))
        return self._found[text]

    def begins_name(self, text: str) -> bool:
        """Whether some longer word of the list starts with this text."""
        key, names = _unaccented(text), self._sorted
        at = bisect.bisect_right(names, key)
        return bool(key) and at < len(names) and names[at].startswith(key)

    def join(self, parts: list[str]) -> int:
        """The position of the word that the parts spell together, or -1."""
        return self.find(" ".join(map(_unpunctuated, parts)))

    def split(self, text: str) -> list[str]:
        """The answers in a text. Between commas, "table lamp" is one answer, unless both are on the list."""
        items, answers = [item.strip() for item in _BETWEEN.split(text) if item.strip()], list[str]()
        for item in [text] if text in self else items:
            words = list(self.names(item.split()))
            answers += words if len(items) == 1 or all(word in self for word in words) else [item]
        return answers

    def names(self, parts: list[str]) -> Iterator[str]:
        """The parts one by one, but joined where they spell a word of the list."""
        at = 0
        while at < len(parts):
            ends = range(min(len(parts), at + LONGEST_NAME), at + 1, -1)
            end = next((end for end in ends if " ".join(parts[at:end]) in self), at + 1)
            yield " ".join(parts[at:end])
            at = end

    @cached_property
    def _loose(self) -> tuple[dict[str, int], ...]:
        """Without punctuation, and without accents too. A spelling that two words share names neither."""
        tables: tuple[dict[str, int], ...] = ({}, {})
        for at, word in enumerate(self.hierarchy.words):
            for table, key in zip(tables, (_unpunctuated(word), _unaccented(word)), strict=True):
                table[key] = -1 if key in table or not key else at
        return tables

    @cached_property
    def _sorted(self) -> list[str]:
        return sorted(self._loose[1])
