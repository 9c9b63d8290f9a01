"""The result of the next-word test, and the rules that put it into words."""

from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from ..common.arrays import Floats
from ..common.defaults import PHI, R
from .bootstrap import Estimate

# In nats per step. A smaller loss makes the true next word less than 1% less likely.
LOSS_THAT_MATTERS = 0.01
_UNKNOWN = Estimate(None, None, None)


class Setting(NamedTuple):
    """A point of the search grid, with its score."""

    rho: float
    tau: float
    score: float


@dataclass(frozen=True, eq=False)
class PauseTest:
    """Whether pauses help to predict the next word, and whether heat beats a rival, from `pause_test`.

    Scores are those of `next_word_score`, in nats per step. Each gain or lead has a ``value`` and a 95%
    interval from ``low`` to ``high``. With fewer than five participants these and the held-out scores are
    None. Every held-out model knows how often the other participants named each word. The rival uses no
    heat. Beyond those frequencies it knows only which words share a category, and how long the pause was.

    Attributes:
        steps: The number of steps that were scored.
        participants: The number of participants who were held out in turn, or of sequences if
            ``by_sequence``.
        by_sequence: Whether there was only one participant, so that sequences were held out instead.
        chance: The score of guessing, −ln(N − 1).
        rhos: The values of ρ that were tried.
        taus: The values of τ that were tried.
        scores: The `next_word_score` of all steps with the real pauses, with a row per ρ and a column per τ.
            It is of heat alone, without the frequencies.
        best: The ``rho``, ``tau`` and ``score`` of the best point of that grid.
        best_without: The same without pauses, that is with r = 1.
        held_out: Heat's score without pauses, on participants who played no part in choosing ρ and τ.
        gain: What the real pauses add to ``held_out``, at their own best ρ and τ.
        shuffled_gain: What shuffled pauses add to ``held_out``, at their own best ρ and τ.
        over_shuffled: ``gain`` less ``shuffled_gain``.
        r, phi: The r and φ of ``scores`` and ``best``. After a search, they are the best on all steps.
        rival_held_out: The rival's score without pauses, on participants who played no part in fitting it.
        rival_gain: What the real pauses add to ``rival_held_out``.
        over_rival: Heat's held-out score less the rival's, both with the real pauses.
        over_rival_without: The same with neither of them using the pauses.
        frequency_held_out: The baseline, which is the held-out score of the words' frequencies alone.
        over_frequency: Heat's held-out score with the real pauses, less that baseline.
        rival_over_frequency: The same for the rival.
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
    r: float = R
    phi: str = PHI
    rival_held_out: float | None = None
    rival_gain: Estimate = _UNKNOWN
    over_rival: Estimate = _UNKNOWN
    over_rival_without: Estimate = _UNKNOWN
    frequency_held_out: float | None = None
    over_frequency: Estimate = _UNKNOWN
    rival_over_frequency: Estimate = _UNKNOWN

    def to_dict(self) -> dict[str, Any]:
        """Turn the result into plain data, as ``trajlift summary --test --json`` prints it.

        Returns:
            The verdict, the winner, and the attributes other than the grid.
        """
        plain = {name: value for name, value in vars(self).items() if name not in ("rhos", "taus", "scores")}
        nested = {name: asdict(value) for name, value in plain.items() if isinstance(value, Estimate)}
        nested |= {"best": self.best._asdict(), "best_without": self.best_without._asdict()}
        return {"verdict": self.verdict, "winner": self.winner, **plain, **nested}

    @property
    def verdict(self) -> str:
        """Whether pauses help heat, in one word.

        It is "helps" if real pauses clearly beat both no pauses and shuffled ones, "hurts" if they clearly
        cost more than 0.01 nats per step, "untested" if there are no intervals, and otherwise "none".
        """
        if self.gain.low is None or self.gain.high is None or self.over_shuffled.low is None:
            return "untested"
        if min(self.gain.low, self.over_shuffled.low) > 0:
            return "helps"
        return "hurts" if self.gain.high < -LOSS_THAT_MATTERS else "none"

    @property
    def winner(self) -> str:
        """Which model predicts the next word better when both use the pauses: "heat" or "rival".

        It is "neither" if the interval of ``over_rival`` includes 0, and "untested" if there is no interval.
        """
        if self.over_rival.low is None or self.over_rival.high is None:
            return "untested"
        if self.over_rival.low > 0:
            return "heat"
        return "rival" if self.over_rival.high < 0 else "neither"
