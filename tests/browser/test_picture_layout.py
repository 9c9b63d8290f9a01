"""Pictures are laid out for their printed size. The sizes and the labels are read back from the files."""

import contextlib
import io
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from xml.etree import ElementTree

import imageio_ffmpeg
import numpy as np
import pytest
from PIL import Image
from trajlift_app import Figure, State
from trajlift_app.commands import main
from trajlift_app.export import Output, save, saving
from trajlift_app.export.headless import open_renderer
from trajlift_app.pages.vectors.trainer import VectorTrainer

import trajlift_core as tl
from tests.driver import find_chromium
from tests.figures import FIGURES
from tests.oracle import even_tree
from tests.printed import Printed, poppler
from tests.public_data import ROOT, public

pytestmark = pytest.mark.browser
SHAPES = {
    "column": {"width": "85mm"},
    "page": {"width": "170mm"},
    "slide": {"width": 1920, "height": 1080},
}
TOO_WIDE_FOR_A_COLUMN = {13}


@pytest.fixture(scope="module", autouse=True)
def one_browser(browser):
    """All the exports share a browser. Playwright ties it to a thread, so they share that too."""
    with ThreadPoolExecutor(1) as thread, pytest.MonkeyPatch.context() as patch:
        stack = contextlib.ExitStack()
        renderer = thread.submit(stack.enter_context, open_renderer()).result()
        patch.setattr(saving, "ThreadPoolExecutor", lambda count: contextlib.nullcontext(thread))
        patch.setattr(saving, "open_renderer", lambda: contextlib.nullcontext(renderer))
        yield
        thread.submit(stack.close).result()


@pytest.fixture(scope="module")
def states():
    """The usual state, with a trainer that keeps its vectors, and a state with a saved model."""
    model = tl.classifier.load_model(ROOT / "tests/classifier/model-v1.safetensors")
    return State(), VectorTrainer(), State(hierarchy=model.hierarchy, classifier=model)


def export(*words):
    return main(["export", *map(str, words)])


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("number", FIGURES)
def test_every_figure_fits_with_no_label_cut_or_covered(number, shape, states, tmp_path):
    usual, trainer, with_model = states
    state = with_model if FIGURES[number].name == "learning-curve" else usual
    state.figure = number
    warnings = []
    save(state, Output.of(tmp_path / "f.pdf", **SHAPES[shape]), trainer=trainer, warn=warnings.append)
    printed = Printed(tmp_path / "f.pdf")
    smallest = printed.type_sizes()[0]

    assert (printed.cut_words(), printed.overlapping_words(), printed.bitmaps()) == ([], [], [])
    assert not printed.has_type_3_fonts() and f"Figure {number}" not in printed.text
    if shape == "slide":
        assert printed.width / printed.height == pytest.approx(16 / 9) and not warnings
        assert smallest * 960 / printed.width >= 10  # in points, on a slide of the usual width
    elif shape == "column" and number in TOO_WIDE_FOR_A_COLUMN:
        (warning,) = warnings
        assert smallest == pytest.approx(warning.values["fitting"], abs=0.11) and smallest < 7
    else:
        assert (smallest, warnings) == (7, [])
        assert printed.millimetres[0] == pytest.approx(85 if shape == "column" else 170)


def test_a_refusal_names_a_width_that_is_enough(tmp_path, capsys):
    options = ("--figure", 13, "--font-size", 8, "-o", path := tmp_path / "f.pdf")
    assert export(*options, "--width", "85mm") == 2 and not path.exists()
    needed = re.search(r"f.pdf needs a width of (\d+) mm for type of 8 pt", capsys.readouterr().err)[1]
    assert export(*options, "--width", f"{needed}mm") == 0
    assert Printed(path).type_sizes()[0] == 8 and "warning" not in capsys.readouterr().err

    with pytest.warns(UserWarning, match=r"needs a size of \d+ × \d+ mm for type of 7 pt") as caught:
        Figure(4).save(path, width="85mm", height="20mm")
    assert caught[0].filename == __file__ and Printed(path).millimetres == pytest.approx((85, 20))


@pytest.mark.parametrize(("width", "height"), [("120mm", "85mm"), ("8cm", "5in")])
def test_a_matrix_keeps_square_cells_in_any_box(width, height, tmp_path):
    Figure(4).save(tmp_path / "f.pdf", width=width, height=height)
    words = Printed(tmp_path / "f.pdf").words
    (first_row, first_column), (last_row, last_column) = (
        sorted((word for word in words if word.text == text), key=lambda word: word.top)
        for text in ("grandmother", "wardrobe")
    )
    assert last_row.top - first_row.top == pytest.approx(last_column.left - first_column.left, rel=0.01)


def test_a_sheet_has_letters_level_panels_and_one_type_size(tmp_path):
    options = ("--width", "170mm", "--font-size", 8, "--title", "Four <b>views</b>")
    assert export("--figure", "7,17,18,19", "--columns", 2, *options, "-o", tmp_path / "f.pdf") == 0
    assert [path.name for path in tmp_path.iterdir()] == ["f.pdf"]
    sheet = Printed(tmp_path / "f.pdf")
    a, b, c, d = (min((w for w in sheet.words if w.text == letter), key=lambda w: w.top) for letter in "abcd")
    assert (a.top, c.top, a.left, b.left) == pytest.approx((b.top, d.top, c.left, d.left))
    assert sheet.type_sizes()[0] == 8 and sheet.overlapping_words() == []
    assert sheet.text.count("Invented cohort") == 3 and "Four <b>views</b>" in sheet.text
    assert "1.48 s within a category against 5.32 s at a switch" in sheet.text and "12 of 12" in sheet.text

    Figure(7).save(tmp_path / "g.pdf", others=[17, "switches", 19], width="170mm", font_size=8)
    assert Printed(tmp_path / "g.pdf").text == sheet.text.replace("Four <b>views</b> ", "")


def test_one_plot_is_taken_out_of_a_figure(tmp_path):
    Figure(18).save(tmp_path / "f.pdf", plot=2, width="85mm")
    text = Printed(tmp_path / "f.pdf").text
    assert "per participant" in text and "pooled" not in text and "Invented cohort" in text


def test_a_bare_picture_keeps_the_mark_and_has_its_settings_as_metadata(tmp_path):
    title = "</title><script>& $$x$$ (\\)"
    for suffix in ("pdf", "svg", "png"):
        Figure(10, State(rho=30)).save(tmp_path / f"f.{suffix}", bare=True, title=title, width="85mm")
    printed, svg = Printed(tmp_path / "f.pdf"), ElementTree.parse(tmp_path / "f.svg")
    assert "Invented example" in printed.text and "ρ" not in printed.text and "script" not in printed.text
    with Image.open(tmp_path / "f.png") as png:
        recorded = {
            (printed.metadata.title, printed.metadata["/Keywords"]),
            (svg.findtext("{*}title"), svg.findtext(".//{*}source")),
            (png.info["Title"], png.info["Comment"]),
        }
    ((recorded_title, settings),) = recorded
    assert recorded_title == title and settings.startswith("Invented example · HKLLT (16 words) · ρ = 30")

    Figure(7).save(tmp_path / "f.svg", title=title)
    texts = [text.text for text in ElementTree.parse(tmp_path / "f.svg").findall(".//{*}text")]
    assert title in texts and "Similarity grows level by level" not in texts


def test_a_picture_has_no_knob_and_no_clipped_text(tmp_path):
    Figure(9).save(tmp_path / "f.svg")
    svg = ElementTree.parse(tmp_path / "f.svg")
    assert len(svg.findall(".//{*}text")) > 40 and svg.findall(".//*[@clip-path]/{*}text") == []
    assert svg.findall(".//*[@stroke-width='2.5']") == []  # the ring of a knob


def test_chinese_needs_no_type_3_font_and_other_scripts_are_warned_about(tmp_path, recwarn):
    if "WenQuanYi" not in poppler("fc-list"):
        pytest.skip("WenQuanYi Micro Hei is absent: install fonts-wqy-microhei to check Chinese PDF files")
    Figure(1, State(lang="zh")).save(tmp_path / "f.pdf")  # The names of its groups are bold.
    printed = Printed(tmp_path / "f.pdf")
    assert "书桌" in printed.text and not printed.has_type_3_fonts() and not recwarn.list

    Figure(7).save(tmp_path / "f.pdf", title="𠮷 🦆")  # Only fonts of other kinds have these, if any does.
    warned = any("Type 3" in str(warning.message) for warning in recwarn)
    assert warned == Printed(tmp_path / "f.pdf").has_type_3_fonts()


def test_the_widest_film_is_16_by_9_within_level_5_1_and_tagged(tmp_path):
    Figure(7).save(path := tmp_path / "f.mp4", sweep="tau", frames=2, width=3840, title="-a=b ρ")
    about = subprocess.run([imageio_ffmpeg.get_ffmpeg_exe(), "-i", path], capture_output=True).stderr.decode()
    assert "yuv420p(tv, bt709, progressive), 3840x2160" in about and ": -a=b ρ" in about
    film = path.read_bytes()
    assert film[film.index(b"avcC") + 7] == 51  # ten times the level

    Figure(7).save(path := tmp_path / "f.gif", sweep="tau", frames=2, width=400, height=500, bare=True)
    with Image.open(path) as gif:
        assert (gif.size, gif.n_frames) == ((400, 500), 2) and "ρ = 10" in gif.info["comment"].decode()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no process groups to signal")
def test_ctrl_c_during_a_film_leaves_nothing(playwright_driver):
    # Only the whole browser keeps a temporary folder of its own. Its socket needs a short path.
    chromium = find_chromium(playwright_driver, whole=True)
    command = [Path(sys.executable).with_name("trajlift"), "export", "--figure", "7", "--sweep", "tau"]
    with tempfile.TemporaryDirectory() as folder:
        process = subprocess.Popen(
            [*command, "-o", "f.mp4"],
            cwd=folder,
            env=os.environ | {"TMPDIR": folder, "TRAJLIFT_CHROMIUM": chromium},
            stderr=subprocess.PIPE,
            start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        while process.poll() is None and not any(Path(folder).glob("*/frames")):
            time.sleep(0.05)
        os.killpg(process.pid, signal.SIGINT)  # as a terminal does
        told = process.communicate()[1].decode()
        assert (process.returncode, os.listdir(folder)) == (130, []) and "Traceback" not in told


def test_the_menu_makes_the_same_shapes_as_the_command(visit, tmp_path):
    page = visit("figure=7,13&large=1")
    documents = page.page.evaluate("Bokeh.documents.length")
    for shape in ("column", "slide"):
        Figure(7).save(tmp_path / "f.svg", **SHAPES[shape])
        saved, offered = ElementTree.parse(tmp_path / "f.svg").getroot(), svg_from(page, 7, f"svg-{shape}")
        assert offered.get("width") == saved.get("width") and labels_of(offered) == labels_of(saved)
        np.testing.assert_allclose(*(np.array(svg.get("viewBox").split(), float) for svg in (offered, saved)))
    assert Image.open(io.BytesIO(page.from_menu("cosine-curves", "png-slide"))).size == (1920, 1080)

    assert svg_from(page, 13, "svg-column").get("width") == "85mm"
    assert re.search(r"needs a width of \d+ mm", page.text("#notes"))
    assert page.page.evaluate("Bokeh.documents.length") == documents


def svg_from(page, number, item):
    return ElementTree.fromstring(page.from_menu(number, item))


def labels_of(svg):
    return [
        (text.text, float(text.get("font-size").removesuffix("px"))) for text in svg.findall(".//{*}text")
    ]


def test_large_controls_cover_no_plot_and_reset_has_no_row_of_its_own(visit):
    page = visit("figure=9&large=1", width=960, height=600).click("#unfold")
    plots, bar = (page.page.locator(selector).bounding_box() for selector in (".plots", ".bar"))
    assert plots["y"] + plots["height"] <= bar["y"] and plots["height"] > 300

    page = visit("figure=4&large=1", width=960, height=600)
    assert page.page.locator(".bar").bounding_box()["height"] < 60
    assert page.type("bar-rho", 3).click("#reset").page.input_value("#bar-rho-box") == "10"


@pytest.fixture(scope="module")
def long_lists():
    """catFR, Troyer's norms as a tree and with all categories, and 5,000 words, each at its suggested ρ."""
    catfr = tl.read_hierarchy(public("catfr/catfr_hierarchy.csv"))
    animals = tl.read_hierarchy(public("fluency/troyernorms.csv"))
    fluency = tl.read_recalls(public("fluency/reed_animals_RTs.csv"), animals)
    return {
        "catFR": State(recalls=tl.read_recalls(public("catfr/catfr_recalls.csv"), catfr), rho=200),
        "animals": State(recalls=fluency, graph="first", rho=2000),
        "animals, all categories": State(recalls=fluency, rho=100),
        "5,000 words": State(hierarchy=tl.Hierarchy(even_tree(1000, 5)), rho=5000),
    }


@pytest.mark.parametrize("name", ["catFR", "animals", "animals, all categories", "5,000 words"])
def test_no_label_of_a_long_list_is_cut_or_covered(name, long_lists, tmp_path):
    state = long_lists[name]
    state.scales = "levels"
    for number in (1, 3, 4, 20, 24, 25, 31):
        state.figure = number
        save(state, Output.of(tmp_path / "f.pdf", width="170mm"), warn=lambda warning: None)
        printed = Printed(tmp_path / "f.pdf")
        assert (printed.cut_words(), printed.overlapping_words()) == ([], []), number


@pytest.mark.parametrize(
    ("figures", "options", "settings"),
    [
        ("7,17,18,19", {"width": "180mm", "font_size": 8}, {}),
        ("7,17,18,19", {"width": "180mm", "font_size": 8}, {"scales": "paper"}),
        ("17,18,19,27", {"width": "170mm"}, {}),
    ],
)
def test_a_sheet_of_catfr_fits_a_page(figures, options, settings, long_lists, tmp_path):
    state, warnings = State(recalls=long_lists["catFR"].recalls, figure=figures, **settings), []
    save(state, Output.of(tmp_path / "f.pdf", columns=2, **options), warn=warnings.append)
    sheet = Printed(tmp_path / "f.pdf")
    assert sheet.millimetres[1] < 250 and sheet.type_sizes()[0] == options.get("font_size", 7)
    assert (sheet.cut_words(), sheet.overlapping_words(), warnings) == ([], [], [])


@pytest.mark.parametrize(
    ("number", "expected"), [(27, "Pauses help heat"), (29, "at τ = 0"), (30, "the other choices")]
)
def test_a_picture_has_the_verdict_or_key_that_the_page_gives_in_its_caption(number, expected, tmp_path):
    Figure(number).save(tmp_path / "f.pdf", width="170mm")
    assert expected in Printed(tmp_path / "f.pdf").text
