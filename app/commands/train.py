"""``trajlift train``: cross-validate the classifier on labelled recalls."""

import argparse
import dataclasses
import json
from statistics import fmean
from typing import Any

import numpy as np

import trajlift_core as tl
from trajlift_core.classifier._evaluation import Scores, encode_labels, make_splits
from trajlift_core.classifier._sequences import pad
from trajlift_core.classifier.configuration import CONFIGURATIONS, check_gates
from trajlift_core.classifier.walks import whole
from trajlift_core.messages import Message

from . import _reading, _training


def add_arguments(parser: argparse.ArgumentParser) -> None:
    _reading.add_hierarchy_arguments(parser)
    _reading.add_recall_arguments(parser)
    _reading.add_scale_arguments(parser)
    add = parser.add_argument
    add("--label", required=True, metavar="COL", help="the column that holds each sequence's class")
    add(
        "--group",
        metavar="COL",
        help="keep each of its values, such as a participant, on one side of a split",
    )
    add("--model", choices=list(CONFIGURATIONS), default="paper", help="default %(default)s")
    add("--splits", type=int, default=15, help="the number of random 80/20 splits (default 15)")
    add("--epochs", type=int, default=50, help="the epochs of each training (default 50)")
    add("--seed", type=int, default=0, help="seeds the splits, the shuffle and the training (default 0)")
    add("--p90", type=float, metavar="SECONDS", help="default: that of each split's training pauses")
    add("-o", "--output", metavar="MODEL", help="then train on all sequences, and save that model")
    add("--json", action="store_true", help="print JSON, with scores from 0 to 1")
    _training.add_model_arguments(parser)


def run(args: argparse.Namespace) -> None:
    for name, least in (("splits", 1), ("epochs", 1), ("seed", 0)):
        whole(f"--{name}", getattr(args, name), least=least)
    configuration = _training.configuration(args)
    _training.check_output(args.output)
    _reading.refuse_overwriting(args, args.output)
    _training.require_torch()
    from trajlift_core.classifier._study import Study
    from trajlift_core.classifier._training import Examples

    hierarchy = _reading.load_hierarchy(args)
    lift = _lift(args, hierarchy)
    recalls = _reading.load_recalls(args, hierarchy)
    classes, labels = encode_labels(recalls.per_sequence(args.label))
    groups = None if args.group is None else recalls.per_sequence(args.group)
    splits = make_splits(classes, labels, groups, args.splits, np.random.default_rng(args.seed))
    sequences = pad(hierarchy, recalls)
    if not sequences.lengths.any():
        raise tl.InputError("No recalled word is on the list, so there is nothing to train on.")
    if args.p90 is None and any(np.isnan(sequences.pauses[split.train]).all() for split in splits):
        raise tl.InputError(
            "A training split has no known pause to take δ90 from. Name a time column, or set --p90."
        )
    if groups is None:
        _reading.tell(
            [Message("Without --group, one participant's sequences can be on both sides of a split.")]
        )

    examples = Examples(sequences, labels)
    study = Study(
        lift, args.p90 is None, configuration, examples, classes, args.epochs, args.seed, _training.epoch_bar
    )
    scores, curves = study.cross_validate(splits)
    result = {
        "sequences": len(labels),
        "groups": None if groups is None else len(set(groups)),
        "classes": dict(zip(classes, np.bincount(labels).tolist(), strict=True)),
        **{name: getattr(args, name) for name in ("model", "splits", "epochs", "seed")},
        "configuration": dataclasses.asdict(configuration),
        "rho": lift.rho,
        "scale_times": lift.scale_times.tolist(),
        "scores": {name: _summarise(each, classes) for name, each in scores.items()},
    }
    print(json.dumps(result, indent=2) if args.json else _table(result), flush=True)
    if args.output:
        study.final_model(curves).save(args.output)


def _lift(args: argparse.Namespace, hierarchy: tl.Hierarchy) -> tl.TrajLift:
    check_gates(len(hierarchy), 3 if args.scale_times is None else len(args.scale_times))
    changes = {"rho": args.rho, "scale_times": args.scale_times} | (
        {} if args.p90 is None else {"p90": args.p90}
    )
    return dataclasses.replace(args.settings or tl.Settings(hierarchy), **changes).to_lift()


def _summarise(scores: list[Scores], classes: tuple[str, ...]) -> dict[str, Any]:
    def over(values: list[float]) -> dict[str, Any]:
        return {"mean": fmean(values), "sd": _training.spread(values), "splits": values}

    return {
        "accuracy": over([one.accuracy for one in scores]),
        "macro_f1": over([one.macro_f1 for one in scores]),
        "sensitivity": {
            name: over([float(one.sensitivity[k]) for one in scores]) for k, name in enumerate(classes)
        },
    }


def _table(result: dict[str, Any]) -> str:
    rows = [["", "accuracy", "macro-F1", *(f"sensitivity: {name}" for name in result["classes"])]]
    for name, scores in result["scores"].items():
        cells = [scores["accuracy"], scores["macro_f1"], *scores["sensitivity"].values()]
        title = f"TrajLift, {result['model']}" if name == "model" else name.replace("_", " ")
        rows.append([title, *(_training.percent(cell["mean"], cell["sd"]) for cell in cells)])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    counts = ", ".join(f"{name} {count:,}" for name, count in result["classes"].items())
    grouped = "" if result["groups"] is None else f" in {result['groups']:,} groups"
    return "\n".join(
        [
            f"{result['sequences']:,} sequences{grouped}: {counts}",
            f"Held-out scores in %, mean ± SD. Splits: {result['splits']}. Epochs: {result['epochs']}.",
            *("   ".join(map(str.ljust, row, widths)).rstrip() for row in rows),
        ]
    )
