"""The rival of heat in the next-word test: a model from frequencies, categories and pauses.

After word v and a pause δ, a word j that shares a category with v has the weight f_j exp(b0 + b1 φ(δ)), where
f_j is its frequency. Every other word has the weight f_j. If the frequencies of those two sides add up to m
and n, the log-odds that the next word stays are b0 + b1 φ(δ) + ln(m/n). So fitting b0 and b1 is a logistic
regression.
"""

from collections.abc import Sequence

import numpy as np

from ..common.arrays import Bools, Floats, Ints
from ..graph import WordGraph
from ..hierarchy import Hierarchy
from .steps import Steps

# A penalty on b0² + b1², far too slight to move a score. It keeps them finite if no step ever switches.
_RIDGE = 1e-6
_MOST_ROUNDS = 100
_SETTLED = 1e-10  # the fit ends when a round could add less than this to the log-likelihood


class Rival:
    """The rival on some steps.

    Args:
        steps: The steps to predict.
        hierarchy: The recalls' list. It gives the categories if the steps' graph is not made of them.
        fold: Each step's fold.
        frequencies: For each fold, the words' frequencies in the other folds.
    """

    def __init__(self, steps: Steps, hierarchy: Hierarchy, fold: Ints, frequencies: Floats) -> None:
        blocks, share = _shared_categories(steps, hierarchy)
        source = blocks[steps.first]
        self._fold = fold
        self._stays = share[source, blocks[steps.second]]
        # These have a row for each fold, and a column for each step.
        by_block = np.array([np.bincount(blocks, row) for row in frequencies])
        mates = (by_block @ share)[:, source] - frequencies[:, steps.first]
        others = (by_block @ ~share)[:, source]
        self._log_within_side = np.log(frequencies[:, steps.second] / np.where(self._stays, mates, others))
        # A word with only mates, or with none, gives the next words the same weights whatever b0 and b1 are.
        self._has_choice = (mates[0] > 0) & (others[0] > 0)
        self._offset = np.log(np.where(self._has_choice, mates, 1) / np.where(self._has_choice, others, 1))

    def held_out_logs(self, signals: Sequence[Floats]) -> Floats:
        """Each step's log-probability, with b0 and b1 fitted on the other folds.

        Args:
            signals: Candidates for φ(δ) of each step. The other folds also choose among these. A signal
                that is 0 for every step ignores the pauses.
        """
        fold = self._fold
        logs = self._log_within_side[fold, np.arange(len(fold))]
        designs = [np.array([np.ones(len(signal)), signal]) for signal in signals]
        for k, offset in enumerate(self._offset):
            train, test = self._has_choice & (fold != k), self._has_choice & (fold == k)
            fits = [_fit(design[:, train], offset[train], self._stays[train]) for design in designs]
            best = int(np.argmax([likelihood for _, likelihood in fits]))
            log_odds = fits[best][0] @ designs[best][:, test] + offset[test]
            logs[test] += _log_probabilities(log_odds, self._stays[test])
        return logs


def _shared_categories(steps: Steps, hierarchy: Hierarchy) -> tuple[Ints, Bools]:
    """The block of each word of the steps' graph, and which pairs of blocks share a category."""
    graph = steps.graph
    if isinstance(graph, Hierarchy):
        return graph.group_ids(1), np.eye(len(graph.sizes(1)), dtype=bool)
    overlapping = graph if graph.source == "categories" else WordGraph.overlapping(hierarchy)
    blocks = overlapping.blocks[overlapping.hierarchy.indices(graph.hierarchy.words)]  # in the graph's order
    return blocks, overlapping.block_distances == 1


def _log_probabilities(log_odds: Floats, stays: Bools) -> Floats:
    """The log-probability that each step stays or switches as it really did."""
    return -np.logaddexp(0, np.where(stays, -log_odds, log_odds))


def _fit(design: Floats, offset: Floats, stays: Bools) -> tuple[Floats, float]:
    """Logistic regression by Newton's method. It gives the coefficients and their log-likelihood."""

    def likelihood_of(b: Floats) -> float:
        return float(_log_probabilities(b @ design + offset, stays).sum() - _RIDGE * (b @ b) / 2)

    coefficients = np.zeros(len(design))
    likelihood = likelihood_of(coefficients)
    for _ in range(_MOST_ROUNDS):
        chance_to_stay = (1 + np.tanh((coefficients @ design + offset) / 2)) / 2
        slope = design @ (stays - chance_to_stay) - _RIDGE * coefficients
        curvature = design * (chance_to_stay * (1 - chance_to_stay)) @ design.T + _RIDGE * np.eye(len(design))
        move = np.linalg.lstsq(curvature, slope)[0]
        # Far from the top, a whole move may overshoot.
        while move @ slope > _SETTLED and (reached := likelihood_of(coefficients + move)) < likelihood:
            move /= 2
        if move @ slope <= _SETTLED:
            break
        coefficients, likelihood = coefficients + move, reached
    return coefficients, likelihood
