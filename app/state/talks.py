"""Plays a talk on a state. The key "talk" names it, and the key "step" sets the keys of one of its steps.

The guided tour is the talk that is played if no other is named.
"""

from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING
from urllib.parse import parse_qsl, urlencode

from trajlift_core.common.messages import Message

from ..text import read
from . import link
from .dataset import BUILT_IN, UPLOAD
from .dependencies import in_order
from .key import Scope, store
from .talk_file import Talk, read_talk

if TYPE_CHECKING:
    from .state import State

TOUR, METHOD = BUILT_IN_TALKS = "tour", "method"
DRAFT, SERVED = "draft", "served"  # the visitor's own talk, and the one that a command was given
LOOKS = ("lang", "theme", "large")
# Links name the tour's steps by these numbers, so a step keeps its number wherever it is moved.
_TOUR_NUMBERS = (1, 2, 16, 3, 4, 5, 12, 17, 6, 7, 18, 8, 9, 10, 19, 11, 13, 14, 15)


@cache
def built_in_talk(name: str, lang: str) -> Talk:
    talk = read_talk(read(f"text/{lang}/{name}.md"), f"{name}.md")
    return replace(talk, numbers=_TOUR_NUMBERS) if name == TOUR else talk


def talk_of(state: "State") -> Talk:
    return state.history.talks.get(state.talk) or built_in_talk(state.talk, state.lang)


def talk_names(state: "State") -> list[str]:
    return [*BUILT_IN_TALKS, *state.history.talks]


def step_count(state: "State") -> int:
    return len(talk_of(state).steps)


def after_talk(state: "State") -> None:
    """Naming a talk starts it. The tour is named all the time, and so starts only with a step."""
    state.param.step.bounds = (0, step_count(state))
    if state.talk != TOUR or state.step:
        state.step = 1


def after_step(state: "State") -> None:
    """A step starts from the defaults, so that it always shows the same."""
    history = state.history
    if not state.step:
        state.page = history.before_talk[0] if state.page == "talk" else state.page
        return
    state.page = "talk"
    talk = talk_of(state)
    index = talk.index_of(state.step)
    history.last_step = state.talk, state.step
    if notes := _show(state, talk, index):
        raise talk.refusal(index, notes[0])


def _show(state: "State", talk: Talk, index: int) -> list[str]:
    settings, history = dict(talk.steps[index].settings), state.history
    if settings.get("list") == UPLOAD and not state.upload:
        return [
            Message(
                "It was made on your own files, which a talk does not hold. Drop them on “Your data” again. "
                "In a command, give --hierarchy and --recalls."
            )
        ]
    is_built_in = state.talk in BUILT_IN_TALKS
    own_list = UPLOAD if state.upload else state.server_defaults.list or BUILT_IN[0]
    history.keys_of_step = frozenset(settings)
    _restore_looks(state)
    history.looks_before_step = {name: getattr(state, name) for name in LOOKS if name in settings}
    notes = link.apply(state, [("list", settings.pop("list", BUILT_IN[0] if is_built_in else own_list))])
    if is_built_in:  # its sentences are about the usual defaults, and not a server's
        state.reset()
    else:
        notes += link.apply(state, [("reset", "1")])
    state.figure = ()
    if "rho" in talk.steps[talk.slide_of(index)[0]].settings:
        return [*notes, *link.open_query(state, urlencode(settings))]
    return [*notes, *link.apply(state, in_order(state, settings))]  # a later ρ leaves the scales as they are


def _restore_looks(state: "State") -> None:
    state.param.update(state.history.looks_before_step)
    state.history.looks_before_step = {}


def enter(state: "State", page_before: str) -> None:
    """The talk's page has been opened. The reader's own settings are put aside until it closes."""
    history = state.history
    own = ["list", "figure", *state.names_with(Scope.LIST, Scope.SEQUENCE)]
    history.before_talk = page_before, link.to_query(state, private=True, only=own)
    if not state.step:
        name, number = history.last_step
        store(state, "talk", name)
        state.param.step.bounds = (0, step_count(state))
        state.step = min(number, step_count(state))


def leave(state: "State") -> None:
    history = state.history
    store(state, "step", 0)
    state.talk = TOUR
    history.keys_of_step = frozenset()
    _restore_looks(state)
    settings = {"list": BUILT_IN[0], "figure": ""} | dict(parse_qsl(history.before_talk[1]))
    link.apply(state, [("list", settings.pop("list")), ("reopen", urlencode(settings))])


def states_of_steps(state: "State", name: str) -> list["State"]:
    """A copy of the state at each step of a talk, in order.

    Raises:
        InputError: If a step has a bad key or value. It names the line.
    """
    playing, states = state.copy(), []
    playing.talk = name
    talk = talk_of(playing)
    for index in range(len(talk.steps)):
        playing.step = talk.number_of(index)
        states.append(playing.copy())
    return states


def add_checked(state: "State", name: str, talk: Talk) -> None:
    """Give the state a talk of the user's own, unless one of its steps is refused."""
    trial = state.copy()
    add(trial, name, talk)
    states_of_steps(trial, name)
    add(state, name, talk)


def add(state: "State", name: str, talk: Talk | None) -> None:
    """None takes the talk away."""
    others = {other: own for other, own in state.history.talks.items() if other != name}
    state.history.talks = others | ({name: talk} if talk else {})
    state.param.talk.objects = talk_names(state)
    if state.history.last_step[0] not in talk_names(state):
        state.history.last_step = TOUR, 1


def place_in_tour(state: "State") -> int:
    """The index of the step at which the reader left the tour, or 0 if they finished it or never began."""
    name, number = state.history.last_step
    return _TOUR_NUMBERS.index(number) % (len(_TOUR_NUMBERS) - 1) if name == TOUR else 0
