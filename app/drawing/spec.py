"""What a figure is: pure functions from a scene to arrays and sentences, and a view that draws them."""

import itertools
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from .scene import Scene

# Names of data sources to some of their columns, and of text slots ("caption", "bend") to sentences.
Frame = dict[str, Any]
Batch = Callable[[Scene, Sequence[float]], Iterator[Frame]]


@dataclass(frozen=True)
class Part:
    """A share of a figure's data, with the keys of the state that it follows.

    A part is computed again only when one of its keys changes, and an offline file tabulates it over just
    those keys. One that follows "pauses" must give equally many rows for each drawn position, each from
    that position's pause alone, so that the offline file can put together any mix of pauses.

    Attributes:
        batch: A key, and a function that gives the frames for many of its values at once.
    """

    compute: Callable[[Scene], Frame]
    follows: tuple[str, ...]
    batch: tuple[str, Batch] | None = None


def follows(*keys: str) -> Callable[[Callable[[Scene], Frame]], Part]:
    return lambda compute: Part(compute, keys)


def follows_in_batches(*keys: str, over: str) -> Callable[[Batch], Part]:
    """For a part that an offline file needs thousands of times. ``over`` is "tau", "latency" or "replay"."""
    return lambda frames: Part(lambda scene: next(frames(scene, [scene.number(over)])), keys, (over, frames))


@dataclass(frozen=True)
class PlotBox:
    """The place of one plot: its row, its share of that row, and its height in CSS pixels."""

    height: int
    row: int = 0
    share: float = 1


@dataclass(frozen=True)
class FigureSpec:
    """
    Attributes:
        view: Adds one plot to a `Board` for each box. It is built once, and never sees a slider.
        boxes: The layout, or a function that gives it.
        controls: The controls that sit beside the figure on the whole page.
        drawn_for: Keys whose change needs a new view, beyond the list, scales, language and theme.
        ghosts: Sources whose pinned values stay drawn, and "fit" if the axes must take them in.
        width: "wide", "text", "square", or "half" to stand beside others.
        slow: Whether its parts take long enough to run in the background.
        quick: The keys that a slow figure follows at once, in parts of their own.
        applies: Whether it has a button that applies the query in its sentence "apply".
        eager: Whether it may be drawn before the reader nears it.
        bend: Whether it has a note on where the story bends.
        table: The columns of a table under it, which the source "table" fills.
        draws: Its data, beyond the list and the sequence: "recalls", "walks", "corpus" or any saved "model".
        pages: The pages that it is on.
        shown: Whether the scene has anything for it to show.
    """

    number: int
    parts: Sequence[Part]
    view: Callable[[Any], None]
    boxes: Sequence[PlotBox] | Callable[[Scene], Sequence[PlotBox]]
    controls: tuple[str, ...] = ()
    drawn_for: tuple[str, ...] = ()
    ghosts: tuple[str, ...] = ()
    width: str = "wide"
    slow: bool = False
    quick: tuple[str, ...] = ()
    applies: bool = False
    eager: bool = True
    bend: bool = False
    table: tuple[str, ...] = ()
    draws: str = ""
    pages: tuple[str, ...] = ("explainer",)
    shown: Callable[[Scene], bool] = lambda scene: True

    @property
    def follows(self) -> set[str]:
        return {key for part in self.parts for key in part.follows}

    @property
    def offline(self) -> bool:
        """Whether an offline file can carry it. Training needs Python."""
        return self.draws != "corpus"

    @property
    def uses_sequence(self) -> bool:
        return "sequence" in self.drawn_for or not self.follows.isdisjoint({"position", "pauses", "latency"})

    def layout(self, scene: Scene) -> Sequence[PlotBox]:
        return self.boxes(scene) if callable(self.boxes) else self.boxes

    def rows(self, scene: Scene) -> list[list[PlotBox]]:
        return [list(row) for _, row in itertools.groupby(self.layout(scene), lambda box: box.row)]

    def view_key(self, scene: Scene) -> Hashable:
        """A view serves every scene of one data set that has the same key."""
        return self.number, *(scene[name] for name in ("lang", "theme", "large", "scales", *self.drawn_for))

    def has_ghost(self, name: str) -> bool:
        return name.partition(":")[0] in self.ghosts

    def frame(self, scene: Scene) -> Frame:
        """All the parts, merged."""
        return merged(part.compute(scene) for part in self.parts)

    def frames_ahead(self, scene: Scene, key: str, values: Sequence[float]) -> list[list[Frame]]:
        """For each value of a key, the parts that follow it."""
        runs = [
            part.batch[1](scene, values)
            if part.batch and part.batch[0] == key
            else [part.compute(scene.replace(**{key: value})) for value in values]
            for part in self.parts
            if key in part.follows
        ]
        return [list(frames) for frames in zip(*runs, strict=True)]

    def ghost_frame(self, scene: Scene) -> Frame:
        """The pinned settings' columns, or none, for the sources that have ghosts."""
        frame = self.frame(scene.replace(**scene["pin"] or {}))
        return {
            f"ghost {name}": columns if scene["pin"] else dict.fromkeys(columns, ())
            for name, columns in frame.items()
            if self.has_ghost(name)
        }


def merged(frames: Iterable[Frame]) -> Frame:
    """One frame, in which later columns and sentences replace earlier ones."""
    whole: Frame = {}
    for frame in frames:
        for name, value in frame.items():
            whole[name] = value if isinstance(value, str) else whole.get(name, {}) | value
    return whole
