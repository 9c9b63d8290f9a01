"""Talks in a browser: made on the page, served, offline, inside a deck, and as PDF and PowerPoint."""

import re
import shutil
import subprocess

import numpy as np
import pytest
from pptx import Presentation
from pypdf import PdfReader
from trajlift_app.commands import main
from trajlift_app.state import talks

from tests.browser.on_screen import OnScreen, watch_canvases
from tests.browser.reference import FITS, MOVING, close
from tests.browser.test_labels_on_screen import LONG_LISTS
from tests.driver import Reader
from tests.oracle import Dense
from tests.public_data import ROOT, public
from trajlift_core import hkllt

pytestmark = pytest.mark.browser
FIXTURE = ROOT / "tests/files/talk-v1.md"
DENSE = Dense(hkllt().to_tree(), 10)
AWKWARD = '<img src=x onerror=alert(1)> & "quotes" </script> {{ 1 }} 狗'
WATCH_TAU = """() => {
  window.taus = [];
  window.plot = document.querySelector(".plot");
  const look = () => {
    taus.push(Number(document.getElementById("bar-tau-box").value));
    requestAnimationFrame(look);
  };
  look();
}"""


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    path = tmp_path_factory.mktemp("talk") / "talk.html"
    assert main(["export", "--talk", str(FIXTURE), "-o", str(path)]) == 0
    return path


@pytest.fixture(params=["served", "offline"])
def address(request, shared_server):
    if request.param == "served":
        return shared_server("--talk", FIXTURE).url
    return request.getfixturevalue("exported").as_uri()


def press(page, *keys):
    for key in keys:
        page.page.keyboard.press(key)
    return page.settle().frame.inner_text("#step-again")


def test_the_keys_go_through_the_steps_and_the_address_names_them(reader, address):
    page = reader().open(address)
    assert page.text("#slide-heading") == "Heat on a graph of words" == page.page.title()
    assert press(page, "PageDown") == "2 / 7"
    close(page.figure("cosines")["cells"]["cosine"], np.eye(16).ravel())
    assert press(page, " ", "ArrowRight") == "4 / 7"
    assert page.text("#slide-sentence") == "Later the domains merge."
    close(page.figure("cosines")["cells"]["cosine"], DENSE.cosines(DENSE.scale_times[2]).ravel())
    assert not page.page.locator(":is(figcaption, .title, .menu, #notes div):visible").count()
    assert press(page, "End", "PageDown", "ArrowLeft") == "6 / 7" and "Invented" in page.text(".source")
    close(page.figure("pause")["steps"]["pause"][:3], [2.5, 12, 1])
    assert "step=6" in page.query()
    page.page.reload()
    assert press(page.settle(), "Shift+ ") == "5 / 7"
    press(page, "f")
    page.page.wait_for_function("document.fullscreenElement !== null")


def test_a_step_glides_both_ways_with_no_reload_and_sliders_still_move(reader, address):
    page = reader(**MOVING).open(f"{address}?{'talk=served&' * address.startswith('http')}step=3")
    for key, start, end in (("PageDown", 1.08, 4.83), ("PageUp", 4.83, 1.08)):
        page.page.wait_for_selector("body[data-glides]", state="attached")
        page.page.evaluate(WATCH_TAU)
        press(page, key)
        taus = list(dict.fromkeys(page.page.evaluate("taus")))
        assert (taus[0], page.page.input_value("#bar-tau-box")) == (start, str(end)) and len(taus) > 8
        assert page.page.evaluate("plot.isConnected")
    close(page.figure("cosines")["cells"]["cosine"], DENSE.cosines(DENSE.scale_times[1]).ravel())

    rho = page.slide("bar-rho", 50)
    asked = Dense(hkllt().to_tree(), rho)
    close(page.figure("cosines")["cells"]["cosine"], asked.cosines(asked.scale_times[1]).ravel())
    assert press(page, "PageDown", "PageUp", "PageDown") == "4 / 7"
    close(page.figure("cosines")["cells"]["cosine"], DENSE.cosines(DENSE.scale_times[2]).ravel())


@pytest.mark.parametrize(
    ("query", "size"), [("step=1", (1280, 720)), ("step=1", (390, 800)), ("talk=method", (1280, 720))]
)
def test_every_slide_of_the_built_in_talks_is_readable(reader, server, query, size):
    page, faults = watch_canvases(reader(*size)).open(f"{server.url}?{query}"), []
    while True:
        for number in page.page.locator("figure").evaluate_all("all => all.map(one => one.dataset.figure)"):
            seen = OnScreen(page, number)
            faults += [(number, fault) for fault in seen.cut_words() + seen.overlapping_words()]
        assert page.page.locator("#step-next").bounding_box()["y"] < size[1] - 15
        if page.page.get_attribute("#step-next", "aria-disabled") == "true":
            break
        press(page, "PageDown")
    assert faults == []


def test_the_tour_returns_to_the_readers_place_by_close_and_by_back(visit):
    page = visit("rho=33").click("#start-tour")
    assert press(page, "PageDown") == "2 / 19" and page.page.evaluate(FITS)
    page.click("#close-talk")
    assert page.query().startswith("rho=33") and page.page.evaluate("scrollY") > 300
    assert press(page.click("#start-tour")) == "2 / 19"
    page.page.go_back()
    page.page.wait_for_selector("#start-tour")
    assert page.query().startswith("rho=33")


def test_a_talk_on_the_fluency_data_is_made_on_the_page_and_given_with_no_server(visit, reader, tmp_path):
    words, recalls = map(public, LONG_LISTS["fluency"])
    page = visit("page=data").upload("study", [words, recalls]).look_at("switches")
    page.click("#figure-18 .menu summary").click("#figure-18 [data-action='draft.add']")
    page.click("#to-explore").choose("bar-word", "zebra").click("#enlarge-3").click("#add-to-talk")
    page.type("bar-tau", 9).click("#add-to-talk")
    heat = page.figure("heat")["bars"]["heat"]
    page.page.fill("#draft-sentence-4", AWKWARD)
    (talk := tmp_path / "talk.md").write_bytes(page.download("#draft-download"))
    page.page.reload()
    assert page.settle().page.locator("[id^=draft-sentence]").last.input_value() == AWKWARD

    options = ["--hierarchy", str(words), "--recalls", str(recalls)]
    assert main(["export", "--talk", str(talk), *options, "-o", str(tmp_path / "talk.html")]) == 0
    offline = reader(offline=True).open((tmp_path / "talk.html").as_uri())
    assert press(offline, "End") == "4 / 4" and offline.text("#slide-sentence") == AWKWARD
    close(offline.figure("heat")["bars"]["heat"], heat)


def test_a_talk_file_is_dropped_on_any_page_and_played(visit):
    page = visit("page=data")
    drop = """(text) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([text], "mine.md"));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    }"""
    page.page.evaluate(drop, FIXTURE.read_text("utf-8"))
    page.page.wait_for_selector("#draft-play")
    assert press(page.click("#draft-play"), "PageDown", "PageDown") == "3 / 7"
    page.query()
    page.page.reload()
    page.page.wait_for_selector("#talk-steps", state="attached")
    assert press(page) == "3 / 7" and page.click("#close-talk").page.is_visible("#study-card")


def takes_the_clicker_and_hands_it_back(deck):
    """The talk is on the second of three slides."""

    def slide_after(key):
        deck.keyboard.press(key)
        deck.wait_for_timeout(250)
        return deck.evaluate("Reveal.getIndices().h")

    deck.wait_for_function("window.Reveal?.isReady()")
    talk = Reader(deck)
    talk.frame = deck.frames[1]
    talk.settle()
    assert [slide_after("PageDown") for _ in range(7)] == [1] * 7
    assert talk.settle().frame.inner_text("#step-again") == "7 / 7"
    assert [slide_after(key) for key in ("PageDown", "PageUp", "PageUp")] == [2, 1, 1]
    close(talk.figure("pause")["steps"]["pause"][:3], [2.5, 12, 1])


def recipe(language):
    docs = (ROOT / "docs/giving-a-talk.md").read_text("utf-8")
    return re.search(rf"^(`{{3,}}){language}\n((?:(?!\1).)*?talk\.html.*?)^\1$", docs, re.S | re.M)[2]


def test_in_a_reveal_deck(reader, exported, node_modules):
    reveal = (node_modules / "reveal.js/dist").as_uri()
    (deck := exported.with_name("deck.html")).write_text(f"""<!DOCTYPE html><meta charset="utf-8">
<link rel="stylesheet" href="{reveal}/reveal.css"><div class="reveal"><div class="slides">
<section>Before</section>{recipe("html")}<section>After</section></div></div>
<script src="{reveal}/reveal.js"></script>
<script>Reveal.initialize({{ width: 1280, height: 720 }})</script>""")
    page = reader().page
    page.goto(deck.as_uri())
    takes_the_clicker_and_hands_it_back(page)


@pytest.mark.long
def test_in_a_quarto_deck_that_is_one_file(browser, exported, tmp_path):
    own = ROOT / ".venv-quarto"
    quarto = ["micromamba", "run", "--prefix", own, "quarto"] if own.is_dir() else [shutil.which("quarto")]
    if not quarto[0]:
        pytest.skip("Quarto is absent: install it, or run make .venv-quarto")
    shutil.copy(exported, tmp_path)
    (tmp_path / "deck.qmd").write_text(recipe("markdown"))
    (tmp_path / "inline-talk.lua").write_text(recipe("lua"))
    subprocess.run([*quarto, "render", "deck.qmd"], cwd=tmp_path, check=True)
    (tmp_path / "talk.html").unlink()
    with browser.new_context(offline=True, reduced_motion="reduce") as context:
        (page := context.new_page()).goto((tmp_path / "deck.html").as_uri())
        takes_the_clicker_and_hands_it_back(page)


def test_a_pdf_and_a_powerpoint_file_have_each_step_with_its_text(browser, tmp_path):
    text = FIXTURE.read_text("utf-8").replace(
        "At first, no word is like any other.", AWKWARD.removesuffix(" 狗")
    )
    (talk := tmp_path / "talk.md").write_text(text, "utf-8")
    for suffix in ("pdf", "pptx"):
        assert main(["export", "--talk", str(talk), "-o", str(talk.with_suffix(f".{suffix}"))]) == 0
    pages = [" ".join(page.extract_text().split()) for page in PdfReader(tmp_path / "talk.pdf").pages]
    slides = list(Presentation(tmp_path / "talk.pptx").slides)
    steps = [*map((read := talks.read_talk(text)).shown_at, range(len(read.steps)))]
    assert "onerror=alert(1)>" in steps[1].sentence
    for page, slide, step in zip(pages, slides, steps, strict=True):
        assert step.heading in page and step.sentence in page and slide.shapes.title.text == step.heading
        assert step.sentence in " ".join(shape.text for shape in slide.shapes if shape.has_text_frame)
        assert (slide.notes_slide.notes_text_frame.text if slide.has_notes_slide else "") == "\n".join(
            step.notes
        )
        assert sum(hasattr(shape, "image") for shape in slide.shapes) == bool(step.settings)
    assert "grandmother" in pages[1] and "Invented example" in pages[4] and "Figure" not in "".join(pages)


def test_a_tall_figure_fits_its_slide_and_tiny_labels_in_a_pdf_are_warned_of(reader, tmp_path, capsys):
    words, recalls = map(public, LONG_LISTS["fluency"])
    (talk := tmp_path / "t.md").write_text("## A\n- [a](?figure=clusters)\n- [b](?figure=path&sequence=6)")
    command = ["export", "--talk", str(talk), "--hierarchy", str(words), "--recalls", str(recalls), "-o"]
    assert main([*command, str(tmp_path / "t.html")]) == main([*command, str(tmp_path / "t.pdf")]) == 0
    assert re.findall(r"labels of step (\d)", capsys.readouterr().err) == ["2"]
    page = reader(1280, 720).open(f"{(tmp_path / 't.html').as_uri()}?step=2").page
    plot = page.locator(".plot").bounding_box()
    assert plot["y"] + plot["height"] <= page.locator("#slide-words").bounding_box()["y"]
