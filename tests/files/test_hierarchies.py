"""Hierarchies from tables, nested files, outlines and settings files, and the built-in ones."""

import json
import tomllib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

import trajlift_core as tl
from tests.oracle import leaves, random_tree
from tests.public_data import ROOT
from trajlift_core import examples
from trajlift_core.files.hierarchies.outline import to_outline
from trajlift_core.files.hierarchies.reading import read_outline

PETS = {"pets": ["cat", "dog"], "fruit": ["fig", "pear"]}


def inspect(text, name="h.csv", **options):
    return tl.inspect_hierarchy((name, text.encode()), **options)


@pytest.mark.parametrize("header", [None, "unfamiliar", "familiar"])
@pytest.mark.parametrize("key", examples.HIERARCHIES)
def test_columns_in_any_order_with_or_without_a_header(key, header):
    h, rng = examples.hierarchy(key), np.random.default_rng(0)
    rows = [list(row) for row in leaves(h.to_tree())]
    if header:
        rows.insert(0, [f"level {k}" if header == "familiar" else f"Ebene{k}" for k in range(1, h.depth)])
        rows[0].append("item" if header == "familiar" else "Wort")
    for _ in range(6):
        order = rng.permutation(h.depth)
        assert inspect("\n".join(",".join(row[at] for at in order) for row in rows)).hierarchy == h


@pytest.mark.parametrize("seed", range(20))
def test_any_tree_survives_every_format(seed):
    tree = random_tree(np.random.default_rng(seed), depth=1 + seed % 5)
    h = tl.Hierarchy(tree)
    for name, data in examples.templates(h).items():
        if name.startswith("hierarchy"):
            assert tl.read_hierarchy((name, data)) == h, name
    assert inspect(yaml.safe_dump(tree, sort_keys=False), "h.yml").hierarchy == h
    assert read_outline(to_outline(h)).hierarchy == h
    assert tl.read_hierarchy(("s.json", tl.Settings(h).to_bytes())) == h


def test_awkward_words_survive_outlines_and_tables():
    h = tl.Hierarchy({"a: b": ["x, y", 'say "hi"', "=1+1"], "# c": ["-ing", "NA", "猫、狗"], "- d": ["007"]})
    assert read_outline(to_outline(h)).hierarchy == h
    assert tl.read_hierarchy(("h.csv", examples.templates(h)["hierarchy.csv"])) == h


@pytest.mark.parametrize(
    "text",
    [
        "id,word,frequency,category\n1,cat,5,pets\n2,dog,5,Pets\n3,fig,2,fruit\n4,pear,2, fruit",
        "category,word\npets,cat\n,dog\nfruit,fig\n,pear",
        "cat,pets,small\nfig,fruit,small\ndog,pets,big\npear,fruit,big",
        "Tier;Gruppe\ncat;pets\ndog;pets\nfig;fruit\npear;fruit",
        "词语，类别\ncat，pets\ndog，pets\nfig，fruit\npear，fruit",
    ],
)
def test_tables_with_other_columns_and_layouts(text):
    assert inspect(text).hierarchy.to_tree() == PETS


def test_a_first_category_of_one_word_is_not_a_header():
    assert inspect("moon,sky\ncat,pets\ndog,pets\nfig,fruit").hierarchy.words[0] == "moon"
    assert inspect("moon,sky\ncat,pets\ndog,pets", header=False).hierarchy.words[0] == "moon"


def test_the_choice_is_shown_and_can_be_changed():
    text = "word,size,category,pool\ncat,small,pets,1\ndog,big,pets,1\nfig,small,fruit,1\nowl,small,birds,2"
    reading = inspect(text, where="pool=1")
    assert (reading.word, reading.levels) == ("word", ("category",))
    assert "'word'" in reading.notes[0] and "'category'" in reading.notes[0]
    other = tl.read_hierarchy(reading.table, levels=["SIZE"], where={"pool": 1})
    assert other.to_tree() == {"small": ["cat", "fig"], "big": ["dog"]}
    assert tl.read_hierarchy(reading.table, levels="").depth == 1
    assert tl.read_hierarchy(pd.DataFrame({"a": ["x", "x", "y"], "b": ["p", "q", "r"]})).to_tree() == {
        "x": ["p", "q"],
        "y": ["r"],
    }


def test_bad_rows_are_reported_and_reject_nothing():
    reading = inspect("word,category\ncat,pets\ndog,pets\nCat,wild\nDOG,pets\n,pets\nfox,\nowl,pets.")
    assert reading.hierarchy.to_tree() == {"pets": ["cat", "dog"], "pets.": ["owl"]}
    assert (reading.several, reading.repeated, reading.incomplete) == ({"cat": [2, 4]}, [5], [6, 7])
    assert "'pets' and 'pets.' were kept as two groups." in reading.notes


def test_nested_scalars_stay_text_and_repeated_keys_lose_nothing():
    found = inspect("no: [null, 007, 1.50, yes]\nb: x\nno: [~]", "h.yaml").hierarchy.to_tree()
    assert found == {"no": ["null", "007", "1.50", "yes", "~"], "b": ["x"]}
    assert inspect('{"a": [1.50, "x"], "a": ["y"]}', "h.json").hierarchy.words == ("1.50", "x", "y")


@pytest.mark.parametrize(
    "text",
    [
        "pets: cat, dog\nfruit: fig; pear",
        "pets\n\tcat\n\tdog\n\nfruit\n\tfig, pear",
        "# my list\n- pets:\n  - cat\n  - dog\n- fruit:\n  - fig\n  - pear",
        "pets:\ncat\ndog\nfruit:\nfig\npear",
        "pets：cat、dog\nfruit：fig，pear",
    ],
)
def test_outlines(text):
    assert read_outline(text).hierarchy.to_tree() == PETS
    assert inspect(text, "h.txt").hierarchy.to_tree() == PETS


def test_a_version_1_settings_file_loads_and_saves_with_the_same_meaning(tmp_path):
    fixture = Path(__file__).with_name("settings-v1.json")
    settings = tl.Settings.load(fixture)
    h = tl.Hierarchy({"animals": {"pets": ["cat", "狗"]}, "food": {"fruit": ["fig"]}})
    assert settings == tl.Settings(
        h, rho=30, r=2.5, p90=7.5, cap=None, scale_times=[0.1, 2], view={"word": "fig"}
    )
    lift = settings.to_lift()
    assert (lift.rho, lift.r, lift.p90, lift.cap, lift.scale_times.tolist()) == (30, 2.5, 7.5, None, [0.1, 2])
    settings.save(tmp_path / "s.json")
    assert tl.Settings.load(tmp_path / "s.json") == settings


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 4}, "format version 4"),
        ({"format": "other"}, "not a TrajLift settings file"),
        ({"rho": 0.5}, "rho must be at least 1"),
        ({"scale_times": 3}, "list of at least one number"),
        ({"view": {"tau": 1}}, "text to text"),
        ({"hierarchy": None}, "groups or a list of words"),
    ],
)
def test_bad_settings(change, message):
    saved = json.loads(tl.Settings(tl.hkllt()).to_bytes()) | change
    with pytest.raises(tl.InputError, match=message):
        tl.Settings.load(json.dumps(saved).encode())


@pytest.mark.parametrize("key", examples.HIERARCHIES)
def test_built_in_names_are_distinct_in_both_languages(key):
    h = examples.hierarchy(key)
    names = [group[-1] for level in range(h.depth) for group in h.groups(level)]
    chinese = tomllib.loads((ROOT / "assets/text/zh/words.toml").read_text("utf-8"))["words"]
    assert 16 <= len(h) <= 40
    assert len(names) == len(set(names)) == len({chinese[name] for name in names})


@pytest.mark.parametrize("key", examples.HIERARCHIES)
def test_the_invented_cohort_clusters_and_slows_at_switches(key):
    h = examples.hierarchy(key)
    recalls = examples.cohort(h)
    summary = tl.summarize(recalls)
    assert (recalls.ids[0], set(recalls.per_sequence("source"))) == (("P01", "1"), {"invented"})
    assert summary.mean_switch_pause > 2 * summary.mean_within_pause and summary.mean_cluster_size > 1.6
    first, again, other = (examples.cohort(h, seed=seed).to_frame() for seed in (0, 0, 1))
    assert first.equals(again) and not first.equals(other)
    template = tl.read_recalls(("r.csv", examples.templates(h)["invented-recalls.csv"]), h).to_frame()
    assert template.iloc[:, :-1].equals(examples.cohort(h, participants=3, trials=2).to_frame().iloc[:, :-1])
