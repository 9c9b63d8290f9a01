"""Routes a button or form, such as "bench.recalls_file", to its owner."""

from collections.abc import Mapping
from typing import Any

from ..drawing.scene import Scene
from ..state import State
from ..workbench.bench import Workbench
from ..workbench.lab import Lab
from ..workbench.outcome import Outcome
from . import lesson
from .offline import offline_file


def act(action: Mapping[str, Any], state: State, bench: Workbench, lab: Lab) -> Outcome | None:
    owner, _, name = action["name"].partition(".")
    if owner == "lesson":
        return lesson.check(Scene.of(state), int(name), action.get("guess", ""))
    if owner == "export":
        return Outcome(file=("trajlift.html", offline_file(Scene.of(state), [int(name)] if name else None)))
    return lab.act(name, action, state) if owner == "lab" else bench.act(name, action)
