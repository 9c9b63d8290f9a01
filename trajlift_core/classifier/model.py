"""A trained classifier in numpy: it shows its workings and predicts without PyTorch."""

import dataclasses
import os
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..common.arrays import Floats
from ..common.atomic import atomic_write
from ..files.saved import saved_graph
from ..fusion import Fusion, fuse, layer_norm
from ..graph import WordGraph
from ..hierarchy import Hierarchy
from ..lift import Lifted, TrajLift, lift_each
from ._model_format import CURVES, pack
from .configuration import HIDDEN, LAYERS, Configuration


class Curve(NamedTuple):
    """A learning curve. Each array has one entry per epoch.

    Attributes:
        loss: The mean training loss.
        train_accuracy: The accuracy on the training examples.
        held_out_accuracy: The accuracy on a benchmark's validation split, or the mean over the test splits
            of a cross-validation.
        kept_epoch: The epoch whose weights the model has, counting from 1.
    """

    loss: Floats
    train_accuracy: Floats
    held_out_accuracy: Floats
    kept_epoch: int


class _LearnedLift(TrajLift):
    """A lift with a γ of its own at each scale."""

    def __init__(self, start: TrajLift, scale_times: Floats, gammas: Floats) -> None:
        super().__init__(
            start.diffusion, p90=start.p90, cap=start.cap, scale_times=scale_times, phi=start.phi
        )
        self._learned_gammas = gammas

    def _gammas(self) -> Floats:
        return self._learned_gammas


class Model:
    """A trained classifier that runs without PyTorch. Get one from `load_model` or from training.

    Attributes:
        start: The lift that training began with: its ``p90``, ``cap``, ``r``, ``phi_name``, ``scale_times``
            and ``gamma``.
        configuration: The classifier's design.
        classes: The names of the classes, in the order of `predict`'s columns.
        curve: The learning curve.
        scale_times: (S,). The learned τ of each scale.
        gammas: (S,). The learned γ of each scale.
        gate_weights: (S − 1, 2N, 2N). The learned gate matrices, as `Lifted.fuse` takes them.
    """

    def __init__(
        self,
        start: TrajLift,
        configuration: Configuration,
        classes: tuple[str, ...],
        curve: Curve,
        weights: Mapping[str, NDArray[Any]],
    ) -> None:
        self.start = start
        self.configuration = configuration
        self.classes = classes
        self.curve = curve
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
        """The hierarchy that the model was trained on."""
        return self.start.hierarchy

    @property
    def graph(self) -> WordGraph | Hierarchy:
        """The graph that the model was trained on. A `Hierarchy` here is a tree."""
        return self.start.diffusion.graph or self.hierarchy

    @property
    def rho(self) -> float:
        """The ρ that the model was trained with."""
        return self.start.rho

    def lift(self, words: Iterable[str], pauses: ArrayLike) -> Lifted:
        """Lift one sequence with the learned τ and γ of each scale.

        Args:
            words: The recalled words, in order.
            pauses: The pause in seconds after each word, or NaN.

        Returns:
            A `Lifted`, as from `TrajLift.lift`.
        """
        return self._learned.lift(words, pauses)

    def fuse(self, words: Iterable[str], pauses: ArrayLike) -> Fusion:
        """Lift one sequence and fuse its scales, as this model does before its LSTM reads them.

        Args:
            words: The recalled words, in order.
            pauses: The pause in seconds after each word, or NaN.

        Returns:
            A `Fusion` with the blocks, the gates and the fused vectors.
        """
        return self._fuse(self.lift(words, pauses))

    def predict(self, sequences: Iterable[Any]) -> Floats:
        """Classify sequences.

        Args:
            sequences: `Recalls`, or any ``(words, pauses)`` pairs.

        Returns:
            Probabilities, with a row per sequence and a column for each of ``classes``.
        """
        from scipy.special import softmax

        rows = [softmax(self._logits(lifted)) for lifted in lift_each(self._learned, sequences)]
        return np.reshape(rows, (len(rows), len(self.classes)))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model as a safetensors file, which `load_model` reads.

        Args:
            path: Where to write. An earlier file stays whole until the new one is complete.
        """
        with atomic_write(path) as file:
            file.write(self._to_bytes())

    def _to_bytes(self) -> bytes:
        start, curve = self.start, self.curve
        settings = {
            "hierarchy": self.hierarchy.to_tree(),
            **{name: getattr(start, name) for name in ("rho", "p90", "r", "cap")},
            "also_in": self.hierarchy.also_in,
            "graph": saved_graph.to_json(self.graph),
            "phi": start.phi_name,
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
        input_gate, forget_gate, _, output_gate = 0.5 + 0.5 * np.tanh(0.5 * gates)  # the sigmoid
        cell = forget_gate * cell + input_gate * np.tanh(gates[2])
        outputs[k + 1] = output_gate * np.tanh(cell)
    return outputs[1:]
