"""What "Seeded or learned?" shows while training waits, stops or changes."""

import dataclasses
import html
import re
from itertools import islice
from unittest import mock

import numpy as np
import pandas as pd
import pytest
from trajlift_app.drawing.provenance import provenance, provenance_text
from trajlift_app.drawing.scene import Scene
from trajlift_app.export import Output, save
from trajlift_app.jobs.queue import JOB_QUEUE, WORKERS
from trajlift_app.pages.vectors import trainer

import trajlift_core as tl
from tests.client import Client
from tests.figures import FIGURES
from tests.same_numbers import assert_same_numbers
from tests.slow_work import endless

pytestmark = pytest.mark.slow
TEXT = "desk lamp mirror onion. aunt niece cousin. cucumber onion eggplant. " * 5


def frame(client, number):
    return FIGURES[number].frame(Scene.of(client.state, client.visitor.data.trainer.results()))


def finished(client):
    client.visitor.data.trainer.job.wait()
    return client


def box(client):
    page = client.set(theme="dark").set(theme="light").page
    return " ".join(
        html.unescape(
            re.sub(r"<[^>]*>", " ", page.partition('id="word-queries"')[2].partition("</section>")[0])
        ).split()
    )


@pytest.fixture
def no_free_worker():
    """Gives a function that frees the workers before the test ends."""
    jobs = [JOB_QUEUE.submit("training", endless) for _ in range(WORKERS["training"])]

    def free():
        while jobs:
            jobs.pop().release()

    yield free
    free()


def test_one_hot_and_heat_wait_for_nothing(no_free_worker):
    client = Client("page=vectors").upload("trainer.text", TEXT)
    for status in ("waiting", "stopped"):
        assert client.visitor.data.trainer.status == status
        assert frame(client, 21)["cells:one-hot"]["cosine"].tolist() == np.eye(16).ravel().tolist()
        assert len(frame(client, 22)["points:heat"]["x"]) == 16
        assert {*frame(client, 23)["score:heat"]["score"]} == {1} and not len(
            frame(client, 23)["score:glove"]["score"]
        )
        assert client.download("trainer.download", "heat").startswith(b"16 16")
        client.act("trainer.stop")


def test_a_long_list_is_mapped_by_a_worker(monkeypatch):
    words = "word,category\n" + "".join(f"w{k},c{k % 20}\n" for k in range(420))
    client = Client("learners=cbow").drop("hierarchy", words)
    monkeypatch.setattr(tl.vectors, "word_map", None)  # in this process only
    assert len(frame(client.set(page="vectors"), 23)["score:heat"]["score"])
    trained = finished(client.upload("trainer.text", "w0 w20 w1 w21. " * 5))
    assert len(frame(trained, 22)["points:heat"]["x"]) == 420


def test_a_point_is_drawn_only_with_all_its_seeds(monkeypatch):
    whole, train = tl.vectors.recovery_curves, trainer.train

    def cut_short(*given, **settings):
        return islice(whole(*given, **settings), 1 + 12 + 5)  # one size, and a seed and a bit of the next

    def train_in_part(*given, **settings):
        with mock.patch.object(tl.vectors, "recovery_curves", cut_short):
            return train(*given, **settings)

    monkeypatch.setattr(trainer, "train", train_in_part)
    client = finished(Client("page=vectors").upload("trainer.text", TEXT))
    drawn, scores = frame(client, 23), client.visitor.data.trainer.results().curves.scores["skip-gram"]
    assert np.isfinite(scores[0, 1]) and drawn["score:skip-gram"]["score"].tolist() == [scores[:, 0].mean()]
    assert "not complete" in drawn["caption"]


def test_another_learner_keeps_what_is_trained_and_gives_what_a_fresh_start_does():
    client = finished(Client("page=vectors").upload("trainer.text", TEXT))
    before = client.visitor.data.trainer.results().tables["glove"]
    assert len(frame(client.set(learners="cbow,glove"), 23)["score:glove"]["score"]) == 6
    assert finished(client).visitor.data.trainer.results().tables["glove"] is before
    fresh = finished(Client("page=vectors&learners=cbow,glove").upload("trainer.text", TEXT))
    for number in (21, 22, 23):
        assert_same_numbers(frame(client, number), frame(fresh, number))
    assert "not complete" not in frame(client, 23)["caption"] and "score:skip-gram" not in frame(client, 23)
    assert finished(client.set(context=3)).visitor.data.trainer.results().tables["glove"] is not before


def test_only_subwords_have_a_vector_for_an_unseen_word():
    client = finished(Client("page=vectors").upload("trainer.text", TEXT))
    assert "cucumbers" not in box(client)
    text = box(finished(client.set(learners="cbow,subwords")))
    assert (
        "one-hot no vector heat no vector CBOW no vector subwords cucumber" in text.partition("never seen")[2]
    )
    assert box(client.set(lookup="<b>zzz")).count("no vector") == 4 and "<b>zzz" not in client.page
    assert "no vector" not in box(client.set(lookup="洋葱"))


def test_an_analogy_lasts_as_long_as_its_words():
    client = Client("page=vectors").act("trainer.analogy", a="desk", b="lamp", c="aunt")
    assert "lamp − desk + aunt" in box(client)
    client.drop("hierarchy", "word,category\nDESK,a\nLAMP,a\nAUNT,b\nNIECE,b\n").set(page="vectors")
    assert "leaving those three out" not in box(client)


@pytest.mark.parametrize(
    "data", [b"rain 1 0\nsnow 0 1\n", b"\x89PNG\r\n\x1a\n\0\0", b"\x89PNG\r\n", b"desk 1 \xff\x81\n", b""]
)
def test_errors_about_vector_files_hold_no_python(data):
    error = (
        Client("page=vectors").upload("trainer.vectors", data, "v.vec").visitor.data.vector_page.files.error
    )
    assert error.isprintable() and not re.search(r"[\[\]\\']", error), error


def test_the_small_print_names_a_start_only_where_one_is_drawn():
    scene = Scene.of(Client("page=vectors").state)
    named = [n for n in (21, 22, 23) if "from random vectors" in provenance(FIGURES[n], scene)["settings"]]
    assert named == [21, 22]


def taken_away(client, number, folder):
    """The line under a figure's picture, and the values in its CSV's column "training"."""
    trainer, state = client.visitor.data.trainer, client.state.copy()
    state.figure = number
    save(state, Output.of(folder / "figure.csv"), trainer=trainer)
    line = provenance_text(FIGURES[number], Scene.of(state, trainer.results()), frame(client, number))
    return line, set(pd.read_csv(folder / "figure.csv")["training"])


@pytest.mark.parametrize("number", [21, 22, 23])
def test_a_download_says_that_training_was_stopped(no_free_worker, number, tmp_path):
    client = Client("page=vectors").upload("trainer.text", TEXT).act("trainer.stop")
    line, column = taken_away(client, number, tmp_path)
    assert "Training is not complete" in line and column == {"unfinished"}


def test_a_download_after_training_is_complete(tmp_path):
    client = finished(Client("page=vectors").upload("trainer.text", TEXT))
    for number in (21, 22, 23):
        line, column = taken_away(client, number, tmp_path)
        assert "not complete" not in line and column == {"complete"}


def test_a_page_that_saw_none_of_the_training_is_sent_its_end(no_free_worker):
    client = Client("page=vectors").upload("trainer.text", TEXT).ask(mount=[23], want=[23])
    no_free_worker()
    assert "not complete" in client.reply["frames"]["23"][0]["source"]
    assert "not complete" not in finished(client).ask(want=[23]).reply["frames"]["23"][0]["source"]


def test_a_word_off_the_list_is_looked_up_in_the_uploaded_file():
    client = Client("page=vectors&learners=subwords").upload("trainer.text", TEXT)
    finished(client.upload("trainer.vectors", "desk 1 0\naunt 0 1\nTable 0.8 0.6\n", "own.vec"))
    assert box(client.set(lookup="table")).endswith("desk 0.80 aunt 0.60")
    assert box(client.set(lookup="sofa")).endswith("no vector")
    assert client.download("trainer.download", "uploaded").startswith(b"2 2")


def test_no_share_is_given_of_a_corpus_that_has_no_word_of_the_list():
    client = Client("page=vectors").upload("trainer.text", TEXT).type("hierarchy", "a: rain, snow\nb: x, y")
    page = client.set(page="vectors").upload("trainer.vectors", "rain 1 0\nx 0 1\n").set(theme="dark").page
    told = page.partition('id="coverage"')[2].partition("</p>")[0]
    assert "50% of the list" in told and "100%" not in told
    client.upload("trainer.text", "some other words. " * 5)
    told = client.set(theme="light").page.partition('id="coverage"')[2].partition("</p>")[0]
    assert "100%" not in told and "occurs in the corpus" in told


def test_the_page_says_trained_only_with_the_last_results(monkeypatch):
    client = Client("page=vectors").upload("trainer.text", TEXT)
    trainer = client.visitor.data.trainer
    results = trainer.results

    def results_just_before_the_end():
        earlier = dataclasses.replace(results(), status="running")
        trainer.job.wait()
        return earlier

    with monkeypatch.context() as patch:
        patch.setattr(trainer, "results", results_just_before_the_end)
        reply = client.ask().reply
    assert reply["poll_after"] and "Trained." not in reply["html"].get("training-status", "")
    assert "Trained." in client.ask().reply["html"]["training-status"]
