"""Heat on graphs that are not trees, against dense matrices, PyGSP and the tree solver."""

import mpmath
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.linalg import expm

import trajlift_core as tl
from tests.oracle import leaves, random_tree, sparse_tree
from tests.public_data import public
from trajlift_core.vectors import WordVectors

ANIMALS = ["dog", "wolf", "cat", "apple"]
RATINGS = [[1, 0.9, 0.5, 0.1], [0.9, 1, 0.6, 0.2], [0.5, 0.6, 1, 0.3], [0.1, 0.2, 0.3, 1]]


def ratings(**cells):
    frame = pd.DataFrame(RATINGS, ANIMALS, ANIMALS, dtype=object)
    for place, value in cells.items():
        frame.loc[tuple(place.split("_"))] = value
    return frame


def with_bridges(rng, tree):
    """A graph in which some words have further categories, and its distances written out pair by pair."""
    paths = leaves(tree)
    categories = [[path[:-1]] for path in paths]
    for _ in range(rng.integers(1, 5)):
        categories[rng.integers(len(paths))].append(paths[rng.integers(len(paths))][:-1])

    def climbed(a, b):
        return 1 + len(a) - max(k for k in range(len(a) + 1) if a[:k] == b[:k])

    distances = [[min(climbed(a, b) for a in x for b in y) for y in categories] for x in categories]
    also_in = {path[-1]: own[1:] for path, own in zip(paths, categories, strict=True)}
    return tl.WordGraph.overlapping(tl.Hierarchy(tree, also_in=also_in)), np.array(distances, float)


def with_vectors(rng, tree):
    h = tl.Hierarchy(tree)
    rows = rng.normal(size=(len(h), 4))
    cosines = rows @ rows.T / np.outer(*[np.linalg.norm(rows, axis=1)] * 2)
    pairs = cosines[np.triu_indices(len(h), 1)]
    distances = 1 + 2 * (pairs.max() - cosines) / (pairs.max() - pairs.min())
    return tl.WordGraph.from_vectors(WordVectors(h.words, rows), h), distances


def random_graph(seed):
    rng = np.random.default_rng(seed)
    while len(leaves(tree := random_tree(rng, 1 + seed % 4))) < 3:
        pass
    graph, distances = (with_bridges, with_vectors)[seed // 4 % 2](rng, tree)
    rho = float(rng.choice([1, 3, 10, 200]))
    weights = rho ** (1 - distances) * (1 - np.eye(len(graph)))
    return tl.Diffusion(graph, rho=rho), weights


def laplacian_of(weights):
    degrees = weights.sum(axis=1)
    return np.eye(len(weights)) - weights / np.sqrt(np.outer(degrees, degrees))


@pytest.mark.parametrize("seed", range(32))
def test_every_method_agrees_with_expm(seed):
    d, weights = random_graph(seed)
    h, laplacian = d.hierarchy, laplacian_of(weights)
    close = {"atol": 1e-10, "rtol": 0}
    assert_allclose(d.weights(), weights, rtol=1e-12)
    assert_allclose(d.degrees, weights.sum(axis=1), rtol=1e-12)
    assert_allclose(d.eigenvalues, np.linalg.eigvalsh(laplacian), **close)
    assert (d.heat(h.words, 0) == np.eye(len(h))).all()
    first, second = np.nonzero(1 - np.eye(len(h)))
    for tau in (0.01, 1, 7, 300):
        kernel = expm(-tau * laplacian)
        change = expm(-2 * tau * laplacian) - kernel
        unit = kernel / np.linalg.norm(kernel, axis=1, keepdims=True)
        cosines = unit @ unit.T
        assert_allclose(d.heat(h.words, tau), kernel, **close)
        assert_allclose(d.change(h.words, tau, 2 * tau), change, **close)
        assert_allclose(d.rate(h.words, tau), -laplacian @ kernel, **close)
        lengths = d.change_lengths(np.arange(len(h)), tau, np.full(len(h), 2 * tau))
        assert_allclose(lengths, np.linalg.norm(change, axis=1), **close)
        assert_allclose(d.similarity(tau), cosines, **close)
        shares = kernel[first, second] / (kernel - np.diag(np.diag(kernel))).sum(axis=1)[first]
        assert_allclose(d.shares(first, second, np.array([[tau]]))[:, 0], shares, **close)
        assert_allclose(d.shares(first, second, np.full((len(first), 1), tau))[:, 0], shares, **close)
        for distance, mean in enumerate(d.mean_similarity(tau), 1):
            pairs = cosines[h.distances() == distance]
            assert_allclose(mean, pairs.mean() if pairs.size else np.nan, **close)
        category = h.group_ids(1)
        for g, k in np.ndindex(2 * (len(h.sizes(1)),)):
            pairs = (category[:, None] == g) & (category == k) & (h.distances() > 0)
            for found, matrix in ((d.category_similarity(tau), cosines), (d.category_weights(), weights)):
                assert found[g, k] == pytest.approx(matrix[pairs].mean() if pairs.any() else 1, abs=1e-10)


@pytest.mark.parametrize("seed", range(32))
def test_bands_have_the_counts_of_the_hierarchy_and_true_modes(seed):
    d, weights = random_graph(seed)
    h = d.hierarchy
    counts = -np.diff([len(h.sizes(level)) for level in range(h.depth + 1)])
    assert {band.level: len(band.eigenvalues) for band in d.bands} == {
        k: n for k, n in enumerate(counts) if n
    }
    assert_allclose(np.sort(np.concatenate([band.eigenvalues for band in d.bands])), d.eigenvalues[1:])
    for band in d.bands:
        moved = laplacian_of(weights) @ band.mode
        value = moved @ band.mode
        assert_allclose(moved, value * band.mode, atol=1e-8)
        assert abs(band.eigenvalues - value).min() < 1e-8


@pytest.mark.parametrize("seed", [2, 7, 10, 13])
def test_heat_agrees_with_pygsp(seed):
    pygsp = pytest.importorskip("pygsp", reason="PyGSP is absent: run make test")
    d, weights = random_graph(seed)
    graph = pygsp.graphs.Graph((weights + weights.T) / 2, lap_type="normalized")
    graph.compute_fourier_basis()
    expected = pygsp.filters.Heat(graph, 1.5 * graph.lmax).filter(np.eye(len(weights))[0], method="exact")
    assert_allclose(d.heat(d.hierarchy.words[:1], 1.5)[0], expected, atol=1e-12)


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("rho", [1, 10, 1e3, 1e6])
def test_a_tree_as_a_graph_gives_the_tree_solvers_results(seed, rho):
    rng = np.random.default_rng(seed)
    h = tl.Hierarchy(random_tree(rng, 1 + seed % 4) if seed < 8 else sparse_tree(rng, 9, 8))
    tree, dense = tl.Diffusion(h, rho=rho), tl.Diffusion(tl.WordGraph.overlapping(h), rho=rho)
    assert tree.graph is None and dense.graph.hierarchy is h
    assert_allclose(dense.eigenvalues, tree.eigenvalues, rtol=1e-9)
    for tau in (0.1, 30, 1 / tree.eigenvalues[1]):
        assert_allclose(dense.heat(h.words, tau), tree.heat(h.words, tau), atol=1e-10)
        assert_allclose(dense.similarity(tau), tree.similarity(tau), atol=1e-9)
    for found, expected in zip(dense.bands, tree.bands, strict=True):
        assert_allclose(found.eigenvalues, expected.eigenvalues, rtol=1e-9)


def test_a_second_category_is_a_bridge():
    h = tl.Hierarchy(tl.hkllt().to_tree(), also_in={"desk": [("abstract", "relatives")]})
    cosines = tl.Diffusion(tl.WordGraph.overlapping(h)).similarity(1)
    found = cosines[h.indices(["desk", "desk", "lamp"]), h.indices(["aunt", "lamp", "aunt"])]
    assert found.round(6).tolist() == [0.497106, 0.505192, 0.120738]
    assert_allclose(tl.Diffusion(h).similarity(1), cosines)
    assert (
        tl.Diffusion(h.first_categories()).similarity(1)[h.index("lamp"), h.index("aunt")].round(6)
        == 0.021787
    )


def test_similarities_give_the_reference_heat_in_any_order_and_case():
    expected = [0.529423, 0.380218, 0.126374, 0.039953]
    graph = tl.WordGraph.from_similarity(ratings())
    assert tl.Diffusion(graph).heat(["dog"], 1)[0].round(6).tolist() == expected
    untidy = ratings(dog_dog=None, cat_cat="-").iloc[::-1, [2, 0, 3, 1]].rename(columns=str.upper)
    assert tl.WordGraph.from_similarity(untidy, graph.hierarchy) == graph


def test_a_trees_own_distances_give_the_tree_back():
    h = tl.hkllt()
    graph = tl.WordGraph.from_similarity(pd.DataFrame(-h.distances(), h.words, h.words), h)
    lifted = [tl.TrajLift(each).lift(["desk", "aunt"], [3, 1]).residual for each in (graph, h)]
    assert_allclose(*lifted, atol=1e-13)
    assert tl.suggest(graph).rho == 10
    assert tl.TrajLift(tl.Diffusion(graph), rho=30).diffusion.graph is graph


@pytest.mark.parametrize(
    ("frame", "message"),
    [
        (ratings().iloc[:3], "not square: there is a column 'apple'"),
        (ratings().iloc[:, :3], "not square: there is a row 'apple'"),
        (ratings(wolf_cat=0.7), "not symmetric: row 'wolf', column 'cat' is 0.7, but .* is 0.6"),
        (ratings(cat_wolf=np.nan), "gap in row 'cat', column 'wolf'"),
        (ratings(dog_wolf=None), "gap in row 'dog', column 'wolf'"),
        (ratings(cat_dog="high"), "row 'cat', column 'dog' is 'high'"),
        (ratings(cat_dog=np.inf), "row 'cat', column 'dog' is 'inf'"),
        (pd.DataFrame(np.eye(4), ANIMALS, ANIMALS), "constant: every pair has 0, as in row 'dog'"),
        (ratings().rename(columns={"cat": "Dog"}), "two rows or two columns for 'Dog'"),
        (np.array(RATINGS), "Expected a DataFrame"),
    ],
)
def test_a_bad_table_is_refused_with_its_place(frame, message):
    with pytest.raises(tl.InputError, match=message):
        tl.WordGraph.from_similarity(frame)


def test_missing_words_and_too_many_words_are_refused():
    h = tl.Hierarchy(["dog", "fig", "cat", "elm"])
    with pytest.raises(tl.InputError, match="lacks 2 of the list's 4 words: 'fig', 'elm'"):
        tl.WordGraph.from_similarity(ratings(), h)
    with pytest.raises(tl.InputError, match="lacks 1 of the list's 4 words: 'elm'"):
        tl.WordGraph.from_vectors({"DOG": [1, 0], "fig": [0, 1], "cat": [1, 1]}, h)
    with pytest.raises(tl.InputError, match="'elm' has a zero vector"):
        tl.WordGraph.from_vectors({"dog": [1, 0], "fig": [0, 1], "cat": [1, 1], "elm": [0, 0]}, h)
    with pytest.raises(tl.InputError, match="at most 5,000 words, but this one has 5,001"):
        tl.WordGraph.from_vectors({}, tl.Hierarchy([f"w{k}" for k in range(5001)]))
    with pytest.raises(tl.InputError, match=r"5,001 different combinations of categories.*--graph first"):
        tl.Diffusion(tl.Hierarchy({f"c{k}": [f"w{k}"] for k in range(5001)}, also_in={"w0": [("c1",)]}))


@pytest.mark.parametrize("depth", [2, 7, 12, 30])
@pytest.mark.parametrize("rho", [1, 10, 1e3, 1e6])
def test_a_lone_word_far_away_divides_its_heat_evenly(depth, rho):
    near, far = ["cat", "dog"], ["fig"]
    for _ in range(depth - 2):
        near, far = {"a": near}, {"b": far}
    h = tl.Hierarchy({"a": near, "b": far})
    said = tl.Recalls.from_lists(h, [["fig", "cat"]], [[2, None]])
    for tau in (5e-324, 1e-9, 0.01, 1, 50, 1e9, 1e300):
        assert tl.next_word_score(said, rho=rho, tau=tau) == pytest.approx(-np.log(2), abs=1e-7)


@pytest.mark.parametrize("seed", range(16))
def test_the_smallest_shares_keep_their_digits(seed):
    rng = np.random.default_rng(seed)
    tree = sparse_tree(rng, (3, 7, 12)[seed % 3], rng.integers(4, 9))
    graph, distances = with_bridges(rng, tree)
    if seed % 2:
        graph, distances = graph.hierarchy.first_categories(), graph.hierarchy.distances()
    rho, count = (10, 1e3, 1e6, 1e6)[seed // 4], len(graph)
    times = [1e-6, 0.3, 1, 37.5, 1e7, 1e40]
    first, second = np.nonzero(1 - np.eye(count))
    diffusion, frequencies = tl.Diffusion(graph, rho=rho), rng.integers(50, size=(2, count)) + 0.5
    found = diffusion.shares(first, second, np.array([times]))
    means = diffusion.mean_around(np.arange(count), frequencies, np.array([times]))
    with mpmath.workdps(200):
        weights = mpmath.matrix(count)
        for i, j in zip(first.tolist(), second.tolist(), strict=True):
            weights[i, j] = mpmath.mpf(rho) ** int(1 - distances[i, j])
        scale = mpmath.diag([1 / mpmath.sqrt(sum(weights[i, :])) for i in range(count)])
        values, vectors = mpmath.eigsy(mpmath.eye(count) - scale * weights * scale)
        for tau, shares, mean in zip(times, found.T, means.T, strict=True):
            kernel = vectors * mpmath.diag([mpmath.exp(-tau * value) for value in values]) * vectors.T
            kernel = np.array(kernel.tolist(), float) * (1 - np.eye(count))
            assert_allclose(shares, kernel[first, second] / kernel.sum(axis=1)[first], rtol=1e-7)
            assert_allclose(mean, kernel @ frequencies.T / kernel.sum(axis=1)[:, None], rtol=1e-6)


def test_the_suggestion_separates_troyers_categories_although_the_bands_overlap():
    h = tl.read_hierarchy(public("fluency/troyernorms.csv"))
    graph = tl.WordGraph.overlapping(h)
    best = tl.suggest(graph)
    weights = best.rho ** (1 - graph.distances()) * (1 - np.eye(len(h)))
    heat = expm(-best.scale_times[1] * laplacian_of(weights))
    heat /= np.linalg.norm(heat, axis=1, keepdims=True)
    cosines = heat @ heat.T
    assert cosines[h.distances() == 1].mean() >= 0.5 and cosines[h.distances() == 2].mean() <= 0.1
