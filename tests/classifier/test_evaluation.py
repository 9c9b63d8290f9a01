"""Splits, scores and the simple baselines."""

import numpy as np
import pytest

from trajlift_core.classifier._evaluation import encode_labels, make_splits, score
from trajlift_core.classifier._linear import class_weights, logistic
from trajlift_core.classifier._sequences import Sequences

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("seed", range(20))
def test_splits_keep_groups_whole_and_classes_on_both_sides(seed):
    rng = np.random.default_rng(seed)
    people = np.repeat(np.arange(count := rng.integers(6, 40)), rng.integers(1, 12, count))
    labels = people % 3 if seed % 2 else np.arange(len(people)) % 3
    for train, test in make_splits("abc", labels, list(map(str, people)), 10, rng):
        assert sorted([*train, *test]) == list(range(len(labels)))
        assert not set(people[train]) & set(people[test])
        assert set(labels[train]) == set(labels[test]) == {0, 1, 2}


@pytest.mark.parametrize("size", [None, 2])
def test_splits_are_stratified_and_differ(size):
    labels = np.repeat([0, 1], [80, 20])
    groups = size and [str(at // size) for at in range(100)]
    splits = make_splits("ab", labels, groups, 15, np.random.default_rng(0))
    assert all(np.bincount(labels[test]).tolist() == [16, 4] for _, test in splits)
    assert len({tuple(test) for _, test in splits}) == 15


def test_what_cannot_be_split_is_explained():
    rng = np.random.default_rng(0)
    with pytest.raises(ValueError, match="at least two classes"):
        encode_labels(["a"] * 20)
    with pytest.raises(ValueError, match="'b' has 4"):
        encode_labels(["a"] * 20 + ["b"] * 4)
    with pytest.raises(ValueError, match="'b' is in only one"):
        make_splits("ab", np.array([0, 0, 1, 1]), list("xyzz"), 1, rng)
    with pytest.raises(ValueError, match="no split"):  # each pair of the three groups shares one class
        make_splits("abc", np.array([0, 0, 1, 1, 2, 2]), list("xyyzzx"), 1, rng)


def test_scores_match_a_worked_example():
    found = score(np.array([0, 0, 0, 0, 1, 1, 2]), np.array([0, 0, 0, 1, 1, 0, 0]))
    assert found.accuracy == pytest.approx(4 / 7)
    assert found.sensitivity == pytest.approx([3 / 4, 1 / 2, 0])
    first = 2 * (3 / 5) * (3 / 4) / (3 / 5 + 3 / 4)
    assert found.macro_f1 == pytest.approx((first + 1 / 2 + 0) / 3)


def test_weights_put_the_boundary_between_unequal_classes():
    labels = np.repeat([0, 1, 2], [3000, 300, 1000])
    assert np.bincount(labels, class_weights(labels)[labels]) == pytest.approx([4300 / 3] * 3)
    counts = np.random.default_rng(0).normal(4 + 2 * labels)[:, None]
    assert logistic(counts, labels, np.array([[4.8], [5.2], [6.8], [7.2]])).tolist() == [0, 1, 1, 2]


def test_shuffling_stays_inside_a_sequence_and_leaves_unknown_pauses():
    pauses = np.arange(40.0).reshape(4, 10)
    pauses[:, [3, 9]] = np.nan
    before = pauses.copy()
    after = (
        Sequences(np.zeros((4, 10), int), pauses, np.full(4, 10)).shuffled(np.random.default_rng(0)).pauses
    )
    np.testing.assert_array_equal(pauses, before)
    np.testing.assert_array_equal(np.sort(after), np.sort(before))
    assert np.array_equal(np.isnan(after), np.isnan(before))
    assert (np.nan_to_num(after) != np.nan_to_num(before)).any(axis=1).all()
