"""The sizes past which memory would run out, and the checks that hold input to them."""

from collections.abc import Iterable

import numpy as np

from ..common.checks import whole
from ..common.messages import InputError

TABLE_NUMBERS = 25_000_000
TEXT_CHARACTERS = 2_000_000
CORPUS_TOKENS = 1_000_000
VOCABULARY = 20_000
COOCCURRENCES = 5_000_000
MATRIX_WORDS = 5_000
MAP_WORDS = 1_000
LINE_CHARACTERS = 1_000_000
DIMENSIONS = 512
WINDOW = 20
NEGATIVES = 50
EPOCHS = 10_000


def generator(seed: int, purpose: str) -> np.random.Generator:
    """Random numbers that are independent of those drawn from the same seed for any other purpose."""
    return np.random.default_rng([whole("seed", seed, 0, 2**63 - 1), *purpose.encode()])


def table_fits(words: int, dimensions: int) -> None:
    """Refuse a table before it is allocated."""
    if words * dimensions > TABLE_NUMBERS:
        raise InputError(
            "A table of {words} words by {dimensions} dimensions is over the limit of {most:,} numbers.",
            words=words,
            dimensions=dimensions,
            most=TABLE_NUMBERS,
        )


def word_list(words: Iterable[str]) -> list[str]:
    """A list of non-empty strings. One string is refused, as it would be read letter by letter."""
    if isinstance(words, str):
        raise InputError("Give a list of words, such as [{word}], not one string.", word=repr(words[:60]))
    listed = list(words)
    for word in listed:
        if not isinstance(word, str) or not word:
            raise InputError("A word must be text that is not empty, not {value}.", value=repr(word)[:60])
    return listed
