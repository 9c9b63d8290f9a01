"""The state as a settings file, and back."""

from urllib.parse import parse_qsl, urlencode

import trajlift_core as tl
from trajlift_core.messages import Message

from ..scene import Scene
from ..state import LONGEST_PAUSE, SEQUENCE_KEYS, State
from ..values import to_text


def _unsaved(state: State) -> tuple[str, ...]:
    """The file holds no recalls, so choices about a sequence carry over only for the invented ones."""
    return (
        "list",
        "figure",
        "step",
        "corpus",
        *(SEQUENCE_KEYS if state.subject.own_recalls is not None else ()),
    )


def capture(state: State) -> tl.Settings:
    scene, unsaved = Scene(state.subject, state.values()), _unsaved(state)
    view = {key: text for key, text in parse_qsl(state.query(private=True)) if key not in unsaved}
    times = None if state.scales == "paper" else tuple(scene.scale_times.tolist())
    return tl.Settings(scene.hierarchy, rho=state.rho, r=state.r, p90=state.p90, scale_times=times, view=view)


def apply(state: State, saved: tl.Settings) -> list[Message]:
    """Apply a file's settings to a state that shows its hierarchy, with a note for each that cannot be."""
    numbers = {"rho": saved.rho, "r": saved.r, "p90": saved.p90, "scales": saved.scale_times or "paper"}
    view = {key: text for key, text in saved.view.items() if key not in _unsaved(state)}
    notes = state.open(urlencode({key: to_text(value) for key, value in numbers.items()} | view))
    if saved.cap != LONGEST_PAUSE:
        notes.append(Message("The page caps pauses at 20 s, whatever the file's cap."))
    return notes
