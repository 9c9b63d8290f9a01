"""The drop zone, the commands and Python give the same settings and numbers, and saved settings keep them."""

import argparse
import io
import json

import numpy as np
import pandas as pd
import pytest
from trajlift_app import State
from trajlift_app.commands import _opening, main
from trajlift_app.drawing.scene import Scene
from trajlift_app.figures.recalls.next_word import _pause_test
from trajlift_app.state import link

import trajlift_core as tl
from tests.client import Client
from tests.oracle import even_tree
from tests.public_data import ROOT, public

STUDIES = {
    "catFR": ("catfr/catfr_hierarchy.csv", "catfr/catfr_recalls.csv"),
    "fluency": ("fluency/troyernorms.csv", "fluency/reed_animals_RTs.csv"),
}
DUCKS = "word,category\ncat,pets\ndog,pets\nduck,pets\ncow,farm\npig,farm\nduck,farm\n"
RECALLS = "subject,word,onset\nA,cat,1\nA,duck,3\nA,cow,8\nA,dog,17\nB,pig,1\nB,dog,5\n"


def dropped(*paths):
    return Client("page=data").upload("drop_zone.files", {path.name: path.read_bytes() for path in paths})


def served(*options):
    _opening.add_arguments(parser := argparse.ArgumentParser())
    return _opening.opening_state(parser.parse_args([*map(str, options)])).copy()


def settings_of(lift):
    return [lift.rho, lift.p90, lift.r, lift.cap, *lift.scale_times]


def table_from_command(tmp_path, *options):
    assert main(["table", *map(str, options), "-o", str(tmp_path / "steps.csv")]) == 0
    return pd.read_csv(tmp_path / "steps.csv")


def table_from_page(client):
    return pd.read_csv(io.BytesIO(client.download("download", "steps.csv")))


def assert_same_table(one, other):
    pd.testing.assert_frame_equal(one, other, rtol=1e-9, atol=1e-12)


@pytest.mark.slow
@pytest.mark.parametrize("study", STUDIES)
def test_real_data_give_one_answer_with_no_options(study, tmp_path, capsys):
    words, said = map(public, STUDIES[study])
    files = ["--hierarchy", words, "--recalls", said]
    recalls = tl.read_recalls(said, tl.read_hierarchy(words))
    lift, test = tl.TrajLift(recalls.hierarchy).fit(recalls), tl.pause_test(recalls)
    client = dropped(said, words)

    assert (
        main(["summary", *map(str, files), "--test", "--json", "--save-settings", str(tmp_path / "s.json")])
        == 0
    )
    printed = json.loads(capsys.readouterr().out)
    summary = tl.summarize(recalls).to_dict()
    assert {name: printed[name] for name in summary if name not in ("suggested", "switch")} == pytest.approx(
        {name: value for name, value in summary.items() if name not in ("suggested", "switch")}, rel=1e-12
    )
    assert printed["test"]["gain"] == pytest.approx(test.to_dict()["gain"], rel=1e-9)
    assert settings_of(tl.Settings.load(tmp_path / "s.json").to_lift()) == pytest.approx(settings_of(lift))

    for state in (
        client.state,
        client.reconnected().set(reset=1).state,
        served(*files),
        State(recalls=recalls),
    ):
        scene = Scene.of(state)
        assert settings_of(scene.lift) == pytest.approx(settings_of(lift), rel=1e-12)
        shown = tl.summarize(scene.dataset.recalls, participant=scene.dataset.participant, suggested=False)
        for name in ("participants", "off_list", "switch_steps", "mean_within_pause", "mean_cluster_size"):
            assert getattr(shown, name) == pytest.approx(summary[name], rel=1e-12)
    assert _pause_test(Scene.of(client.state)).to_dict()["over_rival"] == pytest.approx(
        printed["test"]["over_rival"]
    )

    table = table_from_command(tmp_path, *files)
    assert_same_table(table_from_page(client), table)
    numbers = ["switch", "pause_after_s", "cosine_meso", "residual_micro", "residual_meso"]
    assert_same_table(tl.tabulate(recalls)[numbers], table[numbers])


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_shuffling_the_rows_of_the_norms_changes_nothing(seed, tmp_path, capsys):
    norms, said = map(public, STUDIES["fluency"])
    pd.read_csv(norms).sample(frac=1, random_state=seed).to_csv(
        shuffled := tmp_path / "norms.csv", index=False
    )
    assert tl.read_hierarchy(shuffled).first_categories() != tl.read_hierarchy(norms).first_categories()
    printed, tables = [], []
    for words in (norms, shuffled):
        files = ["--hierarchy", str(words), "--recalls", str(said)]
        assert main(["summary", *files, "--test"]) == 0
        printed.append(capsys.readouterr().out)
        tables.append(table_from_command(tmp_path, *files))
    assert printed[0] == printed[1]
    assert_same_table(*tables)
    assert_same_table(table_from_page(dropped(shuffled, said)), tables[0])


@pytest.fixture
def ducks(tmp_path):
    for name, text in (("words.csv", DUCKS), ("recalls.csv", RECALLS)):
        (tmp_path / name).write_text(text)
    return tmp_path / "words.csv", tmp_path / "recalls.csv"


@pytest.mark.parametrize(
    ("graph", "switch", "switches"),
    [("all", "first", 3), ("first", "shared", 2), ("first", None, 3), ("all", None, 2)],
)
def test_settings_keep_everything_that_changes_a_number(graph, switch, switches, ducks, tmp_path):
    h = tl.read_hierarchy(ducks[0])
    given = tl.Settings(
        h,
        30,
        r=5,
        p90=4,
        cap=6,
        phi="sqrt",
        switch=switch,
        graph=h.first_categories() if graph == "first" else None,
    )
    given.save(first := tmp_path / "first.json")
    recalls = given.with_switch_rule(tl.read_recalls(ducks[1], h))
    expected = tl.tabulate(recalls, lift=given.to_lift())[["switch", "cosine_meso", "residual_meso"]]
    assert expected.switch.sum() == switches

    by_command, by_page = tmp_path / "command.json", tmp_path / "page.json"
    assert (
        main(
            [
                "summary",
                "--hierarchy",
                str(first),
                "--recalls",
                str(ducks[1]),
                "--save-settings",
                str(by_command),
            ]
        )
        == 0
    )
    assert tl.Settings.load(by_command) == given
    by_page.write_bytes(dropped(by_command, ducks[1]).download("download", "settings.json"))
    files = ["--hierarchy", by_page, "--recalls", ducks[1]]
    pages = dropped(by_page, ducks[1]).reconnected(), Client(state=served(*files))
    for table in (table_from_command(tmp_path, *files), *map(table_from_page, pages)):
        assert_same_table(table[expected.columns], expected)


def test_a_file_that_was_saved_on_first_categories_still_opens_on_them():
    file = ROOT / "tests/files/settings-v1-also-in.json"
    assert (
        tl.Settings.load(file).hierarchy.also_in and tl.Settings.load(file).to_lift().diffusion.graph is None
    )
    for state in (dropped(file).state, served("--hierarchy", file)):
        assert (state.graph, state.dataset.graph, state.dataset.recalls.switch) == ("first", None, "first")


def test_a_version_3_settings_file_opens():
    saved = tl.Settings.load(ROOT / "tests/files/settings-v3.json")
    assert (saved.rho, saved.r, saved.p90, saved.cap, saved.switch) == (30, 5, 4, 6, "first")
    assert saved.to_lift().diffusion.graph.hierarchy.also_in == {"duck": (("farm",),)}


def test_the_next_list_does_not_inherit_what_a_settings_file_chose(ducks):
    client = dropped(ROOT / "tests/files/settings-v1-also-in.json")
    state = client.upload("drop_zone.files", {"words.csv": DUCKS.encode()}).state
    assert (state.graph, state.scales, state.rho) == ("all", "levels", tl.suggest(state.hierarchy).rho)


def test_rho_and_the_scales_follow_one_rule_in_a_state_and_a_link():
    own = tl.Hierarchy(even_tree(26, 12))
    for given, expected in (
        ({}, (200, "levels")),
        ({"rho": 30}, (30, "paper")),
        ({"scales": "paper"}, (10, "paper")),
        ({"scales": "levels"}, (200, "levels")),
    ):
        linked = State(hierarchy=own)
        link.open_strictly(linked, "&".join(f"{key}={value}" for key, value in given.items()))
        for state in (State(hierarchy=own, **given), linked):
            assert (state.rho, state.scales) == expected
    state = State(hierarchy=own)
    state.move("w0-0", "c1")
    assert state.rho == 200
    state.rho = 30
    link.open_strictly(reopened := State(hierarchy=own), link.to_query(state, private=True))
    assert (state.scales, reopened.rho, reopened.scales) == ("levels", 30, "levels")


def test_a_list_dropped_after_a_reload_gets_its_suggestion(ducks):
    reloaded = Client(Client("page=data").ask().reply["query"])
    assert "rho=10" in reloaded.ask().reply["query"]
    assert reloaded.drop("hierarchy", DUCKS).state.scales == "levels"


def test_a_category_that_is_added_by_hand_counts_for_switches():
    recalls = tl.Recalls.from_lists(tl.hkllt(), [["desk", "aunt"]], [[1, None]])
    for values, switches in (
        ({}, 1),
        ({"also": "desk:relatives"}, 0),
        ({"also": "desk:relatives", "switch": "first"}, 1),
    ):
        assert tl.summarize(State(recalls=recalls, **values).dataset.recalls).switch_steps == switches


def test_every_state_option_counts():
    state = served("--state", "rho=30&tau=1", "--state", "http://localhost:5006/app?word=lamp&tau=2")
    assert (state.rho, state.tau, state.word) == (30, 2, "lamp")


def test_the_page_asks_before_it_joins_rows_and_takes_a_confirmation():
    text = "subject,word\nA,desk\nA,lamp\nA,aunt\nB,desk\nB,onion\nA,niece\nA,Laos\n"
    client = Client().drop("recalls", text)
    assert client.state.recalls is None and 'id="confirm-ids"' in client.cards
    assert client.edit("recalls", ignore="and").state.recalls is None
    assert client.edit("recalls", value="confirm-ids").reconnected().state.recalls.lengths.tolist() == [5, 2]


def test_the_page_asks_for_the_unit_of_a_transcript():
    words = [{"text": "desk", "start": 1000}, {"text": "lamp", "start": 1900}]
    client = Client().drop("recalls", json.dumps({"words": words}), "a.json")
    assert client.state.recalls is None and "“Unit: milliseconds”" in client.text("recalls")
    assert np.allclose(client.edit("recalls", unit="ms").state.recalls.known_pauses, [0.9])
