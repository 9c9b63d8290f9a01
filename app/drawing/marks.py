"""A *mark* is what a figure draws as one node or row: a word or, in a long list, a group of words."""

from collections.abc import Callable

import numpy as np

from trajlift_core import Hierarchy
from trajlift_core.common.arrays import Floats, Ints

from ..state import Dataset
from ..state.subjects import MOST_WORDS_DRAWN, Subjects

MOST_NAMES_WITH_ROOM = 24  # along one axis, on a phone
MOST_NETWORK_WORDS = 150  # up to this many, a network is drawn whole, and its matrices have a row for each
_MOST_GROUPS = 64
_RUNS = 32


class Partition:
    """A division of the words into sets, which adds up values by set. ``len`` counts the sets.

    Args:
        of: For each word, the index of its set.
        blocks: For each word, the number of its block, as `Diffusion.blocks` gives it.

    Attributes:
        sizes: For each set, how many words it has.
        starts: Where each set begins, once the words are sorted by set.
    """

    def __init__(self, of: Ints, blocks: Ints) -> None:
        self.of = of
        self.sizes = np.bincount(of)
        self.starts = np.cumsum(self.sizes) - self.sizes
        self._words_by_set = np.argsort(of, kind="stable")
        # A row for each set, and a column for each block.
        self._words_per_block = np.zeros((len(self), blocks.max() + 1))
        np.add.at(self._words_per_block, (of, blocks), 1)

    def __len__(self) -> int:
        return len(self.sizes)

    def pair_means(self, between_blocks: Floats, alone: float) -> Floats:
        """For each two sets, the mean of a value, such as a weight, over their pairs of different words.

        Args:
            between_blocks: A square matrix with the value for a pair of words, by their two blocks.
            alone: The result where there is no such pair, which is for a set of one word with itself.
        """
        totals = self._words_per_block @ between_blocks @ self._words_per_block.T
        totals -= np.diag(self._words_per_block @ np.diag(between_blocks))
        pairs = np.outer(self.sizes, self.sizes) - np.diag(self.sizes)
        return np.where(pairs > 0, totals / np.maximum(pairs, 1), alone)

    def sums(self, vectors: Floats) -> Floats:
        """Add up the last axis, which runs over the words, within each set."""
        return np.add.reduceat(vectors.take(self._words_by_set, axis=-1), self.starts, axis=-1)


class Marks(Partition):
    """The marks of a hierarchy. Each is a stretch of neighbouring words, and ``len(marks)`` counts them.

    A list of up to 40 words has a mark for each word. A longer list has a mark for each group of the finest
    level that has from 2 to 64 groups. If there is no such level, the coarsest groups are merged into 32
    runs.

    Args:
        hierarchy: The words and their groups.
        blocks: For each word, the number of its block, as `Diffusion.blocks` gives it.
        most_words: Another limit than 40.

    Attributes:
        level: The level whose groups are drawn, or merged into runs. Level 0 is the words.
        collapsed: Whether there are fewer marks than words.
        merged: Whether the marks are runs of groups.
        of: For each word, the index of its mark.
        sizes: For each mark, how many words it has.
        starts: For each mark, the index of its first word.
    """

    def __init__(self, hierarchy: Hierarchy, blocks: Ints, most_words: int = MOST_WORDS_DRAWN) -> None:
        self.hierarchy = hierarchy
        counts = [len(hierarchy.sizes(level)) for level in range(hierarchy.depth)]
        fits = [k for k, count in enumerate(counts) if 1 < count <= (_MOST_GROUPS if k else most_words)]
        self.merged = not fits
        self.level = fits[0] if fits else max(k for k, count in enumerate(counts) if count > 1)
        ids = hierarchy.group_ids(self.level)
        super().__init__(ids * _RUNS // counts[self.level] if self.merged else ids, blocks)
        self.collapsed = len(self) < len(hierarchy)

    def labels(self, translate: Callable[[str], str]) -> list[str]:
        """The name of each mark. A run is named by its first and last groups."""
        names = [translate(path[-1]) for path in self.hierarchy.groups(self.level)]
        ids = self.hierarchy.group_ids(self.level)
        ends = zip(ids[self.starts], ids[self.starts + self.sizes - 1], strict=True)
        return [names[first] if first == last else f"{names[first]} – {names[last]}" for first, last in ends]

    def subjects(self, subjects: Subjects) -> Floats:
        """What each mark stands for. A run of groups is no subject, and has NaN."""
        return np.full(len(self), np.nan) if self.merged else subjects.groups(self.level, range(len(self)))

    def colours(self) -> list[int]:
        """For each mark, an index for `Palette.category`: a word's category, or a group's own number."""
        ids = self.hierarchy.group_ids(1)[self.starts] if self.level == 0 else np.arange(len(self))
        return ids.tolist()

    def slots(self, vectors: Floats, word: int, *, mean: bool = False) -> Floats:
        """Turn values by word into values by *slot*. A slot is a bar in a chart of one word's heat.

        In a short list each word has a slot. Where marks are collapsed, the word itself would be lost in its
        group. So it has the first slot, and then each mark has a slot for the sum over its other words.

        Args:
            vectors: An array whose last axis runs over the words.
            word: The index of the word that the vectors belong to.
            mean: Whether a mark's slot holds the mean, and not the sum.
        """
        if not self.collapsed:
            return vectors
        rest = vectors.copy()
        rest[..., word] = 0
        by_mark = self.sums(rest)
        if mean:
            other_words = self.sizes.copy()
            other_words[self.of[word]] -= 1
            by_mark = by_mark / np.maximum(other_words, 1)
        return np.concatenate([vectors[..., [word]], by_mark], axis=-1)


def marks_of(dataset: Dataset) -> Marks:
    """The marks of a data set, which are cached with it."""
    return dataset.cached(Marks, None, lambda: Marks(dataset.hierarchy, dataset.blocks))


def matrix_marks_of(dataset: Dataset) -> Marks:
    """The rows of figures 2 and 4. On a network, a mean by group would hide which words have edges."""
    if not dataset.is_network:
        return marks_of(dataset)
    return dataset.cached(
        Marks, "matrix", lambda: Marks(dataset.hierarchy, dataset.blocks, MOST_NETWORK_WORDS)
    )
