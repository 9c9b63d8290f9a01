"""A 2-D map of word vectors by metric scaling.

Two principal components will not do. When an eigenvalue repeats, as it does once per level of an even
hierarchy, any two of its directions are as good, and a solver's choice can lay whole categories on each
other. So the start depends on no choice of eigenvectors, and stress majorisation then fits all distances.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from ..common.arrays import Floats
from ..common.messages import InputError, Message
from ._limits import MAP_WORDS, generator, word_list
from .table import WordVectors, rows_or_zeros, unit

_SAME = 1e-6  # relative gap under which two eigenvalues count as one
_ROUNDS = 200


class WordMap(NamedTuple):
    words: tuple[str, ...]  # those that have a vector, in the order given
    points: Floats  # (len(words), 2); the axes mean nothing, so draw them at one scale
    stress: float  # the relative error of the drawn distances: 0 for a perfect map
    note: Message | None  # a caution to show beside the map


def word_map(table: WordVectors, words: Iterable[str] | None = None) -> WordMap:
    """Place words on a plane so that their distances match those of their unit vectors, √(2 − 2 cos).

    Args:
        table: The vectors.
        words: Up to 1,000 words, by default all. Those with no vector or a zero vector are left out.

    Returns:
        A named tuple of the ``words`` that were placed, their ``points`` (one row of two numbers each), the
        ``stress`` (the relative error of the distances, 0 for a perfect map), and a ``note`` of caution or
        None. The axes mean nothing, so draw both at one scale.
    """
    listed = table.index_to_key if words is None else word_list(words)
    drawn = tuple(word for word in listed if word in table and table[word].any())
    if len(drawn) > MAP_WORDS:
        raise InputError(
            "A map holds at most {most:,} words, not {count:,}.", most=MAP_WORDS, count=len(drawn)
        )
    rows = unit(rows_or_zeros(table, drawn))
    target = cdist(rows, rows)
    if target.max(initial=0) < 1e-7:
        return WordMap(drawn, np.zeros((len(drawn), 2)), 0.0, None)
    points, directions = _start(rows - rows.mean(axis=0))
    for _ in range(_ROUNDS):
        pull = target / cdist(points, points).clip(min=1e-9)
        before, points = points, (pull.sum(axis=1)[:, None] * points - pull @ points) / len(drawn)
        if abs(points - before).max() < 1e-6 * target.max():
            break
    stress = float(np.linalg.norm(cdist(points, points) - target) / np.linalg.norm(target))
    note = None
    if len(drawn) > 3 and np.ptp(target[np.triu_indices(len(drawn), 1)]) < _SAME * target.max():
        note = Message("All these words are equally far apart, so neighbours on the map mean nothing.")
    elif directions > 2:
        note = Message(
            "A map has room for two of these words' {count} main directions, and some are equally strong, "
            "so which groups lie side by side is partly arbitrary.",
            count=directions,
        )
    return WordMap(drawn, points, stress, note)


def _start(centred: Floats) -> tuple[Floats, int]:
    """A fixed random view of the two leading components and all that tie with them, and their number."""
    values, vectors = np.linalg.eigh(centred @ centred.T)
    leading = values >= max(values[-2] * (1 - _SAME), values[-1] * _SAME)
    basis, rng = vectors[:, leading], generator(0, "map")
    probe, jitter = rng.normal(size=(2, len(centred), 2))
    left, _, right = np.linalg.svd(basis.T @ probe, full_matrices=False)
    points = (basis * np.sqrt(values[leading])) @ left @ right
    # Words that start on one point would otherwise be parted by rounding noise.
    return points + 0.05 * points.std() * jitter, int(leading.sum())
