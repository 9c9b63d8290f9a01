"""The one way to run slow work, such as training and exports: submit it to `JOB_QUEUE`, and get a `Job`.

Python runs one thread at a time, so a job would slow down every visitor's sliders. Long work therefore calls
`Job.advance` often. That reports its progress, pauses it while the server is busy, and ends it after a Stop.
"""

import asyncio
import atexit
import logging
import threading
import time
from collections.abc import Callable, Hashable
from concurrent import futures
from typing import Any
from weakref import WeakSet

from trajlift_core import InputError, UnknownWordError
from trajlift_core.common.messages import Message

# The threads of each lane. Work in one lane never waits for another, so reading files leaves room for clicks.
# More threads would crowd out the sliders, which are answered on the server's loop.
WORKERS = {"files": 1, "training": 2, "figures": 2, "loads": 2, "clicks": 2}
# Jobs in these lanes are long. They report their progress, they can be stopped, and only so many may wait.
_LONG_LANES = ("files", "training")
MOST_WAITING = 60
_MOST_SHARED = 16  # jobs that are remembered for other visitors who ask for the same work

# A job works for a moment, then pauses until the server is idle. If the server is never idle it crawls,
# which is better than slowing everyone. These times are measured with perf_counter, because on Windows
# time.monotonic may tick only every 16 ms.
_SECONDS_BETWEEN_PAUSES = 0.002
_LONGEST_PAUSE_SECONDS = 0.05
_IDLE_RESPONSE_SECONDS = 0.0015  # an event loop that responds this quickly has no requests waiting

_SHORTEST_POLL_MILLISECONDS = 250
_LONGEST_POLL_MILLISECONDS = 3000


class _Stopped(Exception):
    """Raised inside the work, to end it."""


class Job:
    """Work in a background thread. Visitors may share a job, and it stops when all have released it.

    Attributes:
        result: What the work returned or, until then, what it last put here.
        error: Why the work failed, in words for the visitor.
        users: How many have submitted it and not yet released it.
    """

    def __init__(self, queue: "JobQueue", lane: str, work: Callable[["Job"], Any]) -> None:
        self.result: Any = None
        self.error: Message | None = None
        self.users = 0
        self.stopped = False
        self._queue = queue
        self._share_done = 0.0
        self._next_pause_at = 0.0
        self._future = queue.pools[lane].submit(self._run, work)

    @property
    def status(self) -> str:
        if self.waiting:
            return "waiting"
        return "running" if self.running else "finished"

    @property
    def progress(self) -> float:
        """The share of the work that is done, from 0 to 1."""
        return self._share_done if self.running else 1

    @property
    def running(self) -> bool:
        """Whether it is unfinished. That includes waiting for a thread."""
        return not self._future.done()

    @property
    def waiting(self) -> bool:
        return self.running and not self._future.running()

    def wait(self) -> None:
        futures.wait([self._future])

    async def outcome(self) -> Any:
        """Wait on the server's loop, and then give the result or raise the error."""
        await asyncio.wrap_future(self._future)
        if self.error:
            raise InputError(self.error)
        return self.result

    def release(self) -> None:
        """Say that the result is no longer wanted."""
        with self._queue.lock:
            self.users -= 1
            if not self.users and self.running:
                self.stopped = True
                self._future.cancel()

    def advance(self, share: float | None = None) -> None:
        """For the work to call every millisecond or so. It does not return if the job was stopped."""
        if share is not None:
            self._share_done = share
        if time.perf_counter() > self._next_pause_at:
            self._queue.wait_until_server_is_idle()
            self._next_pause_at = time.perf_counter() + _SECONDS_BETWEEN_PAUSES
        if self.stopped or self._queue.closed:
            raise _Stopped

    def _run(self, work: Callable[["Job"], Any]) -> None:
        if self._queue.closed:
            return
        try:
            self.result = work(self)
        except _Stopped:
            pass
        except (InputError, UnknownWordError) as error:
            self.error = error.message
        except Exception:
            logging.getLogger(__name__).exception("A job failed")
            self.error = Message("That failed. The server's log has the cause.")


class JobQueue:
    """Runs jobs in lanes. A lane is a pool of threads for one kind of work."""

    def __init__(self) -> None:
        self.pools = {lane: futures.ThreadPoolExecutor(n, f"trajlift-{lane}") for lane, n in WORKERS.items()}
        self.lock = threading.Lock()
        self.closed = False
        self.loop: asyncio.AbstractEventLoop | None = None  # the server's, to which jobs give way
        self._long_jobs: WeakSet[Job] = WeakSet()
        self._shared: dict[Hashable, Job] = {}  # the least recently asked for first

    def submit(self, lane: str, work: Callable[[Job], Any], shared_as: Hashable = None) -> Job:
        """Queue some work. All who give the same ``shared_as`` get one job, so never share private data."""
        with self.lock:
            job = self._shared.pop(shared_as, None)
            if job is None or job.stopped or job.error:
                if lane in _LONG_LANES and sum(job.waiting for job in self._long_jobs) >= MOST_WAITING:
                    raise InputError("The server has too much work waiting. Try again in a minute.")
                job = Job(self, lane, work)
                if lane in _LONG_LANES:
                    self._long_jobs.add(job)
            if shared_as is not None:
                self._shared[shared_as] = job
                if len(self._shared) > _MOST_SHARED:
                    del self._shared[next(iter(self._shared))]
            job.users += 1
            return job

    def close(self) -> None:
        """Cancel all work for good. Running jobs end at their next `Job.advance`, and others never start."""
        self.closed = True

    def milliseconds_until_next_poll(self) -> int:
        """When a page should ask about its job again. The more pages that are waiting, the later."""
        with self.lock:
            pages = sum(job.users for job in self._long_jobs if job.running)
        return min(_SHORTEST_POLL_MILLISECONDS * max(1, pages // 3), _LONGEST_POLL_MILLISECONDS)

    def wait_until_server_is_idle(self) -> None:
        """Ping the server's event loop until it responds at once, or until the pause has been too long."""
        deadline = time.perf_counter() + _LONGEST_PAUSE_SECONDS
        while self.loop and self.loop.is_running():
            asked_at = time.perf_counter()
            if asked_at >= deadline:
                return
            responded = threading.Event()
            self.loop.call_soon_threadsafe(responded.set)
            if (
                responded.wait(deadline - asked_at)
                and time.perf_counter() - asked_at < _IDLE_RESPONSE_SECONDS
            ):
                return


JOB_QUEUE = JobQueue()

# On its way out Python waits for every job in a thread pool, and only then runs the `atexit` functions. The
# hook in `threading` runs before that wait, however the server was started and whatever stopped it.
getattr(threading, "_register_atexit", atexit.register)(JOB_QUEUE.close)
