"""The rival of heat in the next-word test: a model of the next word from categories and pauses alone.

After word v and a pause δ, each word that shares a category with v has the weight exp(b0 + b1 φ(δ)), and
every other word has the weight 1. If m words share a category with v and n do not, the log-odds that the
next word is one of the m are b0 + b1 φ(δ) + ln(m/n). So fitting b0 and b1 is a logistic regression.
"""

from collections.abc import Sequence

import numpy as np

from ..arrays import Bools, Floats, Ints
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
        hierarchy: The recalls' list. It gives the categories if the steps' graph is one of similarities.
    """

    def __init__(self, steps: Steps, hierarchy: Hierarchy) -> None:
        stays, mates = _shared_categories(steps, hierarchy)
        others = len(hierarchy) - 1 - mates
        self._stays = stays
        # A word with only mates, or with none, gives all next words the same weight whatever b0 and b1 are.
        self._has_choice = (mates > 0) & (others > 0)
        self._offset = np.log(mates.clip(min=1) / others.clip(min=1))
        self._log_within_side = -np.log(np.where(stays, mates, others))

    def held_out_logs(self, signals: Sequence[Floats], fold: Ints) -> Floats:
        """Each step's log-probability, with b0 and b1 fitted on the other folds.

        Args:
            signals: Candidates for φ(δ) of each step. The other folds also choose among these. A signal
                that is 0 for every step ignores the pauses.
            fold: Each step's fold.
        """
        logs = self._log_within_side.copy()
        designs = [np.array([np.ones(len(signal)), signal]) for signal in signals]
        for k in np.unique(fold):
            train, test = self._has_choice & (fold != k), self._has_choice & (fold == k)
            fits = [_fit(design[:, train], self._offset[train], self._stays[train]) for design in designs]
            best = int(np.argmax([likelihood for _, likelihood in fits]))
            log_odds = fits[best][0] @ designs[best][:, test] + self._offset[test]
            logs[test] += _log_probabilities(log_odds, self._stays[test])
        return logs


def _shared_categories(steps: Steps, hierarchy: Hierarchy) -> tuple[Bools, Ints]:
    """For each step, whether its two words share a category, and how many words share one with the first."""
    graph = steps.graph
    if isinstance(graph, Hierarchy):
        categories = graph.group_ids(1)
        own = categories[steps.first]
        return own == categories[steps.second], graph.sizes(1)[own] - 1
    overlapping = graph if graph.source == "categories" else WordGraph.overlapping(hierarchy)
    blocks = overlapping.blocks[overlapping.hierarchy.indices(graph.hierarchy.words)]  # in the graph's order
    share = overlapping.block_distances == 1
    mates = share @ np.bincount(blocks) - 1
    return share[blocks[steps.first], blocks[steps.second]], mates[blocks[steps.first]]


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
