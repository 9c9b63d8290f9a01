"""The second page: heat embeddings beside learned ones. It is imported only when a visitor opens it."""

from .figures import FIGURES
from .lab import Lab

__all__ = ["FIGURES", "Lab"]
