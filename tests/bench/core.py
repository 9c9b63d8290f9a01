"""The core against PyGSP's exact heat filter, against just filling its output, and against a dense ``eigh``.

Our times include setting up the hierarchy, and PyGSP's include its eigenbasis. Each time is a median.
"""

import sys
import timeit

import numpy as np
import pygsp

import trajlift_core as tl
from tests.bench.report import Row, output_of
from tests.oracle import Dense, even_tree

# It runs in a new process, and prints that process's peak memory in KiB.
DIFFUSE_IN_LARGE_HIERARCHY = """
import re, sys, trajlift_core as tl
categories = int(sys.argv[1])
hierarchy = tl.Hierarchy({f"c{g}": [f"w{g}-{k}" for k in range(100)] for g in range(categories)})
assert tl.Diffusion(hierarchy).heat(hierarchy.words[::categories], 1.0).shape == (100, 100 * categories)
print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


def median_seconds(call, repeats):
    return float(np.median(timeit.repeat(call, number=1, repeat=repeats)))


def suggestion_rows(categories, domain_counts):
    """Categories have 1 to 8 words. More domains make more kinds of category, and each kind adds cost."""
    rng = np.random.default_rng(0)
    matrix = rng.random((categories, categories))
    dense = median_seconds(lambda: np.linalg.eigh(matrix + matrix.T), 5)
    words = [[f"w{g}-{k}" for k in range(rng.integers(1, 9))] for g in range(categories)]
    for domains in domain_counts:
        tree = {f"d{d}": {f"c{g}": words[g] for g in range(d, categories, domains)} for d in range(domains)}
        hierarchy = tl.Hierarchy(tree if domains > 1 else tree["d0"])
        ours = median_seconds(lambda hierarchy=hierarchy: tl.suggest(hierarchy), 3)
        name = f"Suggestion, {domains} domains / one eigh"
        yield Row(name, ours / dense, "x", at_most=5, detail=f"{ours:.2f} s / {dense:.2f} s")


def diffusion_rows(categories, category_size, spoken_count):
    """Diffuse heat from each of ``spoken_count`` words, which are drawn at random from the hierarchy."""
    size = categories * category_size
    tree = even_tree(categories, category_size)
    dense = Dense(tree, 10)
    rng = np.random.default_rng(0)
    indices = rng.integers(size, size=spoken_count)
    taus = rng.uniform(0.1, 5, spoken_count)
    words = [dense.words[index] for index in indices]
    signals = np.eye(size)[:, indices, None]

    def ours(tau):
        return tl.Diffusion(tl.Hierarchy(tree), rho=10).heat(words, tau)

    def with_pygsp():
        graph = pygsp.graphs.Graph(dense.weights, lap_type="normalized")
        graph.compute_fourier_basis()
        return pygsp.filters.Heat(graph, graph.lmax).filter(signals, method="exact")

    np.testing.assert_allclose(ours(1.0), with_pygsp().T, atol=1e-10)
    theirs = median_seconds(with_pygsp, 3)
    one_tau = median_seconds(lambda: ours(1.0), 21)
    many_taus = median_seconds(lambda: ours(taus), 21)
    filling = median_seconds(lambda: np.full((spoken_count, size), 0.5), 21)

    name = f"{size:,} words: PyGSP / ours, one τ"
    yield Row(name, theirs / one_tau, "x", at_least=100, detail=f"{theirs:.2f} s / {one_tau * 1e3:.1f} ms")
    name = f"{size:,} words: a τ per word / filling the output"
    detail = f"{many_taus * 1e3:.1f} ms / {filling * 1e3:.1f} ms"
    yield Row(name, many_taus / filling, "x", at_most=3, detail=detail)


def memory_row(categories):
    peak_kib = int(output_of([sys.executable, "-c", DIFFUSE_IN_LARGE_HIERARCHY, str(categories)]))
    name = f"{100 * categories:,} words: peak memory of the process"
    return Row(name, peak_kib * 1024 / 1e6, "MB", at_most=1000)


def run(tiny=False):
    if tiny:
        yield from suggestion_rows(categories=8, domain_counts=(1, 2))
        yield from diffusion_rows(categories=4, category_size=4, spoken_count=10)
    else:
        yield from suggestion_rows(categories=1000, domain_counts=(1, 10, 100))
        yield from diffusion_rows(categories=64, category_size=32, spoken_count=5000)
    if sys.platform == "linux":  # the peak is read from /proc
        yield memory_row(categories=2 if tiny else 1000)
