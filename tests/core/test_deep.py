"""Deep hierarchies with lone words, where doubles cannot judge, against very long arithmetic."""

import mpmath
import numpy as np
import pytest
from numpy.testing import assert_allclose

import trajlift_core as tl
from tests.oracle import Dense, sparse_tree


class Exact:
    def __init__(self, tree, rho):
        dense = Dense(tree, 1)
        self.digits, count = 40 + 2 * int(dense.depth * np.log10(rho)), len(dense.words)
        with mpmath.workdps(self.digits):
            rows = [[mpmath.mpf(rho) ** int(1 - k) if k else 0 for k in row] for row in dense.distance]
            scale = mpmath.diag([1 / mpmath.sqrt(sum(row)) for row in rows])
            self.values, self.vectors = mpmath.eigsy(mpmath.eye(count) - scale * mpmath.matrix(rows) * scale)
        self.eigenvalues = np.array(self.values.tolist(), float).ravel()[1:]

    def kernel(self, tau):
        with mpmath.workdps(self.digits):
            gains = mpmath.diag([mpmath.exp(-tau * value) for value in self.values])
            return np.array((self.vectors * gains * self.vectors.T).tolist(), float)


def check(tree, rho):
    exact, d = Exact(tree, rho), tl.Diffusion(tl.Hierarchy(tree), rho=rho)
    assert_allclose(d.eigenvalues[1:], exact.eigenvalues, rtol=1e-10)
    for tau in {1.0, 30.0, *(10 ** np.log10(1 / exact.eigenvalues).round()), 100 / exact.eigenvalues[0]}:
        kernel = exact.kernel(tau)
        assert_allclose(d.heat(d.hierarchy.words, tau), kernel, atol=1e-10, rtol=0)
        unit = kernel / np.linalg.norm(kernel, axis=1, keepdims=True)
        assert_allclose(d.similarity(tau), unit @ unit.T, atol=1e-10, rtol=0)


@pytest.mark.parametrize("seed", range(24))
def test_heat_is_exact_on_up_to_12_levels(seed):
    rng = np.random.default_rng(seed)
    check(sparse_tree(rng, (6, 9, 12)[seed % 3], rng.integers(3, 11)), (1e2, 1e4, 1e6, 1e6)[seed % 4])


@pytest.mark.parametrize(("depth", "rho"), [(20, 1e6), (12, 1e15), (40, 1e3)])
def test_beyond_that_it_is_still_exact(depth, rho):
    check(sparse_tree(np.random.default_rng(depth), depth, 7), rho)


def test_a_pair_far_from_all_else_shares_its_heat():
    def chain(path, words):
        return {path[0]: chain(path[1:], words)} if path else words

    near = chain("a" * 5, ["w0"]) | {"b": chain("bb", chain("bb", ["w4"]) | chain("cc", ["w6"]))}
    tree = {"a": chain("a", chain("aaaa", near) | chain("d" * 9, ["w3"]))}
    tree |= chain("e" * 11, ["w1"]) | chain("f" * 11, ["w2", "w5"])
    for rho in (1e4, 1e6):
        d = tl.Diffusion(tl.Hierarchy(tree), rho=rho)
        assert_allclose(d.heat(["w2"], 1)[0, -2], (1 + np.exp(-2)) / 2, atol=1e-10)
        check(tree, rho)


def test_a_weight_too_small_for_a_double_is_refused():
    with pytest.raises(ValueError, match="too large for 12 levels"):
        tl.Diffusion(tl.Hierarchy(sparse_tree(np.random.default_rng(0), 12, 4)), rho=1e30)
