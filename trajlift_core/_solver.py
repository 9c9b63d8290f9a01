"""The spectrum of the normalised Laplacian, from a problem with one row per category.

A zero-sum vector inside category g is an eigenvector with λ = 1 + 1/deg_g. The others are constant on
categories, and are the eigenvectors of a G × G matrix M. D − W is diagonal in the tree's contrasts H
(one child against its earlier siblings), with entries μ that are sums of positive weights. So

    M = A Aᵀ,    A = D^(−1/2) H diag(√μ).

The singular values of A keep the small eigenvalues that forming M would round away, are never negative,
and leave out λ = 0, whose eigenvector √(n_g deg_g) is known.
"""

from typing import NamedTuple

import numpy as np

from .arrays import Floats
from .hierarchy import Hierarchy
from .messages import InputError

_SMALLEST_WEIGHT_LOG10 = -250
# A plain SVD loses a factor σ_max/σ_min of relative precision. Past this, the slower Jacobi SVD takes over.
_PLAIN_SVD_SPREAD = 1e4


class GroupSpectrum(NamedTuple):
    degrees: Floats  # (G,) of any word in each category
    inner: Floats  # (G,) the eigenvalue inside each category; 0 for a singleton, which has no such mode
    values: Floats  # (G,) ascending from exactly 0
    vectors: Floats  # (G, G) orthonormal columns; a word's entry is its category's over √n_g


def solve(hierarchy: Hierarchy, rho: float) -> GroupSpectrum:
    depth = hierarchy.depth
    if (1 - depth) * np.log10(rho) < _SMALLEST_WEIGHT_LOG10:
        raise InputError(
            "rho = {rho:g} is too large for {depth} levels: weights vanish.", rho=rho, depth=depth
        )
    first = hierarchy.starts(1)
    ids = [hierarchy.group_ids(level)[first] for level in range(depth + 1)]
    # counts[l, g]: the words in the level-l group around category g. weights[l]: an edge of distance l + 1.
    counts = np.array([hierarchy.sizes(level)[ids[level]] for level in range(depth + 1)], dtype=float)
    weights = rho ** -np.arange(depth, dtype=float)
    shells = np.diff(counts, axis=0) * weights[:, None]
    degrees, sizes = shells.sum(axis=0), counts[1]

    columns = [np.empty((len(first), 0))]
    for level in range(depth, 1, -1):
        child, parent = ids[level - 1], ids[level]
        at = 1 + np.flatnonzero((np.diff(child) > 0) & (np.diff(parent) == 0))
        own, earlier = counts[level - 1, at], first[at] - hierarchy.starts(level)[parent[at]]
        before = (parent[:, None] == parent[at]) & (child[:, None] < child[at])
        contrast = before * np.sqrt(own / earlier) - (child[:, None] == child[at]) * np.sqrt(earlier / own)
        mu = counts[level, at] * weights[level - 1] + shells[level:, at].sum(axis=0)
        columns.append(contrast * np.sqrt(mu / (own + earlier)))
    root = np.sqrt(sizes / degrees)[:, None]
    left, singular = _svd(np.hstack(columns) * root)

    # A lone word's entry in a slow mode is tiny, but its cosines hang on it. One step of the
    # eigenvalue equation u = (I − M) u / (1 − λ) rebuilds such entries from the large ones.
    if (sizes == 1).any():
        edges = weights[np.sum([group[:, None] != group for group in ids[1:]], axis=0)]
        np.fill_diagonal(edges, 1 - 1 / sizes)
        slow = singular**2 < 0.5
        left[:, slow] = root * (edges @ (root * left[:, slow])) / (1 - singular[slow] ** 2)

    stationary = np.sqrt(sizes * degrees / (sizes @ degrees))
    return GroupSpectrum(
        degrees=degrees,
        inner=np.where(sizes > 1, 1 + 1 / degrees, 0.0),
        values=np.concatenate([[0.0], singular[::-1] ** 2]),
        vectors=np.column_stack([stationary, left[:, ::-1]]),
    )


def _svd(factor: Floats) -> tuple[Floats, Floats]:
    """Left singular vectors and descending singular values, each to high relative accuracy."""
    left, singular, _ = np.linalg.svd(factor, full_matrices=False)
    if not singular.size or singular[0] <= _PLAIN_SVD_SPREAD * singular[-1]:
        return left, singular
    from scipy.linalg.lapack import dgejsv

    # joba=2 is LAPACK's "F": accurate for a well-conditioned matrix under any row and column scaling.
    singular, left, _, work, _, info = dgejsv(factor, joba=2, jobu=0, jobv=3, jobr=0, jobp=1)
    if info:
        raise np.linalg.LinAlgError("The Jacobi SVD did not converge.")
    return left, singular * (work[0] / work[1])
