"""Pauses as diffusion time.

τ̃ = τ_s (1 + γ φ(δ)),    γ = (r − 1)/φ(δ90),    z_mod = exp(−τ̃L) e_v,    Δz = z_mod − z(τ_s)
"""

import copy
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .common.arrays import Floats, Ints
from .common.checks import durations, number, one_per_word
from .common.defaults import CAP, P90, PHI, R
from .common.messages import InputError
from .diffusion import Diffusion
from .fusion import Fusion, fuse, layer_norm
from .graph import WordGraph, graph_of
from .hierarchy import Hierarchy
from .recalls import Recalls
from .suggestion import rho_and_scales

# The curves φ through which a pause can pass.
PAUSE_CURVES: dict[str, Callable[[Floats], Floats]] = {
    "log": np.log1p,  # ln(1 + δ), the paper's choice
    "sqrt": np.sqrt,
    "linear": np.positive,  # δ itself
}


@dataclass(frozen=True, eq=False)
class Lifted:
    """One sequence of K words, lifted at S scales on a hierarchy of N words, from `TrajLift.lift`.

    Attributes:
        words: The K words, as the hierarchy spells them.
        pauses: (K,). The pause in seconds after each word, or NaN if it is unknown.
        times: (K, S). τ̃, the diffusion time of each scale after the pause has stretched it.
        modulated: (K, S, N). z_mod, each word's embedding at τ̃.
        residual: (K, S, N). Δz, what the pause changed: z_mod less the embedding at the scale's own τ.
    """

    words: tuple[str, ...]
    pauses: Floats
    times: Floats
    modulated: Floats
    residual: Floats

    def fuse(self, weights: ArrayLike | None = None) -> Fusion:
        """Normalise the scales, and fuse them into one vector per word.

        Args:
            weights: The gate matrices, shaped (S − 1, 2N, 2N). Without them every gate is 0.5.

        Returns:
            A `Fusion` with the normalised blocks, the gates and the fused vectors.
        """
        return fuse(np.concatenate([layer_norm(self.modulated), layer_norm(self.residual)], axis=-1), weights)


@dataclass(frozen=True, eq=False)
class LiftedBatch:
    """B lifted sequences, padded with zeros to the longest, K, from `TrajLift.lift_batch`.

    Attributes:
        modulated: (B, K, S, N). `Lifted.modulated` of each sequence.
        residual: (B, K, S, N). `Lifted.residual` of each sequence.
        lengths: (B,). The number of words in each sequence.
        mask: (B, K). True at real words, and false in the padding.
    """

    modulated: Floats
    residual: Floats
    lengths: Ints
    mask: NDArray[np.bool_]


class TrajLift:
    """Turns recalled words, with the pause after each, into embeddings and residuals at several scales.

    Each scale has a diffusion time τ. The pause after a word stretches that time, so the word's heat
    spreads further. The residual is the change that this makes to the embedding.

    If neither ``rho`` nor ``scale_times`` is given, a list of your own gets those that `suggest` finds for
    it, with one scale for each of its levels. The defaults below then do not apply.

    Args:
        hierarchy: The words and their groups, a `WordGraph`, or a `Diffusion` on either to use again.
            All of a word's categories count. For the tree, give ``hierarchy.first_categories()``.
        rho: ρ, the factor by which an edge gets weaker with each level climbed. By default 10, or the ρ of
            the given `Diffusion`.
        p90: δ90, the pause in seconds that stretches τ by ``r``. It cannot be above the cap. By default
            12, or the cap if that is less. `fit` takes it from data.
        r: The factor, at least 1, by which a pause of δ90 stretches τ.
        cap: Longer pauses count as this many seconds. None for no cap.
        scale_times: τ of each scale, finest first. By default those of micro, meso and macro.
        phi: φ, the curve through which capped pauses pass: "log" for ln(1 + δ), which is the default, "sqrt"
            for √δ, or "linear" for δ. It may also be your own monotone function of an array. The "pauses"
            may then be any number per word, such as its position.

    Examples:
        >>> from trajlift_core import hkllt
        >>> out = TrajLift(hkllt()).lift(["desk", "lamp"], [12.0, float("nan")])
        >>> np.linalg.norm(out.residual, axis=-1).round(6).tolist()
        [[0.205389, 0.233427, 0.119261], [0.0, 0.0, 0.0]]
    """

    def __init__(
        self,
        hierarchy: Hierarchy | WordGraph | Diffusion,
        *,
        rho: float | None = None,
        p90: float | None = None,
        r: float = R,
        cap: float | None = CAP,
        scale_times: ArrayLike | None = None,
        phi: str | Callable[[Floats], ArrayLike] | None = None,
    ) -> None:
        if not isinstance(hierarchy, Diffusion):
            graph = graph_of(hierarchy)
            rho, scale_times = rho_and_scales(graph, rho, scale_times)
            self.diffusion = Diffusion(graph, rho=rho)
        elif rho in (None, hierarchy.rho):
            self.diffusion = hierarchy
        else:
            self.diffusion = Diffusion(hierarchy.graph or hierarchy.hierarchy, rho=rho)
        self.r = number("r", r, least=1)
        self.cap = None if cap in (None, np.inf) else number("cap", cap, least=0, exclusive=True)
        times = self.diffusion.scale_times if scale_times is None else scale_times
        self.scale_times = durations("scale_times", times).copy()
        if self.scale_times.ndim != 1 or not self.scale_times.size:
            raise InputError("scale_times must be a list of at least one number.")
        self.phi = phi if phi is None or callable(phi) else check_curve_name(phi)
        self.p90 = self._checked_p90(default_p90(self.cap) if p90 is None else p90)

    @property
    def hierarchy(self) -> Hierarchy:
        """The hierarchy whose words can be lifted."""
        return self.diffusion.hierarchy

    @property
    def rho(self) -> float:
        """ρ, the factor by which an edge gets weaker with each level climbed."""
        return self.diffusion.rho

    @property
    def phi_name(self) -> str | None:
        """The name of the curve φ: "log", "sqrt" or "linear". None if φ is your own function."""
        return None if callable(self.phi) else self.phi or PHI

    @property
    def gamma(self) -> float:
        """γ = (r − 1)/φ(δ90)."""
        return (self.r - 1) / float(self._phi(np.array([self.p90]))[0])

    def fit(self, recalls: Any) -> Self:
        """Set δ90 to the 90th percentile of some pauses, before any cap.

        Unknown pauses do not count. Unless φ is your own function, zero pauses do not count either.

        Args:
            recalls: `Recalls`, a list of pauses in seconds, or one such list per sequence.

        Returns:
            This lift, with its new ``p90``.

        Raises:
            InputError: If no pause is known, or if their δ90 is above the cap.
        """
        parts = [recalls.known_pauses] if hasattr(recalls, "known_pauses") else recalls
        pauses = np.concatenate([[], *(self._signal(part).ravel() for part in parts)])
        known = pauses[pauses > 0] if self.phi_name else pauses[~np.isnan(pauses)]
        if not known.size:
            raise InputError("There are no known pauses to take δ90 from. Set p90 yourself.")
        self.p90 = self._checked_p90(p90_of(known))
        return self

    def times(self, pauses: ArrayLike) -> Floats:
        """Compute the stretched diffusion times τ̃.

        Args:
            pauses: Seconds, in an array of any shape. An unknown pause (NaN) leaves τ as it is.

        Returns:
            τ̃ for each pause and scale, shaped (…, S).
        """
        signal = self._signal(pauses)
        known = ~np.isnan(signal)
        stretch = np.ones((*signal.shape, len(self.scale_times)))
        stretch[known] += self._gammas() * self._phi(signal[known])[:, None]
        durations("1 + γ·φ(pauses)", stretch.min(axis=-1))  # a custom φ could make it negative
        return stretch * self.scale_times

    def lift(self, words: Iterable[str], pauses: ArrayLike) -> Lifted:
        """Lift one sequence.

        Args:
            words: The recalled words, in order.
            pauses: One per word. ``pauses[k]`` is the pause in seconds after ``words[k]``, or NaN.

        Returns:
            A `Lifted` with the embeddings and residuals.

        Raises:
            UnknownWordError: If a word is not in the hierarchy.
            InputError: If a pause is negative or infinite, or there is not one pause per word.
        """
        spelled = tuple(self.hierarchy.words[at] for at in self.hierarchy.indices(words))
        signal = self._signal(pauses).copy()
        one_per_word("pauses", signal, len(spelled))
        times = self.times(signal)
        return Lifted(spelled, signal, times, modulated(self, spelled, times), residual(self, spelled, times))

    def lift_batch(self, sequences: Iterable[Any]) -> LiftedBatch:
        """Lift many sequences at once. For more than fit in memory, use `write_lifted`.

        Args:
            sequences: `Recalls`, or any ``(words, pauses)`` pairs as `lift` takes them.

        Returns:
            A `LiftedBatch` of arrays that are padded to the longest sequence.
        """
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
        return durations("pauses", pauses, unknown=True, signed=callable(self.phi))

    def _phi(self, signal: Floats) -> Floats:
        capped = signal if self.cap is None else np.minimum(signal, self.cap)
        curve = self.phi if callable(self.phi) else PAUSE_CURVES[self.phi or PHI]
        return np.asarray(curve(capped), dtype=np.float64)

    def _checked_p90(self, p90: float) -> float:
        value = checked_p90(p90, self.cap)
        number("phi(p90)", self._phi(np.array([value]))[0], least=0, exclusive=True)
        return value


def with_p90_of(lift: TrajLift, pauses: Floats) -> TrajLift:
    """A copy with δ90 from a split's pauses, or the cap if that is less, so that no split is refused."""
    uncapped = copy.copy(lift)
    uncapped.cap = None
    fitted = copy.copy(lift)
    fitted.p90 = min(uncapped.fit([pauses]).p90, lift.cap or np.inf)
    return fitted


def modulated(lift: TrajLift, words: Sequence[str], times: Floats) -> Floats:
    """z_mod of K words at their times τ̃ (K, S), shaped (K, S, N)."""
    once_per_scale = [word for word in words for _ in lift.scale_times]
    return lift.diffusion.heat(once_per_scale, times.ravel()).reshape(*times.shape, len(lift.hierarchy))


def residual(lift: TrajLift, words: Sequence[str], times: Floats) -> Floats:
    """Δz of K words at their times τ̃ (K, S), shaped (K, S, N)."""
    once_per_scale = [word for word in words for _ in lift.scale_times]
    starts = np.tile(lift.scale_times, len(words))
    return lift.diffusion.change(once_per_scale, starts, times.ravel()).reshape(
        *times.shape, len(lift.hierarchy)
    )


def lift_each(lift: TrajLift, sequences: Iterable[Any]) -> Iterator[Lifted]:
    """Lift `Recalls`, or ``(words, pauses)`` pairs, one at a time. An `InputError` names its sequence."""
    if isinstance(sequences, Recalls):
        sequences.require_explained_times()
    for at, sequence in enumerate(sequences):
        words, pauses = (sequence.words, sequence.pauses) if hasattr(sequence, "words") else sequence
        try:
            yield lift.lift(words, pauses)
        except InputError as error:
            raise InputError("Sequence {at}: {cause}", at=at, cause=error.message) from None


def check_curve_name(name: object) -> str:
    """The name, if it is one of `PAUSE_CURVES`."""
    if not isinstance(name, str) or name not in PAUSE_CURVES:
        raise InputError(
            "phi must be one of {names}, not {value}.", names=", ".join(PAUSE_CURVES), value=repr(name)[:60]
        )
    return name


def p90_of(pauses: Floats) -> float:
    """δ90, the 90th percentile of some known pauses."""
    return float(np.percentile(pauses, 90))


def default_p90(cap: float | None) -> float:
    """δ90 in seconds, where there are no recalls to take it from."""
    return P90 if cap is None else min(P90, cap)


def checked_p90(p90: float, cap: float | None) -> float:
    """Refuse a δ90 above the cap. No pause would then stretch τ by r, whatever δ90 was."""
    seconds = number("p90", p90, least=0, exclusive=True)
    if cap is not None and seconds > cap:
        raise InputError(
            "δ90 is {p90:.4g} s, but pauses are capped at {cap:g} s. Check the unit of the times. If it is "
            "right, give a lower --p90 or a higher --cap.",
            p90=seconds,
            cap=cap,
        )
    return seconds


def p90_as_saved(p90: float, cap: float | None) -> float:
    """δ90 from a saved file. Earlier versions could hold one above the cap, which acted as the cap."""
    seconds = number("p90", p90, least=0, exclusive=True)
    return seconds if cap is None else min(seconds, number("cap", cap, least=0, exclusive=True))
