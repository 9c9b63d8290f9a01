"""The figures and their controls as Panel components."""

from .controls import Controls
from .figure import Figure
from .figure_group import show

__all__ = ["Controls", "Figure", "show"]
