"""The PyTorch modules. They need the ``train`` extra."""

from ._layer import HeatLift
from ._networks import Classifier

__all__ = ["Classifier", "HeatLift"]
