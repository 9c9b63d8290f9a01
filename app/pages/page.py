"""The pages as HTML."""

import base64
import math
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import asdict, replace
from functools import cache, lru_cache
from typing import Any
from zlib import crc32

import jinja2
from markupsafe import Markup

from trajlift_core import Hierarchy
from trajlift_core.files.hierarchies.outline import to_outline

from ..drawing import controls
from ..drawing.highlight import subject_table
from ..drawing.provenance import provenance
from ..drawing.scene import Scene
from ..drawing.spec import FigureSpec
from ..figures import figures_for
from ..state import BUILT_IN, RECORDED, Scope, State, to_text
from ..state.edits import placements_text
from ..state.figure_names import FIGURE_NUMBERS, FIGURE_SETS
from ..state.graphs import FILE
from ..state.talk_file import Talk
from ..state.talks import place_in_tour
from ..text import ASSETS, LANGUAGES, Count, format_float, num, percent, read
from ..text.fonts import label_fonts, prose_fonts
from ..text.scripts import bundle
from . import lesson, recorder, slides, suggested
from .bokeh_short_cuts import uses_short_cut
from .headlines import headlines
from .offline_grid import Grid, moving_keys
from .phrases import live_phrases
from .security_policy import security_policy
from .symbols import mark_symbols


@lru_cache(maxsize=64)
def stops_text(stops: tuple[float, ...]) -> str:
    """A slider's stops, as its ``data-stops`` holds them."""
    return " ".join(map(format_float, stops))


TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(ASSETS / "html"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
TEMPLATES.policies["json.dumps_kwargs"] = {}  # Jinja would sort the keys, and so a table's columns
TEMPLATES.globals |= {
    "BUILT_IN": BUILT_IN,
    "FIGURE_NUMBERS": FIGURE_NUMBERS,
    "FIGURE_SETS": FIGURE_SETS,
    "LANGUAGES": LANGUAGES,
    "RECORDED": RECORDED,
    "bar_keys": controls.bar_keys,
    "headlines": headlines,
    "lesson": lesson,
    "place_in_tour": place_in_tour,
    "placements_text": placements_text,
    "recorder": recorder,
    "subject_table": subject_table,
    "slides": slides,
    "suggested": suggested,
}
TEMPLATES.filters |= {
    "stops_text": lambda stops: stops_text(tuple(stops)),
    "num": num,
    "percent": percent,
    "format_float": format_float,
    "counted": Count,
    "digest": lambda text: crc32(text.encode()),
}
_STYLE_SHEETS = (
    "css/page.css",
    "css/article.css",
    "css/controls.css",
    "css/figures.css",
    "css/stage.css",
    "css/talk.css",
    "css/recorder.css",
    "css/study.css",
)
# On a fresh visit, what is below the first screen is laid out once its figure has been drawn.
_MARK_FRESH_VISIT = (
    'if (!location.hash && performance.getEntriesByType("navigation")[0]?.type === "navigate") '
    'document.documentElement.dataset.opening = ""'
)
_IDS_ON_DATA_PAGE = (
    "own",
    "your-files",
    "hierarchy-card",
    "recalls-card",
    "graph-card",
    "model-card",
    "suggestion",
    "downloads",
)


@cache
def key_rules() -> dict[str, dict[str, Any]]:
    """What the browser needs of each key's declaration. assets/js/protocol.js calls it a KeyRule."""
    rules = {}
    for name, key in State.declared().items():
        declaration, slider = key.declaration, key.declaration.slider
        rules[name] = {
            "order": declaration.order,
            "has_slider": slider is not None,
            "presentation": declaration.scope is Scope.PAGE,
            "play": asdict(slider.play) if slider and slider.play else None,
        }
    return rules


def layout_of(scene: Scene) -> Hashable:
    """Two scenes with the same layout can share one page of HTML."""
    keys = (*State.names_rebuilding("page", "figures"), "window")
    return scene.dataset, scene.values.get("methods"), *(scene[key] for key in keys)


def _pages_by_id(scene: Scene) -> dict[str, str]:
    """The page that has each id that a link's fragment may name."""
    figures = figures_for(scene.dataset)
    by_figure = {f"figure-{number}": figure.pages[0] for number, figure in figures.items()}
    return dict.fromkeys(_IDS_ON_DATA_PAGE, "data") | by_figure


class Page:
    """What the templates see as ``page``.

    Args:
        scene: The state at this moment.
        figures: Those that the page has.
        grid: For the page of an offline file, the values for which that file holds frames.
        talk: The talk that it is a slide of, if its page is "talk".
        **context: More variables for the templates.
    """

    def __init__(
        self,
        scene: Scene,
        figures: Sequence[FigureSpec],
        grid: Grid | None = None,
        talk: Talk | None = None,
        **context: Any,
    ) -> None:
        self.scene, self.grid, self.context = scene, grid, context
        self.talk = talk if scene["page"] == "talk" else None
        self.figures = {figure.name: figure for figure in figures}
        self.offline = grid is not None

    # For the templates

    def control(self, key: str) -> controls.ShownControl:
        """In an offline file, a control has only the values of the grid, or is fixed."""
        control = controls.describe(key, self.scene)
        if self.grid is None:
            return control
        values = self.grid.get(key, [self.scene[key]])
        texts = {to_text(value) for value in values}
        control = replace(control, options=[option for option in control.options if option[0] in texts])
        if key not in self.grid:
            return replace(control, fixed=True)
        if control.stops:
            numbers = (value for value in values if not isinstance(value, str) and not math.isnan(value))
            return replace(control, stops=sorted(numbers))
        return control

    def is_alone(self) -> bool:
        """Whether it shows figures without the site around them, as on a slide."""
        return bool(self.scene["figure"] or self.talk) and self.scene["page"] != "explore"

    def offered_figures(self) -> list[FigureSpec]:
        """Those that Explore can add."""
        return [figure for figure in figures_for(self.scene.dataset).values() if figure.shown(self.scene)]

    def prose(self, key: str) -> Markup:
        return live_phrases(mark_symbols(key, self.scene.t), self.scene, self.grid)

    def shows_default_list(self) -> bool:
        """Whether the figures show the words and the graph that the prose's examples are about."""
        dataset = self.scene.dataset
        return dataset.words_key == "hkllt" and not (self.scene["moved"] or dataset.graph)

    def keys(self) -> list[str]:
        """The controls that matter to the page's figures."""
        return controls.keys_for(self.figures.values())

    def fixed(self) -> list[str]:
        """Those of the controls that an offline file cannot move."""
        return [key for key in self.keys() if self.control(key).fixed]

    def moves(self, key: str, figure_name: str) -> bool:
        """Whether a control moves a figure. In an offline file, only some do."""
        figure = figures_for(self.scene.dataset)[FIGURE_NUMBERS[figure_name]]
        return self.grid is None or key in moving_keys(figure, self.grid)

    def moves_any(self, key: str) -> bool:
        return any(self.moves(key, name) for name in self.figures)

    def has_lesson(self) -> bool:
        """Whether it has the tour and the exercises. An offline file's grid has r only for their sake."""
        return self.grid is None or "r" in self.grid

    def outline(self) -> str:
        """The list on show, in the reader's language, as the outline box takes it."""
        translate = self.scene.translate

        def translated(node: Any) -> Any:
            if isinstance(node, list):
                return [translate(word) for word in node]
            return {translate(name): translated(child) for name, child in node.items()}

        hierarchy = self.scene.hierarchy
        further = {word: [*paths] for word, paths in hierarchy.also_in.items()}
        for word, path in self.scene["also"]:
            further.setdefault(word, []).append(path)
        also_in = {
            translate(word): [tuple(map(translate, path)) for path in paths]
            for word, paths in further.items()
        }
        return to_outline(Hierarchy(translated(hierarchy.to_tree()), also_in=also_in))

    def provenance(self, figure: FigureSpec) -> dict[str, Any]:
        live = (
            State.declared() if self.grid is None else ["pin", "highlight", *moving_keys(figure, self.grid)]
        )
        return provenance(figure, self.scene, live)

    def holds(self) -> list[str]:
        """What an offline file holds of the user's data, as keys of the text."""
        scene, figures = self.scene, self.figures.values()
        held = []
        if not scene.dataset.origin.words_key:
            held.append("offline.holds_list")
        if scene["graph"] == FILE:
            held.append("offline.holds_graph")
        if scene.sequence_kind in ("own", "recorded"):
            held.append("offline.holds_sequence")
        if scene.dataset.own_recalls is not None and any(figure.draws == "recalls" for figure in figures):
            held.append("offline.holds_counts")
            held += [figure.offline.holds for figure in figures if figure.offline.holds]
        if scene["by"] and any("by" in figure.follows for figure in figures):
            held.append("offline.holds_groups")
        if scene.dataset.classifier is not None and any(figure.draws == "model" for figure in figures):
            held.append("offline.holds_model")
        return held

    def sentences(self, figure: FigureSpec) -> dict[str, str]:
        """The caption as it first stands, so that the page does not jump when the figure arrives."""
        if figure.slow or not figure.eager or not self.scene.dataset.is_quick_to_solve:
            return {}
        return {name: text for name, text in figure.frame(self.scene).items() if isinstance(text, str)}

    # Rendering

    def render(self, template: str) -> str:
        scene = self.scene
        return TEMPLATES.get_template(template).render(page=self, scene=scene, t=scene.t, **self.context)

    def body(self) -> str:
        is_stage = self.scene.chosen_figures and not self.talk
        return self.render("stage.html" if is_stage else f"{self.scene['page']}.html")

    def root_attributes(self) -> dict[str, str]:
        """The title, and the language and classes of the root element."""
        scene = self.scene
        classes = [scene["theme"]]
        if scene["large"]:
            classes.append("large")
        if scene.chosen_figures or self.talk:
            classes += ["staged", "talk"] if self.talk else ["staged"]
        if self.is_alone():
            classes += ["embed"] if scene["controls"] else ["embed", "bare"]
        lang = "zh-Hans" if scene["lang"] == "zh" else scene["lang"]
        title = (self.talk and self.talk.title) or scene.t(f"{scene['page']}.title")
        return {"title": title, "lang": lang, "classes": " ".join(classes)}

    def document(
        self,
        entry: str,
        boot: Mapping[str, Any],
        *,
        bokeh_url: str = "",
        session: str = "",
        body: str | None = None,
    ) -> str:
        """The whole HTML file.

        Args:
            entry: The module of assets/js/entries whose ``start`` function is given ``boot``.
            boot: What the script needs at once, beyond what every page is given.
            bokeh_url: Where BokehJS is. Without it, the file holds BokehJS itself.
            session: The HTML from which a served page's script learns its session.
            body: HTML in place of the page's own.
        """
        common = {
            "keys": key_rules(),
            "places": {} if self.offline else _pages_by_id(self.scene),
            "short_cut": uses_short_cut("repaint"),
        }
        scripts = {"opening": _MARK_FRESH_VISIT, "main": _main_script(entry)}
        if not bokeh_url:
            scripts["bokeh"] = _inline_bokeh()
        may_show_prose = bokeh_url or (body is None and not (self.scene.chosen_figures or self.talk))
        return TEMPLATES.get_template("document.html").render(
            fonts={"labels": label_fonts(), "prose": prose_fonts() if may_show_prose else ""},
            root=self.root_attributes(),
            policy=security_policy(scripts.values(), is_served=bool(bokeh_url)),
            t=self.scene.t,
            icon=base64.b64encode(read("icon.svg").encode()).decode(),
            css=Markup(read(*_STYLE_SHEETS)),
            body=Markup(self.body() if body is None else body),
            boot={**boot, **common},
            bokeh_url=bokeh_url,
            scripts=scripts,
            session=Markup(session),
        )


@cache
def _main_script(entry: str) -> str:
    return f'{bundle(entry)}.start(JSON.parse(document.getElementById("boot").textContent));'


def _inline_bokeh() -> str:
    """BokehJS, with nothing in it that would end a script element."""
    from bokeh.util.paths import static_path

    script = (static_path() / "js" / "bokeh.min.js").read_text(encoding="utf-8")
    return script.replace("</script", "<\\/script").replace("<!--", "<\\!--")
