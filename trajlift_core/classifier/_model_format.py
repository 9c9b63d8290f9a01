"""The saved model: a safetensors file, whose metadata holds a version, JSON settings and a checksum."""

import hashlib
import json
from typing import Any

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

FORMAT = "trajlift-classifier"
VERSION = 3  # 2 added the setting "phi", and 3 adds "also_in" and "graph"
CURVES = ("loss", "train_accuracy", "held_out_accuracy")

Arrays = dict[str, NDArray[Any]]


def pack(settings: dict[str, Any], arrays: Arrays) -> bytes:
    tensors = {name: np.ascontiguousarray(array, dtype="<f4") for name, array in arrays.items()}
    text = json.dumps(settings)
    metadata = {"format": FORMAT, "version": str(VERSION), "settings": text}
    return safetensors.numpy.save(tensors, metadata | {"sha256": checksum(text, tensors)})


def checksum(settings: str, tensors: Arrays) -> str:
    """SHA-256 of the settings, and then of the arrays in the order of their names."""
    digest = hashlib.sha256(settings.encode())
    for name in sorted(tensors):
        digest.update(tensors[name].tobytes())
    return digest.hexdigest()
