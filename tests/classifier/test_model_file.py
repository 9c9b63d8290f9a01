"""Saving and loading. None of this needs PyTorch."""

import hashlib
import json
import os
import pickle

import numpy as np
import pytest
import safetensors.numpy
from safetensors import safe_open

import trajlift_core as tl
from tests.classifier.invented import MODEL_V1, sequences
from trajlift_core.classifier import STEPS, load_model

pytestmark = pytest.mark.slow
SAMPLE = (["desk", "lamp", "India"], [1, 5, np.nan])


def rewritten(settings=(), arrays=(), **metadata):
    """The fixture with some changes and a right checksum. None removes an entry."""
    with safe_open(MODEL_V1, "numpy") as file:
        old = file.metadata()
    if not isinstance(settings, str):
        changed = json.loads(old["settings"]) | dict(settings)
        settings = json.dumps({name: value for name, value in changed.items() if value is not None})
    tensors = safetensors.numpy.load_file(MODEL_V1) | dict(arrays)
    tensors = {name: array for name, array in sorted(tensors.items()) if array is not None}
    digest = hashlib.sha256(settings.encode() + b"".join(array.tobytes() for array in tensors.values()))
    return safetensors.numpy.save(
        tensors, old | {"settings": settings, "sha256": digest.hexdigest()} | metadata
    )


@pytest.mark.parametrize(
    "source", [MODEL_V1, MODEL_V1.read_bytes(), ("a", rewritten())], ids=["path", "bytes", "pair"]
)
def test_a_version_1_file_still_loads_and_predicts(source):
    model = load_model(source)
    assert (model.hierarchy, model.rho, model.configuration) == (tl.hkllt(), 10, STEPS)
    assert model.classes == ("slow stays", "slow switches")
    assert model.scale_times == pytest.approx([0.140097, 1.077875, 4.642159], abs=1e-6)
    assert model.gammas == pytest.approx([1.099483, 0.983224, 1.050425], abs=1e-6)
    assert len(model.curve.loss) == model.curve.kept_epoch == 15
    assert model.predict([SAMPLE])[0] == pytest.approx([0.101918, 0.898082], abs=1e-6)


def test_the_fixture_classifies_new_sequences():
    model, new = load_model(MODEL_V1), list(sequences(seed=1))
    guesses = model.predict((words, pauses) for *_, words, pauses in new).argmax(axis=1)
    assert np.mean([model.classes[guess] == one[2] for guess, one in zip(guesses, new, strict=True)]) > 0.95


def test_a_model_takes_empty_input_and_explains_bad_input():
    model = load_model(MODEL_V1)
    assert model.predict([]).shape == (0, 2)
    assert model.fuse([], []).gates.shape == (0, 2, 32)
    with pytest.raises(ValueError, match="Sequence 1: Mismatched"):
        model.predict([SAMPLE, (["desk"], [])])
    with pytest.raises(KeyError, match="desk"):
        model.fuse(["dsek"], [1])


def test_saving_keeps_everything(tmp_path):
    load_model(MODEL_V1).save(tmp_path / "copy")
    with safe_open(MODEL_V1, "numpy") as old, safe_open(tmp_path / "copy", "numpy") as new:
        then, now = (json.loads(file.metadata()["settings"]) for file in (old, new))
        added = {"also_in": {}, "phi": "log", "graph": {"source": "tree"}}
        assert now == then | added and new.metadata()["version"] == "3"
    assert np.array_equal(
        load_model(tmp_path / "copy").predict([SAMPLE]), load_model(MODEL_V1).predict([SAMPLE])
    )


def test_a_failed_save_leaves_the_earlier_file(tmp_path, monkeypatch):
    def full(_):
        raise OSError("No space left")

    (target := tmp_path / "model").write_bytes(b"earlier")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        load_model(MODEL_V1).save(target)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"earlier"]


def f32(*values):
    return np.array(values, dtype=np.float32)


BAD_FILES = {
    "empty": (b"", "not a TrajLift model"),
    "text": (b"word,pause\ndesk,1\n", "not a TrajLift model"),
    "pickle": (pickle.dumps({"weights": 1}), "not a TrajLift model"),
    "plain safetensors": (safetensors.numpy.save({"x": f32(1)}), "not a TrajLift model"),
    "other format": (rewritten(format="pt"), "not a TrajLift model"),
    "newer": (rewritten(version="4"), "format 4.*up to 3"),
    "curve": (rewritten({"phi": "cubic"}, version="2"), "cubic"),
    "cut header": (MODEL_V1.read_bytes()[:200], "cut short"),
    "cut arrays": (MODEL_V1.read_bytes()[:-4], "cut short"),
    "edited": (MODEL_V1.read_bytes().replace(b"wardrobe", b"cupboard"), "checksum"),
    "not JSON": (rewritten("{"), "settings cannot be read"),
    "too deep": (rewritten("[" * 100_000), "settings cannot be read"),
    "not a mapping": (rewritten("[]"), "hierarchy is missing"),
    "no rho": (rewritten({"rho": None}), "rho is missing"),
    "low rho": (rewritten({"rho": 0.5}), "rho must be at least 1"),
    "repeated word": (rewritten({"hierarchy": ["a", "a"]}), "repeated"),
    "other hierarchy": (rewritten({"hierarchy": ["a", "b"]}), "of shape"),
    "huge hierarchy": (rewritten({"hierarchy": list(map(str, range(3000)))}), "too large"),
    "one class": (rewritten({"classes": ["a"]}), "classes"),
    "nested class": (rewritten({"classes": [[], []]}), "classes"),
    "text times": (rewritten({"start_times": ["a", "b", "c"]}), "numbers"),
    "late epoch": (rewritten({"kept_epoch": 16}), "kept_epoch"),
    "other configuration": (rewritten({"configuration": {"depth": 3}}), "configuration"),
    "missing array": (rewritten(arrays={"gammas": None}), "'gammas' is missing"),
    "extra array": (rewritten(arrays={"more": f32(1)}), "'more'.*does not belong"),
    "integers": (rewritten(arrays={"gammas": np.ones(3, dtype=int)}), "float32"),
    "negative": (rewritten(arrays={"gammas": f32(1, -1, 1)}), "out of range"),
    "NaN": (rewritten(arrays={"reader.head.bias": f32(0, np.nan)}), "out of range"),
}


@pytest.mark.parametrize(("data", "cause"), BAD_FILES.values(), ids=BAD_FILES)
def test_a_bad_file_is_named_with_its_cause(data, cause):
    with pytest.raises(tl.InputError, match=f"^upload.*{cause}"):
        load_model(("upload", data))


def test_a_flipped_bit_never_gives_another_model():
    data, rng = MODEL_V1.read_bytes(), np.random.default_rng(0)
    expected, header = load_model(data).predict([SAMPLE]), 8 + int.from_bytes(data[:8], "little")
    for at in [*rng.integers(header, size=400), *rng.integers(len(data), size=50)]:
        damaged = bytearray(data)
        damaged[at] ^= 1 << rng.integers(8)
        try:
            model = load_model(bytes(damaged))
        except tl.InputError:
            continue
        assert np.array_equal(model.predict([SAMPLE]), expected)


@pytest.mark.parametrize("limits", [tl.Limits(categories=3), tl.Limits(megabytes=0.01)])
def test_limits_apply(limits):
    with pytest.raises(tl.InputError, match=r"^model-v1\.safetensors is over the limit"):
        load_model(MODEL_V1, limits=limits)


def test_a_version_2_file_brings_its_curve_for_pauses():
    model = load_model(MODEL_V1.with_name("model-v2.safetensors"))
    assert model.start.phi_name == "sqrt"
    assert model.predict([SAMPLE])[0] == pytest.approx([0.508423, 0.491577], abs=1e-6)


def test_a_version_3_file_keeps_its_further_categories():
    model = load_model(MODEL_V1.with_name("model-v3.safetensors"))
    assert model.start.diffusion.graph.hierarchy.also_in == {"desk": (("abstract", "relatives"),)}
    assert model.predict([SAMPLE])[0] == pytest.approx([0.141978, 0.858022], abs=1e-6)


def test_a_saved_p90_above_the_cap_acts_as_the_cap():
    assert load_model(rewritten({"p90": 900})).start.gamma == pytest.approx(2 / np.log(21))
