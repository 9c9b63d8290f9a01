"""The validated state, its link, its history, and the data set on show."""

from typing import TYPE_CHECKING

from .dataset import BUILT_IN, RECORDED, UPLOAD, Dataset, built_in
from .key import Scope
from .state import State
from .values import to_text

if TYPE_CHECKING:
    from .state import State

__all__ = ["BUILT_IN", "RECORDED", "UPLOAD", "Dataset", "Scope", "State", "built_in", "to_text"]
