"""Tables that need no training, and the matrix that hands any table to a neural network."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import kernel
from ..common.checks import number, whole
from ..common.messages import InputError
from ..diffusion import Diffusion
from ._limits import generator, table_fits, word_list
from .table import WordVectors

_MOST_COMPARED = 2_000  # words
_CONSTANT = 1e-6  # cosines with a smaller range differ only by rounding


class CosinesKept(NamedTuple):
    correlation: float
    mean_error: float
    largest_error: float


class EmbeddingMatrix(NamedTuple):
    weights: NDArray[np.float32]  # row 0 is <pad>, row 1 is <unk>
    key_to_index: dict[str, int]  # the row of each word
    missing: tuple[str, ...]  # the words whose rows are random


def one_hot(words: Iterable[str]) -> WordVectors:
    """Give each word a dimension of its own, so that all words are equally far apart.

    Args:
        words: N distinct words.

    Returns:
        `WordVectors` whose vectors are the rows of the N × N identity matrix.
    """
    listed = word_list(words)
    table_fits(len(listed), len(listed))
    return WordVectors(listed, np.eye(len(listed)))


def heat_vectors(diffusion: Diffusion, *, tau: float, dimensions: int | None = None) -> WordVectors:
    """Give each word its heat embedding, exp(−τL) e_v. This needs no corpus.

    Args:
        diffusion: The diffusion on a hierarchy or another graph.
        tau: The diffusion time. At 0 the vectors are one-hot.
        dimensions: The width K of the vectors. Entry k is then the word's entry in the k-th slowest mode,
            times exp(−τλ_k). `cosines_kept` tells what that loses. By default there is a dimension for each
            word, which holds the heat on that word.

    Returns:
        The `WordVectors`.

    Raises:
        InputError: If ``dimensions`` is more than the number of words, or less than the number of a
            network's connected parts.

    Examples:
        >>> from trajlift_core import hkllt
        >>> table = heat_vectors(Diffusion(hkllt()), tau=1.076854)
        >>> round(table.similarity("desk", "lamp"), 3), round(table.similarity("desk", "aunt"), 3)
        (0.738, 0.025)
    """
    words = diffusion.hierarchy.words
    tau = number("tau", tau, least=0)
    if dimensions is None:
        table_fits(len(words), len(words))
        return WordVectors(words, diffusion.heat(words, tau))
    parts = int(diffusion.parts.max()) + 1
    if not parts <= whole("dimensions", dimensions, least=1) <= len(words):
        raise InputError(
            "dimensions must be from {parts:,}, the number of the graph's connected parts, to {words:,}, the "
            "number of its words.",
            parts=parts,
            words=len(words),
        )
    table_fits(len(words), dimensions)
    values, modes = diffusion.modes(dimensions)
    return WordVectors(words, modes * kernel.heat(tau, values))


def cosines_kept(table: WordVectors, diffusion: Diffusion, *, tau: float) -> CosinesKept:
    """Compare the cosines between some vectors with those between the full heat embeddings.

    It uses every pair of different words, among at most 2,000 words that are spread evenly over the list.

    Args:
        table: Vectors for all the graph's words, such as `heat_vectors` gives with ``dimensions``.
        diffusion: The diffusion on the graph.
        tau: The diffusion time of the full embeddings.

    Returns:
        A named tuple. ``correlation`` is Pearson's, and is NaN if either set of cosines is constant.
        ``mean_error`` and ``largest_error`` are of the absolute differences.

    Examples:
        >>> from trajlift_core import hkllt
        >>> d = Diffusion(hkllt())
        >>> round(cosines_kept(heat_vectors(d, tau=3, dimensions=4), d, tau=3).largest_error, 3)
        0.003
    """
    words = diffusion.hierarchy.words
    sample = np.unique(np.linspace(0, len(words) - 1, _MOST_COMPARED).round().astype(int))
    first, second = np.triu_indices(len(sample), 1)
    blocks = diffusion.blocks[sample]
    full = diffusion.block_similarity(tau)[blocks[first], blocks[second]]
    rows = np.array(table[[words[at] for at in sample]], float)
    rows /= np.linalg.norm(rows, axis=1, keepdims=True).clip(np.finfo(float).tiny)
    kept = (rows @ rows.T)[first, second]
    varies = min(np.ptp(full), np.ptp(kept)) > _CONSTANT
    errors = abs(kept - full)
    correlation = np.corrcoef(full, kept)[0, 1] if varies else np.nan
    return CosinesKept(float(correlation), float(errors.mean()), float(errors.max()))


def embedding_matrix(table: WordVectors, vocabulary: Iterable[str], *, seed: int = 0) -> EmbeddingMatrix:
    """Make the weights for ``nn.Embedding.from_pretrained(torch.from_numpy(weights), padding_idx=0)``.

    Row 0 is ``<pad>``, and is zero. Row 1 is ``<unk>``. A word that the table lacks, as it usually lacks
    ``<unk>``, gets random normal numbers with the same root mean square as the table's entries.

    Args:
        table: The vectors to use.
        vocabulary: The words that need rows, in order. A repeated word gets one row.
        seed: The seed of the random rows.

    Returns:
        A named tuple of the float32 ``weights``, ``key_to_index`` with each word's row, and the words of the
        vocabulary that were ``missing`` from the table.

    Examples:
        >>> weights, rows, missing = embedding_matrix(one_hot(["cat", "dog"]), ["dog", "fig"])
        >>> rows, missing, weights[2].tolist()
        ({'<pad>': 0, '<unk>': 1, 'dog': 2, 'fig': 3}, ('fig',), [0.0, 1.0])
    """
    words = list(dict.fromkeys(["<pad>", "<unk>", *word_list(vocabulary)]))
    table_fits(len(words), table.vector_size)
    spread = np.sqrt(np.square(table.vectors).mean()) if table.vectors.any() else 1.0
    weights = generator(seed, "missing").normal(0, spread, (len(words), table.vector_size))
    known = [at for at, word in enumerate(words) if word in table]
    weights[known] = table[[words[at] for at in known]]
    weights[0] = 0
    missing = tuple(word for word in words[2:] if word not in table)
    return EmbeddingMatrix(weights.astype(np.float32), {word: at for at, word in enumerate(words)}, missing)
