"""What one browser is showing, so that a reply carries only what it lacks."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from ..drawing.scene import Scene
from ..drawing.spec import Frame
from ..drawing.updates import Updates
from ..figures import FIGURES
from . import encoding
from .page import Page

# A change to one of these needs a new page.
_LAYOUT = ("lang", "theme", "large", "controls", "page", "figure", "scales", "sequence", "window", "by")
_OPENING = 24
_BACKGROUND = ThreadPoolExecutor(2, "trajlift-figure")


def layout_of(scene: Scene) -> Hashable:
    return scene.dataset, scene.values.get("methods"), *(scene[key] for key in _LAYOUT)


class Screen:
    """One page's HTML and figures. A new layout gets a new screen.

    Args:
        versions: Of the templates that are rendered again, on their own, when their version changes.
    """

    def __init__(self, scene: Scene, versions: Mapping[str, Hashable], context: Mapping[str, Any]) -> None:
        self.layout, self._versions, self._context = layout_of(scene), versions, context
        numbers = scene["figure"] or [n for n, figure in FIGURES.items() if scene["page"] in figure.pages]
        self._updates = {n: Updates(FIGURES[n]) for n in numbers if FIGURES[n].shown(scene)}
        self._slow: dict[int, tuple[Scene, Future[list[Frame]]]] = {}

    def page(self, scene: Scene) -> Page:
        return Page(scene, [FIGURES[number] for number in self._updates], **self._context)

    def fragments(self, scene: Scene, versions: Mapping[str, Hashable]) -> dict[str, str]:
        changed = [name for name, version in versions.items() if version != self._versions.get(name)]
        self._versions = versions
        return {name: self.page(scene).render(f"{name}.html") for name in changed}

    def mount(self, numbers: Iterable[int], scene: Scene) -> dict[int, str]:
        """Empty drawings of figures, whose next frames are whole."""
        self.forget(numbers)
        return {number: encoding.drawing(FIGURES[number], scene) for number in numbers}

    def forget(self, numbers: Iterable[int] | None = None) -> None:
        for number in self._updates if numbers is None else numbers:
            self._updates[number] = Updates(self._updates[number].figure)
            self._slow.pop(number, None)

    def frames(self, number: int, scene: Scene) -> list[dict[str, Any]] | None:
        """The parts that the browser lacks, or None while a slow figure is being computed."""
        updates = self._updates[number]
        frames = self._in_background(updates, scene) if updates.figure.slow else updates.due(scene)
        return None if frames is None else [encoding.encode(frame) for frame in frames]

    def first_figures(self, scene: Scene) -> dict[str, Any]:
        """The drawings and frames of the first screen, which come with the page."""
        wanted = scene["figure"][:4] or [_OPENING] * (scene["page"] == "explainer")
        numbers = [n for n in wanted if n in self._updates and FIGURES[n].eager and not FIGURES[n].slow]
        numbers = [] if scene.vectors else numbers
        return {"drawings": self.mount(numbers, scene), "frames": {n: self.frames(n, scene) for n in numbers}}

    def frames_ahead(self, number: int, key: str, values: Sequence[float], scene: Scene) -> list[Any]:
        """What a figure would show at other values of a key, for a player to keep."""
        runs = self._updates[number].figure.frames_ahead(scene, key, values)
        return [[encoding.encode(frame) for frame in frames] for frames in runs]

    def _in_background(self, updates: Updates, scene: Scene) -> list[Frame] | None:
        number = updates.figure.number
        if number in self._slow:
            started_for, work = self._slow[number]
            if not work.done():
                return None
            del self._slow[number]
            if all(started_for[key] == scene[key] for key in updates.figure.follows):
                return work.result()
            self.forget([number])
        if self._updates[number].is_quick(scene):
            return self._updates[number].due(scene)
        self._slow[number] = scene, _BACKGROUND.submit(self._updates[number].due, scene)
        return None
