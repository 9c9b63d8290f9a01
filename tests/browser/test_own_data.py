import csv
import io
import json
import pickle

import numpy as np
import pytest

import trajlift_core as tl
from tests.browser.reference import PAUSES, RECALL, close
from tests.oracle import Dense, layer_norm, stretch
from tests.public_data import ROOT, public
from trajlift_core.classifier import load_model

pytestmark = pytest.mark.browser
MARKUP = ["<img src=x onerror=alert(1)>", "$$x^2$$", "=SUM(A1)", "{{7*7}} @label", "a&b=c", "</script>"]


def load_catfr(page):
    page.drop("hierarchy", public("catfr/catfr_hierarchy.csv"))
    return page.drop("recalls", public("catfr/catfr_recalls.csv"))


def test_catfr_upload_suggestion_and_figures(visit):
    tree = {}
    with public("catfr/catfr_hierarchy.csv").open() as file:
        for row in csv.DictReader(file):
            tree.setdefault(row["category"], []).append(row["word"])
    page = load_catfr(visit())
    assert "8,468 sequences" in page.text("#recalls-card") and "GIRAFFE, 1.0 s, GIRAFFE" in page.text(
        "#preview"
    )
    assert len(page.figure("pause")["steps"]["label"]) >= 4
    page.click("#apply-suggestion").reach("#fig-pause-sequence").fill("2")
    page.page.keyboard.press("Enter")
    page.settle()
    assert page.page.input_value("#bar-rho-box") == "200"
    dense, tau = Dense(tree, 200), page.figure("cosine-curves")["scales"]["tau"][1]
    close(tau, 1 / np.sqrt(3 * dense.eigenvalues[1] * dense.eigenvalues[-1]))
    cosines = page.figure("cosines")["cells"]["cosine"].reshape(26, 26)
    close(cosines[0, :2], dense.cosines(tau)[0, [1, 12]])
    assert np.diag(cosines).min() >= 0.5 and cosines[0, 1] <= 0.1
    close(page.figure("weights")["cells"]["weight"][:2], [1, 1 / 200])
    close(page.figure("heat")["bars"]["heat"][:3], dense.heat(dense.words[0], tau)[[0, 1, 12]] * [1, 11, 12])
    assert "every scale stays within its level" in page.caption("regions")

    steps, word = page.figure("pause"), dense.words.index("GIRAFFE")
    assert steps["steps"]["label"][0] == "1 GIRAFFE"
    change = dense.residual("GIRAFFE", tau, 1.0, p90=7.6386)
    close(steps["bars"]["dz"][0], change[word])
    close(page.figure("residual-size")["points"]["norm"][1], np.linalg.norm(change))
    close(page.figure("energy")["shares"]["share"][2:], dense.energy(change) / (change @ change))
    close(
        page.figure("fusion")["block:1"]["entry"][0],
        layer_norm(dense.heat("GIRAFFE", tau * stretch(1, 3, 7.6386)))[word],
    )
    assert "median is 1.98 s, and δ₉₀ is 7.64 s" in page.caption("pause-distribution")
    assert "2.31 s within a category and 4.44 s at a switch" in page.caption("switches")
    assert "240 of the 253 participants" in page.caption("switches")
    assert page.figure("pause-distribution")["pauses"]["count"].sum() == 44183 - 8468
    for number in (1, 5, 6, 11, 16, 19, 20):
        assert page.figure(number)

    assert "GIRAFFE" not in (query := page.query()) and "BLENDER" not in query
    assert "made from uploaded data" in visit(query).text("#notes")
    page.click("#report summary").click("#find-matches")
    assert "2,106" in page.text("#report") and "SUNFLOWER" in page.text("#corrections")
    saved = np.load(io.BytesIO(page.download("[value='sequence.npz']")))
    close(saved["residual"][0, 1], change)
    assert saved["rows"][0] == 3
    assert "trajlift lift" in page.click("[value='embeddings.csv']").text("#notes")


@pytest.mark.newest
def test_the_kind_of_time_is_asked_for_and_a_failed_load_changes_nothing(visit):
    page = visit().drop("recalls", ("r.csv", b"subject;word;rt\nA;desk;1,0\nA;lamp;2,5\nA;aunt;9\n"))
    assert "Say what the column 'rt' holds" in page.text("#study-card .error")
    assert "desk, 2.5 s, lamp, 9.0 s" in page.choose("recalls-kind", "pause_before").text("#preview")
    assert "desk, 1.5 s, lamp, 6.5 s" in page.choose("recalls-kind", "onset").text("#preview")
    for file, cause in (
        (("h.json", b'{"a": ["x"], "b": {"c": ["y"]}}'), "depth"),
        (("h.csv", b"a" * 2**24), "15 MB"),
    ):
        assert cause in page.drop("hierarchy", file).text("#study-card .error")
        close(page.figure("pause")["steps"]["pause"], [1.5, 6.5, np.nan])


def test_one_list_from_a_pool(visit):
    page = visit().drop("hierarchy", public("quail/cut_wordpool.csv"))
    page.reach("#hierarchy-where").fill("GROUP=1")
    page.page.press("#hierarchy-where", "Enter")
    assert "16 words in 4 categories" in page.settle().text("#hierarchy-card")
    page.choose("hierarchy-level-1", "SIZE")
    assert "16 words in 2 categories" in page.text("#hierarchy-card")


def test_typed_data_and_settings_that_load_again(visit):
    page = visit().click("#hierarchy-typed summary")
    page.page.fill("#hierarchy-text", "pets: cat, dog, fish\nfruit: fig, plum")
    page.click("#hierarchy-read").click("#recalls-typed summary")
    page.page.fill("#recalls-text", "A: cat 2 fig 1 plum")
    page.click("#recalls-read").click("#apply-suggestion").type("bar-tau", 1.5).choose("bar-word", "fig")
    close(page.figure("pause")["steps"]["pause"], [2, 1, np.nan])
    heat = page.figure("heat")["bars"]["heat"]
    again = visit().drop("hierarchy", ("saved.json", page.download("[value='settings.json']")))
    close(again.figure("heat")["bars"]["heat"], heat)
    assert "p90=1.9" in again.query() and "scales=levels" in again.query()
    assert again.text("#notes") == ""


def test_users_words_stay_text(visit, reader, tmp_path):
    tree = {MARKUP[0] + "!": MARKUP[:3], "<b>": MARKUP[3:]}
    page = visit().drop("hierarchy", ("h.json", json.dumps(tree).encode()))
    page.page.mouse.move(*page.place("cosines", 1, 0))
    assert (
        f"{MARKUP[0]} – $$x^2$$" in page.page.locator(".bk-tooltip-content", has_text="cosine").inner_text()
    )
    page.page.mouse.click(*page.place("cosines", 1, 4))
    assert "“a&b=c”" in page.settle().caption("heat") and page.page.locator("img").count() == 0
    assert b">$$x^2$$<" in page.from_menu("cosines", "svg") and b"&lt;/script&gt;" in page.from_menu(
        "cosines", "svg"
    )
    assert b'"\'=SUM(A1)"' in page.from_menu("heat", "csv")
    page.click("#figure-3 summary")
    (file := tmp_path / "own.html").write_bytes(page.download("[data-action='export.3']"))
    assert reader(offline=True).open(file.as_uri()).figure("heat")["bars"]["label"].tolist() == MARKUP


def test_a_saved_model_fills_figures_13_and_15(visit):
    path = ROOT / "tests/classifier/model-v1.safetensors"
    page, model = visit().drop("model", path), load_model(path)
    assert model.hierarchy == tl.hkllt()
    fusion, drawn = model.fuse(RECALL, PAUSES), page.figure("fusion")
    close(drawn["gate:2"]["entry"], fusion.gates[:, 1].ravel())
    close(drawn["fused"]["entry"], fusion.fused.ravel())
    close(page.figure("learning-curve")["loss"]["value"], model.curve.loss)
    assert "learned τ" in page.caption("fusion")
    assert "is not text" in page.drop("model", ("model.pkl", pickle.dumps([1]))).text("#study-card .error")
    close(page.figure("fusion")["fused"]["entry"], fusion.fused.ravel())


def trained(page):
    page.page.wait_for_selector("#training-state:text('Trained.')", timeout=240_000)
    return page.settle()


@pytest.mark.newest
def test_the_vectors_page_on_the_built_in_corpus(visit):
    page = trained(visit().click("#to-vectors"))
    scores = page.figure("recovery")
    assert scores["score:skip-gram"]["score"][0] < 0.5 < 0.9 < scores["score:skip-gram"]["score"][-1]
    close(scores["score:one-hot"]["score"], 3 / 15)
    close(scores["score:heat"]["score"], 1)
    close(page.figure("vector-matrices")["cells:one-hot"]["cosine"], np.eye(16).ravel())
    assert (
        trained(page.choose("fig-recovery-misfiled", "0.5")).figure("recovery")["score:heat"]["score"].max()
        < 0.7
    )
    assert "grandmother" not in page.click("#solve-analogy").text("#analogy-row")
    page.upload("vectors", ("own.vec", b"3 2\ndesk 1 0\nlamp 0.8 0.6\nmustard_greens 0 1\n"))
    assert "19% of the list" in page.text("#coverage") and "lamp\n0.80" in page.text("#word-queries")
    close(page.figure("vector-matrices")["cells:uploaded"]["cosine"][12 * 16 + 14], 0.8)
    assert len(page.figure("vector-maps")["points:uploaded"]["x"]) == 3


def test_the_central_figure_on_catfr_can_be_stopped_and_run(visit):
    page = load_catfr(visit()).click("#to-vectors").click("#training-toggle")
    page.page.wait_for_selector("#training-state:text('Stopped.')")
    curve = trained(page.click("#training-toggle")).figure("recovery")["score:skip-gram"]
    assert curve["tokens"][-1] == 44184 - 2107 and curve["score"][0] < 0.2 and curve["score"][-1] >= 0.95


def test_stop_is_one_button_while_progress_moves(visit):
    page = load_catfr(visit()).click("#to-vectors")
    button, bar = (
        page.page.locator(one).element_handle() for one in ("#training-toggle", "#training-status progress")
    )
    button.hover()
    page.page.mouse.down()
    page.page.wait_for_function(
        "([bar, was]) => bar.value > was", arg=[bar, bar.evaluate("(bar) => bar.value")]
    )
    page.page.mouse.up()
    page.page.wait_for_selector("#training-state:text('Stopped.')")
    assert button.evaluate("(button) => button.isConnected") and "not complete" in page.caption("recovery")


def test_all_four_learners_on_a_phone(visit):
    page = (
        visit("page=vectors", width=360)
        .click("#fig-recovery-learners-cbow")
        .click("#fig-vector-matrices-learners-subwords")
    )
    assert all(
        trained(page).figure("recovery")[f"score:{name}"]["score"][-1] > 0.9 for name in ("cbow", "subwords")
    )
    assert page.text("#lookup-row").count("no vector") == 5 and "subwords\ncucumber" in page.text(
        "#lookup-row"
    )
    page.choose("analogy-a", "onion").click("#analogy-normalize").click("#solve-analogy").click("#theme")
    assert page.page.input_value("#analogy-a") == "onion" and not page.page.is_checked("#analogy-normalize")
    assert "− onion +" in page.text("#word-queries") and "not normalised" in page.text("#word-queries")
    whole = """(scores) => scores.every((score) => {
      const range = document.createRange();
      range.selectNodeContents(score);
      return range.getClientRects().length === 1 && range.getBoundingClientRect().right < innerWidth;
    })"""
    assert page.page.locator(".match span").evaluate_all(whole)


@pytest.mark.parametrize("width", [360, 1280])
def test_stop_stays_under_the_pointer_when_its_turn_comes(visit, width):
    page, lefts = trained(visit("page=vectors", width=width)).page, set()
    for text in ("Waiting for its turn…", "Training…", "Stopped."):
        page.locator("#training-state").evaluate("(state, text) => state.textContent = text", text)
        lefts.add(page.locator("#training-toggle").bounding_box()["x"])
    assert len(lefts) == 1
