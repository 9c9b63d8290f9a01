"""A trained classifier in numpy: it shows its workings and predicts without PyTorch."""

import dataclasses
import os
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..arrays import Floats
from ..files.atomic import atomic_write
from ..fusion import Fusion, fuse, layer_norm
from ..hierarchy import Hierarchy
from ..lift import Lifted, TrajLift, lift_each
from ._model_format import CURVES, pack
from .configuration import HIDDEN, LAYERS, Configuration


class Curve(NamedTuple):
    """The learning curve, with one entry per epoch."""

    loss: Floats
    train_accuracy: Floats
    held_out_accuracy: Floats  # a benchmark's validation split, or the mean over the splits of `train`
    kept_epoch: int  # whose weights the model has, counting from 1


class _LearnedLift(TrajLift):
    """A lift with a γ of its own at each scale."""

    def __init__(self, start: TrajLift, scale_times: Floats, gammas: Floats) -> None:
        super().__init__(start.diffusion, cap=start.cap, scale_times=scale_times)
        self._learned_gammas = gammas

    def _gammas(self) -> Floats:
        return self._learned_gammas


class Model:
    """A trained classifier. Get one from `load_model`.

    Attributes:
        start: The lift that training began with: its ``p90``, ``cap``, ``r``, ``scale_times`` and ``gamma``.
        scale_times, gammas: The learned τ_s and γ_s, each (S,).
        gate_weights: The learned (S − 1, 2N, 2N) matrices W, as `Lifted.fuse` takes them.
        classes: The names of the classes, in the order of `predict`'s columns.
    """

    def __init__(
        self,
        start: TrajLift,
        configuration: Configuration,
        classes: tuple[str, ...],
        curve: Curve,
        weights: Mapping[str, NDArray[Any]],
    ) -> None:
        self.start, self.configuration, self.classes, self.curve = start, configuration, classes, curve
        scales, width = len(start.scale_times), 2 * len(start.hierarchy)
        self.gate_weights = np.empty((scales - 1, width, width))
        self._weights: dict[str, Floats] = {}
        for s in range(scales - 1):
            self.gate_weights[s] = weights[f"gates.{s}.weight"].T
            self._weights[f"gates.{s}.weight"] = self.gate_weights[s].T
        self._weights |= {name: x.astype(float) for name, x in weights.items() if name not in self._weights}
        self.scale_times, self.gammas = self._weights["scale_times"], self._weights["gammas"]
        self._learned = _LearnedLift(start, self.scale_times, self.gammas)

    @property
    def hierarchy(self) -> Hierarchy:
        return self.start.hierarchy

    @property
    def rho(self) -> float:
        return self.start.rho

    def lift(self, words: Iterable[str], pauses: ArrayLike) -> Lifted:
        """As `TrajLift.lift`, with the learned τ_s and γ_s."""
        return self._learned.lift(words, pauses)

    def fuse(self, words: Iterable[str], pauses: ArrayLike) -> Fusion:
        """The blocks, gates and fused vectors of one sequence, as this model computes them."""
        return self._fuse(self.lift(words, pauses))

    def predict(self, sequences: Iterable[Any]) -> Floats:
        """The probability of each class, (B, C), for `Recalls` or any ``(words, pauses)`` pairs."""
        from scipy.special import softmax

        rows = [softmax(self._logits(lifted)) for lifted in lift_each(self._learned, sequences)]
        return np.reshape(rows, (len(rows), len(self.classes)))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a safetensors file. An earlier file stays whole until the new one is complete."""
        with atomic_write(path) as file:
            file.write(self._to_bytes())

    def _to_bytes(self) -> bytes:
        start, curve = self.start, self.curve
        settings = {
            "hierarchy": self.hierarchy.to_tree(),
            **{name: getattr(start, name) for name in ("rho", "p90", "r", "cap")},
            "start_times": start.scale_times.tolist(),
            "configuration": dataclasses.asdict(self.configuration),
            "classes": self.classes,
            "epochs": len(curve.loss),
            "kept_epoch": curve.kept_epoch,
        }
        return pack(settings, self._weights | {f"curve.{name}": getattr(curve, name) for name in CURVES})

    def _fuse(self, lifted: Lifted) -> Fusion:
        if self.configuration.constant_residual:
            residual = lifted.residual * self._weights["residual_factor"][:, None]
        else:
            residual = layer_norm(lifted.residual)
        blocks = np.concatenate([layer_norm(lifted.modulated), residual], axis=-1)
        if self.configuration.affine:
            blocks = blocks * self._weights["gain"] + self._weights["shift"]
        return fuse(blocks, self.gate_weights)

    def _steps(self, lifted: Lifted) -> Floats:
        """The standardised a_k and b_k, (K, 2S), and 0 where there is no next word or no known pause."""
        base = lifted.modulated - lifted.residual
        base /= np.linalg.norm(base, axis=-1, keepdims=True)
        steps = np.full((len(base), 2, len(self.scale_times)), np.nan)
        steps[:-1, 0] = (base[:-1] * base[1:]).sum(axis=-1)
        steps[:, 1] = np.linalg.norm(lifted.residual, axis=-1)
        steps[np.isnan(lifted.pauses), 1] = np.nan
        steps = (steps - self._weights["step_mean"]) * self._weights["step_factor"]
        return np.nan_to_num(steps).reshape(len(base), -1)

    def _logits(self, lifted: Lifted) -> Floats:
        w = self._weights
        if not lifted.words:
            return w["reader.head.bias"]
        x = self._fuse(lifted).fused @ w["project.weight"].T + w["project.bias"]
        if self.configuration.step_inputs:
            x = np.hstack([x, self._steps(lifted)])
        for layer in range(LAYERS):
            x = _lstm(x, *(w[f"reader.lstm.{part}_l{layer}"] for part in LSTM_PARTS))
        summary = x.mean(axis=0) if self.configuration.mean_readout else x[-1]
        return w["reader.head.weight"] @ summary + w["reader.head.bias"]


LSTM_PARTS = ("weight_ih", "weight_hh", "bias_ih", "bias_hh")


def _lstm(inputs: Floats, weight_ih: Floats, weight_hh: Floats, bias_ih: Floats, bias_hh: Floats) -> Floats:
    """One layer's outputs, with PyTorch's order of gates: input, forget, cell, output."""
    outputs, cell = np.zeros((len(inputs) + 1, HIDDEN)), np.zeros(HIDDEN)
    for k, drive in enumerate(inputs @ weight_ih.T + bias_ih + bias_hh):
        gates = (drive + weight_hh @ outputs[k]).reshape(4, HIDDEN)
        admit, keep, _, emit = 0.5 + 0.5 * np.tanh(0.5 * gates)
        cell = keep * cell + admit * np.tanh(gates[2])
        outputs[k + 1] = emit * np.tanh(cell)
    return outputs[1:]
