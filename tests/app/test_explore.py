"""Explore's state, the key ``each``, the key ``highlight``, and `State.from_link`."""

import re

import numpy as np
import pandas as pd
import pytest
import trajlift_app as ta
from scipy.linalg import expm
from trajlift_app.drawing.scene import Scene
from trajlift_app.figures import figures_for
from trajlift_app.state import link

import trajlift_core as tl
from tests.client import Client

SEVEN = [3, 2, 4, 5, 6, 11, 9]


def figures_on(client):
    return [int(number) for number in re.findall(r'data-figure="(\d+)"', client.page)]


def test_explore_starts_with_seven_figures_and_its_link_holds_another_choice():
    client = Client("page=explore")
    assert figures_on(client) == SEVEN
    client.set(figure="plane,1", enlarged="graph")
    again = Client(client.reply["query"])
    assert figures_on(again) == [26, 1] and again.state.enlarged == 1 and "masthead" in again.page


def test_the_choice_is_put_aside_on_other_pages_and_comes_back():
    client = Client("page=explore&figure=4,6&each=rho:2,10").set(page="explainer")
    assert len(figures_on(client)) > 7 and not {"each", "figure"} & set(
        re.findall(r"(\w+)=", client.reply["query"])
    )
    assert figures_on(client.set(page="explore")) == [4, 6] and client.state.each == "rho:2,10"


def test_an_article_says_that_it_compares_nothing():
    client = Client("each=rho:2,10")
    assert not client.state.each and "each needs figures" in client.page


def test_copies_have_the_cosines_of_the_matrix_exponential():
    cells = ta.Figure("cosines", ta.State(tau=0.7, each="rho:2,10,100")).data["cells"]
    for rho, own in cells.groupby("each_rho"):
        weights = rho ** (1.0 - tl.hkllt().distances())
        np.fill_diagonal(weights, 0)
        heat = expm(-0.7 * (np.eye(16) - weights / weights.sum(axis=1)))
        unit = heat / np.linalg.norm(heat, axis=1, keepdims=True)
        np.testing.assert_allclose(own["cosine"], (unit @ unit.T).ravel(), atol=1e-12)
    assert cells["each_rho"].unique().tolist() == [2, 10, 100]


@pytest.mark.parametrize("word_list", ["hkllt", "network"])
@pytest.mark.parametrize(("key", "values"), [("rho", (3, 40)), ("tau", ("micro", 2)), ("latency", (1, 9))])
def test_each_copy_of_any_figure_has_the_numbers_of_that_setting(word_list, key, values):
    compared = ta.State(list=word_list, each={key: values})
    singles = [ta.State(list=word_list, **{key: value}) for value in values]
    for number, spec in figures_for(compared.dataset).items():
        if spec.slow or spec.draws or key not in spec.moved_by:
            continue
        data = ta.Figure(number, compared).data
        for value, single in zip(values, singles, strict=True):
            for name, expected in ta.Figure(number, single).data.items():
                if f"each_{key}" in data[name]:
                    own = data[name][data[name][f"each_{key}"] == value].drop(columns=f"each_{key}")
                    pd.testing.assert_frame_equal(own.reset_index(drop=True), expected, check_dtype=False)


def test_copies_share_their_axes():
    plots = ta.Figure("spectrum", ta.State(each="rho:2,10,100")).plots[::2]
    ((start, end),) = {(plot.y_range.start, plot.y_range.end) for plot in plots}
    assert start < tl.Diffusion(tl.hkllt(), rho=100).slowest and end > 1


@pytest.mark.parametrize(
    "text", ["rho", "rho:2", "rho:2,2", "rho:0,2", "theme:light,dark", "tau:1,2,3,4,5,6,7"]
)
def test_a_bad_comparison_is_refused(text):
    with pytest.raises(ValueError, match="each"):
        ta.State(each=text)


def test_a_comparison_may_be_typed_loosely():
    assert ta.State(each=" ρ = 2, 10 ").each == ta.State(each={"rho": [2, 10]}).each == "rho:2,10"


def test_a_highlight_names_a_word_a_group_a_level_or_a_scale():
    given = ["LAMP", "Furniture", "concrete", "categories", "scale:meso"]
    assert [ta.State(highlight=name).highlight for name in given] == [
        *("lamp", "furniture", "concrete", "categories", "meso")
    ]
    with pytest.raises(ValueError, match="word or a group"):
        ta.State(highlight="sofa")
    state = ta.State(highlight="lamp")
    state.list = "network"
    assert state.highlight == ""


def test_subjects_with_one_name_can_all_be_named():
    hierarchy = tl.Hierarchy({"a": {"fruit": ["fruit", "meso"], "x": ["y"]}, "b": {"fruit": ["fig"]}})
    names = Scene.of(ta.State(hierarchy=hierarchy)).subjects.names
    assert len(set(names)) == len(names) and {"a/fruit", "b/fruit", "scale:meso"} <= set(names)
    assert ta.State(hierarchy=hierarchy, highlight="b/fruit").highlight == "b/fruit"


def test_a_link_holds_no_uploaded_word():
    state = ta.State(hierarchy=tl.Hierarchy({"a": ["x", "secret"], "b": ["z", "w"]}))
    state.param.update(highlight="secret", each="word:secret,z")
    assert "secret" not in link.to_query(state)
    state.highlight = "words"
    assert "highlight=words" in link.to_query(state)


@pytest.mark.parametrize("word_list", ["hkllt", "four-level", "network"])
def test_a_mark_that_chooses_a_word_stands_for_that_word(word_list):
    scene = Scene.of(ta.State(list=word_list))
    checked = 0
    for spec in figures_for(scene.dataset).values():
        for columns in () if spec.draws else spec.frame(scene).values():
            if isinstance(columns, dict) and {"pick", "subject"} <= set(columns):
                for pick, subject in zip(columns["pick"], columns["subject"], strict=True):
                    if pick.startswith("word="):
                        assert scene.subjects.names[int(subject)] == pick.removeprefix("word="), spec.name
                        checked += 1
    assert checked > 300


def test_a_state_comes_from_a_link():
    first = ta.State(list="four-level", rho=30, position=2, latency=4, each="tau:1,2", highlight="meso")
    second = ta.State.from_link(f"http://localhost:5006/app?{link.to_query(first)}#figure-3")
    assert link.texts(second) == link.texts(first)
    assert ta.State.from_link("rho=30&tau=macro", rho=5).rho == 5
    with pytest.raises(ValueError, match="rho"):
        ta.State.from_link("?rho=0")


def test_a_link_to_an_upload_needs_the_data():
    hierarchy = tl.Hierarchy({"a": ["x", "y"], "b": ["z", "w"]})
    state = ta.State.from_link("?list=upload&rho=4&scales=levels", hierarchy=hierarchy)
    assert (state.hierarchy, state.rho) == (hierarchy, 4)
    with pytest.raises(ValueError, match="list"):
        ta.State.from_link("?list=upload")
