"""A visitor's slow work: exports, training, slow figures, and requests that wait for a worker."""

import base64
import threading
import time

import numpy as np
import pandas as pd
import pytest
from trajlift_app import State
from trajlift_app.drawing.scene import Scene
from trajlift_app.jobs import queue
from trajlift_app.server import actions
from trajlift_app.server.visitor import Visitor
from trajlift_app.state.slow_work import run_slowly

import trajlift_core as tl
from tests.client import Client
from tests.figures import FIGURES
from tests.slow_work import endless, until

pytestmark = pytest.mark.slow


@pytest.fixture
def jobs(monkeypatch):
    own = queue.JobQueue()
    for module in ("pages.download_jobs", "jobs.waiting"):
        monkeypatch.setattr(f"trajlift_app.{module}.JOB_QUEUE", own)
    yield own
    own.close()


@pytest.fixture
def gate(jobs, monkeypatch, tmp_path):
    """Exports report progress until this file exists. Each then holds its ρ, and when it was made."""
    file = tmp_path / "go"

    def slow_export(scene, numbers, advance):
        while not file.exists():
            advance(0.5)
            time.sleep(0.005)
        return f"rho={scene['rho']:g} at {time.time_ns()}".encode()

    monkeypatch.setattr(actions, "offline_file", slow_export)
    return file


def large_graph():
    """It has too many words to be solved for many values of ρ at once."""
    words, vectors = [f"w{k}" for k in range(310)], np.random.default_rng(0).normal(size=(310, 5))
    table = pd.DataFrame(vectors @ vectors.T, words, words)
    return tl.WordGraph.from_similarity(table, tl.Hierarchy({"a": words[:150], "b": words[150:]}))


def test_an_export_of_built_in_data_is_made_once_for_all(gate):
    clients = [Client("rho=20").act("export.") for _ in range(4)]
    assert "trajlift.html" in clients[0].reply["html"]["tasks"] and clients[0].reply["poll_after"]
    assert not clients.pop(0).act("stop", value="trajlift.html").reply["poll_after"]
    assert clients[0].set(tau=2).ask(want=[4]).reply["frames"]["4"]
    gate.touch()
    first, second = (client.download("export.") for client in clients[1:])
    assert first == second and first.startswith(b"rho=20 ")


def test_an_export_of_an_upload_is_not_shared(gate):
    gate.touch()
    assert len({Client().type("hierarchy", "a, b").download("export.") for _ in range(2)}) == 2


def test_the_queue_is_bounded_and_a_stop_frees_a_place(gate, monkeypatch):
    monkeypatch.setattr(queue, "MOST_WAITING", 2)
    clients = []
    while not clients or clients[-1].reply["poll_after"]:
        clients.append(Client(f"rho={len(clients) + 1}").act("export."))
    assert len(clients) == queue.WORKERS["files"] + 3 and "too much work" in clients[-1].notes
    clients[-2].act("stop", value="trajlift.html")
    assert clients[-1].act("export.").reply["poll_after"]


def test_one_visitor_cannot_fill_the_queue(gate):
    client = Client()
    for number in (1, 2, 2, 3):
        assert not client.act(f"export.{number}").notes
    assert "Wait for one" in client.act("export.4").notes and len(client.held["actions"]) == 3


def test_a_class_shares_one_training():
    trainers = [Client("page=vectors&negatives=2").visitor.data.trainer for _ in range(3)]
    assert trainers[0].job is trainers[1].job is trainers[2].job
    job = trainers[0].job
    for trainer in trainers:
        assert not job.stopped
        trainer.stop()


@pytest.fixture
def endless_search(jobs, monkeypatch):
    """Gives the jobs that are submitted. Each works for ever, in place of what it was given."""
    submitted, submit = [], jobs.submit

    def submit_endless(lane, work, key):
        submitted.append(submit(lane, endless, key))
        return submitted[-1]

    monkeypatch.setattr(jobs, "submit", submit_endless)
    return submitted


def test_a_slow_figure_says_so_while_the_others_answer_and_can_be_stopped(endless_search):
    client = Client("page=data&p90=7.7").ask(want=[27, 24])
    assert client.reply["frames"]["27"] is None and client.reply["frames"]["24"]
    until(lambda: client.ask(want=[27]).reply["unready"]["27"]["progress"] == 0.5)
    (job,) = endless_search
    unready = client.act("stop_figure", value="27").ask(want=[27]).reply["unready"]["27"]
    assert "Stopped" in unready["text"] and not unready["ask_after"] and job.wait(90)
    assert client.act("start_figure", value="27").ask(want=[27]).reply["unready"]["27"]["ask_after"]
    assert len(endless_search) == 2


@pytest.mark.parametrize(
    "leave",
    [
        lambda client: client.visitor.data.close(),
        lambda client: client.set(page="explainer"),
        lambda client: client.set(p90=8.8).ask(want=[27]),
    ],
    ids=["the site", "the page", "the settings"],
)
def test_a_search_ends_when_its_last_visitor_leaves(endless_search, leave):
    one, other = (Client("page=data&p90=7.7").ask(want=[27]) for _ in range(2))
    job = endless_search[0]
    assert endless_search == [job, job]
    leave(one)
    assert not job.stopped
    leave(other)
    assert job.stopped and job.wait(90)


def test_a_worker_gives_what_a_script_does(jobs):
    client = Client("page=data&p90=6.6")
    (frame,) = (one for one in client.ready(27).reply["frames"]["27"] if "cells" in one)
    scores = tl.pause_test(client.state.dataset.recalls, p90=6.6).scores[:, ::2].ravel()
    np.testing.assert_allclose(np.frombuffer(base64.b64decode(frame["cells"]["next_word"])), scores)


def test_the_page_of_a_large_graph_is_built_without_solving_it_again(jobs, monkeypatch):
    state = State(graph=large_graph())
    Client(state=state)
    solved, eigh = [], np.linalg.eigh
    monkeypatch.setattr(np.linalg, "eigh", lambda matrix: solved.append(len(matrix)) or eigh(matrix))
    client = Client("moved=w0:b", state=state.copy())
    assert solved.count(310) == 1  # for the regrouped words
    assert client.ask(mount=[26, 2], want=[26, 2]).reply["unready"].keys() == {"26"}
    assert client.ready(26, mount=[26]).reply["drawings"]["26"] and solved.count(310) == 1
    caption = client.reply["frames"]["26"][1]["caption"]
    assert caption == FIGURES[26].frame(Scene.of(client.state))["caption"]


def test_a_load_that_waits_for_a_worker_can_be_stopped_and_loses_nothing(endless_search):
    edges = "source,target\n" + "".join(f"w{k},w{k + 1}\n" for k in range(200))
    client = Client()
    waiting = client.visitor.data.waiting
    threading.Thread(target=lambda: until(lambda: waiting.of_request) or waiting.stop_request()).start()
    assert "The work was stopped" in client.drop("graph", edges).text("graph")
    assert client.state.list == "hkllt" and endless_search[0].stopped


def test_a_full_queue_fails_only_the_slow_figure(jobs, monkeypatch):
    monkeypatch.setattr(queue, "MOST_WAITING", 0)
    client = Client("page=data&p90=7.7").ask(want=[27, 24])
    assert "too much work" in client.reply["unready"]["27"]["text"] and client.reply["frames"]["24"]
    monkeypatch.setattr(queue, "MOST_WAITING", 1)
    assert client.act("start_figure", value="27").ready(27).reply["frames"]["27"]


def test_frames_ahead_start_no_slow_work(endless_search):
    ahead = {"key": "p90", "values": ["7.1", "7.2"], "figures": [27], "milliseconds": 50}
    assert Client("page=data").ask(ahead=ahead).reply["ahead"] == [] and not endless_search


def test_a_first_page_stops_its_work_when_the_visitor_has_left(endless_search, monkeypatch):
    monkeypatch.setattr(Visitor, "_scene", lambda visitor: run_slowly("slow", endless))
    with pytest.raises(tl.InputError, match="stopped"):
        Visitor(State(), has_left=lambda: bool(endless_search)).document(bokeh_url="unused")
    assert endless_search[0].stopped
