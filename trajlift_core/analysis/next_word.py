"""A test of the method's premise, that a longer pause reaches further, which needs no training.

After word v and a pause δ, another word j has the probability z_j(τ̃) / Σ_{i≠v} z_i(τ̃). The score is the mean
of its natural log for the words that came next.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .._checks import number
from ..arrays import Floats, Ints
from ..defaults import CAP, RHO, R
from ..diffusion import Diffusion
from ..lift import TrajLift
from ..messages import InputError
from ..recalls import Recalls
from ..suggestion import reach, suggest
from .bootstrap import RESAMPLES, Estimate, resample

FOLDS = 5
_RHOS_PER_DECADE = 8
_TAUS_PER_DECADE = 20
_LEAST_TAU = 0.01
_NODES = 12  # the grid points through which a log-probability is interpolated
_NO_GAIN = 1e-9  # a smaller gain is only rounding error
# The conditions that are compared. They index the first axis of the stretches and of the scores.
_WITHOUT, _REAL, _SHUFFLED = range(3)


class _Steps(NamedTuple):
    """Neighbouring rows that are both on the list, with different words and a known pause."""

    first: Ints  # positions in the hierarchy
    second: Ints
    stretch: Floats  # τ̃ / τ
    sequence: Ints


def _steps(recalls: Recalls, r: float, p90: float | None, cap: float | None) -> _Steps:
    if not isinstance(recalls, Recalls):
        raise InputError("Expected Recalls, not {kind}.", kind=type(recalls).__name__)
    said = recalls.entries
    at = recalls.steps(timed=True)
    at = at[said.words[at] != said.words[at + 1]]
    if not at.size:
        raise InputError(
            "No step between two words of the list has a known pause, so there is nothing to score."
        )
    # With τ = 1, a stretched time is the stretch itself.
    lift = TrajLift(recalls.hierarchy, r=r, cap=cap, scale_times=[1], p90=1 if p90 is None else p90)
    if p90 is None:
        lift.fit(recalls)
    stretch = lift.times(said.pauses[at])[:, 0]
    return _Steps(said.words[at], said.words[at + 1], stretch, said.sequence[at])


def next_word_score(
    recalls: Recalls,
    *,
    rho: float = RHO,
    tau: float = 1.0,
    r: float = R,
    p90: float | None = None,
    cap: float | None = CAP,
) -> float:
    """Score how well a word's heat, stretched by its pause, predicts the next word.

    Each other word gets a probability in proportion to the heat on it. A step is scored if its two words
    are neighbours, are different and are both on the list, and if the pause between them is known.

    Args:
        recalls: The recalls to score.
        rho: ρ, the factor by which an edge gets weaker with each level climbed.
        tau: The diffusion time before the pause stretches it.
        r: The factor by which a pause of δ90 stretches τ. With 1, the pauses are ignored.
        p90: δ90 in seconds. By default the 90th percentile of the recalls' pauses.
        cap: Longer pauses count as this many seconds. None for no cap.

    Returns:
        The mean natural log of the probability of the word that came next. Higher is better, and guessing
        among N words scores −ln(N − 1).

    Raises:
        InputError: If no step can be scored.

    Examples:
        >>> from trajlift_core import hkllt
        >>> said = Recalls.from_lists(hkllt(), [["desk", "lamp", "aunt"]], [[1, 12, None]])
        >>> next_word_score(said, tau=1, r=3) > next_word_score(said, tau=1, r=1)
        True
    """
    steps = _steps(recalls, r, p90, cap)
    tau = number("tau", tau, least=0, exclusive=True)
    shares = Diffusion(recalls.hierarchy, rho=rho).shares(
        steps.first, steps.second, tau * steps.stretch[:, None]
    )
    return float(np.log(shares).mean())


class Setting(NamedTuple):
    """A point of the search grid, with its score."""

    rho: float
    tau: float
    score: float


@dataclass(frozen=True, eq=False)
class PauseTest:
    """Whether pauses help to predict the next word, from `pause_test`.

    Scores are those of `next_word_score`, in nats per step. Each gain has a ``value`` and a 95% interval
    from ``low`` to ``high``. With fewer than five participants these and ``held_out`` are None.

    Attributes:
        steps: The number of steps that were scored.
        participants: The number of participants who were held out in turn, or of sequences if
            ``by_sequence``.
        by_sequence: Whether there was only one participant, so that sequences were held out instead.
        chance: The score of guessing, −ln(N − 1).
        rhos: The values of ρ that were tried.
        taus: The values of τ that were tried.
        scores: The score on all steps with the real pauses, with a row per ρ and a column per τ.
        best: The ``rho``, ``tau`` and ``score`` of the best point of that grid.
        best_without: The same without pauses, that is with r = 1.
        held_out: The score without pauses, on participants who played no part in choosing ρ and τ.
        gain: What the real pauses add to ``held_out``, at their own best ρ and τ.
        shuffled_gain: What shuffled pauses add to ``held_out``, at their own best ρ and τ.
        over_shuffled: ``gain`` less ``shuffled_gain``.
    """

    steps: int
    participants: int
    by_sequence: bool
    chance: float
    rhos: Floats
    taus: Floats
    scores: Floats
    best: Setting
    best_without: Setting
    held_out: float | None
    gain: Estimate
    shuffled_gain: Estimate
    over_shuffled: Estimate

    @property
    def verdict(self) -> str:
        """The result in one word.

        It is "helps" if real pauses clearly beat both no pauses and shuffled ones, "hurts" if they are
        clearly worse than no pauses, "untested" if there are no intervals, and otherwise "none".
        """
        if self.gain.low is None or self.gain.high is None or self.over_shuffled.low is None:
            return "untested"
        if min(self.gain.low, self.over_shuffled.low) > 0:
            return "helps"
        return "hurts" if self.gain.high < 0 else "none"


def search_grid(most_rho: float) -> tuple[Floats, Floats]:
    """The values of ρ and of τ to try, evenly spaced in log. Each ρ is rounded to three digits."""
    rhos = 10 ** (np.arange(math.floor(_RHOS_PER_DECADE * math.log10(most_rho)) + 1) / _RHOS_PER_DECADE)
    count = round(_TAUS_PER_DECADE * math.log10(max(100, most_rho / 10) / _LEAST_TAU)) + 1
    taus = _LEAST_TAU * 10 ** (np.arange(count) / _TAUS_PER_DECADE)
    return np.array([float(f"{rho:.3g}") for rho in rhos]), taus


def pause_test(
    recalls: Recalls,
    *,
    r: float = R,
    p90: float | None = None,
    cap: float | None = CAP,
    participant: str | None = None,
    most_rho: float | None = None,
    seed: int = 0,
) -> PauseTest:
    """Test whether the pauses help to predict the next word, on held-out participants.

    For each fifth of the participants in turn, it chooses ρ and τ on the others and scores that fifth as
    `next_word_score` does. It does so without pauses, with the real pauses, and with shuffled pauses.
    Intervals come from resampling participants.

    Args:
        recalls: The recalls to test.
        r: The factor by which a pause of δ90 stretches τ.
        p90: δ90 in seconds. By default the 90th percentile of the recalls' pauses.
        cap: Longer pauses count as this many seconds. None for no cap.
        participant: The column that names the participants. By default the first id column.
        most_rho: The largest ρ to try. By default a power of ten well above the suggested ρ.
        seed: The seed of the folds, the shuffle and the resamples.

    Returns:
        A `PauseTest`. Its ``verdict`` sums it up.

    Raises:
        InputError: If no step can be scored, or the hierarchy has only one category.

    Examples:
        >>> from trajlift_core import examples, hkllt
        >>> pause_test(examples.cohort(hkllt())).verdict
        'helps'
    """
    steps = _steps(recalls, r, p90, cap)
    h = recalls.hierarchy
    rng = np.random.default_rng(seed)
    if len(h.sizes(1)) == 1:
        raise InputError("The list has just one category, so every next word is as likely at any setting.")

    # Give each step its participant, numbered from 0, and each participant a fold.
    owner = recalls.participants(participant)[1][steps.sequence]
    by_sequence = bool(owner.min() == owner.max())
    owner = np.unique(steps.sequence if by_sequence else owner, return_inverse=True)[1]
    people = int(owner.max()) + 1
    fold = (rng.permutation(people) % FOLDS)[owner]
    stretches = np.array([np.ones(len(owner)), steps.stretch, rng.permutation(steps.stretch)])

    most = reach(suggest(h).rho) if most_rho is None else number("most_rho", most_rho, least=1)
    rhos, taus = search_grid(most)
    diffusions = [Diffusion(h, rho=rho) for rho in rhos]
    sums = _grid_sums(diffusions, len(taus), steps, stretches, fold)

    def best_cell(grid: Floats) -> tuple[int, int]:
        return divmod(int(np.argmax(grid)), len(taus))

    def best_setting(grid: Floats) -> Setting:
        row, column = best_cell(grid)
        return Setting(float(rhos[row]), float(taus[column]), float(grid.max()))

    # Score each fold at the ρ and τ that are best on the other folds.
    logs = np.full(stretches.shape, np.nan)
    if people >= FOLDS:
        for condition, k in np.ndindex(len(stretches), FOLDS):
            row, column = best_cell(np.delete(sums[condition], k, axis=0).sum(axis=0))
            in_fold = fold == k
            times = taus[column] * stretches[condition, in_fold, None]
            shares = diffusions[row].shares(steps.first[in_fold], steps.second[in_fold], times)
            logs[condition, in_fold] = np.log(shares)[:, 0]

    # Add up each participant's gains, and resample the participants.
    contrasts = ((_REAL, _WITHOUT), (_SHUFFLED, _WITHOUT), (_REAL, _SHUFFLED))
    gains = np.array([np.bincount(owner, logs[a] - logs[b]) for a, b in contrasts])
    gains[abs(gains) < _NO_GAIN] = 0
    step_counts = np.bincount(owner)
    resamples = resample(np.zeros(people, int), RESAMPLES, seed)
    drawn = np.array([gains @ weights / (step_counts @ weights) for weights in resamples])
    gain, shuffled_gain, over_shuffled = map(Estimate.of, gains.sum(axis=1) / len(owner), drawn.T, [people] * 3)

    scores = sums.sum(axis=1) / len(owner)
    return PauseTest(
        steps=len(owner),
        participants=people,
        by_sequence=by_sequence,
        chance=-math.log(len(h) - 1),
        rhos=rhos,
        taus=taus,
        scores=scores[_REAL],
        best=best_setting(scores[_REAL]),
        best_without=best_setting(scores[_WITHOUT]),
        held_out=float(logs[_WITHOUT].mean()) if people >= FOLDS else None,
        gain=gain,
        shuffled_gain=shuffled_gain,
        over_shuffled=over_shuffled,
    )


def _grid_sums(
    diffusions: list[Diffusion], tau_count: int, steps: _Steps, stretches: Floats, fold: Ints
) -> Floats:
    """Sum the steps' log-probabilities at every point of the grid. The shape is (condition, fold, ρ, τ).

    Scoring every step at every point would be slow. Two facts make it fast:

    - Many steps are of one type, with the same probability at any time. One example stands for each type.
    - The values of τ are evenly spaced in log, so a stretch is a shift along the grid. The log-probability
      at the shifted place is interpolated from `_NODES` grid points around it, with weights that do not
      depend on ρ or τ.

    The result is within 1e-7 of scoring step by step.
    """
    # A step's type is the kinds of its two categories, and whether they are the same category.
    kinds = diffusions[0].kinds
    categories = diffusions[0].hierarchy.group_ids(1)
    same_category = categories[steps.first] == categories[steps.second]
    keys = (kinds[steps.first] * (kinds.max() + 1) + kinds[steps.second]) * 2 + same_category
    _, examples, step_type = np.unique(keys, return_index=True, return_inverse=True)
    types = len(examples)

    shifts = _TAUS_PER_DECADE * np.log10(stretches)
    whole_shifts = shifts.astype(int)
    nodes_below = _NODES // 2 - 1
    place_among_nodes = shifts - whole_shifts + nodes_below
    width = int(whole_shifts.max()) + _NODES

    # Add up the steps' Lagrange weights in a flat array that stands for (condition, fold, shift, type).
    conditions = np.arange(len(stretches))[:, None]
    cells = ((conditions * FOLDS + fold) * width + whole_shifts) * types + step_type
    weights = np.zeros(len(stretches) * FOLDS * width * types)
    nodes = np.arange(_NODES)
    for node in nodes:
        lagrange = math.prod((place_among_nodes - other) / (node - other) for other in nodes if other != node)
        weights += np.bincount((cells + node * types).ravel(), np.ravel(lagrange), len(weights))

    longer_grid = _LEAST_TAU * 10 ** ((np.arange(tau_count + width - 1) - nodes_below) / _TAUS_PER_DECADE)
    sums = []
    for diffusion in diffusions:
        logs = np.log(diffusion.shares(steps.first[examples], steps.second[examples], longer_grid[None]))
        shifted = (weights.reshape(-1, types) @ logs).reshape(len(stretches), FOLDS, width, -1)
        sums.append(sum(shifted[:, :, k, k : k + tau_count] for k in range(width)))
    return np.stack(sums, axis=2)
