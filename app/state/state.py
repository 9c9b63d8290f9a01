"""`State`, the settings that every figure, control and link shares. Its keys are declared in keys/."""

import builtins
import contextlib
from functools import cache
from typing import Any, Self
from urllib.parse import parse_qsl, urlencode

import param
from param.parameterized import batch_call_watchers

import trajlift_core as tl
from trajlift_core.common.messages import Message

from . import dependencies, link
from .dataset import SERVED, UPLOAD, Dataset, built_in
from .history import History
from .key import Key, Scope, store
from .keys.data import DataKeys
from .keys.edits import EditKeys
from .keys.figures import FigureKeys
from .keys.method import MethodKeys
from .keys.page import PageKeys
from .keys.sequence import SequenceKeys
from .keys.showing import ShowingKeys
from .keys.vectors import VectorKeys
from .references import References
from .starting_point import default_scales, with_scales_for_rho
from .values import refusal


class State(DataKeys, PageKeys, ShowingKeys, VectorKeys, FigureKeys, EditKeys, SequenceKeys, MethodKeys):
    """The settings and the data that a group of figures and controls share.

    Every assignment is checked, against the data on show too. A bad one raises `ValueError` and changes
    nothing.

    Args:
        **values: Any of the keys. Each is a Python value, its text in a link, or a reference that the key
            then follows: a widget, a Parameter, a bound function or an ``rx`` expression.

    Examples:
        >>> state = State(rho=30, word="LAMP")
        >>> state.tau = "macro"
        >>> state.rho, state.word, state.tau
        (30.0, 'lamp', 'macro')
    """

    dataset: Dataset = param.Parameter(
        precedence=-1, doc="The data on show, with what is derived from them. Read only."
    )

    # Not parameters. They are named here because a State refuses any attribute that its class lacks.
    history: History = None  # type: ignore[assignment]
    references: References = None  # type: ignore[assignment]
    server_defaults = link.ServerDefaults()

    def __init__(self, **values: Any) -> None:
        super().__init__()
        self.history = History(self)
        self.references = References(self)
        dependencies.store_dataset(self, built_in(self.list))
        dependencies.settle_all(self)
        hierarchies = set()
        if isinstance(values.get("graph"), tl.WordGraph):  # it brings data, and so goes before other keys
            self.graph = values.pop("graph")
            hierarchies.add(self.hierarchy)
        for name, value in dependencies.in_order(self, with_scales_for_rho(self, values)):
            setattr(self, name, value)
            if name in ("hierarchy", "recalls", "classifier") and value is not None:
                hierarchies.add(self.dataset.origin.listed_hierarchy)
        if len(hierarchies) > 1:
            raise tl.InputError("hierarchy, recalls and classifier must have the same words and groups.")

    @classmethod
    def from_link(cls, url: str, **values: Any) -> Self:
        """Make the state that a link to the app shows.

        Args:
            url: The link, or its part after the question mark.
            **values: Further keys, which override the link's. No link holds your own data, so give those
                here, as ``hierarchy``, ``recalls`` or ``graph``.

        Returns:
            A new state.

        Raises:
            ValueError: If the link has a bad key or value, or needs data that are not given.

        Examples:
            >>> state = State.from_link("http://localhost:5006/app?rho=30&tau=macro")
            >>> state.rho, state.tau
            (30.0, 'macro')
        """
        data = {name: values.pop(name) for name in cls.names_with(Scope.DATA) if name in values}
        if isinstance(values.get("graph"), tl.WordGraph):
            data["graph"] = values.pop("graph")
        state = cls(**data)
        settings = dict(parse_qsl(link.query_of(url), keep_blank_values=True))
        if data and settings.get("list") in (SERVED, UPLOAD):
            del settings["list"]
        link.open_strictly(state, urlencode(settings))
        for name, value in dependencies.in_order(state, values):
            setattr(state, name, value)
        return state

    def __setattr__(self, name: str, value: Any) -> None:
        """A misspelt key is refused. param alone would store it as an ordinary attribute."""
        if not (name.startswith("_") or hasattr(type(self), name)):
            raise refusal(name, value, Message("There is no such setting."))
        super().__setattr__(name, value)

    def reset(self, *, keep_pin: bool = False) -> None:
        """Go back to the defaults. The data, a recording, and how the page is presented all stay.

        Args:
            keep_pin: Whether the ghosts stay too. They cannot if the scales or the sequence change.
        """
        with self.batch():
            if not keep_pin or self.scales != default_scales(self):
                store(self, "pin", None)
            self.history.chosen &= {"pin", *self.names_with(Scope.PAGE)}
            self.history.edited_pauses.clear()
            dependencies.settle_all(self)

    def move(self, word: str, category: Any) -> None:
        """Move a word to another category. The move is added to `moved`, and shortening that takes it back.

        Args:
            word: A word of the list.
            category: The category's name or, if several have that name, its path from the top.
        """
        ((word, path),) = self.param.moved.read([(word, category)], self)
        if path != self.hierarchy.paths[self.hierarchy.index(word)]:
            self.moved = (*self.moved, (word, path))

    def set_second_category(self, word: str, category: Any) -> None:
        """Put a word in a category beside its own, in place of any that `also` gave it before.

        Args:
            word: A word of the list.
            category: As for `move`. With None or "", the word is left in its own category alone.
        """
        word = self.hierarchy.words[self.hierarchy.index(word)]
        others = tuple(pair for pair in self.also if pair[0] != word)
        self.also = (*others, *self.param.also.read([(word, category)], self)) if category else others

    def copy(self) -> Self:
        """Make a state that starts out equal to this one, and then changes on its own.

        Returns:
            A state with the same data and values, which follows none of this state's references.
        """
        other = type(self)()
        other.history.recordings = dict(self.history.recordings)
        other.history.take_pages_of(self.history)
        other.history.restore(self.history.snapshot())
        other.param.step.bounds = self.param.step.bounds
        for name in self.names_with(Scope.PAGE):
            store(other, name, getattr(self, name))
            other.history.chosen.add(name)
        other.server_defaults = self.server_defaults
        return other

    # The rest is for the app itself.

    @property
    def upload(self) -> Dataset | None:
        """The user's own data, whether or not they are on show."""
        return self.history.upload

    @classmethod
    @cache
    def declared(cls) -> dict[str, Key]:
        """Every key, by name."""
        return {name: key for name, key in cls.param.objects(False).items() if isinstance(key, Key)}

    @classmethod
    @cache
    def names_with(cls, *scopes: Scope) -> builtins.list[str]:
        """The keys that have one of some scopes."""
        return [name for name, key in cls.declared().items() if key.declaration.scope in scopes]

    @classmethod
    @cache
    def names_rebuilding(cls, *what: str) -> builtins.list[str]:
        """The keys whose change needs a new "page", or new "figures"."""
        return [name for name, key in cls.declared().items() if key.declaration.rebuilds in what]

    def values(self) -> dict[str, Any]:
        """The value of every key, by name."""
        return {name: getattr(self, name) for name in self.declared()}

    def batch(self) -> contextlib.AbstractContextManager[None]:
        """A context inside which changes are told to watchers all at once, at its end."""
        return batch_call_watchers(self)
