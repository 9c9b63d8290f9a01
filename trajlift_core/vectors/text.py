"""Running text as a corpus, with a hierarchy's words found whole."""

import re
import unicodedata
from collections.abc import Iterator

from ..common.messages import InputError
from ..common.words import fold
from ..hierarchy import Hierarchy
from ._limits import TEXT_CHARACTERS
from .corpus import Corpus

_UNSPACED = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"  # kana and Han
_SENTENCE_ENDS = frozenset(".!?。")


def text_corpus(text: str, hierarchy: Hierarchy | None = None) -> Corpus:
    """Split running text into a corpus, in lower case and without punctuation.

    Args:
        text: Up to two million characters.
        hierarchy: Words to find whole, even if they hold spaces or punctuation. The longest wins at each
            place. Separate words are never run together, so "be an" is not "bean". Any other Chinese
            character counts as a word.

    Returns:
        A `Corpus` with one sequence per line or sentence.

    Examples:
        >>> list(text_corpus("Mustard greens, please! 我买黄瓜。", Hierarchy(["mustard greens", "黄瓜"])))
        [['mustard greens', 'please'], ['我', '买', '黄瓜']]
    """
    if len(text) <= TEXT_CHARACTERS:
        text = _plain(text)  # which can lengthen it
    if len(text) > TEXT_CHARACTERS:
        raise InputError("The text is over the limit of {most:,} characters.", most=TEXT_CHARACTERS)
    listed = hierarchy.words if hierarchy else ()
    # \w leaves out combining marks, such as the vowel signs of Hindi.
    marks = "".join(c for c in {*text, *_plain("".join(listed))} if unicodedata.category(c)[0] == "M")
    letter = rf"[^\W{_UNSPACED}]" + (f"|[{marks}]" if marks else "")
    pieces = re.compile(rf"(?:{letter})++|\S").findall
    known = {
        tuple(pieces(spelling)): word for word in listed for spelling in (_plain(fold(word)), _plain(word))
    }
    lengths: dict[str, set[int]] = {}
    for key in filter(None, known):
        lengths.setdefault(key[0], set()).add(len(key))
    lines = (pieces(line) for line in text.splitlines())
    return Corpus((words for line in lines for words in _sentences(line, known, lengths)), hierarchy)


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().replace("’", "'").replace("_", " ")


def _sentences(
    pieces: list[str], known: dict[tuple[str, ...], str], lengths: dict[str, set[int]]
) -> Iterator[list[str]]:
    """``known`` gives the word that a run of pieces spells, and ``lengths`` the runs that a piece starts."""
    words: list[str] = []
    at = 0
    while at < len(pieces):
        piece = pieces[at]
        runs = (tuple(pieces[at : at + length]) for length in lengths.get(piece, ()))
        run = max((run for run in runs if run in known), key=len, default=())
        if run:
            words.append(known[run])
        elif piece[0].isalnum():
            words.append(piece)
        elif piece in _SENTENCE_ENDS:
            yield words
            words = []
        at += len(run) or 1
    yield words
