"""Reading word2vec text, GloVe and fastText ``.vec`` files, a line at a time."""

import io
import os
import re
from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import ExitStack, closing
from itertools import chain, islice, takewhile
from typing import BinaryIO, NamedTuple

import numpy as np

from ..arrays import Floats
from ..files.source import encoding_of, guess_noted
from ..messages import InputError, Message
from ._limits import LINE_CHARACTERS, TABLE_NUMBERS
from .table import LARGEST, Coverage, WordVectors, count_words, loose

_MOST_WORDS = 500_000
_OPENING = 2**15  # bytes that the encoding is told from
# Only these separate fields: published files have words that are other white space, such as U+00A0.
_GAP = re.compile(r"[ \t]+")
_HEADER = re.compile(r"([0-9]{1,18})[ \t]+([0-9]{1,18})")
_FRACTION = re.compile(r"-?[0-9]*\.[0-9]+([eE][-+]?[0-9]+)?[ \t]")


class VectorFile(NamedTuple):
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
    wanted: dict[str, list[str]] = {}
    for word in counts or ():
        wanted.setdefault(loose(word), []).append(word)
    best: dict[str, tuple[int, str, Floats]] = {}
    repeated, undecoded, wordless, notes, spelled = _Tally(), _Tally(), _Tally(), list[Message](), ""
    with closing(_lines(source, notes)) as lines:
        for line, spelled, numbers in _entries(lines, notes):
            if "\ufffd" in spelled or not spelled:
                (undecoded if spelled else wordless).add(line)
                continue
            for word in (spelled,) if counts is None else wanted.get(loose(spelled), ()):
                rank = (word != spelled) + (word.casefold() != spelled.casefold())
                if word not in best or rank < best[word][0]:
                    best[word] = rank, spelled, _parse(numbers, line)
                    _check_room(len(best), len(best[word][2]), line)
                elif spelled == best[word][1]:
                    repeated.add(line)
    if undecoded.count and not best:
        raise InputError("Line {line} is not UTF-8. Save the vectors as UTF-8 text.", line=undecoded.first)
    if not best:
        raise InputError(
            "The file has none of the words wanted, such as {words}. Its last word is {last}.",
            words=", ".join(f"“{word}”" for word in list(counts or ())[:3]),
            last=_quoted(spelled),
        )
    kept = [word for word in counts or best if word in best]
    table = WordVectors(kept, [best[word][2] for word in kept])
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


def _quoted(text: str) -> str:
    return "“" + "".join(c if c.isprintable() else " " for c in text[:40]).strip() + "”"


class _Tally:
    """How many lines had some fault, and the first of them."""

    def __init__(self) -> None:
        self.count = self.first = 0

    def add(self, line: int) -> None:
        self.count, self.first = self.count + 1, self.first or line


def _lines(
    source: str | os.PathLike[str] | BinaryIO, notes: list[Message]
) -> Generator[tuple[int, str], None, None]:
    """The lines that are not blank, with their numbers and their ends."""
    with ExitStack() as stack:
        if isinstance(source, str | os.PathLike):
            source = stack.enter_context(open(source, "rb"))
        if isinstance(source, io.TextIOBase) or not hasattr(source, "readinto"):
            raise InputError("Expected a path or a binary stream, not {kind}.", kind=type(source).__name__)
        buffer = io.BufferedReader(source, _OPENING)  # type: ignore[type-var]
        encoding = encoding_of(buffer.peek(_OPENING)).replace("ascii", "utf-8")
        text = io.TextIOWrapper(buffer, encoding, "replace")
        notes += guess_noted(Message("The file"), encoding)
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
            if content.strip(" \t\n"):
                yield line, content


def _entries(lines: Iterator[tuple[int, str]], notes: list[Message]) -> Iterator[tuple[int, str, str]]:
    """Each line's number, word and unparsed numbers. Every line is checked for its width, wanted or not."""
    if not (opening := list(islice(lines, 8))):  # a binary file shows itself soon, if not in its first line
        raise InputError("The file holds no vectors.")
    first = opening[0][0], opening[0][1].strip(" \t\n")
    if header := _HEADER.fullmatch(first[1]):
        promised, width = map(int, header.groups())
    else:
        promised, width = None, _trailing_numbers(_GAP.split(first[1]))
    if not width or _FRACTION.match(first[1]):  # the second is a matrix without its words
        raise InputError(
            "Line {line} should be a word and its numbers, separated by spaces, but it starts {start}.",
            line=first[0],
            start=_quoted(first[1]),
        )
    found = 0
    for line, whole in chain(opening[bool(header) :], lines):
        if promised and found + 1 < promised and not whole.endswith("\n"):
            break  # the file was cut, perhaps inside a number
        word, _, numbers = (content := whole.strip(" \t\n")).partition(" ")
        if content.count(" ") != width or "\t" in content or "  " in content:
            fields = _GAP.split(content)
            fields[:0] = [""] * (whole[0] in " \t" and len(fields) == width)  # its word is a space
            if (count := _trailing_numbers(fields)) != width:
                if not header and count == len(start := _GAP.split(first[1])) - 1:
                    _parse(" ".join(start[1:]), first[0])  # a bad number there passed for part of the word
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
    if not found:
        raise InputError("The file holds no vectors.")
    if promised not in (None, found):
        counts = {"line": first[0], "promised": promised, "found": found}
        notes.append(
            Message(
                "Line {line} announces {promised} words, but the file has {found}. Is it complete?", **counts
            )
        )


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
