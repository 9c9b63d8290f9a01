"""ST-XOR: invented walks whose class shows only in how structure and timing go together.

Each step stays in its top-level group or leaves it, with equal odds. Class 0 is fast on staying and slow
on leaving, and class 1 is the reverse, so words alone and pauses alone look the same in both.
"""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..common.arrays import Floats, Ints
from ..common.checks import number, whole
from ..common.defaults import XOR_NOISE, XOR_VARIANTS
from ..common.messages import InputError
from ..hierarchy import Hierarchy

VARIANTS = XOR_VARIANTS
CLASSES, CONTROL_CLASSES = ("fast on staying", "slow on staying"), ("fast", "slow")
NOISE = XOR_NOISE
_MOST_NOISE = 10.0
_WALKS = 2000
_LENGTH = 12  # words in a walk
_FAST, _SLOW = 0.5, 3.0  # the median pauses, in seconds


@dataclass(frozen=True, eq=False)
class Walks:
    """B invented walks of K words, from `st_xor`. They are split 70/15/15, with balanced classes.

    Attributes:
        hierarchy: The words that the walks visit.
        words: (B, K). Positions in ``hierarchy.words``.
        pauses: (B, K). The seconds after each word, and NaN after the last.
        stays: (B, K − 1). Whether the next word is in the same top-level group.
        labels: (B,). Each walk's class, 0 or 1.
        train: The slice of the walks to train on.
        validation: The slice of the walks that decides when to stop training.
        test: The slice of the walks to test on.
        classes: The names of classes 0 and 1.
    """

    hierarchy: Hierarchy
    words: Ints
    pauses: Floats
    stays: NDArray[np.bool_]
    labels: Ints
    train: slice
    validation: slice
    test: slice
    classes: tuple[str, ...] = CLASSES


def st_xor(
    variant: str = "st-xor",
    *,
    seed: int = 0,
    noise: float = NOISE,
    shuffle_pauses: bool = False,
    control: bool = False,
) -> Walks:
    """Generate the ST-XOR benchmark: 2,000 walks of 12 words, in two classes.

    Class 0 is fast on a step that stays in its top-level group, and slow on a step that leaves it. Class 1
    is the reverse. So neither the words alone nor the pauses alone tell the classes apart.

    Args:
        variant: "st-xor" (16 groups of 4 words), "st-xor-w" (32 of 8) or "st-xor-wh" (4 × 8 × 8).
        seed: The seed of the random numbers. The words depend on it and on the variant alone.
        noise: The standard deviation of the log of a pause, around 0.5 s or 3 s.
        shuffle_pauses: Shuffle the pauses over all steps of all walks, which leaves no signal.
        control: Let timing alone decide: class 0 is fast on every step, and class 1 is slow.

    Returns:
        The `Walks`.

    Examples:
        >>> walks = st_xor("st-xor-wh", seed=1)
        >>> walks.hierarchy, walks.words[walks.test].shape
        (<Hierarchy of 256 words, 32 categories, 3 levels>, (300, 12))
    """
    if variant not in VARIANTS:
        raise InputError(
            "Unknown variant {variant}. Choose from {known}.",
            variant=repr(variant),
            known=", ".join(VARIANTS),
        )
    noise = number("noise", noise, least=0)
    if noise > _MOST_NOISE:
        raise InputError("noise must be at most {most:g}, not {value}.", most=_MOST_NOISE, value=noise)
    rng = np.random.default_rng(whole("seed", seed, least=0))
    hierarchy = _hierarchy(variant)
    groups = VARIANTS[variant][0]
    size = len(hierarchy) // groups  # words in a top-level group
    steps = (_WALKS, _LENGTH - 1)

    stays = rng.random(steps) < 0.5
    # A walk starts in a random group. A step that leaves moves on by 1 to groups − 1, in a circle.
    moves = np.column_stack([rng.integers(groups, size=_WALKS), rng.integers(1, groups, steps) * ~stays])
    words = moves.cumsum(axis=1) % groups * size + rng.integers(size, size=moves.shape)
    labels = np.arange(_WALKS) % 2
    fast = (stays | control) == (labels == 0)[:, None]
    known = np.where(fast, _FAST, _SLOW) * np.exp(noise * rng.standard_normal(steps))
    if shuffle_pauses:
        known = rng.permutation(known.ravel()).reshape(steps)
    pauses = np.column_stack([known, np.full(_WALKS, np.nan)])
    first, second = _WALKS * 70 // 100, _WALKS * 85 // 100
    parts = slice(0, first), slice(first, second), slice(second, _WALKS)
    return Walks(hierarchy, words, pauses, stays, labels, *parts, CONTROL_CLASSES if control else CLASSES)


@cache
def _hierarchy(variant: str) -> Hierarchy:
    """Words are named by their place: "3.1" is the first word of the third group."""

    def grow(prefix: str, shape: tuple[int, ...]) -> Any:
        names = [f"{prefix}{k + 1}" for k in range(shape[0])]
        return {name: grow(f"{name}.", shape[1:]) for name in names} if shape[1:] else names

    return Hierarchy(grow("", VARIANTS[variant]))
