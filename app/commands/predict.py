"""``trajlift predict``: apply a saved classifier to a recall file. This does not need PyTorch."""

import argparse

from tqdm import tqdm

import trajlift_core as tl
from trajlift_core.classifier import load_model
from trajlift_core.files import csv_line, write_csv

from . import _reading


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "model", metavar="MODEL", help="a file from trajlift train -o or trajlift benchmark -o"
    )
    parser.add_argument("-o", "--output", metavar="FILE", help="write the CSV here, in place of printing it")
    _reading.add_recall_arguments(parser)


def run(args: argparse.Namespace) -> None:
    args.hierarchy = args.model  # the model file is where the hierarchy comes from
    _reading.check_suffix(args.output, ".csv")
    _reading.check_outputs(args, args.output)
    model = load_model(args.model)
    recalls = _reading.load_recalls(args, model.hierarchy, model.start.cap)
    recalls.require_explained_times()
    if not recalls.lengths.any():
        raise tl.InputError("No recalled word is on the model's list, so there is nothing to classify.")
    probabilities = model.predict(tqdm(recalls, desc="Predicting", unit="sequence", delay=2, mininterval=1))

    result_columns = ["on_list_words", "predicted", *(f"p:{name}" for name in model.classes)]
    # An id column gets a prefix if its name is also that of a result column.
    id_columns = [f"id:{name}" if name in result_columns else name for name in recalls.id_columns]
    lines = [csv_line([*id_columns, *result_columns])]
    for ids, length, row in zip(recalls.ids, recalls.lengths.tolist(), probabilities, strict=True):
        lines.append(csv_line([*ids, length, model.classes[row.argmax()], *row.round(6).tolist()]))
    if args.output:
        write_csv(args.output, [lines])
    else:
        print("\n".join(lines))
