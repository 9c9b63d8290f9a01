"""``trajlift table``: write a row per step, sequence or participant, for statistics."""

import argparse

import trajlift_core as tl
from trajlift_core.analysis import UNITS
from trajlift_core.files import write_frame

from . import _method, _reading


def add_arguments(parser: argparse.ArgumentParser) -> None:
    _reading.add_hierarchy_arguments(parser)
    _reading.add_recall_arguments(parser)
    _method.add_scale_arguments(parser)
    add = parser.add_argument
    add("--per", choices=UNITS, default="step", help="what a row stands for (default: step)")
    add("--participant", metavar="COL", help="the column of participants (default: the first id column)")
    add("--p90", type=float, metavar="SECONDS", help="default: the settings file's, or that of these recalls")
    add("-o", "--output", required=True, metavar="FILE", help="a .csv file")


def run(args: argparse.Namespace) -> None:
    if not args.output.lower().endswith(".csv") and not args.output.startswith("/dev/"):
        raise tl.InputError("The output must be .csv, not {name}.", name=repr(args.output))
    _reading.check_outputs(args, args.output)
    lift = _method.load_settings(args).to_lift()
    recalls = _reading.load_recalls(args, lift.hierarchy)
    if args.p90 is None and args.settings is None and recalls.known_pauses.size:
        lift.fit(recalls)
    frame = tl.tabulate(recalls, args.per, lift=lift, participant=args.participant)
    with _reading.progress_bar("Writing", delay=1) as progress:
        write_frame(args.output, frame, progress)
    _reading.tell(
        [f"Wrote {len(frame):,} rows, one per {args.per}, to {args.output} ({_method.settings_text(lift)})."]
    )
