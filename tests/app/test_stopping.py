"""Workers start on first use. Their jobs end when the visitor leaves, and they end with the server."""

import asyncio
import signal
import sys
import time

import psutil
import pytest

from tests.driver import NO_WARM_UP, running
from tests.line import Line
from tests.slow_work import until

pytestmark = pytest.mark.slow

# An export never ends by itself here, and says when it starts and when it is stopped.
ENDLESS_JOBS = """
import os, signal
from trajlift_app.server import actions
from tests.slow_work import endless

def export_for_ever(scene, numbers, advance):
    os.write(1, f"export {numbers[0]} started\\n".encode())
    try:
        endless(advance)
    finally:
        os.write(1, f"export {numbers[0]} stopped\\n".encode())

actions.offline_file = export_for_ever
signal.signal(signal.SIGINT, signal.default_int_handler)  # a test run in the background ignores Ctrl-C
"""
COMMANDS = {
    "trajlift": ["from trajlift_app.commands import main; main()", "serve"],
    "panel": ["from panel.command import main; main()", "serve", "app", "--address", "localhost"],
}


def server_with_endless_exports(command):
    code, *words = COMMANDS[command]
    return running([sys.executable, "-c", NO_WARM_UP + ENDLESS_JOBS + code, *words, "--port", "{port}"])


def have_ended(processes):
    return all(one.status() == psutil.STATUS_ZOMBIE for one in psutil.wait_procs(processes, timeout=20)[1])


@pytest.mark.parametrize(
    ("command", "stop"),
    [("trajlift", "SIGTERM"), ("trajlift", "SIGKILL"), ("panel", "SIGTERM"), ("panel", "SIGINT")],
)
def test_no_job_or_worker_outlives_the_server(command, stop):
    async def start_jobs_and_stop(server):
        line = await Line().open(server.url)
        for number in (4, 5, 7):  # two exports run at a time, so the third is queued
            await line.ask(action={"name": f"export.{number}"})
        until(lambda: server.log().count(" started\n") == 2)
        workers = psutil.Process(server.pid).children()
        server.send_signal(getattr(signal, stop))
        server.wait(120)
        return workers

    with server_with_endless_exports(command) as server:
        workers = asyncio.run(start_jobs_and_stop(server))
        assert len(workers) >= 2 and have_ended(workers)
        assert "export 7" not in server.log() and "Traceback" not in server.log()


def test_sliders_start_no_worker_and_a_closed_socket_stops_its_jobs():
    async def visit(server):
        line = await Line().open(server.url)
        await line.ask(set=[["rho", "3"]], mount=[1, 3, 4, 26], want=[1, 3, 4, 26])
        assert not psutil.Process(server.pid).children()
        await line.ask(action={"name": "export.4"})
        until(lambda: "export 4 started" in server.log())
        line.socket.close()
        await asyncio.sleep(0.1)  # the socket closes on this loop

    with server_with_endless_exports("panel") as server:
        asyncio.run(visit(server))
        until(lambda: "export 4 stopped" in server.log(), seconds=10)  # Bokeh would discard it only after 15


SLOW_PAGE = """
import os, time
from trajlift_app.server.visitor import Visitor
document = Visitor.document

def slow_document(visitor, **parts):
    os.write(1, b"building\\n")
    while visitor.state.word == "lamp" and not os.path.exists(os.environ["GATE"]):
        time.sleep(0.01)
    return document(visitor, **parts)

Visitor.document = slow_document
"""


def test_a_slow_first_page_holds_up_nobody(tmp_path):
    async def visit(server):
        slow = asyncio.create_task(Line().open(f"{server.url}?word=lamp"))
        while "building" not in server.log():
            await asyncio.sleep(0.01)
        reply = await (await Line().open(server.url)).ask(set=[["rho", "3"]], want=[4])
        assert reply["frames"]["4"] and not slow.done()
        (tmp_path / "go").touch()
        assert (await (await slow).ask())["values"]["word"] == "lamp"

    code, *words = COMMANDS["panel"]
    command = [sys.executable, "-c", NO_WARM_UP + SLOW_PAGE + code, *words, "--port", "{port}"]
    with running(command, env={"GATE": str(tmp_path / "go")}) as server:
        asyncio.run(visit(server))


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no --num-procs")
def test_a_server_of_several_processes_stops_whole_and_blames_no_port():
    async def word_on_page(url):
        return (await (await Line().open(url)).ask())["values"]["word"]

    code, *words = COMMANDS["trajlift"]
    with running([sys.executable, "-c", code, *words, "--num-procs", "2", "--port", "{port}"]) as server:
        while server.log().count("Ctrl-C stops it") < 2:
            assert server.poll() is None, server.log()
            time.sleep(0.05)
        children = psutil.Process(server.pid).children()
        for _ in range(6):  # a page and its socket may come to different processes
            assert asyncio.run(word_on_page(f"{server.url}?word=lamp")) == "lamp"
        server.send_signal(signal.SIGTERM)
        assert server.wait(60) == 128 + signal.SIGTERM
        _, alive = psutil.wait_procs(children, timeout=20)
        assert len(children) == 2 and all(child.status() == psutil.STATUS_ZOMBIE for child in alive)
        assert "in use" not in server.log() and "Traceback" not in server.log()
