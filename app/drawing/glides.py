"""A *glide* is the run of frames between two steps of a talk that show the same figures."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..state import State
from ..text import format_float
from .scene import Scene
from .spec import FigureSpec, Frame
from .updates import outdated, parts_of

FRAME_COUNTS = (60, 30, 15, 8)  # from the smoothest glide to the coarsest. A glide takes a second.


class Moment(NamedTuple):
    """
    Attributes:
        shown: The text of each slider that moves.
        frames: For each figure by its number, the parts that differ from those of the step that is left.
    """

    shown: dict[str, str]
    frames: dict[int, list[Frame]]


def glide(figures: Sequence[FigureSpec], start: Scene, end: Scene, count: int) -> Iterator[Moment]:
    """There are no moments if no slider moves, or if a frame would be slow to compute."""
    followed = {key for figure in figures for key in figure.moved_by}
    keys = [key for key in _gliding_keys() if key in followed and repr(start[key]) != repr(end[key])]
    if not keys or any(figure.slow for figure in figures) or not end.dataset.is_quick_to_solve:
        return
    shown_at_start = {figure.number: outdated(figure, start, {}) for figure in figures}
    for share in (1 - np.cos(np.linspace(0, np.pi, count + 1)[1:-1])) / 2:  # it starts and ends gently
        scene = end.replace(**{key: _between(key, start, end, share) for key in keys})
        sliders = ["latency" if key == "pauses" else key for key in keys]
        frames = {
            figure.number: [
                parts_of(figure)[name].compute(scene)
                for name in outdated(figure, scene, shown_at_start[figure.number])
            ]
            for figure in figures
        }
        yield Moment({key: format_float(scene[key]) for key in sliders if not math.isnan(scene[key])}, frames)


def _gliding_keys() -> list[str]:
    """The pauses take the place of the latency. A replay plays by itself."""
    sliders = [name for name, key in State.declared().items() if key.declaration.slider]
    return ["pauses" if name == "latency" else name for name in sliders if name != "replay"]


def _between(key: str, start: Scene, end: Scene, share: float) -> Any:
    """The value that a hand would reach, if it dragged the slider this share of the way."""
    if key == "pauses":
        first, last = np.array(start[key]), np.array(end[key])
        is_moving = np.isfinite(first - last) & (first != last)
        return tuple(np.where(is_moving, (first + share * (last - first)).round(2), last).tolist())
    slider = State.declared()[key].declaration.slider
    assert slider
    stops = slider.stops(end)
    origin, target = np.interp([start.number(key), end.number(key)], stops, range(len(stops)))
    return float(f"{np.interp(origin + share * (target - origin), range(len(stops)), stops):.4g}")
