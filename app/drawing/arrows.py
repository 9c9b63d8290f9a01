"""Arrows, drawn as line segments so that frames can move them and pictures can hold them."""

import numpy as np
from numpy.typing import ArrayLike

from trajlift_core.common.arrays import Floats

SEGMENTS_PER_ARROW = 3
SEGMENT_ENDS = {name: name for name in ("x0", "y0", "x1", "y1")}  # the properties of a Bokeh Segment
_BARB = np.exp(0.5j)  # multiplying a direction by this turns it as far as a barb stands out from the shaft


def arrow_columns(tails: np.ndarray, tips: np.ndarray, head: ArrayLike) -> dict[str, Floats]:
    """The columns of a Segment glyph, with three rows for each arrow: its shaft, and then its two barbs.

    Args:
        tails: Where the arrows start, as complex numbers x + iy.
        tips: Where they end.
        head: The length of the barbs, in the units of the plot. A short arrow gets shorter barbs.
    """
    lengths = abs(tips - tails)
    backwards = (tails - tips) / np.where(lengths > 0, lengths, 1) * np.minimum(head, 0.6 * lengths)
    starts = np.column_stack([tails, tips + backwards * _BARB, tips + backwards / _BARB]).ravel()
    ends = np.repeat(tips, SEGMENTS_PER_ARROW)
    return {"x0": starts.real, "y0": starts.imag, "x1": ends.real, "y1": ends.imag}
