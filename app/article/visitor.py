"""One visitor, and the reply to each request of their browser. docs/development.md has the protocol."""

import base64
import logging
from collections.abc import Hashable, Mapping
from typing import Any
from urllib.parse import parse_qsl

from trajlift_core import InputError, UnknownWordError
from trajlift_core.messages import Message

from ..drawing.controls import pin_text, shown_tau
from ..drawing.scene import Scene
from ..figures import FIGURES
from ..state import UPLOAD, State, link
from ..text import text_for
from ..workbench.desk import Desk
from ..workbench.jobs import HEAVY
from ..workbench.outcome import Outcome
from .actions import act
from .screen import Screen, layout_of

SLIDERS = {"rho", "tau", "latency", "replay"}
_MOST_AHEAD = 60
_NEXT_PIECE = 30  # milliseconds


def only_slides(request: Mapping[str, Any]) -> bool:
    return not request.get("action") and dict(request.get("set", ())).keys() <= SLIDERS


class Visitor:
    def __init__(self, state: State, query: str = "") -> None:
        self.state, self.desk = state, Desk(state)
        self._opening_notes = link.open_query(state, query)
        if state.dataset.origin.served and ("list", UPLOAD) in parse_qsl(query):
            told = Message("This link was made from an upload. These are the server's data instead.")
            self._opening_notes.append(told)
        self._screen: Screen
        self._held: dict[str, Any] | None = None  # as the browser has it
        self._training = False

    def document(self, transport: str, **parts: str) -> str:
        """The HTML of the first page."""
        scene = self._catch_up()
        self._screen = self._new_screen(scene)
        notes = [self._note(note) for note in self._opening_notes]
        boot = self._status(scene) | self._screen.first_figures(scene) | {"notes": notes}
        return self._screen.page(scene).document(transport, boot, **parts)

    def answer(self, request: Mapping[str, Any]) -> dict[str, Any]:
        """It always replies, or the page would wait for ever. Data that cannot be shown is taken back."""
        before = self.desk.bench.changes
        try:
            return self._answer(request)
        except Exception:
            logging.getLogger(__name__).exception("A request failed")
            if self.desk.bench.changes is not before:
                self.desk.bench.undo()
            self._screen.forget()
            return self.failure()

    def failure(self, why: str = "") -> dict[str, Any]:
        return {"notes": [self._note(why or text_for(self.state.lang)("ui.failed"))], "failed": True}

    def _answer(self, request: Mapping[str, Any]) -> dict[str, Any]:
        notes = [self._note(note, labelled=True) for note in link.apply(self.state, request.get("set", ()))]
        action, outcome = request.get("action") or {}, Outcome()
        restoring = action.get("name") == "restore"
        try:
            outcome = (act(action, self.desk) if action else None) or outcome
        except (InputError, UnknownWordError) as error:
            if restoring:
                return self.failure(error.message)
            outcome.notes.append(error.message)
        finished = Outcome() if outcome.file else self.desk.tasks.collect()
        scene = self._catch_up()
        reply = self._status(scene) | {"notes": [*notes, *map(self._note, outcome.notes + finished.notes)]}
        if file := (carrier := outcome if outcome.file else finished).file:
            name, data = file[0], base64.b64encode(file[1]).decode()
            reply["file"] = {"name": name, "data": data, "start": carrier.start, "more": carrier.more}
        if restoring or self._screen.layout != layout_of(scene):
            screen = self._new_screen(scene)
            reply |= {"page": screen.page(scene).body(), "look": screen.page(scene).look()}
            self._screen = screen
        else:
            self._screen.forget(request.get("forget", ()))
            if ahead := request.get("ahead"):
                reply["ahead"] = self._ahead(ahead, scene)
            reply |= {
                "html": self._screen.fragments(scene, self._versions(scene)),
                "drawings": self._screen.mount(request.get("mount", ()), scene),
                "frames": {number: self._screen.frames(number, scene) for number in request.get("want", ())},
            }
        if (finished != Outcome() or not only_slides(request)) and (held := self.desk.held()) != self._held:
            reply["held"] = self._held = held
        return reply | {"text": outcome.text}

    def _ahead(self, asked: Mapping[str, Any], scene: Scene) -> list[Any]:
        key = State.declared()[asked["key"]]
        values = [key.read(text, self.state) for text in asked["values"][:_MOST_AHEAD]]
        return self._screen.frames_ahead(asked["figure"], asked["key"], values, scene)

    def _note(self, message: str, *, labelled: bool = False) -> dict[str, Any]:
        """A refused value's note has its key, and if it came from a control, names that by its label."""
        t, values = text_for(self.state.lang), message.values if isinstance(message, Message) else {}
        key = values.get("key")
        if labelled and (label := t.strings.get(f"short.{key}") or t.strings.get(f"control.{key}")):
            message = t("ui.refused", label=label, text=values["text"], why=t.message(values["why"]))
        return {"text": t.message(message), "key": key}

    def _catch_up(self) -> Scene:
        """Start any training that the page now needs, and give the scene."""
        state = self.state
        pages = {page for number in state.figure for page in FIGURES[number].pages} or {state.page}
        if "vectors" not in pages:
            self._training = False
            return Scene.of(state)
        lab = self.desk.lab
        lab.train_for(state)
        self._training = lab.busy  # read before the results: if it ends between, the page asks once more
        return Scene.of(state, lab.results())

    def _new_screen(self, scene: Scene) -> Screen:
        context = {name: getattr(self.desk, name) for name in ("bench", "lab", "tasks", "state")}
        return Screen(scene, self._versions(scene), context)

    def _versions(self, scene: Scene) -> dict[str, Hashable]:
        desk, lab = self.desk, self.desk.lab
        tasks = tuple((name, job.waiting, round(job.progress, 2)) for name, job in desk.tasks.jobs.items())
        versions: dict[str, Hashable] = {"tasks": tasks}
        if not scene.vectors:
            return versions | (
                {"workbench": desk.bench.version} if scene["page"] == "data" and not scene["figure"] else {}
            )
        tables = scene["tables"]
        versions["lab-status"] = (tables[0], lab.status, round(lab.progress, 2))
        words = (tables, scene["word"], scene["metric"], scene["lookup"], lab.analogy)
        return versions if scene["figure"] else versions | {"lab-words": words, "lab-upload": tables[:2]}

    def _status(self, scene: Scene) -> dict[str, Any]:
        query, tasks = link.to_query(self.state), self.desk.tasks
        secrets = scene["list"] == UPLOAD or scene["recorded"]
        return {
            "values": link.texts(self.state) | {"category": scene["category"]},
            "shown": {"tau": shown_tau(scene), "pin": pin_text(scene)},
            "query": query,
            "private": link.to_query(self.state, private=True) if secrets else query,
            "watch": _NEXT_PIECE if tasks.sent else HEAVY.next_look() if self._training or tasks.jobs else 0,
        }
