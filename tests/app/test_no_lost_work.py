"""What a visitor has loaded, chosen, corrected or recorded outlives what they do next."""

import html
import json
import re

import pytest
from trajlift_app import Controls, State

import trajlift_core as tl
from tests.app.test_study import ALIASES, PAIRS, RECALLS, WORDS, answer, drop
from tests.client import Client
from tests.public_data import public

OTHER_WORDS = b"word,category\ncat,home\ndog,home\nfig,tree\nplum,tree\nrain,sky\nsnow,sky\n"
UNEXPLAINED = b"subject,word,rt\nZ,rain,1\nZ,snow,2\nZ,cat,4\n"
IN_CELLS = b'category,words\nsky,"rain, snow"\nhome,"cat, dog"\n'


@pytest.fixture
def client():
    return drop(words_csv=WORDS, recalls_csv=RECALLS)


def record(client, *words):
    return client.act("record", value=json.dumps([[word, 1000 * at] for at, word in enumerate(words)]))


def recorded(client):
    return " ".join(word for word, _ in client.state.recorded)


def outline(client):
    return html.unescape(re.search(r'id="hierarchy-text".*?>(.*?)</textarea>', client.cards, re.S)[1])


def test_a_list_that_shares_few_words_with_the_recalls_is_asked_about(client):
    before = client.state.dataset
    drop(client, shopping_csv=b"word,category\nfig,fruit\nmilk,dairy\n")
    assert client.state.dataset is before and "shopping.csv lacks many" in client.text("study")
    assert "milk" in client.act("cards.confirm", value="hierarchy").state.hierarchy
    assert client.act("cards.undo").state.dataset is before
    assert "rain" in drop(client, longer_csv=OTHER_WORDS).state.hierarchy


def test_served_recalls_follow_a_regrouping_and_are_asked_about_otherwise():
    recalls = tl.read_recalls(("r.csv", RECALLS), tl.read_hierarchy(("w.csv", WORDS)))
    client = drop(Client(state=State(recalls=recalls)), few_csv=b"word,category\nfig,fruit\nmilk,dairy\n")
    assert client.state.recalls is recalls and "few.csv lacks many" in client.text("study")
    drop(client, longer_csv=OTHER_WORDS)
    assert "rain" in client.state.hierarchy and client.state.recalls.preview() == recalls.preview()


@pytest.mark.parametrize("reconnects", [False, True])
def test_a_list_waits_while_its_recalls_wait(client, reconnects):
    before = client.state.dataset
    drop(client, new_csv=OTHER_WORDS, said_csv=UNEXPLAINED)
    assert client.state.dataset is before
    client = client.reconnected() if reconnects else client
    for expected in ("Say what the column 'rt' holds", "new.csv will be used as soon as"):
        assert expected in client.text("study")
    assert "rain" not in client.state.hierarchy and "-confirm" not in client.cards

    client.edit("recalls", kind="onset")
    assert client.state.recalls.preview() == "rain, 1.0 s, snow, 2.0 s, cat"
    assert not client.loader.sources.waiting and "Undo" in client.text("study")
    assert "rain" not in client.act("cards.undo").state.hierarchy and len(client.state.recalls) == 3


def test_nothing_changes_until_both_questions_of_a_drop_are_answered(client):
    before = client.state.dataset
    drop(client, new_csv=IN_CELLS, said_csv=UNEXPLAINED)
    assert client.edit("hierarchy", layout="cell").state.dataset is before
    assert client.edit("recalls", kind="onset").state.recalls[0].words == ("rain", "snow", "cat")


def test_a_waiting_list_can_be_used_alone_once_its_recalls_are_discarded(client):
    drop(client, new_csv=OTHER_WORDS, said_csv=UNEXPLAINED).act("cards.discard", value="recalls")
    assert "rain" not in client.state.hierarchy
    assert "rain" in client.act("cards.confirm", value="hierarchy").state.hierarchy


def test_a_graph_waits_with_its_list_and_a_graph_that_does_not_fit_stops_the_drop(client):
    before = client.state.dataset
    drop(client, new_csv=OTHER_WORDS, again_csv=RECALLS, pairs_csv=b"source,target\nx,y\n")
    assert client.state.dataset is before and "pairs.csv" in client.text("study")

    client = drop(words_csv=WORDS, said_csv=b"subject,word,rt\nA,cat,1\nA,fig,2\n", pairs_csv=PAIRS)
    assert client.state.upload is None
    assert client.reconnected().edit("recalls", kind="onset").state.graph == "file"


def test_recalls_that_are_dropped_again_keep_their_aliases_corrections_and_options(client):
    drop(client, typos_csv=ALIASES).edit("recalls", where="subject!=C")
    client.act("corrections.open").act("corrections.word", written="pulm", right="plum")
    for files in ({}, {"words_csv": WORDS}):
        drop(client, recalls_csv=RECALLS + b"D,pulm,1\nD,dgo,2\n", **files)
        assert [recall.words for recall in client.state.recalls][2:] == [("plum", "dog")]
        assert "keeps the options" in client.notes


def test_recalls_of_the_same_name_from_another_study_start_afresh(client):
    client.edit("recalls", where="subject!=C")
    assert len(drop(client, other_csv=OTHER_WORDS, recalls_csv=RECALLS).state.recalls) == 3


def test_a_correction_keeps_both_pins(client):
    client.set(sequence=1, rho=7, pin="now", pinned_sequence=2).set(rho=30).act("corrections.open")
    state = client.act("corrections.word", written="dgo", right="dog").state
    assert state.recalls[0].words[1] == "dog"
    assert (state.pin["rho"], state.rho, state.pinned_sequence) == (7, 30, 2)


def test_the_outline_keeps_further_categories():
    client = drop(norms_csv=public("fluency/troyernorms.csv").read_bytes())
    before = client.state.hierarchy
    after = client.type("hierarchy", outline(client) + "\nPets: tribble").state.hierarchy
    assert len(after) == len(before) + 1 and len(before.also_in) > 100
    for word in before.words:
        assert after.categories(after.index(word)) == before.categories(before.index(word))
        assert after.paths[after.index(word)] == before.paths[before.index(word)]


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_the_outline_keeps_a_category_that_the_reader_added(lang):
    client = Client(f"page=data&also=desk:relatives&lang={lang}")
    assert len(client.type("hierarchy", outline(client)).state.dataset.origin.hierarchy.also_in) == 1


def test_a_replaced_or_discarded_recording_comes_back():
    client = record(Client(), "desk", "lamp")
    assert 'id="earlier-recording"' not in client.page
    record(client, "aunt").set(recorded="")
    client = client.reconnected()
    assert not client.state.recorded and 'id="earlier-recording"' in client.page
    seen = [recorded(client.set(earlier_recording=1)) for _ in range(3)]
    assert seen == ["aunt", "desk lamp", "aunt"] and client.reply["values"]["sequence"] == "recorded"


def test_controls_bring_back_a_recording_too():
    controls = Controls(state := State(recorded="desk:1,lamp:"), "record")
    assert not controls.widgets["earlier_recording"].visible
    state.recorded = "aunt:"
    assert controls.widgets["earlier_recording"].visible
    controls.widgets["earlier_recording"].clicks += 1
    assert state.recorded[0] == ("desk", 1)


def test_a_recording_is_matched_as_a_file_is():
    assert record(Client(), "Desks", "um", "lamp").state.recorded[0] == ("desk", 2)


def test_a_graph_waits_for_the_recalls_that_came_with_it(client):
    before = client.state.dataset
    drop(client, said_csv=b"subject,word,rt\nA,cat,1\nA,fig,2\n", pairs_csv=PAIRS)
    assert client.state.dataset is before
    assert client.reconnected().edit("recalls", kind="onset").state.graph == "file"
    assert len(drop(recalls_csv=RECALLS, pairs_csv=PAIRS).state.recalls) == 3  # on the graph's own words


@pytest.mark.parametrize(("slot", "category"), [("hierarchy", "home"), ("none", "pets")])
def test_recalls_wait_for_an_unclear_file_that_may_be_their_list(client, slot, category):
    before = client.state.dataset
    drop(
        client,
        list_txt=b"home: cat, dog\ntree: fig, plum\n",
        new_csv=b"subject,word,onset\nZ,cat,1\nZ,fig,2\n",
    )
    assert client.state.dataset is before and "What is list.txt?" in client.text("study")
    state = answer(client, slot).state
    assert len(state.recalls) == 1 and state.hierarchy.paths[0] == (category,)


@pytest.mark.parametrize("again", [{"words_csv": WORDS}, {"said_csv": UNEXPLAINED + b"Z,fig,6\n"}])
def test_a_waiting_file_that_is_dropped_again_still_waits_with_the_others(again):
    client = drop(drop(words_csv=WORDS, said_csv=UNEXPLAINED, pairs_csv=PAIRS), **again)
    assert client.state.upload is None
    state = client.edit("recalls", kind="onset").state
    assert state.graph == "file" and state.recalls[0].words[0] == "cat"


def test_a_drop_and_its_answer_are_one_step_of_undo(client):
    before = client.state.dataset
    for name in "abc":
        drop(client, **{f"{name}_csv": UNEXPLAINED}).edit("recalls", kind="onset")
    assert client.act("cards.undo").act("cards.undo").act("cards.undo").state.dataset is before


def test_an_alias_table_that_is_dropped_again_replaces_its_earlier_version(client):
    drop(drop(client, typos_csv=ALIASES), typos_csv=b"alias,word\npulm,plum\n")
    assert client.state.recalls[0].words == ("cat", "fig", "plum")


def test_corrections_that_stay_behind_are_spoken_of(client):
    client.act("corrections.open").act("corrections.word", written="pulm", right="plum")
    assert "Undo brings back" in drop(client, renamed_csv=WORDS, recalls_csv=RECALLS).notes


def test_a_new_version_with_other_columns_keeps_its_filter_but_has_its_columns_chosen_afresh():
    client = drop(words_csv=WORDS, recalls_csv=b"subject,word\nA,cat\nA,fig\nC,dog\n")
    drop(client.edit("recalls", where="subject!=C"), recalls_csv=RECALLS)
    assert len(client.state.recalls) == 2 and len(client.state.recalls.known_pauses)
