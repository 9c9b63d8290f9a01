"""The core against PyGSP's exact heat filter, and against just filling its output."""

import subprocess
import sys
import timeit

import numpy as np
import pygsp

import trajlift_core as tl
from tests.bench.report import Row
from tests.oracle import Dense, even_tree

HUGE = """
import re, trajlift_core as tl
h = tl.Hierarchy({f"c{g}": [f"w{g}-{k}" for k in range(100)] for g in range(1000)})
assert tl.Diffusion(h).heat(h.words[::1000], 1.0).shape == (100, 100_000)
print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


def median(call, repeat):
    return float(np.median(timeit.repeat(call, number=1, repeat=repeat)))


def suggestions():
    """On 1,000 categories of 1 to 8 words. More domains make more kinds of category, which is what costs."""
    rng = np.random.default_rng(0)
    matrix = rng.random((1000, 1000))
    dense = median(lambda: np.linalg.eigh(matrix + matrix.T), 5)
    lists = [[f"w{g}-{k}" for k in range(rng.integers(1, 9))] for g in range(1000)]
    for domains in (1, 10, 100):
        tree = {f"d{d}": {f"c{g}": lists[g] for g in range(d, 1000, domains)} for d in range(domains)}
        h = tl.Hierarchy(tree if domains > 1 else tree["d0"])
        ours, name = median(lambda h=h: tl.suggest(h), 3), f"Suggestion, {domains} domains / one eigh"
        yield Row(name, ours / dense, "x", at_most=5, detail=f"{ours:.2f} s / {dense:.2f} s")


def run():
    yield from suggestions()
    tree, rng = even_tree(64, 32), np.random.default_rng(0)
    dense = Dense(tree, 10)
    at, taus = rng.integers(2048, size=5000), rng.uniform(0.1, 5, 5000)
    words, signals = [dense.words[k] for k in at], np.eye(2048)[:, at, None]

    def ours(tau):
        return tl.Diffusion(tl.Hierarchy(tree), rho=10).heat(words, tau)

    def theirs():
        graph = pygsp.graphs.Graph(dense.weights, lap_type="normalized")
        graph.compute_fourier_basis()
        return pygsp.filters.Heat(graph, graph.lmax).filter(signals, method="exact")

    np.testing.assert_allclose(ours(1.0), theirs().T, atol=1e-10)
    slow, one, each = median(theirs, 3), median(lambda: ours(1.0), 21), median(lambda: ours(taus), 21)
    fill = median(lambda: np.full((5000, 2048), 0.5), 21)
    yield Row(
        "2,048 words: PyGSP / ours, one τ",
        slow / one,
        "x",
        at_least=100,
        detail=f"{slow:.2f} s / {one * 1e3:.1f} ms",
    )
    detail = f"{each * 1e3:.1f} ms / {fill * 1e3:.1f} ms"
    yield Row("2,048 words: a τ per word / filling the output", each / fill, "x", at_most=3, detail=detail)
    if sys.platform == "linux":
        peak = int(subprocess.check_output([sys.executable, "-c", HUGE])) * 1024 / 1e6
        yield Row("100,000 words: peak memory of the process", peak, "MB", at_most=1000)
