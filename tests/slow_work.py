"""Work for the tests of jobs. It is in a module of its own, which a worker can import."""

import time


def endless(advance):
    while True:
        advance(0.5)
        time.sleep(0.01)


def until(condition, seconds=90):
    """Wait for something that must come about. The limit only keeps a failing test from hanging."""
    end = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < end, "It did not come about."
        time.sleep(0.01)
