"""The values for which an offline file holds frames. They follow from the declarations of the keys."""

import math
from typing import Any

import numpy as np

from ..drawing.scene import Scene
from ..drawing.spec import FigureSpec
from ..state import State
from ..state.controls import Slider
from ..state.key import Key
from ..state.offline_values import GridDetail
from ..state.tour import TOUR

Grid = dict[str, list[Any]]

# An export takes the first of these that keeps the file within its size.
DETAILS = (GridDetail(0, with_words=True), GridDetail(0), GridDetail(1), GridDetail(2), GridDetail(3))


def grid_for(scene: Scene, detail: GridDetail) -> Grid:
    grid = {name: _values(key, scene, detail) for name, key in State.declared().items()}
    return {name: values for name, values in grid.items() if values}


def _values(key: Key, scene: Scene, detail: GridDetail) -> list[Any]:
    """The values that a key declares, and for a slider some of its stops. With none, the key is fixed."""
    declared = key.declaration.offline(scene, detail) if key.declaration.offline else []
    slider = key.declaration.slider
    if not slider:
        return declared
    values = [*declared, *_some_stops(slider, scene, detail)]
    if not values:
        return []
    of_tour = [step.settings[key.name] for step in TOUR if detail.with_lesson and key.name in step.settings]
    return _in_slider_order([*values, scene[key.name], *of_tour])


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
