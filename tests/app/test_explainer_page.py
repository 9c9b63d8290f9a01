"""The explainer as a text: its order, its symbols, and what it says while another list is on show."""

import re

import pytest
from trajlift_app import State
from trajlift_app.drawing.scene import Scene
from trajlift_app.pages.symbols import SYMBOLS, VALUE_SLOT, present_value
from trajlift_app.server.visitor import Visitor

import trajlift_core as tl
from tests.oracle import even_tree


def page(query="", **values):
    return Visitor(State(**values), query).document(bokeh_url="unused")


def prose_of(html):
    """The main line, without the tour, the exercises and the figures."""
    return " ".join(re.findall(r'<div class="prose".*?</div>', html, re.DOTALL))


def test_the_figures_stand_in_reading_order_and_only_the_first_fourteen_show_numbers():
    html = page()
    order = [int(number) for number in re.findall(r'<figure[^>]* data-figure="(\d+)"', html)]
    opening = [24, 1, 2, 28, 3, 4, 25, 29, 5, 6, 7, 30, 8]
    assert order[0] == 24 and [number for number in order if number in opening] == opening
    assert [number for number in order if number <= 14] == list(range(1, 15)) and order[-1] == 26
    for name in ("explainer", "data", "vectors"):
        assert not re.findall(r"[Ff]igures? (?:1[5-9]|[23]\d)\b", page(f"page={name}"))


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_every_symbol_is_used_and_the_tab_key_reaches_it(lang):
    marked = re.findall(r'<[^>]* data-symbol="(\w+)"([^>]*)>', page(f"lang={lang}"))
    assert {name for name, attributes in marked if "tabindex" in attributes} == set(SYMBOLS)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("gamma", "0.78"),
        ("fastest", "1.29"),
        ("scale_time", "4.83 for macro"),
        ("heat", "0.405"),
        ("fused", "32"),
    ],
)
def test_a_symbol_tells_its_present_value(name, value):
    assert value in present_value(Scene.of(State()), name)[VALUE_SLOT]


@pytest.mark.parametrize("values", [{"list": "uneven"}, {"hierarchy": tl.Hierarchy(even_tree(30, 12))}])
def test_every_symbol_has_a_value_on_other_lists(values):
    scene = Scene.of(State(**values))
    sentences = [present_value(scene, name)[VALUE_SLOT] for name in SYMBOLS if SYMBOLS[name].value]
    assert all(sentences) and "nan" not in " ".join(sentences)


def test_the_prose_names_no_word_of_the_default_list_above_another_list():
    default_words = re.compile(r"\b(desk|lamp|onion|aunt)\b", re.IGNORECASE)
    assert default_words.search(prose_of(page()))
    edited = page("moved=desk:relatives"), page("also=desk:relatives")
    for other in (page(hierarchy=tl.Hierarchy(even_tree(3, 3))), *edited):
        assert prose_of(other) and not default_words.search(prose_of(other))
