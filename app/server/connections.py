"""Joins a `Session` to the two connections of its browser: the request for its page, and its websocket.

Panel opens and checks both as usual. It would build the page on its event loop, so it is made to wait for a
thread instead. On the websocket, requests and replies travel as plain JSON. Bokeh's own messages, which patch
a document, would cost several times as much as answering a slider does. Other apps on the server are left as
they are.
"""

import asyncio
import contextlib
from functools import cache
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary, WeakSet

from bokeh.document import Document
from bokeh.server.views.ws import WSHandler
from panel.io.server import DocHandler
from tornado.websocket import WebSocketClosedError

if TYPE_CHECKING:
    from .session import Session

_SESSIONS: WeakKeyDictionary[Document, "Session"] = WeakKeyDictionary()
_WAITING_FOR_PAGE: WeakSet[Any] = WeakSet()  # Tornado's requests
_CONNECTED: WeakKeyDictionary[WSHandler, "Session"] = WeakKeyDictionary()
_ANSWERING: set[asyncio.Task[None]] = set()  # asyncio keeps only weak references to its tasks


def serve(document: Document, session: "Session", request: Any) -> None:
    """``request`` is the one of Tornado's that made the document."""
    install()
    _SESSIONS[document] = session
    is_for_socket = request.headers.get("Upgrade", "").lower() == "websocket"
    if not (is_for_socket or request in _WAITING_FOR_PAGE):  # it came before `install`
        session.write_page()


@cache
def install() -> None:
    get_session, on_message, on_close = DocHandler.get_session, WSHandler.on_message, WSHandler.on_close

    async def get_session_with_page(handler: DocHandler) -> Any:
        _WAITING_FOR_PAGE.add(handler.request)
        opened = await get_session(handler)
        if session := opened and _SESSIONS.get(opened.document):
            opened.block_expiration()  # a session that has no socket yet would soon be discarded
            handler.request.connection.set_close_callback(session.close)  # until the page has been sent
            try:
                await session.write_page_in_thread()
            finally:
                opened.unblock_expiration()
        return opened

    async def on_our_message(handler: WSHandler, text: Any) -> None:
        session = handler.connection and _SESSIONS.get(handler.connection.session.document)
        if not session:
            await on_message(handler, text)
        elif handler not in _CONNECTED:  # the page's first message only says that it is there
            _connect(handler, session)
        elif answering := session.receive(text):
            _ANSWERING.add(task := asyncio.create_task(answering))
            task.add_done_callback(_ANSWERING.discard)
            await asyncio.sleep(0)  # so that it takes its turn before the next request does

    def on_our_close(handler: WSHandler) -> None:
        if session := _CONNECTED.pop(handler, None):
            session.close()
        on_close(handler)

    DocHandler.get_session = get_session_with_page
    WSHandler.on_message, WSHandler.on_close = on_our_message, on_our_close


def _connect(handler: WSHandler, session: "Session") -> None:
    def send(text: str) -> None:
        if handler.ws_connection and not handler.ws_connection.is_closing():
            with contextlib.suppress(WebSocketClosedError):
                written = handler.ws_connection.write_message(text)
                written.add_done_callback(lambda done: done.cancelled() or done.exception())  # it may close

    handler.set_nodelay(True)
    if session.connect(send):
        _CONNECTED[handler] = session
    else:
        handler.close()  # the page then asks for a new session
