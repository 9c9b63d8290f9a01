"""Uploads and typed text, which arrive in pieces and are only ever held in memory."""

import base64
import gc
import itertools
import threading
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any
from weakref import WeakSet

from trajlift_core import InputError
from trajlift_core.common.messages import Message
from trajlift_core.files.source import Upload, decode

from .limits import APP_LIMITS, MOST_ALIAS_TABLES, MOST_FILES, upload_budget

# For each visitor. A page that reconnects sends all its files before any is taken.
_MOST_WAITING = 10 + MOST_ALIAS_TABLES


class File:
    """An uploaded file. It counts against the server's budget for as long as anything refers to it.

    Attributes:
        id: The browser's name for it, under which it can be sent again. For some of an upload's files, their
            indices follow a slash, as in "k3x9/0,2".
        parts: If it is several files end to end, the name and size of each.
    """

    def __init__(self, id: str, name: str, size: int) -> None:
        self.id = id
        self.name = name
        self.size = size
        self.data = b""
        self.parts: list[tuple[str, int]] = []

    @property
    def upload(self) -> Upload:
        return Upload(self.name, self.data)

    @property
    def uploads(self) -> list[Upload]:
        ends = itertools.accumulate(size for _, size in self.parts)
        pairs = zip(self.parts, ends, strict=True)
        return [Upload(name, self.data[end - size : end]) for (name, size), end in pairs] or [self.upload]

    @property
    def text(self) -> str:
        return decode(self.upload)[0]

    @property
    def is_model(self) -> bool:
        """A saved model may have any name. It opens with the length of its JSON header, in eight bytes."""
        return self.upload.suffix == ".safetensors" or self.data[4:9] == b"\0\0\0\0{"

    def came_with(self, other: "File") -> bool:
        """Whether the two were dropped together."""
        return upload_id(self.id) == upload_id(other.id)

    def is_version_of(self, other: "File") -> bool:
        """Whether it has the same name, or for several files the same names, in any order."""
        return self._names == other._names

    @property
    def _names(self) -> set[str]:
        return {name for name, _ in self.parts} or {self.name}

    def split(self) -> list["File"]:
        """Each of its files on its own."""
        if not self.parts:
            return [self]
        return [
            self._holding([index], [upload])
            for index, upload in zip(self._indices, self.uploads, strict=True)
        ]

    @property
    def _indices(self) -> list[int]:
        """Which files of its upload it holds."""
        listed = self.id.partition("/")[2]
        return [*map(int, listed.split(","))] if listed else [*range(len(self.parts))]

    def select(self, indices: Sequence[int]) -> "File":
        """Some of its files, as one. ``indices`` count its own files from 0."""
        if not self.parts:
            return self
        uploads, in_upload = self.uploads, self._indices
        return _counted(self._holding([in_upload[at] for at in indices], [uploads[at] for at in indices]))

    def joined_with(self, other: "File") -> "File":
        """These files and others of the same upload, as one."""
        indices = [*self._indices, *other._indices]
        return _counted(self._holding(indices, [*self.uploads, *other.uploads]))

    def _holding(self, indices: Sequence[int], uploads: Sequence[Upload]) -> "File":
        data = b"".join(upload.data for upload in uploads)
        name = uploads[0].name if len(uploads) == 1 else _name_of_set(len(uploads))
        file = File(f"{upload_id(self.id)}/{','.join(map(str, indices))}", name, len(data))
        file.data = data
        if len(uploads) > 1:
            file.parts = [(upload.name, len(upload.data)) for upload in uploads]
        return file


def upload_id(file_id: str) -> str:
    """The id of the upload in which a file came."""
    return file_id.partition("/")[0]


def _name_of_set(count: int) -> Message:
    return Message("The set of {count:,} files", count=count)


_HELD: WeakSet[File] = WeakSet()
_ADMITTING = threading.Lock()


def _counted(file: File) -> File:
    """Count part of an upload against the budget. It takes the place of the whole, which was admitted."""
    with _ADMITTING:
        _HELD.add(file)
    return file


def _admit(id: str, name: str, size: int) -> File:
    APP_LIMITS.check_size(name, size)

    def fits() -> bool:
        return max(size, 0) + sum(file.size for file in _HELD) <= upload_budget() * 2**20

    with _ADMITTING:
        if not fits():
            gc.collect()  # visitors who have left may not have been freed yet
        if not fits():
            raise InputError(
                "The server has no room for {name}: it holds at most {limit:g} MB of uploads for all its "
                "visitors. Try again when some have left, or run the app on your own machine.",
                name=name,
                limit=upload_budget(),
            )
        file = File(id, name, max(size, 0))
        _HELD.add(file)
    return file


class Inbox:
    """One visitor's files, from their first piece until an action takes them."""

    def __init__(self) -> None:
        self._files: dict[str, File | Message] = {}  # a message says why that file was refused

    def add(self, piece: Mapping[str, Any]) -> None:
        id = str(piece["id"])
        if piece["start"] == 0:
            self._files = dict([*self._files.items()][1 - _MOST_WAITING :])
            try:
                parts = [(str(name)[:120], max(int(size), 0)) for name, size in piece.get("parts", ())]
                if len(parts) > MOST_FILES:
                    raise InputError("Open at most {most:,} files at once.", most=MOST_FILES)
                name = _name_of_set(len(parts)) if parts else str(piece["file"])[:120]
                self._files[id] = opened = _admit(id, name, int(piece["size"]))
                opened.parts = parts
            except InputError as error:
                self._files[id] = error.message
        if isinstance(file := self._files.get(id), File) and piece["start"] == len(file.data):
            file.data += base64.b64decode(piece["data"])[: file.size - len(file.data)]

    def take(self, id: str) -> File:
        file = self._files.pop(id, None)
        if isinstance(file, Message):
            raise InputError(file)
        if file is None or len(file.data) < file.size:
            raise InputError("The upload was interrupted. Try again.")
        return file

    def file_taker(self) -> Callable[[str], File]:
        """A function that gives a file by its id as often as it is asked, even if it is part of an upload."""
        take_upload = cache(self.take)

        @cache
        def take_file(file_id: str) -> File:
            whole, _, indices = file_id.partition("/")
            upload = take_upload(whole)
            return upload.select([*map(int, indices.split(","))]) if indices else upload

        return take_file
