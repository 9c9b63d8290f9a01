"""Serves the article in a Panel session.

The session's document holds just two strings: the latest request and its reply. Panel's own component
messages could carry them too, but then every visitor would have to load panel.js first.
"""

import contextlib
import gc
import json
import logging
import sys
import threading
import time
from collections.abc import Iterator
from typing import Any, cast
from urllib.parse import urlencode

import bokeh
import jinja2
import panel as pn
from bokeh.document import Document
from bokeh.models import PlainText

from trajlift_core import InputError

from ..drawing.scene import Scene
from ..figures import figures_for
from ..jobs import JOB_QUEUE
from ..pages import figure_encoding
from ..pages.bokeh_short_cuts import send_at_once
from ..state import State
from . import hosting
from .actions import is_load
from .local_visitors import is_local
from .protocol import Reply, Request
from .visitor import Visitor, only_slides
from .workload import Workload

_CONNECT_HERE = "<!-- connect -->"
# Our page is finished HTML by now. It goes in as two values, so no user's text is ever read as a template.
_TEMPLATE = jinja2.Template(
    '{{ head }}<div id="session" hidden></div>'
    '<script type="application/json" id="session-token">{"token":{{ doc.token | tojson }}}</script>{{ foot }}'
)
_FEW_BLOCKS = 64  # with no more than these, a slider's move is answered too quickly to be worth a thread
_SWITCH_INTERVAL = 1e-4  # seconds
# When other visitors' answers take this share of the time, nobody gets frames ahead that they can do without.
# Carrying a message costs several times as much as answering it, so the share is small.
_BUSY_SHARE = 0.1
_SERVER_WORKLOAD = Workload()


def explainer(state: State | None = None, *, share: bool = False) -> None:
    """Serve the whole article in the current Panel session, as in ``pn.serve(explainer)``.

    Args:
        state: The state that the page shows. Setting it from Python moves the page, and visitors who are
            given the same state share it. By default each visitor gets a new one.
        share: Whether visitors on other machines may see the state's recalls. Without it, they get a new
            state and a note whenever the given state has recalls.

    Raises:
        ValueError: If it is called outside a session of a Panel server.
    """
    document = pn.state.curdoc
    if document is None or document.session_context is None:
        raise InputError("The article needs a server: pass this function to pn.serve, without calling it.")
    hosting.give_each_visitor_a_session()
    # Bokeh's public request takes its headers from a token, which the visitor can write.
    request = document.session_context.request._request
    Session(document, state or State(), may_see_recalls=share or is_local(request))


class Session:
    """Fills one browser's document, answers its requests, and tells it when Python has changed the state."""

    def __init__(self, document: Document, state: State, *, may_see_recalls: bool) -> None:
        pairs = [(key, values[-1].decode(errors="replace")) for key, values in pn.state.session_args.items()]
        self._document = document
        self._visitor = Visitor(state, urlencode(pairs), may_see_recalls=may_see_recalls)
        self._workload = Workload()
        self._answering_thread: int | None = None  # the id of the thread that is answering a request, if any
        self._requests_in_threads = 0
        self._has_had_a_request = False
        self._will_tell_of_change = False
        self._unasked_replies = 0

        request, self._reply = PlainText("", name="trajlift-request"), PlainText("", name="trajlift-reply")
        request.on_change("text", lambda attr, old, new: self._receive(new))
        document.add_root(request)
        document.add_root(self._reply)
        document.config.update(reconnect_session=False, notify_connection_status=False, notifications=None)
        self._watched_state = state
        self._watcher = state.param.watch(self._on_state_change, [*state.declared()])
        document.on_session_destroyed(self._close)

        html = self._visitor.document(bokeh_url=_bokeh_url(document), session=_CONNECT_HERE)
        head, _, foot = html.rpartition(_CONNECT_HERE)
        document.template = _TEMPLATE
        document.template_variables.update(head=head, foot=foot)

    def _receive(self, text: str) -> None:
        with self._reporting_failures():
            if not self._has_had_a_request:
                self._has_had_a_request = True
                send_at_once(self._document)
                JOB_QUEUE.loop = _application(self._document).io_loop.asyncio_loop
            request = cast(Request, dict(json.loads(text)))
            if not self._requests_in_threads and self._is_quick(request):  # replies must keep their order
                self._reply.text = self._answer(request)
            else:
                self._answer_in_thread(request)

    def _answer_in_thread(self, request: Request) -> None:
        lane = "loads" if request.get("action") and is_load(request["action"]) else "clicks"

        async def answer() -> None:
            with self._reporting_failures():
                self._reply.text = await JOB_QUEUE.submit(lane, lambda job: self._answer(request)).outcome()
            self._requests_in_threads -= 1

        self._requests_in_threads += 1
        self._document.add_next_tick_callback(answer)

    @contextlib.contextmanager
    def _reporting_failures(self) -> Iterator[None]:
        """No exception may leave a callback. Bokeh would keep this document as everybody's current one."""
        try:
            yield
        except Exception:
            logging.getLogger(__name__).exception("A request could not be answered")
            with contextlib.suppress(Exception):
                self._send_unasked(self._visitor.failure())

    def _is_quick(self, request: Request) -> bool:
        state = self._visitor.state
        is_small = state.dataset.block_count <= _FEW_BLOCKS and state.page != "vectors"
        is_light = only_slides(request) and not request.get("mount") and not self._visitor.data.downloads.jobs
        return is_small and is_light

    def _answer(self, request: Request) -> str:
        others_are_waiting = _SERVER_WORKLOAD.share - self._workload.share > _BUSY_SHARE
        if others_are_waiting and (ahead := request.get("ahead")) and ahead["optional"]:
            del request["ahead"]
        self._answering_thread, start = threading.get_ident(), time.perf_counter()
        reply = self._visitor.answer(request)
        self._answering_thread, seconds = None, time.perf_counter() - start
        for workload in (self._workload, _SERVER_WORKLOAD):
            workload.add(seconds)
        reply |= {"id": request.get("id"), "took": round(1000 * seconds, 1), "busy": others_are_waiting}
        return json.dumps(reply, separators=(",", ":"))

    def _send_unasked(self, reply: Reply) -> None:
        """Its negative id makes it differ from the last reply, or Bokeh would not send it."""
        self._unasked_replies += 1
        self._reply.text = json.dumps(reply | {"id": -self._unasked_replies})

    def _on_state_change(self, *events: Any) -> None:
        if self._answering_thread != threading.get_ident() and not self._will_tell_of_change:
            self._will_tell_of_change = True
            self._document.add_next_tick_callback(self._tell_of_change)

    def _tell_of_change(self) -> None:
        self._will_tell_of_change = False
        self._send_unasked({"state_changed": True})

    def _close(self, context: Any) -> None:
        self._watched_state.param.unwatch(self._watcher)
        self._visitor.data.close()


def _application(document: Document) -> Any:
    """Bokeh's context of the app. From Bokeh 3.10 a callback runs in a thread, so the loop is found here."""
    return document.session_context.server_context.application_context


def _bokeh_url(document: Document) -> str:
    """Where BokehJS is, relative to the page, so that a prefix or a proxy changes nothing.

    It follows from the route under which the server has the app. `pn.state.rel_path` would not do, because a
    link can set it.
    """
    route = _application(document).url
    to_root = "../" * route.strip("/").count("/") or "./"
    return f"{to_root}static/js/bokeh.min.js?v={bokeh.__version__}"


def warm_up(state: State) -> None:
    """Draw the opening page once, so that the first visitor does not wait, and tune Python for serving."""
    state.param.update(page="explainer", figure=())  # training must not start before the server forks
    Visitor(state).document(bokeh_url="unused")
    scene = Scene.of(state)
    for figure in figures_for(scene.dataset).values():
        if "explainer" in figure.pages and figure.eager and figure.shown(scene):
            figure_encoding.drawing(figure, scene)
    gc.freeze()  # a full collection would walk all of that, and stop every visitor meanwhile
    # A request lets go of the interpreter dozens of times, and beside a job would wait 5 ms each time.
    sys.setswitchinterval(_SWITCH_INTERVAL)
