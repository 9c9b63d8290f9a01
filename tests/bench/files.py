"""Speed of reading, summarising and writing recalls.

Each result is a ratio of two timings from the same run. The two sides take turns, and each keeps its best.

- ``summary`` is the whole command on catFR in a new process, against a new process that imports pandas
  and reads the same file. It is left out if catFR is absent.
- The step table is ``trajlift table`` on catFR, written to CSV, and figure 27 is ``trajlift export`` of its
  numbers. Both are whole commands against that ``summary``.
- The folder is ``summary`` on 1,000 invented files of 20 rows, against one file with the same rows.
- Scaling is `read_recalls` and `summarize` in this process, on 1,000,000 invented rows against 100,000.
  The rows are shaped like catFR's: three id columns, five words a list, onsets in ms steps up to 30 s.
- The cell layout is `read_recalls` on lists of 50 words in a cell, against the same words with a row each.
  Refusing is the same file under a row limit that it just exceeds, against reading it.
- The hold-up is the longest that another thread waits while `suggest` works on 1,000 uneven categories in
  100 domains, against the whole time. The server avoids that wait by using a worker.
- Writing is `write_lifted` to NPZ, against saving ready-made arrays of the same size and syncing the file.
"""

import contextlib
import os
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

import trajlift_core as tl
from tests.bench.report import Row, output_of, warn
from tests.oracle import even_tree
from tests.public_data import DATA

HIERARCHY = tl.Hierarchy(even_tree(26, 12))
ROWS_PER_FILE = 20


def best_times(first_job, second_job, repeats):
    """Run two functions in turn, and give the shortest time of each."""
    best = [np.inf, np.inf]
    for _ in range(repeats):
        for side, job in enumerate((first_job, second_job)):
            start = time.perf_counter()
            job()
            best[side] = min(best[side], time.perf_counter() - start)
    return best


def invented_csv(row_count):
    """A file of recalls, as the (name, bytes) pair that ``read_recalls`` takes."""
    rng = np.random.default_rng(0)
    onsets = np.sort(rng.integers(500, 30_000, (row_count // 5, 5))).ravel() / 1000
    words = rng.choice(HIERARCHY.words, row_count)
    lines = ["subject,session,list,word,onset\n"]
    for row, (word, onset) in enumerate(zip(words.tolist(), onsets.tolist(), strict=True)):
        lines.append(f"S{row // 250},{row // 125 % 2},{row // 5 % 25},{word},{onset}\n")
    return "invented.csv", "".join(lines).encode()


def python_job(code, *arguments):
    """A function that runs some code in a new process."""
    return lambda: output_of([sys.executable, "-c", code, *arguments])


def trajlift_job(*arguments):
    return python_job("import sys, trajlift_app.commands as c; sys.exit(c.main())", *arguments)


def ratio_row(name, job, reference_job, repeats, at_most):
    ours, reference = best_times(job, reference_job, repeats)
    return Row(name, ours / reference, "x", at_most=at_most, detail=f"{ours:.2f} s against {reference:.2f} s")


def catfr_rows(folder, repeats):
    recalls, hierarchy = DATA / "catfr/catfr_recalls.csv", DATA / "catfr/catfr_hierarchy.csv"
    if not recalls.is_file():
        warn("catFR is absent, so its commands are not timed: set TRAJLIFT_DATA.")
        return
    columns = "--id subject,session,list --word word --onset onset_s"
    files = ["--hierarchy", hierarchy, "--recalls", recalls, *columns.split()]
    summary = trajlift_job("summary", *files, "--json")
    pandas = python_job("import sys, pandas; pandas.read_csv(sys.argv[1])", recalls)
    table = trajlift_job("table", *files, "-o", folder / "steps.csv")
    figure = trajlift_job("export", "--figure", "27", *files, "-o", folder / "figure.csv")
    yield ratio_row("summary on catFR / importing pandas and reading it", summary, pandas, repeats, at_most=3)
    yield ratio_row("the step table / summary", table, summary, repeats, at_most=3)
    yield ratio_row("figure 27 on catFR / summary", figure, summary, repeats, at_most=10)


def many_files_row(folder, file_count, repeats):
    _, content = invented_csv(file_count * ROWS_PER_FILE)
    header, *lines = content.splitlines(keepends=True)
    (folder / "one.csv").write_bytes(content)
    (folder / "many").mkdir()
    for number in range(file_count):
        own_lines = lines[ROWS_PER_FILE * number : ROWS_PER_FILE * (number + 1)]
        (folder / f"many/{number}.csv").write_bytes(b"".join([header, *own_lines]))
    settings = folder / "settings.json"
    tl.Settings(HIERARCHY).save(settings)

    def summary_of(recalls):
        return trajlift_job("summary", "--hierarchy", settings, "--recalls", recalls, "--onset", "onset")

    name = f"summary on {file_count:,} files / on the same rows in one"
    return ratio_row(name, summary_of(folder / "many"), summary_of(folder / "one.csv"), repeats, at_most=5)


def scaling_row(row_count, repeats):
    def summary_of(file):
        return lambda: tl.summarize(tl.read_recalls(file, HIERARCHY, onset="onset"))

    large = summary_of(invented_csv(row_count))
    small = summary_of(invented_csv(row_count // 10))
    name = f"reading and summarising {row_count:,} rows / {row_count // 10:,}"
    return ratio_row(name, large, small, repeats, at_most=12)


def cell_layout_rows(word_count, repeats):
    lists = np.random.default_rng(0).choice(HIERARCHY.words, (word_count // 50, 50)).tolist()
    in_cells = "id,word\n" + "".join(f'P{at},"{", ".join(words)}"\n' for at, words in enumerate(lists))
    in_rows = "id,word\n" + "".join(f"P{at},{word}\n" for at, words in enumerate(lists) for word in words)

    def reading(text, **options):
        return lambda: tl.read_recalls(("invented.csv", text.encode()), HIERARCHY, **options)

    def refusing():
        with contextlib.suppress(tl.InputError):
            reading(in_cells, layout="cell", limits=tl.Limits(rows=word_count - 1))()

    cells = reading(in_cells, layout="cell")
    yield ratio_row(
        f"{word_count:,} words in cells / with a row each", cells, reading(in_rows), repeats, at_most=2.5
    )
    yield ratio_row("refusing cells past the row limit / reading them", refusing, cells, repeats, at_most=0.5)


def hold_up_row(category_count):
    rng = np.random.default_rng(0)
    tree = {}
    for category in range(category_count):
        words = [f"w{category}x{at}" for at in range(rng.integers(1, 9))]
        tree.setdefault(f"d{category // 10}", {})[f"c{category}"] = words
    with ThreadPoolExecutor(1) as pool:
        search = pool.submit(tl.suggest, tl.Hierarchy(tree))
        moments = [time.perf_counter()]
        while len(moments) < 2 or not search.done():
            time.sleep(0.005)
            moments.append(time.perf_counter())
    longest, whole = np.diff(moments).max(), moments[-1] - moments[0]
    name = f"longest hold-up of another thread / a suggestion for {category_count:,} categories"
    return Row(name, longest / whole, "x", at_most=0.02, detail=f"{longest:.3f} s against {whole:.2f} s")


def writing_row(folder, word_count, repeats):
    recalls = tl.read_recalls(invented_csv(word_count), HIERARCHY, onset="onset")
    lift = tl.TrajLift(HIERARCHY)
    ready_made = np.ones((word_count, 3, len(HIERARCHY)))
    path = folder / "out.npz"

    def save_ready_made():
        with path.open("wb") as stream:
            np.savez(stream, modulated=ready_made, residual=ready_made)
            os.fsync(stream.fileno())

    ours, reference = best_times(lambda: tl.write_lifted(path, lift, recalls), save_ready_made, repeats)
    name = f"lifting {word_count:,} words to NPZ / saving as many numbers"
    detail = f"{ours:.2f} s against {reference:.2f} s, {2 * ready_made.nbytes / 1e6:.0f} MB"
    return Row(name, ours / reference, "x", detail=detail)


def run(tiny=False):
    repeats = 1 if tiny else 5
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        yield from catfr_rows(folder, repeats)
        yield many_files_row(folder, 3 if tiny else 1000, repeats)
        yield scaling_row(1000 if tiny else 1_000_000, repeats)
        yield from cell_layout_rows(500 if tiny else 500_000, repeats)
        yield hold_up_row(20 if tiny else 1000)
        yield writing_row(folder, 100 if tiny else 10_000, repeats=1 if tiny else 3)
