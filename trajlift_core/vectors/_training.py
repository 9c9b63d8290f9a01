"""What the learners share: their start, their loop, sums over a minibatch, and the finished table."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array

from ..common.arrays import Ints
from ..common.checks import number, whole
from ..common.messages import InputError
from ._limits import DIMENSIONS, EPOCHS, WINDOW, generator, table_fits
from .corpus import Corpus
from .table import WordVectors, loose, rows_or_zeros, unit

Array = NDArray[np.floating]
Progress = Callable[[float], object]
Stop = Callable[[], bool]
Batch = TypeVar("Batch")


class InitialTables:
    """The word table and the context table that a learner starts from.

    Their entries are small and random, except that a word of ``start`` has its unit vector in both.
    """

    def __init__(self, corpus: Corpus, start: WordVectors | None, dimensions: int, seed: int) -> None:
        if not isinstance(corpus, Corpus):
            raise InputError("Expected a Corpus, not {kind}.", kind=type(corpus).__name__)
        dimensions = whole("dimensions", dimensions, 1, DIMENSIONS)
        table_fits(len(corpus.words) + len(start or ()), dimensions)
        self._corpus = corpus
        self._prior = WordVectors([], np.empty((0, dimensions)))
        if start is not None:
            self._prior = project(start, dimensions, seed)
        rows = rows_or_zeros(self._prior, corpus.words)
        self._seeded = abs(rows).max(axis=1) > 0
        noise = generator(seed, "start").uniform(-1, 1, (2, *rows.shape)) / dimensions
        self.words, self.contexts = np.where(self._seeded[:, None], rows, noise).astype(np.float32)

    def finish(self, vectors: Array) -> WordVectors:
        """The words that had a neighbour or a seed, and then the seeded words that the corpus lacks."""
        corpus = self._corpus
        has_neighbour = np.bincount(corpus._sequence_of_token)[corpus._sequence_of_token] > 1
        kept = self._seeded.copy()
        kept[corpus._tokens[has_neighbour]] = True
        seen = set(map(loose, corpus.words))
        unseen = [word for word in self._prior if loose(word) not in seen]
        words = [corpus.words[at] for at in np.flatnonzero(kept)]
        return WordVectors(words + unseen, np.vstack([vectors[kept], self._prior[unseen]]))


def checked_schedule(window: int, epochs: int, learning_rate: float) -> tuple[int, int, float]:
    """The window, the number of epochs and the learning rate, after checking that each is in range."""
    rate = number("learning_rate", learning_rate, least=0, exclusive=True)
    return whole("window", window, 1, WINDOW), whole("epochs", epochs, 1, EPOCHS), rate


def with_progress(
    batches: Iterable[tuple[float, Batch]], progress: Progress | None, stop: Stop | None
) -> Iterator[tuple[float, Batch]]:
    """Pass on (share done, minibatch) pairs and report each to ``progress``, until ``stop`` gives true."""
    for done, batch in batches:
        if stop and stop():
            return
        yield done, batch
        if progress:
            progress(done)
    if progress:
        progress(1.0)


def project(table: WordVectors, dimensions: int, seed: int) -> WordVectors:
    """Unit vectors of another width, through a random matrix with orthonormal columns or rows.

    Widening keeps every cosine. Narrowing favours no direction, whereas keeping the leading eigenvectors
    would pick arbitrarily among those of a repeated eigenvalue.
    """
    shape = sorted((table.vector_size, whole("dimensions", dimensions, 1, DIMENSIONS)), reverse=True)
    basis = np.linalg.qr(generator(seed, "project").normal(size=shape))[0]
    return WordVectors(table, unit(table.vectors @ (basis if dimensions <= table.vector_size else basis.T)))


def scatter_matrix(rows: Ints, weights: Array, count: int) -> csc_array:
    """The matrix whose product with X adds weights[b, k] · X[b] to row rows[b, k], repeats included."""
    columns = np.arange(0, rows.size + 1, rows.size // len(rows))
    return csc_array((weights.ravel(), rows.ravel(), columns), shape=(count, len(rows)))


def distinct(rows: Ints, count: int) -> tuple[Ints, Ints]:
    """``np.unique(rows, return_inverse=True)`` for rows below ``count``, without sorting."""
    place = np.zeros(count, dtype=np.intp)
    place[rows] = 1
    used = np.flatnonzero(place)
    place[used] = np.arange(len(used))
    return used, place[rows]
