"""Opening a saved model.

A file may come from anyone, so nothing in it is run, and all of it is checked before it is used.
"""

import dataclasses
import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import safetensors.numpy

from ..common.messages import InputError, UnknownWordError
from ..files.saved import saved_graph
from ..files.source import LIMITS, Limits, load
from ..hierarchy import Hierarchy
from ..lift import TrajLift, p90_as_saved
from ._model_format import CURVES, FORMAT, VERSION, Arrays, checksum
from .configuration import HIDDEN, LAYERS, Configuration, check_gates
from .model import LSTM_PARTS, Curve, Model

_LONGEST_HEADER = 100_000_000  # the limit of safetensors itself
_SETTINGS: dict[str, tuple[type, ...]] = {
    "hierarchy": (dict, list),
    "rho": (int, float),
    "p90": (int, float),
    "r": (int, float),
    "cap": (int, float, type(None)),
    "start_times": (list,),
    "configuration": (dict,),
    "classes": (list,),
    "epochs": (int,),
    "kept_epoch": (int,),
}


def load_model(source: Any, *, limits: Limits = LIMITS) -> Model:
    """Load a saved classifier. This needs no PyTorch, and runs no code from the file.

    Args:
        source: A path, the file's bytes, or a ``(name, bytes)`` pair.
        limits: The largest file and hierarchy to accept.

    Returns:
        The `Model`.

    Raises:
        InputError: If the file is not a model, is damaged, or has a newer format.
    """
    name, data = load(("model", source) if isinstance(source, bytes) else source, limits)
    metadata = _metadata(data, name)
    with _damage_in(name):
        settings, hierarchy, tensors = _read(data, metadata)
    limits.check_hierarchy(name, hierarchy)
    with _damage_in(name):
        return _build(settings, hierarchy, tensors, limits)


@contextmanager
def _damage_in(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError("{name} is a damaged model file. {cause}", name=name, cause=error.message) from None


def _metadata(data: bytes, name: str) -> dict[str, Any]:
    """The metadata of a file of a known version. safetensors offers it only for files on disk."""
    size = int.from_bytes(data[:8], "little")
    if data[8:9] == b"{" and len(data) < 8 + size <= _LONGEST_HEADER:
        raise InputError("{name} is cut short: it ends inside its header.", name=name)
    try:
        metadata = json.loads(data[8 : 8 + min(size, _LONGEST_HEADER)])["__metadata__"]
        version = int(metadata["version"]) if metadata["format"] == FORMAT else 0
    except (ValueError, KeyError, TypeError, RecursionError, OverflowError):
        version = 0
    if version < 1:
        raise InputError(
            "{name} is not a TrajLift model. Save one with trajlift train -o or trajlift benchmark -o.",
            name=name,
        )
    if version > VERSION:
        raise InputError(
            "{name} has model format {version}, but this TrajLift Explorer reads up to {known}. Update it.",
            name=name,
            version=version,
            known=VERSION,
        )
    return metadata


def _read(data: bytes, metadata: dict[str, Any]) -> tuple[dict[str, Any], Hierarchy, Arrays]:
    try:
        tensors = safetensors.numpy.load(data)
    except (safetensors.SafetensorError, KeyError, ValueError, TypeError):
        raise InputError("Its arrays cannot be read. It may be cut short.") from None
    text = metadata.get("settings", "")
    if metadata.get("sha256") != checksum(text, tensors):
        raise InputError("Its contents do not match their checksum.")
    try:
        settings = _settings(json.loads(text))
        return settings, Hierarchy(settings["hierarchy"], also_in=settings.get("also_in")), tensors
    except InputError:
        raise
    except (ValueError, UnknownWordError, RecursionError):
        raise InputError("Its settings cannot be read.") from None


def _build(settings: dict[str, Any], hierarchy: Hierarchy, tensors: Arrays, limits: Limits) -> Model:
    configuration, scales = Configuration(**settings["configuration"]), len(settings["start_times"])
    check_gates(len(hierarchy), scales)
    shapes = _shapes(configuration, scales, 2 * len(hierarchy), len(settings["classes"]))
    _check_arrays(tensors, shapes | {f"curve.{name}": (settings["epochs"],) for name in CURVES})
    lift = TrajLift(
        saved_graph.from_json(settings["graph"], hierarchy, limits) if "graph" in settings else hierarchy,
        scale_times=settings["start_times"],
        phi=settings.get("phi"),
        p90=p90_as_saved(settings["p90"], settings["cap"]),
        **{key: settings[key] for key in ("rho", "r", "cap")},
    )
    loss, train, held_out = (tensors.pop(f"curve.{name}").astype(float) for name in CURVES)
    curve = Curve(loss, train, held_out, settings["kept_epoch"])
    return Model(lift, configuration, tuple(settings["classes"]), curve, tensors)


def _settings(settings: Any) -> dict[str, Any]:
    def require(name: str, valid: bool) -> None:
        if not valid:
            raise InputError("The setting {setting} is missing or not valid.", setting=name)

    for name, kinds in _SETTINGS.items():
        require(name, isinstance(settings, dict) and name in settings and type(settings[name]) in kinds)
    classes, given = settings["classes"], settings["configuration"]
    require(
        "classes", all(isinstance(name, str) for name in classes) and len(set(classes)) == len(classes) > 1
    )
    require("start_times", bool(settings["start_times"]))
    require("kept_epoch", 1 <= settings["kept_epoch"] <= settings["epochs"])
    fields = {field.name: field.type for field in dataclasses.fields(Configuration)}
    require("configuration", {name: type(value) for name, value in given.items()} == fields)
    return settings


def _shapes(
    configuration: Configuration, scales: int, width: int, classes: int
) -> dict[str, tuple[int, ...]]:
    """Every array that a model of this kind has."""
    shapes: dict[str, tuple[int, ...]] = {
        "scale_times": (scales,),
        "gammas": (scales,),
        **{f"gates.{s}.weight": (width, width) for s in range(scales - 1)},
        "project.weight": (configuration.projection, width),
        "project.bias": (configuration.projection,),
        "reader.head.weight": (classes, HIDDEN),
        "reader.head.bias": (classes,),
    }
    first_inputs = configuration.projection + (2 * scales if configuration.step_inputs else 0)
    for layer in range(LAYERS):
        inputs = HIDDEN if layer else first_inputs
        for part, columns in zip(LSTM_PARTS, [(inputs,), (HIDDEN,), (), ()], strict=True):
            shapes[f"reader.lstm.{part}_l{layer}"] = (4 * HIDDEN, *columns)
    if configuration.affine:
        shapes |= {"gain": (scales, width), "shift": (scales, width)}
    if configuration.constant_residual:
        shapes["residual_factor"] = (scales,)
    if configuration.step_inputs:
        shapes |= {"step_mean": (2, scales), "step_factor": (2, scales)}
    return shapes


def _check_arrays(tensors: Arrays, shapes: dict[str, tuple[int, ...]]) -> None:
    if odd := sorted(tensors.keys() ^ shapes.keys()):
        raise InputError("The array {array} is missing, or does not belong.", array=repr(odd[0][:60]))
    for name, array in tensors.items():
        if array.shape != shapes[name] or array.dtype != np.float32:
            raise InputError(
                "The array {array} must be float32 of shape {expected}, not {kind} of shape {shape}.",
                array=repr(name),
                expected=shapes[name],
                kind=str(array.dtype),
                shape=array.shape,
            )
        least = 0 if name in ("scale_times", "gammas") or name.startswith("curve.") else -np.inf
        most = 1 if name.endswith("accuracy") else np.inf
        if not (np.isfinite(array) & (least <= array) & (array <= most)).all():
            raise InputError("The array {array} holds a value that is out of range.", array=repr(name))
