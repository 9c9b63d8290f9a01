"""The article's three sliders, timed as in `page` but without the baseline, to check a change quickly.

The results are in milliseconds and have no targets. Compare them with a run made just before the change.
"""

from tests.bench.browser import TINY_TAU_ONLY, checked_server, chromium, time_sliders, visit
from tests.bench.page import FULL
from tests.bench.report import Row


def run(tiny=False):
    with chromium() as browser, checked_server() as server:
        times = time_sliders(visit(browser, server).page, TINY_TAU_ONLY if tiny else FULL)
    for slider, milliseconds in times.items():
        yield Row(f"Slider to paint, {slider.label}", milliseconds, "ms")
