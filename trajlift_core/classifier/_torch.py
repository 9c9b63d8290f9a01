"""The one place that imports PyTorch, so that its absence gives a clear message."""

from ..common.messages import Message

try:
    import torch
    from torch import Tensor, nn
except ModuleNotFoundError as error:
    if error.name != "torch":
        raise
    raise ModuleNotFoundError(
        Message('Training needs PyTorch. In the project folder, run: pip install ".[train]"'), name="torch"
    ) from None

__all__ = ["Tensor", "nn", "torch"]
