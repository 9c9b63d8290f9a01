"""Moving words between categories, and recording a recall."""

import json
from urllib.parse import parse_qs

import numpy as np
import pytest
from numpy.testing import assert_allclose
from trajlift_app import State
from trajlift_app.drawing.scene import Scene
from trajlift_app.state import link

import trajlift_core as tl
from tests.client import Client
from tests.figures import FIGURES
from tests.oracle import Dense, leaves, random_tree

SAID = json.dumps([["Desk", 1000], ["sofa", 3500], ["台灯", 4000], ["mustard greens", 9250.4]])


def reopened(state, private=False):
    twin = State(hierarchy=state.upload.hierarchy if state.upload else None)
    link.open_strictly(twin, link.to_query(state, private=private))
    return twin


def test_desk_among_the_relatives_gives_the_reference_values():
    state = State(tau=1, latency=9, pin=True, moved={"desk": "Relatives"})
    scene, h = Scene.of(state), state.hierarchy
    cosines = FIGURES["cosines"].frame(scene)["cells"]["cosine"].reshape(16, 16)[h.index("desk")]
    assert_allclose(cosines[h.indices(["aunt", "lamp"])], [0.632351, 0.022125], atol=5e-7)
    assert len(np.unique(FIGURES["spectrum"].frame(scene)["dots"]["eigenvalue"]).round(6)) > 4
    assert (state.word, state.latency, state.list) == ("desk", 9, "hkllt") and state.pin
    assert "moved=desk:relatives" in link.to_query(state) and reopened(state).hierarchy == h


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.slow
def test_random_moves_file_each_word_as_told_and_undo_one_by_one(seed):
    rng = np.random.default_rng(seed)
    tree = {"a:b,c/%41": random_tree(rng, 2), "z": {"g0": ["x:y,%41", "q/r"], "other": ["k"]}}
    start = tl.Hierarchy(tree)
    recalls = tl.Recalls.from_lists(start, [start.words[::2]], [np.arange(len(start.words[::2])) + 1])
    state, homes, seen = State(recalls=recalls), {path[-1]: path[:-1] for path in leaves(tree)}, [start]
    for _ in range(8):
        word, path = str(rng.choice(start.words)), start.paths[rng.integers(len(start))]
        state.move(word, path)
        seen += [state.hierarchy] * (homes[word] != path)
        homes[word] = path
        assert dict(zip(state.hierarchy.words, state.hierarchy.paths, strict=True)) == homes
        assert state.recalls[0].words == recalls[0].words and state.recalls.hierarchy == state.hierarchy
        assert reopened(state, private=True).hierarchy == state.hierarchy
        assert "moved" not in link.to_query(state)
    for hierarchy in seen[-2::-1]:
        state.moved = state.moved[:-1]
        assert state.hierarchy == hierarchy
    assert state.recalls is recalls


@pytest.mark.parametrize(
    ("value", "why"),
    [
        ("desk:pets", "no category 'pets'"),
        ("sofa:relatives", "sofa"),
        ("desk", "no category"),
        ([1], "pairs"),
    ],
)
def test_a_bad_move_changes_nothing(value, why):
    state = State(moved="lamp:countries")
    before = state.dataset
    with pytest.raises(ValueError, match=why):
        state.moved = value
    assert state.dataset is before


def test_moves_outlive_another_list_and_recalls_but_not_a_reset_or_other_words():
    client = Client().set(word="lamp", category="countries")
    moved = client.state.hierarchy
    assert client.set(list="uneven").set(list="hkllt").state.hierarchy == moved
    assert client.type("recalls", "desk 1 lamp").state.hierarchy == moved
    assert "Laos, Chile, lamp" in client.cards and client.reconnected().state.hierarchy == moved
    saved = client.download("download", "settings.json")
    assert Client().drop("hierarchy", saved, "s.json").state.hierarchy == moved
    assert not client.type("hierarchy", "countries: desk, lamp\nother: b").state.moved
    assert client.act("cards.undo").state.hierarchy == moved
    assert client.set(reset=1).state.hierarchy == tl.hkllt()


def test_an_exercise_says_when_the_list_has_been_changed():
    reply = Client("moved=desk:relatives").act("lesson.4", guess="falls").reply["text"]
    assert reply["exercise-4-guess"].startswith("✓ Right") and "Set up" in reply["exercise-4-goal"]


def test_a_recording_becomes_the_sequence_and_stays_out_of_links():
    client = Client().act("record", value=SAID)
    assert "left out: sofa" in client.notes
    scene = Scene.of(client.set(position=2, pin="now", replay=3).state)
    assert scene.recalled == ("desk", "lamp", "mustard greens")
    assert_allclose(FIGURES["pause"].frame(scene)["steps"]["pause"], [2.5, 5.25, np.nan])
    assert_allclose(
        FIGURES["pause"].frame(scene)["bars"]["dz"],
        Dense(tl.hkllt().to_tree(), 10).residual("lamp", scene.tau, 5.25),
        atol=1e-12,
    )
    assert "not speech times" in FIGURES["replay"].frame(scene)["caption"]
    assert parse_qs(client.reply["query"]).keys() == {"rho", "tau", "word"}
    assert b"recorded" not in client.download("download", "settings.json")
    assert b"mustard greens" in client.download("download", "sequence.csv")
    assert link.texts(client.reconnected().state) == link.texts(client.state)
    assert not Client().state.dataset.edits.recorded


def test_a_recording_is_kept_through_everything_but_its_discard():
    client = Client().act("record", value=SAID)
    recorded = link.texts(client.state)["recorded"]
    client.set(step=9).set(step=0).set(reset=1).set(list="uneven").set(list="hkllt")
    assert client.state.sequence == 0 and client.reconnected().state.sequence == 0
    client.set(category="relatives").type("recalls", "aunt 1 niece").act("record", value='[["sofa", 0]]')
    assert "nothing was recorded" in client.notes and client.state.sequence == 1
    assert link.texts(client.state)["recorded"] == recorded
    assert Scene.of(client.set(sequence="recorded").state).recalled[0] == "desk"
    assert client.set(recorded="").state.sequence == 1


def test_a_recording_outlives_undo_and_a_list_that_lacks_its_words():
    client = Client().type("recalls", "aunt 1 niece").act("record", value=SAID)
    recorded = link.texts(client.state)["recorded"]
    assert link.texts(client.act("cards.undo").state)["recorded"] == recorded
    assert "Show my recording" in client.notes
    client.set(sequence="recorded").type("hierarchy", "sky: rain, snow")
    assert not client.state.recorded and "comes back with its own list" in client.notes
    assert link.texts(client.reconnected().set(list="hkllt").state)["recorded"] == recorded


def test_an_edited_pause_of_the_first_sequence_and_a_kept_pin_are_not_lost():
    client = Client().set(latency=9).set(sequence=2)
    assert client.reconnected().set(sequence=0).state.latency == 9
    state = State(rho=30, pin=True)
    state.reset(keep_pin=True)
    assert state.copy().pin["rho"] == 30


@pytest.mark.parametrize(
    "text", ["P01：书桌 1.5 芥菜，2秒，台灯", "书桌1.5芥菜2台灯", "desk 1.5 芥菜 2 台灯"]
)
def test_chinese_words_in_typed_recalls(text):
    recall = Client("lang=zh").type("recalls", text).state.recalls[0]
    assert recall.words == ("desk", "mustard greens", "lamp") and recall.pauses[:2].tolist() == [1.5, 2]
