"""The app on graphs that are not trees: the keys, the figures, the card "Graph" and the downloads."""

import io

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from trajlift_app import Controls, State
from trajlift_app.drawing.provenance import provenance
from trajlift_app.drawing.scene import Scene
from trajlift_app.pages.vectors.training import untrained
from trajlift_app.state import link

import trajlift_core as tl
from tests.client import Client
from tests.figures import FIGURES
from tests.oracle import Dense, even_tree, from_similarities, stretch, with_second_category

HKLLT = tl.hkllt().to_tree()
BRIDGED = Dense(HKLLT, 10, with_second_category(HKLLT, "desk", "aunt"))
TREE = {"pets": ["cat", "dog", "duck"], "farm": ["cow", "pig"]}
WORDS = ["cat", "dog", "duck", "cow", "pig"]
DUCKS = "word,category\ncat,pets\ndog,pets\nduck,pets\ncow,farm\npig,farm\nduck,farm\n"
RATINGS = np.array([[0, 9, 3, 1, 2], [9, 0, 4, 8, 7], [3, 4, 0, 5, 6], [1, 8, 5, 0, 2], [2, 7, 6, 2, 0]])
TABLE = pd.DataFrame(RATINGS + 10 * np.eye(5, dtype=int), WORDS, WORDS)
RATED = Dense(TREE, 10, from_similarities(RATINGS))
RECALLS = "subject,word,onset\nA,cat,1\nA,duck,3\nA,cow,8\nB,pig,1\nB,dog,5\n"


def frame(state, number):
    return FIGURES[number].frame(Scene.of(state))


def weights(state):
    return state.dataset.diffusion(10.0).weights()


def with_table():
    client = Client().drop("hierarchy", DUCKS).drop("graph", TABLE.to_csv(), "ratings.csv")
    return client.set(scales="paper")  # which brings the paper's ρ


@pytest.mark.parametrize(
    ("values", "word", "dense"),
    [
        ({"also": "desk:relatives"}, "lamp", BRIDGED),
        ({"graph": tl.WordGraph.from_similarity(TABLE, tl.Hierarchy(TREE))}, "dog", RATED),
    ],
)
def test_the_figures_show_the_graph(values, word, dense):
    state = State(**values, rho=10, tau=1, word=word)
    pairs = np.triu_indices(len(dense.words), 1)
    assert_allclose(frame(state, 1)["edges"]["weight"], dense.weights[pairs])
    assert_allclose(frame(state, 2)["cells"]["weight"], dense.weights.ravel())
    assert_allclose(frame(state, 3)["nodes"]["heat"], dense.heat(word, 1), atol=1e-12)
    assert_allclose(frame(state, 4)["cells"]["cosine"], dense.cosines(1).ravel(), atol=1e-12)
    assert_allclose(np.sort(frame(state, 5)["dots"]["eigenvalue"]), dense.eigenvalues, atol=1e-12)
    means = [dense.cosines(1)[Dense(state.hierarchy.to_tree(), 1).distance == d].mean() for d in (1, 2)]
    assert_allclose(frame(state, 7)["points"]["cosine"][:2], means)
    bands = [band.eigenvalues for band in state.dataset.diffusion(10.0).bands]
    for row, eigenvalues in enumerate([[0], *bands[::-1]]):
        part = dense.through_modes(dense.heat(word, 1), eigenvalues)
        assert_allclose(frame(state, 29)[f"part:{row}"]["heat"], part, atol=1e-12)
    settings = {"misfiled": 0, "rho": 10, "tau": 1}
    heat = untrained(state.dataset, tl.vectors.invented_corpus(state.hierarchy), settings).tables["heat"]
    assert_allclose(heat[word], dense.heat(word, 1), atol=1e-6)


def test_a_long_list_shows_means_over_the_true_pairs():
    tree = even_tree(5, 10)
    dense = Dense(tree, 10, with_second_category(tree, "w0-3", "w2-0"))
    state = State(hierarchy=tl.Hierarchy(tree), also="w0-3:c2", rho=10, tau=1)
    cosines = dense.cosines(1)
    np.fill_diagonal(cosines, np.nan)
    means = np.nanmean(cosines.reshape(5, 10, 5, 10), axis=(1, 3))
    assert_allclose(frame(state, 4)["cells"]["cosine"], means.ravel())


def test_captions_and_small_print_describe_the_graph():
    state = State(also="desk:relatives")
    assert "7 with weight 1 (" in frame(state, 1)["caption"]
    assert "“desk” also in “relatives”" in provenance(FIGURES["cosines"], Scene.of(state))["settings"]
    rated = with_table().set(word="dog").state
    assert "of 1, to “cat”, down to 0.0562, to “duck”" in frame(rated, 1)["caption"]
    assert "graph of similarities" in provenance(FIGURES["cosines"], Scene.of(rated))["settings"]


@pytest.mark.parametrize("number", [5, 6, 8, 11, 12, 16, 26])
def test_a_figure_of_bands_says_when_they_have_no_gap(number):
    # Words are alike across the categories, so the slowest mode lies inside them.
    across = pd.DataFrame([[0, 1, 9, 1], [1, 0, 1, 9], [9, 1, 0, 1], [1, 9, 1, 0]], [*"abcd"], [*"abcd"])
    grouped = tl.WordGraph.from_similarity(across, tl.Hierarchy({"x": ["a", "b"], "y": ["c", "d"]}))
    assert (
        "no gap between the bands of words and categories" in frame(State(graph=grouped), number)["caption"]
    )
    one_community = tl.WordGraph.from_similarity(across.iloc[:3, :3])
    assert "with no gaps" in frame(State(graph=one_community), number)["caption"]
    assert "no gap" not in frame(State(also="desk:vegetables"), number)["caption"]


def test_a_second_category_goes_through_links_pins_lists_and_reset():
    client = Client().set(word="desk", second_category="countries").set(second_category="relatives")
    assert "also=desk:relatives" in client.reply["query"]
    assert client.reply["values"]["second_category"] == "relatives"
    client.set(list="uneven")
    assert client.state.dataset.graph is None
    client.set(list="hkllt", pin="rho=30&word=lamp")
    for state in (client.state, client.reconnected().state, client.state.copy()):
        assert_allclose(weights(state), BRIDGED.weights)
    assert client.set(second_category="furniture").state.dataset.graph is None  # its own category
    assert client.set(second_category="relatives", reset=1).state.dataset.graph is None


def test_a_moved_word_keeps_its_second_category():
    state = State(also="desk:relatives", moved="desk:countries")
    tree = state.hierarchy.to_tree()
    assert_allclose(weights(state), Dense(tree, 10, with_second_category(tree, "desk", "aunt")).weights)


def test_components_add_a_word_and_choose_the_graph():
    state = State(hierarchy=tl.Hierarchy(TREE, also_in={"duck": [("farm",)]}), word="cow")
    controls = Controls(state, "second_category", "graph")
    controls.widgets["second_category"].value = "pets"
    controls.widgets["graph"].value = "all"
    assert state.dataset.graph.hierarchy.also_in == {"duck": (("farm",),), "cow": (("pets",),)}


@pytest.mark.parametrize(
    ("query", "why"),
    [
        ("graph=file", "No graph file is open"),
        ("graph=ratings.csv", "one of first, all"),
        ("also=desk:pets", "no category 'pets'"),
        ("also=sofa:relatives", "sofa"),
    ],
)
def test_a_bad_link_says_why_and_leaves_the_tree(query, why):
    state = State()
    (note,) = link.open_query(state, query)
    assert why in note and state.dataset.graph is None


def test_a_graph_is_limited_by_its_blocks():
    long_list = tl.Hierarchy(even_tree(3, 667), also_in={"w0-0": [("c1",)]})
    client = Client(state=State(hierarchy=long_list)).set(also="w0-1:c2")
    assert not client.notes and client.state.dataset.block_count == 5
    assert "at most 2,000 words" in client.drop("graph", TABLE.to_csv()).text("graph")
    with pytest.raises(ValueError, match="2,001 different combinations"):
        client.state.hierarchy = tl.Hierarchy(even_tree(2001, 1), also_in={"w0-0": [("c1",)]})
    assert client.state.hierarchy == long_list


def test_all_categories_count_until_the_tree_is_chosen():
    client = Client("page=data")
    assert 'data-set="graph=first"' not in client.cards
    client.drop("hierarchy", DUCKS)
    assert 'data-set="graph=first"' in client.cards and "graph=all" in client.reply["query"]
    assert_allclose(weights(client.state), Dense(TREE, 10, with_second_category(TREE, "duck", "cow")).weights)
    client.set(graph="first").drop("recalls", RECALLS)
    reloaded = Client(client.reply["query"]).drop("hierarchy", DUCKS)
    for state in (client.state, client.reconnected().state, reloaded.state):
        assert_allclose(weights(state), Dense(TREE, 10).weights)


def test_a_graph_file_is_used_kept_undone_and_removed():
    client = with_table().drop("recalls", RECALLS)
    assert "read as a square table" in client.text("graph")
    for state in (client.state, client.reconnected().state):
        assert_allclose(weights(state), RATED.weights)
        assert len(state.recalls) == 2
    assert "comes from a file" in client.set(also="cat:farm").notes
    assert client.set(graph="first").reconnected().state.dataset.graph is None
    assert client.drop("graph", TABLE.to_csv()).state.graph == "file"
    assert client.act("cards.graph_clear").state.graph == "all"
    assert_allclose(weights(client.act("cards.undo").state), RATED.weights)


def test_a_bad_graph_file_changes_nothing():
    client = with_table().drop("graph", TABLE.drop(index="pig", columns="pig").to_csv(), "few.csv")
    assert "few.csv: The graph lacks 1 of the list's 5 words: 'pig'" in client.text("graph")
    assert_allclose(weights(client.state), RATED.weights)


def test_a_graph_file_waits_for_a_list_that_it_fits():
    client = with_table().type("hierarchy", "pets: cat, hen\nfarm: cow")
    for one in (client, client.reconnected()):
        assert one.state.dataset.graph is None and "'hen'" in one.text("graph")
        assert_allclose(weights(one.drop("hierarchy", DUCKS).state), RATED.weights)


def test_a_graph_of_other_words_replaces_the_default_list():
    client = Client().drop("graph", TABLE.to_csv()).drop("recalls", RECALLS)
    for state in (client.state, client.reconnected().state):
        assert state.hierarchy.to_tree() == WORDS and len(state.recalls) == 2
        order = state.dataset.hierarchy.indices(WORDS)  # the figures have the groups that were found
        assert_allclose(weights(state)[np.ix_(order, order)], RATED.weights)
    assert "recalls need" in client.act("cards.graph_clear").text("graph")
    assert client.act("cards.recalls_clear").act("cards.graph_clear").state.list == "hkllt"


def test_a_graph_of_a_built_in_list_outlasts_its_recalls():
    words = tl.hkllt().words
    table = pd.DataFrame(-BRIDGED.distance, words, words).to_csv()
    client = Client().drop("graph", table).type("recalls", "desk 2 lamp")
    for one in (client.reconnected(), client.act("cards.recalls_clear")):
        assert_allclose(weights(one.state), BRIDGED.weights)
    assert client.act("cards.graph_clear").state.list == "hkllt"


@pytest.mark.parametrize(
    "values",
    [
        {"graph": "first"},
        {"graph": "file"},
        {"graph": "file", "moved": "cat:farm"},
        {"graph": "all"},
        {"graph": "all", "also": "cow:pets"},
        {"graph": "first", "also": "cow:pets"},
    ],
)
def test_a_settings_file_brings_back_the_graph_and_phi(values):
    client = with_table().set(**values, phi="sqrt")
    saved = client.download("download", "settings.json")
    lift = tl.Settings.load(saved).to_lift()
    assert lift.phi_name == "sqrt"
    assert_allclose(lift.diffusion.weights(), weights(client.state))
    opened = Client().drop("hierarchy", saved, "settings.json")
    for state in (opened.state, opened.reconnected().state):
        assert (state.graph, state.also, state.phi) == (client.state.graph, client.state.also, "sqrt")
        assert_allclose(weights(state), weights(client.state))


def test_the_page_reads_phi_from_the_librarys_settings():
    saved = tl.Settings(tl.hkllt(), phi="linear").to_bytes()
    assert Client().drop("hierarchy", saved, "settings.json").state.phi == "linear"


def test_downloads_follow_the_graph_and_phi():
    client = with_table().drop("recalls", RECALLS).set(phi="sqrt", p90=12)
    meso = RATED.scale_times[1]
    for name in ("embeddings.npz", "sequence.npz"):
        arrays = np.load(io.BytesIO(client.download("download", name)))
        assert (arrays["phi"], arrays["graph"]) == ("sqrt", "similarities")
        assert_allclose(
            arrays["modulated"][0, 1], RATED.heat("cat", meso * stretch(2, phi="sqrt")), atol=1e-7
        )
    steps = pd.read_csv(io.BytesIO(client.download("download", "steps.csv")))
    assert_allclose(steps["cosine_meso"], RATED.cosines(meso)[[0, 2, 4], [2, 3, 1]])
