"""The writers, and the summary and lift commands. All data here is invented."""

import io
import json
import os
import subprocess
import sys
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from trajlift_app.commands import main

import trajlift_core as tl
from tests.oracle import Dense, even_tree, stretch
from trajlift_core import examples
from trajlift_core.common.atomic import atomic_write
from trajlift_core.files.saved import results

TREE = {"a": {"x": ["=cat", "dog, big", "狗"], "y": ["position"]}, "b": {"z": ["fig", "NA"]}}
RECALLS = 'id,word,t\n@A,=cat,1\n@A,sofa,3\n@A,"dog, big",4\n@A,NA,29\nB,sofa,1\nC,position,2\nC,狗,2.5\n'
WORDS, PAUSES = ["=cat", "dog, big", "NA", "position", "狗"], [2, 25, np.nan, 0.5, np.nan]


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(results, "_CHUNK_VALUES", 40)
    (tmp_path / "h.json").write_text(json.dumps(TREE))
    (tmp_path / "r.csv").write_text(RECALLS, "utf-8")

    def command(name, options):
        code = main([name, "--hierarchy", "h.json", "--recalls", "r.csv", *options.split()])
        return code, *capsys.readouterr()

    return command


def expected(rho=10, scale_times=None):
    dense, p90 = Dense(TREE, rho), np.percentile([2, 1, 25, 0.5], 90)
    times = dense.scale_times if scale_times is None else scale_times
    pairs = list(zip(WORDS, PAUSES, strict=True))
    modulated = [[dense.heat(word, tau * stretch(pause, p90=p90)) for tau in times] for word, pause in pairs]
    residual = [[dense.residual(word, tau, pause, p90=p90) for tau in times] for word, pause in pairs]
    return {"modulated": modulated, "residual": residual}


def test_npz_holds_the_dense_result_and_its_labels(run):
    code, out, err = run("lift", "--onset t --rho 30 --scale-times 0.2,1.5 -o out.npz")
    assert code == 0 and "5 words in 3 sequences" in out
    assert "Read as: =cat, 2.0 s, [sofa], 1.0 s" in err and "100%" in err
    with np.load("out.npz", allow_pickle=False) as saved:
        arrays = dict(saved)
    for name, values in expected(30, [0.2, 1.5]).items():
        np.testing.assert_allclose(arrays[name], values, atol=1e-13)
    np.testing.assert_equal(arrays["pauses"], PAUSES)
    labels = {
        "format_version": 2,
        "words": Dense(TREE, 30).words,
        "recalled": WORDS,
        "ids": [["@A"], ["B"], ["C"]],
        "lengths": [3, 0, 2],
        "sequence": [0, 0, 0, 2, 2],
        "rows": [2, 4, 5, 7, 8],
        "scale_times": [0.2, 1.5],
    }
    assert {name: arrays[name].tolist() for name in labels} == labels


def test_csv_holds_the_same_and_no_formula(run):
    assert run("lift", "--onset t --rho 10 -o out.csv")[0] == 0
    frame = pd.read_csv("out.csv", keep_default_na=False)
    assert list(frame.columns[-6:]) == ["'=cat", "dog, big", "狗", "word:position", "fig", "NA"]
    assert frame.iloc[0, :6].tolist() == ["'@A", 2, 1, "'=cat", "2.0", "micro"]
    for name, values in expected().items():
        found = frame[frame.array_name == name].iloc[:, -6:].to_numpy()
        np.testing.assert_allclose(found.reshape(5, 3, 6), values, atol=1e-13)


def test_saved_settings_carry_the_fit_to_other_data(run, tmp_path):
    code, out, _ = run("summary", "--onset t --json --save-settings s.json -o s.csv --report rows.csv")
    summary = json.loads(out)
    assert code == 0 and len(pd.read_csv("rows.csv")) == 8
    assert pd.read_csv("s.csv", index_col=0).value["median_pause"] == str(summary["median_pause"]) == "1.5"
    (tmp_path / "r.csv").write_text("id,word\nZ,fig")
    assert run("lift", "--hierarchy s.json --only residual -o out.npz")[0] == 0
    with np.load("out.npz") as saved:
        assert (saved["p90"], saved["rho"]) == (summary["p90_pause"], summary["suggested"]["rho"])
        assert saved["scale_times"].tolist() == summary["suggested"]["scale_times"]
        assert "modulated" not in saved and not saved["residual"].any()


def test_summary_as_text_and_npz(run):
    code, out, _ = run("summary", "--onset t -o s.npz")
    assert code == 0 and "Median pause            1.5000 s" in out
    with np.load("s.npz", allow_pickle=False) as saved:
        assert (saved["off_list"], saved["mean_switch_pause"], np.isnan(saved["mean_within_pause"])) == (
            2,
            12.75,
            True,
        )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("-o out.npz", "'t' seems to hold times"),
        ("--onset t -o out.npz --p90 21", "capped at 20 s"),
        ("--onset t -o out.txt", ".csv or .npz"),
        ("--onset t -o r.csv", "is an input"),
        ("--onset t -o missing/out.npz", "missing/out.npz"),
        ("--onset t -o out.npz --rho nan", "rho must be a finite number"),
        ("--onset t -o out.npz --recalls none.csv", "none.csv"),
        ("--onset t -o out.npz --hierarchy none", "built-in hierarchies are hkllt"),
        ("--onset t -o out.npz --hierarchy uneven --word word", "nothing to lift"),
        ("--onset t -o out.npz --levels a", "not a table"),
    ],
)
def test_bad_input_exits_2_and_writes_nothing(run, options, message):
    code, out, err = run("lift", options)
    assert (code, out, sorted(os.listdir())) == (2, "", ["h.json", "r.csv"])
    assert message in err.splitlines()[-1]


def test_an_interrupted_write_keeps_the_old_file(tmp_path):
    path = tmp_path / "out.npz"
    path.write_bytes(b"old")
    path.chmod(0o600)

    def interrupt(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        tl.write_lifted(path, tl.TrajLift(tl.hkllt()), examples.cohort(tl.hkllt()), progress=interrupt)
    assert (path.read_bytes(), os.listdir(tmp_path)) == (b"old", ["out.npz"])
    mode = path.stat().st_mode
    with atomic_write(path) as stream:
        stream.write(b"new")
    assert (path.read_bytes(), path.stat().st_mode) == (b"new", mode)


def test_one_sequence_goes_to_a_stream_that_stays_open():
    one, lift, stream = examples.cohort(tl.hkllt())[0], tl.TrajLift(tl.hkllt()), io.BytesIO()
    tl.write_lifted(stream, lift, [one], format="npz")
    stream.seek(0)
    np.testing.assert_allclose(np.load(stream)["modulated"], lift.lift(one.words, one.pauses).modulated)


def test_memory_does_not_grow_with_the_result(tmp_path):
    h = tl.Hierarchy(even_tree(20, 100))
    recalls, seen = examples.cohort(h, participants=20), []
    tracemalloc.start()
    tl.write_lifted(tmp_path / "out.npz", tl.TrajLift(h), recalls, progress=lambda *step: seen.append(step))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < (tmp_path / "out.npz").stat().st_size / 5
    assert seen == sorted(seen) and seen[-1] == (2 * recalls.lengths.sum(),) * 2
    (tmp_path / "out.npz").unlink()


def test_reading_a_csv_file_loads_no_heavy_package():
    script = (
        "import sys, trajlift_core as tl; from trajlift_core import examples; "
        "tl.summarize(examples.cohort(tl.hkllt())); "
        "print({'pandas', 'openpyxl', 'yaml', 'torch', 'panel', 'bokeh'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
