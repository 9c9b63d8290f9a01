"""Sequences of words to learn from."""

import math
from array import array
from collections.abc import Iterable, Iterator
from copy import copy
from itertools import islice
from typing import Any, Self

import numpy as np

from ..common.arrays import Ints
from ..common.checks import number, whole
from ..common.messages import InputError, Message
from ..common.words import fold
from ..hierarchy import Hierarchy
from ._limits import CORPUS_TOKENS, VOCABULARY, generator, word_list

_WALK_LENGTH = 12


class Corpus:
    """Sequences of words to learn vectors from. No context window reaches from one sequence into the next.

    Words that differ only in case or spacing are one word. Beyond 20,000 distinct words the rarest are left
    out. ``len`` counts the sequences, and iterating gives each as a list of words.

    Args:
        sequences: Lists of words, or `Recalls`, with at most a million words in all.
        hierarchy: Its words keep its spelling, and are never left out. Others are spelled as first seen.

    Attributes:
        words: The distinct words.
        notes: Cautions about words that were left out or never occur.

    Examples:
        >>> corpus = Corpus([["cat", "dog", "Cat"], ["fig"]])
        >>> corpus.size, corpus.counts, list(corpus)
        (4, {'cat': 2, 'dog': 1, 'fig': 1}, [['cat', 'dog', 'cat'], ['fig']])
    """

    def __init__(self, sequences: Iterable[Any], hierarchy: Hierarchy | None = None) -> None:
        words = list(hierarchy.words) if hierarchy else []
        listed = len(words)  # the hierarchy's words come first
        # The number of each word, by its folded spelling and, as a cache, by its exact spelling.
        folded = {fold(word): at for at, word in enumerate(words)}
        exact = {}
        tokens, lengths = array("q"), array("q")
        for sequence in word_list(sequences) if isinstance(sequences, str) else sequences:
            given = getattr(sequence, "words", sequence)
            spoken = word_list(given if isinstance(given, str) else islice(given, CORPUS_TOKENS + 1))
            if len(tokens) + len(spoken) > CORPUS_TOKENS:
                raise InputError("The corpus is over the limit of {most:,} words.", most=CORPUS_TOKENS)
            for word in spoken:
                if word not in exact:
                    exact[word] = folded.setdefault(fold(word), len(words))
                    if exact[word] == len(words):
                        words.append(word)
                tokens.append(exact[word])
            if spoken:
                lengths.append(len(spoken))
        if not tokens:
            raise InputError("The corpus has no words.")
        ids = np.array(tokens, dtype=np.intp)
        sequence_of_token = np.repeat(np.arange(len(lengths)), lengths)
        self.notes: tuple[Message, ...] = ()
        distinct, counts = np.unique(ids, return_counts=True)
        if len(distinct) > VOCABULARY:
            rare = distinct[np.lexsort((-counts, distinct >= listed))[VOCABULARY:]]
            kept = ~np.isin(ids, rare)
            ids, sequence_of_token = ids[kept], sequence_of_token[kept]
            self.notes = (
                Message(
                    "The {count:,} rarest words were left out, to keep {most:,} distinct words.",
                    count=len(rare),
                    most=VOCABULARY,
                ),
            )
        if absent := listed - int((distinct < listed).sum()):
            self.notes += (
                Message(
                    "The corpus lacks {count} of the hierarchy's {total} words.", count=absent, total=listed
                ),
            )
        self._set_tokens(tuple(words), ids, sequence_of_token)

    @property
    def size(self) -> int:
        """The number of words, counting repeats."""
        return len(self._tokens)

    @property
    def counts(self) -> dict[str, int]:
        """How often each word occurs."""
        return dict(zip(self.words, np.bincount(self._tokens).tolist(), strict=True))

    def __len__(self) -> int:
        return int(self._sequence_of_token[-1]) + 1

    def __iter__(self) -> Iterator[list[str]]:
        for ids in np.split(self._tokens, 1 + np.flatnonzero(np.diff(self._sequence_of_token))):
            yield [self.words[at] for at in ids]

    def __repr__(self) -> str:
        return f"<Corpus of {self.size} words, {len(self.words)} distinct, in {len(self)} sequences>"

    def sample(self, size: int, *, seed: int = 0) -> Self:
        """Draw whole sequences at random, and cut the last one short to get an exact number of words.

        Args:
            size: The number of words wanted, up to the corpus's own ``size``.
            seed: The seed of the random numbers. With one seed, a larger sample contains a smaller one.

        Returns:
            A new `Corpus`.
        """
        place = generator(seed, "sample").permutation(len(self))[self._sequence_of_token]
        chosen = np.argsort(place, kind="stable")[: whole("size", size, 1, self.size)]
        part = copy(self)
        part.notes = ()
        part._set_tokens(self.words, self._tokens[chosen], place[chosen])
        return part

    def _set_tokens(self, words: tuple[str, ...], tokens: Ints, sequence_of_token: Ints) -> None:
        """Keep each token's word and sequence, both numbered from 0 without gaps."""
        used, self._tokens = np.unique(tokens, return_inverse=True)
        self._sequence_of_token = np.unique(sequence_of_token, return_inverse=True)[1]
        self.words = tuple(words[at] for at in used)


def invented_corpus(
    hierarchy: Hierarchy, size: int | None = None, *, stay: float = 0.25, seed: int = 0
) -> Corpus:
    """Invent a corpus of random walks on a hierarchy, each 12 words long.

    Args:
        hierarchy: The words to walk on.
        size: The number of words. By default 250 for each word of the hierarchy, up to 50,000.
        stay: The probability that a step draws from the same category, perhaps the same word. If it does
            not, it tries the next level up with the same probability, and so on to the whole list. So
            ``stay=0`` is pure noise.
        seed: The seed of the random numbers.

    Returns:
        The `Corpus`.

    Examples:
        >>> from trajlift_core import hkllt
        >>> invented_corpus(hkllt(), 1200)
        <Corpus of 1200 words, 16 distinct, in 100 sequences>
    """
    size = min(250 * len(hierarchy), 50_000) if size is None else size
    size = whole("size", size, 1, CORPUS_TOKENS)
    stay = share_of("stay", stay)
    rng = generator(seed, "invent")
    levels = range(1, hierarchy.depth + 1)
    # For each level and word, the position of the first word of its group, and the size of that group.
    first = np.array([hierarchy.starts(level)[hierarchy.group_ids(level)] for level in levels])
    sizes = np.array([hierarchy.sizes(level)[hierarchy.group_ids(level)] for level in levels])
    steps = [rng.integers(len(hierarchy), size=math.ceil(size / _WALK_LENGTH))]
    while len(steps) < _WALK_LENGTH:
        now = steps[-1]
        stays = rng.random((hierarchy.depth, len(now))) < stay
        stays[-1] = True
        level = stays.argmax(axis=0)
        steps.append(first[level, now] + rng.integers(sizes[level, now]))
    words = [hierarchy.words[at] for at in np.transpose(steps).ravel()[:size]]
    return Corpus((words[at : at + _WALK_LENGTH] for at in range(0, size, _WALK_LENGTH)), hierarchy)


def share_of(name: str, value: float) -> float:
    """A number from 0 to 1."""
    share = number(name, value, least=0)
    if share > 1:
        raise InputError("{name} is a share, from 0 to 1, not {value}.", name=name, value=share)
    return share
