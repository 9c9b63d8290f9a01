"""Choosing the id columns that tell a table's sequences apart, and refusing rows that are no recalls."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal

import numpy as np

from ...common.arrays import Bools, Ints
from ...common.messages import InputError, Message
from ...common.words import fold
from ...recalls import Entries
from ..tables.names import has_role, named
from ..tables.table import Column, Table, short_list
from .folders import has_folder_per_person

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
            if counts_words(ids[name].take(kept), np.diff(sequence_numbers(others)) == 0):
                del ids[name]
                notes.append(
                    Message(
                        "{column} counts words, so it is not an id. If it is, use --id.", column=repr(name)
                    )
                )
    for name in table.bounds:
        if name in ids or (given and name.startswith("row")):
            continue
        if name.endswith("file") and not given and not named(tuple(ids), "participant"):
            ids = {name: table.column(name)} | ids  # the file stands for the participant, who comes first
        elif not ids or sequence_numbers([*ids, name]).max() > sequence_numbers(ids).max():
            ids[name] = table.column(name)
    return ids


def counts_words(column: Column, inside: Bools) -> Literal["", "rising", "restarting"]:
    """Whether a column goes up by one with each word, and if so, whether it also starts again.

    ``inside`` says of each row but the last whether the next row is in the same sequence.
    """
    not_a_number = -9  # far enough below 0 that no number is one more than it
    numbers = [int(text) if text.isdecimal() and len(text) < 10 else not_a_number for text in column.values]
    increases = np.diff(np.array(numbers)[column.codes])[inside]
    if len(increases) < 2 or np.any(increases == 0) or 2 * np.sum(increases == 1) <= len(increases):
        return ""
    return "restarting" if np.any(increases < 0) else "rising"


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
    phones of each word. A recording may also hold an interviewer's words. All would pass for recalled words.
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
        if fold(name) == "speaker" and _varies_inside_a_sequence(column, said):
            speakers = sorted(filter(None, column.present()))
            raise InputError(
                "There are several speakers: {names}. Keep one with --where {filter}.",
                names=short_list(speakers),
                filter=f"{name}={speakers[0]}",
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


def _varies_inside_a_sequence(column: Column, said: Entries) -> bool:
    filled = ~column.blank()
    return bool(np.any((np.diff(column.codes[filled]) != 0) & (np.diff(said.sequence[filled]) == 0)))


def _matching(column: Column, pattern: re.Pattern[str]) -> Bools:
    return column.where(lambda text: pattern.fullmatch(fold(text)))


def participant_columns(table: Table, ids: Sequence[str]) -> tuple[str, ...]:
    """The columns that together name a participant. With none, the first id column does."""
    if participant := named(tuple(ids), "participant"):
        return (participant[0], *named(tuple(ids), "cohort"))
    return ("folder",) if has_folder_per_person(table) else ()
