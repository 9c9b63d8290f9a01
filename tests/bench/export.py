"""CPU time of exporting the whole page as one HTML file: as a command, and in a warm server.

One new process exports twice, with different settings. The first export pays for starting Python, as the
command does. The second finds the imports and the drawings ready, as the page's button does. Each result
is the median of three processes.
"""

import sys
import tempfile

import numpy as np

from tests.bench.report import Row, output_of

EXPORT_TWICE = """
import sys, time
from trajlift_app.commands import main
for rho in (10, 20):
    assert main(["export", "--state", f"rho={rho}", "-o", "page.html", *sys.argv[1:]]) == 0
    print(time.process_time())
"""


def time_two_exports(options):
    command = [sys.executable, "-c", EXPORT_TWICE, *options]
    with tempfile.TemporaryDirectory() as folder:
        printed = output_of(command, cwd=folder)
    after_first, after_second = map(float, printed.split())
    return after_first, after_second - after_first


def run(tiny=False):
    turns, options = (1, ["--figure", "2"]) if tiny else (3, [])
    cold, warm = np.median([time_two_exports(options) for _ in range(turns)], axis=0)
    yield Row("CPU for the whole-page export, as a command", cold, "s")
    yield Row("CPU for the whole-page export, in a warm server", warm, "s")
