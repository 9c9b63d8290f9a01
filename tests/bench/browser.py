"""What the benchmarks that use Chromium share. The clock itself runs in the page, in paint.js."""

import contextlib
from pathlib import Path
from typing import NamedTuple

import numpy as np
import psutil
from playwright.sync_api import Page, sync_playwright

from tests.bench.report import first_traceback
from tests.driver import BROWSER_OPTIONS, NO_CHROMIUM, find_chromium, panel_serve

HERE = Path(__file__).parent


class Slider(NamedTuple):
    key: str
    label: str
    low: float  # the moves go from low to high, evenly spaced in log
    high: float
    figures: tuple[int, int]  # these are on screen while it moves


TAU = Slider("tau", "τ", 0.2, 20, (3, 4))
RHO = Slider("rho", "ρ", 2, 80, (3, 4))
LATENCY = Slider("latency", "latency", 1, 17, (9, 10))
SLIDERS = (TAU, RHO, LATENCY)


class Plan(NamedTuple):
    """What a run measures, and how many times."""

    visits: int
    moves: int
    drags: int
    drag_ms: int = 2000  # how long one drag lasts
    warm_ups: int = 1  # the extra visits or moves that come first, and are left out of a median
    sliders: tuple[Slider, ...] = SLIDERS
    reuses_visits: bool = False  # whether the sliders move on the last timed visit's page, to save a visit

    def median(self, measurements):
        return np.median(measurements[self.warm_ups :], axis=0)


TINY = Plan(visits=1, moves=1, drags=1, drag_ms=200, warm_ups=0, reuses_visits=True)
# The tiny run of `page` moves every slider, so one slider is enough for the other groups.
TINY_TAU_ONLY = TINY._replace(sliders=(TAU,))


class Visit(NamedTuple):
    page: Page
    first_figure_ms: float
    server_cpu_seconds: float


@contextlib.contextmanager
def chromium():
    with sync_playwright() as playwright:
        path = find_chromium(playwright, whole=True)
        assert path, NO_CHROMIUM
        yield playwright.chromium.launch(executable_path=path, args=BROWSER_OPTIONS)


@contextlib.contextmanager
def checked_server(app="app", env=None):
    """Serve a page, and fail if the server logs a traceback: the timings of a broken page mean nothing."""
    with panel_serve(app, env=env, warms_up=True) as server:
        try:
            yield server
        finally:  # a traceback also explains why the browser waited in vain
            log = server.log()
            assert "Traceback" not in log, first_traceback(log)


def cpu_seconds(process):
    times = psutil.Process(process.pid).cpu_times()
    return times.user + times.system


def visit(browser, server, url=None):
    """Open the server's page with an empty cache, and wait until it has loaded. The page is left open."""
    page = browser.new_context(viewport={"width": 1280, "height": 800}).new_page()
    cpu_before = cpu_seconds(server)
    page.set_default_timeout(120_000)
    page.add_init_script(path=HERE / "paint.js")
    page.goto(url or server.url)
    first_figure_ms = page.wait_for_function("bench.firstFigureTime", polling=100).json_value()
    page.wait_for_function("!('opening' in document.documentElement.dataset)", polling=100)
    page.evaluate("scrollTo(0, 1)")  # the article draws its later figures only after a scroll
    page.wait_for_function("(document.body.dataset.state ?? 'idle') === 'idle'", polling=100)
    page.wait_for_timeout(1000)
    return Visit(page, first_figure_ms, cpu_seconds(server) - cpu_before)


def time_visits(browser, servers, plan):
    """Visit some servers in turn. Gives the visits to each server, and an open page for its sliders."""
    visits = {server: [] for server in servers}
    for remaining in reversed(range(plan.warm_ups + plan.visits)):
        for server in servers:
            visits[server].append(visit(browser, server))
            if remaining or not plan.reuses_visits:
                visits[server][-1].page.context.close()
    if plan.reuses_visits:
        pages = {server: visits[server][-1].page for server in servers}
    else:
        pages = {server: visit(browser, server).page for server in servers}
    return visits, pages


def scroll_to(page, figures):
    """Scroll so that the gap between two figures is in the middle of the screen."""
    page.evaluate("(figures) => bench.scrollBetween(...figures)", figures)
    page.wait_for_timeout(1500)


def time_move(page, key, value, figure_count=1):
    """Milliseconds from one move of a control to the last paint. At least so many figures must be painted."""
    return page.evaluate("(values) => bench.timeMove(...values)", [key, value, figure_count])


def time_drag(page, slider, duration_ms):
    """Drag a slider from low to high. Gives ``paints`` during the drag, and ``lastPaintMs`` after it."""
    arguments = [slider.key, slider.low, slider.high, duration_ms]
    return page.evaluate("(values) => bench.timeDrag(...values)", arguments)


def slider_values(slider, plan):
    return np.geomspace(slider.low, slider.high, plan.warm_ups + plan.moves)


def time_sliders(page, plan):
    """Each slider's median time from a move to the last paint, in milliseconds."""
    medians = {}
    for slider in plan.sliders:
        scroll_to(page, slider.figures)
        times = [
            time_move(page, slider.key, value, len(slider.figures)) for value in slider_values(slider, plan)
        ]
        medians[slider] = plan.median(times)
    return medians
