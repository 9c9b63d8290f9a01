"""Routes a button or form, such as "bench.recalls_file", to its owner."""

from collections.abc import Mapping
from typing import Any

from ..drawing.scene import Scene
from ..state import UPLOAD, link
from ..workbench import downloads
from ..workbench.desk import Desk
from ..workbench.outcome import Outcome
from ..workbench.recording import record
from . import lesson
from .offline import offline_file


def act(action: Mapping[str, Any], desk: Desk) -> Outcome | None:
    owner, _, name = action["name"].partition(".")
    state, value = desk.state, action.get("value", "")
    scene = Scene.of(state)
    shared_as = (
        None if state.list == UPLOAD or state.recorded else (action["name"], value, link.to_query(state))
    )
    match owner:
        case "lesson":
            return lesson.check(scene, int(name), action.get("guess", ""))
        case "bench":
            return desk.bench.act(name, action)
        case "lab":
            return desk.lab.act(name, action, state)
        case "record":
            return Outcome(notes=[*record(state, value)])
        case "piece":
            desk.inbox.add(action)
        case "restore":
            return Outcome(notes=[*desk.restore(action.get("held"), action["query"])])
        case "stop":
            desk.tasks.stop(value)
        case "export":
            numbers, file = (
                ([int(name)], f"trajlift-figure-{int(name)}.html") if name else (None, "trajlift.html")
            )
            desk.tasks.start(file, action, lambda job: offline_file(scene, numbers, job.advance), shared_as)
        case "download" if downloads.is_slow(state, value):
            work = downloads.slow_work(scene, value, matches=desk.bench.matches is not None)
            desk.tasks.start(f"trajlift-{value}", action, work, shared_as)
        case "download":
            return Outcome(file=(f"trajlift-{value}", downloads.build(state, value)))
    return None


def is_load(action: Mapping[str, Any]) -> bool:
    """Whether it may read a file, which can take seconds."""
    return action["name"].partition(".")[0] in ("bench", "restore") or "upload" in action
