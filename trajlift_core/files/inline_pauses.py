"""Text in which pauses are written between the words, as in "cat, 1.5 s, dog" or "cat (1.5) dog"."""

import csv
import itertools
import re
from collections.abc import Iterator, Sequence

from ..matching import Matcher
from .times import UNITS

_NUMBER = r"[-+]?(?:\d+(?:[.,]\d+)?|\.\d+)"
_PAUSE = re.compile(rf"{_NUMBER}(?:{UNITS}\.?)?|\?", re.IGNORECASE)
_SPACED_UNIT = re.compile(rf"(?<=\d)\s+(?!S\b)((?i:{UNITS}))(?![\w'])")  # a lone "S" may be an answer
_IN_BRACKETS = re.compile(rf"[(\[（]\s*({_NUMBER}(?:{UNITS}\.?)?)\s*[)\]）]", re.IGNORECASE)
# A number that is surely a pause: it has brackets, decimals or a unit.
_SURE_PAUSE = re.compile(rf"[(\[（]\s*{_NUMBER}\s*[)\]）]|(?<![\w.])\d*(\.\d+|\d\s*{UNITS})(?!\w)")
_NUMBER_BETWEEN_WORDS = re.compile(r"[^\W\d][\s,;]+\d+[\s,;]+[^\W\d]")


def comma_separated(text: str) -> list[str]:
    """The items between the commas of a line. An item in quotes may hold commas."""
    return [item.strip() for item in next(csv.reader([text.strip()], skipinitialspace=True)) if item.strip()]


def have_pauses(texts: Sequence[str], known: Matcher) -> bool:
    """Whether some lists of words have pauses written in them.

    A bare whole number could be an answer, or could count the answers. Such numbers are taken for pauses
    only if most of the lists have them, no list starts with 1, and the hierarchy has no numbers.
    """
    with_digits = [text for text in texts if re.search(r"\d", text)]
    if any(found[0] not in known for text in with_digits for found in _SURE_PAUSE.finditer(text)):
        return True
    between_words = sum(_NUMBER_BETWEEN_WORDS.search(text) is not None for text in with_digits)
    return (
        2 * between_words > len(texts)
        and not any(re.match(r"1\b", text) for text in with_digits)
        and not any(map(str.isdecimal, known.hierarchy.words))
    )


def tokens(line: str, known: Matcher) -> Iterator[tuple[str, bool]]:
    """Each word or pause of a line, and whether it is a pause. Commas or spaces separate them."""
    hierarchy = known.hierarchy

    def with_decimal_point(match: re.Match[str]) -> str:  # "1,5" is one pause, unless a side of it is a word
        return match[0] if match[1] in hierarchy or match[2] in hierarchy else f"{match[1]}.{match[2]}"

    def with_unit_attached(match: re.Match[str]) -> str:  # "second" may be a word of the list
        return match[0] if len(match[1]) > 2 and match[1] in hierarchy else match[1]

    def is_pause(part: str) -> bool:
        return _PAUSE.fullmatch(part.strip("()[]（）")) is not None and part not in hierarchy

    line = re.sub(r"(?<![\w.])(\d+),(\d+)(?![\d.])", with_decimal_point, line)
    line = _SPACED_UNIT.sub(with_unit_attached, line)  # "800 ms" becomes "800ms"
    items = comma_separated(line)
    for item in items:
        if item in hierarchy:
            yield item, False
            continue
        pieces = _IN_BRACKETS.sub(r" (\1) ", item).split()
        runs = [(pause, list(parts)) for pause, parts in itertools.groupby(pieces, is_pause)]
        for pause, parts in runs:
            if pause:
                yield from ((part.strip("()[]（）"), True) for part in parts)
                continue
            words = known.join_parts(parts)
            # Between commas or pauses, "table lamp" is one off-list answer, not "table" and then "lamp".
            if (len(items) > 1 or len(runs) > 1) and not all(word in known for word in words):
                words = [" ".join(parts)]
            yield from ((word, False) for word in words)
