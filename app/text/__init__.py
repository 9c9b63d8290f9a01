"""The words, templates and scripts in assets/, and how numbers are printed."""

from .assets import ASSETS, read
from .formats import Count, clip, format_float, num, percent, power, width_in_letters
from .language import LANGUAGES, Text, text_for

__all__ = [
    "ASSETS",
    "LANGUAGES",
    "Count",
    "Text",
    "clip",
    "format_float",
    "num",
    "percent",
    "power",
    "read",
    "text_for",
    "width_in_letters",
]
