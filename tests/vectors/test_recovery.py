from itertools import pairwise

import numpy as np
import pytest

import trajlift_core as tl
from tests.oracle import even_tree
from tests.public_data import public
from trajlift_core import vectors as tv

pytestmark = pytest.mark.slow
H = tl.hkllt()
ALL = ("skip-gram", "cbow", "subwords", "glove")
UNEVEN = tl.Hierarchy({"x": ["a", "b", "c"], "y": ["d", "e"], "z": ["f"]})


def test_tables_that_know_nothing_score_chance():
    chance = (3 * 2 / 5 + 2 * 1 / 5) / 5  # f has no partner, and is not scored
    same = tv.WordVectors(UNEVEN.words, np.ones((6, 2)))
    for table in (tv.one_hot(UNEVEN.words), tv.one_hot(["a", "b"]), tv.one_hot(["other"]), same):
        assert tv.category_recovery(table, UNEVEN) == pytest.approx(chance)


def test_ties_share_credit_and_unseen_words_guess():
    table = tv.WordVectors(["a", "b", "d", "outsider"], [[1, 0], [1, 1], [1, -1], [1, 0]])
    assert tv.category_recovery(table, UNEVEN) == pytest.approx((1 / 2 + 1 + 2 / 5 + 0 + 1 / 5) / 5)


def test_score_agrees_with_a_plain_search():
    h = tl.Hierarchy(even_tree(3, 100))
    table = tv.WordVectors(h.words, np.random.default_rng(0).normal(size=(300, 5)))
    hits = [table.most_similar(word, topn=1)[0][0][:2] == word[:2] for word in h.words]
    assert tv.category_recovery(table, h) == pytest.approx(np.mean(hits))


@pytest.mark.parametrize("tree", [["a", "b"], {"x": ["a"], "y": ["b"]}])
def test_a_hierarchy_without_categories_cannot_be_scored(tree):
    with pytest.raises(tl.InputError, match="two categories"):
        tv.category_recovery(tv.one_hot(["a", "b"]), tl.Hierarchy(tree))


@pytest.mark.parametrize("h", [H, UNEVEN])
@pytest.mark.parametrize("seed", range(5))
def test_misfiling_moves_exactly_the_share(h, seed):
    earlier = set()
    for count in range(len(h) + 1):
        wrong = tv.misfile(h, count / len(h), seed=seed)
        moved = set(zip(wrong.words, wrong.paths, strict=True)) - set(zip(h.words, h.paths, strict=True))
        assert len(moved) == count and moved >= earlier
        assert sorted(wrong.words) == sorted(h.words) and set(wrong.paths) <= set(h.paths)
        earlier = moved


def means(corpus, h, **settings):
    *_, last = tv.recovery_curves(corpus, h, **settings)
    assert last.done == 1 and last.scores["one-hot"] == pytest.approx(last.chance)
    return {method: last.summary(method)[0] for method in last.scores}


def test_seeding_helps_a_wrong_prior_costs_and_data_overrules_it():
    corpus = tv.invented_corpus(H)
    right, wrong = (means(corpus, H, sizes=[30, 4000], misfiled=share, learners=ALL) for share in (0, 0.25))
    assert right["heat"].tolist() == [1, 1] and wrong["heat"].max() < 0.7
    for learner in ALL:
        seeded = f"{learner} seeded"
        assert right[learner][0] < 0.5 and right[seeded][0] > 0.85 and wrong[seeded][0] < 0.7
        assert min(right[learner][1], right[seeded][1], wrong[seeded][1]) > 0.9


def test_partial_results_only_grow_and_stop_at_once():
    corpus, seen = tv.invented_corpus(H, 100), []
    whole = list(tv.recovery_curves(corpus, H, seeds=2))
    known = [sum(np.isfinite(scores).sum() for scores in curves.scores.values()) for curves in whole]
    assert known == list(range(2 * 12, 6 * 12 + 1)) and all(a.done < b.done for a, b in pairwise(whole))
    mean, least, most = whole[1].summary("skip-gram")
    assert mean[0] == least[0] == most[0] and np.isnan([mean[1:], least[1:], most[1:]]).all()
    for curves in tv.recovery_curves(corpus, H, seeds=2, stop=lambda: len(seen) == 3):
        seen.append(curves)
    assert len(seen) == 3
    np.testing.assert_equal(seen[-1].scores, whole[2].scores)


def test_catfr_overrules_a_wrong_prior():
    h = tl.read_hierarchy(public("catfr/catfr_hierarchy.csv"))
    recalls = tl.read_recalls(
        public("catfr/catfr_recalls.csv"), h, id=["subject", "session", "list"], word="word", onset="onset_s"
    )
    corpus = tv.Corpus(recalls, h)
    assert corpus.size == 44_183 - 2_106
    scores = means(corpus, h, sizes=[300, corpus.size], seeds=1, misfiled=0.25, learners=ALL)
    for learner in ALL:
        random, seeded = scores[learner], scores[f"{learner} seeded"]
        assert random[0] < 0.15 and 0.4 < seeded[0] < 0.7 and min(random[1], seeded[1]) >= 0.95


def test_an_unknown_learner_is_named():
    with pytest.raises(tl.InputError, match=r"'fasttext'\. Choose from skip-gram, cbow, subwords, glove"):
        next(tv.recovery_curves(tv.invented_corpus(H, 100), H, learners=["fasttext"]))
