"""Visitors who move sliders. They speak the page's protocol from Python, as many browsers would not fit."""

import asyncio
import contextlib
import time

import numpy as np
from trajlift_app import State
from trajlift_app.drawing.controls import describe
from trajlift_app.drawing.scene import Scene
from trajlift_app.text import format_float

from tests.line import Line

STOPS_EACH_SIDE, WAIT_AFTER_A_REFUSAL = 40, 2  # as in the page
# The values that each slider can take, written as the page sends them.
STOPS = {key: [*map(format_float, describe(key, Scene.of(State())).stops)] for key in ("rho", "tau")}


async def open_lines(url, count, kind=Line):
    """Visitors who have figures 3 and 4 on screen."""
    lines = [await kind().open(url) for _ in range(count)]
    for line in lines:
        await line.ask(mount=[3, 4], want=[3, 4])
    return lines


async def jump(line, rng):
    """Move ρ or τ to any of its stops. Gives the key, the stop's index and the reply."""
    key = ("rho", "tau")[rng.integers(2)]
    index = rng.integers(len(STOPS[key]))
    reply = await line.ask(set=[[key, STOPS[key][index]]], want=[3, 4])
    assert reply["values"][key] == STOPS[key][index]
    return key, index, reply


async def fetch_ahead(line, key, index, until):
    """Ask for the frames around a stop, as the page's frame cache does. Gives False if that is declined."""
    values = STOPS[key][max(index - STOPS_EACH_SIDE, 0) : index + STOPS_EACH_SIDE]
    while values and time.monotonic() < until:
        ahead = {"key": key, "values": values, "figures": [3, 4], "milliseconds": 15, "optional": True}
        if not (answers := (await line.ask(ahead=ahead)).get("ahead")):
            return False
        values = values[len(answers) :]
    return True


async def move_sliders(line, rng, seconds_between, latencies, stop):
    declined_until = 0
    await asyncio.sleep(rng.uniform(0, seconds_between))
    while not stop.is_set():
        start = time.monotonic()
        key, index, reply = await jump(line, rng)
        latencies.append(time.monotonic() - start)
        next_move = start + seconds_between * rng.uniform(0.5, 1.5)
        if reply["busy"] or (start > declined_until and not await fetch_ahead(line, key, index, next_move)):
            declined_until = start + WAIT_AFTER_A_REFUSAL
        await asyncio.sleep(max(0, next_move - time.monotonic()))


class Sliding:
    """While it is entered, each line makes a slider jump again and again. ``errors`` has what went wrong."""

    def __init__(self, lines, seconds_between=0.5):
        self._lines, self._seconds_between = lines, seconds_between
        self._latencies, self._stop, self.errors = [], asyncio.Event(), []

    async def __aenter__(self):
        seeds = np.random.SeedSequence(len(self._lines)).spawn(len(self._lines))
        self._tasks = [
            asyncio.create_task(
                move_sliders(
                    line, np.random.default_rng(seed), self._seconds_between, self._latencies, self._stop
                )
            )
            for line, seed in zip(self._lines, seeds, strict=True)
        ]
        return self

    async def __aexit__(self, *error):
        self._stop.set()
        self.errors += filter(None, await asyncio.gather(*self._tasks, return_exceptions=True))

    async def p95_during(self, work, most_seconds=None):
        """The 95th percentile of the replies' times in milliseconds, while some work is awaited."""
        start = len(self._latencies)
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(work, most_seconds)
        # Only a tiny run's work can end before any move.
        while len(self._latencies) == start and not all(task.done() for task in self._tasks):
            await asyncio.sleep(0.05)
        return 1e3 * np.percentile(self._latencies[start:], 95)
