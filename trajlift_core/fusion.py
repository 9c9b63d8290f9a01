"""Normalised, gated fusion of the scales.

Z_s = [LayerNorm(z_mod) ‖ LayerNorm(Δz)],    F ← F + sigmoid(F W_s) ⊙ Z_s,    starting from the finest Z.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .common.arrays import Floats
from .common.checks import floats
from .common.messages import InputError


class Fusion(NamedTuple):
    """The stages of fusing S scales into one vector for each of K words, from `Lifted.fuse`.

    Attributes:
        blocks: (K, S, 2N). At each scale, the normalised embedding followed by the normalised residual.
        gates: (K, S − 1, 2N). How much of each coarser block is let in, from 0 to 1.
        fused: (K, 2N). The finest block plus the gated coarser blocks.
    """

    blocks: Floats
    gates: Floats
    fused: Floats


def layer_norm(vectors: Floats) -> Floats:
    """Zero mean and unit population variance along the last axis, with ε = 1e-5."""
    centred = vectors - vectors.mean(axis=-1, keepdims=True)
    return centred / np.sqrt(np.square(centred).mean(axis=-1, keepdims=True) + 1e-5)


def fuse(blocks: Floats, weights: ArrayLike | None = None) -> Fusion:
    """Fuse blocks (…, S, 2N) through S − 1 matrices of 2N × 2N. Without them every gate is 0.5."""
    *leading, scales, width = blocks.shape
    matrices = None if weights is None else floats("weights", weights)
    expected = (scales - 1, width, width)
    if matrices is not None and matrices.shape != expected and (scales > 1 or matrices.size):
        raise InputError(
            "Gate weights need shape {expected}, not {shape}.", expected=expected, shape=matrices.shape
        )
    gates = np.full((*leading, scales - 1, width), 0.5)
    fused = blocks[..., 0, :].copy()
    for s in range(scales - 1):
        if matrices is not None:
            gates[..., s, :] += 0.5 * np.tanh(0.5 * (fused @ matrices[s]))  # a sigmoid that cannot overflow
        fused += gates[..., s, :] * blocks[..., s + 1, :]
    return Fusion(blocks, gates, fused)
