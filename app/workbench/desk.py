"""All that the server holds for one visitor, and how their browser can bring it back to a new session."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from trajlift_core.messages import Message

from ..state import BUILT_IN, State, link
from .bench import Workbench
from .lab import Lab
from .tasks import Tasks
from .uploads import Inbox


class Desk:
    def __init__(self, state: State) -> None:
        self.state, self.inbox, self.tasks = state, Inbox(), Tasks()
        self.bench, self.lab = Workbench(state, self.inbox), Lab(self.inbox)

    def held(self) -> dict[str, Any]:
        """What `restore` takes, beside the link. It names files by id, and the browser keeps those.

        ``uploads`` are the files that it needs, ``spare`` those that an Undo may bring back, and ``actions``
        ask again for the downloads under way.
        """
        recipes = {"bench": self.bench.sources.recipe(), "lab": self.lab.recipe()}
        spare = [id for change in self.bench.changes for id in _uploads(change.sources.recipe())]
        spare += [file.id for file in self.lab.before[0].values()] if self.lab.before else []
        return recipes | {
            "recorded": bool(self.state.recorded),
            "lists": self.state.beyond_link(),
            "uploads": sorted(set(_uploads(recipes))),
            "spare": spare,
            "actions": [*self.tasks.actions.values()],
        }

    def restore(self, held: Mapping[str, Any] | None, query: str) -> list[Message]:
        if held:
            claim = cache(self.inbox.claim)  # a file may be both in use and waiting
            self.bench.restore(held["bench"], claim)
            self.lab.restore(held["lab"], claim)
        notes = link.open_query(self.state, f"list={BUILT_IN[0]}&{query}")  # a link leaves the default out
        self.state.restore_beyond_link(held["lists"] if held else {})
        return notes

    def close(self) -> None:
        self.lab.close()
        self.bench.close()
        for name in [*self.tasks.jobs]:
            self.tasks.stop(name)


def _uploads(recipe: Any) -> Iterator[str]:
    """The ids of the files that a recipe names, at any depth."""
    if isinstance(recipe, list):
        for item in recipe:
            yield from _uploads(item)
    elif isinstance(recipe, dict):
        for key, value in recipe.items():
            yield from [value] if key == "upload" else _uploads(value)
