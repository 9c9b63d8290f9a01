"""The state as a settings file, and back."""

from urllib.parse import parse_qsl, urlencode

import trajlift_core as tl
from trajlift_core.defaults import CAP
from trajlift_core.messages import Message

from ..drawing.scene import Scene
from ..state import RECORDED, Scope, State, link, to_text


def _unsaved(state: State) -> list[str]:
    """The file holds no recalls, so it holds choices about a sequence only if that sequence is invented."""
    names = [name for name, key in state.declared().items() if not key.declaration.in_settings_file]
    is_own_sequence = not state.dataset.has_invented_recalls or state.sequence == RECORDED
    return [*names, *state.names_with(Scope.SEQUENCE)] if is_own_sequence else names


def capture(state: State) -> tl.Settings:
    scene, unsaved = Scene.of(state), _unsaved(state)
    view = {key: text for key, text in parse_qsl(link.to_query(state, private=True)) if key not in unsaved}
    times = None if state.scales == "paper" else tuple(scene.scale_times.tolist())
    return tl.Settings(scene.hierarchy, rho=state.rho, r=state.r, p90=state.p90, scale_times=times, view=view)


def apply(state: State, saved: tl.Settings) -> list[Message]:
    """Apply a file's settings to a state that shows its hierarchy, with a note for each that cannot be."""
    numbers = {"rho": saved.rho, "r": saved.r, "p90": saved.p90, "scales": saved.scale_times or "paper"}
    view = {key: text for key, text in saved.view.items() if key not in _unsaved(state)}
    state.reset()
    notes = link.open_query(state, urlencode({key: to_text(value) for key, value in numbers.items()} | view))
    if saved.cap != CAP:
        notes.append(Message("The page caps pauses at 20 s, whatever the file's cap."))
    return notes
