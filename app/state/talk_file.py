"""A talk, and the Markdown file that holds it. docs/giving-a-talk.md describes the format.

This module only reads and writes text. talks.py applies a step to a state, and so checks its keys and values.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from trajlift_core import InputError
from trajlift_core.common.messages import Message

from .figure_names import FIGURE_NAMES, FIGURE_SETS

VERSION = 1
MOST_STEPS = 200
MOST_CHARACTERS = 200_000
Settings = Mapping[str, str]  # by key, its text in a link

_HEAD = re.compile(r"\A\n*---\n(.*?)\n---$", re.DOTALL | re.MULTILINE)
_VERSION_LINE = re.compile(r"^trajlift-talk ?:(.*)$", re.IGNORECASE | re.MULTILINE)
# People type these, although Markdown has no such heading or link.
_HEADING_WITHOUT_SPACE = re.compile(r"^(#{1,2})(?=[^#\s])", re.MULTILINE)
_LINK_WITH_SPACES = re.compile(r'(?<!\\)\] ?\(([^()<>"\n]*\?[^()<>"\n]*)\)')
_BARE_ADDRESS = re.compile(r"(https?://\S*)?\?\S+=\S*")
_MARKUP = re.compile(r"[\\`*_\[\]<>&#!?]|^[-+=~]|(?<=\d)[.)](?= |$)")
_NOT_OF_A_VIEW = ("page", "enlarged", "controls", "talk", "step")
_OF_ONE_SEQUENCE = ("position", "latency", "pauses", "replay", "pin")
_OF_ANY_LIST = ("figure", "lang", "theme", "large")


@dataclass(frozen=True)
class Step:
    """What one press of the clicker shows.

    Attributes:
        line: Its line in the file. In a draft it is any number that no other step has.
        heading: The title of the slide that it starts, or None if it goes on with a slide.
        is_title: Whether that slide is a title slide.
        sentence: The text of its link.
        settings: All of them, with those that it keeps from the step before. A slide of plain text has none.
        text: The plain paragraphs and list items that follow it. Every step of the slide shows them.
        notes: The paragraphs of the speaker's notes that follow it.
    """

    line: int
    heading: str | None = None
    is_title: bool = False
    sentence: str = ""
    settings: Settings = field(default_factory=dict)
    text: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Talk:
    """
    Attributes:
        steps: The first starts a slide.
        name: What a message calls its file. A draft has none.
        numbers: By which a link names each step, if not 1, 2, 3 and so on.
    """

    steps: tuple[Step, ...]
    name: str = "talk.md"
    numbers: tuple[int, ...] = ()

    @property
    def title(self) -> str:
        return self.steps[0].heading or ""

    def refusal(self, index: int, cause: str) -> InputError:
        """An error that names the place of a step."""
        if self.name:
            return _at_line(self.name, self.steps[index].line, cause)
        return InputError("Step {number} of the talk: {cause}", number=index + 1, cause=cause)

    def number_of(self, index: int) -> int:
        return self.numbers[index] if self.numbers else index + 1

    def index_of(self, number: int) -> int:
        return self.numbers.index(number) if self.numbers else number - 1

    def slide_of(self, index: int) -> range:
        """The indices of the steps that share a slide with one."""
        starts = [at for at, step in enumerate(self.steps) if step.heading is not None]
        after = next((at for at in starts if at > index), len(self.steps))
        return range(max(at for at in starts if at <= index), after)

    def shown_at(self, index: int) -> Step:
        """A step with the heading, all the text and all the notes of its slide."""
        steps = [self.steps[at] for at in self.slide_of(index)]
        return replace(
            self.steps[index],
            heading=steps[0].heading,
            is_title=steps[0].is_title,
            text=tuple(line for step in steps for line in step.text),
            notes=tuple(note for step in steps for note in step.notes),
        )


def _at_line(name: str, line: int, cause: str) -> InputError:
    return InputError("{name}, line {line}: {cause}", name=name, line=line, cause=cause)


def read_talk(markdown: str, name: str = "talk.md", *, needs_figures: bool = True) -> Talk:
    """
    Raises:
        InputError: If the text is no talk. It names the line.
    """
    if len(markdown) > MOST_CHARACTERS:
        raise InputError(
            "{name} has over {most:,} characters, which is too many.", name=name, most=MOST_CHARACTERS
        )
    # Indents and odd spaces mean nothing here, so an indented step is still a step.
    lines = [" ".join(line.split()) for line in markdown.split("\n")]
    steps: list[Step] = []
    for kind, line, text, query in _blocks(_without_head("\n".join(lines), name), name):
        if kind in ("h1", "h2"):
            steps.append(Step(line, text, kind == "h1"))
            continue
        last = steps.pop() if steps else Step(line, "")
        if kind == "step":
            settings = _merged(last.settings, _view_in(query))
            if "figure" not in settings:
                raise _at_line(
                    name, line, Message("This step has no figure. Add one, as in ?figure=cosines.")
                )
            step = Step(line, sentence=text, settings=settings)
            steps += (
                [last, step]
                if last.settings
                else [replace(last, line=line, sentence=text, settings=settings)]
            )
        elif kind == "notes":
            steps.append(replace(last, notes=(*last.notes, text)))
        else:
            steps.append(replace(last, text=(*last.text, text)))
    if needs_figures and not any(step.settings for step in steps):
        raise InputError(
            "{name} has no step. A step is a line such as - [Look here.](?figure=cosines)", name=name
        )
    if len(steps) > MOST_STEPS:
        raise _at_line(
            name, steps[MOST_STEPS].line, Message("A talk has at most {most} steps.", most=MOST_STEPS)
        )
    return Talk(tuple(steps), name)


def _without_head(markdown: str, name: str) -> str:
    """The head's lines are left empty, so that the others keep their numbers."""
    head = _HEAD.match(markdown)
    if not head or ":" not in head[1] or "](" in head[1]:
        return markdown
    version = _VERSION_LINE.search(head[0])
    if version and (given := version[1].strip(" '\"")) != str(VERSION):
        cause = Message(
            "This is version {given}, and we read only version {known}.", given=given, known=VERSION
        )
        raise _at_line(name, 1 + markdown.count("\n", 0, version.start()), cause)
    return "\n" * head[0].count("\n") + markdown[head.end() :]


@cache
def _parser() -> Any:
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark", {"html": False})


def _blocks(markdown: str, name: str) -> Iterator[tuple[str, int, str, str]]:
    """The kind, the line, the text and any query of each heading, step, note or piece of plain text."""
    markdown = _LINK_WITH_SPACES.sub(r"](<\1>)", _HEADING_WITHOUT_SPACE.sub(r"\1 ", markdown))
    around: list[str] = []  # the tags of the blocks that are open
    for token in _parser().parse(markdown):
        if token.nesting:
            around = [*around, token.tag] if token.nesting > 0 else around[:-1]
        elif token.type == "fence":
            yield "text", token.map[0] + 1, " ".join(token.content.split()), ""
        elif token.type == "inline":
            line, text = token.map[0] + 1, _plain_text(token.children)
            if any(child.type == "image" for child in token.children):
                raise _at_line(name, line, Message("A talk cannot hold a picture of your own."))
            addresses = [child.attrs["href"] for child in token.children if child.type == "link_open"]
            queries = [urlsplit(address).query for address in addresses if "?" in address]
            if "blockquote" in around:
                yield "notes", line, text, ""
            elif len(queries) > 1 or (queries and around[-1] != "p"):
                raise _at_line(name, line, Message("Give each step a list item of its own."))
            elif around[-1] in ("h1", "h2"):
                yield around[-1], line, text, ""
            elif queries:
                yield "step", line, "" if text in addresses else text, queries[0]
            elif _BARE_ADDRESS.fullmatch(token.content) and "\\?" not in token.content:
                yield "step", line, "", urlsplit(token.content).query
            else:
                yield "text", line, f"• {text}" if "li" in around else text, ""


def _plain_text(tokens: Sequence[Any]) -> str:
    return " ".join(
        "".join(" " if token.type.endswith("break") else token.content for token in tokens).split()
    )


def _view_in(query: str) -> dict[str, str]:
    """The settings of a link, which may be the whole address of any page."""
    given = {key.strip().lower(): text.strip() for key, text in parse_qsl(query, keep_blank_values=True)}
    if given.get("enlarged", "0") not in ("", "0"):
        given["figure"] = given["enlarged"]
    elif given.get("page") == "explore" and not given.get("figure"):
        given["figure"] = ",".join(FIGURE_NAMES[number] for number in FIGURE_SETS["all"])
    return {key: text for key, text in given.items() if key not in _NOT_OF_A_VIEW}


def _merged(before: Settings, given: Settings) -> dict[str, str]:
    """A step keeps the settings before it, unless they are about another list or recall. "key=" drops one."""
    kept = dict(before)

    def changes(key: str) -> bool:
        return key in given and given[key] != before.get(key, "")

    if changes("list"):
        kept = {key: text for key, text in kept.items() if key in _OF_ANY_LIST}
    elif changes("sequence"):
        kept = {key: text for key, text in kept.items() if key not in _OF_ONE_SEQUENCE}
    elif changes("position") and "latency" in kept:  # that pause stays with its own word
        pause = f"{kept.get('position', 1)}:{kept.pop('latency')}"
        kept["pauses"] = ",".join(filter(None, (kept.get("pauses"), pause)))
    return {key: text for key, text in (kept | dict(given)).items() if text}


def changed_settings(before: Settings, wanted: Settings) -> dict[str, str]:
    """A short link that gives some settings after others."""
    given: dict[str, str] = {}
    while (result := _merged(before, given)) != wanted:
        given |= {
            key: wanted.get(key, "") for key in (*wanted, *result) if wanted.get(key) != result.get(key)
        }
    return given


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text)


def write_talk(talk: Talk) -> str:
    blocks = [f"---\ntrajlift-talk: {VERSION}\n---"]
    before: Settings = {}
    for step in talk.steps:
        if step.heading is not None:
            before = {}
            blocks.append(f"{'#' if step.is_title else '##'} {_escaped(step.heading)}".strip())
        if step.settings:
            query = urlencode(
                changed_settings(before, step.settings) or {"figure": before["figure"]}, safe=",:"
            )
            blocks.append(f"- [{_escaped(step.sentence)}](?{query})")
            before = step.settings
        blocks += [
            f"- {_escaped(line[2:])}" if line.startswith("• ") else _escaped(line) for line in step.text
        ]
        blocks += [f"> {_escaped(note)}" for note in step.notes]
    text = "\n\n".join(blocks) + "\n"
    return re.sub(r"(?m)^(- .*)\n\n(?=- )", r"\1\n", text)  # the items of a list stand together
