"""The values at which a key can stop: on its slider, in a film, and in an offline file.

Each function takes a `Scene`. state.py says which key uses which.
"""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from trajlift_core.defaults import CAP, R

from .pauses import REPLAY_SPEED, onsets
from .tour import TOUR

FILM_RATE = 15  # frames a second
_FILM_FRAMES, _MOST_REPLAY_FRAMES = 90, 900
_MOST_TAU_STOPS, _MOST_REPLAY_STOPS = 901, 3000


class GridDetail(NamedTuple):
    """How fine the grid of an offline file may be.

    Attributes:
        rhos, taus, latencies: About how many values each of those keys has.
        words: The longest list whose words can all be chosen.
        lesson: Whether the grid must have every value that the tour and the exercises need.
    """

    rhos: int
    taus: int
    latencies: int
    words: int
    lesson: bool = False

    def lesson_values(self, key: str) -> set[float]:
        return {float(step.settings[key]) for step in TOUR if self.lesson and key in step.settings}


@lru_cache(maxsize=64)
def log_stops(low: float, high: float, count: int, digits: int = 3) -> list[float]:
    """Values that are evenly spaced on a log scale, each rounded to some significant digits."""
    return sorted({float(f"{value:.{digits}g}") for value in np.geomspace(low, high, count)})


def even_stops(low: float, high: float, step: float) -> Callable[[Any], list[float]]:
    """For a `Slider` whose stops are the same in every scene."""
    stops = np.arange(low, high + step / 2, step).round(6).tolist()
    return lambda scene: stops


# Sliders


def p90_stops(scene: Any) -> list[float]:
    most = min(scene.dataset.p90_max, CAP)
    return [seconds for seconds in even_stops(0.5, CAP, 0.1)(scene) if seconds < most] + [most]


def rho_stops(scene: Any) -> list[float]:
    """A hundred for each power of ten."""
    most = scene.dataset.rho_max
    return log_stops(1, most, 1 + 100 * round(math.log10(most)))


def tau_stops(scene: Any) -> list[float]:
    """Zero, and then sixty for each power of ten from 0.01."""
    most = scene.dataset.tau_max
    count = 1 + 60 * round(math.log10(most / 0.01))
    return [0, *log_stops(0.01, most, min(count, _MOST_TAU_STOPS))]


def replay_stops(scene: Any, most: int = _MOST_REPLAY_STOPS) -> list[float]:
    """Tenths of a second, or a multiple of that, and the moment of each word."""
    times = onsets(scene["pauses"])
    step = math.ceil(10 * times[-1] / most) / 10
    return np.union1d(np.arange(0, times[-1], step).round(6), times[:: 1 + len(times) // most]).tolist()


# Films


def rho_film(scene: Any, frames: int | None) -> list[float]:
    return _log_film(1, scene.dataset.rho_max, frames)


def tau_film(scene: Any, frames: int | None) -> list[float]:
    """From nearly one-hot to nearly uniform."""
    return _log_film(0.02, min(4 / scene.diffusion.eigenvalues[1], scene.dataset.tau_max), frames)


def latency_film(scene: Any, frames: int | None) -> list[float]:
    return np.linspace(0, CAP, frames or _FILM_FRAMES).round(2).tolist()


def replay_film(scene: Any, frames: int | None) -> list[float]:
    """By default it runs as fast as on the page."""
    end = onsets(scene["pauses"])[-1]
    frames = frames or int(np.clip(end / REPLAY_SPEED * FILM_RATE, 2, _MOST_REPLAY_FRAMES))
    return np.minimum(np.linspace(0, end, frames).round(2), end).tolist()


def _log_film(low: float, high: float, frames: int | None) -> list[float]:
    return [float(f"{value:.3g}") for value in np.geomspace(low, high, frames or _FILM_FRAMES)]


# Offline files. Each grid includes the scene's own value.


def rho_grid(scene: Any, detail: GridDetail) -> list[Any]:
    spread = log_stops(1, scene.dataset.rho_max, detail.rhos, 2)
    return sorted({*spread, scene["rho"], *detail.lesson_values("rho")})


def tau_grid(scene: Any, detail: GridDetail) -> list[Any]:
    spread = log_stops(0.01, scene.dataset.tau_max, detail.taus, 2)
    return [*sorted({0.0, *spread, *scene.scale_times.tolist(), scene.tau}), *scene.scale_names]


def stretch_grid(scene: Any, detail: GridDetail) -> list[Any]:
    """Only the exercises need r."""
    return sorted({1.2, R, 5.0, scene["r"]}) if detail.lesson else []


def word_grid(scene: Any, detail: GridDetail) -> list[Any]:
    """A word for each node of the graph. In a long list a node is a whole category."""
    if len(scene.marks) > detail.words:
        return []
    indices = sorted({*scene.marks.starts.tolist(), scene.word_index})
    return [scene.hierarchy.words[index] for index in indices]


def latency_grid(scene: Any, detail: GridDetail) -> list[Any]:
    """Its last value is the unknown pause."""
    spread = {round(CAP * step / (detail.latencies - 1), 6) for step in range(detail.latencies)}
    pauses = [scene["pauses"][index] for index in scene.window]
    if detail.lesson:
        pauses += scene.dataset.example[1]
    known = {pause for pause in pauses if not math.isnan(pause)}
    return [*sorted(spread | known | detail.lesson_values("latency")), math.nan]


def replay_grid(scene: Any, detail: GridDetail) -> list[Any]:
    return sorted({*replay_stops(scene, 3 * detail.taus), scene["replay"]})


def off_and_on(scene: Any, detail: GridDetail) -> list[Any]:
    return [False, True]
