"""The worked examples of docs/development.md, applied to a copy of the project."""

import json
import re
import shutil
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose

import trajlift_core as tl
from tests.oracle import Dense
from tests.public_data import ROOT

pytestmark = pytest.mark.slow
USE = """
import json, runpy
runpy.run_path("app/app_hooks.py")  # imports this copy
import trajlift_app as ta
from trajlift_app.server.visitor import Visitor
from trajlift_app.uploads import settings

state = ta.State()
figure, controls = ta.Figure("kept-heat", state), ta.Controls(state, "whole_category")
found = {"word": figure.data["curve"]["heat"].tolist()}
controls.widgets["whole_category"].value = True
found["category"] = figure.data["curve"]["heat"].tolist()
found["saved"] = settings.capture(state).view["whole_category"]
figure.save("figure.html")
for lang in ("en", "zh"):
    found[lang] = Visitor(ta.State(), f"whole_category=1&lang={lang}").document(bokeh_url="unused")
print(json.dumps(found))
"""


def apply_diff(diff, folder):
    for name, body in re.findall(r"\+\+\+ (\S+)\n((?:(?!\+\+\+).*\n)*)", diff):
        lines = body.splitlines(keepends=True)
        old, new = ("".join(line[1:] for line in lines if line[0] in signs) for signs in (" -", " +"))
        path = folder / name
        text = path.read_text(encoding="utf-8") if old else ""
        assert not old or text.count(old) == 1, (name, old)
        path.write_text(text.replace(old, new), encoding="utf-8")


def test_the_new_figure_and_the_new_key_work_everywhere(tmp_path):
    for name in ("app", "assets", "trajlift_core"):
        shutil.copytree(ROOT / name, tmp_path / name)
    for diff in re.findall(
        r"```diff\n(.*?)```", (ROOT / "docs/development.md").read_text(encoding="utf-8"), re.S
    ):
        apply_diff(diff, tmp_path)
    done = subprocess.run([sys.executable, "-c", USE], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    found = json.loads(done.stdout)

    heat = np.array([Dense(tl.hkllt().to_tree(), 10).heat("desk", tau) for tau in (0, 1, 10)])
    assert_allclose(np.take(found["word"], [0, 10, 100]), heat[:, 12], atol=1e-12)
    assert_allclose(np.take(found["category"], [0, 10, 100]), heat[:, 12:].sum(axis=1), atol=1e-12)
    assert found["saved"] == "1"
    for page in (found["en"], found["zh"]):
        assert 'id="fig-kept-heat-whole_category"' in page and '"whole_category": "1"' in page
    assert '"whole_category": ["0", "1"]' in (tmp_path / "figure.html").read_text(encoding="utf-8")
