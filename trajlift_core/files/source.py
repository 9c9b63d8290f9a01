"""Where input comes from, how large it may be, and how its bytes become text."""

import codecs
import os
import re
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..hierarchy import Hierarchy
from ..messages import InputError, Message

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
_LEGACY = ["cp1252", "gb18030", "cp950", "big5hkscs"]
_NOT_WESTERN = re.compile(rb"[^\0-\x7f\xc0-\xff\x85\x8c\x91-\x97\x9c\xa0]")  # letters, quotes and dashes
_SIMPLIFIED = re.compile(rb"(?:[\0-\x7f]|[\xa1\xa3\xb0-\xf7][\xa1-\xfe])*+")  # GB 2312's characters
_CONTROL = re.compile(r"[\0-\x08\x0e-\x1a]")


class Upload(NamedTuple):
    """A file held in memory. Its name gives the format and appears in messages."""

    name: str
    data: bytes

    @property
    def suffix(self) -> str:
        return os.path.splitext(self.name)[1].lower()


@dataclass(frozen=True)
class Limits:
    """The most that a reader accepts. A workbook may unpack to ten times ``megabytes``."""

    megabytes: float = 200
    rows: int = 5_000_000
    cells: int = 100_000_000
    words: int = 200_000
    categories: int = 5_000
    levels: int = 12

    @property
    def size(self) -> int:
        """``megabytes`` in bytes."""
        return int(self.megabytes * 2**20)

    def check_size(self, name: str, size: int) -> None:
        if size > self.size:
            raise InputError("{name} is over the limit of {limit:g} MB.", name=name, limit=self.megabytes)

    def check_table(self, name: str, rows: int, columns: int = 1) -> None:
        if rows > self.rows + 1:  # the header is free
            raise InputError("{name} is over the limit of {limit:,} rows.", name=name, limit=self.rows)
        if rows * columns > self.cells:
            raise InputError("{name} is over the limit of {limit:,} cells.", name=name, limit=self.cells)

    def check_words(self, name: str, words: int) -> None:
        if words > self.words:
            raise InputError("{name} is over the limit of {limit:,} words.", name=name, limit=self.words)

    def check_levels(self, name: str, levels: int) -> None:
        if levels > self.levels:
            raise InputError("{name} is over the limit of {limit} levels.", name=name, limit=self.levels)

    def check_hierarchy(self, name: str, hierarchy: Hierarchy) -> None:
        self.check_words(name, len(hierarchy))
        self.check_levels(name, hierarchy.depth)
        if len(hierarchy.sizes(1)) > self.categories:
            raise InputError(
                "{name} is over the limit of {limit:,} categories.", name=name, limit=self.categories
            )


LIMITS = Limits()


def load(source: Any, limits: Limits) -> Upload:
    """The bytes of a path or of a ``(name, bytes)`` pair, if they are within the limit."""
    if isinstance(source, str | os.PathLike):
        name = os.path.basename(source)
        with open(source, "rb") as stream:
            limits.check_size(name, os.fstat(stream.fileno()).st_size)
            source = name, stream.read(limits.size + 1)  # a pipe has no size to ask for
    if not (isinstance(source, tuple) and len(source) == 2 and isinstance(source[1], bytes | bytearray)):
        raise InputError(
            "Expected a path, a DataFrame or a (name, bytes) pair, not {kind}.", kind=type(source).__name__
        )
    limits.check_size(source[0], len(source[1]))
    return Upload(str(source[0]), bytes(source[1]))


def decode(file: Upload, encoding: str | None = None) -> tuple[str, list[Message]]:
    """The text of a file with plain line ends, and a note if its encoding had to be guessed."""
    chosen = encoding or next((name for mark, name in _MARKS.items() if file.data.startswith(mark)), "")
    notes = []
    if not chosen and (chosen := _guess(file.data)) != "utf-8":
        notes.append(
            Message(
                "{name} is not UTF-8, so it was read as {encoding}. If words look wrong, save it as UTF-8.",
                name=file.name,
                encoding=chosen,
            )
        )
    try:
        text = file.data.decode(chosen)
    except LookupError:
        raise InputError("There is no text encoding called {encoding}.", encoding=repr(chosen)) from None
    except UnicodeDecodeError as error:
        raise InputError(
            "Line {line} of {name} is not {encoding} text. Save the file as UTF-8 or as an xlsx workbook.",
            line=file.data.count(b"\n", 0, error.start) + 1,
            name=file.name,
            encoding=chosen,
        ) from None
    text = text.rstrip("\0\x1a")
    if len(_CONTROL.findall(text, 0, 4000)) > 3 + min(len(text), 4000) // 20:
        raise InputError("{name} is neither text nor an xlsx workbook.", name=file.name)
    for old, new in (("\ufeff", ""), ("\0", ""), ("\r\r\n", "\n"), ("\r\n", "\n"), ("\r", "\n")):
        text = text.replace(old, new)
    return text, notes


def _guess(data: bytes) -> str:
    start = data[:1000].rstrip(b"\0")
    if start.count(0) > 2 + len(start) // 20:
        sample, candidates = data[:20_000], ["utf_16_le", "utf_16_be"]
    else:
        try:
            data.decode()
            return "utf-8"
        except UnicodeDecodeError:
            telling = dict.fromkeys(line for line in data.splitlines() if not line.isascii())
            sample, candidates = b"\n".join(list(telling)[:2000]), _LEGACY
        # Word lists can be too short for the detector's statistics, so the two plain cases come first.
        if not _NOT_WESTERN.search(sample) and not re.search(rb"[\x80-\xff]{3}", sample):
            return "cp1252"
        if _SIMPLIFIED.fullmatch(sample):
            return "gb18030"
    import charset_normalizer

    best = charset_normalizer.from_bytes(sample, cp_isolation=candidates, threshold=1.0).best()
    return best.encoding if best else "utf-8"
