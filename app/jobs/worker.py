"""The server's handle on one worker process.

Each worker has a loky executor to itself. A death in an executor fails all of its jobs, and so here only one.
loky starts a fresh interpreter on every system, and does not import the user's script or notebook again.
"""

import atexit
import itertools
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cloudpickle
import loky
from loky.backend import get_context

from . import in_worker

_SECONDS_BETWEEN_LOOKS = 0.05
_SECONDS_TO_STOP = 0.5  # work that has not ended by then is killed, with its worker
# A worker leaves the other cores to the server and to other jobs.
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class WorkerEnded(Exception):
    """The worker has died or was killed, and cannot be used again."""


class EndedBeforeJob(WorkerEnded):
    """The worker ended before it began the job, so the job was not the cause."""


class Worker:
    """It starts its process with its first job, and runs one job at a time.

    Args:
        at_exit: Called when Python is on its way out, before loky waits for the running job.
    """

    def __init__(self, at_exit: Callable[[], None]) -> None:
        def start(hooks: str, pipe: Any) -> None:
            """This is sent whole, because ``panel serve app`` may run from a folder that is not installed."""
            import importlib
            import runpy

            runpy.run_path(hooks)
            importlib.import_module("trajlift_app.jobs.in_worker").start(pipe)

        self._pipe, far_end = get_context("loky").Pipe()
        hooks = str(Path(__file__).resolve().parents[1] / "app_hooks.py")
        self._executor = loky.ProcessPoolExecutor(
            1, context=get_context("loky"), initializer=start, initargs=(hooks, far_end), env=_ONE_THREAD
        )
        self._executor.submit(int)  # this starts the process
        far_end.close()  # so that the pipe closes if the process dies
        self._job_numbers = itertools.count(1)
        # The last hook runs first, so each worker registers this again, after any hook of its executor.
        getattr(threading, "_register_atexit", atexit.register)(at_exit)

    def run(self, work: Any, take: Callable[[in_worker.Report], None], is_stopped: Callable[[], bool]) -> Any:
        """Wait for some `Work`, and pass its reports to ``take``. Gives its result, or raises its error."""
        number, packed = next(self._job_numbers), cloudpickle.dumps(work)
        has_begun, kill_at = False, None
        try:
            future = self._executor.submit(in_worker.run, number, packed)
            while True:
                if self._pipe.poll(_SECONDS_BETWEEN_LOOKS):
                    if (report := self._pipe.recv()).is_last:
                        break
                    has_begun = True
                    take(report)
                # The last report may have come since the last look, and must not be left for the next job.
                elif future.done() and not self._pipe.poll():  # so the worker did not start
                    break
                if is_stopped() and has_begun and kill_at is None:
                    self._pipe.send(number)
                    kill_at = time.monotonic() + _SECONDS_TO_STOP
                elif kill_at and time.monotonic() > kill_at:
                    raise WorkerEnded
        except (EOFError, OSError, RuntimeError):  # the last is loky's, for an executor that is broken
            raise (WorkerEnded if has_begun else EndedBeforeJob) from None
        if isinstance(
            future.exception(), loky.BrokenProcessPool | loky.process_executor.ShutdownExecutorError
        ):
            raise WorkerEnded if has_begun else EndedBeforeJob
        return future.result()

    def close(self) -> None:
        self._executor.shutdown(wait=False, kill_workers=True)
