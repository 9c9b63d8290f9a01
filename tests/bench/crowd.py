"""100 visitors each move a slider twice a second: first alone, and then beside heavy work.

The heavy work is six visitors who export the whole page, and thirty who open "Seeded or learned?", which
trains word vectors. Each export has its own settings, so the server cannot share one between visitors.
The sliders stop after a minute, and the heavy work then has the server to itself.

Every visitor speaks the page's protocol without a browser, as in classroom.py.
"""

import asyncio
import time
from typing import NamedTuple

import numpy as np
from trajlift_app import State
from trajlift_app.drawing.controls import describe
from trajlift_app.drawing.scene import Scene
from trajlift_app.text import format_float

from tests.bench.report import Row, error_row
from tests.driver import panel_serve
from tests.line import Line


class Size(NamedTuple):
    sliding: int  # this and the next two are numbers of visitors
    exporting: int
    training: int
    quiet_seconds: float  # how long the sliders move alone
    busy_seconds: float  # the longest that they move beside the heavy work
    export_action: str  # "export." is the whole page, and "export.2" is figure 2 alone


FULL = Size(sliding=100, exporting=6, training=30, quiet_seconds=20, busy_seconds=60, export_action="export.")
TINY = Size(sliding=2, exporting=1, training=1, quiet_seconds=0, busy_seconds=1, export_action="export.2")
STOPS_EACH_SIDE, WAIT_AFTER_A_REFUSAL = 40, 2  # as in the page
# The values that each slider can take, written as the page sends them.
STOPS = {key: [*map(format_float, describe(key, Scene.of(State())).stops)] for key in ("rho", "tau")}


async def fetch_ahead(line, key, index, until):
    """Ask for the frames around a stop, as the page's frame cache does. Gives False if that is declined."""
    values = STOPS[key][max(index - STOPS_EACH_SIDE, 0) : index + STOPS_EACH_SIDE]
    while values and time.monotonic() < until:
        ahead = {"key": key, "values": values, "figures": [3, 4], "milliseconds": 15, "optional": True}
        if not (answers := (await line.ask(ahead=ahead)).get("ahead")):
            return False
        values = values[len(answers) :]
    return True


async def move_sliders(line, rng, latencies, stop):
    declined_until = 0
    await asyncio.sleep(rng.uniform(0, 0.5))
    while not stop.is_set():
        start = time.monotonic()
        key = ("rho", "tau")[rng.integers(2)]
        index = rng.integers(len(STOPS[key]))
        value = STOPS[key][index]
        reply = await line.ask(set=[[key, value]], want=[3, 4])
        assert reply["values"][key] == value
        latencies.append(time.monotonic() - start)
        next_move = start + rng.uniform(0.25, 0.75)
        if reply["busy"] or (start > declined_until and not await fetch_ahead(line, key, index, next_move)):
            declined_until = start + WAIT_AFTER_A_REFUSAL
        await asyncio.sleep(max(0, next_move - time.monotonic()))


async def export(line, action, rho):
    """Ask for a file, and poll until its last piece has come. The reply says how long to wait."""
    reply = await line.ask(set=[["rho", str(rho)]], action={"name": action})
    while "file" not in reply or reply["file"]["more"]:
        await asyncio.sleep(reply["poll_after"] / 1e3)
        reply = await line.ask()


async def train_vectors(line, delay):
    """Open figures 21 and 22, and poll until their training has ended."""
    await asyncio.sleep(delay)
    await line.ask(set=[["page", "vectors"]])
    for number in (21, 22):
        reply = await line.ask(mount=[number], want=[number])
    while reply["poll_after"]:
        await asyncio.sleep(reply["poll_after"] / 1e3)
        reply = await line.ask(want=[21, 22])


async def wait_for_moves(latencies, count, sliding):
    """Wait until more than ``count`` moves have been timed. Only a tiny run's phases can end before that."""
    while len(latencies) <= count and not all(task.done() for task in sliding):
        await asyncio.sleep(0.05)


async def run_crowd(url, size):
    """The latencies alone and beside the heavy work, the seconds that work took, and any exceptions."""
    sliding_lines = [await Line().open(url) for _ in range(size.sliding)]
    exporting_lines = [await Line().open(url) for _ in range(size.exporting)]
    training_lines = [await Line().open(url) for _ in range(size.training)]
    for line in sliding_lines:
        await line.ask(mount=[3, 4], want=[3, 4])

    latencies, stop = [], asyncio.Event()
    sliding = [
        asyncio.create_task(move_sliders(line, np.random.default_rng(seed), latencies, stop))
        for seed, line in enumerate(sliding_lines)
    ]
    await asyncio.sleep(size.quiet_seconds)
    await wait_for_moves(latencies, 0, sliding)
    quiet_count = len(latencies)

    start = time.monotonic()
    jobs = [export(line, size.export_action, rho=20 + k) for k, line in enumerate(exporting_lines)]
    jobs += [train_vectors(line, delay=0.1 * k) for k, line in enumerate(training_lines)]
    heavy = [asyncio.create_task(job) for job in jobs]
    await asyncio.wait(heavy, timeout=size.busy_seconds)
    await wait_for_moves(latencies, quiet_count, sliding)
    stop.set()
    errors = [error for error in await asyncio.gather(*sliding, *heavy, return_exceptions=True) if error]
    return latencies[:quiet_count], latencies[quiet_count:], time.monotonic() - start, errors


def run(tiny=False):
    size = TINY if tiny else FULL
    with panel_serve(warms_up=True) as server:
        quiet, busy, heavy_seconds, errors = asyncio.run(run_crowd(server.url, size))
        log = server.log()

    title = f"{size.sliding} visitors"
    yield error_row(f"{title}: errors", errors, log)
    quiet_ms = 1e3 * np.percentile(quiet, 95)
    busy_ms = 1e3 * np.percentile(busy, 95)
    detail = f"{busy_ms:.0f} ms / {quiet_ms:.0f} ms; {len(busy):,} and {len(quiet):,} moves"
    yield Row(f"{title}: p95 beside heavy work / alone", busy_ms / quiet_ms, "x", at_most=3, detail=detail)
    yield Row(f"{title}: until the heavy work was done", heavy_seconds, "s")
