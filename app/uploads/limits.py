"""The most that the page accepts. The library and the commands take more."""

import os

from trajlift_core import Limits

from ..state.graphs import MOST_GRAPH_WORDS

APP_LIMITS = Limits(
    megabytes=15,
    rows=1_000_000,
    cells=20_000_000,
    words=5_000,
    categories=1_000,
    graph_words=MOST_GRAPH_WORDS,
)
MOST_FILES = 5_000  # in one upload
MOST_ALIAS_TABLES = 10  # for one recall file


def upload_budget() -> float:
    """Megabytes of uploads that one server process holds, for all its visitors together."""
    return float(os.environ.get("TRAJLIFT_UPLOAD_MB", 200))
