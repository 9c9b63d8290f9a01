"""The figures and their controls as Panel components."""

from .controls import Controls
from .exhibit import show
from .figure import Figure

__all__ = ["Controls", "Figure", "show"]
