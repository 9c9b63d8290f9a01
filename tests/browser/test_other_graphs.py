"""Second categories by mouse and by keyboard, the card "Graph", and a graph in an offline file."""

import pytest
from trajlift_app.commands import main

import trajlift_core as tl
from tests.browser.reference import close
from tests.oracle import Dense, with_second_category

pytestmark = pytest.mark.browser
HKLLT = tl.hkllt().to_tree()
BRIDGED = with_second_category(HKLLT, "desk", "aunt")
DUCKS = {"pets": ["cat", "duck"], "farm": ["cow", "pig"]}


def test_a_word_dragged_with_shift_is_in_both_categories(visit):
    page = visit("tau=1&word=aunt")
    nodes = page.figure("graph")["nodes"]
    desk, relatives = page.place("graph", nodes["x"][12], nodes["y"][12]), page.place("graph", 0.25, 0.3)
    page.page.keyboard.down("Shift")
    page.drag(desk, relatives)
    page.page.keyboard.up("Shift")
    assert "also=desk:relatives" in page.query() and "moved" not in page.query()
    close(page.figure("cosines")["cells"]["cosine"], Dense(HKLLT, 10, BRIDGED).cosines(1).ravel())
    assert "also" not in page.click("#clear-also").query()


def test_the_keyboard_steps_through_second_categories(visit):
    page = visit("word=desk").look_at("graph")
    page.page.focus("#fig-graph-second_category")
    for key, also in (("ArrowDown", "desk:relatives"), ("ArrowDown", "desk:countries"), ("Home", "")):
        page.page.keyboard.press(key)
        assert page.settle().query().partition("also=")[2] == also
        assert page.page.evaluate("document.activeElement.id") == "fig-graph-second_category"


def test_all_categories_count_and_a_file_takes_their_place(visit):
    words = b"word,category\ncat,pets\nduck,pets\ncow,farm\npig,farm\nduck,farm\n"
    page = visit("page=data").drop("hierarchy", ("ducks.csv", words)).click("#use-papers")
    assert page.page.get_attribute("#use-graph-all", "aria-pressed") == "true"
    expected = Dense(DUCKS, 10, with_second_category(DUCKS, "duck", "cow")).weights
    close(page.figure("weights")["cells"]["weight"], expected.ravel())
    page.drop("graph", ("<b>pairs.csv", b"cat,pig,3\nduck,cow,2\ncat,cow,1\n"))
    close(page.figure("weights")["cells"]["weight"][:8], [0, 0, 1 / 3, 1, 0, 0, 2 / 3, 0])
    page.choose("graph-values", "similarities")
    page.type("bar-rho", 10)
    assert page.text("#graph-clear") == "Remove <b>pairs.csv"
    close(page.figure("weights")["cells"]["weight"][:8], [0, 0.01, 0.01, 1, 0.01, 0, 0.1, 0.01])
    assert not page.page.locator("#fig-graph-second_category").count()


def test_an_offline_file_and_a_picture_keep_the_graph(reader, tmp_path):
    options = ["export", "--state", "also=desk:relatives&tau=1", "--figure", "cosines"]
    file = tmp_path / "talk.html"
    assert main([*options, "-o", str(file)]) == 0
    page = reader().open(file.as_uri())
    rho = page.slide("bar-rho", 30)
    expected = Dense(HKLLT, rho, BRIDGED).cosines(1).ravel()
    assert page.figure("cosines")["cells"]["cosine"] == pytest.approx(expected, abs=0.01)
    assert "“desk” also in “relatives”" in page.from_menu("cosines", "svg").decode()
