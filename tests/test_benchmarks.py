"""Runs every benchmark group at a tiny size, so that a change to the app cannot break one unnoticed.

Nothing here depends on a time or a ratio. A group fails by itself if its server logs a traceback, or if the
baseline leaves a figure empty. Each group runs in its own process, because a process can hold only one
synchronous Playwright, and the browser tests may already have started theirs.
"""

import functools
import importlib.util
import json
import math
import subprocess
import sys

import pytest

from tests.bench.__main__ import GROUPS
from tests.driver import NO_CHROMIUM
from tests.public_data import ROOT, public

pytestmark = [pytest.mark.slow, pytest.mark.long]
SLIDERS = ("τ", "ρ", "latency")
COMPONENT_SLIDERS = ("components with Controls", "Panel's own sliders")
LEARNERS = (
    "skip-gram against Word2Vec(sg=1)",
    "CBOW against Word2Vec(sg=0)",
    "subwords against FastText(sg=1)",
    "subwords against FastText(sg=0)",
)
DESIGN_QUANTITIES = ("first figure", "server CPU a visit", "slider to paint, τ", "between paints in a drag")
EXPECTED_ROWS = {
    "core": [
        "Suggestion, 1 domains / one eigh",
        "Suggestion, 2 domains / one eigh",
        "16 words: PyGSP / ours, one τ",
        "16 words: a τ per word / filling the output",
        *(["200 words: peak memory of the process"] if sys.platform == "linux" else []),
    ],
    "files": [
        "summary on catFR / importing pandas and reading it",
        "the step table / summary",
        "figure 27 on catFR / summary",
        "summary on 3 files / on the same rows in one",
        "reading and summarising 1,000 rows / 100",
        "500 words in cells / with a row each",
        "refusing cells past the row limit / reading them",
        "longest hold-up of another thread / a suggestion for 20 categories",
        "lifting 100 words to NPZ / saving as many numbers",
    ],
    "pause_test": [
        "pause_test, invented: all categories / the tree",
        "pause_test, invented: searching r and φ / not searching",
    ],
    "page": [
        *(
            f"Slider to paint, {slider}: baseline / {page}"
            for slider in SLIDERS
            for page in ("ours", "ours, with no frame ahead", *COMPONENT_SLIDERS)
        ),
        "First figure: ours / baseline",
        "Server CPU for one visit, every figure of the explainer",
        *(f"After a 0.2 s drag, {slider}: last paint / one update" for slider in SLIDERS),
        "Figure 3's gauge / the τ slider",
        "Figure 14: slider to refitted probe",
    ],
    "explore": [
        "Requests for a highlight",
        "Slider to paint, τ: Explore / the article",
        "Slider to paint, τ: baseline / Explore",
    ],
    "talk": [
        "Size of the talk's offline file",
        *(f"A step's first paint / a slider's, {place}" for place in ("offline", "served")),
        *(f"A glide's frame rate / the play button's, {place}" for place in ("offline", "served")),
    ],
    "study": ["From the drop to figure 18 / summary", "Slider to paint, τ: catFR / 16 words"],
    "graphs": [
        "Setting up 20 words' similarities / one eigh",
        *(
            f"{what}, {slider}: all categories / the tree"
            for what in ("The server's work", "Slider to paint")
            for slider in SLIDERS[:2]
        ),
        "A network of 20 words, set up and half diffused / PyGSP",
        "Slider to paint, τ: Les Misérables / 16 words",
    ],
    "sliders": ["Slider to paint, τ"],
    "components": [f"Slider to paint, τ: {kind}" for kind in COMPONENT_SLIDERS],
    "distance": [f"Frames of a {motion}: at 100 ms / with no delay" for motion in ("replay", "play", "drag")],
    "designs": [f"{quantity}: no repaint.js / ours" for quantity in DESIGN_QUANTITIES],
    "export": [
        "CPU for the whole-page export, as a command",
        "CPU for the whole-page export, in a warm server",
    ],
    "pictures": [
        "Figures 1 to 2 / one picture",
        "A film of 2 frames / one picture",
        "A sheet of four / one picture",
    ],
    "classroom": [
        "2 visitors: errors or crossed states",
        "2 visitors: median latency",
        "2 visitors: p95 latency",
        "Memory after wave 2 / after wave 1",
    ],
    "crowd": [
        "p95 of 2 visitors / of 1",
        "p95 of 3 visitors",
        "Up to 3 visitors: errors",
        "The server's CPU for one move",
    ],
    "heavy": [
        "p95 beside exports and training / alone",
        "p95 beside links with moved words / alone",
        "p95 beside figure 27's search / alone",
        "p95 beside the explainer on a large graph / alone",
        "Errors",
    ],
    "classifier": [
        "st-xor-wh epoch, against a dense eigenbasis",
        "the lift's share of an st-xor-wh epoch",
        "probe refit on st-xor-wh",
    ],
    "vectors": [
        *(f"{learner}: {result}" for learner in LEARNERS for result in ("gap in recovery", "time")),
        "recovery curves, invented corpus",
        "recovery curves, catFR",
    ],
}
BROWSER_GROUPS = {
    "page",
    "study",
    "graphs",
    "sliders",
    "components",
    "distance",
    "designs",
    "pictures",
    "explore",
    "talk",
}
PRINT_CHROMIUM_PATH = """
from playwright.sync_api import sync_playwright
from trajlift_app.export.headless import find_chromium
with sync_playwright() as playwright:
    print(find_chromium(playwright, whole=True) or "")
"""


@functools.cache
def has_chromium():
    return bool(subprocess.check_output([sys.executable, "-c", PRINT_CHROMIUM_PATH], cwd=ROOT).strip())


def skip_unless_it_can_run(group):
    if group in BROWSER_GROUPS and not has_chromium():
        pytest.skip(NO_CHROMIUM)
    if group == "classifier" and not importlib.util.find_spec("torch"):
        pytest.skip("PyTorch is absent: run make train-extra")
    if group == "vectors" and not importlib.util.find_spec("gensim"):
        pytest.skip("gensim is absent: the test extra installs it before Python 3.14")
    if group in ("files", "study", "vectors", "heavy"):
        public("catfr/catfr_recalls.csv")
    if group == "graphs":
        public("fluency/troyernorms.csv")


@pytest.mark.parametrize(
    "group",
    [pytest.param(group, marks=[pytest.mark.browser] if group in BROWSER_GROUPS else []) for group in GROUPS],
)
def test_a_tiny_run_gives_every_row(group):
    skip_unless_it_can_run(group)
    command = [sys.executable, "-m", "tests.bench", "--tiny", "--json", group]
    finished = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=900)
    assert finished.returncode == 0, finished.stdout + finished.stderr

    rows = [json.loads(line) for line in finished.stdout.splitlines()]
    assert sorted(row["name"] for row in rows) == sorted(EXPECTED_ROWS[group])
    for row in rows:
        assert math.isfinite(row["value"]), row
        if row["counts_errors"]:
            assert row["value"] == 0, row
