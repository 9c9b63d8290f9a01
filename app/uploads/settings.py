"""The state as a settings file, and back."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import parse_qsl, urlencode

import numpy as np

import trajlift_core as tl
from trajlift_core.analysis.study import Study
from trajlift_core.classifier import Model
from trajlift_core.common.messages import Message

from ..drawing.scene import Scene
from ..state import RECORDED, Scope, State, link, to_text
from ..state.graphs import keys_for_graph

_METHOD_KEYS = ("rho", "r", "p90", "phi")  # which `Settings` and `Study` have under the same names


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
    study = scene.dataset.study
    of_data: dict[str, Any] = {"graph": study.graph, "switch": study.switch, "cap": study.cap}
    return tl.Settings(study.hierarchy, scale_times=times, view=view, **of_data, **method)


def apply(state: State, study: Study, view: Mapping[str, str]) -> list[Message]:
    """Apply a study's choices and a saved view to a state with its data. Each that fails gets a note."""
    notes = []
    if study.graph is not None:
        graph, also = keys_for_graph(study.graph_in_use, study.hierarchy)
        notes += link.apply(state, [("graph", graph), ("also", also)])
    choices = {name: getattr(study, name) for name in (*_METHOD_KEYS, "switch")} | {
        "scales": study.scale_times
    }
    texts = {name: to_text(value) for name, value in choices.items() if value is not None}
    texts |= {key: text for key, text in view.items() if key not in _unsaved(state)}
    return notes + link.open_query(state, urlencode(texts))


def apply_model(state: State, model: Model) -> None:
    """Show the ρ and the scales with which a model's training began."""
    start = model.start
    rules = {"paper": start.diffusion.scale_times, "levels": tl.level_times(start.diffusion)}
    same = (
        name
        for name, times in rules.items()
        if len(times) == len(start.scale_times) and np.allclose(times, start.scale_times)
    )
    link.apply(state, [("scales", next(same, "paper")), ("rho", model.rho)])
