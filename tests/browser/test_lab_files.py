"""From a lab's own files to a comparison and the next-word test."""

import io

import pandas as pd
import pytest

import trajlift_core as tl
from tests.public_data import public

pytestmark = pytest.mark.browser


def test_several_annotation_files_at_once(visit, tmp_path):
    for name, text in (("P1", "1000 1 DESK\n2500 2 LAMP\n"), ("P2", "500 3 AUNT\n4500 1 DESK\n")):
        (tmp_path / f"{name}.ann").write_text(text)
    page = visit("page=data").drop("recalls", sorted(tmp_path.iterdir()))
    assert "1.5 s within a category and 4 s at a switch" in page.caption("switches")
    table = pd.read_csv(io.BytesIO(page.download("[value='steps.csv']")))
    assert table[["file", "word", "pause_after_s"]].values.tolist() == [
        ["P1", "desk", 1.5],
        ["P2", "aunt", 4],
    ]


def test_two_fluency_sets_side_by_side_and_the_best_setting(visit):
    page = visit("page=data").drop("hierarchy", public("fluency/troyernorms.csv"))
    page.drop("recalls", public("fluency/reed_animals_RTs.csv")).choose(
        "fig-pause-distribution-by", "dataset"
    )
    recalls = tl.read_recalls(
        public("fluency/reed_animals_RTs.csv"), tl.read_hierarchy(public("fluency/troyernorms.csv"))
    )
    for name in ("LEA", "HJT"):
        summary = tl.summarize(
            recalls.subset([at for at, one in enumerate(recalls.per_sequence("dataset")) if one == name])
        )
        assert (
            f"{name} has {summary.mean_within_pause:.3g} and {summary.mean_switch_pause:.3g} s"
            in page.caption("switches")
        )
    assert page.click("#theme").page.input_value("#fig-pause-distribution-by") == "dataset"
    page.look_at("next-word").page.wait_for_selector("#fig-next-word-apply:enabled")
    best = page.figure("next-word")["best"]
    dot = page.click("#fig-next-word-apply").figure("next-word")["dot"]
    assert (dot["rho"], dot["tau"]) == (best["rho"], pytest.approx(best["tau"], rel=0.005))
    assert best["next_word"] >= page.figure("next-word")["cells"]["next_word"].max()


@pytest.mark.parametrize(
    ("layout", "name", "data"),
    [
        ("marks", "h.csv", b"word,pets,farm\ncat,1,\ndog,1,\ncow,,1\npig,,1\n"),
        ("pairs", "h.csv", b"parent,child\nall,pets\nall,farm\npets,cat\npets,dog\nfarm,cow\nfarm,pig\n"),
        ("cell", "h.json", b'[{"kind": "pets", "words": "cat;dog"}, {"kind": "farm", "words": "cow;pig"}]'),
    ],
)
def test_a_refused_list_is_mended_by_its_layout(visit, layout, name, data):
    page = visit("page=data").drop("hierarchy", (name, data))
    assert f"“Layout: {layout}”" in page.text("#hierarchy-waiting")
    page.choose("hierarchy-layout", layout)
    assert "4 words in 2 categories" in page.text("#hierarchy-card")


def test_pauses_in_a_cell_and_a_filter_with_two_values(visit):
    rows = b"id,said\nA,desk (1.5) lamp (4) aunt\nB,aunt (9) desk\nC,niece (1.5) aunt (4) onion\n"
    page = visit("page=data").drop("recalls", ("r.csv", rows)).choose("recalls-layout", "cell")
    assert "desk, 1.5 s, lamp, 4.0 s, aunt" in page.text("#preview")
    page.choose("recalls-separator", "comma").page.fill("#recalls-where", "id=A,C")
    page.page.press("#recalls-where", "Enter")
    page.settle()
    assert "1.5 s within a category and 4 s at a switch" in page.caption("switches")
