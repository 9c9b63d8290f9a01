"""Making a talk on the page, playing it from a server, and exporting it."""

import base64
import gzip
import json
import re

import numpy as np
import pytest
from trajlift_app import State
from trajlift_app.commands import main
from trajlift_app.state import talks
from trajlift_app.state.talk_file import read_talk

import trajlift_core as tl
from tests.app.test_talk_file import view_of
from tests.client import Client
from tests.oracle import Dense
from tests.public_data import ROOT

FIXTURE = ROOT / "tests/files/talk-v1.md"
RECALLS = (
    "subject,word,onset\nsecret-7,cat,1\nsecret-7,dog,2\nsecret-7,fig,7\nsecret-8,fig,1\nsecret-8,cat,5\n"
)
WORDS = "word,category\ncat,pets\ndog,pets\nfig,fruit\nplum,fruit\n"


def steps_of(client):
    return read_talk(client.download("draft.download").decode()).steps


def views_of(client):
    return [(step.settings.get("figure"), step.settings.get("tau")) for step in steps_of(client)]


def drafted():
    client = Client("page=explore&figure=4&tau=0").act("draft.add").set(tau=2).act("draft.add")
    return client.set(tau=3).act("draft.add", value="6")


def test_each_added_view_is_played_as_it_was_seen():
    client, seen = Client("page=explore&figure=4,9"), []
    for change in (
        {"tau": 0, "highlight": "lamp"},
        {"position": 2, "latency": 9},
        {"reset": 1},
        {"list": "network"},
    ):
        client.set(**change).act("draft.add")
        seen.append(view_of(client.state))
    talks.add(fresh := State(), talks.SERVED, read_talk(client.download("draft.download").decode()))
    title, *states = talks.states_of_steps(fresh, talks.SERVED)
    assert [view_of(state) for state in states] == seen
    assert title.figure == ()


def test_steps_are_worded_moved_removed_and_brought_back():
    client = drafted()
    client.act(
        "draft.up", value="3", **{"heading-3": "", "sentence-3": "<b>Two</b> *stars*", "notes-3": "Slowly."}
    )
    assert views_of(client) == [(None, None), ("cosines", "2"), ("cosines", "0"), ("low-pass", "3")]
    first = steps_of(client)[1]
    assert (first.heading, first.sentence, first.notes) == (
        "Cosine similarity",
        "<b>Two</b> *stars*",
        ("Slowly.",),
    )
    assert views_of(client.act("draft.up", value="4"))[1:3] == [("low-pass", "3"), ("cosines", "2")]
    before = steps_of(client)
    assert steps_of(client.act("draft.remove", value="3"))[2].heading == "Cosine similarity"
    assert steps_of(client.act("draft.undo")) == before
    assert steps_of(client.act("draft.discard").act("draft.undo")) == before


def test_a_talk_puts_the_readers_settings_aside_and_brings_them_back_even_after_a_lost_connection():
    client = drafted().set(list="uneven", rho=33, each="tau:1,2")
    before = client.reply["query"]
    assert client.act("draft.play", value="3").state.tau == 2 and "talk-steps" in client.page
    client.set(rho=5)
    again = client.reconnected()
    assert (again.state.step, again.state.rho, again.state.figure) == (3, 5, (4,))
    assert client.set(step=0).reply["query"] == before
    assert (again.set(step=0).state.list, again.state.rho, again.state.page) == ("uneven", 33, "explore")
    assert views_of(again) == views_of(client)


def test_the_tour_gives_back_moved_words_and_a_recording_and_can_be_resumed():
    client = Client().set(category="relatives", recorded="desk:1,lamp:2")
    before = client.reply["private_query"]
    assert not client.set(step=1).set(step=6).state.moved
    assert client.set(step=0).reply["private_query"] == before and not client.notes
    assert "Resume the tour at step 9" in client.page and client.set(page="talk").state.step == 6


def test_a_link_holds_what_was_changed_on_a_step():
    client = Client("step=9").set(latency=2.5, position=2)
    assert Client(client.reply["query"]).state.pauses[:2] == (2.5, 1.2)


def test_a_file_replaces_the_draft_until_undo_and_a_wrong_one_loses_nothing():
    client = drafted()
    before = steps_of(client)
    assert "Your data" in client.upload("draft.open", WORDS, "words.csv").notes
    assert (
        "line 1" in client.upload("draft.open", "- [x](?tau=1)", "t.md").notes and steps_of(client) == before
    )
    assert (
        len(steps_of(client.upload("draft.open", FIXTURE.read_text("utf-8").encode("utf-16"), "t.md"))) == 7
    )
    assert steps_of(client.act("draft.undo")) == before


def test_a_draft_whose_data_are_gone_is_kept_and_says_which_step_needs_them():
    client = Client().drop("hierarchy", WORDS).act("draft.add", value="4")
    fresh = Client().act("restore", held={"draft": client.held["draft"]}, query="")
    assert "Step 2 of the talk: It was made on your own files" in fresh.act("draft.play").notes
    assert fresh.state.page == "explainer"
    assert fresh.drop("hierarchy", WORDS).act("draft.play", value="2").state.hierarchy.words[0] == "cat"


def test_a_glide_passes_through_the_cosines_of_the_times_between():
    glides = Client("talk=method&step=11").act("glides").reply["glides"]
    dense = Dense(tl.hkllt().to_tree(), 10)
    assert set(glides) == {"10", "12"}
    for step, end in (("10", 0), ("12", 2)):
        taus = [float(moment["shown"]["tau"]) for moment in glides[step]]
        np.testing.assert_allclose([taus[0], taus[-1]], dense.scale_times[[1, end]], rtol=0.01)
        assert len(taus) > 50 and sorted(taus, reverse=not end) == taus
        for moment, tau in list(zip(glides[step], taus, strict=True))[::10]:
            cosines = np.frombuffer(base64.b64decode(moment["frames"]["4"][0]["cells"]["cosine"]))
            np.testing.assert_allclose(cosines, dense.cosines(tau).ravel(), atol=1e-12)


def tables_of(path):
    boot = json.loads(re.search(r'id="boot">(.*?)</script>', path.read_text("utf-8"), re.S)[1])
    return gzip.decompress(base64.b64decode(boot["packed"])).decode()


def test_an_exported_talk_holds_its_own_words_and_no_id_or_note(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "w.csv").write_text(WORDS)
    (tmp_path / "r.csv").write_text(RECALLS)
    steps = "- [a](?figure=heat&word=plum)\n- [b](?figure=pause,switches&sequence=secret-8)"
    (tmp_path / "t.md").write_text(f"# Mine\n## A\n{steps}\n\n> A private remark")
    assert (
        main(["export", "--talk", "t.md", "--hierarchy", "w.csv", "--recalls", "r.csv", "-o", "t.html"]) == 0
    )
    text, tables = (tmp_path / "t.html").read_text("utf-8"), tables_of(tmp_path / "t.html")
    assert not re.search("secret-|private remark", text + tables) and "this file holds the word list" in text
    assert "“plum” keeps" in tables and "“cat” keeps" not in tables


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--talk absent.md -o t.html", "no file 'absent.md'"),
        ("--talk method -o t.svg", "not as t.svg"),
        ("--talk method --figure 4 -o t.html", "--figure does not go with --talk"),
        ("--talk t.md -o t.md", "is an input"),
        ("--talk t.md -o t.html", "t.md, line 2: Figure 21 cannot go in an offline file"),
    ],
)
def test_what_cannot_be_exported_is_refused(arguments, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "t.md").write_text("## A\n- [a](?figure=21)")
    assert main(["export", *arguments.split()]) != 0 and message in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["t.md"]


def test_the_built_in_talk_can_be_written_out_to_edit(tmp_path):
    assert main(["export", "--talk", "method", "-o", str(tmp_path / "mine.md")]) == 0
    steps = read_talk((tmp_path / "mine.md").read_text("utf-8")).steps
    assert [step.settings for step in steps] == [
        step.settings for step in talks.built_in_talk("method", "en").steps
    ]
