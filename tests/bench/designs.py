"""What repaint.js is worth: the article's times without it, as multiples of its own.

All the servers run at once and take turns, one visit or one move at a time, so that a change in the
machine's load affects them alike. docs/development.md describes that short cut.
"""

import contextlib
from collections import defaultdict

from tests.bench.browser import (
    TAU,
    TINY_TAU_ONLY,
    Plan,
    checked_server,
    chromium,
    scroll_to,
    slider_values,
    time_drag,
    time_move,
    time_visits,
)
from tests.bench.report import Row

FULL = Plan(visits=11, moves=20, drags=7)
# The environment of each design's server. TRAJLIFT_PLAIN names the short cuts to turn off.
DESIGNS = {
    "ours": None,
    "no repaint.js": {"TRAJLIFT_PLAIN": "repaint"},
}


def measure(browser, servers, plan):
    """Every measurement in milliseconds, as ``times[quantity][design]``. Warm-ups are included."""
    times = defaultdict(lambda: defaultdict(list))
    visits, pages_by_server = time_visits(browser, servers.values(), plan)
    for design, server in servers.items():
        times["first figure"][design] = [visit.first_figure_ms for visit in visits[server]]
        times["server CPU a visit"][design] = [1e3 * visit.server_cpu_seconds for visit in visits[server]]
    pages = {design: pages_by_server[server] for design, server in servers.items()}
    for slider in plan.sliders:
        for page in pages.values():
            scroll_to(page, slider.figures)
        for value in slider_values(slider, plan):
            for design, page in pages.items():
                times[f"slider to paint, {slider.label}"][design].append(time_move(page, slider.key, value))
        if slider == TAU:
            for _ in range(plan.warm_ups + plan.drags):
                for design, page in pages.items():
                    paints = time_drag(page, slider, plan.drag_ms)["paints"]
                    times["between paints in a drag"][design].append(plan.drag_ms / paints)
    return times


def run(tiny=False):
    plan = TINY_TAU_ONLY if tiny else FULL
    with contextlib.ExitStack() as stack:
        servers = {design: stack.enter_context(checked_server(env=env)) for design, env in DESIGNS.items()}
        times = measure(stack.enter_context(chromium()), servers, plan)
    for quantity, by_design in times.items():
        ours = plan.median(by_design.pop("ours"))
        for design, measurements in by_design.items():
            other = plan.median(measurements)
            yield Row(
                f"{quantity}: {design} / ours", other / ours, "x", detail=f"{other:.1f} / {ours:.1f} ms"
            )
