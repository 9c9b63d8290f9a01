"""The kinds of control that a key can declare. The article makes HTML of them, and `Controls` makes widgets.

The functions in them take a `Scene`, which is the state at one moment with its text and its derived values.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

Options = list[tuple[str, str]]  # each choice's text in a link, and its label


@dataclass(frozen=True, kw_only=True)
class Control:
    """
    Attributes:
        in_bar: Whether it stands in the bar at the top of the article, and in a `Controls` by default.
        name: What it sets, if that is a command and not the key itself.
    """

    in_bar: bool = False
    name: str = ""
    kind: ClassVar[str]


@dataclass(frozen=True)
class Play:
    """How a slider's play button runs. assets/js/page/player.js reads this.

    Attributes:
        seconds: How long it takes to cross the slider.
        speed: For a slider whose values are seconds, how many of them pass in one second of play.
        loops: Whether it starts by itself in the article, and goes round until it is paused.
        restarts_with: The keys whose change starts a loop afresh.
    """

    seconds: float = 0
    speed: float = 0
    loops: bool = False
    restarts_with: tuple[str, ...] = ()


@dataclass(frozen=True)
class Slider(Control):
    """A slider, with a box for an exact value.

    Attributes:
        stops: Gives the values that the slider can reach, in order.
        stops_follow: The keys whose change gives other stops without a new page.
        film: Gives the values for a film, from a scene and the number of frames, if that is given.
        play: Its play button, if it has one.
    """

    stops: Callable[[Any], Sequence[float]]
    stops_follow: tuple[str, ...] = ()
    film: Callable[[Any, int | None], list[float]] | None = None
    play: Play | None = None
    kind = "slider"


@dataclass(frozen=True)
class Select(Control):
    """A drop-down list.

    Attributes:
        options: Gives the choices. By default they are the key's own options or whole numbers, each labelled
            with the text "KEY.OPTION" if there is one.
    """

    options: Callable[[Any], Options] | None = None
    kind = "select"


class Buttons(Select):
    """A row of buttons, of which one is pressed."""

    kind = "buttons"


class Checkboxes(Select):
    """A checkbox for each option."""

    kind = "checkboxes"


class WordMover(Select):
    """A list of categories for the chosen word, and a button that undoes the last move."""

    kind = "word mover"


class CategoryAdder(Select):
    """A list of second categories for the chosen word, and a button that removes those of all words."""

    kind = "category adder"


class Checkbox(Control):
    kind = "checkbox"


class TextBox(Control):
    kind = "text box"


class Counter(Control):
    """A button that adds 1 to a whole number, and another that sets it back to 0."""

    kind = "counter"


class Stepper(Select):
    """A box for a sequence's number or id, between buttons for the previous and the next."""

    kind = "stepper"


class SequencePin(Control):
    """A button that pins the sequence on show, or that lets go of the pinned one."""

    kind = "sequence pin"
