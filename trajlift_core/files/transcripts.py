"""Transcripts that time each word: Penn TotalRecall, Praat TextGrid, and Whisper or WhisperX JSON."""

import re
from typing import Any

from ..matching import Matcher
from ..messages import InputError, Message
from ..words import fold
from .nested import parse_json
from .source import Upload
from .table import Table, short_list

# How a file of each format begins. The last three are recognised only to be refused with advice.
_OPENINGS = {
    "TextGrid": r'\A\s*File type = "ooTextFile',
    "Whisper": r'\A\s*\{(?=(?s:.*)"start"\s*:\s*\d)(?s:.*)"(segments|word_segments|words)"\s*:\s*\[\s*\{',
    "VTT": r"\A\s*WEBVTT",
    "SRT": r"\A\s*\d+\n[\d:,.]+ --> ",
    "CHAT": r"\A\s*@(UTF8|Begin)\b",
}
# A TotalRecall line: the onset in ms, the word's number in the pool, and the word.
_TOTAL_RECALL_LINE = re.compile(r"\s*([-\d.,eE]+)[\s;,]+(-?\d+)[\s;,]+(.*)")
# A value in a TextGrid: a quoted string, a flag such as <exists>, or a number.
_PRAAT_VALUE = re.compile(r'"(?:[^"]|"")*+"|<\w+>|(?<![^\s=])[-+]?\d[\d.eE+-]*+(?!\S)')
_WORD_TIER = re.compile(r"(.*\W)?(words?|ort(-mau)?)", re.IGNORECASE)


def format_of(file: Upload, text: str) -> str | None:
    """The name of a transcript's format, or None for any other text."""
    if file.suffix in (".ann", ".par"):
        return "TotalRecall"
    opening = text if len(text) < 2000 or re.match(r"\s*\{", text) else text[:2000]
    return next((name for name, pattern in _OPENINGS.items() if re.match(pattern, opening)), None)


def read_transcript(name: str, text: str, format: str, tier: str | None, known: Matcher | None) -> Table:
    """Read a transcript as a table with the columns ``onset``, ``word``, and any others of its format.

    Each onset has its unit, as in "1.5 s". ``tier`` and ``known`` help to choose a TextGrid's tier.
    """
    if format == "TotalRecall":
        return _read_total_recall(name, text)
    if format == "TextGrid":
        return _read_text_grid(name, text, tier, known)
    if format == "Whisper":
        return _read_whisper(name, parse_json(name, text))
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
            rows[number] = [f"{found[1]} ms", found[2], found[3].strip()]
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


def _read_text_grid(name: str, text: str, wanted: str | None, known: Matcher | None) -> Table:
    """Read the ``wanted`` tier, or else the one that is named like words or holds ``known`` words."""
    tiers = _parse_tiers(text)
    if not tiers:
        raise InputError(
            "{name} is not a whole TextGrid. Save it again from Praat, as a text file.", name=name
        )
    if wanted is not None:
        chosen = [tier for tier in tiers if fold(tier["name"]) == fold(wanted)]
    else:
        chosen = [tier for tier in tiers if _WORD_TIER.fullmatch(tier["name"])]
        if not chosen and known:
            chosen = [tier for tier in tiers if any(entry.label in known for entry in tier["entries"])]
        chosen = chosen or tiers
    if len(chosen) != 1:
        names = short_list((repr(tier["name"]) for tier in tiers), 20)
        raise InputError("{name} has the tiers {tiers}. Choose one with --tier.", name=name, tiers=names)
    rows = {at: [f"{entry[0]} s", entry.label] for at, entry in enumerate(chosen[0]["entries"], start=1)}
    table = _table(name, ["onset", "word"], rows)
    if len(tiers) > 1:
        return table.with_notes([Message("Read the tier {tier}.", tier=repr(chosen[0]["name"]))])
    return table


def _read_whisper(name: str, saved: dict[str, Any]) -> Table:
    try:
        words = [word for segment in saved.get("segments") or () for word in segment.get("words") or ()]
        rows = {
            at: [
                "" if word.get("start") is None else f"{word['start']} s",
                word.get("word", word.get("text")).strip(),
                str(word.get("speaker", "")),
            ]
            for at, word in enumerate(words or saved.get("word_segments") or saved["words"], start=1)
        }
    except (AttributeError, KeyError, TypeError):
        raise InputError(
            "{name} has no word times. Run Whisper with --word_timestamps True, or use WhisperX.", name=name
        ) from None
    speakers = sorted({row[2] for row in rows.values()} - {""})
    table = _table(name, ["onset", "word", "speaker"], rows)
    if len(speakers) > 1:
        note = Message(
            "There are several speakers: {names}. Keep one with --where speaker=…", names=short_list(speakers)
        )
        return table.with_notes([note])
    return table
