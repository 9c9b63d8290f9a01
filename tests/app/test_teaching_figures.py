"""Figures 28 to 31, which carry the explainer from two words to a trajectory, against dense matrices."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from trajlift_app import State
from trajlift_app.drawing.graph_layout import arrange
from trajlift_app.drawing.scene import Scene

import trajlift_core as tl
from tests.figures import FIGURES
from tests.oracle import Dense, random_tree, stretch

TREE = tl.hkllt().to_tree()
FOUR_WORDS = {"one": ["a", "b"], "two": ["c", "d"]}


def frame(number, **values):
    return FIGURES[number].frame(Scene.of(State(**values)))


def test_the_first_steps_on_two_words_are_those_of_the_prose():
    start, after_one = frame(28), frame(28, steps_taken=1)
    assert_allclose(start["words"]["heat"], [1, 0])
    assert_allclose(after_one["words"]["heat"], [0.75, 0.25])
    assert_allclose(after_one["flows"]["moved"], [0.125])
    assert_allclose(after_one["row"]["entry"], [1, -1])


def test_the_arrows_on_four_words_add_up_to_the_next_step():
    settings = {"small_graph": "four", "rho": 4}
    now, then = frame(28, steps_taken=2, **settings), frame(28, steps_taken=3, **settings)
    laplacian = Dense(FOUR_WORDS, 4).laplacian
    assert_allclose(now["row"]["entry"], laplacian[0])
    assert_allclose(now["words"]["heat"], np.linalg.matrix_power(np.eye(4) - laplacian / 4, 2)[0])
    heats = dict(zip(now["words"]["label"], now["words"]["heat"], strict=True))
    for label, moved in zip(now["flows"]["label"], now["flows"]["moved"], strict=True):
        hotter, colder = label.split(" → ")
        heats[hotter] -= moved
        heats[colder] += moved
    assert_allclose(list(heats.values()), then["words"]["heat"])


def test_smaller_steps_close_in_on_the_exact_curve():
    dense, errors = Dense(FOUR_WORDS, 10), []
    for size in State.param.step_size.objects:
        shown = frame(28, small_graph="four", step_size=size)
        exact = [dense.heat("a", tau)[0] for tau in shown["stepped"]["tau"]]
        errors.append(abs(shown["stepped"]["heat"] - exact).max())
    assert_allclose(shown["exact"]["heat"], [dense.heat("a", tau)[0] for tau in shown["exact"]["tau"]])
    assert len(errors) > 2 and errors == sorted(errors, reverse=True) and errors[-1] < 0.005


def test_the_parts_of_desk_are_the_reference_values():
    at_start, at_meso = frame(29, tau=0), frame(29, tau="meso")
    places = [tl.hkllt().index(word) for word in ("desk", "lamp", "onion", "aunt")]
    assert_allclose(
        [at_start[f"part:{row}"]["heat"][places] for row in range(4)],
        [[0.0625] * 4, [0.0625, 0.0625, 0.0625, -0.0625], [0.125, 0.125, -0.125, 0], [0.75, -0.25, 0, 0]],
        atol=1e-14,
    )
    on_desk = [at_meso[f"part:{row}"]["heat"][places[0]] for row in range(4)]
    assert_allclose(on_desk, [0.0625, 0.059481, 0.095202, 0.1875], atol=1e-6)
    assert_allclose(at_meso["factors"]["factor"][[0, 3]], [1, 0.25])


@pytest.mark.parametrize("seed", range(6))
def test_the_parts_on_an_uneven_list_are_those_of_the_bands_and_add_up(seed):
    tree = random_tree(np.random.default_rng(seed), 3)
    dense = Dense(tree, 7)
    shown = frame(29, hierarchy=tl.Hierarchy(tree), rho=7, tau=0.8, word=dense.words[-1])
    heat = dense.heat(dense.words[-1], 0.8)
    bands = [band.eigenvalues for band in tl.Diffusion(tl.Hierarchy(tree), rho=7).bands]
    expected = [dense.through_modes(heat, eigenvalues) for eigenvalues in ([0], *bands[::-1])]
    assert_allclose([shown[f"part:{row}"]["heat"] for row in range(len(expected))], expected, atol=1e-12)
    assert_allclose(shown["sum"]["heat"], heat, atol=1e-12)


@pytest.mark.parametrize(("phi", "factor"), [("log", 1.976833), ("sqrt", 1.912871), ("linear", 1.416667)])
def test_each_curve_stretches_a_pause_by_its_reference_value(phi, factor):
    assert_allclose(frame(30, phi=phi, latency=2.5)["chosen"]["y"], [factor], atol=1e-6)
    curve = frame(30, phi=phi, r=5, p90=7)["curve"]
    assert_allclose(curve["stretch"], [stretch(pause, 5, 7, phi) for pause in curve["signal"]])


def test_a_position_can_stretch_the_time_in_place_of_a_pause():
    words = frame(30, by_position=True, phi="linear", r=4)["words"]
    positions = np.arange(1, len(words["signal"]) + 1)
    assert_allclose(words["stretch"], 1 + 3 * positions / np.percentile(positions, 90))


@pytest.mark.parametrize("phi", ["log", "sqrt", "linear"])
def test_the_trajectory_joins_the_centres_of_heat(phi):
    state = State(recorded="desk:1,lamp:30,aunt:6,niece:", rho=5, r=4, p90=9, scale="macro", phi=phi)
    dense, shown = Dense(TREE, 5), FIGURES["trajectory"].frame(Scene.of(state))
    layout = arrange(Scene.of(state))
    for source, pauses in (("plain", [0] * 4), ("lifted", [1, 30, 6, np.nan])):
        times = [dense.scale_times[2] * stretch(pause, 4, 9, phi) for pause in pauses]
        heats = np.array([*map(dense.heat, ["desk", "lamp", "aunt", "niece"], times)])
        assert_allclose(shown[source]["x"], heats @ layout.x, atol=1e-12)
        assert_allclose(shown[source]["y"], heats @ layout.y, atol=1e-12)


def test_every_figure_that_stretches_by_a_pause_follows_phi():
    keys = {number: {key for part in spec.parts for key in part.follows} for number, spec in FIGURES.items()}
    assert [number for number in keys if {"r", "p90"} <= keys[number] and "phi" not in keys[number]] == []
