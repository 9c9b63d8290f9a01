"""The explainer as a text: its order, its symbols, and what it says while another list is on show."""

import re
from html import unescape

import pytest
from trajlift_app import State
from trajlift_app.drawing.scene import Scene
from trajlift_app.pages.symbols import SYMBOLS, VALUE_SLOT, present_value
from trajlift_app.server.visitor import Visitor
from trajlift_app.state import link

import trajlift_core as tl
from tests.oracle import even_tree

MAIN_LINE = [24, 1, 2, 28, 3, 4, 29, *range(5, 13)]


def page(query="", **values):
    return Visitor(State(**values), query).document(bokeh_url="unused")


def prose_of(html):
    """The main line, without the tour, the exercises and the figures."""
    return " ".join(re.findall(r'<div class="prose".*?</div>', html, re.DOTALL))


def test_the_figures_stand_in_reading_order_and_only_the_first_fourteen_show_numbers():
    html = page()
    order = [int(number) for number in re.findall(r'<figure[^>]* data-figure="(\d+)"', html)]
    assert order == [*MAIN_LINE, 25, 30, 31, 13, 14, 26]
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


def test_the_main_line_has_at_most_3500_words_with_its_captions():
    main = page().split("<main>")[1].split('id="more"')[0]
    assert [int(number) for number in re.findall(r'data-figure="(\d+)"', main)] == MAIN_LINE
    read = re.sub(r"</summary>.*?</details>|<select.*?</select>", " ", main, flags=re.DOTALL)
    words = re.sub(r"<[^>]*>", " ", re.sub(r"<math.*?</math>", "x", read)).split()
    assert "Heat reaches a word’s closest neighbours first" in read and 2500 < len(words) <= 3500


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_every_figure_that_the_prose_names_is_a_link_to_one_that_it_has_passed(lang):
    html = page(f"lang={lang}")
    assert not re.search(r"([Ff]igure|图)\s\d", re.sub(r"<a .*?</a>", "", prose_of(html), flags=re.DOTALL))
    links = [*re.finditer(r'href="#(figure-\d+)"', html)]
    assert len(links) > 15 and all(html.index(f'id="{one[1]}"') < one.start() for one in links)


def phrases_of(html):
    return [unescape(query) for query in re.findall(r'<a class="phrase" href="\?([^"]*)"', html)]


def test_both_languages_have_the_same_phrases():
    english = phrases_of(page())
    assert {"rho=1", "highlight=furniture", "highlight=words"} <= set(english)
    assert sorted(english) == sorted(phrases_of(page("lang=zh")))


@pytest.mark.parametrize(
    "values", [{}, {"list": "network"}, {"hierarchy": tl.Hierarchy({"a": ["words", "x"], "b": ["y", "z"]})}]
)
def test_every_phrase_can_be_pressed_on_any_list(values):
    queries = phrases_of(page(**values))
    for query in queries:
        link.open_strictly(State(**values), query)
    assert "rho=1" in queries and (not values or "highlight=furniture" not in queries)
