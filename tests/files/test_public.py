"""The published figures of the public data sets, through the command line."""

import json
import re
import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from trajlift_app.commands import main

import trajlift_core as tl
from tests.public_data import ROOT, public
from trajlift_core.recalls.findings import Finding

CATFR, TROYER = "catfr/catfr_hierarchy.csv", "fluency/troyernorms.csv"
BIDS = "catfr/sub-R1004D_ses-0_task-catFR1_beh.tsv"
FLUENCY = "--id subject --word checked_words --onset response_onset_time --where dataset="
COUNTS = ("words", "categories", "sequences", "rows", "off_list", "zero_pauses", "negative_pauses")
PAUSES = ("median_pause", "p90_pause", "mean_within_pause", "mean_switch_pause")
CASES = {
    "catFR": (
        (CATFR, "catfr/catfr_recalls.csv", "--id subject,session,list --word word --onset onset_s"),
        (312, 26, 8468, 44183, 2106, 0, 0),
        (1.9820, 7.6386, 2.3091, 4.4444),
    ),
    "one catFR file": (
        (
            CATFR,
            BIDS,
            "--id list --word item_name --onset response_time --where trial_type=REC_WORD --where list!=-1",
        ),
        (312, 26, 11, 24, 2, 0, 0),
        (2.3560, 9.7096, 2.4083, 5.1207),
    ),
    "LEA": (
        (TROYER, "fluency/reed_animals_RTs.csv", FLUENCY + "LEA"),
        (515, 22, 30, 1448, 95, 0, 0),
        (2.4000, 7.1000, 2.5196, 4.6838),
    ),
    "HJT": (
        (TROYER, "fluency/reed_animals_RTs.csv", FLUENCY + "HJT"),
        (515, 22, 30, 1126, 51, 4, 9),
        (3.4118, 10.2235, 3.4617, 6.2400),
    ),
}


def summary(capsys, hierarchy, recalls, options):
    files = ["--hierarchy", str(public(hierarchy)), "--recalls", str(public(recalls))]
    assert main(["summary", *files, *options.split(), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


@pytest.mark.parametrize("case", CASES)
def test_right_answers(case, capsys):
    arguments, counts, pauses = CASES[case]
    found = summary(capsys, *arguments)
    assert tuple(found[name] for name in COUNTS) == counts
    assert [found[name] for name in PAUSES] == pytest.approx(pauses, abs=5.1e-5)
    assert len(found["suggested"]["scale_times"]) == 2
    assert found["suggested"]["within"] >= 0.5 and found["suggested"]["across"] <= 0.1


def test_catfr_columns_are_detected_and_most_people_slow_at_switches(capsys):
    found = summary(capsys, CATFR, "catfr/catfr_recalls.csv", "--onset onset_s")
    assert (found["sequences"], found["slower_at_switches"], found["participants_compared"]) == (
        8468,
        240,
        253,
    )


def test_mixing_up_before_and_after_reverses_catfr_and_is_warned_of():
    h, frame = tl.read_hierarchy(public(CATFR)), pd.read_csv(public("catfr/catfr_recalls.csv"))
    frame["irt"] = frame.groupby(["subject", "session", "list"]).onset_s.diff()
    right = tl.summarize(tl.read_recalls(frame, h, pause_before="irt"))
    recalls = tl.read_recalls(frame, h, pause_after="irt")
    wrong = tl.summarize(recalls)
    assert (right.mean_within_pause, right.mean_switch_pause) == pytest.approx((2.3091, 4.4444), abs=1e-4)
    assert (wrong.mean_within_pause, wrong.mean_switch_pause) == pytest.approx((2.86, 2.41), abs=0.01)
    assert any("not the pause before" in warning for warning in recalls.report.warnings)


def test_troyer_words_in_several_categories():
    reading = tl.inspect_hierarchy(public(TROYER))
    assert (reading.word, reading.levels, len(reading.several)) == ("Animal", ("Category",), 101)


@pytest.mark.parametrize(
    ("options", "pauses"),
    [
        ("--graph first", [2.5529, 3.9850]),
        ("--switch first", [2.5529, 3.9850]),
        ("--graph first --switch shared", [2.5196, 4.6838]),
    ],
)
def test_a_switch_follows_the_graph_unless_it_is_given(options, pauses, capsys):
    *files, reading = CASES["LEA"][0]
    found = summary(capsys, *files, f"{reading} {options}")
    assert [found["mean_within_pause"], found["mean_switch_pause"]] == pytest.approx(pauses, abs=5.1e-5)


def fluency(name=None):
    columns = {"id": "subject", "word": "checked_words", "onset": "response_onset_time"}
    h = tl.read_hierarchy(public(TROYER))
    return tl.read_recalls(
        public("fluency/reed_animals_RTs.csv"), h, where=name and {"dataset": name}, **columns
    )


def catfr():
    hierarchy = tl.read_hierarchy(public(CATFR))
    return tl.read_recalls(public("catfr/catfr_recalls.csv"), hierarchy, onset="onset_s")


def without_plurals(recalls):
    entries = recalls.entries
    words = np.where(entries.findings & Finding.PLURAL, -1, entries.words)
    return replace(recalls, entries=entries._replace(words=words))


def test_the_next_word_score_matches_a_dense_eigendecomposition():
    sets = {"catFR": catfr(), "LEA": fluency("LEA")}
    # catFR's reference is of the steps between words that are spelled as on the list.
    sets["catFR"] = without_plurals(sets["catFR"])
    for name, rho, tau, scores in (
        ("catFR", 200, 1.5, [-4.5597, -4.4326]),
        ("LEA", 10, 1, [-5.9390, -5.9727]),
    ):
        tree = sets[name].hierarchy.first_categories()
        found = [tl.next_word_score(sets[name], graph=tree, rho=rho, tau=tau, r=r) for r in (1, 3)]
        assert found == pytest.approx(scores, abs=5.1e-5)
    found = [tl.next_word_score(sets["LEA"], rho=30, tau=1, r=r) for r in (1, 3)]
    assert found == pytest.approx([-5.6766, -5.6186], abs=5.1e-5)


def with_interval(estimate):
    return f"{estimate.value:+.4f} ({estimate.low:+.4f} to {estimate.high:+.4f})"


def rows_of_results(name):
    """The data's row in each of the three tables of results in docs/analysis.md."""
    sets = {"LEA": "LEA", "HJT": "HJT", "LEA and HJT": None, "LEA, first categories": "LEA"}
    recalls = fluency(sets[name]) if name in sets else catfr()
    graph = recalls.hierarchy.first_categories() if "first" in name else None
    fixed, searched = (tl.pause_test(recalls, graph=graph, search=search) for search in (False, True))

    def contest(test):
        scores = test.held_out + test.gain.value, test.rival_held_out + test.rival_gain.value
        return [*(f"{score:.3f}" for score in scores), with_interval(test.over_rival), f"`{test.winner}`"]

    rows = (
        [f"{fixed.steps:,}", f"{fixed.frequency_held_out:.3f}", *contest(fixed)],
        [with_interval(fixed.gain), with_interval(fixed.over_shuffled), f"`{fixed.verdict}`"],
        [f"{searched.r:g}, {searched.phi}", with_interval(searched.gain), *contest(searched)],
    )
    return [f"| {name} | {' | '.join(cells)} |".replace("-", "−") for cells in rows]


@pytest.mark.parametrize("name", ["catFR", "LEA", "HJT", "LEA and HJT", "LEA, first categories"])
@pytest.mark.slow
def test_the_documented_results(name):
    docs = (ROOT / "docs/analysis.md").read_text("utf-8")
    assert [row for row in rows_of_results(name) if row not in docs] == []


@pytest.mark.parametrize(
    ("case", "frequency", "heat", "rival"),
    [("catFR", -5.713, -4.398, -4.373), ("LEA", -5.293, -4.759, -4.766)],
)
def test_summary_prints_a_test_that_agrees_with_an_independent_one(case, frequency, heat, rival, capsys):
    """The references come from other folds and a coarser grid."""
    *files, options = CASES[case][0]
    test = summary(capsys, *files, f"{options} --test")["test"]
    leads = (test[name]["value"] for name in ("over_frequency", "rival_over_frequency"))
    found = test["frequency_held_out"] + np.array([0, *leads])
    assert found == pytest.approx([frequency, heat, rival], abs=0.01) and test["verdict"] == "helps"


def test_each_quail_group_is_a_list_of_four_by_four():
    for group in range(1, 17):
        reading = tl.inspect_hierarchy(public("quail/cut_wordpool.csv"), where=f"GROUP={group}")
        assert reading.levels == ("CATEGORY",)
        assert reading.hierarchy.sizes(1).tolist() == [4, 4, 4, 4]
    assert tl.inspect_hierarchy(public("quail/cut_wordpool.csv")).levels == ("CATEGORY",)


def test_the_documented_recipe_compiles_behaviour_files(tmp_path, monkeypatch):
    folder = tmp_path / "ds004809/sub-R1004D/ses-0/beh"
    folder.mkdir(parents=True)
    shutil.copy(public(BIDS), folder)
    compiled, pool = pd.read_csv(public("catfr/catfr_recalls.csv")), tl.read_hierarchy(public(CATFR))
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/files.md").read_text("utf-8"), re.DOTALL)
    monkeypatch.chdir(tmp_path)
    exec(next(block for block in blocks if "ds004809" in block), {})
    expected = compiled[(compiled.subject == "R1004D") & (compiled.session == 0)].reset_index(drop=True)
    pd.testing.assert_frame_equal(pd.read_csv("catfr_recalls.csv"), expected)
    h = tl.read_hierarchy("catfr_hierarchy.csv")
    assert len(h) == 300  # a session studies 25 lists of 12
    assert h.paths == tuple(pool.paths[pool.index(word)] for word in h.words)
