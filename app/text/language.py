"""Every string of the interface, by language."""

import tomllib
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any

from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin

from trajlift_core.messages import Message

from .assets import ASSETS

LANGUAGES = {"en": "English", "zh": "中文"}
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
