"""One visitor: their state and uploads, and the answer to each request of their browser.

A request is ``{"set": [[key, text], …], "action": {…}, "mount": [figure, …], "want": [figure, …]}``. The
browser has one in flight at a time and folds newer slider values into the next, so nothing queues.
"""

import base64
import json
import logging
from collections.abc import Hashable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cached_property
from typing import TYPE_CHECKING, Any

from trajlift_core import InputError, UnknownWordError

from . import lesson, wire
from .figures import VECTOR_NUMBERS
from .figures.base import Figure
from .outcome import Outcome
from .page import Page, figures_on
from .scene import Scene
from .state import State
from .subject import Subject
from .values import to_text
from .workbench import Workbench

if TYPE_CHECKING:
    from .vectors import Lab

_LOG = logging.getLogger(__name__)
_BACKGROUND = ThreadPoolExecutor(2, "trajlift")
_FEW_CATEGORIES = 64
_SLIDERS = {"rho", "tau", "latency"}
# A change to one of these needs a new page.
_LAYOUT = ("lang", "theme", "large", "page", "figure", "scales", "sequence", "window")


class Visitor:
    def __init__(self, query: str = "", upload: Subject | None = None) -> None:
        self.state = State(upload)
        self.workbench = Workbench(self.state)
        self._opening_notes = self.state.open(query)
        self._layout: Hashable = None
        self._figures: dict[int, Figure] = {}
        self._sent: dict[tuple[Hashable, ...], str] = {}  # what the browser already has, by figure and part
        self._jobs: dict[int, tuple[Any, Future[Any]]] = {}

    @cached_property
    def lab(self) -> "Lab":
        from .vectors import Lab

        return Lab(self.state)

    def close(self) -> None:
        if "lab" in vars(self):
            self.lab.stop()

    def scene(self) -> Scene:
        state = self.state
        if set(state.figure) & set(VECTOR_NUMBERS) or (state.page == "vectors" and not state.figure):
            return Scene(state.subject, state.values() | self.lab.versions(), self.lab)
        return Scene(state.subject, state.values())

    def document(self, link: str, **parts: str) -> str:
        """The HTML of the first page."""
        scene = self.scene()
        page = self._new_page(scene)
        notes = [scene.t.message(note) for note in self._opening_notes]
        return page.document(link, self._status(scene) | {"notes": notes}, **parts)

    def is_quick(self, request: str) -> bool:
        """Whether a request just moves sliders on a small list, and so is not worth a thread."""
        small = len(self.state.subject.names(1)) <= _FEW_CATEGORIES and self.state.page == "explainer"
        if not small or len(request) > 500:
            return False
        try:
            asked = json.loads(request)
            return not (asked.get("action") or asked.get("mount")) and dict(asked["set"]).keys() <= _SLIDERS
        except (ValueError, TypeError, KeyError, AttributeError):
            return False

    def answer(self, request: str) -> str:
        """The JSON reply to a JSON request. There always is one, or the page would wait for ever."""
        asked: dict[str, Any] = {}
        try:
            asked = dict(json.loads(request))
            reply = self._answer(asked)
        except Exception:
            _LOG.exception("A request failed")
            self._sent.clear()
            reply = {"notes": [self.scene().t("ui.failed")], "failed": True}
        return json.dumps(reply | {"id": asked.get("id")}, separators=(",", ":"))

    def _answer(self, request: Mapping[str, Any]) -> dict[str, Any]:
        notes, outcome = self.state.update(request.get("set", ())), Outcome()
        if action := request.get("action"):
            try:
                outcome = self._act(action) or outcome
            except (InputError, UnknownWordError) as error:
                notes.append(error.message)
        scene = self.scene()
        reply: dict[str, Any] = {"notes": [scene.t.message(note) for note in (*notes, *outcome.notes)]}
        if outcome.file:
            reply["file"] = {"name": outcome.file[0], "data": base64.b64encode(outcome.file[1]).decode()}
        if self._layout != self._layout_of(scene):
            page = self._new_page(scene)
            return reply | {"page": page.body(), "look": page.look()} | self._status(scene)
        reply |= {
            "html": self._fragments(scene),
            "text": outcome.text,
            "drawings": {},
            "frames": {},
            "waiting": [],
        }
        for number in request.get("mount", ()):
            reply["drawings"][number] = wire.drawing(self._figures[number], scene)
            self._sent = {key: value for key, value in self._sent.items() if key[0] != number}
        for number in request.get("want", ()):
            if (frame := self._frame(self._figures[number], scene)) is None:
                reply["waiting"].append(number)
            else:
                reply["frames"][number] = frame
        return reply | self._status(scene)

    def _act(self, action: Mapping[str, Any]) -> Outcome | None:
        owner, _, name = action["name"].partition(".")
        if owner == "lesson":
            return lesson.check(self.scene(), int(name), action.get("guess", ""))
        if owner == "export":
            from .export import offline_file

            return Outcome(file=("trajlift.html", offline_file(self.scene(), [int(name)] if name else None)))
        return (self.lab if owner == "lab" else self.workbench).act(name, action)

    def _status(self, scene: Scene) -> dict[str, Any]:
        return {
            "values": self.state.texts(),
            "shown": {"tau": to_text(float(f"{scene.tau:.6g}"))},
            "query": self.state.query(),
            "watch": bool(scene.extra and scene.extra.running),
        }

    def _layout_of(self, scene: Scene) -> Hashable:
        return (scene.subject, scene.values.get("lab_layout"), *(scene[key] for key in _LAYOUT))

    def _page(self, scene: Scene) -> Page:
        return Page(scene, list(self._figures.values()), bench=self.workbench, state=self.state)

    def _new_page(self, scene: Scene) -> Page:
        self._layout = self._layout_of(scene)
        self._figures = {figure.number: figure for figure in figures_on(scene)}
        self._sent, self._jobs = (
            {(name,): repr(version) for name, version in self._versions(scene).items()},
            {},
        )
        return self._page(scene)

    def _versions(self, scene: Scene) -> dict[str, Hashable]:
        """The parts of the page that are rendered again when their version changes."""
        if scene["figure"]:
            return scene.extra.fragments(embedded=True) if scene.extra else {}
        return scene.extra.fragments() if scene.extra else {"workbench": self.workbench.version}

    def _fragments(self, scene: Scene) -> dict[str, str]:
        versions = self._versions(scene).items()
        return {
            name: self._page(scene).render(f"{name}.html") for name, v in versions if self._is_new((name,), v)
        }

    def _is_new(self, slot: tuple[Hashable, ...], value: Any) -> bool:
        text = repr(value)  # NaN is not equal to itself, but its text is
        new, self._sent[slot] = self._sent.get(slot) != text, text
        return new

    def _frame(self, figure: Figure, scene: Scene) -> list[dict[str, Any]] | None:
        """The parts that the browser lacks, or None while a slow figure is still being computed."""
        number = figure.number
        if figure.slow:
            key = [scene[name] for name in sorted(figure.follows)]
            if number not in self._jobs or (self._jobs[number][0] != key and self._jobs[number][1].done()):
                self._jobs[number] = key, _BACKGROUND.submit(figure.frame, scene)
            started_for, job = self._jobs[number]
            if started_for != key or not job.done():
                return None
            return [wire.encode(job.result())] if self._is_new((number,), key) else []
        frames = [
            part.compute(scene)
            for at, part in enumerate(figure.parts)
            if self._is_new((number, at), [scene[name] for name in part.follows])
        ]
        never_pinned = scene["pin"] is None and (number, "pin") not in self._sent
        if figure.ghosts and not never_pinned and self._is_new((number, "pin"), scene["pin"]):
            frames.append(wire.ghost_frame(figure, scene))
        return [wire.encode(frame) for frame in frames]
