"""``make bench``, or ``make bench ARGS="core page"``. docs/performance.md has the method."""

import importlib
import sys

GROUPS = (
    "core",
    "files",
    "page",
    "distance",
    "designs",
    "export",
    "pictures",
    "classroom",
    "crowd",
    "classifier",
    "vectors",
)


def main(names):
    if unknown := set(names) - set(GROUPS):
        sys.exit(f"Unknown benchmark {', '.join(unknown)}. Choose from {', '.join(GROUPS)}.")
    met = True
    for name in names or GROUPS:
        print(f"\n{name}", flush=True)
        for row in importlib.import_module(f"tests.bench.{name}").run():
            print(row, flush=True)
            met &= row.met
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
