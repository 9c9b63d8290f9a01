"""A load is all or nothing, and can be undone."""

import re
from weakref import WeakSet

import numpy as np
import pytest
from trajlift_app import State
from trajlift_app.pages.page import Page
from trajlift_app.state import link
from trajlift_app.uploads import slots
from trajlift_app.uploads.inbox import File
from trajlift_app.uploads.limits import MOST_ALIAS_TABLES

import trajlift_core as tl
from tests.client import Client
from tests.public_data import ROOT, public
from trajlift_core.files.tables import delimited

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
    client = Client().drop("hierarchy", WORDS).drop("recalls", RECALLS, "good.csv")
    return client.edit("recalls", where="list!=-1")


def confirm(client, card="hierarchy"):
    assert f'id="{card}-confirm"' in client.cards
    return client.act("cards.confirm", value=card)


def snapshot(client):
    return client.state.dataset, client.state.upload, link.texts(client.state)


@pytest.mark.parametrize(
    ("name", "data", "slot"),
    [
        ("r.csv", RECALLS, "recalls"),
        ("r.csv", "".join(f"A,{w},{k}.5\n" for k, w in enumerate(["cat", "dog"] * 4)), "recalls"),
        ("a.csv", ALIASES, "aliases"),
        ("m.safetensors", "junk", "model"),
        ("h.csv", WORDS, "hierarchy"),
        ("h.json", '{"pets": ["cat", "dog"]}', "hierarchy"),
        ("h.csv", "cat,pets\nfig,fruit\n", None),
    ],
)
def test_a_file_is_known_by_its_type_or_its_columns(name, data, slot):
    assert guessed_slot(name, data.encode()) == slot


def guessed_slot(name, data):
    file = File("id", name, len(data))
    file.data = data
    return slots.guess(file).slot


def test_public_files_are_told_apart():
    assert guessed_slot("a.csv", public("fluency/reed_animals_RTs.csv").read_bytes()) == "recalls"
    for name in ("fluency/troyernorms.csv", "quail/cut_wordpool.csv", "catfr/catfr_hierarchy.csv"):
        assert guessed_slot("a.csv", public(name).read_bytes()) in ("hierarchy", None)


def sorted_again_as(client, slot):
    assert 'id="sort-again"' in client.cards
    (file,) = client.act("drop_zone.sort_again").loader.sources.unclear
    return client.act("drop_zone.answer", value=f"{file.id} {slot}")


def test_the_visitor_can_overrule_the_guess_whether_the_file_was_used_or_refused():
    client = Client().drop("recalls", OF_HKLLT)
    assert client.state.recalls.preview() == "desk, 1.0 s, lamp, 5.0 s, aunt"
    for one in (sorted_again_as(client, "hierarchy"), client.reconnected()):
        assert one.state.hierarchy.words == ("desk", "lamp", "aunt") and one.state.recalls is None
    assert client.act("cards.undo").act("cards.undo").act("cards.undo").state.upload is None

    refused = Client().drop("aliases", "alias,word\ncat,pets\ndog,pets\nfig,fruit\n")
    assert "with its recalls" in refused.text("study") and refused.state.upload is None
    assert sorted_again_as(refused, "hierarchy").reconnected().state.upload


def test_undo_after_sorting_again_brings_back_the_drop_and_the_settings_made_since():
    client = Client().drop("recalls", OF_HKLLT).set(rho=37, latency=9)
    before = snapshot(client)
    assert client.act("drop_zone.sort_again").state.recalls is None
    assert snapshot(client.act("cards.undo")) == before
    assert client.reconnected().state.recalls.preview() == "desk, 1.0 s, lamp, 5.0 s, aunt"


def test_a_drop_can_be_sorted_again_only_until_the_next_change(client):
    before = snapshot(client)
    assert 'id="sort-again"' not in client.cards
    assert snapshot(client.act("drop_zone.sort_again")) == before
    assert 'id="sort-again"' not in client.drop("aliases", ALIASES).act("cards.undo").cards


def test_a_new_version_of_an_unclear_file_is_not_asked_about_again():
    client = Client().drop("hierarchy", "pets: cat\nfruit: fig\n", "mine.txt")
    client.upload("drop_zone.files", "pets: cat\nfruit: fig, plum\n", "mine.txt")
    assert client.state.hierarchy.words == ("cat", "fig", "plum")


def test_dropped_recalls_are_parsed_once(monkeypatch):
    parsed = []
    records = delimited.records
    monkeypatch.setattr(
        delimited,
        "records",
        lambda name, *rest, **options: parsed.append(name) or records(name, *rest, **options),
    )
    files = {"words.csv": WORDS.encode(), "said.csv": RECALLS.replace("onset", "rt").encode()}
    client = Client("page=data").upload("drop_zone.files", files).edit("recalls", kind="onset")
    assert len(client.state.recalls) == 4 and parsed.count("said.csv") == 1


@pytest.mark.parametrize(
    "data", ["subject,word,onset\nA,rain,1\nA,snow,2\n", "\0\0\1", "", "id,word,rt\nA,cat,1\n"]
)
def test_refused_recalls_leave_the_good_files_form_working(client, data):
    before = snapshot(client)
    client.drop("recalls", data, "bad.csv")
    assert snapshot(client) == before and re.search(
        r"bad.csv (was not used|is not in use)", client.text("study")
    )
    assert 'value="list!=-1"' in client.cards
    assert len(client.edit("recalls", at=-1, where="").state.recalls) == 4


def test_a_refused_edit_keeps_what_was_typed_until_it_is_discarded(client):
    before = snapshot(client)
    assert 'value="lst=1"' in client.edit("recalls", where="lst=1").cards and snapshot(client) == before
    assert 'value="list!=-1"' in client.act("cards.discard", value="recalls").cards
    assert "previous data" not in client.cards


@pytest.mark.parametrize(
    "change",
    [
        lambda c: confirm(c.type("hierarchy", "sky: rain, snow")),
        lambda c: c.type("recalls", "cat 1 dog"),
        lambda c: c.drop("aliases", ALIASES),
        lambda c: confirm(c.drop("model", MODEL, "m.safetensors"), "model"),
        lambda c: confirm(c.drop("hierarchy", SETTINGS, "s.json")),
        lambda c: c.edit("recalls", where=""),
        lambda c: c.act("cards.recalls_clear"),
        lambda c: c.set(list="hkllt").drop("recalls", OF_HKLLT),
    ],
)
def test_every_load_and_removal_can_be_undone(client, change):
    before = snapshot(client.set(rho=30, word="fig", latency=4, pin="now"))
    assert snapshot(change(client)) != before and 'id="undo"' in client.cards
    client.act("cards.undo").set(list="upload", lang="en", theme="light")
    assert snapshot(client) == before and 'value="list!=-1"' in client.cards


def test_data_that_cannot_be_shown_is_taken_back(client, monkeypatch):
    before = snapshot(client)
    client.send("id", "text", b"cat, dog, fig, plum")
    with monkeypatch.context() as patch:
        patch.setattr(Page, "body", lambda page: 1 / 0)
        assert client.visitor.answer({"action": {"name": "cards.hierarchy_text", "upload": "id"}})["failed"]
    assert snapshot(client.ask(want=[16])) == before


def test_removing_recalls_from_a_built_in_list_keeps_the_hierarchy_and_its_settings(client):
    client.set(scales="levels", rho=50).set(list="uneven").act("cards.recalls_clear")
    assert client.state.list == "uneven"
    state = client.set(list="upload").state
    assert (len(state.hierarchy), state.recalls, state.scales, state.rho) == (4, None, "levels", 50)


def test_removing_recalls_of_a_built_in_list_leaves_that_list():
    state = Client("rho=20").drop("recalls", OF_HKLLT).act("cards.recalls_clear").state
    assert (state.list, state.upload, state.rho, state.sequence) == ("hkllt", None, 20, 0)


def test_recalls_find_the_visitors_hierarchy_while_another_list_is_on_show():
    client = Client().drop("hierarchy", WORDS).set(rho=50).set(list="hkllt")
    state = client.drop("recalls", RECALLS).state
    assert (len(state.hierarchy), len(state.recalls), state.rho) == (4, 4, 50)


def test_aliases_can_be_removed_and_belong_to_one_file(client):
    assert "[dgo]" not in client.drop("aliases", ALIASES).state.recalls.preview()
    assert "[dgo]" in client.act("cards.aliases_clear").state.recalls.preview()
    client.drop("aliases", ALIASES).drop("recalls", RECALLS)
    assert "[dgo]" in client.state.recalls.preview(1)


def test_a_typed_or_saved_p90_is_kept_and_told(client):
    assert client.state.p90 == pytest.approx(np.percentile([1, 3, 1, 2, 7, 1, 2], 90))
    saved = client.set(p90=5).download("download", "settings.json")
    assert client.drop("aliases", ALIASES).state.p90 == 5 and "stays at 5 s" in client.notes
    other = Client().drop("hierarchy", saved, "s.json").drop("recalls", RECALLS)
    assert other.state.p90 == 5 and "stays at 5 s" in other.notes


@pytest.mark.parametrize(("give", "data"), [(Client.type, "cat 1.0 fig"), (Client.drop, "cat,1\nfig,2\n")])
def test_recalls_given_before_their_hierarchy_follow_it(give, data):
    client = give(Client(), "recalls", data)
    assert client.state.recalls is None and "previous data" in client.text("recalls")
    assert client.drop("hierarchy", WORDS).state.recalls[0].words == ("cat", "fig")
    assert "previous data" not in client.cards


def test_recalls_outlast_a_hierarchy_that_they_do_not_fit(client):
    confirm(client.type("hierarchy", "sky: rain, snow"))
    assert client.state.recalls is None and "are kept" in client.text("recalls")
    assert "previous data" not in client.cards
    assert len(client.drop("hierarchy", WORDS).state.recalls) == 3


def test_the_participant_column_survives_a_filter_and_can_be_chosen(client):
    def caption():
        return client.ask(mount=[18], want=[18]).reply["frames"]["18"][0]["caption"]

    assert "of the 2 participants with" in caption() and "“subject”" in caption()
    assert b"participants,3" in client.download("download", "summary.csv")
    client.edit("recalls", participant="list")
    assert "of the 1 participant with" in caption() and "“list”" in caption()
    assert "previous data" in client.edit("recalls", participant="word").text("recalls")


def test_a_new_session_is_given_all_that_the_old_one_held(client):
    client.drop("aliases", ALIASES).drop("recalls", "id,word,rt\nA,cat,1\n", "later.csv")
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
    assert client.drop("recalls", OF_HKLLT).act("cards.undo").state.recalls is recalls


def test_uploads_share_one_budget(monkeypatch):
    monkeypatch.setattr("trajlift_app.uploads.inbox._HELD", WeakSet())
    monkeypatch.setenv("TRAJLIFT_UPLOAD_MB", "1")
    padded = WORDS + ("#" * 10_000 + "\n") * 60
    first, second = Client().drop("hierarchy", padded), Client().drop("hierarchy", padded)
    assert first.state.upload and not second.state.upload and "at most 1 MB" in second.text("hierarchy")
    first.visitor.data.close()
    assert second.drop("hierarchy", padded).state.upload


def test_a_form_sent_twice_is_one_change(client):
    client.edit("recalls", where="subject=A").edit("recalls", where="subject=A").act("cards.undo")
    assert len(client.state.recalls) == 3


def test_a_file_that_was_asked_about_or_undone_to_can_be_sent_again():
    client = Client().drop("recalls", OF_HKLLT).act("drop_zone.sort_again").reconnected()
    assert "What is recalls.csv?" in client.text("study")
    client.act("drop_zone.answer", value=f"{client.loader.sources.unclear[0].id} recalls")
    client.act("cards.recalls_clear").act("cards.undo")
    assert client.reconnected().state.recalls[0].words == ("desk", "lamp", "aunt")


@pytest.mark.parametrize(
    ("card", "data", "name"),
    [
        ("hierarchy", PEOPLE, "people.csv"),
        ("hierarchy", "sky: rain, snow", None),
        ("hierarchy", Client().download("download", "settings.json"), "s.json"),
        ("model", MODEL, "m.safetensors"),
    ],
    ids=["table", "outline", "settings", "model"],
)
def test_a_list_that_matches_no_recall_waits_to_be_confirmed(client, card, data, name):
    before = snapshot(client.set(rho=30))
    if name:
        client.drop(card, data, name)
    else:
        client.type(card, data)
    assert snapshot(client) == before and "lacks many of the words" in client.text(card)

    other = client.reconnected()
    assert other.text(card).count("lacks many of the words") == 1 and len(other.state.recalls) == 3
    assert "cat" not in confirm(other, card).state.hierarchy and "are kept" in other.text("recalls")
    assert "-confirm" not in other.cards + other.reconnected().cards

    assert f'id="{card}-discard"' in client.cards
    client.act("cards.discard", value=card)
    assert snapshot(client) == before and "-confirm" not in client.cards


def test_a_table_of_people_does_not_replace_the_fluency_norms():
    client = Client().drop("hierarchy", public("fluency/troyernorms.csv").read_bytes())
    client.drop("recalls", public("fluency/reed_animals_RTs.csv").read_bytes())
    client.edit("recalls", kind="onset", time="response_onset_time")
    before = snapshot(client)
    assert client.state.recalls is not None
    assert snapshot(client.drop("hierarchy", PEOPLE, "people.csv")) == before
    assert "people.csv lacks many" in client.text("hierarchy")


def test_a_doubted_list_waits_until_its_word_column_is_named():
    client = Client("page=data").drop("hierarchy", "subject,age\nP01,71\nP02,68\n")
    assert "holds only numbers" in client.text("hierarchy") and client.state.upload is None
    assert client.reconnected().edit("hierarchy", word="age").state.hierarchy.words == ("71", "68")


def test_a_layout_and_a_separator_outlive_the_connection():
    client = Client("page=data").drop("hierarchy", "word;pets;farm\ncat;x;\ndog;x;x\ncow;;x\n")
    hierarchy = client.edit("hierarchy", layout="marks", separator="semicolon").reconnected().state.hierarchy
    assert hierarchy.to_tree() == {"pets": ["cat", "dog"], "farm": ["cow"]} and "dog" in hierarchy.also_in


def test_json_of_another_kind_is_refused_as_recalls(client):
    trials = '[{"subject": "A", "rt": 9, "response": {"Q0": "cat"}}, {"subject": "A", "rt": 7}]'
    assert "JSON of another kind" in client.drop("recalls", trials, "r.json").text("recalls")


def test_a_waiting_list_is_used_once_its_form_makes_it_match(client):
    client.drop(
        "hierarchy",
        "word,english,category\nchat,cat,pets\nchien,dog,pets\nfigue,fig,fruit\n",
        "french.csv",
    )
    client = client.reconnected().edit("hierarchy", word="english")
    assert client.state.hierarchy.words == ("cat", "dog", "fig") and "-confirm" not in client.cards


def test_the_question_follows_the_recalls(client):
    client.type("hierarchy", "sky: rain, snow").act("cards.recalls_clear")
    assert "lacks many" not in client.text("hierarchy") and "cat" in client.state.hierarchy
    assert "lacks many" in client.act("cards.undo").text("hierarchy")
    client.type("recalls", "rain 1 snow")
    assert confirm(client).state.recalls[0].words == ("rain", "snow")


def test_recalls_from_python_are_asked_about_too():
    recalls = tl.Recalls.from_lists(tl.hkllt(), [["desk", "lamp"]], [[1, None]])
    client = Client("page=data", State(recalls=recalls)).drop("hierarchy", WORDS)
    assert client.state.recalls is recalls and "cat" in confirm(client).state.hierarchy


def test_changes_to_the_word_column_leave_the_earlier_list_in_reach(client):
    before = snapshot(client)
    confirm(client.drop("hierarchy", PEOPLE))
    for word in ("age", "subject", "age", "subject", "age"):
        assert "-confirm" not in client.edit("hierarchy", word=word).cards
    assert "71" in client.state.hierarchy
    assert "P01" in client.act("cards.undo").state.hierarchy
    assert snapshot(client.act("cards.undo")) == before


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
        client.act("cards.undo")
    assert client.state.upload is None


def test_only_the_last_three_loads_are_kept(client):
    for number in range(5):
        client.drop("recalls", RECALLS, f"{number}.csv").edit("recalls", where="subject=A")
    assert len(client.loader.undo_list.changes) == 6


MISSPELLED = "subject,word\nA,cat\nA,dgo\nA,fgi\nA,plum\n"


@pytest.fixture
def aliased():
    client = Client().drop("hierarchy", WORDS).drop("recalls", MISSPELLED)
    return client.drop("aliases", ALIASES, "first.csv")


def recalled(client):
    return " ".join(client.state.recalls[0].words)


def test_alias_tables_add_up_and_are_removed_one_by_one(aliased):
    aliased.drop("aliases", "alias,word\nfgi,fig\n", "second.csv")
    assert recalled(aliased) == "cat dog fig plum"
    client = aliased.reconnected()
    assert recalled(client) == "cat dog fig plum"
    first, second = re.findall(r'data-action="cards.aliases_clear" value="([^"]+)"', client.cards)
    assert recalled(client.act("cards.aliases_clear", value=first)) == "cat fig plum"
    assert recalled(client.act("cards.undo").reconnected()) == "cat dog fig plum"
    assert recalled(client.act("cards.aliases_clear", value=second)) == "cat dog plum"


@pytest.mark.parametrize("data", ["alias,word\nrian,rain\n", "alias,word\nfgi,\nx,y\n", "a,b\nc,d\n"])
def test_an_alias_table_that_gives_no_alias_is_refused(aliased, data):
    before = snapshot(aliased)
    assert "bad.csv was not used" in aliased.drop("aliases", data, "bad.csv").text("recalls")
    assert snapshot(aliased) == before and "aliases of bad.csv" not in aliased.cards
    aliases = ("bad.csv", data.encode())
    assert tl.read_recalls(("r.csv", MISSPELLED.encode()), aliased.state.hierarchy, aliases=aliases)


def test_the_later_of_two_alias_tables_wins_and_the_page_says_so(aliased):
    aliased.drop("aliases", "alias,word\ndgo,fig\n")
    assert recalled(aliased) == "cat fig plum"
    assert "the later table is used for: dgo → fig" in aliased.text("recalls")


def test_the_most_alias_tables_survive_a_reconnection(aliased):
    for number in range(MOST_ALIAS_TABLES):
        aliased.drop("aliases", f"alias,word\nx{number},fig\n", f"{number}.csv")
    assert "at most 10 alias tables" in aliased.text("recalls")
    assert len(aliased.reconnected().loader.sources.recalls.aliases) == MOST_ALIAS_TABLES


def test_files_that_were_joined_as_recalls_are_asked_about_one_by_one():
    timed_list = b"word,onset\ndesk,1\nlamp,2\naunt,3\n"
    files = {"notes.pdf": b"%PDF-1.7\n", "list.csv": timed_list, "said.csv": b"word,onset\nlamp,1\ndesk,3\n"}
    client = Client("page=data").upload("drop_zone.files", files)
    assert len(client.state.recalls) == 2
    client = client.act("drop_zone.sort_again").reconnected()
    for file, slot in zip(client.loader.sources.unclear, ("hierarchy", "recalls"), strict=True):
        client.act("drop_zone.answer", value=f"{file.id} {slot}")
    for state in (client.state, client.reconnected().state):
        assert len(state.hierarchy) == 3 and state.recalls.preview() == "lamp, 2.0 s, desk"
