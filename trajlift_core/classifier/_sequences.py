"""Sequences as padded arrays, the form that the networks take."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from ..common.arrays import Floats, Ints
from ..hierarchy import Hierarchy


class Sequences(NamedTuple):
    words: Ints  # (B, K): positions in the hierarchy
    pauses: Floats  # (B, K): NaN where unknown, and in the padding
    lengths: Ints  # (B,)

    def take(self, rows: Ints | slice) -> "Sequences":
        return Sequences(self.words[rows], self.pauses[rows], self.lengths[rows])

    def shuffled(self, rng: np.random.Generator) -> "Sequences":
        """Each sequence with its known pauses in a random order. Unknown ones stay where they are."""
        pauses = self.pauses.copy()
        for row in pauses:
            known = ~np.isnan(row)
            row[known] = rng.permutation(row[known])
        return self._replace(pauses=pauses)


def pad(hierarchy: Hierarchy, recalls: Iterable[Any]) -> Sequences:
    """Pad anything whose items have ``words`` and ``pauses``."""
    items = list(recalls)
    lengths = np.array([len(item.words) for item in items], dtype=np.intp)
    mask = np.arange(lengths.max(initial=0)) < lengths[:, None]
    words, pauses = np.zeros(mask.shape, dtype=np.intp), np.full(mask.shape, np.nan)
    words[mask] = hierarchy.indices(word for item in items for word in item.words)
    pauses[mask] = np.concatenate([[], *(item.pauses for item in items)])
    return Sequences(words, pauses, lengths)
