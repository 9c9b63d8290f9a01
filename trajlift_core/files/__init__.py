"""Every file is read or written here, apart from saved classifiers and word vectors.

`source` loads a file's bytes within the `Limits`, and `tables` turns them into a table of text cells.
`hierarchies`, `recalls` and `graphs` each make one kind of object from such a table. `saved` writes.

A parameter called ``notes`` is a list to which a function appends its remarks for the user. A "row number"
is what a spreadsheet shows, and a "row index" counts a table's data rows from 0.
"""

from ..common.atomic import atomic_write, check_not_protected
from .graphs.reading import read_graph
from .hierarchies.reading import inspect_hierarchy, read_hierarchy
from .recalls.reading import read_lines, read_recalls
from .saved.csv_writing import csv_line, write_csv, write_frame
from .saved.results import file_format, write_lifted, write_summary
from .saved.settings import Settings
from .source import Limits

__all__ = [
    "Limits",
    "Settings",
    "atomic_write",
    "check_not_protected",
    "csv_line",
    "file_format",
    "inspect_hierarchy",
    "read_graph",
    "read_hierarchy",
    "read_lines",
    "read_recalls",
    "write_csv",
    "write_frame",
    "write_lifted",
    "write_summary",
]
