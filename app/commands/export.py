"""``trajlift export``: pictures, films, numbers, or one HTML file whose sliders work offline."""

import argparse

from ..export import Output, save
from ..export.output import SWEEPS
from . import _opening, _reading


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--figure",
        action="append",
        metavar="FIGURE[,FIGURE]",
        help="names or numbers, such as cosines,7 or 1-13; for HTML, default: the page",
    )
    add(
        "-o",
        "--output",
        required=True,
        metavar="FILE",
        help=".svg, .png, .pdf, .gif, .mp4 or .csv, with -N added for each of several figures; or else HTML",
    )
    add("--width", metavar="W", help="of a picture or film, such as 1600 (pixels) or 120mm")
    add("--dpi", metavar="N", help="pixels to the inch (default: 300 for a width in mm)")
    add("--sweep", choices=SWEEPS, help="what moves in a film")
    add("--frames", metavar="N", help="of a film, at 15 a second (default: 90, or a replay's own length)")
    _opening.add_arguments(parser)


def run(args: argparse.Namespace) -> None:
    output = Output.of(args.output, width=args.width, dpi=args.dpi, sweep=args.sweep, frames=args.frames)
    state = _opening.opening_state(args)
    if args.figure:
        state.figure = ",".join(args.figure)
    _reading.check_outputs(args, *output.paths(state.figure))
    if output.warning:
        _reading.tell([f"warning: {output.warning}"])
    with _reading.progress_bar("Exporting", delay=0 if args.sweep else 5) as progress:
        sizes = save(state, output, lambda share: progress(int(100 * share), 100))
    for path, size in sizes.items():
        amount = f"{size / 1e6:.1f} MB" if size >= 1e6 else f"{size / 1e3:.0f} kB"
        _reading.tell([f"Wrote {path} ({amount})."])
