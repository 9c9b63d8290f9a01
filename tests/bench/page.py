"""The article and the components against the baseline, in Chromium at 1280 × 800.

The baseline, in baseline.py, is measured once, and every ratio is taken against that measurement.

- "First figure" runs from navigation, with an empty cache, to the first painted plot.
- "Slider to paint" runs from a slider's event until the browser has rendered the last paint on screen.

The baseline takes most of this group's time. The groups `sliders` and `components` leave it out.
"""

import numpy as np

from tests.bench.browser import (
    HERE,
    RHO,
    SLIDERS,
    TAU,
    TINY,
    Plan,
    Visit,
    checked_server,
    chromium,
    scroll_to,
    time_drag,
    time_move,
    time_sliders,
    time_visits,
    visit,
)
from tests.bench.figures import COMPARED_FIGURES
from tests.bench.report import Row
from tests.driver import fetch

FULL = Plan(visits=5, moves=15, drags=7)
# The targets say how many times faster than the baseline a slider must be.
ARTICLE_TARGETS = {"tau": 25, "rho": 40, "latency": 25}
JUMP_TARGETS = {"tau": 30, "rho": 55, "latency": 30}
COMPONENT_TARGETS = {"components with Controls": 15, "Panel's own sliders": None}
COMPONENT_QUERIES = {"components with Controls": "", "Panel's own sliders": "?own=1"}


def time_loading(browser, server, plan):
    """The first visit, and a typical one. That holds the median times, and an open page for the sliders."""
    visits, pages = time_visits(browser, [server], plan)
    first_figure_ms = plan.median([one.first_figure_ms for one in visits[server]])
    cpu_seconds = plan.median([one.server_cpu_seconds for one in visits[server]])
    return visits[server][0], Visit(pages[server], first_figure_ms, cpu_seconds)


def time_baseline(browser, plan):
    """A typical visit to the baseline, and the time of each of its sliders."""
    with checked_server(HERE / "baseline.py") as server:
        _, typical = time_loading(browser, server, plan)
        page = typical.page
        # A baseline that left a figure empty would be doing less work than our pages do.
        every_figure_is_drawn = f"bench.plots().filter(bench.isDrawn).length === {len(COMPARED_FIGURES)}"
        page.wait_for_function(every_figure_is_drawn, polling=100)
        slider_ms = time_sliders(page, plan)
        page.context.close()
    return typical, slider_ms


def time_components(browser, plan):
    """The time of each slider on the page of components, for each kind of slider that it can have."""
    times = {}
    with checked_server(HERE / "components_page.py") as server:
        for kind, query in COMPONENT_QUERIES.items():
            page = visit(browser, server, server.url + query).page
            page.wait_for_function(f"bench.figureCount() === {len(COMPARED_FIGURES)}", polling=100)
            times[kind] = time_sliders(page, plan)
            page.context.close()
    return times


def speedup_row(slider, name, baseline_ms, our_ms, target):
    return Row(
        f"Slider to paint, {slider.label}: baseline / {name}",
        baseline_ms[slider] / our_ms[slider],
        "x",
        at_least=target,
        detail=f"{baseline_ms[slider]:.0f} ms / {our_ms[slider]:.1f} ms",
    )


def loading_rows(first, typical, baseline):
    """Our first visit and our typical one, against the baseline's typical visit."""
    yield Row(
        "First figure: ours / baseline",
        typical.first_figure_ms / baseline.first_figure_ms,
        "x",
        at_most=0.12,
        detail=f"{typical.first_figure_ms:.0f} ms / {baseline.first_figure_ms:.0f} ms; "
        f"{first.first_figure_ms:.0f} ms for the first visitor",
    )
    yield Row(
        "Server CPU for one visit, every figure of the explainer",
        typical.server_cpu_seconds,
        "s",
        at_most=0.5,
        detail=f"baseline {baseline.server_cpu_seconds:.2f} s; "
        f"{first.server_cpu_seconds:.2f} s for the first visitor",
    )


def drag_row(page, slider, plan, one_move_ms):
    """If a drag left a queue of requests behind it, its last paint would come later than a single move's."""
    scroll_to(page, slider.figures)
    drags = [time_drag(page, slider, plan.drag_ms) for _ in range(plan.drags)]
    last_paint_ms = np.median([drag["lastPaintMs"] for drag in drags])
    name = f"After a {plan.drag_ms / 1000:g} s drag, {slider.label}: last paint / one update"
    return Row(name, last_paint_ms / one_move_ms, "x", at_most=2, detail=f"{last_paint_ms:.1f} ms")


def jump_row(page, slider, plan, baseline_ms):
    """A move for which no frame has been fetched ahead, such as the first after another slider's."""
    scroll_to(page, slider.figures)
    times = []
    for count in range(plan.warm_ups + plan.moves):
        other_slider, value = (RHO.key, 11 + count) if slider is not RHO else (TAU.key, 1 + count / 10)
        time_move(page, other_slider, value)  # the frames that were fetched are now of no use
        times.append(time_move(page, slider.key, (slider.low, slider.high)[count % 2], len(slider.figures)))
    return speedup_row(
        slider,
        "ours, with no frame ahead",
        baseline_ms,
        {slider: plan.median(times)},
        JUMP_TARGETS[slider.key],
    )


def gauge_row(page, plan, tau_ms):
    """Drag the handle on figure 3's gauge, which also sets τ, to the left in steps of 12 pixels."""
    scroll_to(page, TAU.figures)
    handle = page.locator("#figure-3 .handle.knob")
    handle.hover()
    handle.evaluate("(handle) => (bench.heldHandle = handle)")
    page.mouse.down()
    start_x = handle.bounding_box()["x"]
    steps = range(1, plan.warm_ups + plan.moves + 1)
    gauge_ms = plan.median([time_move(page, "handle", start_x - 12 * step) for step in steps])
    page.mouse.up()
    detail = f"{gauge_ms:.1f} ms / {tau_ms:.1f} ms"
    return Row("Figure 3's gauge / the τ slider", gauge_ms / tau_ms, "x", at_most=1, detail=detail)


def refit_row(page, noise_levels):
    scroll_to(page, (14, 14))
    page.select_option("#fig-st-xor-variant", "st-xor-wh")
    page.wait_for_timeout(2000)
    times = [time_move(page, "noise", noise) for noise in noise_levels]
    return Row("Figure 14: slider to refitted probe", np.median(times) / 1e3, "s", at_most=1)


def run(tiny=False):
    plan = TINY if tiny else FULL
    with chromium() as browser:
        baseline_visit, baseline_ms = time_baseline(browser, plan)
        for kind, component_ms in time_components(browser, plan).items():
            for slider in SLIDERS:
                yield speedup_row(slider, kind, baseline_ms, component_ms, COMPONENT_TARGETS[kind])
        with checked_server() as server:
            fetch(server.url.removesuffix("app") + "static/js/bokeh.min.js")  # waits until it has started
            first_visit, typical_visit = time_loading(browser, server, plan)
            yield from loading_rows(first_visit, typical_visit, baseline_visit)
            page = typical_visit.page
            our_ms = time_sliders(page, plan)
            for slider in SLIDERS:
                yield speedup_row(slider, "ours", baseline_ms, our_ms, ARTICLE_TARGETS[slider.key])
                yield drag_row(page, slider, plan, our_ms[slider])
            for slider in SLIDERS:
                yield jump_row(page, slider, plan, baseline_ms)
            yield gauge_row(page, plan, our_ms[TAU])
            yield refit_row(page, [0.3] if tiny else [0.3, 0.4, 0.5, 0.6, 0.7])
