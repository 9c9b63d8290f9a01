"""The graph of two or four words in figure 28. The formulas around that figure take their values from it."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

import trajlift_core as tl
from trajlift_core.common.arrays import Floats

from ..state.heat_steps import SIZES, STEP_SIZES
from .scene import Scene


class SmallGraph(NamedTuple):
    diffusion: tl.Diffusion
    laplacian: Floats

    @property
    def words(self) -> tuple[str, ...]:
        return self.diffusion.hierarchy.words


@lru_cache(maxsize=64)
def _solved(size: str, rho: float) -> SmallGraph:
    diffusion = tl.Diffusion(SIZES[size], rho=rho)
    # All these words have the same degree, so D^(−1/2) W D^(−1/2) is just W divided by that degree.
    return SmallGraph(diffusion, np.eye(len(diffusion.hierarchy)) - diffusion.weights() / diffusion.degrees)


def small_graph(scene: Scene) -> SmallGraph:
    return _solved(scene["small_graph"], scene["rho"])


def heated_index(scene: Scene) -> int:
    """The index of the word on which the heat starts, or 0 if the graph lacks the chosen word."""
    words = SIZES[scene["small_graph"]].words
    return words.index(scene["heated"]) if scene["heated"] in words else 0


def word_names(scene: Scene) -> list[str]:
    """The words in the reader's language, whatever list is on show."""
    return [scene.t.words.get(word, word) for word in SIZES[scene["small_graph"]].words]


def heats_by_step(scene: Scene, heated: int, steps: int) -> Floats:
    """The heat on every word, in a row for each number of steps from 0 to ``steps``."""
    laplacian, h = small_graph(scene).laplacian, STEP_SIZES[scene["step_size"]]
    heats = [np.eye(len(laplacian))[heated]]
    for _ in range(steps):
        heats.append(heats[-1] - h * laplacian @ heats[-1])
    return np.array(heats)


def written(value: float) -> str:
    """Three decimals at most, with a proper minus sign."""
    return f"{round(value, 3) + 0.0:g}".replace("-", "−")
