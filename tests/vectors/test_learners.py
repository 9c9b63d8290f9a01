from collections import Counter

import numpy as np
import pytest
from gensim.models.fasttext import compute_ngrams
from scipy.optimize import approx_fprime
from scipy.special import expit

import trajlift_core as tl
from tests.oracle import even_tree
from trajlift_core import vectors as tv
from trajlift_core.vectors import least_squares, negative_sampling, ngrams

pytestmark = pytest.mark.slow
H = tl.hkllt()
HEAT = tv.heat_vectors(tl.Diffusion(H), tau=1)
CORPUS = tv.invented_corpus(H, 2000, stay=0.5)
every = pytest.mark.parametrize("learn", [tv.skip_gram, tv.cbow, tv.subwords, tv.glove])


def test_known_values():
    noise = negative_sampling.noise_distribution([1000, 100, 10, 1])
    assert noise == pytest.approx([0.823, 0.1464, 0.026, 0.0046], abs=5e-5)
    assert negative_sampling.loss(np.zeros((1, 3))) == pytest.approx(2.079, abs=5e-4)
    table = np.array([[1.0, 0.25], [0.5, 0.25]])  # predicts 1 × 0.5 + 0.25 + 0.25
    cost = least_squares.loss_and_gradient(table, np.array([[0], [1]]), np.array([4.0]), 100)[0]
    assert cost == pytest.approx(0.01335, abs=5e-6)
    assert negative_sampling.keep_probability(np.array([1, 999]), 0.00999) == pytest.approx([1, 0.11])


@pytest.mark.parametrize("kind", ["skip-gram", "cbow", "subwords"])
def test_a_small_step_follows_the_numerical_gradient(kind):
    rng, words = np.random.default_rng(0), ["fig", "figs", "pig", "pigs", "ox", "yak"]
    sizes = rng.integers(1, 5 if kind == "cbow" else 2, 20)
    bags, targets = [rng.integers(1, 5, size) for size in sizes], rng.integers(1, 6, (20, 4))
    names, parts = [*words], None
    if kind == "subwords":
        spelling = ngrams.Spelling(tv.one_hot(words), words)
        names, parts = (
            [*words, *(f"#{ngram}" for ngram in spelling.finish().ngrams)],
            spelling.parts.astype(float),
        )
    tables = rng.normal(size=(len(names) + 6, 3))

    def vector(rows, word):
        own = [word, *(f"#{ngram}" for ngram in compute_ngrams(word, 3, 6) if kind == "subwords")]
        return sum(rows[names.index(name)] for name in own) / np.sqrt(len(own))

    def cost(flat):
        rows, contexts = np.split(flat.reshape(tables.shape), [-6])
        hidden = [np.mean([vector(rows, words[at]) for at in bag], axis=0) for bag in bags]
        scores = np.array([contexts[t] @ h for h, t in zip(hidden, targets, strict=True)])
        return -np.log(expit(scores * [1, -1, -1, -1])).sum()

    moved = tables.copy()
    negative_sampling.step(*np.split(moved, [-6]), np.concatenate(bags), sizes, targets, 1e-8, parts)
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

    corpus, rng = tv.Corpus([["a", "b", "c"], ["d"]]), np.random.default_rng(0)
    pairs, windows = Counter(), Counter()
    for _, places in negative_sampling._batches(corpus, np.ones(4), 2, 500, 3, rng):
        for found, examples in (
            (pairs, negative_sampling._skip_gram_examples),
            (windows, negative_sampling._cbow_examples),
        ):
            bags, sizes, predicted = examples(*places)
            found.update(
                (*bag, word) for bag, word in zip(np.split(bags, sizes.cumsum()), predicted, strict=False)
            )
    far = pytest.approx(250, abs=40)
    assert pairs == {(0, 1): 500, (1, 0): 500, (1, 2): 500, (2, 1): 500, (0, 2): far, (2, 0): far}
    assert windows == {(0, 2, 1): 500, (1, 0): far, (1, 2, 0): far, (1, 2): far, (0, 1, 2): far}


@every
def test_learners_find_the_categories_and_obey_their_seed(learn):
    first, again, other = (learn(CORPUS, seed=seed) for seed in (0, 0, 1))
    assert tv.category_recovery(first, H) == 1 and first.vector_size == 32
    assert (first.vectors == again.vectors).all() and (first.vectors != other.vectors).all()


def test_subsampling_thins_a_filler_word_that_hides_the_categories():
    padded = tv.Corpus([[each for word in walk for each in (word, "um", "um")] for walk in CORPUS])
    plain, thinned = (tv.category_recovery(tv.skip_gram(padded, subsample=t), H) for t in (0, 0.01))
    assert plain < 0.6 and thinned > 0.9
    assert np.isfinite(tv.skip_gram(CORPUS, subsample=1e-12).vectors).all()


@every
@pytest.mark.parametrize("corpus", [CORPUS, tv.Corpus([["a"] * 2000]), tv.Corpus([["a", "b"] * 1000])])
def test_tiny_vocabularies_do_not_diverge(learn, corpus):
    assert abs(learn(corpus, window=5, learning_rate=1, epochs=5).vectors).max() < 10


@every
def test_a_large_vocabulary_trains(learn):
    h = tl.Hierarchy(even_tree(200, 5))
    assert tv.category_recovery(learn(tv.invented_corpus(h, 20_000, stay=0.9), learning_rate=0.1), h) > 0.9


@every
def test_only_trained_or_seeded_words_get_vectors(learn):
    corpus = tv.Corpus([["DESK", "yam"], ["lamp"], ["alone"]])
    assert learn(corpus).index_to_key == ["DESK", "yam"]
    assert not len(learn(tv.Corpus([["alone"]])))
    seeded = learn(corpus, start=HEAT)
    assert len(seeded) == 17 and "alone" not in seeded
    rounding = 1e-6 if learn is tv.subwords else None  # which sums its parts in float32
    assert seeded.similarity_matrix(H.words[:12]) == pytest.approx(
        HEAT.similarity_matrix(H.words[:12]), abs=rounding
    )


def test_narrowing_keeps_all_categories_although_their_eigenvalues_repeat():
    h = tl.Hierarchy(even_tree(64, 4))
    heat = tv.heat_vectors(tl.Diffusion(h, rho=1000), tau=2)
    assert tv.category_recovery(tv.glove(tv.Corpus([["w0-0"]]), start=heat, dimensions=16), h) > 0.98


@every
def test_progress_rises_to_one_and_stopping_is_prompt(learn):
    shares = []
    learn(CORPUS, progress=shares.append)
    assert shares == sorted(shares) and shares[-1] == 1 and len(shares) > 20
    shares.clear()
    assert len(learn(CORPUS, progress=shares.append, stop=lambda: len(shares) == 3)) == 16
    assert len(shares) == 3 and shares[-1] < 1


@every
@pytest.mark.parametrize(
    "setting", [{"window": 0}, {"epochs": 1.5}, {"dimensions": 10**6}, {"learning_rate": 0}, {"seed": -1}]
)
def test_bad_settings_are_named(learn, setting):
    with pytest.raises(tl.InputError, match=next(iter(setting))):
        learn(CORPUS, **setting)


@pytest.mark.parametrize("word", ["a", "ox", "cucumber", "banana", "黄瓜", "pâté"])
def test_ngrams_are_those_of_gensim(word):
    assert sorted(ngrams.ngrams(word.upper())) == sorted({*compute_ngrams(word, 3, 6)})


@pytest.mark.parametrize("corpus", [CORPUS, tv.Corpus([["desk"]])])
def test_an_unseen_word_is_placed_by_its_letters_after_training_or_by_heat_alone(corpus):
    table = tv.subwords(corpus, start=None if corpus is CORPUS else HEAT)
    nearest = [word for word, _ in table.most_similar("Cucumbers", topn=4)]
    assert nearest[0] == "cucumber" and {H.paths[H.index(word)] for word in nearest} == {
        H.paths[H.index("onion")]
    }
    known = [ngram for ngram in compute_ngrams("cucumbers", 3, 6) if ngram in table.ngrams]
    rows = table.ngram_vectors[[table.ngrams[ngram] for ngram in known]]
    assert table["cucumbers"] == pytest.approx(rows.sum(axis=0) / np.sqrt(len(known)), abs=1e-6)
    assert sorted(table.made_of("cucumbers")) == sorted(known) and not table.made_of("cucumber")
    assert (
        "cucumbers" in table and "cucumbers" not in table.key_to_index and "cucumbers" not in tv.cbow(CORPUS)
    )
    assert table.coverage(["cucumbers", "zzz"]).missing == ("zzz",)
    with pytest.raises(KeyError, match="zzz"):
        table["zzz"]


@every
def test_a_seeded_learner_begins_with_heats_cosines_although_words_share_letters(learn):
    h = tl.Hierarchy({"a": ["carpet", "cart", "pet"], "b": ["car", "carts", "trumpet"]})
    heat = tv.heat_vectors(tl.Diffusion(h), tau=1)
    table = learn(tv.invented_corpus(h), start=heat, stop=lambda: True)
    assert table.similarity_matrix(h.words) == pytest.approx(heat.similarity_matrix(h.words), abs=1e-6)
