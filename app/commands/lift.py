"""``trajlift lift``: write embeddings and residuals for a recall file."""

import argparse

import trajlift_core as tl
from trajlift_core.files import file_format

from . import _reading, _study


def add_arguments(parser: argparse.ArgumentParser) -> None:
    _study.add_arguments(parser, "rho", "scale_times", "p90", "cap")
    add = parser.add_argument
    add("-o", "--output", required=True, metavar="FILE", help="a .npz or .csv file")
    add("--only", choices=["modulated", "residual"], help="write one of the two arrays")
    _reading.add_hierarchy_arguments(parser)
    _reading.add_recall_arguments(parser)


def run(args: argparse.Namespace) -> None:
    file_format(args.output)
    _reading.check_outputs(args, args.output)
    study = _study.load(args)
    recalls = study.recalls_in_use
    word_count = int(recalls.lengths.sum())
    if not word_count:
        raise tl.InputError("No recalled word is on the list, so there is nothing to lift.")
    recalls.require_explained_times()
    if study.p90 is None and not (recalls.known_pauses.size or args.no_times):
        raise tl.InputError(
            "There are no known pauses, so every residual would be zero. Name a column of times with "
            "--onset, --pause-after or --pause-before. To do without them, use --no-times."
        )
    lift = study.lift
    with _reading.progress_bar("Lifting") as progress:
        arrays = [args.only] if args.only else ["modulated", "residual"]
        tl.write_lifted(args.output, lift, recalls, arrays=arrays, progress=progress)
    written = f"{word_count:,} words in {len(recalls):,} sequences"
    print(f"Wrote {written} to {args.output} ({_study.settings_text(lift)}).")
