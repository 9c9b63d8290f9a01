"""The built-in talk on the method, which has a title slide and ten more, with 25 steps in all.

Its export is timed against that of the whole page, as in `export`. Its steps are timed in the offline file
and on a server, on the slide with the cosines, against the τ slider and the play button of the same slide.
"""

import os
import tempfile
from pathlib import Path

import numpy as np
from trajlift_app.commands import main

from tests.bench.browser import TAU, TINY, checked_server, chromium, slider_values, time_move, visit
from tests.bench.export import time_two_exports
from tests.bench.page import FULL
from tests.bench.report import Row
from tests.public_data import ROOT

TIME_A_STEP = """async (key) => {
  const [start, before] = [performance.now(), bench.visiblePaints];
  const firstPaint = new Promise((done) => {
    const record = bench.recordPaint;
    bench.recordPaint = (plot) => {
      bench.recordPaint = record;
      bench.recordPaint(plot);
      done(performance.now() - start);
    };
  });
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  await bench.sleep(1000);
  return [await firstPaint, (1000 * (bench.visiblePaints - before)) / (performance.now() - start)];
}"""
PLAY = "bench.frameRate('figure-4', async () => { play.click(); await bench.sleep(2000); play.click(); })"


def step_rows(name, page, plan):
    measured = []
    for count in range(plan.warm_ups + plan.drags):
        page.wait_for_selector("body[data-glides]", state="attached")
        page.wait_for_timeout(300)
        measured.append(page.evaluate(TIME_A_STEP, ("PageDown", "PageUp")[count % 2]))
    step_ms, glide_rate = plan.median(measured)
    page.wait_for_timeout(500)
    slider_ms = plan.median([time_move(page, "tau", value) for value in slider_values(TAU, plan)])
    time_move(page, "tau", 0.02)
    play_rate = page.evaluate(PLAY)
    detail = f"{step_ms:.1f} ms / {slider_ms:.1f} ms"
    yield Row(
        f"A step's first paint / a slider's, {name}", step_ms / slider_ms, "x", at_most=2, detail=detail
    )
    detail = f"{glide_rate:.0f} / {play_rate:.0f} frames a second"
    yield Row(
        f"A glide's frame rate / the play button's, {name}",
        glide_rate / play_rate,
        "x",
        at_least=0.8,
        detail=detail,
    )


def run(tiny=False):
    plan, turns = (TINY, 1) if tiny else (FULL, 3)
    talk, step = (str(ROOT / "tests/files/talk-v1.md"), 3) if tiny else ("method", 11)
    if not tiny:
        whole, ours = (
            np.median([time_two_exports(own)[0] for _ in range(turns)]) for own in ([], ["--talk", talk])
        )
        yield Row(
            "CPU for the export: the talk / the whole page",
            ours / whole,
            "x",
            at_most=1,
            detail=f"{ours:.1f} s / {whole:.1f} s",
        )
    with tempfile.TemporaryDirectory() as folder, chromium() as browser, checked_server() as server:
        path = os.path.join(folder, "talk.html")
        assert main(["export", "--talk", talk, "-o", path]) == 0
        yield Row("Size of the talk's offline file", os.path.getsize(path) / 1e6, "MB", at_most=8)
        addresses = {
            "offline": f"{Path(path).as_uri()}?step={step}",
            "served": f"{server.url}?talk=method&step=11",
        }
        for name, address in addresses.items():
            page = visit(browser, server, address).page
            yield from step_rows(name, page, plan)
            page.context.close()
