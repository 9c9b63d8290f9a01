"""A speaker's own data, from the command line to a slide."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.driver import free_port, panel_serve, running
from tests.public_data import ROOT, public

pytestmark = pytest.mark.browser
CLIPBOARD = {"permissions": ["clipboard-read", "clipboard-write"]}
WORDS = b"word,category\ncat,pets\ndog,pets\nfig,fruit\nplum,fruit\n"
RECALLS = b"subject,word,onset\nP1,cat,1\nP1,dog,2\nP1,fig,6\nP2,plum,1\nP2,fig,3\nP2,dog,9\n"


def copy_link(page, number):
    page.look_at(number).click(f"#figure-{number} .menu summary").click(f"#figure-{number} [data-menu=link]")
    return page.page.evaluate("navigator.clipboard.readText()")


@pytest.mark.newest
def test_the_bare_command_serves_data_and_each_visitor_has_their_own_state(reader, tmp_path):
    (tmp_path / "words.csv").write_bytes(WORDS)
    (tmp_path / "recalls.csv").write_bytes(RECALLS)
    files = ["--hierarchy", tmp_path / "words.csv", "--recalls", tmp_path / "recalls.csv"]
    with panel_serve("app", "--args", *files, "--onset", "onset", "--state", "rho=30&theme=dark") as server:
        page = reader(**CLIPBOARD).open(f"{server.url}?figure=18")
        assert "1.5 s within a category and 5 s at a switch" in page.caption("switches")
        page.open(f"{server.url}?sequence=P2&theme=light").type("bar-rho", 4).choose("bar-word", "plum")
        link, other = copy_link(page, 9), reader()
        assert page.text("#notes").startswith("Copied") and "list=served" in link
        assert other.open(link).figure("pause")["steps"]["label"][0] == "1 plum"
        assert other.page.locator("html.light").count() and other.page.input_value("#bar-rho-box") == "4"
        assert page.click("#reset").page.input_value("#bar-rho-box") == "30"
        assert "made from an upload" in other.open(f"{server.url}?list=upload&figure=19").text("#notes")
        assert "Anyone who" not in server.log() and "Traceback" not in server.log()
        for one in (page, other):
            one.page.close()


@pytest.mark.parametrize("bare", [False, True])
def test_a_file_that_cannot_be_read_stops_the_server(bare):
    panel = [sys.executable, "-m", "panel", "serve", "app", "--address", "localhost"]
    start = panel if bare else [Path(sys.executable).with_name("trajlift"), "serve"]
    words = [*start, "--port", str(free_port()), *["--args"] * bare, "--recalls", "absent.csv"]
    done = subprocess.run(words, cwd=ROOT, capture_output=True, text=True, timeout=90)
    assert done.returncode == 2 and "absent.csv" in done.stderr and "Traceback" not in done.stderr


def test_copying_a_link_to_an_upload_says_what_it_lacks_and_offers_the_file(visit, reader, tmp_path):
    page = visit(**CLIPBOARD).drop("hierarchy", ("w.csv", WORDS))
    page.drop("recalls", ("r.csv", RECALLS.replace(b"onset", b"onset_s")))
    copy_link(page, 18)
    assert "holds none of your data" in page.text("#notes") and "Copied" not in page.text("#notes")
    (file := tmp_path / "slide.html").write_bytes(page.download("#notes [data-action]"))
    offline = reader(offline=True).open(file.as_uri())
    people = offline.figure("switches")["participants"]
    assert (people["within"].tolist(), people["switch"].tolist()) == ([1, 2], [4, 6])
    assert {*people["label"]} == {"a participant"} and "no participant’s id" in offline.text(".small-print")
    assert page.figure("switches")["participants"]["label"].tolist() == ["P1", "P2"]


def test_the_documented_deck(reader, node_modules, tmp_path):
    script = re.search(
        r"```sh\n(#!/bin/sh.*?)```", (ROOT / "docs/talks.md").read_text(encoding="utf-8"), re.S
    )[1]
    making, serving = script.strip().rsplit("\n", 1)
    for name in ("catfr_hierarchy.csv", "catfr_recalls.csv"):
        shutil.copy(public(f"catfr/{name}"), tmp_path)
    shutil.copytree(node_modules / "reveal.js/dist", tmp_path / "node_modules/reveal.js/dist")
    port, env = free_port(), {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    quicker = making.replace("5006", str(port)).replace("--sweep", "--frames 4 --sweep")
    command = ["sh", "-c", f"{quicker}\nexec {serving} --port {port}"]
    with running(command, cwd=tmp_path, env=env, port=port):
        deck = reader()
        deck.page.goto((tmp_path / "deck.html").as_uri())
        deck.frame = deck.page.wait_for_selector("iframe").content_frame()
        assert "2.31 s within a category and 4.44 s at a switch" in deck.settle().caption("switches")
        deck.page.evaluate("Reveal.slide(2)")
        deck.page.wait_for_function("document.querySelector('video').videoWidth === 1920")
        assert deck.page.evaluate("document.querySelector('img').naturalWidth") > 0
        deck.page.close()
