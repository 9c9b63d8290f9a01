"""What helps a newcomer through the pages: arriving controls, symbols, steps and the context window."""

import pytest

from tests.browser.reference import close

pytestmark = pytest.mark.browser


def in_bar(page, selector=""):
    """The controls that have joined the bar, and that match a further selector."""
    parts = page.page.locator(f".bar [data-taught]:not(.untaught){selector}")
    return set(parts.evaluate_all("(parts) => parts.map((part) => part.dataset.taught)"))


def test_controls_join_the_bar_when_they_are_taught_and_dim_when_they_move_nothing(visit):
    page = visit()
    assert in_bar(page) == set() and "meso" not in page.text("#figure-24")
    assert in_bar(page.look_at("graph")) == {"rho", "word"}
    assert in_bar(page.look_at("heat")) == {"rho", "word", "tau", "pin"} and in_bar(page, ".idle") == set()
    assert "scale" in in_bar(page.look_at("low-pass"))
    assert in_bar(page.look_at("graph"), ".idle") == {"tau", "scale", "pin"}
    assert "scale" in in_bar(page.click("#theme"))


def test_the_page_does_not_jump_when_a_control_arrives(visit):
    page = visit(width=375)
    place = "document.getElementById('graph').offsetTop"
    before = page.page.evaluate(place)
    assert "scale" in in_bar(page.look_at("low-pass")) and page.page.evaluate(place) == pytest.approx(
        before, abs=1
    )


@pytest.mark.parametrize("way", ["hover", "tap", "focus"])
def test_a_symbol_shows_its_meaning_and_its_present_value(visit, way):
    page = visit("r=5", width=375, has_touch=True)
    symbol = page.page.locator("[data-symbol=gamma]").first
    symbol.evaluate("(symbol) => symbol.scrollIntoView({block: 'center'})")
    getattr(symbol, way)()
    assert "how steeply" in page.settle().text("#symbol-tip")
    assert page.text("#symbol-value") == "Now 1.56."  # 4 / ln 13
    box = page.page.locator("#symbol-tip").bounding_box()
    assert box["x"] >= 0 and box["x"] + box["width"] <= 375
    page.page.keyboard.press("Escape")
    assert page.page.is_hidden("#symbol-tip")


def test_heat_is_stepped_by_keyboard_and_put_on_a_word_by_a_click(visit):
    page = visit("figure=heat-steps")
    page.page.focus("[data-count]")
    for _ in range(2):  # without waiting, so that no press may be lost
        page.page.keyboard.press("Enter")
    words = page.settle().figure("heat-steps")["words"]
    close(words["heat"], [0.625, 0.375])
    page.page.mouse.click(*page.place("heat-steps", words["x"][1], words["y"][1]))
    page.page.wait_for_function("location.search.includes('heated=lamp')")
    close(page.figure("heat-steps")["words"]["heat"], [0, 1])


def test_the_context_window_slides_and_follows_its_width(visit):
    page = visit("page=vectors&context=1&learners=glove")
    words = page.page.locator("#corpus-window .sentence").first.locator("span")
    words.nth(1).click()
    marked = page.page.locator("#corpus-window .context")
    assert marked.all_inner_texts() == [words.nth(0).inner_text(), words.nth(2).inner_text()]
    page.page.press("#window-slider", "Home")
    assert marked.all_inner_texts() == [words.nth(1).inner_text()]
    assert words.nth(0).inner_text() in page.text("#window-pairs")
