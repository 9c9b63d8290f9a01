"""Changes to a served document's plots, which may be made only in its session's turn."""

import threading
from collections.abc import Callable
from functools import partial
from weakref import WeakKeyDictionary

import panel as pn
from bokeh.document import Document

from ..article.short_cuts import send_at_once

_DUE: WeakKeyDictionary[Document, set[Callable[[], None]]] = WeakKeyDictionary()
_LOCK = threading.Lock()


def paint_in_turn(document: Document, paint: Callable[[], None]) -> None:
    """All the figures that are due by then go in one message, and so in one frame of the browser."""
    with _LOCK:
        if document not in _DUE:
            document.add_next_tick_callback(partial(_paint_later, document))
        _DUE.setdefault(document, set()).add(paint)


def _paint_later(document: Document) -> None:
    """While Bokeh is still acknowledging the input, Panel would sleep for 10 ms before it sent anything."""
    document.add_timeout_callback(partial(_paint_all, document), 1)


def _paint_all(document: Document) -> None:
    with _LOCK:
        due = _DUE.pop(document)
    send_at_once(document)
    with pn.io.unlocked():
        for paint in due:
            paint()
