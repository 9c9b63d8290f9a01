"""Matching what a transcript says to the words of a list, despite punctuation, accents and misspellings."""

import bisect
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from functools import cache

from ..common.caching import cached_property
from ..common.words import fold
from ..hierarchy import Hierarchy

# A word of the list, such as "great white shark", may be written in at most this many separate parts.
MOST_PARTS = 8
# Punctuation at the start, at the end, or inside a word. The range keeps a final combining vowel sign.
_PUNCTUATION = re.compile(r"^[\W_]+|[^\w\u0300-\u1cff]+$|[-‐–'’_.]")
_ACCENTS = re.compile("[\u0300-\u036f]")
_CHINESE = re.compile("[\u3400-\u9fff]")
# A filler, a noise in brackets, or punctuation. TotalRecall writes "<>" or "vv" for a vocalisation.
_FILLER = re.compile(
    r"[<\[({].*[>\])}]|[\W_]+|\W*(vv|u+[hm]+|uhm+|e+[hr]+m*|a+h+|h*m{2,}|h+m|ä+h+m*|euh|嗯+|呃+|啊+|唔)\W*"
)
# These marks look like noises, but stand for a word that the transcriber could not make out.
_UNKNOWN_WORD = re.compile(r"[<\[({]+(unk(nown)?|oov|inaudible|unintelligible|unclear|x+|\?+)[>\])}]+|\?{2,}")
# The endings of plain English plurals, each with what the singular has in its place.
_PLURALS = (
    (re.compile(r"(?<=[a-z])(?<!s)s$"), ""),
    (re.compile(r"(?:(?<=[sxzo])|(?<=[cs]h))es$"), ""),
    (re.compile(r"(?<=[a-z])ies$"), "y"),
)
_ANSWER_SEPARATOR = re.compile(r"[,;|/\n\t，、；。]|\.\s")


def is_filler(text: str) -> bool:
    """Whether a text is no word: a filler, a noise or punctuation. A pause runs across it.

    >>> [is_filler(text) for text in ("Um,", "<cough>", "，", "<unk>", "zebra")]
    [True, True, True, False, False]
    """
    folded = fold(text)
    return _FILLER.fullmatch(folded) is not None and _UNKNOWN_WORD.fullmatch(folded) is None


def _unpunctuated(text: str) -> str:
    """The folded text without its punctuation. A number keeps its sign and its decimal point."""
    if any(map(str.isalpha, text)):
        return _PUNCTUATION.sub("", fold(text))
    return fold(text).rstrip(".,!?")


def _unaccented(text: str) -> str:
    """The folded text without its punctuation or its accents. The Turkish ı counts as i: both may be "I"."""
    return _ACCENTS.sub("", unicodedata.normalize("NFD", _unpunctuated(text))).replace("ı", "i")


@cache
def _simplifier() -> Callable[[str], str]:
    from opencc import OpenCC

    return OpenCC("hk2s").convert  # from Traditional characters, with those that Hong Kong prefers


def simplified(text: str) -> str:
    """The text with any Traditional Chinese characters written as Simplified ones.

    >>> simplified("長頸鹿 and 熊猫")
    '长颈鹿 and 熊猫'
    """
    return _simplifier()(text) if _CHINESE.search(text) and text.isprintable() else text


def _loosest(text: str) -> str:
    """The folded text without its punctuation or its accents, and in Simplified Chinese."""
    return simplified(_unaccented(text))


def _positions_by_spelling(spellings: Iterable[str]) -> dict[str, int]:
    """The position of each spelling, or -1 for a spelling that is empty or that two words share."""
    positions: dict[str, int] = {}
    for position, spelling in enumerate(spellings):
        positions[spelling] = -1 if spelling in positions or not spelling else position
    return positions


class Matcher:
    """Finds the word of a hierarchy that a text stands for.

    It tries the text as it is (apart from case and spacing), then without punctuation, then without
    accents too, then as a plain English plural, and last in the other Chinese script, Traditional or
    Simplified. The first match wins, so words that differ only by an accent stay apart.

    Args:
        hierarchy: The words to match.
        aliases: For each folded misspelling, the positions of the words that it stands for.

    Examples:
        >>> matcher = Matcher(Hierarchy(["côte", "côté", "Käse", "sea lion"]))
        >>> [matcher.find(text) for text in ("Côté,", "kase", "cote", "Sea-lions.")]
        [1, 2, -1, 3]
        >>> matcher.split("käse sea lion; table lamp")
        ['käse', 'sea lion', 'table lamp']
    """

    def __init__(self, hierarchy: Hierarchy, aliases: Mapping[str, tuple[int, ...]] | None = None) -> None:
        self.hierarchy = hierarchy
        self.aliases = aliases or {}
        # A file has the same texts again and again, so each is looked at once.
        self._cache: dict[str, int] = {}
        self._continues: dict[str, bool] = {}
        self._answers_of_item: dict[str, list[str]] = {}

    def __contains__(self, text: object) -> bool:
        return isinstance(text, str) and len(text) <= self._longest_spelling and bool(self.positions(text))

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

    def is_in_other_script(self, text: str) -> bool:
        """Whether a text matches a word only when Traditional and Simplified Chinese count as the same."""
        return self._needs_loose_match(text) and not self.is_plural(text)

    def is_plural(self, text: str) -> bool:
        """Whether a text matches a word only as its plural."""
        return self._needs_loose_match(text) and self._look_up_singular(text) is not None

    def is_prefix(self, text: str) -> bool:
        """Whether some longer word or alias starts with this text, as "sea lion" starts with "sea"."""
        prefix = _loosest(text)
        spellings = self._sorted_spellings
        following = bisect.bisect_right(spellings, prefix)
        return bool(prefix) and following < len(spellings) and spellings[following].startswith(prefix)

    def split(self, text: str) -> list[str]:
        """Split a text into its answers.

        A text with no separators, such as commas, is split at its spaces. Between separators, "table lamp"
        stays one answer, unless "table" and "lamp" are both on the list.
        """
        items = [item for item in map(str.strip, _ANSWER_SEPARATOR.split(text)) if item]
        has_separators = len(items) != 1
        if text in self:
            items = [text]
        if not has_separators:
            return self.join_parts(items[0].split())
        return [answer for item in items for answer in self._split_item(item)]

    def join_parts(self, parts: list[str]) -> list[str]:
        """The parts, but joined where several spell one word of the list. The longest wins."""
        openers = {part for part in set(parts) if self._may_continue(part)}
        # A part that is only punctuation, such as a dash, may also follow a whole word.
        marks = {part for part in openers if not any(map(str.isalnum, part))}
        if not openers:
            return parts
        words = []
        start = 0
        while start < len(parts):
            word = joined = parts[start]
            end = start + 1
            if word in openers or marks:
                # Take in further parts for as long as they may yet spell a word.
                for last in range(end, min(len(parts), start + MOST_PARTS)):
                    if not (self._may_continue(joined) or parts[last] in marks):
                        break
                    joined += " " + parts[last]
                    if joined in self:
                        word, end = joined, last + 1
            words.append(word)
            start = end
        return words

    def _split_item(self, item: str) -> list[str]:
        """The answers in the text between two separators."""
        if item not in self._answers_of_item:
            words = self.join_parts(item.split())
            self._answers_of_item[item] = words if all(word in self for word in words) else [item]
        return self._answers_of_item[item]

    def _may_continue(self, text: str) -> bool:
        """Whether a word may begin with this text: it is the start of one, or is only punctuation."""
        if text not in self._continues:
            self._continues[text] = self.is_prefix(text) or not any(map(str.isalnum, text))
        return self._continues[text]

    def _look_up(self, text: str) -> int:
        position = self._look_up_in_own_script(text)
        if position is None:
            position = self._look_up_singular(text)
        if position is not None:
            return position
        return self._in_one_script.get(_loosest(text), -1) if _CHINESE.search(text) else -1

    def _needs_loose_match(self, text: str) -> bool:
        return self.find(text) >= 0 and self._look_up_in_own_script(text) is None

    def _look_up_singular(self, text: str) -> int | None:
        """As `_look_up_in_own_script`, for the word of which a text is the plural."""
        plural = _unpunctuated(text)
        singulars = (ending.sub(singular, plural) for ending, singular in _PLURALS if ending.search(plural))
        positions = map(self._look_up_in_own_script, singulars)
        return next((position for position in positions if position is not None), None)

    def _look_up_in_own_script(self, text: str) -> int | None:
        """The position of the word, -1 if the text could be either of two words, or None if it is none."""
        if text in self.hierarchy:
            return self.hierarchy.index(text)
        unpunctuated = _unpunctuated(text)
        if unpunctuated in self._without_punctuation:
            return self._without_punctuation[unpunctuated]
        return self._without_accents.get(_unaccented(unpunctuated))

    @cached_property
    def _without_punctuation(self) -> dict[str, int]:
        return _positions_by_spelling(map(_unpunctuated, self.hierarchy.words))

    @cached_property
    def _without_accents(self) -> dict[str, int]:
        return _positions_by_spelling(map(_unaccented, self.hierarchy.words))

    @cached_property
    def _in_one_script(self) -> dict[str, int]:
        return _positions_by_spelling(map(_loosest, self.hierarchy.words))

    @cached_property
    def _sorted_spellings(self) -> list[str]:
        return sorted({*self._in_one_script, *map(_loosest, self.aliases)})

    @cached_property
    def _longest_spelling(self) -> int:
        """The most characters that one word may take, with room for extra spaces and punctuation."""
        return 2 * max(map(len, (*self.hierarchy.words, *self.aliases))) + 30
