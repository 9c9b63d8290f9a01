"""The options that name a hierarchy and recalls, shared by the subcommands."""

import argparse
import contextlib
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import trajlift_core as tl
from trajlift_core import examples
from trajlift_core.files import check_not_protected

_WHERE_HELP = "keep these rows; COL=A,B keeps either value; also !=; repeatable"
_SEPARATOR_HELP = "the character between cells, or tab or space (default: detected)"


def add_hierarchy_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("reading the hierarchy").add_argument
    add(
        "--hierarchy",
        metavar="H",
        help="a table, JSON, YAML, outline or settings file, or one of "
        f"{', '.join(examples.HIERARCHIES)} (default: the words of the --graph file, or else hkllt)",
    )
    add("--hierarchy-word", metavar="COL", help="the column of words, by name or number (default: detected)")
    add("--levels", metavar="COL[,COL]", help="the columns of groups, coarsest first (default: detected)")
    add(
        "--hierarchy-layout",
        choices=["rows", "columns", "cell", "marks", "pairs"],
        help="a category in each row, column or cell, a column of ticks for each category, or a parent and "
        "its child in each row (default: a row per word)",
    )
    add_table_arguments(add, "hierarchy")


def add_table_arguments(add: Callable[..., object], file: str) -> None:
    """Add the options that any table has, such as --hierarchy-sheet. `table_options` reads them."""
    add(f"--{file}-where", action="append", metavar="COL=VALUE", help=_WHERE_HELP)
    add(f"--{file}-header", choices=["yes", "no"], help="whether the table has a header (default: detected)")
    add(f"--{file}-sheet", metavar="NAME", help="the sheet of a workbook")
    add(f"--{file}-encoding", metavar="NAME", help="the text encoding (default: detected)")
    add(f"--{file}-separator", metavar="CHAR", help=_SEPARATOR_HELP)


def table_options(args: argparse.Namespace, file: str) -> dict[str, Any]:
    options = {
        name: getattr(args, f"{file}_{name}")
        for name in ("where", "header", "sheet", "encoding", "separator")
    }
    return options | {"header": options["header"] and options["header"] == "yes"}


RECALL_OPTIONS = (
    *("id", "word", "onset", "pause_after", "pause_before"),
    *("no_times", "unit", "where", "aliases", "sheet", "encoding"),
    *("layout", "header", "ignore", "tier", "switch", "separator"),
)


def add_recall_arguments(parser: argparse.ArgumentParser, *, required: bool = True) -> None:
    group = parser.add_argument_group("reading the recalls")
    add = group.add_argument
    add(
        "--recalls",
        required=required,
        nargs="+",
        action="extend",
        metavar="R",
        help="files or a folder: CSV, TSV, xlsx, TotalRecall .ann, Praat TextGrid, or a recogniser's JSON",
    )
    add("--id", metavar="COL[,COL]", help="the columns that name a sequence (default: detected)")
    add("--word", metavar="COL", help="the column of recalled words (default: detected)")
    add("--layout", choices=["rows", "columns", "cell"], help="where each list is (default: a row per word)")
    add("--header", choices=["yes", "no"], help="whether the table has a header (default: detected)")
    add_time = group.add_mutually_exclusive_group().add_argument
    add_time(
        "--onset", metavar="COL", help="the time at which each word began (default: a column such as onset_s)"
    )
    add_time("--pause-after", metavar="COL", help="the pause after each word")
    add_time("--pause-before", metavar="COL", help="the pause before each word")
    add_time("--no-times", action="store_true", default=None, help="read no times, so every pause is unknown")
    add(
        "--unit",
        choices=["s", "ms"],
        help="the unit of the times (default: the one in the column's name, or s)",
    )
    add("--where", action="append", metavar="COL=VALUE", help=_WHERE_HELP)
    add("--aliases", metavar="FILE", help="a table of misspellings and the words they stand for")
    add(
        "--ignore",
        action="append",
        metavar="WORD",
        help="a further mark that, like um, is no word and cuts no pause; repeatable",
    )
    add(
        "--switch",
        choices=["first", "shared"],
        help="a switch is a step to another first category, or one with no shared category (default: by the "
        "categories that --graph counts)",
    )
    add(
        "--tier",
        metavar="NAME",
        help="the tier of a TextGrid or an aligner's JSON (default: that of the words)",
    )
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
    add("--encoding", metavar="NAME", help="the text encoding, such as gb18030 (default: detected)")
    add("--separator", metavar="CHAR", help=_SEPARATOR_HELP)


def built_in_list(args: argparse.Namespace) -> str | None:
    """The name of the built-in list that --hierarchy stands for, unless it names a file."""
    if args.hierarchy is None:
        return examples.HIERARCHIES[0]
    return (
        args.hierarchy
        if args.hierarchy in examples.HIERARCHIES and not os.path.isfile(args.hierarchy)
        else None
    )


def hierarchy_options(args: argparse.Namespace) -> dict[str, Any]:
    columns = {"word": args.hierarchy_word, "levels": args.levels, "layout": args.hierarchy_layout}
    return columns | table_options(args, "hierarchy")


def recall_options(args: argparse.Namespace) -> dict[str, Any]:
    """As `read_recalls` takes them, apart from the aliases."""
    names = [name for name in RECALL_OPTIONS if name not in ("switch", "no_times", "aliases")]
    options = {name: getattr(args, name) for name in names} | {"header": args.header and args.header == "yes"}
    return options | ({"times": False} if args.no_times else {})


def load_hierarchy(args: argparse.Namespace) -> "tuple[tl.Hierarchy, tl.Settings | None]":
    """Read the hierarchy, with the settings if its file is a settings file. Print how it was understood."""
    if key := built_in_list(args):
        if args.hierarchy_word or args.levels or args.hierarchy_where or args.hierarchy_layout:
            raise tl.InputError("{name} is not a table, so it has no columns to choose or filter.", name=key)
        return examples.hierarchy(key), None
    if not os.path.exists(args.hierarchy):
        raise tl.InputError(
            "There is no file {name}. The built-in hierarchies are {known}.",
            name=repr(args.hierarchy),
            known=", ".join(examples.HIERARCHIES),
        )
    reading = tl.inspect_hierarchy(args.hierarchy, **hierarchy_options(args))
    tell(reading.notes)
    return reading.hierarchy, reading.settings


def load_recalls(args: argparse.Namespace, hierarchy: tl.Hierarchy, cap: float | None) -> tl.Recalls:
    """Read the recalls, and print the columns chosen, a preview and any warnings."""
    recalls = tl.read_recalls(args.recalls, hierarchy, cap=cap, aliases=args.aliases, **recall_options(args))
    tell([recalls.report.choice, f"Read as: {recalls.preview()}"])
    tell(f"warning: {warning}" for warning in recalls.report.warnings)
    return recalls


def tell(lines: Iterable[str]) -> None:
    """Print notes for the user on stderr, so that stdout holds only results."""
    for line in lines:
        print(line, file=sys.stderr)


def add_participant_argument(add_argument: Callable[..., object]) -> None:
    add_argument(
        "--participant", metavar="COL[,COL]", help="the columns that name a participant (default: detected)"
    )


def check_suffix(path: str | None, *suffixes: str) -> None:
    """Refuse an output whose suffix promises another format. It may have none, as a pipe does."""
    suffix = Path(path or "").suffix.lower()
    if suffix and suffix not in suffixes:
        raise tl.InputError(
            "Cannot write {name}: the name must end in {suffixes}.", name=path, suffixes=" or ".join(suffixes)
        )


def check_outputs(args: argparse.Namespace, *outputs: str | None) -> None:
    """Refuse an output that cannot be written, or that would overwrite an input or another output.

    Commands call this first, so that the user does not wait for a result that cannot be saved.
    """
    named_files = [getattr(args, option, None) for option in ("hierarchy", "aliases", "model", "talk")]
    if getattr(args, "graph", None) not in ("first", "all"):
        named_files.append(getattr(args, "graph", None))
    inputs = [path for path in named_files if path]
    inputs += getattr(args, "recalls", None) or ()
    input_folders = [os.path.realpath(path) for path in inputs if os.path.isdir(path)]
    earlier_outputs: set[str] = set()
    for output in filter(None, outputs):
        target = Path(os.path.realpath(output))
        if os.path.exists(output) and not (target.is_file() or target.is_dir()):
            continue  # a pipe or a device
        if target.is_dir() or not target.parent.is_dir() or not os.access(target.parent, os.W_OK):
            raise tl.InputError(
                "Cannot write {path}: name a file in a folder that you can write to.", path=output
            )
        check_not_protected(output)
        if target.is_file() and any(os.path.isfile(path) and target.samefile(path) for path in inputs):
            raise tl.InputError("{name} is an input. Choose another name for the output.", name=output)
        in_input_folder = any(target.is_relative_to(folder) for folder in input_folders)
        if in_input_folder and (target.exists() or target.suffix.lower() == ".csv"):
            raise tl.InputError(
                "{name} is inside the folder of recalls. Write it somewhere else.", name=output
            )
        folded_path = str(target).casefold()  # Windows and macOS ignore case in file names
        if folded_path in earlier_outputs:
            raise tl.InputError("{name} is named for two outputs. Give each its own name.", name=output)
        earlier_outputs.add(folded_path)


def progress_line(label: str) -> Callable[[int, int], None]:
    """A function ``advance(done, total)`` that prints the label once, if the work turns out slow."""
    first_call: float | None = None
    has_told = False

    def advance(done: int, total: int) -> None:
        nonlocal first_call, has_told
        first_call = first_call or time.monotonic()
        if not has_told and time.monotonic() - first_call > 1:
            has_told = True
            tell([f"{label}…"])

    return advance


@contextlib.contextmanager
def progress_bar(label: str, delay: float = 0) -> Iterator[Callable[[int, int], None]]:
    """Yield a function ``advance(done, total)`` that moves a bar, shown on stderr after ``delay`` seconds."""
    from tqdm import tqdm

    layout = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}<{remaining}"
    interval = 0.1 if sys.stderr.isatty() else 5
    with tqdm(desc=label, total=1, bar_format=layout, mininterval=interval, delay=delay) as bar:

        def advance(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        yield advance
