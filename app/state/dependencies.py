"""How keys follow one another. Another list has other words, another sequence has other pauses, and so on.

Each function takes a `State`. To *settle* a key is to keep the value that the reader chose, if it is still
valid, and otherwise to give it its default.
"""

import copy
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from trajlift_core import InputError, UnknownWordError

from .dataset import RECORDED, UPLOAD, Dataset, Edits
from .edits import edited_dataset
from .key import Declaration, Key, Scope, store
from .pauses import original_pauses, with_pause

if TYPE_CHECKING:
    from .state import State


def in_order(state: "State", values: Mapping[str, Any]) -> list[tuple[str, Any]]:
    """Pairs of a key and a value, in the order in which they must be assigned. Commands go with most keys."""
    orders = {name: key.declaration.order for name, key in state.declared().items()}
    return sorted(values.items(), key=lambda pair: orders.get(pair[0], Declaration.order))


def settle(state: "State", *names: str) -> None:
    """Give some keys the bounds or options that now apply, and a value that lies within them."""
    for name in names:
        key = state.param[name]
        for attribute, limit in key.limits(key.declaration, state).items():
            setattr(key, attribute, limit)
        store(state, name, _chosen_or_default(state, key))


def _chosen_or_default(state: "State", key: Key) -> Any:
    """A choice that is no longer valid is forgotten."""
    if key.name in state.history.chosen:
        try:
            return key.read(getattr(state, key.name), state)
        except (InputError, UnknownWordError):
            state.history.chosen.remove(key.name)
    return copy.copy(key.default_for(state))  # a copy, so that no two states share a list


def settle_all(state: "State") -> None:
    """Bring every key into line with the data, after those data or the reader's edits to them have changed.

    Each step needs the keys that the steps before it have settled.
    """
    settle(state, *Edits._fields)
    _show_edited_data(state)
    settle(state, "scales", "sequence", "pinned_sequence")
    open_sequence(state)  # this settles the other keys of the sequence
    # The keys of the sequence have a scope of their own, and so are not among those that are left.
    settled = {*Edits._fields, "scales"}
    settle(state, *(name for name in state.names_with(Scope.LIST, Scope.PAGE) if name not in settled))


def _show_edited_data(state: "State") -> None:
    """Put on show the data that the keys such as "moved" and "graph" describe, unless they are on show."""
    edits = Edits(*(getattr(state, name) for name in Edits._fields))
    # They are compared as text, because an unknown pause of a recording is NaN, which equals nothing.
    if repr(edits) != repr(state.dataset.edits):
        store_dataset(state, edited_dataset(state.dataset.origin, edits))


def store_dataset(state: "State", dataset: Dataset) -> None:
    """Put a data set on show, in every key that names a part of it. The other keys are not settled."""
    if dataset.key == UPLOAD:
        state.history.upload = dataset.origin
    state.dataset = dataset
    store(state, "list", dataset.key)
    store(state, "hierarchy", dataset.listed_hierarchy)
    store(state, "recalls", dataset.own_recalls)
    store(state, "classifier", dataset.classifier)
    store(state, "participant", dataset.participant)
    store(state, "cap", dataset.cap)
    state.history.chosen.add("list")


def after_scales(state: "State") -> None:
    settle(state, "rho", "tau", "scale", "each", "highlight")
    store(state, "pin", None)


def after_figure(state: "State") -> None:
    store(state, "enlarged", 0)


def after_recording(state: "State") -> None:
    """A new recording becomes the sequence on show."""
    state.history.keep_recording()
    settle_all(state)
    if state.recorded:
        state.sequence = RECORDED


def after_sequence(state: "State") -> None:
    """A pin's ghosts belong to one sequence. When another is shown, the pin keeps hold of that sequence."""
    if state.pin and state.pin.sequence != state.sequence:
        state.pinned_sequence = state.pin.sequence
    open_sequence(state)


def open_sequence(state: "State") -> None:
    """Show the chosen sequence, with any edits that were made to its pauses before."""
    history, number = state.history, state.sequence
    identity = repr((number and state.dataset.sequence_id(number), state.dataset.sequence(number)))
    if identity != history.sequence_on_show:
        history.sequence_on_show = identity
        history.chosen -= {"position", "replay"}
        store(state, "pin", None)
    settle(state, "position")
    _store_pauses(state, history.edited_pauses.get(identity, original_pauses(state)))


def after_pauses(state: "State") -> None:
    """After the pauses or the position, which together give the latency."""
    _store_pauses(state, state.pauses)


def after_latency(state: "State") -> None:
    _store_pauses(state, with_pause(state.pauses, state.position, state.latency))


def _store_pauses(state: "State", pauses: tuple[float, ...]) -> None:
    state.history.edited_pauses[state.history.sequence_on_show] = pauses
    store(state, "pauses", pauses)
    store(state, "latency", pauses[state.position - 1])
    settle(state, "replay")
