"""The choices that tell one TrajLift classifier from another."""

import math
from dataclasses import dataclass

from ..common.checks import whole
from ..common.messages import InputError
from ..lift import TrajLift

# The LSTM, as the paper describes it.
HIDDEN = 16
LAYERS = 2
DROPOUT = 0.1
# The two gates of 4,096 × 4,096 take 0.5 GB with their gradients and Adam's moments.
_MOST_WORDS = 2048
_WIDEST_PROJECTION = 4096


@dataclass(frozen=True, kw_only=True)
class Configuration:
    """The design of a classifier. The defaults follow the paper's description.

    Attributes:
        mean_readout: Average the LSTM's outputs, in place of reading its last state.
        constant_residual: Scale Δz by one constant per scale, in place of LayerNorm, to keep its size.
        step_inputs: Also give the LSTM the probe's two numbers for each step and scale: the cosine between
            the two words, and ‖Δz‖.
        affine: Learn a gain and a bias for each normalised entry.
        bound_gamma: Keep γ under (r − 1)/φ(δ90), so that τ̃ ≤ rτ at δ90.
        projection: The width to which the fused vector is projected.
    """

    mean_readout: bool = False
    constant_residual: bool = False
    step_inputs: bool = False
    affine: bool = False
    bound_gamma: bool = False
    projection: int = 16

    def __post_init__(self) -> None:
        if whole("projection", self.projection, least=1) > _WIDEST_PROJECTION:
            raise InputError(
                "projection must be at most {most}, not {value}.",
                most=_WIDEST_PROJECTION,
                value=self.projection,
            )


PAPER = Configuration()
STEPS = Configuration(mean_readout=True, constant_residual=True, step_inputs=True)
CONFIGURATIONS = {"paper": PAPER, "steps": STEPS}


def check_gates(words: int, scales: int) -> None:
    """Refuse a vocabulary whose gate matrices would not fit in the memory of an ordinary computer."""
    most = math.isqrt(2 * _MOST_WORDS**2 // max(scales - 1, 2))
    if words > most:
        raise InputError(
            "The vocabulary is too large for the 2N × 2N gates: it has {words} words, and the limit at "
            "{scales} scales is {most}. Use a hierarchy with fewer words.",
            words=words,
            scales=scales,
            most=most,
        )


def check_lift(lift: TrajLift) -> None:
    """Refuse a lift that the classifier cannot be trained with."""
    if lift.phi_name is None:
        raise InputError("The classifier takes φ only by name: log, sqrt or linear.")
