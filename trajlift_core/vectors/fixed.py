"""Tables that need no training, and the matrix that hands any table to a neural network."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..common.checks import number
from ..diffusion import Diffusion
from ._limits import generator, table_fits, word_list
from .table import WordVectors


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


def heat_vectors(diffusion: Diffusion, *, tau: float) -> WordVectors:
    """Give each word of a hierarchy its heat embedding, exp(−τL) e_v. This needs no corpus.

    Args:
        diffusion: The diffusion on the hierarchy.
        tau: The diffusion time. At 0 the vectors are one-hot.

    Returns:
        `WordVectors` with one dimension per word.

    Examples:
        >>> from trajlift_core import hkllt
        >>> table = heat_vectors(Diffusion(hkllt()), tau=1.076854)
        >>> round(table.similarity("desk", "lamp"), 3), round(table.similarity("desk", "aunt"), 3)
        (0.738, 0.025)
    """
    words = diffusion.hierarchy.words
    table_fits(len(words), len(words))
    return WordVectors(words, diffusion.heat(words, number("tau", tau, least=0)))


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
