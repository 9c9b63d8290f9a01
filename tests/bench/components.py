"""The components' sliders, timed as in `page` but without the baseline, to check a change quickly.

The results are in milliseconds and have no targets. Compare them with a run made just before the change.
"""

from tests.bench.browser import TINY_TAU_ONLY, chromium
from tests.bench.page import FULL, time_components
from tests.bench.report import Row


def run(tiny=False):
    with chromium() as browser:
        times_by_kind = time_components(browser, TINY_TAU_ONLY if tiny else FULL)
    for kind, times in times_by_kind.items():
        for slider, milliseconds in times.items():
            yield Row(f"Slider to paint, {slider.label}: {kind}", milliseconds, "ms")
