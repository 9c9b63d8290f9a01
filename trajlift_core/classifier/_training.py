"""The paper's recipe: Adam at 0.001 with weight decay 0.0001, batches of 16, and cross-entropy."""

import copy
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from ..common.arrays import Ints
from ..lift import TrajLift
from ._linear import class_weights
from ._networks import Classifier
from ._sequences import Sequences
from ._torch import Tensor, nn, torch
from .configuration import Configuration
from .model import Curve, Model
from .walks import Walks

_BATCH, _RATE, _DECAY = 16, 1e-3, 1e-4
_PREDICTION_BATCH = 64

Progress = Callable[[float, float], object]  # called after each epoch with the loss and the held-out accuracy


class Examples(NamedTuple):
    sequences: Sequences
    labels: Ints

    def take(self, rows: Ints | slice) -> "Examples":
        return Examples(self.sequences.take(rows), self.labels[rows])


def examples(walks: Walks) -> Examples:
    lengths = np.full(len(walks.words), walks.words.shape[1])
    return Examples(Sequences(walks.words, walks.pauses, lengths), walks.labels)


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Seed torch, and leave the caller's random state as it was."""
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed % 2**63)
        # Weight decay drives idle weights into subnormal numbers, which are many times slower to multiply.
        torch.set_flush_denormal(True)
        try:
            yield
        finally:
            torch.set_flush_denormal(False)


def build(lift: TrajLift, configuration: Configuration, train: Examples) -> Classifier:
    """An untrained classifier, calibrated on the training examples."""
    network = Classifier(lift, int(train.labels.max()) + 1, configuration=configuration)
    network.calibrate(*_tensors(train.sequences))
    return network


def fit(
    network: nn.Module,
    train: Examples,
    held_out: Examples | None,
    *,
    epochs: int,
    patience: int | None = None,
    progress: Progress | None = None,
) -> Curve:
    """Train in place. With ``patience``, keep the first epoch of best held-out accuracy; else the last."""
    inputs, labels = _tensors(train.sequences), torch.from_numpy(train.labels).long()
    weights = torch.from_numpy(class_weights(train.labels)).float()
    optimiser = torch.optim.Adam(network.parameters(), lr=_RATE, weight_decay=_DECAY, fused=True)
    rows: list[tuple[float, float, float]] = []
    kept_epoch = 0
    best_score = -1.0
    best_weights = None
    for epoch in range(1, epochs + 1):
        network.train()
        total = correct = 0.0
        for batch in torch.randperm(len(labels)).split(_BATCH):
            logits = network(*(part[batch] for part in inputs))
            loss = nn.functional.cross_entropy(logits, labels[batch], weights, reduction="sum")
            optimiser.zero_grad()
            (loss / len(batch)).backward()
            optimiser.step()
            total += loss.item()
            correct += int((logits.argmax(dim=1) == labels[batch]).sum())
        score = np.nan if held_out is None else accuracy(network, held_out)
        rows.append((total / len(labels), correct / len(labels), score))
        if progress:
            progress(rows[-1][0], score)
        if patience is None:
            kept_epoch = epoch
            continue
        if score > best_score:
            kept_epoch, best_score, best_weights = epoch, score, copy.deepcopy(network.state_dict())
        if best_score == 1 or epoch - kept_epoch >= patience:  # no later epoch can beat a perfect one
            break
    if best_weights is not None:
        network.load_state_dict(best_weights)
    network.eval()
    loss_curve, train_curve, held_out_curve = np.array(rows).T
    return Curve(loss_curve, train_curve, held_out_curve, kept_epoch)


@torch.no_grad()
def classify(network: nn.Module, sequences: Sequences) -> Ints:
    """The most likely class of each sequence."""
    network.eval()
    batches = zip(*(part.split(_PREDICTION_BATCH) for part in _tensors(sequences)), strict=True)
    return torch.cat([network(*batch).argmax(dim=1) for batch in batches]).numpy()


def accuracy(network: nn.Module, examples: Examples) -> float:
    return float(np.mean(classify(network, examples.sequences) == examples.labels))


def export(network: Classifier, lift: TrajLift, classes: tuple[str, ...], curve: Curve) -> Model:
    """The trained network as a numpy `Model`."""
    weights = {name: value for name, value in network.state_dict().items() if not name.startswith("lift.")}
    weights |= {"scale_times": network.lift.scale_times, "gammas": network.lift.gammas}
    arrays = {name: value.detach().numpy().copy() for name, value in weights.items()}
    return Model(lift, network.configuration, classes, curve, arrays)


def _tensors(sequences: Sequences) -> tuple[Tensor, ...]:
    return tuple(torch.from_numpy(part) for part in sequences)
