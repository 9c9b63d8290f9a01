"""The keys that choose the recall on show, and edit its pauses."""

import param

from trajlift_core.common.defaults import CAP

from .. import dependencies, offline_values, options, stops
from ..controls import (
    Play,
    Select,
    SequencePin,
    Slider,
    Stepper,
)
from ..dataset import RECORDED
from ..key import Scope
from ..kinds import Number, Whole
from ..method_kinds import (
    Latency,
    Pauses,
    PinnedSequence,
    SequenceNumber,
)
from ..pauses import REPLAY_SPEED, latest_moment, original_pauses


class SequenceKeys(param.Parameterized):
    sequence: int = SequenceNumber(
        default=lambda state: state.dataset.first_sequence,
        bounds=(RECORDED, lambda state: len(state.dataset.sequences)),
        doc="The recall on show: its number from 1, its id, 0 for an invented example, or 'recorded'.",
        scope=Scope.SEQUENCE,
        order=9,
        after_change=dependencies.after_sequence,
        private=True,
        rebuilds="page",
        control=Stepper(options.people),
        precedence=6,
    )
    pinned_sequence: int | None = PinnedSequence(
        default=None,
        doc="A second recall, named as for `sequence`, which the figures 'path' and 'trajectory' add.",
        scope=Scope.SEQUENCE,
        order=10,
        private=True,
        in_settings_file=False,
        rebuilds="page",
        control=SequencePin(),
        precedence=6.5,
    )
    position: int = Whole(
        default=1,
        bounds=(1, lambda state: len(original_pauses(state))),
        doc="The chosen position in the sequence, from 1.",
        scope=Scope.SEQUENCE,
        order=10,
        after_change=dependencies.after_pauses,
        private=True,
        kept_by_pin=True,
        control=Select(options.positions),
        precedence=7,
        offline=lambda scene, detail: [index + 1 for index in scene.window],
    )
    pauses: tuple[float, ...] = Pauses(
        default=original_pauses,
        doc="The pause after each word of the sequence, in seconds. It also takes edits, as in {2: 3.5}.",
        scope=Scope.SEQUENCE,
        order=11,
        after_change=dependencies.after_pauses,
        private=True,
        kept_by_pin=True,
    )
    latency: float = Latency(
        default=lambda state: state.pauses[state.position - 1],
        doc="The pause after the word at the chosen position, from 0 to 20 seconds.",
        scope=Scope.SEQUENCE,
        after_change=dependencies.after_latency,
        private=True,
        kept_by_pin=True,
        control=Slider(stops.even_stops(0, CAP, 0.1), offline_counts=(21, 11, 6, 3)),
        precedence=8,
        offline=offline_values.recorded_pauses,
    )
    replay: float = Number(
        default=0.0,
        bounds=(0, latest_moment),
        doc="The moment that the replay shows, in seconds.",
        scope=Scope.SEQUENCE,
        order=21,  # after the latency, which may make the replay longer
        private=True,
        control=Slider(
            stops.replay_stops,
            stops_depend_on=("pauses",),
            offline_counts=(183, 93, 48, 27),
            play=Play(speed=REPLAY_SPEED, loops=True, restarts_with=("list", "sequence", "recorded")),
        ),
        precedence=9,
        offline=offline_values.word_onsets,
    )
