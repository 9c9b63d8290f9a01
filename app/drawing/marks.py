"""What a figure draws as one row or node: a word or, where words no longer fit, a group."""

from collections.abc import Callable

import numpy as np

from trajlift_core import Hierarchy
from trajlift_core.arrays import Floats

from ..state import Dataset

_MOST_WORDS, _MOST_GROUPS, _RUNS = 40, 64, 32


class Marks:
    """A hierarchy cut into at most 64 runs of neighbouring words.

    They are the words, or the groups of the finest level that fits. If no level with two or more groups
    fits, they are 32 equal runs of the coarsest groups.

    Attributes:
        level: The level whose groups are drawn, or merged into runs.
        merged: Whether marks are such runs.
        of: The mark of each word.
    """

    def __init__(self, hierarchy: Hierarchy) -> None:
        self.hierarchy = h = hierarchy
        counts = [len(h.sizes(level)) for level in range(h.depth)]
        fits = [k for k, count in enumerate(counts) if 1 < count <= (_MOST_GROUPS if k else _MOST_WORDS)]
        self.merged = not fits
        self.level = fits[0] if fits else max(k for k, count in enumerate(counts) if count > 1)
        ids = h.group_ids(self.level)
        self.of = ids * _RUNS // counts[self.level] if self.merged else ids
        self.sizes = np.bincount(self.of)
        self.starts = np.cumsum(self.sizes) - self.sizes
        self.collapsed = len(self) < len(h)
        self._counts = np.zeros((len(self), len(h.sizes(1))))
        np.add.at(self._counts, (self.of, h.group_ids(1)), 1)

    def __len__(self) -> int:
        return len(self.sizes)

    def labels(self, translate: Callable[[str], str]) -> list[str]:
        names = [translate(path[-1]) for path in self.hierarchy.groups(self.level)]
        ids = self.hierarchy.group_ids(self.level)
        ends = zip(ids[self.starts], ids[self.starts + self.sizes - 1], strict=True)
        return [names[first] if first == last else f"{names[first]} – {names[last]}" for first, last in ends]

    def colours(self) -> list[int]:
        """The number of each mark's category, or its own where it is a category or more."""
        ids = self.hierarchy.group_ids(1)[self.starts] if self.level == 0 else np.arange(len(self))
        return ids.tolist()

    def pair_means(self, between_categories: Floats, alone: float) -> Floats:
        """The mean of a G × G pair value over the pairs of different words in each two marks."""
        totals = self._counts @ between_categories @ self._counts.T
        totals -= np.diag(self._counts @ np.diag(between_categories))
        pairs = np.outer(self.sizes, self.sizes) - np.diag(self.sizes)
        return np.where(pairs > 0, totals / np.maximum(pairs, 1), alone)

    def sums(self, vectors: Floats) -> Floats:
        return np.add.reduceat(vectors, self.starts, axis=-1)

    def slots(self, vectors: Floats, word: int, *, mean: bool = False) -> Floats:
        """Vectors over words as bars. Collapsed, the word comes first, then each mark without it."""
        if not self.collapsed:
            return vectors
        rest = vectors.copy()
        rest[..., word] = 0
        others = np.maximum(self.sizes - (np.arange(len(self)) == self.of[word]), 1)
        return np.concatenate([vectors[..., [word]], self.sums(rest) / (others if mean else 1)], axis=-1)


def marks_of(dataset: Dataset) -> Marks:
    return dataset.cached(Marks, None, lambda: Marks(dataset.hierarchy))
