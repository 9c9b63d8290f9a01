"""Cross-validation of the classifier on labelled recalls, beside three controls that it should beat."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass

import numpy as np

from ..common.arrays import Ints
from ..lift import TrajLift, with_p90_of
from ._evaluation import Scores, Split, score
from ._linear import logistic
from ._networks import Classifier
from ._training import Examples, Progress, build, classify, export, fit, seeded
from .configuration import Configuration
from .model import Curve, Model


@dataclass(frozen=True)
class Study:
    """The trainings of one cross-validation. Each runs for all its epochs, so no test split guides it.

    The attributes are the arguments of `experiments.cross_validate`, with the recalls as padded examples.
    """

    lift: TrajLift
    fit_p90: bool
    configuration: Configuration
    examples: Examples
    classes: tuple[str, ...]
    epochs: int
    seed: int
    progress: Callable[[str, int], AbstractContextManager[Progress]]

    def cross_validate(self, splits: list[Split]) -> tuple[dict[str, list[Scores]], list[Curve]]:
        """The scores of each method on each split, and the classifier's learning curves."""
        sequences, labels = self.examples
        shuffled = Examples(sequences.shuffled(np.random.default_rng(self.seed)), labels)
        counts = sequences.lengths[:, None].astype(float)
        scores: dict[str, list[Scores]] = {}
        curves = []
        with self.progress(
            f"{len(splits)} splits, real and shuffled", 2 * len(splits) * self.epochs
        ) as advance:
            for number, (train, test) in enumerate(splits, start=1):
                network, _, curve = self._train(self.examples, train, test, number, advance)
                control, _, _ = self._train(shuffled, train, None, number, advance)
                curves.append(curve)
                for name, guesses in {
                    "model": classify(network, sequences.take(test)),
                    "shuffled_pauses": classify(control, shuffled.sequences.take(test)),
                    "recall_count": logistic(counts[train], labels[train], counts[test]),
                    "majority_class": np.full(len(test), np.bincount(labels[train]).argmax()),
                }.items():
                    scores.setdefault(name, []).append(score(labels[test], guesses))
        return scores, curves

    def final_model(self, curves: list[Curve]) -> Model:
        """Train on every example. Nothing is left to hold out, so that curve is the mean over the splits."""
        with self.progress("all sequences", self.epochs) as advance:
            everything = np.arange(len(self.examples.labels))
            network, lift, curve = self._train(self.examples, everything, None, 0, advance)
        held_out = np.mean([one.held_out_accuracy for one in curves], axis=0)
        return export(network, lift, self.classes, curve._replace(held_out_accuracy=held_out))

    def _train(
        self, examples: Examples, rows: Ints, held_out_rows: Ints | None, number: int, advance: Progress
    ) -> tuple[Classifier, TrajLift, Curve]:
        train = examples.take(rows)
        held_out = None if held_out_rows is None else examples.take(held_out_rows)
        lift = with_p90_of(self.lift, train.sequences.pauses) if self.fit_p90 else self.lift
        with seeded(int(np.random.SeedSequence([self.seed, number]).generate_state(1)[0])):
            network = build(lift, self.configuration, train)
            return network, lift, fit(network, train, held_out, epochs=self.epochs, progress=advance)
