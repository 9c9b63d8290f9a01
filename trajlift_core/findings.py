"""What can be true of one row of recalls."""

import enum

import numpy as np
from numpy.typing import NDArray

from .arrays import Floats, Ints

Flags = NDArray[np.uint32]


class Finding(enum.IntFlag):
    FILTERED = enum.auto()
    NO_ID = enum.auto()
    NO_WORD = enum.auto()
    OFF_LIST = enum.auto()
    SILENCE = enum.auto()
    IGNORED = enum.auto()
    JOINED = enum.auto()
    RESPELLED = enum.auto()
    ALIAS = enum.auto()
    REPEAT = enum.auto()
    SEVERAL_CATEGORIES = enum.auto()
    EXTRA_CELLS = enum.auto()
    UNREADABLE_TIME = enum.auto()
    MISSING_PAUSE = enum.auto()
    ZERO_PAUSE = enum.auto()
    NEGATIVE_PAUSE = enum.auto()
    CAPPED_PAUSE = enum.auto()


FINDINGS = {name.lower(): int(flag) for name, flag in Finding.__members__.items()}
LEFT_OUT = ("filtered", "no_id", "no_word", "off_list", "silence", "ignored")  # a row has at most one


def examine(
    sequence: Ints, words: Ints, blank: NDArray[np.bool_], pauses: Floats, cap: float | None
) -> Flags:
    """The findings that follow from the words and pauses alone, for rows in order of their sequence."""
    repeated = words >= 0
    repeated[np.unique(sequence * (words.max(initial=0) + 2) + words + 1, return_index=True)[1]] = False
    flags = np.zeros(len(words), dtype=np.uint32)
    for name, where in {
        "no_word": blank,
        "off_list": (words < 0) & ~blank,
        "repeat": repeated,
        "missing_pause": np.isnan(pauses) & (np.diff(sequence, append=-1) == 0),
        "zero_pause": pauses == 0,
        "negative_pause": pauses < 0,
        "capped_pause": pauses > (np.inf if cap is None else cap),
    }.items():
        flags[where] |= FINDINGS[name]
    return flags
