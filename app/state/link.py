"""The state as a link's query, and back. docs/links.md describes the keys."""

from collections.abc import Collection, Iterable
from typing import Any
from urllib.parse import parse_qsl, urlencode

from trajlift_core import InputError
from trajlift_core.messages import Message

from .dataset import RECORDED, UPLOAD
from .store import Store, in_order, refusal

DATA_KEYS = ("hierarchy", "recalls", "classifier")  # objects, which no link holds
SEQUENCE_KEYS = ("sequence", "position", "pauses", "latency", "replay", "pin")


def apply(state: Store, pairs: Iterable[tuple[str, Any]]) -> list[Message]:
    """Assign values in the order given. Each bad one gets a note, and the others still apply."""
    notes = []
    with state.batch():
        for name, text in pairs:
            try:
                if name == "reset":
                    state.reset(keep_pin=text == "keep_pin")
                elif name == "category":
                    state.move(state.word, text)
                elif name in state.declared() and name not in DATA_KEYS:
                    setattr(state, name, text)
                else:
                    raise refusal(name, text, Message("There is no such setting."))
            except InputError as error:
                notes.append(error.message)
    return notes


def open_query(state: Store, query: str) -> list[Message]:
    pairs = in_order(dict(parse_qsl(query, keep_blank_values=True)))
    return apply(state, (pair for pair in pairs if not pair[0].startswith(("bokeh-", "utm_", "_"))))


def open_strictly(state: Store, query: str) -> None:
    """Apply a query that a program gave, where a bad value is an error."""
    if notes := open_query(state, query):
        raise InputError(notes[0])


def texts(state: Store) -> dict[str, str]:
    """Each value as the text that a control or a link holds."""
    keys, values = state.declared().items(), state.values()
    return {name: key.text(values[name], state) for name, key in keys if name not in DATA_KEYS}


def to_query(state: Store, *, private: bool = False, only: Collection[str] | None = None) -> str:
    """The keys that are not at their defaults. Unless ``private``, nothing of an upload or recording."""
    values, pairs = state.values(), []
    hidden = SEQUENCE_KEYS if values["sequence"] == RECORDED else ()
    for name, key in state.declared().items():
        secret = not private and (key.work or name in hidden or (key.private and values["list"] == UPLOAD))
        if secret or name in DATA_KEYS or (only is not None and name not in only):
            continue
        value, needed = values[name], key.always_linked or (private and name == "sequence" and state.recorded)
        if (needed or key.differs(value, state)) and (text := key.text(value, state)):
            pairs.append((name, text))
    return urlencode(pairs, safe=",:")
