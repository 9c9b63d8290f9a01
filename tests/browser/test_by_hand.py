"""Marks that are dragged or clicked, with a mouse and with a finger."""

import numpy as np
import pytest

import trajlift_core as tl
from tests.browser.reference import MOVING, close
from tests.delay import delayed
from tests.oracle import Dense

pytestmark = pytest.mark.browser
TREE = tl.hkllt().to_tree()
MESO = Dense(TREE, 10).scale_times[1]
RANGE = """(name) => {
  const { start, end } = [...Bokeh.index].find((view) => view.model.name === name).model.x_range;
  return [start, end];
}"""


def settings(page):
    return dict(pair.split("=") for pair in page.query().split("&"))


def drag(page, number, start, end, plot="", touch=False):
    points = [page.place(number, *point, plot) for point in (start, end)]
    return settings((page.touch_drag if touch else page.drag)(*points))


@pytest.mark.parametrize("touch", [False, True])
@pytest.mark.newest
def test_each_mark_sets_what_it_shows(visit, touch):
    page = visit(width=390, has_touch=True) if touch else visit()
    drag(page, 3, (2.54, 0), (3.5, 0), "-entropy", touch)
    assert page.figure("heat")["gauge"]["entropy"][0] == pytest.approx(3.5, abs=0.03)
    tau = float(settings(page)["tau"])
    tau = float(drag(page, 6, (1 / tau, 0.7), (2, 0.7), touch=touch)["tau"])
    assert tau == pytest.approx(0.5, rel=0.05)
    tau = float(drag(page, 7, (tau, 0.4), (6, 0.4), touch=touch)["tau"])
    assert tau == pytest.approx(6, rel=0.05)
    found = drag(page, 26, (tau, 10), (0.2, 40), touch=touch)
    assert [float(found[key]) for key in ("tau", "rho")] == pytest.approx([0.2, 40], rel=0.06)
    close(
        page.figure("cosines")["cells"]["cosine"],
        Dense(TREE, float(found["rho"])).cosines(float(found["tau"])).ravel(),
    )
    found = drag(page, 9, (10.7, 2), (7.7, 2), "-timeline", touch)
    assert found["position"] == "3" and float(found["latency"]) == pytest.approx(4, abs=0.21)
    found = drag(page, 10, (float(found["latency"]), 0.1), (17, 0.1), touch=touch)
    assert float(found["latency"]) == pytest.approx(17, abs=0.21)
    assert drag(page, 10, (17, 0.1), (-0.69, 0.1), touch=touch)["latency"] == "0"
    for handle in page.page.locator(".handle:not(.name)").all():
        box = handle.bounding_box()
        assert min(box["width"], box["height"]) >= 24
        assert handle.evaluate("(element) => getComputedStyle(element).cursor") != "auto"


def test_a_name_is_as_good_as_its_dot(visit):
    page = visit()
    for number, plot, at in ((1, "", 4), (3, "-graph", 9)):
        nodes = page.figure(number)["nodes"]
        x, y = page.place(number, nodes["x"][at], nodes["y"][at], plot)
        page.page.mouse.click(x + 8, y - 17)
        page.page.wait_for_function(
            "(word) => document.getElementById('bar-word').value === word", arg=nodes["label"][at]
        )
    page.page.mouse.click(*page.place("cosines", -3, 14))
    assert settings(page.settle())["word"] == "lamp"
    nodes = page.figure("graph")["nodes"]
    page.page.mouse.move(*page.place("graph", nodes["x"][6], nodes["y"][6]), steps=3)
    page.page.locator(".bk-tooltip-content", has_text="Laos").first.wait_for()
    page.page.mouse.down()
    page.page.locator(".bk-tooltip-content:visible").wait_for(state="hidden")


@pytest.mark.parametrize("touch", [False, True])
def test_a_word_is_dragged_into_another_category_and_back(visit, touch):
    page = visit("tau=1&word=aunt", has_touch=touch, width=390 if touch else 1280)
    nodes = page.figure("graph")["nodes"]
    desk, lamp = ((nodes["x"][at], nodes["y"][at]) for at in (12, 14))
    assert "moved" not in drag(page, 1, lamp, desk, touch=touch)
    found = drag(page, 1, desk, (0.25, 0.3), touch=touch)
    assert (found["moved"], found["word"]) == ("desk:relatives", "desk")
    for one in (page, visit(page.query())):
        cells = one.figure("cosines")["cells"]
        assert cells["cosine"][cells["label"] == "desk – aunt"] == pytest.approx(0.632351, abs=1e-6)
    assert len(np.unique(page.figure("spectrum")["dots"]["eigenvalue"].round(6))) > 4
    assert "moved" not in settings(page.click("#unmove"))
    close(page.figure("cosines")["cells"]["cosine"], Dense(TREE, 10).cosines(1).ravel())


def test_a_word_is_moved_by_keyboard_and_the_outline_shows_it(visit):
    page = visit("word=lamp").look_at("graph")
    page.page.focus("#fig-graph-category")
    page.page.keyboard.press("ArrowUp")
    assert settings(page.settle())["moved"] == "lamp:vegetables"
    assert page.page.evaluate("document.activeElement.id") == "fig-graph-category"
    assert "onion, lamp" in page.reach("#hierarchy-text").input_value()
    assert "洋葱, 台灯" in page.click("#lang").page.input_value("#hierarchy-text")


def test_axes_hold_still_in_a_drag_and_fit_after_it(visit):
    page = visit("figure=7", **MOVING)
    before, slider = page.page.evaluate(RANGE, "figure-7"), page.page.locator("#bar-rho").bounding_box()
    assert before[0] > 0.01 and before[1] < 200
    page.page.mouse.move(slider["x"] + slider["width"] / 2, slider["y"] + 10)
    page.page.mouse.down()
    page.page.mouse.move(slider["x"] + slider["width"], slider["y"] + 10, steps=4)
    page.page.wait_for_timeout(1000)
    assert page.page.input_value("#bar-rho-box") == "100" and page.page.evaluate(RANGE, "figure-7") == before
    page.page.mouse.up()
    assert page.settle().page.evaluate(RANGE, "figure-7")[1] > 20 * before[1]


def test_over_a_slow_line_a_drag_ends_on_its_last_value(reader, server):
    with delayed(server.url, 0.2) as url:
        page = reader().open(f"{url}?figure=4,7")
        start, end = page.place("cosine-curves", MESO, 0.4), page.place("cosine-curves", 20, 0.4)
        tau = float(settings(page.type("bar-rho", 10).drag(start, end, steps=40))["tau"])
        assert tau == pytest.approx(20, rel=0.05)
        close(page.figure("cosines")["cells"]["cosine"], Dense(TREE, 10).cosines(tau).ravel())
        page.page.close()
