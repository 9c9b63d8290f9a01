"""The replay, the glow, the gathering and the plane, against dense matrices."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose
from trajlift_app import State
from trajlift_app.drawing.glow import glowing_pairs
from trajlift_app.drawing.provenance import pin_text
from trajlift_app.drawing.scene import Scene

import trajlift_core as tl
from tests.figures import FIGURES
from tests.oracle import Dense, even_tree, random_tree, stretch

TREE = tl.hkllt().to_tree()


def frame(number, **values):
    return FIGURES[number].frame(Scene.of(State(**values)))


@pytest.mark.parametrize(
    ("moment", "word", "waited"),
    [(0, "desk", 0), (2.4, "desk", 2.4), (2.5, "lamp", 0), (20, "niece", 7.8), (36.7, "India", np.nan)],
)
def test_the_heat_of_a_replay_is_that_of_the_pause_so_far(moment, word, waited):
    dense, shown = Dense(TREE, 20), frame(24, rho=20, r=4, p90=6, scale="macro", replay=moment)
    assert_allclose(
        shown["nodes"]["heat"], dense.heat(word, dense.scale_times[2] * stretch(waited, 4, 6)), atol=1e-12
    )
    assert f"“{word}”" in shown["caption"]


def test_frames_ahead_are_the_frames_of_those_moments():
    scene, moments = Scene.of(State(recorded="desk:0,lamp:90,aunt:,niece:")), [0, 0.2, 0.3, 20.2, 21, 0.1]
    for moment, frame in zip(
        moments, FIGURES["replay"].parts[-1].frames_at(scene, "replay", moments), strict=True
    ):
        alone = FIGURES["replay"].frame(scene.replace(replay=moment))
        assert_allclose(frame["nodes"]["heat"], alone["nodes"]["heat"], atol=1e-14)
        assert frame["caption"] == alone["caption"]


def test_an_edge_glows_with_the_flow_that_the_laplacian_gives():
    state = State(moved="lamp:relatives", tau=0.7)
    dense, scene = Dense(state.hierarchy.to_tree(), 10), Scene.of(state)
    roots, z = np.sqrt(dense.degrees), dense.heat("desk", 0.7)
    flows = dense.weights * np.subtract.outer(z / roots, z / roots)
    assert_allclose(flows.sum(axis=1), roots * (dense.laplacian @ z), atol=1e-14)
    expected = np.cbrt(9 * abs(flows[glowing_pairs(scene, scene.word_index)]) / roots[scene.word_index])
    assert_allclose(
        FIGURES["heat"].frame(scene)["flows"]["shine"], expected.clip(max=1) * (expected > 0.055), atol=0.009
    )


@pytest.mark.parametrize("tree", [random_tree(np.random.default_rng(1), 3), even_tree(6, 5) | {"one": ["x"]}])
def test_words_sit_at_the_mean_of_their_heat(tree):
    homes, later = (frame(25, hierarchy=tl.Hierarchy(tree), rho=10, tau=tau)["words"] for tau in (0, 1.3))
    kernel = Dense(tree, 10).kernel(1.3)
    for axis in "xy":
        assert_allclose(later[axis], kernel @ homes[axis] / kernel.sum(axis=1), atol=1e-12)


def test_names_give_way_level_by_level():
    names = [frame(25, tau=tau)["names"]["text"] for tau in (0, "meso", 6, 200)]
    assert names[0] == list(tl.hkllt().words) and names[1] == [
        "relatives",
        "countries",
        "vegetables",
        "furniture",
    ]
    assert names[2:] == [["abstract", "concrete"], ["all the words"]]


def test_the_plane_has_each_scale_as_a_ribbon_and_the_span_where_all_fit():
    plane = frame(26, rho=3, tau=1)
    assert_allclose([plane["window"][end][0] for end in ("least", "greatest")], [8.1, 12.3], atol=0.05)
    (left, right), rhos = plane["ribbon:1"]["tau"].reshape(2, -1), plane["ribbon:1"]["rho"]
    assert_allclose(left[::10], [Dense(TREE, rho).scale_times[1] for rho in rhos[: len(left) : 10]])
    assert_allclose(right[::-1], 3 * left)
    assert plane["caption"].endswith("resolved is: categories.") and not frame(26, r=6)["window"]["label"]


@pytest.mark.parametrize(
    "values", [{"r": 10, "p90": 2, "latency": 15}, {"r": 10, "p90": 0.5, "first_order": 1}, {}]
)
def test_figure_10_has_room_for_its_curves(values):
    shown = frame(10, **values)
    tallest = max(
        max(data["norm"], default=0)
        for data in shown.values()
        if "norm" in data and not isinstance(data, str)
    )
    assert tallest < shown["fit"]["ends"][1] < 1.6 * tallest


@pytest.mark.parametrize("values", [{"r": 1}, {"latency": 0}, {"scales": "1e9"}, {"recorded": "desk:"}])
def test_captions_stay_sensible_when_pauses_do_nothing(values):
    for number in (8, 9, 10, 12, 13, 20, 24):
        shown = frame(number, **values)
        assert not re.search(
            r"–[, .]|nan|to 1τ|\b1 (words|sequences)", shown["caption"] + shown.get("bend", "")
        )


def test_a_pin_says_what_it_stands_for():
    state = State(rho=30, r=5, position=2, latency=9, pin=True)
    state.param.update(rho=3, r=2)
    assert pin_text(Scene.of(state)).endswith("ρ = 30, τ = 1.05, “desk”, r = 5, 9 s after “lamp”.")
