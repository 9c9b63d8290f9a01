"""One table of word vectors for every method, with the names that gensim uses."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from ..common.arrays import Floats
from ..common.caching import cached_property
from ..common.checks import floats, whole
from ..common.messages import InputError
from ..common.words import fold, unknown_word
from ._limits import MATRIX_WORDS, word_list

Metric = Literal["cosine", "dot", "euclidean"]
LARGEST = 1e38  # about the largest float32, in which other tools hold vectors


class Analogy(NamedTuple):
    matches: list[tuple[str, float]]  # best first, without the three inputs
    normalized: bool  # whether all vectors were scaled to length 1 before the offset was taken


@dataclass(frozen=True)
class Coverage:
    """How many of some words have a vector: distinct words (types), and words with their repeats (tokens)."""

    types: int
    found_types: int
    tokens: int
    found_tokens: int
    missing: tuple[str, ...]  # most frequent first

    @property
    def by_type(self) -> float:
        return self.found_types / self.types if self.types else 1.0

    @property
    def by_token(self) -> float:
        return self.found_tokens / self.tokens if self.tokens else 1.0


class WordVectors:
    """Words and their vectors, with the method names that gensim uses.

    ``table[word]`` is a word's vector, and ``table[words]`` has a row for each of several. A word is found
    by its exact spelling, or else whatever its case and spacing. An unknown word raises `UnknownWordError`.

    Args:
        words: Distinct words.
        vectors: One row of numbers per word.

    Attributes:
        vectors: One read-only row per word.
        index_to_key: The words, in row order.
        key_to_index: The row of each word.

    Examples:
        >>> table = WordVectors(["cat", "dog", "fig"], [[1, 0], [0.8, 0.6], [0, 2]])
        >>> round(table.similarity("cat", "Dog"), 9), table.most_similar("fig", topn=1, metric="dot")
        (0.8, [('dog', 1.2)])
    """

    def __init__(self, words: Iterable[str], vectors: ArrayLike) -> None:
        self.index_to_key = word_list(words)
        self.vectors = floats("vectors", vectors).copy()
        if self.vectors.ndim != 2 or len(self.vectors) != len(self) or not self.vectors.shape[1]:
            raise InputError(
                "{count} words need one row of numbers each, but the vectors have shape {shape}.",
                count=len(self),
                shape=self.vectors.shape,
            )
        bad = ~(abs(self.vectors) < LARGEST).all(axis=1)
        if bad.any():
            word = self.index_to_key[bad.argmax()]
            raise InputError("The vector of {word} is undefined or too large.", word=repr(word))
        self.vectors.flags.writeable = False
        self.key_to_index: dict[str, int] = {}
        for at, word in enumerate(self.index_to_key):
            if self.key_to_index.setdefault(word, at) != at:
                raise InputError("The word {word} has two vectors.", word=repr(word))

    @property
    def vector_size(self) -> int:
        """The number of dimensions."""
        return self.vectors.shape[1]

    def __len__(self) -> int:
        return len(self.index_to_key)

    def __iter__(self) -> Iterator[str]:
        return iter(self.index_to_key)

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and (self._find(word) is not None or self._unseen(word) is not None)

    def __getitem__(self, words: str | Iterable[str]) -> Floats:
        """The vector of a word, or one row for each of several."""
        if isinstance(words, Iterable) and not isinstance(words, str):
            return np.array([self._vector(word) for word in words]).reshape(-1, self.vector_size)
        return self._vector(words)

    def __repr__(self) -> str:
        return f"<WordVectors of {len(self)} words, {self.vector_size} dimensions>"

    def similarity(self, first: str, second: str, *, metric: Metric = "cosine") -> float:
        """Compare two words.

        Args:
            first: One word.
            second: The other word.
            metric: "cosine", "dot" or "euclidean". The last is a distance, so smaller is closer.

        Returns:
            The cosine, dot product or distance of their vectors.
        """
        pair = self._unit([first, second]) if metric == "cosine" else self[[first, second]]
        return float(_compare(pair[:1], pair[1:], metric)[0, 0])

    def similarity_matrix(self, words: Iterable[str] | None = None, *, metric: Metric = "cosine") -> Floats:
        """Compare all pairs of some words.

        Args:
            words: Up to 5,000 words. By default all those of the table.
            metric: As for `similarity`.

        Returns:
            A square matrix. It is NaN for a word without a vector, and under cosine for a zero vector.
        """
        listed = self.index_to_key if words is None else word_list(words)
        whole("len(words)", len(listed), 0, MATRIX_WORDS)
        rows = rows_or_zeros(self, listed)
        matrix = _compare(rows, rows, metric)
        blank = ~rows.any(axis=1) if metric == "cosine" else [word not in self for word in listed]
        matrix[blank] = matrix[:, blank] = np.nan
        return matrix

    def most_similar(
        self,
        positive: str | Iterable[str],
        negative: str | Iterable[str] = (),
        *,
        topn: int = 10,
        metric: Metric = "cosine",
        normalize: bool | None = None,
    ) -> list[tuple[str, float]]:
        """Find the words closest to a word, or to a sum and difference of words.

        A zero vector has no direction, so under cosine or with ``normalize`` it is never an answer.

        Args:
            positive: The word or words whose vectors are added.
            negative: The word or words whose vectors are subtracted.
            topn: The most answers to give.
            metric: As for `similarity`.
            normalize: Whether to scale every vector to length 1 first. By default only for cosine.

        Returns:
            ``(word, score)`` pairs, closest first, without the given words. Ties keep the table's order.
        """
        plus, minus = ([part] if isinstance(part, str) else list(part) for part in (positive, negative))
        if not plus + minus:
            raise InputError("Give at least one word to compare with.")
        normalize = metric == "cosine" if normalize is None else normalize
        inputs = self._unit(plus + minus) if normalize else self[plus + minus]
        query = inputs[: len(plus)].sum(axis=0) - inputs[len(plus) :].sum(axis=0)
        if metric == "cosine" and abs(query).max() <= 1e-12 * abs(inputs).max():
            listed = ", ".join(f"“{word}”" for word in plus + minus)
            raise InputError("{words} add up to a zero vector, which has no cosine.", words=listed)
        scores = _compare(query[None], unit(self.vectors) if normalize else self.vectors, metric)[0]
        allowed = (abs(self.vectors).max(axis=1) > 0) | (metric != "cosine" and not normalize)
        allowed[[at for word in plus + minus if (at := self._find(word)) is not None]] = False
        ranks = (scores / (abs(scores).max() or 1)).round(12)  # so that rounding noise breaks no tie
        order = np.argsort(ranks if metric == "euclidean" else -ranks, kind="stable")
        best = order[allowed[order]][: whole("topn", topn, 0, 2**63 - 1)]
        return [(self.index_to_key[at], float(scores[at])) for at in best]

    def analogy(
        self, a: str, b: str, c: str, *, topn: int = 10, metric: Metric = "cosine", normalize: bool = True
    ) -> Analogy:
        """Answer "a is to b as c is to what?" with the words closest to b − a + c.

        Args:
            a, b, c: The three words of the question.
            topn, metric, normalize: As for `most_similar`.

        Returns:
            A named tuple of the ``matches``, as from `most_similar`, and whether vectors were ``normalized``.
        """
        matches = self.most_similar([b, c], [a], topn=topn, metric=metric, normalize=normalize)
        return Analogy(matches, normalize)

    def coverage(self, words: Iterable[str] | Mapping[str, int]) -> Coverage:
        """Count how many of some words have a vector.

        Args:
            words: Words with their repeats, or a mapping from words to their counts.

        Returns:
            An object with the share of distinct words found (``by_type``), the share with repeats counted
            (``by_token``), and the ``missing`` words, most frequent first.
        """
        counts = count_words(words)
        missing = tuple(word for word, _ in counts.most_common() if word not in self)
        found = counts.total() - sum(counts[word] for word in missing)
        return Coverage(len(counts), len(counts) - len(missing), counts.total(), found, missing)

    @cached_property
    def _loose(self) -> dict[str, int]:
        return {loose(word): at for word, at in reversed(self.key_to_index.items())}

    def _find(self, word: str) -> int | None:
        """The row of a word, by its exact spelling or else by `loose`, or None."""
        return self.key_to_index[word] if word in self.key_to_index else self._loose.get(loose(word))

    def _unseen(self, word: str) -> Floats | None:
        """The vector of a word that has no row. Only `SubwordVectors` can make one."""
        return None

    def _vector(self, word: object) -> Floats:
        if isinstance(word, str):
            at = self._find(word)
            vector = self._unseen(word) if at is None else self.vectors[at]
            if vector is not None:
                return vector
        raise unknown_word(word, self.index_to_key)

    def _unit(self, words: list[str]) -> Floats:
        rows = self[words]
        zero = ~rows.any(axis=1)
        if zero.any():
            raise InputError(
                "{word} has a zero vector, which has no direction.", word=repr(words[zero.argmax()])
            )
        return unit(rows)


def loose(word: str) -> str:
    """`fold`, with the underscore that stands for a space in vector files."""
    return fold(word.replace("_", " ")) or word


def count_words(words: Iterable[str] | Mapping[str, int]) -> Counter[str]:
    counts = Counter(words if isinstance(words, Mapping) else word_list(words))
    word_list(counts)  # this checks the keys of a mapping
    return counts


def unit(rows: Floats) -> Floats:
    """Rows scaled to length 1. Zero rows stay zero."""
    largest = abs(rows).max(axis=1, keepdims=True)
    scaled = rows / np.where(largest > 0, largest, 1.0)  # or the squares of tiny entries would vanish
    return scaled / np.linalg.norm(scaled, axis=1, keepdims=True).clip(min=1.0)


def rows_or_zeros(table: WordVectors, words: list[str] | tuple[str, ...]) -> Floats:
    """Each word's vector, or zeros if it has none."""
    rows = np.zeros((len(words), table.vector_size))
    known = [at for at, word in enumerate(words) if word in table]
    rows[known] = table[[words[at] for at in known]]
    return rows


def _compare(left: Floats, right: Floats, metric: str) -> Floats:
    match metric:
        case "cosine":
            return (unit(left) @ unit(right).T).clip(-1.0, 1.0)
        case "dot":
            return left @ right.T
        case "euclidean":
            return cdist(left, right)
    raise InputError("metric must be cosine, dot or euclidean, not {value}.", value=repr(metric))
