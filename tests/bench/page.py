"""Slider to paint, and the first figure, in Chromium at 1280 × 800 against the DynamicMap baseline."""

import json
from pathlib import Path

import numpy as np
import psutil
from playwright.sync_api import sync_playwright

from tests.bench.report import Row
from tests.driver import NO_CHROMIUM, QUIET, Reader, fetch, find_chromium, panel_serve
from tests.oracle import even_tree

HERE = Path(__file__).parent
# For each slider: its name, its lowest and highest value, the target, and the figures on screen.
SLIDERS = {
    "tau": ("τ", 0.2, 20, 25, (3, 4)),
    "rho": ("ρ", 2, 80, 40, (3, 4)),
    "latency": ("latency", 1, 17, 25, (9, 10)),
}
MOVES, DRAGS, VISITS = 15, 7, 5


def cpu(process):
    return sum(psutil.Process(process.pid).cpu_times()[:2])


def visit(browser, server, query=""):
    """A page opened with an empty cache, the time to its first figure, and the server's CPU time."""
    page, before = browser.new_context(viewport={"width": 1280, "height": 800}).new_page(), cpu(server)
    page.set_default_timeout(120_000)
    page.add_init_script(path=HERE / "paint.js")
    page.goto(server.url + query)
    first = page.wait_for_function("bench.first", polling=100).json_value()
    page.wait_for_function("!('opening' in document.documentElement.dataset)", polling=100)
    page.evaluate("scrollTo(0, 1)")  # the figures below wait for that
    page.wait_for_function("(document.body.dataset.state ?? 'idle') === 'idle'", polling=100)
    page.wait_for_timeout(1000)
    return page, first, cpu(server) - before


def visits(browser, server):
    found = []
    for _ in range(1 + VISITS):
        page, *measured = visit(browser, server)
        found.append(measured)
        page.context.close()
    return found[0], np.median(found[1:], axis=0)


def show(page, figures):
    """Scroll so that the gap between two figures is in the middle of the screen."""
    page.evaluate(
        """([a, b]) => {
          const named = (n) => bench.plots().find((view) => view.model.name === `figure-${n}`);
          const plots = (n) => document.querySelector(`#figure-${n} .plots`)
            ?? (named(n) ?? bench.plots()[n - 1]).el;
          const box = (n) => plots(n).getBoundingClientRect();
          scrollBy(0, (box(a).bottom + box(b).top) / 2 - innerHeight / 2);
        }""",
        figures,
    )
    page.wait_for_timeout(1500)


def updates(page):
    medians = {}
    for key, (_, low, high, _, figures) in SLIDERS.items():
        show(page, figures)
        moves = [
            page.evaluate("([k, v]) => bench.time(k, v)", [key, v])
            for v in np.geomspace(low, high, MOVES + 1)
        ]
        assert min(move["figures"] for move in moves) >= 2, (key, moves)
        medians[key] = np.median([move["ms"] for move in moves[1:]])
    return medians


def run():
    with sync_playwright() as playwright:
        path = find_chromium(playwright, whole=True)
        assert path, NO_CHROMIUM
        browser = playwright.chromium.launch(executable_path=path, args=QUIET)
        with panel_serve(HERE / "baseline.py") as server:
            _, (plain_first, plain_cpu) = visits(browser, server)
            plain = updates(page := visit(browser, server)[0])
            page.context.close()
        with panel_serve(HERE / "components.py") as server:
            for name, query, target in (("components", "", 6), ("the same, own slider", "?own=1", None)):
                for key, ours in updates(page := visit(browser, server, query)[0]).items():
                    title, detail = (
                        f"Slider to paint, {SLIDERS[key][0]}",
                        f"{plain[key]:.0f} ms / {ours:.0f} ms",
                    )
                    yield Row(
                        f"{title}: baseline / {name}", plain[key] / ours, "x", at_least=target, detail=detail
                    )
                page.context.close()
        with panel_serve() as server:
            fetch(server.url.removesuffix("app") + "static/js/bokeh.min.js")  # waits until it has started
            cold, (first, spent) = visits(browser, server)
            detail = f"{first:.0f} ms / {plain_first:.0f} ms; {cold[0]:.0f} ms for the first visitor"
            yield Row("First figure: ours / baseline", first / plain_first, "x", at_most=1 / 6, detail=detail)
            detail = f"baseline {plain_cpu:.2f} s; {cold[1]:.2f} s for the first visitor"
            yield Row(
                "Server CPU for one visit, every figure of the explainer",
                spent,
                "s",
                at_most=0.5,
                detail=detail,
            )
            yield from sliders(visit(browser, server)[0], plain)


def sliders(page, plain):
    ours = updates(page)
    for key, (name, low, high, target, figures) in SLIDERS.items():
        detail = f"{plain[key]:.0f} ms / {ours[key]:.1f} ms"
        yield Row(
            f"Slider to paint, {name}: baseline / ours",
            plain[key] / ours[key],
            "x",
            at_least=target,
            detail=detail,
        )
        show(page, figures)
        tail = np.median(
            [page.evaluate("(a) => bench.drag(...a)", [key, low, high])["ms"] for _ in range(DRAGS)]
        )
        yield Row(
            f"After a 2 s drag, {name}: last paint / one update",
            tail / ours[key],
            "x",
            at_most=2,
            detail=f"{tail:.1f} ms",
        )

    show(page, SLIDERS["tau"][-1])
    gauge = page.locator("#figure-3 .handle.knob")
    gauge.hover()
    gauge.evaluate("(mark) => (bench.mark = mark)")
    page.mouse.down()
    places = gauge.bounding_box()["x"] - 12 * np.arange(1, MOVES + 2)
    mark = np.median([page.evaluate("(x) => bench.time('mark', x)", x)["ms"] for x in places.tolist()][1:])
    page.mouse.up()
    detail = f"{mark:.1f} ms / {ours['tau']:.1f} ms"
    yield Row("Figure 3's gauge / the τ slider", mark / ours["tau"], "x", at_most=1, detail=detail)

    show(page, (14, 14))
    page.select_option("#fig14-variant", "st-xor-wh")
    page.wait_for_timeout(2000)
    refits = [page.evaluate("(v) => bench.time('noise', v)", v)["ms"] for v in (0.3, 0.4, 0.5, 0.6, 0.7)]
    yield Row("Figure 14: slider to refitted probe", np.median(refits) / 1e3, "s", at_most=1)

    Reader(page).upload("hierarchy", ("big.json", json.dumps(even_tree(26, 12)).encode())).click(
        "#to-explainer"
    ).settle(everything=True)
    for key, big in updates(page).items():
        name = f"Slider to paint, {SLIDERS[key][0]}: 312 words / 16 words"
        yield Row(name, big / ours[key], "x", at_most=2, detail=f"{big:.1f} ms / {ours[key]:.1f} ms")
