"""`Diffusion.filter`, against PyGSP's exact filters."""

import numpy as np
import pygsp
import pytest
from numpy.testing import assert_allclose

import trajlift_core as tl
from tests.oracle import even_tree, random_tree

GAINS = {
    "heat": lambda values: np.exp(-0.7 * values),
    "Tikhonov": lambda values: 1 / (1 + 3 * values),
    "Mexican hat": lambda values: values * np.exp(-values),
    "wave": lambda values: np.cos(5 * values),
    "ideal low-pass": lambda values: 1.0 * (values < 0.613),
}


def graph_of_kind(kind):
    rng = np.random.default_rng(len(kind))
    tree = even_tree(3, 4) if kind == "even" else random_tree(rng, 3)
    h = tl.Hierarchy(tree)
    if kind == "overlapping":
        return tl.Hierarchy(tree, also_in={h.words[0]: [h.paths[-1]]})
    if kind == "vectors":
        return tl.WordGraph.from_vectors({word: rng.normal(size=4) for word in h.words}, h)
    return tl.Hierarchy({"x": ["a"], "y": ["b"], "z": ["c", "d"]}) if kind == "lone words" else h


@pytest.mark.parametrize("rho", [1, 10, 1e4])
@pytest.mark.parametrize("kind", ["even", "uneven", "lone words", "overlapping", "vectors"])
def test_any_gain_gives_what_pygsp_gives(kind, rho):
    d = tl.Diffusion(graph_of_kind(kind), rho=rho)
    words = d.hierarchy.words
    graph = pygsp.graphs.Graph(d.weights(), lap_type="normalized")
    graph.compute_fourier_basis()
    for name, gain in GAINS.items():
        expected = pygsp.filters.Filter(graph, gain).filter(np.eye(len(words))[:, :, None], method="exact")
        assert_allclose(d.filter(words, gain), expected, atol=1e-10, rtol=0, err_msg=name)
    assert_allclose(d.filter(words, GAINS["heat"]), d.heat(words, 0.7), atol=1e-14)


def test_a_constant_gain_scales_the_word_and_no_words_give_no_rows():
    d = tl.Diffusion(tl.hkllt())
    assert_allclose(d.filter(["DESK"], lambda values: 2), 2 * np.eye(16)[[12]], atol=1e-14)
    assert d.filter([], np.cos).shape == (0, 16)


def test_a_gain_that_changes_its_argument_does_no_harm():
    d = tl.Diffusion(tl.hkllt())
    before = d.heat(["desk"], 1)
    d.filter(["desk"], lambda values: np.negative(values, out=values))
    assert np.array_equal(d.heat(["desk"], 1), before)


@pytest.mark.parametrize(
    ("gain", "cause"),
    [
        (lambda values: np.where(values > 0, 1, np.inf), "not a finite number at λ = 0"),
        (lambda values: values[:2], "one real number for each"),
        (lambda values: 1j * values, "one real number for each"),
        (lambda values: None, "one real number for each"),
    ],
)
def test_a_bad_gain_is_refused(gain, cause):
    with pytest.raises(ValueError, match=cause):
        tl.Diffusion(tl.hkllt()).filter(["desk"], gain)
