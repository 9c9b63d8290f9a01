"""The pages as HTML."""

import base64
import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any
from urllib.parse import urlencode
from zlib import crc32

import jinja2
from markupsafe import Markup

from trajlift_core import Hierarchy
from trajlift_core.files.typed import to_outline

from ..drawing import controls
from ..drawing.scene import Scene
from ..drawing.spec import FigureSpec
from ..drawing.stamp import stamp
from ..figures import FIGURES
from ..figures.pauses import position_labels
from ..state import BUILT_IN, RECORDED, State, to_text
from ..state.edits import moves_text
from ..state.tour import TOUR
from ..text import ASSETS, LANGUAGES, Count, num, percent, read, tidy
from . import lesson
from .grid import Grid, moving_keys
from .short_cuts import uses_short_cut

_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(ASSETS / "html"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_TEMPLATES.policies["json.dumps_kwargs"] = {}  # Jinja would sort the keys, and so a table's columns
_TEMPLATES.globals |= {
    "lesson": lesson,
    "BUILT_IN": BUILT_IN,
    "LANGUAGES": LANGUAGES,
    "BAR": controls.BAR,
    "TOUR": TOUR,
    "RECORDED": RECORDED,
    "REPLAY_SPEED": controls.REPLAY_SPEED,
    "words_to_study": controls.words_to_study,
    "last_move": controls.last_move,
    "moves_text": moves_text,
}
_spaced = lru_cache(maxsize=64)(lambda stops: " ".join(map(tidy, stops)))
_TEMPLATES.filters |= {
    "spaced": lambda stops: _spaced(tuple(stops)),
    "num": num,
    "percent": percent,
    "tidy": tidy,
    "counted": Count,
    "digest": lambda text: crc32(text.encode()),
}
_SCRIPTS = (
    *("handles", "fit", "figures", "pace", "client", "notes", "address", "memory", "recovery"),
    *("controls", "embed", "player", "tour", "recorder", "forms", "picture", "menu"),
)
# Which page has each place that a link's fragment may name.
_DATA_PLACES = ("own", "workbench", "hierarchy-card", "recalls-card", "model-card", "suggestion", "downloads")
_PLACES = dict.fromkeys(_DATA_PLACES, "data") | {f"figure-{n}": one.pages[0] for n, one in FIGURES.items()}


class Page:
    """What the templates see. With a ``grid``, it is the page of an offline file."""

    def __init__(
        self,
        scene: Scene,
        figures: Sequence[FigureSpec],
        grid: Grid | None = None,
        **context: Any,
    ) -> None:
        self.scene, self.grid, self.context = scene, grid, context
        self.figures = {figure.number: figure for figure in figures}
        self.offline = grid is not None

    def control(self, key: str) -> controls.Control:
        """In an offline file, a control has only the values of the grid, or is fixed."""
        scene, control = self.scene, controls.describe(key, self.scene)
        if self.grid is None:
            return control
        kept = list(self.grid.get(key, [scene[key]]))
        if key == "word":
            control = replace(control, options=[(word, scene.say(word)) for word in kept])
        elif key == "position":
            control = replace(control, options=list(zip(map(str, kept), position_labels(scene), strict=True)))
        elif control.stops and key in self.grid:
            stops = sorted(value for value in kept if not isinstance(value, str) and not math.isnan(value))
            control = replace(control, stops=stops)
        return replace(control, fixed=key not in self.grid)

    def step_link(self, number: int) -> str:
        """The query of a step of the tour, presented as this page is."""
        looks = [
            key for key in ("lang", "theme", "large") if self.scene[key] != State.declared()[key].default
        ]
        return urlencode({"step": number} | {key: to_text(self.scene[key]) for key in looks})

    def outline(self) -> str:
        """The list on show, in the reader's language, as the outline box takes it."""

        def said(node: Any) -> Any:
            say = self.scene.say
            return [*map(say, node)] if isinstance(node, list) else {say(k): said(v) for k, v in node.items()}

        return to_outline(Hierarchy(said(self.scene.hierarchy.to_tree())))

    def keys(self) -> list[str]:
        return controls.keys_for(self.figures.values())

    def fixed(self) -> list[str]:
        return [key for key in self.keys() if self.control(key).fixed]

    def moves(self, key: str, number: int) -> bool:
        """Whether a control moves a figure. In an offline file, only some do."""
        return self.grid is None or key in moving_keys(FIGURES[number], self.grid)

    def has_lesson(self) -> bool:
        return self.grid is None or "r" in self.grid

    def stamp(self, figure: FigureSpec) -> dict[str, Any]:
        live = State.declared() if self.grid is None else ["pin", *moving_keys(figure, self.grid)]
        return stamp(figure, self.scene, live)

    def holds(self) -> list[str]:
        """What an offline file holds of the user's data, as keys of the text."""
        scene, figures = self.scene, self.figures.values()
        own = {
            "list": not scene.dataset.origin.words_key,
            "sequence": scene.sequence_kind in ("own", "recorded"),
            "counts": scene.dataset.own_recalls is not None and any(f.draws == "recalls" for f in figures),
            "means": scene.dataset.own_recalls is not None and 18 in self.figures,
            "groups": bool(scene["by"]) and any("by" in figure.follows for figure in figures),
            "model": scene.dataset.classifier is not None and any(f.draws == "model" for f in figures),
        }
        return [f"offline.holds_{name}" for name, held in own.items() if held]

    def sentences(self, figure: FigureSpec) -> dict[str, str]:
        """The caption as it first stands, so that the page does not jump when the figure arrives."""
        if figure.slow or not figure.eager:
            return {}
        return {name: text for name, text in figure.frame(self.scene).items() if isinstance(text, str)}

    def render(self, template: str) -> str:
        scene = self.scene
        return _TEMPLATES.get_template(template).render(page=self, scene=scene, t=scene.t, **self.context)

    def body(self) -> str:
        return self.render("embed.html" if self.scene["figure"] else f"{self.scene['page']}.html")

    def look(self) -> dict[str, str]:
        """The title, and the attributes of the root element."""
        scene = self.scene
        classes = [scene["theme"], "large" * scene["large"], "embed" * bool(scene["figure"])]
        classes.append("bare" * bool(scene["figure"] and not scene["controls"]))
        lang = {"zh": "zh-Hans"}.get(scene["lang"], scene["lang"])
        return {
            "title": scene.t(f"{scene['page']}.title"),
            "lang": lang,
            "class": " ".join(filter(None, classes)),
        }

    def document(
        self,
        transport: str,
        boot: Mapping[str, Any],
        *,
        bokeh_url: str = "",
        tail: str = "",
        scripts: Sequence[str] = _SCRIPTS,
        body: str | None = None,
    ) -> str:
        """The whole HTML file. ``transport`` is the script that carries the page's requests."""
        from bokeh.util.paths import static_path

        scripts = (*scripts, *["repaint"] * uses_short_cut("repaint"))
        inline = "" if bokeh_url else (static_path() / "js" / "bokeh.min.js").read_text(encoding="utf-8")
        return _TEMPLATES.get_template("document.html").render(
            look=self.look(),
            offline=self.offline,
            t=self.scene.t,
            icon=base64.b64encode(read("icon.svg").encode()).decode(),
            css=Markup(read("css/page.css", "css/controls.css", "css/figures.css")),
            body=Markup(self.body() if body is None else body),
            boot={**boot, "places": {} if self.offline else _PLACES},
            bokeh_url=bokeh_url,
            bokeh=Markup(inline.replace("</script", "<\\/script").replace("<!--", "<\\!--")),
            script=Markup(transport + read(*(f"js/{name}.js" for name in scripts))),
            tail=Markup(tail),
        )
