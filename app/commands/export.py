"""``trajlift export``: pictures, films, numbers, or one HTML file whose sliders work offline."""

import argparse
from collections.abc import Callable
from functools import partial

from trajlift_core import InputError
from trajlift_core.common.messages import Message

from ..export import Output, save, save_talk
from ..export.output import SWEEPS
from ..state.figure_names import chosen_figures
from . import _opening, _reading

_OUTPUT_OPTIONS = (
    "width",
    "height",
    "dpi",
    "font_size",
    "title",
    "bare",
    "columns",
    "plot",
    "sweep",
    "frames",
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("what to write").add_argument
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
        help=".html; or .svg, .png, .pdf, .gif, .mp4 or .csv, with -N added for each of several figures; "
        "for --talk, .html, .pdf, .pptx, or .md for its text",
    )
    add = parser.add_argument_group("pictures and films").add_argument
    add("--width", metavar="W", help="of a picture or film, such as 1600 (pixels) or 120mm")
    add("--height", metavar="H", help="the figure is laid out to fill it (default: its own; a film is 16:9)")
    add("--font-size", metavar="PT", help="of the smallest type, as printed (default: 7 for a width in mm)")
    add("--title", metavar="TEXT", help="in place of the figure's own title")
    add("--bare", action="store_true", help="leave out the title and the settings, which the metadata keep")
    add("--columns", metavar="N", help="put the figures on one lettered sheet, with N side by side")
    add("--plot", metavar="K", help="take only the Kth plot of a figure that has several")
    add("--dpi", metavar="N", help="pixels to the inch (default: 300 for a width in mm)")
    add = parser.add_argument_group("films").add_argument
    add("--sweep", choices=SWEEPS, help="what moves in a film")
    add("--frames", metavar="N", help="of a film, at 15 a second (default: 90, or a replay's own length)")
    _opening.add_arguments(parser)


def run(args: argparse.Namespace) -> None:
    warnings: list[Message] = []
    write = _talk_writer(args) if args.talk else _figure_writer(args)
    with _reading.progress_bar("Exporting", delay=0 if args.sweep else 5) as progress:
        sizes = write(advance=lambda share: progress(int(100 * share), 100), warn=warnings.append)
    _reading.tell([f"warning: {warning}" for warning in warnings])
    for path, size in sizes.items():
        amount = f"{size / 1e6:.1f} MB" if size >= 1e6 else f"{size / 1e3:.0f} kB"
        _reading.tell([f"Wrote {path} ({amount})."])


def _talk_writer(args: argparse.Namespace) -> Callable[..., dict[str, int]]:
    if given := [name for name in ("figure", *_OUTPUT_OPTIONS) if getattr(args, name)]:
        raise InputError("{option} does not go with --talk.", option=f"--{given[0].replace('_', '-')}")
    _reading.check_outputs(args, args.output)
    state = _opening.opening_state(args)
    return partial(save_talk, state, _opening.add_talk(args, state), args.output)


def _figure_writer(args: argparse.Namespace) -> Callable[..., dict[str, int]]:
    output = Output.of(args.output, **{name: getattr(args, name) for name in _OUTPUT_OPTIONS})
    state = _opening.opening_state(args)
    if args.figure:
        state.param.update(figure=",".join(args.figure))
    _reading.check_outputs(args, *output.paths(chosen_figures(state.page, state.figure)))
    return partial(save, state, output)
