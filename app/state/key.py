"""What every key of the state has in common: its declaration, and what happens when it is assigned."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import TYPE_CHECKING, Any

from param.parameterized import batch_call_watchers, resolve_ref, resolve_value

from trajlift_core import InputError, UnknownWordError

from .controls import Control, Slider
from .values import refusal, to_text

if TYPE_CHECKING:
    from ..drawing.scene import Scene
    from .offline_values import GridDetail
    from .state import State


class Scope(Enum):
    """What a key's value belongs to, and so how long it lasts."""

    PAGE = auto()  # how the page is presented. It holds for every list, and Reset leaves it alone.
    LIST = auto()  # each list remembers its own value
    SEQUENCE = auto()  # the same, but it means nothing without the sequence on show
    WORK = auto()  # the reader's own work. No link holds it, and neither Reset nor Undo takes it back.
    DATA = auto()  # an object of the core, which no link can hold


@dataclass(frozen=True, kw_only=True)
class Declaration:
    """All that the app knows about a key. Controls, links, offline files and the browser all read it here.

    The default, either bound and the options may each be a function of the state.

    Attributes:
        default: The value until the key is assigned, and after a Reset.
        bounds: The least and the greatest value of a number.
        options: The values of a choice.
        scope: What the value belongs to.
        order: When several keys are set at once, those with a lower order go first.
        after_change: Brings the keys that depend on this key into line, after it is assigned.
        always_in_link: Whether a link names the key even at its default.
        private: Whether the value says something about uploaded data. A link to an upload leaves it out.
        kept_by_pin: Whether the Pin button, which keeps curves drawn as ghosts, remembers this key.
        in_settings_file: Whether a saved settings file holds it.
        rebuilds: "page" if a change needs new HTML, and "figures" if it needs new Bokeh plots as well.
        control: How the reader sets it. The Parameter's ``precedence`` places it among other controls.
        offline: A function of a scene and a `GridDetail`. It gives values for which an offline file holds
            frames, beside a slider's own stops. A key with no such values is fixed in the file.
        offline_if_asked: Whether, in an offline file, it moves only figures whose `OfflineRules` ask.
    """

    default: Any
    bounds: tuple[Any, Any] = (None, None)
    options: Any = ()
    scope: Scope = Scope.LIST
    order: int = 20
    after_change: Callable[["State"], None] | None = None
    always_in_link: bool = False
    private: bool = False
    kept_by_pin: bool = False
    in_settings_file: bool = True
    rebuilds: str = ""
    control: Control | None = None
    offline: Callable[["Scene", "GridDetail"], list[Any]] | None = None
    offline_if_asked: bool = False

    @property
    def slider(self) -> Slider | None:
        return self.control if isinstance(self.control, Slider) else None


class Key:
    """A base for param's Parameter classes, which makes them take the text of a link as well as a value.

    It takes ``doc``, ``precedence``, and the fields of a `Declaration`. kinds.py has the subclasses.
    """

    __slots__ = ()
    # Set by param.
    name: str
    default: Any
    precedence: float | None
    metadata: dict[str, Any]

    def __init__(self, *, doc: str, precedence: float | None = None, **fields: Any) -> None:
        declaration = Declaration(**fields)
        follows_state = any(map(callable, (declaration.default, *declaration.bounds, declaration.options)))
        super().__init__(  # type: ignore[call-arg]
            default=None if callable(declaration.default) else declaration.default,
            doc=doc,
            precedence=precedence,
            allow_refs=True,
            metadata={"declaration": declaration},
            **({} if follows_state else self.limits(declaration, None)),
        )

    @property
    def declaration(self) -> Declaration:
        return self.metadata["declaration"]

    def read(self, value: Any, state: "State") -> Any:
        """The value as the state holds it, from a Python value or its text. It may raise an `InputError`."""
        raise NotImplementedError

    def write(self, value: Any, state: "State") -> str:
        """The value as a link holds it."""
        return to_text(value)

    def default_for(self, state: "State") -> Any:
        return evaluate(self.declaration.default, state)

    def is_private(self, value: Any, state: "State") -> bool:
        """Whether this value says something about uploaded data."""
        return self.declaration.private

    def belongs_in_link(self, value: Any, state: "State") -> bool:
        """Whether a link that left this key out would open at another value."""
        return value != self.default_for(state)

    @staticmethod
    def limits(declaration: Declaration, state: "State | None") -> dict[str, Any]:
        """The Parameter's ``bounds`` or ``objects``, which param checks and widgets read."""
        return {}

    def __set__(self, state: "State", value: Any) -> None:
        """Check and store a value. Watchers hear of it once the keys that depend on it have followed."""
        if state is None:  # the default is being set on the class
            super().__set__(state, value)  # type: ignore[misc]
            return
        is_reference = bool(resolve_ref(value))
        given = resolve_value(value) if is_reference else value
        try:
            checked = self.read(given.strip() if isinstance(given, str) else given, state)
        except (InputError, UnknownWordError) as error:
            raise refusal(self.name, given, error.message) from None
        with batch_call_watchers(state):
            state.history.chosen.add(self.name)
            store(state, self.name, checked)
            if self.declaration.after_change:
                self.declaration.after_change(state)
            if is_reference:
                state.references.follow(self.name, value)


def store(state: "State", name: str, value: Any) -> None:
    """Store a value that is known to be good. The key does not count as chosen, and no other key follows."""
    super(Key, state.param[name]).__set__(state, value)  # type: ignore[misc]


def evaluate(rule: Any, state: "State | None") -> Any:
    """A default, a bound or a list of options, which may be given as a function of the state."""
    return rule(state) if callable(rule) else rule
