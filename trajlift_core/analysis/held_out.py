"""The next-word test of the method's premise, that a longer pause reaches further. It needs no training.

Participants are split into folds. Each fold is scored at settings that were chosen on the other folds.
Some words are named far more often than others, so every model is given their frequencies in those folds.
"""

import math
from collections import defaultdict
from collections.abc import Callable

import numpy as np

from ..common.arrays import Floats, Ints
from ..common.checks import number
from ..common.defaults import CAP, PHI, R
from ..common.messages import InputError
from ..diffusion import Diffusion
from ..graph import WordGraph
from ..hierarchy import Hierarchy
from ..lift import PAUSE_CURVES, check_curve_name
from ..recalls import Recalls
from ..suggestion import reach, suggest
from .bootstrap import RESAMPLES, Estimate, resample
from .grid_search import grid_sums, search_grid
from .rival import Rival
from .steps import Steps, scored_steps, shuffled_order
from .verdict import PauseTest, Setting

FOLDS = 5
SEARCHED_RS = (1.5, 2.0, 3.0, 5.0, 7.0, 10.0)  # a search also tries r = 1, at which φ plays no part
_NO_GAIN = 1e-9  # a smaller gain is only rounding error
# Each estimate of a `PauseTest`, with the two conditions whose difference it is.
_CONTRASTS = {
    "gain": ("real", "without"),
    "shuffled_gain": ("shuffled", "without"),
    "over_shuffled": ("real", "shuffled"),
    "rival_gain": ("rival", "rival without"),
    "over_rival": ("real", "rival"),
    "over_rival_without": ("without", "rival without"),
    "over_frequency": ("real", "frequency"),
    "rival_over_frequency": ("rival", "frequency"),
}


def pause_test(
    recalls: Recalls,
    *,
    r: float = R,
    p90: float | None = None,
    cap: float | None = CAP,
    participant: str | None = None,
    most_rho: float | None = None,
    seed: int = 0,
    graph: WordGraph | Hierarchy | None = None,
    phi: str = PHI,
    search: bool = False,
    progress: Callable[[int, int], None] | None = None,
) -> PauseTest:
    """Test whether pauses help to predict the next word, and whether heat does so better than a rival.

    For each fifth of the participants in turn, it chooses ρ and τ on the others and scores that fifth as
    `next_word_score` does, but with each word's heat multiplied by how often the others named that word. It
    does so without pauses, with the real pauses, and with pauses that are shuffled among one participant's
    steps at similar positions. The rival uses the same frequencies, with categories and pauses but no heat.
    The baseline uses the frequencies alone. Intervals come from resampling participants.

    Args:
        recalls: The recalls to test.
        r: The factor by which a pause of δ90 stretches τ.
        p90: δ90 in seconds. By default the 90th percentile of the recalls' pauses.
        cap: Longer pauses count as this many seconds. None for no cap.
        participant: The column that names the participants. By default `Recalls.participant_columns`.
        most_rho: The largest ρ to try. By default a power of ten well above the suggested ρ.
        seed: The seed of the folds, the shuffle and the resamples.
        graph: The graph on which heat spreads, with the same words as the recalls' hierarchy. By default all
            the categories of each word count. With ``hierarchy.first_categories()``, heat and the rival both
            use only the first.
        phi: φ, the curve through which pauses pass: "log", "sqrt" or "linear".
        search: Whether to choose r, from 1 to 10, and φ along with ρ and τ, in place of ``r`` and ``phi``.
            The rival then chooses its φ too.
        progress: Called with the number of values of ρ that have been tried, and the number to try.

    Returns:
        A `PauseTest`. Its ``verdict`` and ``winner`` sum it up.

    Raises:
        InputError: If no step can be scored, if the graph has other words than the recalls' hierarchy, or
            if all the words are equally far apart, as in a list with one category.

    Examples:
        >>> from trajlift_core import examples, hkllt
        >>> pause_test(examples.cohort(hkllt())).verdict
        'helps'
    """
    steps = scored_steps(recalls, graph, p90, cap)
    candidates = _candidates(r, phi, search)
    h = recalls.hierarchy
    blocks = steps.graph.blocks if isinstance(steps.graph, WordGraph) else steps.graph.group_ids(1)
    if blocks.max() == 0:
        raise InputError("The list has just one category, so every next word is as likely at any setting.")
    most = reach(suggest(steps.graph).rho) if most_rho is None else number("most_rho", most_rho, least=1)
    rhos, taus = search_grid(most)

    # Give each step an owner, numbered from 0, and each owner a fold.
    rng = np.random.default_rng(seed)
    speaker = recalls.participants(participant)[1][steps.sequence]
    by_sequence = bool(speaker.min() == speaker.max())
    owner = np.unique(steps.sequence if by_sequence else speaker, return_inverse=True)[1]
    people = int(owner.max()) + 1
    fold = (rng.permutation(people) % FOLDS)[owner]

    # Each of heat's conditions may choose among some rows of the stretches.
    real = np.array([steps.stretch(*candidate) for candidate in candidates])
    shuffled = real[:, shuffled_order(speaker, steps.position, rng)]
    stretches = np.vstack([np.ones(len(steps)), real, shuffled])
    rows = {"without": slice(0, 1), "real": slice(1, 1 + len(real)), "shuffled": slice(1 + len(real), None)}
    frequencies = steps.frequencies(fold)
    sums = grid_sums(steps, stretches, fold, frequencies, rhos, len(taus), progress)

    means: dict[str, float] = {}
    estimates = dict.fromkeys(_CONTRASTS, Estimate(None, None, None))
    if people >= FOLDS:
        conditions = {name: (stretches[own], sums.training[own]) for name, own in rows.items()}
        logs = _heat_logs(steps, conditions, fold, frequencies, rhos, taus)
        logs |= _rival_logs(steps, Rival(steps, h, fold, frequencies), [*PAUSE_CURVES] if search else [phi])
        others = frequencies.sum(axis=1)[fold] - frequencies[fold, steps.first]
        logs["frequency"] = np.log(frequencies[fold, steps.second] / others)
        means = {name: float(values.mean()) for name, values in logs.items()}
        estimates = _estimates(logs, owner, seed)

    scores = sums.heat_alone / len(steps)
    chosen = _best_cell(scores[rows["real"]])[0]
    real_scores = scores[rows["real"]][chosen]
    return PauseTest(
        steps=len(steps),
        participants=people,
        by_sequence=by_sequence,
        chance=-math.log(len(h) - 1),
        rhos=rhos,
        taus=taus,
        scores=real_scores,
        best=_best_setting(real_scores, rhos, taus),
        best_without=_best_setting(scores[0], rhos, taus),
        held_out=means.get("without"),
        r=candidates[chosen][0],
        phi=candidates[chosen][1],
        rival_held_out=means.get("rival without"),
        frequency_held_out=means.get("frequency"),
        **estimates,
    )


def _candidates(r: float, phi: str, search: bool) -> list[tuple[float, str]]:
    """The pairs of r and φ to choose among."""
    given = number("r", r, least=1), check_curve_name(phi)
    if not isinstance(search, bool | np.bool_):
        raise InputError("search must be True or False, not {value}.", value=repr(search)[:60])
    if not search:
        return [given]
    return [(1.0, PHI), *((factor, curve) for curve in PAUSE_CURVES for factor in SEARCHED_RS)]


def _best_cell(scores: Floats) -> tuple[int, ...]:
    return tuple(map(int, np.unravel_index(np.argmax(scores), scores.shape)))


def _best_setting(scores: Floats, rhos: Floats, taus: Floats) -> Setting:
    row, column = _best_cell(scores)
    return Setting(float(rhos[row]), float(taus[column]), float(scores[row, column]))


def _heat_logs(
    steps: Steps,
    conditions: dict[str, tuple[Floats, Floats]],
    fold: Ints,
    frequencies: Floats,
    rhos: Floats,
    taus: Floats,
) -> dict[str, Floats]:
    """For each condition, each step's log-probability at the settings that are best on the other folds.

    A condition has the stretches among which it may choose, and their training sums from `grid_sums`.
    """
    choices_by_rho = defaultdict(list)  # so that the diffusion at each chosen ρ is solved only once
    for name, (stretches, sums) in conditions.items():
        for k in range(FOLDS):
            chosen, row, column = _best_cell(sums[:, k])
            choices_by_rho[rhos[row]].append((name, k, taus[column] * stretches[chosen, fold == k, None]))

    logs = {name: np.empty(len(steps)) for name in conditions}
    for rho, choices in choices_by_rho.items():
        diffusion = Diffusion(steps.graph, rho=rho)
        for name, k, times in choices:
            first, second = steps.first[fold == k], steps.second[fold == k]
            shares = diffusion.shares(first, second, times)[:, 0]
            mean_frequency = diffusion.mean_around(first, frequencies[[k]], times)[0, :, 0]
            logs[name][fold == k] = np.log(frequencies[k, second] * shares / mean_frequency)
    return logs


def _rival_logs(steps: Steps, rival: Rival, curves: list[str]) -> dict[str, Floats]:
    """Each step's log-probability under the rival that was fitted on the other folds."""
    # At r = 2 the stretch is 1 + φ(δ)/φ(δ90), and dividing φ by a constant only rescales b1.
    signals = [steps.stretch(2, curve) - 1 for curve in curves]
    return {
        "rival": rival.held_out_logs(signals),
        "rival without": rival.held_out_logs([np.zeros(len(steps))]),
    }


def _estimates(logs: dict[str, Floats], owner: Ints, seed: int) -> dict[str, Estimate]:
    """Add up each owner's share of each contrast, and resample the owners."""
    gains = np.array([np.bincount(owner, logs[one] - logs[other]) for one, other in _CONTRASTS.values()])
    gains[abs(gains) < _NO_GAIN] = 0
    step_counts = np.bincount(owner)
    people = len(step_counts)
    resamples = resample(np.zeros(people, int), RESAMPLES, seed)
    drawn = np.array([gains @ weights / (step_counts @ weights) for weights in resamples])
    values = gains.sum(axis=1) / len(owner)
    return {name: Estimate.of(values[k], drawn[:, k], people) for k, name in enumerate(_CONTRASTS)}
