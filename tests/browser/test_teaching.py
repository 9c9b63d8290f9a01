import numpy as np
import pytest

import trajlift_core as tl
from tests.browser.reference import close
from tests.figures import FIGURES
from tests.oracle import Dense

pytestmark = pytest.mark.browser
TREE = tl.hkllt().to_tree()


def test_an_exercise_is_checked_and_has_its_own_controls(visit):
    page = visit().click("#exercise-5 summary").click("#exercise-5 [value=rises]")
    page.click("#exercise-5 button:not([type])")
    assert page.text("#exercise-5-guess").startswith("× Not so: it falls, from 5.09")
    assert page.text("#exercise-5-goal").startswith("× Not yet")
    page.slide("exercise5-rho", 20)
    assert page.click("#exercise-5 button:not([type])").text("#exercise-5-goal").startswith("✓")
    page.click("#exercise-8 summary").slide("exercise8-rho", 4)
    page.slide("exercise8-latency", 20)
    assert page.click("#exercise-8 button:not([type])").text("#exercise-8-goal").startswith("✓")


def test_on_a_phone_a_figures_slider_is_on_screen_with_its_first_plot(visit):
    page = visit(width=390, height=720)
    for name, slider in (("pause", "latency"), ("fusion", "latency"), ("st-xor", "noise")):
        page.page.locator(f"#figure-{FIGURES[name].number}").evaluate("(figure) => figure.scrollIntoView()")
        assert 300 < page.settle().page.locator(f"#fig-{name}-{slider}").bounding_box()["y"] < 700


def test_the_bars_scale_moves_the_recalls_figures_too(visit):
    page, dense = visit().click("#bar-tau-macro"), Dense(TREE, 10)
    close(page.figure("pause")["bars"]["z"], dense.heat("desk", dense.scale_times[2]))
    assert "ρ = 10, τ = 4.83" in page.click("#pin").type("bar-rho", 3).text("#pinned")


@pytest.mark.parametrize("place", ["own", "figure-18"])
def test_an_old_link_to_your_data_finds_its_page(reader, server, place):
    page = reader().open(f"{server.url}?rho=20#{place}")
    assert 0 <= page.page.locator(f"#{place}").bounding_box()["y"] < 200
    assert page.query() == "rho=20&tau=meso&word=desk&page=data"


def test_pinned_curves_stay_as_ghosts_and_in_the_link(visit):
    page = visit("figure=7")
    before = page.figure("cosine-curves")["curve:2"]["cosine"]
    after = page.click("#pin").type("bar-rho", 60).figure("cosine-curves")
    close(after["ghost curve:2"]["cosine"], before)
    assert not np.allclose(after["curve:2"]["cosine"], before)
    close(visit(page.query()).figure("cosine-curves")["ghost curve:2"]["cosine"], before)
    assert len(page.click("#pin").figure("cosine-curves")["ghost curve:2"]["cosine"]) == 0


def test_switching_language_and_theme_keeps_the_state(visit):
    page = visit("rho=20&tau=3&word=lamp").click("#lang").click("#theme")
    assert page.query() == "rho=20&tau=3&word=lamp&lang=zh&theme=dark"
    bars = page.figure("heat")["bars"]
    close(bars["heat"], Dense(TREE, 20).heat("lamp", 3))
    assert not any(label.isascii() for label in bars["label"])
    assert "模型翻译" in page.text("footer") and "未采用" in page.type("bar-rho", "x").text("#notes")


def test_keyboard_and_touch(visit):
    page = visit("figure=3", has_touch=True, width=390)
    page.page.touchscreen.tap(*page.place("heat", 0.05, 14))
    page.page.wait_for_function("document.getElementById('bar-word').value === 'lamp'")
    page.page.focus("#bar-rho")
    page.page.keyboard.press("End")
    page.page.keyboard.press("1")
    assert page.settle().query() == "rho=100&tau=micro&word=lamp&figure=3"


def test_with_reduced_motion_play_takes_steps(visit):
    page = visit("figure=4&tau=0", reduced_motion="reduce")
    page.page.keyboard.press("t")
    page.page.wait_for_function("Number(document.getElementById('bar-tau-box').value) > 0")
    assert float(page.page.input_value("#bar-tau-box")) > 0.05


@pytest.mark.parametrize(
    "query",
    [
        "",
        "step=1",
        "page=explore",
        "theme=dark&lang=zh",
        "page=vectors",
        "page=vectors&learners=cbow,subwords&theme=dark&lang=zh",
        "page=data",
        "figure=9,14&theme=dark",
    ],
)
def test_axe_finds_nothing_serious(visit, node_modules, query):
    page = visit(query).settle(everything=True).page
    page.evaluate("document.querySelectorAll('details:not(.menu)').forEach((details) => details.open = true)")
    page.evaluate((node_modules / "axe-core/axe.min.js").read_text("utf-8"))  # the page refuses a script tag
    found = page.evaluate("axe.run().then((result) => result.violations)")
    assert [(v["id"], v["nodes"][0]["html"]) for v in found if v["impact"] in ("serious", "critical")] == []
