"""The option --graph, shared by the subcommands."""

import argparse
import os

import trajlift_core as tl
from trajlift_core.graph import MOST_WORDS

from . import _reading

NAMED_GRAPHS = ("first", "all")


def add_argument(group: "argparse._ActionsContainer") -> None:
    group.add_argument(
        "--graph",
        metavar="first|all|FILE",
        help="where heat flows: among each word's first category, among all its categories, or by a file of "
        "similarities or word vectors (default: the settings file's, or first)",
    )


def load(args: argparse.Namespace, most_words: int = MOST_WORDS) -> tuple[tl.Hierarchy, tl.WordGraph | None]:
    """Read the hierarchy and the graph that the options name. The graph is None on a plain tree.

    With the default hierarchy, a graph of quite other words brings its own.
    """
    hierarchy = _reading.load_hierarchy(args)
    if args.graph is None:
        return hierarchy, args.settings and args.settings.graph
    if args.graph == "first":
        return hierarchy, None
    if args.graph == "all":
        if hierarchy.also_in:
            return hierarchy, tl.WordGraph.overlapping(hierarchy)
        _reading.tell(["No word of this list has a second category, so --graph all gives the plain tree."])
        return hierarchy, None
    if not os.path.exists(args.graph):
        raise tl.InputError(
            "--graph must be first, all or a file, but there is no file {name}.", name=repr(args.graph)
        )
    from trajlift_core.graph_reading import read_graph

    is_default = args.hierarchy == "hkllt"
    graph, notes = read_graph(args.graph, hierarchy, or_own_words=is_default, most_words=most_words)
    _reading.tell(notes)
    return graph.hierarchy, graph
