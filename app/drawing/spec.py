"""What a figure is: pure functions from a scene to arrays and sentences, and a view that draws them."""

import itertools
import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING, Any

from trajlift_core.common.caching import cached_property

from ..state import State
from ..state.figure_names import FIGURE_NUMBERS, LAST_SHOWN_NUMBER
from .scene import Scene

if TYPE_CHECKING:
    from .figure_plots import FigurePlots

# By the name of a data source, some of its columns.
# By the name of a text slot such as "caption", its sentence. A picture has no caption, but it prints the
# sentence "finding", which states the figure's result.
Frame = dict[str, Any]
FramesAt = Callable[[Scene, Sequence[float]], Iterator[Frame]]

PHONE_WIDTH = 340  # pixels. Figures that place their own labels do so for a plot this wide.
_TIGHTEST_ROWS = 0.85  # as a share of their height on the page
_PAGE_WIDTHS = {"wide": 960, "text": 680, "half": 560, "square": 520}  # in CSS pixels
_TILE_WIDTHS = {"wide": 600, "text": 420, "half": 300, "square": 300}
_TILE_HEIGHT, _COPY_WIDTH = 0.75, 0.8  # as shares of a figure's size on the page
_PAUSE_KEYS = {"pauses", "latency", "position"}  # the latency is the pause at the position


@dataclass(frozen=True)
class Part:
    """A share of a figure's data, with the keys of the state that it follows.

    A part is computed again only when one of its keys changes, and an offline file holds it for each
    combination of just those keys. If an offline file is to move a part by "pauses", that part must give
    equally many rows for each drawn position, each from that position's pause alone. The file can then put
    together any mix of pauses.

    Attributes:
        compute: Gives the part's frame for a scene.
        follows: The keys that it reads.
        batch: One of those keys, and a function that gives the frames for many of its values at once.
        slow: Whether it uses `Dataset.slowly` on any data, so that a page does not come with its sentences.
    """

    compute: Callable[[Scene], Frame]
    follows: tuple[str, ...]
    batch: tuple[str, FramesAt] | None = None
    slow: bool = False

    def frames_at(self, scene: Scene, key: str, values: Sequence[float]) -> Iterable[Frame]:
        """The frame for each of several values of one key."""
        if self.batch and self.batch[0] == key:
            return self.batch[1](scene, values)
        return (self.compute(scene.with_value(key, value)) for value in values)

    def is_moved_by(self, key: str) -> bool:
        return key in self.follows or (key == "latency" and "pauses" in self.follows)


def follows(*keys: str, slow: bool = False) -> Callable[[Callable[[Scene], Frame]], Part]:
    """Make a function from a scene to a frame into a `Part`."""
    return lambda compute: Part(compute, keys, slow=slow)


def follows_in_batches(*keys: str, over: str) -> Callable[[FramesAt], Part]:
    """Make a `Part` of a function that gives the frames for many values of the key ``over``.

    That is quicker where an offline file or a player needs thousands of frames.
    """

    def make_part(frames_at: FramesAt) -> Part:
        return Part(lambda scene: next(frames_at(scene, [scene.number(over)])), keys, (over, frames_at))

    return make_part


@dataclass(frozen=True)
class PlotBox:
    """The place of one plot. Lengths are in CSS pixels, for type of the usual size.

    Attributes:
        height: Its height on the page.
        row: Its row in the figure.
        share: Its share of that row's width.
        least_width: In a narrower place its labels would collide, so the browser makes them smaller.
        has_rows: Whether rows of labels fill its height, so that a lower place needs smaller ones too.
        compact: What becomes of it in a small tile. It is "left out", or it "adapts" and so needs neither its
            least width nor its rows' height. By default it stays as it is.
    """

    height: int
    row: int = 0
    share: float = 1
    least_width: int = 0
    has_rows: bool = False
    compact: str = ""

    @property
    def least_height(self) -> int:
        return round(_TIGHTEST_ROWS * self.height) if self.has_rows else 0


@dataclass(frozen=True)
class OfflineRules:
    """How a figure differs in an offline file.

    Attributes:
        also: Keys that are declared ``offline_if_asked``, and that move this figure.
        fixed: Keys that move other figures of the file, but not this one.
        note: The key of the sentence that tells the reader about ``fixed``.
        holds: The key of the words for what it holds of the user's recalls, beyond counts.
    """

    also: tuple[str, ...] = ()
    fixed: tuple[str, ...] = ()
    note: str = ""
    holds: str = ""


@dataclass(frozen=True)
class FigureSpec:
    """All that the app knows about one figure.

    Attributes:
        name: As in `FIGURE_NUMBERS`, which gives its number.
        parts: What it computes.
        view: Adds one plot to a `FigurePlots` for each box. It runs once, and never sees a slider's value.
        boxes: The layout of its plots, or a function of the scene that gives it.
        controls: The controls that stand under it in the article.
        drawn_for: Keys whose change needs a new view, beyond those that are declared to rebuild all figures.
        ghosts: The sources whose pinned values stay drawn, and "fit" if the axes must leave room for those.
        width: "wide", "text", "square", or "half" to stand beside another figure.
        tile: The least width and height of its plots' compact form, if not those that suit most figures.
        copies: How many copies of it stand side by side. See copies.py.
        pages: The pages that it is on.
        opening: Whether it is the first thing on the first of those pages, and so is sent with the HTML.
        eager: Whether it may be drawn before the reader comes near it.
        template: A template in assets/html with more to show under it, such as a table or a button.
        draws: Its data, beyond the list and the sequence: "recalls", "walks", "corpus" or a saved "model".
            A "small graph" takes the place of the list.
        printed: The keys whose values a picture prints, if not those that it follows.
        shown: Whether a scene has anything for it to show.
        offline: How it differs in an offline file.
    """

    name: str
    parts: Sequence[Part]
    view: Callable[["FigurePlots"], None]
    boxes: Sequence[PlotBox] | Callable[[Scene], Sequence[PlotBox]]
    _: KW_ONLY
    controls: tuple[str, ...] = ()
    drawn_for: tuple[str, ...] = ()
    ghosts: tuple[str, ...] = ()
    width: str = "wide"
    tile: tuple[int, int] | None = None
    copies: int = 1
    pages: tuple[str, ...] = ("explainer",)
    opening: bool = False
    eager: bool = True
    template: str = ""
    draws: str = ""
    printed: tuple[str, ...] = ()
    shown: Callable[[Scene], bool] = lambda scene: True
    offline: OfflineRules = field(default_factory=OfflineRules)

    @property
    def number(self) -> int:
        return FIGURE_NUMBERS[self.name]

    @property
    def shows_number(self) -> bool:
        return self.number <= LAST_SHOWN_NUMBER

    @cached_property
    def follows(self) -> set[str]:
        """The keys that its parts name."""
        return {key for part in self.parts for key in part.follows}

    @cached_property
    def moved_by(self) -> set[str]:
        """The keys whose change may change a part. A part that reads a pause is moved by three keys."""
        return self.follows if self.follows.isdisjoint({"pauses", "latency"}) else self.follows | _PAUSE_KEYS

    @property
    def slow(self) -> bool:
        return any(part.slow for part in self.parts)

    @property
    def needs_training(self) -> bool:
        """Such a figure cannot go in an offline file."""
        return self.draws == "corpus"

    @property
    def uses_sequence(self) -> bool:
        return "sequence" in self.drawn_for or not self.follows.isdisjoint(_PAUSE_KEYS)

    def layout(self, scene: Scene) -> Sequence[PlotBox]:
        return self.boxes(scene) if callable(self.boxes) else self.boxes

    def rows(self, scene: Scene) -> list[list[PlotBox]]:
        return [list(row) for _, row in itertools.groupby(self.layout(scene), lambda box: box.row)]

    @property
    def page_width(self) -> int:
        """About how wide it is on the page, in CSS pixels."""
        return round(_PAGE_WIDTHS[self.width] * (1 if self.copies == 1 else _COPY_WIDTH * self.copies))

    def tile_size(self, scene: Scene) -> tuple[int, int]:
        """The least width and height of its plots in a tile, in CSS pixels."""
        height = sum(max(_TILE_HEIGHT * row[0].height, row[0].least_height) for row in self.rows(scene))
        return self.tile or (_TILE_WIDTHS[self.width], round(height))

    def page_boxes(self, scene: Scene) -> list[dict[str, float]]:
        """The size and the row of each plot on the page, from which the layout of a picture starts."""
        boxes: list[dict[str, float]] = []
        for row in self.rows(scene):
            unit = self.page_width / sum(box.share for box in row)
            boxes += [{"width": round(unit * box.share), "height": box.height, "row": box.row} for box in row]
        return boxes

    def view_key(self, scene: Scene) -> Hashable:
        """One view serves every scene of a data set that has the same key."""
        return self.view, *(scene[key] for key in (*State.names_rebuilding("figures"), *self.drawn_for))

    def has_ghost(self, source: str) -> bool:
        return re.split("[:|]", source)[0] in self.ghosts

    def frame(self, scene: Scene) -> Frame:
        """All the parts, merged."""
        return merged(part.compute(scene) for part in self.parts)

    def ghost_frame(self, scene: Scene) -> Frame:
        """The columns of each source that has a ghost, at the pinned settings. With no pin they are empty."""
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
