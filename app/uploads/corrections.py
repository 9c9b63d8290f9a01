"""The words of a visitor's recalls that are not on the list, and the alias table that corrects them."""

import io
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import trajlift_core as tl
from trajlift_core.common.messages import Message
from trajlift_core.common.words import unknown_word
from trajlift_core.files import csv_line, write_csv
from trajlift_core.files.recalls.aliases import read_aliases
from trajlift_core.recalls.matching import Matcher

from .drafts import RecallDraft
from .limits import APP_LIMITS
from .loader import DataLoader
from .outcome import Outcome

_MOST_WORDS_SHOWN = 30


class OffListWord(NamedTuple):
    """A word as it was written, the rows that have it, and the list's words that are spelled like it."""

    written: str
    rows: list[int]
    close_matches: list[str]


class Corrections:
    """Acts on the table in which a visitor corrects words.

    Attributes:
        word_being_corrected: The off-list word that was last corrected, beside which an error is shown.
    """

    def __init__(self, loader: DataLoader) -> None:
        self.word_being_corrected = ""
        self._loader = loader
        self._opened_for = ""  # the id of the recalls' file, so that other recalls close the table

    @property
    def off_list_words(self) -> list[OffListWord] | None:
        """The words that can be corrected, or None while the table is closed."""
        draft, dataset = self._loader.sources.recalls, self._loader.sources.dataset
        if not (draft and dataset and draft.file.id == self._opened_for):
            return None
        return dataset.cached(OffListWord, None, lambda: _off_list_words(dataset.own_recalls))

    def act(self, name: str, form: Mapping[str, Any]) -> Outcome:
        """Call the method ``_on_<name>``."""
        return self._loader.handle("correction", getattr(self, f"_on_{name}"), form)

    def _on_open(self, form: Mapping[str, Any]) -> None:
        if draft := self._loader.sources.recalls:
            self._opened_for = draft.file.id

    def _on_close(self, form: Mapping[str, Any]) -> None:
        self._opened_for = ""

    def _on_word(self, form: Mapping[str, Any]) -> None:
        """Correct a word to the close match whose button was pressed, or else to what was typed."""
        sources, typed = self._loader.sources, form.get("value") or form["right"].strip()
        if sources.recalls and sources.dataset and typed:
            self.word_being_corrected = written = form["written"]
            right = _listed_word(typed, sources.dataset.hierarchy)
            description = Message("Corrected {written} to {right}.", written=written[:60], right=right)
            self._correct(sources.recalls, dict(sources.recalls.corrections) | {written: right}, description)

    def _on_remove(self, form: Mapping[str, Any]) -> None:
        if draft := self._loader.sources.recalls:
            kept = {written: right for written, right in draft.corrections if written != form["value"]}
            self._correct(draft, kept, Message("Removed the correction."))

    def _on_download(self, form: Mapping[str, Any]) -> tuple[str, bytes] | None:
        sources = self._loader.sources
        if not (sources.recalls and sources.dataset):
            return None
        return "trajlift-my-aliases.csv", _alias_table(sources.recalls, sources.dataset.hierarchy)

    def _correct(self, draft: RecallDraft, right_words: Mapping[str, str], description: Message) -> None:
        pairs = tuple(right_words.items())
        if pairs != draft.corrections:
            new = replace(
                self._loader.read_recalls(replace(draft, corrections=pairs)),
                waiting=self._loader.sources.waiting,
            )
            self._loader.commit(new, "correction", description, edited=(draft.file, "corrections"))


def _off_list_words(recalls: tl.Recalls | None) -> list[OffListWord]:
    """The commonest words that are not on the list."""
    if recalls is None or not (report := recalls.report):
        return []
    commonest = list(report.off_list().items())[:_MOST_WORDS_SHOWN]
    return [OffListWord(word, rows, report.close_matches(word)) for word, rows in commonest]


def _listed_word(typed: str, hierarchy: tl.Hierarchy) -> str:
    """The list's spelling of a word that the visitor typed."""
    position = Matcher(hierarchy).find(typed)
    if position < 0:
        raise unknown_word(typed, hierarchy.words)
    return hierarchy.words[position]


def _alias_table(draft: RecallDraft, hierarchy: tl.Hierarchy) -> bytes:
    """The aliases of the visitor's tables and their corrections, as one CSV file."""
    aliases = read_aliases(draft.alias_tables(), hierarchy, APP_LIMITS, [])
    most_words = max(map(len, aliases.values()), default=1)  # an alias can stand for several words
    rows = [["alias", *(f"word_{n + 1}" for n in range(most_words))] if most_words > 1 else ["alias", "word"]]
    for alias, positions in aliases.items():
        words = [hierarchy.words[position] for position in positions]
        rows.append([alias, *words, *[""] * (most_words - len(words))])
    stream = io.BytesIO()
    write_csv(stream, [map(csv_line, rows)])
    return stream.getvalue()
