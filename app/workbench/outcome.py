"""What a button's action hands back to the page."""

from dataclasses import dataclass, field


@dataclass
class Outcome:
    notes: list[str] = field(default_factory=list)
    text: dict[str, str] = field(default_factory=dict)  # by element id
    file: tuple[str, bytes] | None = None
    start: int = 0  # where in the whole file those bytes go
    more: bool = False
