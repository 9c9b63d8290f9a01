"""Everything that a figure may look at: one snapshot of the state, with the core's results for it."""

import math
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import Any, Self, TypeVar

import numpy as np

import trajlift_core as tl
from trajlift_core.arrays import Floats
from trajlift_core.scales import SCALES, scale_names

from ..state import RECORDED, Dataset, State
from ..state.edits import category_texts
from ..state.pauses import with_pause
from ..text import text_for
from .marks import marks_of
from .style import PALETTES

WINDOW = 12  # positions of a sequence that are drawn at once
T = TypeVar("T")


@dataclass(frozen=True)
class TrainedVectors:
    """The second page's results at one moment.

    Attributes:
        versions: What figures follow as "methods", "tables" and "curves".
        about: The corpus, its size, the seeds, and heat's ρ and τ. Empty if nothing could be trained.
    """

    versions: Mapping[str, Hashable]
    methods: tuple[str, ...]
    tables: Mapping[str, Any]
    maps: Mapping[str, Any]
    curves: Any
    about: Mapping[str, Any]


class Scene:
    """Read-only. ``scene["rho"]`` is a value of the state; the attributes are derived from those."""

    def __init__(self, dataset: Dataset, values: Mapping[str, Any], vectors: Any = None) -> None:
        self.dataset, self.values, self.vectors = dataset, values, vectors
        self.hierarchy, self.marks = dataset.hierarchy, marks_of(dataset)
        self.t, self.palette = text_for(values["lang"]), PALETTES[values["theme"]]
        self.zoom = 1.4 if values["large"] else 1.0

    @classmethod
    def of(cls, state: State, vectors: TrainedVectors | None = None) -> Self:
        return cls(state.dataset, state.values() | dict(vectors.versions if vectors else {}), vectors)

    def __getitem__(self, key: str) -> Any:
        if key == "latency":
            return self.values["pauses"][self.values["position"] - 1]
        if key == "anonymous":  # whether it is for a file that is handed on, which holds nobody's id
            return self.values.get(key, False)
        if key == "window":
            return (self.values["position"] - 1) // WINDOW
        if key == "category":
            return category_texts(self.dataset.origin).get(self.hierarchy.paths[self.word_index], "")
        return self.values[key]

    def replace(self, **changes: Any) -> "Scene":
        return Scene(self.dataset, {**self.values, **changes}, self.vectors)

    def with_value(self, key: str, value: Any) -> "Scene":
        """The scene after one key has been set. A latency edits the pause at the chosen position."""
        if key == "latency":
            return self.replace(pauses=with_pause(self["pauses"], self["position"], value))
        return self.replace(**{key: value})

    @property
    def diffusion(self) -> tl.Diffusion:
        return self.dataset.diffusion(self["rho"])

    @cached_property
    def scale_times(self) -> Floats:
        if self["scales"] == "paper":
            return self.diffusion.scale_times
        return tl.level_times(self.diffusion) if self["scales"] == "levels" else np.array(self["scales"])

    @property
    def scale_names(self) -> list[str]:
        return list(scale_names(len(self.scale_times)))

    @property
    def scale_labels(self) -> list[str]:
        return [self.scale_label(index) for index in range(len(self.scale_times))]

    @property
    def scale_colours(self) -> list[str]:
        return [self.palette.scale(index) for index in range(len(self.scale_times))]

    @property
    def tau(self) -> float:
        return self.number("tau")

    def number(self, key: str, value: float | str | None = None) -> float:
        """A key's value, or the given one, with a scale's time in place of its name."""
        value = self[key] if value is None else value
        return float(self.scale_times[self.scale_names.index(value)]) if isinstance(value, str) else value

    @cached_property
    def lift(self) -> tl.TrajLift:
        return tl.TrajLift(self.diffusion, p90=self["p90"], r=self["r"], scale_times=self.scale_times)

    @property
    def word_index(self) -> int:
        return self.hierarchy.index(self["word"])

    @cached_property
    def recalled(self) -> tuple[str, ...]:
        return self.dataset.sequence(self["sequence"])[0]

    @property
    def sequence_kind(self) -> str:
        """Where the sequence comes from: "example", "cohort", "own" or "recorded"."""
        source = "cohort" if self.dataset.own_recalls is None else "own"
        return {0: "example", RECORDED: "recorded"}.get(self["sequence"], source)

    @property
    def current(self) -> str:
        """The word at the chosen position."""
        return self.recalled[self["position"] - 1]

    @property
    def window(self) -> range:
        """The positions, from 0, that are drawn."""
        return range(len(self.recalled))[self["window"] * WINDOW :][:WINDOW]

    def pause_text(self, pause: float) -> str:
        return self.t("ui.unknown") if math.isnan(pause) else self.t("ui.seconds", value=f"{pause:.3g}")

    def translate(self, name: str) -> str:
        """A word or group name in the reader's language. Users' own words stay as they are."""
        return self.t.words.get(name, name) if self.dataset.words_key else name

    def scale_label(self, index: int) -> str:
        return (
            self.t(f"scale.{SCALES[index]}")
            if index < len(SCALES)
            else self.t("scale.other", number=index + 1)
        )

    def level_label(self, level: int) -> str:
        return self.t(f"level.{level}") if level < 3 else self.t("level.other", number=level + 1)

    def distance_label(self, distance: int) -> str:
        if distance == self.hierarchy.depth:
            return self.t("distance.all" if distance == 1 else "distance.last")
        return (
            self.t(f"distance.{distance}") if distance < 3 else self.t("distance.other", number=distance + 1)
        )

    @cached_property
    def mark_labels(self) -> list[str]:
        return self.marks.labels(self.translate)

    @property
    def mark_colours(self) -> list[str]:
        return [self.palette.category(index) for index in self.marks.colours()]

    @property
    def mark_picks(self) -> list[str]:
        """What a click on each mark sets."""
        return [f"word={self.hierarchy.words[at]}" for at in self.marks.starts]

    @property
    def slot_labels(self) -> list[str]:
        """The labels that go with `Marks.slots`."""
        return [self.t("ui.itself")] * self.marks.collapsed + self.mark_labels

    @property
    def slot_colours(self) -> list[str]:
        return [self.palette.ink] * self.marks.collapsed + self.mark_colours

    def collapse_note(self, key: str) -> str:
        """A sentence on what the marks stand for, if they are not words."""
        if not self.marks.collapsed:
            return ""
        groups = self.level_label(self.marks.level)
        groups = self.t("ui.runs", groups=groups) if self.marks.merged else groups
        return self.t(key, count=f"{len(self.hierarchy):,}", groups=groups)


def cached_by(*keys: str) -> Callable[[Callable[[Scene], T]], Callable[[Scene], T]]:
    """Keep a function's results with their data set, by the values of some keys. They must not be changed."""

    def decorate(function: Callable[[Scene], T]) -> Callable[[Scene], T]:
        @wraps(function)
        def look_up(scene: Scene) -> T:
            return scene.dataset.cached(function, tuple(scene[key] for key in keys), lambda: function(scene))

        return look_up

    return decorate
