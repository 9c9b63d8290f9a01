"""Skip-gram, CBOW and subwords: one learner, with three ways to make the vector h that predicts a word.

loss = −ln σ(h · c) − Σ_k ln σ(−h · n_k),    with noise words n_k drawn ∝ count^0.75
"""

import inspect
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csc_array, csr_array

from ..common.arrays import Floats, Ints
from ..common.checks import number, whole
from ._limits import NEGATIVES, generator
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
from .ngrams import Spelling
from .table import WordVectors

_BATCH_NUMBERS = 400_000  # in the vectors that one minibatch gathers, so that they stay in cache
_NOISE_SLOTS = 2**16


class Examples(NamedTuple):
    """Training examples. In each, the mean vector of a bag of words predicts one word."""

    bags: Ints  # the words of all the bags, end to end
    sizes: Ints  # the number of words in each bag
    predicted: Ints


def _skip_gram_examples(centres: Ints, around: Ints, near: Ints) -> Examples:
    """The centre word predicts each word near it."""
    rows = near.nonzero()[0]
    return Examples(centres[rows], np.ones_like(rows), around[near])


def _cbow_examples(centres: Ints, around: Ints, near: Ints) -> Examples:
    """The words near the centre predict it together."""
    sizes = near.sum(axis=1)
    return Examples(around[near], sizes[sizes > 0], centres[sizes > 0])


def _learner(
    name: str, examples: Callable[[Ints, Ints, Ints], Examples], summary: str, *, use_ngrams: bool = False
) -> Callable[..., WordVectors]:
    """Make one of the three public learners, which differ in their ``examples`` and in ``use_ngrams``.

    ``name`` becomes the function's name, and ``summary`` the first line of its docstring.
    """

    def learn(
        corpus: Corpus,
        *,
        start: WordVectors | None = None,
        dimensions: int = 32,
        window: int = 2,
        negatives: int = 5,
        epochs: int = 10,
        subsample: float = 0.0,
        learning_rate: float = 0.05,
        seed: int = 0,
        progress: Progress | None = None,
        stop: Stop | None = None,
    ) -> WordVectors:
        """It trains a word table and a context table with negative sampling.

        Args:
            corpus: The sequences to learn from.
            start: Vectors to start from, such as `heat_vectors`, of any width. By default, random ones.
            dimensions: The width of the learned vectors.
            window: The furthest context on each side. As in word2vec, each word draws a reach up to this.
            negatives: The number of noise words for each prediction.
            epochs: The number of passes over the corpus.
            subsample: The share of the corpus, such as 0.001, above which a word is frequent enough to be
                thinned out. 0 keeps every word.
            learning_rate: The rate at the start. It falls linearly to zero.
            seed: The seed of the random numbers.
            progress: Called after each minibatch with the share done, from 0 to 1.
            stop: Called before each minibatch. If it gives true, the vectors are returned as they stand.

        Returns:
            The word table, for the words that have a neighbour in the corpus or are in ``start``.

        Examples:
            The three learners are called alike.

            >>> corpus = Corpus([["cat", "dog", "cat"], ["fig", "pear"]])
            >>> skip_gram(corpus, dimensions=8).vectors.shape
            (4, 8)
        """
        tables = InitialTables(corpus, start, dimensions, seed)
        window, epochs, rate = checked_schedule(window, epochs, learning_rate)
        negatives = whole("negatives", negatives, 1, NEGATIVES)
        rng = generator(seed, "skip-gram")
        counts = np.bincount(corpus._tokens)
        keep = keep_probability(counts, number("subsample", subsample, least=0))
        # As in word2vec, noise words are drawn from a table in which each has its share of the slots.
        slots = max(_NOISE_SLOTS, 200 * len(counts))
        noise = np.searchsorted(np.cumsum(noise_distribution(counts)), (np.arange(slots) + 0.5) / slots)
        pairs_per_batch = min(max(256, 8 * len(counts)), _BATCH_NUMBERS // (dimensions * (negatives + 1)))
        spelling = Spelling(tables.finish(tables.words), corpus.words) if use_ngrams else None
        inputs, parts = (spelling.rows, spelling.parts) if spelling else (tables.words, None)
        batches = _batches(corpus, keep, window, epochs, max(1, pairs_per_batch // (window + 1)), rng)
        for done, places in with_progress(batches, progress, stop):
            bags, sizes, predicted = examples(*places)
            if len(predicted):
                targets = noise.take(rng.integers(slots, size=(len(predicted), negatives + 1)))
                targets[:, 0] = predicted
                step(inputs, tables.contexts, bags, sizes, targets, rate * (1 - done), parts)
        return spelling.finish() if spelling else tables.finish(inputs)

    learn.__name__ = learn.__qualname__ = name
    learn.__doc__ = f"{summary}\n\n{inspect.getdoc(learn)}"
    return learn


skip_gram = _learner(
    "skip_gram", _skip_gram_examples, "Skip-gram: a word's vector predicts each word near it."
)
cbow = _learner("cbow", _cbow_examples, "CBOW: the mean of the context's vectors predicts the centre word.")
subwords = _learner(
    "subwords",
    _skip_gram_examples,
    "Skip-gram on words that are built from character n-grams, as in fastText. It gives `SubwordVectors`.",
    use_ngrams=True,
)


def noise_distribution(counts: Ints) -> Floats:
    weights = np.asarray(counts) ** 0.75
    return weights / weights.sum()


def keep_probability(counts: Ints, threshold: float) -> Floats:
    """√(t/f) + t/f for a word with share f of the corpus, which is the rule in word2vec's code."""
    ratio = threshold * counts.sum() / counts
    return np.minimum(1.0, np.sqrt(ratio) + ratio) if threshold else np.ones(len(counts))


def loss(scores: Array) -> float:
    """The summed loss of scores (B, 1 + K), in which column 0 is the true context."""
    return float(np.logaddexp(0, -scores[:, 0]).sum() + np.logaddexp(0, scores[:, 1:]).sum())


def step(
    inputs: Array,
    contexts: Array,
    bags: Ints,
    sizes: Ints,
    targets: Ints,
    rate: float,
    parts: csr_array | None = None,
) -> None:
    """Descend on one minibatch of `Examples`, in place. ``targets[:, 0]`` are predicted, and the rest noise.

    The words' vectors are ``inputs``, or ``parts @ inputs``.

    A row's gradients are summed, so a word that fills the batch would overshoot. Its step is therefore
    1/(1/rate + b), where b = Σ |error| (1 + ‖other vector‖²)/4 grows with the loss's curvature. That is
    plain SGD for a rare word, and never moves a vector further than 2.
    """
    rows, word_at = distinct(bags, len(inputs) if parts is None else parts.shape[0])
    shares = np.repeat(1 / sizes, sizes).astype(inputs.dtype)
    by_word = csc_array((shares, word_at, np.append(0, sizes.cumsum())), shape=(len(rows), len(sizes)))
    if parts is not None:
        parts = parts[rows]
    hidden = by_word.T @ (inputs[rows] if parts is None else parts @ inputs)
    errors = 0.5 + 0.5 * np.tanh(0.5 * np.einsum("bd,bkd->bk", hidden, contexts.take(targets, axis=0)))
    errors[:, 0] -= 1
    context_rows, context_at = distinct(targets, len(contexts))
    used, by_context = contexts[context_rows], scatter_matrix(context_at, errors, len(context_rows))
    slopes = abs(errors) / 4
    curvature = np.bincount(
        word_at,
        shares * np.einsum("bk,bk->b", slopes, _one_plus_squared_length(used).take(context_at)).repeat(sizes),
    )
    context_curvature = np.bincount(
        context_at.ravel(), (slopes * _one_plus_squared_length(hidden)[:, None]).ravel()
    )
    gradient = by_word @ (by_context.T @ used)
    if parts is None:
        inputs[rows] -= gradient / (1 / rate + curvature[:, None])
    else:
        rows, part_at = distinct(parts.indices, len(inputs))
        damping = 1 / rate + np.bincount(part_at, curvature.repeat(np.diff(parts.indptr)))
        moves = (parts.data / damping[part_at]).astype(inputs.dtype)
        inputs[rows] -= (
            csc_array((moves, part_at, parts.indptr), shape=(len(rows), len(curvature))) @ gradient
        )
    contexts[context_rows] -= (by_context @ hidden) / (1 / rate + context_curvature[:, None])


def _one_plus_squared_length(rows: Array) -> Array:
    return 1 + np.einsum("bd,bd->b", rows, rows)


def _batches(
    corpus: Corpus, keep: Floats, window: int, epochs: int, size: int, rng: np.random.Generator
) -> Iterator[tuple[float, tuple[Ints, Ints, Ints]]]:
    """The share done, and for ``size`` random places: the word, those around it, and which are in reach."""
    offsets = np.r_[-window:0, 1 : window + 1]
    for epoch in range(epochs):
        kept = rng.random(corpus.size) < keep[corpus._tokens]
        tokens = np.pad(corpus._tokens[kept], window)
        sequence = np.pad(corpus._sequence_of_token[kept], window, constant_values=-1)
        order = window + rng.permutation(kept.sum())
        reach = rng.integers(1, window + 1, len(tokens))
        for at in range(0, len(order), size):
            places = order[at : at + size, None]
            near = (sequence[places + offsets] == sequence[places]) & (abs(offsets) <= reach[places])
            yield (epoch + at / len(order)) / epochs, (tokens[places[:, 0]], tokens[places + offsets], near)
