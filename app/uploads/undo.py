"""What Undo can take back on the page "Your data"."""

import contextlib
from collections.abc import Iterator
from typing import NamedTuple

from trajlift_core.messages import Message

from ..state.history import Snapshot
from .inbox import File
from .sources import Sources

_MOST_LOADS = 3


class Change(NamedTuple):
    """A load, a removal or an edit of a file's form, with how things stood before it."""

    card: str  # the card that shows its Undo button
    description: Message  # shown beside that button
    sources: Sources
    state: Snapshot
    edited: File | None = None  # the file whose form was edited, if this is an edit


class UndoList:
    """The last few changes to a visitor's data, the latest last.

    Only the latest edit of each file's form is kept. Edits do not count towards the limit, so trying out
    columns never pushes out the data that was there before the file.
    """

    def __init__(self) -> None:
        self.changes: list[Change] = []
        self.times_added = 0  # by this a caller can tell whether a request made a change

    @property
    def latest(self) -> Change | None:
        return self.changes[-1] if self.changes else None

    def add(self, change: Change) -> None:
        if change.edited is not None:
            self.changes = [earlier for earlier in self.changes if earlier.edited is not change.edited]
        self.changes.append(change)
        self.times_added += 1
        loads = [index for index, one in enumerate(self.changes) if one.edited is None]
        if len(loads) > _MOST_LOADS:
            del self.changes[: loads[-_MOST_LOADS]]

    @contextlib.contextmanager
    def as_one(self, change: Change) -> Iterator[None]:
        """Whatever is added inside this block is replaced by one change."""
        earlier, times_before = self.changes, self.times_added
        self.changes = []
        try:
            yield
        finally:
            self.changes = earlier
            if self.times_added != times_before:
                self.add(change)

    def pop(self) -> Change | None:
        return self.changes.pop() if self.changes else None

    def clear(self) -> None:
        self.changes.clear()
