"""What a reader does to the data by hand: words moved or added to categories, and a recorded recall."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

import param

import trajlift_core as tl
from trajlift_core import InputError
from trajlift_core.common.words import fold
from trajlift_core.graph import check_blocks
from trajlift_core.hierarchy import Path

from .dataset import UPLOAD, Dataset, Edits
from .graphs import FILE, MOST_GRAPH_WORDS, Placements
from .key import Key
from .values import escaped, read_items, read_number, to_text

if TYPE_CHECKING:
    from .state import State

Recording = tuple[tuple[str, float], ...]

MOST_MOVES, MOST_RECORDED = 200, 500


class EditedDataset(Dataset):
    """A data set with another graph or rule for a switch, with moved words, or with a recording.

    Args:
        base: The original, or an edit of it. What it has solved is used again if the graph is the same.
        edits: All the edits, counted from the original.
    """

    def __init__(self, base: Dataset, edits: Edits) -> None:
        self._origin = origin = base.origin
        hierarchy = _regrouped(origin.listed_hierarchy, edits.moved)
        own = None if origin.own_recalls is None else origin.own_recalls.regrouped(hierarchy)
        super().__init__(
            hierarchy,
            key=origin.key,
            recalls=None if own is None else replace(own, switch="shared"),  # the edits hold the rule
            classifier=origin.saved_model,
            participant=origin.participant,
            rho=origin.rho_max / 2.001,  # the ρ slider ends at twice this, rounded up, and so keeps its end
            cap=origin.cap,
            given_graph=origin.given_graph,
            edits=edits,
        )
        self.words_key = origin.words_key
        for name in ("example", "first_word", "unseen_word", "first_sequence", "p90", "groupings"):
            setattr(self, name, getattr(origin, name))
        if self.graph_or_tree == base.graph_or_tree:
            self.diffusion, self.suggestion = base.diffusion, base.suggestion
        elif (
            edits.graph == origin.edits.graph == FILE
        ):  # a move then changes no heat, and so no slider's range
            self.rho_max, self.tau_max, self.slowest = origin.rho_max, origin.tau_max, origin.slowest

    @property
    def origin(self) -> Dataset:
        return self._origin


def edited_dataset(origin: Dataset, edits: Edits) -> Dataset:
    """A data set with the reader's edits.

    Students who all open the same link to a built-in list get one data set, and so share its cached
    drawings. A recording is never shared.
    """
    if edits.recorded:
        return EditedDataset(edited_dataset(origin, edits._replace(recorded=())), edits)
    if edits == origin.edits:
        return origin
    size = 4 if origin.key == UPLOAD else 16
    return origin.cached(EditedDataset, edits, lambda: EditedDataset(origin, edits), size=size)


def _regrouped(hierarchy: tl.Hierarchy, moves: Placements) -> tl.Hierarchy:
    """A moved word goes to the end of its new category. A group that is left empty is removed."""
    rank = {path: at for at, path in enumerate(hierarchy.groups(1))}
    homes = dict(zip(hierarchy.words, hierarchy.paths, strict=True))
    paths = homes | dict(moves)
    if paths == homes:
        return hierarchy
    tree: dict[str, Any] = {}
    for word in sorted(homes, key=lambda word: (rank[paths[word]], paths[word] != homes[word])):
        node = tree
        for name in paths[word][:-1]:
            node = node.setdefault(name, {})
        node.setdefault(paths[word][-1], []).append(word)
    return tl.Hierarchy(tree, also_in=hierarchy.also_in)


def category_texts(dataset: Dataset) -> dict[Path, str]:
    """How a link names each category that a word may be moved to: by its name, or else its whole path."""
    origin = dataset.origin

    def compute() -> dict[Path, str]:
        paths = [path for path in origin.listed_hierarchy.groups(1) if path]
        counts = Counter(fold(path[-1]) for path in paths)
        names = {path: path[-1:] if counts[fold(path[-1])] == 1 else path for path in paths}
        return {path: "/".join(escaped(name) for name in own) for path, own in names.items()}

    return origin.cached(category_texts, None, compute)


def _pairs(value: Any, most: int) -> Iterator[tuple[str, Any]]:
    """From "desk:x,lamp:y", a mapping or pairs."""
    if value is None:
        return
    items = list(value.items()) if isinstance(value, Mapping) else read_items(value)
    if len(items) > most:
        raise InputError("Give at most {most}.", most=most)
    for item in items:
        if isinstance(item, str):
            word, _, rest = item.partition(":")
            item = unquote(word), rest.strip()
        if not isinstance(item, tuple | list) or len(item) != 2:
            raise InputError("Give pairs, each of a word and its value.")
        yield to_text(item[0])[:200], item[1]


class Moved(Key, param.Parameter):
    """Words with their new categories. The order of the moves is kept, so that the last can be undone."""

    def read(self, value: Any, state: "State") -> Placements:
        h, texts = state.dataset.origin.hierarchy, category_texts(state.dataset)
        known: dict[Any, Path] = {fold(unquote(text)): path for path, text in texts.items()}
        known |= {text: path for path, text in texts.items()} | {path: path for path in texts}
        moves = []
        for word, category in _pairs(value, MOST_MOVES):
            name = tuple(category) if isinstance(category, tuple | list) else to_text(category)
            if not (path := known.get(name) or known.get(fold(unquote(to_text(name))))):
                raise InputError("The list has no category {name}.", name=repr(to_text(name)[:40]))
            moves.append((h.words[h.index(word)], path))
        return tuple(moves)

    def write(self, value: Placements, state: "State") -> str:
        return placements_text(value, state.dataset)


class Also(Moved):
    """Words, each with a category that it is in as well as its own."""

    def read(self, value: Any, state: "State") -> Placements:
        also = tuple(dict.fromkeys(super().read(value, state)))
        if also:
            check_blocks(state.dataset.origin.block_count + len(also), MOST_GRAPH_WORDS)
            if state.graph == FILE:
                raise InputError("The graph comes from a file, so a second category would change nothing.")
        return also


def placements_text(moves: Placements, dataset: Dataset) -> str:
    texts = category_texts(dataset) if moves else {}
    return ",".join(f"{escaped(word)}:{texts[path]}" for word, path in moves)


class Recorded(Key, param.Parameter):
    """Words with the pause after each, in seconds. An empty pause is unknown."""

    def read(self, value: Any, state: "State") -> Recording:
        h = state.dataset.origin.hierarchy
        return tuple(
            (
                h.words[h.index(word)],
                math.nan if pause is None or not to_text(pause) else read_number(pause, 0, 1e6),
            )
            for word, pause in _pairs(value, MOST_RECORDED)
        )

    def write(self, value: Recording, state: "State") -> str:
        return ",".join(f"{escaped(word)}:{to_text(pause)}" for word, pause in value)
