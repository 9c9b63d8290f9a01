"""Figure 24 on the first screen, and a recall that the reader records."""

import numpy as np
import pytest
from trajlift_app.commands import main

import trajlift_core as tl
from tests.browser.reference import MOVING, PAUSES, RECALL, close
from tests.driver import SOURCES
from tests.oracle import Dense, stretch

pytestmark = pytest.mark.browser
TREE = tl.hkllt().to_tree()
CLOCK = f"({SOURCES})(24).now.time[0]"


def plays_past(page, seconds):
    page.page.wait_for_function(f"{CLOCK} > {seconds}")
    return page


def stands_still(page):
    before = page.page.evaluate(CLOCK)
    page.page.wait_for_timeout(600)
    return page.page.evaluate(CLOCK) == before


def check(page, rho=10, words=RECALL, pauses=PAUSES, p90=12):
    """Whatever moment is on show has that moment's heat."""
    shown, dense = page.figure("replay"), Dense(TREE, rho)
    starts = np.append(0, np.cumsum(pauses[:-1])).round(9)
    at = np.searchsorted(starts, moment := shown["now"]["time"][0], "right") - 1
    tau = dense.scale_times[1] * stretch(np.minimum(moment - starts[at], pauses[at]), p90=p90)
    close(shown["nodes"]["heat"], dense.heat(words[at], tau))
    return moment


@pytest.mark.parametrize(("width", "height"), [(1280, 800), (390, 720)])
def test_the_first_screen_plays_and_rests_out_of_sight(visit, width, height):
    page = plays_past(visit(width=width, height=height, **MOVING), 0.5)
    for part in ("#figure-24 .plots", "#replay"):
        box = page.page.locator(part).bounding_box()
        assert box["y"] > 0 and box["y"] + box["height"] < height
    assert page.page.locator(".bar").bounding_box()["y"] > height and "replay" not in page.query()
    check(page)
    assert stands_still(page.look_at("pause"))
    moment = page.type("bar-rho", 40).page.evaluate(CLOCK)
    check(plays_past(page.look_at("replay"), moment), 40)


def test_it_is_drawn_with_no_socket(reader, server):
    page = reader().page
    page.route_web_socket("**/ws*", lambda socket: None)
    page.goto(server.url)
    page.wait_for_function(f"document.querySelector('#figure-24 .drawn') && {CLOCK} === 0")
    close(
        page.evaluate(SOURCES, 24)["nodes"]["heat"],
        Dense(TREE, 10).heat("desk", Dense(TREE, 10).scale_times[1]),
    )


def test_pause_scrub_keys_and_link(visit):
    page = plays_past(visit(**MOVING), 1).click("#replay")
    assert stands_still(page) and f"replay={check(page):g}" in page.query()
    page.drag(page.place("replay", 5, 0, "-timeline"), page.place("replay", 20, 0, "-timeline"))
    assert (moment := check(page)) == pytest.approx(20, abs=0.2)
    linked = visit(page.query(), **MOVING)
    assert check(linked) == moment and stands_still(linked)
    assert stands_still(page.click("#theme")) and check(page) == moment
    plays_past(page.click("#replay"), 21).page.press("#fig-replay-replay", "Home")
    assert check(page.settle()) == 0 and stands_still(page)


def test_under_reduced_motion_it_stands_still(visit):
    page = visit(reduced_motion="reduce")
    assert stands_still(page) and check(page) == 0


def test_an_uploaded_sequence_plays(visit):
    page = visit(**MOVING).drop("recalls", ("r.csv", b"id,word,onset\nA,Chile,1\nA,aunt,2.5\nA,Laos,6.5\n"))
    check(
        plays_past(page.look_at("replay"), 2),
        words=["Chile", "aunt", "Laos"],
        pauses=[1.5, 4, np.nan],
        p90=3.75,
    )


def test_an_offline_file_plays_and_its_marks_drag(reader, tmp_path):
    assert main(["export", "--figure", "24,26", "-o", str(tmp_path / "f.html")]) == 0
    page = plays_past(reader(**MOVING).open((tmp_path / "f.html").as_uri()), 3)
    check(page.click("#replay"))
    page.drag(page.place("plane", 1.08, 10), page.place("plane", 10, 100))
    assert page.page.input_value("#bar-rho-box") == "100" and check(page, 100) > 3


def test_a_typed_recall_is_timed_by_the_browser(reader, server):
    page = reader(idles=True).open(f"{server.url}?lang=zh").click("#record")
    assert "书桌" in page.text("#recorder")
    assert "书桌" not in page.click("#take-typing").text("#recorder")
    page.page.evaluate(
        "addEventListener('input', ({ timeStamp }) => (window.keys ??= []).push(timeStamp), true)"
    )
    for text in ("书桌", "lamp ", "sofa,", "姑妈"):
        page.page.keyboard.insert_text(text)
        page.page.wait_for_timeout(350)
        page.page.keyboard.press("Enter")
    pauses = np.diff(page.page.evaluate("keys"))[:2] / 1000
    page.page.keyboard.press("Escape")
    assert "sofa" in page.settle().text("#notes") and "recorded" not in page.query()
    for _ in range(2):
        steps = page.figure("pause")["steps"]
        assert steps["label"].tolist() == ["1 书桌", "2 台灯", "3 姑妈"]
        assert steps["pause"][:2] == pytest.approx(pauses, abs=0.001)
        page.page.reload()
        page.settle()
    assert len(page.click("#unrecord").figure("pause")["steps"]["pause"]) == 8


def test_a_lecturer_clicks_words_in_an_embed(visit):
    page = visit("figure=24", **MOVING).click("#record").click("#take-clicking")
    for word in ("Chile", "onion", "aunt"):
        page.page.get_by_role("button", name=word, exact=True).click()
    page.click("#unsay").click("#finish-take")
    page.page.wait_for_function(
        "document.querySelector('figcaption').textContent.includes('“onion” is unknown')"
    )
    assert "not speech times" in page.caption("replay")
