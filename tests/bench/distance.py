"""How smooth the article stays for a distant visitor.

A proxy on loopback adds 100 ms to each round trip, or nothing, in turn. Each turn counts the frames painted
in four seconds of the opening replay, of τ's play button, and of a drag of ρ up and down. The rate with
the delay must be at least 80% of the rate without it.
"""

from collections import defaultdict

import numpy as np

from tests.bench.browser import RHO, TAU, checked_server, chromium, scroll_to, time_move, visit
from tests.bench.report import Row
from tests.delay import delayed

ROUND_TRIP_SECONDS = 0.1
TARGET_SHARE = 0.8


def frame_rate(page, plot_name, script):
    """How many times a second a plot is painted while some JavaScript runs."""
    return page.evaluate(f"bench.frameRate('{plot_name}', async () => {{ {script} }})")


def frame_rates(page, duration_ms):
    wait = f"await bench.sleep({duration_ms});"
    # Every frame moves the timeline. The graph above it is painted only when its heat has visibly changed,
    # which depends on the part of the recall that happens to be playing.
    rates = {"replay": frame_rate(page, "figure-24-timeline", wait)}

    scroll_to(page, TAU.figures)
    time_move(page, "tau", 0.02)  # so that play has a long way to go
    rates["play"] = frame_rate(page, "figure-4", f"document.getElementById('play').click(); {wait}")
    page.click("#play")

    up = f"await bench.sweep('rho', {RHO.low}, {RHO.high}, {duration_ms / 2});"
    down = f"await bench.sweep('rho', {RHO.high}, {RHO.low}, {duration_ms / 2});"
    rates["drag"] = frame_rate(page, "figure-4", up + down)
    return rates


def run(tiny=False):
    turns, duration_ms = (1, 400) if tiny else (3, 4000)
    rates = defaultdict(lambda: defaultdict(list))  # by motion, and then by round trip
    with chromium() as browser, checked_server() as server:
        for round_trip in (0, ROUND_TRIP_SECONDS) * turns:
            with delayed(server.url, round_trip) as url:
                page = visit(browser, server, url).page
                for motion, rate in frame_rates(page, duration_ms).items():
                    rates[motion][round_trip].append(rate)
                page.context.close()
    for motion, by_round_trip in rates.items():
        near = np.median(by_round_trip[0])
        far = np.median(by_round_trip[ROUND_TRIP_SECONDS])
        name = f"Frames of a {motion}: at 100 ms / with no delay"
        yield Row(name, far / near, "x", at_least=TARGET_SHARE, detail=f"{far:.1f} / {near:.1f} a second")
