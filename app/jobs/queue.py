"""Submit slow work to `JOB_QUEUE`, and get a `Job`. Workers start when needed, and end when left idle."""

import contextlib
import logging
import threading
import time
from collections import deque
from collections.abc import Hashable, Iterator
from typing import TYPE_CHECKING, Any
from weakref import WeakValueDictionary

from trajlift_core import InputError, UnknownWordError
from trajlift_core.common.messages import Message

from ..state.slow_work import Work
from .in_worker import Report, Stopped

if TYPE_CHECKING:
    from .worker import Worker

# How many jobs of each lane run at once. A job never waits for one in another lane.
WORKERS = {"files": 2, "training": 2, "figures": 4}
MOST_WAITING = 60
IDLE_SECONDS = 120.0
_MOST_KEPT = 16  # finished jobs on public data, for visitors who ask for the same work later
_SHORTEST_POLL_MILLISECONDS, _LONGEST_POLL_MILLISECONDS = 250, 3000


class Job:
    """Some work for a worker. Visitors may share a job, and it stops when all have released it.

    Attributes:
        status: "waiting", "running" or "finished". A job that was stopped, or has failed, is finished too.
        progress: The share of the work that is done, from 0 to 1.
        result: What the work returned or, until then, what it last reported as its result so far.
        error: Why the work failed, in words for the visitor.
        users: How many have submitted it and not yet released it.
    """

    def __init__(self, queue: "JobQueue", lane: str, work: Work[Any]) -> None:
        self.lane = lane
        self.work: Work[Any] | None = work
        self.status = "waiting"
        self.progress = 0.0
        self.result: Any = None
        self.error: Message | None = None
        self.users = 0
        self.stopped = False
        self.submitted_at = time.monotonic()
        self._queue = queue
        self._finished = threading.Event()

    @property
    def running(self) -> bool:
        """Whether it is unfinished. That includes waiting for a worker."""
        return self.status != "finished"

    @property
    def waiting(self) -> bool:
        return self.status == "waiting"

    def wait(self, seconds: float | None = None) -> bool:
        """Gives whether it has finished."""
        return self._finished.wait(seconds)

    def release(self) -> None:
        """Say that the result is no longer wanted."""
        self._queue.release(self)

    def take(self, report: Report) -> None:
        self.progress = self.progress if report.share is None else report.share
        self.result = self.result if report.so_far is None else report.so_far

    def finish(self) -> None:
        self.work, self.progress, self.status = None, 1, "finished"
        self._finished.set()


class JobQueue:
    """Each running job has a worker, and a thread of the server that only waits for that worker."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._is_closed = False
        self._jobs: list[Job] = []  # the unfinished ones, oldest first
        self._shared: WeakValueDictionary[Hashable, Job] = WeakValueDictionary()
        self._kept: deque[Job] = deque(maxlen=_MOST_KEPT)
        self._busy: set[Worker] = set()
        self._idle: dict[Worker, threading.Timer] = {}  # each with the timer that will end it

    def submit(self, lane: str, work: Work[Any], shared_as: Hashable = None, *, keep: bool = False) -> Job:
        """Queue some work.

        Args:
            lane: One of `WORKERS`.
            work: What to do.
            shared_as: All who give the same key get one job, for as long as any of them has it.
            keep: Whether the job stays for later visitors too. Never keep one with private data.
        """
        with self._lock:
            job = None if shared_as is None else self._shared.get(shared_as)
            if job is None or job.stopped or job.error:
                if sum(job.waiting for job in self._jobs if job.lane == lane) >= MOST_WAITING:
                    raise InputError("The server has too much work waiting. Try again in a minute.")
                self._jobs.append(job := Job(self, lane, work))
                if shared_as is not None:
                    self._shared[shared_as] = job
                if keep:
                    self._kept.append(job)
            job.users += 1
            self._start_jobs()
            return job

    def release(self, job: Job) -> None:
        with self._lock:
            job.users -= 1
            if not job.users and job.running:
                job.stopped = True
                if job.waiting:
                    self._finish(job)

    def milliseconds_until_next_poll(self) -> int:
        """When a page should ask about its job again. The more pages that are waiting, the later."""
        with self._lock:
            pages = sum(job.users for job in self._jobs)
        return min(_SHORTEST_POLL_MILLISECONDS * max(1, pages // 3), _LONGEST_POLL_MILLISECONDS)

    def close(self) -> None:
        """End all jobs and workers for good."""
        with self._lock:
            self._is_closed = True
            for job in [*self._jobs]:
                job.stopped = True
                if job.waiting:
                    self._finish(job)
            for worker in (*self._busy, *self._idle):
                worker.close()

    def _start_jobs(self) -> None:
        for job in self._jobs:
            running = sum(other.status == "running" and other.lane == job.lane for other in self._jobs)
            if job.waiting and running < WORKERS[job.lane] and not self._is_closed:
                job.status = "running"
                threading.Thread(target=self._run, args=[job], daemon=True).start()

    def _finish(self, job: Job) -> None:
        with self._lock:
            self._jobs.remove(job)
            job.finish()
            self._start_jobs()

    def _run(self, job: Job) -> None:
        from .worker import WorkerEnded  # loky is imported for the first job

        try:
            job.result = self._result_of(job)
        except Stopped:
            pass
        except (InputError, UnknownWordError) as error:
            job.error = error.message
        except (WorkerEnded, MemoryError):
            if not job.stopped:
                job.error = Message("That work ended early, perhaps because the server ran out of memory.")
        except Exception:
            if not job.stopped:
                logging.getLogger(__name__).exception("A job failed")
                job.error = Message("That failed. The server's log has the cause.")
        finally:
            self._finish(job)

    def _result_of(self, job: Job) -> Any:
        """An idle worker may have died, which shows only when it gets the job. A new one then takes it."""
        from .worker import EndedBeforeJob

        with contextlib.suppress(EndedBeforeJob), self._worker() as worker:
            return worker.run(job.work, job.take, lambda: job.stopped)
        with self._worker(must_be_new=True) as worker:
            return worker.run(job.work, job.take, lambda: job.stopped)

    @contextlib.contextmanager
    def _worker(self, *, must_be_new: bool = False) -> Iterator["Worker"]:
        """The worker that was last used, if one is idle, because it has imported most."""
        from .worker import Worker, WorkerEnded

        with self._lock:
            if self._is_closed:
                raise WorkerEnded
            idle, timer = self._idle.popitem() if self._idle and not must_be_new else (None, None)
        if timer:
            timer.cancel()
        worker = idle or Worker(at_exit=self.close)
        with self._lock:
            self._busy.add(worker)
            is_usable = not self._is_closed
        try:
            if not is_usable:
                raise WorkerEnded
            yield worker
        except (WorkerEnded, MemoryError):
            is_usable = False
            raise
        finally:
            with self._lock:
                self._busy.remove(worker)
                if is_usable and not self._is_closed:
                    self._idle[worker] = timer = threading.Timer(IDLE_SECONDS, self._retire, [worker])
                    timer.daemon = True
                    timer.start()
                else:
                    worker.close()

    def _retire(self, worker: "Worker") -> None:
        with self._lock:
            if timer := self._idle.pop(worker, None):
                timer.cancel()
                worker.close()


JOB_QUEUE = JobQueue()
