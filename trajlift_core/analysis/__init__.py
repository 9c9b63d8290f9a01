"""Statistics of recalls: a summary, tables, a comparison of groups, and the next-word test."""

from .bootstrap import Estimate
from .comparison import Comparison, compare, split
from .held_out import pause_test
from .next_word import next_word_score
from .summary import Summary, summarize
from .tables import UNITS, tabulate
from .verdict import PauseTest

__all__ = [
    "UNITS",
    "Comparison",
    "Estimate",
    "PauseTest",
    "Summary",
    "compare",
    "next_word_score",
    "pause_test",
    "split",
    "summarize",
    "tabulate",
]
