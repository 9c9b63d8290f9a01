"""A server that is told to stop does not finish its jobs first."""

import asyncio
import signal
import sys
import time

import psutil
import pytest

from tests.driver import NO_WARM_UP, running
from tests.line import Line

pytestmark = pytest.mark.slow

# Exports and training runs never end by themselves here, so the server can exit only by cancelling them.
ENDLESS_JOBS = """
import os, signal, time
from trajlift_app.server import actions
from trajlift_app.pages.vectors import trainer

def work_for_ever(name, advance):
    os.write(1, f"{name} started\\n".encode())
    try:
        while True:
            advance(0.5)
            time.sleep(0.01)
    finally:
        os.write(1, f"{name} cancelled\\n".encode())

actions.offline_file = lambda scene, numbers, advance: work_for_ever(f"export {numbers[0]}", advance)
trainer.train = lambda job, **given: work_for_ever("training", job.advance)
signal.signal(signal.SIGINT, signal.default_int_handler)  # a test run in the background ignores Ctrl-C
"""
COMMANDS = {
    "trajlift": ["from trajlift_app.commands import main; main()", "serve"],
    "panel": ["from panel.command import main; main()", "serve", "app", "--address", "localhost"],
}


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT], ids=["SIGTERM", "Ctrl-C"])
@pytest.mark.parametrize("command", COMMANDS)
def test_running_and_queued_jobs_are_cancelled(command, stop):
    async def start_jobs_and_stop(server):
        line = await Line().open(f"{server.url}?page=vectors")
        for number in (4, 7):  # one export runs at a time, so the second is queued
            await line.ask(action={"name": f"export.{number}"})
        while server.log().count(" started\n") < 2:
            assert server.poll() is None, server.log()
            time.sleep(0.05)
        server.send_signal(stop)
        server.wait(120)

    code, *words = COMMANDS[command]
    with running(
        [sys.executable, "-c", NO_WARM_UP + ENDLESS_JOBS + code, *words, "--port", "{port}"]
    ) as server:
        asyncio.run(start_jobs_and_stop(server))
        log = server.log()
    assert "export 4 cancelled" in log and "training cancelled" in log
    assert "export 7" not in log and "Traceback" not in log


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no --num-procs")
def test_a_server_of_several_processes_stops_whole_and_blames_no_port():
    code, *words = COMMANDS["trajlift"]
    with running([sys.executable, "-c", code, *words, "--num-procs", "2", "--port", "{port}"]) as server:
        while server.log().count("Ctrl-C stops it") < 2:
            assert server.poll() is None, server.log()
            time.sleep(0.05)
        children = psutil.Process(server.pid).children()
        server.send_signal(signal.SIGTERM)
        assert server.wait(60) == 128 + signal.SIGTERM
        _, alive = psutil.wait_procs(children, timeout=20)
        assert len(children) == 2 and all(child.status() == psutil.STATUS_ZOMBIE for child in alive)
        assert "in use" not in server.log() and "Traceback" not in server.log()
