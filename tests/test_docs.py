"""The manual's worked examples run and print what the pages show, and its links lead somewhere."""

import re
import shlex
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

import pytest
from trajlift_app import State
from trajlift_app.commands import main
from trajlift_app.state import link

from tests.driver import NO_CHROMIUM
from tests.public_data import ROOT

pytestmark = pytest.mark.slow
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCED = re.compile(r"^```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)

# Commands that install, start a server, train a network or export the whole page. Other tests cover them.
TOO_SLOW = re.compile(r"pip install|trajlift serve|trajlift export -o|.* --model ")

# A page, and the heading of a section whose examples run. None stands for the text above the first section.
# The pages on links and teaching open with an address, which the test of addresses checks.
EXAMPLES = [
    ("getting-started", "Give a talk"),
    ("getting-started", "Analyse your recalls"),
    ("method", None),
    ("graphs", None),
    ("graphs", "Similarities and vectors"),
    ("networks", None),
    ("networks", "From NetworkX to an embedding layer"),
    ("talks", None),
    ("talks", "A picture"),
    ("talks", "A sheet for a paper"),
    ("talks", "A slide"),
    ("components", None),
    ("recipes", "Free recall"),
    ("recipes", "Verbal fluency"),
    ("files", "In Python"),
    ("analysis", None),
    ("analysis", "The next-word test"),
    ("classifier", None),
    ("vectors", None),
]


class Block(NamedTuple):
    language: str
    text: str
    file_name: str | None  # set if the sentence above the block ends like "Save it as `words.csv`:"


def blocks_in(page, heading):
    opening, *sections = (ROOT / "docs" / f"{page}.md").read_text("utf-8").split("\n## ")
    text = opening
    if heading:
        (text,) = (section for section in sections if section.startswith(f"{heading}\n"))
    for match in FENCED.finditer(text):
        named = re.search(r"\sas\s`([\w.]+)`:\s*\Z", text[: match.start()])
        yield Block(match[1], match[2], named[1] if named else None)


def run_commands(script, capsys):
    """Run each ``trajlift`` command of a script, and return what a terminal would show."""
    printed = ""
    for line in script.replace("\\\n", " ").splitlines():
        if TOO_SLOW.match(line) or not line or line.startswith("#"):
            continue
        program, *arguments = shlex.split(line, comments=True)
        assert program == "trajlift"
        status = main(arguments)
        out, err = capsys.readouterr()
        if "need Chrome, Edge or Chromium" in err:
            pytest.skip(NO_CHROMIUM)
        assert status == 0, err
        if "-o" in arguments:
            assert Path(arguments[arguments.index("-o") + 1]).stat().st_size
        printed += err + out
    # A progress bar redraws its line after a carriage return. The pages leave the bars out.
    return "\n".join(line for line in printed.split("\n") if "\r" not in line)


@pytest.mark.browser  # some examples export a picture
@pytest.mark.parametrize(("page", "heading"), EXAMPLES)
def test_an_example_runs_and_prints_what_the_page_shows(page, heading, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    blocks = list(blocks_in(page, heading))
    # Several pages use the two invented files from Getting started.
    for block in [*blocks_in("getting-started", "Analyse your recalls"), *blocks]:
        if block.file_name:
            Path(block.file_name).write_text(block.text, "utf-8")

    printed = None
    for block in blocks:
        if block.language == "sh":
            printed = run_commands(block.text, capsys)
        elif block.language == "python":
            if "import torch" in block.text:
                pytest.importorskip("torch")
            exec(block.text, {})
            printed = capsys.readouterr().out
        elif not block.file_name:
            assert block.text in printed
    assert printed is not None, "The section has no example."


@pytest.mark.parametrize("page", ["getting-started", "graphs", "links", "teaching"])
def test_the_addresses_of_the_app_have_valid_settings(page):
    text = (ROOT / "docs" / f"{page}.md").read_text("utf-8")
    queries = re.findall(r"<http://localhost:5006/app\?(.*?)>", text)
    assert queries
    for query in queries:
        link.open_strictly(State(), query)


def prose(path):
    return FENCED.sub("", path.read_text("utf-8"))


def anchors(path):
    """The anchors that GitHub gives a page's headings."""
    headings = re.findall(r"^#+ (.*)", prose(path), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_relative_links_and_anchors_resolve(page):
    without_code = re.sub(r"`[^`]*`", "", prose(page))
    broken = []
    for target in re.findall(r'(?:\]\(|<img src=")([^)"]+)', without_code):
        if "://" in target:
            continue
        name, _, anchor = unquote(target).partition("#")
        path = page.parent / name if name else page
        if not path.exists() or (anchor and anchor not in anchors(path)):
            broken.append(target)
    assert not broken
