"""``trajlift serve``: run the explainer."""

import argparse
import errno
import re
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

from trajlift_core import InputError, UnknownWordError

from . import _opening, _reading

if TYPE_CHECKING:
    from ..state import State

_EVERY_ADDRESS = ("0.0.0.0", "::", "")
_opening_state: "State | None" = None  # what each visitor of this process starts from


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=5006, help="default: 5006")
    parser.add_argument(
        "--address", default="localhost", help="where to listen; 0.0.0.0 lets other machines in"
    )
    parser.add_argument(
        "--allow-websocket-origin",
        action="append",
        default=[],
        metavar="HOST[:PORT]",
        help="another name under which visitors reach this server (repeatable)",
    )
    parser.add_argument(
        "--num-procs", type=int, default=1, metavar="N", help="server processes (not on Windows)"
    )
    parser.add_argument("--show", action="store_true", help="open the page in a browser")
    _opening.add_arguments(parser)


def run(args: argparse.Namespace) -> None:
    if not 0 < args.port < 65536:
        raise InputError("--port must be from 1 to 65535, not {port}.", port=args.port)
    if args.num_procs < 1 or (args.num_procs > 1 and sys.platform == "win32"):
        raise InputError("--num-procs must be at least 1, and just 1 on Windows.")
    for origin in args.allow_websocket_origin:
        if not re.fullmatch(r"[\w.*-]+(:\d{1,5})?", origin):
            raise InputError(
                "--allow-websocket-origin takes HOST or HOST:PORT, as in example.org:5006, not {value}.",
                value=repr(origin),
            )
    _prepare(args, args.address, args.allow_websocket_origin)
    import panel as pn

    from ..server import hosting

    host = "localhost" if args.address in _EVERY_ADDRESS else args.address
    origins = [f"{name}:{args.port}" for name in {"localhost", "127.0.0.1", host} if ":" not in name]
    host_check = {"auth_provider": hosting.KnownHosts(args.allow_websocket_origin)}
    try:
        server = pn.io.server.get_server(
            {"app": serve_visitor},
            port=args.port,
            address=args.address,
            websocket_origin=origins + args.allow_websocket_origin,
            num_procs=args.num_procs,
            show=args.show,
            start=False,
            **(host_check if hosting.is_loopback(args.address) else {}),
        )
    except (OSError, SystemExit) as error:
        if getattr(error, "errno", errno.EADDRINUSE) != errno.EADDRINUSE:
            raise InputError("Cannot listen on {address}: {why}.", address=args.address, why=error) from None
        raise InputError("Port {port} is in use. Choose another with --port.", port=args.port) from None
    print(f"TrajLift Explorer is at http://{host}:{args.port}/app (Ctrl-C stops it)", flush=True)
    server.run_until_shutdown()


def prepare_for_panel(words: Sequence[str]) -> None:
    """Load the data for a plain ``panel serve app``. ``words`` are the arguments after --args."""
    parser = argparse.ArgumentParser(prog="panel serve app --args", allow_abbrev=False)
    _opening.add_arguments(parser)
    panel_parser = argparse.ArgumentParser(add_help=False)
    panel_parser.add_argument("--address", default="")
    try:
        _prepare(parser.parse_args(words), panel_parser.parse_known_args()[0].address)
    except (InputError, UnknownWordError, OSError) as error:
        parser.exit(2, f"{parser.prog}: error: {error}\n")


def serve_visitor() -> None:
    """Build one visitor's page, from a copy of the opening state."""
    from ..server.session import explainer

    explainer(_opening_state and _opening_state.copy())


def _prepare(args: argparse.Namespace, address: str, origins: Sequence[str] = ()) -> None:
    """Load the data, warn if other people can reach private data, and warm the caches."""
    global _opening_state
    _opening_state = _opening.opening_state(args)
    from ..server import hosting
    from ..server.session import warm_up
    from ..state import link

    if args.state or _opening_state.list != "hkllt":
        _opening_state.server_defaults = link.ServerDefaults.of(_opening_state)
    if _opening_state.upload and (origins or not hosting.is_loopback(address)):
        if address in _EVERY_ADDRESS:
            where = "this machine over any network"
        elif hosting.is_loopback(address):
            where = ", ".join(origins)
        else:
            where = f"this machine at {address}"
        what = "these words and recalls, with the participants' ids" if args.recalls else "these words"
        _reading.tell(
            [f"warning: Anyone who can reach {where} can see and download {what}. There is no login."]
        )
    hosting.keep_query_at_root()
    warm_up(_opening_state.copy())
