"""Networks: their heat against ``expm`` and PyGSP, their bands, their groups and their narrow vectors."""

import networkx as nx
import numpy as np
import pygsp
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

import trajlift_core as tl
from tests.networks import exact_heat, laplacian, with_parts
from trajlift_core.communities import find_groups

NETWORKS = {
    "Les Misérables": nx.les_miserables_graph(),
    "karate": nx.karate_club_graph(),
    "parts": with_parts(),
    "one edge": nx.path_graph(2),
    "star": nx.star_graph(9),
}


def heat(graph, tau=1, rho=10):
    return tl.Diffusion(graph, rho=rho).heat(graph.hierarchy.words, tau)


@pytest.mark.parametrize("name", NETWORKS)
@pytest.mark.parametrize("rho", [1, 10, 100])
def test_heat_is_that_of_expm(name, rho):
    graph = tl.WordGraph.from_edges(NETWORKS[name])
    for tau in (0, 0.01, 1, 40):
        assert_allclose(heat(graph, tau, rho), exact_heat(NETWORKS[name], tau, rho), atol=1e-10, rtol=0)


@pytest.mark.parametrize("name", ["Les Misérables", "karate", "parts"])
def test_heat_is_that_of_pygsp(name):
    theirs = pygsp.graphs.Graph(nx.to_numpy_array(NETWORKS[name]), lap_type="normalized")
    theirs.compute_fourier_basis()
    expected = pygsp.filters.Heat(theirs, 1.5 * theirs.lmax).filter(np.eye(theirs.N), method="exact")
    assert_allclose(heat(tl.WordGraph.from_edges(NETWORKS[name]), 1.5), expected, atol=1e-10, rtol=0)


@pytest.mark.parametrize("seed", range(25))
def test_any_weights_parts_and_groups(seed):
    rng = np.random.default_rng(seed)
    count, rho = int(rng.integers(3, 30)), float(rng.choice([1, 3, 10, 100]))
    weights = np.triu(10 ** rng.uniform(-5, 3, (count, count)) * (rng.random((count, count)) < 2 / count), 1)
    weights[0, 1] = 1
    weights += weights.T
    cuts = np.unique(rng.integers(1, count, 3))
    groups = np.split(np.array([f"w{k}" for k in range(count)]), cuts)
    h = tl.Hierarchy({f"g{k}": words.tolist() for k, words in enumerate(groups)})
    d = tl.Diffusion(tl.WordGraph.from_adjacency(weights, h), rho=rho)
    expected = exact_heat(nx.from_numpy_array(weights), 2, rho)

    assert_allclose(d.heat(h.words, 2), expected, atol=1e-10)
    assert_allclose(d.eigenvalues, np.linalg.eigvalsh(laplacian(weights, rho)), atol=1e-10)
    unit = expected / np.linalg.norm(expected, axis=1, keepdims=True)
    assert_allclose(d.similarity(2), unit @ unit.T, atol=1e-9)
    assert_allclose(d.band_heat("w2", 2)[0].sum(axis=0), expected[2], atol=1e-10)
    assert_allclose(d.band_energy(expected).sum(axis=1), np.square(expected).sum(axis=1))
    parts = nx.number_connected_components(nx.from_numpy_array(weights))
    sizes = [len(band.eigenvalues) for band in d.bands]
    assert sum(sizes) == count - parts and d.slowest > 0
    assert sizes == [len(band.eigenvalues) for band in tl.Diffusion(d.graph, rho=2).bands]
    assert tl.suggest(d.graph).rho == tl.TrajLift(d.graph).rho == 10


def test_heat_on_a_ring_moves_an_edge_at_a_time():
    d = tl.Diffusion(tl.WordGraph.from_edges(nx.cycle_graph(1000)))
    assert d.heat(["0"], 1)[0, :4].round(3).tolist() == [0.466, 0.208, 0.050, 0.008]


def test_every_way_to_give_a_network_gives_the_same_one():
    network = nx.les_miserables_graph()
    graph, matrix = tl.WordGraph.from_edges(network), nx.to_numpy_array(network)
    frame = nx.to_pandas_edgelist(network)
    triples = [*network.edges(data="weight")]
    twice = [(a, b, w / 2) for a, b, w in triples] + [(b.upper(), a, 1.5 * w) for a, b, w in triples]
    for edges in (triples, network.edges(data=True), frame, frame.iloc[:, ::-1], [*twice, ("Cosette",) * 2]):
        assert_allclose(heat(tl.WordGraph.from_edges(edges, graph.hierarchy)), heat(graph), atol=1e-14)
    for given in (matrix, matrix.tolist(), sparse.csr_array(matrix), np.triu(matrix) + np.eye(77)):
        assert tl.WordGraph.from_adjacency(given, network) == graph
    assert_allclose(tl.Diffusion(graph).weights(), matrix / matrix.max())


def test_a_listed_word_that_the_edges_lack_keeps_its_heat():
    graph = tl.WordGraph.from_edges([("desk", "lamp"), ("lamp", "bulb")], tl.hkllt())
    d = tl.Diffusion(graph)
    assert d.heat(["aunt"], 50)[0].tolist() == np.eye(16)[1].tolist()
    assert d.degrees.tolist() == [word in ("desk", "lamp") for word in graph.hierarchy.words]


@pytest.mark.parametrize(
    ("edges", "message"),
    [
        ([("a", "b", -1)], "between 'a' and 'b' has the weight -1"),
        ([("a", "b", "strong")], "finite number"),
        ([("a", None)], "needs two words"),
        (["ab"], r"must be \(a, b\)"),
        ([], "no edge"),
        ([("a", "b", 0)], "no edge"),
        (nx.Graph([("Sea", "sea")]), "two nodes for the word 'sea'"),
        (nx.path_graph(5001), "at most 5,000 words"),
        (7, "not int"),
    ],
)
def test_bad_edges_are_refused(edges, message):
    with pytest.raises(ValueError, match=message):
        tl.WordGraph.from_edges(edges)


@pytest.mark.parametrize("matrix", [np.ones((2, 3)), np.ones(2), [[0, np.nan], [1, 0]], [["a", "b"]] * 2])
def test_a_bad_matrix_is_refused(matrix):
    with pytest.raises(ValueError, match=r"matrix|weight"):
        tl.WordGraph.from_adjacency(matrix, ["a", "b"])


def test_the_next_word_score_counts_far_words_and_refuses_unreachable_ones():
    import mpmath

    chain = nx.path_graph(30)
    chain.add_node("alone")
    graph = tl.WordGraph.from_edges(chain)
    with mpmath.workdps(80):
        row = mpmath.expm(-0.5 * mpmath.matrix(laplacian(nx.to_numpy_array(chain))))[0, :]
        expected = float(mpmath.log(row[29] / (sum(row) - row[0])))
    recalls = tl.Recalls.from_lists(graph.hierarchy, [["0", "29"]], [[1, np.nan]])
    assert_allclose(tl.next_word_score(recalls, graph=graph, rho=10, tau=0.5, r=1), expected, rtol=1e-10)
    recalls = tl.Recalls.from_lists(graph.hierarchy, [["0", "alone"]], [[1, np.nan]])
    with pytest.raises(ValueError, match="from '0' to 'alone', because no path"):
        tl.next_word_score(recalls, graph=graph, rho=10, tau=1)


def test_found_groups_are_communities_named_after_their_best_connected_words():
    network = nx.relabel_nodes(nx.planted_partition_graph(4, 60, 0.9, 0.01, seed=0), str)
    for graph in (
        tl.WordGraph.from_edges(network),
        tl.WordGraph.from_adjacency(nx.to_numpy_array(network) + 1e-3, network),  # too dense to use whole
    ):
        tree = find_groups(graph).to_tree()
        assert (
            sorted(sorted(map(int, words)) for words in tree.values())
            == np.arange(240).reshape(4, 60).tolist()
        )
        assert all(network.degree[name] == max(map(network.degree, words)) for name, words in tree.items())


@pytest.mark.parametrize(
    "graph", [tl.WordGraph.from_edges(with_parts()), tl.examples.hierarchy("uneven"), tl.hkllt()]
)
def test_narrow_vectors_come_from_the_slowest_modes(graph):
    d = tl.Diffusion(graph)
    values, modes = np.linalg.eigh(laplacian(d.weights()))
    for width in (6, len(values)):
        if width < len(values) and np.isclose(values[width - 1], values[width]):
            width -= 2
        table = tl.vectors.heat_vectors(d, tau=2, dimensions=width)
        expected = modes[:, :width] * np.exp(-2 * values[:width])
        assert_allclose(table.vectors @ table.vectors.T, expected @ expected.T, atol=1e-6)
        pairs = np.triu_indices(len(values), 1)
        unit = expected / np.linalg.norm(expected, axis=1, keepdims=True)
        narrow, full = (unit @ unit.T)[pairs], d.similarity(2)[pairs]
        errors = abs(narrow - full)
        kept = tl.vectors.cosines_kept(table, d, tau=2)
        assert_allclose(kept, [np.corrcoef(narrow, full)[0, 1], errors.mean(), errors.max()], atol=1e-5)


def test_each_part_needs_a_dimension():
    with pytest.raises(ValueError, match="from 4, the number of the graph's connected parts"):
        tl.vectors.heat_vectors(tl.Diffusion(tl.WordGraph.from_edges(with_parts())), tau=1, dimensions=3)
