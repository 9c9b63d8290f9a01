"""CPU time of the whole-page export, beside the last release's: as a command, and in a warm server."""

import subprocess
import sys
from pathlib import Path

import numpy as np

from tests.bench.designs import release
from tests.bench.report import Row
from tests.public_data import ROOT

# The second export finds the imports and the drawings ready, as the page's button does.
SCRIPT = """
import runpy, sys, time
runpy.run_path("app/app_hooks.py")
from trajlift_app.commands import main
for rho in (10, 20):
    assert main(["export", "--state", f"rho={rho}", "-o", sys.argv[1]]) == 0
    print(time.process_time())
"""


def run():
    with release() as old:
        command, times = [sys.executable, "-c", SCRIPT, Path(old) / "page.html"], {ROOT: [], old: []}
        for _ in range(3):
            for folder, found in times.items():
                done = subprocess.run(command, cwd=folder, check=True, capture_output=True)
                found.append(np.diff([0, *map(float, done.stdout.split())]))
    ours, theirs = (np.median(found, axis=0) for found in times.values())
    for name, own, other in zip(("the command", "a warm server"), ours, theirs, strict=True):
        detail = f"{own:.1f} s / {other:.1f} s"
        yield Row(f"Export, {name}: ours / release", own / other, "x", at_most=0.333, detail=detail)
