"""What a figure is: pure functions from a scene to arrays and sentences, and a view that draws them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ..scene import Scene

if TYPE_CHECKING:
    from .chart import Board

# Names of data sources to some of their columns, and of text slots ("caption", "bend") to sentences.
Frame = dict[str, Any]


@dataclass(frozen=True)
class Part:
    """A share of a figure's data, with the keys of the state that it follows.

    A part is computed again only when one of its keys changes, and an offline file tabulates it over just
    those keys. One that follows "pauses" must give equally many rows for each drawn position, each from
    that position's pause alone, so that the offline file can put together any mix of pauses.
    """

    compute: Callable[[Scene], Frame]
    follows: tuple[str, ...]


def follows(*keys: str) -> Callable[[Callable[[Scene], Frame]], Part]:
    return lambda compute: Part(compute, keys)


@dataclass(frozen=True)
class Panel:
    """The place of one plot: its row, its share of that row, and its height in CSS pixels."""

    height: int
    row: int = 0
    share: float = 1


@dataclass(frozen=True)
class Figure:
    """
    Attributes:
        view: Adds one plot to the board for each panel. It is built once, and never sees a slider.
        panels: The layout, or a function that gives it.
        controls: The controls that sit beside the figure on the whole page.
        drawn_for: Keys whose change needs a new view, beyond the list, scales, language and theme.
        ghosts: Sources whose pinned values stay drawn.
        width: "wide", "text", or "half" to pair with a neighbour.
        slow: Whether its parts take long enough to run in the background.
        eager: Whether it may be drawn before the reader nears it.
        bend: Whether it has a note on where the story bends.
        table: The columns of a table under it, which the source "table" fills.
        shown: Whether the scene has anything for it to show.
    """

    number: int
    parts: Sequence[Part]
    view: Callable[["Board"], None]
    panels: Sequence[Panel] | Callable[[Scene], Sequence[Panel]]
    controls: tuple[str, ...] = ()
    drawn_for: tuple[str, ...] = ()
    ghosts: tuple[str, ...] = ()
    width: str = "wide"
    slow: bool = False
    eager: bool = True
    bend: bool = False
    table: tuple[str, ...] = ()
    shown: Callable[[Scene], bool] = lambda scene: True

    @property
    def follows(self) -> set[str]:
        return {key for part in self.parts for key in part.follows}

    def layout(self, scene: Scene) -> Sequence[Panel]:
        return self.panels(scene) if callable(self.panels) else self.panels

    def haunted(self, name: str) -> bool:
        return name.partition(":")[0] in self.ghosts

    def frame(self, scene: Scene) -> Frame:
        """All the parts, merged."""
        merged: Frame = {}
        for part in self.parts:
            for name, value in part.compute(scene).items():
                merged[name] = value if isinstance(value, str) else merged.get(name, {}) | value
        return merged
