"""``trajlift lift``: write embeddings and residuals for a recall file."""

import argparse

import trajlift_core as tl
from trajlift_core.files import file_format

from . import _method, _reading


def add_arguments(parser: argparse.ArgumentParser) -> None:
    _reading.add_hierarchy_arguments(parser)
    _reading.add_recall_arguments(parser)
    _method.add_scale_arguments(parser)
    add = parser.add_argument
    add("-o", "--output", required=True, metavar="FILE", help="a .npz or .csv file")
    add("--p90", type=float, metavar="SECONDS", help="default: the settings file's, or that of these recalls")
    add("--only", choices=["modulated", "residual"], help="write one of the two arrays")


def run(args: argparse.Namespace) -> None:
    file_format(args.output)
    _reading.check_outputs(args, args.output)
    lift = _method.load_settings(args).to_lift()
    recalls = _reading.load_recalls(args, lift.hierarchy)
    word_count = int(recalls.lengths.sum())
    if not word_count:
        raise tl.InputError("No recalled word is on the list, so there is nothing to lift.")
    if args.p90 is None and args.settings is None:
        lift.fit(recalls)
    with _reading.progress_bar("Lifting") as progress:
        arrays = [args.only] if args.only else ["modulated", "residual"]
        tl.write_lifted(args.output, lift, recalls, arrays=arrays, progress=progress)
    written = f"{word_count:,} words in {len(recalls):,} sequences"
    print(f"Wrote {written} to {args.output} ({_method.settings_text(lift)}).")
