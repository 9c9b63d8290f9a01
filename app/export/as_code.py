"""The view on show as text to paste: a Python program, or a ``trajlift export`` command."""

import re
import shlex
from collections.abc import Iterator, Sequence
from pprint import pformat
from typing import Any
from urllib.parse import parse_qsl, urlencode

from trajlift_core import InputError
from trajlift_core.common.defaults import CAP

from ..drawing.spec import FigureSpec
from ..state import RECORDED, UPLOAD, State, link
from ..state.data_files import DataFiles, Reading

_ABOUT_THE_PAGE = ("list", "page", "figure", "enlarged", "controls", "talk", "step")
_SUGGESTED = ("rho", "scales", "p90")  # their defaults follow from the data, so they are always written out
_IN_A_SETTINGS_FILE = ("r", "phi", "graph", "also", "switch")
_LONGEST_CALL = 85  # characters on one line
_PLAIN_WORD = re.compile(r"[\w./:,=+@-]+", re.ASCII)
_LOST_IN_DOUBLE_QUOTES = re.compile(r'["$`\\!\n]')
_HOW_TO_USE = '# A notebook shows it. Its .data has the numbers, and .save("figure.png") writes a picture.'


def as_python(state: State, files: DataFiles, figures: Sequence[FigureSpec]) -> str:
    """A program that leaves the figures in ``figure``, or if there are several in ``figures``."""
    reading = dict(_reading_in_python(state, files))
    arguments = [f"{name}={name}" for name in reading]
    if state.participant:
        arguments.append(f"participant={state.participant!r}")
    if state.cap != CAP:
        arguments.append(f"cap={state.cap!r}")
    settings = _settings(state, files)
    if "graph" in reading and settings.get("graph", "file") != "file":
        arguments.remove("graph=graph")  # its words may still be the list
    elif "graph" in reading:
        settings.pop("graph", None)
    arguments += [f"{name}={_literal(getattr(state, name), text)}" for name, text in settings.items()]

    lines = ["import trajlift_app as ta", *(["import trajlift_core as tl"] if reading else []), ""]
    lines += [f"{name} = {value}" for name, value in reading.items()]
    lines.append(f"state = {_call('ta.State', arguments)}")
    names = [figure.name for figure in figures]
    if len(names) == 1:
        lines += [f"figure = ta.Figure({names[0]!r}, state)", f"figure  {_HOW_TO_USE}"]
    else:
        lines += [f"names = {names!r}", "figures = [ta.Figure(name, state) for name in names]"]
        lines.append(f"figures[0]  {_HOW_TO_USE}")
    return "\n".join(lines) + "\n"


def as_command(state: State, files: DataFiles, figures: Sequence[FigureSpec]) -> str:
    """One line, which writes an offline file if the figures can go in one, and otherwise pictures."""
    readings = (files.hierarchy, files.recalls)
    has_many_aliases = files.aliases and len(files.aliases.files) > 1
    if any(one and one.typed for one in readings) or files.corrections or has_many_aliases:
        raise InputError(
            "A command cannot hold typed data, corrected words or more than one table of aliases. Copy the "
            "view as Python instead."
        )
    words = ["trajlift", "export", "--figure", ",".join(figure.name for figure in figures)]
    for name in ("hierarchy", "model", "graph", "aliases", "recalls"):
        if reading := getattr(files, name):
            words += _reading_in_command(name, reading)
    if state.list == UPLOAD and (built_in := state.dataset.origin.words_key) and not _names_words(files):
        words += ["--hierarchy", built_in]
    if state.participant:
        words += _option("participant", state.participant)
    if state.cap != CAP and not files.settings:
        words += _option("cap", str(state.cap or "inf"))
    stem = figures[0].name if len(figures) == 1 else "figures"
    suffix = "png" if any(figure.needs_training for figure in figures) else "html"
    words += ["--state", urlencode(_settings(state, files), safe=",:"), "-o", f"{stem}.{suffix}"]
    return " ".join(map(_quoted, words))


def _names_words(files: DataFiles) -> bool:
    return bool(files.hierarchy or files.model)


def _settings(state: State, files: DataFiles) -> dict[str, str]:
    """By key, its text in a link."""
    keys = [name for name in state.declared() if name not in _ABOUT_THE_PAGE]
    settings = dict(parse_qsl(link.to_query(state, private=True, only=keys), keep_blank_values=True))
    always = [*_SUGGESTED]
    if state.list not in (UPLOAD, State.declared()["list"].default):
        always.append("list")
    if RECORDED in (state.sequence, state.pinned_sequence):
        always.append("recorded")
    if files.settings:  # the file's own values would otherwise take the place of the defaults
        saved = (*_IN_A_SETTINGS_FILE, *files.settings.view)
        always += [name for name in saved if name in keys and name not in ("pin", "latency")]
    texts = link.texts(state)
    return {name: texts[name] for name in always} | settings


def _literal(value: Any, text: str) -> str:
    """A number or a switch as itself, and any other value as a link writes it."""
    if isinstance(value, bool):
        return repr(value)
    return text if not isinstance(value, str) and re.fullmatch(r"[\d.e+-]+", text) else repr(text)


def _call(function: str, arguments: Sequence[str]) -> str:
    line = f"{function}({', '.join(arguments)})"
    if len(line) <= _LONGEST_CALL:
        return line
    return "\n".join([f"{function}(", *(f"    {argument}," for argument in arguments), ")"])


def _read(function: str, reading: Reading, *more: str) -> str:
    source = reading.typed or (reading.files[0] if len(reading.files) == 1 else list(reading.files))
    options = [f"{name}={value!r}" for name, value in reading.given_options.items()]
    return _call(f"tl.{function}", [repr(source), *more, *options])


def _reading_in_python(state: State, files: DataFiles) -> Iterator[tuple[str, str]]:
    """The name and the expression of each object that the program needs, in order."""
    if state.list != UPLOAD:
        return
    dataset = state.dataset.origin
    has_graphs_words = files.graph and not (_names_words(files) or dataset.words_key)
    if files.model:
        yield "classifier", _read("classifier.load_model", files.model)
        yield "hierarchy", "classifier.hierarchy"
    elif files.hierarchy and files.hierarchy.typed:
        words = dataset.listed_hierarchy
        further = [f"also_in={dict(words.also_in)!r}"] if words.also_in else []
        yield "hierarchy", _call("tl.Hierarchy", [pformat(words.to_tree(), sort_dicts=False), *further])
    elif files.hierarchy and files.settings and dataset.given_graph and not files.graph:
        yield "graph", f"{_read('inspect_hierarchy', files.hierarchy)}.settings.graph"
        yield "hierarchy", "graph.hierarchy"
    elif files.hierarchy:
        yield "hierarchy", _read("read_hierarchy", files.hierarchy)
    elif dataset.words_key:
        yield "hierarchy", f"tl.examples.hierarchy({dataset.words_key!r})"
        if dataset.given_graph and not files.graph:
            yield "graph", f"tl.examples.built_in_graph({dataset.words_key!r})"
    if files.graph:
        yield "graph", _read("read_graph", files.graph, *([] if has_graphs_words else ["hierarchy"]))
    if has_graphs_words:
        yield "hierarchy", "graph.hierarchy"
    if files.recalls:
        tables = [*(files.aliases.files if files.aliases else ()), *filter(None, [dict(files.corrections)])]
        reader = "read_lines" if files.recalls.typed else "read_recalls"
        yield (
            "recalls",
            _read(reader, files.recalls, "hierarchy", *([f"aliases={tables!r}"] if tables else [])),
        )


def _reading_in_command(kind: str, reading: Reading) -> list[str]:
    words = [f"--{kind}", *(f"./{name}" if name.startswith("-") else name for name in reading.files)]
    for name, value in reading.given_options.items():
        option = name.replace("_", "-") if kind == "recalls" or name == "levels" else f"{kind}-{name}"
        if name == "times":
            words.append("--no-times")
        elif isinstance(value, bool):
            words += _option(option, "yes" if value else "no")
        elif name in ("where", "ignore"):
            words += [word for item in value for word in _option(option, item)]
        else:
            words += _option(option, value if isinstance(value, str) else ",".join(value))
    return words


def _option(name: str, value: str) -> list[str]:
    return [f"--{name}={value}"] if value.startswith("-") else [f"--{name}", value]


def _quoted(word: str) -> str:
    """Double quotes work in Windows' shells too, so they are used wherever they are safe."""
    if _PLAIN_WORD.fullmatch(word):
        return word
    return shlex.quote(word) if _LOST_IN_DOUBLE_QUOTES.search(word) else f'"{word}"'
