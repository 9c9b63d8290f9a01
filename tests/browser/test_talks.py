import csv
import io
import re
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from trajlift_app.commands import main

import trajlift_core as tl
from tests.browser.reference import PAUSES, check_figures, close
from tests.driver import running
from tests.oracle import Dense

TREE = tl.hkllt().to_tree()
FITS = """() => [...document.querySelectorAll('html, main, .bar, figure, .plot')].every((element) => {
  const box = element.getBoundingClientRect();
  return box.right <= innerWidth + 1 && box.bottom <= innerHeight + 1 && box.height > 20;
})"""
DECK = """<!DOCTYPE html><link rel="icon" href="data:,"><link rel="stylesheet" href="reveal.css">
<div class="reveal"><div class="slides">
<section><iframe src="{url}" width="960" height="600"></iframe></section><section>Second</section></div></div>
<script src="reveal.js"></script><script>Reveal.initialize()</script>"""


@pytest.mark.parametrize(
    ("width", "height", "extra"), [(960, 540, ""), (1280, 720, "&large=1&theme=dark"), (390, 760, "")]
)
def test_each_figure_fills_its_frame(reader, server, width, height, extra):
    page = reader(width, height)
    for figure in ("1", "3", "4,7", "8", "9", "13", "14", "24", "25,26"):
        assert page.open(f"{server.url}?figure={figure}{extra}").page.evaluate(FITS), figure


def test_an_embed_has_only_the_controls_that_matter(visit):
    keys = "[...new Set([...document.querySelectorAll('[data-key]')].map((input) => input.dataset.key))]"
    assert visit("figure=5").page.evaluate(keys) == ["rho"]
    assert visit("figure=8").page.evaluate(keys) == ["rho", "r", "p90"]


@pytest.mark.parametrize("origin", ["file", "port"])
def test_in_a_reveal_deck(reader, server, node_modules, tmp_path, origin):
    for name in ("reveal.js", "reveal.css"):
        shutil.copy(node_modules / "reveal.js/dist" / name, tmp_path)
    (tmp_path / "deck.html").write_text(DECK.format(url=f"{server.url}?figure=4,7"))
    command = [sys.executable, "-m", "http.server", "{port}", "--bind", "localhost"]
    with running(command, "/deck.html", tmp_path) as other:
        deck = reader()
        deck.page.goto(other.url if origin == "port" else (tmp_path / "deck.html").as_uri())
        deck.frame = deck.page.wait_for_selector("iframe").content_frame()
        assert deck.settle().frame.evaluate(FITS)
        deck.click("#title-4").page.keyboard.press("3")
        dense = Dense(TREE, 10)
        close(deck.settle().figure(4)["cells"]["cosine"], dense.cosines(dense.scale_times[2]).ravel())
        deck.page.keyboard.press("]")
        assert float(deck.settle().frame.input_value("#bar-tau-box")) > dense.scale_times[2]
        assert deck.page.evaluate("Reveal.getIndices().h") == 0
        deck.page.keyboard.press("PageDown")
        deck.page.wait_for_function("Reveal.getIndices().h === 1")


def test_the_menu_gives_links_numbers_and_pictures(visit, server, tmp_path):
    page = visit("rho=20&tau=2", permissions=["clipboard-read", "clipboard-write"])
    link = f"{server.url}?rho=20&tau=2&word=desk&figure=4"
    for item, expected in (("link", link), ("iframe", f'<iframe src="{link.replace("&", "&amp;")}"')):
        page.look_at(4).click("#figure-4 summary").click(f"#figure-4 [data-menu={item}]")
        assert page.page.evaluate("navigator.clipboard.readText()").startswith(expected)
    rows = list(csv.DictReader(io.StringIO(page.from_menu(4, "csv").decode("utf-8-sig"))))
    assert rows[1]["label"] == "grandmother – aunt"
    close([row["cosine"] for row in rows], Dense(TREE, 20).cosines(2).ravel())
    picture = Image.open(io.BytesIO(page.from_menu(4, "png")))
    assert picture.width > 900 and len(picture.getcolors(10**6)) > 50

    if not shutil.which("rsvg-convert"):
        pytest.skip("rsvg-convert is absent: install librsvg to check SVG files outside a browser")
    for number, labels in (
        (4, {"grandmother", "0.75"}),
        (7, {"mean cosine", "— same domain"}),
        (9, {"1 desk", "mod"}),
    ):
        svg = page.from_menu(number, "svg")
        assert labels <= {node.text for node in ElementTree.fromstring(svg).findall(".//{*}text")}
        assert b"<image" not in svg and b"foreignObject" not in svg
        drawn = subprocess.run(["rsvg-convert"], input=svg, capture_output=True, check=True).stdout
        theirs, ours = (
            Image.open(io.BytesIO(png)).convert("L").resize((60, 40))
            for png in (drawn, page.from_menu(number, "png"))
        )
        assert np.corrcoef(np.ravel(theirs), np.ravel(ours))[0, 1] > 0.9


def test_an_offline_file_shows_the_servers_numbers(visit, reader, tmp_path):
    query = "rho=12.5&tau=0.7&word=aunt&r=4&p90=9&pauses=2:3.3"
    server, file = visit(query), tmp_path / "talk.html"
    file.write_bytes(server.download("#export"))
    assert file.stat().st_size < 15e6
    offline = reader(offline=True).open(file.as_uri())
    assert "Fixed: r, δ₉₀" in offline.text(".notice") and offline.page.is_disabled("#fig8-r")
    stops = {
        key: offline.page.get_attribute(f"#{key}", "data-stops").split()
        for key in ("bar-rho", "bar-tau", "fig9-latency")
    }
    assert [len(values) >= least for values, least in zip(stops.values(), (9, 60, 20), strict=True)] == [
        True
    ] * 3

    def same_numbers(numbers):
        for number in numbers:
            np.testing.assert_equal(offline.figure(number), server.figure(number))
            assert offline.caption(number) == server.caption(number)

    same_numbers([*range(1, 15), 16])
    rho, pause = offline.slide("bar-rho", 30), offline.slide("fig9-latency", 16)
    server.type("bar-rho", rho).type("fig9-latency", pause)
    for page in (offline, server):
        page.click("#pin").click("#bar-tau-macro").choose("bar-word", "Laos").choose("fig9-position", "8")
        page.type("fig9-latency", 5).click("#fig9-scale-micro").click("#fig10-first_order")
    same_numbers(range(1, 14))
    tau = offline.slide("bar-tau", 20)
    check_figures(offline, TREE, rho, tau, "Laos", 4, 9, 8, 0, [pause, 3.3, *PAUSES[2:7], 5])
    assert [url for url in offline.requests if not url.startswith("data:")] == [file.as_uri()]


def test_the_export_command(reader, tmp_path, capsys):
    file = tmp_path / "four.html"
    assert (
        main(
            ["export", "--figure", "4", "--state", "http://localhost:5006/app?rho=7&lang=zh", "-o", str(file)]
        )
        == 0
    )
    assert file.stat().st_size < 5e6
    page = reader(960, 600, offline=True).open(file.as_uri())
    tau = page.slide("bar-tau", 3)
    close(page.figure(4)["cells"]["cosine"], Dense(TREE, 7).cosines(tau).ravel())
    assert page.page.evaluate(FITS) and page.from_menu(4, "png").startswith(b"\x89PNG")
    for bad, cause in ((["--state", "rho=0"], "rho=0"), (["--figure", "17"], "Figure 17 cannot")):
        assert main(["export", *bad, "-o", str(file)]) == 2
        assert cause in capsys.readouterr().err
    assert re.search('lang="zh', file.read_text(encoding="utf-8"))
