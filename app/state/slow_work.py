"""Lets data sets and figures mark work as slow, without knowing where it will run.

In a script or a command, slow work just runs. A server sets `RUNNER`, which sends it to a worker process.
"""

from collections.abc import Callable, Hashable
from contextvars import ContextVar
from typing import Any, Protocol, TypeVar

T = TypeVar("T")


class Advance(Protocol):
    """Slow work calls this often. It does not return if the work has been stopped."""

    def __call__(self, share: float | None = None, *, so_far: Any = None) -> None:
        """``share`` is how much is done, from 0 to 1. ``so_far`` is a result that can be shown meanwhile."""


# It is copied to the worker, with all that it refers to. So it should refer to no more than it needs.
Work = Callable[[Advance], T]
# It is given some work, and a key that is equal for work with the same result.
Runner = Callable[[Hashable, Work[Any]], Any]
RUNNER: ContextVar[Runner | None] = ContextVar("runner", default=None)


def run_slowly(key: Hashable, work: Work[T]) -> T:
    runner = RUNNER.get()
    return runner(key, work) if runner else work(lambda share=None, *, so_far=None: None)
