"""Speed of reading, summarising and writing recalls.

Each figure is a ratio of two timings from the same run. The two sides take turns, and each keeps its best.

- ``summary`` is the whole command on catFR in a new process, against a new process that imports pandas
  and reads the same file. It is left out if catFR is absent.
- Scaling is `read_recalls` and `summarize` in this process, on 1,000,000 invented rows against 100,000.
  The rows are shaped like catFR's: three id columns, five words a list, onsets in ms steps up to 30 s.
- Writing is `write_lifted` to NPZ, against saving ready-made arrays of the same size and syncing the file.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import trajlift_core as tl
from tests.bench.report import Row
from tests.oracle import even_tree
from tests.public_data import DATA

H = tl.Hierarchy(even_tree(26, 12))


def race(one, other, repeats):
    best = [np.inf, np.inf]
    for _ in range(repeats):
        for side, work in enumerate((one, other)):
            start = time.perf_counter()
            work()
            best[side] = min(best[side], time.perf_counter() - start)
    return best


def invented(rows):
    rng = np.random.default_rng(0)
    onsets = np.sort(rng.integers(500, 30_000, (rows // 5, 5))).ravel() / 1000
    pairs = enumerate(zip(rng.choice(H.words, rows).tolist(), onsets.tolist(), strict=True))
    lines = (f"S{at // 250},{at // 125 % 2},{at // 5 % 25},{word},{onset}\n" for at, (word, onset) in pairs)
    return "invented.csv", ("subject,session,list,word,onset\n" + "".join(lines)).encode()


def summary_command():
    recalls, hierarchy = DATA / "catfr/catfr_recalls.csv", DATA / "catfr/catfr_hierarchy.csv"
    if not recalls.is_file():
        print("catFR is absent, so summary is not timed: set TRAJLIFT_DATA.", file=sys.stderr)
        return []

    def process(*arguments):
        return lambda: subprocess.run([sys.executable, "-c", *arguments], check=True, capture_output=True)

    files = ["--hierarchy", hierarchy, "--recalls", recalls]
    options = "--id subject,session,list --word word --onset onset_s --json"
    ours, base = race(
        process(
            "import sys, trajlift_app.commands as c; sys.exit(c.main())", "summary", *files, *options.split()
        ),
        process("import sys, pandas; pandas.read_csv(sys.argv[1])", recalls),
        repeats=5,
    )
    detail = f"{ours:.2f} s against {base:.2f} s"
    return [
        Row("summary on catFR / importing pandas and reading it", ours / base, "x", at_most=3, detail=detail)
    ]


def scaling():
    def summarize(file):
        return lambda: tl.summarize(tl.read_recalls(file, H, onset="onset"))

    large, small = race(summarize(invented(1_000_000)), summarize(invented(100_000)), repeats=5)
    detail = f"{large:.2f} s against {small:.3f} s"
    return Row(
        "reading and summarising 1,000,000 rows / 100,000", large / small, "x", at_most=12, detail=detail
    )


def writing():
    recalls, lift = tl.read_recalls(invented(10_000), H, onset="onset"), tl.TrajLift(H)
    ready = np.ones((10_000, 3, len(H)))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "out.npz")

        def save():
            with path.open("wb") as stream:
                np.savez(stream, modulated=ready, residual=ready)
                os.fsync(stream.fileno())

        ours, base = race(lambda: tl.write_lifted(path, lift, recalls), save, repeats=3)
    detail = f"{ours:.2f} s against {base:.2f} s, {2 * ready.nbytes / 1e6:.0f} MB"
    return Row("lifting 10,000 words to NPZ / saving as many numbers", ours / base, "x", detail=detail)


def run() -> list[Row]:
    return [*summary_command(), scaling(), writing()]
