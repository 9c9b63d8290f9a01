"""The steps of some recalls on which the next word is predicted, and what their pauses do to τ."""

from dataclasses import dataclass

import numpy as np

from ..common.arrays import Floats, Ints
from ..common.messages import InputError
from ..graph import WordGraph, graph_of, hierarchy_of
from ..hierarchy import Hierarchy
from ..lift import TrajLift, check_curve_name
from ..recalls import Recalls

_SHUFFLED_TOGETHER = 6  # steps
_UNSEEN = 0.5  # added to every word's count, so that a word that was never named is still possible


@dataclass(frozen=True, eq=False)
class Steps:
    """Neighbouring rows that are both on the list, with different words and a known pause.

    Attributes:
        graph: What the heat spreads on. A `Hierarchy` here is a tree.
        first, second: The positions of each step's two words among the words of ``graph``.
        pause: The seconds between the two words.
        sequence: The number of each step's sequence.
        position: The first word's place in that sequence, from 0.
        lift: Holds δ90 and the cap on pauses.
    """

    graph: Hierarchy | WordGraph
    first: Ints
    second: Ints
    pause: Floats
    sequence: Ints
    position: Ints
    lift: TrajLift

    def __len__(self) -> int:
        return len(self.first)

    def frequencies(self, fold: Ints) -> Floats:
        """For each fold and each word, how many steps of the other folds end on that word, plus 0.5."""
        counts = np.zeros((fold.max() + 1, len(self.graph)))
        np.add.at(counts, (fold, self.second), 1)
        return counts.sum(axis=0) - counts + _UNSEEN

    def stretch(self, r: float, phi: str) -> Floats:
        """τ̃ / τ for each step: the factor by which its pause lengthens the diffusion."""
        curve = check_curve_name(phi)
        # With τ = 1, a stretched time is the stretch itself.
        lift = TrajLift(
            self.lift.diffusion, r=r, phi=curve, p90=self.lift.p90, cap=self.lift.cap, scale_times=[1]
        )
        return lift.times(self.pause)[:, 0]


def scored_steps(
    recalls: Recalls, graph: WordGraph | Hierarchy | None, p90: float | None, cap: float | None
) -> Steps:
    """Find the steps that can be scored. Without a ``graph``, heat spreads on the recalls' hierarchy."""
    if not isinstance(recalls, Recalls):
        raise InputError("Expected Recalls, not {kind}.", kind=type(recalls).__name__)
    recalls.require_explained_times()
    said = recalls.entries
    at = recalls.steps(timed=True)
    at = at[said.words[at] != said.words[at + 1]]
    if not at.size:
        raise InputError(
            "No step between two words of the list has a known pause, so there is nothing to score."
        )
    lift = TrajLift(recalls.hierarchy.first_categories(), scale_times=[1], cap=cap, p90=p90)
    if p90 is None:
        lift.fit(recalls)
    places = _places_in_graph(recalls.hierarchy, graph)
    first, second = places[said.words[at]], places[said.words[at + 1]]
    if isinstance(graph, WordGraph):
        _refuse_steps_between_parts(graph, first, second)
    return Steps(
        graph=graph_of(graph or recalls.hierarchy),
        first=first,
        second=second,
        pause=said.pauses[at],
        sequence=said.sequence[at],
        position=at - np.searchsorted(said.sequence, said.sequence[at]),
        lift=lift,
    )


def _refuse_steps_between_parts(graph: WordGraph, first: Ints, second: Ints) -> None:
    """Heat gives such a step the probability 0 at every setting, so the mean score would be −∞."""
    parts, words = graph.parts[graph.blocks], graph.hierarchy.words
    crossing = np.flatnonzero(parts[first] != parts[second])
    if crossing.size:
        raise InputError(
            "Heat cannot predict {count:,} of the steps, such as the one from {first} to {second}, because "
            "no path in the network joins their two words. Use a list with only the words of one connected "
            "part.",
            count=len(crossing),
            first=repr(words[first[crossing[0]]][:60]),
            second=repr(words[second[crossing[0]]][:60]),
        )


def _places_in_graph(hierarchy: Hierarchy, graph: WordGraph | Hierarchy | None) -> Ints:
    """For each word of the recalls' list, its position among the graph's words, whose order may differ."""
    if graph is None:
        return np.arange(len(hierarchy))
    if not isinstance(graph, WordGraph | Hierarchy):
        raise InputError(
            "graph must be a WordGraph, a Hierarchy or None, not {kind}.", kind=type(graph).__name__
        )
    of_graph = hierarchy_of(graph)
    for own, other in ((hierarchy, of_graph), (of_graph, hierarchy)):
        for word in own.words:
            if word not in other:
                raise InputError(
                    "The graph and the recalls' list must have the same words, but only one has {word}.",
                    word=repr(word),
                )
    return of_graph.indices(hierarchy.words)


def shuffled_order(participant: Ints, position: Ints, rng: np.random.Generator) -> Ints:
    """For each step, the step whose pause it gets in the shuffle.

    Each participant's steps are sorted by position, and shuffled within runs of six. That breaks the link
    between a pause and its own step. It keeps two things that could pass for such a link: slow people stay
    slow, and pauses that grow along a list still grow.
    """
    in_order = np.lexsort((position, participant))
    owners = participant[in_order]
    rank = np.arange(len(owners)) - np.searchsorted(owners, owners)  # among that participant's steps
    within_runs = np.lexsort((rng.random(len(owners)), rank // _SHUFFLED_TOGETHER, owners))
    donors = np.empty_like(in_order)
    donors[in_order] = in_order[within_runs]
    return donors
