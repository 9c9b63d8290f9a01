"""One visitor, and the reply to each request of their browser. docs/development.md has the protocol."""

import base64
import logging
from collections.abc import Hashable, Mapping
from typing import Any

from trajlift_core import InputError, UnknownWordError

from ..drawing.scene import Scene
from ..figures import FIGURES
from ..state import State, link
from ..text import text_for, tidy
from ..workbench.bench import Workbench
from ..workbench.lab import Lab
from ..workbench.outcome import Outcome
from .actions import act
from .screen import Screen, layout_of


class Visitor:
    def __init__(self, state: State, query: str = "") -> None:
        self.state, self.bench, self.lab = state, Workbench(state), Lab()
        self._opening_notes = link.open_query(state, query)
        self._screen: Screen
        self._training = False

    def close(self) -> None:
        self.lab.stop()

    def document(self, transport: str, **parts: str) -> str:
        """The HTML of the first page."""
        scene = self._catch_up()
        self._screen = self._new_screen(scene)
        notes = [scene.t.message(note) for note in self._opening_notes]
        return self._screen.page(scene).document(transport, self._status(scene) | {"notes": notes}, **parts)

    def answer(self, request: Mapping[str, Any]) -> dict[str, Any]:
        """There always is a reply, or the page would wait for ever."""
        try:
            return self._answer(request)
        except Exception:
            logging.getLogger(__name__).exception("A request failed")
            self._screen.forget()
            return {"notes": [text_for(self.state.lang)("ui.failed")], "failed": True}

    def _answer(self, request: Mapping[str, Any]) -> dict[str, Any]:
        notes, outcome = link.apply(self.state, request.get("set", ())), Outcome()
        if action := request.get("action"):
            try:
                outcome = act(action, self.state, self.bench, self.lab) or outcome
            except (InputError, UnknownWordError) as error:
                notes.append(error.message)
        scene = self._catch_up()
        reply = self._status(scene) | {"notes": [scene.t.message(note) for note in (*notes, *outcome.notes)]}
        if outcome.file:
            reply["file"] = {"name": outcome.file[0], "data": base64.b64encode(outcome.file[1]).decode()}
        if self._screen.layout != layout_of(scene):
            screen = self._new_screen(scene)
            reply |= {"page": screen.page(scene).body(), "look": screen.page(scene).look()}
            self._screen = screen
            return reply
        return reply | {
            "html": self._screen.fragments(scene, self._versions(scene)),
            "text": outcome.text,
            "drawings": self._screen.mount(request.get("mount", ()), scene),
            "frames": {number: self._screen.frames(number, scene) for number in request.get("want", ())},
        }

    def _catch_up(self) -> Scene:
        """Start any training that the page now needs, and give the scene."""
        state = self.state
        pages = {FIGURES[number].page for number in state.figure} or {state.page}
        if "vectors" not in pages:
            self._training = False
            return Scene.of(state)
        self.lab.train_for(state)
        self._training = self.lab.busy  # read before the results: if it ends between, the page asks once more
        return Scene.of(state, self.lab.results())

    def _new_screen(self, scene: Scene) -> Screen:
        return Screen(
            scene, self._versions(scene), {"bench": self.bench, "lab": self.lab, "state": self.state}
        )

    def _versions(self, scene: Scene) -> dict[str, Hashable]:
        if not scene.vectors:
            return {} if scene["figure"] else {"workbench": self.bench.version}
        lab, tables = self.lab, scene["tables"]
        status: dict[str, Hashable] = {"lab-status": (tables[0], lab.status, round(lab.progress, 2))}
        words = (tables, scene["word"], scene["metric"], lab.analogy)
        return status if scene["figure"] else status | {"lab-words": words, "lab-upload": tables[:2]}

    def _status(self, scene: Scene) -> dict[str, Any]:
        return {
            "values": link.texts(self.state),
            "shown": {"tau": tidy(float(f"{scene.tau:.6g}"))},
            "query": link.to_query(self.state),
            "watch": self._training,
        }
