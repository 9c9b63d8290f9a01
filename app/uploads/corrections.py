"""The words of a visitor's recalls that are not on the list, and the alias table that corrects them."""

import io
from typing import NamedTuple

import trajlift_core as tl
from trajlift_core.files.aliases import read_aliases
from trajlift_core.files.cells import line, write_csv
from trajlift_core.matching import Matcher
from trajlift_core.words import unknown_word

from .drafts import RecallDraft
from .limits import APP_LIMITS

MOST_WORDS_SHOWN = 30


class OffListWord(NamedTuple):
    """A word as it was written, the rows that have it, and the list's words that are spelled like it."""

    written: str
    rows: list[int]
    close_matches: list[str]


def off_list_words(recalls: tl.Recalls | None) -> list[OffListWord]:
    """The commonest words that are not on the list."""
    if recalls is None or not (report := recalls.report):
        return []
    commonest = list(report.off_list().items())[:MOST_WORDS_SHOWN]
    return [OffListWord(word, rows, report.close_matches(word)) for word, rows in commonest]


def listed_word(typed: str, hierarchy: tl.Hierarchy) -> str:
    """The list's spelling of a word that the visitor typed."""
    position = Matcher(hierarchy).find(typed)
    if position < 0:
        raise unknown_word(typed, hierarchy.words)
    return hierarchy.words[position]


def alias_table(draft: RecallDraft, hierarchy: tl.Hierarchy) -> bytes:
    """The aliases of the visitor's tables and their corrections, as one CSV file."""
    aliases = read_aliases(draft.alias_tables(), hierarchy, APP_LIMITS, [])
    most_words = max(map(len, aliases.values()), default=1)  # an alias can stand for several words
    rows = [["alias", *(f"word_{n + 1}" for n in range(most_words))] if most_words > 1 else ["alias", "word"]]
    for alias, positions in aliases.items():
        words = [hierarchy.words[position] for position in positions]
        rows.append([alias, *words, *[""] * (most_words - len(words))])
    stream = io.BytesIO()
    write_csv(stream, [map(line, rows)])
    return stream.getvalue()
