"""From the rows of a transcript to what was said: its words, and the pause after each.

Rows and words do not match one to one. A row may be a silence or a filler, which is no word. Two rows may
spell one word, as "sea" and "lion" do. And one row may be an alias that stands for several words.
"""

import re
from collections.abc import Collection, Iterator

import numpy as np

from ..common.arrays import Bools, Floats, Ints
from ..common.words import fold
from . import Entries
from .findings import FINDINGS, Flags, examine
from .matching import MOST_PARTS, Matcher, is_filler

_SILENCES = {"sil", "sp", "!sil", "<sil>", "[sil]", "<eps>", "<p:>"}
# In a transcript these are silences too. Praat writes "silent", and whisper.cpp "[BLANK_AUDIO]".
_TRANSCRIPT_SILENCES = {"", "silent", "<silence>", "[silence]", "[blank_audio]"}
# The most seconds from one part of a word to the next. "thunder", "storm" may well be two answers, so
# a word that the list writes without a break is only joined if its parts come very quickly.
_LONGEST_GAP = 2.0
_LONGEST_GAP_IN_UNBROKEN_WORD = 0.45
# A space, an underscore or a hyphen; or Chinese or Japanese writing, which does not mark its breaks.
_WORD_BREAK = re.compile(r"[\s_-]|[\u3040-\u9fff]")
_SILENT = FINDINGS["no_word"] | FINDINGS["silence"]
_NOT_SAID = _SILENT | FINDINGS["ignored"] | FINDINGS["filler"]
_HOW_MATCHED = FINDINGS["respelled"] | FINDINGS["alias"] | FINDINGS["other_script"] | FINDINGS["plural"]


def interpret(
    rows: Entries,
    matcher: Matcher,
    *,
    kind: str | None,
    unknown_after: Bools,
    ignore: Collection[str],
    cap: float | None,
    is_transcript: bool,
) -> tuple[Entries, Flags]:
    """Work out what was said.

    Silences, fillers, ignored words and the later parts of a joined word get no entry, so a pause runs across
    them. A sequence with nothing else keeps one entry without a word, so that the sequence is not lost.

    Args:
        rows: One entry per source row. Its ``words`` are not used, and its ``pauses`` hold the row's time.
        matcher: Finds the words of the list.
        kind: What those times are: "onset", "pause_after", "pause_before", or None if there are none.
        unknown_after: The rows after which the pause is unknown, whatever the times say.
        ignore: Further marks that are not words, such as "and".
        cap: Longer pauses are flagged.
        is_transcript: Whether the rows are the stretches of a recording. One with no label is then a silence.

    Returns:
        One entry per word said, whose pauses may still be zero or negative, and the findings of each row.
    """
    # Look up each distinct text once. Indexing by text_of_row then gives the result for every row.
    texts: dict[str, int] = {}
    text_of_row = np.array([texts.setdefault(text, len(texts)) for text in rows.written.tolist()], np.intp)
    meanings = [matcher.positions(text) for text in texts]
    ignored = set(map(_ignore_key, ignore))
    silences = _SILENCES | _TRANSCRIPT_SILENCES if is_transcript else _SILENCES
    text_findings = np.array(
        [_text_finding(text, matcher, ignored, silences) for text in texts], rows.findings.dtype
    )
    flags = text_findings[text_of_row] | rows.findings
    words = np.array([positions[0] if positions else -1 for positions in meanings], np.intp)[text_of_row]
    entry_counts = np.array([len(positions) or 1 for positions in meanings], np.intp)[text_of_row]
    is_prefix = np.array([matcher.is_prefix(text) for text in texts], bool)[text_of_row]
    written = rows.written.copy()

    times = rows.pauses
    if kind != "onset":
        # Pauses are added up across silences. A silence with no length must not make the sum unknown.
        times = np.where(np.isnan(times) & (flags & _SILENT > 0), 0, times)
    matched = rows._replace(words=words, pauses=times)

    # Where several rows spell one word, the first of them takes that word.
    spoken = np.flatnonzero(flags & _NOT_SAID == 0)
    for parts, word in list(_split_words(matched, spoken, is_prefix, kind, matcher)):
        words[parts[0]] = word
        entry_counts[parts[0]] = 1
        written[parts[0]] = " ".join(written[parts])
        flags[parts] &= ~np.uint32(_HOW_MATCHED)
        flags[parts[0]] |= _loose_match_finding(written[parts[0]], matcher)
        flags[parts[1:]] |= FINDINGS["joined"]
    entry_counts[flags & (_NOT_SAID | FINDINGS["joined"]) > 0] = 0

    pauses = np.full(len(words), np.nan)
    pauses[entry_counts > 0] = _pauses_between(matched, np.flatnonzero(entry_counts), kind)
    pauses[unknown_after] = np.nan

    # A sequence in which nothing was said keeps its first row.
    first_rows = np.flatnonzero(np.diff(rows.sequence, prepend=-1))
    placeholders = first_rows[np.add.reduceat(entry_counts, first_rows) == 0]
    entry_counts[placeholders] = 1
    words[placeholders] = -1
    written[placeholders] = ""

    row_of_entry = np.repeat(np.arange(len(words)), entry_counts)
    entries = rows._replace(words=words, written=written, pauses=pauses, findings=flags).take(row_of_entry)
    # An alias for several words has an entry for each. Only the last of them has a known pause.
    several = entry_counts > 1
    for row, end in zip(np.flatnonzero(several), entry_counts.cumsum()[several], strict=True):
        start = end - entry_counts[row]
        entries.words[start:end] = meanings[text_of_row[row]]
        entries.pauses[start : end - 1] = np.nan

    entry_findings = examine(entries.sequence, entries.words, entries.written == "", entries.pauses, cap)
    np.bitwise_or.at(flags, row_of_entry, np.where(entries.findings & _NOT_SAID, 0, entry_findings))
    return entries._replace(findings=entries.findings | entry_findings), flags


def _ignore_key(text: str) -> str:
    """The spelling under which "Um," matches an ignored "um". A mark of punctuation alone stays whole."""
    return fold(text).strip(".,!?。，") or fold(text)


def _text_finding(text: str, matcher: Matcher, ignored: set[str], silences: set[str]) -> int:
    """The flag that follows from a row's text alone, or 0 if there is none."""
    if not text:
        return FINDINGS["silence" if "" in silences else "no_word"]
    if ignored and _ignore_key(text) in ignored:
        return FINDINGS["ignored"]
    aliased = matcher.alias_positions(text)
    if aliased and aliased != (matcher.find(text),):
        return FINDINGS["alias"]
    if text in matcher.hierarchy:
        return 0
    if fold(text) in silences:
        return FINDINGS["silence"]
    if text in matcher:
        return _loose_match_finding(text, matcher) or FINDINGS["respelled"]
    return FINDINGS["filler"] if is_filler(text) else 0


def _loose_match_finding(text: str, matcher: Matcher) -> int:
    if matcher.is_plural(text):
        return FINDINGS["plural"]
    return FINDINGS["other_script"] if matcher.is_in_other_script(text) else 0


def _split_words(
    rows: Entries, spoken: Ints, is_prefix: Bools, kind: str | None, matcher: Matcher
) -> Iterator[tuple[Ints, int]]:
    """Find the words of the list that are split over several rows. Yields those rows and the word's position.

    The parts must follow one another quickly, and the longest word wins. Parts that are all on the list
    themselves are joined only if the word has breaks at which a recogniser would split it, and their onsets
    are very close. So "熊", "猫" may become "熊猫", but "cat", "fish" never become "catfish".

    Args:
        rows: All rows, with their times in ``pauses``.
        spoken: The rows in which something was said. Every start and stop below is an index into these.
        is_prefix: For each row, whether some longer word of the list starts with its text.
        kind: What the times are.
        matcher: Finds the words of the list.
    """
    gaps = _pauses_between(rows, spoken, kind)
    # An unknown gap (NaN) does not count as too long.
    may_continue = (np.diff(rows.sequence[spoken], append=-1) == 0) & ~(gaps > _LONGEST_GAP)
    run_ends = np.flatnonzero(~may_continue)
    off_list_before = np.append(0, np.cumsum(rows.words[spoken] < 0))

    # Narrow the search with arrays, so that the loop visits few rows.
    starts = np.flatnonzero(is_prefix[spoken] & may_continue)
    stops = np.minimum(run_ends[np.searchsorted(run_ends, starts)] + 1, starts + MOST_PARTS)
    has_close_onset = (gaps >= 0) & (gaps <= _LONGEST_GAP_IN_UNBROKEN_WORD) & (kind == "onset")
    worth_trying = (off_list_before[stops] > off_list_before[starts]) | has_close_onset[starts]

    first_free = 0  # earlier rows are already part of a word
    for start, stop in zip(starts[worth_trying].tolist(), stops[worth_trying].tolist(), strict=True):
        if start < first_free:
            continue
        longest = None
        for end in range(start + 2, stop + 1):
            parts = rows.written[spoken[start:end]].tolist()
            if (word := matcher.find_joined(parts)) >= 0:
                has_breaks = _WORD_BREAK.search(matcher.hierarchy.words[word]) is not None
                if off_list_before[end] > off_list_before[start]:
                    is_one_word = has_breaks or all(gaps[start : end - 1] <= _LONGEST_GAP_IN_UNBROKEN_WORD)
                else:
                    is_one_word = has_breaks and all(has_close_onset[start : end - 1])
                if is_one_word:
                    longest = spoken[start:end], word
                    first_free = end
            if not matcher.is_prefix("".join(parts)):
                break
        if longest:
            yield longest


def _pauses_between(rows: Entries, chosen: Ints, kind: str | None) -> Floats:
    """The pause from each chosen row to the next chosen row, across any rows between them."""
    if kind is None or not chosen.size:
        return np.full(len(chosen), np.nan)
    times = rows.pauses
    ends_sequence = np.diff(rows.sequence[chosen], append=-1) != 0
    if kind == "onset":
        return np.where(ends_sequence, np.nan, np.roll(times[chosen], -1) - times[chosen])
    if kind == "pause_before":
        # The pause after a row is written on the next row.
        return np.where(ends_sequence, np.nan, np.add.reduceat(np.roll(times, -1), chosen))
    # Add up the pauses after each row, as far as the next chosen row or the end of the sequence.
    edges = np.union1d(chosen, np.flatnonzero(np.diff(rows.sequence, prepend=-1)))
    return np.add.reduceat(times, edges)[np.searchsorted(edges, chosen)]
