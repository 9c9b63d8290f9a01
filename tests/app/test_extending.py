"""The worked examples of docs/development.md, applied to a copy of the project."""

import base64
import json
import re
import shutil
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose
from trajlift_app.state.figure_names import FIGURE_NUMBERS

import trajlift_core as tl
from tests.app.test_talks import tables_of
from tests.oracle import Dense
from tests.public_data import ROOT

pytestmark = pytest.mark.slow
USE = """
import json, runpy
runpy.run_path("app/app_hooks.py")  # imports this copy
import trajlift_app as ta
from trajlift_app.drawing.scene import Scene
from trajlift_app.export import films
from trajlift_app.server.visitor import Visitor
from trajlift_app.uploads import settings

state = ta.State()
figure, controls = ta.Figure("kept-heat", state), ta.Controls(state, "threshold")
controls.widgets["threshold_slider"].value = 20
found = {"heat": figure.data["curve"]["heat"].tolist(), "threshold": state.threshold}
found["saved"] = settings.capture(state).view["threshold"]
found["film"] = films.values_of("threshold", Scene.of(state), 3)
figure.save("figure.html")
ahead = {"key": "threshold", "values": ["0.3"], "figures": [32], "milliseconds": 50, "optional": False}
visitor = Visitor(ta.State(), "figure=kept-heat")
visitor.document(bokeh_url="unused")
found["ahead"] = visitor.answer({"ahead": ahead})["ahead"][0][32]["frames"][0]["level"]["heat"]
for lang in ("en", "zh"):
    found[lang] = Visitor(ta.State(), f"threshold=0.2&lang={lang}").document(bokeh_url="unused")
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
    guide = (ROOT / "docs/development.md").read_text(encoding="utf-8")
    if "kept-heat" not in FIGURE_NUMBERS:  # or someone has followed the guide in this checkout
        for diff in re.findall(r"```diff\n(.*?)```", guide, re.S):
            apply_diff(diff, tmp_path)
    done = subprocess.run([sys.executable, "-c", USE], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    found = json.loads(done.stdout)

    heat = np.array([Dense(tl.hkllt().to_tree(), 10).heat("desk", tau) for tau in (0, 1, 10)])
    assert_allclose(np.take(found["heat"], [0, 10, 100]), heat[:, 12], atol=1e-12)
    assert (found["threshold"], found["saved"], found["film"]) == (0.2, "0.2", [0, 0.5, 1])
    assert np.frombuffer(base64.b64decode(found["ahead"])).tolist() == [0.3, 0.3]
    for page in (found["en"], found["zh"]):
        assert 'id="fig-kept-heat-threshold"' in page and '"threshold": "0.2"' in page
    assert '"threshold":["0","0.1","0.2","0.3"' in tables_of(tmp_path / "figure.html")
