"""Several recall files, or a folder of them, as one table with a column of their names."""

import mimetypes
import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ...common.messages import InputError, Message
from ...common.words import fold
from ...recalls.matching import Matcher
from ..source import Limits, Upload, decode, load
from ..tables.names import named
from ..tables.table import Table, short_list
from ..tables.transcripts import format_of

_TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".tab")
_TRANSCRIPT_SUFFIXES = (".ann", ".par", ".textgrid")  # only its contents tell whether a .json file is one
_MOST_NOTES = 20
FOLDER_QUESTION = Message("If each folder is a person, use --participant folder; if a group, --by folder.")
# A folder that is named as people are in a study: "sub-01", "P7", "LTP093", "R1004D" or "12".
_PERSON_FOLDER = re.compile(
    r"sub-\w+|(subj(ect)?|sub|participant|patient|pp|id|[a-z]|[a-z]{2,4}(?=\d{3}))?[-_ ]?\d+[a-z]?",
    re.IGNORECASE,
)


def read_all(source: Any, read: Callable[[Any], Table], known: Matcher, limits: Limits) -> Table:
    """Parse one file, several files or folders, into one table.

    Of a folder that holds transcripts, only those are read. A file that has other columns than the rest and
    holds every word of the list is taken to be the hierarchy, and is left out. So is one that has other
    columns and no words at all.

    Args:
        source: As for `read_recalls`.
        read: Parses one file.
        known: Finds the words of the list.
        limits: They apply to each file, and to all the files together.

    Returns:
        The table. If it joins several files or comes from a transcript, a column names each row's file.
    """
    given = list(source) if _is_several(source) else [source]
    notes: list[Message] = []
    if len(given) == 1 and not _is_folder(given[0]):
        table = read(given[0])
        return _joined([table], table.name, notes) if table.timed and not table.sources else table

    files: list[Any] = []
    for one in given:
        files += _files_in(Path(one), limits, notes) if _is_folder(one) else [one]
    name = Message("The set of {count:,} files", count=len(files))
    tables = _read_each(files, name, read, limits)
    if not tables:
        raise InputError("{name} is empty.", name=name)

    if (hierarchy := _find_hierarchy(tables, known.hierarchy.words)) is not None:
        tables.remove(hierarchy)
        notes.append(
            Message("{name} holds the list itself, and was not read as recalls.", name=hierarchy.name)
        )
    if others := _tables_without_words(tables, known):
        tables = [table for table in tables if table not in others]
        names = short_list(table.name for table in others)
        notes.append(
            Message(
                "Tables with no words of the list, not read: {count:,} ({names}).",
                count=len(others),
                names=names,
            )
        )
    _refuse_two_transcripts_of_one_recording(tables)
    if unusual := _files_with_unusual_columns(tables):
        notes.append(
            Message("Files whose columns differ from the others': {names}.", names=short_list(unusual))
        )
    return _joined(tables, name, notes)


def _is_several(source: Any) -> bool:
    """A tuple is several files, unless it is one file's name and bytes."""
    if isinstance(source, tuple):
        return not isinstance(source[-1], bytes | bytearray)
    return isinstance(source, list)


def _is_path(source: Any) -> bool:
    return isinstance(source, str | os.PathLike)


def _is_folder(source: Any) -> bool:
    return _is_path(source) and os.path.isdir(source)


def _read_each(sources: list[Any], name: str, read: Callable[[Any], Table], limits: Limits) -> list[Table]:
    """Parse each file. A file on disk is named by its path below the folder that holds them all."""
    root = _common_folder([os.path.abspath(source) for source in sources if _is_path(source)])
    tables = []
    total_size = 0
    for source in sources:
        file = load(source, limits)
        total_size += len(file.data)
        limits.check_size(name, total_size)
        if _is_path(source):
            below_root = os.path.abspath(source)[len(root) :]
            file = Upload(below_root.replace(os.sep, "/").lstrip("/"), file.data)
        tables.append(read(file))
    all_columns = {column for table in tables for column in table.columns}
    limits.check_table(name, 1 + sum(map(len, tables)), len(all_columns))
    return tables


def _common_folder(paths: Sequence[str]) -> str:
    """The deepest folder that holds all the files, or "" if there is none, as for files on two drives."""
    try:
        return os.path.commonpath([os.path.dirname(path) for path in paths])
    except ValueError:
        return ""


def _column_set(table: Table) -> frozenset[str]:
    return frozenset(map(fold, table.columns))


def _count_column_sets(tables: list[Table]) -> Counter[frozenset[str]]:
    """How many files have each set of columns. Transcripts are not counted."""
    return Counter(_column_set(table) for table in tables if not table.timed)


def _files_with_unusual_columns(tables: list[Table]) -> list[str]:
    counts = _count_column_sets(tables)
    if not counts:
        return []
    usual, _ = counts.most_common(1)[0]
    return [table.name for table in tables if not table.timed and _column_set(table) != usual]


def _tables_without_words(tables: list[Table], known: Matcher) -> list[Table]:
    """Tables of another kind, such as a list of electrodes. An empty recall has the others' columns."""
    if len(_count_column_sets(tables)) < 2:
        return []

    def has_words(table: Table) -> bool:
        texts = (text[:200] for column in table.grid for text in column.values[:2000] if not text.isdigit())
        return any(answer in known for text in texts for answer in known.split(text))

    with_words: set[frozenset[str]] = set()
    for table in tables:
        if (columns := _column_set(table)) not in with_words and has_words(table):
            with_words.add(columns)
    return [
        table
        for table in tables
        if with_words
        and not (table.timed or _column_set(table) in with_words or named(table.columns, "word"))
    ]


def _refuse_two_transcripts_of_one_recording(tables: list[Table]) -> None:
    by_stem: dict[str, str] = {}
    for table in tables:
        earlier = (
            by_stem.setdefault(fold(os.path.splitext(table.name)[0]), table.name) if table.timed else None
        )
        if earlier and fold(earlier) != fold(table.name):
            raise InputError(
                "{one} and {other} seem to be two transcripts of one recording, which would count twice. "
                "Keep one of them, or rename it.",
                one=earlier,
                other=table.name,
            )


def _folders(table: Table) -> list[str]:
    """The folders of joined files, if they are in several."""
    folders = table.distinct("folder") if table.sources and "folder" in table.columns else []
    return folders if len(folders) > 1 else []


def has_folder_per_person(table: Table) -> bool:
    """Whether joined files are in folders that are named like participants."""
    folders = _folders(table)
    return bool(folders) and all(map(_PERSON_FOLDER.fullmatch, folders))


def has_unexplained_folders(table: Table) -> bool:
    """Whether joined files are in folders that could be either people or groups."""
    return bool(_folders(table)) and not (has_folder_per_person(table) or named(table.columns, "participant"))


def _find_hierarchy(tables: list[Table], words: Sequence[str]) -> Table | None:
    """The one table that looks like the hierarchy and shares its columns with no other, if there is one."""
    counts = _count_column_sets(tables)
    if len(counts) < 2:
        return None
    found = [one for one in tables if counts[_column_set(one)] == 1 and _looks_like_hierarchy(one, words)]
    return found[0] if len(found) == 1 else None


def _looks_like_hierarchy(table: Table, words: Sequence[str]) -> bool:
    """Whether a table has every word of the list in one column, and no participants or times."""
    wanted = set(map(fold, words))
    has_every_word = any(wanted <= set(map(fold, column.values)) for column in table.grid)
    return has_every_word and not any(named(table.columns, role) for role in ("participant", "time", "onset"))


def _files_in(folder: Path, limits: Limits, notes: list[Message]) -> list[Path]:
    """The files to read, at any depth, in the order of their names and numbers."""
    everything = [Path(parent, name) for parent, _, names in os.walk(folder) for name in names]
    visible = [path for path in everything if not _is_hidden(path.relative_to(folder))]
    chosen = without_par_copies([path for path in visible if _is_transcript(path, limits)])
    if not chosen:
        chosen = [path for path in visible if path.suffix.lower() in _TABLE_SUFFIXES]
    if not chosen:  # a text file can have any suffix, such as .dat
        chosen = [path for path in visible if not _is_recording(path) and _text_of(path, limits)]
    if not chosen:
        kinds = ", ".join([*_TABLE_SUFFIXES, *_TRANSCRIPT_SUFFIXES, ".json"])
        raise InputError("The folder {name} holds no {kinds} file.", name=folder.name, kinds=kinds)
    if skipped := sorted(path.name for path in set(visible) - set(chosen)):
        notes.append(
            Message("Files not read: {count:,} ({names}).", count=len(skipped), names=short_list(skipped))
        )
    # Shorter names come first, so that "2" is before "10".
    return sorted(chosen, key=lambda path: [(len(part), part) for part in path.parts])


def _is_hidden(path: Path) -> bool:
    """Whether a file or one of its folders is hidden. Excel's lock files start with "~$"."""
    return any(part.startswith((".", "~$")) for part in path.parts)


def _text_of(path: Path, limits: Limits) -> str:
    """A file's text. It is empty if the file is too large or is not text."""
    try:
        return decode(load(path, limits))[0]
    except InputError:
        return ""


def _is_recording(path: Path) -> bool:
    """Whether a file is named as sound or video. Such files are large, and not worth opening."""
    return (mimetypes.guess_type(path.name)[0] or "").startswith(("audio/", "video/"))


def _is_transcript(path: Path, limits: Limits) -> bool:
    if path.suffix.lower() != ".json":
        return path.suffix.lower() in _TRANSCRIPT_SUFFIXES
    text = _text_of(path, limits)
    is_silent = text.strip() == "[]"  # as faster-whisper's list of segments is
    return is_silent or format_of(Upload(path.name, b""), text) is not None


def without_par_copies(paths: list[Path]) -> list[Path]:
    """Leave out each .par file that has an .ann file of the same name, or that recall would count twice."""
    annotated = {path.with_suffix("") for path in paths if path.suffix.lower() == ".ann"}
    return [path for path in paths if path.suffix.lower() != ".par" or path.with_suffix("") not in annotated]


def _joined(tables: list[Table], name: str, notes: list[Message]) -> Table:
    """Stack the tables, and add the columns ``file`` and perhaps ``folder`` for each row's origin."""
    labels = _file_labels(tables)
    columns = _stacked_columns(tables, labels)
    notes += _notes_of_files(tables)

    taken = set(map(fold, columns))
    file_column = "source file" if "file" in taken else "file"
    table_of_row = np.repeat(np.arange(len(tables)), [len(table) for table in tables])
    columns[file_column] = [labels[index] for index in table_of_row]
    if "folder" not in taken and any("/" in label for label in labels):
        columns["folder"] = [
            label.partition("/")[0] if "/" in label else "" for label in columns[file_column]
        ]

    joined = Table.of(
        name,
        columns,
        np.concatenate([tables[0].numbers[:1], *(table.rows for table in tables)]),
        notes=tuple(notes),
        timed=all(table.timed for table in tables),
    )
    overlong = np.concatenate([[False], *(table.spills for table in tables)])
    return replace(
        joined, sources=tuple(tables), origin=table_of_row, overlong=overlong, bounds=(file_column,)
    )


def _file_labels(tables: list[Table]) -> list[str]:
    """The files' names, without their suffixes unless those are needed to tell two files apart."""
    stems = [os.path.splitext(table.name)[0] for table in tables]
    if _first_repeat(stems) is None:
        return stems
    names = [table.name for table in tables]
    if (repeat := _first_repeat(names)) is not None:
        raise InputError("{name} is given twice. Each file needs a name of its own.", name=repeat)
    return names


def _first_repeat(names: list[str]) -> str | None:
    seen = set()
    for name in names:
        if fold(name) in seen:
            return name
        seen.add(fold(name))
    return None


def _stacked_columns(tables: list[Table], labels: list[str]) -> dict[str, list[str]]:
    """The cells of all the tables, by column. Columns match by folded name, and keep their first spelling.

    A file that lacks a column gets empty cells there. In the column of participants, it gets its own label.
    """
    spellings = {fold(column): column for table in reversed(tables) for column in table.columns}
    participants = named(tuple(spellings.values()), "participant")
    participant_key = fold(participants[0]) if participants else None

    stacked: dict[str, list[str]] = {fold(column): [] for table in tables for column in table.columns}
    for table, label in zip(tables, labels, strict=True):
        in_this_file = {fold(column): column for column in table.columns}
        for key, cells in stacked.items():
            if key in in_this_file:
                cells += table.column(in_this_file[key]).cells()
            else:
                filler = label if key == participant_key else ""
                cells += [filler] * len(table)
    return {spellings[key]: cells for key, cells in stacked.items()}


def _notes_of_files(tables: list[Table]) -> list[Message]:
    """The tables' own notes. Each is given once, with the files that it is about."""
    files_by_note: dict[Message, list[str]] = {}
    for table in tables:
        for note in table.notes:
            files_by_note.setdefault(note, []).append(table.name)
    return [
        Message("{name}: {cause}", name=short_list(files, 3), cause=note)
        for note, files in list(files_by_note.items())[:_MOST_NOTES]
    ]


def require_columns(table: Table, columns: Iterable[str]) -> None:
    """Refuse joined files if one lacks any of these columns. Such a file is most often not a recall file."""
    required = {fold(column): column for column in columns if column not in table.bounds}
    for key, column in required.items():
        if lacking := [file.name for file in table.sources if key not in _column_set(file)]:
            raise InputError(
                "The column {column} is missing from {names}.", column=repr(column), names=short_list(lacking)
            )
