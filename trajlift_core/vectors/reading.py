"""Reading word2vec text, GloVe and fastText ``.vec`` files, a line at a time."""

import codecs
import io
import os
import re
from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import ExitStack, closing
from itertools import chain, takewhile
from typing import BinaryIO, NamedTuple

import numpy as np

from ..arrays import Floats
from ..messages import InputError, Message
from ._limits import LINE_CHARACTERS, TABLE_NUMBERS
from .table import LARGEST, Coverage, WordVectors, count_words, loose

_MOST_WORDS = 500_000
# Only these separate fields: published files have words that are other white space, such as U+00A0.
_GAP = re.compile(r"[ \t]+")
_HEADER = re.compile(r"([0-9]{1,18})[ \t]+([0-9]{1,18})")
_FRACTION = re.compile(r"-?[0-9]*\.[0-9]+([eE][-+]?[0-9]+)?[ \t]")
_UNDECODED = re.compile("[\udc80-\udcff]")


class VectorFile(NamedTuple):
    table: WordVectors
    coverage: Coverage  # of the words asked for
    notes: tuple[Message, ...]  # about lines that were passed over


def read_vectors(
    source: str | os.PathLike[str] | BinaryIO, words: Iterable[str] | Mapping[str, int] | None = None
) -> VectorFile:
    """Read a path or a binary stream, which is left open. Only the vectors of ``words`` are kept.

    ``words`` may be running words or a mapping to counts, for coverage by token. Each keeps its spelling and
    takes its exact match, or else the first in another case, or else the first with other spaces or ``_``.

    >>> found = read_vectors(io.BytesIO(b"cat 1 0\\ndog 0.8 0.6\\n"), ["Cat", "Cat", "Cat", "fig"])
    >>> found.table.index_to_key, found.coverage.by_type, found.coverage.by_token, found.coverage.missing
    (['Cat'], 0.5, 0.75, ('fig',))
    """
    counts = None if words is None else count_words(words)
    wanted: dict[str, list[str]] = {}
    for word in counts or ():
        wanted.setdefault(loose(word), []).append(word)
    best: dict[str, tuple[int, str, Floats]] = {}
    repeated, undecoded = _Tally(), _Tally()
    with closing(_lines(source)) as lines:
        for line, spelled, numbers in _entries(lines):
            if _UNDECODED.search(spelled):
                undecoded.add(line)
                continue
            for word in (spelled,) if counts is None else wanted.get(loose(spelled), ()):
                rank = (word != spelled) + (word.casefold() != spelled.casefold())
                if word not in best or rank < best[word][0]:
                    best[word] = rank, spelled, _parse(numbers, line)
                    _check_room(len(best), len(best[word][2]), line)
                elif spelled == best[word][1]:
                    repeated.add(line)
    if undecoded.count and (counts is None or not best):
        raise InputError("Line {line} is not UTF-8. Save the vectors as UTF-8 text.", line=undecoded.first)
    if not best:
        raise InputError(
            "The file has none of the words wanted, such as {words}. Its last word is {last}.",
            words=list(counts or ())[:3],
            last=repr(spelled[:40]),
        )
    kept = [word for word in counts or best if word in best]
    table = WordVectors(kept, [best[word][2] for word in kept])
    notes = []
    if undecoded.count:
        notes.append(
            Message("Words that are not UTF-8 were skipped: {count}, from line {first}.", **vars(undecoded))
        )
    if repeated.count:
        notes.append(
            Message("Repeated words kept their first vector: {count}, from line {first}.", **vars(repeated))
        )
    return VectorFile(table, table.coverage(counts or kept), tuple(notes))


class _Tally:
    """How many lines had some fault, and the first of them."""

    def __init__(self) -> None:
        self.count = self.first = 0

    def add(self, line: int) -> None:
        self.count, self.first = self.count + 1, self.first or line


def _lines(source: str | os.PathLike[str] | BinaryIO) -> Generator[tuple[int, str], None, None]:
    """The lines that are not blank, with their numbers."""
    with ExitStack() as stack:
        if isinstance(source, str | os.PathLike):
            source = stack.enter_context(open(source, "rb"))
        if isinstance(source, io.TextIOBase) or not hasattr(source, "readinto"):
            raise InputError("Expected a path or a binary stream, not {kind}.", kind=type(source).__name__)
        buffer = io.BufferedReader(source)  # type: ignore[type-var]
        wide = buffer.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
        text = io.TextIOWrapper(
            buffer, *(("utf-16", "replace") if wide else ("utf-8-sig", "surrogateescape"))
        )
        stack.callback(lambda: (text.detach(), buffer.detach()))  # or they would close the caller's stream
        for line, content in enumerate(iter(lambda: text.readline(LINE_CHARACTERS + 1), ""), 1):
            if "\0" in content:
                raise InputError(
                    "Line {line} is not text. Unpack a compressed file, or save a binary model as text.",
                    line=line,
                )
            if len(content) > LINE_CHARACTERS:
                raise InputError(
                    "Line {line} is over {most:,} characters long.", line=line, most=LINE_CHARACTERS
                )
            if content := content.strip(" \t\n"):
                yield line, content


def _entries(lines: Iterator[tuple[int, str]]) -> Iterator[tuple[int, str, str]]:
    """Each line's number, word and unparsed numbers. Every line is checked for its width, wanted or not."""
    if (first := next(lines, None)) is None:
        raise InputError("The file holds no vectors.")
    if header := _HEADER.fullmatch(first[1]):
        promised, width = map(int, header.groups())
    else:
        promised, width = None, _trailing_numbers(_GAP.split(first[1]))
        lines = chain([first], lines)
    if not width or _FRACTION.match(first[1]):  # the second is a matrix without its words
        raise InputError(
            "Line {line} should be a word and its numbers, separated by spaces, but it starts {start}.",
            line=first[0],
            start=repr(first[1][:40]),
        )
    found = 0
    for line, content in lines:
        word, _, numbers = content.partition(" ")
        if content.count(" ") != width or "\t" in content or "  " in content:
            fields = _GAP.split(content)
            if (count := _trailing_numbers(fields)) != width:
                if not header and count == len(opening := _GAP.split(first[1])) - 1:
                    _parse(" ".join(opening[1:]), first[0])  # a bad number there passed for part of the word
                if count < width < len(fields):
                    _parse(" ".join(fields[-width:]), line)
                raise InputError(
                    "Line {line} has {count} numbers, but line {first} sets the width at {width}.",
                    line=line,
                    count=count,
                    first=first[0],
                    width=width,
                )
            word, numbers = " ".join(fields[:-width]), " ".join(fields[-width:])
        found += 1
        yield line, word, numbers
    if promised not in (None, found):
        raise InputError(
            "Line {line} announces {promised} words, but the file has {found}. Is it complete?",
            line=first[0],
            promised=promised,
            found=found,
        )
    if not found:
        raise InputError("The file holds no vectors.")


def _number(field: str) -> float | None:
    try:
        return float(field)
    except ValueError:
        return None


def _trailing_numbers(fields: list[str]) -> int:
    """How many numbers end a line. The first field is always a word, and a word may hold spaces."""
    return sum(1 for _ in takewhile(lambda field: _number(field) is not None, fields[:0:-1]))


def _parse(numbers: str, line: int) -> Floats:
    fields = numbers.split(" ")
    vector = np.array([_number(field) for field in fields], dtype=np.float64)
    if (bad := ~(abs(vector) < LARGEST)).any():
        value = repr(fields[bad.argmax()][:40])
        raise InputError("Line {line} has {value} where a finite number should be.", line=line, value=value)
    return vector


def _check_room(words: int, width: int, line: int) -> None:
    if words > _MOST_WORDS or words * width > TABLE_NUMBERS:
        raise InputError(
            "At line {line} the table passes {words:,} words or {numbers:,} numbers. Ask for fewer words.",
            line=line,
            words=_MOST_WORDS,
            numbers=TABLE_NUMBERS,
        )
