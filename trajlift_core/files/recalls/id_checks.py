"""Checks that the id columns tell the sequences apart, so that no two people or lists are read as one.

A table that shows signs of that is refused. Some signs may have an innocent cause. Those are only a warning
if the user has named the id columns, and so has looked at them.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from ...common.arrays import Bools
from ...common.messages import InputError, Message
from ...common.words import fold
from ...hierarchy import Hierarchy
from ...recalls import Entries
from ...recalls.findings import FINDINGS
from ..tables.names import has_role
from ..tables.table import Table
from .sequences import counts_words, number_groups

_FEW = 0.05  # up to this share of the steps or the sequences, going back in time is taken for a slip


def check_ids(
    table: Table,
    hierarchy: Hierarchy,
    said: Entries,
    ids: Sequence[str],
    unused: Sequence[str],
    *,
    are_given: bool,
    has_onsets: bool,
) -> Iterator[Message]:
    """Refuse ids that join people or lists, and give a warning for each doubt that remains.

    Args:
        table: The table, with a row per word.
        hierarchy: The list.
        said: The table's words in the order of their sequences, with pauses that may be negative.
        ids: The id columns.
        unused: The columns that are no id, word or time.
        are_given: Whether the user has named the id columns.
        has_onsets: Whether the pauses were taken from onsets.
    """
    steps = _Steps(said, has_onsets)
    group_names = {fold(name) for path in set(hierarchy.paths) for name in path}
    is_pooled_on_purpose = False
    for name in unused:
        if (changes := _changes_between_lists(table, steps, name, group_names)) is None:
            continue
        if are_given and has_role(name, "list"):
            is_pooled_on_purpose = True
            continue
        raise InputError(
            "In row {row}, {column} changes while the id stays the same, so two people or lists would be "
            "joined. Use --id {ids}.",
            row=steps.first_row(table, changes),
            column=repr(name),
            ids=",".join([*ids, name]),
        )
    starts_again = steps.resumes & steps.goes_back
    if starts_again.sum() > np.sum(steps.resumes & steps.goes_on) and not is_pooled_on_purpose:
        raise InputError(
            "In row {row} an id comes back after other ids, and its onsets start again. Give each person and "
            "list an id of its own, or name more columns with --id.",
            row=steps.first_row(table, starts_again),
        )

    for doubt in _doubts(table, steps, ids, unused):
        if not are_given:
            raise InputError(
                "{doubt} If the ids are right, confirm them with --id {ids}.",
                doubt=doubt,
                ids=",".join(ids) or '""',
            )
        yield doubt
    if len(steps.inside) > 1 and not steps.inside.any():
        yield Message("Every sequence has just one word. Check the id columns, and the layout.")
    repeats = np.count_nonzero(said.findings & FINDINGS["repeat"])
    if repeats > 1 and 4 * repeats > np.count_nonzero(said.words >= 0):
        yield Message(
            "{count:,} words repeat inside their sequence. An id column may be missing.", count=repeats
        )


class _Steps:
    """What happens from each word to the next. Each array has an entry for every word but the last.

    Attributes:
        inside: Whether the next word is in the same sequence.
        resumes: Whether it is, but rows of other sequences stand between the two. This is never so in a
            table that is sorted by position, where it would say nothing.
        goes_on, goes_back: Whether it is, and its onset is later, or earlier.
    """

    def __init__(self, said: Entries, has_onsets: bool) -> None:
        self.said = said
        self.inside = np.diff(said.sequence) == 0
        self.resumes = np.zeros_like(self.inside)
        if np.any(np.diff(said.places) < 0):
            rank_in_file = np.unique(said.places, return_inverse=True)[1]
            resumes = self.inside & (np.diff(rank_in_file) > 1)
            self.resumes = resumes & self.is_rare(resumes)
        self.goes_on = self.inside & has_onsets & (said.pauses[:-1] >= 0)
        self.goes_back = self.inside & has_onsets & (said.pauses[:-1] < 0)

    def first_row(self, table: Table, chosen: Bools) -> str:
        """The first row in the file at which one of some steps ends."""
        return table.cite_rows([self.said.places[1:][chosen].min()])

    def is_rare(self, chosen: Bools) -> bool:
        """Whether some steps are few enough to lie between lists."""
        return bool(2 * chosen.sum() <= self.inside.sum())

    def restarts(self) -> Bools:
        """Where two onsets in a row are earlier than the two before them. One slip cannot cause that."""
        pauses = np.where(self.inside, self.said.pauses[:-1], np.nan)
        before, after = np.append(np.nan, pauses[:-1]), np.append(pauses[1:], np.nan)
        return self.goes_back & (before > 0) & (after > 0) & (before + pauses + after < 0)


def _changes_between_lists(table: Table, steps: _Steps, name: str, group_names: set[str]) -> Bools | None:
    """The steps at which a column changes, if it seems to tell apart people or lists that have one id."""
    breaks = steps.goes_back | steps.resumes
    describes_people = has_role(name, "cohort", "trait")
    if not (describes_people or breaks.any()):
        return None
    column = table.column(name).filled_down().take(steps.said.places)
    keys, is_filled = column.folded(), ~column.blank()
    changes = steps.inside & (np.diff(keys) != 0) & is_filled[:-1] & is_filled[1:]
    if not (changes.any() and steps.is_rare(changes)):
        return None
    if 10 * np.sum(changes & ~breaks) <= changes.sum():
        return changes
    if not describes_people:
        return None
    # A column "group" may also hold each word's category. It then names categories, or returns to a value.
    names_categories = not group_names.isdisjoint(map(fold, column.present()))
    sequence = steps.said.sequence[is_filled]
    distinct_values = number_groups([sequence, keys[is_filled]]).max() + 1
    returns = distinct_values < len(np.unique(sequence)) + changes.sum()
    return None if names_categories or returns else changes


def _doubts(table: Table, steps: _Steps, ids: Sequence[str], unused: Sequence[str]) -> Iterator[Message]:
    """Signs of a missing id column that may also have another cause."""
    said = steps.said
    if (unexplained := steps.resumes & ~steps.goes_on).any():
        yield Message(
            "In row {row} an id comes back after other ids. If those rows are another person or list, an id "
            "column is missing.",
            row=steps.first_row(table, unexplained),
        )
    count = steps.goes_back.sum()
    if (count > 1 and count > _FEW * (count + steps.goes_on.sum())) or (
        steps.restarts().sum() > _FEW * (said.sequence[-1] + 1)
    ):
        yield Message(
            "Onsets go backwards, first in row {row}. An id column may be missing, the rows may be out of "
            "order, or the column may hold pauses.",
            row=steps.first_row(table, steps.goes_back),
        )
    for name in unused:
        if (
            has_role(name, "list")
            and counts_words(table.column(name).take(said.places), steps.inside) == "restarting"
        ):
            yield Message("{column} starts again inside a sequence. An id may be missing.", column=repr(name))
    yield from _missing_column(table, said.take(said.words >= 0), ids, unused)


def _missing_column(
    table: Table, on_list: Entries, ids: Sequence[str], unused: Sequence[str]
) -> Iterator[Message]:
    """Name a column that seems to split what was read as one sequence. Many repeated words suggest that."""

    def repeats_if_split_by(name: str) -> float:
        column = table.column(name).take(on_list.places)
        if 2 * np.count_nonzero(np.diff(column.codes)) > len(column.codes):
            return np.inf  # it changes too often to name lists
        sequence = number_groups([on_list.sequence, column.codes])
        return len(sequence) - len(np.unique(sequence * (on_list.words.max() + 1) + on_list.words))

    repeats = np.count_nonzero(on_list.findings & FINDINGS["repeat"])
    if repeats > 1 and 10 * repeats > len(on_list.words) and unused:
        best = min(unused, key=repeats_if_split_by)
        if 3 * repeats_if_split_by(best) <= 2 * repeats:  # it removes at least a third of them
            yield Message(
                "{count:,} words repeat inside their sequence. {column} would split them: use --id {ids}.",
                count=repeats,
                column=repr(best),
                ids=",".join([*ids, best]),
            )
            return
    first = table.columns[0]
    may_name_people = first in unused and not has_role(first, "level") and len(table.distinct(first)) > 1
    if not ids and on_list.words.size and may_name_people and repeats_if_split_by(first) < np.inf:
        yield Message(
            "No column is named like an id. If {column} names people or lists, use --id {ids}.",
            column=repr(first),
            ids=first,
        )
