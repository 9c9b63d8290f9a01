import os

import pytest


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
