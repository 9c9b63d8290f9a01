"""Phrases of the prose that act on the figures.

In assets/text a phrase is a link with only a query, such as [at ρ = 1](?rho=1) or
[the other furniture](?highlight=furniture). assets/js/page/phrases.js says what pressing one does.
"""

import html
import re
from urllib.parse import parse_qsl

from markupsafe import Markup

from ..drawing.scene import Scene
from ..state import to_text
from .offline_grid import Grid

_PHRASE = re.compile(r'<a href="\?([^"]*)">(.*?)</a>', re.DOTALL)


def live_phrases(prose: Markup, scene: Scene, grid: Grid | None) -> Markup:
    """A phrase stays plain text if the list on show, or an offline file's grid, lacks what it names."""

    def replace(match: re.Match[str]) -> str:
        query, words = match.groups()
        settings = dict(parse_qsl(html.unescape(query)))
        if not all(_is_available(key, text, scene, grid) for key, text in settings.items()):
            return words
        if "page" in settings:
            return f'<a href="?{query}" data-set="{query}">{words}</a>'
        if name := settings.get("highlight"):
            action = f'data-subject="{_subject(name, scene)}"'
        else:
            action = f'data-set="{query}"'
        return f'<a class="phrase" href="?{query}" {action}>{words}</a>'

    return Markup(_PHRASE.sub(replace, prose))


def _subject(name: str, scene: Scene) -> int | None:
    """The prose means a level by "words", even if the list has that word."""
    return scene.subjects.find(f"level:{name}") or scene.subjects.find(name)


def _is_available(key: str, text: str, scene: Scene, grid: Grid | None) -> bool:
    if key == "highlight":
        return _subject(text, scene) is not None
    if key in ("tau", "scale") and text.isalpha():
        return text in scene.scale_names and (grid is None or key in grid)
    return grid is None or text in map(to_text, grid.get(key, ()))
