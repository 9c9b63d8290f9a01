"""A recall that the browser has timed, as a sequence of the state."""

import json
import math
from itertools import pairwise

from trajlift_core import InputError
from trajlift_core.messages import Message
from trajlift_core.words import fold

from ..state import State
from ..state.edits import MOST_RECORDED


def record(state: State, said: str) -> list[Message]:
    """``said`` is JSON: each answer, with its onset in milliseconds.

    As in a file, an answer that is off the list is left out, but ends the pause before it.
    """
    answers = json.loads(said)
    if len(answers) > MOST_RECORDED:
        raise InputError("Give at most {most}.", most=MOST_RECORDED)
    spellings, hierarchy = state.dataset.spellings(), state.dataset.hierarchy
    words = [spellings.get(fold(text), text) for text, _ in answers]
    pauses = [round(later - sooner) / 1000 for sooner, later in pairwise(onset for _, onset in answers)]
    pauses = [pause if pause > 0 else math.nan for pause in pauses]  # words that were pasted came all at once
    known = [pair for pair in zip(words, [*pauses, math.nan], strict=False) if pair[0] in hierarchy]
    others = ", ".join(word[:40] for word in [*dict.fromkeys(w for w in words if w not in hierarchy)][:10])
    if others and not known:
        raise InputError(
            "None of those words is on the list, so nothing was recorded: {words}.", words=others
        )
    if known:
        state.recorded = known
    return [Message("Not on the list, and left out: {words}.", words=others)] if others else []
