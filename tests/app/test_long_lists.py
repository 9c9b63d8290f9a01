"""On a long list, a few categories open to show their words. People can be chosen, and recalls pinned."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from trajlift_app import State
from trajlift_app.drawing.open_map import map_of_nearby, map_of_recall, map_of_word
from trajlift_app.drawing.scene import Scene
from trajlift_app.export.offline import offline_file
from trajlift_app.figures import figures_for

import trajlift_core as tl
from tests.client import Client
from tests.oracle import Dense, even_tree

WORDS = "word,category\ncat,pets\ndog,pets\nfig,fruit\nplum,fruit\n"
RECALLS = (
    "subject,list,word,onset\nAnnika,1,cat,1\nAnnika,1,dog,2\nAnnika,1,fig,6\nAnnika,2,fig,1\nAnnika,2,cat,3\n"
    "Bertil,1,plum,1\nBertil,1,fig,2\nBertil,1,dog,9\nBertil,2,dog,1\n"
)


def uneven_tree(seed):
    sizes = np.random.default_rng(seed).integers(1, 40, 9)
    return {f"c{c}": [f"w{c}_{k}" for k in range(size)] for c, size in enumerate(sizes)}


def frame(state, number):
    scene = Scene.of(state)
    return figures_for(scene.dataset)[number].frame(scene)


@pytest.fixture(params=range(3))
def tree(request):
    return uneven_tree(request.param)


@pytest.fixture
def state(tree):
    return State(hierarchy=tl.Hierarchy(tree), rho=50, tau=1.3, word=tree["c4"][-1])


@pytest.mark.parametrize("make_map", [map_of_word, map_of_nearby, map_of_recall])
def test_every_word_is_in_one_node_and_those_that_matter_have_their_own(state, make_map):
    layout, words = make_map(Scene.of(state)), state.hierarchy.words
    assert sorted(word for node in layout.nodes for word in node.words) == list(range(len(words)))
    named = {node.label for node in layout.nodes if node.box >= 0}
    assert named >= ({*Scene.of(state).recalled} if make_map is map_of_recall else {state.word})
    for node in layout.nodes:
        if node.box >= 0 and len(node.words) > 1:
            assert node.label == f"+ {len(node.words)} more"


def test_a_node_holds_the_heat_of_its_words(tree, state):
    heat = Dense(tree, 50).heat(state.word, 1.3)
    expected = [heat[node.words].sum() for node in map_of_word(Scene.of(state)).nodes]
    assert_allclose(frame(state, 3)["open nodes"]["heat"], expected, atol=1e-12)


def test_open_words_start_at_their_nodes_draw_together_and_stay_in_the_boxes(tree, state):
    layout = map_of_nearby(Scene.of(state))
    words = [node.words[0] for node in layout.nodes if node.box >= 0]
    kernel = Dense(tree, 50).kernel(1.3)[words]
    places = frame(state, 25)["words"]
    assert_allclose(places["x"] + 1j * places["y"], kernel @ layout.homes / kernel.sum(axis=1), atol=1e-12)
    assert max(places["y"]) < max(box.bottom for box in layout.boxes)
    state.tau = 0
    assert_allclose(frame(state, 25)["words"]["y"], layout.y[layout.is_open], atol=1e-12)


@pytest.fixture
def people():
    return Client().drop("hierarchy", WORDS).drop("recalls", RECALLS)


def test_a_person_is_chosen_and_the_arrows_stay_with_their_lists(people):
    dataset = people.state.dataset
    assert dataset.people == {"Annika": [1, 2], "Bertil": [3, 4]}
    assert dataset.first_sequence_of("Bertil") == 3 and dataset.neighbours_of(4) == (3, 3)
    ring = frame(people.set(sequence=3).state, 18)["chosen"]
    assert (ring["x"], ring["y"]) == ([1], [7])


def test_a_pinned_recall_stays_while_another_is_chosen(people):
    people.set(sequence=1, pinned_sequence=1).set(sequence=3)
    for state in (people.state, people.reconnected().state):
        trajectory = frame(state, 31)
        assert trajectory["pinned lifted"]["label"] == ["1 cat", "2 dog", "3 fig"]
        assert trajectory["lifted"]["label"] == ["1 plum", "2 fig", "3 dog"]
        assert "the pinned recall, your sequence 1" in frame(state, 20)["caption"]
    assert people.drop("recalls", RECALLS).state.pinned_sequence == 1
    assert people.drop("recalls", RECALLS.replace("Annika", "Cleo")).state.pinned_sequence is None


def test_no_link_or_offline_file_has_a_participants_id(people):
    people.set(sequence=3, pinned_sequence=1)
    offline = offline_file(Scene.of(people.state), [18, 20, 31], lambda done: None).decode()
    for text in (people.reply["query"], offline):
        assert "Annika" not in text and "Bertil" not in text


def test_a_trajectory_through_three_categories_is_not_flat():
    hierarchy = tl.Hierarchy(even_tree(9, 12))
    recalls = tl.Recalls.from_lists(hierarchy, [["w0-5", "w1-5", "w2-5"]], [[1, 1, None]])
    path = frame(State(recalls=recalls), 31)["plain"]
    assert path["y"][1] - max(path["y"][0], path["y"][2]) > 0.15
