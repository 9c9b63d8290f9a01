"""The page "Your data" as a researcher meets it: drop the files, see results, and choose people."""

import pytest

from tests.public_data import public

pytestmark = pytest.mark.browser
WORDS = "word,category\ncat,pets\ndog,pets\nfig,fruit\nplum,fruit\n"
RECALLS = "subject,word,onset\nA,cat,1\nA,dog,2\nA,fig,6\nB,pulm,1\nB,fig,2\nB,plum,4\nB,dgo,9\nB,cat,12\n"


def write_study(folder):
    (folder / "words.csv").write_text(WORDS)
    (folder / "recalls.csv").write_text(RECALLS)
    return [folder / "recalls.csv", folder / "words.csv"]


def drag_in(reader, paths):
    """Drop files or folders on the page's title, as a file manager does."""
    session = reader.page.context.new_cdp_session(reader.page)
    data = {"items": [], "files": [str(path) for path in paths], "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": kind, "x": 300, "y": 75, "data": data})
    reader.page.wait_for_selector("#preview")
    return reader.settle()


def test_catfr_shows_its_results_on_the_first_screen_and_a_click_chooses_a_person(visit):
    files = [public(f"catfr/catfr_{name}.csv") for name in ("recalls", "hierarchy")]
    reader = visit("page=data").upload("study", files)
    for selector in ("#preview", "#headlines", "#figure-18 .plots:has(.drawn)"):
        box = reader.page.locator(selector).bounding_box()
        assert box["y"] > 0 and box["y"] + box["height"] < 800
    assert not reader.page.is_visible("#recalls-card") and "rho=200" in reader.query()

    people = reader.figure("switches")["participants"]
    slowest = people["within"].argmax()
    place = reader.place("switches", people["within"][slowest], people["switch"][slowest], "-participants")
    reader.page.mouse.click(*place)
    reader.page.wait_for_timeout(400)  # Bokeh waits to see whether a second click follows
    person = str(people["label"][slowest])
    assert person in reader.settle().page.locator("#figure-20 select option:checked").all_inner_texts()
    assert person not in reader.query()
    assert "rho=10&" in reader.click("#use-papers").query() + "&"


def test_a_dropped_folder_is_read_without_its_hidden_files_and_recordings(visit, tmp_path):
    for person, words in (("A", "cat,1\nfig,3\n"), ("B", "dog,1\ncat,2\n")):
        (tmp_path / person).mkdir()
        (tmp_path / person / "list 1.csv").write_text(f"word,onset\n{words}")
        (tmp_path / person / "list 1.wav").write_bytes(bytes(10_000_000))
    (tmp_path / "words.csv").write_text(WORDS)
    (tmp_path / ".DS_Store").write_bytes(b"\0\1")
    reader = drag_in(visit("page=data"), [tmp_path])
    assert "cat, 2.0 s, fig" in reader.text("#preview") and "in 2 sequences" in reader.text("#headlines")
    assert not reader.page.locator(".refused, .unclear").count()


def test_words_are_corrected_by_click_and_by_keyboard(visit, tmp_path):
    reader = drag_in(visit("page=data"), write_study(tmp_path)).click("#find-matches")
    reader.click("#corrections button[value=plum]").click("#theme")
    reader.page.fill("#corrections input[name=right]", "dog")
    reader.page.keyboard.press("Enter")
    assert "Every recalled word is now on the list" in reader.settle().text("#results-card")
    assert reader.download("#download-aliases").decode("utf-8-sig").split()[1:] == ["pulm,plum", "dgo,dog"]


def test_a_pinned_recall_is_drawn_beside_another_persons(visit, tmp_path):
    reader = visit("page=data").upload("study", write_study(tmp_path))
    reader.choose("fig-path-sequence-person", "1").click("#fig-path-pinned_sequence")
    trajectory = reader.choose("fig-path-sequence-person", "2").figure("trajectory")
    assert trajectory["pinned lifted"]["label"].tolist() == ["1 cat", "2 dog", "3 fig"]
    assert trajectory["lifted"]["label"].tolist() == ["1 fig", "2 plum", "3 cat"]
    assert "pinned lifted" not in reader.click("#fig-trajectory-pinned_sequence").figure("trajectory")


def test_the_options_stay_folded_through_a_question_and_fold_again_for_the_next_drop(visit, tmp_path):
    files = write_study(tmp_path)
    reader = visit("page=data").upload("study", files)
    reader.upload("study", ("new.csv", b"subject,word,rt\nA,cat,1\nA,fig,2\n"))
    assert reader.page.is_visible("#recalls-waiting .error") and not reader.page.is_visible("#preview")
    reader.choose("new-recalls-kind", "onset")
    assert not reader.page.is_visible("#recalls-card") and reader.page.is_visible("#preview")
    assert reader.click("#reading-options").page.is_visible("#recalls-card")
    assert not reader.upload("study", files).page.is_visible("#recalls-card")


def test_a_link_to_a_card_unfolds_it(server, reader):
    page = reader().open(f"{server.url}#recalls-card").page
    page.wait_for_selector("#recalls-card", state="visible")
    assert page.is_visible("#use-cohort")


def test_the_question_of_a_drop_stands_on_the_first_screen(visit):
    reader = visit("page=data").upload("study", [("w.csv", WORDS.encode()), ("r.csv", RECALLS.encode())])
    other = b"word,category\nrain,sky\nsnow,sky\ncat,home\n"
    reader.upload("study", [("new.csv", other), ("said.csv", b"subject,word,rt\nZ,rain,1\nZ,cat,3\n")])
    for selector in ("#recalls-waiting .error", "#new-recalls-kind"):
        box = reader.page.locator(selector).bounding_box()
        assert box["y"] > 0 and box["y"] + box["height"] < 800
    assert "rain, 2.0 s, cat" in reader.choose("new-recalls-kind", "onset").text("#preview")


def test_a_correction_leaves_the_other_rows_as_they_were_typed(visit):
    reader = visit("page=data").upload("study", [("w.csv", WORDS.encode()), ("r.csv", RECALLS.encode())])
    fields = reader.click("#find-matches").page.locator("#corrections input[name=right]")
    fields.nth(1).fill("do")
    fields.nth(0).fill("plum")
    fields.nth(0).press("Enter")
    reader.page.wait_for_selector("#corrections-title")
    assert fields.count() == 1 and fields.input_value() == "do"
