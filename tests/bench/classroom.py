"""Three waves of 30 visitors against one server process on loopback.

Thirty browsers do not fit beside the server on a small machine, so each visitor speaks the page's own
protocol: it fetches the HTML, opens the websocket, mounts figures 1 to 13, and then moves a slider up to ten
times a second. Every reply must hold that visitor's own values, and every tenth is checked against ``expm``.
"""

import asyncio
import base64
import time

import numpy as np
import psutil

import trajlift_core as tl
from tests.bench.report import Row
from tests.driver import panel_serve
from tests.line import Line
from tests.oracle import Dense

VISITORS, WAVES, SECONDS, RATE = 30, 3, 60, 10
CLEAN_UP = 45  # seconds for the server to drop closed sessions, with its default settings
HKLLT = tl.hkllt()


async def visitor(url, seed, latencies):
    rng, line = np.random.default_rng(seed), Line()
    await line.open(url)
    mine = {"word": HKLLT.words[seed % 16], "rho": "10", "tau": "1"}
    for number in range(1, 14):
        await line.ask(set=list(mine.items()), mount=[number], want=[number])
    end = time.monotonic() + SECONDS
    for move in range(SECONDS * RATE):
        if (start := time.monotonic()) > end:
            break
        key = "rho" if move // 20 % 2 else "tau"
        mine[key] = f"{rng.uniform(1, 99):.9g}"
        reply = await line.ask(set=[[key, mine[key]]], want=[3, 4])
        latencies.append(time.monotonic() - start)
        assert {key: reply["values"][key] for key in mine} == mine, "crossed state"
        if move % 10 == 0:
            heat = np.frombuffer(base64.b64decode(reply["frames"]["3"][-1]["bars"]["heat"]))
            expected = Dense(HKLLT.to_tree(), float(mine["rho"])).heat(mine["word"], float(mine["tau"]))
            np.testing.assert_allclose(heat, expected, atol=1e-10)
        await asyncio.sleep(max(0, start + rng.uniform(0.5, 1.5) / RATE - time.monotonic()))
    line.socket.close()


async def wave(url, number, latencies):
    everyone = (visitor(url, number * VISITORS + k, latencies) for k in range(VISITORS))
    return [error for error in await asyncio.gather(*everyone, return_exceptions=True) if error]


def run():
    latencies, errors, memory = [], [], []
    with panel_serve() as server:
        for number in range(WAVES):
            errors += asyncio.run(wave(server.url, number, latencies))
            time.sleep(CLEAN_UP)
            memory.append(psutil.Process(server.pid).memory_info().rss / 1e6)
        failures = len(errors) + server.log().count("Traceback")
    yield Row(
        "30 visitors: errors or crossed states",
        failures,
        "",
        at_most=0,
        detail=repr(errors[0]) if errors else "",
    )
    median, p95 = np.percentile(latencies, [50, 95]) * 1e3
    yield Row("30 visitors: median latency", median, "ms", detail=f"{len(latencies):,} moves")
    yield Row("30 visitors: p95 latency", p95, "ms")
    detail = ", ".join(f"{size:.0f} MB" for size in memory)
    yield Row("Memory after wave 3 / after wave 1", memory[-1] / memory[0], "x", at_most=1.1, detail=detail)
