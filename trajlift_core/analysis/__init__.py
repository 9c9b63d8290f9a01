"""Statistics of recalls: a summary, tables, a comparison of groups, and the next-word test."""

from .comparison import Comparison, compare, split
from .next_word import PauseTest, next_word_score, pause_test
from .summary import Summary, summarize
from .tables import UNITS, tabulate

__all__ = [
    "UNITS",
    "Comparison",
    "PauseTest",
    "Summary",
    "compare",
    "next_word_score",
    "pause_test",
    "split",
    "summarize",
    "tabulate",
]
