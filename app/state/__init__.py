"""The validated state, its link, and the data set on show."""

from .dataset import BUILT_IN, RECORDED, UPLOAD, Dataset, built_in
from .keys import to_text
from .link import SEQUENCE_KEYS
from .state import State

__all__ = ["BUILT_IN", "RECORDED", "SEQUENCE_KEYS", "UPLOAD", "Dataset", "State", "built_in", "to_text"]
