from collections import Counter

import numpy as np
import pytest
from scipy.optimize import approx_fprime

import trajlift_core as tl
from tests.oracle import even_tree
from trajlift_core import vectors as tv
from trajlift_core.vectors import least_squares, skipgram

H = tl.hkllt()
HEAT = tv.heat_vectors(tl.Diffusion(H), tau=1)
CORPUS = tv.invented_corpus(H, 2000, stay=0.5)
both = pytest.mark.parametrize("learn", [tv.skip_gram, tv.glove])


def test_known_values():
    noise = skipgram.noise_distribution([1000, 100, 10, 1])
    assert noise == pytest.approx([0.823, 0.1464, 0.026, 0.0046], abs=5e-5)
    assert skipgram.loss(np.zeros((1, 3))) == pytest.approx(2.079, abs=5e-4)
    table = np.array([[1.0, 0.25], [0.5, 0.25]])  # predicts 1 × 0.5 + 0.25 + 0.25
    cost = least_squares.loss_and_gradient(table, np.array([[0], [1]]), np.array([4.0]), 100)[0]
    assert cost == pytest.approx(0.01335, abs=5e-6)
    assert skipgram.keep_probability(np.array([1, 999]), 0.00999) == pytest.approx([1, 0.11])


def test_a_small_skip_gram_step_follows_the_numerical_gradient():
    rng = np.random.default_rng(0)
    tables, centres, targets = rng.normal(size=(2, 6, 3)), rng.integers(1, 5, 20), rng.integers(1, 6, (20, 4))

    def cost(flat):
        words, contexts = flat.reshape(tables.shape)
        return skipgram.loss(
            np.array([contexts[t] @ words[c] for c, t in zip(centres, targets, strict=True)])
        )

    moved = tables.copy()
    skipgram.step(*moved, centres, targets, 1e-8)
    assert (tables - moved).ravel() / 1e-8 == pytest.approx(approx_fprime(tables.ravel(), cost), abs=1e-4)


def test_glove_gradient_is_the_numerical_one():
    rng = np.random.default_rng(0)
    table, counts = rng.normal(size=(8, 4)), rng.uniform(0.5, 20, 15)
    rows = np.array([rng.integers(1, 4, 15), rng.integers(4, 8, 15)])

    def cost(flat):
        t = flat.reshape(table.shape)
        return sum(
            min(1, (x / 10) ** 0.75) * (t[i, :3] @ t[j, :3] + t[i, 3] + t[j, 3] - np.log(x)) ** 2
            for i, j, x in zip(*rows, counts, strict=True)
        )

    value, used, gradient = least_squares.loss_and_gradient(table, rows, counts, 10)
    full = np.zeros_like(table)
    full[used] = gradient
    assert value == pytest.approx(cost(table))
    assert full.ravel() == pytest.approx(approx_fprime(table.ravel(), cost), abs=1e-4)


def test_windows_stay_inside_sequences():
    corpus, expected = tv.invented_corpus(H, 40), np.zeros((16, 16))
    for walk in corpus:
        ids = [corpus.words.index(word) for word in walk]
        for a, b in np.ndindex(len(ids), len(ids)):
            if 0 < abs(a - b) <= 3:
                expected[ids[a], ids[b]] += 1 / abs(a - b)
    counts = least_squares.cooccurrences(corpus, 3).toarray()
    assert counts == pytest.approx(expected[: len(counts), : len(counts)])

    batches = skipgram._batches(
        tv.Corpus([["a", "b", "c"], ["d"]]), np.ones(4), 2, 500, 3, np.random.default_rng(0)
    )
    pairs = Counter(pair for _, centres, contexts in batches for pair in zip(centres, contexts, strict=True))
    far = pytest.approx(250, abs=40)
    assert pairs == {(0, 1): 500, (1, 0): 500, (1, 2): 500, (2, 1): 500, (0, 2): far, (2, 0): far}


@both
def test_learners_find_the_categories_and_obey_their_seed(learn):
    first, again, other = (learn(CORPUS, seed=seed) for seed in (0, 0, 1))
    assert tv.category_recovery(first, H) == 1 and first.vector_size == 32
    assert (first.vectors == again.vectors).all() and (first.vectors != other.vectors).all()


def test_subsampling_thins_a_filler_word_that_hides_the_categories():
    padded = tv.Corpus([[each for word in walk for each in (word, "um", "um")] for walk in CORPUS])
    plain, thinned = (tv.category_recovery(tv.skip_gram(padded, subsample=t), H) for t in (0, 0.01))
    assert plain < 0.6 and thinned > 0.9
    assert np.isfinite(tv.skip_gram(CORPUS, subsample=1e-12).vectors).all()


@both
@pytest.mark.parametrize("corpus", [CORPUS, tv.Corpus([["a"] * 2000]), tv.Corpus([["a", "b"] * 1000])])
def test_tiny_vocabularies_do_not_diverge(learn, corpus):
    assert abs(learn(corpus, window=5, learning_rate=1, epochs=5).vectors).max() < 10


@both
def test_a_large_vocabulary_trains(learn):
    h = tl.Hierarchy(even_tree(200, 5))
    assert tv.category_recovery(learn(tv.invented_corpus(h, 20_000, stay=0.9), learning_rate=0.1), h) > 0.9


@both
def test_only_trained_or_seeded_words_get_vectors(learn):
    corpus = tv.Corpus([["DESK", "yam"], ["lamp"], ["alone"]])
    assert learn(corpus).index_to_key == ["DESK", "yam"]
    assert not len(learn(tv.Corpus([["alone"]])))
    seeded = learn(corpus, start=HEAT)
    assert len(seeded) == 17 and "alone" not in seeded
    assert seeded.similarity_matrix(H.words[:12]) == pytest.approx(HEAT.similarity_matrix(H.words[:12]))


def test_narrowing_keeps_all_categories_although_their_eigenvalues_repeat():
    h = tl.Hierarchy(even_tree(64, 4))
    heat = tv.heat_vectors(tl.Diffusion(h, rho=1000), tau=2)
    assert tv.category_recovery(tv.glove(tv.Corpus([["w0-0"]]), start=heat, dimensions=16), h) > 0.98


@both
def test_progress_rises_to_one_and_stopping_is_prompt(learn):
    shares = []
    learn(CORPUS, progress=shares.append)
    assert shares == sorted(shares) and shares[-1] == 1 and len(shares) > 20
    shares.clear()
    assert len(learn(CORPUS, progress=shares.append, stop=lambda: len(shares) == 3)) == 16
    assert len(shares) == 3 and shares[-1] < 1


@both
@pytest.mark.parametrize(
    "setting", [{"window": 0}, {"epochs": 1.5}, {"dimensions": 10**6}, {"learning_rate": 0}, {"seed": -1}]
)
def test_bad_settings_are_named(learn, setting):
    with pytest.raises(tl.InputError, match=next(iter(setting))):
        learn(CORPUS, **setting)
