"""What a pause passes through before it stretches the diffusion time: the curve φ, the cap and δ90."""

from collections.abc import Callable

import numpy as np

from ._checks import number
from .arrays import Floats
from .defaults import P90
from .messages import InputError

PAUSE_CURVES: dict[str, Callable[[Floats], Floats]] = {
    "log": np.log1p,  # ln(1 + δ), the paper's choice
    "sqrt": np.sqrt,
    "linear": np.positive,  # δ itself
}


def check_curve_name(name: object) -> str:
    """The name, if it is one of `PAUSE_CURVES`."""
    if not isinstance(name, str) or name not in PAUSE_CURVES:
        raise InputError(
            "phi must be one of {names}, not {value}.", names=", ".join(PAUSE_CURVES), value=repr(name)[:60]
        )
    return name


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
