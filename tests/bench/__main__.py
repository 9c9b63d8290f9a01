"""Runs the benchmarks, as in ``make bench`` or ``make bench ARGS="core page"``.

Each group is a module of this package. Its ``run(tiny=False)`` gives one ``Row`` for each result, and its
docstring describes the method. docs/performance.md has the results.
"""

import argparse
import dataclasses
import importlib
import json
import sys

DEFAULT_GROUPS = (
    "core",
    "files",
    "pause_test",
    "page",
    "explore",
    "study",
    "graphs",
    "distance",
    "designs",
    "export",
    "talk",
    "pictures",
    "classroom",
    "crowd",
    "heavy",
    "classifier",
    "vectors",
)
# These repeat a part of `page` without its slow baseline, so they run only when they are named.
QUICK_GROUPS = ("sliders", "components")
GROUPS = DEFAULT_GROUPS + QUICK_GROUPS


def parse_arguments():
    parser = argparse.ArgumentParser(prog="python -m tests.bench", description="Run the benchmarks.")
    parser.add_argument(
        "groups",
        nargs="*",
        metavar="GROUP",
        help=f"any of {', '.join(GROUPS)} (default: all except {' and '.join(QUICK_GROUPS)})",
    )
    parser.add_argument(
        "--tiny",
        action="store_true",
        help="only check that the groups work: the numbers mean nothing, and their targets are ignored",
    )
    parser.add_argument("--json", action="store_true", help="print each row as one line of JSON")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.groups if name not in GROUPS]:
        parser.error(f"Unknown benchmark {', '.join(unknown)}. Choose from {', '.join(GROUPS)}.")
    return arguments


def main():
    """Print the rows, and return 1 if any of them missed its target."""
    arguments = parse_arguments()
    missed = False
    for name in arguments.groups or DEFAULT_GROUPS:
        if not arguments.json:
            print(f"\n{name}", flush=True)
        for row in importlib.import_module(f"tests.bench.{name}").run(tiny=arguments.tiny):
            if arguments.tiny and not row.counts_errors:
                row = dataclasses.replace(row, at_most=None, at_least=None)
            print(json.dumps(dataclasses.asdict(row)) if arguments.json else row, flush=True)
            missed = missed or not row.met
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
