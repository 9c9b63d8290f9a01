"""Questions about word vectors: a word's nearest neighbours, and analogies."""

from collections.abc import Callable
from typing import Any, NamedTuple

import trajlift_core as tl

from .trainer import VectorTrainer

_NEIGHBOURS = 5
Matches = list[tuple[str, float]]  # words with their scores, the best first


class Analogy(NamedTuple):
    """The question "a is to b as c is to what?", and whether the vectors are first scaled to length 1."""

    a: str
    b: str
    c: str
    normalize: bool


class VectorQueries:
    """Answers questions from the vectors trained so far. A method that is not ready has no matches.

    Args:
        trainer: Has the tables of vectors, by method.
        uploaded_table_for: Gives the uploaded table in which to look a word up, or None if there is none.
    """

    def __init__(self, trainer: VectorTrainer, uploaded_table_for: Callable[[str], Any]) -> None:
        self._trainer = trainer
        self._uploaded_table_for = uploaded_table_for

    def neighbours(self, method: str, word: str, metric: str) -> Matches:
        table = self._table_for(method, word)
        if table is None:
            return []
        try:
            return list(table.most_similar(word, topn=_NEIGHBOURS, metric=metric))
        except (tl.InputError, KeyError):
            return []

    def lacks(self, method: str, word: str) -> bool:
        """Whether a method is ready, and has no vector for a word."""
        table = self._table_for(method, word)
        return table is not None and word not in table

    def spelled_from(self, word: str) -> list[str]:
        """The n-grams that make the vector of a word that the subword learner never saw."""
        table = self._trainer.results().tables.get("subwords")
        return table.made_of(word) if table else []

    def solve(self, analogy: Analogy, method: str, metric: str) -> Matches:
        a, b, c, normalize = analogy
        try:
            table = self._trainer.results().tables[method]
            return list(table.analogy(a, b, c, topn=2, metric=metric, normalize=normalize).matches)
        except (tl.InputError, KeyError):
            return []

    def _table_for(self, method: str, word: str) -> Any:
        if method == "uploaded":
            return self._uploaded_table_for(word)
        return self._trainer.results().tables.get(method)
