"""Keeps one copy of a figure current, by computing only the parts whose keys have changed."""

from .scene import Scene
from .spec import FigureSpec, Frame


class Updates:
    def __init__(self, figure: FigureSpec) -> None:
        self.figure = figure
        self._shown: dict[object, str] = {"pin": repr(None)}

    def is_quick(self, scene: Scene) -> bool:
        """Whether all that is due can be computed at once."""
        now, quick = self._versions(scene), set(self.figure.quick)
        due = [part for part in self.figure.parts if now[part] != self._shown.get(part)]
        return not self.figure.slow or all(part.follows and quick.issuperset(part.follows) for part in due)

    def due(self, scene: Scene) -> list[Frame]:
        """The frames that bring the copy up to this scene. They count as shown from now on."""
        figure, now, shown = self.figure, self._versions(scene), self._shown
        frames = [part.compute(scene) for part in figure.parts if now[part] != shown.get(part)]
        if figure.ghosts and now["pin"] != shown["pin"]:
            frames.append(figure.ghost_frame(scene))
        self._shown = now
        return frames

    def _versions(self, scene: Scene) -> dict[object, str]:
        """As text, because NaN is not equal to itself."""
        parts = {part: repr([scene[key] for key in part.follows]) for part in self.figure.parts}
        return {"pin": repr(scene["pin"]), **parts}  # type: ignore[dict-item]
