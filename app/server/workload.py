"""How busy the server is, so that it can decline to compute frames ahead when others are waiting."""

import math
import time

_MEMORY_SECONDS = 2.0


class Workload:
    """The share of the last few seconds for which a core was answering requests."""

    def __init__(self) -> None:
        self._share, self._measured_at = 0.0, time.perf_counter()

    @property
    def share(self) -> float:
        return self._share * math.exp((self._measured_at - time.perf_counter()) / _MEMORY_SECONDS)

    def add(self, seconds: float) -> None:
        self._share, self._measured_at = self.share + seconds / _MEMORY_SECONDS, time.perf_counter()
