"""Seeded random walks through the page. walk.py has the steps and the checks.

TRAJLIFT_WALKS=20x100 takes 20 walks of 100 steps, in place of the five short ones.
"""

import os

import pytest

from tests.browser.reference import MOVING
from tests.browser.walk import Walk

pytestmark = [pytest.mark.browser, pytest.mark.long]
WALKS, STEPS = map(int, os.environ.get("TRAJLIFT_WALKS", "5x12").split("x"))
# Where each walk opens, and whether its very first step is a restart of the server.
OPENINGS = (
    ("", True),
    ("page=data", False),
    ("figure=pause,replay", True),
    ("page=explore", False),
    ("talk=method&step=7", False),
    ("", False),
    ("page=data", True),
)


@pytest.mark.parametrize("seed", range(WALKS))
def test_a_random_walk_breaks_nothing_and_loses_nothing(reader, seed):
    query, begins_with_restart = OPENINGS[seed % len(OPENINGS)]
    walk = Walk(reader(**MOVING, idles=True) if seed % 2 else reader(idles=True), seed)
    try:
        walk.start(query)
        if begins_with_restart:
            walk.take(Walk.restart_the_server)
        while len(walk.taken) < STEPS:
            walk.take()
    except Exception as error:
        error.add_note(
            f"At {walk.page.url}, after {len(walk.taken)} steps, of which the last were {walk.taken[-12:]}"
        )
        raise
    finally:
        walk.close()
