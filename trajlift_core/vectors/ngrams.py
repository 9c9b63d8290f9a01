"""Words as their character n-grams, which lets a word that was never seen have a vector.

A vector is the sum of its n parts over √n. With their mean, a step of descent would move a word n times less.
"""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from ..common.arrays import Floats
from ._limits import table_fits
from .table import WordVectors, loose, rows_or_zeros

LENGTHS = range(3, 7)
_MOST_CHARACTERS = 60


def ngrams(word: str) -> list[str]:
    """The distinct runs of 3 to 6 characters, without case or spaces, and with a mark at each end.

    >>> ngrams("Fig")
    ['<fi', 'fig', 'ig>', '<fig', 'fig>', '<fig>']
    """
    marked = f"<{loose(word)[:_MOST_CHARACTERS]}>"
    return list(dict.fromkeys(marked[at : at + n] for n in LENGTHS for at in range(len(marked) - n + 1)))


class SubwordVectors(WordVectors):
    """`WordVectors` that can also make a vector for an unseen word, from its character n-grams.

    Get them from `subwords`. Any word that shares an n-gram with the table's words has a vector, and so is
    ``in`` the table. Only the table's own words, in ``index_to_key``, are counted, written to files, or
    given as answers.

    Args:
        words: The table's own words.
        vectors: One row per word.
        ngrams: The known n-grams.
        ngram_vectors: One row per n-gram, as wide as ``vectors``.

    Attributes:
        ngrams: The row of each n-gram in ``ngram_vectors``.
    """

    def __init__(
        self, words: Iterable[str], vectors: ArrayLike, ngrams: Iterable[str], ngram_vectors: ArrayLike
    ) -> None:
        super().__init__(words, vectors)
        self.ngrams = {ngram: at for at, ngram in enumerate(ngrams)}
        self.ngram_vectors = np.array(ngram_vectors).reshape(len(self.ngrams), self.vector_size)
        self.ngram_vectors.flags.writeable = False

    def made_of(self, word: str) -> list[str]:
        """Tell which n-grams make the vector of an unseen word.

        Args:
            word: Any word.

        Returns:
            Its known n-grams. The list is empty for a word of the table, which has a vector of its own.
        """
        return [ngram for ngram in ngrams(word) if ngram in self.ngrams] if self._find(word) is None else []

    def _unseen(self, word: str) -> Floats | None:
        rows = self.ngram_vectors[[self.ngrams[ngram] for ngram in self.made_of(word)]]
        return rows.sum(axis=0, dtype=float) / np.sqrt(len(rows)) if len(rows) else None


class Spelling:
    """The parts of some words while they train. Their vectors are ``parts @ rows``.

    Each n-gram starts from the mean of its words' shares, so that heat reaches unseen words too. A word's
    own row makes up the difference.

    Args:
        start: The words that are to have vectors, with those that they begin with.
        first: Words that come first, in this order. Those that ``start`` lacks have no n-grams.
    """

    def __init__(self, start: WordVectors, first: Sequence[str]) -> None:
        words = list(dict.fromkeys([*first, *start]))
        self._words = start.index_to_key
        self._at = []  # the row of each of those words
        self._ngrams: dict[str, int] = {}
        # The rows that make up each word: its own, and then those of its n-grams, which follow all the words.
        members = []
        ends = [0]
        for at, word in enumerate(words):
            own = []
            if word in start.key_to_index:
                own = [self._ngrams.setdefault(ngram, len(self._ngrams)) for ngram in ngrams(word)]
                self._at.append(at)
            table_fits(len(words) + len(self._ngrams), start.vector_size)
            members += [at, *(len(words) + row for row in own)]
            ends.append(len(members))
        sizes = np.diff(ends)
        weights = np.repeat(1 / np.sqrt(sizes), sizes).astype(np.float32)
        self.parts = csr_array((weights, members, ends), shape=(len(words), len(words) + len(self._ngrams)))
        wanted = rows_or_zeros(start, words)
        rows = self.parts.T @ wanted / np.bincount(members)[:, None]
        rows[: len(words)] += (wanted - self.parts @ rows) * np.sqrt(sizes)[:, None]
        self.rows = rows.astype(np.float32)

    def finish(self) -> SubwordVectors:
        vectors = (self.parts @ self.rows)[self._at]
        return SubwordVectors(self._words, vectors, self._ngrams, self.rows[self.parts.shape[0] :])
