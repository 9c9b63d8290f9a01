"""Keeps a drawn figure current, by computing only the parts whose keys have changed.

A part's *version* stands for the values of the keys that it follows. Whoever shows a figure keeps the
version of each part, and is given just the parts whose versions differ from those of a new scene.
"""

from collections.abc import Mapping

from .scene import Scene
from .spec import FigureSpec, Frame, Part

Versions = dict[str, str]  # by the index of a part, or "pin" for the ghosts


def parts_of(figure: FigureSpec) -> dict[str, Part]:
    """The figure's parts by name, and its ghosts as one more part."""
    parts = {str(index): part for index, part in enumerate(figure.parts)}
    if figure.ghosts:
        parts["pin"] = Part(figure.ghost_frame, ("pin",))
    return parts


def version_of(part: Part, scene: Scene) -> str:
    values = repr([scene[key] for key in part.follows])  # as text, because NaN is not equal to itself
    return f"{hash(values):x}"


def outdated(figure: FigureSpec, scene: Scene, have: Mapping[str, str]) -> Versions:
    """The parts that differ from those on show, each with its new version."""
    versions = {name: version_of(part, scene) for name, part in parts_of(figure).items()}
    if not scene["pin"] and "pin" not in have:  # a new drawing has no ghosts to clear
        versions.pop("pin", None)
    return {name: version for name, version in versions.items() if version != have.get(name)}


class Updates:
    """The versions of one drawing that Python keeps current itself, such as a component's or a film's."""

    def __init__(self, figure: FigureSpec) -> None:
        self._figure = figure
        self._have: Versions = {}

    def due(self, scene: Scene) -> list[Frame]:
        """The frames that bring the drawing up to this scene. They count as shown from now on."""
        versions, parts = outdated(self._figure, scene, self._have), parts_of(self._figure)
        frames = [parts[name].compute(scene) for name in versions]
        self._have |= versions
        return frames
