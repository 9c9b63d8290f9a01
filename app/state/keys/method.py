"""The keys that set the method: the graph, the diffusion, and how a pause stretches it."""

import param

from trajlift_core.common.defaults import PHI, R
from trajlift_core.lift import PAUSE_CURVES

from .. import dependencies, offline_values, options, stops
from ..controls import (
    Buttons,
    Play,
    Select,
    Slider,
)
from ..dataset import LEAST_P90
from ..kinds import Choice, Number
from ..method_kinds import (
    Scales,
    Time,
    Word,
    second_scale,
)
from ..starting_point import default_rho, default_scales


class MethodKeys(param.Parameterized):
    rho: float = Number(
        default=default_rho,
        bounds=(1, lambda state: state.dataset.rho_max),
        doc="ρ. An edge is this many times weaker for each level that two words must climb to share a group.",
        always_in_link=True,
        kept_by_pin=True,
        control=Slider(stops.rho_stops, offline_counts=(9, 7, 5, 3), in_bar=True),
        precedence=1,
    )
    tau: float | str = Time(
        default=second_scale,
        doc="τ, the diffusion time: a number, or the name of a scale such as 'meso', which then follows ρ.",
        always_in_link=True,
        kept_by_pin=True,
        control=Slider(
            stops.tau_stops,
            offline_counts=(61, 31, 16, 9),
            film_ends=stops.tau_film_ends,
            play=Play(seconds=9),
            in_bar=True,
        ),
        precedence=2,
        offline=offline_values.scale_times,
    )
    word: str = Word(
        default=lambda state: state.dataset.first_word,
        options=lambda state: state.dataset.hierarchy.words,
        doc="The chosen word, whose heat the figures show.",
        always_in_link=True,
        private=True,
        kept_by_pin=True,
        control=Select(options.words, in_bar=True),
        precedence=3,
        offline=offline_values.words,
    )
    r: float = Number(
        default=R,
        bounds=(1, 10),
        doc="How many times longer the diffusion runs after a pause of δ90.",
        kept_by_pin=True,
        control=Slider(stops.even_stops(1, 10, 0.1), offline_counts=None),
        precedence=4,
        offline=offline_values.stretches_for_exercises,
        offline_if_asked=True,  # for every figure that follows r, the file would take three times as long
    )
    p90: float = Number(
        default=lambda state: state.dataset.p90,
        bounds=(LEAST_P90, lambda state: state.dataset.p90_max),
        doc="δ90, a long pause in seconds. By default, the 90th percentile of the user's pauses, if any.",
        kept_by_pin=True,
        control=Slider(stops.p90_stops, offline_counts=None),
        precedence=5,
    )
    phi: str = Choice(
        default=PHI,
        options=tuple(PAUSE_CURVES),
        doc="φ, the curve through which a pause passes before it stretches the time.",
        kept_by_pin=True,
        control=Buttons(),
        precedence=5.5,
        offline=lambda scene, detail: [*PAUSE_CURVES],
        offline_if_asked=True,
    )
    scales: str | tuple[float, ...] = Scales(
        default=default_scales,
        doc="The scales' times: 'paper' for micro, meso and macro, 'levels' for one per level, or a list. A "
        "list of the user's own starts with 'levels' and its suggested ρ, unless ρ is given.",
        order=8,
        after_change=dependencies.after_scales,
        rebuilds="figures",
    )
