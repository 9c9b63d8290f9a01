import copy
import csv

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import expit

import trajlift_core as tl
from tests.oracle import Dense, layer_norm, random_tree
from tests.public_data import public

NAN, INF = float("nan"), float("inf")
H = tl.hkllt()


def test_reference_values():
    model = tl.TrajLift(H, rho=10, p90=12.0)
    out = model.lift(["desk"] * 5, [1, 12, 20, 500, 10])
    assert round(model.gamma, 6) == 0.779742
    assert_allclose(out.times[2:4] / model.scale_times, 3.373944, atol=5e-7)
    norms = np.linalg.norm(out.residual, axis=-1)
    expected = [
        [0.062182, 0.205389, 0.236979],
        [0.120125, 0.233427, 0.246134],
        [0.055259, 0.119261, 0.128224],
    ]
    assert_allclose(norms[:3].T, expected, atol=5e-7, rtol=0)
    shares = model.diffusion.band_energy(out.residual[1])[:, 2::-1] / norms[1, :, None] ** 2
    expected = [
        [0.000195, 0.010635, 0.989170],
        [0.009234, 0.234665, 0.756102],
        [0.362246, 0.637543, 0.000211],
    ]
    assert_allclose(shares, expected, atol=5e-7, rtol=0)
    estimate = 2 * model.scale_times[:, None] * model.diffusion.rate(["desk"] * 3, model.scale_times)
    assert (np.linalg.norm(estimate - out.residual[1], axis=1) / norms[1]).round(2).tolist() == [
        0.17,
        1.71,
        1.35,
    ]
    assert (norms[4] / norms[0]).round(2).tolist() == [3.12, 1.90, 2.09]
    normed = np.linalg.norm(out.fuse().blocks[..., 16:], axis=-1)
    assert (normed[4] / normed[0]).round(2).tolist() == [1.02, 1.00, 1.02]


@pytest.mark.parametrize("seed", range(8))
def test_lift_and_fusion_match_the_dense_formulas(seed):
    rng = np.random.default_rng(seed)
    tree = random_tree(rng, 3)
    dense, scales = Dense(tree, 4), np.sort(rng.uniform(0.1, 9, 1 + seed % 4))
    words, pauses = rng.choice(dense.words, 4).tolist(), [0, NAN, *rng.uniform(0, 30, 2)]
    out = tl.TrajLift(tl.Hierarchy(tree), rho=4, r=2.5, p90=7, scale_times=scales).lift(words, pauses)
    weights = rng.normal(size=(len(scales) - 1, *[2 * len(dense.words)] * 2))
    assert not out.residual[:2].any()
    for k, (word, pause) in enumerate(zip(words, pauses, strict=True)):
        residuals = [dense.residual(word, tau, pause, 2.5, 7) for tau in scales]
        heats = [dense.heat(word, tau) + change for tau, change in zip(scales, residuals, strict=True)]
        assert_allclose(out.residual[k], residuals, atol=1e-13)
        assert_allclose(out.modulated[k], heats, atol=1e-13)
        blocks = [np.r_[layer_norm(z), layer_norm(dz)] for z, dz in zip(heats, residuals, strict=True)]
        fused = blocks[0]
        for matrix, block in zip(weights, blocks[1:], strict=True):
            fused = fused + expit(fused @ matrix) * block
        assert_allclose(out.fuse(weights).fused[k], fused, atol=1e-9)
        assert_allclose(out.fuse().fused[k], blocks[0] + 0.5 * sum(blocks[1:]), atol=1e-9)


def test_another_signal_and_phi():
    model = tl.TrajLift(H, phi=lambda x: x, cap=None, p90=100, scale_times=[2])
    dense = Dense(H.to_tree(), 10)
    expected = [dense.heat("desk", tau) - dense.heat("desk", 2) for tau in (4, 1)]
    assert_allclose(model.lift(["desk", "desk"], [50, -25]).residual[:, 0], expected, atol=1e-14)


def test_fit_and_batches():
    model = tl.TrajLift(H)
    assert model.fit([[1, 2, NAN], [], [0, 21]]) is model
    assert model.p90 == pytest.approx(2 + 0.8 * 19)
    batch = model.lift_batch([(["desk", "lamp"], [2, NAN]), ([], []), (["aunt"], [3])])
    assert batch.lengths.tolist() == [2, 0, 1]
    assert batch.mask.tolist() == [[True, True], [False, False], [True, False]]
    assert_allclose(batch.residual[2, 0], model.lift(["aunt"], [3]).residual[0])
    assert not batch.modulated[~batch.mask].any()


def test_lifts_a_real_catfr_sequence():
    tree = {}
    with public("catfr/catfr_hierarchy.csv").open() as file:
        for row in csv.DictReader(file):
            tree.setdefault(row["category"], []).append(row["word"])
    with public("catfr/catfr_recalls.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if list(row.values())[:3] == ["R1004D", "0", "2"]]
    words, pauses = [row["word"] for row in rows], np.diff([*(float(row["onset_s"]) for row in rows), NAN])
    out, dense = tl.TrajLift(tl.Hierarchy(tree)).lift(words, pauses), Dense(tree, 200)
    assert out.residual.shape == (len(rows), 2, 312)
    assert_allclose(out.residual[0, 1], dense.residual(words[0], 1.5726069918675, pauses[0]), atol=1e-12)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: tl.Hierarchy({}), "empty"),
        (lambda: tl.Hierarchy({"a": ["x", "y"], "b": []}), "'b' is empty"),
        (lambda: tl.Hierarchy({"a": ["x"]}), "only one word"),
        (lambda: tl.Hierarchy({"a": ["x"], "b": ["X"]}), "'X' is repeated: it is in 'a' and again in 'b'"),
        (lambda: tl.Hierarchy({"a": ["x"], "b": {"c": ["y"]}}), "unequal depth.*'b / c'"),
        (lambda: tl.Hierarchy({"a": ["x", {"c": ["y"]}]}), "unequal depth"),
        (lambda: tl.Hierarchy({"a": "cat"}), "list of words"),
        (lambda: tl.Hierarchy(["a", None]), "must be text"),
        (lambda: tl.Diffusion(H, rho=0.99), "rho must be at least 1"),
        (lambda: tl.Diffusion(H, rho=NAN), "rho must be a finite"),
        (lambda: tl.Diffusion(H, rho=1e200), "too large"),
        (lambda: tl.Diffusion(H).heat(["desk"], -1), "tau cannot be negative"),
        (lambda: tl.Diffusion(H).heat(["desk"], INF), "tau .* inf"),
        (lambda: tl.Diffusion(H).heat(["desk"], [1, 2]), "Mismatched lengths"),
        (lambda: tl.Diffusion(H).heat("desk", 1), "list of words"),
        (lambda: tl.Diffusion(H).similarity(-1), "tau must be at least 0"),
        (lambda: tl.TrajLift(H, r=0.5), "r must be at least 1"),
        (lambda: tl.TrajLift(H, p90=0), "p90 must be above 0"),
        (lambda: tl.TrajLift(H, scale_times=[]), "scale_times"),
        (lambda: tl.TrajLift(H).lift(["desk", "lamp"], [1, -2]), r"pauses\[1\] cannot be negative"),
        (lambda: tl.TrajLift(H).lift(["desk"], [INF]), r"pauses\[0\]"),
        (lambda: tl.TrajLift(H).lift(["desk", "lamp"], [1]), "Mismatched lengths"),
        (lambda: tl.TrajLift(H).lift_batch([([], []), (["desk"], [])]), "Sequence 1: Mismatched"),
        (lambda: tl.TrajLift(H).fit([[NAN], []]), "no known pauses"),
        (lambda: tl.TrajLift(H).lift(["desk"], [1]).fuse(np.eye(32)), "Gate weights"),
    ],
)
def test_bad_arguments_name_their_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


def test_an_unknown_word_names_the_closest():
    with pytest.raises(KeyError, match=r"'\{dsk\}'.*closest are 'desk'") as caught:
        tl.Diffusion(H).heat(["{dsk}"], 1)
    assert str(copy.deepcopy(caught.value)) == str(caught.value)
