"""The state as a settings file, and back."""

from urllib.parse import parse_qsl, urlencode

import trajlift_core as tl
from trajlift_core.defaults import CAP
from trajlift_core.messages import Message

from ..drawing.scene import Scene
from ..state import RECORDED, Scope, State, link, to_text
from ..state.graphs import keys_for_graph

_METHOD_KEYS = ("rho", "r", "p90", "phi")  # which `Settings` has under the same names


def _unsaved(state: State) -> list[str]:
    """The file holds no recalls, so it holds choices about a sequence only if that sequence is invented."""
    names = [name for name, key in state.declared().items() if not key.declaration.in_settings_file]
    is_own_sequence = not state.dataset.has_invented_recalls or state.sequence == RECORDED
    return [*names, *state.names_with(Scope.SEQUENCE)] if is_own_sequence else names


def capture(state: State) -> tl.Settings:
    scene, unsaved = Scene.of(state), _unsaved(state)
    view = {key: text for key, text in parse_qsl(link.to_query(state, private=True)) if key not in unsaved}
    times = None if state.scales == "paper" else tuple(scene.scale_times.tolist())
    method = {name: scene[name] for name in _METHOD_KEYS}
    return tl.Settings(scene.hierarchy, scale_times=times, view=view, graph=scene.dataset.graph, **method)


def apply(state: State, saved: tl.Settings) -> list[Message]:
    """Apply a file's settings to a state that shows its hierarchy, with a note for each that cannot be."""
    graph, also = keys_for_graph(saved.graph, saved.hierarchy)
    method = {name: getattr(saved, name) for name in _METHOD_KEYS} | {"scales": saved.scale_times or "paper"}
    view = {key: text for key, text in saved.view.items() if key not in _unsaved(state)}
    state.reset()
    notes = link.apply(state, [("graph", graph), ("also", also)])
    notes += link.open_query(state, urlencode({key: to_text(value) for key, value in method.items()} | view))
    if saved.cap != CAP:
        notes.append(Message("The page caps pauses at 20 s, whatever the file's cap."))
    return notes
