"""Which columns of a recall table hold the words and the times, and how its words are laid out."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ...common.messages import InputError, Message
from ...recalls.matching import Matcher
from ..source import Limits
from ..tables import reshaping
from ..tables.inline_pauses import without_bracketed_pauses
from ..tables.names import has_role, named
from ..tables.table import Column, Table, short_list
from ..tables.times import MISSING
from . import recall_layouts
from .folders import require_columns

KINDS = ("onset", "pause_after", "pause_before")  # what a time column can hold
_ROLES_WITHOUT_WORDS = ("participant", "list", "position", "time", *KINDS)
_SAMPLE = 20_000  # the most rows that are looked at to choose a column


class TimeProposal(NamedTuple):
    """The likeliest column of times, or None. ``kind`` is given only if the column's name states it."""

    column: str | None
    kind: str | None


def propose_time(table: Table) -> TimeProposal:
    """The column whose name most suggests that it holds the time of each word."""
    if table.timed:
        return TimeProposal("onset", "onset")
    if table.pause_column:
        return TimeProposal(table.pause_column, "pause_after")
    per_word = tuple(name for name in table.columns if name not in table.per_list)
    for role in (*KINDS, "time"):
        for name in named(per_word, role):
            if any(character.isdigit() for text in table.distinct(name) for character in text):
                return TimeProposal(name, role if role in KINDS else None)
    return TimeProposal(None, None)


def one_word_per_row(
    table: Table, known: Matcher, word: str | None, layout: str | None, ids: Iterable[str], limits: Limits
) -> tuple[Table, str]:
    """Find the words of a recall table, and reshape it to a row per word if a ``layout`` is given.

    A layout is never guessed. A table that seems to need one is refused, with advice.

    Args:
        table: The parsed table.
        known: Finds the words of the list.
        word: The word column that the user named, or None. A wide layout may have several.
        layout: "rows", "columns" or "cell", if each of those holds a whole list. Otherwise None.
        ids: The id columns that the user named, which cannot hold the words.
        limits: The largest table that reshaping may give.

    Returns:
        The table with a row per word, and the name of its word column.
    """
    if layout not in (None, *recall_layouts.LAYOUTS):
        raise InputError("The layout must be rows, columns or cell, not {layout}.", layout=repr(layout))
    candidates = [name for name in table.columns if name not in (*ids, *table.bounds)]
    if layout in ("rows", "columns"):
        reshape = recall_layouts.from_rows if layout == "rows" else recall_layouts.from_columns
        table = reshape(table, _wide_word_columns(table, candidates, known, word, layout), known, limits)
        return table, table.columns[0]
    notes: list[Message] = []
    is_named = word is not None
    if word is None and table.timed:
        word = "word"
    elif word is None:
        word = _choose_word_column(table, _columns_with_words(table, candidates, known, wide=False), notes)
    word = table.find(word)
    require_columns(table, [word])
    if layout == "cell":
        table = recall_layouts.from_cells(table, word, known, limits)
        return table, table.columns[0]
    if not table.timed:
        _check_for_lists_in_cells(table, word, known, notes, is_named=is_named)
    return table.with_notes(notes), word


def _check_for_lists_in_cells(
    table: Table, word: str, known: Matcher, notes: list[Message], *, is_named: bool
) -> None:
    """Refuse a table in which over 2% of the cells hold several words.

    If the user has named the column, up to a third may do so, with a warning.
    """
    cells = _sample(table, word)
    has_several = cells.where(lambda text: text not in known and _has_words(text, known, 2))
    if 50 * has_several.sum() <= len(has_several):
        return
    first = table.column(word).codes.tolist().index(cells.codes[has_several][0])
    warning = Message(
        "Row {row} holds several words in one cell: {text}. If cells hold lists, use --layout cell.",
        row=table.cite_rows([first]),
        text=repr(cells.take(has_several).cells()[0][:60]),
    )
    if 3 * has_several.sum() > np.sum(~cells.blank()):
        raise InputError(warning)
    if not is_named:
        raise InputError(
            "{doubt} If each cell is one answer, use --word {column}.", doubt=warning, column=word
        )
    notes.append(warning)


def _sample(table: Table, name: str) -> Column:
    """Evenly spaced rows of a column, at most `_SAMPLE` of them."""
    return table.column(name).take(slice(None, None, len(table) // _SAMPLE + 1))


def _has_words(text: str, known: Matcher, least: int) -> bool:
    """Whether a cell holds at least so many words of the list."""
    if text in known:
        return least == 1
    if text.isalnum():  # there is nothing to split it at
        return False
    if least == 1 and text.partition(", ")[0] in known:  # the usual list, which need not be split
        return True
    text = without_bracketed_pauses(text[:500])
    # A long list mostly shows its words at once, so try its opening first.
    openings = (text[:40], text) if len(text) > 80 else (text,)
    return any(sum(answer in known for answer in known.split(opening)) >= least for opening in openings)


def _wide_word_columns(
    table: Table, candidates: list[str], known: Matcher, word: str | None, layout: str
) -> Sequence[str]:
    """The columns that hold the words in the layout "rows" or "columns"."""
    # ``word`` may be the stem of numbered columns, as "w" is of w1, w2 and so on.
    if numbered := reshaping.group_numbered_columns(candidates).get(word or "-"):
        return list(numbered.values())
    if word:
        return table.find_all(word)
    if layout == "rows":
        return _columns_with_words(table, candidates, known, wide=True)
    # Each column is a person, who may have said nothing that is on the list. Leave out only numbers.
    with_text = [
        name
        for name in candidates
        if not all(text.replace(".", "").isdigit() for text in table.distinct(name) if text)
    ]
    return with_text or candidates


def _columns_with_words(table: Table, candidates: list[str], known: Matcher, *, wide: bool) -> list[str]:
    """The columns that hold words of the list. Unless the table is ``wide``, that with the most is first."""
    list_has_numbers = any(not any(map(str.isalpha, word)) for word in known.hierarchy.words[:_SAMPLE])

    def has_word(text: str) -> bool:
        return (list_has_numbers or any(map(str.isalpha, text))) and _has_words(text, known, 1)

    candidates = [name for name in candidates if not has_role(name, *_ROLES_WITHOUT_WORDS)]
    hits = {name: int(_sample(table, name).where(has_word).sum()) for name in candidates}
    most = max(hits.values(), default=0)
    found = []
    for name, count in hits.items():
        # In a wide table the last columns are nearly empty, so they need not rival the fullest.
        rivals_fullest = wide or 4 * count >= most
        if count and rivals_fullest and (count == most or 3 * count >= np.sum(~_sample(table, name).blank())):
            found.append(name)
    if not wide:
        found.sort(key=lambda name: -hits[name])
    # Perhaps nothing on the list was said. But a column "item" that holds only numbers holds no answers.
    by_name = named(tuple(candidates), "word")
    found = found or [name for name in by_name if not _holds_only_numbers(table, name)][:1]
    if not found:
        table.require_values(table.columns)
        raise InputError(
            "No column of {name} holds words of the hierarchy. Choose the word column from {columns}.",
            name=table.name,
            columns=short_list(map(repr, table.columns), 30),
        )
    return found


def _holds_only_numbers(table: Table, name: str) -> bool:
    texts = [text for text in table.distinct(name) if text.lower() not in MISSING]
    return bool(texts) and not any(map(str.isalpha, "".join(texts)))


def _choose_word_column(table: Table, with_words: list[str], notes: list[Message]) -> str:
    """Choose among the columns that hold words of the list, which come fullest first.

    There is a clear choice if they all spell the same answers, or if just one is named like a response.
    """
    if len(with_words) == 1:
        return with_words[0]
    named_response = named(tuple(with_words), "response")
    fullest_named_word = next((name for name in with_words if has_role(name, "word")), with_words[0])
    chosen = named_response[0] if named_response else fullest_named_word
    answers = np.char.lower(_sample(table, chosen).cells())
    answered = answers != ""

    def mostly_agrees(name: str) -> bool:
        agrees = np.char.lower(_sample(table, name).cells()) == answers
        return bool(2 * np.sum(agrees & answered) > np.sum(answered))

    are_numbered = len(reshaping.group_numbered_columns(with_words)) < len(with_words)
    if all(mostly_agrees(name) for name in with_words if name != chosen):
        chosen = fullest_named_word  # it has the fewest misspellings
    elif are_numbered or len(named_response) != 1:
        raise InputError(
            "Several columns of {name} hold words of the list: {columns}. Name one with --word, or use "
            "--layout rows if each row is a list, or --layout columns if each column is one.",
            name=table.name,
            columns=short_list(repr(name) for name in table.columns if name in with_words),
        )
    others = short_list(repr(name) for name in with_words if name != chosen)
    notes.append(
        Message("Words of the list are in {columns} too. To read those, use --word.", columns=others)
    )
    return chosen
