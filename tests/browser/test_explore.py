"""Explore in a browser: its layout, its choice of figures, comparing, pointing and copying."""

import io
import re
import subprocess
from urllib.parse import parse_qsl

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import trajlift_app as ta
from PIL import Image

from tests.browser.on_screen import OnScreen, watch_canvases
from tests.browser.reference import close
from tests.browser.test_labels_on_screen import LONG_LISTS
from tests.networks import edge_table
from tests.oracle import Dense
from tests.public_data import public
from trajlift_core import hkllt

pytestmark = pytest.mark.browser
SEVEN = [3, 2, 4, 5, 6, 11, 9]
NEEDS_NO_SCROLL = """() => [...document.querySelectorAll("html, .stage")].every(
  (one) => one.scrollHeight <= one.clientHeight + 1 && one.scrollWidth <= one.clientWidth + 1)"""
CELL_SHAPES = """() => [...Bokeh.index].filter((view) => /^figure-[24]/.test(view.model.name)).map(
  ({ frame: { x_scale: x, y_scale: y } }) => (x.compute(1) - x.compute(0)) / (y.compute(1) - y.compute(0)))"""


def shown(page):
    return page.frame.locator("figure:visible").evaluate_all(
        "all => all.map(one => Number(one.dataset.figure))"
    )


def faults_of(page):
    seen = {number: OnScreen(page, number) for number in shown(page)}
    return [
        (number, fault) for number, one in seen.items() for fault in one.cut_words() + one.overlapping_words()
    ]


def darkness(page, *places):
    """How far each place on the screen is from white."""
    picture = np.array(Image.open(io.BytesIO(page.page.screenshot())).convert("RGB"), float)
    return np.array([(255 - picture[round(y), round(x)]).sum() for x, y in places])


def cells(page, *pairs):
    return [page.place("cosines", column, row) for row, column in pairs]


def test_explore_is_one_click_from_the_first_screen_and_back_leaves_it(visit):
    page = visit(width=1280, height=720)
    assert page.page.locator(".masthead nav button").nth(1).inner_text() == "Explore"
    assert page.page.locator("#go-explore").bounding_box()["y"] < 300
    assert shown(page.click("#go-explore")) == SEVEN
    page.click("#set-rho").page.go_back()
    page.page.wait_for_selector("#figure-24")
    assert page.query() == "rho=10&tau=meso&word=desk"


@pytest.mark.parametrize("looks", ["", "lang=zh&theme=dark"])
def test_seven_figures_fit_one_screen_with_every_label_readable(reader, server, looks):
    page = watch_canvases(reader(1280, 720)).open(f"{server.url}?page=explore&{looks}")
    for width, height in ((1280, 720), (1920, 1080), (1440, 900)):
        page.page.set_viewport_size({"width": width, "height": height})
        assert shown(page.settle()) == SEVEN and page.page.evaluate(NEEDS_NO_SCROLL)
        assert faults_of(page) == []
        np.testing.assert_allclose(page.page.evaluate(CELL_SHAPES), 1, atol=0.02)
    page.page.set_viewport_size({"width": 1280, "height": 720})
    for name in ("rho", "tau", "pause"):
        assert faults_of(page.click(f"#set-{name}")) == [] and page.page.evaluate(NEEDS_NO_SCROLL)


@pytest.mark.parametrize("data", [*LONG_LISTS, "network"])
def test_other_data_fit_one_screen(reader, shared_server, tmp_path, data):
    if data == "network":
        (tmp_path / "novel.csv").write_bytes(edge_table(nx.les_miserables_graph()))
        server = shared_server("--graph", tmp_path / "novel.csv")
    else:
        words, recalls = map(public, LONG_LISTS[data])
        server = shared_server("--hierarchy", words, "--recalls", recalls)
    page = watch_canvases(reader(1280, 720)).open(f"{server.url}?page=explore")
    assert shown(page) == SEVEN and page.page.evaluate(NEEDS_NO_SCROLL) and faults_of(page) == []


def test_on_a_phone_the_tiles_stack_under_the_controls(reader, server):
    page = watch_canvases(reader(390, 800)).open(f"{server.url}?page=explore")
    assert faults_of(page) == [] and page.page.evaluate("document.documentElement.scrollWidth") == 390
    bar = page.look_at("pause").page.locator(".bar").bounding_box()
    assert bar["y"] == 0 and bar["height"] < 150


def test_many_figures_alone_are_tiles_with_their_sliders_in_view(visit):
    page = visit("figure=1,2,4,5,6,9,11", width=1440, height=900)
    assert page.page.is_visible("#bar-rho") and not page.page.locator(".masthead").count()
    assert page.page.evaluate(NEEDS_NO_SCROLL)
    np.testing.assert_allclose(page.page.evaluate(CELL_SHAPES), 1, atol=0.02)


def test_the_sliders_move_all_the_figures_and_the_foot_follows(visit):
    page = visit("page=explore").type("bar-rho", 30).type("bar-tau", 2)
    close(page.figure("cosines")["cells"]["cosine"], Dense(hkllt().to_tree(), 30).cosines(2).ravel())
    page.page.hover("#figure-4 .head")
    assert page.page.locator("figcaption:visible").count() == 1
    assert "τ = 3" in page.type("bar-tau", 3).page.inner_text("figcaption:visible")


def test_figures_are_added_removed_exchanged_and_enlarged_by_keyboard(visit):
    page = visit("page=explore&figure=4,6,11")

    def press(selector, key="Enter"):
        page.page.press(selector, key)
        return shown(page.settle())

    press("#explore-figures summary")
    assert press("#show-plane", "Space") == [4, 6, 11, 26] and page.page.is_visible("#show-plane")
    page.page.keyboard.press("Escape")
    assert press("#remove-2") == [4, 11, 26]
    assert press("#exchange-1", "ArrowDown") == [5, 11, 26]
    assert press("#enlarge-5") == [5] and page.page.locator("#figure-5 .plot:visible").count() == 2
    assert shown(visit(page.query())) == [5]
    assert press("#enlarge-5", "Escape") == [5, 11, 26]


def test_quick_clicks_on_figures_add_up(visit):
    page = visit("page=explore").click("#explore-figures summary")
    page.page.evaluate(
        "for (const id of ['show-heat', 'show-plane', 'show-pause']) document.getElementById(id).click()"
    )
    assert shown(page.settle()) == [2, 4, 5, 6, 11, 26]


def test_an_enlarged_tile_shows_the_present_numbers_in_the_plots_that_were_left_out(visit):
    page = visit("page=explore").type("bar-tau", 0).click("#enlarge-3")
    assert darkness(page, page.place("heat", 0.9, 12))[0] > 100  # the bar of "desk" is full


def test_compare_draws_a_row_on_shared_axes_with_the_numbers_that_python_has(visit):
    page = (
        visit("page=explore&figure=spectrum,cosines").click("#explore-compare summary").click("#compare-rho")
    )
    assert dict(parse_qsl(page.query()))["each"] == "rho:2,10,100"
    for rho in (2, 10, 100):
        dense = Dense(hkllt().to_tree(), rho)
        close(
            page.figure("cosines")[f"cells|rho={rho}"]["cosine"], dense.cosines(dense.scale_times[1]).ravel()
        )
    heights = [page.place("spectrum", 1, 0.1, copy)[1] for copy in ("", "-copy-2", "-copy-3")]
    assert np.ptp(heights) < 0.5
    table = pd.read_csv(io.BytesIO(page.from_menu("cosines", "csv")))
    expected = ta.Figure("cosines", ta.State(each="rho:2,10,100")).data["cells"]
    close(table[["each_rho", "cosine"]], expected[["each_rho", "cosine"]])
    assert "τ = meso" in page.from_menu("cosines", "svg").decode()


def test_pointing_picks_out_with_no_request_and_a_click_keeps_it(reader, server):
    page, sent = reader(1280, 720), []
    page.page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    page.open(f"{server.url}?page=explore").settle(everything=True)
    places = cells(page, (0, 1), (13, 14))  # in the blocks of relatives and of furniture
    plain, count = darkness(page, *places), len(sent)
    x, y = page.place("weights", -0.5, 13.5)
    page.page.mouse.move(x - 30, y)  # on the name "furniture"
    page.page.wait_for_timeout(400)
    np.testing.assert_allclose(darkness(page, *places) / plain, [0.18, 1], atol=0.03)
    assert len(sent) == count

    page.page.mouse.click(x - 30, y)
    page.page.mouse.move(0, 0)
    assert "highlight=furniture" in page.query() and "furniture" in page.text("#highlighted")
    page.type("bar-rho", 10.01)
    np.testing.assert_allclose(darkness(page, *places) / plain, [0.18, 1], atol=0.03)
    page.page.keyboard.press("Escape")
    assert "highlight" not in page.query()
    np.testing.assert_allclose(darkness(page, *places) / plain, 1, atol=0.03)


def test_a_word_a_band_and_a_scale_can_each_be_clicked(visit):
    page = visit("page=explore")
    nodes, bands = page.figure("heat")["nodes"], page.figure("low-pass")["bands"]
    marks = {
        "grandmother": page.place("heat", nodes["x"][0], nodes["y"][0], "-graph"),
        "categories": page.place("low-pass", bands["x"][1], 0.1),
        "micro": page.place("band-pass", page.figure("band-pass")["peaks"]["x"][0], 1),
    }
    for name, place in marks.items():
        page.page.mouse.click(*place)
        assert dict(parse_qsl(page.query())).get("highlight") == name


def test_an_offline_file_compares_and_highlights(reader, tmp_path, coarse_exports):
    state = ta.State(each="tau:micro,macro", highlight="furniture")
    ta.Figure("cosines", state).save(tmp_path / "two.html")
    page = reader().open((tmp_path / "two.html").as_uri())
    close(
        page.figure("cosines")["cells|tau=macro"]["cosine"],
        ta.Figure(4, ta.State(tau="macro")).data["cells"]["cosine"],
    )
    relatives, furniture = darkness(page, *cells(page, (0, 0), (13, 13)))
    assert relatives < 0.25 * furniture
    page.open((tmp_path / "two.html").as_uri() + "?highlight=Relatives")
    relatives, furniture = darkness(page, *cells(page, (0, 0), (13, 13)))
    assert furniture < 0.25 * relatives


def test_a_picture_has_its_copies_in_one_row_and_its_highlight(browser, tmp_path):
    figure = ta.Figure("cosines", ta.State(each="tau:micro,meso,macro", highlight="furniture"))
    figure.save(tmp_path / "three.pdf")
    boxes = subprocess.check_output(["pdftotext", "-bbox", tmp_path / "three.pdf", "-"], text=True)
    tops = [re.search(rf'yMin="([\d.]+)"[^>]*>{name}<', boxes)[1] for name in ("micro", "meso", "macro")]
    assert len(set(tops)) == 1 and "picked" in boxes
    figure.save(tmp_path / "three.svg")
    assert (tmp_path / "three.svg").read_text().count('fill-opacity="0.18"') >= 3 * (256 - 16)


def test_the_view_is_copied_to_the_clipboard(visit):
    page = visit("page=explore&figure=4,6&rho=30", permissions=["clipboard-read", "clipboard-write"])

    def copied(menu, item):
        page.click(f"{menu} summary").click(f"{menu} {item}").page.wait_for_selector("#notes div")
        return page.page.evaluate("navigator.clipboard.readText()")

    exec(copied("#explore-copy", "[data-action='code.python']"), names := {})
    assert [figure.caption for figure in names["figures"]] == [page.caption(n).strip() for n in (4, 6)]
    assert "--figure low-pass " in copied("#figure-6", "[data-action='code.command']")
    assert copied("#figure-6", "[data-menu=link]").endswith("?rho=30&tau=meso&word=desk&figure=6")


def test_a_comparison_closes_its_menu_and_brings_its_copies_into_view(reader, server):
    page = reader(1280, 720).open(f"{server.url}?page=explore")
    page.click("#explore-compare summary").click("#compare-pause")
    assert not page.page.locator(".menu[open]").count()
    assert page.page.locator("#figure-9").bounding_box()["y"] < 500
