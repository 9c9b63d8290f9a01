"""``trajlift table``: write a row per step, sequence or participant, for statistics."""

import argparse

import trajlift_core as tl
from trajlift_core.analysis import UNITS
from trajlift_core.files import write_frame

from . import _reading, _study


def add_arguments(parser: argparse.ArgumentParser) -> None:
    _study.add_arguments(parser, "rho", "scale_times", "p90", "cap")
    add = parser.add_argument
    add("--per", choices=UNITS, default="step", help="what a row stands for (default: step)")
    _reading.add_participant_argument(parser.add_argument)
    add("-o", "--output", required=True, metavar="FILE", help="a .csv file")
    _reading.add_hierarchy_arguments(parser)
    _reading.add_recall_arguments(parser)


def run(args: argparse.Namespace) -> None:
    _reading.check_suffix(args.output, ".csv")
    _reading.check_outputs(args, args.output)
    study = _study.load(args)
    recalls, lift = study.recalls_in_use, study.lift
    frame = tl.tabulate(recalls, args.per, lift=lift, participant=args.participant)
    with _reading.progress_bar("Writing", delay=1) as progress:
        write_frame(args.output, frame, progress)
    _reading.tell(
        [f"Wrote {len(frame):,} rows, one per {args.per}, to {args.output} ({_study.settings_text(lift)})."]
    )
