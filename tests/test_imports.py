"""The direction of imports, as pyproject.toml states it, those inside functions included."""

import ast
import os
import re
import shutil
import subprocess
import sys
import tomllib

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


def test_a_state_loads_no_reader_and_no_classifier():
    code = "import sys, trajlift_app; trajlift_app.State(); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    unwanted = {"trajlift_core.files", "trajlift_core.classifier", "trajlift_core.vectors"}
    assert "trajlift_core.diffusion" in loaded
    assert loaded & {*unwanted, "chardet", "clevercsv", "safetensors", "pandas", "bokeh"} == set()


def test_every_package_that_the_source_imports_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = project["optional-dependencies"]
    requirements = [*project["dependencies"], *extras["train"], *extras["pictures"]]
    declared = {re.match(r"[\w-]+", text)[0].replace("-", "_") for text in requirements}
    imported = set()
    for path in [*(ROOT / "app").rglob("*.py"), *(ROOT / "trajlift_core").rglob("*.py")]:
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.partition(".")[0])
    package_names = {
        "yaml": "pyyaml",
        "PIL": "pillow",
        "markdown_it": "markdown_it_py",
        "fontTools": "fonttools",
        "pptx": "python_pptx",
    }
    with_fonts = {"font_roboto", "font_source_serif_pro", "ziamath"}  # only their files are read
    needed = imported - sys.stdlib_module_names - {"trajlift_app", "trajlift_core"}
    assert {package_names.get(name, name) for name in needed} == declared - with_fonts
