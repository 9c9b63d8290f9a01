"""A real study on the page: the wait for its first result, and its sliders against those on 16 words.

The study is catFR. The wait runs from choosing its two files in the drop zone until figure 18 has been
painted, on a page that was just opened. It takes turns with ``trajlift summary`` on the same files, as a
command. The sliders are timed as in `page`, at the suggested settings and with categories open.
"""

import time

from tests.bench.browser import TINY_TAU_ONLY, checked_server, chromium, time_sliders, visit
from tests.bench.files import trajlift_job
from tests.bench.page import FULL
from tests.bench.report import Row
from tests.driver import Reader
from tests.public_data import public

PAINTED = """() => document.querySelector("#headlines")
  && bench.plots().some((plot) => plot.model.name === "figure-18" && bench.paintedPlots.has(plot))"""


def seconds_for_summary(hierarchy, recalls):
    summary = trajlift_job("summary", "--hierarchy", hierarchy, "--recalls", recalls)
    start = time.perf_counter()
    summary()
    return time.perf_counter() - start


def seconds_for_drop(browser, server, files):
    page = visit(browser, server).page
    Reader(page).click("#to-data")
    start = time.perf_counter()
    page.set_input_files("#study-file", files)
    page.wait_for_function(PAINTED, polling=20)
    seconds = time.perf_counter() - start
    page.context.close()
    return seconds


def run(tiny=False):
    plan = TINY_TAU_ONLY if tiny else FULL
    files = [public(f"catfr/catfr_{name}.csv") for name in ("hierarchy", "recalls")]
    with chromium() as browser, checked_server() as server:
        turns = range(plan.warm_ups + plan.visits)
        drop, summary = plan.median(
            [(seconds_for_drop(browser, server, files), seconds_for_summary(*files)) for _ in turns]
        )
        detail = f"{drop:.2f} s / {summary:.2f} s"
        yield Row("From the drop to figure 18 / summary", drop / summary, "x", at_most=4, detail=detail)

        page = visit(browser, server).page
        short_ms = time_sliders(page, plan)
        Reader(page).upload("study", files).click("#to-explainer").settle(everything=True)
        for slider, long_ms in time_sliders(page, plan).items():
            name = f"Slider to paint, {slider.label}: catFR / 16 words"
            detail = f"{long_ms:.1f} ms / {short_ms[slider]:.1f} ms"
            yield Row(name, long_ms / short_ms[slider], "x", at_most=2, detail=detail)
