"""Names that an earlier release offered at this path. The learner itself is in `negative_sampling`."""

import numpy as np

from ..arrays import Ints
from . import negative_sampling
from ._training import Array
from .negative_sampling import keep_probability, loss, noise_distribution, skip_gram

__all__ = ["keep_probability", "loss", "noise_distribution", "skip_gram", "step"]


def step(words: Array, contexts: Array, centres: Ints, targets: Ints, rate: float) -> None:
    """`negative_sampling.step` with one word in each bag."""
    negative_sampling.step(words, contexts, centres, np.ones_like(centres), targets, rate)
