"""The page remembers: answers, typed text, its place in history, and all it holds when the line drops."""

import sys
from urllib.parse import urlsplit

import numpy as np
import pytest

from tests.browser.reference import close
from tests.driver import BROWSER_OPTIONS, Reader, find_chromium, panel_serve, running
from tests.oracle import Dense

pytestmark = pytest.mark.browser
TREE = {"pets": ["cat", "dog"], "fruit": ["fig", "plum"]}
WORDS = ("h.csv", b"word,category\ncat,pets\ndog,pets\nfig,fruit\nplum,fruit\n")
RECALLS = ("r.csv", b"subject,word,onset\nA,cat,1\nA,dog,2\nA,fig,7\nB,fig,1\nB,plum,4\n")
CHECK = "#exercise-5 button:not([type])"


def reload(page):
    page.query()
    page.page.reload()
    return page.settle()


def test_answers_outlive_new_pages_and_verdicts_never_outlive_their_cause(visit):
    page = visit().click("#exercise-5 summary").click("#exercise-5 [value=falls]").click(CHECK)
    assert page.click("#theme").text("#exercise-5-guess").startswith("✓ Right")
    assert not page.click("#lang").text("#exercise-5-guess").isascii()
    assert reload(page.click("#lang")).text("#exercise-5-guess").startswith("✓ Right")
    page.click("#fig-pause-sequence-next").choose("list", "uneven").choose("list", "hkllt")
    assert page.page.is_checked("#exercise-5 [value=falls]") and page.text("#exercise-5-guess") == ""
    assert page.click(CHECK).click("#exercise-5 [value=rises]").text("#exercise-5-guess") == ""
    assert page.type("bar-rho", 20).click(CHECK).text("#exercise-5-goal").startswith("✓")
    assert page.type("bar-rho", 10).text("#exercise-5-goal") == ""


def test_edited_pauses_outlive_another_sequence_and_a_reload(visit):
    page = visit("latency=15").type("fig-pause-latency", 2.5).choose("fig-pause-position", "2")
    close(reload(page).figure("pause")["steps"]["pause"][:2], [2.5, 1.2])
    page.type("fig-pause-latency", 6).click("#fig-pause-sequence-next").click("#fig-pause-sequence-back")
    close(page.figure("pause")["steps"]["pause"][:2], [2.5, 6])


def test_back_and_forward_stay_in_the_app_and_keep_the_state(visit):
    page = visit().drop("hierarchy", WORDS).type("fig-resolution-rho", 20)
    page.page.go_back()
    page.page.wait_for_selector("#figure-1")
    page.settle().click("a[href='#heat']").type("bar-tau", 2).page.go_back()
    assert "rho=20&tau=2&" in page.settle().query() and "#heat" not in page.page.url
    page.click("#to-vectors").choose("training-context", "3").page.go_back()
    page.page.wait_for_selector("#figure-1")
    assert "page=" not in page.settle().query() and "context=3" in page.query()
    close(page.figure("weights")["cells"]["weight"][:3], [0, 1, 1 / 20])
    page.page.go_forward()
    page.page.wait_for_selector("#figure-21")
    assert "page=vectors" in page.query()


def test_typed_data_outlive_a_reload_and_files_are_never_stored(visit):
    page = visit("rho=12").click("#hierarchy-typed summary").click("#recalls-typed summary")
    page.page.fill("#hierarchy-text", "pets: cat, dog\nfruit: fig, plum")
    page.click("#hierarchy-read").choose("bar-word", "fig").type("bar-tau", 2).reach("#recalls-text").fill(
        "cat 1"
    )
    close(reload(page).figure("heat")["bars"]["heat"], Dense(TREE, 12).heat("fig", 2))
    assert page.reach("#recalls-text").input_value() == "cat 1" and page.text("#notes") == ""
    page.drop("recalls", RECALLS).query()
    assert "subject" not in page.page.evaluate("JSON.stringify(sessionStorage)")
    assert "Load the files again" in reload(page).text("#notes")
    assert page.page.input_value("#hierarchy-text").startswith("pets")


def test_after_a_restart_the_page_sends_again_what_it_holds(reader):
    with panel_serve() as server:
        page = reader().open(f"{server.url}?rho=12").upload("study", [WORDS, RECALLS])
        page.choose("bar-word", "fig").type("fig-pause-latency", 9).click("#recalls-typed summary")
    page.page.wait_for_selector("#lost")
    page.page.fill("#fig-resolution-rho-box", "20")
    page.page.press("#fig-resolution-rho-box", "Enter")
    page.page.fill("#recalls-text", "half typ")
    with panel_serve(port=urlsplit(server.url).port) as again:
        page.page.wait_for_selector("#lost", state="hidden")
        dense = Dense(TREE, 20)
        close(page.settle().figure("heat")["bars"]["heat"], dense.heat("fig", dense.scale_times[1]))
        close(page.figure("pause")["steps"]["pause"], [9, 5, np.nan])
        assert page.reach("#recalls-text").input_value() == "half typ" and page.text("#notes") == ""
        assert "Traceback" not in again.log()
        page.page.close()
    page.forgive_lost_connections()


@pytest.mark.parametrize("how", ["closed", "closed after beforeunload", "silent"])
def test_a_dropped_line_is_opened_again(reader, server, how):
    page, lines = reader(), []

    def relay(line):
        lines.append((line, line.connect_to_server()))

    page.page.clock.install()
    page.page.route_web_socket("**/ws*", relay)
    page.open(server.url).drop("hierarchy", WORDS).look_at("heat")
    if how == "silent":
        lines[0][1].on_message(lambda message: None)
    else:
        if "beforeunload" in how:
            page.page.evaluate("dispatchEvent(new Event('beforeunload'))")
        lines[0][0].close()
    page.page.select_option("#bar-word", "plum")
    page.page.wait_for_timeout(300)
    if how == "silent":
        page.page.clock.fast_forward(21_000)
    assert "“plum”" in page.caption("heat") and len(lines) == 2 and not page.page.is_visible("#lost")


# Chromium keeps no page that has used a websocket and is marked no-store, as Bokeh's are.
CACHEABLE = """
import sys, panel as pn, tornado.web, trajlift_app as ta
class Cacheable(tornado.web.OutputTransform):
    def transform_first_chunk(self, status, headers, chunk, finishing):
        headers["Cache-Control"] = "private"
        return status, headers, chunk
apps = {"app": ta.explainer}
pn.serve(apps, port=int(sys.argv[1]), address="localhost", show=False, transforms=[Cacheable])
"""


def test_a_page_from_the_back_forward_cache_is_live(playwright_driver):
    browser = playwright_driver.chromium.launch(
        executable_path=find_chromium(playwright_driver, whole=True),
        args=BROWSER_OPTIONS,
        ignore_default_args=["--disable-back-forward-cache"],
    )
    with running([sys.executable, "-c", CACHEABLE, "{port}"]) as server:
        page = Reader(browser.new_page()).open(server.url).drop("hierarchy", WORDS).look_at("heat")
        page.query()
        page.page.evaluate("addEventListener('pageshow', (event) => (window.restored = event.persisted))")
        devtools = page.page.context.new_cdp_session(page.page)  # Playwright loses track of a restored page

        def run(script):
            return devtools.send("Runtime.evaluate", {"expression": script})["result"].get("value")

        def soon(script):
            return any(run(script) or page.page.wait_for_timeout(100) for _ in range(600))

        page.page.goto(server.url.removesuffix("app") + "static/js/bokeh.min.js")
        run("history.back()")
        assert soon("window.restored")
        run("""var word = document.getElementById("bar-word");
               word.value = "plum";
               word.dispatchEvent(new Event("change", {bubbles: true}));""")
        assert soon("document.querySelector('#figure-3 figcaption').textContent.includes('“plum”')")
    browser.close()


def test_typing_in_the_bar(visit):
    page = visit().look_at("pause")
    top = page.page.evaluate("scrollY")
    box = page.page.locator("#bar-tau-box").bounding_box()
    page.page.mouse.click(box["x"] + 9, box["y"] + 9, click_count=3)
    page.page.keyboard.type("1,000\n", delay=30)
    assert "tau=1000&" in page.settle().query() and abs(page.page.evaluate("scrollY") - top) < 2
    assert "tau=0.125&" in page.type("bar-tau", "0,125").query()


def test_an_error_note_names_its_control_and_goes_with_the_error(visit):
    page = visit("r=99").type("bar-rho", "x").type("bar-rho", 0)
    assert page.text("#notes span") == "ρ: “0” was not used. It must be a number from 1 to 100."
    assert page.type("bar-tau", 1).text("#notes") and page.type("bar-rho", 5).text("#notes") == ""


def test_an_export_shows_progress_and_stops(visit):
    page = visit("rho=37")
    page.page.click("#export")
    page.page.wait_for_function("document.querySelector('#tasks progress')?.value > 0")
    page.page.click("#tasks button", delay=600)
    page.page.wait_for_selector("#tasks div", state="detached")
    assert page.settle().text("#notes") == ""


def test_a_drop_is_sorted_again_by_hand_and_undone(visit):
    page = visit().drop("hierarchy", WORDS).drop("recalls", RECALLS)
    assert "What is r.csv?" in page.click("#sort-again").text("#study-card")
    assert "16 words" in page.click("#undo").click("#undo").click("#undo").text("#hierarchy-card")
    page.drop("hierarchy", WORDS).drop("recalls", RECALLS).click("#sort-again")
    close(page.click("#unclear-1-recalls").figure("pause")["steps"]["pause"], [1, 5, np.nan])
