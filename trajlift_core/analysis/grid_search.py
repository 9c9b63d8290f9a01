"""The next-word score at every ρ and τ of a grid.

Scoring every step at every point would be slow. Two facts make it fast:

- Many steps are of one type, with the same probability at any time. One example stands for each type.
- The values of τ are evenly spaced in log, so a stretch is a shift along the grid. The log-probability at
  the shifted place is interpolated from `_NODES` grid points around it, with weights that do not depend on
  ρ or τ.

With frequencies, the probability of word j is f_j times its share of the heat, over the mean frequency that
the heat lands on. That mean depends only on the source word and the time, and is interpolated in the same
way.

The result is within 1e-7 of scoring step by step.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ..common.arrays import Floats, Ints
from ..diffusion import Diffusion
from ..graph import WordGraph
from .steps import Steps

_RHOS_PER_DECADE = 8
_TAUS_PER_DECADE = 20
_LEAST_TAU = 0.01
_NODES = 12  # the grid points through which a log-probability is interpolated
_NODES_BELOW = _NODES // 2 - 1


def search_grid(most_rho: float) -> tuple[Floats, Floats]:
    """The values of ρ and of τ to try, evenly spaced in log. Each ρ is rounded to three digits."""
    rhos = 10 ** (np.arange(math.floor(_RHOS_PER_DECADE * math.log10(most_rho)) + 1) / _RHOS_PER_DECADE)
    count = round(_TAUS_PER_DECADE * math.log10(max(100, most_rho / 10) / _LEAST_TAU)) + 1
    return np.array([float(f"{rho:.3g}") for rho in rhos]), _taus_at(np.arange(count))


class GridSums(NamedTuple):
    """Sums of the steps' log-probabilities, at every point of the grid.

    Attributes:
        heat_alone: (stretch, ρ, τ). Over all steps, with no frequencies.
        training: (stretch, fold, ρ, τ). Over the steps of the other folds, with that fold's frequencies. The
            term Σ ln f_j is left out, because it is the same at every point.
    """

    heat_alone: Floats
    training: Floats


def grid_sums(
    steps: Steps,
    stretches: Floats,
    fold: Ints,
    frequencies: Floats,
    rhos: Floats,
    tau_count: int,
    progress: Callable[[int, int], None] | None,
) -> GridSums:
    """Score the steps at every point of the grid.

    Args:
        steps: The steps to score.
        stretches: A row for each way to stretch τ, with a factor of at least 1 for each step.
        fold: Each step's fold, numbered from 0.
        frequencies: For each fold, the words' frequencies in the other folds.
        rhos: The values of ρ.
        tau_count: How many values of τ the grid has.
        progress: As for `pause_test`.
    """
    from scipy.sparse import vstack

    examples, step_type = _step_types(steps)
    sources, source_of_step = np.unique(steps.first, return_inverse=True)
    shifts = _TAUS_PER_DECADE * np.log10(stretches)
    width = int(shifts.max()) + _NODES
    longer_grid = _taus_at(np.arange(tau_count + width - 1) - _NODES_BELOW)
    folds = range(len(frequencies))
    by_type = vstack([_interpolation_weights(row, fold, step_type, width) for row in shifts])
    by_source = [_interpolation_weights(row, fold, source_of_step, width) for row in shifts]
    in_fold = [vstack([weights[k * width : (k + 1) * width] for weights in by_source]) for k in folds]
    in_other_folds = [sum(in_fold) - own for own in in_fold]

    def at_each_tau(weighted_logs: Floats) -> Floats:
        """From a row for each whole shift to one sum for each stretch, fold and τ."""
        shifted = weighted_logs.reshape(len(stretches), -1, width, len(longer_grid))
        return np.sum([shifted[:, :, k, k : k + tau_count] for k in range(width)], axis=0)

    heat_alone, training = [], []
    for rho in rhos:  # one at a time, because the diffusion on a large graph takes much memory
        diffusion = Diffusion(steps.graph, rho=rho)
        shares = diffusion.shares(steps.first[examples], steps.second[examples], longer_grid[None])
        share_sums = at_each_tau(by_type @ np.log(shares))
        log_means = np.log(diffusion.mean_around(sources, frequencies, longer_grid[None]))
        mean_sums = np.hstack([at_each_tau(in_other_folds[k] @ log_means[k]) for k in folds])
        heat_alone.append(share_sums.sum(axis=1))
        training.append(heat_alone[-1][:, None] - share_sums - mean_sums)
        if progress:
            progress(len(training), len(rhos))
    return GridSums(np.stack(heat_alone, axis=1), np.stack(training, axis=2))


def _taus_at(places: Ints) -> Floats:
    return _LEAST_TAU * 10 ** (places / _TAUS_PER_DECADE)


def _step_types(steps: Steps) -> tuple[Ints, Ints]:
    """One example of each type of step, and each step's type."""
    graph = steps.graph
    if isinstance(graph, WordGraph):
        # The words of a block are interchangeable, so a type is a pair of blocks.
        keys = graph.blocks[steps.first] * len(graph) + graph.blocks[steps.second]
    else:
        # On a tree, a type is the kinds of the two categories, and whether they are the same category.
        kinds = Diffusion(graph).kinds
        categories = graph.group_ids(1)
        same_category = categories[steps.first] == categories[steps.second]
        keys = (kinds[steps.first] * len(graph) + kinds[steps.second]) * 2 + same_category
    _, examples, step_type = np.unique(keys, return_index=True, return_inverse=True)
    return examples, step_type


def _interpolation_weights(shifts: Floats, fold: Ints, step_type: Ints, width: int) -> Any:
    """The steps' Lagrange weights, added up in a sparse matrix.

    It has a column for each type of step, and a row for each fold and each of ``width`` whole shifts.
    """
    from scipy.sparse import csr_array

    whole_shifts = shifts.astype(int)
    place = shifts - whole_shifts + _NODES_BELOW  # among the nodes
    nodes = range(_NODES)
    lagrange = [
        math.prod((place - other) / (node - other) for other in nodes if other != node) for node in nodes
    ]
    rows = [fold * width + whole_shifts + node for node in nodes]
    shape = ((fold.max() + 1) * width, step_type.max() + 1)
    return csr_array((np.ravel(lagrange), (np.ravel(rows), np.tile(step_type, _NODES))), shape=shape)
