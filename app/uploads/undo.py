"""What Undo can take back on the page "Your data"."""

import contextlib
from collections.abc import Callable, Hashable, Iterator
from typing import NamedTuple

from trajlift_core.common.messages import Message

from ..state.history import Snapshot
from .sources import Sources

_MOST_LOADS = 3


class Change(NamedTuple):
    """A load, a removal or an edit of a file's form, with how things stood before it."""

    card: str  # the card that shows its Undo button
    description: Message  # shown beside that button
    sources: Sources
    state: Snapshot
    edited: Hashable = None  # for an edit, what was edited: a file's form, or its corrections


class UndoList:
    """The last few changes to a visitor's data, the latest last.

    Only the latest edit of each file's form is kept, and only the latest correction of a word. Edits do not
    count towards the limit, so trying out columns never pushes out the data that came before the file.
    """

    def __init__(self) -> None:
        self.changes: list[Change] = []
        self.times_added = 0  # by this a caller can tell whether a request made a change

    @property
    def version(self) -> tuple[int, int]:
        """It differs after any change is added or taken back."""
        return self.times_added, len(self.changes)

    @property
    def latest(self) -> Change | None:
        return self.changes[-1] if self.changes else None

    def add(self, change: Change) -> None:
        if change.edited is not None:
            self.changes = [earlier for earlier in self.changes if earlier.edited != change.edited]
        self.changes.append(change)
        self.times_added += 1
        loads = [index for index, one in enumerate(self.changes) if one.edited is None]
        if len(loads) > _MOST_LOADS:
            del self.changes[: loads[-_MOST_LOADS]]

    @contextlib.contextmanager
    def as_one(self, change: Change, has_changed: Callable[[], bool]) -> Iterator[Change]:
        """Record one change in place of any that are added inside this block, if ``has_changed`` says so."""
        earlier, self.changes = self.changes, []
        try:
            yield change
        finally:
            self.changes = earlier
            if has_changed():
                self.add(change)

    def pop(self) -> Change | None:
        return self.changes.pop() if self.changes else None

    def clear(self) -> None:
        self.changes.clear()
