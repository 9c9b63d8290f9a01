"""Sorts the files of a study, which arrive together, into the hierarchy, the recalls and the rest.

slots.py defines a *slot*, and says which slot one file implies.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from trajlift_core import InputError
from trajlift_core.common.messages import Message
from trajlift_core.common.words import fold
from trajlift_core.files.recalls.folders import without_par_copies
from trajlift_core.files.tables.names import is_usual_column_name
from trajlift_core.files.tables.table import Table

from . import slots
from .inbox import File

_LIST_SLOTS = ("hierarchy", "model")  # a saved model holds a hierarchy
_FEWEST_ALIKE = 3  # this many unknown files of one shape are taken for recalls, a file for each person


class _Shape(NamedTuple):
    """What files of one kind have in common. ``column_names`` has only those that are usual in a header."""

    suffix: str
    column_count: int
    column_names: frozenset[str]


@dataclass
class SortedFiles:
    """What each of the files is taken to be.

    Attributes:
        word_list: The hierarchy, a settings file or a saved model.
        is_list_guessed: Whether that file is taken for the hierarchy only because no other file is.
        recalls: All the files of recalls, as one.
        recalls_table: Those recalls as they were parsed for sorting, if they are one table.
        unclear: The files about which the visitor must be asked.
        unreadable: For each file that cannot be used, its name and the reason.
    """

    word_list: File | None = None
    is_list_guessed: bool = False
    recalls: File | None = None
    recalls_table: Table | None = None
    aliases: list[File] = field(default_factory=list)
    graph: File | None = None
    unclear: list[File] = field(default_factory=list)
    unreadable: list[tuple[str, Message]] = field(default_factory=list)

    @property
    def files(self) -> list[File]:
        """All but the unreadable ones."""
        files = (self.word_list, self.recalls, *self.aliases, self.graph, *self.unclear)
        return [file for file in files if file]


def sort_files(upload: File, earlier_slots: Mapping[str, str], *, has_own_list: bool) -> SortedFiles:
    """Work out what each file of an upload is.

    A file that could be several things is taken for a new version of the visitor's file of that name, if
    ``earlier_slots`` has one. Otherwise it is the hierarchy or the recalls, whichever the upload lacks. It is
    not taken for a hierarchy if the visitor already has one.
    """
    study = SortedFiles()
    by_slot, unknown = _group(upload, earlier_slots, study)
    lists = [index for slot in _LIST_SLOTS for index in by_slot[slot]]
    recalls = by_slot["recalls"]
    if not recalls:
        recalls = [index for group in unknown if len(group) >= _FEWEST_ALIKE for index in group]
        unknown = [group for group in unknown if len(group) < _FEWEST_ALIKE]
    if len(unknown) == 1 and lists and not recalls:
        recalls += unknown.pop()
    elif len(unknown) == 1 and len(unknown[0]) == 1 and recalls and not (lists or has_own_list):
        lists += unknown.pop()
        study.is_list_guessed = True

    unclear = [[index] for group in unknown for index in group]
    if len(lists) == 1:
        study.word_list = upload.select(lists)
    else:
        unclear += [[index] for index in lists]
    if len(by_slot["graph"]) == 1:
        study.graph = upload.select(by_slot["graph"])
    else:
        unclear += [[index] for index in by_slot["graph"]]
    study.recalls = upload.select(sorted(recalls)) if recalls else None
    if len(recalls) > 1:
        study.recalls_table = None
    study.aliases = [upload.select([index]) for index in by_slot["aliases"]]
    study.unclear = [upload.select(indices) for indices in sorted(unclear)]
    return study


def _group(
    upload: File, earlier_slots: Mapping[str, str], study: SortedFiles
) -> tuple[dict[str, list[int]], list[list[int]]]:
    """The indices of the files by slot, and those that imply no slot, in groups of one shape."""
    by_slot: dict[str, list[int]] = defaultdict(list)
    by_shape: dict[_Shape, list[int]] = defaultdict(list)
    shapes_of_recalls = set()
    files = upload.split()
    wanted = set(without_par_copies([Path(file.name) for file in files]))
    for index, file in enumerate(files):
        if Path(file.name) not in wanted:
            continue
        try:
            slot, table = slots.guess(file)
        except InputError as error:
            study.unreadable.append((file.name, error.message))
            continue
        slot = slot or earlier_slots.get(file.name)
        shape = _shape(file, table)
        if slot == "recalls":
            study.recalls_table = table
        if slot:
            by_slot[slot].append(index)
        else:
            by_shape[shape].append(index)
        if slot == "recalls" and shape.column_names:
            shapes_of_recalls.add(shape)

    for shape in shapes_of_recalls:  # the file of someone who recalled nothing has only the others' header
        by_slot["recalls"] += by_shape.pop(shape, [])
    return by_slot, list(by_shape.values())


def _shape(file: File, table: Table | None) -> _Shape:
    columns = () if table is None else table.columns
    usual_names = frozenset(fold(name) for name in columns if is_usual_column_name(name))
    return _Shape(file.upload.suffix, len(columns), usual_names)
