"""Numbers and labels as they are printed."""

import math

_SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


class Count(int):
    """A count that brings its noun: "{n:word|words}" gives "1 word" or "1,200 words"."""

    def __format__(self, nouns: str) -> str:
        return f"{int(self):,} {nouns.split('|')[self != 1]}" if nouns else f"{int(self):,}"


def power(exponent: int) -> str:
    """A power of ten in Unicode, which survives in SVG editors where TeX does not."""
    return f"{10.0**exponent:g}" if -2 <= exponent <= 3 else "10" + str(exponent).translate(_SUPERSCRIPT)


def num(value: float) -> str:
    """A number for reading: three significant digits, and no e-notation."""
    if not math.isfinite(value):
        return "–"
    if value == 0 or 1e-4 <= abs(value) < 999.5:
        return f"{value:.3g}"
    if 1 < abs(value) < 1e6:
        return f"{value:,.0f}"
    mantissa, exponent = f"{value:.2e}".split("e")
    return f"{float(mantissa):g}×10{str(int(exponent)).translate(_SUPERSCRIPT)}"


def percent(share: float) -> str:
    """A share that reads 0% or 100% only when it nearly is."""
    if not math.isfinite(share):
        return "–"
    return f"{share:.1%}" if 0.0005 <= share < 0.01 or 0.99 < share < 0.9995 else f"{share:.0%}"


def format_float(value: float) -> str:
    """A number for a link: the shortest text that reads back as the same float."""
    return repr(float(value) + 0.0).removesuffix(".0").replace("e+", "e")


def clip(label: str, most: int = 15) -> str:
    """A label short enough for an axis. Tooltips carry the whole of it."""
    width = 0.0
    for at, letter in enumerate(label):
        width += 2 if letter >= "\u2e80" else 1.25 if letter.isupper() else 1
        if width > most and at < len(label) - 1:
            return label[:at].rstrip() + "…"
    return label
