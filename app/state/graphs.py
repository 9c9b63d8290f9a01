"""Which graph the heat flows on, from the keys "graph" and "also"."""

from collections.abc import Iterable
from threading import Lock
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

import cachetools

import trajlift_core as tl
from trajlift_core.communities import find_groups
from trajlift_core.graph import check_blocks, check_size, given_graph
from trajlift_core.hierarchy import Path

from .kinds import Choice
from .slow_work import run_slowly

if TYPE_CHECKING:
    from .state import State

FIRST, ALL, FILE = "first", "all", "file"
FOLLOWS_GRAPH = "graph"  # the key "switch" when no rule has been chosen
MOST_GRAPH_WORDS = 2_000  # or blocks. The library takes more, but every move of ρ solves the graph again.
_QUICK_TO_GROUP = 150  # words

Placements = tuple[tuple[str, Path], ...]  # words, each with a category


class GraphName(Choice):
    """One of "first", "all" and "file". Assigning a `WordGraph` brings its words, and sets the name."""

    def read(self, value: Any, state: "State") -> str:
        dataset = state.dataset.origin
        if isinstance(value, str) and value == FILE and not dataset.given_graph:
            raise tl.InputError("No graph file is open. Open one on the page “Your data”.")
        return super().read(value, state)

    def belongs_in_link(self, value: Any, state: "State") -> bool:
        """Where words have several categories, a link always says which of them count."""
        return super().belongs_in_link(value, state) or value == ALL

    def __set__(self, state: "State", value: Any) -> None:
        if not isinstance(value, tl.WordGraph):
            super().__set__(state, value)
            return
        _check_graph(value)
        with state.batch():
            state.history.use_graph(value)
            super().__set__(state, ALL if value.source == "categories" else FILE)


def graph_names(state: "State") -> list[str]:
    origin = state.dataset.origin
    if origin.has_found_groups:  # heat never flows by those
        return [FILE]
    return [FIRST, ALL, FILE] if origin.given_graph else [FIRST, ALL]


@cachetools.cached(WeakKeyDictionary(), key=lambda graph: graph, lock=Lock())
def found_groups(graph: tl.WordGraph) -> tl.Hierarchy:
    """They are found once, and kept only for as long as the graph is."""
    if len(graph) <= _QUICK_TO_GROUP:
        return find_groups(graph)
    return run_slowly((find_groups, graph), lambda advance: find_groups(graph))


def graph_for(
    hierarchy: tl.Hierarchy, name: str, also: Placements, given: tl.WordGraph | None
) -> tl.WordGraph | None:
    """The graph that the keys describe, or None if that is just the hierarchy's tree."""
    if given and name == FILE:
        return given if given.hierarchy == hierarchy else given.regrouped(hierarchy)
    further: dict[str, list[Path]] = {}
    for word, path in dict.fromkeys([*(_further_categories(hierarchy) if name == ALL else ()), *also]):
        if path != hierarchy.paths[hierarchy.index(word)]:
            further.setdefault(word, []).append(path)
    if not further:
        return None
    graph = tl.WordGraph.overlapping(tl.Hierarchy(hierarchy.to_tree(), also_in=further))
    _check_graph(graph)
    return graph


def _check_graph(graph: tl.WordGraph) -> None:
    check = check_blocks if graph.source == "categories" else check_size
    check(len(graph.block_distances), MOST_GRAPH_WORDS)


def checked_given_graph(graph: tl.WordGraph | tl.Hierarchy | None) -> tl.WordGraph | None:
    """A saved graph as a data set holds it. One of categories is None, because the keys make it again."""
    if not isinstance(graph, tl.WordGraph):
        return None
    _check_graph(graph)
    return given_graph(graph)


def keys_for_graph(graph: tl.WordGraph | tl.Hierarchy, hierarchy: tl.Hierarchy) -> tuple[str, Placements]:
    """The values of "graph" and "also" from which `graph_for` makes a graph of this hierarchy again."""
    if isinstance(graph, tl.Hierarchy):
        return FIRST, ()
    if given_graph(graph):
        return FILE, ()
    used, listed = [*_further_categories(graph.hierarchy)], {*_further_categories(hierarchy)}
    if listed and listed.issubset(used):
        return ALL, tuple(pair for pair in used if pair not in listed)
    return FIRST, tuple(used)


def _further_categories(hierarchy: tl.Hierarchy) -> Iterable[tuple[str, Path]]:
    for word, paths in hierarchy.also_in.items():
        first = hierarchy.paths[hierarchy.index(word)]
        yield from ((word, path) for path in paths if path != first)
