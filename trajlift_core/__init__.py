"""The maths of TrajLift: heat diffusion on a graph of words, lengthened by the pause after each word.

Importing this package loads numpy and the method alone. The readers and writers, the analyses, the
classifier and the word vectors each load on first use.
"""

import importlib
from typing import TYPE_CHECKING, Any

from .bands import Band
from .diffusion import Diffusion, entropy
from .fusion import Fusion
from .graph import WordGraph
from .hierarchy import Hierarchy, hkllt
from .lift import Lifted, LiftedBatch, TrajLift
from .messages import InputError, UnknownWordError
from .recalls import Recall, Recalls
from .suggestion import Suggestion, level_times, suggest

if TYPE_CHECKING:
    from .analysis import (
        Comparison,
        PauseTest,
        Summary,
        compare,
        next_word_score,
        pause_test,
        summarize,
        tabulate,
    )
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
    "WordGraph",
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

# The parts that are imported on first use, each with the names that it adds to this package.
_LAZY_MODULES = {
    "analysis": (
        "Comparison",
        "PauseTest",
        "Summary",
        "compare",
        "next_word_score",
        "pause_test",
        "summarize",
        "tabulate",
    ),
    "classifier": (),
    "examples": (),
    "files": (
        "Limits",
        "Settings",
        "inspect_hierarchy",
        "read_hierarchy",
        "read_recalls",
        "write_lifted",
        "write_summary",
    ),
    "vectors": (),
}


def __getattr__(name: str) -> Any:
    if name in _LAZY_MODULES:
        return importlib.import_module(f"{__name__}.{name}")
    for module, names in _LAZY_MODULES.items():
        if name in names:
            return getattr(importlib.import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
