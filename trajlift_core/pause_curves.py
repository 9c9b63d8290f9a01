"""The named choices of φ, the curve through which a pause passes before it stretches the diffusion time."""

from collections.abc import Callable

import numpy as np

from .arrays import Floats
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
