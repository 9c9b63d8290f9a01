"""Bootstrap intervals, from resampling whole participants."""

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
        """A value with the interval of its resamples.

        Resamples in which it is undefined (NaN) do not count. If a tenth or more are, there is no interval.
        """
        if np.isnan(value):
            return cls(None, None, None)
        known = resampled[~np.isnan(resampled)]
        if len(known) <= 0.9 * len(resampled):
            return cls(float(value), None, None)
        low, high = np.percentile(known, [2.5, 97.5]).tolist()
        return cls(float(value), low, high)


def resample(strata: Ints, count: int, seed: int) -> Iterator[Ints]:
    """For each of ``count`` resamples, how often each participant is drawn.

    ``strata`` is the number of each participant's group. Every group keeps its size.
    """
    rng = np.random.default_rng(seed)
    by_stratum = np.argsort(strata, kind="stable")
    sizes = np.bincount(strata)
    # For each draw, the part of by_stratum to draw from.
    starts = np.repeat(sizes.cumsum() - sizes, sizes)
    widths = np.repeat(sizes, sizes)
    for _ in range(count):
        yield np.bincount(by_stratum[starts + rng.integers(widths)], minlength=len(strata))
