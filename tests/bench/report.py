"""One result of a benchmark beside its target, and helpers that say what went wrong in a run."""

import subprocess
import sys
from dataclasses import dataclass


@dataclass
class Row:
    name: str
    value: float
    unit: str
    at_most: float | None = None
    at_least: float | None = None
    detail: str = ""
    counts_errors: bool = False  # if so, its target holds in a tiny run too

    def __post_init__(self):
        self.value = float(self.value)  # JSON cannot hold all of numpy's numbers

    @property
    def met(self):
        high_enough = self.at_least is None or self.value >= self.at_least
        low_enough = self.at_most is None or self.value <= self.at_most
        return high_enough and low_enough

    def __str__(self):
        limits = ((">=", self.at_least), ("<=", self.at_most))
        target = ", ".join(f"{sign} {limit:g}" for sign, limit in limits if limit is not None)
        verdict = ""
        if target:
            verdict = "ok" if self.met else "MISSED"
        return f"{verdict:7}{self.name:62}{self.value:9.4g} {self.unit:6}{target:10}{self.detail}"


def error_row(name, errors, server_log):
    """The number of exceptions that visitors met, plus the number of tracebacks that the server logged."""
    count = len(errors) + server_log.count("Traceback")
    detail = ""
    if errors:
        detail = repr(errors[0])
    elif count:
        detail = first_traceback(server_log)
    return Row(name, count, "", at_most=0, detail=detail, counts_errors=True)


def first_traceback(log):
    start = log.index("Traceback")
    return log[start : start + 6000]


def warn(message):
    print(message, file=sys.stderr)


def output_of(command, cwd=None):
    """Run a command, and give what it printed. If it fails, the exception holds its error output."""
    finished = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert finished.returncode == 0, finished.stderr
    return finished.stdout
