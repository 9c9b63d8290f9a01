"""From the rows of a transcript to what was said: its words, and the pause after each."""

import re
from collections.abc import Collection, Iterator
from typing import Any

import numpy as np

from .arrays import Floats, Ints
from .findings import FINDINGS, Flags, examine
from .matching import LONGEST_NAME, Matcher
from .recalls import Entries
from .words import fold

_SILENCES = {"sil", "sp", "!sil", "<sil>", "[sil]", "<eps>", "<p:>"}
_NOISE = re.compile(r"[<\[({].*[>\])}]|\W+|(vv|spn|u+[hm]+|erm?|hm+|嗯|呃)\W*")
# Seconds from one part of a name to the next. "thunder", "storm" may well be two answers, unless they come in
# one breath, so a name that the list writes as one word gets less.
_LONGEST_PART, _ONE_BREATH = 2.0, 0.45
_HAS_PARTS = re.compile(r"[\s_-]|[\u3040-\u9fff]")
_NOT_SAID = FINDINGS["no_word"] | FINDINGS["silence"] | FINDINGS["ignored"]


def is_vocalisation(text: str) -> bool:
    return _NOISE.fullmatch(fold(text)) is not None


def interpret(
    rows: Entries, matcher: Matcher, *, kind: str | None, cut: Any, ignore: Collection[str], cap: float | None
) -> tuple[Entries, Flags]:
    """What was said, and the findings on each row.

    The ``pauses`` of ``rows`` are times of the given ``kind``. Those of the result may be zero or negative.
    The pause is unknown after a row that is ``cut`` off from the next. Silences, ignored words and the later
    parts of a name have no entry, and so end no pause. A sequence with nothing else keeps one wordless entry.
    """
    codes: dict[str, int] = {}
    spelling = np.array([codes.setdefault(text, len(codes)) for text in rows.written.tolist()], np.intp)
    meant, ignored = [matcher.words(text) for text in codes], _plain(ignore)
    flags = np.array([_finding(text, matcher, ignored) for text in codes], rows.findings.dtype)[spelling]
    flags |= rows.findings
    words = np.array([found[0] if found else -1 for found in meant], np.intp)[spelling]
    counts = np.array([len(found) or 1 for found in meant], np.intp)[spelling]
    written, times, said = rows.written.copy(), rows.pauses, np.flatnonzero(flags & _NOT_SAID == 0)
    if kind != "onset":  # a silence without a length takes nothing from its pause
        times = np.where(
            np.isnan(times) & (flags & _NOT_SAID & ~np.uint32(FINDINGS["ignored"]) > 0), 0, times
        )

    begins = np.array([matcher.begins_name(text) for text in codes], bool)[spelling]
    heard = rows._replace(words=words, pauses=times)
    for parts, word in list(_names(heard, said, begins, kind, matcher)):
        words[parts[0]], counts[parts[0]], written[parts[0]] = word, 1, " ".join(written[parts])
        flags[parts] &= ~np.uint32(FINDINGS["respelled"] | FINDINGS["alias"])
        flags[parts[1:]] |= FINDINGS["joined"]
    counts[flags & (_NOT_SAID | FINDINGS["joined"]) > 0] = 0
    pauses = np.full(len(words), np.nan)
    pauses[counts > 0] = _pauses(heard, np.flatnonzero(counts), kind)
    pauses[cut] = np.nan
    starts = np.flatnonzero(np.diff(rows.sequence, prepend=-1))
    silent = starts[np.add.reduceat(counts, starts) == 0]
    counts[silent], words[silent], written[silent] = 1, -1, ""

    source = np.repeat(np.arange(len(words)), counts)
    entries = rows._replace(words=words, written=written, pauses=pauses, findings=flags).take(source)
    for row, end in zip(np.flatnonzero(counts > 1), counts.cumsum()[counts > 1], strict=True):
        entries.words[end - counts[row] : end] = meant[spelling[row]]
        entries.pauses[end - counts[row] : end - 1] = np.nan
    found = examine(entries.sequence, entries.words, entries.written == "", entries.pauses, cap)
    np.bitwise_or.at(flags, source, np.where(entries.findings & _NOT_SAID, 0, found))
    return entries._replace(findings=entries.findings | found), flags


def _plain(words: Collection[str]) -> set[str]:
    return {fold(word).strip(".,!?。，") or fold(word) for word in words}


def _finding(text: str, matcher: Matcher, ignored: set[str]) -> int:
    """What follows from a row's text alone."""
    if not text:
        return FINDINGS["no_word"]
    if ignored and _plain([text]) <= ignored:
        return FINDINGS["ignored"]
    if matcher.alias(text) not in ((), (matcher.find(text),)):
        return FINDINGS["alias"]
    if text in matcher.hierarchy:
        return 0
    return FINDINGS["silence"] if fold(text) in _SILENCES else FINDINGS["respelled"] * (text in matcher)


def _names(rows: Entries, said: Ints, begins: Any, kind: str | None, matcher: Matcher) -> Iterator[tuple]:
    """The runs of rows that spell one word of the list, with that word.

    Some part must be off the list, so "cat", "fish" stay two words, and no part may come late.
    """
    gaps = _pauses(rows, said, kind)
    close = (np.diff(rows.sequence[said], append=-1) == 0) & ~(gaps > _LONGEST_PART)
    off, breaks = np.append(0, np.cumsum(rows.words[said] < 0)), np.flatnonzero(~close)
    starts = np.flatnonzero(begins[said] & close)
    stops = np.minimum(breaks[np.searchsorted(breaks, starts)] + 1, starts + LONGEST_NAME)
    done, hopeful = 0, off[stops] > off[starts]
    for start, stop in zip(starts[hopeful].tolist(), stops[hopeful].tolist(), strict=True):
        longest = None
        for end in range(start + 2, stop + 1) if start >= done else ():
            parts = rows.written[said[start:end]].tolist()
            word = matcher.join(parts) if off[end] > off[start] else -1
            quick = (gaps[start : end - 1] <= _ONE_BREATH).all()
            if word >= 0 and (quick or _HAS_PARTS.search(matcher.hierarchy.words[word])):
                longest, done = (said[start:end], word), end
            if not matcher.begins_name("".join(parts)):
                break
        if longest:
            yield longest


def _pauses(rows: Entries, at: Ints, kind: str | None) -> Floats:
    """The pause from each of some rows to the next of them, across any rows between."""
    times, last = rows.pauses, np.diff(rows.sequence[at], append=-1) != 0
    if kind is None or not at.size:
        return np.full(len(at), np.nan)
    if kind == "onset":
        return np.where(last, np.nan, np.roll(times[at], -1) - times[at])
    if kind == "pause_before":
        return np.where(last, np.nan, np.add.reduceat(np.roll(times, -1), at))
    edges = np.union1d(at, np.flatnonzero(np.diff(rows.sequence, prepend=-1)))
    return np.add.reduceat(times, edges)[np.searchsorted(edges, at)]
