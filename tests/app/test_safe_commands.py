"""The commands on a narrow console, with clashing outputs, a full disk and a kill."""

import os
import re
import signal
import subprocess
import sys

import pytest
from trajlift_app.commands import _COMMANDS, main

import trajlift_core as tl
from tests.public_data import ROOT
from trajlift_core import examples

pytestmark = pytest.mark.slow
TRAJLIFT = [sys.executable, "-c", "import sys; from trajlift_app.commands import main; sys.exit(main())"]


@pytest.fixture
def recalls(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "r.csv").write_text("id,word,t\nA,desk,1\nA,lamp,2\n")
    return ["--recalls", "r.csv", "--onset", "t"]


@pytest.mark.parametrize("command", _COMMANDS)
def test_help_is_plain_ascii(command, capsys):
    with pytest.raises(SystemExit):
        main([command, "--help"])
    assert capsys.readouterr().out.isascii()


@pytest.mark.parametrize("other", ["out.csv", "./out.csv", "OUT.csv"])
def test_two_outputs_cannot_share_a_name(recalls, other, capsys):
    assert main(["summary", *recalls, "-o", "out.csv", "--report", other]) == 2
    assert "two outputs" in capsys.readouterr().err and os.listdir() == ["r.csv"]


def test_no_output_is_written_if_one_cannot_be(recalls, capsys):
    assert main(["summary", *recalls, "-o", "out.csv", "--report", "absent/rows.csv"]) == 2
    assert "absent/rows.csv" in capsys.readouterr().err and os.listdir() == ["r.csv"]


def test_a_failed_write_names_its_file(recalls, capsys, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    assert main(["lift", *recalls, "-o", "out.npz"]) == 2
    assert "No space left on device: 'out.npz'" in capsys.readouterr().err and os.listdir() == ["r.csv"]


def test_a_kill_leaves_no_partial_file(recalls):
    slow_disk = "import os, time; os.fsync = lambda _: (print('writing', flush=True), time.sleep(60)); "
    command = [*TRAJLIFT[:-1], slow_disk + TRAJLIFT[-1], "lift", *recalls, "-o", "out.npz"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert "writing\n" in process.stdout and len(os.listdir()) == 2
        process.terminate()
    assert process.returncode == 128 + signal.SIGTERM and os.listdir() == ["r.csv"]


def test_the_documented_batches_cover_every_sequence(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "words.csv").write_bytes(examples.templates(tl.hkllt())["hierarchy.csv"])
    rows = (f"s{k},1,{word},{t}" for k in range(230) for t, word in enumerate(["desk", "lamp"]))
    (tmp_path / "recalls.csv").write_text("\n".join(["subject,list,word,onset_s", *rows]))
    code = re.search(r"```python\n(.*?)```", (ROOT / "docs/files.md").read_text("utf-8"), re.S)[1]
    exec(code, names := {})
    assert names["start"] == 200 and names["batch"].residual.shape == (30, 2, 3, 16)
