"""Runs the unit tests of the browser code, which are in tests/js, with Node's own test runner."""

import shutil
import subprocess

import pytest

from tests.public_data import ROOT

FILES = sorted((ROOT / "tests/js").glob("*.test.js"))


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.name)
def test_node(file):
    if not shutil.which("node"):
        pytest.skip("Node.js is absent: install version 20 or later to test the browser code")
    done = subprocess.run(["node", "--test", file], capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
