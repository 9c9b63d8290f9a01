"""Wall time of ``trajlift export`` for one PNG, for thirteen, for a film, and for a sheet of four.

The commands take turns, and each keeps the median of three runs.
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from tests.bench.report import Row, output_of


def time_export(options):
    command = [Path(sys.executable).with_name("trajlift"), "export", *options.split()]
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        output_of(command, cwd=folder)
        return time.perf_counter() - start


def run(tiny=False):
    turns, last_figure, frames = (1, 2, 2) if tiny else (3, 13, 90)
    commands = (
        "--figure 4 -o one.png",
        f"--figure 1-{last_figure} -o all.png",
        f"--figure 4 --sweep tau --frames {frames} -o film.mp4",
        "--figure 4,6,7,10 --columns 2 -o sheet.png",
    )
    times = [[time_export(options) for options in commands] for _ in range(turns)]
    one_picture, many_pictures, film, sheet = np.median(times, axis=0)
    for name, seconds, target in (
        (f"Figures 1 to {last_figure}", many_pictures, 3.6),
        (f"A film of {frames} frames", film, 4.8),
        ("A sheet of four", sheet, 2),
    ):
        detail = f"{seconds:.1f} s / {one_picture:.1f} s"
        yield Row(f"{name} / one picture", seconds / one_picture, "x", at_most=target, detail=detail)
