"""The words, templates and scripts in assets/, and how numbers are printed."""

from .assets import ASSETS, read
from .formats import Count, clip, num, percent, power, tidy
from .language import LANGUAGES, Text, figure_numbers, text_for

__all__ = [
    "ASSETS",
    "LANGUAGES",
    "Count",
    "Text",
    "clip",
    "figure_numbers",
    "num",
    "percent",
    "power",
    "read",
    "text_for",
    "tidy",
]
