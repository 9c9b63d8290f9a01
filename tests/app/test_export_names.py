"""A name whose suffix is no format of ours gets HTML, and a warning."""

import pytest
import trajlift_app as ta
from trajlift_app.commands import main


@pytest.fixture(autouse=True)
def quick_html(monkeypatch):
    monkeypatch.setattr("trajlift_app.export.saving.offline_file", lambda scene, advance: b"<html>")


@pytest.mark.parametrize("name", ["a.xlsx", "a.JSON", "a.html.bak"])
def test_an_unknown_suffix_is_warned_about(name, tmp_path, capsys):
    assert main(["export", "-o", str(tmp_path / name)]) == 0
    told = capsys.readouterr().err
    assert told.startswith("warning: ") and ".svg, .png, .pdf, .gif, .mp4 and .csv" in told
    assert (tmp_path / name).read_bytes() == b"<html>"
    with pytest.warns(UserWarning, match="is written as HTML") as caught:
        ta.Figure(4).save(tmp_path / name)
    assert caught[0].filename == __file__


@pytest.mark.parametrize("name", ["a.html", "a.HTM", "a", "a.csv"])
def test_other_names_are_not(name, tmp_path, capsys, recwarn):
    assert main(["export", "--figure", "4", "-o", str(tmp_path / name)]) == 0
    ta.Figure(4).save(tmp_path / name)
    assert "warning" not in capsys.readouterr().err
    assert not [one for one in recwarn if "HTML" in str(one.message)]
