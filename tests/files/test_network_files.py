"""Networks as NetworkX and pandas write them, in the reader, on the drop zone and in the commands."""

from functools import partial
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose
from trajlift_app.commands import main

import trajlift_core as tl
from tests.client import Client
from tests.networks import edge_table, exact_heat, with_parts, written
from trajlift_core.files.graphs.reading import GraphOptions, inspect_graph

WRITERS = {
    "edges.csv": edge_table,
    "indexed.csv": lambda network: nx.to_pandas_edgelist(network).to_csv().encode(),
    "adjacency.csv": lambda network: nx.to_pandas_adjacency(network).to_csv().encode(),
    "dicts.txt": partial(written, write=nx.write_edgelist),
    "dicts.csv": partial(written, write=nx.write_edgelist, delimiter=","),
    "weighted.txt": partial(written, write=nx.write_weighted_edgelist),
    "network.graphml": written,
    "network.xml": written,
    "network.gml": partial(written, write=nx.write_gml),
    "network.net": partial(written, write=nx.write_pajek),
    "network.gexf": partial(written, write=nx.write_gexf),
}
BARE_WRITERS = {
    "bare.txt": partial(written, write=nx.write_edgelist, data=False),
    "network.adjlist": partial(written, write=nx.write_adjlist),
}


def read(name, data, **options):
    return inspect_graph((name, data), tl.hkllt(), GraphOptions(**options), own_words=True).graph


def assert_is(graph, network, rho=10):
    words = graph.hierarchy.words
    assert graph.source == "network" and len(words) == len(network)
    assert_allclose(tl.Diffusion(graph).heat(words, 1), exact_heat(network, 1, rho, words), atol=1e-10)


@pytest.mark.parametrize(
    "network", [nx.les_miserables_graph(), nx.karate_club_graph()], ids=["words", "numbers"]
)
@pytest.mark.parametrize("name", WRITERS | BARE_WRITERS)
def test_each_format_gives_the_network_and_is_taken_for_a_graph(name, network):
    data = (WRITERS | BARE_WRITERS)[name](network)
    assert_is(read(name, data), network, rho=10 if name in WRITERS else 1)
    client = Client("page=data").upload("drop_zone.files", data, name)
    assert client.state.dataset.graph and len(client.state.hierarchy) == len(network)


@pytest.mark.parametrize("name", ["network.graphml", "network.gml", "network.gexf", "adjacency.csv"])
def test_words_with_no_edge_are_kept(name):
    assert_is(read(name, WRITERS[name](with_parts())), with_parts())


@pytest.mark.parametrize("corner", ["", "word"])
def test_a_square_table_may_name_its_rows_in_its_last_column(corner):
    network = nx.les_miserables_graph()
    table = nx.to_pandas_adjacency(network).assign(**{corner: list(network)})
    assert_is(read("g.csv", table.to_csv(index=False).encode()), network)


def test_labels_name_the_nodes_and_two_directions_are_averaged():
    network = nx.DiGraph([(1, 2, {"value": 1}), (2, 1, {"value": 3}), (2, 3, {"value": 4})])
    nx.set_node_attributes(network, {1: "sea", 2: "fish", 3: "soup"}, "label")
    for name in ("network.graphml", "network.gexf"):
        expected = nx.Graph([("sea", "fish", {"weight": 2}), ("fish", "soup", {"weight": 4})])
        assert_is(read(name, WRITERS[name](network)), expected)


def test_a_complete_table_is_a_network_only_if_it_says_weight():
    rows = b"sea,fish,1\nsea,soup,2\nfish,soup,4\n"
    assert read("g.csv", b"from,to,value\n" + rows).source == "similarities"
    assert_is(
        read("g.csv", b"from,to,Weight\n" + rows),
        nx.parse_edgelist(rows.decode().split(), delimiter=",", data=[("weight", int)]),
    )


@pytest.mark.parametrize(
    ("data", "note"),
    [
        (b"giver,taker\nsea,fish\nfish,soup\n", "If it is a header, use --graph-header yes"),
        (b"from,to,year\nsea,fish,1990\nfish,soup,1991\n", "not used: 'year'"),
        (b",sea,fish,soup\nsea,0,0,9\nfish,0,0,8\nsoup,9,8,0\n", "and 0 as no edge"),
        (b"user,item,rating\nann,101,5\nbob,102,3\ncy,101,1\n", "Columns: 'user', 'item', 'rating'"),
    ],
)
def test_a_guess_is_told(data, note):
    assert note in " ".join(inspect_graph(("g.csv", data), tl.hkllt(), own_words=True).notes)


def test_the_lengths_of_some_edges_give_inverse_weights():
    expected = nx.Graph([("sea", "fish", {"weight": 4}), ("fish", "soup", {"weight": 1})])
    assert_is(read("g.csv", b"from,to,distance\nsea,fish,1\nfish,soup,4\n", values="distances"), expected)


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("g.graphml", b"<graphml><graph>", "cannot be read as GraphML"),
        ("g.gml", b"graph [ node [ id 1 ] edge [ source 1 target 9 ] ]", "cannot be read as GML"),
        ("g.gml", b"graph [" + b"a [ " * 5000, "cannot be read as GML"),
        ("g.gexf", written(nx.empty_graph(3), nx.write_gexf), "no edge"),
        ("g.txt", b"cat dog wolf\ndog fox hen\nwolf hen cat\n", "end its name with .adjlist"),
        ("g.csv", b"0,1,1\n1,0,1\n1,1,0\n", "square table with no words"),
        ("distances.csv", b"from,to,weight\ncat,dog,1\ncat,car,9\n", "--graph-values distances"),
        ("g.csv", b"from,to,km\nParis,Lyon,465\nLyon,Nice,470\n", "--graph-values distances"),
        ("g.txt", b"sea fish {}\nsea lion fish {}\n", "Row 2 is not two words"),
        ("g.txt", b"sea fish {}\nsea soup {'weight': __import__('os')}\n", "Row 2 is not two words"),
    ],
)
def test_a_damaged_or_doubtful_file_is_refused(name, data, message):
    with pytest.raises(ValueError, match=f"{name}: .*{message}"):
        read(name, data)


def test_the_list_is_the_files_own_unless_a_hierarchy_is_given(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("g.csv").write_text("source,target\nsoup,onion\nonion,cucumber\n")

    def words(options):
        assert main(f"vectors --graph g.csv --tau 1 -o out.vec {options}".split()) == 0
        return tl.vectors.read_vectors("out.vec").table.index_to_key

    assert words("") == ["soup", "onion", "cucumber"]
    assert words("--hierarchy hkllt") == [word.replace(" ", "_") for word in tl.hkllt().words]
    assert "the network lacks, and that so keep their heat: 14 ('grandmother'" in capsys.readouterr().err


def test_narrow_vectors_say_what_they_keep(tmp_path, capsys):
    assert (
        main(["vectors", "--hierarchy=network", "--tau=8", "--dimensions=4", "-o", str(tmp_path / "o.vec")])
        == 0
    )
    table = tl.vectors.read_vectors(tmp_path / "o.vec").table
    kept = tl.vectors.cosines_kept(table, tl.Diffusion(tl.examples.network()), tau=8)
    assert table.vector_size == 4 and f"by {kept.largest_error:.3f} at most" in capsys.readouterr().err
    assert main(["vectors", "--tau=1", "--dimensions=8", "-o", str(tmp_path / "o.vec")]) == 0
    assert "give --dimensions 4 or 16" in capsys.readouterr().err


def test_settings_keep_a_network():
    graph = tl.WordGraph.from_edges(with_parts())
    assert tl.Settings.load(tl.Settings(graph.hierarchy, graph=graph).to_bytes()).graph == graph
    saved = tl.Settings.load(Path(__file__).with_name("settings-v3-network.json")).to_lift()
    assert_allclose(saved.diffusion.weights(), np.array([[0, 4, 0], [4, 0, 1], [0, 1, 0]]) / 4)
