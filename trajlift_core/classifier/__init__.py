"""The TrajLift classifier, the ST-XOR benchmark and the probe.

Importing this package loads no torch. The PyTorch modules are in `trajlift_core.classifier.nn`.
"""

from ..common.defaults import SCALES
from ._model_file import load_model
from ._probe import Probe, probe
from .configuration import CONFIGURATIONS, PAPER, STEPS, Configuration
from .experiments import cross_validate, run_benchmark
from .model import Curve, Model
from .walks import NOISE, VARIANTS, Walks, st_xor

__all__ = [
    "CONFIGURATIONS",
    "NOISE",
    "PAPER",
    "SCALES",
    "STEPS",
    "VARIANTS",
    "Configuration",
    "Curve",
    "Model",
    "Probe",
    "Walks",
    "cross_validate",
    "load_model",
    "probe",
    "run_benchmark",
    "st_xor",
]
