from collections import Counter
from itertools import pairwise, repeat
from types import SimpleNamespace

import pytest

import trajlift_core as tl
from trajlift_core import vectors as tv

LISTED = tl.Hierarchy(["mustard", "mustard greens", "bean", "St. John's wort", "黄瓜", "黄瓜花", "T恤", "आलू"])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("MUSTARD   Greens and mustard", [["mustard greens", "and", "mustard"]]),
        ("mustardgreens, mustard_greens", [["mustard greens", "mustard greens"]]),
        ("mustard. Greens\r\nbean", [["mustard"], ["greens"], ["bean"]]),
        ("be an beanbag ＢＥＡＮ", [["be", "an", "beanbag", "bean"]]),
        ("Take st. john’s wort daily", [["take", "St. John's wort", "daily"]]),
        ("买黄瓜花和黄 瓜！穿t恤bean", [["买", "黄瓜花", "和", "黄瓜"], ["穿", "T恤", "bean"]]),
        ("आलू किताब", [["आलू", "किताब"]]),
    ],
)
def test_hierarchy_words_are_found_in_text(text, expected):
    assert list(tv.text_corpus(text, LISTED)) == expected


def test_recalls_take_the_hierarchys_spelling():
    corpus = tv.Corpus([SimpleNamespace(words=("BEAN", "yam")), (), iter(["Yam"])], LISTED)
    assert list(corpus) == [["bean", "yam"], ["yam"]] and len(corpus) == 2
    assert corpus.notes[0].values == {"count": 7, "total": 8}


def test_a_huge_vocabulary_loses_its_rarest_words_but_not_the_hierarchys():
    corpus = tv.Corpus([[f"w{k}" for k in range(20_010)], ["w20009", "bean"]], LISTED)
    assert len(corpus.words) == 20_000 and {"bean", "w20009"} <= set(corpus.words)
    assert corpus.notes[0].values["count"] == 11


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: tv.text_corpus(" ... \n"), "no words"),
        (lambda: tv.text_corpus("a " * 1_000_001), "2,000,000 characters"),
        (lambda: tv.Corpus([repeat("a")]), "1,000,000 words"),
        (lambda: tv.Corpus(["a sentence"]), "one string"),
        (lambda: tv.Corpus([["a", None]]), "None"),
        (lambda: tv.Corpus([["a"]]).sample(2), "size"),
        (lambda: tv.invented_corpus(LISTED, 0), "size"),
        (lambda: tv.invented_corpus(LISTED, stay=2), "stay"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(tl.InputError, match=cause):
        call()


def test_samples_are_seeded_nested_and_keep_sequences_apart():
    corpus = tv.Corpus([[f"{k}a", f"{k}b", f"{k}c"] for k in range(20)])
    small, large = list(corpus.sample(7, seed=1)), list(corpus.sample(60, seed=1))
    assert small == [*large[:2], large[2][:1]] and sorted(large) == sorted(corpus)
    assert small != list(corpus.sample(7, seed=2))


def test_invented_steps_follow_the_stated_odds():
    h = tl.hkllt()
    corpus, distances = tv.invented_corpus(h, 30_001, stay=0.5, seed=3), h.distances()
    steps = Counter(distances[pair] for walk in corpus for pair in pairwise(h.indices(walk)))
    each = [1 / 8 + 1 / 32 + 1 / 64, 1 / 32 + 1 / 64, 1 / 64]  # of a word in the category, domain and list
    expected = [each[0], 3 * each[0], 4 * each[1], 8 * each[2]]
    assert [steps[d] / steps.total() for d in range(4)] == pytest.approx(expected, abs=0.01)
    assert corpus.size == 30_001
    assert list(tv.invented_corpus(h, 50)) == list(tv.invented_corpus(h, 50))
    assert list(tv.invented_corpus(h, 50)) != list(tv.invented_corpus(h, 50, seed=1))
