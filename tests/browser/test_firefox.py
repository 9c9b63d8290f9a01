"""A short pass in Firefox: drawing, a drag, Back, a PNG and the offline file."""

import numpy as np
import pytest
from PIL import Image
from trajlift_app import Figure

import trajlift_core as tl
from tests.browser.reference import close
from tests.driver import SOURCES
from tests.firefox import NO_FIREFOX, find_firefox, firefox
from tests.oracle import Dense

pytestmark = pytest.mark.browser
DENSE = Dense(tl.hkllt().to_tree(), 10)
CURRENT = "['idle', 'quiet'].includes(document.body.dataset.state)"
COLOURS = """(() => {
  const { canvas } = [...Bokeh.index].find((view) => view.model.name === "figure-7").export("png");
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return new Set(new Uint32Array(data.buffer)).size;
})()"""


def drags_figure_7(tab):
    tab.wait_for(CURRENT)
    tab.evaluate("document.getElementById('figure-7').scrollIntoView({block: 'center'})")
    tab.wait_for(f"document.querySelector('#figure-7 .drawn') && {CURRENT} && {COLOURS} > 100")
    tab.press(".handle.line", 60, inside="figure-7")
    tab.wait_for(f"Number(new URLSearchParams(location.search).get('tau')) > 1.5 && {CURRENT}")
    tau = float(tab.evaluate("new URLSearchParams(location.search).get('tau')"))
    means = [DENSE.cosines(tau)[DENSE.distance == d].mean() for d in (1, 2, 3)]
    close(tab.evaluate(f"({SOURCES})(7).points.cosine"), means)
    return tau


def test_in_firefox(server, tmp_path):
    if not find_firefox():
        pytest.skip(NO_FIREFOX)
    Figure(7).save(file := tmp_path / "seven.html")
    with firefox(tmp_path) as tab:
        tab.open(server.url)
        tab.wait_for("document.querySelector('input[data-key=replay]').value > 5")
        tau = drags_figure_7(tab)
        tab.press("#figure-7 .menu summary")
        tab.press("#figure-7 [data-menu=png]")
        picture = tmp_path / "trajlift-figure-7.png"
        tab.wait_for(lambda: picture.exists() and picture.read_bytes().endswith(b"IEND\xaeB`\x82"))
        pixels = np.array(Image.open(picture).convert("RGB"))
        assert (
            pixels.shape[1] >= 1400 and (pixels == (0x9F, 0x14, 0x62)).all(axis=2).sum() > 1000
        )  # one curve

        tab.press("#to-data")
        tab.wait_for("location.search.includes('page=data') && !!document.getElementById('your-files')")
        tab.back()
        tab.wait_for(f"Number(document.getElementById('bar-tau-box')?.value) === {tau} && {CURRENT}")

        tab.open(file.as_uri())
        drags_figure_7(tab)
        assert tab.errors == []
