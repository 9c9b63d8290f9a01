"""Schedules changes to the plots of a served Bokeh document.

Bokeh lets a document be changed only in a callback of its own session, so other code queues changes here.
"""

import threading
from collections.abc import Callable
from functools import partial
from weakref import WeakKeyDictionary

import panel as pn
from bokeh.document import Document

from ..pages.bokeh_short_cuts import send_at_once

_PENDING_PAINTS: WeakKeyDictionary[Document, set[Callable[[], None]]] = WeakKeyDictionary()
_LOCK = threading.Lock()


def paint_in_turn(document: Document, paint: Callable[[], None]) -> None:
    """Call ``paint`` soon, in a callback of the document's session.

    All the changes that are waiting by then are sent in one message, so the browser draws them together.
    """
    with _LOCK:
        if document not in _PENDING_PAINTS:
            document.add_next_tick_callback(partial(_paint_later, document))
        _PENDING_PAINTS.setdefault(document, set()).add(paint)


def _paint_later(document: Document) -> None:
    """Wait 1 ms more. If Bokeh were still acknowledging the input, Panel would sleep for 10 ms to send."""
    document.add_timeout_callback(partial(_paint_all, document), 1)


def _paint_all(document: Document) -> None:
    with _LOCK:
        paints = _PENDING_PAINTS.pop(document)
    send_at_once(document)
    with pn.io.unlocked():
        for paint in paints:
            paint()
