"""Passes a button or a form to the object that acts on it. "cards.recalls_form" goes to the cards."""

import contextlib
from collections.abc import Sequence
from functools import partial

from trajlift_core import InputError

from ..drawing.glides import FRAME_COUNTS, glide
from ..drawing.scene import Scene
from ..drawing.spec import FigureSpec
from ..export.as_code import as_command, as_python
from ..export.offline import offline_file, offline_talk, talk_with_scenes
from ..figures import chosen_figures
from ..pages import downloads, lesson, symbols
from ..pages.figure_encoding import encode
from ..pages.page import layout_of
from ..pages.recorded_recall import record
from ..state import UPLOAD, State, link, talks
from ..state.data_files import DataFiles
from ..uploads.outcome import Outcome
from .protocol import Action, Moment
from .session_data import SessionData

_MOST_WORDS_FOR_SMOOTH_GLIDES = 600


def act(action: Action, data: SessionData, *, is_local: bool) -> Outcome:
    owner, _, name = action["name"].partition(".")
    state, value = data.state, action.get("value", "")
    scene = Scene.of(state)
    # A file of built-in data is made once for all visitors who ask for it at the same settings.
    is_private = state.list == UPLOAD or state.recorded
    shared_as = None if is_private else (action["name"], value, link.to_query(state))

    match owner:
        case "lesson":
            return lesson.check(scene, int(name), action.get("guess", ""))
        case "symbol":
            return Outcome(text=symbols.present_value(scene, name))
        case "cards":
            return data.cards.act(name, action)
        case "drop_zone":
            return data.drop_zone.act(name, action)
        case "corrections":
            return data.corrections.act(name, action)
        case "trainer":
            return data.vector_page.act(name, action, state) or Outcome()
        case "record":
            return Outcome(notes=[*record(state, value)])
        case "piece":
            data.inbox.add(action)
        case "restore":
            return Outcome(notes=[*data.restore(action.get("held") or {}, action["query"])])
        case "stop":
            data.downloads.stop(value)
        case "stop_figure":
            data.waiting.stop(int(value))
        case "start_figure":
            data.waiting.forget(int(value))
        case "draft" if name == "export":
            data.draft.act("edit", action)
            data.draft.check()
            write = partial(offline_talk, *talk_with_scenes(state, talks.DRAFT))
            data.downloads.start("talk.html", {"name": action["name"]}, write)
        case "draft":
            return data.draft.act(name, action)
        case "glides":
            return Outcome(glides=_glides_from(state) if state.step else {})
        case "code":
            figures = chosen_figures(scene.replace(figure=(int(value),)) if value else scene)
            as_code = as_python if name == "python" else as_command
            return Outcome(copy=as_code(state, _files_in_use(data, figures, is_local=is_local), figures))
        case "export":
            numbers = [int(name)] if name else None
            file = f"trajlift-figure-{int(name)}.html" if name else "trajlift.html"
            data.downloads.start(file, action, partial(offline_file, scene, numbers), shared_as)
        case "download" if downloads.is_slow(state, value):
            work = downloads.slow_work(scene, value, matches=data.corrections.off_list_words is not None)
            data.downloads.start(f"trajlift-{value}", action, work, shared_as)
        case "download":
            return Outcome(file=(f"trajlift-{value}", downloads.build(state, value)))
    return Outcome()


def _files_in_use(data: SessionData, figures: Sequence[FigureSpec], *, is_local: bool) -> DataFiles:
    """It refuses data that copied code could not read again."""
    state, dataset = data.state, data.state.dataset.origin
    if data.vector_page.files.in_use and any(figure.needs_training for figure in figures):
        raise InputError("Copied code cannot use the text or the vectors that you gave this page.")
    if state.list != UPLOAD:
        return DataFiles()
    served = state.server_defaults.files
    files = data.loader.sources.files(served if is_local else served.without_folders())
    has_words = files.hierarchy or files.model or files.graph or dataset.words_key
    if not has_words or (dataset.own_recalls is not None and not files.recalls):
        raise InputError("These data came from Python, so there is no file to name. Copy the link instead.")
    return files


def _glides_from(state: State) -> dict[int, list[Moment]]:
    """From the present step as the talk has it, whatever has been changed by hand since."""
    talk, playing = talks.talk_of(state), state.copy()
    index = talk.index_of(state.step)
    scenes = {}
    for at in range(max(index - 1, 0), min(index + 2, len(talk.steps))):
        with contextlib.suppress(InputError):  # the speaker is told on reaching that step
            playing.step = talk.number_of(at)
            scenes[playing.step] = Scene.of(playing)
    if not (start := scenes.pop(state.step, None)):
        return {}
    count = FRAME_COUNTS[0 if len(start.hierarchy) <= _MOST_WORDS_FOR_SMOOTH_GLIDES else 2]
    figures = [
        figure for figure in chosen_figures(start) if figure.shown(start) and not figure.needs_training
    ]
    return {
        number: [
            {"shown": shown, "frames": {figure: [*map(encode, own)] for figure, own in frames.items()}}
            for shown, frames in glide(figures, start, end, count)
        ]
        for number, end in scenes.items()
        if layout_of(end) == layout_of(start)
    }
