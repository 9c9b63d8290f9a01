"""Statistics of recalls: pauses within a category and at switches, and cluster sizes."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

import numpy as np

from ..common.arrays import Floats, Ints
from ..recalls import Recalls
from ..recalls.findings import FINDINGS
from ..suggestion import Suggestion, suggest


@dataclass(frozen=True)
class Summary:
    """Counts and pause statistics of some recalls, from `summarize`.

    Pauses are in seconds, and are not capped. A statistic with nothing to average is None, never NaN.
    A "step" is two neighbouring words that are both on the list.

    Attributes:
        words: The number of words in the hierarchy.
        categories: The number of its categories.
        levels: The number of its levels, counting the words.
        sequences: The number of sequences.
        empty_sequences: The sequences with no word on the list.
        rows: The words said, on the list or not. Silences do not count, and a name on two rows counts once.
        off_list: The words said that are not on the list.
        repeats: The words of the list that had already been said in their sequence.
        known_pauses: The number of pauses that are known and above zero.
        missing_pauses: The words, other than the last of a sequence, with no time for their pause.
        zero_pauses: The pauses of zero, which count as unknown.
        negative_pauses: The negative pauses, which count as unknown.
        capped_pauses: The pauses that are longer than the cap with which the recalls were read.
        median_pause: The median of all known pauses.
        p90_pause: Their 90th percentile, δ90.
        within_steps: The steps with a known pause that stay within a category.
        switch_steps: The steps with a known pause that switch category.
        mean_within_pause: The mean pause of the ``within_steps``.
        mean_switch_pause: The mean pause of the ``switch_steps``.
        mean_cluster_size: The mean number of words in a run without a switch.
        participants: The number of participants.
        participants_compared: The participants who have both kinds of step.
        slower_at_switches: Those among them whose mean pause is longer at switches.
        suggested: The `Suggestion` of ρ and diffusion times for the hierarchy, or None if it was left out.
        switch: The rule for what counts as a switch, as in `Recalls.switch`. It is "first" if no
            word has several categories.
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
    suggested: Suggestion | None
    switch: str = "first"

    def to_dict(self) -> dict[str, Any]:
        """Turn the summary into plain data, as ``trajlift summary --json`` prints it.

        Returns:
            The attributes by name, after a "format_version". "switch" is left out if it is "first".
        """
        plain = asdict(self)
        if self.switch == "first":
            del plain["switch"]
        if self.suggested:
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
    names, owner = recalls.participants(participant)
    steps = recalls.steps(timed=True)
    pauses = recalls.entries.pauses[steps]
    owner_of_step = owner[recalls.entries.sequence[steps]]
    stays = recalls.stays(steps, steps + 1)

    def mean_by_participant(chosen: Any) -> Floats:
        counts = np.bincount(owner_of_step[chosen], minlength=len(names))
        return np.bincount(owner_of_step[chosen], pauses[chosen], len(names)) / np.where(
            counts > 0, counts, np.nan
        )

    return StepPauses(
        pauses[stays], pauses[~stays], names, mean_by_participant(stays), mean_by_participant(~stays)
    )


def cluster_starts(recalls: Recalls) -> Ints:
    """The entry that opens each run of words without a switch. Off-list words neither count nor end a run."""
    on_list = np.flatnonzero(recalls.entries.words >= 0)
    after_switch = ~recalls.stays(np.roll(on_list, 1), on_list)
    opens_sequence = np.diff(recalls.entries.sequence[on_list], prepend=-1) != 0
    return on_list[after_switch | opens_sequence]


def cluster_sizes(recalls: Recalls) -> Ints:
    """The number of words in each run without a switch."""
    counted = np.append(0, np.cumsum(recalls.entries.words >= 0))
    return np.diff(counted[cluster_starts(recalls)], append=counted[-1])


def summarize(
    recalls: Recalls, *, participant: str | None = None, suggested: Suggestion | Literal[False] | None = None
) -> Summary:
    """Describe recalls, and suggest settings for their hierarchy.

    Args:
        recalls: The recalls to describe.
        participant: The column that names the participants. By default `Recalls.participant_columns`.
        suggested: The result of `suggest` for the hierarchy, if you have it, to save computing it again.
            False leaves the suggestion out.

    Returns:
        A `Summary`.

    Examples:
        >>> from trajlift_core import hkllt
        >>> summary = summarize(Recalls.from_lists(hkllt(), [["desk", "lamp", "aunt"]], [[1, 12, None]]))
        >>> summary.mean_within_pause, summary.mean_switch_pause, summary.mean_cluster_size
        (1.0, 12.0, 1.5)
    """
    h = recalls.hierarchy
    known = recalls.known_pauses
    findings = recalls.entries.findings
    steps = step_pauses(recalls, participant=participant)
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
        rows=len(findings) - count("no_word"),  # an empty sequence has one entry, without a word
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
        suggested=suggest(h) if suggested is None else suggested or None,
        switch=recalls.switch if h.also_in else "first",
    )


def _mean(values: Floats | Ints) -> float | None:
    return float(values.mean()) if values.size else None
