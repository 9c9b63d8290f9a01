"""Repeated stratified splits that keep groups whole, and the scores of a set of guesses."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..common.arrays import Floats, Ints
from ..common.messages import InputError

_TEST_SHARE = 0.2
_FEWEST = 5  # the smallest class that splits 80/20
_ATTEMPTS = 100


class Split(NamedTuple):
    train: Ints
    test: Ints


class Scores(NamedTuple):
    accuracy: float
    macro_f1: float
    sensitivity: Floats  # (C,): the share of each class that is recognised


def encode_labels(names: Sequence[str]) -> tuple[tuple[str, ...], Ints]:
    """The classes in sorted order, and each sequence's class. There must be enough of each to split."""
    classes = tuple(sorted(set(names)))
    if len(classes) < 2:
        raise InputError(
            "Training needs at least two classes, but the labels are {found}.", found=list(classes)
        )
    number = {name: at for at, name in enumerate(classes)}
    labels = np.array([number[name] for name in names], dtype=np.intp)
    counts = np.bincount(labels)
    if counts.min() < _FEWEST:
        raise InputError(
            "Too few examples: the class {name} has {count}, and each needs at least {least} sequences.",
            name=repr(classes[counts.argmin()]),
            count=int(counts.min()),
            least=_FEWEST,
        )
    return classes, labels


def make_splits(
    classes: Sequence[str], labels: Ints, groups: Sequence[str] | None, count: int, rng: np.random.Generator
) -> list[Split]:
    """Random 80/20 splits, with every class on both sides and no group on both."""
    ids = np.arange(len(labels)) if groups is None else np.unique(groups, return_inverse=True)[1]
    table = np.zeros((ids.max() + 1, len(classes)), dtype=np.intp)
    np.add.at(table, (ids, labels), 1)
    spread = (table > 0).sum(axis=0)
    if spread.min() < 2:
        raise InputError(
            "Too few groups: the class {name} is in only one, so it cannot be on both sides of a split.",
            name=repr(classes[spread.argmin()]),
        )
    tested = [_test_groups(table, rng)[ids] for _ in range(count)]
    return [Split(np.flatnonzero(~mask), np.flatnonzero(mask)) for mask in tested]


def _test_groups(table: Ints, rng: np.random.Generator) -> np.ndarray:
    """In random order, take each group that brings a new class, or brings the classes nearer their share."""
    totals = table.sum(axis=0)

    def distance(counts: Ints) -> float:
        return float(np.square(counts / totals - _TEST_SHARE).sum())

    for _ in range(_ATTEMPTS):
        chosen, held = np.zeros(len(table), dtype=bool), np.zeros_like(totals)
        for group in rng.permutation(len(table)):
            more = held + table[group]
            if (more < totals).all() and (more[held == 0].any() or distance(more) < distance(held)):
                chosen[group], held = True, more
        if held.all():
            return chosen
    raise InputError("Too few groups: no split was found that has every class on both sides.")


def score(labels: Ints, guesses: Ints) -> Scores:
    """Every class must occur in ``labels``."""
    actual = np.bincount(labels)
    hits, guessed = (np.bincount(x, minlength=len(actual)) for x in (labels[labels == guesses], guesses))
    return Scores(
        float(hits.sum() / len(labels)), float(np.mean(2 * hits / (actual + guessed))), hits / actual
    )
