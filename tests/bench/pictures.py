"""Wall time of ``trajlift export`` for one PNG, for thirteen, and for a film, in turn."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from tests.bench.report import Row

TURNS = 3
COMMANDS = ("--figure 4 -o one.png", "--figure 1-13 -o all.png", "--figure 4 --sweep tau -o film.mp4")


def seconds(options):
    command = [Path(sys.executable).with_name("trajlift"), "export", *options.split()]
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        return time.perf_counter() - start


def run():
    one, many, film = np.median([[*map(seconds, COMMANDS)] for _ in range(TURNS)], axis=0)
    for name, own, target in (("Figures 1 to 13", many, 4), ("A film of 90 frames", film, 6)):
        yield Row(
            f"{name} / one picture", own / one, "x", at_most=target, detail=f"{own:.1f} s / {one:.1f} s"
        )
