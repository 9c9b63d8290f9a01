"""Word times in the JSON that speech recognisers and aligners write.

`_LAYOUTS` says where each program puts its words. To read another program's files, add a row to it.
"""

import re
from collections.abc import Container, Iterable
from typing import Any, NamedTuple

from ...common.messages import InputError

# The way to a value in parsed JSON: field names, and positions in a list.
Path = tuple[str | int, ...]


class _Layout(NamedTuple):
    """Where one kind of file has its words and their times.

    Attributes:
        lines: The way from the top of the file to the list of timed lines.
        words: The way from one line to the list of its words. It is empty if each line should be one word.
        text: The way from a word to its text.
        start: The way from a word to its onset.
        unit: The unit of the onsets, if only one program writes this layout. Others usually write seconds.
        setting: The setting with which the program times single words.
        in_pieces: Whether a word may come in pieces, of which only the first starts with a space.
    """

    lines: Path
    words: Path
    text: Path
    start: Path
    unit: str = ""
    setting: str = ""
    in_pieces: bool = False


_WHISPER = "Whisper: --word_timestamps True"
_FASTER_WHISPER = "faster-whisper: word_timestamps=True"
_WHISPER_CPP = "whisper.cpp: --max-len 1 --split-on-word"
_WHISPER_CPP_WITHOUT_SPACES = "whisper.cpp: --output-json-full"  # Chinese has no spaces to split at
_HUGGING_FACE = 'Hugging Face: return_timestamps="word"'
# The first layout that gives word times is used.
_LAYOUTS = (
    # Whisper and WhisperX, and then whisper-timestamped.
    _Layout(("segments",), ("words",), ("word",), ("start",), setting=_WHISPER),
    _Layout(("segments",), ("words",), ("text",), ("start",)),
    # WhisperX's list of all words, and the answers of hosted recognisers.
    _Layout(("word_segments",), (), ("word",), ("start",)),
    _Layout(("words",), (), ("word",), ("start",)),
    _Layout(("words",), (), ("text",), ("start",)),
    # faster-whisper: its segments, the same from versions whose words are tuples, and its words alone.
    _Layout((), ("words",), ("word",), ("start",), setting=_FASTER_WHISPER),
    _Layout((), ("words",), (2,), (0,)),
    _Layout((), (), ("word",), ("start",)),
    # whisper.cpp: the tokens that --output-json-full adds, or else a segment for each word.
    _Layout(("transcription",), ("tokens",), ("text",), ("offsets", "from"), "ms", in_pieces=True),
    _Layout(("transcription",), (), ("text",), ("offsets", "from"), "ms", _WHISPER_CPP, in_pieces=True),
    # Hugging Face pipelines.
    _Layout(("chunks",), (), ("text",), ("timestamp", 0), setting=_HUGGING_FACE),
    # One tier of the Montreal Forced Aligner.
    _Layout(("entries",), (), (2,), (0,)),
)
_CONTROL_TOKEN = re.compile(r"\[_\w+\]|<\|.*\|>")  # whisper.cpp's [_BEG_] and <|endoftext|>
_CHINESE = re.compile("[\u3040-\u9fff]")  # or Japanese: neither has spaces between words
_SEVERAL_WORDS = re.compile(r"\w[.,!?]?\s+\w|\w[，、。]\s*\w|[\u3040-\u9fff]{5}")
_BETWEEN_WORDS = re.compile(r"[\s，、。；]+")
_TOKEN_SLACK = 200  # milliseconds by which a token may miss its line
_FIELD_NAMES = re.compile(r'"(start|offsets|timestamp|entries)"\s*:')


class TimedWord(NamedTuple):
    """A word of a transcript. Its onset is a text such as "1.5" or "800 ms", or is empty if unknown."""

    onset: str
    text: str
    speaker: str


def mentions_times(text: str) -> bool:
    """Whether text that is not valid JSON has the field names of a transcript, as one cut short does."""
    return _FIELD_NAMES.search(text) is not None


def is_transcript(saved: Any) -> bool:
    """Whether parsed JSON is a transcript, even a silent one or one that times only whole lines."""
    if tiers_of(saved):
        return True
    is_silent = isinstance(saved, dict) and any(_is_silent(saved, layout) for layout in _LAYOUTS)
    return is_silent or any(_words(saved, layout) or _times_lines(saved, layout) for layout in _LAYOUTS)


def tiers_of(saved: Any) -> dict[str, Any]:
    """The tiers of the Montreal Forced Aligner's JSON, by name. Other JSON has none."""
    tiers = _follow(saved, ("tiers",))
    if not isinstance(tiers, dict):
        return {}
    return {name: tier for name, tier in tiers.items() if isinstance(_follow(tier, ("entries",)), list)}


def timed_words(name: str, saved: Any, known: Container[str]) -> list[TimedWord]:
    """The words of a transcript, or of one of its tiers. A silent recording has none.

    Args:
        name: What errors call the file.
        saved: The parsed JSON.
        known: The words of the list, which help to tell a long name from a whole line.

    Raises:
        InputError: If only whole lines are timed, or the JSON is not a transcript.
    """
    for layout in _LAYOUTS:
        words = _words(saved, layout)
        # A program with a setting for word times may write whole lines in the very same fields.
        may_be_lines = bool(layout.setting) and not layout.words
        if words and not (may_be_lines and _are_whole_lines(words, known)):
            if layout.in_pieces and layout.words:
                _check_tokens_lie_in_lines(name, _items(saved, layout.lines))
            return words
    if any(_is_silent(saved, layout) for layout in _LAYOUTS):
        return []
    for layout in _LAYOUTS:
        if layout.setting and _times_lines(saved, layout):
            lacks_spaces = layout.in_pieces and any(
                _CHINESE.search(line.text) for line in _words(saved, layout)
            )
            raise InputError(
                "{name} has no word times, only those of whole lines. "
                "Run the recogniser again with word times ({setting}).",
                name=name,
                setting=_WHISPER_CPP_WITHOUT_SPACES if lacks_spaces else layout.setting,
            )
    raise InputError(
        "{name} is JSON of another kind than the word times of Whisper, WhisperX, whisper.cpp, "
        "faster-whisper, Hugging Face or the Montreal Forced Aligner. Export it as a CSV table.",
        name=name,
    )


def _check_tokens_lie_in_lines(name: str, lines: list[Any]) -> None:
    """whisper.cpp's --vad cuts out the silences, and then puts them back into the times of the lines only."""
    for number, line in enumerate(lines, start=1):
        start, end = (_follow(line, ("offsets", side)) for side in ("from", "to"))
        for token in _items(line, ("tokens",)):
            text, onset = _follow(token, ("text",)), _follow(token, ("offsets", "from"))
            is_timed = all(isinstance(time, int | float) for time in (start, end, onset))
            is_word = (
                isinstance(text, str) and any(map(str.isalnum, text)) and not _CONTROL_TOKEN.fullmatch(text)
            )
            if is_timed and is_word and not start - _TOKEN_SLACK <= onset <= end + _TOKEN_SLACK:
                raise InputError(
                    "In {name}, the times of the tokens lie outside their lines, first in line {line}. "
                    "whisper.cpp's --vad leaves them so, and the pauses would be wrong. Run it again "
                    "without --vad.",
                    name=name,
                    line=number,
                )


def _follow(node: Any, path: Path) -> Any:
    """The value at the end of a path, or None if there is none."""
    for step in path:
        if isinstance(node, dict):
            node = node.get(step)
        elif isinstance(node, list) and isinstance(step, int) and step < len(node):
            node = node[step]
        else:
            return None
    return node


def _items(node: Any, path: Path) -> list[Any]:
    """The items of the list at the end of a path. There are none if no list is there."""
    found = _follow(node, path)
    return found if isinstance(found, list) else []


def _is_time(value: Any) -> bool:
    """Whether a value is a number, or a text that starts with a digit, as "1.5" and "0:01.5" do."""
    return isinstance(value, int | float) or (isinstance(value, str) and value[:1].isdigit())


def _words(saved: Any, layout: _Layout) -> list[TimedWord]:
    """The words that are where a layout expects them. There are none unless some word has a time."""
    lines = _items(saved, layout.lines)
    words_by_line = [_timed_words_of(line, layout) for line in lines]
    if not any(word.onset for words in words_by_line for word in words):
        return []
    # A line that the aligner gave up on still holds words. Without them, its neighbours would make a step.
    words = [
        word
        for line, own in zip(lines, words_by_line, strict=True)
        for word in own or _untimed_words_of(line)
    ]
    if layout.in_pieces and any(word.text.startswith(" ") for word in words):
        words = _join_pieces(words)
    return [word._replace(text=word.text.strip()) for word in words]


def _timed_words_of(line: Any, layout: _Layout) -> list[TimedWord]:
    words = []
    for word in _items(line, layout.words) if layout.words else [line]:
        text, start = _follow(word, layout.text), _follow(word, layout.start)
        if isinstance(text, str) and not _CONTROL_TOKEN.fullmatch(text):
            onset = f"{start} {layout.unit}".strip() if _is_time(start) else ""
            words.append(TimedWord(onset, text, _speaker_of(word) or _speaker_of(line)))
    return words


def _untimed_words_of(line: Any) -> list[TimedWord]:
    text = _follow(line, ("text",))
    parts = _BETWEEN_WORDS.split(_CONTROL_TOKEN.sub(" ", text)) if isinstance(text, str) else []
    return [TimedWord("", f" {part}", _speaker_of(line)) for part in parts if part]


def _speaker_of(node: Any) -> str:
    speaker = _follow(node, ("speaker",))
    return "" if speaker is None else str(speaker)


def _join_pieces(pieces: Iterable[TimedWord]) -> list[TimedWord]:
    """Join each piece that starts with no space to the one before, as in " her", "on", ",".

    Chinese has no spaces to go by. Its characters are joined later, where they spell a word of the list.
    """
    words: list[TimedWord] = []
    for piece in pieces:
        if words and words[-1].text.strip() and not (piece.text[:1] == " " or _CHINESE.match(piece.text)):
            words[-1] = words[-1]._replace(text=words[-1].text + piece.text)
        else:
            words.append(piece)
    return words


def _are_whole_lines(words: list[TimedWord], known: Container[str]) -> bool:
    """Whether over a third of the texts hold several words."""
    texts = [word.text for word in words if word.text]
    return 3 * sum(text not in known and bool(_SEVERAL_WORDS.search(text)) for text in texts) > len(texts)


def _times_lines(saved: Any, layout: _Layout) -> bool:
    """Whether the file has lines of text with onsets where the layout expects them."""
    return any(
        isinstance(_follow(line, ("text",)), str) and _is_time(_follow(line, layout.start))
        for line in _items(saved, layout.lines)
    )


def _is_silent(saved: Any, layout: _Layout) -> bool:
    """Whether the file has the layout's list of lines, and no text in it or beside it."""
    lines = _follow(saved, layout.lines)
    if not isinstance(lines, list):
        return False
    if isinstance(saved, dict):
        other_lists = [value for value in saved.values() if isinstance(value, list) and value is not lines]
        if any(other_lists) or str(saved.get("text") or "").strip():
            return False
    texts = [_follow(line, ("text",)) for line in lines]
    return all(isinstance(text, str) and not text.strip() for text in texts)
