"""Text in which pauses are written between the words, as in "cat, 1.5 s, dog" or "cat (1.5) dog"."""

import csv
import itertools
import re
from collections.abc import Iterator, Sequence
from functools import cache

from ...recalls.matching import Matcher
from .times import UNITS

_NUMBER = r"[-+]?(?:\d+(?:[.,]\d+)?|\.\d+)"
_PAUSE = re.compile(rf"{_NUMBER}(?:{UNITS}\.?)?|\?", re.IGNORECASE)
_SPACED_UNIT = re.compile(rf"(?<=\d)\s+(?!S\b)((?i:{UNITS}))(?![\w'])")  # a lone "S" may be an answer
_DECIMAL_COMMA = re.compile(r"(?<![\w.])(\d+),(\d+)(?![\d.])")
_BRACKETS = "()[]（）"
_IN_BRACKETS = re.compile(rf"([(\[（]{_NUMBER}(?:{UNITS}\.?)?[)\]）])", re.IGNORECASE)
# A number that is surely a pause: it has brackets, decimals or a unit.
_SURE_PAUSE = re.compile(rf"[(\[（]\s*{_NUMBER}\s*[)\]）]|(?<![\w.])\d*(\.\d+|\d\s*(?i:{UNITS}))(?!\w)")
_NUMBER_BETWEEN_WORDS = re.compile(r"[^\W\d][\s,;]+\d+[\s,;]+[^\W\d]")


def comma_separated(text: str) -> list[str]:
    """The items between the commas of a line. An item in quotes may hold commas."""
    return [item.strip() for item in next(csv.reader([text.strip()], skipinitialspace=True)) if item.strip()]


def have_pauses(texts: Sequence[str], known: Matcher) -> bool:
    """Whether some lists of words have pauses written in them.

    A bare whole number could be an answer, or could count the answers. Such numbers are taken for pauses
    only if most of the lists have them, no list starts with 1, and the hierarchy has no numbers.
    """
    if not any(map(str.isdecimal, set().union(*texts))):  # far quicker than searching each text
        return False
    with_digits = [text for text in texts if re.search(r"\d", text)]
    if any(found[0] not in known for text in with_digits for found in _SURE_PAUSE.finditer(text)):
        return True
    between_words = sum(_NUMBER_BETWEEN_WORDS.search(text) is not None for text in with_digits)
    return (
        2 * between_words > len(texts)
        and not any(re.match(r"1\b", text) for text in with_digits)
        and not any(map(str.isdecimal, known.hierarchy.words))
    )


def without_bracketed_pauses(text: str) -> str:
    return _IN_BRACKETS.sub(" ", text)


def count_numbers(text: str) -> int:
    return len(re.findall(_NUMBER, text))


class Tokenizer:
    """Splits lines into words and pauses. The same texts come again and again, so it caches its work."""

    def __init__(self, known: Matcher) -> None:
        self._known = known
        self._is_listed = cache(known.hierarchy.__contains__)
        self._is_pause = cache(self._looks_like_pause)
        self._words = cache(self._find_words)

    def tokens(self, line: str) -> Iterator[tuple[str, bool]]:
        """Each word or pause of a line, and whether it is a pause. Commas or spaces separate them."""
        line = _DECIMAL_COMMA.sub(self._with_decimal_point, line)
        line = _SPACED_UNIT.sub(self._with_unit_attached, line)
        items = comma_separated(line)
        for item in items:
            if self._is_listed(item):
                yield item, False
                continue
            pieces = " ".join(_IN_BRACKETS.split(item)).split()
            runs = [(pause, tuple(parts)) for pause, parts in itertools.groupby(pieces, self._is_pause)]
            for pause, parts in runs:
                texts = parts if pause else self._words(parts, len(items) > 1 or len(runs) > 1)
                for text in texts:
                    yield (text.strip(_BRACKETS) if pause else text), pause

    def _with_decimal_point(self, match: re.Match[str]) -> str:
        """Make one pause of "1,5", unless a side of it is a word."""
        return match[0] if any(map(self._is_listed, match.groups())) else f"{match[1]}.{match[2]}"

    def _with_unit_attached(self, match: re.Match[str]) -> str:
        """Make "800ms" of "800 ms". A long unit, such as "second", may be a word of the list instead."""
        return match[0] if len(match[1]) > 2 and self._is_listed(match[1]) else match[1]

    def _looks_like_pause(self, part: str) -> bool:
        return _PAUSE.fullmatch(part.strip(_BRACKETS)) is not None and not self._is_listed(part)

    def _find_words(self, parts: tuple[str, ...], is_set_apart: bool) -> list[str]:
        """Between commas or pauses, "table lamp" is one off-list answer, not "table" and then "lamp"."""
        words = self._known.join_parts(list(parts))
        return [" ".join(parts)] if is_set_apart and not all(word in self._known for word in words) else words
