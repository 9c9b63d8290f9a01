"""Networks for the tests, and a dense oracle that shares no code with the solver."""

import io

import networkx as nx
import numpy as np
from scipy.linalg import expm


def laplacian(weights, rho=10):
    weights = np.where(weights > 0, (weights / weights.max()) ** np.log10(rho), 0)
    degrees = weights.sum(axis=1)
    scale = 1 / np.sqrt(np.where(degrees > 0, degrees, 1))
    return np.diag(degrees > 0) - weights * scale * scale[:, None]


def exact_heat(network, tau, rho=10, words=None):
    """exp(−τL) of a NetworkX graph, with its rows and columns in the order of some words."""
    named = nx.relabel_nodes(network, str)
    return expm(-tau * laplacian(nx.to_numpy_array(named, words), rho))


def with_parts():
    """Les Misérables, the karate club, one pair and one word with no edge."""
    network = nx.compose(nx.les_miserables_graph(), nx.karate_club_graph())
    network.add_edge("left", "right", weight=2)
    network.add_node("alone")
    return network


def large():
    return nx.relabel_nodes(nx.powerlaw_cluster_graph(200, 2, 0.5, seed=1), "word{}".format)


def written(network, write=nx.write_graphml, **options):
    write(network, stream := io.BytesIO(), **options)
    return stream.getvalue()


def edge_table(network):
    return nx.to_pandas_edgelist(network).to_csv(index=False).encode()
