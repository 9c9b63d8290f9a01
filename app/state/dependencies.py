"""How keys follow one another. Another list has other words, another sequence has other pauses, and so on.

Each function takes a `State`. To *settle* a key is to keep the value that the reader chose, if it is still
valid, and otherwise to give it its default.
"""

import copy
from collections.abc import Mapping
from typing import Any

from trajlift_core import InputError, UnknownWordError

from .dataset import RECORDED, UPLOAD, Dataset, Edits
from .edits import edited_dataset
from .key import Scope, store
from .pauses import original_pauses, with_pause


def in_order(state: Any, values: Mapping[str, Any]) -> list[tuple[str, Any]]:
    """Pairs of a key and a value, in the order in which they must be assigned. Commands go with most keys."""
    keys = state.declared()
    usual = keys["rho"].declaration.order
    return sorted(
        values.items(), key=lambda pair: keys[pair[0]].declaration.order if pair[0] in keys else usual
    )


def settle(state: Any, *names: str) -> None:
    chosen = state.history.chosen
    for name in names:
        key = state.param[name]
        for attribute, limit in key.limits(key.declaration, state).items():
            setattr(key, attribute, limit)
        value = copy.copy(key.default_for(state))
        if name in chosen:
            try:
                value = key.read(getattr(state, name), state)
            except (InputError, UnknownWordError):
                chosen.remove(name)
        store(state, name, value)


def settle_all(state: Any) -> None:
    """After a change of the data or of the reader's edits to them."""
    settle(state, *Edits._fields)
    edits = Edits(*(getattr(state, name) for name in Edits._fields))
    if repr(edits) != repr(state.dataset.edits):  # as text, for NaN
        store_dataset(state, edited_dataset(state.dataset.origin, edits))
    settle(state, "scales", "sequence", "pinned_sequence")
    open_sequence(state)
    settled = {*Edits._fields, "scales", *state.names_with(Scope.SEQUENCE, Scope.DATA)}
    settle(state, *(name for name in state.declared() if name not in settled))


def store_dataset(state: Any, dataset: Dataset) -> None:
    """Put a data set on show, in every key that names a part of it. The other keys are not settled."""
    if dataset.key == UPLOAD:
        state.history.upload = dataset.origin
    if state.dataset is None or dataset.origin is not state.dataset.origin:
        store(state, "step", 0)  # the tour is about one list
    state.dataset = dataset
    store(state, "list", dataset.key)
    store(state, "hierarchy", dataset.hierarchy)
    store(state, "recalls", dataset.own_recalls)
    store(state, "classifier", dataset.classifier)
    state.history.chosen.add("list")


def after_scales(state: Any) -> None:
    settle(state, "rho", "tau", "scale")
    store(state, "pin", None)


def after_recording(state: Any) -> None:
    """A new recording becomes the sequence on show."""
    state.history.keep_recording()
    settle_all(state)
    if state.recorded:
        state.sequence = RECORDED


def after_sequence(state: Any) -> None:
    """A pin's ghosts belong to one sequence. When another is shown, the pin keeps hold of that sequence."""
    if state.pin and state.pin.sequence != state.sequence:
        state.pinned_sequence = state.pin.sequence
    open_sequence(state)


def open_sequence(state: Any) -> None:
    """Show the chosen sequence, with any edits that were made to its pauses before."""
    history, number = state.history, state.sequence
    identity = repr((number and state.dataset.sequence_id(number), state.dataset.sequence(number)))
    if identity != history.sequence_on_show:
        history.sequence_on_show = identity
        history.chosen -= {"position", "replay"}
        store(state, "pin", None)
    settle(state, "position")
    _store_pauses(state, history.edited_pauses.get(identity, original_pauses(state)))


def after_pauses(state: Any) -> None:
    """After the pauses or the position, which together give the latency."""
    _store_pauses(state, state.pauses)


def after_latency(state: Any) -> None:
    _store_pauses(state, with_pause(state.pauses, state.position, state.latency))


def _store_pauses(state: Any, pauses: tuple[float, ...]) -> None:
    state.history.edited_pauses[state.history.sequence_on_show] = pauses
    store(state, "pauses", pauses)
    store(state, "latency", pauses[state.position - 1])
    settle(state, "replay")
