"""The clock of a replayed recall."""

from collections.abc import Sequence

import numpy as np

from trajlift_core.arrays import Floats
from trajlift_core.defaults import CAP

_UNKNOWN, _SHORTEST = 2.0, 0.3  # seconds


def onsets(pauses: Sequence[float]) -> Floats:
    """When each word lights up, and then when the replay ends.

    Heat stops at the cap, so a longer pause is cut there. An unknown or very short one gets a moment.
    """
    spans = np.nan_to_num(np.array(pauses, dtype=float), nan=_UNKNOWN).clip(_SHORTEST, CAP)
    return np.append(0, spans.cumsum()).round(9)
