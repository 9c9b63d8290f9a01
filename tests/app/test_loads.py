"""A load is all or nothing, and can be undone."""

import re
from weakref import WeakSet

import numpy as np
import pytest
from trajlift_app import State
from trajlift_app.article.page import Page
from trajlift_app.state import link
from trajlift_app.uploads.limits import MOST_ALIAS_TABLES

import trajlift_core as tl
from tests.client import Client
from tests.public_data import ROOT, public

WORDS = "word,category\ncat,pets\ndog,pets\nfig,fruit\nplum,fruit\n"
RECALLS = (
    "list,subject,word,onset\n-1,A,cat,1\n-1,A,fig,9\n1,A,cat,1\n1,A,dgo,2\n1,A,fig,5\n1,A,plum,6\n"
    "1,B,fig,1\n1,B,plum,3\n1,B,dog,10\n1,C,dog,1\n1,C,cat,2\n1,C,fig,4\n"
)
ALIASES = "alias,word\ndgo,dog\n"
PEOPLE = "subject,age,sex,town\nP01,71,F,Bath\nP02,68,M,York\nP03,75,F,Hull\nP04,80,F,Ely\n"
MODEL = (ROOT / "tests/classifier/model-v1.safetensors").read_bytes()
SETTINGS = (ROOT / "tests/files/settings-v1.json").read_bytes()
OF_HKLLT = "subject,word,onset\nA,desk,1\nA,lamp,2\nA,aunt,7\n"


@pytest.fixture
def client():
    client = Client().upload("hierarchy_file", WORDS).upload("recalls_file", RECALLS, "good.csv")
    return client.edit("recalls", where="list!=-1")


def confirm(client, card="hierarchy"):
    assert f'id="{card}-confirm"' in client.cards
    return client.act("loader.confirm", value=card)


def snapshot(client):
    return client.state.dataset, client.state.upload, link.texts(client.state)


@pytest.mark.parametrize(
    ("slot", "name", "data", "like"),
    [
        ("hierarchy", "r.csv", RECALLS, "recalls"),
        (
            "hierarchy",
            "r.csv",
            "".join(f"A,{w},{k}.5\n" for k, w in enumerate(["cat", "dog"] * 4)),
            "recalls",
        ),
        ("hierarchy", "a.csv", ALIASES, "an alias table"),
        ("hierarchy", "m.safetensors", "junk", "a model"),
        ("recalls", "h.csv", WORDS, "a hierarchy"),
        ("recalls", "h.json", '{"pets": ["cat", "dog"]}', "a hierarchy"),
        ("recalls", "a.csv", ALIASES, "an alias table"),
        ("aliases", "r.csv", RECALLS, "recalls"),
    ],
)
def test_a_file_in_the_wrong_slot_changes_nothing(client, slot, name, data, like):
    before = snapshot(client)
    client.upload(f"{slot}_file", data, name)
    assert f"{name} looks like {like}" in client.text(slot.replace("aliases", "recalls"))
    assert snapshot(client) == before and 'value="list!=-1"' in client.cards


def test_the_visitor_says_what_a_misplaced_file_is():
    client = Client().upload("hierarchy_file", OF_HKLLT).act("loader.misplaced", value="hierarchy recalls")
    assert (
        client.state.recalls.preview() == "desk, 1.0 s, lamp, 5.0 s, aunt"
        and "looks like" not in client.cards
    )
    client.upload("hierarchy_file", OF_HKLLT).act("loader.misplaced", value="hierarchy hierarchy")
    assert client.state.hierarchy.words == ("desk", "lamp", "aunt")


def test_public_files_are_told_apart():
    client = Client().upload("hierarchy_file", public("fluency/reed_animals_RTs.csv").read_bytes())
    assert "looks like recalls" in client.text("hierarchy") and client.state.list == "hkllt"
    for name in ("fluency/troyernorms.csv", "quail/cut_wordpool.csv", "catfr/catfr_hierarchy.csv"):
        assert "looks like" not in client.upload("hierarchy_file", public(name).read_bytes()).text(
            "hierarchy"
        )
    assert len(client.state.hierarchy) == 312


@pytest.mark.parametrize(
    "data", ["subject,word,onset\nA,rain,1\nA,snow,2\n", "\0\0\1", "", "id,word,rt\nA,cat,1\n"]
)
def test_refused_recalls_leave_the_good_files_form_working(client, data):
    before = snapshot(client)
    client.upload("recalls_file", data, "bad.csv")
    assert snapshot(client) == before and "still show the previous data" in client.text("recalls")
    assert 'value="list!=-1"' in client.cards and len(client.edit("recalls", where="").state.recalls) == 4


def test_a_refused_edit_keeps_what_was_typed_until_it_is_discarded(client):
    before = snapshot(client)
    assert 'value="lst=1"' in client.edit("recalls", where="lst=1").cards and snapshot(client) == before
    assert 'value="list!=-1"' in client.act("loader.discard", value="recalls").cards
    assert "previous data" not in client.cards


@pytest.mark.parametrize(
    "change",
    [
        lambda c: confirm(c.upload("hierarchy_text", "sky: rain, snow")),
        lambda c: c.upload("recalls_text", "cat 1 dog"),
        lambda c: c.upload("aliases_file", ALIASES),
        lambda c: confirm(c.upload("model_file", MODEL), "model"),
        lambda c: confirm(c.upload("hierarchy_file", SETTINGS, "s.json")),
        lambda c: c.edit("recalls", where=""),
        lambda c: c.act("loader.recalls_clear"),
        lambda c: c.set(list="hkllt").upload("recalls_file", OF_HKLLT),
    ],
)
def test_every_load_and_removal_can_be_undone(client, change):
    before = snapshot(client.set(rho=30, word="fig", latency=4, pin="now"))
    assert snapshot(change(client)) != before and 'id="undo"' in client.cards
    client.act("loader.undo").set(list="upload", lang="en", theme="light")
    assert snapshot(client) == before and 'value="list!=-1"' in client.cards


def test_data_that_cannot_be_shown_is_taken_back(client, monkeypatch):
    before = snapshot(client)
    client.send("id", "text", b"cat, dog, fig, plum")
    with monkeypatch.context() as patch:
        patch.setattr(Page, "body", lambda page: 1 / 0)
        assert client.visitor.answer({"action": {"name": "loader.hierarchy_text", "upload": "id"}})["failed"]
    assert snapshot(client.ask(want=[16])) == before


def test_removing_recalls_from_a_built_in_list_keeps_the_hierarchy_and_its_settings(client):
    client.set(scales="levels", rho=50).set(list="uneven").act("loader.recalls_clear")
    assert client.state.list == "uneven"
    state = client.set(list="upload").state
    assert (len(state.hierarchy), state.recalls, state.scales, state.rho) == (4, None, "levels", 50)


def test_removing_recalls_of_a_built_in_list_leaves_that_list():
    state = Client("rho=20").upload("recalls_file", OF_HKLLT).act("loader.recalls_clear").state
    assert (state.list, state.upload, state.rho, state.sequence) == ("hkllt", None, 20, 0)


def test_recalls_find_the_visitors_hierarchy_while_another_list_is_on_show():
    client = Client().upload("hierarchy_file", WORDS).set(rho=50).set(list="hkllt")
    state = client.upload("recalls_file", RECALLS).state
    assert (len(state.hierarchy), len(state.recalls), state.rho) == (4, 4, 50)


def test_aliases_can_be_removed_and_belong_to_one_file(client):
    assert "[dgo]" not in client.upload("aliases_file", ALIASES).state.recalls.preview()
    assert "[dgo]" in client.act("loader.aliases_clear").state.recalls.preview()
    client.upload("aliases_file", ALIASES).upload("recalls_file", RECALLS)
    assert "[dgo]" in client.state.recalls.preview(1)


def test_a_typed_or_saved_p90_is_kept_and_told(client):
    assert client.state.p90 == pytest.approx(np.percentile([1, 3, 1, 2, 7, 1, 2], 90))
    saved = client.set(p90=5).download("download", "settings.json")
    assert client.upload("aliases_file", ALIASES).state.p90 == 5 and "stays at 5 s" in client.notes
    other = Client().upload("hierarchy_file", saved, "s.json").upload("recalls_file", RECALLS)
    assert other.state.p90 == 5 and "stays at 5 s" in other.notes


@pytest.mark.parametrize(
    ("slot", "data"), [("recalls_text", "cat 1.0 fig"), ("recalls_file", "cat,1\nfig,2\n")]
)
def test_recalls_given_before_their_hierarchy_follow_it(slot, data):
    client = Client().upload(slot, data)
    assert client.state.recalls is None and "previous data" in client.text("recalls")
    assert client.upload("hierarchy_file", WORDS).state.recalls[0].words == ("cat", "fig")
    assert "previous data" not in client.cards


def test_recalls_outlast_a_hierarchy_that_they_do_not_fit(client):
    confirm(client.upload("hierarchy_text", "sky: rain, snow"))
    assert client.state.recalls is None and "are kept" in client.text("recalls")
    assert "previous data" not in client.cards
    assert len(client.upload("hierarchy_file", WORDS).state.recalls) == 3


def test_the_participant_column_survives_a_filter_and_can_be_chosen(client):
    def caption():
        return client.ask(mount=[18], want=[18]).reply["frames"]["18"][0]["caption"]

    assert "of the 2 participants with" in caption() and "“subject”" in caption()
    assert b"participants,3" in client.download("download", "summary.csv")
    client.edit("recalls", participant="list")
    assert "of the 1 participant with" in caption() and "“list”" in caption()
    assert "previous data" in client.edit("recalls", participant="word").text("recalls")


def test_a_new_session_is_given_all_that_the_old_one_held(client):
    client.upload("aliases_file", ALIASES).upload("recalls_file", "id,word,rt\nA,cat,1\n", "later.csv")
    client.set(list="uneven").set(rho=7).set(list="upload", scales="levels", p90=3)
    client.set(sequence=2, latency=9).set(sequence=3, position=2, latency=0.5, word="fig", pin="now", tau=2)
    new = client.reconnected()
    assert link.texts(new.state) == link.texts(client.state) and new.notes == ""
    assert new.state.recalls.to_frame().equals(client.state.recalls.to_frame())
    assert 'value="list!=-1"' in new.cards and "later.csv is not in use" in new.text("recalls")
    assert new.set(sequence=2).state.latency == 9 and new.set(list="uneven").state.rho == 7
    back = client.set(list="hkllt").reconnected()
    assert back.state.list == "hkllt" and back.set(list="upload").state.p90 == 3


def test_the_second_pages_files_come_back_and_can_be_undone():
    client = Client("page=vectors").upload("trainer.text", "desk lamp mirror. aunt niece cousin. " * 5)
    client.upload("trainer.vectors", "desk 1 0\nlamp 0 1\n", "own.vec").upload(
        "trainer.vectors", b"\x89PNG\0", "a.png"
    )
    for one in (client, client.reconnected()):
        page = one.visitor.data.vector_page
        assert page.trainer.source == "text" and len(page.files.uploaded.table) == 2
    assert client.act("trainer.undo").visitor.data.vector_page.files.uploaded is None


def test_recalls_from_python_are_shown_beside_the_cards():
    recalls = tl.Recalls.from_lists(tl.hkllt(), [["desk", "lamp"]], [[1, None]])
    client = Client("page=data", State(recalls=recalls))
    assert "your 1 sequence." in client.text("recalls")
    assert client.upload("recalls_file", OF_HKLLT).act("loader.undo").state.recalls is recalls


def test_uploads_share_one_budget(monkeypatch):
    monkeypatch.setattr("trajlift_app.uploads.inbox._HELD", WeakSet())
    monkeypatch.setenv("TRAJLIFT_UPLOAD_MB", "1")
    padded = WORDS + ("#" * 10_000 + "\n") * 60
    first, second = Client().upload("hierarchy_file", padded), Client().upload("hierarchy_file", padded)
    assert first.state.upload and not second.state.upload and "at most 1 MB" in second.text("hierarchy")
    first.visitor.data.close()
    assert second.upload("hierarchy_file", padded).state.upload


def test_a_form_sent_twice_is_one_change(client):
    client.edit("recalls", where="subject=A").edit("recalls", where="subject=A").act("loader.undo")
    assert len(client.state.recalls) == 3


def test_a_file_that_was_asked_about_or_undone_to_can_be_sent_again():
    client = Client().upload("hierarchy_file", OF_HKLLT)
    assert "looks like recalls" in client.reconnected().text("hierarchy")
    client.act("loader.misplaced", value="hierarchy recalls").act("loader.recalls_clear").act("loader.undo")
    assert client.reconnected().state.recalls[0].words == ("desk", "lamp", "aunt")


@pytest.mark.parametrize(
    ("card", "action", "data", "name"),
    [
        ("hierarchy", "hierarchy_file", PEOPLE, "people.csv"),
        ("hierarchy", "hierarchy_text", "sky: rain, snow", "text"),
        ("hierarchy", "hierarchy_file", Client().download("download", "settings.json"), "s.json"),
        ("model", "model_file", MODEL, "m.safetensors"),
    ],
    ids=["table", "outline", "settings", "model"],
)
def test_a_list_that_matches_no_recall_waits_to_be_confirmed(client, card, action, data, name):
    before = snapshot(client.set(rho=30))
    client.upload(action, data, name)
    assert snapshot(client) == before and "lacks many of the words" in client.text(card)

    other = client.reconnected()
    assert other.text(card).count("lacks many of the words") == 1 and len(other.state.recalls) == 3
    assert "cat" not in confirm(other, card).state.hierarchy and "are kept" in other.text("recalls")
    assert "-confirm" not in other.cards + other.reconnected().cards

    assert f'id="{card}-discard"' in client.cards
    client.act("loader.discard", value=card)
    assert snapshot(client) == before and "-confirm" not in client.cards


def test_a_table_of_people_does_not_replace_the_fluency_norms():
    client = Client().upload("hierarchy_file", public("fluency/troyernorms.csv").read_bytes())
    client.upload("recalls_file", public("fluency/reed_animals_RTs.csv").read_bytes())
    client.edit("recalls", kind="onset", time="response_onset_time")
    before = snapshot(client)
    assert client.state.recalls is not None
    assert snapshot(client.upload("hierarchy_file", PEOPLE, "people.csv")) == before
    assert "people.csv lacks many" in client.text("hierarchy")


def test_a_doubted_list_waits_until_its_word_column_is_named():
    client = Client("page=data").upload("hierarchy_file", "subject,age\nP01,71\nP02,68\n")
    assert "holds only numbers" in client.text("hierarchy") and client.state.upload is None
    assert client.reconnected().edit("hierarchy", word="age").state.hierarchy.words == ("71", "68")


def test_a_layout_and_a_separator_outlive_the_connection():
    client = Client("page=data").upload("hierarchy_file", "word;pets;farm\ncat;x;\ndog;x;x\ncow;;x\n")
    hierarchy = client.edit("hierarchy", layout="marks", separator="semicolon").reconnected().state.hierarchy
    assert hierarchy.to_tree() == {"pets": ["cat", "dog"], "farm": ["cow"]} and "dog" in hierarchy.also_in


def test_json_of_another_kind_is_refused_as_recalls(client):
    trials = '[{"subject": "A", "rt": 9, "response": {"Q0": "cat"}}, {"subject": "A", "rt": 7}]'
    assert "JSON of another kind" in client.upload("recalls_file", trials, "r.json").text("recalls")


def test_a_waiting_list_is_used_once_its_form_makes_it_match(client):
    client.upload(
        "hierarchy_file",
        "word,english,category\nchat,cat,pets\nchien,dog,pets\nfigue,fig,fruit\n",
        "french.csv",
    )
    client = client.reconnected().edit("hierarchy", at=1, word="english")
    assert client.state.hierarchy.words == ("cat", "dog", "fig") and "-confirm" not in client.cards


def test_the_question_follows_the_recalls(client):
    client.upload("hierarchy_text", "sky: rain, snow").act("loader.recalls_clear")
    assert "lacks many" not in client.text("hierarchy") and "cat" in client.state.hierarchy
    assert "lacks many" in client.act("loader.undo").text("hierarchy")
    client.upload("recalls_text", "rain 1 snow")
    assert confirm(client).state.recalls[0].words == ("rain", "snow")


def test_recalls_from_python_are_asked_about_too():
    recalls = tl.Recalls.from_lists(tl.hkllt(), [["desk", "lamp"]], [[1, None]])
    client = Client("page=data", State(recalls=recalls)).upload("hierarchy_file", WORDS)
    assert client.state.recalls is recalls and "cat" in confirm(client).state.hierarchy


def test_changes_to_the_word_column_leave_the_earlier_list_in_reach(client):
    before = snapshot(client)
    confirm(client.upload("hierarchy_file", PEOPLE))
    for word in ("age", "subject", "age", "subject", "age"):
        assert "-confirm" not in client.edit("hierarchy", word=word).cards
    assert "71" in client.state.hierarchy
    assert "P01" in client.act("loader.undo").state.hierarchy
    assert snapshot(client.act("loader.undo")) == before


def test_changes_to_two_forms_in_turn_push_no_load_out(client):
    for subject in "ABCABC":
        client.edit("recalls", where=f"subject={subject}").edit("hierarchy", where=f"word!={subject}")
    assert [change.edited is not None for change in client.loader.undo_list.changes] == [
        False,
        False,
        True,
        True,
    ]
    for _ in range(4):
        client.act("loader.undo")
    assert client.state.upload is None


def test_only_the_last_three_loads_are_kept(client):
    for number in range(5):
        client.upload("recalls_file", RECALLS, f"{number}.csv").edit("recalls", where="subject=A")
    assert len(client.loader.undo_list.changes) == 6


MISSPELLED = "subject,word\nA,cat\nA,dgo\nA,fgi\nA,plum\n"


@pytest.fixture
def aliased():
    client = Client().upload("hierarchy_file", WORDS).upload("recalls_file", MISSPELLED)
    return client.upload("aliases_file", ALIASES, "first.csv")


def recalled(client):
    return " ".join(client.state.recalls[0].words)


def test_alias_tables_add_up_and_are_removed_one_by_one(aliased):
    aliased.upload("aliases_file", "alias,word\nfgi,fig\n", "second.csv")
    assert recalled(aliased) == "cat dog fig plum"
    client = aliased.reconnected()
    assert recalled(client) == "cat dog fig plum"
    first, second = re.findall(r'data-action="loader.aliases_clear" value="([^"]+)"', client.cards)
    assert recalled(client.act("loader.aliases_clear", value=first)) == "cat fig plum"
    assert recalled(client.act("loader.undo").reconnected()) == "cat dog fig plum"
    assert recalled(client.act("loader.aliases_clear", value=second)) == "cat dog plum"


@pytest.mark.parametrize("data", ["alias,word\nrian,rain\n", "alias,word\nfgi,\nx,y\n", "a,b\nc,d\n"])
def test_an_alias_table_that_gives_no_alias_is_refused(aliased, data):
    before = snapshot(aliased)
    assert "bad.csv was not used" in aliased.upload("aliases_file", data, "bad.csv").text("recalls")
    assert snapshot(aliased) == before and "aliases of bad.csv" not in aliased.cards
    aliases = ("bad.csv", data.encode())
    assert tl.read_recalls(("r.csv", MISSPELLED.encode()), aliased.state.hierarchy, aliases=aliases)


def test_the_later_of_two_alias_tables_wins_and_the_page_says_so(aliased):
    aliased.upload("aliases_file", "alias,word\ndgo,fig\n")
    assert recalled(aliased) == "cat fig plum"
    assert "the later table is used for: dgo → fig" in aliased.text("recalls")


def test_the_most_alias_tables_survive_a_reconnection(aliased):
    for number in range(MOST_ALIAS_TABLES):
        aliased.upload("aliases_file", f"alias,word\nx{number},fig\n", f"{number}.csv")
    assert "at most 10 alias tables" in aliased.text("recalls")
    assert len(aliased.reconnected().loader.sources.recalls.aliases) == MOST_ALIAS_TABLES
