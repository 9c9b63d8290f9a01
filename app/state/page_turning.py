"""What the key "page" does to the other keys."""

import contextlib
from typing import TYPE_CHECKING

from trajlift_core import InputError

from . import talks
from .comparing import Compared

if TYPE_CHECKING:
    from .state import State


def after_page(state: "State") -> None:
    """Other pages show the key "figure" alone, so Explore's choice is put aside until the reader returns."""
    history = state.history
    left, history.page_on_show = history.page_on_show, state.page
    if left == state.page:
        return
    if left == "explore":
        history.explored = {"figure": state.figure, "each": state.each}
        state.figure, state.each = (), Compared()
    elif left == "talk":
        talks.leave(state)

    if state.page == "talk":
        talks.enter(state, left)
    elif state.page == "explore" and not state.figure:
        for name, value in history.explored.items():
            with contextlib.suppress(InputError):  # the compared values may not suit another list
                setattr(state, name, value)
