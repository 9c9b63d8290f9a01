"""The steps of the guided tour. Each points at a figure and sets some keys; its words are in assets/text."""

from typing import Any, NamedTuple


class Step(NamedTuple):
    figure: int
    settings: dict[str, Any]


# Links name a step by its number, so new ones go at the end.
TOUR = (
    Step(1, {"rho": 10}),
    Step(2, {"rho": 1}),
    Step(3, {"tau": 0}),
    Step(3, {"tau": "meso"}),
    Step(4, {"tau": "macro"}),
    Step(5, {"rho": 30}),
    Step(6, {"tau": "meso"}),
    Step(8, {"rho": 10}),
    Step(9, {"latency": 15}),
    Step(12, {"latency": 12}),
    Step(14, {"rho": 10}),
    Step(25, {"tau": "micro"}),
    Step(26, {"rho": 30}),
    Step(1, {"word": "desk"}),
    Step(24, {"rho": 10}),
)


def go_to_step(state: Any) -> None:
    if step := state.step:
        state.param.update(list="hkllt", page="explainer")
        state.reset(keep_pin=True)
        state.param.update(TOUR[step - 1].settings)
        state._put("step", step)


def sets_first_pause(state: Any) -> bool:
    """Whether opening a link to the present step would change the first pause of the sequence on show."""
    return bool(state.step) and not state.sequence and "latency" in TOUR[state.step - 1].settings
