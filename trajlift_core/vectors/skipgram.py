"""Skip-gram with negative sampling.

loss = −ln σ(w · c) − Σ_k ln σ(−w · n_k),    with noise words n_k drawn ∝ count^0.75
"""

from collections.abc import Iterator

import numpy as np

from .._checks import number
from ..arrays import Floats, Ints
from ._limits import EPOCHS, NEGATIVES, WINDOW, generator, whole
from ._training import Array, Progress, Start, Stop, distinct, spread
from .corpus import Corpus
from .table import WordVectors

_BATCH_NUMBERS = 400_000  # in the vectors that one minibatch gathers, so that they stay in cache
_NOISE_SLOTS = 2**16


def skip_gram(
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
    """Train a word table and a context table, and return the word table.

    Args:
        start: Vectors to start from, such as `heat_vectors`, of any width. By default, random ones.
        window: The furthest context on each side. As in word2vec, each word draws a reach from 1 to this.
        subsample: The threshold t, such as 0.001, above which frequent words are thinned. 0 keeps them all.
        learning_rate: It falls linearly to zero.
        progress: Called after each minibatch with the share done.
        stop: Asked before each minibatch. If true, the vectors are returned as they stand.
    """
    tables = Start(corpus, start, dimensions, seed)
    window, epochs = whole("window", window, 1, WINDOW), whole("epochs", epochs, 1, EPOCHS)
    negatives = whole("negatives", negatives, 1, NEGATIVES)
    rate = number("learning_rate", learning_rate, least=0, exclusive=True)
    rng, counts = generator(seed, "skip-gram"), np.bincount(corpus._tokens)
    keep = keep_probability(counts, number("subsample", subsample, least=0))
    slots = max(_NOISE_SLOTS, 200 * len(counts))
    noise = np.searchsorted(np.cumsum(noise_distribution(counts)), (np.arange(slots) + 0.5) / slots)
    pairs = min(max(256, 8 * len(counts)), _BATCH_NUMBERS // (dimensions * (negatives + 1)))
    for done, centres, contexts in _batches(corpus, keep, window, epochs, max(1, pairs // (window + 1)), rng):
        if stop and stop():
            return tables.finish(tables.words)
        if len(centres):
            targets = noise.take(rng.integers(slots, size=(len(centres), negatives + 1)))
            targets[:, 0] = contexts
            step(tables.words, tables.contexts, centres, targets, rate * (1 - done))
        if progress:
            progress(done)
    if progress:
        progress(1.0)
    return tables.finish(tables.words)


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


def step(words: Array, contexts: Array, centres: Ints, targets: Ints, rate: float) -> None:
    """Descend on one minibatch, in place. ``targets[:, 0]`` are the true contexts, and the rest noise.

    A row's gradients are summed, so a word that fills the batch would overshoot. Its step is therefore
    1/(1/rate + h), where h = Σ |error| (1 + ‖other vector‖²)/4 grows with the loss's curvature. That is
    plain SGD for a rare word, and never moves a vector further than 2.
    """
    centre, target = words.take(centres, axis=0), contexts.take(targets, axis=0)
    errors = 0.5 + 0.5 * np.tanh(0.5 * np.einsum("bd,bkd->bk", centre, target))
    errors[:, 0] -= 1
    word_rows, word_at = distinct(centres, len(words))
    context_rows, context_at = distinct(targets, len(contexts))
    used, by_context = contexts[context_rows], spread(context_at, errors, len(context_rows))
    by_word = spread(word_at, np.ones(len(centres), words.dtype), len(word_rows))
    sizes = abs(errors) / 4
    word_bend = np.bincount(word_at, np.einsum("bk,bk->b", sizes, _heft(used).take(context_at)))
    context_bend = np.bincount(context_at.ravel(), (sizes * _heft(centre)[:, None]).ravel())
    words[word_rows] -= (by_word @ (by_context.T @ used)) / (1 / rate + word_bend[:, None])
    contexts[context_rows] -= (by_context @ centre) / (1 / rate + context_bend[:, None])


def _heft(rows: Array) -> Array:
    return 1 + np.einsum("bd,bd->b", rows, rows)


def _batches(
    corpus: Corpus, keep: Floats, window: int, epochs: int, size: int, rng: np.random.Generator
) -> Iterator[tuple[float, Ints, Ints]]:
    """The share done, and the (centre, context) pairs of ``size`` random places in the corpus."""
    offsets = np.r_[-window:0, 1 : window + 1]
    for epoch in range(epochs):
        kept = rng.random(corpus.size) < keep[corpus._tokens]
        tokens = np.pad(corpus._tokens[kept], window)
        owners = np.pad(corpus._owners[kept], window, constant_values=-1)
        order = window + rng.permutation(kept.sum())
        reach = rng.integers(1, window + 1, len(tokens))
        for at in range(0, len(order), size):
            places = order[at : at + size, None]
            near = (owners[places + offsets] == owners[places]) & (abs(offsets) <= reach[places])
            row, column = near.nonzero()
            centres = places[row, 0]
            yield (epoch + at / len(order)) / epochs, tokens[centres], tokens[centres + offsets[column]]
