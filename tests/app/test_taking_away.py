"""What leaves the page says what it is, and a request that cannot be met writes nothing."""

import base64
import gzip
import io
import json
import re
import sys

import numpy as np
import pandas as pd
import pytest
from trajlift_app import State
from trajlift_app.commands import main
from trajlift_app.drawing.provenance import provenance_text
from trajlift_app.drawing.scene import Scene
from trajlift_app.export import Output
from trajlift_app.export.offline import offline_file
from trajlift_app.pages import downloads
from trajlift_app.state import link

import trajlift_core as tl
from tests.figures import FIGURES
from tests.public_data import ROOT

pytestmark = pytest.mark.slow
RECALLS = b"""subject,list,word,onset
Zed Quux,7001,desk,1\nZed Quux,7001,lamp,3.217\nZed Quux,7001,aunt,9\nZed Quux,7001,neice,10
Amy Plugh,7002,Laos,1\nAmy Plugh,7002,India,2\nAmy Plugh,7002,onion,5\n"""


def own_state(**values):
    recalls = tl.read_recalls(("r.csv", RECALLS), tl.hkllt(), id=["subject", "list"], onset="onset")
    return State(recalls=recalls, **values)


def made(state, name, **options):
    return (
        downloads.slow_work(Scene.of(state), name, **options)(lambda share=None: None)
        if downloads.is_slow(state, name)
        else downloads.build(state, name)
    )


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--figure 4 -o f.jpg", "cannot write .jpg"),
        ("--figure 4 -o f.WebM --sweep tau", "cannot write .webm"),
        ("-o f.png", "Choose the figure"),
        ("--figure 4 -o f.gif", "needs a sweep"),
        ("--figure 4 -o f.png --sweep tau", "must end in .gif or .mp4"),
        ("--figure 4,5 -o f.mp4 --sweep tau", "Figure 5 does not follow tau. Its sweeps are: rho."),
        ("--figure 13 -o f.gif --sweep tau", "Its sweeps are: rho, r, p90, latency."),
        ("--figure 4 -o f.html --width 300", "f.html is neither"),
        ("--figure 4 -o f.png --width wide", "width=wide"),
        ("--figure 4 -o f.png --width 900mm", "10,630 pixels wide"),
        ("--figure 4 -o f.png --dpi 0", "dpi=0"),
        ("--figure 4 -o f.mp4 --sweep tau --frames 1e6", "frames=1e6"),
        ("--figure 15 -o f.svg", "--model"),
        ("--figure 4 -o absent/f.svg", "Cannot write"),
        ("--figure 18 -o f.svg --onset t", "--onset needs --recalls"),
        ("--figure 4-40 -o f.csv", "figure=4-40"),
    ],
)
def test_what_cannot_be_exported_is_refused(words, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["export", *words.split()]) == 2
    assert cause in capsys.readouterr().err and not [*tmp_path.iterdir()]


def test_without_the_extra_it_says_what_to_install(tmp_path, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "playwright", None)
    assert main(["export", "--figure", "4", "-o", str(tmp_path / "f.svg")]) == 2
    assert 'pip install ".[pictures]"' in capsys.readouterr().err
    for name, start in (("f.csv", b"\xef\xbb\xbfseries,"), ("slide.html", b"<!DOCTYPE html>")):
        assert main(["export", "--figure", "5", "-o", str(tmp_path / name)]) == 0
        assert (tmp_path / name).read_bytes().startswith(start)


def test_a_width_is_the_same_however_it_is_spelled():
    for spellings, size in (
        ([1600, "1600", "1,600 px"], (1600, 96)),
        (["127mm", "12,7 CM", "5in"], (1500, 300)),
    ):
        assert [Output.of("f.png", width=width).size(500) for width in spellings] == [pytest.approx(size)] * 3
    assert Output.of("f.png", dpi=192).size(500) == (1000, 192) and Output.of("f.svg").size(500) == (500, 96)


def unpacked(file):
    text = file.decode()
    boot = json.loads(re.search(r'id="boot">(.*?)</script>', text, re.S)[1])
    return text.replace(boot["packed"], "") + gzip.decompress(base64.b64decode(boot["packed"])).decode()


def test_an_offline_file_holds_what_it_draws_and_says_so():
    scene = Scene.of(own_state(sequence=1, pin="position=2"))
    counts, every = (unpacked(offline_file(scene, numbers)) for numbers in ([19], [17, 18, 19, 20]))
    assert not re.search("Quux|Plugh|neice", counts + every)
    assert (
        "it holds counts of pauses or clusters, and no participant’s id" in counts and '"2.217"' not in counts
    )
    assert "one recall’s words and pauses, counts of pauses or clusters, each participant’s two" in every


def test_the_invented_cohort_is_marked_in_every_download():
    for state, mark in ((State(sequence=2), "invented"), (own_state(), None)):
        for name in ("sequence", "embeddings"):
            table, arrays = (
                pd.read_csv(io.BytesIO(made(state, f"{name}.csv"))),
                np.load(io.BytesIO(made(state, f"{name}.npz"))),
            )
            assert [*table][:2] == [*state.dataset.recalls.id_columns] and {*table.get("source", [None])} == {
                mark
            }
            assert dict(zip(arrays["id_columns"], arrays["ids"][0], strict=True)).get("source") == mark
        assert np.load(io.BytesIO(made(state, "summary.npz"))).get("source") == mark
        assert (b"source,invented" in made(state, "summary.csv")) == bool(mark)


def test_ids_without_names_get_columns_of_their_own():
    tl.write_lifted(stream := io.BytesIO(), tl.TrajLift(tl.hkllt()), list(own_state().recalls), format="csv")
    assert stream.getvalue().decode("utf-8-sig").startswith("id_1,id_2,source_row")


def test_the_report_has_the_close_matches_that_were_asked_for():
    assert re.search(rb"neice.*,niece\n", made(own_state(), "report.csv", matches=True))


def test_a_link_to_a_server_with_settings_of_its_own_opens_as_it_was_left():
    home, rng = (
        own_state(r=5, theme="dark", sequence=2, latency=4, pin="now", figure=9),
        np.random.default_rng(0),
    )
    home.dataset.served = True
    home.server_defaults = link.ServerDefaults.of(home)
    steps = "r=3 theme=light sequence=1 sequence=0 list=hkllt list=upload pin= figure= reset=1 latency=9"
    for _ in range(40):
        state, opened = home.copy(), home.copy()
        link.apply(state, [step.split("=") for step in rng.choice(steps.split(), 4)])
        link.open_strictly(opened, link.to_query(state))
        assert link.texts(opened) == link.texts(state)
    assert home.r == 5 and link.apply(state, [("list", "served"), ("reset", "1")]) == [] and state.r == 5


def test_a_stamp_names_a_saved_model_in_place_of_the_settings_that_it_ignores():
    model = tl.classifier.load_model(ROOT / "tests/classifier/model-v1.safetensors")
    scene = Scene.of(State(classifier=model, rho=77))
    pipeline, residual = (provenance_text(FIGURES[number], scene, {}) for number in (13, 10))
    assert "77" not in pipeline and f"trained at ρ = {model.rho:g}" in pipeline and "ρ = 77" in residual
