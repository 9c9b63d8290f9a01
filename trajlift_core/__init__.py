"""The maths of TrajLift: heat diffusion on a word hierarchy, lengthened by the pause after each word.

Importing this package loads numpy and the method alone. The readers and writers, the classifier and the
word vectors each load on first use.
"""

import importlib
from typing import TYPE_CHECKING, Any

from .bands import Band
from .diffusion import Diffusion, entropy
from .fusion import Fusion
from .hierarchy import Hierarchy, hkllt
from .lift import Lifted, LiftedBatch, TrajLift
from .messages import InputError, UnknownWordError
from .recalls import Recall, Recalls
from .suggestion import Suggestion, level_times, suggest
from .summary import Summary, summarize

if TYPE_CHECKING:
    from .files import (
        Limits,
        Settings,
        inspect_hierarchy,
        read_hierarchy,
        read_recalls,
        write_lifted,
        write_summary,
    )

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


def __getattr__(name: str) -> Any:
    if name in ("classifier", "examples", "files", "vectors"):
        return importlib.import_module(f"{__name__}.{name}")
    if name in __all__:
        return getattr(importlib.import_module(f"{__name__}.files"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
