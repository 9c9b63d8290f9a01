"""``trajlift export``: one HTML file whose sliders work offline."""

import argparse
import sys
from urllib.parse import urlsplit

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
    from ..article.offline import offline_file
    from ..drawing.scene import Scene
    from ..state import Dataset, State, link
    from ..workbench import settings

    state = State()
    hierarchy = _reading.load_hierarchy(args)
    if args.settings or hierarchy != state.dataset.hierarchy:
        state.use_upload(Dataset(hierarchy, rho=args.settings.rho if args.settings else 1))
    if args.settings:
        _reading.tell(settings.apply(state, args.settings))
    is_link = "://" in args.state or "?" in args.state
    link.open_strictly(state, urlsplit(args.state).query if is_link else args.state)
    if args.figure:
        state.figure = ",".join(args.figure)
    _reading.check_outputs(args, args.output)
    with atomic_write(args.output) as file, _reading.progress_bar("Exporting", delay=5) as progress:
        size = file.write(
            offline_file(Scene.of(state), advance=lambda share: progress(int(100 * share), 100))
        )
    print(f"Wrote {args.output} ({size / 1e6:.1f} MB).", file=sys.stderr)
