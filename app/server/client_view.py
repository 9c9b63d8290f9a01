"""What one browser is showing, so that a reply carries only what that browser lacks."""

import time
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

from trajlift_core import InputError

from ..drawing import controls
from ..drawing.scene import Scene
from ..drawing.spec import Frame, Part
from ..drawing.updates import outdated, parts_of, version_of
from ..figures import figures_for
from ..jobs import JOB_QUEUE, Job
from ..pages import figure_encoding
from ..pages.page import Page, stops_text
from ..state import State
from .protocol import Reply, Update, Versions

_MOST_FIRST_FIGURES = 4


def layout_of(scene: Scene) -> Hashable:
    """Two scenes with the same layout can share one page of HTML."""
    keys = (*State.names_rebuilding("page", "figures"), "window")
    return scene.dataset, scene.values.get("methods"), *(scene[key] for key in keys)


class ClientView:
    """One page's HTML and figures. A new layout gets a new view.

    Args:
        scene: The state with which the page is first rendered.
        fragments: By name, the version of each template that is rendered again on its own when it changes.
        context: More variables for the templates.
    """

    def __init__(self, scene: Scene, fragments: Mapping[str, Hashable], context: Mapping[str, Any]) -> None:
        self.layout = layout_of(scene)
        self._fragments, self._context = fragments, context
        figures = figures_for(scene.dataset)
        numbers = scene["figure"] or [n for n, figure in figures.items() if scene["page"] in figure.pages]
        self._figures = {number: figures[number] for number in numbers if figures[number].shown(scene)}
        self._stops_basis = self._what_stops_follow(scene)
        self._slow_jobs: dict[int, tuple[Versions, Job]] = {}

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
        self, scene: Scene, mount: Iterable[int], want: Iterable[int], have: Mapping[str, Versions]
    ) -> Reply:
        """The drawings and the frames that a request asks for."""
        drawings = {number: figure_encoding.drawing(self._figures[number], scene) for number in mount}
        updates = {number: self._update(number, scene, have.get(str(number), {})) for number in want}
        return {
            "drawings": drawings,
            "frames": {number: update["frames"] if update else None for number, update in updates.items()},
            "versions": {number: update["versions"] for number, update in updates.items() if update},
        }

    def first_figures(self, scene: Scene) -> Reply:
        """The figures of the first screen, which come with the HTML."""
        figures = list(self._figures.values())
        if not scene["figure"]:
            figures = [figure for figure in figures if figure.opening and figure.pages[0] == scene["page"]]
        quick = [figure for figure in figures[:_MOST_FIRST_FIGURES] if figure.eager and not figure.slow]
        numbers = [] if scene.vectors else [figure.number for figure in quick]
        return self.figures(scene, numbers, numbers, {})

    def frames_ahead(
        self, scene: Scene, numbers: Sequence[int], key: str, values: Sequence[float], seconds: float
    ) -> list[dict[int, Update]]:
        """What figures would show at other values of a key, for as many values as there is time for."""
        start = time.perf_counter()
        answers: list[dict[int, Update]] = []
        count = 2
        while count > 0 and (batch := values[len(answers) : len(answers) + count]):
            updates = [self._updates_at(number, scene, key, batch) for number in numbers]
            answers += [dict(zip(numbers, at_value, strict=True)) for at_value in zip(*updates, strict=True)]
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
        for part in parts.values():
            for update, frame in zip(updates, part.frames_at(scene, key, values), strict=True):
                update["frames"].append(figure_encoding.encode(frame))
        return updates

    def _update(self, number: int, scene: Scene, have: Versions) -> Update | None:
        """The parts that the browser lacks, or None while some are being computed in the background."""
        figure = self._figures[number]
        versions, parts = outdated(figure, scene, have), parts_of(figure)
        slow = {name: version for name, version in versions.items() if parts[name].slow}
        ready = self._slow_frames(number, scene, parts, slow) if slow else {}
        if ready is None:
            return None
        frames = [ready[name] if name in ready else parts[name].compute(scene) for name in versions]
        return {"frames": [figure_encoding.encode(frame) for frame in frames], "versions": versions}

    def _slow_frames(
        self, number: int, scene: Scene, parts: Mapping[str, Part], wanted: Versions
    ) -> dict[str, Frame] | None:
        """A figure has one job at a time, so that a drag cannot fill the queue with outdated jobs."""
        started_for, job = self._slow_jobs.pop(number, ({}, None))
        if job is None or (not job.running and started_for != wanted):
            started_for = wanted
            job = JOB_QUEUE.submit(
                "figures", lambda job: {name: parts[name].compute(scene) for name in wanted}
            )
        elif not job.running:
            if job.error:
                raise InputError(job.error)
            return job.result
        self._slow_jobs[number] = started_for, job
        return None

    def _what_stops_follow(self, scene: Scene) -> dict[str, str]:
        sliders = {name: key.declaration.slider for name, key in State.declared().items()}
        return {
            name: repr([scene[key] for key in slider.stops_depend_on])
            for name, slider in sliders.items()
            if slider
            and slider.stops_depend_on
            and any(name in one.follows for one in self._figures.values())
        }
