"""Everything that a figure may look at: one snapshot of the state, with the core's results for it."""

import math
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np

import trajlift_core as tl
from trajlift_core._checks import Floats

from .state import scale_name
from .style import PALETTES
from .subject import Subject
from .text import text_for

WINDOW = 12  # positions of a sequence that are drawn at once


class Scene:
    """Read-only. ``scene["rho"]`` is a raw value of the state; the attributes are derived from those."""

    def __init__(self, subject: Subject, values: Mapping[str, Any], extra: Any = None) -> None:
        self.subject, self.values, self.extra = subject, values, extra
        self.hierarchy, self.units = subject.hierarchy, subject.units
        self.t, self.palette = text_for(values["lang"]), PALETTES[values["theme"]]

    def __getitem__(self, key: str) -> Any:
        if key == "latency":
            return self.values["pauses"][self.values["position"] - 1]
        if key == "window":
            return (self.values["position"] - 1) // WINDOW
        return self.values[key]

    def replace(self, **changes: Any) -> "Scene":
        return Scene(self.subject, {**self.values, **changes}, self.extra)

    @property
    def diffusion(self) -> tl.Diffusion:
        return self.subject.diffusion(self["rho"])

    @cached_property
    def scale_times(self) -> Floats:
        if self["scales"] == "paper":
            return self.diffusion.scale_times
        return tl.level_times(self.diffusion) if self["scales"] == "levels" else np.array(self["scales"])

    @property
    def scale_names(self) -> list[str]:
        return [scale_name(index) for index in range(len(self.scale_times))]

    @property
    def scale_labels(self) -> list[str]:
        return [self.scale_label(index) for index in range(len(self.scale_times))]

    @property
    def scale_colours(self) -> list[str]:
        return [self.palette.scale(index) for index in range(len(self.scale_times))]

    @property
    def tau(self) -> float:
        tau = self["tau"]
        return float(self.scale_times[self.scale_names.index(tau)]) if isinstance(tau, str) else tau

    @cached_property
    def model(self) -> tl.TrajLift:
        return tl.TrajLift(self.diffusion, p90=self["p90"], r=self["r"], scale_times=self.scale_times)

    @property
    def word(self) -> int:
        return self.hierarchy.index(self["word"])

    @cached_property
    def recalled(self) -> tuple[str, ...]:
        return self.subject.sequence(self["sequence"])[0]

    @property
    def current(self) -> str:
        """The word at the chosen position."""
        return self.recalled[self["position"] - 1]

    @property
    def window(self) -> range:
        """The positions, from 0, that are drawn."""
        return range(len(self.recalled))[self["window"] * WINDOW :][:WINDOW]

    @property
    def pause_text(self) -> str:
        pause = self["latency"]
        return self.t("ui.unknown") if math.isnan(pause) else self.t("ui.seconds", value=f"{pause:.3g}")

    def say(self, name: str) -> str:
        """A word or group name in the reader's language. Users' own words stay as they are."""
        return self.t.words.get(name, name) if self.subject.words_key else name

    def scale_label(self, index: int) -> str:
        return self.t(f"scale.{scale_name(index)}") if index < 3 else self.t("scale.other", number=index + 1)

    def level_label(self, level: int) -> str:
        return self.t(f"level.{level}") if level < 3 else self.t("level.other", number=level + 1)

    def distance_label(self, distance: int) -> str:
        if distance == self.hierarchy.depth:
            return self.t("distance.all" if distance == 1 else "distance.last")
        return (
            self.t(f"distance.{distance}") if distance < 3 else self.t("distance.other", number=distance + 1)
        )

    @cached_property
    def unit_labels(self) -> list[str]:
        return self.units.labels(self.say)

    @property
    def unit_colours(self) -> list[str]:
        return [self.palette.category(index) for index in self.units.colours()]

    @property
    def unit_picks(self) -> list[str]:
        """What a click on each unit sets."""
        return [f"word={self.hierarchy.words[at]}" for at in self.units.starts]

    @property
    def slot_labels(self) -> list[str]:
        """The labels that go with `Units.slots`."""
        return [self.t("ui.itself")] * self.units.collapsed + self.unit_labels

    @property
    def slot_colours(self) -> list[str]:
        return [self.palette.ink] * self.units.collapsed + self.unit_colours

    def collapse_note(self, key: str) -> str:
        """A sentence on what the marks stand for, if they are not words."""
        if not self.units.collapsed:
            return ""
        groups = self.level_label(self.units.level)
        groups = self.t("ui.runs", groups=groups) if self.units.merged else groups
        return self.t(key, count=f"{len(self.hierarchy):,}", groups=groups)
