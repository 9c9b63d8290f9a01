"""The maths of TrajLift: heat diffusion on a word hierarchy, lengthened by the pause after each word.

Importing this package loads numpy and nothing heavier.
"""

from .bands import Band
from .diffusion import Diffusion, entropy
from .fusion import Fusion
from .hierarchy import Hierarchy, hkllt
from .lift import Lifted, LiftedBatch, TrajLift
from .messages import InputError, UnknownWordError
from .suggestion import Suggestion, level_times, suggest

__all__ = [
    "Band",
    "Diffusion",
    "Fusion",
    "Hierarchy",
    "InputError",
    "Lifted",
    "LiftedBatch",
    "Suggestion",
    "TrajLift",
    "UnknownWordError",
    "entropy",
    "hkllt",
    "level_times",
    "suggest",
]
