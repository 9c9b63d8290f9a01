"""What a button's action hands back to the page."""

from dataclasses import dataclass, field
from typing import Any


@dataclass
class Outcome:
    """What the page is to show or save after an action, beside the changes to the state.

    Attributes:
        notes: Messages for the corner of the page.
        text: New text for elements, by id.
        copy: Text for the clipboard.
        glides: As in a `Reply`.
        file: The name of a file to save, and its bytes or a piece of them.
        start: Where in the whole file those bytes go.
        more: Whether more pieces will follow.
    """

    notes: list[str] = field(default_factory=list)
    text: dict[str, str] = field(default_factory=dict)
    copy: str = ""
    glides: dict[int, Any] | None = None
    file: tuple[str, bytes] | None = None
    start: int = 0
    more: bool = False
