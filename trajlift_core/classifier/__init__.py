"""The TrajLift classifier, the ST-XOR benchmark and the probe. Importing this package loads no torch."""

from ._probe import SCALES, Probe, probe
from .walks import VARIANTS, Walks, st_xor

__all__ = ["SCALES", "VARIANTS", "Probe", "Walks", "probe", "st_xor"]
