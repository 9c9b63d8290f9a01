"""``trajlift table``, ``summary --by``, and the hand-over to psifr. The data is invented."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from trajlift_app.commands import main

import trajlift_core as tl
from tests.oracle import Dense
from tests.public_data import ROOT

TREE = {"pets": ["cat", "dog"], "fruit": ["fig", "plum"]}
SAID = {
    ("A", "=old"): "cat 0 dog 1 fig 6 plum 8",
    ("B", "=old"): "fig 0 plum 3 sofa 4 dog 5 fig 12",
    ("C", "young"): "dog 0 cat 1 plum 3",
    ("D", "young"): "plum 0 cat 4 dog 5 cat 6",
}


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    rows = [(*who, *pair) for who, text in SAID.items() for pair in re.findall(r"(\w+) (\d+)", text)]
    frame = pd.DataFrame(rows, columns=["subject", "age", "word", "onset_s"])
    frame.assign(list=1).to_csv("recalls.csv", index=False)
    (tmp_path / "h.json").write_text(json.dumps(TREE))

    def command(words):
        files = ["--hierarchy", "h.json", "--recalls", "recalls.csv", "--onset", "onset_s"]
        return main([*words.split(), *files]), *capsys.readouterr()

    return command


def test_a_row_per_step(run):
    assert run("table -o t.csv --rho 5 --scale-times 0.5 --p90 4")[0] == 0
    table, dense = pd.read_csv("t.csv"), Dense(TREE, 5)
    assert table.pause_after_s.tolist() == [1, 5, 2, 3, 7, 1, 2, 4, 1, 1]
    assert table.age.tolist() == ["'=old"] * 5 + ["young"] * 5
    assert table.switch.tolist() == (table.category != table.next_category).tolist()
    for row in table.itertuples():
        cosine = dense.cosines(0.5)[dense.words.index(row.word), dense.words.index(row.next_word)]
        length = np.linalg.norm(dense.residual(row.word, 0.5, row.pause_after_s, p90=4))
        assert (row.cosine_micro, row.residual_micro) == pytest.approx((cosine, length), abs=1e-13)


@pytest.mark.parametrize("per", ["sequence", "participant"])
def test_a_row_per_list_or_person(run, per):
    assert run(f"table --per {per} -o t.csv")[0] == 0
    table = pd.read_csv("t.csv", index_col="subject")
    assert table[["words", "off_list", "repeats", "switches", "clusters"]].T.to_dict("list") == {
        "A": [4, 0, 0, 1, 2],
        "B": [4, 1, 1, 1, 3],
        "C": [3, 0, 0, 1, 2],
        "D": [4, 0, 1, 1, 2],
    }
    assert table.mean_within_pause_s.tolist() == [1.5, 3, 1, 1]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("table -o t.npz", "must end in .csv"),
        ("table -o recalls.csv", "is an input"),
        ("table --per participant --participant nobody -o t.csv", "nobody"),
        ("summary --by word -o t.csv", "changes inside sequence"),
        ("summary --by list -o t.csv", "needs 2 to 8 groups"),
    ],
)
def test_refusals_write_nothing(run, words, cause, tmp_path):
    code, _, errors = run(words)
    assert code == 2 and cause in errors and not [*tmp_path.glob("t.*")]


def test_a_comparison_is_the_same_in_every_format(run):
    printed = run("summary --by age")[1]
    assert re.search(r"mean_switch_pause +6.0000 +3.0000 +3.0000 +none", printed)
    assert "An interval needs at least three participants" in printed
    with open("recalls.csv", "a") as file:  # an interval takes a third person in each group
        file.write("E,=old,cat,0,1\nE,=old,fig,6,1\nF,young,cat,0,1\nF,young,fig,3,1\n")
    found = json.loads(run("summary --by Age --json -o s.npz")[1])["comparison"]
    one = next(row for row in found["differences"] if row["statistic"] == "mean_switch_pause")
    # Each group's three people have one switch each: 5, 6 and 7 s, against 2, 3 and 4 s.
    assert [one[key] for key in ("first_value", "second_value", "difference")] == [6, 3, 3]
    low, high = one["low"], one["high"]
    assert low < 3 < high
    printed = run("summary --by age -o s.csv")[1]
    assert re.search(rf"mean_switch_pause +6.0000 +3.0000 +3.0000 +{low:.4f} to {high:.4f}", printed)
    lines, key = pd.read_csv("s.csv", index_col=0).value, "difference_1_2_mean_switch_pause_high"
    assert float(lines[key]) == np.load("s.npz")[key] == high and lines["group_1_name"] == "'=old"


def test_the_documented_hand_over_to_psifr(run):
    pd.DataFrame({"word": np.ravel([*TREE.values()]), "category": np.repeat([*TREE], 2)}).to_csv(
        "words.csv", index=False
    )
    shown = [(who, 1, at, word) for who in "ABCD" for at, word in enumerate(["cat", "fig", "dog", "plum"], 1)]
    pd.DataFrame(shown, columns=["subject", "list", "position", "item"]).to_csv("studied.csv", index=False)
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/analysis.md").read_text("utf-8"), re.DOTALL)
    exec(next(block for block in blocks if "psifr" in block), made := {})
    # A says serial positions 1, 3, 2, 4: a lag of +2 at both its chances, and −1 at its one.
    crp = made["crp"].set_index(["subject", "lag"]).loc["A"]
    assert crp.loc[[2, -1, 1], "prob"].tolist() == [1, 1, 0]
    assert made["data"].groupby("subject").intrusion.sum().tolist() == [0, 1, 0, 0]
    # Two pairs of neighbours share a category, and chance gives (4 − 1)(2 − 1) / (4 − 1) = 1.
    assert made["both"].set_index("subject").loc["A", ["lbc", "switches"]].tolist() == [1, 1]


def test_settings_keep_a_words_other_categories():
    h = tl.Settings.load(ROOT / "tests/files/settings-v1-also-in.json").hierarchy
    assert h.to_tree() == {"canine": ["dog", "wolf"], "pets": ["cat"]}
    said = ("r.csv", b"word,onset\ncat,0\ndog,1\n")
    assert [
        tl.summarize(tl.read_recalls(said, h, onset="onset", switch=s)).switch_steps
        for s in ("first", "shared")
    ] == [1, 0]
