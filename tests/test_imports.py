"""The direction of imports, as pyproject.toml states it, those inside functions included."""

import os
import shutil
import subprocess
import sys

from tests.public_data import ROOT


def lint_imports(folder):
    code = "import sys; from importlinter.cli import lint_imports; sys.exit(lint_imports(no_cache=True))"
    environment = os.environ | {"PYTHONPATH": str(folder), "PYTHONUTF8": "1"}
    return subprocess.run(
        [sys.executable, "-c", code], cwd=folder, env=environment, capture_output=True, text=True
    )


def test_imports_run_downwards_and_a_hidden_cycle_is_noticed(tmp_path):
    for source, target in (("app", "trajlift_app"), ("trajlift_core", "trajlift_core")):
        shutil.copytree(ROOT / source, tmp_path / target, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    assert (done := lint_imports(tmp_path)).returncode == 0, done.stdout + done.stderr
    with (tmp_path / "trajlift_app/state/values.py").open("a") as file:
        file.write("def hidden():\n    from .state import State\n")
    assert "No cycles BROKEN" in lint_imports(tmp_path).stdout
