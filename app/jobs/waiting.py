"""The slow work that one visitor's figures and requests are waiting for. See state/slow_work.py."""

import contextlib
import threading
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import partial
from typing import Any

from trajlift_core import InputError

from ..state.slow_work import RUNNER, Runner, Work
from .queue import JOB_QUEUE, Job

_SECONDS_BETWEEN_LOOKS = 0.05


class NotReady(Exception):
    """A figure lacks a result. Its ``job`` is under way, has failed, or is None because it was stopped."""

    def __init__(self, job: Job | None) -> None:
        self.job = job


class Waiting:
    """A figure does not wait for its slow work, so the rest of the page can answer. Anything else does wait.

    Args:
        has_left: Says whether the visitor has left. A request then stops waiting.

    Attributes:
        of_request: The job that the present request is waiting for, if any.
    """

    def __init__(self, has_left: Callable[[], bool] = bool) -> None:
        self._has_left = has_left
        self.of_request: Job | None = None
        self._by_figure: dict[int, tuple[Hashable, Job | None]] = {}  # what each wants, and the job for that
        self._ending: dict[int, Job] = {}  # the job that each figure last let go of
        self._is_closed = False
        self._lock = threading.RLock()

    def request(self) -> contextlib.AbstractContextManager[None]:
        """A block in which slow work is done by a worker, and waited for."""
        return _using(self._wait_for)

    @contextlib.contextmanager
    def figure(self, number: int) -> Iterator[None]:
        """A block that computes a figure. It raises `NotReady` until a worker has done its slow work."""
        with _using(partial(self._look_for, number)):
            yield
        self.forget(number)

    def stop(self, number: int) -> None:
        """The figure stays unready, until it needs other work or `forget` is called."""
        with self._lock:
            if wanted := self._by_figure.get(number):
                self.forget(number)
                self._by_figure[number] = wanted[0], None

    def forget(self, number: int) -> None:
        with self._lock:
            _, job = self._by_figure.pop(number, (None, None))
            if job:
                job.release()
                self._ending[number] = job

    def keep_only(self, numbers: Iterable[int]) -> None:
        with self._lock:
            for number in self._by_figure.keys() - set(numbers):
                self.forget(number)
            self._ending.clear()

    def stop_request(self) -> None:
        self.of_request = None

    def close(self) -> None:
        self._is_closed = True
        self.stop_request()
        self.keep_only(())

    def _wait_for(self, key: Hashable, work: Work[Any]) -> Any:
        self.of_request = job = JOB_QUEUE.submit("figures", work, key)
        try:
            while not job.wait(_SECONDS_BETWEEN_LOOKS):
                if self.of_request is None or self._is_closed or self._has_left():
                    raise InputError("The work was stopped.")
        finally:
            self.of_request = None
            job.release()
        if job.error or job.stopped:
            raise InputError(job.error or "The work was stopped.")
        return job.result

    def _look_for(self, number: int, key: Hashable, work: Work[Any]) -> Any:
        with self._lock:
            if self._is_closed:
                raise NotReady(None)
            if number not in self._by_figure or self._by_figure[number][0] != key:
                self.forget(number)
                ending = self._ending.get(number)
                if ending and ending.stopped and ending.running:  # so that a drag takes only one worker
                    raise NotReady(ending)
                self._by_figure[number] = key, _submit_for_figure(key, work)
            job = self._by_figure[number][1]
        if job is None or job.running or job.error or job.stopped:
            raise NotReady(job)
        return job.result


@contextlib.contextmanager
def unless_slow() -> Iterator[None]:
    """A block that is given up at its first piece of slow work, and so starts no job."""

    def refuse(key: Hashable, work: Work[Any]) -> Any:
        raise NotReady(None)

    with contextlib.suppress(NotReady), _using(refuse):
        yield


def _submit_for_figure(key: Hashable, work: Work[Any]) -> Job:
    """A full queue fails this figure, and not the others of the same request."""
    try:
        return JOB_QUEUE.submit("figures", work, key)
    except InputError as refusal:
        refused = Job(JOB_QUEUE, "figures", work)
        refused.error = refusal.message
        refused.finish()
        return refused


@contextlib.contextmanager
def _using(runner: Runner) -> Iterator[None]:
    token = RUNNER.set(runner)
    try:
        yield
    finally:
        RUNNER.reset(token)
