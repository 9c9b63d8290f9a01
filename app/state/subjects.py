"""A *subject* is what a mark can stand for, and so what a highlight can name."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import param

from trajlift_core import Hierarchy, InputError
from trajlift_core.common.arrays import Floats
from trajlift_core.common.defaults import scale_names
from trajlift_core.common.words import fold

from .dataset import Dataset
from .key import Key
from .method_kinds import MOST_SCALES, scales_of
from .values import escaped, to_text

if TYPE_CHECKING:
    from .state import State

MOST_WORDS_DRAWN = 40  # A longer list is drawn by its groups, of which a few are open.
_LEVEL_NAMES = ("words", "categories", "domains")


class Subjects:
    """Numbers the subjects of a list: its words, then its groups, then its levels, and last the scales.

    So a word's number is its index in the list. A figure puts these numbers in a column named "subject".

    Attributes:
        names: How a link names each. If an earlier subject has the same name, a prefix tells the later one
            apart, as in "group:fruit" or "scale:macro".
        spans: For each group, the index of its first word, and of the word after its last.
    """

    def __init__(self, hierarchy: Hierarchy) -> None:
        self._hierarchy = hierarchy
        self.names = list(hierarchy.words)
        self.spans: list[tuple[int, int]] = []
        self._numbers = {fold(word): number for number, word in enumerate(self.names)}
        self._first_of_level = [0]

        levels = range(1, hierarchy.depth)
        counts = Counter(fold(path[-1]) for level in levels for path in hierarchy.groups(level))
        for level in levels:
            self._first_of_level.append(len(self.names))
            starts = hierarchy.starts(level)
            self.spans += zip(starts.tolist(), (starts + hierarchy.sizes(level)).tolist(), strict=True)
            for path in hierarchy.groups(level):
                whole_path = "/".join(map(escaped, path))
                self._add("group", path[-1] if counts[fold(path[-1])] == 1 else whole_path)
        self.first_level = len(self.names)
        for level in range(hierarchy.depth):
            self._add("level", _LEVEL_NAMES[level] if level < len(_LEVEL_NAMES) else f"level{level + 1}")
        self.first_scale = len(self.names)
        for name in scale_names(MOST_SCALES):
            self._add("scale", name)

    def _add(self, kind: str, name: str) -> None:
        number, with_prefix = len(self.names), f"{kind}:{name}"
        self.names.append(with_prefix if fold(name) in self._numbers else name)
        for spelling in (name, with_prefix):
            self._numbers.setdefault(fold(spelling), number)

    def find(self, name: str) -> int | None:
        """The number of the subject with this name, in any letter case."""
        return self._numbers.get(fold(name))

    def groups(self, level: int, indices: Any) -> Floats:
        """The numbers of some groups of one level. Level 0 is the words. The whole list has NaN."""
        first = self._first_of_level[level] if level < self._hierarchy.depth else np.nan
        return first + np.asarray(indices, float)

    def covering(self, words: Sequence[int]) -> float:
        """The number of the smallest word or group that has all these words, given by their indices."""
        for level in range(self._hierarchy.depth):
            ids = self._hierarchy.group_ids(level)
            if ids[min(words)] == ids[max(words)]:
                return self._first_of_level[level] + float(ids[min(words)])
        return np.nan

    def level(self, level: int) -> int:
        return self.first_level + level

    def scale(self, index: int) -> int:
        return self.first_scale + index

    def words_of(self, number: int) -> range:
        """The indices of a subject's words. A level or a scale has none."""
        if number < len(self._hierarchy):
            return range(number, number + 1)
        return range(*self.spans[number - len(self._hierarchy)]) if number < self.first_level else range(0)


def subjects_of(dataset: Dataset) -> Subjects:
    return dataset.cached(Subjects, None, lambda: Subjects(dataset.hierarchy))


class Highlight(Key, param.Parameter):
    """The name of a subject, or nothing."""

    def read(self, value: Any, state: "State") -> str:
        if not (name := "" if value is None else to_text(value)):
            return ""
        subjects, scales = subjects_of(state.dataset), scales_of(state)
        number = subjects.find(name)
        if number is None or number >= subjects.scale(len(scales)):
            raise InputError(
                "It must be a word or a group of the list, or one of {options}.",
                options=", ".join(subjects.names[subjects.first_level : subjects.scale(len(scales))]),
            )
        return subjects.names[number]

    def is_private(self, value: str, state: "State") -> bool:
        subjects = subjects_of(state.dataset)
        number = subjects.find(value)
        return number is not None and bool(subjects.words_of(number))


def open_highlighted_category(state: "State") -> None:
    """A long list opens the category of the chosen word, so a highlighted word becomes the chosen one."""
    subjects, words = subjects_of(state.dataset), state.dataset.hierarchy.words
    number = subjects.find(state.highlight)
    highlighted = range(0) if number is None else subjects.words_of(number)
    is_elsewhere = state.dataset.hierarchy.index(state.word) not in highlighted
    if len(words) > MOST_WORDS_DRAWN and highlighted and is_elsewhere:
        state.word = words[highlighted[0]]
