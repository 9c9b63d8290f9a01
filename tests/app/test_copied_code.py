"""The code that a page copies is run as it is, and must give the numbers that the page has."""

import argparse
import subprocess
import sys
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import trajlift_app as ta
from trajlift_app.commands import _opening
from trajlift_app.state import link

import trajlift_core as tl
from tests.client import Client
from tests.networks import edge_table
from tests.public_data import ROOT, public

WORDS = ["it's", 'say "hi"', "a,b", "$HOME", "50%", "x&y=z", "back\\slash", "10", "狗", "`id`", "a:b", "-n"]
LIST_NAME, RECALLS_NAME = "my 'list' $x.csv", '-re"calls" (1).csv'


def awkward_files():
    rng = np.random.default_rng(0)
    words = pd.DataFrame({"kind": np.repeat(["so/so", "b & c", "d"], 4), "the word": WORDS})
    rows = [
        {"who": f"p{person}", "run": run, "said": word, "gap (ms)": rng.integers(300, 9000), "keep": keep}
        for person in range(3)
        for run in range(2)
        for word, keep in zip(rng.permutation(WORDS), ["-1", *"y" * 11], strict=True)
    ]
    return words.to_csv(index=False).encode(), pd.DataFrame(rows).to_csv(index=False, sep=";").encode()


def copied(client, kind, figure=""):
    number = figure and str(ta.Figure(figure).number)
    return client.act(f"code.{kind}", value=number).reply["copy"]


def assert_same(figure, state):
    expected = ta.Figure(figure.number, state)
    assert figure.caption == expected.caption and list(figure.data) == list(expected.data)
    for name, table in expected.data.items():
        pd.testing.assert_frame_equal(figure.data[name], table, check_exact=True)


def check_python(client, figure=""):
    names = {}
    exec(copied(client, "python", figure), names)
    figures = [names["figure"]] if figure else names["figures"]
    for one in figures:
        assert_same(one, client.state)
    return figures


def check_command(client, figure):
    """It runs in a shell. Only the suffix is changed, so that the numbers can be compared."""
    command = copied(client, "command", figure).removesuffix("html") + "csv"
    subprocess.run(f"{Path(sys.executable).parent}/{command}", shell=True, check=True, capture_output=True)
    ta.Figure(figure, client.state).save("expected.csv")
    assert Path(f"{figure}.csv").read_text() == Path("expected.csv").read_text()


def dropped(client, slot, name, data):
    Path(name).write_bytes(data)
    return client.drop(slot, data, name)


def served(*arguments, **options):
    _opening.add_arguments(parser := argparse.ArgumentParser())
    args = parser.parse_args([*map(str, arguments)])
    state = _opening.opening_state(args)
    state.server_defaults = link.ServerDefaults.of(state, _opening.named_files(args))
    return Client(state=state.copy(), **options)


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def awkward():
    words, recalls = awkward_files()
    client = dropped(dropped(Client(), "hierarchy", LIST_NAME, words), "recalls", RECALLS_NAME, recalls)
    ids = {"id-1": "who", "id-2": "run"}
    client.edit("recalls", **ids, word="said", time="gap (ms)", where="keep!=-1")
    client.edit("recalls", kind="pause_before", unit="ms", participant="run")
    assert len(client.state.recalls) == 6 and client.state.recalls.lengths.max() == 11
    return client


def test_explore_is_copied_with_all_its_figures_and_settings():
    client = Client("page=explore&list=four-level&rho=23.5&tau=0.3&position=2&latency=4&phi=sqrt&lang=zh")
    assert [figure.number for figure in check_python(client)] == [3, 2, 4, 5, 6, 11, 9]
    assert "--figure heat,weights,cosines,spectrum,low-pass,band-pass,pause " in copied(client, "command")


def test_the_suggested_settings_are_written_out():
    client = dropped(Client(), "hierarchy", "words.csv", public("catfr/catfr_hierarchy.csv").read_bytes())
    code = copied(client, "python", "cosines")
    assert f"rho={client.state.rho:g}," in code and "scales='levels'" in code and client.state.rho != 10
    check_python(client, "cosines")


def test_awkward_words_and_file_names_survive_python(awkward):
    for word in WORDS:
        check_python(awkward.set(word=word, highlight=word), "heat")
    awkward.set(sequence=3, position=2, latency=3.3, pin="now", rho=7, category="d")
    for figure in ("pause", "switches", "pause-distribution"):
        check_python(awkward, figure)


@pytest.mark.slow
def test_awkward_words_and_file_names_survive_the_shell(awkward):
    check_command(awkward.set(word='say "hi"', highlight="$HOME"), "heat")
    check_command(awkward.set(word="`id`"), "switches")
    check_command(awkward.set(page="explore", sequence=2, each="word:a%2Cb,x&y=z"), "heat")


@pytest.mark.slow
def test_a_graph_file_is_read_again():
    client = dropped(Client(), "graph", "club edges.csv", edge_table(nx.karate_club_graph()))
    check_python(client.set(tau=2), "cosines")
    check_command(client, "cosines")


@pytest.mark.slow
def test_a_settings_file_does_not_override_what_was_changed_since():
    saved = Client("list=network&r=2&phi=sqrt&word=soup").download("download", "settings.json")
    client = dropped(Client(), "hierarchy", "settings.json", saved)
    assert client.state.r == 2
    check_python(client.set(r=3, phi="log", word="sea"), "pause")
    check_command(client, "pause")


def test_a_model_is_loaded_again():
    model = (ROOT / "tests/classifier/model-v1.safetensors").read_bytes()
    check_python(dropped(Client(), "model", "model.safetensors", model), "fusion")


def test_typed_data_are_in_the_python_and_refused_for_a_command():
    client = Client().type("hierarchy", "pets: cat, dog's\nfruit: fig, plum, cat")
    client.type("recalls", "A: cat 1.5 dog's 2 sofa 4 fig 1 plum\nB: fig 3 cat")
    for figure in ("cosines", "pause-distribution", "pause"):
        check_python(client, figure)
    assert "copy" not in client.act("code.command", value="4").reply and "typed data" in client.notes


def test_a_recording_is_in_the_code():
    client = Client().set(recorded="desk:1.5,onion:4,lamp:")
    check_python(client, "pause")


@pytest.mark.slow
def test_served_files_are_named_with_their_options():
    files = (
        "--hierarchy",
        public("fluency/troyernorms.csv"),
        "--recalls",
        public("fluency/reed_animals_RTs.csv"),
    )
    options = ("--where", "dataset=LEA", "--id", "subject", "--graph", "first", "--cap", 8, "--state", "r=2")
    client = served(*files, *options, is_local=True).set(position=2, latency=11)
    for figure in ("pause", "switches"):
        check_python(client, figure)
    check_command(client, "pause")
    from_afar = copied(served(*files, *options), "python", "pause")
    assert "'troyernorms.csv'" in from_afar and "fluency" not in from_afar


def test_data_from_python_have_no_file_to_name():
    client = Client(state=ta.State(hierarchy=tl.Hierarchy({"a": ["x", "y"], "b": ["z", "w"]})))
    assert "copy" not in client.act("code.python", value="4").reply and "no file" in client.notes


def test_a_state_refuses_a_wrong_participant_or_cap_and_stays_as_it_was(awkward):
    state = awkward.state
    for key, value in (("participant", "nobody"), ("cap", -1), ("cap", "long")):
        with pytest.raises(ValueError, match=r"nobody|cap"):
            setattr(state, key, value)
    assert (state.participant, state.cap) == ("run", 20)
