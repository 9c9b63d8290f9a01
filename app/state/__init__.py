"""The validated state, its link, its history, and the data set on show."""

from .dataset import BUILT_IN, RECORDED, UPLOAD, Dataset, built_in
from .key import Scope
from .state import State
from .values import to_text

__all__ = ["BUILT_IN", "RECORDED", "UPLOAD", "Dataset", "Scope", "State", "built_in", "to_text"]
