import json
import re

import numpy as np
import pytest
from trajlift_app.drawing.controls import declared_control, keys_for

import trajlift_core as tl
from tests.browser.reference import MOVING, PAUSES, check_figures, close
from tests.figures import FIGURES
from tests.oracle import Dense
from tests.public_data import ROOT

pytestmark = pytest.mark.browser
TREE = tl.hkllt().to_tree()


@pytest.mark.newest
def test_opens_on_the_reference_state_and_asks_only_its_own_server(visit, server):
    page = visit()
    check_figures(page, TREE, 10, "meso", "desk")
    assert "from about 8.1 to 12.3" in page.caption("regions")
    assert "micro 17%, meso 171%, macro 135%" in page.caption("residual-size")
    assert "λ = 7.92" in page.caption("band-pass")
    assert "3.12, 1.90, 2.09" in page.caption("fusion") and "1.02, 1.00, 1.02" in page.caption("fusion")
    assert "0.116" in page.caption("cosine-curves") and "0.620" in page.caption("cosine-curves")
    assert all(url.startswith((server.url.removesuffix("app"), "data:")) for url in page.requests)


@pytest.mark.newest
def test_the_methods_controls_give_the_reference_numbers_and_a_reload_restores_them(visit):
    page = visit()
    entries = page.page.evaluate("history.length")
    rho, tau = page.slide("bar-rho", 37), page.slide("bar-tau", 6)
    r = page.choose("bar-word", "mustard greens").type("fig-regions-p90", 7.25).slide("fig-regions-r", 4.5)
    page.slide("fig-pause-latency", 17)
    page.choose("fig-pause-position", "4").type("fig-pause-latency", 0.35).click(
        "#fig-pause-scale-macro"
    ).click(".phrase[data-set='first_order=1']")
    state = {"r": r, "p90": 7.25, "position": 4, "scale": 2, "pauses": [17, *PAUSES[1:3], 0.35, *PAUSES[4:]]}
    check_figures(page, TREE, rho, tau, "mustard greens", **state)
    assert f"rho={rho:g}&tau={tau:g}&word=mustard+greens" in page.query()
    assert page.page.evaluate("history.length") == entries
    page.page.reload()
    check_figures(page.settle(), TREE, rho, tau, "mustard greens", **state)
    assert len(page.figure("residual-size")["estimate:0"]["norm"]) > 20
    assert page.click("#reset").query() == "rho=10&tau=meso&word=desk"


def figures_moved_by(key):
    return [figure for figure in FIGURES.values() if any(part.is_moved_by(key) for part in figure.parts)]


FOLLOWERS = {key: figures_moved_by(key) for key in keys_for(FIGURES.values())}
FOLLOWERS |= {
    "sequence": [FIGURES["pause"]],
    "category": [FIGURES["weights"]],
    "second_category": [FIGURES["weights"]],
}  # which change the data, and so every figure
del FOLLOWERS["pinned_sequence"]  # it shows only once another sequence is chosen, as test_study.py does


def use_control(page, key):
    """Give a control another value, as a reader would."""
    control = (
        page.reach(f"[data-key={key}], [data-many={key}], [data-count={key}], [data-set^='{key}=']")
        .locator("visible=true")
        .and_(page.page.locator(":not([aria-pressed=true])"))
        .first
    )
    kind = declared_control(key).kind
    if kind == "slider":
        control.fill(str(int(control.get_attribute("max")) * 2 // 3))
    elif kind in ("select", "word mover", "category adder"):
        control.select_option(index=2 if control.locator("option").count() > 2 else 1)
    elif kind == "checkboxes":
        control.locator("input").last.click()
    else:
        control.click()


@pytest.mark.parametrize("name", ["explainer", "data", "vectors"])
def test_every_control_moves_its_figures_and_a_reload_restores_them(visit, name):
    """Each control is tried on the first page that has a figure which follows it."""
    page = visit(f"page={name}&replay=1")  # at its very start, no pause has stretched the replay's heat

    def shown(figure):
        if figure.needs_training:
            page.look_at(figure.number).page.wait_for_selector("#training-state:text('Trained')")
        columns = page.figure(figure.number)
        caption = page.page.text_content(f"#figure-{figure.number} figcaption")
        return json.dumps(columns, default=np.ndarray.tolist), caption

    keys = [key for key, figures in FOLLOWERS.items() if figures[0].pages[0] == name]
    assert keys and len(FOLLOWERS) >= 20
    for key in keys:
        figures = [
            one
            for one in FOLLOWERS[key]
            if name in one.pages and page.page.is_visible(f"#figure-{one.number}")
        ]
        before = [shown(figure) for figure in figures]
        use_control(page, key)
        assert [
            figure.name for figure, old in zip(figures, before, strict=True) if shown(figure) == old
        ] == [], key
    figures = dict.fromkeys(FOLLOWERS[key][0].number for key in keys)
    before = [shown(FIGURES[number]) for number in figures]
    page.query()
    page.page.reload()
    assert [shown(FIGURES[number]) for number in figures] == before


def test_the_ends_of_the_sliders(visit):
    page = visit("position=2")
    assert (page.slide("bar-rho", 0), page.slide("bar-tau", 0), page.slide("fig-pause-latency", 0)) == (
        1,
        0,
        0,
    )
    check_figures(page, TREE, 1, 0, "desk", position=2, pauses=[2.5, 0, *PAUSES[2:]])
    assert "residual is zero" in page.caption("energy") and "fade at one rate" in page.caption("energy")
    assert page.slide("bar-rho", 1e9) == 100
    page.slide("bar-tau", 1e9)
    assert page.figure("cosines")["cells"]["cosine"].min() > 0.999
    check_figures(
        page.click("#bar-tau-macro"),
        TREE,
        100,
        "macro",
        "desk",
        position=2,
        scale=2,
        pauses=[2.5, 0, *PAUSES[2:]],
    )


def test_scale_buttons_follow_rho(visit):
    page = visit("figure=4").click("#bar-tau-macro").type("bar-rho", 3)
    dense = Dense(TREE, 3)
    close(page.figure("cosines")["cells"]["cosine"], dense.cosines(dense.scale_times[2]).ravel())
    assert page.page.input_value("#bar-tau-box") == f"{dense.scale_times[2]:.3g}"


@pytest.mark.newest
def test_a_click_chooses_the_word_everywhere_and_marks_have_tooltips(visit):
    page = visit()
    nodes = page.figure("graph")["nodes"]
    page.page.mouse.click(*page.place("graph", nodes["x"][5], nodes["y"][5]))
    assert page.settle().page.input_value("#bar-word") == "Switzerland"
    assert page.figure("heat")["bars"]["heat"].argmax() == 5
    page.page.mouse.move(*page.place("cosines", 1, 0))
    tooltip = page.page.locator(".bk-tooltip-content", has_text="grandmother – aunt")
    assert "cosine 0.7379" in tooltip.inner_text()
    assert abs(tooltip.bounding_box()["y"] - page.place("cosines", 1, 0)[1]) < 60


@pytest.mark.newest
def test_play_sweeps_and_stops_at_once(visit):
    page = visit("figure=4&tau=0.01", **MOVING)
    page.page.click("#play")
    page.page.wait_for_function("Number(document.getElementById('bar-tau-box').value) > 0.05")
    page.click("#play")
    stopped = page.page.input_value("#bar-tau-box")
    assert f"tau={stopped}&" in page.query()
    assert page.page.input_value("#bar-tau-box") == stopped
    close(page.figure("cosines")["cells"]["cosine"], Dense(TREE, 10).cosines(float(stopped)).ravel())


def test_a_bad_value_gets_a_note_and_the_rest_apply(visit):
    page = visit("rho=nan&tau=2&word=<img src=x onerror=alert(1)>{{7*7}}&figure=4&r=0")
    notes = page.text("#notes")
    assert "rho=nan was not used" in notes and "r=0" in notes and "<img src=x" in notes and "{{7*7}}" in notes
    close(page.figure("cosines")["cells"]["cosine"], Dense(TREE, 10).cosines(2).ravel())
    assert "from 1 to 100" in page.type("bar-rho", 0.5).text("#notes")
    assert page.page.input_value("#bar-rho-box") == "10"


@pytest.mark.newest
def test_two_visitors_are_independent(visit):
    first, second = visit("figure=2"), visit("figure=2")
    first.type("bar-rho", 50)
    second.choose("bar-word", "aunt")
    close(second.figure("weights")["cells"]["weight"], Dense(TREE, 10).weights.ravel())
    close(first.figure("weights")["cells"]["weight"], Dense(TREE, 50).weights.ravel())
    assert first.page.input_value("#bar-word") == "desk"


@pytest.mark.parametrize(
    ("width", "query"), [(390, ""), (390, "lang=zh&large=1"), (390, "page=vectors"), (1920, "")]
)
def test_nothing_is_wider_than_the_window_and_the_bar_stays(visit, width, query):
    page = visit(query, width=width).look_at(23 if "page" in query else 13)
    assert page.page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.page.locator(".bar, #training-status").bounding_box()["y"] == 0


def test_the_probe_refits(visit):
    page = visit("figure=14")
    scores = page.figure("st-xor")["accuracy"]["accuracy"]
    assert scores[3] >= 0.97 and abs(scores[:3] - 0.5).max() < 0.1
    page.page.check("#bar-shuffle")
    page.page.wait_for_function(
        "!document.querySelector('figcaption').textContent.includes('100% from their')"
    )
    assert abs(page.figure("st-xor")["accuracy"]["accuracy"] - 0.5).max() < 0.1


CANVASES = """(number) => [...Bokeh.index].filter((view) => view.model.name?.split("-")[1] == number)
  .map((view) => view.canvas_view.overlays.canvas.toDataURL())"""
WITHOUT_THE_SHORT_CUT = """const parse = JSON.parse;
JSON.parse = (text, ...rest) =>
  parse(String(text).replace('"short_cut": true', '"short_cut": false'), ...rest);"""


@pytest.mark.parametrize("name", ["explainer", "data", "vectors"])
def test_the_short_cut_paints_what_plain_bokeh_does(reader, shared_server, name):
    """Every figure after some moves, made off screen too, against a fresh page without repaint.js."""
    model = ROOT / "tests/classifier/model-v1.safetensors"
    options = ("--model", model) if name == "explainer" else ()  # for the learning curve
    numbers = [number for number, figure in FIGURES.items() if name in figure.pages]

    def canvases(page, number):
        if name == "vectors":
            page.page.wait_for_selector("#training-state:text('Trained')")
        page.look_at(number).page.evaluate("Promise.all([...Bokeh.index].map((view) => view.ready))")
        return page.settle().page.evaluate(CANVASES, number)

    server = shared_server(*options)
    moved = reader().open(f"{server.url}?page={name}")
    for number in numbers:
        moved.look_at(number)
    if name == "explainer":
        for control, value in (
            ("bar-rho", 60),
            ("bar-tau", 9),
            ("fig-pause-latency", 18),
            ("bar-rho", 4),
        ):
            moved.slide(control, value)
    elif name == "data":
        moved.slide("fig-resolution-rho", 60)
        moved.slide("fig-next-word-r", 5)
    else:
        moved.choose("training-word", "Laos").choose("fig-recovery-misfiled", "0.25")
    plain = reader()
    plain.page.add_init_script(WITHOUT_THE_SHORT_CUT)
    plain.open(f"{server.url}?{moved.query()}")
    for number in numbers:
        # Nothing says when a canvas has been painted, so a slow one gets a few more looks.
        looks = ((canvases(moved, number), canvases(plain, number)) for _ in range(20))
        assert any(drawn and drawn == expected for drawn, expected in looks), number
        modes = [page.page.get_attribute(f"#figure-{number}", "data-paint") for page in (moved, plain)]
        assert modes == ["short-cut", "plain"]


@pytest.mark.parametrize(
    ("internal", "paint", "can_drag"),
    [
        ("invalidate_painters", "plain", True),
        ("renderer_views", "plain", False),
        ("repainted", "plain", False),
        ("shadow_el", "short-cut", False),
    ],
)
def test_without_an_internal_of_bokeh_only_the_short_cut_or_dragging_is_lost(
    reader, server, internal, paint, can_drag
):
    def rename(route):
        script = re.sub(rf"\b{internal}\b", "renamed_in_a_later_bokeh", route.fetch().text())
        route.fulfill(body=script, content_type="text/javascript; charset=utf-8")

    page = reader()
    page.page.route("**/bokeh.min.js*", rename)
    before = page.open(f"{server.url}?figure=4,7").page.evaluate(CANVASES, 7)
    assert page.page.get_attribute("#figure-7", "data-paint") == paint
    assert (page.page.locator("#figure-7 .handle").count() > 0) == can_drag
    close(page.type("bar-tau", 3).figure("cosines")["cells"]["cosine"], Dense(TREE, 10).cosines(3).ravel())
    assert page.page.evaluate(CANVASES, 7) != before
