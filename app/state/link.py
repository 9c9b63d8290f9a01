"""The state as the query of a link, and back. docs/links.md describes the keys.

An offline file reads links in JavaScript. tests/cases/links.json holds both readers to the same results.
"""

from collections.abc import Collection, Iterable, Mapping
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple, cast
from urllib.parse import parse_qsl, urlencode, urlsplit

from trajlift_core import InputError
from trajlift_core.common.messages import Message

from .data_files import DataFiles
from .dataset import RECORDED, SERVED, UPLOAD
from .dependencies import in_order
from .key import Key, Scope
from .starting_point import follow_defaults_again, with_scales_for_rho
from .values import refusal, to_text

if TYPE_CHECKING:
    from .state import State

_IGNORED_PREFIXES = ("bokeh-", "utm_", "_", "reopen")  # of names in a query that are not settings


class ServerDefaults(NamedTuple):
    """Where a server starts its visitors, if it was given data or ``--state``.

    Attributes:
        list: The list on show.
        settings: As a query. On that list, Reset goes back to these.
        keys: Those that a link must name even at their usual defaults, or the server's values would apply.
        files: Those that its data were read from.
        talk: The talk that its plain address opens, if any.
    """

    list: str = ""
    settings: str = ""
    keys: frozenset[str] = frozenset()
    files: DataFiles = DataFiles()
    talk: str = ""

    @classmethod
    def of(cls, state: "State", files: DataFiles | None = None) -> "ServerDefaults":
        settings = state.names_with(Scope.LIST, Scope.SEQUENCE)
        keys = frozenset(dict(parse_qsl(to_query(state, private=True))))
        if "pin" in keys:  # a link to another sequence would then pin the server's own
            keys |= {"pinned_sequence"}
        return cls(state.list, to_query(state, private=True, only=settings), keys, files or DataFiles())


def apply(state: "State", pairs: Iterable[tuple[str, Any]]) -> list[Message]:
    """Assign values in the order given. Each bad value gets a note, and the others still apply.

    Some names are commands, and not keys:

    - "reset" goes back to the defaults, and keeps the pin if its text is "keep_pin".
    - "reopen" resets and then applies a whole query.
    - "category" moves the chosen word, and "second_category" adds it to a category.
    - "earlier_recording" brings back a recording that was replaced or discarded.
    """
    notes = []
    with state.batch():
        for name, text in pairs:
            try:
                notes += _apply_one(state, name, text)
            except InputError as error:
                notes.append(error.message)
    return notes


def _apply_one(state: "State", name: str, text: Any) -> list[Message]:
    if name == "reset":
        state.reset(keep_pin=text == "keep_pin")
        if text != "keep_pin" and state.list == state.server_defaults.list:
            return open_query(state, state.server_defaults.settings)
    elif name == "reopen":
        state.reset()
        return open_query(state, text)
    elif name == "category":
        state.move(state.word, text)
    elif name == "second_category":
        state.set_second_category(state.word, text)
    elif name == "earlier_recording":
        state.history.bring_back_recording()
    elif name in state.declared() and name not in state.names_with(Scope.DATA):
        setattr(state, name, text)
    else:
        raise refusal(name, text, Message("There is no such setting."))
    return []


def open_query(state: "State", query: str) -> list[Message]:
    """Apply a query. Its keys may come in any order, and of a key that is given twice the last counts."""
    pairs = in_order(state, with_scales_for_rho(state, dict(parse_qsl(query, keep_blank_values=True))))
    notes = apply(state, (pair for pair in pairs if not pair[0].startswith(_IGNORED_PREFIXES)))
    follow_defaults_again(state)  # every link names ρ, so that is no sign of a choice
    return notes


def query_of(link_or_query: str) -> str:
    is_link = "://" in link_or_query or "?" in link_or_query
    return urlsplit(link_or_query.strip()).query if is_link else link_or_query


def open_strictly(state: "State", query: str) -> None:
    """Apply a query that a program gave, where a bad value is an error."""
    if notes := open_query(state, query):
        raise InputError(notes[0])


@cache
def _plain_defaults(state_class: type["State"]) -> dict[str, tuple[Any, str]]:
    """The default and its text, for each key that follows no rule of its own.

    Every reply holds the whole state as text, and most keys are at such a default.
    """
    plain = {}
    for name, key in state_class.declared().items():
        declaration = key.declaration
        has_own_rule = (
            type(key).write is not Key.write or type(key).belongs_in_link is not Key.belongs_in_link
        )
        is_plain = not (has_own_rule or declaration.always_in_link or declaration.scope is Scope.DATA)
        if is_plain and not callable(declaration.default):
            plain[name] = declaration.default, to_text(declaration.default)
    return plain


def _unusual(state: "State", values: Mapping[str, Any] | None) -> dict[str, Any]:
    """The value of each key, other than data, that is not at a plain default."""
    plain, keys, data = (
        _plain_defaults(cast(type, type(state))),
        state.declared(),
        state.names_with(Scope.DATA),
    )
    return {
        name: value
        for name, value in (values or state.values()).items()
        if (value != plain[name][0] if name in plain else name in keys and name not in data)
    }


def texts(state: "State", values: Mapping[str, Any] | None = None) -> dict[str, str]:
    """Each value as the text that a control or a link holds. ``values`` are the state's, if at hand."""
    keys, plain = state.declared(), _plain_defaults(cast(type, type(state)))
    written = {name: keys[name].write(value, state) for name, value in _unusual(state, values).items()}
    return {name: text for name, (_, text) in plain.items()} | written


def to_query(
    state: "State",
    *,
    private: bool = False,
    only: Collection[str] | None = None,
    values: Mapping[str, Any] | None = None,
) -> str:
    """The keys that are not at their defaults.

    Args:
        private: Whether to include what is said about an upload or a recording. A link never does.
        only: The keys to consider, if not all. The server's defaults then play no part.
        values: As for `texts`.
    """
    is_served = state.dataset.origin.served
    hides_upload = not private and state.list == UPLOAD and not is_served
    hides_sequence = not private and state.sequence == RECORDED
    pairs = []
    # A link must name these even at their usual defaults.
    set_otherwise = state.server_defaults.keys | state.history.keys_of_step if only is None else frozenset()
    candidates = {"list", *_unusual(state, values), *set_otherwise}
    for name, key in state.declared().items():
        if name not in candidates:
            continue
        declaration = key.declaration
        if declaration.scope in (Scope.DATA, Scope.WORK) or (only is not None and name not in only):
            continue
        value = getattr(state, name)
        if hides_upload and key.is_private(value, state):
            continue
        if hides_sequence and declaration.scope is Scope.SEQUENCE:
            continue
        if name == "pinned_sequence" and value == RECORDED and not private:
            continue
        if name == "list" and is_served:
            pairs.append((name, SERVED))
        elif name in set_otherwise or declaration.always_in_link or key.belongs_in_link(value, state):
            pairs.append((name, key.write(value, state)))
    return urlencode(pairs, safe=",:")
