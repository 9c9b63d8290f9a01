"""Groups of recalls side by side, with an interval for each difference."""

import itertools
from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from ..arrays import Floats, Ints
from ..messages import InputError
from ..recalls import Recalls
from ..suggestion import Suggestion, suggest
from .bootstrap import RESAMPLES, Estimate, resample
from .summary import Summary, summarize
from .tables import ratio, totals

MOST_GROUPS = 8
STATISTICS = (
    *("words_per_sequence", "off_list_per_sequence", "repeats_per_sequence", "switch_share"),
    *(
        "mean_cluster_size",
        "mean_within_pause",
        "mean_switch_pause",
        "switch_cost",
        "median_pause",
        "p90_pause",
    ),
)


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
    if not 2 <= len(names := dict.fromkeys(labels)) <= MOST_GROUPS:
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
    suggested: Suggestion | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> Comparison:
    """Summarise groups of recalls, and estimate the differences between each two groups.

    The intervals come from resampling whole participants. Each group keeps its size, unless some
    participant is in several groups: then all participants are resampled together.

    Args:
        recalls: The recalls of all groups.
        by: The column that gives each sequence's group. It must have 2 to 8 values.
        participant: The column that names the participants. By default the first id column.
        resamples: The number of resamples to draw.
        seed: The seed of the random numbers.
        suggested: The result of `suggest` for the hierarchy, if you have it, to save computing it again.
        progress: Called with the number of resamples drawn so far, and their total.

    Returns:
        A `Comparison`.

    Examples:
        >>> from trajlift_core import examples, hkllt
        >>> result = compare(examples.cohort(hkllt(), trials=2), "trial", resamples=100)
        >>> list(result.groups), result.paired, result.differences[0].statistic
        (['1', '2'], 12, 'words_per_sequence')
    """
    groups, people = (
        split(recalls, by),
        {name: at for at, name in enumerate(recalls.participants(participant)[0])},
    )
    measures, present = [], np.zeros((len(groups), len(people)), bool)
    for at, group in enumerate(groups.values()):
        names, owner = group.participants(participant)
        owner = np.array([people[name] for name in names])[owner]
        measures.append(_measure(group, owner, len(people)))
        present[at, owner] = True
    paired, drawn = int(np.sum(present.sum(axis=0) > 1)), []
    for weights in resample(present.argmax(axis=0) * (not paired), resamples, seed):
        drawn.append([measure(weights) for measure in measures])
        if progress:
            progress(len(drawn), resamples)
    samples = np.reshape(drawn, (resamples, len(groups), len(STATISTICS)))
    samples[:, present.sum(axis=1) < 2] = np.nan  # one person shows no spread
    values, differences = [measure(np.ones(len(people), int)) for measure in measures], []
    for (a, first), (b, second) in itertools.combinations(enumerate(groups), 2):
        for k, statistic in enumerate(STATISTICS):
            own = (None if np.isnan(values[at][k]) else float(values[at][k]) for at in (a, b))
            found = Estimate.of(values[a][k] - values[b][k], samples[:, a, k] - samples[:, b, k])
            differences.append(Difference(statistic, first, second, *own, found.value, found.low, found.high))  # type: ignore[call-arg]
    suggested = suggested or suggest(recalls.hierarchy)
    summaries = {
        name: summarize(one, participant=participant, suggested=suggested) for name, one in groups.items()
    }
    return Comparison(by, summaries, tuple(differences), paired, resamples, seed)


def _measure(recalls: Recalls, owner: Ints, size: int) -> Callable[[Ints], Floats]:
    """A function that gives the `STATISTICS` when each participant counts so many times."""
    sums, said = totals(recalls, owner, size), recalls.entries.take(recalls.entries.pauses > 0)
    above = ("words", "off_list", "repeats", "switches", "words", "within_seconds", "switch_seconds")
    below = ("sequences", "sequences", "sequences", "steps", "clusters", "within_steps", "switch_steps")
    tops, bottoms = (np.array([sums[name] for name in names], float) for names in (above, below))
    order = np.argsort(said.pauses)
    pauses, who = said.pauses[order], owner[said.sequence[order]]

    def measure(weights: Ints) -> Floats:
        means, counted, percentiles = (
            ratio(tops @ weights, bottoms @ weights),
            weights[who].cumsum(),
            [np.nan] * 2,
        )
        if counted.size and counted[-1]:
            place = np.array([0.5, 0.9]) * (counted[-1] - 1)
            low, high = pauses[
                np.searchsorted(counted, np.array([np.floor(place), np.ceil(place)], int), "right")
            ]
            percentiles = low + (high - low) * (place % 1)
        return np.array([*means, means[-1] - means[-2], *percentiles])

    return measure
