"""A figure whose work is slow says so, can be stopped and started again, and holds up no slider."""

import sys

import pytest

from tests.driver import NO_WARM_UP, running

pytestmark = pytest.mark.browser
# The next-word test waits for a file.
GATED = """
import os, time
import trajlift_core as tl
real, gate = tl.pause_test, os.environ["GATE"]

def gated(*given, progress, **options):
    while not os.path.exists(gate):
        progress(1, 4)
        time.sleep(0.01)
    return real(*given, **options)

tl.pause_test = gated
from panel.command import main; main()
"""


@pytest.mark.newest
def test_a_slow_figure_shows_its_progress_and_can_be_stopped(reader, tmp_path):
    command = [
        sys.executable,
        "-c",
        NO_WARM_UP + GATED,
        "serve",
        "app",
        "--address=localhost",
        "--port={port}",
    ]
    with running(command, env={"GATE": str(tmp_path / "go")}) as server:
        page = reader()
        page.page.goto(f"{server.url}?figure=next-word,cosines")
        notice = page.page.locator("#figure-27 .unready")
        notice.locator("progress[value='0.25']").wait_for()
        page.page.fill("#bar-tau-box", "7")
        page.page.keyboard.press("Enter")
        page.page.locator("#figure-4 figcaption", has_text="τ = 7").wait_for(state="attached")

        notice.get_by_text("Stop", exact=True).click()
        assert "not up to date" in page.settle().text("#figure-27 .unready")
        (tmp_path / "go").touch()
        notice.get_by_text("Start again").click()
        assert len(page.settle().figure("next-word")["cells"]["next_word"]) and notice.is_hidden()
