"""The validated state, its link, and the data set on show."""

from .dataset import BUILT_IN, UPLOAD, Dataset, built_in
from .keys import to_text
from .state import SEQUENCE_KEYS, State

__all__ = ["BUILT_IN", "SEQUENCE_KEYS", "UPLOAD", "Dataset", "State", "built_in", "to_text"]
