"""The ``trajlift`` command. Each subcommand is a module here with ``add_arguments`` and ``run``."""

import argparse
import contextlib
import errno
import importlib
import io
import os
import signal
import stat
import sys
import threading
from collections.abc import Iterator, Sequence

from trajlift_core import InputError, UnknownWordError

_ON_WINDOWS = sys.platform == "win32"
_COMMANDS = {
    "serve": "run the explainer app",
    "summary": "describe a recall file and suggest settings",
    "table": "write a row per step, sequence or participant",
    "lift": "write embeddings and residuals for a recall file",
    "export": "write figures as pictures, films, or one HTML file that works offline",
    "benchmark": "run a model on an ST-XOR benchmark",
    "train": "cross-validate the classifier on labelled recalls",
    "predict": "apply a saved classifier to a recall file",
    "vectors": "write heat embeddings as word vectors",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run a subcommand. Bad input gives a message on stderr and exit status 2."""
    # On Windows, a redirected stdout has an encoding that cannot hold every character of a name.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    arguments = list(sys.argv[1:] if argv is None else argv)
    parser = argparse.ArgumentParser(prog="trajlift", description="Heat diffusion on a word hierarchy.")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, purpose in _COMMANDS.items():
        command = commands.add_parser(
            name, help=purpose, description=purpose, usage=f"trajlift {name} [options]", allow_abbrev=False
        )
        if arguments[:1] == [name]:  # import only the subcommand that runs, so that it starts quickly
            module = importlib.import_module(f"{__name__}.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    args = parser.parse_args(arguments)
    try:
        with _unwinding_on_signals():
            args.run(args)
        sys.stdout.flush()
    except (InputError, UnknownWordError, OSError) as error:
        if _is_closed_pipe(error):
            # Python flushes stdout as it exits, which would fail again on the closed pipe.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 141  # what a shell reports for SIGPIPE
        print(f"trajlift {args.command}: error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130  # what a shell reports for SIGINT
    return 0


def _is_closed_pipe(error: Exception) -> bool:
    """Whether the program that was reading our output, such as ``head``, has stopped.

    Windows reports that as EINVAL. It reports a bad file name in the same way, but then names the file.
    """
    if _ON_WINDOWS and isinstance(error, OSError) and error.errno == errno.EINVAL and error.filename is None:
        with contextlib.suppress(OSError):  # stdout may have no file descriptor
            return stat.S_ISFIFO(os.fstat(sys.stdout.fileno()).st_mode)
    return isinstance(error, BrokenPipeError)


@contextlib.contextmanager
def _unwinding_on_signals() -> Iterator[None]:
    """Make a kill or a closed terminal raise SystemExit, so that a partial file is removed."""
    on_main_thread = threading.current_thread() is threading.main_thread()
    with contextlib.ExitStack() as restore:
        for name in ("SIGTERM", "SIGHUP"):
            number = getattr(signal, name, None)  # Windows has no SIGHUP
            if number and on_main_thread and signal.getsignal(number) == signal.SIG_DFL:
                signal.signal(number, lambda number, frame: sys.exit(128 + number))
                restore.callback(signal.signal, number, signal.SIG_DFL)
        yield
