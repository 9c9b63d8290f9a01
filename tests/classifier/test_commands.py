"""``trajlift benchmark``, ``train`` and ``predict``, with small real trainings."""

import csv
import io
import json
import os
import re
import subprocess
import sys

import networkx as nx
import numpy as np
import pytest
import trajlift_app as ta
from trajlift_app.commands import main

import trajlift_core as tl
from tests.classifier import invented
from tests.classifier.invented import MODEL_V1, READING
from tests.client import Client
from tests.networks import edge_table, exact_heat
from tests.oracle import even_tree
from tests.public_data import ROOT, public
from trajlift_core.classifier import STEPS, Configuration, load_model, st_xor
from trajlift_core.classifier._evaluation import make_splits

pytestmark = pytest.mark.slow


@pytest.fixture
def torch():
    module = pytest.importorskip("torch")
    threads = module.get_num_threads()
    module.set_num_threads(1)
    yield module
    module.set_num_threads(threads)


@pytest.fixture
def trajlift(capsys):
    def call(*words, status=0):
        found = main(list(map(str, words)))
        out, err = capsys.readouterr()
        assert found == status, err
        return err if status else json.loads(out) if "--json" in words else out

    return call


@pytest.fixture
def recalls(tmp_path):
    return invented.write(tmp_path / "invented.csv")


def train(recalls, *options):
    return ["train", "--recalls", recalls, *READING, "--label", "kind", *options]


def test_the_probe_averages_its_seeds(trajlift):
    result = trajlift("benchmark", "st-xor", "--seed", 2, "--runs", 3, "--json")
    assert [run["seed"] for run in result["runs"]] == [2, 3, 4]
    timing = [run["timing"] for run in result["runs"]]
    assert (result["timing"], result["timing_sd"]) == pytest.approx((np.mean(timing), np.std(timing, ddof=1)))
    assert result["test_accuracy"] >= 0.97
    assert re.search(r"their product +100\.00\n", trajlift("benchmark", "st-xor"))


def test_steps_learns_st_xor_and_the_saved_model_scores_the_same(torch, trajlift, tmp_path):
    result = trajlift(
        "benchmark", "st-xor", "--model", "steps", "--epochs", 4, "-o", tmp_path / "m", "--json"
    )
    assert result["test_accuracy"] >= 0.97
    model, walks = load_model(tmp_path / "m"), st_xor()
    words = np.array(walks.hierarchy.words)[walks.words[walks.test]]
    guesses = model.predict(zip(words, walks.pauses[walks.test], strict=True)).argmax(axis=1)
    assert np.mean(guesses == walks.labels[walks.test]) == result["test_accuracy"]
    assert model.configuration == STEPS
    assert model.start.p90 == np.percentile(walks.pauses[walks.train, :-1], 90)
    assert (abs(model.scale_times - model.start.scale_times) > 1e-5).all()
    assert (abs(model.gammas - model.start.gamma) > 1e-5).all()


def test_the_baseline_learns_the_control_task(torch, trajlift):
    result = trajlift("benchmark", "st-xor-wh", "--model", "lstm", "--control", "--epochs", 5, "--json")
    assert result["test_accuracy"] >= 0.99


def test_patience_keeps_the_best_epoch_and_a_seed_repeats(torch, trajlift, tmp_path):
    options = ["--model", "paper", "--shuffle-pauses", "--patience", 1, "--scales", "meso", "--affine"]
    state = torch.get_rng_state()
    (run,) = trajlift("benchmark", "st-xor", *options, "-o", tmp_path / "stopped", "--json")["runs"]
    assert torch.equal(state, torch.get_rng_state())
    trajlift("benchmark", "st-xor", *options, "--epochs", run["kept_epoch"], "-o", tmp_path / "short")
    stopped, short = load_model(tmp_path / "stopped"), load_model(tmp_path / "short")
    assert run["kept_epoch"] == run["epochs"] - 1 == 1 + stopped.curve.held_out_accuracy.argmax()
    assert stopped.configuration == Configuration(affine=True)
    sample = [(["1.1", "2.2"], [1.0, np.nan])]
    assert np.array_equal(stopped.predict(sample), short.predict(sample))


def test_train_beats_its_baselines_and_predict_applies_the_model(torch, trajlift, recalls, tmp_path):
    options = ["--group", "person", "--model", "steps", "--splits", 2, "--epochs", 15]
    result = trajlift(*train(recalls, *options, "-o", tmp_path / "m", "--json"))
    assert (result["sequences"], result["groups"]) == (192, 24)
    accuracy = {name: scores["accuracy"]["mean"] for name, scores in result["scores"].items()}
    assert accuracy.pop("model") >= 0.9
    assert accuracy == pytest.approx(
        dict.fromkeys(["shuffled_pauses", "recall_count", "majority_class"], 0.5), abs=0.2
    )

    new = invented.write(tmp_path / "new.csv", seed=1)
    rows = list(csv.DictReader(io.StringIO(trajlift("predict", tmp_path / "m", "--recalls", new, *READING))))
    truth = {(person, str(trial)): kind for person, trial, kind, *_ in invented.sequences(seed=1)}
    assert np.mean([row["predicted"] == truth[row["person"], row["trial"]] for row in rows]) >= 0.9


def test_a_model_trained_on_a_narrow_console_is_saved_and_opens_in_the_app(torch, tmp_path):
    def rows():
        for k in range(12):
            for word, pause in (("desk", 1 + k % 2 * 5), ("lamp", 2), ("aunt", "")):
                yield f"P{k},{'快慢'[k % 2]},{word},{pause}"

    (tmp_path / "r.csv").write_text("\n".join(["id,kind,word,pause", *rows()]), encoding="utf-8")
    code = "import sys; from trajlift_app.commands import main; sys.exit(main())"
    options = "train --recalls r.csv --pause-after pause --label kind --splits 1 --epochs 2 --rho 20 -o m"
    env = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run(
        [sys.executable, "-c", code, *options.split()], cwd=tmp_path, env=env, capture_output=True
    )
    assert done.returncode == 0 and rb"sensitivity: \u5feb" in done.stdout
    model, client = load_model(tmp_path / "m"), Client().drop("model", (tmp_path / "m").read_bytes())
    assert set(model.classes) == {"快", "慢"} and client.state.rho == 20 and "figure-15" in client.page
    drawn = ta.Figure(15, client.state).data["loss"]["value"]
    np.testing.assert_allclose(drawn, model.curve.loss)


def test_each_split_fits_p90_on_its_own_training_groups(torch, trajlift, recalls, monkeypatch):
    from trajlift_core.classifier import _study

    seen, build = [], _study.build
    monkeypatch.setattr(_study, "build", lambda lift, *rest: seen.append(lift.p90) or build(lift, *rest))
    table = trajlift(*train(recalls, "--group", "person", "--splits", 2, "--epochs", 1))
    people, _, kinds, _, pauses = zip(*invented.sequences(), strict=True)
    labels = np.unique(kinds, return_inverse=True)[1]
    splits = make_splits("ab", labels, people, 2, np.random.default_rng(0))
    expected = [np.nanpercentile(np.concatenate([pauses[at] for at in rows]), 90) for rows, _ in splits]
    assert seen == pytest.approx(np.repeat(expected, 2)) and expected[0] != expected[1]
    assert re.search(r"majority class +50\.00 ± 0\.00 +33\.33", table)


def test_class_weights_balance_a_rare_class(torch):
    from trajlift_core.classifier._networks import Baseline
    from trajlift_core.classifier._sequences import Sequences
    from trajlift_core.classifier._training import Examples, fit, seeded

    alike = Sequences(np.zeros((800, 1), int), np.ones((800, 1)), np.ones(800, int))
    with seeded(0):
        fit(network := Baseline(2), Examples(alike, (np.arange(800) < 80).astype(int)), None, epochs=5)
    assert network(*map(torch.tensor, alike)).softmax(dim=1)[0, 1].item() == pytest.approx(0.5, abs=0.1)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--where", "trial=0", "--where", "person!=p0", "--label", "person"], "Too few examples"),
        (["--label", "word"], "changes inside sequence 'p0 / 0'"),
        (["--label", "knid"], "knid"),
        (["--where", "kind=slow stays"], "at least two classes"),
        (["--group", "kind"], "Too few groups"),
        (["--hierarchy", "large.json"], "too large for the 2N × 2N gates"),
        (["--hierarchy", "other.json"], "on the list"),
        (["--splits", 0], "--splits"),
        (["--projection", 0], "projection"),
        (["-o", "absent/model"], "Cannot write"),
        (["-o", "invented.csv"], "must end in .safetensors"),
    ],
)
def test_train_explains_bad_input(torch, trajlift, recalls, monkeypatch, options, cause):
    monkeypatch.chdir(recalls.parent)
    for name, size in (("large.json", 700), ("other.json", 2)):
        recalls.with_name(name).write_text(json.dumps(even_tree(3, size)))
    assert cause in trajlift(*train(recalls, *options), status=2)


def test_train_takes_short_empty_and_untimed_sequences(torch, trajlift, tmp_path):
    rows = [f"{at},{'ab'[at % 2]},{word}" for at, word in enumerate(["desk", "sofa", "lamp"] * 4)]
    (path := tmp_path / "short.csv").write_text("\n".join(["id,kind,word", *rows]))
    command = ["train", "--recalls", path, "--id", "id", "--word", "word", "--label", "kind", "--epochs", 1]
    assert "--p90" in trajlift(*command, status=2)
    result = trajlift(*command, "--p90", 5, "--splits", 1, "--model", "steps", "-o", tmp_path / "m", "--json")
    assert (result["sequences"], result["scores"]["model"]["accuracy"]["sd"]) == (12, None)
    assert load_model(tmp_path / "m").start.p90 == 5


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--runs", 0], "--runs"),
        (["--seed", -1], "seed"),
        (["--scales", "mega"], "mega"),
        (["--affine"], "--affine applies"),
        (["--model", "lstm", "-o", "m"], "--output applies"),
        (["--model", "paper", "-o", "."], "Cannot write"),
    ],
)
def test_benchmark_explains_bad_input(trajlift, options, cause):
    assert cause in trajlift("benchmark", "st-xor", *options, status=2)


def test_predict_writes_safe_csv_and_spares_its_inputs(trajlift, tmp_path):
    (path := tmp_path / "r.csv").write_text(
        "person,trial,word,pause\n=1+1,1,desk,1\n=1+1,1,lamp,5\n=1+1,1,india,\nb,1,sofa,\n"
    )
    (model := tmp_path / "model").write_bytes(MODEL_V1.read_bytes())
    command = ["predict", model, "--recalls", path, *READING]
    trajlift(*command, "-o", tmp_path / "out.csv")
    header, first, second = csv.reader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert header == ["person", "trial", "on_list_words", "predicted", "p:slow stays", "p:slow switches"]
    assert first == ["'=1+1", "1", "3", "slow switches", "0.101918", "0.898082"]
    assert second[:3] == ["b", "1", "0"]
    assert "is an input" in trajlift(*command, "-o", model, status=2)
    assert "not a TrajLift model" in trajlift("predict", path, "--recalls", path, status=2)


WITHOUT_TORCH = """
import sys

class Absent:
    def find_spec(self, name, *_):
        if name == "torch":
            raise ModuleNotFoundError(name=name)

sys.meta_path.insert(0, Absent())
from trajlift_app.commands import main
sys.exit(main())
"""


def test_without_torch_training_says_how_to_install_it_and_the_rest_works(recalls):
    for words, status in [
        (["benchmark", "st-xor"], 0),
        (["predict", MODEL_V1, "--recalls", recalls, *READING], 0),
        (["benchmark", "st-xor", "--model", "paper"], 2),
        (train(recalls), 2),
    ]:
        done = subprocess.run([sys.executable, "-c", WITHOUT_TORCH, *words], capture_output=True, text=True)
        assert done.returncode == status and "Traceback" not in done.stderr
        assert 'pip install ".[train]"' in done.stderr if status else done.stdout


def documented(mark):
    pages = "".join((ROOT / "docs" / name).read_text("utf-8") for name in ("classifier.md", "results.md"))
    blocks = re.findall(r"```python\n(.*?)```", pages, re.DOTALL)
    (block,) = (block for block in blocks if mark in block)
    return block


def test_the_documented_catfr_copies_differ_only_in_the_order_of_pauses(tmp_path, monkeypatch):
    for name in ("catfr_hierarchy.csv", "catfr_recalls.csv"):
        (tmp_path / name).write_bytes(public(f"catfr/{name}").read_bytes())
    monkeypatch.chdir(tmp_path)
    exec(documented("catfr_shuffled.csv"), {})
    hierarchy = tl.read_hierarchy("catfr_hierarchy.csv")
    both = list(
        tl.read_recalls(
            "catfr_shuffled.csv", hierarchy, id="subject,session,list,copy", word="word", pause_after="pause"
        )
    )
    assert len(both) == 11_724
    for real, copy in zip(both[::2], both[1::2], strict=True):
        assert real.words == copy.words and len(real) >= 4
        assert np.array_equal(np.isnan(real.pauses), np.isnan(copy.pauses))
        assert np.array_equal(np.sort(real.pauses), np.sort(copy.pauses), equal_nan=True)


def test_the_documented_python_examples_run(torch, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "model.safetensors").write_bytes(MODEL_V1.read_bytes())
    names = {}
    for mark in ("load_model(", "HeatLift("):
        exec(documented(mark), names)
    assert names["probabilities"].sum() == pytest.approx(1)
    assert names["logits"].shape == (2, 2)


def test_no_participant_is_on_both_sides_of_a_split(trajlift, torch, tmp_path, monkeypatch):
    """Each person always says the same words, and their labels mean nothing."""
    rng, drawn = np.random.default_rng(0), []
    rows = [
        f"{trial},P{person},{'ab'[person % 2]},{word},{2 * k + 1}\n"
        for person, words in enumerate(rng.choice(tl.hkllt().words, (10, 4)))
        for trial in (3, 5, 8)
        for k, word in enumerate(words)
    ]
    (file := tmp_path / "r.csv").write_text("list,subject,cond,word,onset_s\n" + "".join(rows))
    monkeypatch.setattr(
        "trajlift_core.classifier.experiments.make_splits",
        lambda *given: drawn.extend(make_splits(*given)) or drawn,
    )
    command = [
        "train",
        "--recalls",
        file,
        "--id",
        "list,subject",
        "--label",
        "cond",
        "--splits",
        3,
        "--epochs",
        1,
    ]
    assert trajlift(*command, "--json")["groups"] == 10 and len(drawn) == 3
    for train, test in drawn:
        assert set(train // 3).isdisjoint(test // 3)


def test_a_model_is_trained_saved_and_shown_on_a_network(torch, tmp_path, capsys):
    from trajlift_core.classifier.nn import HeatLift

    words = tl.hkllt().words
    network = nx.relabel_nodes(nx.path_graph(15), dict(enumerate(words)))  # the last word has no edge
    (tmp_path / "chain.csv").write_bytes(edge_table(network))
    network.add_node(words[-1])
    path = tmp_path / "model.safetensors"
    options = [
        "--hierarchy=hkllt",
        f"--graph={tmp_path}/chain.csv",
        f"--recalls={invented.write(tmp_path / 'r.csv')}",
    ]
    assert main(["train", *options, *READING, "--label=kind", "--splits=2", "--epochs=1", f"-o{path}"]) == 0

    model = load_model(path)
    assert model.graph == tl.WordGraph.from_edges(network, tl.hkllt())
    lifted = model.lift(words, np.full(16, np.nan)).modulated
    np.testing.assert_allclose(lifted[:, 1], exact_heat(network, model.scale_times[1]), atol=1e-10)
    layer = HeatLift(model.start, dtype=torch.float64)
    of_layer = layer(torch.arange(16)[None], torch.full((1, 16), torch.nan))[0][0, :, 1].detach()
    np.testing.assert_allclose(of_layer, exact_heat(network, model.start.scale_times[1]), atol=1e-10)
    state = ta.State(classifier=model)
    assert state.classifier is model and state.dataset.is_network
    assert main(["export", f"--model={path}", "--figure=fusion", f"-o{tmp_path}/fusion.csv"]) == 0
    assert "another graph" not in capsys.readouterr().err
