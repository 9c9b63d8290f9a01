"""The queue for exports and training."""

import threading

import pytest
from trajlift_app import jobs
from trajlift_app.server import actions

from tests.client import Client


@pytest.fixture
def exports(monkeypatch):
    """Exports that report progress until they are let go, in a queue of their own."""
    started, go = [], threading.Event()

    def slow_export(scene, numbers, advance):
        started.append(scene["rho"])
        while not go.wait(0.005):
            advance(0.5)
        return f"rho={scene['rho']:g}".encode()

    monkeypatch.setattr(actions, "offline_file", slow_export)
    monkeypatch.setattr("trajlift_app.pages.download_jobs.JOB_QUEUE", jobs.JobQueue())
    yield started, go
    go.set()


def test_an_export_of_built_in_data_is_made_once_for_all(exports):
    started, go = exports
    clients = [Client("rho=20").act("export.") for _ in range(4)]
    assert "trajlift.html" in clients[0].reply["html"]["tasks"] and clients[0].reply["poll_after"]
    assert not clients.pop(0).act("stop", value="trajlift.html").reply["poll_after"]
    assert clients[0].set(tau=2).ask(want=[4]).reply["frames"]["4"]
    go.set()
    assert [client.download("export.") for client in clients[1:]] == [b"rho=20"] * 2 and started == [20]


def test_an_export_of_an_upload_is_not_shared(exports):
    started, go = exports
    go.set()
    assert all(Client().type("hierarchy", words).download("export.") for words in ("a, b", "c, d"))
    assert len(started) == 2


def test_the_queue_is_bounded_and_a_stop_frees_a_place(exports, monkeypatch):
    monkeypatch.setattr(jobs, "MOST_WAITING", 2)
    clients = []
    while not clients or clients[-1].reply["poll_after"]:
        clients.append(Client(f"rho={len(clients) + 1}").act("export."))
    assert len(clients) <= jobs.WORKERS["files"] + 3 and "too much work" in clients[-1].notes
    clients[-2].act("stop", value="trajlift.html")
    assert clients[-1].act("export.").reply["poll_after"]


def test_one_visitor_cannot_fill_the_queue(exports):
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
