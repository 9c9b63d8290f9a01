"""Uploads, which arrive in pieces and are only ever held in memory."""

import base64
from collections.abc import Mapping
from typing import Any

from trajlift_core import InputError
from trajlift_core.files.source import Upload

from .limits import APP_LIMITS


class Receiver:
    def __init__(self) -> None:
        self._data = bytearray()

    def add(self, piece: Mapping[str, Any]) -> Upload | None:
        """Take one piece. Gives the file once it is whole."""
        name, size = str(piece["file"])[:120], int(piece["size"])
        APP_LIMITS.check_size(name, size)
        if piece["start"] == 0:
            self._data.clear()
        data = base64.b64decode(piece["data"])
        if piece["start"] != len(self._data) or len(self._data) + len(data) > size:
            raise InputError("The upload of {name} was interrupted. Try again.", name=name)
        self._data += data
        if len(self._data) < size:
            return None
        file, self._data = Upload(name, bytes(self._data)), bytearray()
        return file
