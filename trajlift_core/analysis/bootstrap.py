"""Intervals from resampling participants."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints

RESAMPLES = 2000


@dataclass(frozen=True)
class Estimate:
    """A value with its 95% percentile interval. What cannot be estimated is None."""

    value: float | None
    low: float | None
    high: float | None

    @classmethod
    def of(cls, value: float, resampled: Floats) -> "Estimate":
        """Resamples in which the value is undefined do not count. If a tenth are, there is no interval."""
        known = resampled[~np.isnan(resampled)]
        ends = np.percentile(known, [2.5, 97.5]).tolist() if len(known) > 0.9 * len(resampled) else [None] * 2
        return cls(None, None, None) if np.isnan(value) else cls(float(value), *ends)


def resample(strata: Ints, count: int, seed: int) -> Iterator[Ints]:
    """How often each participant is drawn, in each of ``count`` resamples. Every stratum keeps its size."""
    rng, order, sizes = np.random.default_rng(seed), np.argsort(strata, kind="stable"), np.bincount(strata)
    starts, widths = np.repeat(sizes.cumsum() - sizes, sizes), np.repeat(sizes, sizes)
    for _ in range(count):
        yield np.bincount(order[starts + rng.integers(widths)], minlength=len(strata))
