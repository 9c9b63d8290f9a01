"""Files that are being made for one visitor."""

from collections.abc import Hashable, Mapping
from typing import Any

from trajlift_core import InputError

from ..jobs.queue import JOB_QUEUE, Job
from ..state.slow_work import Work
from ..uploads.outcome import Outcome

_MOST_AT_ONCE = 3
_PIECE = 250_000  # bytes; a whole export in one reply would hold up every other visitor


class DownloadJobs:
    """Makes one visitor's slow downloads as jobs, and hands out each finished file in pieces.

    Attributes:
        jobs, actions: By the file's name, its job and the action that asked for it.
    """

    def __init__(self) -> None:
        self.jobs: dict[str, Job] = {}
        self.actions: dict[str, Mapping[str, Any]] = {}
        self.sent: dict[str, int] = {}  # bytes of the finished file that is on its way

    def start(
        self, name: str, action: Mapping[str, Any], work: Work[bytes], shared_as: Hashable = None
    ) -> None:
        """Asking again for a file that is being made starts it again, on the present settings."""
        if len(self.jobs.keys() - {name}) >= _MOST_AT_ONCE:
            raise InputError(
                "{most} files are being made for you. Wait for one, or stop it.", most=_MOST_AT_ONCE
            )
        job = JOB_QUEUE.submit("files", work, shared_as, keep=shared_as is not None)
        self.stop(name)
        self.jobs[name], self.actions[name] = job, action

    def stop(self, name: str) -> None:
        if job := self.jobs.pop(name, None):
            del self.actions[name]
            self.sent.pop(name, None)
            job.release()

    def collect(self) -> Outcome:
        """The next piece of a finished file, or why it failed. A file that is partly sent goes first."""
        finished = [name for name in (*self.sent, *self.jobs) if not self.jobs[name].running]
        if not finished:
            return Outcome()
        name = finished[0]
        job = self.jobs[name]
        if job.error:
            self.stop(name)
            return Outcome(notes=[job.error])

        start = self.sent.get(name, 0)
        end = start + _PIECE
        more = end < len(job.result)
        if more:
            self.sent[name] = end
        else:
            self.stop(name)
        return Outcome(file=(name, job.result[start:end]), start=start, more=more)
