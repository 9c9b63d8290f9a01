"""Places for names along a time axis, so that every name is drawn and no two overlap."""

import math
from collections.abc import Sequence

import numpy as np

from trajlift_core.common.arrays import Floats, Ints

from ..text import width_in_letters

ROW_HEIGHT = 14  # pixels
_PHONE_AXIS, _LETTER_WIDTH, _GAP = 315, 6.3, 5  # pixels, for type of 11 pixels
_FULLEST_ROW = 0.8  # as a share of the axis. The rest lets names stay near their times.


def width_in_pixels(name: str) -> float:
    """About how wide a name is drawn, in type of 11 pixels."""
    return width_in_letters(name) * _LETTER_WIDTH


def _widths(names: Sequence[str]) -> Floats:
    """As shares of the axis."""
    return (np.array([width_in_pixels(name) for name in names]) + _GAP) / _PHONE_AXIS


def rows_of(names: Sequence[str], least: int = 1) -> Ints:
    """Deal names out in turn to as few rows as have room for them, and give each name's row."""
    widths, places = _widths(names), np.arange(len(names))
    count = max(least, math.ceil(widths.sum() / _FULLEST_ROW))
    while np.bincount(places % count, widths).max() > 1:
        count += 1
    return places % count


def spread(names: Sequence[str], shares: Floats, rows: Ints | Floats) -> Floats:
    """The centre of each name: at its share of the axis, or as near to that as the other names allow."""
    widths, centres = _widths(names), np.zeros(len(names))
    for row in np.unique(rows):
        own = rows == row
        packed = np.cumsum(widths[own]) - widths[own] / 2  # the centres, if all names stood at the far left
        shifts = shares[own] - packed
        # No name may shift less than the one before it. Pushing right, or pushing left, makes that so.
        balanced = (np.maximum.accumulate(shifts) + np.minimum.accumulate(shifts[::-1])[::-1]) / 2
        centres[own] = packed + balanced.clip(0, 1 - widths[own].sum())
    return centres
