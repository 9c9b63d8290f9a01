"""Heavy work, such as training and exports, in a bounded queue of its own.

Python runs one thread at a time, so a job reports often, and waits there while the server is busy.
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
from trajlift_core.messages import Message

# The threads of each lane. Work in one lane never waits for another, so reading files leaves room for clicks.
# More threads would crowd out the sliders, which are answered on the server's loop.
WORKERS = {"files": 1, "training": 2, "figures": 2, "loads": 2, "clicks": 2}
# Jobs in these lanes are long. They report their progress, they can be stopped, and only so many may wait.
_LONG_LANES = ("files", "training")
MOST_WAITING, _MOST_SHARED = 60, 16
# In seconds. On a server with no lull a job crawls. A larger share would saturate it, and slow everyone.
# They are measured with perf_counter, because on Windows time.monotonic may tick only every 16 ms.
_TURN, _LULL, _LONGEST_WAIT = 0.002, 0.0015, 0.05
_SOONEST_LOOK = 250  # milliseconds


class _Stopped(Exception):
    pass


class Job:
    """Several visitors may hold one job. It stops when the last of them lets go.

    Attributes:
        result: What the work returned or, until then, what it last put here.
    """

    def __init__(self, queue: "Queue", lane: str, work: Callable[["Job"], Any]) -> None:
        self.progress = 0.0
        self.result: Any = None
        self.error: Message | None = None
        self.holders, self.stopped, self._queue = 0, False, queue
        self._turn_ends = 0.0
        self._future = queue.pools[lane].submit(self._run, work)

    @property
    def running(self) -> bool:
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
        with self._queue.lock:
            self.holders -= 1
            if not self.holders and self.running:
                self.stopped = True
                self._future.cancel()

    def advance(self, share: float | None = None) -> None:
        """For the work to call every millisecond or so. It does not return if the job was stopped."""
        self.progress = self.progress if share is None else share
        if time.perf_counter() > self._turn_ends:
            self._queue.wait_for_lull()
            self._turn_ends = time.perf_counter() + _TURN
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


class Queue:
    def __init__(self) -> None:
        self.pools = {lane: futures.ThreadPoolExecutor(n, f"trajlift-{lane}") for lane, n in WORKERS.items()}
        self.lock = threading.Lock()
        self.closed = False
        self.loop: asyncio.AbstractEventLoop | None = None  # the server's, to which jobs give way
        self._open: WeakSet[Job] = WeakSet()
        self._shared: dict[Hashable, Job] = {}  # the least recently asked for first

    def submit(self, lane: str, work: Callable[[Job], Any], shared_as: Hashable = None) -> Job:
        """Work on built-in data names itself in ``shared_as``, and is done once for all who ask."""
        with self.lock:
            job = self._shared.pop(shared_as, None)
            if job is None or job.stopped or job.error:
                if lane in _LONG_LANES and sum(job.waiting for job in self._open) >= MOST_WAITING:
                    raise InputError("The server has too much work waiting. Try again in a minute.")
                job = Job(self, lane, work)
                if lane in _LONG_LANES:
                    self._open.add(job)
            if shared_as is not None:
                self._shared[shared_as] = job
                if len(self._shared) > _MOST_SHARED:
                    del self._shared[next(iter(self._shared))]
            job.holders += 1
            return job

    def close(self) -> None:
        """Cancel all work for good. Running jobs end at their next `Job.advance`, and others never start."""
        self.closed = True

    def next_look(self) -> int:
        """Milliseconds until a page should ask about its job again. The more that wait, the less often."""
        with self.lock:
            watchers = sum(job.holders for job in self._open if job.running)
        return _SOONEST_LOOK * min(max(1, watchers // 3), 12)

    def wait_for_lull(self) -> None:
        """Until the server's loop answers at once, which shows that no request is waiting there."""
        deadline = time.perf_counter() + _LONGEST_WAIT
        while self.loop and self.loop.is_running() and (asked := time.perf_counter()) < deadline:
            self.loop.call_soon_threadsafe((answered := threading.Event()).set)
            if answered.wait(deadline - asked) and time.perf_counter() - asked < _LULL:
                return


JOB_QUEUE = Queue()

# On its way out Python waits for every job in a thread pool, and only then runs the `atexit` functions. The
# hook in `threading` runs before that wait, however the server was started and whatever stopped it.
getattr(threading, "_register_atexit", atexit.register)(JOB_QUEUE.close)
