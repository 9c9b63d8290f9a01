"""Every string of the interface, by language."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any

from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin

from trajlift_core.common.messages import Message

from .assets import ASSETS
from .options import with_field_names

LANGUAGES = {"en": "English", "zh": "中文"}
_NAMED_FIGURE = re.compile(r"(?:[Ff]igure|图)\s(\d+)")  # each becomes a link
_MARKDOWN = MarkdownIt("commonmark").use(
    dollarmath_plugin,
    renderer=lambda tex, options: convert(
        tex.strip(), display="block" if options["display_mode"] else "inline"
    ),
)


class Text:
    """Looks up the interface's strings in one language.

    Call it with a key and the values of the string's placeholders. The result is plain text, which the page
    escapes.

    Attributes:
        strings: The interface's strings, by dotted key such as "ui.comma".
        messages: Translations of messages and errors, by their English template.
        words: Translations of the built-in lists' words.
    """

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

    def message(self, message: Any, *, fields: bool = False) -> str:
        """A message or error of the core, translated.

        With ``fields``, it names the fields of the page "Your data" in place of the commands' options.
        """
        message = getattr(message, "message", message)
        if not isinstance(message, Message):
            return str(message)
        values = {
            name: self.message(value, fields=fields) if isinstance(value, Message) else value
            for name, value in message.values.items()
        }
        template = self.messages.get(message.template, message.template)
        return (with_field_names(template, self.strings) if fields else template).format(**values)

    def listing(self, items: Iterable[str]) -> str:
        """Join items with this language's comma."""
        return self("ui.comma").join(items)

    def sentences(self, *sentences: str) -> str:
        """Join sentences as this language does, leaving out empty ones."""
        return self("ui.space").join(filter(None, sentences))


@cache
def text_for(lang: str) -> Text:
    return Text(lang)


@cache
def _render(markdown: str) -> Markup:
    markdown = _NAMED_FIGURE.sub(r"[\g<0>](#figure-\1)", markdown)
    return Markup(_MARKDOWN.render(markdown).replace('class="math block"', 'class="math block" tabindex="0"'))


def _flatten(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    """The strings of nested TOML tables, each with its dotted key."""
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
