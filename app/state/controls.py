"""The kinds of control that a key can declare. The article makes HTML of them, and `Controls` makes widgets.

The functions in them take a `Scene`, which is the state at one moment with its text and its derived values.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

if TYPE_CHECKING:
    from ..drawing.scene import Scene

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

    Its stops are all that it needs. The page fetches frames ahead for them, a film runs through them, and an
    offline file holds frames for some of them.

    Attributes:
        stops: Gives the values that the slider can reach, in order.
        stops_depend_on: The keys whose change gives other stops without a new page.
        offline_counts: How many of the stops an offline file holds, at each of its four levels of detail from
            the finest. With None it holds only the values that the key's ``offline`` gives.
        film_ends: Gives the first and the last value of a film, if a film should not use the whole slider.
        play: Its play button, if it has one.
    """

    stops: Callable[["Scene"], Sequence[float]]
    stops_depend_on: tuple[str, ...] = ()
    offline_counts: tuple[int, int, int, int] | None = (11, 7, 5, 3)
    film_ends: Callable[["Scene"], tuple[float, float]] | None = None
    play: Play | None = None
    kind = "slider"


@dataclass(frozen=True)
class Select(Control):
    """A drop-down list.

    Attributes:
        options: Gives the choices. By default they are the key's own options or whole numbers, each labelled
            with the text "KEY.OPTION" if there is one.
    """

    options: Callable[["Scene"], Options] | None = None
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
