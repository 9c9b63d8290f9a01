"""The article beside its last release, without each short cut, and with Panel's component messages.

All the servers run at once and take turns, a visit or a move at a time, so that drift affects them alike.
"""

import contextlib
import subprocess
import tempfile
from collections import defaultdict

import numpy as np
from playwright.sync_api import sync_playwright

from tests.bench.page import DRAGS, HERE, SLIDERS, show, visit
from tests.bench.report import Row
from tests.driver import NO_CHROMIUM, QUIET, find_chromium, panel_serve
from tests.public_data import ROOT

RELEASE, VISITS, MOVES = "602aa74", 11, 20


def measure(browser, servers):
    """{measure: {design: median}}, in milliseconds."""
    found = defaultdict(lambda: defaultdict(list))
    for _ in range(1 + VISITS):
        for name, server in servers.items():
            page, first, spent = visit(browser, server)
            found["first figure"][name].append(first)
            found["server CPU a visit"][name].append(1e3 * spent)
            page.context.close()
    pages = {name: visit(browser, server)[0] for name, server in servers.items()}
    for key, (label, low, high, _, figures) in SLIDERS.items():
        for page in pages.values():
            show(page, figures)
        for value in np.geomspace(low, high, 1 + MOVES):
            for name, page in pages.items():
                move = page.evaluate("(a) => bench.time(...a)", [key, value])
                found[f"slider to paint, {label}"][name].append(move["ms"])
        for _ in range(1 + DRAGS if key == "tau" else 0):
            for name, page in pages.items():
                drag = page.evaluate("(a) => bench.drag(...a)", [key, low, high])
                found["between paints in a drag"][name].append(2000 / drag["paints"])
    return {what: {name: np.median(x[1:]) for name, x in by.items()} for what, by in found.items()}


@contextlib.contextmanager
def release():
    """A folder with the last release in it."""
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, check=True, capture_output=True)
        subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
        yield folder


def run():
    with contextlib.ExitStack() as stack:
        old = stack.enter_context(release())
        designs = {
            "ours": panel_serve(),
            "release": panel_serve(f"{old}/app"),
            "no repaint.js": panel_serve(env={"TRAJLIFT_PLAIN": "repaint"}),
            "Nagle's algorithm": panel_serve(env={"TRAJLIFT_PLAIN": "nodelay"}),
            "component messages": panel_serve(HERE / "messages.py"),
        }
        servers = {name: stack.enter_context(server) for name, server in designs.items()}
        playwright = stack.enter_context(sync_playwright())
        path = find_chromium(playwright, whole=True)
        assert path, NO_CHROMIUM
        medians = measure(playwright.chromium.launch(executable_path=path, args=QUIET), servers)
    for what, times in medians.items():
        ours, last = times.pop("ours"), times.pop("release")
        yield Row(
            f"{what}: ours / release", ours / last, "x", at_most=1, detail=f"{ours:.1f} / {last:.1f} ms"
        )
        for name, other in times.items():
            yield Row(f"{what}: {name} / ours", other / ours, "x", detail=f"{other:.1f} ms")
