"""What runs inside a worker. It reports through a pipe, on which the server may also tell it to stop."""

import contextlib
import gc
import os
import pickle
import signal
import threading
import time
from pathlib import Path
from typing import Any, NamedTuple

_LOWEST_PRIORITY = 19  # so that the server, which answers the sliders, never waits for a core
_SECONDS_BETWEEN_REPORTS = 0.1

_pipe: Any = None
_stopped_job = 0


class Report(NamedTuple):
    share: float | None = None
    so_far: Any = None
    is_last: bool = False


class Stopped(BaseException):
    """Raised inside the work, to end it. It is no `Exception`, so that the work does not catch it."""


def start(pipe: Any) -> None:
    global _pipe
    _pipe = pipe
    # Ctrl-C reaches every process, and is the server's to act on.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Windows has neither of these, and macOS only the first.
    with contextlib.suppress(AttributeError, OSError):
        os.nice(int(os.environ.get("TRAJLIFT_NICE", _LOWEST_PRIORITY)))
        Path("/proc/self/oom_score_adj").write_text("1000")  # when memory runs out, end this process first
    threading.Thread(target=_listen, daemon=True).start()


def _listen() -> None:
    """The pipe closes when the server ends, however it ends."""
    global _stopped_job
    with contextlib.suppress(EOFError, OSError):
        while True:
            _stopped_job = _pipe.recv()
    os._exit(0)


def run(job_number: int, packed_work: bytes) -> Any:
    """Do some `Work`, which the server itself has packed."""
    next_report = 0.0

    def advance(share: float | None = None, *, so_far: Any = None) -> None:
        nonlocal next_report
        if _stopped_job == job_number:
            raise Stopped
        if so_far is not None or (share is not None and time.monotonic() > next_report):
            next_report = time.monotonic() + _SECONDS_BETWEEN_REPORTS
            _pipe.send(Report(share, so_far))

    try:
        advance(0.0)
        return pickle.loads(packed_work)(advance)
    finally:
        _pipe.send(Report(is_last=True))
        threading.Timer(1, gc.collect).start()  # a visitor's data refer to themselves, and should not linger
