"""Readers and writers for hierarchies, recalls and results.

Start reading at `hierarchies.read_hierarchy` or `recall_table.read_recalls`. Each takes these steps:

1. `source` loads the bytes and decodes them, within the `Limits`.
2. `parsing` turns them into a `table.Table` of text cells. It uses `delimited`, `workbook` or `transcripts`
   for the format, and `layout` to find the header. `folders` joins several files into one table.
   A hierarchy that is not a table goes through `nested` (JSON and YAML) or `typed` (outlines) instead,
   unless it is a list of `records`.
3. `hierarchy_columns` or `recall_columns` chooses the columns, helped by the usual column `names`.
   `hierarchy_layouts` or `recall_layouts` gives a wide table a row per word, through `reshaping`.
   `filters` picks the rows.
4. For a hierarchy, `hierarchy_checks` looks for signs of another layout, and `assembly` builds the tree.
   For recalls, `copies` finds those that two files hold, `sequences` groups the rows, and `id_checks` checks
   that grouping. `times` reads the times, and `recall_warnings` and `report` tell the user what happened.

`results` and `settings` write files, through `cells` (CSV) and `atomic`.

A parameter called ``notes`` is a list to which a function appends its remarks for the user. A "row number"
is what a spreadsheet shows, and a "row index" counts a table's data rows from 0.
"""

from .atomic import atomic_write, check_not_protected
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
    "check_not_protected",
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
