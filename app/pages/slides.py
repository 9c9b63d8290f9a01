"""What a talk's page needs, beyond its figures. assets/js/page/talk.js turns the steps."""

from collections.abc import Iterable
from typing import Any

from ..drawing.controls import bar_keys, keys_for
from ..drawing.spec import FigureSpec
from ..state.talk_file import Talk

# These lead away from what the speaker has prepared.
_NOT_ON_A_SLIDE = ("sequence", "pinned_sequence", "category", "second_category")


def steps_of(talk: Talk) -> list[dict[str, Any]]:
    """Each TalkStep of that module. The speaker's notes are left out."""
    shown = map(talk.shown_at, range(len(talk.steps)))
    return [
        {
            "number": str(talk.number_of(index)),
            "heading": step.heading,
            "is_title": step.is_title,
            "sentence": step.sentence,
            "text": step.text,
        }
        for index, step in enumerate(shown)
    ]


def control_keys(figures: Iterable[FigureSpec]) -> list[str]:
    """Those of the article's bar that move the figures, and the figures' own."""
    figures = list(figures)
    wanted = {*bar_keys(), *(key for figure in figures for key in figure.controls)}
    return [key for key in keys_for(figures) if key in wanted and key not in _NOT_ON_A_SLIDE]
