"""Decides whether the values of a graph file are weights, similarities or distances, and makes the graph."""

import math
from typing import NamedTuple

import numpy as np

from ...common.arrays import Bools, Ints
from ...common.messages import InputError, Message
from ...graph import WordGraph, of_distances, of_edges
from ...hierarchy import Hierarchy
from ...network import Pairs
from ...similarities import refuse_missing, scaled
from ..tables.table import short_list
from .values import meaning_in

# What survey programs write for a missing value. The positive ones may also be real weights.
_MISSING_CODES = (-1, -9, -99, -999, -9999, -99999, 99, 999, 9999, 99999)
_FAR_OUTSIDE = 5  # times the size of the largest other value


class FilePairs(NamedTuple):
    """The pairs that a file lists.

    Attributes:
        pairs: In the order of the file. A pair may be repeated, and may have one word twice.
        rows: The row number of each pair.
        label: What the file calls the values, if anything.
        is_network: Whether the file has no values, or is in a format for networks.
    """

    pairs: Pairs
    rows: Ints
    label: str = ""
    is_network: bool = False


def graph_of_pairs(
    found: FilePairs, hierarchy: Hierarchy, stated: str | None, notes: list[Message]
) -> WordGraph:
    """The graph of a list's words. ``stated`` is what the user says the values are."""
    averaged = found.pairs.averaged()
    used = averaged.among(hierarchy)
    has_every_pair = len(used.values) == math.comb(len(hierarchy), 2)
    leaves_out_pairs = not has_every_pair and len(averaged.values) < math.comb(len(averaged.words), 2)
    meaning = stated or _meaning(found, averaged, leaves_out_pairs)
    _refuse_missing_code(found, meaning)
    _note_repeats_and_unused_words(found.pairs, hierarchy, notes)
    lacking = _lacking_words(found.pairs, hierarchy)

    if meaning == "distances" and (leaves_out_pairs or found.is_network):
        _refuse_values(found, found.pairs.values <= 0, Message("The length of an edge must be above 0."))
        notes.append(Message("Each distance d was read as an edge of weight 1/d."))
        return _network(used._replace(values=1 / used.values), hierarchy, lacking, notes)
    if meaning == "weights":
        advice = Message(
            "A network's weights cannot be negative. If the values are similarities, use --graph-values "
            "similarities."
        )
        _refuse_values(found, found.pairs.values < 0, advice)
        if leaves_out_pairs and not (stated or found.is_network or meaning_in(found.label) == "weights"):
            notes.append(
                Message(
                    "The file leaves out some pairs, so it is a network. To give those pairs the least "
                    "similarity instead, use --graph-values similarities."
                )
            )
        if not (stated or found.is_network or meaning_in(found.label) == "weights"):
            notes.append(
                Message(
                    "A larger value was read as a stronger edge, and 0 as no edge. If the values are "
                    "distances, use --graph-values distances."
                )
            )
        return _network(used, hierarchy, lacking, notes)

    refuse_missing(lacking, len(hierarchy))
    if meaning == "distances":
        notes.append(Message("The values were read as distances: the smaller, the more alike."))
        return of_distances(hierarchy, scaled(-used.table(0.0), hierarchy.words))
    notes.append(Message("The values were read as similarities: the larger, the more alike."))
    if omitted := math.comb(len(hierarchy), 2) - len(used.values):
        notes.append(
            Message("Pairs that are not given, and so get the least similarity: {count:,}.", count=omitted)
        )
    return of_distances(hierarchy, scaled(used.table(averaged.values.min()), hierarchy.words))


def _meaning(found: FilePairs, averaged: Pairs, leaves_out_pairs: bool) -> str:
    named = meaning_in(found.label)
    if named == "distances":
        raise InputError(
            "The name {label} suggests that the values are distances. If they are, use --graph-values "
            "distances. If larger values mean more alike, use --graph-values similarities.",
            label=repr(found.label[:60]),
        )
    if named == "weights" or found.is_network:
        return "weights"
    diagonal, least = found.pairs.values[found.pairs.first == found.pairs.second], averaged.values.min()
    if least == 0 and (diagonal == 0).any():
        return "weights"
    is_nearest_to_itself = diagonal.size and np.ptp(diagonal) == 0 and diagonal[0] <= least
    if is_nearest_to_itself and not named and diagonal[0] < averaged.values.max():
        raise InputError(
            "Each word has {value:g} with itself, and no less with any other, so the values may be "
            "distances. If they are, use --graph-values distances. If larger values mean more alike, use "
            "--graph-values similarities.",
            value=diagonal[0],
        )
    return "weights" if leaves_out_pairs else "similarities"


def _refuse_missing_code(found: FilePairs, meaning: str) -> None:
    values = found.pairs.values
    is_pair = found.pairs.first != found.pairs.second
    is_code = np.isin(values, _MISSING_CODES) & is_pair
    others = values[is_pair & ~is_code]
    if not is_code.any() or len(np.unique(others)) < 2:
        return
    is_odd = abs(values) > _FAR_OUTSIDE * abs(others).max()
    if meaning == "weights":  # a count may well be 99
        is_odd &= values < 0
    if others.min() >= 1:  # a scale such as 1 to 7 has no negative value
        is_odd |= values < 0
    advice = Message("That looks like a code for a missing value. Correct it, or delete the pair.")
    _refuse_values(found, is_code & is_odd, advice)


def _refuse_values(found: FilePairs, is_bad: Bools, advice: Message) -> None:
    words, first, second, values = found.pairs
    if (bad := np.flatnonzero(is_bad & (first != second))).size:
        raise InputError(
            "Row {row} gives the pair {pair} the value {value:g}. {advice}",
            row=int(found.rows[bad[0]]),
            pair=repr(f"{words[first[bad[0]]][:60]} – {words[second[bad[0]]][:60]}"),
            value=values[bad[0]],
            advice=advice,
        )


def _lacking_words(pairs: Pairs, hierarchy: Hierarchy) -> list[str]:
    present = {hierarchy.index(word) for word in pairs.words if word in hierarchy}
    return [word for at, word in enumerate(hierarchy.words) if at not in present]


def _note_repeats_and_unused_words(pairs: Pairs, hierarchy: Hierarchy, notes: list[Message]) -> None:
    """A misspelt word would otherwise lose its pair unnoticed."""
    words, keys, values = pairs.words, pairs.keys(), pairs.values
    order = np.argsort(keys, kind="stable")
    differs = (np.diff(keys[order]) == 0) & ~np.isclose(values[order[1:]], values[order[:-1]], 1e-6, 0)
    repeated = order[1:][differs & (pairs.first != pairs.second)[order[1:]]]
    if repeated.size:
        notes.append(
            Message(
                "Pairs that have different values, and so get their mean: {count:,}, such as {pair}.",
                count=len(np.unique(keys[repeated])),
                pair=repr(
                    f"{words[pairs.first[repeated[0]]][:60]} – {words[pairs.second[repeated[0]]][:60]}"
                ),
            )
        )
    if others := [word for word in words if word not in hierarchy]:
        notes.append(
            Message(
                "Words that are not on the list, whose pairs are not used: {count:,}, such as {word}.",
                count=len(others),
                word=repr(others[0][:60]),
            )
        )


def _network(edges: Pairs, hierarchy: Hierarchy, lacking: list[str], notes: list[Message]) -> WordGraph:
    if len(lacking) == len(hierarchy):
        refuse_missing(lacking, len(hierarchy))
    graph = of_edges(edges, hierarchy)
    notes.append(
        Message(
            "The graph is a network. Words: {words:,}. Edges: {edges:,}.",
            words=len(hierarchy),
            edges=np.count_nonzero(edges.values),
        )
    )
    if lacking:
        notes.append(
            Message(
                "Words of the list that the network lacks, and that so keep their heat: {count:,} ({words}).",
                count=len(lacking),
                words=short_list(map(repr, lacking), 10),
            )
        )
    if graph.parts.any():
        notes.append(
            Message(
                "It falls into {count:,} parts, between which no heat passes.", count=graph.parts.max() + 1
            )
        )
    return graph
