"""Several recall files, or a folder of them, as one table with a column of their names."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ..messages import InputError, Message
from ..words import fold
from .names import named
from .source import Limits, Upload, load
from .table import Table, listed

_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".ann", ".textgrid", ".json")


def read_all(source: Any, read: Callable[[Any], Table], words: Sequence[str], limits: Limits) -> Table:
    """Parse one file, several files or folders, into one table.

    Of a folder that holds transcripts, only those are read. A file that has other columns than the rest and
    holds every word of the list is taken to be the hierarchy, and is left out.

    Args:
        source: As for `read_recalls`.
        read: Parses one file.
        words: The words of the list.
        limits: They apply to each file, and to all the files together.

    Returns:
        The table. If it joins several files or comes from a transcript, a column names each row's file.
    """
    many = isinstance(source, list) or (
        isinstance(source, tuple) and not isinstance(source[-1], bytes | bytearray)
    )
    given, notes = list(source) if many else [source], list[Message]()
    if not any(map(_is_folder, given)) and len(given) == 1:
        table = read(given[0])
        return _joined([table], table.name, notes) if table.timed and not table.sources else table
    paths = [path for one in given for path in (_inside(Path(one), notes) if _is_folder(one) else [one])]
    on_disk = [os.path.abspath(path) for path in paths if isinstance(path, str | os.PathLike)]
    root, tables, size = _common_folder(on_disk), [], 0
    whole = Message("The set of {count:,} files", count=len(paths))
    for path in paths:
        file = load(path, limits)
        limits.check_size(whole, size := size + len(file.data))
        if isinstance(path, str | os.PathLike):
            file = Upload(os.path.abspath(path)[len(root) :].replace(os.sep, "/").lstrip("/"), file.data)
        tables.append(read(file))
    limits.check_table(
        whole, 1 + sum(map(len, tables)), len({name for one in tables for name in one.columns})
    )
    if not tables:
        raise InputError("{name} is empty.", name=whole)
    shapes = Counter(_shape(table) for table in tables if not table.timed)
    lists = [one for one in tables if len(shapes) > 1 and shapes[_shape(one)] == 1 and _is_list(one, words)]
    if len(lists) == 1:
        tables.remove(lists[0])
        del shapes[_shape(lists[0])]
        notes.append(
            Message("{name} holds the list itself, and was not read as recalls.", name=lists[0].name)
        )
    if unlike := [one.name for one in tables if not one.timed and _shape(one) != shapes.most_common(1)[0][0]]:
        notes.append(Message("Files whose columns differ from the others': {names}.", names=listed(unlike)))
    return _joined(tables, whole, notes)


def _common_folder(paths: Sequence[str]) -> str:
    """The deepest folder that holds all the files, or "" if there is none, as for files on two drives."""
    try:
        return os.path.commonpath([os.path.dirname(path) for path in paths])
    except ValueError:
        return ""


def _shape(table: Table) -> frozenset[str]:
    return frozenset(map(fold, table.columns))


def _is_list(table: Table, words: Sequence[str]) -> bool:
    """Whether a table is the hierarchy itself: it has every word, and no participants or times."""
    whole = any({*map(fold, words)} <= {*map(fold, column.values)} for column in table.grid)
    return whole and not any(named(table.columns, role) for role in ("participant", "time", "onset"))


def _is_folder(source: Any) -> bool:
    return isinstance(source, str | os.PathLike) and os.path.isdir(source)


def _inside(folder: Path, notes: list[Message]) -> list[Path]:
    """The files to read, at any depth, in the order of their names and numbers."""
    found = [Path(home, name) for home, _, names in os.walk(folder) for name in names]
    found = [
        path for path in found if not any(p.startswith((".", "~$")) for p in path.parts[len(folder.parts) :])
    ]
    usable = [path for path in found if path.suffix.lower() in _SUFFIXES]
    timed = [path for path in usable if path.suffix.lower() in (".ann", ".textgrid")]
    timed += [path for path in usable if path.suffix.lower() == ".json" and b'"start"' in path.read_bytes()]
    if not (chosen := timed or [path for path in usable if path.suffix.lower() != ".json"]):
        raise InputError(
            "The folder {name} holds no {kinds} file.", name=folder.name, kinds=listed(_SUFFIXES, 9)
        )
    if skipped := sorted(path.name for path in set(found) - set(chosen)):
        notes.append(
            Message("Files not read: {count:,} ({names}).", count=len(skipped), names=listed(skipped))
        )
    return sorted(chosen, key=lambda path: [(len(part), part) for part in path.parts])


def _joined(tables: list[Table], name: str, notes: list[Message]) -> Table:
    """Stack the tables, matching their columns by name, and add the columns ``file`` and perhaps ``folder``.

    If only some files have a column of participants, the others get their file's name in that column.
    """
    stems = [os.path.splitext(table.name)[0] for table in tables]
    stems = stems if len(set(map(fold, stems))) == len(stems) else [table.name for table in tables]
    if len(set(map(fold, stems))) < len(stems):
        twice = next(stem for at, stem in enumerate(stems) if fold(stem) in map(fold, stems[:at]))
        raise InputError("{name} is given twice. Each file needs a name of its own.", name=twice)
    names = {fold(column): column for table in reversed(tables) for column in table.columns}
    columns: dict[str, list[str]] = {key: [] for table in tables for key in map(fold, table.columns)}
    person = [*map(fold, named(tuple(names.values()), "participant")[:1])]
    for table, stem in zip(tables, stems, strict=True):
        own = {fold(column): column for column in table.columns}
        for key, cells in columns.items():
            cells += table.column(own[key]).cells() if key in own else [stem * (key in person)] * len(table)
    origin = np.repeat(np.arange(len(tables)), [len(table) for table in tables])
    file = "file" if "file" not in columns else "source file"
    told: dict[Message, list[str]] = {}
    for table in tables:
        for note in table.notes:
            told.setdefault(note, []).append(table.name)
    for note, files in list(told.items())[:20]:
        notes.append(Message("{name}: {cause}", name=listed(files, 3), cause=note))
    added = {file: [stems[at] for at in origin]}
    if "folder" not in columns and any("/" in stem for stem in stems):
        added["folder"] = [stem.partition("/")[0] * ("/" in stem) for stem in added[file]]
        notes.append(
            Message("If each folder is a person, use --participant folder; if a group, --by folder.")
        )
    joined = Table.of(
        name,
        {names[key]: cells for key, cells in columns.items()} | added,
        np.concatenate([tables[0].numbers[:1], *(table.rows for table in tables)]),
        notes=tuple(notes),
        timed=all(table.timed for table in tables),
    )
    overlong = np.concatenate([[False], *(table.spills for table in tables)])
    return replace(joined, sources=tuple(tables), origin=origin, overlong=overlong, bounds=(file,))


def require_columns(table: Table, columns: Iterable[str]) -> None:
    """Refuse joined files if one lacks any of these columns. Such a file is most often not a recall file."""
    for key in {fold(column): column for column in columns if column not in table.bounds}.items():
        if lacking := [one.name for one in table.sources if key[0] not in map(fold, one.columns)]:
            raise InputError(
                "The column {column} is missing from {names}.", column=repr(key[1]), names=listed(lacking)
            )
