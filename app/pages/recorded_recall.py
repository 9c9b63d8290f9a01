"""Turns a recall that the reader made in the browser, with its times, into a sequence of the state."""

import json
import math
from itertools import pairwise

from trajlift_core import InputError
from trajlift_core.common.messages import Message
from trajlift_core.common.words import fold
from trajlift_core.recalls.matching import Matcher, is_filler

from ..state import State
from ..state.edits import MOST_RECORDED


def record(state: State, answers_json: str) -> list[Message]:
    """Store the reader's recall in ``state.recorded``, and return any warnings.

    ``answers_json`` is a list of pairs: an answer, and its onset in milliseconds. As in a file, a pause
    runs across a filler. Any other answer that is not on the list is left out, but still ends a pause.
    """
    answers = json.loads(answers_json)
    if len(answers) > MOST_RECORDED:
        raise InputError("Give at most {most}.", most=MOST_RECORDED)
    hierarchy, spellings = state.dataset.hierarchy, state.dataset.spellings()
    matcher = Matcher(hierarchy)
    words, onsets = [], []
    for text, onset in answers:
        position = matcher.find(spellings.get(fold(text), text))
        if position >= 0 or not is_filler(text):
            words.append(hierarchy.words[position] if position >= 0 else text)
            onsets.append(onset)
    pauses = [round(later - sooner) / 1000 for sooner, later in pairwise(onsets)]
    pauses = [pause if pause > 0 else math.nan for pause in pauses]  # words that were pasted came all at once
    pauses.append(math.nan)  # no pause follows the last word
    on_list = [(word, pause) for word, pause in zip(words, pauses, strict=False) if word in hierarchy]
    off_list = list(dict.fromkeys(word for word in words if word not in hierarchy))
    left_out = ", ".join(word[:40] for word in off_list[:10])
    if left_out and not on_list:
        raise InputError(
            "None of those words is on the list, so nothing was recorded: {words}.", words=left_out
        )
    if on_list:
        state.recorded = tuple(on_list)
    return [Message("Not on the list, and left out: {words}.", words=left_out)] if left_out else []
