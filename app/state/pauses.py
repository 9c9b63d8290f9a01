"""The pauses of the sequence on show, and the clock by which they are replayed."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from trajlift_core.common.arrays import Floats
from trajlift_core.common.defaults import CAP

if TYPE_CHECKING:
    from .state import State

REPLAY_SPEED = 2  # times as fast as life
UNKNOWN_PAUSE = 2.0  # seconds that an unknown pause takes up on a time axis
_SHORTEST_PAUSE = 0.3  # seconds, in a replay


def original_pauses(state: "State") -> tuple[float, ...]:
    """The sequence's pauses before any edit."""
    return state.dataset.sequence(state.sequence)[1]


def with_pause(pauses: Sequence[float], position: int, pause: float) -> tuple[float, ...]:
    """The same pauses, with another at one position. Positions count from 1."""
    return (*pauses[: position - 1], pause, *pauses[position:])


def onsets(pauses: Sequence[float]) -> Floats:
    """When each word of a replay lights up, and then when the replay ends.

    Heat stops spreading at the cap, so a longer pause is cut there. An unknown or very short pause still
    lasts long enough to be seen.
    """
    spans = np.nan_to_num(np.array(pauses, dtype=float), nan=UNKNOWN_PAUSE).clip(_SHORTEST_PAUSE, CAP)
    return np.append(0, spans.cumsum()).round(9)


def latest_moment(state: "State") -> float:
    """The greatest value of the key "replay". A moment of the recorded pauses stays valid after an edit."""
    return float(max(onsets(state.pauses)[-1], onsets(original_pauses(state))[-1]))
