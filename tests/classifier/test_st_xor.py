"""The generator and the probe."""

from itertools import combinations

import numpy as np
import pytest
from scipy import stats

from tests.oracle import Dense
from trajlift_core.classifier import SCALES, VARIANTS, probe, st_xor
from trajlift_core.classifier._probe import fitted, step_features

pytestmark = pytest.mark.slow

every_variant = pytest.mark.parametrize("variant", VARIANTS)


def scores(*arguments, **options):
    result = probe(*arguments, **options)
    return np.array([result.structure, result.timing, result.added, result.product])


@pytest.mark.parametrize(
    ("variant", "words", "groups"),
    [("st-xor", 64, [16]), ("st-xor-w", 256, [32]), ("st-xor-wh", 256, [32, 4])],
)
def test_walks_follow_the_description(variant, words, groups):
    walks = st_xor(variant)
    h = walks.hierarchy
    assert (len(h), [len(h.sizes(level)) for level in range(1, h.depth)]) == (words, groups)
    assert walks.words.shape == walks.pauses.shape == (2000, 12)
    parts = [walks.labels[part] for part in (walks.train, walks.validation, walks.test)]
    assert [np.bincount(part).tolist() for part in parts] == [[700, 700], [150, 150], [150, 150]]
    assert len(np.unique(walks.words, axis=0)) == 2000

    top = np.array([path[0] for path in h.paths])[walks.words]
    assert np.array_equal(walks.stays, top[:, 1:] == top[:, :-1])
    assert walks.stays.mean() == pytest.approx(0.5, abs=0.015)
    repeats = (walks.words[:, 1:] == walks.words[:, :-1])[walks.stays]
    assert repeats.mean() == pytest.approx(groups[-1] / words, rel=0.25)
    assert stats.chisquare(np.bincount(walks.words[:, 0], minlength=words)).pvalue > 0.001

    assert np.isnan(walks.pauses[:, -1]).all()
    for label, stay, median in [(0, True, 0.5), (0, False, 3), (1, True, 3), (1, False, 0.5)]:
        logs = np.log(walks.pauses[:, :-1][(walks.labels == label)[:, None] & (walks.stays == stay)])
        assert (logs.mean(), logs.std()) == pytest.approx((np.log(median), 0.184), abs=0.01)


@every_variant
def test_marginals_match_in_the_two_classes(variant):
    walks = st_xor(variant)
    distances = walks.hierarchy.distances()[walks.words[:, :-1], walks.words[:, 1:]]
    for values in (walks.words[:, 0], walks.words[:, -1], distances, walks.stays.sum(axis=1) // 3):
        table = [np.bincount(values[walks.labels == k].ravel(), minlength=values.max() + 1) for k in (0, 1)]
        assert stats.chi2_contingency(np.array(table)[:, np.sum(table, axis=0) > 0]).pvalue > 0.001
    for values in (walks.pauses[:, :-1], walks.pauses[:, :-1].mean(axis=1)):
        assert stats.ks_2samp(*(values[walks.labels == k].ravel() for k in (0, 1))).pvalue > 0.001


def test_the_seed_alone_decides_the_words():
    first, shuffled = st_xor(seed=3), st_xor(seed=3, shuffle_pauses=True)
    np.testing.assert_array_equal(first.pauses, st_xor(seed=3).pauses)
    for same in (shuffled, st_xor(seed=3, noise=0), st_xor(seed=3, control=True)):
        assert np.array_equal(first.words, same.words)
    assert not np.array_equal(first.words, st_xor(seed=4).words)
    np.testing.assert_array_equal(np.sort(first.pauses, axis=None), np.sort(shuffled.pauses, axis=None))


@pytest.mark.parametrize(("variant", "rho"), [("st-xor", 1), ("st-xor", 10), ("st-xor-wh", 40)])
def test_step_features_agree_with_dense_matrices(variant, rho):
    walks = st_xor(variant)
    dense, (a, b) = Dense(walks.hierarchy.to_tree(), rho), step_features(walks, fitted(walks, rho, SCALES))
    p90 = np.percentile(walks.pauses[:1400, :-1], 90)
    for s, tau in enumerate(dense.scale_times):
        np.testing.assert_allclose(
            a[..., s], dense.cosines(tau)[walks.words[:, :-1], walks.words[:, 1:]], atol=1e-12
        )
        for k in (0, 10):
            residual = dense.residual(dense.words[walks.words[1999, k]], tau, walks.pauses[1999, k], p90=p90)
            assert b[1999, k, s] == pytest.approx(np.linalg.norm(residual))


@every_variant
def test_only_the_product_tells_the_classes_apart(variant):
    *alone, product = np.mean([scores(variant, seed=seed) for seed in range(5)], axis=0)
    assert product >= 0.97
    assert alone == pytest.approx([0.5] * 3, abs=0.08)


def test_shuffled_pauses_leave_nothing_and_the_control_needs_only_timing():
    shuffled = np.mean([scores(seed=seed, shuffle_pauses=True) for seed in range(5)], axis=0)
    assert shuffled == pytest.approx([0.5] * 4, abs=0.08)
    assert scores(control=True)[:3] == pytest.approx([0.5, 1, 1], abs=0.09)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("scales", [some for count in (1, 2, 3) for some in combinations(SCALES, count)])
@pytest.mark.parametrize(("rho", "noise"), [(1, 0), (1e6, 10)])
def test_the_probe_is_well_defined_at_the_edges(scales, rho, noise):
    *alone, product = scores(rho=rho, noise=noise, scales=scales)
    assert alone == pytest.approx([0.5] * 3, abs=0.12)
    assert product > 0.5


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"variant": "xor"}, "st-xor-wh"),
        ({"scales": []}, "one or more"),
        ({"scales": ["mega"]}, "mega"),
        ({"noise": -1}, "noise"),
        ({"noise": 1e3}, "at most 10"),
        ({"seed": -1}, "seed"),
        ({"seed": 0.5}, "seed"),
        ({"rho": 0.5}, "rho"),
    ],
)
def test_bad_arguments_are_explained(options, cause):
    with pytest.raises(ValueError, match=cause):
        probe(**options)
