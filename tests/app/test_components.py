"""The Panel components, without a browser."""

import numpy as np
import pandas as pd
import panel as pn
import pytest
import trajlift_app as ta
from numpy.testing import assert_allclose
from trajlift_app.drawing.scene import Scene

import trajlift_core as tl
from tests.figures import FIGURES
from tests.oracle import Dense
from tests.public_data import ROOT
from tests.same_numbers import assert_same_numbers
from trajlift_core.classifier import load_model

pytestmark = pytest.mark.slow
TREE = tl.hkllt().to_tree()


def sources(figure):
    return {r.data_source.name: r.data_source for plot in figure.plots for r in plot.renderers}


@pytest.mark.parametrize("number", FIGURES)
def test_every_figure_is_a_filled_component_that_equals_a_fresh_one_after_changes(number):
    state = ta.State(
        classifier=load_model(ROOT / "tests/classifier/model-v1.safetensors") if number == 15 else None
    )
    figure = ta.Figure(number, state)
    plots = figure.plots
    changes = {
        "pin": True,
        "rho": 30,
        "tau": 3,
        "word": "aunt",
        "position": 2,
        "latency": 9,
        "first_order": 1,
    }
    for key, value in changes.items():
        setattr(state, key, value)
    assert figure.plots == plots and f"figure-{number}" in [plot.name for plot in plots]
    assert figure.data and all(len(table) for table in figure.data.values())
    fresh = ta.Figure(number, state)
    assert figure.caption == fresh.caption
    drawn, expected = (
        {name: source.data for name, source in sources(one).items() if name} for one in (figure, fresh)
    )
    assert repr(drawn.keys()) == repr(expected.keys())
    assert_same_numbers(*({name: dict(data) for name, data in one.items()} for one in (drawn, expected)))
    assert figure.data.keys() == fresh.data.keys()
    for series, table in figure.data.items():
        pd.testing.assert_frame_equal(table, fresh.data[series])
    assert pn.Column(figure).get_root().select_one({"name": f"figure-{number}"}) in plots


def test_a_slider_drives_a_figure_and_only_the_parts_that_follow_are_sent():
    slider = pn.widgets.FloatSlider(start=1, end=100, value=10)
    state = ta.State(rho=slider, tau=2)
    cosines, weights, changed = ta.Figure(4, state), ta.Figure(2, state), []
    for figure in (cosines, weights):
        for name, source in sources(figure).items():
            source.on_change("data", lambda attr, old, new, at=(figure, name): changed.append(at))
    state.tau = 1.5
    assert changed == [(cosines, "cells")]
    slider.value = 25
    assert_allclose(
        sources(cosines)["cells"].data["cosine"], Dense(TREE, 25).cosines(1.5).ravel(), atol=1e-12
    )
    assert_allclose(weights.data["cells"]["weight"], Dense(TREE, 25).weights.ravel())


def test_other_data_and_another_theme_are_drawn_anew_and_stay_text():
    figure = ta.Figure(3)
    figure.state.param.update(hierarchy=tl.Hierarchy(["<img src=x>", "b"]), theme="dark")
    assert figure.data["bars"]["label"].tolist() == ["<img src=x>", "b"]
    assert figure.plots[0].background_fill_color == "#15181c"
    assert "&lt;img" in pn.panel(figure)[-1].object.elements[0].html and "<img" in figure.caption


def test_the_recall_figures_hold_the_recalls_numbers():
    words, pauses = [["desk", "lamp", "aunt"], ["Laos", "India", "Chile"]], [[1, 8, None], [2, 3, None]]
    state = ta.State(recalls=tl.Recalls.from_lists(tl.hkllt(), words, pauses, ids="AB"))
    steps = ta.Figure(18, state).data
    assert (steps["within"]["count"].sum(), steps["switch"]["count"].sum()) == (3, 1)
    assert steps["switch"].query("count > 0").eval("left < 8 <= right").all()
    assert steps["participants"][["label", "within", "switch"]].values.tolist() == [["A", 1, 8]]
    assert ta.Figure(19, state).data["clusters"]["count"].tolist() == [1, 1, 1, 0]
    assert ta.Figure(20, state).data["steps"]["pause"].tolist() == [1, 8]


def test_controls_set_the_state_and_follow_it():
    state = ta.State()
    widgets = (
        controls := ta.Controls(state, "rho", "tau", "word", "position", "latency", "pin", "reset")
    ).widgets
    state.param.update(rho=37.25, tau="macro", position=8)
    assert widgets["rho"].value == "37.25" and widgets["latency"].value == ""
    assert_allclose(float(widgets["tau"].value), Dense(TREE, 37.25).scale_times[2], rtol=1e-5)
    widgets["tau"].value, widgets["word"].value, widgets["pin"].value = "10", "lamp", True
    assert (state.tau, state.word, state.pin["tau"], widgets["tau_scale"].value) == (10, "lamp", 10, None)
    widgets["rho"].value = "0.5"
    assert (state.rho, widgets["rho"].value) == (37.25, "37.25")
    state.list = "uneven"
    assert controls.widgets["word"].value == "rain" and state.tau == "meso"
    controls.widgets["rho_slider"].value = 0
    assert state.rho == 1
    controls.widgets["reset"].clicks += 1
    assert Scene.of(state)["rho"] == 10


def test_a_name_works_wherever_a_number_does():
    assert ta.Figure("replay").number == 24 and ta.Figure(" Cosines").plots[0].name == "figure-4"
    assert [figure.number for figure in ta.show(["low-pass", 7]).figures] == [6, 7]
    assert [figure.number for figure in ta.show("cosines").figures] == [4]
    with pytest.raises(ValueError, match=r"figure=cosine was not used.*cosines"):
        ta.Figure("cosine")


def test_every_parameter_is_documented():
    for kind in (ta.State, ta.Figure, ta.Controls):
        assert [name for name, parameter in kind.param.objects(False).items() if not parameter.doc] == []


def test_picks_in_a_row_move_a_word_once():
    controls = ta.Controls(ta.State(moved="lamp:countries"), "category")
    for category in ("vegetables", "countries", "relatives"):
        controls.widgets["category"].value = category
    assert [(word, path[-1]) for word, path in controls.state.moved] == [
        ("lamp", "countries"),
        ("desk", "relatives"),
    ]


def test_the_replays_slider_and_figure_follow_an_edited_pause():
    state = ta.State()
    controls, figure = ta.Controls(state, "replay"), ta.Figure("replay", state)
    state.latency = 15
    controls.widgets["replay_slider"].value = controls.widgets["replay_slider"].end
    assert state.replay == pytest.approx(15 + 1.2 + 7 + 1.5 + 12 + 2 + 8.5 + 2, abs=0.11)
    state.replay = 10
    assert "waits 15 s after “desk”" in figure.caption


def test_show_keeps_its_arguments_and_gives_components():
    slider = pn.widgets.FloatSlider(start=1, end=100, value=30)
    shown = ta.show([4, 9], rho=slider, step=9, pin="rho=5", first_order=1, height=500, lang="zh")
    assert [figure.plots[-1].name for figure in shown.figures] == ["figure-4", "figure-9"]
    assert (shown.state.rho, shown.state.latency, shown.state.pin["rho"]) == (30, 15, 5)
    assert {"rho", "tau", "latency", "play", "pin"} <= shown.controls.widgets.keys()
    recalls = tl.Recalls.from_lists(tl.Hierarchy(["a", "b"]), [["a", "b"]], [[np.pi, None]])
    assert ta.show(9, hierarchy=tl.hkllt(), recalls=recalls).state.latency == np.pi


@pytest.mark.parametrize(
    "call",
    [
        lambda: ta.Figure(99),
        lambda: ta.Figure("four"),
        lambda: ta.Figure(4, {"rho": 3}),
        lambda: ta.Controls(ta.State(), "roh"),
        lambda: ta.show(4, rho=0),
        lambda: ta.show(4, word="dsk"),
        lambda: ta.show([]),
        ta.explainer,
    ],
)
def test_bad_arguments_raise_value_error(call):
    with pytest.raises(ValueError, match=r"\w+ \w+"):
        call()
