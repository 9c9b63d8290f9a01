"""No label is cut or covered on a phone or on a slide. test_picture_layout.py checks the same in pictures."""

import networkx as nx
import pytest

from tests.browser.on_screen import OnScreen, watch_canvases
from tests.figures import FIGURES
from tests.networks import edge_table
from tests.public_data import ROOT, public

pytestmark = pytest.mark.browser
PHONE, SLIDES = (390, 800), ((960, 600), (1280, 720))
ALWAYS_SHOWN = [number for number, figure in FIGURES.items() if figure.draws != "model"]
WITH_WORDS_OF_THE_LIST = (1, 3, 4, 9, 20, 24, 25, 29, 30, 31)
LONG_LISTS = {
    "catFR": ("catfr/catfr_hierarchy.csv", "catfr/catfr_recalls.csv"),
    "fluency": ("fluency/troyernorms.csv", "fluency/reed_animals_RTs.csv"),
}


def faults_of(page, number):
    if FIGURES[number].needs_training:
        page.page.locator("#training-status", has_text="Trained.").wait_for(state="attached")
    seen = OnScreen(page, number)
    assert seen.texts, number
    return [(number, page.page.viewport_size, fault) for fault in seen.cut_words() + seen.overlapping_words()]


def faults_on_a_phone(reader, server, numbers):
    page, faults = watch_canvases(reader(*PHONE)), []
    for name in dict.fromkeys(FIGURES[number].pages[0] for number in numbers):
        page.open(f"{server.url}?page={name}")
        faults += [fault for n in numbers if FIGURES[n].pages[0] == name for fault in faults_of(page, n)]
    return faults


def faults_on_slides(reader, server, slides, large):
    """Each slide is a list of the figures that share it."""
    page, faults = watch_canvases(reader(*SLIDES[0])), []
    for numbers in slides:
        page.open(f"{server.url}?figure={','.join(map(str, numbers))}&large={large}")
        for width, height in SLIDES:
            page.page.set_viewport_size({"width": width, "height": height})
            faults += [fault for number in numbers for fault in faults_of(page, number)]
    return faults


def faults_anywhere(reader, server, numbers):
    slides = [[number] for number in numbers]
    on_slides = [fault for large in (0, 1) for fault in faults_on_slides(reader, server, slides, large)]
    return faults_on_a_phone(reader, server, numbers) + on_slides


def test_the_check_sees_labels_that_collide(reader, server):
    page = watch_canvases(reader(960, 600)).open(f"{server.url}?figure=28")
    page.page.add_style_tag(content=".plot { flex: 0 0 90px !important }")
    seen = OnScreen(page.settle(), 28)
    assert seen.cut_words() and seen.overlapping_words()


def test_every_figure_on_a_phone(reader, server):
    assert faults_on_a_phone(reader, server, ALWAYS_SHOWN) == []


@pytest.mark.parametrize("large", [0, 1])
def test_every_figure_on_a_slide(reader, server, large):
    slides = [*([number] for number in ALWAYS_SHOWN), [9, 4], [11, 9]]
    assert faults_on_slides(reader, server, slides, large) == []


def test_the_figures_of_a_saved_model(reader, shared_server):
    server = shared_server("--model", ROOT / "tests/classifier/model-v1.safetensors")
    assert (
        faults_anywhere(reader, server, [FIGURES[name].number for name in ("fusion", "learning-curve")]) == []
    )


@pytest.mark.parametrize("name", LONG_LISTS)
def test_the_figures_of_a_long_list(reader, shared_server, name):
    words, recalls = map(public, LONG_LISTS[name])
    server = shared_server("--hierarchy", words, "--recalls", recalls)
    assert faults_anywhere(reader, server, WITH_WORDS_OF_THE_LIST) == []


def test_the_figures_of_a_network(reader, shared_server, tmp_path):
    (tmp_path / "novel.csv").write_bytes(edge_table(nx.les_miserables_graph()))
    server = shared_server("--graph", tmp_path / "novel.csv")
    assert faults_anywhere(reader, server, (1, 3, 4, 5, 24, 25, 31)) == []
