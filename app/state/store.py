"""A Parameterized whose every assignment goes through its `Key`, and which follows references."""

import contextlib
import copy
from collections.abc import Mapping
from functools import cache
from typing import Any

import param
from param.parameterized import batch_call_watchers, resolve_ref, resolve_value

from trajlift_core import InputError, UnknownWordError

from .keys import at, to_text
from .widgets import show_in_widget

# These keys change what others mean, so they are applied first, in this order.
_LEADING = (
    *("hierarchy", "classifier", "recalls", "list", "step", "moved", "recorded"),
    *("scales", "sequence", "position", "pauses"),
)


def in_order(values: Mapping[str, Any]) -> list[tuple[str, Any]]:
    """The pairs in the order in which they must be assigned."""
    rank = {name: place for place, name in enumerate(_LEADING)}
    return sorted(values.items(), key=lambda pair: rank.get(pair[0], len(rank)))


def refusal(name: str, value: Any, why: str) -> InputError:
    return InputError("{key}={text} was not used. {why}", key=name[:40], text=to_text(value)[:40], why=why)


class Store(param.Parameterized):
    """Watchers hear of an assignment only once the keys that hang on it have followed.

    References are followed here, not by param, which would cut a widget loose at the first click in a figure.
    """

    def __init__(self) -> None:
        super().__init__()
        self._values = {name: getattr(self, name) for name in self.declared()}  # much quicker to read
        self._chosen: set[str] = set()  # the keys that were assigned, as against left at their defaults
        self._references: dict[str, tuple[Any, list[Any]]] = {}

    @classmethod
    @cache
    def declared(cls) -> dict[str, Any]:
        """The `Key` behind each parameter."""
        return {name: p.metadata["key"] for name, p in cls.param.objects(False).items() if p.metadata}

    def __setattr__(self, name: str, value: Any) -> None:
        if name in self.declared():
            sources = resolve_ref(value)
            with self.batch():
                self._assign(name, resolve_value(value) if sources else value)
                if sources:
                    self._follow(name, value, sources)
        elif name.startswith("_") or hasattr(type(self), name):
            super().__setattr__(name, value)
        else:
            raise refusal(name, value, InputError("There is no such setting.").message)

    def values(self) -> dict[str, Any]:
        return dict(self._values)

    def batch(self) -> contextlib.AbstractContextManager[None]:
        """Tell watchers of all the changes inside at once."""
        return batch_call_watchers(self)

    def _assign(self, name: str, value: Any) -> None:
        key = self.declared()[name]
        try:
            checked = key.read(value.strip() if isinstance(value, str) else value, self)
        except (InputError, UnknownWordError) as error:
            raise refusal(name, value, error.message) from None
        self._chosen.add(name)
        self._put(name, checked)
        if key.then:
            key.then(self)

    def _put(self, name: str, value: Any) -> None:
        """Store a value that is known to be good."""
        if name in self._values:
            self._values[name] = value
        super().__setattr__(name, value)

    def _set_limits(self, name: str) -> None:
        for slot, limit in self.declared()[name].limits(self).items():
            setattr(self.param[name], slot, limit)

    def _settle(self, *names: str) -> None:
        """After a change of data or scales, a chosen value stays if it can. Others take their default."""
        for name in names:
            key = self.declared()[name]
            self._set_limits(name)
            value = copy.copy(at(key.default, self))
            if name in self._chosen:
                try:
                    value = key.read(getattr(self, name), self)
                except (InputError, UnknownWordError):
                    self._chosen.remove(name)
            self._put(name, value)

    def _follow(self, name: str, reference: Any, sources: list[param.Parameter]) -> None:
        """Take the key's value from a reference from now on. A widget also shows the key, where it can."""
        pushing = False

        def push(*events: Any) -> None:
            nonlocal pushing
            was_pushing, pushing = pushing, True
            try:
                show_in_widget(reference, getattr(self, name))
            finally:
                pushing = was_pushing

        def pull(*events: Any) -> None:
            if not pushing:  # whatever a widget makes of the key's value, the key keeps it
                self._pull(name)

        for watcher in self._references.get(name, (None, []))[1]:
            watcher.inst.param.unwatch(watcher)
        watchers = [source.owner.param.watch(pull, source.name) for source in sources]
        if isinstance(reference, param.Parameterized):
            watchers.append(self.param.watch(push, name))
        self._references[name] = reference, watchers

    def _pull(self, name: str) -> None:
        if (value := resolve_value(self._references[name][0])) is not getattr(self, name):
            setattr(self, name, value)
