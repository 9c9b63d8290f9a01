"""The PyTorch modules against dense matrices, the numpy core and the numpy model."""

import numpy as np
import pytest

import trajlift_core as tl
from tests.oracle import Dense, even_tree, layer_norm, random_tree, stretch, with_second_category
from trajlift_core.classifier import PAPER, STEPS, Configuration, Curve, load_model

torch = pytest.importorskip("torch")

from trajlift_core.classifier._networks import Baseline  # noqa: E402
from trajlift_core.classifier._training import export, seeded  # noqa: E402
from trajlift_core.classifier.nn import Classifier, HeatLift  # noqa: E402

pytestmark = pytest.mark.slow
UNEVEN = {"a": {"x": ["p", "q", "r"], "y": ["s"]}, "b": {"z": ["t", "u"]}}
READINGS = Configuration(mean_readout=True, affine=True, bound_gamma=True, projection=5)
every_configuration = pytest.mark.parametrize(
    "configuration", [PAPER, STEPS, READINGS], ids=["paper", "steps", "readings"]
)


def batch(hierarchy, lengths=(5, 0, 1, 3, 5), seed=0):
    """Random words and pauses, with unknown, zero and capped ones, and rubbish in the padding."""
    rng = np.random.default_rng(seed)
    shape = (len(lengths), max(lengths, default=0))
    words, pauses = rng.integers(len(hierarchy), size=shape), rng.lognormal(1, 1.5, shape)
    pauses[rng.random(shape) < 0.2], pauses[rng.random(shape) < 0.1] = np.nan, 0
    padding = np.arange(shape[1]) >= np.array(lengths)[:, None]
    words[padding], pauses[padding] = -7, -np.inf
    return torch.tensor(words), torch.tensor(pauses), torch.tensor(lengths, dtype=torch.long)


def pairs(hierarchy, words, pauses, lengths):
    rows = zip(words, pauses, lengths, strict=True)
    return [([hierarchy.words[at] for at in w[:n]], p[:n].numpy()) for w, p, n in rows]


def network(lift, configuration, classes=3):
    """A calibrated network whose every weight has moved from its start."""
    with seeded(0), torch.no_grad():
        made = Classifier(lift, classes, configuration=configuration, dtype=torch.float64).eval()
        made.calibrate(*batch(lift.hierarchy, [9] * 9, seed=9))
        for parameter in made.parameters():
            parameter += 0.3 * torch.randn_like(parameter)
    return made


def as_model(made, lift):
    return export(made, lift, ("a", "b", "c"), Curve(*np.full((3, 1), 0.5), 1))


@pytest.mark.parametrize("seed", range(12))
def test_lift_agrees_with_expm_and_the_core(seed):
    tree, rho = random_tree(np.random.default_rng(seed), 1 + seed % 4), (1, 10, 300)[seed % 3]
    lift, dense = tl.TrajLift(tl.Hierarchy(tree), rho=rho), Dense(tree, rho)
    inputs = batch(lift.hierarchy, seed=seed)
    modulated, residual = (x.detach().numpy() for x in HeatLift(lift, dtype=torch.float64)(*inputs))
    sequences = pairs(lift.hierarchy, *inputs)
    core = lift.lift_batch(sequences)
    np.testing.assert_allclose(modulated, core.modulated, atol=1e-12)
    np.testing.assert_allclose(residual, core.residual, atol=1e-12)
    for k, (word, pause) in enumerate(zip(*sequences[0], strict=True)):
        expected = [dense.residual(word, tau, pause) for tau in dense.scale_times]
        np.testing.assert_allclose(residual[0, k], expected, atol=1e-12)


@pytest.mark.parametrize(
    "settings", [{"r": 1}, {"cap": None}, {"scale_times": [0, 1e6]}, {"scale_times": [2]}]
)
def test_lift_agrees_with_the_core_in_float32_at_the_edges(settings):
    lift = tl.TrajLift(tl.Hierarchy(UNEVEN), **settings)
    words, pauses, lengths = batch(lift.hierarchy)
    core = lift.lift_batch(pairs(lift.hierarchy, words, pauses, lengths))
    found = HeatLift(lift)(words.int(), pauses, lengths)
    np.testing.assert_allclose(torch.stack(found).detach(), [core.modulated, core.residual], atol=1e-6)


@pytest.mark.parametrize("phi", ["sqrt", "linear"])
def test_the_network_and_its_saved_model_follow_phi(phi):
    lift, dense = tl.TrajLift(tl.Hierarchy(UNEVEN), rho=10, phi=phi), Dense(UNEVEN, 10)
    inputs = batch(lift.hierarchy)
    sequences = pairs(lift.hierarchy, *inputs)
    modulated = HeatLift(lift, dtype=torch.float64)(*inputs)[0].detach()
    for k, (word, pause) in enumerate(zip(*sequences[0], strict=True)):
        expected = [dense.heat(word, tau * stretch(pause, phi=phi)) for tau in dense.scale_times]
        np.testing.assert_allclose(modulated[0, k], expected, atol=1e-12)
    made = network(lift, PAPER)
    saved = load_model(as_model(made, lift)._to_bytes())
    np.testing.assert_allclose(saved.predict(sequences), made(*inputs).softmax(dim=1).detach(), atol=1e-5)


def test_lift_passes_a_gradient_check():
    layer = HeatLift(tl.TrajLift(tl.Hierarchy(UNEVEN)), dtype=torch.float64)
    inputs, names = batch(tl.Hierarchy(UNEVEN)), dict(layer.named_parameters())

    def call(*values):
        return torch.func.functional_call(layer, dict(zip(names, values, strict=True)), inputs)

    assert torch.autograd.gradcheck(call, tuple(names.values()))


@every_configuration
def test_classifier_passes_a_gradient_check(configuration):
    lift = tl.TrajLift(tl.Hierarchy(UNEVEN))
    made, inputs = network(lift, configuration), batch(lift.hierarchy)
    names = dict(made.named_parameters())

    def call(*values):
        return torch.func.functional_call(made, dict(zip(names, values, strict=True)), inputs)

    assert torch.autograd.gradcheck(call, tuple(names.values()), fast_mode=True)
    made(*inputs).square().sum().backward()
    assert all(parameter.grad.abs().max() > 0 for parameter in names.values())


@every_configuration
@pytest.mark.parametrize("times", [None, [1.0], [0.1, 0.5, 2, 9]])
def test_numpy_model_matches_the_network(configuration, times):
    lift = tl.TrajLift(tl.Hierarchy(UNEVEN), scale_times=times)
    made, inputs = network(lift, configuration), batch(lift.hierarchy)
    fused = []
    made.project.register_forward_hook(lambda _, given, __: fused.append(given[0].detach()))
    expected = made(*inputs).softmax(dim=1).detach()
    model, sequences = as_model(made, lift), pairs(lift.hierarchy, *inputs)
    np.testing.assert_allclose(model.predict(sequences), expected, atol=1e-10)
    np.testing.assert_allclose(load_model(model._to_bytes()).predict(sequences), expected, atol=1e-5)

    fusions = [model.fuse(*sequence) for sequence in sequences]
    blocks, all_gates, all_fused = (np.concatenate(part) for part in zip(*fusions, strict=True))
    np.testing.assert_allclose(all_fused, fused[0], atol=1e-9)
    np.testing.assert_allclose(blocks[:, 0] + (all_gates * blocks[:, 1:]).sum(axis=1), fused[0], atol=1e-9)
    real = inputs[0] >= 0
    theirs = torch.stack(made._blocks(made.lift._compact(inputs[0][real], inputs[1][real])))
    np.testing.assert_allclose(blocks, theirs.detach().permute(2, 0, 1), atol=1e-9)


@every_configuration
def test_the_network_and_its_saved_model_count_all_categories(configuration):
    lift = tl.TrajLift(tl.Hierarchy(UNEVEN, also_in={"q": [("b", "z")]}), rho=10)
    dense, inputs = Dense(UNEVEN, 10, with_second_category(UNEVEN, "q", "t")), batch(lift.hierarchy)
    sequences = pairs(lift.hierarchy, *inputs)
    modulated = HeatLift(lift, dtype=torch.float64)(*inputs)[0].detach()
    for k, (word, pause) in enumerate(zip(*sequences[0], strict=True)):
        expected = [dense.heat(word, tau * stretch(pause)) for tau in dense.scale_times]
        np.testing.assert_allclose(modulated[0, k], expected, atol=1e-12)
    made = network(lift, configuration)
    saved = load_model(as_model(made, lift)._to_bytes())
    np.testing.assert_allclose(saved.predict(sequences), made(*inputs).softmax(dim=1).detach(), atol=1e-5)


def test_paper_fusion_is_the_written_formula():
    lift, dense = tl.TrajLift(tl.Hierarchy(UNEVEN), rho=10), Dense(UNEVEN, 10)
    model = as_model(network(lift, PAPER), lift)
    z = []
    for tau, gamma in zip(model.scale_times, model.gammas, strict=True):
        modulated = dense.heat("q", tau * (1 + gamma * np.log(1 + 4.0)))
        z.append(np.concatenate([layer_norm(modulated), layer_norm(modulated - dense.heat("q", tau))]))
    first = z[0] + z[1] / (1 + np.exp(-z[0] @ model.gate_weights[0]))
    expected = first + z[2] / (1 + np.exp(-first @ model.gate_weights[1]))
    np.testing.assert_allclose(model.fuse(["q"], [4.0]).fused[0], expected, atol=1e-9)


@pytest.mark.parametrize("configuration", [PAPER, STEPS, None], ids=["paper", "steps", "baseline"])
def test_padding_and_neighbours_never_change_a_result(configuration):
    lift = tl.TrajLift(tl.hkllt())
    made = network(lift, configuration) if configuration else Baseline(16).double().eval()
    words, pauses, lengths = batch(lift.hierarchy)
    together = made(words, pauses, lengths)
    assert together.isfinite().all()
    wider = [torch.cat([part, torch.full_like(part, 3)], dim=1) for part in (words, pauses)]
    assert torch.equal(made(*wider, lengths), together)
    alone = [made(words[None, b, :n], pauses[None, b, :n]) for b, n in enumerate(lengths)]
    torch.testing.assert_close(torch.cat(alone), together, atol=1e-12, rtol=0)


@every_configuration
@pytest.mark.parametrize("lengths", [(), (0, 0), (1,), (1, 0)])
def test_the_shortest_batches_calibrate_and_train(configuration, lengths):
    made, inputs = (
        Classifier(tl.TrajLift(tl.hkllt()), configuration=configuration),
        batch(tl.hkllt(), lengths),
    )
    made.calibrate(*inputs)
    logits = made(*inputs)
    logits.sum().backward()
    assert logits.shape == (len(lengths), 2) and logits.isfinite().all()
    assert all(p.grad is None or p.grad.isfinite().all() for p in made.parameters())
    assert made.lift(*inputs)[1].shape == (*inputs[0].shape, 3, 16)


def test_calibration_standardises_the_training_steps():
    lift = tl.TrajLift(tl.hkllt())
    made, inputs = Classifier(lift, configuration=STEPS, dtype=torch.float64), batch(tl.hkllt(), [6, 2] * 150)
    made.calibrate(*inputs)
    dense, sequences = Dense(lift.hierarchy.to_tree(), 10), pairs(lift.hierarchy, *inputs)
    cosines, at = np.stack([dense.cosines(tau) for tau in dense.scale_times], axis=-1), lift.hierarchy.indices
    a = np.concatenate([cosines[at(words[:-1]), at(words[1:])] for words, _ in sequences])
    residuals = np.concatenate([lift.lift(w, p).residual[~np.isnan(p)] for w, p in sequences])
    b = np.linalg.norm(residuals, axis=-1)
    np.testing.assert_allclose(made.step_mean, [a.mean(axis=0), b.mean(axis=0)])
    np.testing.assert_allclose(1 / made.step_factor, [a.std(axis=0), b.std(axis=0)])
    np.testing.assert_allclose(made.residual_factor**-2, np.square(residuals).mean(axis=(0, 2)))


@pytest.mark.parametrize("raw", [-50.0, 50.0])
def test_times_and_gammas_keep_their_limits(raw):
    lift = tl.TrajLift(tl.hkllt())
    free, bounded = (HeatLift(lift, bound_gamma=bound, dtype=torch.float64) for bound in (False, True))
    for parameter in (*free.parameters(), *bounded.parameters()):
        parameter.data.fill_(raw)
    assert free.scale_times.min() > 0 and free.gammas.min() >= 0
    assert 0 <= bounded.gammas.min() <= bounded.gammas.max() <= lift.gamma


@pytest.mark.parametrize(
    ("words", "pauses", "lengths", "cause"),
    [
        ([[0, 16]], [[1.0, 1.0]], [2], r"\[0, 1\] has word 16"),
        ([[-1, 1]], [[1.0, 1.0]], [2], "word -1"),
        ([[0, 1]], [[1.0, -2.0]], [2], "pause -2"),
        ([[0, 1]], [[np.inf, 1.0]], [2], "pause inf"),
        ([[0, 1]], [[1.0]], [2], "shapes"),
        ([0, 1], [1.0, 1.0], [2], "shapes"),
        ([[0, 1]], [[1.0, 1.0]], [3], "from 0 to 2"),
        ([[0.0, 1.0]], [[1.0, 1.0]], [2], "int64"),
    ],
)
def test_a_bad_batch_is_explained(words, pauses, lengths, cause):
    with pytest.raises(ValueError, match=cause):
        HeatLift(tl.TrajLift(tl.hkllt()))(*map(torch.tensor, (words, pauses, lengths)))


def test_what_the_modules_cannot_do_is_refused():
    with pytest.raises(ValueError, match="φ only by name"):
        HeatLift(tl.TrajLift(tl.hkllt(), phi=np.sqrt))
    with pytest.raises(ValueError, match=r"2N × 2N gates: it has 2050 words.* 2048"):
        Classifier(tl.TrajLift(tl.Hierarchy(even_tree(2, 1025))))
