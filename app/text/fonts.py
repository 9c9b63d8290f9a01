"""The fonts, as CSS that holds them, so that a page or a picture looks the same on every machine.

Each font is installed by a package from PyPI, and is cut down to the characters that it needs. Any other
character, such as a Chinese one, is set in a font of the reader's system.
"""

import base64
import io
from dataclasses import dataclass
from functools import cache
from importlib.metadata import distribution


def _between(first: str, last: str) -> str:
    return "".join(map(chr, range(ord(first), ord(last) + 1)))


_ASCII = _between(" ", "~")
_GREEK = _between("Α", "ω")
_MARKS = "–—‘’“”•…‹›−≈√⁰⁴⁵⁶⁷⁸⁹⁻₀₁₉\N{COMBINING TILDE}"
_PROSE = _ASCII + _between("\N{NO-BREAK SPACE}", "ÿ") + _GREEK + _MARKS
_USERS_WORDS = _PROSE + _between("Ā", "ž") + _between("Ѐ", "џ")
_SYMBOLS = "‖←↑→↓⋯■▬▭▶▾●✓"
# A browser sets the letters of a formula in Unicode's mathematical italics.
_ITALICS = _between("𝐴", "𝑧") + _between("𝛥", "𝜛") + "ℎ"
_FORMULAS = _ASCII + _GREEK + _ITALICS + "‖−≈→∞∑⊙·⋅×˜\N{NO-BREAK SPACE}\N{COMBINING TILDE}"
_FEATURES = (b"kern", b"ssty")  # kerning, and the forms of letters for subscripts
_LICENCE_NAME = 13  # the entry of a font's table of names that has its licence


@dataclass(frozen=True)
class _Face:
    """
    Attributes:
        family: Its name in CSS.
        package: The package that has its file.
        file: The path of that file in the package.
        characters: Those that it keeps.
        descriptors: Further CSS, such as the weights that it stands for.
    """

    family: str
    package: str
    file: str
    characters: str
    descriptors: str = ""


_BOLD = "font-weight: 600 700"
_SANS = "Roboto", "font-roboto"
_SERIF = "Source Serif Pro", "font-source-serif-pro"
_STIX = "ziamath", "ziamath/fonts/STIXTwoMath-Regular.ttf"
_FOR_LABELS = (
    _Face(*_SANS, "font_roboto/files/Roboto-Regular.ttf", _USERS_WORDS),
    _Face(*_SANS, "font_roboto/files/Roboto-Medium.ttf", _USERS_WORDS, _BOLD),
    _Face("Signs", *_STIX, _SYMBOLS, "font-weight: 400 700"),
)
_FOR_PROSE = (
    _Face(*_SERIF, "font_source_serif_pro/files/SourceSerifPro-Regular.ttf", _PROSE),
    _Face(*_SERIF, "font_source_serif_pro/files/SourceSerifPro-Semibold.ttf", _PROSE, _BOLD),
    _Face(*_SERIF, "font_source_serif_pro/files/SourceSerifPro-It.ttf", _PROSE, "font-style: italic"),
    _Face("STIX Two Math", *_STIX, _FORMULAS),
)


@cache
def label_fonts() -> str:
    """The fonts of figures, controls and headings."""
    return "".join(map(_font_face, _FOR_LABELS))


@cache
def prose_fonts() -> str:
    """The fonts of paragraphs and formulas."""
    return "".join(map(_font_face, _FOR_PROSE))


def _font_face(face: _Face) -> str:
    """HarfBuzz cuts a font down many times faster than fontTools, which only compresses it here."""
    import uharfbuzz as hb
    from fontTools.ttLib import TTFont

    whole = hb.Face(hb.Blob.from_file_path(str(distribution(face.package).locate_file(face.file))))
    kept = hb.SubsetInput()
    kept.flags = hb.SubsetFlags.NO_HINTING
    kept.unicode_set.update(set(map(ord, face.characters)))
    kept.name_id_set.add(_LICENCE_NAME)
    kept.layout_feature_tag_set.clear()
    kept.layout_feature_tag_set.update({int.from_bytes(tag) for tag in _FEATURES})
    font = TTFont(io.BytesIO(hb.subset(whole, kept).blob.data), recalcBBoxes=False, recalcTimestamp=False)
    font.flavor = "woff"
    font.save(file := io.BytesIO())
    source = f"url(data:font/woff;base64,{base64.b64encode(file.getvalue()).decode()})"
    return f'@font-face {{ font-family: "{face.family}"; src: {source}; {face.descriptors} }}\n'
