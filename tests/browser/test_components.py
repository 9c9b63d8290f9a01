"""The Panel components in a user's own app."""

import contextlib
import itertools
import re
import sys

import pytest
from playwright.sync_api import TimeoutError as PlaywrightTimeout
from playwright.sync_api import expect
from trajlift_app.text import text_for

from tests.browser.component_pages import TREE, click_row, column, place, shows
from tests.browser.reference import close
from tests.driver import panel_serve, running
from tests.oracle import Dense
from tests.public_data import ROOT

pytestmark = pytest.mark.browser


@pytest.mark.newest
def test_the_documented_dashboard(reader, tmp_path):
    code = re.search(r"```python\n(.*?)```", (ROOT / "docs/components.md").read_text(encoding="utf-8"), re.S)[
        1
    ]
    (tmp_path / "dashboard.py").write_text(code, encoding="utf-8")
    with panel_serve(tmp_path / "dashboard.py") as server:
        page = reader().page
        page.goto(server.url)
        shows(page, 10, "meso")
        plots = page.evaluate("[...Bokeh.index.all_views()].filter((v) => v.frame).map((v) => v.model.id)")
        meso = (box := page.get_by_label("τ", exact=True)).input_value()
        page.locator(".noUi-handle").first.press("End")
        shows(page, 100, "meso")
        expect(box).not_to_have_value(meso, timeout=60_000)  # or its new value would replace what is typed
        box.fill("2.5")
        page.keyboard.press("Enter")
        shows(page, 100, 2.5)
        click_row(page, 5)
        page.get_by_text("Switzerland – India").wait_for()
        assert page.get_by_label("word").input_value() == "Switzerland" and column(page, 4, "row", "y") == [5]

        page.get_by_role("button", name="▶").click()
        page.wait_for_function(
            "(box) => Number(box.value) > 4", arg=page.get_by_label("τ", exact=True).element_handle()
        )
        page.get_by_role("button", name="macro").click()
        page.get_by_role("button", name="▶").wait_for()
        shows(page, 100, Dense(TREE, 100).scale_times[2])
        assert plots == page.evaluate(
            "[...Bokeh.index.all_views()].filter((v) => v.frame).map((v) => v.model.id)"
        )
        assert "Traceback" not in server.log() and "WARN" not in server.log()


BY_HAND = """
import panel as pn, trajlift_app as ta
state = ta.State()
figures = [ta.Figure(number, state, height=330) for number in (1, 4, 7, 24)]
controls = ta.Controls(state, "tau", "category", "replay", "record")
pn.Column(pn.Row(*figures[:3]), figures[3], controls, sizing_mode="stretch_width").servable()
"""


@pytest.mark.newest
def test_components_are_dragged_played_and_recorded_into(reader, tmp_path):
    (tmp_path / "own.py").write_text(BY_HAND)
    with panel_serve(tmp_path / "own.py") as server:
        page = reader(1400, 1200).page
        page.goto(server.url)
        shows(page, 10, "meso")

        def drag(handle, number, x, y):
            handle.hover()
            page.mouse.down()
            page.mouse.move(*place(page, number, x, y), steps=8)
            page.mouse.up()

        def box_passes(label, value):
            box = page.get_by_label(label, exact=True).element_handle()
            page.wait_for_function("([box, value]) => Number(box.value) > value", arg=[box, value])

        drag(page.locator(".handle.line"), 7, 6, 0.5)
        box_passes("τ", 5.6)
        drag(page.locator(".handle.word").nth(12), 1, 0.25, 0.3)
        page.get_by_text("there are 4 with weight 1").wait_for()
        expect(page.get_by_label("move the word to")).to_have_value("relatives", timeout=60_000)
        page.get_by_role("button", name="Undo move").click()
        page.get_by_text("there are 3 with weight 1").wait_for()
        expect(page.get_by_label("move the word to")).to_have_value("furniture", timeout=60_000)

        for _ in range(10):  # Panel drops a click that comes while it is still replacing the widgets
            page.get_by_role("button", name="▶").last.click()
            with contextlib.suppress(PlaywrightTimeout):
                page.get_by_role("button", name="❚❚").wait_for(timeout=5000)
                break
        box_passes("time (s)", 2.5)
        page.get_by_role("button", name="❚❚").click()

        page.get_by_role("button", name="Record a recall").click()
        page.get_by_role("button", name=re.compile("type", re.I)).click()
        for word in ("Laos", "onion", "aunt"):
            page.get_by_label(text_for("en")("record.word"), exact=True).press_sequentially(word, delay=40)
            page.keyboard.press("Enter")
            page.wait_for_timeout(300)
        page.get_by_role("button", name=text_for("en")("record.finish")).click()
        page.get_by_text("After “Laos”").wait_for()
        assert "Traceback" not in server.log()


def test_a_figure_of_the_second_page_fills_in_as_it_trains(reader, tmp_path):
    (tmp_path / "own.py").write_text("import trajlift_app as ta; ta.show(23, context=3).servable()")
    with panel_serve(tmp_path / "own.py") as server:
        page = reader().page
        page.goto(server.url)
        for _ in range(300):
            if len(scores := column(page, 23, "score:skip-gram seeded", "score")) == 6:
                break
            page.wait_for_timeout(200)
        assert len(scores) == 6 and scores[-1] > 0.9 and "Traceback" not in server.log()


SERVE = """
import sys, panel as pn, trajlift_app as ta
state = ta.State(rho=20)
apps = {"app": ta.explainer, "shared": lambda: ta.explainer(state)}
apps["remote"] = lambda: state.param.update(tau=3, theme="dark") and pn.pane.Str("done")
pn.serve(apps, port=int(sys.argv[1]), address="localhost", show=False)
"""


def test_python_moves_the_article(reader):
    with running([sys.executable, "-c", SERVE, "{port}"], "") as server:
        own, shared = (reader().open(f"{server.url}/{name}?figure=4") for name in ("app", "shared"))
        close(
            shared.figure("cosines")["cells"]["cosine"],
            Dense(TREE, 20).cosines(Dense(TREE, 20).scale_times[1]).ravel(),
        )
        reader().page.goto(f"{server.url}/remote")
        shared.page.wait_for_selector("html.dark")
        close(shared.settle().figure("cosines")["cells"]["cosine"], Dense(TREE, 20).cosines(3).ravel())
        assert shared.query().startswith("rho=20&tau=3") and own.query().startswith("rho=10&tau=meso")


def test_no_widget_of_controls_covers_another(reader, tmp_path):
    (tmp_path / "controls.py").write_text(
        "from trajlift_app import Controls, State\n"
        'keys = "phi", "r", "steps_taken", "small_graph", "heated", "step_size", "reset", "tau", "record"\n'
        "Controls(State(), *keys).servable()\n"
    )
    with panel_serve(tmp_path / "controls.py") as server:
        page = reader(width=700).page
        page.goto(server.url)
        page.get_by_role("button", name="Reset").wait_for()
        boxes = [
            one.bounding_box() for one in page.locator("button:visible, select:visible, input:visible").all()
        ]
        page.close()
    for one, other in itertools.combinations(boxes, 2):
        shared = [
            min(one[start] + one[size], other[start] + other[size]) - max(one[start], other[start])
            for start, size in (("x", "width"), ("y", "height"))
        ]
        assert min(shared) <= 1.5, (one, other)
    assert len(boxes) > 15
