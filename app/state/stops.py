"""The values at which each slider can stop. The modules in keys/ say which key uses which."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from trajlift_core.common.defaults import CAP

from .pauses import onsets

if TYPE_CHECKING:
    from ..drawing.scene import Scene

_MOST_TAU_STOPS, _MOST_REPLAY_STOPS = 901, 3000


@lru_cache(maxsize=64)
def _log_stops(low: float, high: float, count: int) -> list[float]:
    """Values that are evenly spaced on a log scale, each rounded to three significant digits."""
    return sorted({float(f"{value:.3g}") for value in np.geomspace(low, high, count)})


def even_stops(low: float, high: float, step: float) -> Callable[["Scene"], list[float]]:
    """For a `Slider` whose stops are the same in every scene."""
    stops = np.arange(low, high + step / 2, step).round(6).tolist()
    return lambda scene: stops


def p90_stops(scene: "Scene") -> list[float]:
    most = min(scene.dataset.p90_max, CAP)
    return [seconds for seconds in even_stops(0.5, CAP, 0.1)(scene) if seconds < most] + [most]


def rho_stops(scene: "Scene") -> list[float]:
    """A hundred for each power of ten."""
    most = scene.dataset.rho_max
    return _log_stops(1, most, 1 + 100 * round(math.log10(most)))


def tau_stops(scene: "Scene") -> list[float]:
    """Zero, and then sixty for each power of ten from 0.01."""
    most = scene.dataset.tau_max
    count = 1 + 60 * round(math.log10(most / 0.01))
    return [0, *_log_stops(0.01, most, min(count, _MOST_TAU_STOPS))]


def tau_film_ends(scene: "Scene") -> tuple[float, float]:
    """From nearly one-hot to nearly uniform."""
    return 0.02, min(4 / scene.diffusion.slowest, scene.dataset.tau_max)


def replay_stops(scene: "Scene") -> list[float]:
    """Tenths of a second, or a multiple of that, and the moment of each word."""
    times = onsets(scene["pauses"])
    step = math.ceil(10 * times[-1] / _MOST_REPLAY_STOPS) / 10
    moments_of_words = times[:: 1 + len(times) // _MOST_REPLAY_STOPS]
    return np.union1d(np.arange(0, times[-1], step).round(6), moments_of_words).tolist()
