"""The options that choose the data and the settings with which a served or exported page starts."""

import argparse
import dataclasses
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

import trajlift_core as tl
from trajlift_core.analysis import split

from . import _graph, _method, _reading

if TYPE_CHECKING:
    from ..state import State


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--state", default="", metavar="URL_OR_QUERY", help="a link, or its part after the ?")
    add("--participant", metavar="COL", help="the column of participants (default: the first id column)")
    add("--by", metavar="COL", help="compare the groups of this column in figures 17 to 19")
    add("--model", metavar="FILE", help="a saved classifier, for figures 13 and 15; it brings its hierarchy")
    _method.add_method_arguments(parser)
    _reading.add_hierarchy_arguments(parser)
    _reading.add_recall_arguments(parser, required=False)


def opening_state(args: argparse.Namespace) -> "State":
    """Load the data that the options name, and return the state in which the page starts.

    The settings come from the settings file or the saved model, if there is one. --graph and --phi
    override them, and --state overrides those.
    """
    from ..state import Dataset, State, link
    from ..state.graphs import MOST_GRAPH_WORDS, keys_for_graph, similarities_in
    from ..uploads import settings

    options = (*_reading.RECALL_OPTIONS, "participant", "by")
    default_values = (None, "s", "first")  # --unit defaults to "s", and --switch to "first"
    given = [name for name in options if getattr(args, name) not in default_values]
    if given and not args.recalls:
        raise tl.InputError("{option} needs --recalls FILE.", option=f"--{given[0].replace('_', '-')}")
    hierarchy = _reading.load_hierarchy(args)
    model = tl.classifier.load_model(args.model) if args.model else None
    if model and args.hierarchy != "hkllt" and hierarchy != model.hierarchy:
        raise tl.InputError("hierarchy, recalls and classifier must have the same words and groups.")
    if model:
        hierarchy = model.hierarchy
    hierarchy, graph = _graph.choose(args, hierarchy, MOST_GRAPH_WORDS, or_own_words=not model)
    saved_settings = args.settings or model
    recalls = _reading.load_recalls(args, hierarchy) if args.recalls else None
    if recalls is not None and args.participant:
        # Refuse a wrong column name now, before a figure needs the column.
        recalls.per_sequence(args.participant)
    dataset = Dataset(
        hierarchy,
        recalls=recalls,
        classifier=model,
        participant=args.participant,
        rho=saved_settings.rho if saved_settings else 1,
        similarities=similarities_in(graph),
    )
    state = State()
    if dataset.words_key and not (saved_settings or graph or hierarchy.also_in) and recalls is None:
        state.list = dataset.words_key
    else:
        dataset.served = True
        state.history.use_upload(dataset)
    if args.settings:
        _reading.tell(settings.apply(state, dataclasses.replace(args.settings, graph=graph)))
    else:
        if graph:
            state.graph, state.also = keys_for_graph(graph, hierarchy)
        if model:
            state.rho = model.rho
    if model and graph:
        _reading.tell(["The model was trained on the tree, so it is shown only while the graph is 'first'."])
    if args.phi:
        state.phi = args.phi
    if recalls is not None and args.by:
        split(recalls, args.by)  # raises an error that says why, if the column cannot be compared
        state.by = args.by
    is_link = "://" in args.state or "?" in args.state
    link.open_strictly(state, urlsplit(args.state).query if is_link else args.state)
    return state
