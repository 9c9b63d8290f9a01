"""The next-word test against dense matrices and a general optimiser. The data is invented."""

import itertools
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.linalg import expm
from scipy.optimize import minimize
from scipy.special import logsumexp

import trajlift_core as tl
from tests.oracle import Dense, even_tree, stretch
from trajlift_core.analysis.bootstrap import Estimate

CURVES = {"log": np.log1p, "sqrt": np.sqrt, "linear": lambda seconds: seconds}
TREE = {
    "pets": ["cat", "dog", "hen"],
    "farm": ["cow", "pig", "ewe", "goat"],
    "wild": ["wolf", "fox"],
    "sea": ["eel"],
}
ALSO_IN = {"dog": [("wild",)], "hen": [("farm",)], "pig": [("pets",), ("wild",)]}
ANIMALS = tl.Hierarchy(TREE, also_in=ALSO_IN)
WORDS = list(ANIMALS.words)
P90 = 8


def sharing(also_in):
    """Whether each two of the animals share a category."""
    categories = [
        {name for name in TREE if word in TREE[name] or (name,) in also_in.get(word, ())} for word in WORDS
    ]
    return np.array([[bool(one & other) for other in categories] for one in categories])


def graph_case(name):
    """A graph for the test, the distances that it should have, and which words the rival should group."""
    if name == "first":
        return ANIMALS.first_categories(), 2 - sharing({}), sharing({})
    if name == "all":
        return None, 2 - sharing(ALSO_IN), sharing(ALSO_IN)
    noise = np.random.default_rng(0).random((len(WORDS), len(WORDS)))
    ratings = sharing(ALSO_IN) + noise + noise.T
    pairs = ratings[~np.eye(len(WORDS), dtype=bool)]
    # The table has its words in another order than the list, and the graph gets no categories.
    frame = pd.DataFrame(ratings, index=WORDS, columns=WORDS).iloc[::-1, ::-1]
    distances = 1 + 2 * (pairs.max() - ratings) / np.ptp(pairs)
    return tl.WordGraph.from_similarity(frame), distances, sharing(ALSO_IN)


def animal_recalls(people=5, length=40, link=1.0):
    """One list for each person. A longer pause makes a word of another category more likely."""
    rng = np.random.default_rng(0)
    pauses = rng.lognormal(1, 1, (people, length))
    words = rng.integers(len(WORDS), size=(people, length))
    mates = sharing(ALSO_IN)
    for person, k in np.ndindex(people, length - 1):
        weights = np.where(mates[words[person, k]], 20 / (1 + pauses[person, k]) ** link, 1)
        weights[words[person, k]] = 0
        words[person, k + 1] = rng.choice(len(WORDS), p=weights / weights.sum())
    return tl.Recalls.from_lists(ANIMALS, np.array(WORDS)[words].tolist(), pauses)


def steps_of(recalls):
    """Each step's first word, second word and capped pause."""
    return [
        (WORDS.index(word), WORDS.index(after), min(pause, 20))
        for recall in recalls
        for (word, after), pause in zip(itertools.pairwise(recall.words), recall.pauses, strict=False)
    ]


def laplacian_of(distances, rho):
    weights = rho ** (1.0 - distances) * (1 - np.eye(len(WORDS)))
    roots = np.sqrt(weights.sum(axis=1))
    return np.eye(len(WORDS)) - weights / roots / roots[:, None]


def dense_score(recalls, distances, rho, tau, r, phi):
    laplacian = laplacian_of(distances, rho)
    logs = []
    for word, after, pause in steps_of(recalls):
        time = tau * (1 + (r - 1) * CURVES[phi](pause) / CURVES[phi](P90))
        heat = expm(-time * laplacian)[word]
        logs.append(np.log(heat[after] / np.delete(heat, word).sum()))
    return np.mean(logs)


def frequencies_in(steps):
    return np.bincount([after for _, after, _ in steps], minlength=len(WORDS)) + 0.5


def held_out_in_turn(recalls):
    """For each person, the steps of the others and their own."""
    for person in range(len(recalls)):
        yield steps_of(recalls.subset(np.arange(len(recalls)) != person)), steps_of(recalls.subset([person]))


def heat_scores(recalls, distances, test, candidates):
    """Heat's mean score with frequencies, with each person held out in turn, by trying every setting.

    Also the pairs of r and φ that were chosen.
    """

    def score(steps, frequencies, modes, r, phi):
        """The mean at each τ of the grid."""
        word, after, pause = map(np.array, zip(*steps, strict=True))
        times = np.outer(test.taus, 1 + (r - 1) * CURVES[phi](pause) / CURVES[phi](P90))
        values, vectors = modes
        weights = (np.expm1(-times[..., None] * values) * vectors[word]) @ vectors.T * frequencies
        weights[:, np.arange(len(word)), word] = 0
        return np.log(weights[:, np.arange(len(word)), after] / weights.sum(axis=2)).mean(axis=1)

    settings = [
        (np.linalg.eigh(laplacian_of(distances, rho)), *pair) for rho in test.rhos for pair in candidates
    ]
    scores, choices = [], set()
    for others, own in held_out_in_turn(recalls):
        frequencies = frequencies_in(others)
        trained = np.array([score(others, frequencies, *setting) for setting in settings])
        best, tau = np.unravel_index(trained.argmax(), trained.shape)
        scores.append(score(own, frequencies, *settings[best])[tau])
        choices.add(settings[best][1:])
    return np.mean(scores), choices


def rival_scores(recalls, mates, curves):
    """The rival's mean score, with each person held out in turn. It is fitted by a general optimiser."""

    def score(b, steps, curve, frequencies):
        word, after, pause = map(np.array, zip(*steps, strict=True))
        log_weights = mates[word] * (b[0] + b[1] * curve(pause))[:, None] + np.log(frequencies)
        log_weights[np.arange(len(word)), word] = -np.inf
        return np.mean(log_weights[np.arange(len(word)), after] - logsumexp(log_weights, axis=1))

    scores = []
    for others, own in held_out_in_turn(recalls):
        frequencies = frequencies_in(others)
        fits = [
            (
                minimize(lambda b, *data: -score(b, *data), [0, 0], (others, curve, frequencies), tol=1e-9),
                curve,
            )
            for curve in curves
        ]
        fit, curve = min(fits, key=lambda pair: pair[0].fun)
        scores.append(score(fit.x, own, curve, frequencies))
    return np.mean(scores)


@pytest.mark.parametrize(("name", "phi"), [("first", "linear"), ("all", "sqrt"), ("ratings", "log")])
def test_heat_and_the_rival_match_their_definitions(name, phi):
    graph, distances, mates = graph_case(name)
    recalls = animal_recalls()  # five people, so that each fold is one person
    options = {"graph": graph, "phi": phi, "r": 4, "p90": P90}
    expected = dense_score(recalls, distances, 30, 0.7, 4, phi)
    assert tl.next_word_score(recalls, rho=30, tau=0.7, **options) == pytest.approx(expected, abs=1e-10)

    test = tl.pause_test(recalls, most_rho=100, **options)
    for row, column in ((0, 0), (9, 41), (-1, -1)):
        expected = dense_score(recalls, distances, test.rhos[row], test.taus[column], 4, phi)
        assert test.scores[row, column] == pytest.approx(expected, abs=1e-7)
    with_pauses = rival_scores(recalls, mates, [CURVES[phi]])
    without = rival_scores(recalls, mates, [np.zeros_like])
    assert test.rival_held_out == pytest.approx(without, abs=1e-6)
    assert test.rival_gain.value == pytest.approx(with_pauses - without, abs=1e-6)
    assert test.over_rival.value == pytest.approx(test.held_out + test.gain.value - with_pauses, abs=1e-6)
    assert test.over_rival_without.value == pytest.approx(test.held_out - without, abs=1e-6)
    assert (test.r, test.phi) == (4, phi)

    heat, heat_without = (heat_scores(recalls, distances, test, [(r, phi)])[0] for r in (4, 1))
    assert (test.held_out, test.gain.value) == pytest.approx((heat_without, heat - heat_without), abs=1e-6)
    alone = np.mean(
        [
            np.log(frequencies_in(others)[after] / np.delete(frequencies_in(others), word).sum())
            for others, own in held_out_in_turn(recalls)
            for word, after, _ in own
        ]
    )
    assert test.frequency_held_out == pytest.approx(alone, abs=1e-12)
    leads = test.over_frequency.value, test.rival_over_frequency.value
    assert leads == pytest.approx((heat - alone, with_pauses - alone), abs=1e-6)


def test_a_search_chooses_r_and_phi_without_the_held_out_person():
    graph, distances, mates = graph_case("all")
    recalls = animal_recalls(link=0.55)  # so weak that the best r is in doubt
    options = {"graph": graph, "p90": P90}
    test = tl.pause_test(recalls, search=True, most_rho=10, **options)
    candidates = [(1, "log"), *((r, phi) for phi in CURVES for r in (1.5, 2, 3, 5, 7, 10))]
    expected, choices = heat_scores(recalls, distances, test, candidates)
    assert len(choices) > 1, "Unless the folds choose differently, a leak would go unnoticed."
    assert test.held_out + test.gain.value == pytest.approx(expected, abs=1e-6)
    rival = rival_scores(recalls, mates, CURVES.values())
    assert test.rival_held_out + test.rival_gain.value == pytest.approx(rival, abs=1e-6)

    fixed = tl.pause_test(recalls, r=test.r, phi=test.phi, most_rho=10, **options)
    np.testing.assert_allclose(test.scores, fixed.scores, atol=1e-12)
    assert test.best.score > tl.pause_test(recalls, most_rho=10, **options).best.score


def test_the_rival_is_finite_when_nobody_ever_switches():
    said = tl.Recalls.from_lists(tl.hkllt(), [["desk", "lamp", "mirror"]] * 5, [[1, 3, None]] * 5)
    test = tl.pause_test(said)
    assert test.rival_held_out == pytest.approx(np.log([4.5 / 9.5, 4.5 / 5.5]).mean(), abs=1e-4)
    assert test.rival_gain.value == pytest.approx(0, abs=1e-4)


def test_the_rival_has_only_frequencies_on_a_list_without_categories():
    graph = graph_case("ratings")[0]
    test = tl.pause_test(animal_recalls().regrouped(graph.hierarchy), graph=graph)
    assert (test.rival_held_out, test.rival_gain.value) == pytest.approx((test.frequency_held_out, 0))
    assert test.held_out > test.chance


@pytest.mark.parametrize(
    ("low", "high", "verdict", "winner"),
    [
        (0.001, 0.002, "helps", "heat"),
        (-0.02, 0.02, "none", "neither"),
        (-0.0004, -0.0001, "none", "rival"),
        (-0.04, -0.02, "hurts", "rival"),
        (None, None, "untested", "untested"),
    ],
)
def test_intervals_in_words(low, high, verdict, winner):
    interval = Estimate(low, low, high)
    test = tl.pause_test(animal_recalls(people=1, length=3), most_rho=1)
    test = replace(test, gain=interval, over_shuffled=interval, over_rival=interval)
    assert (test.verdict, test.winner) == (verdict, winner)


@pytest.mark.parametrize("function", [tl.next_word_score, tl.pause_test])
def test_bad_arguments_are_named(function):
    recalls = animal_recalls(people=1, length=3)
    longer = tl.WordGraph.overlapping(tl.Hierarchy(TREE | {"air": ["owl"]}))
    for options, message in (
        ({"phi": "cube"}, "phi must be one of log, sqrt, linear"),
        ({"graph": "all"}, "graph must be a WordGraph, a Hierarchy or None, not str"),
        ({"graph": tl.WordGraph.overlapping(tl.hkllt())}, "only one has 'cat'"),
        ({"graph": longer}, "only one has 'owl'"),
    ):
        with pytest.raises(tl.InputError, match=message):
            function(recalls, **options)


def test_search_is_true_or_false():
    with pytest.raises(tl.InputError, match="search must be True or False, not 'no'"):
        tl.pause_test(animal_recalls(people=1, length=3), search="no")


@pytest.mark.parametrize("levels", [2, 7, 12])
def test_a_lone_word_in_a_deep_list_has_an_even_chance_of_going_to_either_other(levels):
    tree = {"a": ["cat", "dog"], "b": ["fig"]}
    for _ in range(levels - 2):
        tree = {name: {name: below} for name, below in tree.items()}
    said = tl.Recalls.from_lists(tl.Hierarchy(tree), [["fig", "cat"]], [[2, None]])
    assert said.hierarchy.depth == levels
    for rho, tau in itertools.product((1, 10, 1e3, 1e6), (1e-3, 1, 1e3)):
        assert tl.next_word_score(said, rho=rho, tau=tau) == pytest.approx(-np.log(2)), (rho, tau)
    np.testing.assert_allclose(tl.pause_test(said, most_rho=1e6).scores, -np.log(2), atol=1e-7)


def walks(r, seed, people=30):
    """Drawn from the score's own model, at ρ = 30 and τ = 1."""
    rng, dense = np.random.default_rng(seed), Dense(even_tree(4, 5), 30)
    kernels = {pause: dense.kernel(stretch(pause, r, 10)) * (1 - np.eye(20)) for pause in (0.1, 2, 10)}
    words, pauses = np.zeros((people, 120), int), rng.choice([*kernels], (people, 120))
    for person, k in np.ndindex(people, 119):
        row = kernels[pauses[person, k]][words[person, k]]
        words[person, k + 1] = rng.choice(20, p=row / row.sum())
    return tl.Recalls.from_lists(tl.Hierarchy(even_tree(4, 5)), np.array(dense.words)[words].tolist(), pauses)


def test_the_test_finds_a_gain_only_where_there_is_one():
    real, none = tl.pause_test(recalls := walks(8, 0), r=8), tl.pause_test(walks(1, 0), r=8)
    assert (real.verdict, none.verdict) == ("helps", "none")
    assert real.shuffled_gain.value < real.gain.low
    assert real.best.tau / real.best.rho == pytest.approx(1 / 30, rel=0.5)
    for row, column in ((0, 0), (9, 41), (-1, -1)):
        exact = tl.next_word_score(recalls, rho=real.rhos[row], tau=real.taus[column], r=8)
        assert real.scores[row, column] == pytest.approx(exact, abs=1e-7)
    assert tl.pause_test(recalls, r=1).gain.high == 0
    assert tl.pause_test(recalls.subset([0, 1])).verdict == "untested"


def test_frequency_alone_explains_recalls_that_ignore_the_graph():
    rng = np.random.default_rng(0)
    popularity = rng.dirichlet(np.full(16, 0.5))
    words = rng.choice(tl.hkllt().words, size=(30, 60), p=popularity).tolist()
    test = tl.pause_test(tl.Recalls.from_lists(tl.hkllt(), words, rng.lognormal(1, 1, (30, 60))))
    assert test.frequency_held_out > test.chance + 0.3
    assert abs(test.over_frequency.value) < 0.01 and test.verdict == "none"


@pytest.mark.parametrize("tree", [["a", "b", "c"], {"all": ["a", "b", "c"]}])
def test_one_category_has_no_best_setting(tree):
    said = tl.Recalls.from_lists(tl.Hierarchy(tree), [["a", "b"]], [[1, None]])
    assert tl.next_word_score(said) == pytest.approx(-np.log(2))
    for graph in (None, tl.WordGraph.overlapping(said.hierarchy)):
        with pytest.raises(tl.InputError, match="just one category"):
            tl.pause_test(said, graph=graph)
