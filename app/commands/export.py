"""``trajlift export``: one HTML file whose sliders work offline."""

import argparse
import sys
from urllib.parse import urlsplit

from trajlift_core import InputError
from trajlift_core.files import atomic_write

from . import _reading


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--figure", action="append", metavar="N[,N]", help="these figures only; default: the page"
    )
    parser.add_argument("--state", default="", metavar="URL_OR_QUERY", help="a link, or its part after the ?")
    parser.add_argument("-o", "--output", required=True, metavar="FILE.html")
    _reading.add_hierarchy_arguments(parser)


def run(args: argparse.Namespace) -> None:
    from ..export import offline_file
    from ..scene import Scene
    from ..state import State
    from ..subject import Subject
    from ..workbench import settings

    state = State()
    hierarchy = _reading.load_hierarchy(args)
    if args.settings or hierarchy != state.subject.hierarchy:
        state.show(Subject(hierarchy, rho=args.settings.rho if args.settings else 1))
    if args.settings:
        _reading.tell(settings.apply(state, args.settings))
    is_link = "://" in args.state or "?" in args.state
    state.open_strictly(urlsplit(args.state).query if is_link else args.state)
    if args.figure and (notes := state.update([("figure", ",".join(args.figure))])):
        raise InputError(notes[0])
    _reading.refuse_overwriting(args, args.output)
    with atomic_write(args.output) as file:
        size = file.write(offline_file(Scene(state.subject, state.values())))
    print(f"Wrote {args.output} ({size / 1e6:.1f} MB).", file=sys.stderr)
