"""Graphs that are not trees: setting one up against a dense ``eigh``, and its sliders against the tree's.

Setting up runs from a table of random similarities to a solved `Diffusion`. The sliders move on Troyer's 515
animals, with the first category of each word and then with all. They are timed twice: in this process, as the
server's work for the figures that `page` has on screen, and in Chromium, from the move to the paint.

A network is set up from its adjacency matrix, and half its words are diffused, beside PyGSP's exact filter.
Its sliders move on Les Misérables, beside those on the default list.
"""

import time

import networkx as nx
import numpy as np
import pandas as pd
import pygsp

import trajlift_core as tl
from tests.bench.browser import (
    RHO,
    TAU,
    TINY,
    TINY_TAU_ONLY,
    checked_server,
    chromium,
    slider_values,
    time_sliders,
    visit,
)
from tests.bench.page import FULL
from tests.bench.report import Row
from tests.client import Client
from tests.driver import Reader
from tests.networks import edge_table
from tests.public_data import public

TARGETS = {TAU: 1.5, RHO: 3}
GRAPHS = ("first", "all")


def seconds(call):
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def setup_row(size):
    matrix = np.random.default_rng(0).random((size, size))
    matrix += matrix.T
    words = [f"w{k}" for k in range(size)]
    table = pd.DataFrame(matrix, words, words)
    calls = lambda: tl.Diffusion(tl.WordGraph.from_similarity(table)), lambda: np.linalg.eigh(matrix)
    ours, dense = np.median([[seconds(call) for call in calls] for _ in range(5)], axis=0)
    name = f"Setting up {size:,} words' similarities / one eigh"
    return Row(name, ours / dense, "x", at_most=1.5, detail=f"{ours:.2f} s / {dense:.2f} s")


def network_row(size):
    matrix = nx.to_scipy_sparse_array(nx.powerlaw_cluster_graph(size, 4, 0.3, seed=0), dtype=float)
    words = [f"w{k}" for k in range(size)]

    def ours():
        return tl.Diffusion(tl.WordGraph.from_adjacency(matrix, words)).heat(words[: size // 2], 1)

    def theirs():
        graph = pygsp.graphs.Graph(matrix, lap_type="normalized")
        graph.compute_fourier_basis()
        return pygsp.filters.Heat(graph, graph.lmax).filter(np.eye(size, size // 2), method="exact")

    np.testing.assert_allclose(ours(), theirs().T, atol=1e-10)
    own, other = np.median([[seconds(ours), seconds(theirs)] for _ in range(5)], axis=0)
    name = f"A network of {size:,} words, set up and half diffused / PyGSP"
    return Row(name, own / other, "x", at_most=1, detail=f"{own:.2f} s / {other:.2f} s")


def network_slider_rows(plan):
    with chromium() as browser, checked_server() as server:
        small, network = (visit(browser, server).page for _ in range(2))
        reader = Reader(network).drop("graph", ("novel.csv", edge_table(nx.les_miserables_graph())))
        reader.click("#to-explainer").settle(everything=True)
        times = [time_sliders(page, plan) for page in (network, small)]
    for slider in plan.sliders:
        own, usual = (one[slider] for one in times)
        name = f"Slider to paint, {slider.label}: Les Misérables / 16 words"
        yield Row(name, own / usual, "x", at_most=2, detail=f"{own:.1f} ms / {usual:.1f} ms")


def ratio_row(what, slider, tree_ms, graph_ms):
    name = f"{what}, {slider.label}: all categories / the tree"
    detail = f"{graph_ms:.1f} ms / {tree_ms:.1f} ms"
    return Row(name, graph_ms / tree_ms, "x", at_most=TARGETS[slider], detail=detail)


def server_rows(norms, plan):
    """The two graphs take turns, so that a change in the machine's speed affects both alike."""
    clients = [Client().drop("hierarchy", norms.read_bytes()) for _ in GRAPHS]
    for client, graph in zip(clients, GRAPHS, strict=True):
        client.set(graph=graph, page="explainer")
    for slider in TARGETS:
        times = [[], []]
        for value in slider_values(slider, plan):
            request = {"set": [[slider.key, str(value)]], "want": list(slider.figures)}
            for client, own in zip(clients, times, strict=True):
                own.append(1e3 * seconds(lambda client=client, request=request: client.ask(**request)))
        yield ratio_row("The server's work", slider, *map(plan.median, times))


def browser_rows(norms, plan):
    with chromium() as browser, checked_server() as server:
        reader = Reader(visit(browser, server).page).drop("hierarchy", norms)
        times = []
        for graph in GRAPHS:
            reader.click(f"#use-graph-{graph}").click("#to-explainer").type("bar-tau", 1).type("bar-rho", 10)
            reader.settle(everything=True)
            times.append(time_sliders(reader.page, plan))
    for slider in TARGETS:
        yield ratio_row("Slider to paint", slider, *(own[slider] for own in times))


def run(tiny=False):
    norms = public("fluency/troyernorms.csv")
    plan = (TINY if tiny else FULL)._replace(sliders=tuple(TARGETS))
    yield setup_row(20 if tiny else 2000)
    yield from server_rows(norms, plan)
    yield from browser_rows(norms, plan)
    yield network_row(20 if tiny else 2000)
    yield from network_slider_rows(TINY_TAU_ONLY if tiny else FULL)
