"""Findings: the things worth reporting about one row of recalls, each a bit of an integer."""

import enum

import numpy as np
from numpy.typing import NDArray

from ..common.arrays import Bools, Floats, Ints

Flags = NDArray[np.uint32]


class Finding(enum.IntFlag):
    FILTERED = enum.auto()  # a filter removed the row
    NO_ID = enum.auto()  # all its id cells are empty
    NO_WORD = enum.auto()  # its word cell is empty
    OFF_LIST = enum.auto()  # its word is not in the hierarchy
    SILENCE = enum.auto()  # it holds a silence mark, such as "sil", or in a transcript no label
    IGNORED = enum.auto()  # it holds a mark that the user asked to ignore
    JOINED = enum.auto()  # it continues the word of an earlier row, as "lion" does after "sea"
    RESPELLED = enum.auto()  # its word matched only without punctuation or accents
    ALIAS = enum.auto()  # its word matched through an alias
    REPEAT = enum.auto()  # its word was already said in this sequence
    SEVERAL_CATEGORIES = enum.auto()  # its word is listed in more than one category
    EXTRA_CELLS = enum.auto()  # it has more cells than the header
    UNREADABLE_TIME = enum.auto()  # its time cell holds something that is not a time
    MISSING_PAUSE = enum.auto()  # the pause after it is unknown, though another word follows
    ZERO_PAUSE = enum.auto()
    NEGATIVE_PAUSE = enum.auto()
    CAPPED_PAUSE = enum.auto()  # the pause after it is longer than the cap
    OTHER_SCRIPT = enum.auto()  # its word matched only in the other Chinese script
    FILLER = enum.auto()  # it holds a filler such as "um", a noise, or only punctuation
    PLURAL = enum.auto()  # its word is the plural of a word on the list
    COPY = enum.auto()  # an earlier file has the same recall


# The bit of each finding, by the name that reports use.
FINDINGS = {name.lower(): int(flag) for name, flag in Finding.__members__.items()}
# The findings that keep a row out of its sequence. A row has at most one of them.
LEFT_OUT = ("filtered", "no_id", "no_word", "off_list", "silence", "ignored", "filler", "copy")


def examine(sequence: Ints, words: Ints, blank: Bools, pauses: Floats, cap: float | None) -> Flags:
    """The findings that follow from the words and pauses alone, for rows in order of their sequence."""
    # One number for each pair of a sequence and a word. A word is a repeat unless its pair is new.
    pair_keys = sequence * (words.max(initial=0) + 2) + words + 1
    _, first_mentions = np.unique(pair_keys, return_index=True)
    repeated = words >= 0
    repeated[first_mentions] = False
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
