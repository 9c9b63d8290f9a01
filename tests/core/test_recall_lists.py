import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import trajlift_core as tl

H = tl.hkllt()


def test_importing_the_core_loads_the_method_alone():
    code = """
import sys, trajlift_core as tl
assert "trajlift_core.analysis" not in sys.modules
tl.summarize(tl.Recalls.from_lists(tl.hkllt(), [["desk", "lamp"]], [[1, None]]))
heavy = ("trajlift_core.files", "trajlift_core.classifier", "trajlift_core.vectors", "pandas", "param")
print([name for name in heavy if name in sys.modules], tl.read_recalls.__name__, tl.vectors.one_hot.__name__)
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[] read_recalls one_hot\n"


def test_a_frame_has_a_row_per_recalled_word():
    with pytest.warns(UserWarning, match="not on the list, left out: 'sofa'"):
        recalls = tl.Recalls.from_lists(
            H, [["DESK", "sofa", "aunt"], [], ["Laos"]], [[2.5, 4, None], [], [0]], ids="ABC"
        )
    assert [recall.words for recall in recalls] == [("desk", "aunt"), (), ("Laos",)]
    assert recalls.per_sequence("id") == ["A", "B", "C"] and recalls.report is None
    assert recalls.to_frame().astype(object).fillna("-").values.tolist() == [
        ["A", 1, "desk", True, "furniture", 2.5, 1],
        ["A", 2, "sofa", False, "-", 4.0, 2],
        ["A", 3, "aunt", True, "relatives", "-", 3],
        ["C", 1, "Laos", True, "countries", "-", 4],
    ]
    assert recalls.subset([2, 2, 1]).to_frame()["position"].tolist() == [1, 1]


def test_an_id_column_never_hides_another():
    recalls = tl.read_recalls(("r.csv", b"position,item\nleft,desk\nright,\n"), H, id="position", word="item")
    assert recalls.to_frame()[["id:position", "position"]].values.tolist() == [["left", 1]]


@pytest.mark.filterwarnings("ignore:Words that are not on the list")
@pytest.mark.parametrize("seed", range(20))
def test_lists_a_file_and_a_frame_read_alike(seed):
    rng, pool = np.random.default_rng(seed), [*H.words, "sofa", "bed"]
    words = [["desk", *rng.choice(pool, rng.integers(8))] for _ in range(rng.integers(1, 6))]
    pauses = [rng.choice([0.5, 2.25, 31, np.nan], len(one)) for one in words]
    rows = [f"{k + 1},{w},{p}" for k, one in enumerate(words) for w, p in zip(one, pauses[k], strict=True)]
    listed = tl.Recalls.from_lists(H, words, pauses)
    for source in (("r.csv", "\n".join(["id,word,pause_after_s", *rows]).encode()), listed.to_frame()):
        read = tl.read_recalls(source, H, id="id", word="word", pause_after="pause_after_s")
        assert tl.summarize(read) == tl.summarize(listed) and read.ids == listed.ids
        for one, other in zip(read, listed, strict=True):
            assert one.words == other.words
            assert_array_equal(one.pauses, other.pauses)


def test_recalls_do_not_change_with_the_lists_they_came_from():
    pauses = np.array([1.0, 2.0])
    recalls = tl.Recalls.from_lists(H, [["desk", "lamp"]], [pauses])
    pauses[:] = 9
    assert recalls[0].pauses.tolist() == [1, 2]


@pytest.mark.parametrize(
    ("words", "pauses", "cause"),
    [
        (["desk", "lamp"], None, r"words\[0\] must be a list of words"),
        ([["desk", 3]], None, r"words\[0\] must be a list of words"),
        ([["desk"], ["lamp"]], [[1]], "2 sequences of words, but 1 of pauses"),
        ([["desk", "lamp"]], [[1]], r"2 words, but pauses\[0\] has shape"),
        ([["desk", "lamp"]], [[1, -2]], r"pauses\[0\]\[1\] cannot be negative"),
        ([["desk"]], [["soon"]], "numbers only"),
    ],
)
def test_bad_lists_name_their_place(words, pauses, cause):
    with pytest.raises(ValueError, match=cause):
        tl.Recalls.from_lists(H, words, pauses)
