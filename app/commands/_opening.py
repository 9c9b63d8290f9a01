"""The options that choose the data and the settings with which a served or exported page starts."""

import argparse
import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import trajlift_core as tl
from trajlift_core.analysis import split
from trajlift_core.common.defaults import CAP

from . import _reading, _study

if TYPE_CHECKING:
    from trajlift_core.analysis.study import Study
    from trajlift_core.classifier import Model

    from ..state import State
    from ..state.data_files import DataFiles


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("what is shown").add_argument
    add(
        "--state",
        action="append",
        default=[],
        metavar="URL_OR_QUERY",
        help="a link, or its part after the ?; repeatable, and a later value of a key wins",
    )
    add("--talk", metavar="FILE", help="a talk in Markdown, or method for the built-in talk on the method")
    _reading.add_participant_argument(add)
    add("--by", metavar="COL", help="compare the groups of this column in figures 17 to 19")
    add("--model", metavar="FILE", help="a saved classifier, for figures 13 and 15; it brings its hierarchy")
    _study.add_arguments(parser, "cap")
    _reading.add_hierarchy_arguments(parser)
    _reading.add_recall_arguments(parser, required=False)


def opening_state(args: argparse.Namespace) -> "State":
    """Load the data that the options name, and return the state in which the page starts.

    The settings come from the settings file or the saved model, if there is one. Options such as --graph
    override them, and --state overrides those.
    """
    from ..state import link
    from ..state.graphs import MOST_GRAPH_WORDS
    from ..uploads import settings

    _refuse_options_without_recalls(args)
    model = tl.classifier.load_model(args.model) if args.model else None
    hierarchy, saved = _reading.load_hierarchy(args)
    study = _study.load_for_hierarchy(args, hierarchy, saved, model=model, graph_words=MOST_GRAPH_WORDS)
    state = _state_with_data(study, model, args.participant, is_from_settings=saved is not None)
    if model:
        settings.apply_model(state, model)
    _reading.tell(settings.apply(state, study, saved.view if saved else {}))
    if args.by:
        split(study.recalls_in_use, args.by)  # it refuses a column that cannot be compared
        state.by = args.by
    link.open_strictly(state, "&".join(map(link.query_of, args.state)))
    if model and not state.classifier:
        _reading.tell(["The model was trained on another graph, so it is not shown on this one."])
    return state


def add_talk(args: argparse.Namespace, state: "State") -> str:
    """Give the state the talk that --talk names, and return its value of the key "talk", or nothing."""
    from trajlift_core.files.source import Limits, decode, load

    from ..state import link, talks
    from ..state.talk_file import read_talk

    if not args.talk or (args.talk in talks.BUILT_IN_TALKS and not os.path.isfile(args.talk)):
        return args.talk or ""
    if not os.path.exists(args.talk):
        raise tl.InputError("There is no file {name}. The built-in talk is method.", name=repr(args.talk))
    file = load(args.talk, Limits(megabytes=1))
    state.server_defaults = link.ServerDefaults.of(
        state, state.server_defaults.files
    )  # every step starts there
    talks.add_checked(state, talks.SERVED, read_talk(decode(file)[0], file.name))
    return talks.SERVED


def named_files(args: argparse.Namespace) -> "DataFiles":
    """The files that the options name, with their reading options."""
    from ..state.data_files import DataFiles, Reading

    def reading(file: str | None, options: Mapping[str, Any]) -> Reading | None:
        return Reading((file,), options) if file else None

    hierarchy = "" if _reading.built_in_list(args) else args.hierarchy
    graph = None if args.graph in ("first", "all") else args.graph
    options = _reading.hierarchy_options(args)
    return DataFiles(
        hierarchy=reading(hierarchy, options),
        model=reading(args.model, {}),
        graph=reading(graph, _study.graph_options(args)),
        recalls=Reading(tuple(args.recalls), _reading.recall_options(args)) if args.recalls else None,
        aliases=reading(args.aliases, {}),
        settings=tl.inspect_hierarchy(hierarchy, **options).settings if os.path.isfile(hierarchy) else None,
    )


def _refuse_options_without_recalls(args: argparse.Namespace) -> None:
    if args.recalls:
        return
    for name in (*_reading.RECALL_OPTIONS, "participant", "by"):
        if getattr(args, name) is not None:
            raise tl.InputError("{option} needs --recalls FILE.", option=f"--{name.replace('_', '-')}")


def _state_with_data(
    study: "Study", model: "Model | None", participant: str | None, *, is_from_settings: bool
) -> "State":
    """A state that shows the study's data, at their default settings."""
    from ..state import Dataset, State, built_in
    from ..state.graphs import checked_given_graph

    if study.recalls is not None:
        study.recalls.require_explained_times()
        study.recalls.participants(participant)  # refuses a wrong column now, before a figure needs it
    dataset = Dataset(
        study.hierarchy,
        recalls=study.recalls,
        classifier=model,
        participant=participant,
        rho=study.rho or 1,
        cap=study.cap,
        given_graph=checked_given_graph(study.graph),
    )
    state = State()
    has_own_data = is_from_settings or model or study.recalls is not None or study.cap != CAP
    if (
        dataset.words_key and not has_own_data and dataset.graph == built_in(dataset.words_key).graph
    ):  # it is just a built-in list
        state.list = dataset.words_key
    else:
        dataset.served = True
        state.history.use_upload(dataset)
    return state
