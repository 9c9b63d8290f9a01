"""Frames painted through a proxy on loopback, with a round trip of 100 ms and with none, in turn."""

from collections import defaultdict

import numpy as np
from playwright.sync_api import sync_playwright

from tests.bench.page import show, visit
from tests.bench.report import Row
from tests.delay import delayed
from tests.driver import NO_CHROMIUM, QUIET, find_chromium, panel_serve

SECONDS, TURNS = 4, 3
TARGETS = {"replay": 0.8, "play": 0.8, "drag": 0.6}


class Address:
    def __init__(self, server, url):
        self.pid, self.url = server.pid, url


def frames(page, plot, script):
    """How often a plot is painted while a script runs, in frames a second."""
    counting = f"""async () => {{
      const start = performance.now(), before = bench.frames["{plot}"];
      {script};
      return (1000 * (bench.frames["{plot}"] - before)) / (performance.now() - start);
    }}"""
    return page.evaluate(counting)


def rates(page):
    wait = f"await bench.sleep({1000 * SECONDS})"
    found = {"replay": frames(page, "figure-24", wait)}
    show(page, (3, 4))
    page.evaluate("bench.time('tau', 0.02)")
    found["play"] = frames(page, "figure-4", f"document.getElementById('play').click(); {wait}")
    page.click("#play")
    found["drag"] = frames(
        page, "figure-4", "for (const end of [80, 2]) await bench.sweep('rho', 160 / end, end)"
    )
    return found


def run():
    found = defaultdict(lambda: defaultdict(list))
    with sync_playwright() as playwright, panel_serve() as server:
        path = find_chromium(playwright, whole=True)
        assert path, NO_CHROMIUM
        browser = playwright.chromium.launch(executable_path=path, args=QUIET)
        for round_trip in (0, 0.1) * TURNS:
            with delayed(server.url, round_trip) as url:
                page = visit(browser, Address(server, url))[0]
                for name, rate in rates(page).items():
                    found[name][round_trip].append(rate)
                page.context.close()
    for name, target in TARGETS.items():
        near, far = map(np.median, found[name].values())
        detail = f"{far:.1f} / {near:.1f} a second"
        yield Row(
            f"Frames of a {name}: at 100 ms / with no delay", far / near, "x", at_least=target, detail=detail
        )
