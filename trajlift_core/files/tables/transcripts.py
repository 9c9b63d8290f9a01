"""Transcripts that time each word: Penn TotalRecall, Praat TextGrid, and the JSON of recognisers."""

import re
from collections.abc import Container, Iterable
from typing import Any

from ...common.messages import InputError, Message
from ...common.words import fold
from ..source import Upload
from . import json_transcripts
from .json_transcripts import TimedWord
from .nested import parse_json
from .table import Table, short_list

# How a file of each format begins. The last four are recognised only to be refused with advice.
_OPENINGS = {
    "TextGrid": r'\A\s*File type = "ooTextFile',
    "chronological": r'\A\s*"Praat chronological TextGrid',
    "VTT": r"\A\s*WEBVTT",
    "SRT": r"\A\s*\d+\n[\d:,.]+ --> ",
    "CHAT": r"\A\s*@(UTF8|Begin)\b",
}
# A TotalRecall line: the onset in ms, the word's number in the pool, and the word. A comment may follow.
_TOTAL_RECALL_LINE = re.compile(r"\s*([-\d.,eE]+)[\s;,]+(-?\d+)[\s;,]+(.*)")
# A value in a TextGrid: a quoted string, a flag such as <exists>, or a number.
_PRAAT_VALUE = re.compile(r'"(?:[^"]|"")*+"|<\w+>|(?<![^\s=])[-+]?\d[\d.eE+-]*+(?!\S)')
_WORD_TIER = re.compile(r"(.*\W)?(words?|ort(-mau)?)", re.IGNORECASE)


def looks_like_json(file: Upload, text: str) -> bool:
    """Whether a file is named as JSON, or begins as JSON does."""
    if file.suffix == ".json":
        return re.search(r"^\s*[{\[]", text[:2000], re.MULTILINE) is not None
    return re.match(r'\s*(\{\s*"|\[\s*\{\s*")', text[:2000]) is not None


def format_of(file: Upload, text: str) -> str | None:
    """The name of a transcript's format, or None for any other text."""
    if file.suffix in (".ann", ".par"):
        return "TotalRecall"
    if looks_like_json(file, text):
        try:
            is_transcript = json_transcripts.is_transcript(parse_json(file.name, text))
        except InputError:
            is_transcript = json_transcripts.mentions_times(text)
        return "JSON" if is_transcript else None
    return next((name for name, pattern in _OPENINGS.items() if re.match(pattern, text[:2000])), None)


def read_transcript(name: str, text: str, format: str, tier: str | None, known: Container[str]) -> Table:
    """Read a transcript as a table with the columns ``onset``, ``word``, and any others of its format.

    An onset has its unit, as in "1.5 s", if the format fixes it. ``tier`` and the ``known`` words help to
    choose among tiers.
    """
    if format == "TotalRecall":
        return _read_total_recall(name, text)
    if format == "TextGrid":
        return _read_text_grid(name, text, tier, known)
    if format == "JSON":
        return _read_json(name, parse_json(name, text), tier, known)
    if format == "chronological":
        raise InputError(
            "{name} is a chronological TextGrid. Open it in Praat, and choose “Save as text file”.", name=name
        )
    raise InputError(
        "{name} is in the {format} format, which times whole lines. Word times are in Praat TextGrid, "
        "Penn TotalRecall .ann, and Whisper or WhisperX JSON files.",
        name=name,
        format=format,
    )


def _table(name: str, header: list[str], rows: dict[int, list[str]], **rest: Any) -> Table:
    """A table from cells by row number. A recording in which nothing was said gets one empty row."""
    rows = rows or {1: [""] * len(header)}
    columns = dict(zip(header, zip(*rows.values(), strict=True), strict=True))
    return Table.of(name, columns, [0, *rows], timed=True, **rest)


def _read_total_recall(name: str, text: str) -> Table:
    rows = {}
    comments = []
    for number, line in enumerate(text.split("\n"), start=1):
        if line.lstrip().startswith("#"):
            comments.append(number)
        elif found := _TOTAL_RECALL_LINE.fullmatch(line):
            rows[number] = [f"{found[1]} ms", found[2], re.split(r"\s#", found[3])[0].strip()]
        elif line.strip():
            raise InputError(
                "Line {line} of {name} should hold a time in ms, a number and a word, but it is {text}.",
                line=number,
                name=name,
                text=repr(line[:60]),
            )
    return _table(name, ["onset", "number", "word"], rows, comments=tuple(comments))


def _parse_tiers(text: str) -> list[dict[str, Any]]:
    """The tiers of a TextGrid, as praatio gives them. There are none if the file is damaged or cut short."""
    from praatio.utilities.textgrid_io import parseTextgridStr

    # To Praat a file is just its values, wherever the lines end. The first two name the type of file.
    values = _PRAAT_VALUE.findall(text)[2:]
    try:
        # praatio accepts a file that is cut short, so count the values that the file promises.
        # It starts with four: its start, its end, <exists>, and the number of tiers.
        expected = 4
        for _ in range(int(values[3])):
            # A tier starts with five: its class, name, start, end, and the number of entries.
            tier_class, entries = values[expected], int(values[expected + 4])
            values_per_entry = 3 if tier_class == '"IntervalTier"' else 2
            expected += 5 + entries * values_per_entry
        if expected != len(values):
            return []
        one_value_per_line = "\n".join(["ooTextFile short", "", "", *values, ""])
        return parseTextgridStr(one_value_per_line, includeEmptyIntervals=True)["tiers"]
    except (ValueError, IndexError):
        return []


def _read_text_grid(name: str, text: str, wanted: str | None, known: Container[str]) -> Table:
    tiers = [
        (tier["name"], [TimedWord(f"{entry[0]} s", entry.label, "") for entry in tier["entries"]])
        for tier in _parse_tiers(text)
    ]
    if not tiers:
        raise InputError(
            "{name} is not a whole TextGrid. Save it again from Praat, as a text file.", name=name
        )
    return _read_tier(name, tiers, wanted, known)


def _read_tier(
    name: str, tiers: list[tuple[str, list[TimedWord]]], wanted: str | None, known: Container[str]
) -> Table:
    """Read the ``wanted`` tier, or else the one that is named like words or holds ``known`` words."""
    if wanted is not None:
        chosen = [(tier, words) for tier, words in tiers if fold(tier) == fold(wanted)]
    elif not any(word.text for _, words in tiers for word in words):
        chosen = tiers[:1]  # in a silent recording any tier will do
    else:
        named_words = [(tier, words) for tier, words in tiers if _WORD_TIER.fullmatch(tier)]
        with_words = [(tier, words) for tier, words in tiers if any(word.text in known for word in words)]
        chosen = named_words or with_words or tiers
    if len(chosen) != 1:
        names = short_list((repr(tier) for tier, _ in tiers), 20)
        raise InputError("{name} has the tiers {tiers}. Choose one with --tier.", name=name, tiers=names)
    tier, words = chosen[0]
    notes = (Message("Read the tier {tier}.", tier=repr(tier)),) if len(tiers) > 1 else ()
    return _table(name, ["onset", "word"], _numbered(word[:2] for word in words), notes=notes)


def _read_json(name: str, saved: Any, wanted_tier: str | None, known: Container[str]) -> Table:
    if tiers := json_transcripts.tiers_of(saved):
        with_words = [(tier, json_transcripts.timed_words(name, one, known)) for tier, one in tiers.items()]
        return _read_tier(name, with_words, wanted_tier, known)
    words = json_transcripts.timed_words(name, saved, known)
    return _table(name, ["onset", "word", "speaker"], _numbered(words))


def _numbered(rows: Iterable[Iterable[str]]) -> dict[int, list[str]]:
    return {number: list(cells) for number, cells in enumerate(rows, start=1)}
