"""Loading a visitor's own hierarchy, recalls and model, and handing results back."""

from .bench import Workbench

__all__ = ["Workbench"]
