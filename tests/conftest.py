import gc
import os

import pytest

# Each worker has one core. More threads for linear algebra would only spin, here and in the servers.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_NUM_THREADS", "1")
# Other tests keep the cores busy, and would starve a job of the lowest priority.
os.environ.setdefault("TRAJLIFT_NICE", "0")


def pytest_collection_finish(session):
    """By now the libraries are imported. Walking their objects again and again would slow every test."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    return no_skips((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return no_skips((yield))


def no_skips(report):
    """CI has everything that the tests need, so a skip there means that something went missing."""
    if report.skipped and os.environ.get("TRAJLIFT_NO_SKIPS"):
        report.outcome, report.longrepr = (
            "failed",
            f"Skipped, which TRAJLIFT_NO_SKIPS forbids: {report.longrepr}",
        )
    return report
