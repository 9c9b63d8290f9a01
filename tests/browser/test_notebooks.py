"""The Panel components in JupyterLab, and in a notebook converted to HTML."""

import re
import subprocess
import sys

import nbformat
import pytest

from tests.browser.component_pages import click_row, shows
from tests.driver import running

pytestmark = pytest.mark.browser
CELLS = [
    "import panel as pn, trajlift_app as ta\nshown = ta.show([4, 7], rho=30)\nshown",
    "shown.state.tau = 2\nprint('chosen:', shown.state.word)",
]


@pytest.fixture
def notebook(tmp_path, monkeypatch):
    for name in ("CONFIG", "DATA", "RUNTIME"):
        monkeypatch.setenv(f"JUPYTER_{name}_DIR", str(tmp_path / name))
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    cells = [nbformat.v4.new_code_cell(code) for code in CELLS]
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), tmp_path / "talk.ipynb")
    return tmp_path / "talk.ipynb"


@pytest.mark.long
def test_figures_are_live_in_jupyterlab_before_and_after_a_reload(reader, notebook):
    command = [
        sys.executable,
        "-m",
        "jupyterlab",
        "--no-browser",
        "--allow-root",
        "--port={port}",
        "--ip=localhost",
    ]
    command += [
        "--IdentityProvider.token=test",
        "--LabApp.news_url=None",
        "--LabApp.extension_manager=readonly",
    ]
    command += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    with running(command, "/lab/tree/talk.ipynb?token=test", notebook.parent) as lab:
        tab = reader(1400, 1100)
        page = tab.page
        page.on("dialog", lambda dialog: dialog.accept())

        def run(cell):
            page.get_by_text(re.compile(r"\| Idle")).wait_for()
            page.locator(".jp-Cell .cm-content").nth(cell).click()
            page.keyboard.press("Control+Enter")

        for row, word in ((5, "Switzerland"), (1, "aunt")):
            page.goto(lab.url)
            run(0)
            shows(page, 30, "meso")
            page.get_by_label("ρ", exact=True).fill("12")
            page.keyboard.press("Enter")
            shows(page, 12, "meso")
            click_row(page, row)
            page.wait_for_function(
                "([box, word]) => box.value === word",
                arg=[page.get_by_label("word", exact=True).element_handle(), word],
            )
            run(1)
            page.get_by_text(f"chosen: {word}").wait_for()
            shows(page, 12, 2)
        tab.problems[:] = [problem for problem in tab.problems if problem.startswith("asked for")]
        page.close()


def test_a_notebook_converted_to_html_shows_the_figures(reader, notebook):
    subprocess.run([sys.executable, "-m", "nbconvert", "--execute", "--to=html", notebook], check=True)
    tab = reader(offline=True)
    tab.page.goto(notebook.with_suffix(".html").as_uri())
    shows(tab.page, 30, "meso")
    assert tab.page.locator("canvas").first.bounding_box()["height"] > 200
    tab.problems.clear()  # nbconvert's own template asks for MathJax and RequireJS
