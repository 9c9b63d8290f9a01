"""The keys whose values are particular to the method: scales, words, sequences, pauses and data."""

import contextlib
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from trajlift_core import InputError
from trajlift_core.analysis.comparison import MOST_GROUPS
from trajlift_core.defaults import CAP
from trajlift_core.messages import Message
from trajlift_core.scales import scale_names
from trajlift_core.words import fold

from ..text import figure_numbers, tidy
from .dataset import BUILT_IN, RECORDED, SERVED, UPLOAD
from .keys import Choice, Key, Number, Whole, choice, number, parts, to_text, whole
from .tour import sets_first_pause

_MOST_SCALES = 12


def scales_of(state: Any) -> tuple[str, ...]:
    counts = {"paper": 3, "levels": state.dataset.hierarchy.depth}
    return scale_names(counts.get(state.scales) or len(state.scales))


def own_pauses(state: Any) -> tuple[float, ...]:
    """The sequence's pauses before any edit."""
    return state.dataset.sequence(state.sequence)[1]


class Time(Key):
    """A number, or a scale's name, which then follows ρ."""

    def read(self, value: Any, state: Any) -> str | float:
        names, most = scales_of(state), state.dataset.tau_max
        with contextlib.suppress(InputError):
            return value if isinstance(value, str) and value in names else number(value, 0, most)
        raise InputError(
            "It must be a number from 0 to {most:g}, or one of {options}.",
            most=most,
            options=", ".join(names),
        )


class Scales(Key):
    def read(self, value: Any, state: Any) -> str | tuple[float, ...]:
        if isinstance(value, str) and not value.lstrip(".")[:1].isdigit():
            return choice(value, ("paper", "levels"))
        if not 0 < len(times := parts(value)) <= _MOST_SCALES:
            raise InputError("Give from 1 to {most} times.", most=_MOST_SCALES)
        return tuple(number(time, 1e-6, 1e100) for time in times)


class Word(Choice):
    def read(self, value: Any, state: Any) -> str:
        hierarchy = state.dataset.hierarchy
        return hierarchy.words[hierarchy.index(to_text(value)[:200])]


class Grouping(Choice):
    """A column of the recalls in any letter case, or nothing."""

    def read(self, value: Any, state: Any) -> str:
        names = {fold(name): name for name in ("", *state.dataset.groupings)}
        if (wanted := fold(to_text("" if value is None else value))) not in names:
            raise InputError(
                "It must be a column that divides the sequences into 2 to {most} groups: {options}.",
                most=MOST_GROUPS,
                options=", ".join(state.dataset.groupings) or Message("these recalls have none"),
            )
        return names[wanted]


class WordList(Choice):
    def read(self, value: Any, state: Any) -> str:
        if to_text(value) == SERVED:
            if not (state.upload and state.upload.served):
                raise InputError("This link needs a server that was started with --hierarchy or --recalls.")
            return UPLOAD
        if to_text(value) == UPLOAD and not state.upload:
            raise InputError(
                "This link was made from uploaded data, which links never hold. Load the files again."
            )
        return choice(value, [*BUILT_IN, UPLOAD])


class SequenceNumber(Whole):
    """A number, or a sequence's id."""

    def read(self, value: Any, state: Any) -> int:
        return state.dataset.find_sequence(value if isinstance(value, str) else to_text(value))

    def text(self, value: int, state: Any) -> str:
        return "recorded" if value == RECORDED else str(value)


class Pauses(Key):
    """Reads a pause for every position, or edits by position as ``{2: 3.5}`` or "2:3.5"."""

    def read(self, value: Any, state: Any) -> tuple[float, ...]:
        own = own_pauses(state)
        if isinstance(value, str):
            value = dict(part.partition(":")[::2] for part in parts(value))
        elif not isinstance(value, Mapping):
            if len(listed := parts(value)) != len(own):
                raise InputError("Give one pause for each of the {count} words.", count=len(own))
            value = dict(enumerate(listed, 1))
        edits = {whole(position, 1, len(own)) - 1: pause for position, pause in value.items()}
        return tuple(_pause(edits[k], own[k]) if k in edits else now for k, now in enumerate(state.pauses))

    def differs(self, value: Any, state: Any) -> bool:
        return True

    def text(self, value: Any, state: Any) -> str:
        """The edits, apart from that at the chosen position, which is the latency."""
        pairs = enumerate(zip(value, own_pauses(state), strict=True), 1)
        edits = [(k, now) for k, (now, own) in pairs if _is_edited(state, k, now, own)]
        return ",".join(f"{k}:{tidy(pause)}" for k, pause in edits if k != state.position)


class Latency(Number):
    """The pause at the chosen position. A recall's own may be unknown, or longer than any edit."""

    def read(self, value: Any, state: Any) -> float:
        return _pause(value, own_pauses(state)[state.position - 1])

    def differs(self, value: Any, state: Any) -> bool:
        return _is_edited(state, state.position, value, own_pauses(state)[state.position - 1])


def _pause(value: Any, own: float) -> float:
    return own if ("" if value is None else to_text(value)) == to_text(own) else number(value, 0, CAP)


def _is_edited(state: Any, position: int, now: float, own: float) -> bool:
    return (now != own and not math.isnan(now)) or (position == 1 and sets_first_pause(state))


class Figures(Key):
    """Numbers, and runs such as "1-13"."""

    def read(self, value: Any, state: Any) -> tuple[int, ...]:
        numbers: list[int] = []
        for part in parts(value):
            ends = part.split("-", 1) if isinstance(part, str) and "-" in part[1:] else [part]
            first, last = (whole(end, 1, max(figure_numbers())) for end in (ends[0], ends[-1]))
            numbers += range(min(first, last), max(first, last) + 1)
        return tuple(dict.fromkeys(numbers))


@dataclass(frozen=True)
class Data(Key):
    """An object of the core, or None."""

    expected: type

    def read(self, value: Any, state: Any) -> Any:
        if value is not None and not isinstance(value, self.expected):
            raise InputError(
                "It must be a {expected}, not {kind}.",
                expected=self.expected.__name__,
                kind=type(value).__name__,
            )
        return value
