"""The state as a link's query, and back. docs/links.md describes the keys."""

from collections.abc import Collection, Iterable
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlencode

from trajlift_core import InputError
from trajlift_core.messages import Message

from .dataset import RECORDED, SERVED, UPLOAD
from .store import Store, in_order, refusal

DATA_KEYS = ("hierarchy", "recalls", "classifier")  # objects, which no link holds
SEQUENCE_KEYS = ("sequence", "position", "pauses", "latency", "replay", "pin")


class Home(NamedTuple):
    """Where a server starts its visitors, if not at the defaults.

    Attributes:
        settings: As a query. Reset goes back to them, on that ``list``.
        keys: Those that a link must name even at their defaults, or it would open at the server's values.
    """

    list: str = ""
    settings: str = ""
    keys: frozenset[str] = frozenset()


def home_of(state: Store) -> Home:
    settings = [name for name, key in state.declared().items() if not key.presentation]
    keys = frozenset(dict(parse_qsl(to_query(state, private=True))))
    return Home(state.list, to_query(state, private=True, only=settings), keys)


def apply(state: Store, pairs: Iterable[tuple[str, Any]]) -> list[Message]:
    """Assign values in the order given. Each bad one gets a note, and the others still apply."""
    notes = []
    with state.batch():
        for name, text in pairs:
            try:
                if name == "reset":
                    state.reset(keep_pin=text == "keep_pin")
                    if text != "keep_pin" and state.list == state.home.list:
                        notes += open_query(state, state.home.settings)
                elif name == "reopen":
                    state.reset()
                    notes += open_query(state, text, but="reopen")
                elif name == "category":
                    state.move(state.word, text)
                elif name in state.declared() and name not in DATA_KEYS:
                    setattr(state, name, text)
                else:
                    raise refusal(name, text, Message("There is no such setting."))
            except InputError as error:
                notes.append(error.message)
    return notes


def open_query(state: Store, query: str, *, but: str = "_") -> list[Message]:
    pairs = in_order(dict(parse_qsl(query, keep_blank_values=True)))
    return apply(state, (pair for pair in pairs if not pair[0].startswith(("bokeh-", "utm_", "_", but))))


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
    values, pairs, served = state.values(), [], state.dataset.origin.served
    hidden = SEQUENCE_KEYS if values["sequence"] == RECORDED else ()
    uploaded, homely = values["list"] == UPLOAD and not served, state.home.keys if only is None else ()
    for name, key in state.declared().items():
        secret = not private and (key.work or name in hidden or (key.private and uploaded))
        if secret or name in DATA_KEYS or (only is not None and name not in only):
            continue
        value, needed = values[name], key.always_linked or (private and name == "sequence" and state.recorded)
        if name == "list" and served:
            pairs.append((name, SERVED))
        elif name in homely:
            pairs.append((name, key.text(value, state)))
        elif (needed or key.differs(value, state)) and (text := key.text(value, state)):
            pairs.append((name, text))
    return urlencode(pairs, safe=",:")
