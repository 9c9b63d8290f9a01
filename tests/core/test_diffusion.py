import subprocess
import sys

import mpmath
import numpy as np
import pygsp
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import trajlift_core as tl
from tests.oracle import Dense, even_tree, random_tree

UNEVEN = {"a": {"x": ["p", "q", "r"], "y": ["s"]}, "b": {"z": ["t", "u"]}}
ODD = [
    ["a", "b", "c"],
    {"only": ["a", "b"]},
    {"top": {"x": ["a", "b"], "y": ["c"]}},
    {"x": ["a"], "y": ["b"]},
]


def printed(actual, expected):
    assert_allclose(actual, expected, rtol=0, atol=5.1e-7)


def test_hkllt_reference_values():
    d = tl.Diffusion(tl.hkllt(), rho=10)
    printed(d.eigenvalues, [0, 0.045977, *[0.252874] * 2, *[1.287356] * 12])
    printed([band.end for band in d.bands], [0.776786, 3.954545, 21.75])
    printed(d.scale_times, [0.126242, 1.076854, 4.827419])
    heat = d.heat(["grandmother"] * 3, d.scale_times)
    printed(
        heat[:, [0, 1, 4, 8]],
        [
            [0.883211, 0.033211, 0.003566, 0.000362],
            [0.404683, 0.154683, 0.026778, 0.003019],
            [0.150937, 0.148937, 0.075683, 0.012440],
        ],
    )
    cosines = [[0.077764, 0.008948, 0.000921], [0.737935, 0.195394, 0.024706], [0.999965, 0.808231, 0.197434]]
    printed([d.similarity(tau)[0, [1, 4, 8]] for tau in d.scale_times], cosines)
    printed([d.mean_similarity(tau) for tau in d.scale_times], cosines)
    printed(tl.entropy(heat), [0.796723, 2.539302, 3.396441])


def test_uneven_reference_values():
    d = tl.Diffusion(tl.Hierarchy(UNEVEN), rho=10)
    printed(d.eigenvalues, [0, 0.049894, 1.045172, 1.471698, 1.471698, 1.961538])
    printed(d.heat(["p"], tau=1)[0], [0.473289, 0.243754, 0.243754, 0.074905, 0.007212, 0.007212])
    assert [(band.level, len(band.eigenvalues)) for band in d.bands] == [(0, 3), (1, 1), (2, 1)]


def trees():
    rng = np.random.default_rng(0)
    return [*ODD, UNEVEN, *(random_tree(rng, depth) for depth in (1, 2, 3, 4) for _ in range(4))]


@pytest.mark.parametrize("rho", [1, 1.7, 10, 1e6])
@pytest.mark.parametrize("tree", trees())
def test_matches_expm_and_pygsp(tree, rho):
    h, dense = tl.Hierarchy(tree), Dense(tree, rho)
    d = tl.Diffusion(h, rho=rho)
    graph = pygsp.graphs.Graph(dense.weights, lap_type="normalized")
    graph.compute_fourier_basis()
    assert_allclose(d.weights(), dense.weights)
    assert_allclose(d.eigenvalues, dense.eigenvalues, atol=1e-12)
    for tau in (0.01, 0.9, 40):
        heat = d.heat(h.words, tau)
        filtered = pygsp.filters.Heat(graph, tau * graph.lmax).filter(
            np.eye(len(h))[:, :, None], method="exact"
        )
        assert_allclose(heat, dense.kernel(tau), atol=1e-12, rtol=0)
        assert_allclose(heat, filtered, atol=1e-10, rtol=0)
        assert_allclose(d.rate(h.words, tau), -dense.laplacian @ dense.kernel(tau), atol=1e-12)
        assert_allclose(d.similarity(tau), cosines := dense.cosines(tau), atol=1e-10, rtol=0)
        means = [
            cosines[dense.distance == k].mean() if k in dense.distance else np.nan
            for k in range(1, h.depth + 1)
        ]
        assert_allclose(d.mean_similarity(tau), means, atol=1e-10)
    assert_allclose(d.band_energy(heat[0])[:-1], dense.energy(heat[0]), atol=1e-12)
    assert_array_equal(d.heat(h.words, 0), np.eye(len(h)))
    assert_array_equal(d.similarity(0), np.eye(len(h)))
    limit = np.sqrt(np.outer(dense.degrees, dense.degrees)) / dense.degrees.sum()
    assert_allclose(d.heat(h.words, 1e308), limit, rtol=1e-12)
    assert_allclose(d.similarity(1e308), 1)


@pytest.mark.parametrize("rho", [1, 2, 10, 1e6])
@pytest.mark.parametrize("tree", trees())
def test_each_level_has_its_count_of_true_modes(tree, rho):
    h, dense = tl.Hierarchy(tree), Dense(tree, rho)
    bands = tl.Diffusion(h, rho=rho).bands
    counts = -np.diff([ids.max() + 1 for ids in dense.ids])
    assert {band.level: len(band.eigenvalues) for band in bands} == {k: n for k, n in enumerate(counts) if n}
    for band in bands:
        value = band.mode @ dense.laplacian @ band.mode
        assert_allclose(dense.laplacian @ band.mode, value * band.mode, atol=1e-8)
        assert abs(band.eigenvalues - value).min() < 1e-8


def test_bands_are_one_at_rho_1_and_keep_their_shapes():
    bands = tl.Diffusion(tl.hkllt(), rho=1).bands
    assert [band.resolved for band in bands] == [True, False, False]
    assert_allclose(bands[2].mode, np.repeat([0.25, -0.25], 8), atol=1e-5)


def test_slow_modes_keep_their_digits_at_large_rho():
    """Doubles cannot check λ near 1e-18 beside λ near 1, so the oracle has 60 digits."""
    tree = {
        "A": {"a": {"x": ["1", "2", "3"], "y": ["4"]}, "b": {"z": ["5", "6"]}},
        "B": {"c": {"w": ["7", "8"]}},
    }
    distance, n = Dense(tree, 1).distance, 8
    d = tl.Diffusion(tl.Hierarchy(tree), rho=1e6)
    with mpmath.workdps(60):
        weights = mpmath.matrix(
            [[mpmath.mpf(10**6) ** int(1 - k) if k else 0 for k in row] for row in distance]
        )
        scale = mpmath.diag([1 / mpmath.sqrt(sum(weights[i, :])) for i in range(n)])
        values, vectors = mpmath.eigsy(mpmath.eye(n) - scale * weights * scale)
        assert_allclose(d.eigenvalues[1:], [float(v) for v in values][1:], rtol=1e-12)
        for tau in (1e6, 1e12, 3e17):
            kernel = vectors * mpmath.diag([mpmath.exp(-tau * v) for v in values]) * vectors.T
            assert_allclose(
                d.heat(d.hierarchy.words, tau), np.array(kernel.tolist(), float), atol=1e-13, rtol=0
            )


def test_one_tau_per_word_and_no_words():
    d, dense = tl.Diffusion(tl.Hierarchy(UNEVEN)), Dense(UNEVEN, 10)
    assert_allclose(d.heat(["s", "P "], [0.2, 7]), [dense.heat("s", 0.2), dense.heat("p", 7)], atol=1e-14)
    assert d.heat([], 1).shape == d.heat([], []).shape == (0, 6)


def test_defaults_fail_on_a_big_list_and_the_suggestion_mends_it():
    h = tl.Hierarchy(even_tree(26, 12))
    d = tl.Diffusion(h)
    assert d.mean_similarity(d.scale_times[1]).round(3).tolist() == [0.116, 0.040]
    suggestion = tl.suggest(h)
    assert (suggestion.rho, round(suggestion.within, 3), round(suggestion.across, 3)) == (200, 0.620, 0.012)
    assert suggestion.resolved == (True, True)


def test_a_level_that_cannot_be_resolved_is_named():
    assert tl.suggest(tl.Hierarchy(UNEVEN)).resolved == (True, False, True)
    assert tl.suggest(tl.Hierarchy(["a", "b"])).resolved == (True,)


def test_one_stray_category_does_not_spoil_the_suggestion_for_the_rest():
    tree = even_tree(20, 8) | {"alone": ["stray"]}
    suggestion = tl.suggest(tl.Hierarchy(tree))
    dense = Dense(tree, suggestion.rho)
    cosines = dense.cosines(suggestion.scale_times[1])
    assert suggestion.resolved == (True, False)
    assert cosines[dense.distance == 1].mean() >= 0.5 and cosines[dense.distance == 2].mean() <= 0.1


@pytest.mark.parametrize(("rho", "fits"), [(8.0, False), (8.2, True), (12.2, True), (12.4, False)])
def test_all_ranges_fit_only_near_rho_10(rho, fits):
    d = tl.Diffusion(tl.hkllt(), rho=rho)
    assert all(band.holds(tau, 3 * tau) for band, tau in zip(d.bands, d.scale_times, strict=True)) == fits


def test_importing_the_core_stays_light():
    code = (
        "import sys, trajlift_core; print({'panel', 'bokeh', 'param', 'pandas', 'torch'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
