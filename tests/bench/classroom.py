"""Three waves of 30 visitors against one server process on loopback.

Thirty browsers do not fit beside the server on a small machine, so each visitor speaks the page's own
protocol: it fetches the HTML, opens the websocket, mounts figures 1 to 13, and then moves a slider up to ten
times a second. Every reply must hold that visitor's own values, and every tenth is checked against ``expm``.
The server's memory is read after each wave, to show whether closed sessions leave anything behind.
"""

import asyncio
import base64
import time
from typing import NamedTuple

import numpy as np
import psutil

import trajlift_core as tl
from tests.bench.report import Row, error_row
from tests.driver import panel_serve
from tests.line import Line
from tests.oracle import Dense


class Size(NamedTuple):
    visitors: int
    waves: int
    wave_seconds: int
    rest_seconds: int  # after each wave. With its default settings, the server drops closed sessions in 45 s.


FULL = Size(visitors=30, waves=3, wave_seconds=60, rest_seconds=45)
TINY = Size(visitors=2, waves=2, wave_seconds=1, rest_seconds=0)
MOVES_PER_SECOND = 10
HKLLT = tl.hkllt()


def check_heat(reply, settings):
    """Figure 3's bars must be the heat at this visitor's own settings."""
    heat = np.frombuffer(base64.b64decode(reply["frames"]["3"][-1]["bars"]["heat"]))
    expected = Dense(HKLLT.to_tree(), float(settings["rho"])).heat(settings["word"], float(settings["tau"]))
    np.testing.assert_allclose(heat, expected, atol=1e-10)


async def visitor(url, seed, seconds, latencies):
    rng = np.random.default_rng(seed)
    line = await Line().open(url)
    settings = {"word": HKLLT.words[seed % 16], "rho": "10", "tau": "1"}
    for number in range(1, 14):
        await line.ask(set=list(settings.items()), mount=[number], want=[number])
    end = time.monotonic() + seconds
    for move in range(seconds * MOVES_PER_SECOND):
        start = time.monotonic()
        if start > end:
            break
        key = "rho" if move // 20 % 2 else "tau"  # 20 moves of one slider, then 20 of the other
        settings[key] = f"{rng.uniform(1, 99):.9g}"
        reply = await line.ask(set=[[key, settings[key]]], want=[3, 4])
        latencies.append(time.monotonic() - start)
        assert {key: reply["values"][key] for key in settings} == settings, "got another visitor's values"
        if move % 10 == 0:
            check_heat(reply, settings)
        next_move = start + rng.uniform(0.5, 1.5) / MOVES_PER_SECOND
        await asyncio.sleep(max(0, next_move - time.monotonic()))
    line.socket.close()


async def run_wave(url, number, size, latencies):
    """Add the time of every move to ``latencies``, and give the exceptions that the visitors met."""
    seeds = range(number * size.visitors, (number + 1) * size.visitors)
    visitors = [visitor(url, seed, size.wave_seconds, latencies) for seed in seeds]
    return [error for error in await asyncio.gather(*visitors, return_exceptions=True) if error]


def run(tiny=False):
    size = TINY if tiny else FULL
    latencies, errors, memory_mb = [], [], []
    with panel_serve(warms_up=True) as server:
        for number in range(size.waves):
            errors += asyncio.run(run_wave(server.url, number, size, latencies))
            time.sleep(size.rest_seconds)
            memory_mb.append(psutil.Process(server.pid).memory_info().rss / 1e6)
        log = server.log()

    title = f"{size.visitors} visitors"
    yield error_row(f"{title}: errors or crossed states", errors, log)
    median, p95 = np.percentile(latencies, [50, 95]) * 1e3
    yield Row(f"{title}: median latency", median, "ms", detail=f"{len(latencies):,} moves")
    yield Row(f"{title}: p95 latency", p95, "ms")
    name = f"Memory after wave {size.waves} / after wave 1"
    detail = ", ".join(f"{megabytes:.0f} MB" for megabytes in memory_mb)
    yield Row(name, memory_mb[-1] / memory_mb[0], "x", at_most=1.1, detail=detail)
