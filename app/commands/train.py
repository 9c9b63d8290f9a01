"""``trajlift train``: cross-validate the classifier on labelled recalls."""

import argparse
import dataclasses
import json
from statistics import fmean
from typing import Any

from trajlift_core.classifier import CONFIGURATIONS, cross_validate
from trajlift_core.common.defaults import PHI

from . import _reading, _study, _training


def add_arguments(parser: argparse.ArgumentParser) -> None:
    _study.add_arguments(parser, "rho", "scale_times", "cap")
    add = parser.add_argument
    add("--label", required=True, metavar="COL", help="the column that holds each sequence's class")
    add(
        "--group",
        metavar="COL[,COL]",
        help="keep each of its values on one side of a split (default: each participant)",
    )
    add("--model", choices=list(CONFIGURATIONS), default="paper", help="default %(default)s")
    add("--splits", type=int, default=15, help="the number of random 80/20 splits (default %(default)s)")
    add("--epochs", type=int, default=50, help="the epochs of each training (default %(default)s)")
    add(
        "--seed",
        type=int,
        default=0,
        help="seeds the splits, the shuffle and the training (default %(default)s)",
    )
    add("--p90", type=float, metavar="SECONDS", help="default: that of each split's training pauses")
    add("-o", "--output", metavar="MODEL", help="then train on all sequences, and save that model")
    add("--json", action="store_true", help="print JSON, with scores from 0 to 1")
    _training.add_model_arguments(parser)
    _reading.add_hierarchy_arguments(parser)
    _reading.add_recall_arguments(parser)


def run(args: argparse.Namespace) -> None:
    _training.require_positive(args, "splits", "epochs")
    configuration = _training.configuration(args)
    _reading.check_suffix(args.output, ".safetensors")
    _reading.check_outputs(args, args.output)
    _training.require_torch()
    study = _study.load(args)
    lift, recalls = study.lift, study.recalls_in_use
    validation = cross_validate(
        lift,
        recalls,
        configuration=configuration,
        fit_p90=args.p90 is None,
        progress=_training.epoch_bar,
        **{name: getattr(args, name) for name in ("label", "group", "splits", "epochs", "seed")},
    )
    result = {
        "sequences": len(recalls),
        "groups": len(recalls.participants(args.group)[0]),
        "classes": validation.counts,
        **{name: getattr(args, name) for name in ("model", "splits", "epochs", "seed")},
        "configuration": dataclasses.asdict(configuration),
        "rho": lift.rho,
        "scale_times": lift.scale_times.tolist(),
        "scores": {
            name: _summarise(scores, tuple(validation.counts)) for name, scores in validation.scores.items()
        },
    }
    if lift.phi_name != PHI:
        result["phi"] = lift.phi_name
    try:
        if args.output:
            validation.final_model().save(args.output)
    finally:  # neither the model nor the scores are lost if the other fails
        print(json.dumps(result, indent=2) if args.json else _score_table(result), flush=True)


def _summarise(scores: list[Any], classes: tuple[str, ...]) -> dict[str, Any]:
    """Each measure's mean, standard deviation and values over the splits. ``scores`` has one per split."""

    def across_splits(values: list[float]) -> dict[str, Any]:
        return {"mean": fmean(values), "sd": _training.spread(values), "splits": values}

    return {
        "accuracy": across_splits([split.accuracy for split in scores]),
        "macro_f1": across_splits([split.macro_f1 for split in scores]),
        "sensitivity": {
            name: across_splits([float(split.sensitivity[k]) for split in scores])
            for k, name in enumerate(classes)
        },
    }


def _score_table(result: dict[str, Any]) -> str:
    rows = [["", "accuracy", "macro-F1", *(f"sensitivity: {name}" for name in result["classes"])]]
    for name, scores in result["scores"].items():
        cells = [scores["accuracy"], scores["macro_f1"], *scores["sensitivity"].values()]
        title = f"TrajLift, {result['model']}" if name == "model" else name.replace("_", " ")
        rows.append([title, *(_training.percent(cell["mean"], cell["sd"]) for cell in cells)])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    counts = ", ".join(f"{name} {count:,}" for name, count in result["classes"].items())
    return "\n".join(
        [
            f"{result['sequences']:,} sequences in {result['groups']:,} groups: {counts}",
            f"Held-out scores in %, mean ± SD. Splits: {result['splits']}. Epochs: {result['epochs']}.",
            *("   ".join(map(str.ljust, row, widths)).rstrip() for row in rows),
        ]
    )
