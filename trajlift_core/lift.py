"""Pauses as diffusion time.

τ̃ = τ_s (1 + γ φ(δ)),    γ = (r − 1)/φ(δ90),    z_mod = exp(−τ̃L) e_v,    Δz = z_mod − z(τ_s)
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._checks import durations, number, one_per_word
from .arrays import Floats, Ints
from .defaults import CAP, P90, RHO, R
from .diffusion import Diffusion
from .fusion import Fusion, fuse, layer_norm
from .hierarchy import Hierarchy
from .messages import InputError


@dataclass(frozen=True, eq=False)
class Lifted:
    """One lifted sequence of K words, at S scales, on N words."""

    words: tuple[str, ...]
    pauses: Floats  # (K,)
    times: Floats  # (K, S): τ̃
    modulated: Floats  # (K, S, N)
    residual: Floats  # (K, S, N)

    def fuse(self, weights: ArrayLike | None = None) -> Fusion:
        """Normalise and fuse the scales, through S − 1 gate matrices or untrained gates of 0.5."""
        return fuse(np.concatenate([layer_norm(self.modulated), layer_norm(self.residual)], axis=-1), weights)


@dataclass(frozen=True, eq=False)
class LiftedBatch:
    """B lifted sequences, padded with zeros to the longest, K."""

    modulated: Floats  # (B, K, S, N)
    residual: Floats  # (B, K, S, N)
    lengths: Ints  # (B,)
    mask: NDArray[np.bool_]  # (B, K): true at real words


class TrajLift:
    """Lifts recalled words, with the pause after each, to embeddings and residuals at several scales.

    Args:
        rho: How much weaker an edge gets with each level climbed.
        p90: δ90, the pause in seconds that stretches τ by ``r``. `fit` takes it from data.
        r: The stretch at δ90.
        cap: Longer pauses count as this long. None for no cap.
        scale_times: τ of each scale, finest first. By default micro, meso and macro.
        phi: A monotone function of the capped signal, applied to arrays. By default ln(1 + δ). With
            your own, the signal may be any scalar per word, such as its position.

    >>> from trajlift_core import hkllt
    >>> out = TrajLift(hkllt()).lift(["desk", "lamp"], [12.0, float("nan")])
    >>> np.linalg.norm(out.residual, axis=-1).round(6).tolist()
    [[0.205389, 0.233427, 0.119261], [0.0, 0.0, 0.0]]
    """

    def __init__(
        self,
        hierarchy: Hierarchy | Diffusion,
        *,
        rho: float | None = None,
        p90: float = P90,
        r: float = R,
        cap: float | None = CAP,
        scale_times: ArrayLike | None = None,
        phi: Callable[[Floats], ArrayLike] | None = None,
    ) -> None:
        if not isinstance(hierarchy, Diffusion):
            self.diffusion = Diffusion(hierarchy, rho=RHO if rho is None else rho)
        elif rho in (None, hierarchy.rho):
            self.diffusion = hierarchy
        else:
            self.diffusion = Diffusion(hierarchy.hierarchy, rho=rho)
        self.r = number("r", r, least=1)
        self.cap = None if cap in (None, np.inf) else number("cap", cap, least=0, exclusive=True)
        times = self.diffusion.scale_times if scale_times is None else scale_times
        self.scale_times = durations("scale_times", times).copy()
        if self.scale_times.ndim != 1 or not self.scale_times.size:
            raise InputError("scale_times must be a list of at least one number.")
        self.phi = phi
        self.p90 = self._checked_p90(p90)

    @property
    def hierarchy(self) -> Hierarchy:
        return self.diffusion.hierarchy

    @property
    def rho(self) -> float:
        return self.diffusion.rho

    @property
    def gamma(self) -> float:
        """γ = (r − 1)/φ(δ90)."""
        return (self.r - 1) / float(self._phi(np.array([self.p90]))[0])

    def fit(self, recalls: Any) -> Self:
        """Set δ90 from `Recalls`, from pauses, or from one list of pauses per sequence.

        Unknown and zero pauses do not count, and none is capped.
        """
        parts = [recalls.known_pauses] if hasattr(recalls, "known_pauses") else recalls
        pauses = np.concatenate([[], *(self._signal(part).ravel() for part in parts)])
        known = pauses[pauses > 0] if self.phi is None else pauses[~np.isnan(pauses)]
        if not known.size:
            raise InputError("There are no known pauses to take δ90 from. Set p90 yourself.")
        self.p90 = self._checked_p90(float(np.percentile(known, 90)))
        return self

    def times(self, pauses: ArrayLike) -> Floats:
        """τ̃ for each pause and scale, shaped (…, S). An unknown pause (NaN) leaves τ as it is."""
        signal = self._signal(pauses)
        stretch, known = np.ones((*signal.shape, len(self.scale_times))), ~np.isnan(signal)
        stretch[known] += self._gammas() * self._phi(signal[known])[:, None]
        durations("1 + γ·φ(pauses)", stretch.min(axis=-1))
        return stretch * self.scale_times

    def lift(self, words: Iterable[str], pauses: ArrayLike) -> Lifted:
        """Lift one sequence. ``pauses[k]`` is the pause in seconds after ``words[k]``, or NaN."""
        spelled = tuple(self.hierarchy.words[at] for at in self.hierarchy.indices(words))
        signal = self._signal(pauses).copy()
        one_per_word("pauses", signal, len(spelled))
        times = self.times(signal)
        return Lifted(spelled, signal, times, modulated(self, spelled, times), residual(self, spelled, times))

    def lift_batch(self, sequences: Iterable[Any]) -> LiftedBatch:
        """Lift `Recalls`, or any ``(words, pauses)`` pairs, into padded arrays."""
        lifted = list(lift_each(self, sequences))
        lengths = np.array([len(one.words) for one in lifted], dtype=np.intp)
        mask = np.arange(lengths.max(initial=0)) < lengths[:, None]
        arrays = np.zeros((2, *mask.shape, len(self.scale_times), len(self.hierarchy)))
        for at, one in enumerate(lifted):
            arrays[:, at, mask[at]] = one.modulated, one.residual
        return LiftedBatch(arrays[0], arrays[1], lengths, mask)

    def _gammas(self) -> float | Floats:
        """γ for all scales, or one for each."""
        return self.gamma

    def _signal(self, pauses: ArrayLike) -> Floats:
        return durations("pauses", pauses, unknown=True, signed=self.phi is not None)

    def _phi(self, signal: Floats) -> Floats:
        capped = signal if self.cap is None else np.minimum(signal, self.cap)
        return np.asarray((self.phi or np.log1p)(capped), dtype=np.float64)

    def _checked_p90(self, p90: float) -> float:
        value = number("p90", p90, least=0, exclusive=True)
        number("phi(p90)", self._phi(np.array([value]))[0], least=0, exclusive=True)
        return value


def modulated(lift: TrajLift, words: Sequence[str], times: Floats) -> Floats:
    """z_mod of K words at their times τ̃ (K, S), shaped (K, S, N)."""
    each = [word for word in words for _ in lift.scale_times]
    return lift.diffusion.heat(each, times.ravel()).reshape(*times.shape, len(lift.hierarchy))


def residual(lift: TrajLift, words: Sequence[str], times: Floats) -> Floats:
    """Δz of K words at their times τ̃ (K, S), shaped (K, S, N)."""
    each, starts = [word for word in words for _ in lift.scale_times], np.tile(lift.scale_times, len(words))
    return lift.diffusion.change(each, starts, times.ravel()).reshape(*times.shape, len(lift.hierarchy))


def lift_each(lift: TrajLift, sequences: Iterable[Any]) -> Iterator[Lifted]:
    """Lift `Recalls`, or ``(words, pauses)`` pairs, one at a time. An error names its sequence."""
    for at, sequence in enumerate(sequences):
        words, pauses = (sequence.words, sequence.pauses) if hasattr(sequence, "words") else sequence
        try:
            yield lift.lift(words, pauses)
        except InputError as error:
            raise InputError("Sequence {at}: {cause}", at=at, cause=error.message) from None
