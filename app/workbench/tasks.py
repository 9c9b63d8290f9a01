"""Files that are being made for one visitor, in the heavy queue."""

from collections.abc import Callable, Hashable, Mapping
from typing import Any

from trajlift_core import InputError

from .jobs import HEAVY, Job
from .outcome import Outcome

_MOST_AT_ONCE = 3


class Tasks:
    """
    Attributes:
        jobs, actions: By the file's name, its job and the action that asked for it.
    """

    def __init__(self) -> None:
        self.jobs: dict[str, Job] = {}
        self.actions: dict[str, Mapping[str, Any]] = {}

    def start(
        self, name: str, action: Mapping[str, Any], work: Callable[[Job], bytes], shared_as: Hashable = None
    ) -> None:
        """Asking again for a file that is being made starts it again, on the present settings."""
        if len(self.jobs.keys() - {name}) >= _MOST_AT_ONCE:
            raise InputError(
                "{most} files are being made for you. Wait for one, or stop it.", most=_MOST_AT_ONCE
            )
        job = HEAVY.submit(work, shared_as)
        self.stop(name)
        self.jobs[name], self.actions[name] = job, action

    def stop(self, name: str) -> None:
        if job := self.jobs.pop(name, None):
            del self.actions[name]
            job.release()

    def collect(self) -> Outcome:
        """A finished file, or why it failed."""
        for name, job in self.jobs.items():
            if not job.running:
                self.stop(name)
                return Outcome(notes=[job.error]) if job.error else Outcome(file=(name, job.result))
        return Outcome()
