"""Groups of recalls side by side, with an interval for each difference."""

import itertools
from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any, Literal

import numpy as np

from ..common.arrays import Floats, Ints
from ..common.messages import InputError
from ..recalls import Recalls
from ..suggestion import Suggestion, suggest
from .bootstrap import RESAMPLES, Estimate, resample
from .summary import Summary, summarize
from .tables import ratio, totals

MOST_GROUPS = 8
# The statistics that are one of the `totals` divided by another.
_RATIOS = {
    "words_per_sequence": ("words", "sequences"),
    "off_list_per_sequence": ("off_list", "sequences"),
    "repeats_per_sequence": ("repeats", "sequences"),
    "switch_share": ("switches", "steps"),
    "mean_cluster_size": ("words", "clusters"),
    "mean_within_pause": ("within_seconds", "within_steps"),
    "mean_switch_pause": ("switch_seconds", "switch_steps"),
}
STATISTICS = (*_RATIOS, "switch_cost", "median_pause", "p90_pause")


@dataclass(frozen=True)
class Difference:
    """A statistic in the ``first`` group less that in the ``second``, with its 95% interval."""

    statistic: str
    first: str
    second: str
    first_value: float | None
    second_value: float | None
    difference: float | None
    low: float | None
    high: float | None


@dataclass(frozen=True)
class Comparison:
    """Groups of recalls side by side, from `compare`.

    Attributes:
        by: The column that defines the groups.
        groups: The `Summary` of each group, by its value in that column.
        differences: One record for each statistic and each pair of groups. It has ``statistic``, the names
            ``first`` and ``second``, their ``first_value`` and ``second_value``, the ``difference`` (first
            less second), and the ends ``low`` and ``high`` of its 95% interval. What is unknown is None.
        paired: The number of participants who are in more than one group.
        resamples: The number of resamples behind the intervals.
        seed: The seed with which they were drawn.
    """

    by: str
    groups: dict[str, Summary]
    differences: tuple[Difference, ...]
    paired: int
    resamples: int
    seed: int

    def to_dict(self) -> dict[str, Any]:
        """Turn the comparison into plain, nested data.

        Returns:
            What ``trajlift summary --by COL --json`` prints under "comparison".
        """
        groups = {name: summary.to_dict() for name, summary in self.groups.items()}
        return vars(self) | {"groups": groups, "differences": [*map(asdict, self.differences)]}

    def flat(self) -> dict[str, Any]:
        """Turn the comparison into single values, as a summary's CSV or NPZ file has them.

        Returns:
            Values under names such as "group_1_rows" and "difference_1_2_median_pause_low". The groups are
            numbered from 1.
        """
        numbers = {name: at for at, name in enumerate(self.groups, start=1)}
        values = {name: getattr(self, name) for name in ("by", "paired", "resamples", "seed")}
        for name, summary in self.groups.items():
            own = {"name": name} | {key: value for key, value in vars(summary).items() if key != "suggested"}
            values |= {f"group_{numbers[name]}_{key}": value for key, value in own.items()}
        for one in self.differences:
            name = f"difference_{numbers[one.first]}_{numbers[one.second]}_{one.statistic}"
            values |= {name: one.difference, f"{name}_low": one.low, f"{name}_high": one.high}
        return values


def split(recalls: Recalls, by: str) -> dict[str, Recalls]:
    """The recalls of each value of a column, in order of appearance. An empty value is a group too."""
    labels = np.array(recalls.per_sequence(by, empty=True), object)
    names = dict.fromkeys(labels)
    if not 2 <= len(names) <= MOST_GROUPS:
        raise InputError(
            "A comparison needs 2 to {most} groups, but the column {column} has {count:,}.",
            most=MOST_GROUPS,
            column=repr(by),
            count=len(names),
        )
    return {name: recalls.subset(labels == name) for name in names}


def compare(
    recalls: Recalls,
    by: str,
    *,
    participant: str | None = None,
    resamples: int = RESAMPLES,
    seed: int = 0,
    suggested: Suggestion | Literal[False] | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> Comparison:
    """Summarise groups of recalls, and estimate the differences between each two groups.

    The intervals come from resampling whole participants. Each group keeps its size, unless some
    participant is in several groups: then all participants are resampled together. Resampling a few people
    understates the uncertainty, so each interval is widened to suit the smaller of its two groups. There is
    no interval unless three people in each group have a value for the statistic.

    Args:
        recalls: The recalls of all groups.
        by: The column that gives each sequence's group. It must have 2 to 8 values.
        participant: The column that names the participants. By default `Recalls.participant_columns`.
        resamples: The number of resamples to draw.
        seed: The seed of the random numbers.
        suggested: The result of `suggest` for the hierarchy, if you have it, to save computing it again.
            False leaves the suggestion out.
        progress: Called with the number of resamples drawn so far, and their total.

    Returns:
        A `Comparison`.

    Examples:
        >>> from trajlift_core import examples, hkllt
        >>> result = compare(examples.cohort(hkllt(), trials=2), "trial", resamples=100)
        >>> list(result.groups), result.paired, result.differences[0].statistic
        (['1', '2'], 12, 'words_per_sequence')
    """
    groups = split(recalls, by)
    everyone = {name: at for at, name in enumerate(recalls.participants(participant)[0])}
    in_group = np.zeros((len(groups), len(everyone)), bool)
    measures = []
    people = []  # for each group and statistic, how many participants it rests on
    for at, group in enumerate(groups.values()):
        names, number_in_group = group.participants(participant)
        owner = np.array([everyone[name] for name in names])[number_in_group]  # of each sequence
        measures.append(_weighted_statistics(group, owner, len(everyone)))
        people.append(_people_per_statistic(group, owner, len(everyone)))
        in_group[at, owner] = True

    paired = int(np.sum(in_group.sum(axis=0) > 1))
    strata = np.zeros(len(everyone), np.intp) if paired else in_group.argmax(axis=0)
    drawn = []
    for weights in resample(strata, resamples, seed):
        drawn.append([measure(weights) for measure in measures])
        if progress:
            progress(len(drawn), resamples)
    samples = np.reshape(drawn, (resamples, len(groups), len(STATISTICS)))

    values = [measure(np.ones(len(everyone), int)) for measure in measures]
    differences = []
    for (a, first), (b, second) in itertools.combinations(enumerate(groups), 2):
        for k, statistic in enumerate(STATISTICS):
            estimate = Estimate.of(
                values[a][k] - values[b][k],
                samples[:, a, k] - samples[:, b, k],
                people=min(people[a][statistic], people[b][statistic]),
            )
            differences.append(
                Difference(
                    statistic,
                    first,
                    second,
                    first_value=_none_for_nan(values[a][k]),
                    second_value=_none_for_nan(values[b][k]),
                    difference=estimate.value,
                    low=estimate.low,
                    high=estimate.high,
                )
            )
    if suggested is None:
        suggested = suggest(recalls.hierarchy)
    summaries = {
        name: summarize(group, participant=participant, suggested=suggested) for name, group in groups.items()
    }
    return Comparison(by, summaries, tuple(differences), paired, resamples, seed)


def _none_for_nan(value: float) -> float | None:
    return None if np.isnan(value) else float(value)


def _people_per_statistic(recalls: Recalls, owner: Ints, participants: int) -> dict[str, int]:
    """For each statistic, the number of participants who add to it. Some may never switch, for example."""
    sums = totals(recalls, owner, participants)
    people = {name: int(np.count_nonzero(sums[denominator])) for name, (_, denominator) in _RATIOS.items()}
    people["switch_cost"] = min(people["mean_within_pause"], people["mean_switch_pause"])
    owner_of_pause = owner[recalls.entries.sequence[recalls.entries.pauses > 0]]
    people["median_pause"] = people["p90_pause"] = len(np.unique(owner_of_pause))
    return people


def _weighted_statistics(recalls: Recalls, owner: Ints, participants: int) -> Callable[[Ints], Floats]:
    """Make a function that gives the `STATISTICS` of a resample, from how often each participant is in it.

    ``owner`` is the participant of each sequence. The work that all resamples share is done once, here.
    """
    sums = totals(recalls, owner, participants)
    numerators = np.array([sums[name] for name, _ in _RATIOS.values()], float)
    denominators = np.array([sums[name] for _, name in _RATIOS.values()], float)
    timed = recalls.entries.take(recalls.entries.pauses > 0)
    order = np.argsort(timed.pauses)
    sorted_pauses = timed.pauses[order]
    owner_of_pause = owner[timed.sequence[order]]

    def measure(weights: Ints) -> Floats:
        ratios = ratio(numerators @ weights, denominators @ weights)
        mean_within_pause, mean_switch_pause = ratios[-2:]
        percentiles = _median_and_p90(sorted_pauses, weights[owner_of_pause])
        return np.array([*ratios, mean_switch_pause - mean_within_pause, *percentiles])

    return measure


def _median_and_p90(ascending: Floats, counts: Ints) -> Floats:
    """What ``np.percentile(np.repeat(ascending, counts), [50, 90])`` gives, or NaN for no values."""
    cumulative = counts.cumsum()
    if not cumulative.size or not cumulative[-1]:
        return np.full(2, np.nan)
    ranks = np.array([0.5, 0.9]) * (cumulative[-1] - 1)
    neighbours = np.array([np.floor(ranks), np.ceil(ranks)], int)
    low, high = ascending[np.searchsorted(cumulative, neighbours, "right")]
    return low + (high - low) * (ranks % 1)
