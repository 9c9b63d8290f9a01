"""``trajlift serve``: run the explainer."""

import argparse
import errno
import os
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
_is_shared = False  # whether --share was given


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
    _add_data_arguments(parser)


def _add_data_arguments(parser: argparse.ArgumentParser) -> None:
    """The options that ``panel serve app --args`` takes too."""
    parser.add_argument(
        "--share",
        action="store_true",
        help="show the served recalls to every visitor (default: only to a browser on this machine)",
    )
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
    from ..server.local_visitors import is_loopback

    host = "localhost" if args.address in _EVERY_ADDRESS else args.address
    origins = [f"{name}:{args.port}" for name in {"localhost", "127.0.0.1", host} if ":" not in name]
    host_check = {"auth_provider": hosting.KnownHosts(args.allow_websocket_origin)}
    first_process = os.getpid()
    try:
        # With several processes, the first stays in this call until the others end or a signal comes.
        server = pn.io.server.get_server(
            {"app": serve_visitor},
            port=args.port,
            address=args.address,
            websocket_origin=origins + args.allow_websocket_origin,
            num_procs=args.num_procs,
            show=args.show,
            start=False,
            **(host_check if is_loopback(args.address) else {}),
        )
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            raise InputError("Cannot listen on {address}: {why}.", address=args.address, why=error) from None
        raise InputError("Port {port} is in use. Choose another with --port.", port=args.port) from None
    if os.getpid() != first_process:
        hosting.stop_with_parent(server, first_process)
    print(f"TrajLift Explorer is at http://{host}:{args.port}/app (Ctrl-C stops it)", flush=True)
    server.run_until_shutdown()


def prepare_for_panel(words: Sequence[str]) -> None:
    """Load the data for a plain ``panel serve app``. ``words`` are the arguments after --args."""
    parser = argparse.ArgumentParser(prog="panel serve app --args", allow_abbrev=False)
    _add_data_arguments(parser)
    panel_parser = argparse.ArgumentParser(add_help=False)
    panel_parser.add_argument("--address", default="")
    try:
        _prepare(parser.parse_args(words), panel_parser.parse_known_args()[0].address)
    except (InputError, UnknownWordError, OSError) as error:
        parser.exit(2, f"{parser.prog}: error: {error}\n")


def serve_visitor() -> None:
    """Build one visitor's page, from a copy of the opening state."""
    from ..server.session import explainer

    explainer(_opening_state and _opening_state.copy(), share=_is_shared)


def _prepare(args: argparse.Namespace, address: str, origins: Sequence[str] = ()) -> None:
    """Load the data, say who can see them, and warm the caches."""
    global _opening_state, _is_shared
    _opening_state = state = _opening.opening_state(args)
    _is_shared = args.share
    from ..server import connections, hosting
    from ..server.session import warm_up
    from ..state import link

    if args.state or state.list != "hkllt":
        state.server_defaults = link.ServerDefaults.of(state, _opening.named_files(args))
    talk = _opening.add_talk(args, state)
    state.server_defaults = state.server_defaults._replace(talk=talk)
    if state.upload and (reachable_at := _reachable_at(address, origins)):
        _reading.tell([_who_can_see(args, reachable_at)])
    hosting.keep_query_at_root()
    hosting.refuse_embedding_by_script()
    connections.install()
    warm_up(state.copy())


def _reachable_at(address: str, origins: Sequence[str]) -> str:
    """Where other machines can reach the server, or "" if they cannot."""
    from ..server.local_visitors import is_loopback

    if address in _EVERY_ADDRESS:
        return "this machine over any network"
    return ", ".join(origins) if is_loopback(address) else f"this machine at {address}"


def _who_can_see(args: argparse.Namespace, where: str) -> str:
    if args.recalls and not args.share:
        return (
            "The recalls are shown only on this machine, at localhost. To show them to others, add --share."
        )
    what = "these words and recalls, with the participants' ids" if args.recalls else "these words"
    return f"warning: Anyone who can reach {where} can see and download {what}. There is no login."
