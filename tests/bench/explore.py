"""Explore's seven figures, against the article's two and against the baseline with the same seven.

The sliders are timed as in `page`. A move is over when every figure that follows its key has been painted.
"""

from tests.bench.browser import (
    HERE,
    TINY_TAU_ONLY,
    checked_server,
    chromium,
    slider_values,
    time_move,
    time_sliders,
    visit,
)
from tests.bench.figures import EXPLORED_FIGURES
from tests.bench.page import FULL
from tests.bench.report import Row
from tests.figures import FIGURES

SENT = """() => {
  const send = WebSocket.prototype.send;
  window.sent = 0;
  WebSocket.prototype.send = function (data) { window.sent++; return send.call(this, data); };
}"""


def time_seven(page, plan):
    page.wait_for_function(f"bench.figureCount() === {len(EXPLORED_FIGURES)}", polling=100)
    medians = {}
    for slider in plan.sliders:
        time_move(page, "tau", 1 + len(medians) / 10)  # once the heat has evened out, ρ changes little
        count = sum(slider.key in FIGURES[number].moved_by for number in EXPLORED_FIGURES)
        medians[slider] = plan.median(
            [time_move(page, slider.key, at, count) for at in slider_values(slider, plan)]
        )
    return medians


def pointing_row(page):
    page.evaluate(SENT)
    paints = page.evaluate("bench.visiblePaints")
    page.hover("#bar-tau-micro")
    page.wait_for_function(f"bench.visiblePaints > {paints}")
    page.wait_for_timeout(500)
    return Row("Requests for a highlight", page.evaluate("sent"), "", at_most=0)


def run(tiny=False):
    plan = TINY_TAU_ONLY if tiny else FULL
    with chromium() as browser:
        with checked_server(HERE / "baseline.py") as server:
            page = visit(browser, server, f"{server.url}?explore=1").page
            baseline_ms = time_seven(page, plan)
            page.context.close()
        with checked_server() as server:
            page = visit(browser, server).page
            article_ms = time_sliders(page, plan)
            page.context.close()
            page = visit(browser, server, f"{server.url}?page=explore").page
            yield pointing_row(page)
            page.mouse.move(0, 0)
            our_ms = time_seven(page, plan)
    for slider, ours in our_ms.items():
        two, baseline = article_ms[slider], baseline_ms[slider]
        name = f"Slider to paint, {slider.label}"
        yield Row(
            f"{name}: Explore / the article",
            ours / two,
            "x",
            at_most=2,
            detail=f"{ours:.1f} ms / {two:.1f} ms",
        )
        detail = f"{baseline:.0f} ms / {ours:.1f} ms"
        yield Row(f"{name}: baseline / Explore", baseline / ours, "x", at_least=40, detail=detail)
