"""Options that cannot give a picture are refused before any browser starts."""

import pytest
from trajlift_app.commands import main


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--height 60mm -o f.pdf", "needs a width too"),
        ("--width 85mm --height tall -o f.pdf", "height=tall"),
        ("--width 800 --height 20 -o f.png", "20 pixels high"),
        ("--font-size 1 -o f.pdf", "font size=1"),
        ("--font-size nan -o f.pdf", "font size=nan"),
        ("--width 10000 --font-size 4pt -o f.png", "4 pt is too small"),
        (f"--title {'x' * 301} -o f.svg", "301 characters"),
        ("--bare -o f.csv", "“bare” is for a picture"),
        ("--columns 2 -o f.html", "“columns” is for a picture"),
        ("--columns 0 -o f.pdf", "columns=0"),
        ("--figure 1-14,16-31 --columns 4 -o f.pdf", "at most 26 figures"),
        ("--columns 2 --sweep tau -o f.gif", "cannot have columns"),
        ("--plot 2 -o f.pdf", "Figure 4 has no plot 2"),
        ("--figure 18 --plot 3 -o f.pdf", "Figure 18 has no plot 3"),
        ("--sweep tau --width 3840 --height 3000 -o f.mp4", "at most 2,448 high"),
    ],
)
def test_a_bad_option_is_named(options, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delattr("trajlift_app.export.saving.open_renderer")
    assert main(["export", "--figure", "4", *options.split()]) == 2
    assert cause in capsys.readouterr().err and not any(tmp_path.iterdir())
