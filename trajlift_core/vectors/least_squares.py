"""GloVe: weighted least squares on the logarithms of co-occurrence counts.

loss = Σ_{x_ij > 0} min(1, (x_ij / x_max)^0.75) (w_i · c_j + b_i + b′_j − ln x_ij)²
"""

import math

import numpy as np
from scipy.sparse import coo_array, csr_array

from ..common.arrays import Ints
from ..common.checks import number
from ..common.messages import InputError
from ._limits import COOCCURRENCES, generator
from ._training import (
    Array,
    InitialTables,
    Progress,
    Stop,
    checked_schedule,
    distinct,
    scatter_matrix,
    with_progress,
)
from .corpus import Corpus
from .table import WordVectors

_BATCH_NUMBERS = 2**17  # in the vectors that one minibatch gathers from a table


def glove(
    corpus: Corpus,
    *,
    start: WordVectors | None = None,
    dimensions: int = 32,
    window: int = 2,
    x_max: float = 100.0,
    epochs: int = 50,
    learning_rate: float = 0.05,
    seed: int = 0,
    progress: Progress | None = None,
    stop: Stop | None = None,
) -> WordVectors:
    """Learn word vectors with GloVe, which fits the logarithms of co-occurrence counts.

    Args:
        corpus: The sequences to learn from.
        start: Vectors to start from, such as `heat_vectors`, of any width. By default, random ones.
        dimensions: The width of the learned vectors.
        window: The furthest context on each side. Words d places apart count 1/d.
        x_max: The count from which a pair has full weight.
        epochs: The number of passes over the pairs of words.
        learning_rate: AdaGrad's rate.
        seed: The seed of the random numbers.
        progress: Called after each minibatch with the share done, from 0 to 1.
        stop: Called before each minibatch. If it gives true, the vectors are returned as they stand.

    Returns:
        `WordVectors` for the words that have a neighbour in the corpus or are in ``start``. Each vector is
        the sum of the word's own vector and its context vector.

    Examples:
        >>> glove(Corpus([["cat", "dog", "cat"], ["fig", "pear"]]), dimensions=8)
        <WordVectors of 4 words, 8 dimensions>
    """
    tables = InitialTables(corpus, start, dimensions, seed)
    window, epochs, rate = checked_schedule(window, epochs, learning_rate)
    x_max = number("x_max", x_max, least=0, exclusive=True)
    pairs = cooccurrences(corpus, window, stop)
    rng = generator(seed, "glove")
    # Words, then contexts, each with its bias in the last column.
    both = np.pad(np.vstack([tables.words, tables.contexts]), ((0, 0), (0, 1)))
    rows = np.array([pairs.row, pairs.col + len(corpus.words)], dtype=np.intp)
    squares = np.ones_like(both)  # AdaGrad's running sums of squared gradients
    batch_size = _BATCH_NUMBERS // dimensions
    count = math.ceil(pairs.nnz / batch_size)  # of minibatches in an epoch
    batches = (
        ((epoch + at / count) / epochs, batch)
        for epoch in range(epochs if count else 0)
        for at, batch in enumerate(np.array_split(rng.permutation(pairs.nnz), count))
    )
    for _, batch in with_progress(batches, progress, stop):
        _, used, gradient = loss_and_gradient(both, rows[:, batch], pairs.data[batch], x_max)
        squares[used] += np.square(gradient)
        both[used] -= rate * gradient / np.sqrt(squares[used])  # no entry moves by more than the rate
    words, contexts = np.split(both[:, :-1], 2)
    return tables.finish(words + contexts)


def cooccurrences(corpus: Corpus, window: int, stop: Stop | None = None) -> coo_array:
    """The symmetric counts x_ij, to which two words d places apart in a sequence add 1/d."""
    tokens, sequence = corpus._tokens, corpus._sequence_of_token
    shape = (len(corpus.words), len(corpus.words))
    total = csr_array(shape, dtype=np.float32)
    for gap in range(1, window + 1):
        if stop and stop():
            break
        at = np.flatnonzero(sequence[gap:] == sequence[:-gap])
        ones = np.ones(len(at), np.float32)
        forward = csr_array((ones, (tokens[at], tokens[at + gap])), shape=shape)
        total = total + (forward + forward.T) / np.float32(gap)
        if total.nnz > COOCCURRENCES:
            raise InputError(
                "The corpus has over {most:,} distinct pairs of neighbours. Use a smaller window.",
                most=COOCCURRENCES,
            )
    return total.tocoo()


def loss_and_gradient(table: Array, rows: Ints, counts: Array, x_max: float) -> tuple[float, Ints, Array]:
    """The loss of pairs of rows (2, B), the distinct rows among them, and the gradient of each."""
    pair = table.take(rows, axis=0)
    biases = pair[..., -1].sum(axis=0)
    pair[..., -1] = 1  # the derivative by the other side's bias
    errors = np.einsum("bd,bd->b", *pair) - 1 + biases - np.log(counts)
    weighted = np.minimum(1, counts / x_max) ** 0.75 * errors
    used, at = distinct(rows[::-1].ravel(), len(table))
    gradient = scatter_matrix(at, np.tile(2 * weighted, 2), len(used)) @ pair.reshape(len(at), -1)
    return float(weighted @ errors), used, gradient
