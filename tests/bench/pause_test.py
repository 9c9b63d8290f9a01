"""The next-word test on a graph of all categories, against the same test on the tree of first categories.

The list is Troyer's 515 animals and the recalls are LEA's, if the public data are there. Otherwise both are
invented, and of about the same size. The graph's time includes making the graph. The runs take turns, and
each time is a median.
"""

import timeit

import numpy as np

import trajlift_core as tl
from tests.bench.report import Row
from tests.public_data import DATA
from trajlift_core import examples


def public_recalls():
    hierarchy = tl.read_hierarchy(DATA / "fluency/troyernorms.csv")
    columns = {"id": "subject", "word": "checked_words", "onset": "response_onset_time"}
    return tl.read_recalls(DATA / "fluency/reed_animals_RTs.csv", hierarchy, where="dataset=LEA", **columns)


def invented_recalls(words, categories):
    """One word in five is in a second category."""
    rng = np.random.default_rng(0)
    first = rng.permutation(np.arange(words) ** 2 * categories // words**2)  # categories of many sizes
    tree = {f"c{k}": [f"w{word}" for word in np.flatnonzero(first == k)] for k in range(categories)}
    second = (first + rng.integers(1, categories, words)) % categories
    also_in = {f"w{word}": [(f"c{second[word]}",)] for word in range(0, words, 5)}
    return examples.cohort(tl.Hierarchy(tree, also_in=also_in))


def run(tiny=False):
    if tiny:
        source, recalls = "invented", invented_recalls(words=20, categories=3)
    elif (DATA / "fluency").is_dir():
        source, recalls = "LEA", public_recalls()
    else:
        source, recalls = "invented", invented_recalls(words=515, categories=22)

    def on_graph(search=False):
        return tl.pause_test(recalls, graph=tl.WordGraph.overlapping(recalls.hierarchy), search=search)

    calls = (lambda: tl.pause_test(recalls), on_graph, lambda: on_graph(search=True))
    times = [[timeit.timeit(call, number=1) for call in calls] for _ in range(1 if tiny else 5)]
    tree, graph, searching = np.median(times, axis=0)
    name = f"pause_test, {source}: all categories / the tree"
    yield Row(name, graph / tree, "x", at_most=10, detail=f"{graph:.2f} s / {tree:.2f} s")
    name = f"pause_test, {source}: searching r and φ / not searching"
    yield Row(name, searching / graph, "x", detail=f"{searching:.2f} s / {graph:.2f} s")
