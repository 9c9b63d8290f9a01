"""The article's phrases, margin and fonts, on a server and in an offline file."""

import numpy as np
import pytest
from trajlift_app import Figure
from trajlift_app.commands import main

from tests.browser.reference import close
from tests.printed import poppler

pytestmark = pytest.mark.browser
OWN_FONTS = {"Roboto", "Roboto Medium", "Source Serif Pro", "Source Serif Pro Semibold", "STIX Two Math"}


@pytest.fixture(scope="module")
def whole_page(tmp_path_factory):
    path = tmp_path_factory.mktemp("article") / "article.html"
    assert main(["export", "-o", str(path)]) == 0
    return path


@pytest.fixture(params=["served", "offline"])
def page(request, reader):
    if request.param == "served":
        return reader(1280, 720).open(request.getfixturevalue("server").url)
    return reader(1280, 720, offline=True).open(request.getfixturevalue("whole_page").as_uri())


def phrase(query):
    return f'.phrase[href="?{query}"] >> nth=0'


def test_phrases_set_values_pick_out_marks_and_bring_back_their_figure(page):
    page.click(phrase("rho=1"))
    close(page.figure("weights")["cells"]["weight"], (1 - np.eye(16)).ravel())
    assert "furniture" in page.click(phrase("highlight=furniture")).text("#highlighted")
    assert page.click(phrase("highlight=furniture")).page.is_hidden("#highlighted")
    assert page.click(phrase("highlight=furniture")).click(phrase("rho=10")).page.is_hidden("#highlighted")
    assert page.click(phrase("highlight=furniture")).look_at("regions").page.is_hidden("#highlighted")

    page.click(phrase("first_order=1"))
    assert 0 < page.page.locator("#figure-10").bounding_box()["y"] < 300
    for query in {*page.page.locator(".phrase[data-set]").evaluate_all("all => all.map(a => a.dataset.set)")}:
        assert not page.click(phrase(query)).text("#notes")
    assert page.page.locator(".phrase").count() > 30


def test_a_caveat_stands_in_the_margin_and_follows_the_settings(page):
    page.click("#bend-5 summary").click(phrase("rho=30")).look_at("spectrum")
    prose = page.page.locator(".passage:has(#bend-5) .prose").bounding_box()
    assert page.page.locator("#bend-5").bounding_box()["x"] > prose["x"] + prose["width"]
    assert "At ρ = 30" in page.text("#bend-5 p")


def test_no_text_is_set_in_a_font_of_the_system(page):
    page.page.evaluate("document.querySelectorAll('.note').forEach(note => note.open = true)")
    tools = page.page.context.new_cdp_session(page.page)
    tools.send("DOM.enable"), tools.send("CSS.enable")
    root = tools.send("DOM.getDocument")["root"]["nodeId"]
    nodes = tools.send("DOM.querySelectorAll", {"nodeId": root, "selector": "main :is(p, h2, li, math *)"})
    fonts = [
        font
        for node in nodes["nodeIds"]
        for font in tools.send("CSS.getPlatformFontsForNode", {"nodeId": node})["fonts"]
    ]
    assert {font["familyName"] for font in fonts if not font["isCustomFont"]} == set()
    assert {font["familyName"] for font in fonts} == OWN_FONTS


def test_a_picture_holds_its_fonts(browser, tmp_path):
    Figure("regions").save(tmp_path / "f.pdf")
    names = [
        line.split()[0].split("+")[1] for line in poppler("pdffonts", tmp_path / "f.pdf").splitlines()[2:]
    ]
    assert "Roboto-Regular" in names and all(name.startswith(("Roboto", "STIX")) for name in names)
