"""Where input comes from, how large it may be, and how its bytes become text."""

import os
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..common.encodings import encoding_of, notes_on_encoding
from ..common.messages import InputError, Message
from ..graph import MOST_WORDS
from ..hierarchy import Hierarchy


class Upload(NamedTuple):
    """A file held in memory. Its name gives the format and appears in messages."""

    name: str
    data: bytes

    @property
    def suffix(self) -> str:
        """The end of the name in lower case, such as ".csv"."""
        return os.path.splitext(self.name)[1].lower()

    @property
    def is_zip(self) -> bool:
        """Whether the bytes are a zip archive, as those of an xlsx workbook are."""
        return self.data.startswith(b"PK\x03\x04")


@dataclass(frozen=True)
class Limits:
    """The largest input that a reader accepts. Pass your own as ``limits=Limits(rows=...)``.

    Each ``check_…`` method raises `InputError` if its input is over a limit.

    Attributes:
        megabytes: The size of a file. A workbook may unpack to ten times as much.
        rows: The rows of a table, without its header.
        cells: The cells of a table.
        words: The words of a hierarchy.
        categories: The categories of a hierarchy.
        levels: The levels of a hierarchy, counting the words.
        graph_words: The words of a network or a graph of similarities. More than 5,000 are never accepted.
    """

    megabytes: float = 200
    rows: int = 5_000_000
    cells: int = 100_000_000
    words: int = 200_000
    categories: int = 5_000
    levels: int = 12
    graph_words: int = MOST_WORDS

    @property
    def size(self) -> int:
        """``megabytes`` in bytes."""
        return int(self.megabytes * 2**20)

    def check_size(self, name: str, size: int) -> None:
        """Refuse a file that is too large.

        Args:
            name: What the error calls the file.
            size: Its size in bytes.
        """
        if size > self.size:
            raise InputError("{name} is over the limit of {limit:g} MB.", name=name, limit=self.megabytes)

    def check_table(self, name: str, rows: int, columns: int = 1) -> None:
        """Refuse a table with too many rows or cells.

        Args:
            name: What the error calls the table.
            rows: The number of its rows, with the header.
            columns: The number of its columns.
        """
        if rows > self.rows + 1:  # the header does not count
            raise InputError("{name} is over the limit of {limit:,} rows.", name=name, limit=self.rows)
        if rows * columns > self.cells:
            raise InputError("{name} is over the limit of {limit:,} cells.", name=name, limit=self.cells)

    def check_words(self, name: str, words: int) -> None:
        """Refuse a hierarchy with too many words.

        Args:
            name: What the error calls the hierarchy.
            words: The number of its words.
        """
        if words > self.words:
            raise InputError("{name} is over the limit of {limit:,} words.", name=name, limit=self.words)

    def check_levels(self, name: str, levels: int) -> None:
        """Refuse a hierarchy with too many levels.

        Args:
            name: What the error calls the hierarchy.
            levels: The number of its levels, counting the words.
        """
        if levels > self.levels:
            raise InputError("{name} is over the limit of {limit} levels.", name=name, limit=self.levels)

    def check_hierarchy(self, name: str, hierarchy: Hierarchy) -> None:
        """Refuse a hierarchy with too many words, levels or categories.

        Args:
            name: What the error calls the hierarchy.
            hierarchy: The hierarchy to check.
        """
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
        if os.path.isdir(source):
            raise InputError("{name} is a folder. Name one file in it.", name=os.fspath(source))
        with open(source, "rb") as stream:
            limits.check_size(name, os.fstat(stream.fileno()).st_size)
            source = name, stream.read(limits.size + 1)  # a pipe reports no size, so limit the read too
    if not (isinstance(source, tuple) and len(source) == 2 and isinstance(source[1], bytes | bytearray)):
        raise InputError(
            "Expected a path, a DataFrame or a (name, bytes) pair, not {kind}.", kind=type(source).__name__
        )
    limits.check_size(source[0], len(source[1]))
    return Upload(str(source[0]), bytes(source[1]))


def decode(file: Upload, encoding: str | None = None) -> tuple[str, list[Message]]:
    """The text of a file with plain line ends, and a note if its encoding had to be guessed."""
    chosen = encoding or encoding_of(file.name, file.data)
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
    for old, new in (("\ufeff", ""), ("\0", ""), ("\r\r\n", "\n"), ("\r\n", "\n"), ("\r", "\n")):
        text = text.replace(old, new)
    return text, [] if encoding else notes_on_encoding(file.name, chosen)
