"""Recordings and solved exercises outlive whatever else a reader does, and the replay follows their edits."""

import numpy as np
import pytest

import trajlift_core as tl
from tests.browser.reference import MOVING, PAUSES, close
from tests.browser.test_memory import RECALLS, WORDS, reload
from tests.browser.test_replay import check, plays_past
from tests.driver import SOURCES
from tests.oracle import Dense

pytestmark = pytest.mark.browser
TREE = tl.hkllt().to_tree()
RECORDED = ["1 Laos", "2 mustard greens", "3 aunt"]


def record(page, text="Laos mustard greens aunt"):
    page.click("#record").click("#take-typing").page.keyboard.type(text, delay=10)
    return page.click("#finish-take")


def words_on_show(page):
    return page.figure("pause")["steps"]["label"].tolist()


def test_a_recording_outlives_another_list_a_reload_and_another_link(visit, server):
    page = reload(record(visit()).choose("list", "uneven")).choose("list", "hkllt")
    assert words_on_show(page) == RECORDED
    page.open(f"{server.url}?rho=20")
    assert page.query().startswith("rho=20") and len(words_on_show(page)) == 8
    assert words_on_show(page.click("#show-recording")) == RECORDED
    assert reload(page.click("#unrecord")).page.locator("#show-recording").count() == 0


def test_a_recording_outlives_a_reload_that_forgets_a_file_and_returns_with_that_file(visit):
    page = record(visit())
    page.drop("hierarchy", WORDS).drop("recalls", RECALLS)
    assert "Load the files again" in reload(record(page, "fig cat")).text("#notes")
    assert words_on_show(page.click("#show-recording")) == RECORDED
    assert words_on_show(page.drop("hierarchy", WORDS)) == ["1 fig", "2 cat"]


def test_a_slide_that_was_opened_by_name_keeps_its_recording_through_a_reload(visit):
    assert words_on_show(reload(record(visit("figure=pause")))) == RECORDED


def test_reset_and_set_up_say_where_the_recording_is(visit):
    page = record(visit()).click("#exercise-1 summary")
    for button in ("#reset", "#exercise-1 [data-set]"):
        assert "Your recording is kept" in page.click(button).text("#notes"), button
        assert words_on_show(page.click("#show-recording")) == RECORDED


def test_a_typo_costs_only_its_own_word(visit):
    page = record(visit(), "desk lmap mirror aunt")
    assert "left out: lmap" in page.text("#notes")
    assert words_on_show(page) == ["1 desk", "2 mirror", "3 aunt"]


def test_an_input_method_ends_a_word_only_when_it_has_finished(visit):
    page = visit("lang=zh").click("#record").click("#take-typing")
    devtools = page.page.context.new_cdp_session(page.page)

    def compose(text):
        devtools.send("Input.imeSetComposition", {"text": text, "selectionStart": 0, "selectionEnd": 0})

    def said():
        return page.page.locator("#said li").all_inner_texts()

    compose("shu zhuo ")
    assert said() == []
    page.page.keyboard.insert_text("书桌")
    # Safari ends the composition first, and then sends the Enter that confirmed it.
    page.page.dispatch_event("#saying", "keydown", {"key": "Enter", "keyCode": 229})
    assert said() == []
    compose("，")
    page.page.keyboard.insert_text("，")
    assert said() == ["书桌"] and page.page.input_value("#saying") == ""


def test_done_marks_outlive_the_next_exercise_and_a_reload(visit):
    page = visit().click("#exercise-1 summary").click("#exercise-2 summary")
    assert page.click("#exercise-1 button:not([type])").page.is_hidden("#exercise-1 .solved")
    page.type("exercise1-rho", 60).click("#exercise-1 [value=falls]").click("#exercise-1 button:not([type])")
    colours = page.page.locator("#exercise-1 .verdict").evaluate_all(
        "all => all.map(one => getComputedStyle(one).color)"
    )
    assert page.page.is_hidden("#exercise-1 .solved") and len(set(colours)) == 2
    page.click("#exercise-1 [value=stays]").click("#exercise-1 button:not([type])")
    page.click("#exercise-2 [data-set]")
    for _ in range(2):
        assert "Done" in page.text("#exercise-1 summary") and "Done" not in page.text("#exercise-2 summary")
        reload(page.click("#theme"))


def test_the_replay_follows_an_edited_pause(visit):
    page = visit("figure=pause,replay", **MOVING).type("bar-latency", 15)
    pauses = [15, *PAUSES[1:]]
    assert check(plays_past(page, 4).click("#replay"), pauses=pauses) < 15
    assert "waits 15 s after “desk”" in page.caption("replay")
    close(page.figure("replay")["data"]["time"], np.append(0, np.cumsum(pauses[:-1])))
    page.page.press("#bar-replay", "End")
    assert check(page.settle(), pauses=pauses) == pytest.approx(sum(pauses[:-1]) + 2)
    # Once on the graph, and once on the timeline.
    assert page.from_menu("replay", "svg").count(b">onion<") == 2


def test_arrow_keys_in_the_move_list_make_one_move(visit):
    page = visit("word=lamp&moved=desk:countries").look_at("graph")
    page.page.focus("#fig-graph-category")
    for category in ("vegetables", "countries", "relatives"):
        page.page.keyboard.press("ArrowUp")
        assert f"moved=desk:countries,lamp:{category}" in page.settle().query().split("&")
    assert "moved=desk:countries" in page.click("#unmove").query().split("&")


def test_a_slider_is_painted_from_frames_fetched_ahead_with_no_reply(reader, server):
    page, replies, is_cut_off = reader(), [], False

    def relay(socket):
        def pass_on(message):
            if not is_cut_off:
                replies.append(message)
                socket.send(message)

        socket.connect_to_server().on_message(pass_on)

    page.page.route_web_socket("**/ws*", relay)
    page.open(f"{server.url}?figure=cosines&tau=1")
    slider = page.page.locator("#bar-tau")
    next_stop = int(slider.input_value()) + 1
    for _ in range(300):
        slider.dispatch_event("pointerover")  # again and again, because a busy server may decline
        if any('\\"ahead\\":[{' in message for message in replies):
            break
        page.page.wait_for_timeout(100)
    page.settle()
    is_cut_off = True
    slider.fill(str(next_stop))
    tau = float(slider.get_attribute("data-stops").split()[next_stop])
    close(page.page.evaluate(SOURCES, 4)["cells"]["cosine"], Dense(TREE, 10).cosines(tau).ravel())
