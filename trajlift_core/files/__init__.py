"""Readers and writers for hierarchies, recalls and results."""

from .atomic import atomic_write
from .cells import line as csv_line
from .cells import write_csv, write_frame
from .hierarchies import inspect_hierarchy, read_hierarchy
from .recall_table import read_recalls
from .results import file_format, write_lifted, write_summary
from .settings import Settings
from .source import Limits

__all__ = [
    "Limits",
    "Settings",
    "atomic_write",
    "csv_line",
    "file_format",
    "inspect_hierarchy",
    "read_hierarchy",
    "read_recalls",
    "write_csv",
    "write_frame",
    "write_lifted",
    "write_summary",
]
