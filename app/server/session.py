"""Serves the article in a Panel session: its first page, and then the reply to each request.

Only a slider's move on a short list is answered on the server's event loop. Anything whose cost may grow with
the data is answered in a thread, and that thread leaves slow work to a worker process.
"""

import asyncio
import gc
import json
import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, cast
from urllib.parse import urlencode

import bokeh
import jinja2
import panel as pn
from bokeh.document import Document

from trajlift_core import InputError

from ..drawing.scene import Scene
from ..figures import figures_for
from ..jobs.waiting import unless_slow
from ..pages import figure_encoding
from ..pages.page import TEMPLATES
from ..state import UPLOAD, State
from . import connections, hosting
from .local_visitors import is_local
from .protocol import Reply, Request
from .visitor import Visitor, only_slides
from .workload import Workload

_CONNECT_HERE = "<!-- connect -->"
# Our page is finished HTML by now. It goes in as two values, so no user's text is ever read as a template.
_TEMPLATE = jinja2.Template(
    '{{ head }}<script type="application/json" id="session-token">{"token":{{ doc.token | tojson }}}</script>'
    "{{ foot }}"
)
# A visitor has at most one request in a thread, where it may wait long for a worker.
_THREADS = ThreadPoolExecutor(64, "trajlift-request")
_FEW_WORDS = 40
_SECONDS_BETWEEN_SIGNS_OF_LIFE = 1
# When other visitors' answers take this share of the time, nobody gets frames ahead that they can do without.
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
    session = Session(document, state or State(), share=share, is_local=is_local(request))
    connections.serve(document, session, request)


class Session:
    """Answers one browser, and tells it when Python has changed the state. connections.py calls it."""

    def __init__(self, document: Document, state: State, *, share: bool, is_local: bool) -> None:
        pairs = [(key, values[-1].decode(errors="replace")) for key, values in pn.state.session_args.items()]
        self._new_visitor = lambda: Visitor(
            state,
            urlencode(pairs),
            may_see_recalls=share or is_local,
            is_local=is_local,
            has_left=lambda: self._is_closed,
        )
        self._visitor: Visitor | None = None
        self._bokeh_url = _bokeh_url(document)
        self._page: dict[str, str] = document.template_variables
        document.template = _TEMPLATE
        self._workload = Workload()
        self._send: Callable[[str], None] = lambda text: None
        self._loop: asyncio.AbstractEventLoop | None = None
        self._turn = asyncio.Lock()  # replies keep the order of their requests
        self._answering_thread: int | None = None  # the id of the thread that is answering a request, if any
        self._has_change_to_tell = False
        self._is_closed = False
        self._state = state
        self._watcher = state.param.watch(self._on_state_change, [*state.declared()])
        document.on_session_destroyed(self._on_destroyed)

    def write_page(self) -> None:
        """Open the visitor's link, and give the document its HTML."""
        if self._visitor is None:
            self._answering_thread = threading.get_ident()
            visitor = self._new_visitor()
            html = visitor.document(bokeh_url=self._bokeh_url, session=_CONNECT_HERE)
            self._page["head"], _, self._page["foot"] = html.rpartition(_CONNECT_HERE)
            self._visitor, self._answering_thread = visitor, None

    async def write_page_in_thread(self) -> None:
        try:
            await asyncio.wrap_future(_THREADS.submit(self.write_page))
        except InputError:
            if not self._is_closed:  # or else its slow work was stopped, and nobody waits for the page
                raise

    def connect(self, send: Callable[[str], None]) -> bool:
        """Start to reply through a socket. A session has only one, so this gives False for any later."""
        if self._loop or self._is_closed:
            return False
        self._send, self._loop = send, asyncio.get_running_loop()
        if self._has_change_to_tell:
            self._tell_of_change()
        return True

    def receive(self, text: str) -> Any:
        """Answer a request. If that takes a thread, this gives a coroutine that does it."""
        request: Request | None = None
        try:
            request = cast(Request, dict(json.loads(text)))
            if request.get("stop"):
                if self._visitor:
                    self._visitor.data.waiting.stop_request()
                return None
            if not self._turn.locked() and self._is_quick(request):
                return self._send(self._answer(request))
        except Exception:
            logging.getLogger(__name__).exception("A request could not be read")
            request = None
        return self._answer_in_thread(request)

    def close(self) -> None:
        """The visitor has left. Their jobs stop, and their data are let go."""
        if not self._is_closed:
            self._is_closed = True
            self._state.param.unwatch(self._watcher)
        if self._visitor:
            self._visitor.data.waiting.close()
            if not self._turn.locked():  # or else the request that is being answered does this
                self._visitor.data.close()

    def _on_destroyed(self, context: Any) -> None:
        self.close()

    async def _answer_in_thread(self, request: Request | None) -> None:
        async with self._turn:
            reply = asyncio.wrap_future(_THREADS.submit(self._answer, request))
            while not (await asyncio.wait([reply], timeout=_SECONDS_BETWEEN_SIGNS_OF_LIFE))[0]:
                job = self._visitor and self._visitor.data.waiting.of_request
                self._send(json.dumps({"alive": round(job.progress, 2) if job else None}))
            self._send(reply.result())
        if self._is_closed:
            self.close()

    def _is_quick(self, request: Request) -> bool:
        if self._visitor is None:
            return False
        state, data = self._visitor.state, self._visitor.data
        has_few_words = len(state.hierarchy) <= _FEW_WORDS and state.page != "vectors"
        is_small = has_few_words and (state.list != UPLOAD or state.recalls is None)
        return is_small and only_slides(request) and not request.get("mount") and not data.downloads.jobs

    def _answer(self, request: Request | None) -> str:
        """``request`` is None if it could not be read."""
        self.write_page()  # a socket may come to another process than its page did
        assert self._visitor
        if request is None:
            return json.dumps(self._visitor.failure())
        others_are_waiting = _SERVER_WORKLOAD.share - self._workload.share > _BUSY_SHARE
        ahead = request.get("ahead")
        if others_are_waiting and isinstance(ahead, dict) and ahead.get("optional"):
            del request["ahead"]
        self._answering_thread = threading.get_ident()
        start, start_of_cpu = time.perf_counter(), time.thread_time()
        reply: Reply = self._visitor.answer(request)
        self._answering_thread, seconds_of_cpu = None, time.thread_time() - start_of_cpu
        for workload in (self._workload, _SERVER_WORKLOAD):
            workload.add(seconds_of_cpu)
        reply |= {"took": round(1000 * (time.perf_counter() - start), 1), "busy": others_are_waiting}
        return json.dumps(reply, separators=(",", ":"))

    def _on_state_change(self, *events: Any) -> None:
        if self._answering_thread != threading.get_ident() and not self._has_change_to_tell:
            self._has_change_to_tell = True
            if self._loop:
                self._loop.call_soon_threadsafe(self._tell_of_change)

    def _tell_of_change(self) -> None:
        self._has_change_to_tell = False
        self._send(json.dumps({"state_changed": True}))


def _bokeh_url(document: Document) -> str:
    """Where BokehJS is, relative to the page, so that a prefix or a proxy changes nothing.

    It follows from the route under which the server has the app. `pn.state.rel_path` would not do, because a
    link can set it.
    """
    route = document.session_context.server_context.application_context.url
    to_root = "../" * route.strip("/").count("/") or "./"
    return f"{to_root}static/js/bokeh.min.js?v={bokeh.__version__}"


def warm_up(state: State) -> None:
    """Draw the opening page once, so that the first visitor does not wait. This starts no worker."""
    state.param.update(page="explainer", figure=())
    scene = Scene.of(state)
    state.dataset.diffusion(state.rho)  # here, because a visitor would leave a large tree to a worker
    Visitor(state).document(bokeh_url="unused")
    for figure in figures_for(scene.dataset).values():
        if "explainer" in figure.pages and figure.eager and figure.shown(scene):
            with unless_slow():
                figure_encoding.drawing(figure, scene)
    for template in TEMPLATES.list_templates():
        TEMPLATES.get_template(template)  # this compiles it
    gc.freeze()  # a full collection would walk all of that, and stop every visitor meanwhile
