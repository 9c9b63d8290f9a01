"""The keys that only one figure, or a few, follow."""

import param

from trajlift_core.common.defaults import SCALES, XOR_NOISE, XOR_VARIANTS

from .. import heat_steps, offline_values, options, stops
from ..controls import (
    Buttons,
    Checkbox,
    Checkboxes,
    Counter,
    Select,
    Slider,
)
from ..key import Scope
from ..kinds import Choice, Choices, Number, Switch, Whole
from ..method_kinds import (
    Grouping,
    scales_of,
    second_scale,
)
from ..pin import Pin, Pinned


class FigureKeys(param.Parameterized):
    scale: str = Choice(
        default=second_scale,
        options=scales_of,
        doc="The scale at which one pause's effect and the replay are shown.",
        kept_by_pin=True,
        control=Buttons(options.scales),
        precedence=10,
        offline=lambda scene, detail: scene.scale_names,
    )
    first_order: bool = Switch(
        default=False,
        doc="Whether the residual's first-order estimate is drawn beside its exact size.",
        kept_by_pin=True,
        control=Checkbox(),
        precedence=11,
        offline=offline_values.off_and_on,
    )
    pin: Pinned | None = Pin(
        default=None,
        doc="Settings whose curves stay drawn as ghosts: True for the present ones, a mapping, or None.",
        scope=Scope.SEQUENCE,
        private=True,
    )
    by: str = Grouping(
        default="",
        options=lambda state: ["", *state.dataset.groupings],
        doc="A column of the recalls, whose groups the figures of recalls compare.",
        private=True,
        rebuilds="page",
        control=Select(options.groupings),
        precedence=20,
    )
    variant: str = Choice(
        default="st-xor",
        options=tuple(XOR_VARIANTS),
        doc="Which of the invented ST-XOR tasks the probe is fitted to.",
        control=Select(),
        precedence=13,
    )
    probe_scales: list[str] = Choices(
        default=[*SCALES],
        options=SCALES,
        doc="The scales that the ST-XOR probe may use.",
        control=Checkboxes(options.paper_scales),
        precedence=14,
    )
    noise: float = Number(
        default=XOR_NOISE,
        bounds=(0, 3),
        doc="The standard deviation of the log of the pauses in the ST-XOR walks.",
        control=Slider(stops.even_stops(0, 3, 0.02), offline_counts=None),
        precedence=15,
    )
    shuffle: bool = Switch(
        default=False,
        doc="Whether the pauses of the ST-XOR walks are shuffled, which removes the signal.",
        control=Checkbox(),
        precedence=16,
        offline=offline_values.off_and_on,
    )
    search: bool = Switch(
        default=False,
        doc="Whether the test of pauses searches for the best r and φ, as well as the best ρ and τ.",
        control=Checkbox(),
        precedence=21,
    )
    by_position: bool = Switch(
        default=False,
        doc="Whether the figure 'stretch' stretches the time by each word's position, and not by its pause.",
        control=Checkbox(),
        precedence=22,
        offline=offline_values.off_and_on,
    )
    small_graph: str = Choice(
        default="two",
        options=tuple(heat_steps.SIZES),
        doc="Whether the small graph has two words or four.",
        control=Buttons(),
        precedence=23,
        offline=lambda scene, detail: [*heat_steps.SIZES],
    )
    heated: str = Choice(
        default=heat_steps.WORDS[0],
        options=heat_steps.WORDS,
        doc="The word of the small graph on which the heat starts.",
        control=Select(options.small_graph_words),
        precedence=24,
        offline=lambda scene, detail: [*heat_steps.WORDS],
    )
    steps_taken: int = Whole(
        default=0,
        bounds=(0, heat_steps.MOST_STEPS),
        doc="How many steps of time the heat on the small graph has taken.",
        control=Counter(),
        precedence=25,
        offline=lambda scene, detail: [*range(heat_steps.MOST_STEPS + 1)],
    )
    step_size: str = Choice(
        default="large",
        options=tuple(heat_steps.STEP_SIZES),
        doc="How much time one of those steps covers: 0.25 if 'large', 0.1 if 'medium' and 0.02 if 'small'.",
        control=Buttons(),
        precedence=26,
        offline=lambda scene, detail: [*heat_steps.STEP_SIZES],
    )
