"""Every string of the interface, by language."""

import math
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any

from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin

from trajlift_core.messages import Message

from .resources import ASSETS

LANGUAGES = {"en": "English", "zh": "中文"}
_SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_MARKDOWN = MarkdownIt("commonmark").use(
    dollarmath_plugin,
    renderer=lambda tex, options: convert(
        tex.strip(), display="block" if options["display_mode"] else "inline"
    ),
)


class Text:
    """One language. Call it with a key and values for plain text; the page escapes the result."""

    def __init__(self, lang: str) -> None:
        self.lang = lang
        self.strings: dict[str, str] = {}
        self.messages: dict[str, str] = {}
        self.words: dict[str, str] = {}
        for path in sorted((ASSETS / "text" / lang).glob("*.toml")):
            table = tomllib.loads(path.read_text(encoding="utf-8"))
            self.messages |= table.pop("messages", {})
            self.words |= table.pop("words", {})
            self.strings |= _flatten(table)

    def __call__(self, key: str, /, **values: Any) -> str:
        return self.strings[key].format(**values)

    def prose(self, key: str) -> Markup:
        """Markdown and TeX as HTML and MathML. It takes no values, so no user's text can pass through it."""
        return _render(self.strings[key])

    def message(self, message: Any) -> str:
        """A message or error of the core, translated."""
        message = getattr(message, "message", message)
        if not isinstance(message, Message):
            return str(message)
        values = {k: self.message(v) if isinstance(v, Message) else v for k, v in message.values.items()}
        return self.messages.get(message.template, message.template).format(**values)

    def listing(self, items: Iterable[str]) -> str:
        return self("ui.comma").join(items)

    def sentences(self, *sentences: str) -> str:
        return self("ui.space").join(filter(None, sentences))


@cache
def text_for(lang: str) -> Text:
    return Text(lang)


@cache
def _render(markdown: str) -> Markup:
    return Markup(_MARKDOWN.render(markdown).replace('class="math block"', 'class="math block" tabindex="0"'))


def _flatten(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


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


def tidy(value: float) -> str:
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
