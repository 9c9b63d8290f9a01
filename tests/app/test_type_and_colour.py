"""The fonts have what the pages need, and each colour can be told from the others."""

import base64
import io
import itertools
import re

import numpy as np
import pytest
from fontTools.ttLib import TTFont
from trajlift_app.drawing.style import PALETTES
from trajlift_app.text import read, text_for
from trajlift_app.text.fonts import label_fonts, prose_fonts

# Linear RGB as it is seen with full protanopia, deuteranopia and tritanopia (Machado and others, 2009).
VISIONS = {
    "usual": np.eye(3),
    "protan": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deutan": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritan": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
TO_SHARES_OF_WHITE = np.array([[0.434, 0.376, 0.190], [0.213, 0.715, 0.072], [0.018, 0.109, 0.873]])


def fonts_in(css):
    return [TTFont(io.BytesIO(base64.b64decode(data))) for data in re.findall(r"base64,([^)]*)", css)]


def test_the_fonts_are_small_and_have_every_character_of_the_english_text():
    assert len(label_fonts() + prose_fonts()) <= 400_000
    regular, _, signs = (font.getBestCmap() for font in fonts_in(label_fonts()))
    used = {ord(letter) for text in text_for("en").strings.values() for letter in text} - {10, ord("⊙")}
    assert used - regular.keys() - signs.keys() == set()
    assert "MATH" in fonts_in(prose_fonts())[-1]


def lab(colour, vision):
    rgb = np.array([*bytes.fromhex(colour[1:])]) / 255
    linear = np.where(rgb < 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    xyz = TO_SHARES_OF_WHITE @ np.clip(VISIONS[vision] @ linear, 0, 1)
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116)
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


def least_difference(colours, vision):
    pairs = itertools.combinations([lab(colour, vision) for colour in colours], 2)
    return min(np.linalg.norm(one - other) for one, other in pairs)


@pytest.mark.parametrize("theme", PALETTES)
def test_colours_with_different_meanings_differ_for_colour_blind_readers_too(theme):
    palette = PALETTES[theme]
    reserved = [*palette.levels[:3], palette.pause, palette.heat[3]]
    assert least_difference([*reserved, *palette.categories], "usual") > 24
    for vision in VISIONS:
        assert least_difference(reserved, vision) > 18
        assert least_difference(palette.categories[:4], vision) > 20
        assert least_difference(palette.categories, vision) > 12


def test_a_term_of_a_formula_has_the_colour_of_its_mark():
    css = read("css/page.css")
    for level, name in enumerate(("words", "categories", "domains")):
        assert re.findall(rf"--{name}: (#\w+)", css) == [one.level(level) for one in PALETTES.values()]
    assert re.findall(r"--pause: (#\w+)", css) == [one.pause for one in PALETTES.values()]
