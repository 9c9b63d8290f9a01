"""One training run on an ST-XOR benchmark."""

from typing import NamedTuple

import numpy as np

from ..lift import TrajLift
from ._networks import Baseline, Classifier
from ._sequences import Sequences
from ._training import Examples, Progress, accuracy, build, export, fit, seeded
from .configuration import Configuration
from .model import Curve, Model
from .walks import Walks


class Run(NamedTuple):
    test_accuracy: float
    curve: Curve
    model: Model | None  # None for the baseline


def examples(walks: Walks) -> Examples:
    lengths = np.full(len(walks.words), walks.words.shape[1])
    return Examples(Sequences(walks.words, walks.pauses, lengths), walks.labels)


def run(
    walks: Walks,
    lift: TrajLift,
    configuration: Configuration | None,
    classes: tuple[str, ...],
    *,
    seed: int,
    epochs: int,
    patience: int,
    progress: Progress | None = None,
) -> Run:
    """Train a classifier, or the baseline if there is no configuration. The test split is read once."""
    train, validation, test = map(examples(walks).take, (walks.train, walks.validation, walks.test))
    with seeded(seed):
        network = build(lift, configuration, train) if configuration else Baseline(len(walks.hierarchy))
        curve = fit(network, train, validation, epochs=epochs, patience=patience, progress=progress)
        score = accuracy(network, test)
    return Run(
        score, curve, export(network, lift, classes, curve) if isinstance(network, Classifier) else None
    )
