"""Pictures and films, opened again by other programs."""

import re
import shutil
import subprocess
from xml.etree import ElementTree

import imageio_ffmpeg
import numpy as np
import pytest
from PIL import Image, ImageSequence
from trajlift_app import Figure, State
from trajlift_app.commands import main

import trajlift_core as tl

pytestmark = [pytest.mark.browser, pytest.mark.usefixtures("browser")]


def export(*words):
    assert main(["export", *map(str, words)]) == 0


@pytest.mark.newest
def test_pictures_have_their_format_size_and_settings(tmp_path):
    export("--figure", "4,19", "--state", "rho=30&tau=2", "--width", "12cm", "-o", tmp_path / "f.SVG")
    cosines, clusters = (ElementTree.parse(tmp_path / f"f-{n}.SVG").getroot() for n in (4, 19))
    assert cosines.get("width") == "120mm" and "Invented cohort" in "".join(clusters.itertext())
    assert "HKLLT (16 words) · ρ = 30 · τ = 2 · “desk”" in [text.text for text in cosines.findall("{*}text")]

    export("--figure", 7, "--state", "theme=dark", "--width", "127mm", "--dpi", 200, "-o", tmp_path / "f.png")
    with Image.open(tmp_path / "f.png") as picture:
        assert (picture.format, picture.width, picture.getpixel((1, 1))) == ("PNG", 1000, (0x15, 0x18, 0x1C))
        assert (
            picture.info["dpi"] == pytest.approx((200, 200), abs=0.01) and len(picture.getcolors(10**6)) > 200
        )


def test_a_component_saves_a_pdf_whose_words_stay_text(tmp_path):
    if not shutil.which("pdftotext"):
        pytest.skip("pdftotext is absent: install poppler to check PDF files")
    words = ["<b>x</b>", "$$y$$", "a&b", "</svg>"]
    state = State(hierarchy=tl.Hierarchy({"one": words[:2], "two": words[2:]}))
    Figure(2, state).save(path := tmp_path / "weights.pdf", width="100 mm")
    info, text = (
        subprocess.check_output(words, text=True) for words in (["pdfinfo", path], ["pdftotext", path, "-"])
    )
    assert re.search(r"Pages: +1\n", info) and state.figure == ()
    assert float(re.search(r"size: +([\d.]+) x", info)[1]) == pytest.approx(100 / 25.4 * 72, abs=1)
    assert all(word in text for word in words) and "4 words in 2 categories" in text


def test_a_film_sweeps_from_one_hot_to_uniform(tmp_path, capsys):
    export("--figure", 4, "--sweep", "tau", "--frames", 8, "--width", 501, "-o", tmp_path / "f.mp4")
    assert "100%" in capsys.readouterr().err
    about, *frames = imageio_ffmpeg.read_frames(str(tmp_path / "f.mp4"))
    assert (about["codec"], about["pix_fmt"][:7], about["size"][0], len(frames)) == (
        "h264",
        "yuv420p",
        500,
        8,
    )
    pictures = np.array([np.frombuffer(frame, np.uint8).reshape(-1, 500, 3).mean(axis=2) for frame in frames])
    assert (np.diff(pictures[:, 60:300, 150:400].mean(axis=(1, 2))) < 0).all()
    assert (abs(np.diff(pictures[:, :35, 380:], axis=0)).max(axis=(1, 2)) > 100).all()  # the printed τ

    Figure(9).save(tmp_path / "f.gif", sweep="latency", frames=4)
    with Image.open(tmp_path / "f.gif") as film:
        colours = [np.array(frame.convert("RGB"), int)[80:] for frame in ImageSequence.Iterator(film)]
    lost_heat = [((one[..., 2] - one[..., 0]) > 40).sum() for one in colours]
    assert len(colours) == 4 and colours[0].shape[1] == 960 and (np.diff(lost_heat) > 0).all()
