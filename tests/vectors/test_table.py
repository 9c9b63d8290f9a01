import subprocess
import sys

import numpy as np
import pytest

import trajlift_core as tl
from tests.oracle import Dense, even_tree, random_tree
from trajlift_core import vectors as tv

# Invented: a royal axis, a gender axis and a shared one.
ROYAL = tv.WordVectors(
    ["man", "woman", "king", "queen", "far queen", "pad"],
    [[0, 1, 1], [0, -1, 1], [1, 1, 1], [1, -1, 1], [10, -10, 9], [0, 0, 0]],
)


def test_the_core_does_not_import_the_vectors():
    code = "import sys, trajlift_core; sys.exit('trajlift_core.vectors' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize(("metric", "expected"), [("cosine", 0.8), ("dot", 1.6), ("euclidean", 1.8**0.5)])
def test_metrics(metric, expected):
    table = tv.WordVectors(["a", "b"], [[2, 0], [0.8, 0.6]])
    assert table.similarity("a", "b", metric=metric) == pytest.approx(expected)
    assert table.similarity_matrix(metric=metric)[1, 0] == pytest.approx(expected)
    assert table.most_similar("a", metric=metric) == [("b", pytest.approx(expected))]


def test_tiny_vectors_have_a_cosine():
    assert tv.WordVectors(["a", "b"], [[1e-200, 0], [8e-201, 6e-201]]).similarity("a", "b") == pytest.approx(
        0.8
    )


def test_exact_spelling_wins_and_others_match_loosely():
    table = tv.WordVectors(["Apple", "apple", "ice_cream"], np.eye(3))
    assert table[["apple", "APPLE", "Ice Cream"]].argmax(axis=1).tolist() == [1, 0, 2]
    with pytest.raises(KeyError, match="'ice_cream'"):
        table["ice crem"]


def test_analogy_excludes_its_inputs_and_says_whether_it_normalised():
    result = ROYAL.analogy("man", "woman", "king")
    assert {word for word, _ in result.matches} == {"queen", "far queen"} and result.normalized
    raw = ROYAL.analogy("man", "woman", "king", metric="euclidean", normalize=False)
    assert raw.matches[0] == ("queen", 0.0) and not raw.normalized
    assert ROYAL.analogy("man", "woman", "king", metric="dot", normalize=False).matches[0] == (
        "far queen",
        29,
    )


def test_neighbours_and_analogies_agree_with_gensim():
    keyed = pytest.importorskip("gensim.models").KeyedVectors(8)
    table = tv.WordVectors([f"w{k}" for k in range(50)], np.random.default_rng(0).normal(size=(50, 8)))
    keyed.add_vectors(table.index_to_key, table.vectors)
    for ours, theirs in [
        (table.most_similar("w3"), keyed.most_similar("w3")),
        (table.analogy("w1", "w2", "w3").matches, keyed.most_similar(["w2", "w3"], ["w1"])),
    ]:
        assert ours == [(word, pytest.approx(score, abs=1e-5)) for word, score in theirs]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: ROYAL.similarity("man", "pad"), "'pad' has a zero vector"),
        (lambda: ROYAL.most_similar("pad"), "'pad' has a zero vector"),
        (lambda: ROYAL.most_similar("pad", normalize=False), "zero vector"),
        (lambda: ROYAL.most_similar("man", "man"), "zero vector"),
        (lambda: ROYAL.most_similar([]), "at least one"),
        (lambda: ROYAL.most_similar("man", topn=-1), "topn"),
        (lambda: ROYAL.similarity("man", "king", metric="city"), "'city'"),
        (lambda: tv.WordVectors(["a", "a"], np.eye(2)), "two vectors"),
        (lambda: tv.WordVectors(["a"], np.eye(2)), "shape"),
        (lambda: tv.WordVectors(["a", "b"], [[1], [np.nan]]), "'b'"),
        (lambda: tv.one_hot("abc"), "one string"),
        (lambda: tv.one_hot(map(str, range(5001))), "limit"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(tl.InputError, match=cause):
        call()


def test_matrix_blanks_words_without_a_direction():
    matrix = ROYAL.similarity_matrix(["man", "pad", "absent", "woman"])
    assert np.isfinite(matrix).sum() == 4
    assert matrix[np.ix_([0, 3], [0, 3])] == pytest.approx(np.eye(2))


def test_heat_table_is_the_dense_kernel():
    tree = random_tree(np.random.default_rng(1), 3)
    table = tv.heat_vectors(tl.Diffusion(tl.Hierarchy(tree), rho=4), tau=0.7)
    assert table.vectors == pytest.approx(Dense(tree, 4).kernel(0.7), abs=1e-12)


def test_tied_neighbours_keep_table_order():
    h = tl.hkllt()
    neighbours = tv.heat_vectors(tl.Diffusion(h), tau=1).most_similar("grandmother", topn=15)
    assert tuple(word for word, _ in neighbours) == h.words[1:]


def test_embedding_matrix():
    weights, rows, missing = tv.embedding_matrix(ROYAL, ["King", "fig", "<pad>", "fig", "yam"], seed=1)
    assert list(rows.items()) == [("<pad>", 0), ("<unk>", 1), ("King", 2), ("fig", 3), ("yam", 4)]
    assert weights.dtype == np.float32 and missing == ("fig", "yam")
    assert weights[[0, 2]].tolist() == [[0, 0, 0], [1, 1, 1]] and len(np.unique(weights[[1, 3, 4]])) == 9
    again, other = (tv.embedding_matrix(ROYAL, ["King", "fig", "yam"], seed=seed).weights for seed in (1, 2))
    assert (again == weights).all() and (other != weights).any(axis=1).tolist() == [0, 1, 0, 1, 1]


def test_torch_takes_the_embedding_matrix():
    torch = pytest.importorskip("torch")
    weights, rows, _ = tv.embedding_matrix(ROYAL, ["queen"])
    layer = torch.nn.Embedding.from_pretrained(torch.from_numpy(weights), padding_idx=0)
    assert layer(torch.tensor([rows["queen"], 0])).tolist() == [[1, -1, 1], [0, 0, 0]]


def distances(points):
    return np.linalg.norm(points[:, None] - points, axis=-1)


def test_map_of_a_plane_is_faithful():
    angles = np.array([0, 0.3, 1, 2, 4])
    table = tv.WordVectors(list("abcde"), np.c_[np.cos(angles), np.zeros(5), np.sin(angles)])
    drawn = tv.word_map(table)
    assert distances(drawn.points) == pytest.approx(distances(table.vectors), abs=1e-3)
    assert drawn.stress < 1e-3 and drawn.note is None


@pytest.mark.parametrize("h", [tl.hkllt(), tl.Hierarchy(even_tree(26, 6))])
def test_map_ignores_the_basis_and_keeps_equal_categories_apart(h):
    best = tl.suggest(h)
    table = tv.heat_vectors(tl.Diffusion(h, rho=best.rho), tau=2 * best.scale_times[1])
    turn = np.linalg.qr(np.random.default_rng(0).normal(size=(len(h), len(h))))[0]
    drawn, turned = tv.word_map(table), tv.word_map(tv.WordVectors(h.words, table.vectors @ turn))
    assert drawn.points == pytest.approx(turned.points, abs=1e-4)
    nearest = (distances(drawn.points) + 9 * np.eye(len(h))).argmin(axis=1)
    assert (h.group_ids(1)[nearest] == h.group_ids(1)).all()
    assert "arbitrary" in drawn.note


def test_map_of_one_hot_shows_no_clusters_and_says_so():
    drawn = tv.word_map(tv.one_hot(tl.hkllt().words))
    gaps = (distances(drawn.points) + 9 * np.eye(16)).min(axis=1)
    assert gaps.min() > 0.5 * gaps.max() and drawn.stress > 0.3 and "equally far" in drawn.note


@pytest.mark.parametrize("words", [[], ["man"], ["man", "king"]])
def test_map_leaves_out_words_without_vectors(words):
    drawn = tv.word_map(ROYAL, [*words, "pad", "absent"])
    assert drawn.words == tuple(words) and drawn.points.shape == (len(words), 2) and drawn.stress < 1e-6
