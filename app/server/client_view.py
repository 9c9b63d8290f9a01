"""What one browser is showing, so that a reply carries only what that browser lacks."""

import time
from collections.abc import Hashable, Mapping, Sequence
from typing import Any

from ..drawing import controls
from ..drawing.scene import Scene
from ..drawing.spec import FigureSpec
from ..drawing.updates import outdated, parts_of, version_of
from ..figures import chosen_figures, figures_for
from ..jobs.queue import Job
from ..jobs.waiting import NotReady, Waiting, unless_slow
from ..pages import figure_encoding
from ..pages.page import Page, layout_of, stops_text
from ..state import State
from .frame_cache import FrameCache
from .protocol import Reply, Unready, Update, Versions

_MOST_FIRST_FIGURES = 7
_SOONEST_ASK, _LATEST_ASK = 40, 500  # milliseconds, about a figure that is not ready


def _describe(job: Job | None, scene: Scene) -> Unready:
    if job is None or job.error:
        text = scene.t.message(job.error) if job and job.error else scene.t("ui.figure_stopped")
        return {"text": text, "progress": 0, "ask_after": 0}
    milliseconds = 1000 * (time.monotonic() - job.submitted_at)
    return {
        "text": scene.t("ui.figure_queued" if job.waiting else "ui.figure_working"),
        "progress": round(job.progress, 2),
        "ask_after": round(min(max(milliseconds / 5, _SOONEST_ASK), _LATEST_ASK)),
    }


class ClientView:
    """One page's HTML and figures. A new layout gets a new view.

    Args:
        scene: The state with which the page is first rendered.
        fragments: By name, the version of each template that is rendered again on its own when it changes.
        context: More variables for the templates.
        waiting: The visitor's slow work. That of figures which this page lacks is stopped.
    """

    def __init__(
        self, scene: Scene, fragments: Mapping[str, Hashable], context: Mapping[str, Any], waiting: Waiting
    ) -> None:
        self.layout = layout_of(scene)
        self._fragments, self._context = fragments, context
        of_article = [
            figure for figure in figures_for(scene.dataset).values() if scene["page"] in figure.pages
        ]
        figures = chosen_figures(scene) or of_article
        self._figures = {figure.number: figure for figure in figures if figure.shown(scene)}
        sliders = {name: key.declaration.slider for name, key in State.declared().items()}
        followed = {name for figure in self._figures.values() for name in figure.follows}
        self._keys_of_stops = {
            name: slider.stops_depend_on
            for name, slider in sliders.items()
            if slider and slider.stops_depend_on and name in followed
        }
        self._stops_basis = self._what_stops_follow(scene)
        self._frames = FrameCache(scene)
        self._waiting = waiting
        waiting.keep_only(self._figures)

    def page(self, scene: Scene) -> Page:
        return Page(scene, list(self._figures.values()), **self._context)

    def changed_fragments(self, scene: Scene, fragments: Mapping[str, Hashable]) -> dict[str, str]:
        """New HTML for each fragment whose version has changed. Its element's id is its template's name."""
        changed = [name for name, version in fragments.items() if version != self._fragments.get(name)]
        self._fragments = fragments
        return {name: self.page(scene).render(f"{name}.html") for name in changed}

    def changed_stops(self, scene: Scene) -> dict[str, str]:
        """New stops for each slider whose stops follow a key that has changed."""
        before, self._stops_basis = self._stops_basis, self._what_stops_follow(scene)
        changed = [key for key, basis in self._stops_basis.items() if basis != before[key]]
        return {key: stops_text(tuple(controls.describe(key, scene).stops)) for key in changed}

    def figures(
        self, scene: Scene, mount: Sequence[int], want: Sequence[int], have: Mapping[str, Versions]
    ) -> Reply:
        """The drawings and the frames that a request asks for."""
        reply: Reply = {"drawings": {}, "frames": {}, "versions": {}}
        for number in dict.fromkeys([*mount, *want]):
            figure = self._figures[number]
            try:
                with self._waiting.figure(number):
                    if number in mount:
                        reply["drawings"][number] = figure_encoding.drawing(figure, scene)
                    if number in want:
                        update = self._update(figure, scene, have.get(str(number), {}))
                        reply["frames"][number], reply["versions"][number] = (
                            update["frames"],
                            update["versions"],
                        )
            except NotReady as unready:
                reply["frames"][number] = None
                reply.setdefault("unready", {})[number] = _describe(unready.job, scene)
        return reply

    def first_figures(self, scene: Scene) -> Reply:
        """The figures of the first screen, which come with the HTML."""
        figures = list(self._figures.values())
        if not scene.chosen_figures:
            figures = [figure for figure in figures if figure.opening and figure.pages[0] == scene["page"]]
        quick = [figure for figure in figures[:_MOST_FIRST_FIGURES] if figure.eager and not figure.slow]
        is_quick = scene.dataset.is_quick_to_solve and not scene.vectors
        numbers = [figure.number for figure in quick] if is_quick else []
        return self.figures(scene, numbers, numbers, {})

    def frames_ahead(
        self, scene: Scene, numbers: Sequence[int], key: str, values: Sequence[float], seconds: float
    ) -> list[dict[int, Update]]:
        """What figures would show at other values of a key, for as many values as there is time for."""
        start = time.perf_counter()
        answers: list[dict[int, Update]] = []
        count = 2
        with unless_slow():
            while count > 0 and (batch := values[len(answers) : len(answers) + count]):
                updates = [self._updates_at(number, scene, key, batch) for number in numbers]
                answers += [dict(zip(numbers, at, strict=True)) for at in zip(*updates, strict=True)]
                spent = time.perf_counter() - start
                count = int((seconds - spent) / (spent / len(answers)))
        return answers

    def _updates_at(self, number: int, scene: Scene, key: str, values: Sequence[float]) -> list[Update]:
        parts = {
            name: part for name, part in parts_of(self._figures[number]).items() if part.is_moved_by(key)
        }
        updates: list[Update] = []
        for value in values:
            there = scene.with_value(key, value)
            updates.append(
                {"frames": [], "versions": {name: version_of(part, there) for name, part in parts.items()}}
            )
        for name, part in parts.items():
            versions = [update["versions"][name] for update in updates]
            frames = self._frames.frames_at(self._figures[number], part, versions, scene, key, values)
            for update, frame in zip(updates, frames, strict=True):
                update["frames"].append(frame)
        return updates

    def _update(self, figure: FigureSpec, scene: Scene, have: Versions) -> Update:
        """The parts that the browser lacks."""
        versions, parts = outdated(figure, scene, have), parts_of(figure)
        frames = [
            self._frames.frame(figure, parts[name], version, scene) for name, version in versions.items()
        ]
        return {"frames": frames, "versions": versions}

    def _what_stops_follow(self, scene: Scene) -> dict[str, str]:
        return {name: repr([scene[key] for key in keys]) for name, keys in self._keys_of_stops.items()}
