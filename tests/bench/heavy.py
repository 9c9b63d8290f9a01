"""Thirty visitors move sliders on the default list: first alone, and then beside each kind of heavy work.

Each kind has a server of its own. The work is watched until it is done, or for a minute at most.

- Six visitors export the whole page, each at other settings, and thirty open "Seeded or learned?".
- A graph of 1,000 words is served, and a visitor opens links that each move another word.
- catFR is served, and two visitors run figure 27's search, each at other settings.
- A graph of 2,000 words is served, and a visitor opens the explainer and waits for every figure.
"""

import asyncio
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
import psutil

from tests.bench.report import Row, error_row
from tests.bench.visitors import Sliding, open_lines
from tests.driver import panel_serve
from tests.figures import FIGURES
from tests.line import Line
from tests.public_data import public


class Size(NamedTuple):
    sliding: int  # this and the next two are numbers of visitors
    exporting: int
    training: int
    words: tuple[int, int]  # of the two graphs
    seconds: (
        float  # for which the sliders move alone. They move beside the work for three times as long at most.
    )
    export_action: str  # "export." is the whole page, and "export.2" is figure 2 alone


FULL = Size(sliding=30, exporting=6, training=30, words=(1000, 2000), seconds=20, export_action="export.")
TINY = Size(sliding=1, exporting=1, training=1, words=(20, 20), seconds=0.3, export_action="export.2")
EXPLAINER = [n for n, figure in FIGURES.items() if "explainer" in figure.pages and figure.draws != "model"]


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


async def export_and_train(url, lines, size):
    exports = [export(line, size.export_action, rho=20 + k) for k, line in enumerate(lines[: size.exporting])]
    trainings = [train_vectors(line, delay=0.1 * k) for k, line in enumerate(lines[size.exporting :])]
    await asyncio.gather(*exports, *trainings)


async def open_links_with_moves(url, lines, size):
    for word in range(5):
        line = await Line().open(f"{url}?moved=w{word}:c1")
        await line.ask(mount=[1, 3, 4], want=[1, 3, 4])
        line.socket.close()


async def search(url, lines, size):
    searchers = [await Line().open(f"{url}?page=data&search=1&p90={5 + k}") for k in range(2)]
    await asyncio.gather(*(line.wait_for_figure(27, mount=[27]) for line in searchers))


async def open_explainer(url, lines, size):
    line = await Line().open(url)
    for number in EXPLAINER:
        await line.wait_for_figure(number, mount=[number])


def graph_options(folder, words):
    """Invented vectors of words in categories of ten."""
    rng, categories = np.random.default_rng(0), np.arange(words) // 10
    vectors = rng.normal(size=(words, 20)) + rng.normal(size=(words // 10, 20))[categories]
    hierarchy, graph = Path(folder) / f"{words}.csv", Path(folder) / f"{words}.vec"
    hierarchy.write_text("word,category\n" + "".join(f"w{k},c{at}\n" for k, at in enumerate(categories)))
    graph.write_text("".join(f"w{k} {' '.join(map(str, row))}\n" for k, row in enumerate(vectors)))
    return "--args", "--hierarchy", hierarchy, "--graph", graph


async def p95_beside(server, work, size):
    """The visitors who will export and train have the explainer open from the start."""
    count = size.exporting + size.training if work is export_and_train else 0
    readers = [await Line().open(server.url) for _ in range(count)]
    async with Sliding(await open_lines(f"{server.url}?list=hkllt", size.sliding)) as sliding:
        await asyncio.sleep(size.seconds / 4)
        alone = await sliding.p95_during(asyncio.sleep(size.seconds))
        start = time.monotonic()
        beside = await sliding.p95_during(work(server.url, readers, size), 3 * size.seconds)
        seconds = time.monotonic() - start
    return alone, beside, seconds, sliding.errors


def run(tiny=False):
    size = TINY if tiny else FULL
    catfr = (
        "--args",
        "--hierarchy",
        public("catfr/catfr_hierarchy.csv"),
        "--recalls",
        public("catfr/catfr_recalls.csv"),
    )
    all_errors, logs = [], ""
    with tempfile.TemporaryDirectory() as folder:
        kinds = {
            "exports and training": (export_and_train, ()),
            "links with moved words": (open_links_with_moves, graph_options(folder, size.words[0])),
            "figure 27's search": (search, () if tiny else catfr),
            "the explainer on a large graph": (open_explainer, graph_options(folder, size.words[1])),
        }
        for name, (work, options) in kinds.items():
            with panel_serve("app", *options, warms_up=not tiny) as server:
                alone, beside, seconds, errors = asyncio.run(p95_beside(server, work, size))
                workers = [child.memory_info().rss / 1e6 for child in psutil.Process(server.pid).children()]
                all_errors, logs = all_errors + errors, logs + server.log()
            detail = f"{beside:.1f} ms / {alone:.1f} ms, over {seconds:.0f} s"
            detail += f"; the largest worker has {max(workers):.0f} MB" if workers else ""
            yield Row(f"p95 beside {name} / alone", beside / alone, "x", at_most=2, detail=detail)
    yield error_row("Errors", all_errors, logs)
