"""Reading word2vec text, GloVe and fastText ``.vec`` files, a line at a time."""

import io
import os
import re
from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import ExitStack, closing
from itertools import chain, islice
from typing import BinaryIO, NamedTuple

import numpy as np

from ..common.arrays import Floats
from ..common.encodings import encoding_of, notes_on_encoding
from ..common.messages import InputError, Message
from ._limits import LINE_CHARACTERS, TABLE_NUMBERS
from .table import LARGEST, Coverage, WordVectors, count_words, loose

_MOST_WORDS = 500_000
_OPENING = 2**15  # the encoding is detected from this many bytes
# Only these separate fields: published files have words that are other white space, such as U+00A0.
_GAP = re.compile(r"[ \t]+")
_HEADER = re.compile(r"([0-9]{1,18})[ \t]+([0-9]{1,18})")
_FRACTION = re.compile(r"-?[0-9]*\.[0-9]+([eE][-+]?[0-9]+)?[ \t]")


class VectorFile(NamedTuple):
    """What `read_vectors` found in a file."""

    table: WordVectors
    coverage: Coverage  # of the words asked for
    notes: tuple[Message, ...]  # about lines that were passed over


def read_vectors(
    source: str | os.PathLike[str] | BinaryIO, words: Iterable[str] | Mapping[str, int] | None = None
) -> VectorFile:
    r"""Read word vectors from a word2vec, GloVe or fastText text file, a line at a time.

    Args:
        source: A path, or a binary stream, which is left open.
        words: The words whose vectors to keep, by default all. To get their coverage by token, give them
            with their repeats, or as a mapping to counts. Each keeps its spelling. It takes the vector of
            its exact match, or else of the first match in another case, or else of the first with other
            spaces or ``_``.

    Returns:
        A named tuple of the `WordVectors` as ``table``, the ``coverage`` of the words asked for (see
        `WordVectors.coverage`), and ``notes`` about the lines that were skipped.

    Raises:
        InputError: If the file is malformed or too large, or has none of the words.

    Examples:
        >>> found = read_vectors(io.BytesIO(b"cat 1 0\ndog 0.8 0.6\n"), ["Cat", "Cat", "Cat", "fig"])
        >>> found.table.index_to_key, found.coverage.by_type, found.coverage.by_token, found.coverage.missing
        (['Cat'], 0.5, 0.75, ('fig',))
    """
    counts = None if words is None else count_words(words)
    wanted_by_loose_form: dict[str, list[str]] = {}
    for word in counts or ():
        wanted_by_loose_form.setdefault(_key(word), []).append(word)

    best: dict[str, _Match] = {}
    notes: list[Message] = []
    repeated, undecoded, wordless = _SkippedLines(), _SkippedLines(), _SkippedLines()
    spelling = ""
    with closing(_lines(source, notes)) as lines:
        for line, spelling, numbers in _entries(lines, notes):
            if not spelling:
                wordless.add(line)
                continue
            if "\ufffd" in spelling:
                undecoded.add(line)
                continue
            matching = [spelling] if counts is None else wanted_by_loose_form.get(_key(spelling), [])
            for word in matching:
                rank = _rank(word, spelling)
                if word not in best or rank < best[word].rank:
                    best[word] = _Match(rank, spelling, _parse(numbers, line))
                    _check_room(len(best), len(best[word].vector), line)
                elif spelling == best[word].spelling:
                    repeated.add(line)

    if undecoded.count and not best:
        raise InputError("Line {line} is not UTF-8. Save the vectors as UTF-8 text.", line=undecoded.first)
    if not best:
        raise InputError(
            "The file has none of the words wanted, such as {words}. Its last word is {last}.",
            words=", ".join(f"“{word}”" for word in list(counts or ())[:3]),
            last=_quoted(spelling),
        )
    kept = [word for word in counts or best if word in best]
    table = WordVectors(kept, [best[word].vector for word in kept])
    if wordless.count:
        notes.append(
            Message("Lines without a word were skipped: {count}, from line {first}.", **vars(wordless))
        )
    if undecoded.count:
        notes.append(
            Message("Words that are not UTF-8 were skipped: {count}, from line {first}.", **vars(undecoded))
        )
    if repeated.count:
        notes.append(
            Message("Repeated words kept their first vector: {count}, from line {first}.", **vars(repeated))
        )
    return VectorFile(table, table.coverage(counts or kept), tuple(notes))


class _Match(NamedTuple):
    """The line of the file that best matches a wanted word so far."""

    rank: int  # see `_rank`
    spelling: str  # of the word in the file
    vector: Floats


def _key(word: str) -> str:
    """The spelling under which a word is looked for. Some files write "sea lion" as "sea-lion"."""
    return loose(word).replace("-", "") or word


def _rank(word: str, spelling: str) -> int:
    """How well the file's spelling matches a wanted word.

    It is 0 exactly, 1 in another case, 2 with other spaces or underscores, and 3 with other hyphens.
    """
    if word == spelling:
        return 0
    if word.casefold() == spelling.casefold():
        return 1
    return 2 if loose(word) == loose(spelling) else 3


def _quoted(text: str) -> str:
    return "“" + "".join(c if c.isprintable() else " " for c in text[:40]).strip() + "”"


class _SkippedLines:
    """How many lines were skipped for one reason, and the number of the first."""

    def __init__(self) -> None:
        self.count = 0
        self.first = 0

    def add(self, line: int) -> None:
        if not self.count:
            self.first = line
        self.count += 1


def _lines(
    source: str | os.PathLike[str] | BinaryIO, notes: list[Message]
) -> Generator[tuple[int, str], None, None]:
    """The lines that are not blank, with their line numbers. Each keeps its newline."""
    with ExitStack() as stack:
        if isinstance(source, str | os.PathLike):
            source = stack.enter_context(open(source, "rb"))
        if isinstance(source, io.TextIOBase) or not hasattr(source, "readinto"):
            raise InputError("Expected a path or a binary stream, not {kind}.", kind=type(source).__name__)
        buffer = io.BufferedReader(source, _OPENING)  # type: ignore[type-var]
        # Unless they are detached, the wrappers close the caller's stream. Callbacks run last first.
        stack.callback(buffer.detach)
        encoding = encoding_of(Message("The file"), buffer.peek(_OPENING)).replace("ascii", "utf-8")
        text = io.TextIOWrapper(buffer, encoding, "replace")
        notes += notes_on_encoding(Message("The file"), encoding)
        stack.callback(text.detach)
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
            if content.strip(" \t\n"):
                yield line, content


class _FirstLine(NamedTuple):
    """What the first line says about the file. It is either a header, as in "400 50", or the first vector."""

    number: int
    text: str
    width: int  # how many numbers each word has
    announced_words: int | None  # None if the line is not a header


def _read_first_line(number: int, line: str) -> _FirstLine:
    text = line.strip(" \t\n")
    if header := _HEADER.fullmatch(text):
        first = _FirstLine(number, text, width=int(header[2]), announced_words=int(header[1]))
    else:
        first = _FirstLine(number, text, width=_trailing_numbers(_GAP.split(text)), announced_words=None)
    is_matrix_without_words = _FRACTION.match(text)
    if not first.width or is_matrix_without_words:
        raise InputError(
            "Line {line} should be a word and its numbers, separated by spaces, but it starts {start}.",
            line=number,
            start=_quoted(text),
        )
    return first


def _entries(lines: Iterator[tuple[int, str]], notes: list[Message]) -> Iterator[tuple[int, str, str]]:
    """Each line's number, word and unparsed numbers. Every line is checked for its width, wanted or not."""
    # Read a few lines ahead, so that a binary file is refused as such even if its first line is text.
    opening = list(islice(lines, 8))
    if not opening:
        raise InputError("The file holds no vectors.")
    first = _read_first_line(*opening[0])
    announced = first.announced_words
    if announced is not None:
        del opening[0]

    found = 0
    for line, text in chain(opening, lines):
        if announced and found + 1 < announced and not text.endswith("\n"):
            break  # the file was cut, perhaps inside a number
        content = text.strip(" \t\n")
        if content.count(" ") == first.width and "\t" not in content and "  " not in content:
            word, _, numbers = content.partition(" ")  # the usual case, which must be quick
        else:
            word, numbers = _split_irregular_line(text, line, first)
        found += 1
        yield line, word, numbers

    if not found:
        raise InputError("The file holds no vectors.")
    if announced is not None and announced != found:
        notes.append(
            Message(
                "Line {line} announces {promised} words, but the file has {found}. Is it complete?",
                line=first.number,
                promised=announced,
                found=found,
            )
        )


def _split_irregular_line(text: str, line: int, first: _FirstLine) -> tuple[str, str]:
    """The word and numbers of a line that has tabs, extra spaces, or spaces inside its word."""
    width = first.width
    fields = _GAP.split(text.strip(" \t\n"))
    if text[0] in " \t" and len(fields) == width:
        fields.insert(0, "")  # the word is itself a space
    count = _trailing_numbers(fields)
    if count == width:
        return " ".join(fields[:-width]), " ".join(fields[-width:])

    # The cause may be a bad number, here or in the first line. If so, `_parse` raises a better message.
    first_fields = _GAP.split(first.text)
    if first.announced_words is None and count == len(first_fields) - 1:
        _parse(" ".join(first_fields[1:]), first.number)
    if count < width < len(fields):
        _parse(" ".join(fields[-width:]), line)
    raise InputError(
        "Line {line} has {count} numbers, but line {first} sets the width at {width}.",
        line=line,
        count=count,
        first=first.number,
        width=width,
    )


def _number(field: str) -> float | None:
    try:
        return float(field)
    except ValueError:
        return None


def _trailing_numbers(fields: list[str]) -> int:
    """How many numbers end a line. The first field is always a word, and a word may hold spaces."""
    count = 0
    for field in reversed(fields[1:]):
        if _number(field) is None:
            break
        count += 1
    return count


def _parse(numbers: str, line: int) -> Floats:
    fields = numbers.split(" ")
    vector = np.array([_number(field) for field in fields], dtype=np.float64)
    bad = ~(abs(vector) < LARGEST)  # written so that NaN is bad too
    if bad.any():
        value = _quoted(fields[bad.argmax()])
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
