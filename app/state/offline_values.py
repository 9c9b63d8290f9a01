"""The values for which an offline file holds frames, beside a slider's own stops."""

import math
from typing import TYPE_CHECKING, Any, NamedTuple

from trajlift_core.common.defaults import R

from .pauses import onsets

if TYPE_CHECKING:
    from ..drawing.scene import Scene

_MOST_WORDS = 40  # in a list whose words can all be chosen
_MOST_ONSETS = 100


class GridDetail(NamedTuple):
    """How fine the grid of an offline file is.

    Attributes:
        level: From 0 for the finest to 3. It picks one of each slider's ``offline_counts``.
        with_words: Whether the reader can choose the word.
        with_lesson: Whether the grid has every value that the exercises need.
    """

    level: int
    with_words: bool = False
    with_lesson: bool = False


def scale_times(scene: "Scene", detail: GridDetail) -> list[Any]:
    """Each scale, by its time and by its name."""
    return [*scene.scale_times.tolist(), *scene.scale_names]


def stretches_for_exercises(scene: "Scene", detail: GridDetail) -> list[float]:
    return [1.2, R, 5.0] if detail.with_lesson else []


def words(scene: "Scene", detail: GridDetail) -> list[str]:
    """A word for each node of the graph. In a long list a node is a whole category."""
    if not detail.with_words or len(scene.marks) > _MOST_WORDS:
        return []
    indices = sorted({*scene.marks.starts.tolist(), scene.word_index})
    return [scene.hierarchy.words[index] for index in indices]


def recorded_pauses(scene: "Scene", detail: GridDetail) -> list[float]:
    """The pauses that are drawn, and the unknown pause."""
    pauses = [scene["pauses"][index] for index in scene.window]
    if detail.with_lesson:
        pauses += scene.dataset.example[1]
    return [*pauses, math.nan]


def word_onsets(scene: "Scene", detail: GridDetail) -> list[float]:
    times = onsets(scene["pauses"])
    return times[:: 1 + len(times) // _MOST_ONSETS].tolist()


def off_and_on(scene: "Scene", detail: GridDetail) -> list[bool]:
    return [False, True]


def subjects(scene: "Scene", detail: GridDetail) -> list[str]:
    """No frame depends on the highlight, so a file can offer every one."""
    return ["", *scene.subjects.names[: len(scene.subject_labels)]]
