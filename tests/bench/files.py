"""Speed of reading, summarising and writing recalls.

Each figure is a ratio of two timings from the same run. The two sides take turns, and each keeps its best.

- ``summary`` is the whole command on catFR in a new process, against a new process that imports pandas
  and reads the same file. It is left out if catFR is absent.
- The step table is ``trajlift table`` on catFR, written to CSV, and figure 27 is ``trajlift export`` of its
  numbers. Both are whole commands against that ``summary``.
- The folder is ``summary`` on 1,000 invented files of 20 rows, against one file with the same rows.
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


def process(*arguments):
    return lambda: subprocess.run([sys.executable, "-c", *arguments], check=True, capture_output=True)


def command(*words):
    return process("import sys, trajlift_app.commands as c; sys.exit(c.main())", *words)


def ratio(name, one, other, at_most):
    ours, base = race(one, other, repeats=5)
    return Row(name, ours / base, "x", at_most=at_most, detail=f"{ours:.2f} s against {base:.2f} s")


def catfr(folder):
    recalls, hierarchy = DATA / "catfr/catfr_recalls.csv", DATA / "catfr/catfr_hierarchy.csv"
    if not recalls.is_file():
        print("catFR is absent, so its commands are not timed: set TRAJLIFT_DATA.", file=sys.stderr)
        return []
    options = "--id subject,session,list --word word --onset onset_s"
    files = ["--hierarchy", hierarchy, "--recalls", recalls, *options.split()]
    summary = command("summary", *files, "--json")
    pandas = process("import sys, pandas; pandas.read_csv(sys.argv[1])", recalls)
    table = command("table", *files, "-o", folder / "steps.csv")
    figure = command("export", "--figure", "27", *files, "-o", folder / "figure.csv")
    return [
        ratio("summary on catFR / importing pandas and reading it", summary, pandas, 3),
        ratio("the step table / summary", table, summary, 3),
        ratio("figure 27 on catFR / summary", figure, summary, 10),
    ]


def many_files(folder):
    header, *lines = invented(20_000)[1].splitlines(keepends=True)
    (folder / "many").mkdir()
    (folder / "one.csv").write_bytes(b"".join([header, *lines]))
    for at in range(1000):
        (folder / f"many/{at}.csv").write_bytes(b"".join([header, *lines[20 * at : 20 * at + 20]]))
    tl.Settings(H).save(folder / "h.json")
    many, one = (
        command("summary", "--hierarchy", folder / "h.json", "--recalls", folder / name, "--onset", "onset")
        for name in ("many", "one.csv")
    )
    return ratio("summary on 1,000 files / on the same rows in one", many, one, 5)


def scaling():
    def summarize(file):
        return lambda: tl.summarize(tl.read_recalls(file, H, onset="onset"))

    large, small = (summarize(invented(rows)) for rows in (1_000_000, 100_000))
    return ratio("reading and summarising 1,000,000 rows / 100,000", large, small, 12)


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
    with tempfile.TemporaryDirectory() as folder:
        return [*catfr(Path(folder)), many_files(Path(folder)), scaling(), writing()]
