"""Statistics of recalls: pauses within a category and at switches, and cluster sizes."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from ..arrays import Floats, Ints
from ..findings import FINDINGS
from ..recalls import Recalls
from ..suggestion import Suggestion, suggest


@dataclass(frozen=True)
class Summary:
    """Counts and uncapped pause statistics in seconds. A statistic of nothing is None, never NaN.

    Attributes:
        rows: The rows left by the filters that belong to a sequence, counted as words: without silences, and
            with a name of two rows as one.
        median_pause, p90_pause: Over all known pauses.
        mean_within_pause, mean_switch_pause: Over neighbouring rows that are both on the list.
        participants_compared: Those with both kinds of step, of whom ``slower_at_switches`` are so.
    """

    words: int
    categories: int
    levels: int
    sequences: int
    empty_sequences: int
    rows: int
    off_list: int
    repeats: int
    known_pauses: int
    missing_pauses: int
    zero_pauses: int
    negative_pauses: int
    capped_pauses: int
    median_pause: float | None
    p90_pause: float | None
    within_steps: int
    switch_steps: int
    mean_within_pause: float | None
    mean_switch_pause: float | None
    mean_cluster_size: float | None
    participants: int
    participants_compared: int
    slower_at_switches: int
    suggested: Suggestion
    switch: str = "first"

    def to_dict(self) -> dict[str, Any]:
        """What ``trajlift summary --json`` prints."""
        plain = asdict(self)
        if self.switch == "first":
            del plain["switch"]
        plain["suggested"] = {
            name: list(value) if isinstance(value, tuple) else value
            for name, value in plain["suggested"].items()
        }
        return {"format_version": 1, **plain}


@dataclass(frozen=True, eq=False)
class StepPauses:
    """The known pauses between neighbouring rows that are both on the list.

    Attributes:
        within, switch: All pauses inside a category, and all between two.
        participant_within, participant_switch: The mean of each participant, NaN without such a step.
    """

    within: Floats
    switch: Floats
    participants: tuple[str, ...]
    participant_within: Floats
    participant_switch: Floats


def step_pauses(recalls: Recalls, *, participant: str | None = None) -> StepPauses:
    """Pauses by kind of step. ``participant`` is a source column, by default the first id column."""
    (names, owner), steps = recalls.participants(participant), recalls.steps(timed=True)
    pauses, who = recalls.entries.pauses[steps], owner[recalls.entries.sequence[steps]]
    stays = recalls.stays(steps, steps + 1)

    def means(chosen: Any) -> Floats:
        counts = np.bincount(who[chosen], minlength=len(names))
        return np.bincount(who[chosen], pauses[chosen], len(names)) / np.where(counts > 0, counts, np.nan)

    return StepPauses(pauses[stays], pauses[~stays], names, means(stays), means(~stays))


def cluster_starts(recalls: Recalls) -> Ints:
    """The entry that opens each run of words without a switch. Off-list words neither count nor end a run."""
    at = np.flatnonzero(recalls.entries.words >= 0)
    before = np.roll(at, 1)
    return at[~recalls.stays(before, at) | (np.diff(recalls.entries.sequence[at], prepend=-1) != 0)]


def cluster_sizes(recalls: Recalls) -> Ints:
    """The length of every such run."""
    counted = np.append(0, np.cumsum(recalls.entries.words >= 0))
    return np.diff(counted[cluster_starts(recalls)], append=counted[-1])


def summarize(
    recalls: Recalls, *, participant: str | None = None, suggested: Suggestion | None = None
) -> Summary:
    """Describe recalls and suggest settings for their hierarchy, unless ``suggested`` is at hand."""
    h, known = recalls.hierarchy, recalls.known_pauses
    steps, findings = step_pauses(recalls, participant=participant), recalls.entries.findings
    slowing = steps.participant_switch - steps.participant_within
    median, p90 = np.percentile(known, [50, 90]).tolist() if known.size else (None, None)

    def count(finding: str) -> int:
        return int(np.count_nonzero(findings & FINDINGS[finding]))

    return Summary(
        words=len(h),
        categories=len(h.sizes(1)),
        levels=h.depth,
        sequences=len(recalls),
        empty_sequences=int(np.sum(recalls.lengths == 0)),
        rows=len(findings),
        off_list=count("off_list"),
        repeats=count("repeat"),
        known_pauses=len(known),
        missing_pauses=count("missing_pause"),
        zero_pauses=count("zero_pause"),
        negative_pauses=count("negative_pause"),
        capped_pauses=count("capped_pause"),
        median_pause=median,
        p90_pause=p90,
        within_steps=len(steps.within),
        switch_steps=len(steps.switch),
        mean_within_pause=_mean(steps.within),
        mean_switch_pause=_mean(steps.switch),
        mean_cluster_size=_mean(cluster_sizes(recalls)),
        participants=len(steps.participants),
        participants_compared=int(np.sum(~np.isnan(slowing))),
        slower_at_switches=int(np.sum(slowing > 0)),
        suggested=suggested or suggest(h),
        switch=recalls.switch,
    )


def _mean(values: Floats | Ints) -> float | None:
    return float(values.mean()) if values.size else None
