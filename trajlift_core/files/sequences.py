"""Choosing the id columns, which tell the sequences of a recall table apart, and checking that choice."""

import re
from collections.abc import Iterable, Iterator

import numpy as np

from ..arrays import Bools, Ints
from ..findings import FINDINGS
from ..messages import InputError, Message
from ..recalls import Entries
from ..words import fold
from .names import has_role, named
from .table import Column, Table

# The values with which an event file marks the rows of its study phase, and those of its recall phase.
_STUDY = re.compile(r"stud(y|ied)|encod(e|ing)|present(ed|ation)?|learn(ing)?|word|学习")
_RECALL = re.compile(r"(free|immediate|delayed)?_?recall(ed)?|rec_?word|test|retriev(al|e)|回忆")
# The values with which an aligner's table marks its rows of phones, and those of words.
_PHONES = re.compile(r"(.*\W)?(phones?|phonemes?|syllables?|mau)")
_WORDS = re.compile(r"(.*\W)?(words?|ort)")


def number_groups(codes: list[Ints]) -> Ints:
    """Give the same number to rows that agree in every array of codes. Numbers go in order of appearance.

    >>> number_groups([np.array([7, 7, 3, 7]), np.array([1, 2, 1, 1])]).tolist()
    [0, 1, 2, 0]
    """
    # Equal rows mostly come in runs, so only the first row of each run is sorted.
    starts_run = np.any([np.diff(column, prepend=-1) != 0 for column in codes], axis=0)
    group_of_run = first_run = np.zeros(starts_run.sum(), dtype=np.intp)
    for column in codes:
        combined = group_of_run * (column.max() + 1) + column[starts_run]
        _, first_run, group_of_run = np.unique(combined, return_index=True, return_inverse=True)
    order_of_appearance = np.argsort(np.argsort(first_run))
    return order_of_appearance[group_of_run][np.cumsum(starts_run) - 1]


def usual_ids(table: Table) -> tuple[str, ...]:
    """The columns whose names suggest an id: the likeliest for the participant, and all for the list."""
    return (*named(table.columns, "participant")[:1], *named(table.columns, "list"))


def choose_ids(
    table: Table, kept: Ints, given: tuple[str, ...] | None, notes: list[Message]
) -> dict[str, Column]:
    """Choose the id columns.

    They are the ``given`` ones, or else those with usual names. A column of ``table.bounds``, such as
    ``file``, is added if a sequence would otherwise run from one file or list into the next.

    Args:
        table: The table, with a row per word.
        kept: The indices of the rows that passed the filters.
        given: The id columns that the user named, or None.
        notes: Remarks for the user are appended here.

    Returns:
        The columns by name, with merged cells filled in and with one spelling for each id.
    """
    ids = {name: _id_column(table, name, notes) for name in (usual_ids(table) if given is None else given)}

    def sequence_numbers(names: Iterable[str]) -> Ints:
        """The sequence of each kept row, if these columns were the ids."""
        codes = [ids.get(name, table.column(name)).codes[kept] for name in names]
        return number_groups([np.zeros_like(kept), *codes])

    if given is None:
        # A column such as "trial" may go up by one with each word. Then it does not tell sequences apart.
        for name in reversed(list(ids)):
            others = [other for other in (*ids, *table.bounds) if other != name]
            increases = _increases(ids[name].take(kept))[np.diff(sequence_numbers(others)) == 0]
            mostly_by_one = 2 * np.sum(increases == 1) > len(increases)
            if len(increases) > 1 and np.all(increases != 0) and mostly_by_one:
                del ids[name]
                notes += _counts_words(name, restarts=bool(np.any(increases < 0)))
    for name in table.bounds:
        if name in ids or (given and name.startswith("row")):
            continue
        if name.endswith("file") and not given and not named(tuple(ids), "participant"):
            ids = {name: table.column(name)} | ids  # the file stands for the participant, who comes first
        elif not ids or sequence_numbers([*ids, name]).max() > sequence_numbers(ids).max():
            ids[name] = table.column(name)
    return ids


def _increases(column: Column) -> Ints:
    """How much a column's whole number rises from each row to the next."""
    not_a_number = -9  # far enough below 0 that no number is one more than it
    numbers = [int(text) if text.isdecimal() and len(text) < 10 else not_a_number for text in column.values]
    return np.diff(np.array(numbers)[column.codes])


def _counts_words(name: str, *, restarts: bool) -> Iterator[Message]:
    """The notes for a column that is not used as an id because it counts the words."""
    yield Message("{column} counts words, so it is not an id. If it is, use --id.", column=repr(name))
    if restarts:
        yield Message("{column} starts again inside a sequence. An id may be missing.", column=repr(name))


def _id_column(table: Table, name: str, notes: list[Message]) -> Column:
    """A column with its merged cells filled in, and with one spelling for ids such as "P1" and "p1"."""
    column = table.column(name)
    filled = column.filled_down()
    if filled is not column:
        notes.append(Message("Empty cells in {column} take the value above them.", column=repr(name)))
    own_code = np.arange(len(filled.values))
    keys = Column.of(map(fold, filled.values)).codes
    first_spelling = np.unique(keys, return_index=True)[1][keys]
    if table.header:  # the header is value 0, and no id may take its spelling
        first_spelling = np.where(first_spelling == 0, own_code, first_spelling)
    respelled = np.flatnonzero(first_spelling != own_code)
    if respelled.size:
        notes.append(
            Message(
                "In {column}, ids such as {one} and {other} count as the same.",
                column=repr(name),
                one=repr(filled.values[first_spelling[respelled[0]]]),
                other=repr(filled.values[respelled[0]]),
            )
        )
    return Column(filled.values, first_spelling[filled.codes])


def refuse_other_rows(table: Table, said: Entries, columns: Iterable[str]) -> None:
    """Refuse a table in which one of these columns marks some rows as something other than recalled words.

    An event file also lists the words that were shown for study, and an aligner's table also lists the
    phones of each word. Both would pass for recalled words.
    """
    for name in columns:
        column = table.column(name).take(said.places)
        if len(column.values) > 100:  # too varied to name a kind of row
            continue
        study, recall = _matching(column, _STUDY), _matching(column, _RECALL)
        in_one_sequence = np.intersect1d(said.sequence[study], said.sequence[recall]).size
        if study.any() and recall.any() and (in_one_sequence or has_role(name, "phase")):
            raise InputError(
                "Row {row} is a study row: {column} is {value}. Keep the recalls with --where {filter}.",
                row=table.cite_rows(said.places[study][:1]),
                column=repr(name),
                value=repr(column.take(study).cells()[0]),
                filter=f"{name}={column.take(recall).cells()[0]}",
            )
        phones, words = _matching(column, _PHONES), _matching(column, _WORDS)
        if phones.any() and words.any():
            raise InputError(
                "Row {row} is part of a word: {column} is {value}. Keep the words with --where {filter}.",
                row=table.cite_rows(said.places[phones][:1]),
                column=repr(name),
                value=repr(column.take(phones).cells()[0]),
                filter=f"{name}={column.take(words).cells()[0]}",
            )


def _matching(column: Column, pattern: re.Pattern[str]) -> Bools:
    return column.where(lambda text: pattern.fullmatch(fold(text)))


def warnings_about_ids(
    table: Table, said: Entries, ids: Iterable[str], unused: list[str], kind: str | None
) -> Iterator[Message]:
    """Signs that the id columns are wrong. ``unused`` are the columns that are no id, word or time."""
    same_sequence = np.diff(said.sequence) == 0
    out_of_order = np.diff(said.places) < 0
    if out_of_order.any():
        # Find where a sequence resumes, after rows of other sequences.
        rank_in_file = np.unique(said.places, return_inverse=True)[1]
        resumed = said.places[1:][same_sequence & (np.diff(rank_in_file) > 1)]
        yield Message(
            "In row {row} an id comes back after other ids. Its rows were joined. "
            "If they are different lists, add an id column.",
            row=table.cite_rows([resumed.min() if resumed.size else said.places[np.argmax(out_of_order)]]),
        )
    if kind == "onset" and np.sum(said.pauses < 0) > 0.05 * np.sum(~np.isnan(said.pauses)):
        yield Message(
            "Onsets often go backwards. An id column may be missing, the rows may be out of order, "
            "or the column may hold pauses."
        )
    if len(same_sequence) > 1 and not same_sequence.any():
        yield Message("Every sequence has just one word. Check the id columns, and the layout.")
    if warning := _missing_id_warning(table, said.take(said.words >= 0), ids, unused):
        yield warning


def _missing_id_warning(
    table: Table, on_list: Entries, ids: Iterable[str], unused: list[str]
) -> Message | None:
    """A warning if several lists seem to have been read as one sequence. Many repeated words suggest that."""

    def repeats_if_split_by(name: str) -> float:
        column = table.column(name).take(on_list.places)
        if 2 * np.count_nonzero(np.diff(column.codes)) > len(column.codes):
            return np.inf  # it changes too often to name lists
        sequence = number_groups([on_list.sequence, column.codes])
        return len(sequence) - len(np.unique(sequence * (on_list.words.max() + 1) + on_list.words))

    repeats = np.count_nonzero(on_list.findings & FINDINGS["repeat"])
    many_repeats = repeats > 1 and 10 * repeats > len(on_list.words)
    if many_repeats and unused:
        best = min(unused, key=repeats_if_split_by)
        if 3 * repeats_if_split_by(best) <= 2 * repeats:  # it removes at least a third of them
            return Message(
                "{count:,} words repeat inside their sequence. {column} would split them: use --id {ids}.",
                count=repeats,
                column=repr(best),
                ids=",".join([*ids, best]),
            )
    if many_repeats and 4 * repeats > len(on_list.words):
        return Message(
            "{count:,} words repeat inside their sequence. An id column may be missing.", count=repeats
        )
    first = table.columns[0]
    if (
        not ids
        and on_list.words.size
        and first in unused
        and len(table.distinct(first)) > 1
        and repeats_if_split_by(first) < np.inf
    ):
        return Message(
            "All rows were read as one sequence. If {column} names people or lists, use --id.",
            column=repr(first),
        )
    return None
