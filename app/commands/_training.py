"""What `benchmark` and `train` share: the model's options, the check for PyTorch, and progress bars."""

import argparse
import dataclasses
import importlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
from tqdm import tqdm

from trajlift_core import InputError
from trajlift_core.classifier import CONFIGURATIONS, Configuration

_MODEL_FLAGS = {
    "mean_readout": "average the LSTM's outputs, in place of reading its last state",
    "affine": "learn a gain and a bias after LayerNorm",
    "bound_gamma": "bound gamma, so that a pause of p90 stretches tau at most r times",
    "constant_residual": "scale the residual by one constant per scale, in place of LayerNorm",
}


def add_model_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("changes to the paper and steps models")
    for name, purpose in _MODEL_FLAGS.items():
        group.add_argument(f"--{name.replace('_', '-')}", action="store_true", default=None, help=purpose)
    group.add_argument("--projection", type=int, metavar="WIDTH", help="width of the projection (default 16)")


def changes(args: argparse.Namespace) -> dict[str, Any]:
    """The fields of the model's `Configuration` that the user has set with options."""
    options = {name: getattr(args, name) for name in (*_MODEL_FLAGS, "projection")}
    return {name: value for name, value in options.items() if value is not None}


def configuration(args: argparse.Namespace) -> Configuration:
    return dataclasses.replace(CONFIGURATIONS[args.model], **changes(args))


def require_torch() -> None:
    """Raise `InputError` if PyTorch is not installed."""
    try:
        importlib.import_module("trajlift_core.classifier.nn")
    except ModuleNotFoundError as error:
        if error.name != "torch":
            raise
        raise InputError(error.args[0]) from None


def require_positive(args: argparse.Namespace, *names: str) -> None:
    for name in names:
        if (value := getattr(args, name)) < 1:
            raise InputError(
                "{name} must be a whole number from {least} up, not {value}.",
                name=f"--{name}",
                least=1,
                value=value,
            )


@contextmanager
def epoch_bar(name: str, total: int) -> Iterator[Callable[[float, float], None]]:
    """A bar on stderr, and the function that advances it by one epoch."""
    with tqdm(desc=name, total=total, unit="epoch", mininterval=1) as bar:

        def advance(loss: float, held_out: float) -> None:
            score = "" if np.isnan(held_out) else f", held out {held_out:.1%}"
            bar.set_postfix_str(f"loss {loss:.3f}{score}", refresh=False)
            bar.update()

        yield advance


def spread(values: Sequence[float]) -> float | None:
    """The sample standard deviation, or None if there are fewer than two values."""
    return float(np.std(values, ddof=1)) if len(values) > 1 else None


def percent(mean: float, deviation: float | None) -> str:
    return f"{100 * mean:.2f}" + ("" if deviation is None else f" ± {100 * deviation:.2f}")
