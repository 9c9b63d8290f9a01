"""The talk that a visitor is making on the page. assets/html/talk-draft.html shows it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any
from urllib.parse import parse_qsl

from trajlift_core import InputError

from ..state import RECORDED, Scope, State, link, talks
from ..state.figure_names import FIGURE_NAMES, chosen_figures
from ..state.talk_file import MOST_STEPS, Step, Talk, changed_settings, read_talk, write_talk
from ..text import text_for
from ..uploads.inbox import File, Inbox
from ..uploads.outcome import Outcome

_SUFFIXES = (".md", ".markdown", ".txt", ".qmd")


class TalkDraft:
    """
    Attributes:
        version: It changes when the steps are to be shown afresh. Typing leaves them as they stand.
    """

    def __init__(self, state: State, inbox: Inbox) -> None:
        self._state, self._inbox = state, inbox
        self._steps_before: Sequence[Step] | None = None
        self.version = 0

    @property
    def steps(self) -> Sequence[Step]:
        talk = self._state.history.talks.get(talks.DRAFT)
        return talk.steps if talk else ()

    @property
    def can_undo(self) -> bool:
        return self._steps_before is not None

    @property
    def markdown(self) -> str:
        return write_talk(Talk(tuple(self.steps))) if self.steps else ""

    def describe(self, index: int) -> str:
        """A step's settings and plain text. If it goes on with a slide, only what it changes is named."""
        step = self.steps[index]
        before = self.steps[index - 1].settings if step.heading is None else {}
        changes = [
            text if key == "figure" else f"{key}={text}"
            for key, text in changed_settings(before, step.settings).items()
            if key != "list"
        ]
        return " · ".join((*changes, *step.text))

    def restore(self, markdown: str) -> None:
        """Its steps are not checked, because the data that they need may have yet to be dropped again."""
        self._use(read_talk(markdown, needs_figures=False).steps)

    def check(self) -> None:
        """Refuse a draft that cannot be played, and name its step."""
        if not any(step.settings for step in self.steps):
            raise InputError("The talk has no figure yet. Choose “Add to talk” in a figure’s menu.")
        talks.states_of_steps(self._state, talks.DRAFT)

    def act(self, name: str, form: Mapping[str, Any]) -> Outcome:
        """Every button of the panel sends the texts as they stand."""
        self._use([_with_texts(step, form) for step in self.steps])
        value, steps = form.get("value", ""), list(self.steps)
        index = next((at for at, step in enumerate(steps) if str(step.line) == value), None)
        match name:
            case "add":
                self._change(self._with_view([int(value)] if value else None))
            case "up" | "down" if index is not None:
                self._change(_moved(steps, index, -1 if name == "up" else 1))
            case "remove" if index is not None:
                self._change(_without(steps, index), can_undo=True)
            case "discard":
                self._change([], can_undo=True)
            case "undo" if self._steps_before is not None:
                self._change(self._steps_before)
            case "open":
                talk = self._read(self._inbox.take(form["upload"]))
                self._change(talk.steps, can_undo=bool(steps))
            case "play":
                self.check()
                self._state.talk, self._state.step = talks.DRAFT, (index or 0) + 1
            case "download":
                return Outcome(file=("talk.md", self.markdown.encode()))
        return Outcome()

    def _read(self, file: File) -> Talk:
        if file.parts or file.upload.suffix not in _SUFFIXES:
            raise InputError(
                "{name} is not a talk file. Drop word lists and recalls on “Your data”.", name=file.name
            )
        return read_talk(file.text, file.name)

    def _with_view(self, numbers: Sequence[int] | None) -> list[Step]:
        """A view of the same figures as the last step goes on with its slide."""
        state, t = self._state, text_for(self._state.lang)
        if len(self.steps) >= MOST_STEPS:
            raise InputError("A talk has at most {most} steps.", most=MOST_STEPS)
        names = [FIGURE_NAMES[number] for number in numbers or _figures_in_view(state)]
        texts = link.texts(state)
        settings = {"figure": ",".join(names), "list": texts["list"]}
        keys = state.names_with(Scope.LIST, Scope.SEQUENCE)
        settings |= dict(parse_qsl(link.to_query(state, private=True, only=keys)))
        settings |= {key: texts[key] for key in keys if key in state.server_defaults.keys and texts[key]}
        if RECORDED in (state.sequence, state.pinned_sequence):
            settings["recorded"] = texts["recorded"]

        steps = list(self.steps) or [Step(1, t("draft.title"), is_title=True)]
        goes_on = steps[-1].settings.get("figure") == settings["figure"]
        heading = None if goes_on else t(f"fig-{names[0]}.title" if len(names) == 1 else "draft.several")
        return [*steps, Step(1 + max(step.line for step in steps), heading, settings=settings)]

    def _change(self, steps: Sequence[Step], *, can_undo: bool = False) -> None:
        self._steps_before = self.steps if can_undo else None
        self._use(steps)
        self.version += 1

    def _use(self, steps: Sequence[Step]) -> None:
        if steps and steps[0].heading is None:
            steps = [replace(steps[0], heading=""), *steps[1:]]
        talks.add(self._state, talks.DRAFT, Talk(tuple(steps), name="") if steps else None)


def _figures_in_view(state: State) -> Sequence[int]:
    figures = chosen_figures(state.page, state.figure)
    return [state.enlarged] if state.enlarged in figures else figures


def _with_texts(step: Step, form: Mapping[str, Any]) -> Step:
    """A heading starts a slide. A step with no figure keeps its own slide, even with no heading."""
    if f"heading-{step.line}" not in form:
        return step
    heading, sentence, notes = (
        " ".join(form.get(f"{name}-{step.line}", "").split()) for name in ("heading", "sentence", "notes")
    )
    starts_slide = heading or step.heading == "" or not step.settings
    kept_notes = step.notes if notes == " ".join(step.notes) else tuple(filter(None, [notes]))
    is_title = step.is_title and bool(starts_slide)
    return replace(
        step,
        heading=heading if starts_slide else None,
        is_title=is_title,
        sentence=sentence,
        notes=kept_notes,
    )


def _slides(steps: Sequence[Step]) -> list[list[Step]]:
    talk = Talk(tuple(steps))
    return [[steps[at] for at in slide] for slide, _ in groupby(map(talk.slide_of, range(len(steps))))]


def _moved(steps: Sequence[Step], index: int, way: int) -> list[Step]:
    """A step changes places with its neighbour on its slide. At the end of a slide, the whole slide moves."""
    slides = _slides(steps)
    number, slide = next((at, slide) for at, slide in enumerate(slides) if steps[index] in slide)
    place = slide.index(steps[index])
    if 0 <= place + way < len(slide):
        one, other = slide[place], slide[place + way]
        slide[place + way] = replace(one, heading=other.heading, is_title=other.is_title)
        slide[place] = replace(other, heading=one.heading, is_title=one.is_title)
    elif 0 <= number + way < len(slides):
        slides[number], slides[number + way] = slides[number + way], slide
    return [step for slide in slides for step in slide]


def _without(steps: list[Step], index: int) -> list[Step]:
    """If the step starts a slide that goes on, the next step takes over its heading and its plain text."""
    gone = steps.pop(index)
    if gone.heading is not None and index < len(steps) and steps[index].heading is None:
        text = (*gone.text, *steps[index].text)
        steps[index] = replace(steps[index], heading=gone.heading, is_title=gone.is_title, text=text)
    return steps
