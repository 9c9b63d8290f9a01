"""Every figure on awkward lists. The browser tests check the numbers on the usual ones."""

import json
import re

import numpy as np
import pytest
from numpy.testing import assert_allclose
from trajlift_app import wire
from trajlift_app.export import offline_file
from trajlift_app.figures import EXPLAINER, find
from trajlift_app.scene import Scene
from trajlift_app.state import State
from trajlift_app.subject import Subject, built_in
from trajlift_app.visitor import Visitor

import trajlift_core as tl
from tests.oracle import Dense, even_tree, random_tree

TREES = {
    "two words": ["a", "b"],
    "flat": [f"w{k}" for k in range(90)],
    "one group": {"top": {"x": ["a", "b"], "y": ["c", "d"]}},
    "singletons": {"x": ["a"], "y": ["b"], "z": ["c"]},
    "uneven": random_tree(np.random.default_rng(3), 4, 4),
    "runs": even_tree(100, 3),
    "deep": {
        "a": {"b": {"c": {"d": {"e": ["p", "q"], "f": ["r"]}}}},
        "g": {"h": {"i": {"j": {"k": ["s", "t"]}}}},
    },
}


def scene_of(subject, query=""):
    state = State(subject)
    state.open_strictly(query)
    return Scene(subject, state.values())


@pytest.mark.parametrize("name", TREES)
def test_every_figure_fills_every_column_that_it_draws(name):
    subject = Subject(tl.Hierarchy(TREES[name]))
    last = len(subject.example[0])
    for query in (
        "",
        "rho=1&tau=0&r=1&first_order=1",
        f"rho={subject.rho_max}&scales=levels&position={last}&pin=now",
    ):
        scene = scene_of(subject, query)
        for figure in EXPLAINER:
            if figure.slow or not figure.shown(scene):
                continue
            frame = figure.frame(scene)
            assert not re.search(r"\b(nan|inf|None)\b", frame["caption"] + frame.get("bend", "")), (
                figure.number
            )
            for source, columns in frame.items():
                assert isinstance(columns, str) or len({len(column) for column in columns.values()}) == 1, (
                    source
                )
            if not query:
                drawing = json.loads(wire.drawing(figure, scene))
                assert len(drawing["roots"]) == len(figure.layout(scene))
                assert f"figure-{figure.number}" in [root["attributes"]["name"] for root in drawing["roots"]]


@pytest.mark.parametrize("name", ["flat", "uneven", "runs"])
def test_collapsed_figures_are_means_and_sums_of_the_dense_ones(name):
    scene, dense = scene_of(Subject(tl.Hierarchy(TREES[name])), "rho=7&tau=1.3"), Dense(TREES[name], 7)
    of, cosines = scene.units.of, dense.cosines(1.3)
    assert scene.units.collapsed
    different = ~np.eye(len(of), dtype=bool)
    pairs = [np.outer(of == a, of == b) & different for a in range(of[-1] + 1) for b in range(of[-1] + 1)]
    expected = [cosines[pair].mean() if pair.any() else 1 for pair in pairs]
    assert_allclose(find(4).frame(scene)["cells"]["cosine"], expected, atol=1e-12)
    heat = dense.heat(dense.words[0], 1.3)
    assert_allclose(
        find(3).frame(scene)["bars"]["heat"], [heat[0], *np.bincount(of[1:], heat[1:])], atol=1e-12
    )


def test_a_part_reads_no_key_that_it_does_not_follow():
    """Otherwise a figure would go stale, live and offline."""
    base = scene_of(built_in("hkllt"))
    others = {"rho": 33.0, "tau": 4.0, "word": "aunt", "r": 2.0, "p90": 5.0, "position": 2, "scale": "macro"}
    others |= {"first_order": True, "pauses": (9.0,) * 8}
    for figure in EXPLAINER[:13]:
        for part in figure.parts:
            followed = {*part.follows, *(["pauses"] if "latency" in part.follows else [])}
            changed = base.replace(**{key: value for key, value in others.items() if key not in followed})
            assert wire.encode(part.compute(changed)) == wire.encode(part.compute(base)), part.compute


def test_a_long_sequence_is_drawn_a_window_at_a_time():
    h = tl.Hierarchy(even_tree(5, 6))
    rows = "id,word,onset\n" + "".join(f"A,{word},{k * k / 10}\n" for k, word in enumerate(h.words))
    scene = scene_of(
        Subject(h, recalls=tl.read_recalls(("r.csv", rows.encode()), h, onset="onset")), "position=26"
    )
    frame = find(9).frame(scene)
    assert_allclose(frame["steps"]["pause"], [4.9, 5.1, 5.3, 5.5, 5.7, np.nan])
    assert "Positions 25 to 30 of 30" in frame["caption"]


def test_only_what_changed_is_sent_and_a_bad_request_gets_a_reply():
    visitor = Visitor()
    visitor.document("server", bokeh_url="unused")

    def ask(**request):
        return json.loads(visitor.answer(json.dumps(request)))

    ask(mount=[2, 4], want=[2, 4])
    frames = ask(set=[["tau", "2"]], want=[2, 4])["frames"]
    assert frames["2"] == [] and list(frames["4"][0]["cells"]) == ["cosine"]
    assert ask(want=[99])["failed"] and json.loads(visitor.answer("not json"))["failed"]
    assert ask(want=[4])["frames"]["4"]


def unpacked(file):
    import base64
    import gzip

    boot = json.loads(re.search(r'id="boot">(.*?)</script>', file.decode())[1])
    return boot, gzip.decompress(base64.b64decode(boot["packed"])).decode()


def test_an_offline_file_holds_only_the_sequence_shown():
    h = tl.Hierarchy(even_tree(2, 2))
    rows = b"id,word,gap\nPERSON-A,w0-0,1.25\nPERSON-A,w1-1,\nPERSON-B,w0-1,7.4321\nPERSON-B,w1-0,\n"
    file = offline_file(
        scene_of(Subject(h, recalls=tl.read_recalls(("r.csv", rows), h, pause_after="gap"))), [9]
    )
    boot, frames = unpacked(file)
    assert boot["pauses"] == ["1.25", ""]
    assert not re.search(r"PERSON|7\.4321", file.decode() + frames)


def test_a_large_list_gets_a_coarser_grid_or_a_refusal():
    file = offline_file(scene_of(Subject(tl.Hierarchy(even_tree(60, 5)))), [4])
    assert len(file) <= 5e6 and "word" not in unpacked(file)[0]["grid"]
    huge = Subject(tl.Hierarchy(even_tree(1000, 2)))
    huge.suggestion = tl.Suggestion(10, (1, 1), (True, True), None, None)
    with pytest.raises(ValueError, match="too large for an offline file"):
        offline_file(scene_of(huge))
