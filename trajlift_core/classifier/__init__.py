"""The TrajLift classifier, the ST-XOR benchmark and the probe.

Importing this package loads no torch. The PyTorch modules are in `trajlift_core.classifier.nn`.
"""

from ._model_file import load_model
from ._probe import SCALES, Probe, probe
from .configuration import PAPER, STEPS, Configuration
from .model import Curve, Model
from .walks import VARIANTS, Walks, st_xor

__all__ = [
    "PAPER",
    "SCALES",
    "STEPS",
    "VARIANTS",
    "Configuration",
    "Curve",
    "Model",
    "Probe",
    "Walks",
    "load_model",
    "probe",
    "st_xor",
]
