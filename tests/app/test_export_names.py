"""An output's suffix must name a format that we write, and a write-protected file stays as it is."""

import pytest
import trajlift_app as ta
from trajlift_app.commands import main

import trajlift_core as tl


@pytest.fixture(autouse=True)
def quick_html(monkeypatch, tmp_path):
    monkeypatch.setattr("trajlift_app.export.saving.offline_file", lambda scene, advance: b"<html>")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", ["a.xlsx", "a.JSON", "a.html.bak", "a.jpg"])
def test_an_unknown_suffix_is_refused(name, tmp_path, capsys):
    assert main(["export", "-o", name]) == 2
    assert ".svg, .png, .pdf, .csv or .html" in capsys.readouterr().err
    with pytest.raises(ValueError, match="We cannot write"):
        ta.Figure(4).save(name)
    assert not [*tmp_path.iterdir()]


@pytest.mark.parametrize("name", ["a.html", "a.HTM", "a", "a.csv"])
def test_other_names_are_written(name, tmp_path):
    assert main(["export", "--figure", "4", "-o", name]) == 0
    assert ((tmp_path / name).read_bytes() == b"<html>") == (name != "a.csv")


@pytest.mark.parametrize(
    "line",
    [
        "vectors --tau 1 -o",
        "table --recalls r.csv -o",
        "summary --recalls r.csv --report",
        "summary --recalls r.csv --save-settings",
        "predict m.safetensors --recalls r.csv -o",
        "train --recalls r.csv --label x -o",
        "benchmark st-xor --model steps -o",
    ],
)
def test_no_command_writes_a_workbook(line, tmp_path, capsys):
    assert main([*line.split(), "a.xlsx"]) == 2
    assert "a.xlsx: the name must end in" in capsys.readouterr().err and not [*tmp_path.iterdir()]


def test_a_write_protected_file_is_not_replaced(tmp_path, capsys):
    (file := tmp_path / "kept.html").write_text("kept")
    file.chmod(0o444)
    assert main(["export", "-o", file.name]) == 2 and "write-protected" in capsys.readouterr().err
    with pytest.raises(PermissionError, match="write-protected"):
        tl.Settings(tl.hkllt()).save(file)
    assert file.read_text() == "kept"
