"""Passes a button or a form to the object that acts on it. "cards.recalls_form" goes to the cards."""

from collections.abc import Sequence
from functools import partial

from trajlift_core import InputError

from ..drawing.scene import Scene
from ..drawing.spec import FigureSpec
from ..export.as_code import as_command, as_python
from ..export.offline import offline_file
from ..figures import chosen_figures
from ..pages import downloads, lesson, symbols
from ..pages.recorded_recall import record
from ..state import UPLOAD, link
from ..state.data_files import DataFiles
from ..uploads.outcome import Outcome
from .protocol import Action
from .session_data import SessionData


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
        case "code":
            figures = chosen_figures(scene.replace(figure=(int(value),)) if value else scene)
            write = as_python if name == "python" else as_command
            return Outcome(copy=write(state, _files_in_use(data, figures, is_local=is_local), figures))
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
