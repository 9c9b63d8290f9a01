"""The pages as HTML."""

import base64
import itertools
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import jinja2
from markupsafe import Markup

from . import controls, lesson
from .figures import EXPLAINER, OFFLINE, VECTOR_NUMBERS, find
from .figures.base import Figure
from .resources import ASSETS, read
from .scene import Scene
from .subject import BUILT_IN
from .text import LANGUAGES, num, percent

_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(ASSETS / "html"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_TEMPLATES.globals |= {
    "lesson": lesson,
    "BUILT_IN": BUILT_IN,
    "LANGUAGES": LANGUAGES,
    "BAR": controls.BAR,
    "OFFLINE": OFFLINE,
}
_TEMPLATES.filters |= {"num": num, "percent": percent}
_SCRIPTS = ("js/repaint.js", "js/figures.js", "js/client.js", "js/controls.js", "js/forms.js", "js/menu.js")


def figures_on(scene: Scene) -> list[Figure]:
    """The figures of the page that the state names."""
    whole = VECTOR_NUMBERS if scene["page"] == "vectors" else [figure.number for figure in EXPLAINER]
    figures = map(find, scene["figure"] or whole)
    return [figure for figure in figures if figure.shown(scene)]


class Page:
    """What the templates see. With a ``grid``, it is the page of an offline file."""

    def __init__(
        self,
        scene: Scene,
        figures: Sequence[Figure],
        grid: Mapping[str, Iterable[object]] | None = None,
        **context: Any,
    ) -> None:
        self.scene, self.grid, self.context = scene, grid, context
        self.figures = {figure.number: figure for figure in figures}
        self.offline = grid is not None

    def control(self, key: str) -> controls.Control:
        return controls.describe(key, self.scene, self.grid)

    def keys(self) -> list[str]:
        """The controls that matter to the figures shown."""
        wanted = {key for figure in self.figures.values() for key in (*figure.follows, *figure.controls)}
        return [key for key in controls.ORDER if key in wanted]

    def fixed(self) -> list[str]:
        return [key for key in self.keys() if self.control(key).fixed]

    def rows(self, figure: Figure) -> list[list[Any]]:
        return [list(row) for _, row in itertools.groupby(figure.layout(self.scene), lambda panel: panel.row)]

    def sentences(self, figure: Figure) -> dict[str, str]:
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
        lang = {"zh": "zh-Hans"}.get(scene["lang"], scene["lang"])
        return {
            "title": scene.t(f"{scene['page']}.title"),
            "lang": lang,
            "class": " ".join(filter(None, classes)),
        }

    def document(self, link: str, boot: Mapping[str, Any], *, bokeh_url: str = "", tail: str = "") -> str:
        """The whole HTML file. ``link`` names the script that answers the page's requests."""
        from bokeh.util.paths import static_path

        inline = "" if bokeh_url else (static_path() / "js" / "bokeh.min.js").read_text(encoding="utf-8")
        return _TEMPLATES.get_template("document.html").render(
            look=self.look(),
            offline=self.offline,
            t=self.scene.t,
            icon=base64.b64encode(read("icon.svg").encode()).decode(),
            css=Markup(read("css/page.css", "css/controls.css", "css/figures.css")),
            body=Markup(self.body()),
            boot=boot,
            bokeh_url=bokeh_url,
            bokeh=Markup(inline.replace("</script", "<\\/script").replace("<!--", "<\\!--")),
            script=Markup(read(f"js/link-{link}.js", *_SCRIPTS)),
            tail=Markup(tail),
        )
