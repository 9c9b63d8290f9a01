"""The verdict of the next-word test in simulated studies of invented people, where the truth is known."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit

import trajlift_core as tl
from trajlift_core.analysis.steps import shuffled_order

HKLLT = tl.hkllt()
WORDS = np.array(HKLLT.words).reshape(4, 4)  # a row for each category
PEOPLE, LISTS, LENGTH = 30, 4, 20
SHAPE = (PEOPLE, LISTS, LENGTH)
STUDIES = 40


def study(truth, rng):
    """Recalls whose pauses depend on the person, the position and luck. The truth says what switches follow.

    With a faint link they follow only the luck, which is a third of the variance of a pause's logarithm.
    """
    slowness = rng.normal(0, 0.5, (PEOPLE, 1, 1))
    lateness = np.linspace(-0.8, 0.8, LENGTH)
    luck = rng.normal(0, 0.5, SHAPE)
    log_pauses, cause = {
        "pauses drive switches": (slowness + lateness + luck, slowness + lateness + luck),
        "a faint link": (slowness + lateness + luck, luck),
        "no link": (slowness + lateness + luck, 0),
        "both grow with position": (lateness + luck, lateness),
        "slow people switch more": (1.6 * slowness + luck, 1.6 * slowness),
    }[truth]
    switches = rng.random(SHAPE) < expit(-0.4 + 1.5 * cause)
    moves = switches * rng.integers(1, 4, SHAPE)
    categories = (rng.integers(4, size=(PEOPLE, LISTS, 1)) + moves.cumsum(axis=2) - moves) % 4
    members = rng.integers(1, 4, SHAPE).cumsum(axis=2) % 4  # so that no word follows itself
    words = WORDS[categories, members].reshape(-1, LENGTH).tolist()
    recalls = tl.Recalls.from_lists(HKLLT, words, 2.5 * np.exp(log_pauses).reshape(-1, LENGTH))
    ids = tuple((f"P{person}", str(number)) for person, number in np.ndindex(PEOPLE, LISTS))
    return replace(recalls, id_columns=("person", "list"), ids=ids)


def studies(truth, seed, search=False, count=STUDIES):
    rng = np.random.default_rng(seed)
    return [tl.pause_test(study(truth, rng), most_rho=100, seed=k, search=search) for k in range(count)]


def helped(tests):
    return sum(test.verdict == "helps" for test in tests)


@pytest.mark.slow
def test_a_real_link_is_found():
    assert helped(studies("pauses drive switches", seed=0)) >= 38


@pytest.mark.slow
def test_a_search_finds_a_faint_link_more_often():
    fixed, searched = (studies("a faint link", seed=0, search=search, count=10) for search in (False, True))
    assert helped(searched) > helped(fixed)


@pytest.mark.slow
def test_no_link_is_not_called_help():
    assert helped(studies("no link", seed=0)) <= 4


@pytest.mark.slow
@pytest.mark.parametrize("confound", ["both grow with position", "slow people switch more"])
def test_a_confound_is_not_called_help(confound):
    tests = studies(confound, seed=0)
    assert sum(test.gain.low > 0 for test in tests) >= 15, "The confound is too weak to fool anyone."
    assert helped(tests) <= 4


def test_the_shuffle_stays_within_a_participant_and_a_run_of_six():
    # Two people take turns. Each has three lists of seven steps, so a run of six spans two positions.
    participant = np.tile(np.repeat([0, 1], 7), 3)
    position = np.tile(np.arange(7), 6)
    rng = np.random.default_rng(0)
    donors = np.array([shuffled_order(participant, position, rng) for _ in range(200)])
    assert (np.sort(donors, axis=1) == np.arange(42)).all()
    for step in range(42):
        run = (participant == participant[step]) & (position // 2 == position[step] // 2)
        assert set(donors[:, step]) == set(np.flatnonzero(run))
