"""100 visitors each move a slider twice a second: first alone, then beside six exports and thirty trainees.

They speak the page's protocol, as in classroom.py. Each export has its own settings, so none is shared.
The sliders stop after a minute, and the heavy work then has the server to itself.
"""

import asyncio
import time

import numpy as np
from trajlift_app import State
from trajlift_app.drawing.controls import describe
from trajlift_app.drawing.scene import Scene
from trajlift_app.text import tidy

from tests.bench.report import Row
from tests.driver import panel_serve
from tests.line import Line

VISITORS, EXPORTS, TRAINEES, QUIET_SECONDS, BUSY_SECONDS = 100, 6, 30, 20, 60
STOPS = {key: [*map(tidy, describe(key, Scene.of(State())).stops)] for key in ("rho", "tau")}


async def slide(line, rng, latencies, done):
    await asyncio.sleep(rng.uniform(0, 0.5))
    while not done.is_set():
        start, key = time.monotonic(), ("rho", "tau")[rng.integers(2)]
        value = STOPS[key][rng.integers(len(STOPS[key]))]
        reply = await line.ask(set=[[key, value]], want=[3, 4])
        assert reply["values"][key] == value
        latencies.append(time.monotonic() - start)
        await asyncio.sleep(max(0, start + rng.uniform(0.25, 0.75) - time.monotonic()))


async def export(line, number):
    reply = await line.ask(set=[["rho", str(20 + number)]], action={"name": "export."})
    while reply.get("file", {"more": True})["more"]:
        await asyncio.sleep(reply["watch"] / 1e3)
        reply = await line.ask()


async def train(line, delay):
    await asyncio.sleep(delay)
    await line.ask(set=[["page", "vectors"]])
    for number in (21, 22):
        reply = await line.ask(mount=[number], want=[number])
    while reply["watch"]:
        await asyncio.sleep(reply["watch"] / 1e3)
        reply = await line.ask(want=[21, 22])


async def crowd(url):
    lines, latencies = [await Line().open(url) for _ in range(VISITORS + EXPORTS + TRAINEES)], []
    for line in lines[:VISITORS]:
        await line.ask(mount=[3, 4], want=[3, 4])
    done = asyncio.Event()
    sliding = [
        asyncio.create_task(slide(lines[k], np.random.default_rng(k), latencies, done))
        for k in range(VISITORS)
    ]
    await asyncio.sleep(QUIET_SECONDS)
    count, start = len(latencies), time.monotonic()
    heavy = [export(line, k) for k, line in enumerate(lines[VISITORS:][:EXPORTS])]
    heavy += [train(line, 0.1 * k) for k, line in enumerate(lines[-TRAINEES:])]
    tasks = [*map(asyncio.create_task, heavy)]
    await asyncio.wait(tasks, timeout=BUSY_SECONDS)
    done.set()
    errors = [error for error in await asyncio.gather(*sliding, *tasks, return_exceptions=True) if error]
    return latencies[:count], latencies[count:], time.monotonic() - start, errors


def run():
    with panel_serve() as server:
        quiet, busy, seconds, errors = asyncio.run(crowd(server.url))
        failures = len(errors) + server.log().count("Traceback")
    yield Row("100 visitors: errors", failures, "", at_most=0, detail=repr(errors[0]) if errors else "")
    before, during = (1e3 * np.percentile(one, 95) for one in (quiet, busy))
    detail = f"{during:.0f} ms / {before:.0f} ms; {len(busy):,} and {len(quiet):,} moves"
    yield Row("100 visitors: p95 beside heavy work / alone", during / before, "x", at_most=3, detail=detail)
    yield Row("100 visitors: until the heavy work was done", seconds, "s")
