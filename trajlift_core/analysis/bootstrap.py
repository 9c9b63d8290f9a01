"""Bootstrap intervals, from resampling whole participants."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..common.arrays import Floats, Ints

RESAMPLES = 2000
FEWEST_PEOPLE = 3  # a smaller group gets no interval


@dataclass(frozen=True)
class Estimate:
    """A value with its 95% interval. What cannot be estimated is None."""

    value: float | None
    low: float | None
    high: float | None

    @classmethod
    def of(cls, value: float, resampled: Floats, people: int) -> "Estimate":
        """A value with the percentile interval of its resamples, widened to suit the number of people.

        Resamples in which it is undefined (NaN) do not count. If a tenth or more are, there is no interval.
        Nor is there one for fewer than `FEWEST_PEOPLE`.
        """
        if np.isnan(value):
            return cls(None, None, None)
        known = resampled[~np.isnan(resampled)]
        if people < FEWEST_PEOPLE or len(known) <= 0.9 * len(resampled):
            return cls(float(value), None, None)
        percentiles = np.percentile(known, [2.5, 97.5])
        low, high = (value + _widening(people) * (percentiles - value)).tolist()
        return cls(float(value), low, high)


def _widening(people: int) -> float:
    """The factor by which a percentile interval from n people is too narrow: 1.58 for 5, and 1.06 for 30.

    Resamples vary less than new samples would, by √((n − 1)/n). Their spread is also only an estimate, so
    the interval must reach as far as Student's t does, and not only as far as the normal distribution.
    """
    from scipy.special import ndtri, stdtrit

    return float(np.sqrt(people / (people - 1)) * stdtrit(people - 1, 0.975) / ndtri(0.975))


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
