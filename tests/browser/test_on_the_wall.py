"""Figures alone in a frame, and in a deck of slides."""

import re
import shutil
import sys
from xml.etree import ElementTree

import pytest

import trajlift_core as tl
from tests.browser.reference import FITS, close
from tests.driver import running
from tests.oracle import Dense

pytestmark = pytest.mark.browser
TREE = tl.hkllt().to_tree()
DECK = """<!DOCTYPE html><link rel="icon" href="data:,"><link rel="stylesheet" href="reveal.css">
<div class="reveal"><div class="slides">
<section><iframe src="{url}" width="960" height="600"></iframe></section><section>Second</section>
<section>Third</section></div></div>
<script src="reveal.js"></script>
<script>Reveal.initialize({{transition: "fade", minScale: 1, maxScale: 1}})</script>"""


@pytest.mark.parametrize(
    ("width", "height", "extra"), [(960, 540, ""), (1280, 720, "&large=1&theme=dark"), (390, 760, "")]
)
def test_each_figure_fills_its_frame(reader, server, width, height, extra):
    page = reader(width, height)
    for figure in ("3", "4,7", "9", "14", "24"):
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
        close(deck.settle().figure("cosines")["cells"]["cosine"], dense.cosines(dense.scale_times[2]).ravel())
        deck.page.keyboard.press("]")
        assert float(deck.settle().frame.input_value("#bar-tau-box")) > dense.scale_times[2]
        assert deck.page.evaluate("Reveal.getIndices().h") == 0
        deck.page.keyboard.press("PageDown")
        deck.page.wait_for_function("Reveal.getIndices().h === 1")


def open_deck(reader, node_modules, folder, html):
    for name in ("reveal.js", "reveal.css"):
        shutil.copy(node_modules / "reveal.js/dist" / name, folder)
    (folder / "deck.html").write_text(html)
    deck = reader()
    deck.page.goto((folder / "deck.html").as_uri())
    frame = deck.page.wait_for_selector("iframe", state="attached")
    frame.evaluate("(frame) => Reveal.slide(Reveal.getIndices(frame.parentElement).h, 0)")
    deck.frame = frame.content_frame()
    return deck.settle()


def test_a_clicker_always_works_and_a_slide_that_is_left_stays_as_it_was(
    reader, server, node_modules, tmp_path
):
    deck = open_deck(reader, node_modules, tmp_path, DECK.format(url=f"{server.url}?figure=1,4&tau=1"))
    keys, shown = (
        deck.page.keyboard,
        lambda: [deck.frame.input_value(f"#bar-{key}") for key in ("word", "tau")],
    )

    def goes_on(key):
        before = shown()
        for slide in (1, 2):
            keys.press(key)
            deck.page.wait_for_function(f"Reveal.getIndices().h === {slide}")
        keys.type("]3t")
        deck.page.evaluate("Reveal.slide(0)")
        assert deck.settle() and shown() == before

    deck.frame.focus("#bar-word")
    keys.press("ArrowDown")
    assert deck.settle() and shown()[0] == "mirror"
    goes_on("PageDown")
    deck.click("#bar-rho-box").frame.fill("#bar-rho-box", "20")
    goes_on("PageDown")
    assert (
        "rho=20"
        in deck.frame.wait_for_function("location.search.includes('rho=20') && location.search").json_value()
    )
    deck.click("#bar-rho")
    goes_on("ArrowRight")
    deck.click("#bar-tau-macro")
    goes_on(" ")

    before = deck.click("#title-4") and shown()
    deck.page.evaluate("Reveal.next()")  # as from the speaker's window, which leaves the focus in the frame
    deck.page.wait_for_timeout(200)
    keys.type("1]")
    keys.press("PageDown")
    deck.page.wait_for_function("Reveal.getIndices().h === 2")
    assert shown() == before


SECTIONS = """<section><section>{frame}</section><section>B</section></section><section>C</section>"""
FLAT = """<section>A</section><section>{frame}</section><section>C</section>"""


@pytest.mark.parametrize(
    ("slides", "mode", "start"),
    [(SECTIONS, "linear", 0), (SECTIONS, "default", 0), (FLAT, "default", 1)],
    ids=["linear", "sections", "flat"],
)
def test_a_forwarded_key_does_what_the_decks_own_does(
    reader, server, node_modules, tmp_path, slides, mode, start
):
    frame = f'<iframe src="{server.url}?figure=4" width="960" height="600"></iframe>'
    html = re.sub(r"<section>.*</section>", slides.format(frame=frame), DECK.format(url=""), flags=re.S)
    deck = open_deck(
        reader, node_modules, tmp_path, html.replace("transition:", f'navigationMode: "{mode}", transition:')
    )

    def after(key, from_figure):
        deck.page.evaluate(f"Reveal.slide({start}, 0); focus()")
        if from_figure:
            deck.frame.locator("#title-4").dispatch_event("pointerdown")
            deck.frame.locator("#title-4").evaluate("() => focus()")
        deck.page.keyboard.press(key)
        # Messages arrive in order, so when this one has come the key's has too.
        deck.page.evaluate(
            "() => { window.heard = new Promise((done) => (onmessage = (e) => e.data === '0' && done())) }"
        )
        deck.frame.evaluate("parent.postMessage('0', '*')")
        return deck.page.evaluate("heard.then(() => [Reveal.getIndices().h, Reveal.getIndices().v ?? 0])")

    keys = (
        "ArrowRight",
        "ArrowDown",
        "ArrowLeft",
        "ArrowUp",
        "Space",
        "Shift+Space",
        "Shift+ArrowRight",
        "PageUp",
    )
    own = {key: after(key, False) for key in keys}
    assert {key: after(key, True) for key in keys} == own
    assert len({*map(tuple, own.values())}) > 1


def test_the_step_keys_work_with_alt_or_alt_graph(visit):
    page = visit("figure=4&tau=1")
    for keys, moves in (("Alt+]", True), ("Control+Alt+]", True), ("Control+]", False), ("Alt+3", False)):
        before = page.page.input_value("#bar-tau-box")
        page.page.keyboard.press(keys)
        assert (page.settle().page.input_value("#bar-tau-box") != before) == moves, keys


def labels(page, number):
    """Each text that the plots paint, with its size in pixels."""
    svg = ElementTree.fromstring(page.from_menu(number, "svg"))
    scale = float(svg.get("width")) / float(svg.get("viewBox").split()[2])
    return [
        (node.text, scale * float(node.get("font-size").removesuffix("px")))
        for node in svg.findall("{*}g//{*}text")
    ]


def test_type_grows_with_the_frame(visit):
    page = visit("figure=9&large=1", width=960, height=600)
    small = labels(page, 9)
    assert {*tl.hkllt().words} <= {text for text, _ in small}
    page.page.set_viewport_size({"width": 1920, "height": 1080})
    assert min(size for _, size in labels(page.settle(), 9)) >= 0.02 * 1080
    for numbers in ((3,), (4, 7), (13,), (18,)):
        page.open(f"{page.page.url.split('?')[0]}?figure={','.join(map(str, numbers))}&large=1")
        for number in numbers:
            assert min(size for _, size in labels(page, number)) >= 0.02 * 1080, number


def test_controls_give_way_before_the_words_do(visit):
    page = visit("figure=4&large=1", width=960, height=600)
    painted = [text for text, _ in labels(page, 4)]
    assert [painted.count(word) for word in tl.hkllt().words] == [2] * 16
    page = visit("figure=9", width=640, height=360)
    assert page.page.locator(".plots").bounding_box()["height"] > 280 and page.page.is_hidden("#bar-rho")
    assert page.click("#unfold").type("bar-rho", 20).query().startswith("rho=20")
    assert page.click("#bar-sequence-next").page.is_visible("#bar-rho")
    page = visit("figure=4&controls=0")
    page.page.keyboard.press("3")
    assert (
        page.page.is_hidden(".bar")
        and page.settle().query() == "rho=10&tau=macro&word=desk&figure=4&controls=0"
    )


def test_reset_returns_to_the_slides_own_values(visit):
    page = visit("figure=4&rho=30&scales=0.1,1,2,8&tau=scale4&word=Laos")
    own = page.query()
    assert page.type("bar-rho", 3).choose("bar-word", "aunt").click("#bar-tau-micro").query() != own
    page.page.reload()
    assert page.settle().click("#reset").query() == own


def test_a_table_that_comes_with_the_page_keeps_its_columns(visit):
    assert visit("figure=16").page.locator("tbody tr").nth(1).inner_text().split()[:2] == [
        "categories",
        "×5.09",
    ]


@pytest.mark.parametrize("number", [9, 12, 24, 31])
def test_the_digits_choose_a_scale_and_never_a_curve(visit, number):
    page = visit(f"figure={number}")
    page.page.keyboard.press("3")
    query = page.settle().query()
    assert "phi" not in query and ("scale=macro" in query or not page.page.locator(".segments.scale").count())


@pytest.mark.parametrize(
    ("control", "key"),
    [("#bar-rho", "ArrowRight"), ("#bar-phi-sqrt", "Space"), ("#bar-first_order", "Space")],
)
def test_after_a_click_on_a_control_the_clicker_works_the_deck(
    reader, server, node_modules, tmp_path, control, key
):
    deck = open_deck(reader, node_modules, tmp_path, DECK.format(url=f"{server.url}?figure=10"))
    shown = deck.click(control).caption("residual-size")
    deck.page.keyboard.press(key)
    deck.page.wait_for_function("Reveal.getIndices().h === 1")
    assert deck.frame.text_content("#figure-10 figcaption") == shown
