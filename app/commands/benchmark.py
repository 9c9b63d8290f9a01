"""``trajlift benchmark``: run a model on an ST-XOR benchmark."""

import argparse
import dataclasses
import json
from statistics import fmean
from typing import Any

from trajlift_core import InputError
from trajlift_core.classifier import (
    CONFIGURATIONS,
    NOISE,
    SCALES,
    VARIANTS,
    Configuration,
    Model,
    probe,
    run_benchmark,
    st_xor,
)
from trajlift_core.common import defaults
from trajlift_core.lift import PAUSE_CURVES

from . import _reading, _training

_LABELS = {
    "test_accuracy": "test accuracy",
    "validation_accuracy": "validation accuracy",
    "train_accuracy": "training accuracy, last epoch",
    "structure": "structure alone",
    "timing": "timing alone",
    "added": "both added",
    "product": "their product",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("variant", choices=list(VARIANTS))
    add(
        "--model",
        choices=["probe", "paper", "steps", "lstm"],
        default="probe",
        help="all but the default, probe, need PyTorch",
    )
    add("--seed", type=int, default=0, help="seeds the walks and the training (default %(default)s)")
    add(
        "--runs",
        type=int,
        default=1,
        help="average this many seeds, counting up from --seed (default %(default)s)",
    )
    add("--epochs", type=int, default=100, help="the most epochs (default %(default)s)")
    add(
        "--patience",
        type=int,
        default=20,
        help="epochs to wait for a better validation accuracy (default %(default)s)",
    )
    add(
        "--rho",
        type=float,
        default=defaults.RHO,
        help="how much weaker an edge gets per level (default %(default)g)",
    )
    add(
        "--phi",
        choices=list(PAUSE_CURVES),
        default=defaults.PHI,
        help="the curve through which a pause stretches the time (default %(default)s)",
    )
    add("--scales", default=",".join(SCALES), metavar="NAME[,NAME]", help="default %(default)s")
    add("--noise", type=float, default=NOISE, help="the SD of the log of a pause (default %(default)s)")
    add("--shuffle-pauses", action="store_true", help="deal the pauses out at random, which leaves no signal")
    add("--control", action="store_true", help="the control task, which timing alone decides")
    add("-o", "--output", metavar="MODEL", help="save the run with the best validation accuracy")
    add("--json", action="store_true", help="print JSON, with accuracies from 0 to 1")
    _training.add_model_arguments(parser)


def run(args: argparse.Namespace) -> None:
    _training.require_positive(args, "runs", "epochs", "patience")
    configuration = _training.configuration(args) if args.model in CONFIGURATIONS else None
    network_options = list(_training.changes(args))
    if args.output:
        network_options.append("output")
    if network_options and not configuration:
        raise InputError(
            "--{option} applies to the paper and steps models, not to {model}.",
            option=network_options[0].replace("_", "-"),
            model=args.model,
        )
    if args.model == "lstm" and args.phi != defaults.PHI:
        raise InputError("--phi does not apply to the lstm model, which reads the pauses as they are.")
    _reading.check_suffix(args.output, ".safetensors")
    _reading.check_outputs(args, args.output)
    runs: list[dict[str, Any]] = []
    best_model = None
    for seed in range(args.seed, args.seed + args.runs):
        if args.model == "probe":
            scores = _probe(args, seed)
            model = None
        else:
            scores, model = _train(args, configuration, seed)
        if model and all(scores["validation_accuracy"] > earlier["validation_accuracy"] for earlier in runs):
            best_model = model
        runs.append({"seed": seed, **scores})
    if best_model and args.output:
        best_model.save(args.output)

    result: dict[str, Any] = {"variant": args.variant, "model": args.model}
    result |= {name: getattr(args, name) for name in ("rho", "scales", "noise", "shuffle_pauses", "control")}
    if args.phi != defaults.PHI:
        result["phi"] = args.phi
    result["configuration"] = dataclasses.asdict(configuration) if configuration else None
    measures = [name for name in _LABELS if name in runs[0]]
    for name in measures:
        values = [run_scores[name] for run_scores in runs]
        result |= {name: fmean(values), f"{name}_sd": _training.spread(values)}
    if args.json:
        print(json.dumps(result | {"runs": runs}, indent=2))
        return
    seeds = f"seeds {args.seed} to {runs[-1]['seed']}" if args.runs > 1 else f"seed {args.seed}"
    task = f"{args.variant} (control task)" if args.control else args.variant
    print(f"{args.model} on {task}, {seeds}, in %")
    for name in measures:
        print(f"{_LABELS[name]:<31}{_training.percent(result[name], result[f'{name}_sd'])}")


def _task_options(args: argparse.Namespace, seed: int) -> dict[str, Any]:
    return {"seed": seed, "noise": args.noise, "shuffle_pauses": args.shuffle_pauses, "control": args.control}


def _probe(args: argparse.Namespace, seed: int) -> dict[str, Any]:
    result = probe(
        args.variant, rho=args.rho, phi=args.phi, scales=args.scales.split(","), **_task_options(args, seed)
    )
    scores = {name: getattr(result, name) for name in ("structure", "timing", "added", "product")}
    return {"test_accuracy": result.product, **scores}


def _train(
    args: argparse.Namespace, configuration: Configuration | None, seed: int
) -> tuple[dict[str, Any], Model | None]:
    walks = st_xor(args.variant, **_task_options(args, seed))
    _training.require_torch()
    accuracy, curve, model = run_benchmark(
        walks,
        configuration,
        rho=args.rho,
        phi=args.phi,
        scales=args.scales.split(","),
        seed=seed,
        epochs=args.epochs,
        patience=args.patience,
        progress=lambda name, epochs: _training.epoch_bar(f"{args.model}, {name}", epochs),
    )
    scores = {
        "test_accuracy": accuracy,
        "validation_accuracy": float(curve.held_out_accuracy[curve.kept_epoch - 1]),
        "train_accuracy": float(curve.train_accuracy[-1]),
        "epochs": len(curve.loss),
        "kept_epoch": curve.kept_epoch,
    }
    return scores, model
