"""Everything that a figure may look at: one snapshot of the state, with the core's results for it."""

import math
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from functools import wraps
from itertools import pairwise
from typing import Any, Self, TypeVar

import numpy as np

import trajlift_core as tl
from trajlift_core.common.arrays import Floats
from trajlift_core.common.caching import cached_property
from trajlift_core.common.defaults import SCALES, scale_names

from ..state import RECORDED, Dataset, State
from ..state.edits import category_texts
from ..state.figure_names import chosen_figures
from ..state.pauses import with_pause
from ..state.subjects import Subjects, subjects_of
from ..text import text_for
from .marks import MOST_NAMES_WITH_ROOM, marks_of
from .style import PALETTES

WINDOW = 12  # positions of a sequence that are drawn at once
T = TypeVar("T")


@dataclass(frozen=True)
class TrainedVectors:
    """The results of the training on the page "Seeded or learned?", as far as it has got.

    Attributes:
        versions: For "methods", "tables" and "curves", a value that changes whenever they do. A part
            follows these three names as if they were keys of the state.
        methods: The names of the methods that are compared, whether or not they are ready.
        tables: The word vectors of each method that is ready.
        maps: The two-dimensional map of each method that is ready.
        curves: The scores by the size of the corpus, or None before there are any.
        about: The corpus, its size, the seeds, and heat's ρ and τ. Empty if nothing could be trained.
        status: "waiting", "running", "finished" or "stopped".
    """

    versions: Mapping[str, Hashable]
    methods: tuple[str, ...]
    tables: Mapping[str, Any]
    maps: Mapping[str, Any]
    curves: Any
    about: Mapping[str, Any]
    status: str

    @property
    def is_under_way(self) -> bool:
        return self.status in ("waiting", "running")


class Scene:
    """A read-only snapshot of the state, with what figures derive from it.

    ``scene["rho"]`` is the value of a key. Four more names can be read in that way: "window" is the number,
    from 0, of the stretch of the sequence that is drawn; "category" is the chosen word's; "second_category"
    is the one that the reader has added that word to, if any; and "anonymous" is whether the figure is for
    a file that is handed on, and so must hold nobody's id.

    Attributes:
        dataset: The data on show.
        hierarchy: Its words and groups.
        marks: What is drawn as one node or row: words, or groups of them. See `Marks`.
        vectors: The `TrainedVectors`, for the figures that need training. Otherwise None.
        t: Gives the text for a key in the reader's language, as in ``t("ui.seconds", value=2)``.
        palette: The colours of the theme.
        zoom: The factor on all sizes in pixels. It is above 1 when the type is large.
    """

    def __init__(
        self, dataset: Dataset, values: Mapping[str, Any], vectors: TrainedVectors | None = None
    ) -> None:
        self.dataset = dataset
        self.values = values
        self.vectors = vectors
        self.hierarchy = dataset.hierarchy
        self.marks = marks_of(dataset)
        self.t = text_for(values["lang"])
        self.palette = PALETTES[values["theme"]]
        self.zoom = 1.4 if values["large"] else 1.0

    @classmethod
    def of(cls, state: State, vectors: TrainedVectors | None = None) -> Self:
        """The scene of a state as it is now."""
        return cls(state.dataset, state.values() | dict(vectors.versions if vectors else {}), vectors)

    def __reduce__(self) -> Any:
        return Scene, (self.dataset, self.values, self.vectors)

    def __getitem__(self, key: str) -> Any:
        if key == "latency":
            return self.values["pauses"][self.values["position"] - 1]
        if key == "anonymous":
            return self.values.get(key, False)
        if key == "window":
            return (self.values["position"] - 1) // WINDOW
        if key == "category":
            return category_texts(self.dataset.origin).get(self.hierarchy.paths[self.word_index], "")
        if key == "second_category":
            added = dict(self.values["also"]).get(self["word"], ())
            return category_texts(self.dataset.origin).get(added, "")
        return self.values[key]

    def replace(self, **changes: Any) -> "Scene":
        """A copy with other values for some keys. They are not checked, and no other key follows them."""
        return Scene(self.dataset, {**self.values, **changes}, self.vectors)

    def with_value(self, key: str, value: Any) -> "Scene":
        """The scene after one key has been set. A latency edits the pause at the chosen position."""
        if key == "latency":
            return self.replace(pauses=with_pause(self["pauses"], self["position"], value))
        return self.replace(**{key: value})

    @property
    def chosen_figures(self) -> tuple[int, ...]:
        """The numbers of the figures that fill the screen, alone or on Explore. An article has none."""
        return chosen_figures(self["page"], self["figure"])

    @property
    def trained(self) -> TrainedVectors:
        """`vectors`, for a figure that is drawn only when there are some."""
        assert self.vectors
        return self.vectors

    @property
    def diffusion(self) -> tl.Diffusion:
        """The diffusion on the word graph at the current ρ."""
        return self.dataset.diffusion(self["rho"])

    @cached_property
    def scale_times(self) -> Floats:
        """The diffusion time of each scale."""
        if self["scales"] == "paper":
            return self.diffusion.scale_times
        if self["scales"] == "levels":
            return self.dataset.cached(
                tl.level_times, self["rho"], lambda: tl.level_times(self.diffusion), size=256
            )
        return np.array(self["scales"])

    @property
    def scale_names(self) -> list[str]:
        """The scales' names as the state has them, such as "meso"."""
        return list(scale_names(len(self.scale_times)))

    @property
    def scale_labels(self) -> list[str]:
        """The scales' names in the reader's language."""
        return [self.scale_label(index) for index in range(len(self.scale_times))]

    @property
    def tau(self) -> float:
        """τ as a number, even where the state names a scale."""
        return self.number("tau")

    def number(self, key: str, value: float | str | None = None) -> float:
        """A key's value, or the given one, with a scale's time in place of its name."""
        value = self[key] if value is None else value
        return float(self.scale_times[self.scale_names.index(value)]) if isinstance(value, str) else value

    @cached_property
    def lift(self) -> tl.TrajLift:
        """The method at the current settings. ``lift.times(pauses)`` gives the stretched times."""
        return tl.TrajLift(
            self.diffusion,
            p90=self["p90"],
            r=self["r"],
            cap=self.dataset.cap,
            phi=self["phi"],
            scale_times=self.scale_times,
        )

    @property
    def word_index(self) -> int:
        """The chosen word's index in the hierarchy."""
        return self.hierarchy.index(self["word"])

    @cached_property
    def recalled(self) -> tuple[str, ...]:
        """The words of the sequence on show."""
        return self.dataset.sequence(self["sequence"])[0]

    @cached_property
    def pinned(self) -> "Scene | None":
        """The scene of the pinned sequence, with its own pauses, unless there is none or it is on show."""
        number = self["pinned_sequence"]
        if number is None or number == self["sequence"]:
            return None
        pauses = self.dataset.sequence(number)[1]
        return self.replace(sequence=number, position=1, pauses=pauses, pinned_sequence=None)

    @property
    def sequence_kind(self) -> str:
        """Where the sequence comes from: "example", "cohort", "own" or "recorded"."""
        source = "cohort" if self.dataset.has_invented_recalls else "own"
        return {0: "example", RECORDED: "recorded"}.get(self["sequence"], source)

    @property
    def current(self) -> str:
        """The word at the chosen position."""
        return self.recalled[self["position"] - 1]

    @property
    def window(self) -> range:
        """The positions, from 0, that are drawn. A long sequence is drawn `WINDOW` positions at a time."""
        return range(len(self.recalled))[self["window"] * WINDOW :][:WINDOW]

    def pause_text(self, pause: float) -> str:
        """A pause with its unit, or the word for "unknown" if it is NaN."""
        return self.t("ui.unknown") if math.isnan(pause) else self.t("ui.seconds", value=f"{pause:.3g}")

    def translate(self, name: str) -> str:
        """A word or group name in the reader's language. Users' own words stay as they are."""
        return self.t.words.get(name, name) if self.dataset.words_key else name

    def scale_label(self, index: int) -> str:
        """A scale's name in the reader's language. Scales after the paper's three are numbered."""
        return (
            self.t(f"scale.{SCALES[index]}")
            if index < len(SCALES)
            else self.t("scale.other", number=index + 1)
        )

    def level_label(self, level: int) -> str:
        """A level's name in the reader's language. Level 0 is the words, and level 1 their categories."""
        if level == 1 and self.dataset.has_found_groups:
            return self.t("network.groups")
        return self.t(f"level.{level}") if level < 3 else self.t("level.other", number=level + 1)

    def distance_colour(self, distance: int) -> str:
        """That of the level at which two words share a group. Words that share none are grey."""
        return self.palette.level(distance) if distance < self.hierarchy.depth else self.palette.muted

    def distance_label(self, distance: int) -> str:
        """Words for two words whose nearest shared group is this many levels up. 1 is the same category."""
        if self.dataset.has_found_groups:
            return self.t("network.same_group" if distance == 1 else "network.other_group")
        if distance == self.hierarchy.depth > 1 and self.dataset.is_network:  # they may still have an edge
            return self.t("network.other_group")
        if distance == self.hierarchy.depth:
            return self.t("distance.all" if distance == 1 else "distance.last")
        return (
            self.t(f"distance.{distance}") if distance < 3 else self.t("distance.other", number=distance + 1)
        )

    @cached_property
    def mark_labels(self) -> list[str]:
        """Each mark's name in the reader's language."""
        return self.marks.labels(self.translate)

    @property
    def mark_colours(self) -> list[str]:
        return [self.palette.category(index) for index in self.marks.colours()]

    @property
    def mark_picks(self) -> list[str]:
        """The setting that a click on each mark applies. It chooses the mark's first word."""
        return [f"word={self.hierarchy.words[at]}" for at in self.marks.starts]

    @property
    def slot_labels(self) -> list[str]:
        """The label of each bar in a chart of one word's heat. `Marks.slots` gives the bars' values."""
        if self.marks.collapsed:
            return [self.t("ui.itself"), *self.mark_labels]
        return list(self.mark_labels)

    @property
    def subjects(self) -> Subjects:
        return subjects_of(self.dataset)

    @property
    def mark_subjects(self) -> Floats:
        return self.marks.subjects(self.subjects)

    def slot_subjects(self, word: float = math.nan) -> Floats:
        """As `slot_labels`, for the heat of the word with this index. An axis gives no word."""
        return np.append(word, self.mark_subjects) if self.marks.collapsed else self.mark_subjects

    @property
    def scale_subjects(self) -> list[int]:
        return [*map(self.subjects.scale, range(len(self.scale_times)))]

    @property
    def recalled_subjects(self) -> Floats:
        """For the positions of the sequence that are drawn."""
        return self.subjects.groups(0, self.hierarchy.indices(self.recalled[k] for k in self.window))

    @property
    def subject_labels(self) -> list[str]:
        """The name of each subject in the reader's language, as far as the last scale in use."""
        depth = self.hierarchy.depth
        groups = [name for level in range(1, depth) for name in self.dataset.names(level)]
        labels = [*map(self.translate, (*self.hierarchy.words, *groups))]
        if self.dataset.has_found_groups:
            labels[len(self.hierarchy) :] = [self.t("network.group_of", word=name) for name in groups]
        return [*labels, *map(self.level_label, range(depth)), *self.scale_labels]

    def collapse_note(self, key: str) -> str:
        """The sentence with this text key on what the marks stand for. It is empty if they are words."""
        if not self.marks.collapsed:
            return ""
        groups = self.level_label(self.marks.level)
        groups = self.t("ui.runs", groups=groups) if self.marks.merged else groups
        return self.t(key, count=f"{len(self.hierarchy):,}", groups=groups)

    def ticks_note(self, *, uneven: bool = False) -> str:
        """The sentence on names that an axis of marks may lack room for. ``uneven`` marks can be crowded."""
        may_crowd = len(self.slot_labels) > MOST_NAMES_WITH_ROOM or (uneven and self.marks.collapsed)
        return self.t("open.ticks") if may_crowd else ""

    def grouping_note(self) -> str:
        """The sentence that says which category counts in a mean by category, if words have several."""
        graph = self.dataset.graph
        return self.t("graph.by_first") if graph and graph.source == "categories" else ""

    def gap_note(self) -> str:
        """The sentence on bands that have no gap between them. It is empty on a tree."""
        if not self.dataset.graph:
            return ""
        bands = self.diffusion.bands
        if len(bands) == 1:
            return self.t("graph.one_band")
        pairs = [
            self.t("graph.pair", finer=self.level_label(finer.level), coarser=self.level_label(coarser.level))
            for finer, coarser in pairwise(bands)
            if not coarser.resolved
        ]
        return self.t("graph.no_gaps", pairs=self.t.listing(pairs)) if pairs else ""


def cached_by(*keys: str) -> Callable[[Callable[[Scene], T]], Callable[[Scene], T]]:
    """Cache a function of a scene, for each data set and each combination of values of these keys.

    Name every key that the function reads. Callers share the results, and so must not change them.
    """

    def decorate(function: Callable[[Scene], T]) -> Callable[[Scene], T]:
        @wraps(function)
        def look_up(scene: Scene) -> T:
            return scene.dataset.cached(function, tuple(scene[key] for key in keys), lambda: function(scene))

        return look_up

    return decorate
