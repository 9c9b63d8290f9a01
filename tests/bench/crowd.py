"""Many visitors on one server process, and what one move of a slider costs it.

Groups of 5 and of 100 visitors each make a slider jump twice a second, and then 300 do so once a second. Like
the page, they fetch frames ahead unless the server declines.

The cost of a move is the server's CPU time over 2,000 jumps to random stops, one at a time. It is compared
with that of release 4f4cad4, which is taken from this repository's history. A tiny run leaves that out.
"""

import asyncio
import io
import json
import subprocess
import tarfile
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tests.bench.browser import cpu_seconds
from tests.bench.report import Row, error_row
from tests.bench.visitors import Sliding, jump, open_lines
from tests.driver import panel_serve
from tests.line import Line
from tests.public_data import ROOT

RELEASE = "4f4cad4"


class Size(NamedTuple):
    few: int  # this and the next two are numbers of visitors
    many: int
    most: int
    seconds: float  # for which each group moves
    moves: int


FULL = Size(few=5, many=100, most=300, seconds=30, moves=2000)
TINY = Size(few=1, many=2, most=3, seconds=0, moves=30)


class ReleaseLine(Line):
    """The release carried each request and reply as a change to a Bokeh document."""

    async def greet(self):
        self.count = 0
        await self.read_message("ACK")
        await self.write_message("PULL-DOC-REQ", {})
        self.request = (await self.read_message("PULL-DOC-REPLY"))["doc"]["roots"][0]["id"]

    async def write_message(self, kind, content):
        self.count += 1
        for part in ({"msgid": str(self.count), "msgtype": kind}, {}, content):
            await self.socket.write_message(json.dumps(part))

    async def read_message(self, kind):
        while True:
            header, _, content = [await self.read() for _ in range(3)]
            if header["msgtype"] == kind:
                return content

    async def send(self, text):
        text = json.dumps(json.loads(text) | {"id": self.count})
        change = {"kind": "ModelChanged", "model": {"id": self.request}, "attr": "text", "new": text}
        await self.write_message("PATCH-DOC", {"events": [change]})
        return json.loads((await self.read_message("PATCH-DOC"))["events"][0]["new"])


async def p95_of_groups(url, size):
    """The p95 of each group in turn, and the errors of all."""
    p95s, errors, lines = [], [], []
    for count, seconds_between in ((size.few, 0.5), (size.many, 0.5), (size.most, 1)):
        lines += await open_lines(url, count - len(lines))
        async with Sliding(lines, seconds_between) as sliding:
            await asyncio.sleep(size.seconds / 10)
            p95s.append(await sliding.p95_during(asyncio.sleep(size.seconds)))
        errors += sliding.errors
    return p95s, errors


async def milliseconds_per_move(servers, moves):
    """The servers take turns, and get the same moves."""
    lines = [(await open_lines(server.url, 1, kind))[0] for server, kind in servers.items()]
    before = [*map(cpu_seconds, servers)]
    for seed in range(10):
        for line in lines:
            rng = np.random.default_rng(seed)
            for _ in range(moves // 10):
                await jump(line, rng)
    return 1e3 * (np.array([*map(cpu_seconds, servers)]) - before) / moves


def move_rows(size):
    with panel_serve(warms_up=True) as ours, tempfile.TemporaryDirectory() as folder:
        if size is TINY:
            yield Row(
                "The server's CPU for one move",
                *asyncio.run(milliseconds_per_move({ours: Line}, size.moves)),
                "ms",
            )
            return
        archive = subprocess.run(
            ["git", "archive", RELEASE], cwd=ROOT, capture_output=True, check=True
        ).stdout
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(folder, filter="data")
        with panel_serve(Path(folder) / "app") as release:
            own, other = asyncio.run(milliseconds_per_move({ours: Line, release: ReleaseLine}, size.moves))
    name = f"The server's CPU for one move / release {RELEASE}"
    yield Row(name, own / other, "x", at_most=0.5, detail=f"{own:.2f} ms / {other:.2f} ms")


def run(tiny=False):
    size = TINY if tiny else FULL
    with panel_serve(warms_up=True) as server:
        (few, many, most), errors = asyncio.run(p95_of_groups(server.url, size))
        log = server.log()
    detail = f"{many:.1f} ms / {few:.1f} ms"
    yield Row(f"p95 of {size.many} visitors / of {size.few}", many / few, "x", at_most=3, detail=detail)
    yield Row(f"p95 of {size.most} visitors", most, "ms")
    yield error_row(f"Up to {size.most} visitors: errors", errors, log)
    yield from move_rows(size)
