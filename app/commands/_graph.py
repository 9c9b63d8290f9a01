"""The option --graph, shared by the subcommands."""

import argparse
import os

import trajlift_core as tl
from trajlift_core.graph import MOST_WORDS

from . import _reading


def add_argument(group: "argparse._ActionsContainer") -> None:
    group.add_argument(
        "--graph",
        metavar="first|all|FILE",
        help="where heat flows: among each word's first category, among all its categories, or by a file of "
        "similarities or word vectors (default: the settings file's, or first)",
    )


def choose(
    args: argparse.Namespace,
    hierarchy: tl.Hierarchy,
    most_words: int = MOST_WORDS,
    *,
    or_own_words: bool = True,
) -> tuple[tl.Hierarchy, tl.WordGraph | None]:
    """Return the hierarchy, and the graph of its words that the options name. That is None for a plain tree.

    With ``or_own_words``, a graph file of quite other words takes the place of the default hierarchy.
    """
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

    or_own_words &= args.hierarchy == "hkllt"
    graph, notes = read_graph(args.graph, hierarchy, or_own_words=or_own_words, most_words=most_words)
    _reading.tell(notes)
    return graph.hierarchy, graph
