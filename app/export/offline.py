"""One HTML file whose sliders work offline: the same pages and views, fed from precomputed frames.

A file has a *view* for its page, or for each step of its talk, or both: the whole page holds the tour. Each
view has its own settings, and shares any frames that another has too.
"""

import base64
import itertools
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlencode

from trajlift_core import InputError

from ..drawing.controls import keys_for
from ..drawing.glides import FRAME_COUNTS, glide
from ..drawing.provenance import shown_values
from ..drawing.scene import Scene
from ..drawing.spec import FigureSpec, Part
from ..figures import chosen_figures, figures_for
from ..pages import figure_encoding, lesson
from ..pages.offline_grid import DETAILS, Grid, grid_for, moving_keys
from ..pages.page import Page, layout_of
from ..pages.symbols import SYMBOLS
from ..state import Scope, State, talks, to_text
from ..state.figure_names import FIGURE_NUMBERS
from ..state.offline_values import GridDetail
from ..state.pin import Pinned
from ..state.talk_file import Talk
from .offline_tables import Tables

Advance = Callable[[float], None]

_ONE_FIGURE, _WHOLE_PAGE = 5_000_000, 15_000_000  # bytes
_MOST_WORK = 8e8  # as `Tables.work` counts it. This keeps an export to a minute or so.


class _View(NamedTuple):
    scene: Scene
    figures: Sequence[FigureSpec]


def offline_file(
    scene: Scene, numbers: Sequence[int] | None = None, advance: Advance = lambda share: None
) -> bytes:
    """The chosen figures, or else those that the scene shows. ``advance`` is told the share that is done."""
    numbers = tuple(numbers or scene.chosen_figures)
    if scene["each"] and not numbers:
        raise InputError("each needs figures. Choose them with --figure.")
    scene = scene.replace(figure=numbers, page="explainer", step=0)
    own = scene.dataset.own_recalls is not None
    of_article = [
        one for one in figures_for(scene.dataset).values() if _can_hold(one, scene) and (one.eager or own)
    ]
    view = _view_of(scene, chosen_figures(scene) or of_article)
    limit = min(_ONE_FIGURE * len(view.figures), _WHOLE_PAGE)
    is_edited = scene["moved"] or scene.dataset.graph
    if not lesson.applies(scene) or numbers or view.scene["sequence"] or is_edited:
        return _within(limit, [view], None, DETAILS, advance)
    tour, steps = talk_with_scenes(State(**{name: scene[name] for name in talks.LOOKS}), talks.TOUR)
    views = [view, *(_view_of(step, chosen_figures(step)) for step in steps)]
    return _within(limit, views, tour, [detail._replace(with_lesson=True) for detail in DETAILS], advance)


def talk_with_scenes(state: State, name: str) -> tuple[Talk, list[Scene]]:
    """A talk, and the scene at each of its steps."""
    states = talks.states_of_steps(state, name)
    return talks.talk_of(states[0]), [*map(Scene.of, states)]


def offline_talk(talk: Talk, scenes: Sequence[Scene], advance: Advance = lambda share: None) -> bytes:
    """It holds frames for the word of each step, and for no other."""
    views = []
    for index, scene in enumerate(scenes):
        try:
            views.append(_view_of(scene, chosen_figures(scene)))
        except InputError as error:
            raise talk.refusal(index, error.message) from None
    return _within(
        _WHOLE_PAGE, views, talk, [detail._replace(with_words=False) for detail in DETAILS[-4:]], advance
    )


def _can_hold(figure: FigureSpec, scene: Scene) -> bool:
    return not figure.needs_training and figure.shown(scene)


def _view_of(scene: Scene, figures: Sequence[FigureSpec]) -> _View:
    if refused := [figure for figure in figures if not _can_hold(figure, scene)]:
        raise InputError("Figure {number} cannot go in an offline file.", number=refused[0].number)
    scene = scene.replace(anonymous=True)
    return _View(
        scene if any(figure.uses_sequence for figure in figures) else _without_sequence(scene), figures
    )


def _without_sequence(scene: Scene) -> Scene:
    """A file holds nobody's recall unless it draws it."""
    example = {
        "sequence": 0,
        "position": 1,
        "pauses": scene.dataset.example[1],
        "replay": 0.0,
        "pinned_sequence": None,
    }
    if pin := scene["pin"]:
        example["pin"] = kept = Pinned(
            {key: value for key, value in pin.items() if key not in State.names_with(Scope.SEQUENCE)}
        )
        kept.query = urlencode([pair for pair in parse_qsl(pin.query) if pair[0] in kept])
    return scene.replace(**example)


def _within(
    limit: int, views: Sequence[_View], talk: Talk | None, details: Sequence[GridDetail], advance: Advance
) -> bytes:
    """The file at the first level of detail that keeps it within a size."""
    for detail in details:
        file = _File(views, talk, detail)
        if file.work <= _MOST_WORK and len(made := file.build(advance)) <= limit:
            return made
    raise InputError(
        "This hierarchy is too large for an offline file of {limit:g} MB, even on the coarsest grid. "
        "Export fewer figures, or a smaller list.",
        limit=limit / 1e6,
    )


def _grids_of(scenes: Sequence[Scene], detail: GridDetail) -> list[Grid]:
    """Scenes share a grid wherever they can, so that they can share their frames and their page."""
    first, *others = scenes
    if not first["step"] and others and any(first[key] != others[0][key] for key in ("r", "p90")):
        # The tour cannot use the article's largest tables, and a second set of them would not fit.
        coarse = detail._replace(level=max(detail.level, 2))
        return [grid_for(scenes, detail), *_grids_of(others, coarse)]
    alike: dict[Hashable, list[Scene]] = {}
    keys = [(scene.dataset.origin, scene["scales"], scene["sequence"], scene["window"]) for scene in scenes]
    for key, scene in zip(keys, scenes, strict=True):
        alike.setdefault(key, []).append(scene)
    grids = {key: grid_for(own, detail) for key, own in alike.items()}
    return [grids[key] for key in keys]


class _File:
    """A file at one level of detail. Nothing is computed until `build`."""

    def __init__(self, views: Sequence[_View], talk: Talk | None, detail: GridDetail) -> None:
        self.tables = Tables()
        grids = _grids_of([view.scene for view in views], detail)
        context: dict[str, Any] = {"talk": talk, "can_close": not views[0].scene["step"]}
        self._pages = [Page(*view, grid, **context) for view, grid in zip(views, grids, strict=True)]
        holds = dict.fromkeys(key for page in self._pages for key in page.holds())
        for page in self._pages:
            page.context["holds"] = [*map(page.scene.t, holds)]
        self._figures = [self._add_figures(page) for page in self._pages]
        self._glides: list[dict[int, int]] = [{} for _ in views]
        for one, other in itertools.pairwise(range(len(views))):
            for start, end in ((one, other), (other, one)):
                (scene, figures), target = views[start], views[end].scene
                if layout_of(scene) == layout_of(target):
                    moments = glide(figures, scene, target, FRAME_COUNTS[detail.level])
                    self._glides[start][target["step"]] = self.tables.add_glide(moments)
        self.work = self.tables.work  # without the lesson, whose frames are single sentences and cost little
        self._lesson = self._add_lesson(self._pages[0])

    def _add_part(self, page: Page, figure: FigureSpec, part: Part) -> int:
        return self.tables.add_part(figure, part, page.scene, page.grid or {})

    def _add_figures(self, page: Page) -> dict[str, list[int]]:
        return {
            name: [self._add_part(page, one, part) for part in one.parts]
            for name, one in page.figures.items()
        }

    def _add_lesson(self, page: Page) -> dict[str, Any]:
        """The exercises, and the values of the symbols in the prose. Only the article has them."""
        exercises = [
            {
                "part": self._add_part(page, page.figures[exercise.figure], exercise.progress(number)),
                "guesses": {
                    guess: lesson.verdict(page.scene.t, number, guess) for guess in ("", *lesson.DIRECTIONS)
                },
            }
            for number, exercise in enumerate(lesson.EXERCISES if page.has_lesson() else (), 1)
        ]
        symbols = {
            name: self._add_part(page, page.figures[symbol.figure], symbol.value)
            for name, symbol in SYMBOLS.items()
            if symbol.value and not page.is_alone()
        }
        return {"exercises": exercises, "symbols": symbols}

    def build(self, advance: Advance) -> bytes:
        first = self._pages[0]
        bodies: dict[Hashable, int] = {}  # steps with one layout must have the very same page
        views = {}
        for page, parts, glides in zip(self._pages, self._figures, self._glides, strict=True):
            if (layout := layout_of(page.scene)) not in bodies:
                bodies[layout] = self.tables.add_text(page.body())
            drawn = {
                one.number: self._figure(one, page.scene, parts[name]) for name, one in page.figures.items()
            }
            own = {"page": bodies[layout], "root": page.root_attributes(), "figures": drawn, "glides": glides}
            views[page.scene["step"]] = _rules(page) | own
        start = views[first.scene["step"]]
        boot: dict[str, Any] = {
            "values": start["values"],
            "shown": start["shown"],
            "pinned": first.scene.t("pin.text", settings="{settings}"),
            "packed": base64.b64encode(
                self.tables.packed({"views": views, **self._lesson}, advance)
            ).decode(),
        }
        if len(first.figures) > 1 and not first.talk:
            boot["alone"] = _alone(first)
        return first.document("offline", boot).encode()

    def _figure(self, figure: FigureSpec, scene: Scene, parts: list[int]) -> dict[str, Any]:
        is_pinned = scene["pin"] and figure.ghosts
        return {
            "drawing": self.tables.add_text(figure_encoding.drawing(figure, scene)),
            "parts": parts,
            "ghosts": figure.ghosts,
            "pinned": figure_encoding.encode(figure.ghost_frame(scene)) if is_pinned else None,
        }


def _rules(page: Page) -> dict[str, Any]:
    """The settings of a view, and the values that they can take."""
    scene, grid = page.scene, page.grid or {}
    values = {key: to_text(scene[key]) for key in {*page.keys(), *grid, "step"}}
    rules = {
        "values": values | {"pin": "saved" if scene["pin"] else ""},
        "shown": shown_values(scene),
        "grid": {key: [to_text(value) for value in options] for key, options in grid.items()},
        "pauses": [to_text(scene["pauses"][index]) for index in scene.window],
        "scales": {to_text(rho): _scale_times(scene.replace(rho=rho)) for rho in grid["rho"]},
    }
    if page.has_lesson() and not page.talk:
        defaults = State()
        rules["defaults"] = {
            "values": {key: to_text(getattr(defaults, key)) for key in grid if key != "latency"},
            "pauses": [*map(to_text, defaults.pauses)],
        }
    return rules


def _scale_times(scene: Scene) -> dict[str, str]:
    return {name: f"{time:.3g}" for name, time in zip(scene.scale_names, scene.scale_times, strict=True)}


def _alone(page: Page) -> Mapping[str, Any]:
    """What lets a link show some of the file's figures alone."""
    scene, grid, figures = page.scene, page.grid or {}, list(page.figures.values())
    return {
        "page": Page(scene.replace(figure=tuple(one.number for one in figures)), figures, grid).body(),
        "keys": {figure.number: _controls_of(figure, grid) for figure in figures},
        "numbers": FIGURE_NUMBERS,
        "absent": scene.t("offline.absent", number="{number}"),
    }


def _controls_of(figure: FigureSpec, grid: Grid) -> list[str]:
    """A control that moves other figures only would mislead."""
    keys = [key for key in keys_for([figure]) if key not in grid or key in moving_keys(figure, grid)]
    return [*keys, "pin"] if figure.ghosts else keys
