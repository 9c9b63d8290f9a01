"""The steps of the guided tour. Each points at a figure and sets some keys. Its words are in assets/text."""

from typing import TYPE_CHECKING, Any, NamedTuple

from .key import store

if TYPE_CHECKING:
    from .state import State


class Step(NamedTuple):
    figure: str
    settings: dict[str, Any]
    keeps_moves: bool = False  # whether words that the reader has moved stay moved


# Links name a step by its number, which is its place here. So new steps go at the end.
TOUR = (
    Step("graph", {"rho": 10}),
    Step("weights", {"rho": 1}),
    Step("heat", {"tau": 0}),
    Step("heat", {"tau": "meso"}),
    Step("cosines", {"tau": "macro"}),
    Step("spectrum", {"rho": 30}),
    Step("low-pass", {"tau": "meso"}),
    Step("regions", {"rho": 10}),
    Step("pause", {"latency": 15}),
    Step("energy", {"latency": 12}),
    Step("st-xor", {"rho": 10}),
    Step("convergence", {"tau": "micro"}),
    Step("plane", {"rho": 30}),
    Step("graph", {"word": "desk"}, keeps_moves=True),
    Step("replay", {"rho": 10}, keeps_moves=True),
    Step("heat-steps", {"rho": 10}),
    Step("level-parts", {"tau": 0}),
    Step("stretch", {"latency": 12}),
    Step("trajectory", {"rho": 10}),
)
# The numbers of the steps, in the order in which the tour takes them.
TOUR_ORDER = (1, 2, 16, 3, 4, 5, 12, 17, 6, 7, 18, 8, 9, 10, 19, 11, 13, 14, 15)


def go_to_step(state: "State") -> None:
    """Each step starts from the defaults, so that a link to it always shows the same."""
    if step := state.step:
        state.param.update(list="hkllt", page="explainer")
        moves = {"moved": state.moved, "also": state.also}
        state.reset(keep_pin=True)
        if TOUR[step - 1].keeps_moves:
            state.param.update(moves)
        state.param.update(TOUR[step - 1].settings)
        store(state, "step", step)  # a change of list has cleared it


def resume_at(state: "State", step: int) -> None:
    """Show a step again, with the settings that the reader has made since."""
    state.param.update(list="hkllt", page="explainer")
    state.history.chosen.add("step")
    store(state, "step", step)


def sets_first_pause(state: "State") -> bool:
    """Whether opening a link to the present step would change the first pause of the sequence on show."""
    return bool(state.step) and not state.sequence and "latency" in TOUR[state.step - 1].settings
