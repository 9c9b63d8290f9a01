"""Numbers and labels as they are printed."""

import math

_SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


class Count(int):
    """A count that is formatted with its noun: "{n:word|words}" gives "1 word" or "1,200 words"."""

    def __format__(self, nouns: str) -> str:
        number = f"{int(self):,}"
        if not nouns:
            return number
        forms = nouns.split("|")
        noun = forms[0] if self == 1 else forms[1]
        return f"{number} {noun}"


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
    """A share as a percentage. Near 0% and 100% it gets a decimal, so that 99.7% is not shown as 100%."""
    if not math.isfinite(share):
        return "–"
    return f"{share:.1%}" if 0.0005 <= share < 0.01 or 0.99 < share < 0.9995 else f"{share:.0%}"


def format_float(value: float) -> str:
    """A number for a link: the shortest text that reads back as the same float."""
    # Adding 0.0 turns -0.0 into 0.0.
    return repr(float(value) + 0.0).removesuffix(".0").replace("e+", "e")


def width_in_letters(label: str) -> float:
    """About how many small letters a label is as wide as."""
    return sum(map(_letter_width, label))


def _letter_width(letter: str) -> float:
    if letter >= "\u2e80":  # Chinese, Japanese and Korean characters start here
        return 2
    return 1.25 if letter.isupper() else 1


def clip(label: str, most: int = 15) -> str:
    """Shorten a label for an axis to the width of about ``most`` small letters. Tooltips show all of it."""
    width = 0.0
    for index, letter in enumerate(label):
        width += _letter_width(letter)
        if width > most and index < len(label) - 1:
            return label[:index].rstrip() + "…"
    return label
