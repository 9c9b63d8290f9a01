"""The kinds of key that are particular to the method: times, scales, words, sequences, pauses and figures."""

import contextlib
import math
import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import param

from trajlift_core import InputError
from trajlift_core.analysis.comparison import MOST_GROUPS
from trajlift_core.common.defaults import CAP, scale_names
from trajlift_core.common.messages import Message
from trajlift_core.common.words import fold

from ..text import format_float
from .dataset import BUILT_IN, RECORDED, SERVED, UPLOAD
from .figure_names import read_figure
from .key import Declaration, Key
from .kinds import Choice, Number, Whole
from .pauses import original_pauses
from .values import read_choice, read_items, read_number, read_whole, to_text

if TYPE_CHECKING:
    from .state import State

MOST_SCALES = 12


def scales_of(state: "State") -> tuple[str, ...]:
    """The names of the state's scales, from the finest."""
    if state.scales == "paper":
        return scale_names(3)
    return scale_names(state.dataset.hierarchy.depth if state.scales == "levels" else len(state.scales))


def second_scale(state: "State") -> str:
    """Meso, unless there is only one scale."""
    return scales_of(state)[:2][-1]


class Time(Key, param.Parameter):
    """A diffusion time: a number, or the name of a scale, whose time then follows ρ."""

    def read(self, value: Any, state: "State") -> str | float:
        names, most = scales_of(state), state.dataset.tau_max
        if isinstance(value, str) and value in names:
            return value
        with contextlib.suppress(InputError):
            return read_number(value, 0, most)
        raise InputError(
            "It must be a number from 0 to {most:g}, or one of {options}.",
            most=most,
            options=", ".join(names),
        )


class Scales(Key, param.Parameter):
    """The name of a rule that gives the scales' times, or the times themselves."""

    def read(self, value: Any, state: "State") -> str | tuple[float, ...]:
        if isinstance(value, str) and not value.lstrip(".")[:1].isdigit():
            return read_choice(value, ("paper", "levels"))
        if not 0 < len(times := read_items(value)) <= MOST_SCALES:
            raise InputError("Give from 1 to {most} times.", most=MOST_SCALES)
        return tuple(read_number(time, 1e-6, 1e100) for time in times)

    def belongs_in_link(self, value: Any, state: "State") -> bool:
        """A link always names ρ, and would mean the paper's scales if it named none."""
        return value != "paper" or self.default_for(state) != "paper"


class Word(Choice):
    """A word of the list, in any letter case."""

    def read(self, value: Any, state: "State") -> str:
        hierarchy = state.dataset.hierarchy
        return hierarchy.words[hierarchy.index(to_text(value)[:200])]


class Grouping(Choice):
    """A column of the recalls in any letter case, or nothing."""

    def read(self, value: Any, state: "State") -> str:
        names = {fold(name): name for name in ("", *state.dataset.groupings)}
        if (wanted := fold(to_text("" if value is None else value))) not in names:
            raise InputError(
                "It must be a column that divides the sequences into 2 to {most} groups: {options}.",
                most=MOST_GROUPS,
                options=", ".join(state.dataset.groupings) or Message("these recalls have none"),
            )
        return names[wanted]


class WordList(Choice):
    """A built-in list, or the user's own data. A link calls a server's own data "served"."""

    def read(self, value: Any, state: "State") -> str:
        if to_text(value) == SERVED:
            if not (state.upload and state.upload.served):
                raise InputError("This link needs a server that was started with --hierarchy or --recalls.")
            return UPLOAD
        if to_text(value) == UPLOAD and not state.upload:
            raise InputError(
                "This link was made from uploaded data, which links never hold. Load the files again."
            )
        return read_choice(value, [*BUILT_IN, UPLOAD])


class SequenceNumber(Whole):
    """A sequence's number. It also reads a sequence's id, and "recorded"."""

    def read(self, value: Any, state: "State") -> int:
        return state.dataset.find_sequence(to_text(value))

    def write(self, value: int, state: "State") -> str:
        return "recorded" if value == RECORDED else str(value)


class PinnedSequence(Key, param.Parameter):
    """A sequence, as `SequenceNumber` reads one, or None."""

    def read(self, value: Any, state: "State") -> int | None:
        return None if value is None or value == "" else state.dataset.find_sequence(to_text(value))

    def write(self, value: int | None, state: "State") -> str:
        return "" if value is None else "recorded" if value == RECORDED else str(value)


class Pauses(Key, param.Parameter):
    """A pause for every position. It also reads edits by position, as ``{2: 3.5}`` or "2:3.5"."""

    def read(self, value: Any, state: "State") -> tuple[float, ...]:
        recorded = original_pauses(state)
        if isinstance(value, str):
            value = dict(item.partition(":")[::2] for item in read_items(value))
        elif not isinstance(value, Mapping):
            if len(listed := read_items(value)) != len(recorded):
                raise InputError("Give one pause for each of the {count} words.", count=len(recorded))
            value = dict(enumerate(listed, 1))
        pauses = list(state.pauses)
        for position, pause in value.items():
            index = read_whole(position, 1, len(recorded)) - 1
            pauses[index] = _read_pause(pause, recorded[index])
        return tuple(pauses)

    def belongs_in_link(self, value: Any, state: "State") -> bool:
        return bool(self.write(value, state))

    def write(self, value: Any, state: "State") -> str:
        """The edited pauses, apart from that at the chosen position, which the key "latency" holds."""
        pairs = enumerate(zip(value, original_pauses(state), strict=True), 1)
        return ",".join(
            f"{position}:{format_float(pause)}"
            for position, (pause, recorded) in pairs
            if _is_edited(state, pause, recorded) and position != state.position
        )


class Latency(Number):
    """The pause at the chosen position."""

    def read(self, value: Any, state: "State") -> float:
        return _read_pause(value, original_pauses(state)[state.position - 1])

    def belongs_in_link(self, value: Any, state: "State") -> bool:
        return _is_edited(state, value, original_pauses(state)[state.position - 1])

    @staticmethod
    def limits(declaration: Declaration, state: "State | None") -> dict[str, Any]:
        return {}  # a recorded pause may be unknown, or longer than the bounds allow an edit to be


def _read_pause(value: Any, recorded: float) -> float:
    """A pause up to the cap. The recorded pause is always accepted, even if it is unknown or longer."""
    text = "" if value is None else to_text(value)
    return recorded if text == to_text(recorded) else read_number(value, 0, CAP)


def _is_edited(state: "State", pause: float, recorded: float) -> bool:
    """On a step that sets a pause, a link must name every pause, or the step's would apply."""
    is_set_by_step = not state.history.keys_of_step.isdisjoint({"latency", "pauses"})
    return (pause != recorded or is_set_by_step) and not math.isnan(pause)


class Figures(Key, param.Parameter):
    """Figures by name or by number, and runs of numbers such as "1-13". The state holds their numbers."""

    def read(self, value: Any, state: "State") -> tuple[int, ...]:
        numbers: list[int] = []
        for item in read_items(value):
            if isinstance(item, str) and (run := re.fullmatch(r"(\d+)\s*-\s*(\d+)", item)):
                first, last = sorted(map(read_figure, run.groups()))
                numbers += range(first, last + 1)
            else:
                numbers.append(read_figure(item))
        return tuple(dict.fromkeys(numbers))


class OneFigure(Key, param.Parameter):
    """A figure by name or by number, or 0 for none."""

    def read(self, value: Any, state: "State") -> int:
        return 0 if value is None or to_text(value) in ("", "0") else read_figure(value)
