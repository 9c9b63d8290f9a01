"""The app on networks: the figures, the groups that we find, and the questions about a graph file."""

import io

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from trajlift_app import State
from trajlift_app.commands import main
from trajlift_app.drawing.provenance import provenance
from trajlift_app.drawing.scene import Scene
from trajlift_app.figures import figures_for
from trajlift_app.pages.figure_encoding import drawing

import trajlift_core as tl
from tests.client import Client
from tests.networks import edge_table, exact_heat, laplacian, large, with_parts, written

MISERABLES = nx.les_miserables_graph()
DISTANCES = ",cat,dog,cow\ncat,0,1,5\ndog,1,0,4\ncow,5,4,0\n"
LIST = "word,category\ncat,pets\ndog,pets\ncow,farm\n"
RECALLS = "subject,word,onset\nA,cat,1\nA,dog,3\nA,cow,8\nB,cow,1\nB,dog,5\n"


def frame(state, number):
    return figures_for(state.dataset)[number].frame(Scene.of(state))


def on(network, **values):
    return State(graph=tl.WordGraph.from_edges(network), **values)


def drawn_edges(nodes, edges):
    word_at = dict(zip(zip(nodes["x"], nodes["y"], strict=True), nodes["label"], strict=True))
    ends = zip(*(edges[name] for name in ("x0", "y0", "x1", "y1")), strict=True)
    return {frozenset([word_at[x0, y0], word_at[x1, y1]]) for x0, y0, x1, y1 in ends}


def drop(client, **files):
    return client.upload("drop_zone.files", {f"{name}.csv": text.encode() for name, text in files.items()})


@pytest.mark.parametrize(
    "network",
    [MISERABLES, with_parts(), nx.path_graph(2), nx.complete_graph(5), nx.cycle_graph(160), large()],
    ids=lambda network: f"{len(network)} words",
)
def test_every_figure_is_drawn(network):
    state = on(network)
    for word, rho in ((state.word, 1), (state.hierarchy.words[-1], 100)):
        state.param.update(word=word, rho=rho)
        for figure in figures_for(state.dataset).values():
            if not (figure.needs_training or figure.slow or figure.draws == "model"):
                sources = figure.frame(Scene.of(state))
                assert "nan" not in sources.get("caption", "") and drawing(figure, Scene.of(state))
                for name, columns in sources.items():
                    assert isinstance(columns, str) or len({*map(len, columns.values())}) == 1, (
                        figure.name,
                        name,
                    )


def test_the_figures_have_the_real_edges_and_their_heat():
    state = on(MISERABLES, tau=2, word="Cosette")
    words, real = state.dataset.hierarchy.words, {*map(frozenset, MISERABLES.edges)}
    heat = exact_heat(MISERABLES, 2, words=words)
    first, third = frame(state, 1), frame(state, 3)
    assert drawn_edges(first["nodes"], first["edges"]) == drawn_edges(third["nodes"], third["edges"]) == real
    assert drawn_edges(first["nodes"], first["own"]) == {edge for edge in real if "Cosette" in edge}
    assert drawn_edges(third["nodes"], third["flows"]) < real
    given = [MISERABLES.edges[label.split(" – ")]["weight"] for label in first["edges"]["label"]]
    assert_allclose(first["edges"]["weight"], np.array(given) / max(given))

    own = dict(zip(words, heat[words.index("Cosette")], strict=True))
    for source in ("nodes", "bars"):
        assert_allclose(third[source]["heat"], [own[word] for word in third[source]["label"]], atol=1e-10)
    assert {f"word={word}" for word in sorted(own, key=own.get)[-5:]} <= set(third["names"]["pick"])
    unit = heat / np.linalg.norm(heat, axis=1, keepdims=True)
    assert_allclose(frame(state, 4)["cells"]["cosine"], (unit @ unit.T).ravel(), atol=1e-10)
    slowest = np.linalg.eigh(laplacian(nx.to_numpy_array(MISERABLES, words)))[1][:, 1]
    assert_allclose(abs(frame(state, 5)["modes"]["entry"] @ slowest), 1)
    centres = heat @ first["nodes"]["x"] / heat.sum(axis=1)
    assert_allclose(frame(state, 25)["words"]["x"], centres, atol=1e-10)


def test_the_order_of_the_edges_does_not_change_the_picture():
    edges = [*MISERABLES.edges(data="weight")]
    one, other = (frame(on(order), 1)["nodes"] for order in (edges, edges[::-1]))
    assert one["label"] == other["label"] and one["colour"] == other["colour"]
    assert_allclose(one["x"], other["x"])


def test_words_with_an_edge_lie_closer_than_others():
    sources = frame(on(nx.cycle_graph(40)), 1)
    places, edges = sources["nodes"]["x"] + 1j * sources["nodes"]["y"], sources["edges"]
    lengths = np.hypot(edges["x0"] - edges["x1"], edges["y0"] - edges["y1"])
    assert lengths.max() < abs(places[:, None] - places).mean() / 4


def test_a_large_network_shows_the_chosen_words_neighbourhood():
    network = large()
    state = on(network, word="word199")
    first = frame(state, 1)
    shown = network.subgraph(first["nodes"]["label"])
    assert len(shown) == 60 and nx.is_connected(shown) and {*network["word199"]} < {*shown}
    assert drawn_edges(first["nodes"], first["edges"]) == {*map(frozenset, shown.edges)}
    assert "the 60 with the shortest paths from the chosen word" in first["caption"]
    client = Client(state=state).ask(want=[1, 3, 5, 25])
    changed = client.ask(set=[["word", "word150"]], want=[1, 3, 5, 25]).reply["frames"]
    assert all("word150" in str(changed[str(number)]) for number in (1, 3, 5, 25))


def test_found_groups_are_said_to_be_ours_and_change_no_number(tmp_path):
    rows = ["subject,word,onset", *(f"A,{word},{k * k}" for k, word in enumerate([*MISERABLES][::9]))]
    files = {"network": edge_table(MISERABLES).decode(), "recalls": "\n".join(rows)}
    client = drop(Client("page=data"), **files)
    state = client.state
    assert state.dataset.names(1)[0] == state.word == "Valjean" and state.hierarchy.depth == 1
    assert "we looked for sets of closely linked words" in client.text("results")
    assert (
        "77 words in 6 detected groups"
        in provenance(figures_for(state.dataset)[1], Scene.of(state))["settings"]
    )
    assert not len(state.dataset.recalls.switches())
    assert "moved" not in client.set(moved="Cosette:Myriel", graph="first").reply["query"]
    assert state.dataset.graph and client.reconnected().state.dataset.hierarchy == state.dataset.hierarchy

    for name, text in files.items():
        (tmp_path / f"{name}.csv").write_text(text)
    options = [f"--graph={tmp_path}/network.csv", f"--recalls={tmp_path}/recalls.csv"]
    assert main(["lift", *options, f"--output={tmp_path}/out.csv"]) == 0
    of_command = pd.read_csv(tmp_path / "out.csv")
    of_page = pd.read_csv(io.BytesIO(client.download("download", "embeddings.csv")))
    pd.testing.assert_frame_equal(of_page[of_command.columns], of_command, atol=1e-9)
    saved = tl.Settings.load(client.download("download", "settings.json"))
    assert saved.hierarchy.depth == 1 and saved.graph == state.dataset.given_graph


def test_the_built_in_network_has_a_hub_a_bridge_and_a_chain():
    state = State(list="network")
    network = nx.from_pandas_adjacency(
        pd.DataFrame(state.dataset.diffusion(10.0).weights(), *[state.hierarchy.words] * 2)
    )
    assert network.degree["sea"] == 7 and {"sea", "fish"} in [*map(set, nx.bridges(network))]
    assert nx.shortest_path_length(network, "sea", "sheep") == 5
    assert (state.rho, state.scales) == (10, "paper")
    client = Client("list=network&page=data")
    client.drop("recalls", "subject,word,onset\nA,sea,1\nA,fish,3\nA,wool,9\n")
    assert client.state.dataset.is_network and client.reconnected().state.dataset.is_network
    assert client.act("cards.recalls_clear").state.list == "network"
    assert client.set(graph="first").state.dataset.graph is None


def test_a_second_network_takes_the_place_of_the_first():
    client = Client("list=uneven").drop("graph", written(MISERABLES), "first.graphml")
    client.drop("graph", written(nx.karate_club_graph(), nx.write_gml), "second.gml")
    assert len(client.state.hierarchy) == 34
    assert len(client.act("cards.undo").state.hierarchy) == 77
    client.drop("hierarchy", "word,category\nValjean,a\nJavert,a\ncat,b\ndog,b\ncow,b\n")
    assert client.state.dataset.graph is None and "Most words of the list have no edge" in client.text(
        "graph"
    )


def test_a_graph_that_lacks_the_recalled_words_loses_nothing():
    client = Client().drop("recalls", "subject,word,onset\nA,desk,1\nA,lamp,3\n")
    client.drop("graph", edge_table(MISERABLES))
    assert "lacks many of the words in your recalls" in client.text("graph")
    assert client.state.hierarchy == tl.hkllt() and client.state.recalls is not None


@pytest.mark.parametrize(
    "others", [{}, {"list": LIST}, {"recalls": RECALLS}, {"list": LIST, "recalls": RECALLS}]
)
def test_distances_wait_with_their_drop_until_they_are_named(others):
    client = drop(Client("page=data"), far=DISTANCES, **others)
    assert "may be distances" in client.text("graph") and "--graph" not in client.text("graph")
    assert client.state.list == "hkllt"
    for one in (client.reconnected(), client):
        assert "may be distances" in one.text("graph")
        one.edit("graph", values="distances")
        graph = one.state.dataset.given_graph
        assert graph.distances().tolist() == [[0, 1, 3], [1, 0, 2.5], [3, 2.5, 0]]
        assert (one.state.recalls is not None) == ("recalls" in others) and not one.loader.sources.waiting
        assert not one.loader.errors and one.reconnected().state.dataset.given_graph == graph
    assert client.edit("graph", values="weights").state.dataset.is_network
    assert (client.state.recalls is not None) == ("recalls" in others)


def test_a_list_goes_on_without_a_graph_that_is_discarded():
    client = drop(Client("page=data"), far=DISTANCES, list=LIST, recalls=RECALLS)
    state = client.act("cards.discard", value="graph").state
    assert state.hierarchy.words == ("cat", "dog", "cow") and state.recalls and not state.dataset.graph
