"""The two experiments: a run on an ST-XOR benchmark, and cross-validation on labelled recalls.

Each checks its arguments first, and only then loads PyTorch.
"""

import contextlib
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np

from ..common.checks import whole
from ..common.defaults import PHI, RHO, SCALES
from ..common.messages import InputError
from ..lift import TrajLift
from ..recalls import Recalls
from ._evaluation import Scores, encode_labels, make_splits
from ._probe import fitted
from ._sequences import pad
from .configuration import PAPER, Configuration, check_gates, check_lift
from .model import Curve, Model
from .walks import Walks

# Given a name and a number of epochs, opens a function that takes each epoch's loss and held-out accuracy.
Reporter = Callable[[str, int], contextlib.AbstractContextManager[Any]]


class BenchmarkRun(NamedTuple):
    test_accuracy: float
    curve: Curve
    model: Model | None  # None for the baseline


class CrossValidation(NamedTuple):
    counts: dict[str, int]  # the sequences in each class
    scores: dict[str, list[Scores]]  # of the model and the three controls, on each split
    final_model: Callable[[], Model]  # trains once more, on every sequence


def _silent(name: str, epochs: int) -> contextlib.AbstractContextManager[None]:
    return contextlib.nullcontext()


def run_benchmark(
    walks: Walks,
    configuration: Configuration | None,
    *,
    rho: float = RHO,
    scales: Iterable[str] = SCALES,
    seed: int = 0,
    epochs: int,
    patience: int,
    progress: Reporter = _silent,
    phi: str = PHI,
) -> BenchmarkRun:
    """Train a classifier on an ST-XOR benchmark, and score it once on the test split. This needs PyTorch.

    Args:
        walks: The benchmark, from `st_xor`.
        configuration: The classifier's design, such as `PAPER`. None trains the LSTM + Time2Vec baseline.
        rho: ρ, the factor by which an edge gets weaker with each level climbed.
        scales: Any of "micro", "meso" and "macro".
        seed: The seed of the starting weights, the batches and the dropout.
        epochs: The most epochs to train for.
        patience: Stop after this many epochs without a better validation accuracy.
        progress: Called with a name and a number of epochs. It returns a context manager that gives a
            function, which is called after each epoch with the loss and the held-out accuracy.
        phi: The curve φ through which pauses pass: "log", "sqrt" or "linear". The baseline has none.

    Returns:
        A named tuple of the ``test_accuracy``, the learning ``curve``, and the ``model`` from the epoch with
        the best validation accuracy. For the baseline, ``model`` is None.
    """
    for name, value in (("epochs", epochs), ("patience", patience)):
        whole(name, value, least=1)
    lift = fitted(walks, rho, scales, phi)
    from ._networks import Baseline, Classifier
    from ._training import accuracy, build, examples, export, fit, seeded

    train, validation, test = map(examples(walks).take, (walks.train, walks.validation, walks.test))
    with seeded(seed), progress(f"seed {seed}", epochs) as advance:
        network = build(lift, configuration, train) if configuration else Baseline(len(walks.hierarchy))
        curve = fit(network, train, validation, epochs=epochs, patience=patience, progress=advance)
        score = accuracy(network, test)
    model = export(network, lift, walks.classes, curve) if isinstance(network, Classifier) else None
    return BenchmarkRun(score, curve, model)


def _groups(recalls: Recalls, columns: str | None) -> list[str]:
    """For each sequence, the participant or other group that must stay on one side of a split."""
    if columns is None and recalls.report and recalls.report.has_unexplained_folders:
        raise InputError(
            "The files are in folders, and a participant must stay on one side of a split. If each folder "
            "is a person, use --group folder. If each file is one, use --group file."
        )
    names, owner = recalls.participants(columns)
    if columns is None and len(names) < 2:
        raise InputError(
            "These recalls have just one participant, who cannot be on both sides of a split. To test on "
            "other lists of the same person, name their columns with --group."
        )
    return [names[at] for at in owner]


def cross_validate(
    lift: TrajLift,
    recalls: Recalls,
    *,
    label: str,
    group: str | None = None,
    configuration: Configuration = PAPER,
    fit_p90: bool = True,
    splits: int,
    epochs: int,
    seed: int = 0,
    progress: Reporter = _silent,
) -> CrossValidation:
    """Score the classifier on random 80/20 splits of labelled recalls. This needs PyTorch.

    Three controls are scored on the same splits: the classifier on shuffled pauses, logistic regression on
    the number of words recalled, and always guessing the largest class.

    Args:
        lift: Gives the hierarchy, ρ, φ, and the τ and γ that training starts from.
        recalls: The sequences to classify.
        label: The column with each sequence's class. Each class needs at least five sequences.
        group: The column, or several with commas, whose every value stays on one side of a split. By default
            each participant does.
        configuration: The classifier's design.
        fit_p90: Whether each training takes δ90 from its own pauses, in place of the lift's.
        splits: The number of splits.
        epochs: The number of epochs of each training.
        seed: The seed of the splits, the shuffle and the training.
        progress: As for `run_benchmark`.

    Returns:
        A named tuple. ``counts`` is the number of sequences in each class. ``scores`` has the keys "model",
        "shuffled_pauses", "recall_count" and "majority_class", each with the ``accuracy``, ``macro_f1`` and
        ``sensitivity`` on every split. Calling ``final_model()`` trains a `Model` on all the sequences.
    """
    for name, value, least in (("splits", splits, 1), ("epochs", epochs, 1), ("seed", seed, 0)):
        whole(name, value, least=least)
    check_lift(lift)
    recalls.require_explained_times()
    check_gates(len(lift.hierarchy), len(lift.scale_times))
    classes, labels = encode_labels(recalls.per_sequence(label))
    groups = _groups(recalls, group)
    drawn = make_splits(classes, labels, groups, splits, np.random.default_rng(seed))
    sequences = pad(lift.hierarchy, recalls)
    if not sequences.lengths.any():
        raise InputError("No recalled word is on the list, so there is nothing to train on.")
    if fit_p90 and any(np.isnan(sequences.pauses[split.train]).all() for split in drawn):
        raise InputError(
            "A training split has no known pause to take δ90 from. Name a time column, or set --p90."
        )
    from ._study import Study
    from ._training import Examples

    study = Study(lift, fit_p90, configuration, Examples(sequences, labels), classes, epochs, seed, progress)
    scores, curves = study.cross_validate(drawn)
    counts = dict(zip(classes, np.bincount(labels).tolist(), strict=True))
    return CrossValidation(counts, scores, lambda: study.final_model(curves))
