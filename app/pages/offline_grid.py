"""The values for which an offline file holds frames. They follow from the declarations of the keys."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..drawing.scene import Scene
from ..drawing.spec import FigureSpec
from ..state import State
from ..state.controls import Slider
from ..state.key import Key
from ..state.offline_values import GridDetail

Grid = dict[str, list[Any]]

# An export takes the first of these that keeps the file within its size.
DETAILS = (GridDetail(0, with_words=True), GridDetail(0), GridDetail(1), GridDetail(2), GridDetail(3))


def grid_for(scenes: Sequence[Scene], detail: GridDetail) -> Grid:
    """One grid for scenes that have the same list, scales and sequence. It has the values of each of them."""
    grid = {name: _values(key, scenes, detail) for name, key in State.declared().items()}
    return {name: values for name, values in grid.items() if values}


def _values(key: Key, scenes: Sequence[Scene], detail: GridDetail) -> list[Any]:
    """The values that a key declares, and for a slider some of its stops. With none, the key is fixed."""
    declare, slider = key.declaration.offline, key.declaration.slider
    declared = declare(scenes[0], detail) if declare else []
    values = [*declared, *(_some_stops(slider, scenes[0], detail) if slider else ())]
    if not values:
        return []
    values += [scene[key.name] for scene in scenes]
    if key.name == "latency":
        values += [scene["pauses"][index] for scene in scenes for index in scene.window]
    return _in_slider_order(values) if slider else [*dict.fromkeys(values)]


def _some_stops(slider: Slider, scene: Scene, detail: GridDetail) -> list[float]:
    if not slider.offline_counts:
        return []
    stops = slider.stops(scene)
    places = np.linspace(0, len(stops) - 1, slider.offline_counts[detail.level]).round().astype(int)
    return [stops[place] for place in places]


def _in_slider_order(values: list[Any]) -> list[Any]:
    """Each value once: the numbers in order, then any names of scales, and last NaN for "unknown"."""
    names = dict.fromkeys(value for value in values if isinstance(value, str))
    numbers = [float(value) for value in values if not isinstance(value, str)]
    known = sorted({number for number in numbers if not math.isnan(number)})
    return [*known, *names, math.nan] if any(map(math.isnan, numbers)) else [*known, *names]


def moving_keys(figure: FigureSpec, grid: Grid) -> list[str]:
    """The keys that move a figure in the file. "pauses" stands for one latency given to every position."""
    declared, rules = State.declared(), figure.offline
    keys = [key for key in (*grid, "pauses") if key not in rules.fixed]
    return [key for key in keys if key in rules.also or not declared[key].declaration.offline_if_asked]
