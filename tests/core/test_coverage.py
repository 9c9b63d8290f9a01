"""How often the intervals of `compare` hold the true difference, in simulated studies of invented people."""

from dataclasses import replace

import numpy as np
import pytest

import trajlift_core as tl

HKLLT = tl.hkllt()
SUGGESTED = tl.suggest(HKLLT)
WORDS = np.array(HKLLT.words).reshape(4, 4)  # a row for each category
LENGTH = 30
SLOWER = 1.5  # group B's pauses are this many times group A's
PERSON_SPREAD, PAUSE_SPREAD = 0.3, 0.5  # standard deviations of the log of a pause
MEAN_PAUSE = np.exp((PERSON_SPREAD**2 + PAUSE_SPREAD**2) / 2)  # of group A, within a category
# Group A less group B. A pause at a switch is twice as long as one within a category.
TRUE_DIFFERENCES = {
    "switch_share": 0,
    "mean_within_pause": MEAN_PAUSE * (1 - SLOWER),
    "mean_switch_pause": 2 * MEAN_PAUSE * (1 - SLOWER),
    "switch_cost": MEAN_PAUSE * (1 - SLOWER),
}


def study(rng, first_size, second_size):
    """Two groups of people, who each have their own speed and their own chance of switching."""
    groups = ["A"] * first_size + ["B"] * second_size
    shape = (len(groups), LENGTH)
    switches = rng.random(shape) < rng.uniform(0.25, 0.55, (len(groups), 1))
    moves = switches * rng.integers(1, 4, shape)
    categories = (moves.cumsum(axis=1) - moves) % 4
    speeds = rng.lognormal(0, PERSON_SPREAD, len(groups)) * np.where(np.array(groups) == "B", SLOWER, 1)
    pauses = speeds[:, None] * (1 + switches) * rng.lognormal(0, PAUSE_SPREAD, shape)
    recalls = tl.Recalls.from_lists(HKLLT, WORDS[categories, rng.integers(4, size=shape)].tolist(), pauses)
    ids = tuple((f"P{person}", group) for person, group in enumerate(groups))
    return replace(recalls, id_columns=("person", "group"), ids=ids)


def differences(recalls, seed=0):
    comparison = tl.compare(recalls, "group", resamples=200, seed=seed, suggested=SUGGESTED)
    return {one.statistic: one for one in comparison.differences}


def coverage(people, seed, studies):
    """For each statistic, the share of studies whose interval holds the true difference."""
    rng = np.random.default_rng(seed)
    results = [differences(study(rng, people, people), seed=number) for number in range(studies)]
    return {
        name: np.mean([found[name].low <= truth <= found[name].high for found in results])
        for name, truth in TRUE_DIFFERENCES.items()
    }


@pytest.mark.slow
@pytest.mark.parametrize("people", [5, 10])
def test_intervals_hold_the_truth_in_small_groups(people):
    shares = coverage(people, seed=0, studies=300)
    assert 0.93 <= np.mean([*shares.values()]) < 0.99, shares
    assert min(shares.values()) >= 0.91, shares  # by itself, a share of 300 has a standard error of 0.013


@pytest.mark.parametrize(("sizes", "has_interval"), [((2, 9), False), ((9, 2), False), ((3, 3), True)])
def test_an_interval_takes_three_people_in_each_group(sizes, has_interval):
    found = differences(study(np.random.default_rng(0), *sizes)).values()
    assert {(one.low is not None, one.high is not None) for one in found} == {(has_interval, has_interval)}
    assert None not in [one.difference for one in found]


def test_people_without_pauses_do_not_count_towards_an_interval_of_pauses():
    recalls = study(np.random.default_rng(0), 3, 3)
    pauses = np.where(recalls.entries.sequence == 0, np.nan, recalls.entries.pauses)
    found = differences(replace(recalls, entries=recalls.entries._replace(pauses=pauses)))
    without_interval = {name for name, one in found.items() if one.low is None}
    assert without_interval == {name for name in found if "pause" in name} | {"switch_cost"}
