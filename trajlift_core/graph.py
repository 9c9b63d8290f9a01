"""A graph of words that need not be a tree.

It gives every pair of words a distance d ≥ 1, which `Diffusion` turns into the weight ρ^(1 − d).

Several categories:    d = the least distance over all the categories of the two words
Similarities s:        d = 1 + 2 (s_max − s) / (s_max − s_min)
A network's weights w: d = 1 − log₁₀(w / w_max) on its edges, and ∞ for a pair with no edge
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from . import network, similarities
from .common.arrays import Floats, Ints
from .common.caching import cached_property
from .common.messages import InputError
from .hierarchy import Hierarchy, Path, add_word

if TYPE_CHECKING:
    from pandas import DataFrame

MOST_WORDS = 5_000


class WordGraph:
    """The distances between the words of a list, where they do not come from a tree alone.

    Make one with `overlapping`, `from_similarity`, `from_vectors`, `from_edges` or `from_adjacency`, and give
    it to `Diffusion` or `TrajLift` in place of a hierarchy. ``len(graph)`` is the number of words, N.

    Words that have exactly the same categories are interchangeable, and make one *block*. In any other
    graph each word is a block of its own. Below, B is the number of blocks, which is at most 5,000.

    Attributes:
        hierarchy: The words in order, with the groups that name and colour them and define a switch.
        source: What the distances come from: "categories", "similarities" or "network".
        blocks: For each word, the number of its block. Blocks are numbered in the order of their first words.
        block_distances: A B × B matrix with the distance between two different words, by their blocks. In a
            network it is ∞ where there is no edge.

    Examples:
        >>> h = Hierarchy({"pets": ["cat", "dog"], "wild": ["wolf"]}, also_in={"dog": [("wild",)]})
        >>> WordGraph.overlapping(h).distances().tolist()
        [[0.0, 1.0, 2.0], [1.0, 0.0, 1.0], [2.0, 1.0, 0.0]]
    """

    def __init__(self, hierarchy: Hierarchy, source: str, blocks: Ints, block_distances: Floats) -> None:
        self.hierarchy = hierarchy
        self.source = source
        self.blocks = blocks
        self.block_distances = block_distances
        blocks.flags.writeable = block_distances.flags.writeable = False

    @classmethod
    def overlapping(cls, hierarchy: Hierarchy) -> "WordGraph":
        """Make the graph in which every category of a word counts, and not only its first.

        `Diffusion` and `TrajLift` make this graph by themselves from a hierarchy with further categories.

        Args:
            hierarchy: The words and their groups. Its ``also_in`` holds the further categories.

        Returns:
            The graph. Without further categories it has the distances of the tree.

        Raises:
            InputError: If there are over 5,000 blocks, or a further category is at another depth.
        """
        _check_type(hierarchy)
        _check_further_categories(hierarchy)
        numbers: dict[tuple[Path, frozenset[Path]], int] = {}
        blocks = [
            numbers.setdefault((first, hierarchy.categories(at)), len(numbers))
            for at, first in enumerate(hierarchy.paths)
        ]
        check_blocks(len(numbers))
        distances = np.full((len(numbers), len(numbers)), float(hierarchy.depth))
        # Go from the coarsest groups to the finest, so that the least distance is written last.
        for length in range(1, hierarchy.depth):
            members = defaultdict(list)
            for (_, categories), block in numbers.items():
                for group in {path[:length] for path in categories}:
                    members[group].append(block)
            for together in members.values():
                distances[np.ix_(together, together)] = hierarchy.depth - length
        return cls(hierarchy, "categories", np.array(blocks), distances)

    @classmethod
    def from_similarity(cls, frame: "DataFrame", hierarchy: Hierarchy | None = None) -> "WordGraph":
        """Make a graph from a table of similarities, such as ratings.

        The most similar pair of the list gets the distance 1, and the least similar pair gets 3.

        Args:
            frame: A square, symmetric DataFrame with words as its index and its columns. Larger numbers mean
                more alike, on any scale. The diagonal is ignored.
            hierarchy: The words to use, and their groups. By default the table's words, without groups.

        Returns:
            The graph.

        Raises:
            InputError: If the table is not square, is not symmetric, is constant, has gaps, or lacks a word
                of the hierarchy, or if there are over 5,000 words.
        """
        words = similarities.row_words(frame)
        if hierarchy is None:
            check_size(len(words))
            hierarchy = Hierarchy(words)
        _check_list(hierarchy)
        return of_distances(hierarchy, similarities.table_distances(frame, hierarchy))

    @classmethod
    def from_vectors(cls, vectors: Any, hierarchy: Hierarchy) -> "WordGraph":
        """Make a graph in which the similarity of two words is the cosine of their vectors.

        Args:
            vectors: `WordVectors`, or any mapping from words to vectors. It may have further words.
            hierarchy: The words to use, and their groups.

        Returns:
            The graph, scaled as by `from_similarity`.

        Raises:
            InputError: If a word has no vector or a zero vector, or if there are over 5,000 words.
        """
        _check_list(hierarchy)
        return of_distances(hierarchy, similarities.vector_distances(vectors, hierarchy))

    @classmethod
    def from_edges(cls, edges: Any, h: Hierarchy | None = None) -> "WordGraph":
        """Make a network from its edges. At ρ = 10 their weights are used as they are given.

        A pair that is not listed has no edge. A pair that is listed twice, in either direction, gets the
        mean of its weights. An edge from a word to itself is ignored.

        Args:
            edges: ``(a, b)`` or ``(a, b, weight)`` tuples, a DataFrame with such columns, or a NetworkX
                graph. An edge that has no weight gets 1.
            h: The words to use, and their groups. A word that the edges lack has no edge, and keeps its
                heat. By default the network's own words, in their order, without groups.

        Returns:
            The graph.

        Raises:
            InputError: If a weight is negative or not a number, if there is no edge, or if there are over
                5,000 words.

        Examples:
            >>> WordGraph.from_edges([("sea", "fish", 10), ("fish", "soup", 1)]).distances().tolist()
            [[0.0, 1.0, inf], [1.0, 0.0, 2.0], [inf, 2.0, 0.0]]
        """
        return of_edges(network.listed_edges(edges).averaged(), h)

    @classmethod
    def from_adjacency(cls, matrix: Any, words: Iterable[str] | Hierarchy) -> "WordGraph":
        """Make a network from its matrix of weights, as `from_edges` does from a list.

        Args:
            matrix: An N × N array, dense or sparse, in which 0 means no edge. The diagonal is ignored, and
                a pair gets the mean of its two entries.
            words: The word of each row, or a `Hierarchy` whose words are in the order of the rows.

        Returns:
            The graph.

        Raises:
            InputError: As for `from_edges`, or if the matrix is not N × N.
        """
        if not isinstance(words, Hierarchy):
            is_list = isinstance(words, Iterable) and not isinstance(words, str | set | frozenset)
            words = Hierarchy([str(word) for word in words] if is_list else words)
        check_size(len(words))
        return of_edges(network.matrix_edges(matrix, words.words), words)

    def __len__(self) -> int:
        return len(self.hierarchy)

    def __eq__(self, other: object) -> bool:
        return other is self or (
            isinstance(other, WordGraph)
            and self.hierarchy == other.hierarchy
            and np.array_equal(self._distances_among(other.blocks), other._distances_among(self.blocks))
        )

    def _distances_among(self, other_blocks: Ints) -> Floats:
        """The distances among enough words to tell two graphs apart: two of each block that they share."""
        shared_block = self.blocks * len(self) + other_blocks
        first = np.unique(shared_block, return_index=True)[1]
        last = len(self) - 1 - np.unique(shared_block[::-1], return_index=True)[1]
        blocks = self.blocks[np.union1d(first, last)]
        distances = self.block_distances[np.ix_(blocks, blocks)]
        np.fill_diagonal(distances, 0.0)
        return distances

    def __hash__(self) -> int:
        return hash(self.hierarchy)

    def __repr__(self) -> str:
        return f"<WordGraph of {len(self)} words, from {self.source}>"

    def distances(self) -> Floats:
        """Measure how far apart all words are.

        Returns:
            The N × N matrix of distances, with zeros on its diagonal.
        """
        distances = self.block_distances[np.ix_(self.blocks, self.blocks)]
        np.fill_diagonal(distances, 0.0)
        return distances

    def distances_from(self, at: int) -> Floats:
        """Measure how far all words are from one word.

        Args:
            at: That word's position in the hierarchy.

        Returns:
            Its row of `distances`.
        """
        distances = self.block_distances[self.blocks[at], self.blocks]
        distances[at] = 0.0
        return distances

    @cached_property
    def greatest_distance(self) -> float:
        """The distance along the weakest edge."""
        return float(self.block_distances.max(where=np.isfinite(self.block_distances), initial=1))

    @cached_property
    def parts(self) -> Ints:
        """For each block, the number of its connected part, largest first. Only a network has several."""
        if self.source != "network":
            return np.zeros(len(self.block_distances), int)
        from scipy.sparse import csgraph, csr_array

        parts = csgraph.connected_components(csr_array(np.isfinite(self.block_distances)))[1]
        return np.argsort(np.argsort(-np.bincount(parts), kind="stable"))[parts]

    def regrouped(self, hierarchy: Hierarchy) -> "WordGraph":
        """Make this graph again for the same words in other groups.

        Args:
            hierarchy: The same words, in any order and any groups.

        Returns:
            A graph of categories follows the new groups, and keeps its further categories. Any other
            graph keeps its distances.
        """
        if set(hierarchy.words) != set(self.hierarchy.words):
            raise InputError("The graph and the hierarchy must have the same words and groups.")
        if self.source == "categories":
            return WordGraph.overlapping(Hierarchy(hierarchy.to_tree(), also_in=self.hierarchy.also_in))
        order = self.hierarchy.indices(hierarchy.words)
        return of_distances(hierarchy, self.block_distances[np.ix_(order, order)], self.source)

    @cached_property
    def in_standard_order(self) -> "WordGraph":
        """The same graph, in a form that does not depend on which of a word's categories was listed first.

        Each word's largest category stands first, and the groups and words are sorted by name.
        """
        h = self.hierarchy
        sizes = Counter(path for at in range(len(h)) for path in h.categories(at))
        ranked = {
            word: sorted(h.categories(at), key=lambda path: (-sizes[path], path))
            for at, word in enumerate(h.words)
        }
        tree: dict[str, Any] = {}
        for word in sorted(ranked, key=lambda word: (ranked[word][0], word)):
            add_word(tree, ranked[word][0], word)
        standard = Hierarchy(tree, also_in={word: paths[1:] for word, paths in ranked.items() if paths[1:]})
        return WordGraph.overlapping(standard) if self.source == "categories" else self.regrouped(standard)


def graph_of(words: Hierarchy | WordGraph) -> Hierarchy | WordGraph:
    """What heat flows on. That is a hierarchy's tree, unless some of its words have several categories."""
    if isinstance(words, WordGraph):
        return words
    _check_type(words)
    return WordGraph.overlapping(words) if words.also_in else words


def hierarchy_of(graph: Hierarchy | WordGraph) -> Hierarchy:
    """The words and groups of a graph, or of a tree."""
    return graph.hierarchy if isinstance(graph, WordGraph) else graph


def of_distances(hierarchy: Hierarchy, distances: Floats, source: str = "similarities") -> WordGraph:
    """A graph with a block for each word, from N × N distances that are known to be good. It keeps them."""
    np.fill_diagonal(distances, 1.0)  # a block of one word has no pair, so this entry is never used
    return WordGraph(hierarchy, source, np.arange(len(hierarchy)), distances)


def of_edges(edges: network.Pairs, hierarchy: Hierarchy | None) -> WordGraph:
    """A network, from edges that have been checked and averaged. Without a hierarchy it has their words."""
    if hierarchy is not None:
        _check_list(hierarchy)
        edges = edges.among(hierarchy)
    check_size(len(edges.words))
    distances = network.distances(edges)
    return of_distances(hierarchy or Hierarchy(edges.words), distances, "network")


def is_network(graph: Hierarchy | WordGraph | None) -> bool:
    return isinstance(graph, WordGraph) and graph.source == "network"


def given_graph(graph: Hierarchy | WordGraph | None) -> WordGraph | None:
    """A graph of similarities or a network. Any other is None, because its hierarchy gives it."""
    return graph if isinstance(graph, WordGraph) and graph.source != "categories" else None


def check_size(words: int, most: int = MOST_WORDS) -> None:
    """Refuse a graph of too many words, before any work is done on it."""
    if words > most:
        raise InputError(
            "A graph that is not a tree can have at most {most:,} words, but this one has {count:,}.",
            most=most,
            count=words,
        )


def check_blocks(blocks: int, most: int = MOST_WORDS) -> None:
    """Refuse a graph of categories that would be too slow to solve."""
    if blocks > most:
        raise InputError(
            "The words have {count:,} different combinations of categories, and heat can follow {most:,} at "
            "most. List each word in one category only, or give a command --graph first.",
            most=most,
            count=blocks,
        )


def _check_type(hierarchy: Hierarchy) -> None:
    if not isinstance(hierarchy, Hierarchy):
        raise InputError("Expected a Hierarchy, not {kind}.", kind=type(hierarchy).__name__)


def _check_list(hierarchy: Hierarchy) -> None:
    """Refuse what is not a hierarchy, or is too long for a graph with a block for each word."""
    _check_type(hierarchy)
    check_size(len(hierarchy))


def _check_further_categories(hierarchy: Hierarchy) -> None:
    example = hierarchy.paths[0]
    for word, paths in hierarchy.also_in.items():
        for path in paths:
            if len(path) != len(example):
                raise InputError(
                    "{word} is also in {path}, but a category of this list has a path like {example}.",
                    word=repr(word),
                    path=repr(" / ".join(path)),
                    example=repr(" / ".join(hierarchy.paths[hierarchy.index(word)])),
                )
