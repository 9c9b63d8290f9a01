"""One visitor, and the reply to each request from their browser. protocol.py describes both."""

import base64
import contextlib
import logging
from collections.abc import Callable, Hashable
from typing import Any, cast
from urllib.parse import parse_qsl, urlencode

from trajlift_core import InputError, UnknownWordError
from trajlift_core.common.messages import Message

from ..drawing.provenance import shown_values
from ..drawing.scene import Scene
from ..figures import figures_for
from ..jobs.queue import JOB_QUEUE
from ..jobs.waiting import Waiting
from ..pages.page import layout_of
from ..pages.suggested import follows_suggestion
from ..state import RECORDED, UPLOAD, State, link, talks
from ..state.comparing import Compared
from ..state.dataset import SERVED
from ..state.figure_names import chosen_figures
from ..text import text_for
from ..uploads.outcome import Outcome
from .actions import act
from .client_view import ClientView
from .protocol import AheadRequest, Held, Note, Reply, Request, RootAttributes, Update
from .session_data import SessionData

_MOST_VALUES_AHEAD, _MOST_MILLISECONDS_AHEAD = 60, 100
_MOST_SETTINGS = 50  # in one request. assets/js/page/requests.js sends any more in the next.
_MILLISECONDS_BETWEEN_PIECES = 30  # of a file that is being sent to the page


def only_slides(request: Request) -> bool:
    """Whether a request does no more than move sliders."""
    keys = State.declared()
    names = [name for name, _ in request.get("set", ())]
    return not request.get("action") and all(name in keys and keys[name].declaration.slider for name in names)


def _is_slider_move(request: Request) -> bool:
    """Whether a request moves a slider, or asks for its frames ahead, and does nothing else."""
    return only_slides(request) and bool(request.get("set") or request.get("ahead"))


def _is_oversized(request: Request) -> bool:
    """Whether a request sets too many keys, or names a figure twice. Our page sends no such request."""
    ahead = request.get("ahead")
    figure_lists = [request.get("mount", []), request.get("want", []), ahead["figures"] if ahead else []]
    repeats_a_figure = any(len(numbers) > len(set(numbers)) for numbers in figure_lists)
    return repeats_a_figure or len(request.get("set", ())) > _MOST_SETTINGS


class Visitor:
    """
    Args:
        state: The visitor's state.
        query: That of the link with which they came.
        may_see_recalls: Whether they may see recalls that they did not load themselves.
        is_local: Whether they are on the server's own machine, and so may learn the paths of its files.
        has_left: Says whether they have left, which may be before their first page is ready.
    """

    def __init__(
        self,
        state: State,
        query: str = "",
        *,
        may_see_recalls: bool = True,
        is_local: bool = False,
        has_left: Callable[[], bool] = bool,
    ) -> None:
        self.state, self.data = state, SessionData(state, Waiting(has_left))
        self._has_left = has_left
        self._may_see_recalls, self._is_local = may_see_recalls, is_local
        self._opening_notes = self._hide_private_recalls()
        pairs = parse_qsl(query, keep_blank_values=True)
        if self._opening_notes:  # that note says why the served list is not on show
            query = urlencode([pair for pair in pairs if pair != ("list", SERVED)])
        if (served := self.state.server_defaults.talk) and all(key in talks.LOOKS for key, _ in pairs):
            query = f"talk={served}&{query}"
        with self.data.waiting.request():
            self._opening_notes += link.open_query(self.state, query)
        if self.state.dataset.origin.served and ("list", UPLOAD) in pairs:
            note = Message("This link was made from an upload. These are the server's data instead.")
            self._opening_notes.append(note)
        if self.state.each and not chosen_figures(self.state.page, self.state.figure):
            self.state.each = Compared()
            self._opening_notes.append(
                Message("each needs figures. Add page=explore or figure=… to the link.")
            )
        self._view: ClientView
        self._held_by_page: Held | None = None

    def document(self, **parts: str) -> str:
        """The HTML of the first page. ``parts`` are as for `Page.document`."""
        with self.data.waiting.request():
            scene = self._scene()
            self._view = self._new_view(scene)
            boot = self._status(scene) | self._view.first_figures(scene)
            boot["notes"] = [self._note(note) for note in self._opening_notes]
            return self._view.page(scene).document("served", boot, **parts)

    def answer(self, request: Request) -> Reply:
        """It always replies, or the page would wait for ever. If a request fails, its load is undone."""
        changes_before = self.data.loader.undo_list.times_added
        try:
            with self.data.waiting.request():
                return self.failure() if _is_oversized(request) else self._answer(request)
        except Exception as error:
            why = error.message if isinstance(error, InputError) else ""  # such as work that was stopped
            if not why:
                logging.getLogger(__name__).exception("A request failed")
            if self.data.loader.undo_list.times_added != changes_before:
                self.data.loader.undo()
            return self.failure(why)

    def failure(self, why: str = "") -> Reply:
        return {"notes": [self._note(why or text_for(self.state.lang)("ui.failed"))], "failed": True}

    def _hide_private_recalls(self) -> list[Message]:
        """Move to a new state if this one has recalls that the visitor may not see. A note then says so."""
        upload = self.state.upload
        has_recalls = upload is not None and upload.own_recalls is not None
        if self._may_see_recalls or not has_recalls or self.data.loader.sources.recalls:
            return []
        self.data.close()
        self.state = State(**{name: getattr(self.state, name) for name in ("lang", "theme", "large")})
        self.data = SessionData(self.state, Waiting(self._has_left))
        return [
            Message(
                "This server's recalls are shown only on its own machine, at localhost, so you see the "
                "built-in list. Its owner can show them to everyone with --share."
            )
        ]

    def _answer(self, request: Request) -> Reply:
        # A state that several visitors share may have been given recalls since the last request.
        if notes := self._hide_private_recalls():
            scene = self._scene()
            return self._status(scene) | self._new_page(scene) | {"notes": [*map(self._note, notes)]}
        showed_recording = self.state.sequence == RECORDED and self.state.page != "talk"
        refusals = link.apply(self.state, request.get("set", ()))
        action = request.get("action") or {}
        is_restoring = action.get("name") == "restore"
        try:
            outcome = act(action, self.data, is_local=self._is_local) if action else Outcome()
        except (InputError, UnknownWordError) as error:
            if is_restoring:  # the page must keep its files, and try again
                return self.failure(error.message)
            outcome = Outcome(notes=[error.message])
        if showed_recording:
            outcome.notes += self._notes_on_hidden_recording({name for name, _ in request.get("set", ())})
        has_news_of_download = self._add_download(outcome)

        scene = self._scene()
        reply = self._status(scene) | self._results(refusals, outcome)
        if is_restoring or self._view.layout != layout_of(scene):
            reply |= self._new_page(scene)
        else:
            reply |= self._changes_to_page(request, scene)
        if has_news_of_download or not _is_slider_move(request):  # a slider changes nothing that is held
            reply |= self._changes_to_held()
        return reply

    def _add_download(self, outcome: Outcome) -> bool:
        """Add the next piece of a file that a job has made, or its error. Gives whether there was either."""
        if outcome.file:  # a reply has room for one piece of one file
            return False
        download = self.data.downloads.collect()
        outcome.file, outcome.start, outcome.more = download.file, download.start, download.more
        outcome.notes += download.notes
        return download != Outcome()

    def _results(self, refusals: list[Message], outcome: Outcome) -> Reply:
        """What the request's settings and its action have to tell or to hand over."""
        notes = [*map(self._refusal_note, refusals), *map(self._note, outcome.notes)]
        reply: Reply = {"notes": notes, "text": outcome.text}
        if outcome.glides is not None:
            reply["glides"] = outcome.glides
        if outcome.copy:
            reply["copy"] = outcome.copy
        if outcome.file:
            name, data = outcome.file
            encoded = base64.b64encode(data).decode()
            reply["file"] = {"name": name, "data": encoded, "start": outcome.start, "more": outcome.more}
        return reply

    def _changes_to_held(self) -> Reply:
        """What the page must keep in order to restore this session, if that has changed."""
        held = self.data.held()
        if held == self._held_by_page:
            return {}
        self._held_by_page = held
        return {"held": held}

    def _new_page(self, scene: Scene) -> Reply:
        view = self._new_view(scene)
        page = view.page(scene)
        reply: Reply = {"page": page.body(), "root": cast(RootAttributes, page.root_attributes())}
        self._view = view  # only now, because rendering may fail
        return reply

    def _changes_to_page(self, request: Request, scene: Scene) -> Reply:
        for key, text in request.get("playing", {}).items():
            # A shorter pause may have ended the replay before that moment.
            with contextlib.suppress(InputError):
                scene = scene.with_value(key, self._read_slider_value(key, text))
        reply = self._view.figures(
            scene, request.get("mount", ()), request.get("want", ()), request.get("have", {})
        )
        if ahead := request.get("ahead"):
            reply["ahead"] = self._frames_ahead(ahead, scene)
        # These count as sent from now on, so they come last, when nothing else can fail.
        reply["html"] = self._view.changed_fragments(scene, self._fragment_versions(scene))
        reply["stops"] = self._view.changed_stops(scene)
        return reply

    def _frames_ahead(self, ahead: AheadRequest, scene: Scene) -> list[dict[int, Update]]:
        values = []
        with contextlib.suppress(InputError):  # the same request may have changed the slider's stops
            for text in ahead["values"][:_MOST_VALUES_AHEAD]:
                values.append(self._read_slider_value(ahead["key"], text))
        seconds = min(ahead["milliseconds"], _MOST_MILLISECONDS_AHEAD) / 1000
        return self._view.frames_ahead(scene, ahead["figures"], ahead["key"], values, seconds)

    def _read_slider_value(self, name: str, text: str) -> float:
        key = State.declared()[name]
        assert key.declaration.slider, name
        return key.read(text, self.state)

    def _notes_on_hidden_recording(self, keys_set: set[str]) -> list[str]:
        """Reset, an exercise or a load may hide a recording. The reader is told."""
        state, t = self.state, text_for(self.state.lang)
        is_on_purpose = keys_set & {"sequence", "list", "recorded", "earlier_recording"}
        if state.sequence == RECORDED or is_on_purpose or state.page == "talk":
            return []
        return [t("record.kept", button=t("record.show")) if state.recorded else t("record.kept_with_list")]

    def _note(self, message: str) -> Note:
        key = message.values.get("key") if isinstance(message, Message) else None
        return {"text": text_for(self.state.lang).message(message), "key": key}

    def _refusal_note(self, refusal: Message) -> Note:
        """A value that came from a control is refused under that control's label, and not the key's name."""
        t, note, values = text_for(self.state.lang), self._note(refusal), refusal.values
        if label := t.strings.get(f"short.{note['key']}") or t.strings.get(f"control.{note['key']}"):
            note["text"] = t("ui.refused", label=label, text=values["text"], why=t.message(values["why"]))
        return note

    def _scene(self) -> Scene:
        """The state as it stands. This also starts any training that the page now needs."""
        state, trainer = self.state, self.data.trainer
        figures = figures_for(state.dataset)
        pages = {page for number in state.figure for page in figures[number].pages} or {state.page}
        if "vectors" not in pages:
            return Scene.of(state)
        self.data.vector_page.train_for(state)
        return Scene.of(state, trainer.results())

    def _new_view(self, scene: Scene) -> ClientView:
        context: dict[str, Any] = {
            name: getattr(self.data, name)
            for name in ("loader", "drop_zone", "corrections", "trainer", "vector_page", "downloads", "draft")
        }
        return ClientView(
            scene,
            self._fragment_versions(scene),
            context | {"state": self.state, "talk": talks.talk_of(self.state)},
            self.data.waiting,
        )

    def _fragment_versions(self, scene: Scene) -> dict[str, Hashable]:
        """For each fragment of HTML that changes on its own, a value that changes whenever it does."""
        data, trainer = self.data, self.data.trainer
        jobs = data.downloads.jobs.items()
        versions: dict[str, Hashable] = {
            "tasks": tuple((name, job.waiting, round(job.progress, 2)) for name, job in jobs)
        }
        if scene["page"] != "talk":
            versions["talk-draft"] = data.draft.version
        is_whole_page = not scene.chosen_figures
        if scene["page"] == "data" and is_whole_page:
            versions["your-files"] = (data.loader.version, follows_suggestion(scene))
        if scene.vectors:
            tables = scene["tables"]
            versions["training-status"] = (tables.runs, scene.vectors.status, round(trainer.progress, 2))
            if is_whole_page:
                versions["corpus-window"] = trainer.corpus
                versions["training-files"] = (tables.runs, data.vector_page.files.version)
                versions["word-queries"] = (
                    tables,
                    scene["word"],
                    scene["metric"],
                    scene["lookup"],
                    data.vector_page.analogy,
                )
        return versions

    def _status(self, scene: Scene) -> Reply:
        """What every reply says."""
        query, downloads = link.to_query(self.state, values=scene.values), self.data.downloads
        has_private_keys = scene["list"] == UPLOAD or scene["recorded"]
        poll_after = 0
        if downloads.sent:
            poll_after = _MILLISECONDS_BETWEEN_PIECES
        elif (scene.vectors and scene.vectors.is_under_way) or downloads.jobs:
            poll_after = JOB_QUEUE.milliseconds_until_next_poll()
        return {
            "values": link.texts(self.state, scene.values)
            | {name: scene[name] for name in ("category", "second_category")},
            "shown": shown_values(scene),
            "query": query,
            "private_query": link.to_query(self.state, private=True) if has_private_keys else query,
            "poll_after": poll_after,
        }
