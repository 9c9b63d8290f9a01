"""Built-in hierarchies and a network, an invented cohort for any hierarchy, and template files."""

import io
import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from .common.messages import InputError
from .common.word_lists import NETWORK_EDGES, TREES
from .graph import WordGraph
from .hierarchy import Hierarchy
from .recalls import Recalls

HIERARCHIES = tuple(TREES)


def hierarchy(key: str) -> Hierarchy:
    """Build one of the built-in hierarchies.

    Args:
        key: "hkllt", "two-level", "four-level", "uneven" or "network". The last has the words and groups
            of `network`, without its edges.

    Returns:
        The hierarchy.

    Examples:
        >>> hierarchy("two-level")
        <Hierarchy of 20 words, 4 categories, 2 levels>
    """
    if key not in HIERARCHIES:
        raise InputError(
            "There is no built-in hierarchy {key}. Choose from {known}.",
            key=repr(key),
            known=", ".join(HIERARCHIES),
        )
    return Hierarchy(TREES[key])


def network() -> WordGraph:
    """Build a small invented network, which shows what a tree cannot: a hub, a bridge and a chain.

    Returns:
        The graph. "sea" is the hub, "fish" is the bridge, and the chain runs from "ice" to "sheep".

    Examples:
        >>> network()
        <WordGraph of 16 words, from network>
    """
    return WordGraph.from_edges(NETWORK_EDGES, hierarchy("network"))


def built_in_graph(key: str | None) -> WordGraph | None:
    """The graph that comes with a built-in list, if heat does not flow on its tree.

    Args:
        key: The list's name.

    Returns:
        `network` for the list "network", and otherwise None.
    """
    return network() if key == "network" else None


class _InventedRecall(NamedTuple):
    id: tuple[str, str]  # the participant and the trial
    words: list[str]
    onsets: list[float]


def _invent(hierarchy: Hierarchy, participants: int, trials: int, seed: int) -> Iterator[_InventedRecall]:
    rng = np.random.default_rng(seed)
    groups = np.array([hierarchy.group_ids(level) for level in range(hierarchy.depth)])
    for person in range(1, participants + 1):
        pace = rng.lognormal(0.2, 0.25)
        for trial in range(1, trials + 1):
            recall = _InventedRecall((f"P{person:02}", str(trial)), [], [])
            length = max(2, round(min(len(hierarchy), 24) * rng.uniform(0.55, 0.9)))
            unsaid = np.ones(len(hierarchy), dtype=bool)
            at = int(rng.integers(len(hierarchy)))
            onset = rng.uniform(1, 3)
            for _ in range(length):
                recall.words.append(hierarchy.words[at])
                recall.onsets.append(round(float(onset), 2))
                unsaid[at] = False
                if not unsaid.any():
                    break
                distance = (groups != groups[:, [at]]).sum(axis=0)
                open_distances = np.unique(distance[unsaid])
                climb = open_distances[min(rng.geometric(0.72), len(open_distances)) - 1]
                at = int(rng.choice(np.flatnonzero(unsaid & (distance == climb))))
                onset += pace * (1 + 2.2 * np.log2(climb)) * rng.lognormal(0, 0.45)
            yield recall


def cohort(hierarchy: Hierarchy, *, participants: int = 12, trials: int = 3, seed: int = 0) -> Recalls:
    """Invent recalls to try the package on. No person produced them.

    They cluster by category, and a pause is longer the more levels its step climbs.

    Args:
        hierarchy: The words to recall.
        participants: The number of invented participants.
        trials: The number of sequences for each participant.
        seed: The seed of the random numbers.

    Returns:
        `Recalls` with the id columns "participant" and "trial".

    Examples:
        >>> cohort(hierarchy("hkllt"), participants=2, trials=1).ids
        (('P01', '1'), ('P02', '1'))
    """
    ids, words, onsets = zip(*_invent(hierarchy, participants, trials, seed), strict=True)
    pauses = [np.diff(times, append=np.nan) for times in onsets]
    recalls = Recalls.from_lists(hierarchy, words, pauses)
    return replace(recalls, id_columns=("participant", "trial"), ids=ids, source="invented")


def templates(hierarchy: Hierarchy) -> dict[str, bytes]:
    """Make example files whose layout can be copied.

    Args:
        hierarchy: The words to fill them with.

    Returns:
        The bytes of each file by its name: the hierarchy as CSV, as JSON and as an outline, invented
        recalls, and a table of aliases.
    """
    from .files.hierarchies.outline import to_outline  # here, so that the lists and the cohort load no reader

    above = hierarchy.depth - 1
    levels = ["domain", "category"][2 - above :] if above <= 2 else [f"level {k + 1}" for k in range(above)]
    table = [(word, *path) for word, path in zip(hierarchy.words, hierarchy.paths, strict=True)]
    misspelled = [(word + word[-1], word) for word in hierarchy.words[:2]]
    recalled = [
        (*recall.id, word, onset, "invented")
        for recall in _invent(hierarchy, participants=3, trials=2, seed=0)
        for word, onset in zip(recall.words, recall.onsets, strict=True)
    ]
    return {
        "hierarchy.csv": _csv([("word", *levels), *table]),
        "hierarchy.json": (json.dumps(hierarchy.to_tree(), ensure_ascii=False, indent=2) + "\n").encode(),
        "hierarchy.txt": (to_outline(hierarchy) + "\n").encode(),
        "invented-recalls.csv": _csv([("participant", "trial", "word", "onset_s", "source"), *recalled]),
        "aliases.csv": _csv([("alias", "word"), *misspelled]),
    }


def _csv(rows: Iterable[Iterable[object]]) -> bytes:
    from .files import csv_line, write_csv

    stream = io.BytesIO()
    write_csv(stream, [map(csv_line, rows)])
    return stream.getvalue()
