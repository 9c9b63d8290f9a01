"""Passes a button or a form to the object that acts on it. "cards.recalls_form" goes to the cards."""

from ..drawing.scene import Scene
from ..export.offline import offline_file
from ..jobs import Job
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
        case "export":
            numbers = [int(name)] if name else None
            file = f"trajlift-figure-{int(name)}.html" if name else "trajlift.html"

            def export(job: Job) -> bytes:
                return offline_file(scene, numbers, job.advance)

            data.downloads.start(file, action, export, shared_as)
        case "download" if downloads.is_slow(state, value):
            work = downloads.slow_work(scene, value, matches=data.corrections.off_list_words is not None)
            data.downloads.start(f"trajlift-{value}", action, work, shared_as)
        case "download":
            return Outcome(file=(f"trajlift-{value}", downloads.build(state, value)))
    return Outcome()


def is_load(action: Action) -> bool:
    """Whether it may read a file, which can take seconds."""
    return (
        action["name"].partition(".")[0] in ("cards", "drop_zone", "corrections", "restore")
        or "upload" in action
    )
