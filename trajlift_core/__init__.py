"""The maths of TrajLift: heat diffusion on a word hierarchy, lengthened by the pause after each word.

Importing this package loads numpy and nothing heavier.
"""

from .bands import Band
from .diffusion import Diffusion, entropy
from .files.hierarchies import inspect_hierarchy, read_hierarchy
from .files.recall_table import read_recalls
from .files.results import write_lifted, write_summary
from .files.settings import Settings
from .files.source import Limits
from .fusion import Fusion
from .hierarchy import Hierarchy, hkllt
from .lift import Lifted, LiftedBatch, TrajLift
from .messages import InputError, UnknownWordError
from .recalls import Recall, Recalls
from .suggestion import Suggestion, level_times, suggest
from .summary import Summary, summarize

__all__ = [
    "Band",
    "Diffusion",
    "Fusion",
    "Hierarchy",
    "InputError",
    "Lifted",
    "LiftedBatch",
    "Limits",
    "Recall",
    "Recalls",
    "Settings",
    "Suggestion",
    "Summary",
    "TrajLift",
    "UnknownWordError",
    "entropy",
    "hkllt",
    "inspect_hierarchy",
    "level_times",
    "read_hierarchy",
    "read_recalls",
    "suggest",
    "summarize",
    "write_lifted",
    "write_summary",
]
