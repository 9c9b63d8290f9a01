"""Figures as files: pictures, films, numbers and the offline page."""

from .output import Output
from .saving import save, save_talk

__all__ = ["Output", "save", "save_talk"]
