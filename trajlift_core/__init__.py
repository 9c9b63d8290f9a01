"""The maths of TrajLift: heat diffusion on a word hierarchy, lengthened by the pause after each word.

Importing this package loads numpy and the method alone. The readers and writers, the classifier and the
word vectors each load on first use.
"""

import importlib
from typing import TYPE_CHECKING, Any

from .bands import Band
from .comparison import Comparison, compare
from .diffusion import Diffusion, entropy
from .fusion import Fusion
from .hierarchy import Hierarchy, hkllt
from .lift import Lifted, LiftedBatch, TrajLift
from .messages import InputError, UnknownWordError
from .next_word import PauseTest, next_word_score, pause_test
from .recalls import Recall, Recalls
from .suggestion import Suggestion, level_times, suggest
from .summary import Summary, summarize
from .tables import tabulate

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
    "Comparison",
    "Diffusion",
    "Fusion",
    "Hierarchy",
    "InputError",
    "Lifted",
    "LiftedBatch",
    "Limits",
    "PauseTest",
    "Recall",
    "Recalls",
    "Settings",
    "Suggestion",
    "Summary",
    "TrajLift",
    "UnknownWordError",
    "compare",
    "entropy",
    "hkllt",
    "inspect_hierarchy",
    "level_times",
    "next_word_score",
    "pause_test",
    "read_hierarchy",
    "read_recalls",
    "suggest",
    "summarize",
    "tabulate",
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
