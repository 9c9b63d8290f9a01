"""The options that set the method, and the one step from a command's options to a `Study`."""

import argparse
import dataclasses
import os
from typing import TYPE_CHECKING, Any

import trajlift_core as tl
from trajlift_core import examples
from trajlift_core.analysis.study import Study
from trajlift_core.common import defaults
from trajlift_core.files.graphs.reading import GraphOptions, inspect_graph
from trajlift_core.files.graphs.values import MEANINGS
from trajlift_core.graph import MOST_WORDS, given_graph, hierarchy_of
from trajlift_core.lift import PAUSE_CURVES

from . import _reading

if TYPE_CHECKING:
    from trajlift_core.classifier import Model

_OPTIONS = ("rho", "scale_times", "p90", "cap", "phi", "switch")  # which a `Study` has under the same names
_SUGGESTED = "default: suggested for your list, unless the other of --rho and --scale-times is given"


def add_arguments(parser: argparse.ArgumentParser, *more: str) -> None:
    """Add --graph and --phi, and those of "rho", "scale_times", "p90" and "cap" that are named."""
    add = parser.add_argument_group("method", "A settings file replaces these defaults.").add_argument
    add(
        "--graph",
        metavar="all|first|FILE",
        help="where heat flows: among all of a word's categories, in its first only, or on a file with a "
        "network, similarities, distances or word vectors (default: all)",
    )
    add(
        "--phi",
        choices=list(PAUSE_CURVES),
        help=f"the curve through which a pause stretches the time (default: {defaults.PHI})",
    )
    if "rho" in more:
        add(
            "--rho",
            type=float,
            help=f"how much weaker an edge gets per level ({_SUGGESTED}: then {defaults.RHO:g})",
        )
    if "scale_times" in more:
        add(
            "--scale-times",
            type=_parse_numbers,
            metavar="TAU[,TAU]",
            help=f"diffusion times, finest first ({_SUGGESTED}: then the paper's three)",
        )
    if "p90" in more:
        add(
            "--p90",
            type=float,
            metavar="SECONDS",
            help="a long pause (default: the recalls' 90th percentile)",
        )
    if "cap" in more:
        add(
            "--cap",
            type=float,
            metavar="SECONDS",
            help=f"longer pauses count as this long (default: {defaults.CAP:g})",
        )
    _add_graph_file_arguments(parser)


def _add_graph_file_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("reading a graph file").add_argument
    add(
        "--graph-values",
        choices=MEANINGS,
        help="what the numbers are; weights make a network (default: weights if the file leaves out pairs or "
        "calls them so, and otherwise similarities)",
    )
    add(
        "--graph-columns",
        metavar="A,B[,VALUE]",
        help="the two columns of words and the column of values, by name or number (default: detected)",
    )
    _reading.add_table_arguments(add, "graph")


def _parse_numbers(text: str) -> list[float]:
    try:
        return [float(part) for part in text.strip("[]").replace(",", " ").split()]
    except ValueError:
        raise argparse.ArgumentTypeError(f"expected numbers with commas between them, not {text!r}") from None


def load(args: argparse.Namespace) -> Study:
    """Read the files that the options name. An option overrides a settings file."""
    return load_for_hierarchy(args, *_reading.load_hierarchy(args))


def load_for_hierarchy(
    args: argparse.Namespace,
    hierarchy: tl.Hierarchy,
    saved: "tl.Settings | None",
    *,
    model: "Model | None" = None,
    graph_words: int = MOST_WORDS,
) -> Study:
    """Read the graph and the recalls that the options name, once the hierarchy has been read.

    Args:
        args: The options.
        hierarchy: The list that --hierarchy names.
        saved: The settings that came in its file, if any.
        model: A saved classifier, which brings its hierarchy.
        graph_words: The most words that a graph file may have.
    """
    if model and args.hierarchy and hierarchy != model.hierarchy:
        raise tl.InputError("hierarchy, recalls and classifier must have the same words and groups.")
    if saved:
        study = saved.to_study()
    elif model:
        study = Study(model.hierarchy, graph=given_graph(model.graph))
    else:
        study = Study(hierarchy, graph=examples.built_in_graph(_reading.built_in_list(args)))
    choices = {name: value for name in _OPTIONS if (value := getattr(args, name, None)) is not None}
    if graph := _graph(args, study.hierarchy, not (args.hierarchy or model), graph_words):
        choices["graph"] = graph
        if hierarchy_of(graph) != study.hierarchy:
            choices["hierarchy"] = hierarchy_of(graph)
    study = dataclasses.replace(study, progress=_reading.progress_line("Suggesting settings"), **choices)
    if getattr(args, "recalls", None):
        study = dataclasses.replace(study, recalls=_reading.load_recalls(args, study.hierarchy, study.cap))
    return study


def graph_options(args: argparse.Namespace) -> dict[str, Any]:
    pairs = {"values": args.graph_values, "columns": args.graph_columns}
    return pairs | _reading.table_options(args, "graph")


def _graph(
    args: argparse.Namespace, hierarchy: tl.Hierarchy, own_words: bool, graph_words: int
) -> tl.Hierarchy | tl.WordGraph | None:
    """The graph that --graph names, if any. With ``own_words``, a file's own words are the list."""
    name, options = args.graph, graph_options(args)
    if name in (None, "first", "all"):
        if given := [option for option, value in options.items() if value is not None]:
            raise tl.InputError("{option} needs --graph FILE.", option=f"--graph-{given[0]}")
        return {"first": hierarchy.first_categories(), "all": hierarchy}.get(name)
    if not os.path.exists(name):
        raise tl.InputError(
            "--graph must be first, all or a file, but there is no file {name}.", name=repr(name)
        )
    limits = tl.Limits(graph_words=graph_words)
    graph, notes = inspect_graph(name, hierarchy, GraphOptions(**options), own_words=own_words, limits=limits)
    _reading.tell(notes)
    return graph


def settings_text(lift: tl.TrajLift) -> str:
    times = ", ".join(f"{time:.6g}" for time in lift.scale_times)
    phi = "" if lift.phi_name == defaults.PHI else f"; phi {lift.phi_name}"
    return f"rho {lift.rho:g}; p90 {lift.p90:.6g} s; scale times {times}{phi}{graph_text(lift.diffusion)}"


def graph_text(diffusion: tl.Diffusion) -> str:
    """The end of a list of settings. It is empty on a plain tree."""
    return f"; {graph_name(diffusion.graph.source)}" if diffusion.graph else ""


def graph_name(source: str) -> str:
    return source if source == "network" else f"graph of {source}"
