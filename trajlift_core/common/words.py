"""How words are matched: without regard to letter case or white space."""

import difflib
import unicodedata
from collections.abc import Iterable

from .messages import UnknownWordError


def fold(word: str) -> str:
    """The key under which a word is matched.

    >>> fold(" Mustard  Greens")
    'mustardgreens'
    """
    return "".join(unicodedata.normalize("NFKC", word).casefold().split())


def close_matches(word: str, vocabulary: Iterable[str], *, count: int = 3, cutoff: float = 0.6) -> list[str]:
    """The most similarly spelled words, best first. This compares every word, so call it on demand."""
    spelled = {fold(known): known for known in vocabulary}
    return [spelled[key] for key in difflib.get_close_matches(fold(word), spelled, count, cutoff)]


def unknown_word(word: object, vocabulary: Iterable[str]) -> UnknownWordError:
    """The error to raise for a word outside the vocabulary."""
    closest = close_matches(str(word), vocabulary, cutoff=0.0)
    return UnknownWordError(
        "Unknown word {word}. The closest are {closest}.",
        word=repr(word),
        closest=", ".join(map(repr, closest)),
    )
