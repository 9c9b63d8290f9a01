"""Serves the article in a Panel session.

The session's document holds just two strings, the latest request and its reply. Panel's component messages
would make each visitor load panel.js first; docs/performance.md has what that costs.
"""

import asyncio
import contextlib
import gc
import json
import logging
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any
from urllib.parse import urlencode

import bokeh
import jinja2
import panel as pn
from bokeh.document import Document
from bokeh.models import PlainText

from trajlift_core import InputError

from ..drawing.scene import Scene
from ..figures import FIGURES
from ..state import State
from ..text import read
from ..workbench.jobs import HEAVY
from . import encoding, hosting
from .actions import is_load
from .short_cuts import send_at_once
from .visitor import Visitor, only_slides

_CONNECT = "<!-- connect -->"
# The page is finished HTML by now. It goes in as values, so no user's text is ever read as a template.
_TEMPLATE = jinja2.Template(
    '{{ head }}<div id="session" hidden>{% for doc in docs %}{% for root in doc.roots %}'
    '<div id="{{ root.elementid }}"></div>{% endfor %}{% endfor %}{{ plot_script }}</div>{{ foot }}'
)
_FEW_CATEGORIES = 64
_SWITCH_INTERVAL = 1e-4  # seconds
# Files being read leave threads for clicks. More of either would crowd out the sliders, which use none.
_LOADS, _CLICKS = ThreadPoolExecutor(2, "trajlift-load"), ThreadPoolExecutor(2, "trajlift-click")


def explainer(state: State | None = None) -> None:
    """Serve the whole article in the current Panel session, as in ``pn.serve(explainer)``.

    Each visitor gets a new `State`, unless you give one. Setting that from Python moves the page.
    """
    document = pn.state.curdoc
    if document is None or document.session_context is None:
        raise InputError("The article needs a server: pass this function to pn.serve, without calling it.")
    hosting.give_each_visitor_a_session()
    request, reply = PlainText("", name="trajlift-request"), PlainText("", name="trajlift-reply")
    session = Session(document, state or State(), lambda text: reply.update(text=text))
    request.on_change("text", lambda attr, old, new: session.receive(new))
    document.add_root(request)
    document.add_root(reply)
    session.render(read("js/transport-server.js"))


class Session:
    """Answers one browser's requests, and tells it when Python has changed the state."""

    def __init__(self, document: Document, state: State, send: Callable[[str], None]) -> None:
        pairs = [(key, values[-1].decode(errors="replace")) for key, values in pn.state.session_args.items()]
        self._document, self._send, self._visitor = document, send, Visitor(state, urlencode(pairs))
        self._answering: int | None = None  # the thread that is
        self._nagling, self._pushes, self._telling, self._queued = True, 0, False, 0
        self._watcher = state.param.watch(self._on_change, [*state.declared()])
        document.config.update(reconnect_session=False, notify_connection_status=False, notifications=None)
        document.on_session_destroyed(self._close)

    def render(self, transport: str) -> None:
        url = f"{pn.state.rel_path or '.'}/static/js/bokeh.min.js?v={bokeh.__version__}"
        head, _, foot = self._visitor.document(transport, bokeh_url=url, tail=_CONNECT).rpartition(_CONNECT)
        self._document.template = _TEMPLATE
        self._document.template_variables.update(head=head, foot=foot)

    def receive(self, text: str) -> None:
        """No exception may leave this: Bokeh would keep the session's document as everybody's current one."""
        with self._guard():
            if self._nagling:
                send_at_once(self._document)
                self._nagling, HEAVY.loop = False, asyncio.get_running_loop()
            request = dict(json.loads(text))
            if not self._queued and self._is_quick(request):  # replies keep the order of their requests
                self._send(self._answer(request))
                return
            pool = _LOADS if request.get("action") and is_load(request["action"]) else _CLICKS

            async def respond() -> None:
                with self._guard():
                    self._send(await asyncio.get_running_loop().run_in_executor(pool, self._answer, request))
                self._queued -= 1

            self._queued += 1
            self._document.add_next_tick_callback(respond)

    @contextlib.contextmanager
    def _guard(self) -> Iterator[None]:
        try:
            yield
        except Exception:
            logging.getLogger(__name__).exception("A request could not be answered")
            with contextlib.suppress(Exception):
                self._push(self._visitor.failure())

    def _is_quick(self, request: dict[str, Any]) -> bool:
        """Whether a request just moves sliders on a small list, and so is not worth a thread."""
        state = self._visitor.state
        small = len(state.dataset.names(1)) <= _FEW_CATEGORIES and state.page != "vectors"
        return small and only_slides(request) and not (request.get("mount") or self._visitor.desk.tasks.jobs)

    def _answer(self, request: dict[str, Any]) -> str:
        self._answering, start = threading.get_ident(), time.perf_counter()
        reply = self._visitor.answer(request)
        self._answering, took = None, round(1e3 * (time.perf_counter() - start), 1)
        return json.dumps(reply | {"id": request.get("id"), "took": took}, separators=(",", ":"))

    def _push(self, message: dict[str, Any]) -> None:
        """The count makes it differ from the last, or Bokeh would not send it."""
        self._pushes += 1
        self._send(json.dumps(message | {"count": self._pushes}))

    def _on_change(self, *events: Any) -> None:
        if self._answering != threading.get_ident() and not self._telling:
            self._telling = True
            self._document.add_next_tick_callback(self._tell)

    def _tell(self) -> None:
        self._telling = False
        self._push({"moved": True})

    def _close(self, context: Any) -> None:
        self._visitor.state.param.unwatch(self._watcher)
        self._visitor.desk.close()


def warm_up(state: State) -> None:
    """Draw the opening page once, for the first visitor, and tune Python for serving."""
    state.param.update(page="explainer", figure=())  # training must not start before the server forks
    Visitor(state).document("", bokeh_url="unused")
    for figure in FIGURES.values():
        if "explainer" in figure.pages and figure.eager and figure.shown(scene := Scene.of(state)):
            encoding.drawing(figure, scene)
    gc.freeze()  # a full collection would walk all of that, and stop every visitor meanwhile
    # A request lets go of the interpreter dozens of times, and by default waits 5 ms each time for a job.
    sys.setswitchinterval(_SWITCH_INTERVAL)
