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
_RHOS_PER_DECADE, _TAUS_PER_DECADE, _LEAST_TAU = 8, 20, 0.01
_NODES = 12  # of the polynomial that gives a log-probability between two values of τ
_NO_GAIN = 1e-9  # what rounding may leave of none


class _Steps(NamedTuple):
    """Neighbouring rows that are both on the list, with different words and a known pause."""

    first: Ints
    second: Ints
    stretch: Floats  # τ̃ / τ
    sequence: Ints


def _steps(recalls: Recalls, r: float, p90: float | None, cap: float | None) -> _Steps:
    if not isinstance(recalls, Recalls):
        raise InputError("Expected Recalls, not {kind}.", kind=type(recalls).__name__)
    said, at = recalls.entries, recalls.steps(timed=True)
    if not (at := at[said.words[at] != said.words[at + 1]]).size:
        raise InputError(
            "No step between two words of the list has a known pause, so there is nothing to score."
        )
    lift = TrajLift(recalls.hierarchy, r=r, cap=cap, scale_times=[1], p90=1 if p90 is None else p90)
    stretch = (lift.fit(recalls) if p90 is None else lift).times(said.pauses[at])[:, 0]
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
    steps, tau = _steps(recalls, r, p90, cap), number("tau", tau, least=0, exclusive=True)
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
    """The values of ρ, to three digits, and of τ."""
    rhos = 10 ** (np.arange(math.floor(_RHOS_PER_DECADE * math.log10(most_rho)) + 1) / _RHOS_PER_DECADE)
    count = round(_TAUS_PER_DECADE * math.log10(max(100, most_rho / 10) / _LEAST_TAU)) + 1
    return np.array([float(f"{rho:.3g}") for rho in rhos]), _LEAST_TAU * 10 ** (
        np.arange(count) / _TAUS_PER_DECADE
    )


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
    steps, h, rng = _steps(recalls, r, p90, cap), recalls.hierarchy, np.random.default_rng(seed)
    if len(h.sizes(1)) == 1:
        raise InputError("The list has just one category, so every next word is as likely at any setting.")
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

    def best(totals: Floats) -> tuple[int, int]:
        return divmod(int(np.argmax(totals)), len(taus))

    logs = np.full(stretches.shape, np.nan)
    for kind, k in np.ndindex(len(stretches), FOLDS if people >= FOLDS else 0):
        (row, column), own = best(np.delete(sums[kind], k, axis=0).sum(axis=0)), fold == k
        times = taus[column] * stretches[kind, own, None]
        logs[kind, own] = np.log(diffusions[row].shares(steps.first[own], steps.second[own], times))[:, 0]
    gains = np.array([np.bincount(owner, logs[a] - logs[b]) for a, b in ((1, 0), (2, 0), (1, 2))])
    gains[abs(gains) < _NO_GAIN] = 0
    sizes = np.bincount(owner)
    drawn = np.array([gains @ w / (sizes @ w) for w in resample(np.zeros(people, int), RESAMPLES, seed)])
    means = sums.sum(axis=1) / len(owner)
    without, with_pauses = (
        Setting(float(rhos[best(grid)[0]]), float(taus[best(grid)[1]]), float(grid.max()))
        for grid in means[:2]
    )
    return PauseTest(
        *(len(owner), people, by_sequence, -math.log(len(h) - 1), rhos, taus, means[1], with_pauses, without),
        float(logs[0].mean()) if people >= FOLDS else None,
        *map(Estimate.of, gains.sum(axis=1) / len(owner), drawn.T),
    )


def _grid_sums(
    diffusions: list[Diffusion], count: int, steps: _Steps, stretches: Floats, fold: Ints
) -> Floats:
    """The sums of log-probabilities shaped (stretch, fold, ρ, τ).

    On a geometric grid a stretch is a shift. So each kind of step is computed once, on a longer grid, and a
    sum is a weighted mean of its neighbouring values. That is within 1e-7 of the step-by-step score.
    """
    kinds, groups = diffusions[0].kinds, diffusions[0].hierarchy.group_ids(1)
    keys = (kinds[steps.first] * (kinds.max() + 1) + kinds[steps.second]) * 2 + (
        groups[steps.first] == groups[steps.second]
    )
    _, examples, pair = np.unique(keys, return_index=True, return_inverse=True)
    shifts, nodes = _TAUS_PER_DECADE * np.log10(stretches), np.arange(_NODES)
    whole, below = shifts.astype(int), _NODES // 2 - 1
    width, offsets = int(whole.max()) + _NODES, shifts - whole + below
    cells = ((np.arange(len(stretches))[:, None] * FOLDS + fold) * width + whole) * len(examples) + pair
    weights = np.zeros(len(stretches) * FOLDS * width * len(examples))
    for node in nodes:
        lagrange = math.prod((offsets - other) / (node - other) for other in nodes if other != node)
        weights += np.bincount((cells + node * len(examples)).ravel(), np.ravel(lagrange), len(weights))
    times = _LEAST_TAU * 10 ** ((np.arange(count + width - 1) - below) / _TAUS_PER_DECADE)
    sums = []
    for diffusion in diffusions:
        logs = np.log(diffusion.shares(steps.first[examples], steps.second[examples], times[None]))
        shifted = (weights.reshape(-1, len(examples)) @ logs).reshape(len(stretches), FOLDS, width, -1)
        sums.append(sum(shifted[:, :, k, k : k + count] for k in range(width)))
    return np.stack(sums, axis=2)
