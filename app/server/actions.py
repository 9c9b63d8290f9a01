"""Passes a button or a form to the object that acts on it. "cards.recalls_form" goes to the cards."""

from functools import partial

from ..drawing.scene import Scene
from ..export.offline import offline_file
from ..pages import downloads, lesson, symbols
from ..pages.recorded_recall import record
from ..state import UPLOAD, link
from ..uploads.outcome import Outcome
from .protocol import Action
from .session_data import SessionData


def act(action: Action, data: SessionData) -> Outcome:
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
