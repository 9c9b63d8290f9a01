"""A printed page has its figures, though the reader never scrolled to them."""

import pytest
from trajlift_app.commands import main

from tests.browser.reference import MOVING
from tests.printed import poppler

pytestmark = pytest.mark.browser
NOT_READY = "was not ready"


def printed(page, path):
    """The text of the print, and how many pictures it has."""
    page.page.pdf(path=path, format="A4")
    rows = poppler("pdfimages", "-list", path).splitlines()[2:]
    return poppler("pdftotext", path, "-"), sum(row.split()[2] == "image" for row in rows)


@pytest.mark.parametrize("is_offline", [False, True])
def test_the_article_prints_whole_from_its_first_screen(is_offline, reader, server, tmp_path, coarse_exports):
    if is_offline:
        assert main(["export", "-o", str(tmp_path / "a.html")]) == 0
    page = reader(**MOVING, idles=True)
    page.page.goto((tmp_path / "a.html").as_uri() if is_offline else server.url)
    page.page.wait_for_function(
        "!document.querySelector('.plot:not(.drawn)') && document.body.dataset.state === 'idle'"
    )
    text, pictures = printed(page, tmp_path / "a.pdf")
    assert NOT_READY not in text and pictures >= page.page.locator(".plot").count()
    assert page.page.evaluate("scrollY") == 0


def test_the_print_key_waits_for_every_figure_and_no_print_has_a_silent_gap(visit, tmp_path):
    assert NOT_READY in printed(visit("page=data"), tmp_path / "early.pdf")[0]

    page = visit("page=data")
    page.page.evaluate("window.print = () => { window.wasPrinted = true; }; 0")
    page.page.keyboard.press("Control+p")
    page.page.wait_for_function("window.wasPrinted")
    text, pictures = printed(page, tmp_path / "whole.pdf")
    assert NOT_READY not in text and pictures >= page.page.locator(".plot").count()
